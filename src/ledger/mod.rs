//! What each accumulator would be had every record been counted once, why it is not, and how to fix that.
//!
//! ```text
//! events → Book (lineage, jobs, one account for each accumulator) → Reporter → warnings, :why, JSON
//! ```
//!
//! The [`Book`] knows only [events](crate::events), so a real Spark event log can feed it as well as the engine.
//! [`forecast`] answers the same questions before anything runs.

mod account;
mod amounts;
mod attempt;
mod book;
mod commands;
mod findings;
pub mod fix;
pub mod forecast;
mod history;
mod jobs;
mod lineage;
mod order;
mod report;
mod source;
mod teller;
mod why;
mod wording;

use std::sync::Arc;

use parking_lot::Mutex;

pub use self::account::{Account, Standing};
pub use self::amounts::{Measure, Tally};
pub use self::book::Book;
use self::commands::Definitions;
pub use self::commands::{COMMANDS, rdd_named, rdd_of};
pub use self::findings::{Cause, Finding};
pub use self::jobs::{Job, Jobs, Stage};
pub use self::lineage::{Checkpoint, Lineage, Rdd};
pub use self::report::Reporter;
use self::teller::Teller;
pub use self::wording::{brief, columns, count};
use crate::diagnostic::Diagnostic;
use crate::events::Event;
use crate::session::Session;
use crate::source::Sources;

/// Shows a warning or a note, which has no labels.
pub type Tell = Box<dyn Fn(&Diagnostic) + Send + Sync>;

/// Keeps the book of one session, and speaks up when it should.
pub struct Ledger {
    keeper: Arc<Keeper>,
    definitions: Definitions,
}

/// The part that listens to events.
struct Keeper {
    book: Arc<Mutex<Book>>,
    sources: Arc<Mutex<Sources>>,
    /// The events are inferred from those of real Spark. They come in batches, after which the ledger is asked to speak.
    inferred: bool,
    /// `None` keeps quiet.
    voice: Option<(Mutex<Teller>, Tell)>,
}

impl Ledger {
    pub fn attach(session: &Session, tell: Option<Tell>, inferred: bool) -> Ledger {
        let voice = tell.map(|tell| (Mutex::default(), tell));
        let keeper = Arc::new(Keeper { book: Arc::default(), sources: session.engine().sources(), inferred, voice });
        let listener = keeper.clone();
        session.engine().subscribe(Box::new(move |event| listener.hear(event)));
        Ledger { keeper, definitions: Definitions::default() }
    }

    pub fn shared(&self) -> Arc<Mutex<Book>> {
        self.keeper.book.clone()
    }

    pub fn after_statement(&self) {
        let mut changed: Vec<_> = self.keeper.book.lock().changed.drain().collect();
        changed.sort_unstable();
        self.keeper.speak(|teller, reporter| teller.after_statement(reporter, &changed));
        let accounts = &mut self.keeper.book.lock().accounts;
        changed.iter().for_each(|id| accounts.get_mut(id).into_iter().for_each(|account| account.fresh = None));
    }

    /// Warns of the values that are still too low.
    pub fn at_exit(&self) {
        self.keeper.speak(Teller::at_exit);
    }

    pub fn has_findings(&self) -> bool {
        self.keeper.book.lock().has_findings()
    }

    pub fn json(&self) -> String {
        self.keeper.report(|reporter| reporter.json())
    }
}

impl Keeper {
    fn hear(&self, event: &Event) {
        if let Event::AccumulatorReset { accumulator } = event {
            self.speak(|teller, reporter| teller.after_event(reporter, event, &[*accumulator]));
        }
        let concerned = self.book.lock().record(event);
        if let Event::AccumulatorRegistered(info) = event
            && let Some(account) = self.book.lock().accounts.get_mut(&info.id)
        {
            account.variable = wording::variable(&info.site, &self.sources.lock());
        }
        if !concerned.is_empty() && !self.inferred {
            self.speak(|teller, reporter| teller.after_event(reporter, event, &concerned));
        }
    }

    fn speak(&self, say: impl FnOnce(&mut Teller, Reporter) -> Vec<Diagnostic>) {
        if let Some((teller, tell)) = &self.voice {
            self.report(|reporter| say(&mut teller.lock(), reporter)).iter().for_each(tell);
        }
    }

    fn report<T>(&self, work: impl FnOnce(Reporter) -> T) -> T {
        work(Reporter { book: &self.book.lock(), sources: &self.sources.lock(), inferred: self.inferred })
    }
}
