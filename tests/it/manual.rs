//! The samples and links in the README and the pages under `docs`.
//!
//! | block | must |
//! | --- | --- |
//! | `scala` | run as `job.sprk`, and print what a `text` block straight after it shows |
//! | `text` with `sprk>` lines | be what the prompt answers, after the latest script |
//! | `text` with a `$ sprk` line | be what that command prints |
//! | `json` | be the ledger of the page's first script |
//! | `rust` | be in `src/library` |
//!
//! `…` stands for any text.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use fancy_regex::Regex;
use tempfile::tempdir;

use crate::binary::sprk;
use crate::support::{files_under, root};

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let paths = files_under(&root().join("docs")).into_iter().chain([root().join("README.md")]);
    paths
        .filter(|path| path.extension() == Some("md".as_ref()))
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

#[track_caller]
fn assert_shows(page: &Path, shown: &str, printed: &str) {
    let pieces: Vec<_> = shown.trim_end().split('…').map(fancy_regex::escape).collect();
    let fits = Regex::new(&format!("(?s)^{}$", pieces.join(".*"))).unwrap().is_match(printed.trim_end()).unwrap();
    assert!(fits, "{} shows\n{shown}\nbut sprk prints\n{printed}", page.display());
}

#[test]
fn every_sample_does_what_its_page_shows() {
    let library: String = files_under(&root().join("src/library")).iter().flat_map(fs::read_to_string).collect();
    let mut samples = 0;
    for (page, text) in pages() {
        let folder = tempdir().unwrap();
        symlink(root().join("tests"), folder.path().join("tests")).unwrap();
        fs::write(folder.path().join("job.sprk"), "").unwrap();
        let printed = |command: &str, input: &str| {
            let run = sprk(folder.path(), &command.split_whitespace().collect::<Vec<_>>(), input);
            assert_eq!(run.status, 0, "{}: {}", page.display(), run.err);
            run.out + &run.err
        };
        let (mut output, mut ledger) = (None, None);
        let parts: Vec<_> = text.split("```").collect();
        for [prose, block] in parts.as_chunks().0 {
            let (language, body) = block.split_once('\n').unwrap();
            match (language, body.strip_prefix("$ sprk "), output.take().filter(|_| prose.trim().is_empty())) {
                ("scala", ..) => {
                    fs::write(folder.path().join("job.sprk"), body).unwrap();
                    output = Some(printed("run job.sprk --ledger ledger.json", ""));
                    ledger.get_or_insert(fs::read_to_string(folder.path().join("ledger.json")).unwrap());
                    if body.contains("// ask: ") {
                        printed("learn job.sprk", "");
                    }
                }
                ("text", Some(session), _) => {
                    let (command, shown) = session.split_once('\n').unwrap();
                    assert_shows(&page, shown, &printed(command, ""));
                }
                ("text", ..) if body.starts_with("sprk> ") => {
                    let (entries, answers): (Vec<_>, Vec<_>) = body.lines().partition(|it| it.starts_with("sprk> "));
                    let script = fs::read_to_string(folder.path().join("job.sprk")).unwrap();
                    let typed = script + &entries.join("\n").replace("sprk> ", "");
                    assert_shows(&page, &format!("…{}", answers.join("\n")), &printed("--quiet", &typed));
                }
                ("text", _, Some(output)) => assert_shows(&page, body, &output),
                ("json", ..) => assert_shows(&page, &squeezed(body), &squeezed(ledger.as_ref().unwrap())),
                ("rust", ..) => assert!(squeezed(&library).contains(&squeezed(body)), "{}: {body}", page.display()),
                _ => continue,
            }
            samples += 1;
        }
    }
    assert!(samples > 10);
}

#[test]
fn every_link_leads_somewhere() {
    let link = Regex::new(r"`[^`\n]*`|\]\(([\w./-]*)(?:#([\w-]+))?\)").unwrap();
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    for (page, text) in pages() {
        for found in link.captures_iter(&*text).map(Result::unwrap).filter(|found| found.get(1).is_some()) {
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let has_heading = |name: &str| {
                fs::read_to_string(&target).unwrap().lines().any(|line| line.starts_with('#') && anchor(line) == name)
            };
            let leads = target.exists() && found.get(2).is_none_or(|name| has_heading(name.as_str()));
            assert!(leads, "{}: {}", page.display(), &found[0]);
        }
    }
}
