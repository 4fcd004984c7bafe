//! `sprk check`: errors and accumulator mistakes, without running anything.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{FAILED, FINDINGS, WRONG_CALL};
use crate::diagnostic::{Diagnostic, Severity};
use crate::engine::Settings;
use crate::ledger::forecast::{self, Mistake, Review};
use crate::session::{Command, Effect, Frontend, Outcome, Session, Trial};
use crate::shell::{self, Printer, Script};
use crate::source::Sources;
use crate::words::count;

/// Gives the exit status. A file that is rejected outweighs findings in the others.
pub fn files(files: &[PathBuf], fixes: bool) -> u8 {
    let printer = Arc::new(Printer::default());
    let statuses: Vec<u8> = files.iter().map(|path| file(&printer, path, fixes)).collect();
    [WRONG_CALL, FAILED, FINDINGS].into_iter().find(|status| statuses.contains(status)).unwrap_or(0)
}

fn file(printer: &Arc<Printer>, path: &Path, fixes: bool) -> u8 {
    let refuse = |message, status| {
        printer.remark(Severity::Error, message);
        status
    };
    if fixes && path == Path::new("-") {
        return refuse("--fix needs a file to write to".into(), WRONG_CALL);
    }
    let mut script = match Script::read(path) {
        Ok(script) => script,
        Err(message) => return refuse(message, WRONG_CALL),
    };
    let Some(mut report) = Report::of(printer, &script) else { return WRONG_CALL };
    if fixes {
        // A cache further down spares those above it, so each is placed in the light of the last.
        let mut inserted = 0;
        while let Some(fix) = report.mistakes.iter().filter_map(|mistake| mistake.fix).max() {
            let fixed = Script { name: script.name.clone(), text: fix.apply(&script.text) };
            let is_better = |after: &Report| after.mistakes.len() < report.mistakes.len();
            let Some(after) = Report::of(printer, &fixed).filter(is_better) else { break };
            (script, report, inserted) = (fixed, after, inserted + 1);
        }
        if inserted > 0 {
            if let Err(message) = shell::write_file(path, &script.text) {
                return refuse(message, FAILED);
            }
            printer.remark(Severity::Note, format!("{}: inserted {}", script.name, count(inserted, "cache call")));
        }
    }
    let mistakes = report.mistakes.iter().map(|mistake| &mistake.diagnostic);
    report.remarks.iter().chain(mistakes).for_each(|diagnostic| printer.report(diagnostic, &report.sources));
    if report.mistakes.is_empty() { 0 } else { FINDINGS }
}

/// What there is to say of a script that compiles.
struct Report {
    sources: Sources,
    remarks: Vec<Diagnostic>,
    mistakes: Vec<Mistake>,
}

impl Report {
    /// Prints the errors of one that does not.
    fn of(printer: &Arc<Printer>, script: &Script) -> Option<Report> {
        let mut session = Session::new(printer.clone(), Settings::default());
        let Trial { statements, unseen, mut remarks } =
            session.check(&script.name, &script.text, &mut Errors(printer))?;
        let sources = session.sources().clone();
        let Review { mistakes, shortfall } = forecast::review(&statements, unseen, &sources);
        remarks.extend(shortfall);
        Some(Report { sources, remarks, mistakes })
    }
}

struct Errors<'a>(&'a Printer);

impl Frontend for Errors<'_> {
    fn report(&mut self, diagnostic: &Diagnostic, sources: &Sources) {
        self.0.report(diagnostic, sources);
    }

    fn command(&mut self, _: &mut Session, _: &Command) -> Outcome {
        Outcome::Done
    }

    fn check_command(&mut self, command: &Command) -> Result<Effect, Diagnostic> {
        shell::effect_of(command)
    }
}
