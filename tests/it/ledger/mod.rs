//! The ledger, as `sprk run --ledger` and `sprk check` give it. `tests/ledger/README.md` describes the cases.

mod check;
mod messages;
mod model;
mod random;

use std::collections::BTreeSet;
use std::fs;

use serde::Deserialize;

use crate::binary::{self, Run};
use crate::support::{Case, cases, scratch};

const FIXABLE: [&str; 4] = ["second-action", "checkpoint", "hidden-job", "shared-parent"];

#[derive(Debug, Deserialize)]
pub struct Ledger {
    pub accumulators: Vec<Account>,
}

#[derive(Debug, Deserialize)]
pub struct Account {
    pub name: Option<String>,
    pub value: Option<String>,
    pub once: Option<String>,
    pub findings: Vec<Finding>,
}

#[derive(Debug, Deserialize)]
pub struct Finding {
    pub cause: String,
    pub line: Option<usize>,
    pub fix: Option<Fix>,
}

#[derive(Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fix {
    line: usize,
    column: usize,
    insert: String,
}

impl Ledger {
    fn of(source: &str, master: &str) -> Ledger {
        let (run, json) = sprk(&["run", "--master", master, "--ledger", "ledger.json"], source, "ledger.json");
        assert!(run.status == 0, "{source}\n{}", run.err);
        serde_json::from_str(&json).unwrap()
    }

    pub fn account(&self, name: &str) -> &Account {
        self.accumulators.iter().rfind(|account| account.name.as_deref() == Some(name)).expect(name)
    }
}

impl Account {
    /// `VALUE ONCE CAUSE...`
    pub fn summary(&self) -> String {
        let causes: BTreeSet<&str> = self.findings.iter().map(|finding| finding.cause.as_str()).collect();
        let numbers = [&self.value, &self.once].map(|number| number.as_deref().unwrap_or("null").replace(' ', ""));
        numbers.iter().map(String::as_str).chain(causes).collect::<Vec<_>>().join(" ")
    }
}

/// Runs sprk on `case.sprk`, and then reads a file.
fn sprk(arguments: &[&str], source: &str, file: &str) -> (Run, String) {
    let folder = scratch();
    fs::write(folder.path().join("case.sprk"), source).unwrap();
    let run = binary::sprk(folder.path(), &[arguments, &["case.sprk"]].concat(), "");
    (run, fs::read_to_string(folder.path().join(file)).unwrap_or_default())
}

fn with_fixes<'a>(source: &str, fixes: impl IntoIterator<Item = &'a Fix>) -> String {
    let mut lines: Vec<String> = source.split('\n').map(str::to_owned).collect();
    for Fix { line, column, insert } in fixes.into_iter().collect::<BTreeSet<_>>().into_iter().rev() {
        let line = &mut lines[line - 1];
        line.insert_str(line.char_indices().nth(column - 1).map_or(line.len(), |(at, _)| at), insert);
    }
    lines.join("\n")
}

/// Each `// expect NAME: SUMMARY`.
fn expectations(case: &Case) -> Vec<(&str, &str)> {
    case.source.lines().filter_map(|line| line.strip_prefix("// expect ")?.split_once(": ")).collect()
}

#[test]
fn each_case_has_its_values_and_causes_and_its_fixes_work() {
    let mut faults = Vec::new();
    for case in cases("../ledger") {
        let (ledger, expectations) = (Ledger::of(&case.source, case.master()), expectations(&case));
        assert!(!expectations.is_empty(), "{} expects nothing", case.path.display());
        let mut fault = |text: String| faults.push(format!("{}: {text}", case.path.display()));
        for (name, expected) in expectations {
            let account = ledger.account(name);
            let fixes: Option<Vec<_>> = account.findings.iter().map(|finding| finding.fix.as_ref()).collect();
            if account.summary() != expected {
                fault(format!("{name} is {}, not {expected}", account.summary()));
            } else if case.source.contains("// no fix") {
                if account.findings.iter().any(|finding| finding.fix.is_some()) {
                    fault(format!("{name} has a fix"));
                }
            } else if !account.findings.is_empty() && account.findings.iter().all(|it| FIXABLE.contains(&&*it.cause)) {
                let fixed = fixes.map(|fixes| Ledger::of(&with_fixes(&case.source, fixes), case.master()));
                let after = fixed.as_ref().map(|ledger| ledger.account(name));
                if after.is_none_or(|after| {
                    !after.findings.is_empty() || account.once.is_some() && after.value != account.once
                }) {
                    fault(format!("after its fixes, {name} is {after:?}"));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
