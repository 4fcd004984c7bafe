//! Decides what to say about a book, and when. Each thing is said once.

use std::sync::Arc;

use hashbrown::HashMap;

use super::account::Account;
use super::amounts::Tally;
use super::findings::{Cause, Finding};
use super::report::Reporter;
use crate::diagnostic::{Diagnostic, Severity};
use crate::events::{AccumulatorId, Event, Site};
use crate::source::{CONSOLE, Span};

/// A finding that leaves the value as it is, as in a set, is looked at after each of this many jobs. From then on a loop
/// pays only each time its number of turns doubles.
const CERTAIN_LOOKS: u64 = 8;

/// Actions that run one job after another. Their warning waits for the last, so that it has the final numbers.
const IN_ROUNDS: [&str; 5] = ["take", "first", "isEmpty", "takeSample", "toLocalIterator"];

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

#[derive(Debug, PartialEq, Eq, Hash)]
struct Topic {
    owner: Owner,
    adder: Arc<Site>,
    cause: Cause,
    action: Option<Span>,
}

/// Accumulators that one call makes again and again are spoken of as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Owner {
    Call(Span),
    Id(AccumulatorId),
}

#[derive(Debug, Default)]
struct Runs {
    resets: u64,
    entries: Vec<(Span, Tally)>,
}

fn topic(account: &Account, finding: &Finding) -> Topic {
    Topic {
        owner: account.site.span.map_or(Owner::Id(account.id), Owner::Call),
        adder: finding.site.clone(),
        cause: finding.cause,
        action: finding.culprit().and_then(|site| site.span),
    }
}

impl Teller {
    /// What an event calls for, given the accumulators that the book named for it.
    pub fn after_event(&mut self, reporter: Reporter, event: &Event, ids: &[AccumulatorId]) -> Vec<Diagnostic> {
        if let Event::JobEnded { job, .. } = event
            && reporter.book.jobs.get(*job).is_some_and(|job| IN_ROUNDS.contains(&job.name.site.method.as_str()))
        {
            return Vec::new();
        }
        let mut messages = Vec::new();
        for account in ids.iter().filter_map(|id| reporter.book.accounts.get(id)) {
            if self.is_worth_a_look(account, account.suspicions()) {
                messages.extend(self.tell(reporter, account, Severity::Warning, |cause| !cause.is_too_low()));
            }
            if let Event::AccumulatorRead { .. } = event {
                let candidates = account.candidates(&reporter.book.lineage);
                if self.is_worth_a_look(account, candidates.iter().filter(|finding| finding.cause.is_too_low())) {
                    messages.extend(self.tell(reporter, account, Severity::Note, Cause::is_too_low));
                }
            }
        }
        messages
    }

    /// What is left to say of the accumulators that a statement changed.
    pub fn after_statement(&mut self, reporter: Reporter, changed: &[AccumulatorId]) -> Vec<Diagnostic> {
        let mut messages = Vec::new();
        for account in changed.iter().filter_map(|id| reporter.book.accounts.get(id)) {
            if account.suspicions().any(|finding| !self.said.contains_key(&topic(account, finding))) {
                messages.extend(self.tell(reporter, account, Severity::Warning, |cause| !cause.is_too_low()));
            }
            messages.extend(self.note_rerun(reporter, account));
        }
        // A mistake that is made again after a reset is news again, unless both are turns of one loop.
        let stands = |id: &AccumulatorId, resets: u64, cause: Cause| {
            reporter.book.accounts.get(id).is_some_and(|account| {
                account.resets == resets || account.suspicions().any(|finding| finding.cause == cause)
            })
        };
        if changed.iter().any(|id| reporter.book.accounts.get(id).is_some_and(|account| account.resets > 0)) {
            self.said.retain(|topic, (id, resets)| stands(id, *resets, topic.cause));
        }
        self.looks.clear();
        messages
    }

    /// A warning for each value that is still too low, and for whatever else has not been said.
    pub fn at_exit(&mut self, reporter: Reporter) -> Vec<Diagnostic> {
        self.said.retain(|topic, _| !topic.cause.is_too_low());
        let accounts = reporter.book.accounts.values();
        accounts.flat_map(|account| self.tell(reporter, account, Severity::Warning, |_| true)).collect()
    }

    fn is_worth_a_look<'a>(&mut self, account: &Account, suspects: impl Iterator<Item = &'a Finding>) -> bool {
        let topics = suspects.map(|finding| topic(account, finding));
        let mut is_worth_it = false;
        for topic in topics.filter(|topic| !self.said.contains_key(topic)) {
            let looks = self.looks.entry(topic).or_default();
            *looks += 1;
            is_worth_it |= *looks <= CERTAIN_LOOKS || looks.is_power_of_two();
        }
        is_worth_it
    }

    fn tell(
        &mut self,
        reporter: Reporter,
        account: &Account,
        severity: Severity,
        wanted: impl Fn(Cause) -> bool,
    ) -> Vec<Diagnostic> {
        let lineage = &reporter.book.lineage;
        if account.candidates(lineage).is_empty() {
            return Vec::new();
        }
        let standing = account.standing(lineage);
        let news = standing.findings.iter().filter(|finding| {
            let topic = || topic(account, finding);
            wanted(finding.cause) && self.said.try_insert(topic(), (account.id, account.resets)).is_ok()
        });
        reporter.messages(severity, account, &standing, &news.collect::<Vec<_>>())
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
