//! `sprk verify`: one script on the embedded engine and on real Spark, and what differs.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use super::{FINDINGS, Refusal, WRONG_CALL};
use crate::diagnostic::Severity;
use crate::runtime::{Console, Origin, Site, Stream};
use crate::session::{Mode, Outcome};
use crate::shell::{self, Kept, Options, Printer, Script, Shell};
use crate::spark::{Likeness, Openness};
use crate::syntax::Reader;
use crate::words::count;

const SIDES: [&str; 2] = ["sprk ", "spark"];
const LINES_SHOWN: usize = 20;

/// Each part that was saved: the call that saved it, and its text.
type Files = BTreeMap<PathBuf, (Site, String)>;

/// All that can be seen of one run.
struct Trial {
    status: u8,
    output: Vec<(Origin, String)>,
    errors: String,
    files: Files,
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

    let program = Reader::default().read(&script.text, 0, &|_| false);
    let openness = program.map(|program| Openness::of(&program.statements)).unwrap_or_default();
    let mut comparisons = vec![("The output".to_owned(), openness.compare_output(&ours.output, &theirs.text()))];
    for (path, (site, _)) in ours.files.iter().chain(&theirs.files).collect::<BTreeMap<_, _>>() {
        let texts = [&ours, &theirs].map(|trial| trial.files.get(path).map_or("(no such file)\n", |(_, text)| text));
        comparisons.push((path.display().to_string(), openness.compare_file(site.name_at, texts)));
    }
    let (mut report, mut excused) = (Vec::new(), 0);
    for (subject, likeness) in &comparisons {
        match likeness {
            Likeness::Same(lines) => excused += lines,
            Likeness::Different(lines) => {
                report.push(format!("{subject} differs:"));
                report.extend(SIDES.iter().zip(lines).flat_map(|(side, lines)| listed(side, lines)));
            }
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
    let (lines, files) = (count(ours.text().lines().count(), "line"), count(ours.files.len(), "file"));
    let proviso = match excused {
        0 => String::new(),
        _ => format!(", apart from what Spark leaves open in {}", count(excused, "line")),
    };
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
    fn run(script: &Script, mode: &Mode, options: Options, saved: &mut Vec<(PathBuf, Site)>) -> Result<Trial, Refusal> {
        let printer = Arc::new(Printer::keeping());
        let mut shell = Shell::start_with(options, printer.clone())?;
        let outcome = shell.run(script, mode);
        shell.settle(outcome);
        saved.extend(shell.saved_folders());
        let files = take_files(saved);
        if outcome == Outcome::Interrupted {
            return Err(Refusal::Interrupted);
        }
        let Kept { output, errors } = printer.kept();
        Ok(Trial { status: outcome.status(), output, errors, files })
    }

    fn text(&self) -> String {
        self.output.iter().map(|(_, text)| text.as_str()).collect()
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
fn take_files(folders: &[(PathBuf, Site)]) -> Files {
    let (here, mut files) = (std::env::current_dir().unwrap_or_default(), Files::new());
    for (folder, site) in folders {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        for path in entries.filter(|it| it.file_name().as_encoded_bytes().starts_with(b"part-")).map(|it| it.path()) {
            let name = path.strip_prefix(&here).unwrap_or(&path).to_owned();
            files.extend(fs::read_to_string(&path).map(|text| (name, (*site, text))));
        }
    }
    // The script made each of them: neither engine saves to a folder that exists.
    folders.iter().for_each(|(folder, _)| _ = fs::remove_dir_all(folder));
    files
}
