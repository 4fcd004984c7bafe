//! What the checker says about programs that are wrong, or that sprk cannot run.
//!
//! Each file in `tests/errors` holds programs between blank lines, and has one snapshot.

use sprk::session::on_large_stack;
use sprk::source::Sources;
use sprk::syntax::parse;
use sprk::types::{Checker, Options};

fn messages(program: &str) -> String {
    let mut sources = Sources::default();
    let statements = parse(program, sources.add("a.sprk", program)).map_err(|error| vec![error]);
    let checked = statements.and_then(|statements| Checker::new().check(&statements, Options::default()));
    let messages = checked.map_or_else(|errors| errors, |checked| checked.warnings);
    assert!(!messages.is_empty(), "nothing was said about:\n{program}");
    messages.iter().map(|message| message.render(&sources, false)).collect()
}

fn all_messages(programs: &str) -> String {
    on_large_stack(|| programs.split("\n\n").map(messages).collect::<Vec<_>>().join("\n"))
}

#[test]
fn names() {
    insta::assert_snapshot!(all_messages(include_str!("../errors/names.txt")));
}

#[test]
fn types() {
    insta::assert_snapshot!(all_messages(include_str!("../errors/types.txt")));
}

#[test]
fn calls() {
    insta::assert_snapshot!(all_messages(include_str!("../errors/calls.txt")));
}

#[test]
fn classes() {
    insta::assert_snapshot!(all_messages(include_str!("../errors/classes.txt")));
}

#[test]
fn refusals() {
    insta::assert_snapshot!(all_messages(include_str!("../errors/refusals.txt")));
}
