//! `sprk verify`: one script on the embedded engine and on real Spark, and what differs.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{FINDINGS, Refusal, WRONG_CALL};
use crate::diagnostic::Severity;
use crate::ledger::count;
use crate::runtime::{Console, Stream};
use crate::session::{Mode, Outcome};
use crate::shell::{self, Options, Printer, Script, Shell};
use crate::spark::{Leeway, Likeness};

const SIDES: [&str; 2] = ["sprk ", "spark"];
const LINES_SHOWN: usize = 20;

/// All that can be seen of one run.
struct Trial {
    status: u8,
    output: String,
    errors: String,
    files: BTreeMap<PathBuf, String>,
}

pub fn verify(script: &Script, mode: &Mode, [embedded, real]: [Options; 2]) -> Result<u8, Refusal> {
    let printer = Printer::default();
    if !shell::suits_real_spark(script, mode, &printer) {
        return Ok(WRONG_CALL);
    }
    let mut saved = Vec::new();
    let (ours, theirs) = (Trial::run(script, mode, embedded, &mut saved)?, Trial::run(script, mode, real, &mut saved)?);
    if [ours.status, theirs.status] == [WRONG_CALL; 2] {
        printer.write(Stream::Err, &ours.errors).ok();
        printer.remark(Severity::Note, "Spark rejects the script too");
        return Ok(WRONG_CALL);
    }

    let leeway = Leeway::of(&script.text);
    let mut comparisons = vec![("The output".to_owned(), leeway.compare(&ours.output, &theirs.output))];
    for path in ours.files.keys().chain(theirs.files.keys()).collect::<BTreeSet<_>>() {
        let [a, b] = [&ours, &theirs].map(|trial| trial.files.get(path).map_or("(no such file)\n", String::as_str));
        comparisons.push((path.display().to_string(), leeway.compare(a, b)));
    }
    let mut report = Vec::new();
    for (subject, likeness) in &comparisons {
        if let Likeness::Different(lines) = likeness {
            report.push(format!("{subject} differs:"));
            report.extend(SIDES.iter().zip(lines).flat_map(|(side, lines)| listed(side, lines)));
        }
    }
    if ours.status != theirs.status || ours.exception() != theirs.exception() {
        report.push("The runs end differently:".into());
        for (side, trial) in SIDES.iter().zip([&ours, &theirs]) {
            report.push(format!("  {side} status {}", trial.status));
            report.extend(trial.last_error().lines().take(LINES_SHOWN).map(|line| format!("    {line}")));
        }
    }
    if !report.is_empty() {
        printer.line(&report.join("\n"));
        return Ok(FINDINGS);
    }
    let is_reordered = comparisons.iter().any(|(_, likeness)| *likeness == Likeness::SameButForOrder);
    let (lines, files) = (count(ours.output.lines().count(), "line"), count(ours.files.len(), "file"));
    let proviso = if is_reordered { ", apart from an order that Spark leaves open" } else { "" };
    printer.line(&format!(
        "The same on sprk and on Spark{proviso}: {lines} printed, {files} saved, status {}.",
        ours.status
    ));
    Ok(0)
}

fn listed(side: &str, lines: &[(usize, String)]) -> Vec<String> {
    let shown = lines.iter().take(LINES_SHOWN).map(|(number, line)| format!("  {side} {number:4} | {line}"));
    let more = lines.len().checked_sub(LINES_SHOWN + 1).map(|more| format!("  {side} and {} more", more + 1));
    shown.chain(more).collect()
}

impl Trial {
    fn run(script: &Script, mode: &Mode, options: Options, saved: &mut Vec<PathBuf>) -> Result<Trial, Refusal> {
        let printer = Arc::new(Printer::keeping());
        let mut shell = Shell::start_with(options, printer.clone())?;
        let outcome = shell.run(script, mode);
        shell.settle(outcome);
        saved.extend(shell.saved_folders());
        let files = take_files(saved);
        if outcome == Outcome::Interrupted {
            return Err(Refusal::Interrupted);
        }
        let [output, errors] = printer.kept();
        Ok(Trial { status: outcome.status(), output, errors, files })
    }

    fn last_error(&self) -> &str {
        let start = self.errors.rfind("\nerror: ").map(|at| at + 1).or(self.errors.find("error: "));
        start.filter(|_| self.status != 0).map_or("", |start| &self.errors[start..])
    }

    /// The class of the first cause of the failure, without its package.
    fn exception(&self) -> Option<&str> {
        let error = self.last_error();
        let cause = error.rsplit_once("caused by ").map_or(error.strip_prefix("error: "), |(_, cause)| Some(cause))?;
        cause.split([':', '\n']).next()?.split(['.', '$']).rfind(|name| name.starts_with(char::is_uppercase))
    }
}

/// Reads the parts in the folders that the script saves, and removes them, so that both runs find the same disk.
fn take_files(folders: &[PathBuf]) -> BTreeMap<PathBuf, String> {
    let here = std::env::current_dir().unwrap_or_default();
    let entries = folders.iter().flat_map(|folder| folder.read_dir().into_iter().flatten().flatten());
    let parts = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"part-"));
    let read =
        |path: &Path| Some((path.strip_prefix(&here).unwrap_or(path).to_owned(), fs::read_to_string(path).ok()?));
    let files = parts.filter_map(|entry| read(&entry.path())).collect();
    // The script made each of them: neither engine saves to a folder that exists.
    folders.iter().for_each(|folder| _ = fs::remove_dir_all(folder));
    files
}
