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
mod calls;
mod findings;
mod fix;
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
pub use self::findings::Cause;
pub use self::jobs::{Job, Stage};
pub use self::lineage::{Checkpoint, Lineage, Rdd};
pub use self::report::Reporter;
use self::teller::Teller;
pub use self::wording::{brief, columns};
use crate::diagnostic::Diagnostic;
use crate::events::Event;
use crate::source::Sources;

/// Shows a warning or a note, which has no labels.
pub type Tell = Box<dyn Fn(&Diagnostic) + Send + Sync>;

/// Keeps the book of one session, and speaks up when it should.
pub struct Ledger {
    book: Arc<Mutex<Book>>,
    sources: Arc<Mutex<Sources>>,
    /// The events are inferred from those of real Spark. They come in batches, after which the ledger is asked to speak.
    inferred: bool,
    /// `None` keeps quiet.
    voice: Option<(Mutex<Teller>, Tell)>,
}

impl Ledger {
    pub fn new(sources: Arc<Mutex<Sources>>, tell: Option<Tell>, inferred: bool) -> Ledger {
        Ledger { book: Arc::default(), sources, inferred, voice: tell.map(|tell| (Mutex::default(), tell)) }
    }

    pub fn shared(&self) -> Arc<Mutex<Book>> {
        self.book.clone()
    }

    pub fn after_statement(&self) {
        let mut changed: Vec<_> = self.book.lock().changed.drain().collect();
        changed.sort_unstable();
        self.speak(|teller, reporter| teller.after_statement(reporter, &changed));
        let accounts = &mut self.book.lock().accounts;
        for id in &changed {
            accounts.entry(*id).and_modify(|account| account.fresh = None);
        }
    }

    /// Warns of the values that are still too low.
    pub fn at_exit(&self) {
        self.speak(Teller::at_exit);
    }

    pub fn has_findings(&self) -> bool {
        self.book.lock().has_findings()
    }

    pub fn json(&self) -> String {
        self.report(|reporter| reporter.json())
    }

    pub fn hear(&self, event: &Event) {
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

    pub fn report<T>(&self, work: impl FnOnce(Reporter) -> T) -> T {
        work(Reporter { book: &self.book.lock(), sources: &self.sources.lock(), inferred: self.inferred })
    }
}
