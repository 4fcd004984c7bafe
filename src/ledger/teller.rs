//! Decides what to say about a book, and when. Each thing is said once.

use hashbrown::HashMap;

use super::account::Account;
use super::amounts::Tally;
use super::findings::Cause;
use super::report::Reporter;
use crate::diagnostic::{Diagnostic, Severity};
use crate::events::{AccumulatorId, Event, Site};
use crate::source::{CONSOLE, Span};

/// A finding that leaves the value as it is, as in a set, is looked at after each of this many jobs. From then on a loop
/// pays only each time its number of turns doubles.
const CERTAIN_LOOKS: u64 = 8;

/// The most runs of a line that a note lists.
const LISTED_RUNS: usize = 4;

#[derive(Debug, Default)]
pub struct Teller {
    /// With the accumulator that it was said of, and how often that had been reset.
    said: HashMap<Topic, (AccumulatorId, u64)>,
    looks: HashMap<Topic, u64>,
    /// For each accumulator and text entered at the prompt: the entries that ran it.
    runs: HashMap<(AccumulatorId, String), Runs>,
}

/// Accumulators that a loop makes on one line have the same topics.
type Topic = (String, String, Option<Span>, Cause);

#[derive(Debug, Default)]
struct Runs {
    resets: u64,
    entries: Vec<(Span, Tally)>,
}

fn topic(account: &Account, site: &Site, cause: Cause) -> Topic {
    let owner = match account.site.span {
        Some(span) => format!("{}:{}", span.start, span.end),
        None => account.id.to_string(),
    };
    (owner, site.place.clone(), site.span, cause)
}

impl Teller {
    /// What an event calls for, given the accumulators that the book named for it.
    pub fn after_event(&mut self, reporter: Reporter, event: &Event, ids: &[AccumulatorId]) -> Vec<Diagnostic> {
        let mut messages = Vec::new();
        for account in ids.iter().filter_map(|id| reporter.book.accounts.get(id)) {
            let is_read = matches!(event, Event::AccumulatorRead { .. });
            let suspects = if is_read {
                account.low_findings(&reporter.book.lineage)
            } else {
                let high = account.suspicions().iter().filter(|finding| !finding.cause.is_too_low());
                high.map(|finding| (finding.site.clone(), finding.cause)).collect()
            };
            let topics = suspects.iter().map(|(site, cause)| topic(account, site, *cause));
            if topics.filter(|topic| self.is_worth_a_look(topic)).count() > 0 {
                let severity = if is_read { Severity::Note } else { Severity::Warning };
                messages.extend(self.tell(reporter, account, severity, |cause| cause.is_too_low() == is_read));
            }
        }
        messages
    }

    /// What is left to say of the accumulators that a statement changed.
    pub fn after_statement(&mut self, reporter: Reporter, changed: &[AccumulatorId]) -> Vec<Diagnostic> {
        let mut messages = Vec::new();
        for account in changed.iter().filter_map(|id| reporter.book.accounts.get(id)) {
            let untold =
                |site, cause: Cause| !cause.is_too_low() && !self.said.contains_key(&topic(account, site, cause));
            if account.suspicions().iter().any(|finding| untold(&finding.site, finding.cause)) {
                messages.extend(self.tell(reporter, account, Severity::Warning, |cause| !cause.is_too_low()));
            }
            messages.extend(self.note_rerun(reporter, account));
        }
        // A mistake that is made again after a reset is news again, unless both are turns of one loop.
        let stands = |id: &AccumulatorId, resets: u64, cause: Cause| {
            reporter.book.accounts.get(id).is_some_and(|account| {
                account.resets == resets || account.suspicions().iter().any(|finding| finding.cause == cause)
            })
        };
        self.said.retain(|topic, (id, resets)| stands(id, *resets, topic.3));
        self.looks.clear();
        messages
    }

    /// A warning for each value that is still too low, and for whatever else has not been said.
    pub fn at_exit(&mut self, reporter: Reporter) -> Vec<Diagnostic> {
        self.said.retain(|topic, _| !topic.3.is_too_low());
        let accounts = reporter.book.accounts.values();
        accounts.flat_map(|account| self.tell(reporter, account, Severity::Warning, |_| true)).collect()
    }

    fn is_worth_a_look(&mut self, topic: &Topic) -> bool {
        if self.said.contains_key(topic) {
            return false;
        }
        let looks = self.looks.entry(topic.clone()).or_default();
        *looks += 1;
        *looks <= CERTAIN_LOOKS || looks.is_power_of_two()
    }

    fn tell(
        &mut self,
        reporter: Reporter,
        account: &Account,
        severity: Severity,
        wanted: impl Fn(Cause) -> bool,
    ) -> Vec<Diagnostic> {
        let lineage = &reporter.book.lineage;
        if account.suspicions().is_empty() && account.low_findings(lineage).is_empty() {
            return Vec::new();
        }
        let standing = account.standing(lineage);
        let news = standing.findings.iter().filter(|finding| {
            let topic = || topic(account, &finding.site, finding.cause);
            wanted(finding.cause) && self.said.try_insert(topic(), (account.id, account.resets)).is_ok()
        });
        news.map(|finding| reporter.message(severity, account, &standing, finding)).collect()
    }

    /// Entering a line again makes new RDDs, so it is no double count; but it is seldom what was meant.
    fn note_rerun(&mut self, reporter: Reporter, account: &Account) -> Option<Diagnostic> {
        let (job, added) = account.fresh.as_ref().filter(|(_, added)| !added.is_nothing())?;
        let entry = reporter.sources.input_span(job.site.span?)?;
        reporter.sources.location(entry).filter(|location| location.name == CONSOLE)?;
        let text = reporter.sources.text(entry)?.trim();
        let runs = self.runs.entry((account.id, text.to_string())).or_default();
        if runs.resets != account.resets {
            *runs = Runs { resets: account.resets, entries: Vec::new() };
        }
        match runs.entries.last_mut() {
            Some((last, sum)) if *last == entry => {
                sum.add(added);
                return None;
            }
            _ => runs.entries.push((entry, added.clone())),
        }
        let how_many = match runs.entries.len() {
            1 => return None,
            2 => "two".into(),
            more => more.to_string(),
        };
        let skipped = runs.entries.len().saturating_sub(LISTED_RUNS);
        let listed = runs.entries[skipped..].iter().map(|(_, added)| added.plain());
        let sum = (skipped > 0).then(|| "…".to_string()).into_iter().chain(listed).collect::<Vec<_>>().join(" + ");
        let (name, owner) = (account.label(), account.variable.as_ref().map(|variable| format!("{variable}.")));
        let owner = owner.unwrap_or_default();
        let message = format!("{name}: {sum} from {how_many} runs of this line; `{owner}reset()` starts afresh");
        Some(Diagnostic::new(Severity::Note, message))
    }
}
