//! The parser and the checker on recorded cases that were damaged at random: they may reject one, but never panic.
//!
//! `MUTANTS=1000` tries that many of each case.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use sprk::runtime::random::{Bits, JavaRandom};
use sprk::session::on_large_stack;
use sprk::source::Sources;
use sprk::syntax::{parse, tokens};
use sprk::types::{Checker, Options};

fn scripts() -> Vec<String> {
    let folders = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")).unwrap();
    let files = folders.filter_map(|folder| fs::read_dir(folder.unwrap().path()).ok()).flatten();
    let mut paths: Vec<_> =
        files.map(|file| file.unwrap().path()).filter(|path| path.extension() == Some("sprk".as_ref())).collect();
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

/// Most changes put one token in the place of another of its kind, so that the checker gets to see them.
fn mutate(script: &str, random: &mut JavaRandom) -> String {
    let tokens = tokens(script);
    let mut below = |bound: usize| random.next_below(bound as i32) as usize;
    let target = &tokens[below(tokens.len())];
    let alike: Vec<_> = tokens.iter().filter(|token| token.kind == target.kind).collect();
    let replacement = match below(8) {
        0 => "",
        1 => &script[tokens[below(tokens.len())].range.clone()],
        2 => ["null", "???", "this", "()", "_", "Nil", "Nothing", "Any", "(1, 2)", "math"][below(10)],
        _ => &script[alike[below(alike.len())].range.clone()],
    };
    format!("{}{replacement}{}", &script[..target.range.start], &script[target.range.end..])
}

fn check(checker: &mut Checker, script: &str) {
    let mut sources = Sources::default();
    let statements = parse(script, sources.add("a.sprk", script)).map_err(|error| vec![error]);
    let options = Options { name_results: true, rebinds: false };
    if let Err(errors) = statements.and_then(|statements| checker.check(&statements, options)) {
        assert!(
            errors.iter().all(|error| error.render(&sources, false).contains("a.sprk:")),
            "{errors:?} has no place"
        );
    }
    checker.rollback(0);
}

#[test]
fn damaged_scripts_are_accepted_or_explained() {
    let rounds = std::env::var("MUTANTS").map_or(1, |count| count.parse().unwrap());
    on_large_stack(|| {
        let mut random = JavaRandom::new(rounds);
        let (mut checker, mut failures) = (Checker::new(), Vec::new());
        for script in scripts() {
            for _ in 0..rounds {
                let mutant = mutate(&mutate(&script, &mut random), &mut random);
                if catch_unwind(AssertUnwindSafe(|| check(&mut checker, &mutant))).is_err() {
                    checker = Checker::new();
                    let changed = mutant.lines().filter(|line| !script.contains(line));
                    failures.push(changed.collect::<Vec<_>>().join("\n"));
                }
            }
        }
        assert!(failures.is_empty(), "the changed lines:\n{}", failures.join("\n\n"));
    });
}
