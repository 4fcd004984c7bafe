//! The rows of the pane's accumulators, broadcasts and jobs.

use super::{Facts, Subject};
use crate::events::{AccumulatorId, JobKind, JobOutcome};
use crate::ledger::{Account, Book, Cause, Job, Stage, Standing, Tally};
use crate::shell::pane::{self, Fault, JobState};
use crate::shell::text::cut;
use crate::words::visible;

/// Of each kind of thing, only this many of the newest are shown.
pub const MAX_ROWS: usize = 24;
const MAX_VALUE_WIDTH: usize = 120;

pub fn accumulators(book: &Book, facts: &Facts) -> Vec<pane::Accumulator> {
    let row = |account: &Account| {
        let Standing { value, once, findings } = account.standing(&book.lineage);
        let shown = |text: String| visible(cut(&text, MAX_VALUE_WIDTH));
        // Adds that have not run yet are how a lazy program looks, until it ends.
        let causes = findings.iter().map(|finding| finding.cause).filter(|&cause| cause != Cause::NeverRan);
        pane::Accumulator {
            id: account.id,
            name: facts.accumulator_name(book, account.id),
            value: value.map_or("?".to_owned(), shown),
            last: if account.last.adds == 0 { String::new() } else { account.last.signed() },
            once: once.map(shown),
            fault: causes.filter(|cause| !(is_running(book) && cause.is_too_low())).map(fault).min(),
        }
    };
    book.accounts.values().skip(book.accounts.len().saturating_sub(MAX_ROWS)).map(row).collect()
}

fn is_running(book: &Book) -> bool {
    book.jobs.iter().any(|job| job.outcome.is_none())
}

fn fault(cause: Cause) -> Fault {
    match cause {
        Cause::OrderDependent => Fault::Unstable,
        _ if cause.is_too_low() => Fault::TooLow,
        _ => Fault::TooHigh,
    }
}

pub fn broadcasts(facts: &Facts) -> Vec<pane::Broadcast> {
    let rows = facts.broadcasts.iter().map(|(&id, broadcast)| pane::Broadcast {
        name: facts.variables.get(&Subject::Broadcast(id)).cloned().unwrap_or_else(|| format!("Broadcast({id})")),
        bytes: broadcast.bytes,
        tasks: broadcast.tasks,
        executors: broadcast.executors.len(),
    });
    rows.collect()
}

pub fn jobs(book: &Book, facts: &Facts) -> Vec<pane::Job> {
    let shares = |shares: &[(AccumulatorId, Tally)]| {
        shares.iter().map(|(id, tally)| format!("{} {}", facts.accumulator_name(book, *id), tally.signed())).collect()
    };
    let stage_row = |(stage, skipped): (&Stage, bool)| pane::Stage {
        id: stage.info.id,
        skipped,
        tasks: if stage.started { stage.tasks } else { stage.info.tasks },
        done: stage.done.max(stage.progress),
        failed: stage.failed,
        shares: shares(&stage.shares),
    };
    let row = |job: &Job| pane::Job {
        id: job.name.id,
        action: match job.name.kind {
            JobKind::Checkpoint => "checkpoint".to_owned(),
            JobKind::Action | JobKind::Hidden => job.name.site.method.clone(),
        },
        state: match job.outcome {
            None => JobState::Running,
            Some(JobOutcome::Succeeded) => JobState::Succeeded,
            Some(JobOutcome::Failed) => JobState::Failed,
            Some(JobOutcome::Cancelled) => JobState::Cancelled,
        },
        stages: job.stages_and_skips().map(stage_row).collect(),
        shares: shares(&job.shares()),
    };
    let mut rows: Vec<_> = book.jobs.iter().rev().take(MAX_ROWS).map(row).collect();
    rows.reverse();
    rows
}
