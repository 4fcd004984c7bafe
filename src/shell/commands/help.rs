//! `:help`: the commands and keys, or the declaration of a builtin.

use super::{Complaint, all};
use crate::diagnostic::{Diagnostic, Severity};
use crate::library::{Member, Members, TOPICS, Type};
use crate::session::{Outcome, Session};
use crate::shell::printer::{overflows, text_width};
use crate::shell::{Desk, Printer, theme};

const KEYS: &[(&str, &str)] = &[
    ("Tab", "Complete a name, a command or a path"),
    ("Ctrl-R", "Search the history"),
    ("Alt-Enter", "Start another line"),
    ("Ctrl-C", "Stop what is running"),
    ("PageUp", "Scroll back"),
    ("F2, F3, F4", "Hide the pane, focus it, copy"),
];

const KEYS_IN_SHORT: &str =
    "Tab completes, Ctrl-R searches, Alt-Enter starts another line, Ctrl-C stops, and PageUp scrolls back.";
const TERM_WIDTH: usize = 16;

pub fn command(desk: &mut Desk, session: &mut Session, topic: &str) -> Result<Outcome, Complaint> {
    let printer = &desk.printer;
    let topic = topic.trim_end_matches("()");
    let text = if topic.is_empty() { overview(printer) } else { explain(printer, session, topic)? };
    printer.line(&text);
    Ok(Outcome::Done)
}

fn overview(printer: &Printer) -> String {
    let commands = all().map(|command| entry(printer, &command.usage(), command.summary));
    let keys = KEYS.iter().map(|(key, summary)| entry(printer, key, summary));
    let whole = commands.chain([String::new()]).chain(keys).collect::<Vec<_>>().join("\n");
    // The blank row stands for the next prompt.
    if overflows(&format!("{whole}\n\n")) { short_overview(printer) } else { whole }
}

/// A row for each command, so that all stay in view beside the pane on a screen of 80 by 24.
fn short_overview(printer: &Printer) -> String {
    let rows = all()
        .map(|command| format!("{} {}", printer.styled(&format!(":{:7}", command.name), theme::STRONG), command.gist));
    rows.chain([printer.paragraph(KEYS_IN_SHORT, 0)]).collect::<Vec<_>>().join("\n")
}

/// A term with its meaning beside it, or below it if the term is long or the terminal narrow.
fn entry(printer: &Printer, term: &str, meaning: &str) -> String {
    let indent = if text_width() < 4 * TERM_WIDTH { 2 } else { TERM_WIDTH };
    let (styled, meaning) = (printer.styled(term, theme::STRONG), printer.paragraph(meaning, indent));
    if term.len() < indent { format!("{styled}{}", &meaning[term.len()..]) } else { format!("{styled}\n{meaning}") }
}

fn explain(printer: &Printer, session: &mut Session, topic: &str) -> Result<String, Complaint> {
    let command = all().find(|command| command.name == topic.trim_start_matches(':'));
    let mut parts: Vec<_> = command.iter().map(|command| entry(printer, &command.usage(), command.summary)).collect();
    parts.extend(types().filter(|ty| ty.name() == topic).map(|ty| describe_type(printer, ty)));
    parts.extend(member_names(printer, topic));

    let (owner, name) = topic.rsplit_once('.').filter(|(_, name)| !name.is_empty()).unwrap_or(("", topic));
    let mut found: Vec<_> = members().filter(|(_, member)| member.name() == name).collect();
    if !owner.is_empty() {
        let ty = session.type_of(owner).unwrap_or_default();
        let fits = |table: &Members| [last_name(owner), last_name(&ty)].contains(&last_name(table.of));
        if found.iter().any(|(table, _)| fits(table)) {
            found.retain(|(table, _)| fits(table));
        }
    }
    // The end of the answer stays in view, and Spark's meaning is the likeliest.
    found.sort_by_key(|(table, _)| table.of.contains("RDD"));
    parts.extend(found.iter().map(|(table, member)| describe_member(printer, table, member)));

    if parts.is_empty() {
        let error = Diagnostic::new(Severity::Error, format!("no builtin is called `{topic}`"));
        return Err(vec![error.with_suggestion(name, topics())].into());
    }
    Ok(parts.join("\n\n"))
}

fn describe_type(printer: &Printer, ty: &Type) -> String {
    let described = format!("{}\n{}", printer.code(ty.header), printer.paragraph(ty.summary, 2));
    let import =
        (!ty.predefined).then(|| format!("\n  {}", printer.code(&format!("import {}.{}", ty.package, ty.name()))));
    described + &import.unwrap_or_default()
}

/// The members of the type, object or package of that name.
fn member_names(printer: &Printer, owner: &str) -> Option<String> {
    let mut names: Vec<_> =
        members().filter(|(table, _)| last_name(table.of) == owner).map(|(_, member)| member.name()).collect();
    names.sort_unstable();
    names.dedup();
    (!names.is_empty())
        .then(|| format!("{}\n{}", printer.styled("Members", theme::HEADING), printer.paragraph(&names.join(" "), 2)))
}

fn describe_member(printer: &Printer, table: &Members, member: &Member) -> String {
    let (code, result) = member.example;
    let owner = printer.styled(table.of.trim_start_matches("object "), theme::HEADING);
    let mut text = format!("{owner}\n  {}\n{}", printer.code(member.head()), printer.paragraph(member.summary, 2));
    if !code.is_empty() {
        let result = printer.styled(&format!("// {result}"), theme::FAINT);
        text += &format!("\n    {}\n    {result}", printer.code(code).replace('\n', "\n    "));
    }
    text
}

/// `RDD` for `org.apache.spark.rdd.RDD[Int]`, and `math` for `object scala.math`.
fn last_name(ty: &str) -> &str {
    ty.split('[').next().and_then(|path| path.rsplit(['.', ' ']).next()).unwrap_or(ty)
}

fn types() -> impl Iterator<Item = &'static Type> {
    TOPICS.iter().flat_map(|topic| topic.types)
}

fn members() -> impl Iterator<Item = (&'static Members, &'static Member)> {
    let tables = TOPICS.iter().flat_map(|topic| topic.members);
    tables
        .flat_map(|table| table.list.iter().map(move |member| (table, member)))
        .filter(|(_, member)| !member.is_private())
}

/// Every name that `:help` can explain.
pub fn topics() -> impl Iterator<Item = &'static str> {
    let builtins = members().map(|(_, member)| member.name()).chain(types().map(Type::name));
    builtins.chain(all().map(|command| command.name))
}
