//! The parser, the checker and the search for mistakes, on the recorded cases.

use std::fs;
use std::path::Path;

use sprk::diagnostic::Diagnostic;
use sprk::ledger::forecast;
use sprk::source::Sources;
use sprk::spark::Speller;
use sprk::syntax::{Program, Reader, is_complete, tokens};
use sprk::types::{Checker, Options};

use super::{Dice, fuzz};
use crate::support::cases;

/// What opens or closes something, and characters of every width.
const MARKS: &str = "\"|\"\"\"|s\"$|${|f\"%|'|`|\\|\\u00|/*|*/|//|(|)|[|]|{|}|\n|\r|\n\n|;|:|.|,|=>|<-|_|@|#!|0x|1e|9999999999|\
    \0|é|\u{a0}|\u{feff}|“|（|😀|⇒|scala> |\n:load |case |else |new |=";

const WORDS: &str =
    "null ??? this super () _ Nil None Nothing Any (1,2) math sc 1L 'c' 0.5 \"\" Array List[_] Some(1) {}";

fn scripts() -> Vec<String> {
    cases("").into_iter().map(|case| case.source).collect()
}

/// A few lines, with characters and marks put anywhere.
fn garble(scripts: &[String], dice: &mut Dice) -> String {
    let lines: Vec<_> = dice.pick(scripts).split_inclusive('\n').collect();
    let excerpt: String = lines.iter().skip(dice.below(lines.len())).take(1 + dice.below(12)).copied().collect();
    let mut pieces: Vec<_> = excerpt.split_inclusive(|_| true).collect();
    let (marks, other): (Vec<_>, Vec<_>) =
        (MARKS.split('|').collect(), dice.pick(scripts).split_inclusive(|_| true).collect());
    for _ in 0..=dice.below(3) {
        if dice.below(2) == 0 { dice.splice(&mut pieces, &marks, 1) } else { dice.splice(&mut pieces, &other, 24) }
    }
    pieces.concat()
}

/// Most changes put one token in the place of another of its kind, so that the checker gets to see them.
fn reword(script: &str, other: &str, dice: &mut Dice) -> String {
    let (own, others) = (tokens(script), tokens(other));
    if own.is_empty() || dice.below(8) == 0 {
        let mut lines: Vec<_> = script.split_inclusive('\n').collect();
        dice.splice(&mut lines, &other.split_inclusive('\n').collect::<Vec<_>>(), 2);
        return lines.concat();
    }
    let target = dice.pick(&own);
    let (text, pool) = if dice.below(4) == 0 { (other, &others) } else { (script, &own) };
    let alike: Vec<_> = pool.iter().filter(|it| it.kind == target.kind).map(|it| &text[it.range.clone()]).collect();
    let replacement = match dice.below(8) {
        0 => "",
        1 => &script[dice.pick(&own).range.clone()],
        3.. if !alike.is_empty() => dice.pick(&alike),
        _ => *dice.pick(&WORDS.split(' ').collect::<Vec<_>>()),
    };
    format!("{}{replacement}{}", &script[..target.range.start], &script[target.range.end..])
}

pub fn mutants() -> impl Fn(&mut Dice) -> Vec<u8> {
    let scripts = scripts();
    move |dice| {
        let (script, other) = (dice.pick(&scripts).clone(), dice.pick(&scripts));
        (0..=dice.below(2)).fold(script, |script, _| reword(&script, other, dice)).into()
    }
}

/// Whether the file passes both the parser and `check`. Every error must have a place.
fn passes(file: &Path, check: impl FnOnce(Program, &Sources) -> Result<(), Vec<Diagnostic>>) -> bool {
    let (script, mut sources) = (fs::read_to_string(file).unwrap(), Sources::default());
    let program = Reader::default().read(&script, sources.add("a.sprk", &script), &|_| false);
    let errors = program.map_err(|error| vec![error]).and_then(|it| check(it, &sources)).err().unwrap_or_default();
    assert!(errors.iter().all(|error| error.render(&sources, false).contains("a.sprk:")), "{errors:?} has no place");
    errors.is_empty()
}

#[test]
fn the_parser_accepts_or_explains() {
    let scripts = scripts();
    let accepts = |file: &Path| {
        let script = fs::read_to_string(file).unwrap();
        is_complete(&script);
        Speller::default().modern(&script);
        passes(file, |_, _| Ok(()))
    };
    fuzz("parser", 2000, move |dice| garble(&scripts, dice).into(), move || accepts);
}

#[test]
fn the_checker_accepts_or_explains() {
    fuzz("checker", 400, mutants(), || {
        let mut checker = Checker::new();
        move |file: &Path| {
            passes(file, |program, sources| {
                let checked = checker.check(&program.statements, Options { name_results: true, rebinds: false });
                checker.rollback(0);
                checked.map(|_| drop(forecast::review(&program.statements, None, sources)))
            })
        }
    });
}
