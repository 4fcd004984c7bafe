//! Writes docs/reference from the library's tables, and keeps it current.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::{env, fs, ptr};

use sprk::library::{Member, Members, TOPICS, Topic};

use crate::support::root;

const INTRODUCTION: &str = "\
# Library reference

Every type and method that a script can use, as the checker sees it. Each example shows what the code prints, followed by
its value, and a test runs them all. In signatures, `This` is the receiver's own collection type, and `CC[B]` is the same
kind of collection holding `B`s.

These pages are written from the tables in `src/library` by `UPDATE_REFERENCE=1 cargo test reference`.

| Page | Covers |
| --- | --- |
";

#[test]
fn the_reference_is_current() {
    let folder = root().join("docs/reference");
    let mut pages: BTreeMap<_, _> = TOPICS.iter().map(|topic| (file_name(topic), page(topic))).collect();
    pages.insert("README.md".into(), index());
    if env::var_os("UPDATE_REFERENCE").is_some() {
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder).unwrap();
        pages.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    }
    let is_stale = |name: &&String| fs::read_to_string(folder.join(name)).ok().as_ref() != pages.get(*name);
    let stale: Vec<_> = pages.keys().filter(is_stale).collect();
    assert!(stale.is_empty(), "{stale:?} are out of date: run `UPDATE_REFERENCE=1 cargo test reference`");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), pages.len(), "docs/reference holds a page of no topic");
}

fn file_name(topic: &Topic) -> String {
    topic.title.to_lowercase().replace('\'', "").replace(|c: char| !c.is_alphanumeric(), "-").replace("--", "-") + ".md"
}

fn index() -> String {
    let mut out = INTRODUCTION.to_owned();
    for topic in TOPICS {
        let owners =
            topic.members.iter().map(|table| table.of.trim_start_matches("object ").split('[').next().unwrap());
        let mut names: Vec<_> = owners.filter(|name| name.len() > 1 && !name.contains([' ', '('])).map(code).collect();
        names.sort();
        names.dedup();
        writeln!(out, "| [{}]({}) | {} |", topic.title, file_name(topic), names.join(", ")).unwrap();
    }
    out
}

fn page(topic: &Topic) -> String {
    let mut out = format!("# {}\n", topic.title);
    if !topic.types.is_empty() {
        out += "\n| Type | Package | What it is |\n| --- | --- | --- |\n";
    }
    for ty in topic.types {
        writeln!(out, "| {} | {} | {} |", code(ty.header), code(ty.package), cell(ty.summary)).unwrap();
    }
    // Owners that share one list, as the exceptions share their constructors, get one section.
    let mut sections: Vec<Vec<&Members>> = Vec::new();
    for table in topic.members {
        match sections.iter_mut().find(|section| ptr::eq(section[0].list, table.list)) {
            Some(section) => section.push(table),
            None => sections.push(vec![table]),
        }
    }
    let mut last_heading = String::new();
    for section in sections {
        let members: Vec<_> = section[0].list.iter().filter(|member| !member.is_private()).collect();
        if members.is_empty() {
            continue;
        }
        let heading = match &section[..] {
            [first, _, _, _, ..] => format!("{} and the others", code(first.of)),
            few => few.iter().map(|table| code(table.of)).collect::<Vec<_>>().join(", "),
        };
        if heading != last_heading {
            write!(out, "\n## {heading}\n\n| Member | What it does | Example | Result |\n| --- | --- | --- | --- |\n")
                .unwrap();
        }
        out.extend(members.into_iter().map(row));
        last_heading = heading;
        if !section[0].lacking.is_empty() {
            let names: Vec<_> = section[0].lacking.split_whitespace().map(code).collect();
            writeln!(out, "\nNot in sprk: {}.", names.join(", ")).unwrap();
            last_heading.clear();
        }
    }
    out
}

fn row(member: &Member) -> String {
    let (example, result) = member.example;
    let lines = |text: &str| text.lines().map(code).collect::<Vec<_>>().join("<br>");
    format!(
        "| {} | {} | {} | {} |\n",
        code(&heading(member.signature)),
        cell(member.summary),
        lines(example),
        lines(result)
    )
}

/// A signature on one line, without `def` and without its body.
fn heading(signature: &str) -> String {
    let text = signature.split_whitespace().skip(1).collect::<Vec<_>>().join(" ");
    let is_outside = |at: &usize| text[..*at].matches('(').count() == text[..*at].matches(')').count();
    text[..text.match_indices(" = ").map(|(at, _)| at).find(is_outside).unwrap_or(text.len())].to_owned()
}

fn cell(text: &str) -> String {
    text.replace('|', "\\|")
}

fn code(text: &str) -> String {
    match text {
        "" => String::new(),
        _ if text.contains('`') => format!("`` {} ``", cell(text)),
        _ => format!("`{}`", cell(text)),
    }
}
