//! The code generator, the library and the engine, on damaged cases that still compile.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use sprk::diagnostic::Diagnostic;
use sprk::engine::Settings;
use sprk::runtime::{self, Console, Stream};
use sprk::session::{Command, Frontend, Mode, Outcome, Session};
use sprk::source::Sources;

use super::fuzz;
use super::scripts::mutants;

/// A script with one of these could write anywhere, or wait for input.
const OUTWARD: [&str; 7] = ["File", "Writer", "PrintStream", "setCheckpointDir", "local.dir", "StdIn", "stdin"];

/// A script that runs longer gets a Ctrl-C, which must stop it.
const PATIENCE: Duration = Duration::from_secs(2);

/// It takes any exception but one that stands for a fault in sprk.
struct Wary;

impl Console for Wary {
    fn write(&self, _: Stream, text: &str) -> runtime::Result<()> {
        assert!(!text.contains("InternalError"), "{text}");
        Ok(())
    }
}

impl Frontend for Wary {
    fn report(&mut self, diagnostic: &Diagnostic, sources: &Sources) {
        self.write(Stream::Err, &diagnostic.render(sources, false)).ok();
    }

    fn command(&mut self, _: &mut Session, _: &Command) -> Outcome {
        Outcome::Done
    }
}

fn runs(file: &Path) -> bool {
    let script = fs::read_to_string(file).unwrap();
    if OUTWARD.iter().any(|word| script.contains(word)) {
        return false;
    }
    let mut session = Session::new(Arc::new(Wary), Settings { memory: Some(1 << 30), ..Settings::default() });
    let (interrupt, (_running, ended)) = (session.interrupt(), mpsc::channel::<()>());
    thread::spawn(move || {
        while ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
            interrupt.store(true, Ordering::Relaxed);
        }
    });
    let mode = Mode { main_args: Some(Vec::new()), ..Mode::default() };
    session.run("a.sprk", &script, &mode, &mut Wary) != Outcome::Rejected
}

#[test]
fn the_compiled_code_ends_throws_or_can_be_stopped() {
    fuzz("run", 100, mutants(), || runs);
}
