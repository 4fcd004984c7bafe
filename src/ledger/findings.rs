//! The ten reasons why a value is not what it should be, and how each is put.

use std::sync::Arc;

use super::amounts::Tally;
use super::attempt::Loss;
use super::fix::UNPERSIST_LATER;
use super::jobs::JobName;
use super::order::Instability;
use super::report::Reporter;
use super::source::Reading;
use super::wording::{action, brief};
use crate::events::{DropCause, JobKind, Site, StageId};
use crate::words::count;

/// The most tasks that one finding names.
const NAMED_TASKS: usize = 12;

/// The order matters: those that a cache cures come first, then the others that make a value too high.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    SecondAction,
    Checkpoint,
    HiddenJob,
    SharedParent,
    Evicted,
    ExecutorLost,
    Partial,
    Dropped,
    NeverRan,
    OrderDependent,
}

impl Cause {
    pub fn name(self) -> &'static str {
        match self {
            Cause::SecondAction => "second-action",
            Cause::Checkpoint => "checkpoint",
            Cause::HiddenJob => "hidden-job",
            Cause::SharedParent => "shared-parent",
            Cause::Evicted => "evicted",
            Cause::ExecutorLost => "executor-lost",
            Cause::Partial => "partial",
            Cause::Dropped => "dropped",
            Cause::NeverRan => "never-ran",
            Cause::OrderDependent => "order-dependent",
        }
    }

    pub(super) fn of_loss(loss: Loss) -> Cause {
        if loss.is_of_an_executor() { Cause::ExecutorLost } else { Cause::Evicted }
    }

    /// Why a job made another pass, when nothing was lost. `first` is the kind of job that made the first pass.
    pub(super) fn of_repeat(job: JobKind, first: JobKind, is_same_job: bool) -> Cause {
        match (job, first) {
            (JobKind::Checkpoint, _) => Cause::Checkpoint,
            (JobKind::Hidden, _) | (_, JobKind::Hidden) => Cause::HiddenJob,
            _ if is_same_job => Cause::SharedParent,
            _ => Cause::SecondAction,
        }
    }

    pub fn is_too_high(self) -> bool {
        self <= Cause::ExecutorLost
    }

    pub fn is_too_low(self) -> bool {
        matches!(self, Cause::Partial | Cause::Dropped | Cause::NeverRan)
    }

    pub fn is_cured_by_caching(self) -> bool {
        self <= Cause::SharedParent
    }

    /// Whether the counted-once value then differs from Spark's.
    pub fn changes_once(self) -> bool {
        self.is_too_high() || self == Cause::Dropped
    }
}

/// One cause at one call, however many RDDs the call made.
#[derive(Clone, Debug)]
pub struct Finding {
    pub cause: Cause,
    /// The call that adds.
    pub site: Arc<Site>,
    pub(super) detail: Detail,
}

#[derive(Clone, Debug)]
pub(super) enum Detail {
    Repeated {
        excess: Tally,
        passes: u64,
        /// The stage and partition of the first extra passes, where what they added is unknown.
        tasks: Vec<(StageId, usize)>,
        /// The job that made the first of the extra passes, and the one that made the pass before it.
        job: Arc<JobName>,
        first_job: Arc<JobName>,
        loss: Option<Loss>,
        /// Whether the program had called `unpersist` on the RDD.
        unpersisted: bool,
    },
    Partial {
        reading: Reading,
        partitions: usize,
        reader: Arc<JobName>,
    },
    Dropped {
        lost: Tally,
        partitions: usize,
    },
    NeverRan,
    Unstable(Instability),
}

impl Finding {
    pub(super) fn new(cause: Cause, site: &Arc<Site>, detail: Detail) -> Finding {
        Finding { cause, site: site.clone(), detail }
    }

    /// Adds it to the finding of the same cause and call, or else to the list.
    pub(super) fn join(self, findings: &mut Vec<Finding>) {
        let is_same = |other: &&mut Finding| {
            other.cause == self.cause && (Arc::ptr_eq(&other.site, &self.site) || other.site == self.site)
        };
        let Some(other) = findings.iter_mut().rfind(is_same) else { return findings.push(self) };
        match (&mut other.detail, self.detail) {
            (
                Detail::Repeated { excess, passes, tasks, unpersisted, .. },
                Detail::Repeated { excess: more, passes: times, tasks: others, unpersisted: also, .. },
            ) => {
                excess.add(&more);
                *passes += times;
                tasks.extend(others.into_iter().take(NAMED_TASKS.saturating_sub(tasks.len())));
                *unpersisted |= also;
            }
            (Detail::Dropped { lost, partitions }, Detail::Dropped { lost: more, partitions: others }) => {
                lost.add(&more);
                *partitions += others;
            }
            _ => {}
        }
    }

    /// The action that brought it about, if one did.
    pub(super) fn culprit(&self) -> Option<&Site> {
        match &self.detail {
            Detail::Repeated { job, .. } | Detail::Partial { reader: job, .. } => Some(&job.site),
            Detail::Unstable(instability) => Some(&instability.action),
            Detail::Dropped { .. } | Detail::NeverRan => None,
        }
    }

    /// What it did to the value: `+100 from 4 extra passes`.
    pub fn size(&self) -> Option<String> {
        match &self.detail {
            Detail::Repeated { tasks, .. } if !tasks.is_empty() => None,
            Detail::Repeated { excess, passes: 1, .. } => Some(format!("{} from 1 extra pass", excess.signed())),
            Detail::Repeated { excess, passes, .. } => Some(format!("{} from {passes} extra passes", excess.signed())),
            Detail::Dropped { lost, .. } => Some(format!("{} missing", lost.plain())),
            _ => None,
        }
    }

    /// What happened, in a sentence.
    pub(super) fn reason(&self, reporter: &Reporter) -> String {
        let adder = reporter.transformation(&self.site);
        match &self.detail {
            Detail::Repeated { job, first_job, .. }
                if self.cause == Cause::HiddenJob && first_job.site == *self.site =>
            {
                let (sort, again) = (action(&self.site), action(&job.site));
                format!("{sort} ran its function in a job of its own, and {again} ran it again.")
            }
            Detail::Repeated { job, first_job, loss, tasks, passes, .. } => {
                repetition(self.cause, &adder, job, first_job, *loss) + &repeated_tasks(tasks, *passes)
            }
            Detail::Partial { reading, partitions, reader } => {
                let (reader, of) = (action(&reader.site), count(*partitions, "partition"));
                let extent = match (reading.whole, reading.begun) {
                    (0, 0) => return format!("{reader} ended before it needed any record of {adder}."),
                    (0, 1) if *partitions == 1 => "part of its only partition".into(),
                    (0, begun) if begun == *partitions => format!("part of each of its {of}"),
                    (0, begun) => format!("part of {begun} of its {of}"),
                    (whole, 0) => format!("{whole} of its {of}"),
                    (whole, begun) => format!("{whole} of its {of}, and part of {begun} more"),
                };
                match reading.records {
                    0 if reading.whole == 0 => format!("{reader} did not read {adder} to its end."),
                    0 => format!("{reader} ran {adder} on only {extent}."),
                    records => format!("{reader} read only {} of {adder}: {extent}.", count(records, "record")),
                }
            }
            Detail::Dropped { partitions, .. } => format!(
                "A task ran {adder} and cached the result, then failed. Its adds were thrown away, and the retry read \
                 the cache ({}).",
                count(*partitions, "partition")
            ),
            Detail::NeverRan => format!("No action has reached {adder}, so none of its records was read."),
            Detail::Unstable(Instability { action: site, as_merged, otherwise }) => format!(
                "The tasks of {} give {} in the order in which they were merged, and {} in another.",
                action(site),
                brief(as_merged),
                brief(otherwise)
            ),
        }
    }

    /// What to do about a finding that no cache cures.
    pub(super) fn advice(&self) -> &'static str {
        match (&self.detail, self.cause) {
            (Detail::Repeated { loss: Some(Loss::Block(DropCause::Unpersisted)), .. }, _) => UNPERSIST_LATER,
            (Detail::Repeated { loss: Some(Loss::Block(DropCause::Memory)), .. }, _) => {
                "Persist it with MEMORY_AND_DISK, or add in an action such as foreach."
            }
            (_, Cause::Partial) => "Run an action that reads every record, such as count(), before using the value.",
            (_, Cause::NeverRan) => {
                "Transformations are lazy: keep the RDD that it returns, and run an action on that."
            }
            (_, Cause::OrderDependent) => "On a cluster tasks finish in any order: make merge commutative.",
            _ => "Only adds made in an action, such as foreach, are exact whatever fails.",
        }
    }
}

/// ` Repeated tasks: stage 3, partitions 0, 1; and 40 more.`
fn repeated_tasks(tasks: &[(StageId, usize)], passes: u64) -> String {
    let mut tasks = tasks.to_vec();
    tasks.sort_unstable();
    let stages = tasks.chunk_by(|a, b| a.0 == b.0).map(|stage| {
        let partitions: Vec<_> = stage.iter().map(|(_, partition)| partition.to_string()).collect();
        let noun = if stage.len() == 1 { "partition" } else { "partitions" };
        format!("stage {}, {noun} {}", stage[0].0, partitions.join(", "))
    });
    let more = passes.saturating_sub(tasks.len() as u64);
    let list: Vec<_> = stages.chain((more > 0).then(|| format!("and {more} more"))).collect();
    if tasks.is_empty() { String::new() } else { format!(" Repeated tasks: {}.", list.join("; ")) }
}

fn repetition(cause: Cause, adder: &str, job: &JobName, first_job: &JobName, loss: Option<Loss>) -> String {
    let again = action(&job.site);
    let gone = match loss {
        Some(Loss::ShuffleOutput) => "its shuffle output was lost with an executor",
        Some(Loss::Block(DropCause::ExecutorLost)) => "cached partitions were lost with an executor",
        Some(Loss::Block(DropCause::Unpersisted)) => "unpersist had dropped the cached partitions",
        Some(Loss::Block(DropCause::Evicted)) => "cached partitions had been evicted",
        Some(Loss::Block(DropCause::Memory)) => "the cache had no room for the partitions",
        None => "",
    };
    match cause {
        Cause::Checkpoint => format!("After {again}, the job that wrote the checkpoint ran {adder} again."),
        Cause::HiddenJob if job.kind == JobKind::Hidden => {
            format!("{again} ran a job of its own, which ran {adder} again.")
        }
        Cause::HiddenJob => {
            format!("{} ran {adder} in a job of its own, and {again} ran it again.", action(&first_job.site))
        }
        Cause::SharedParent => format!("{again} reached {adder} by more than one path, and ran it for each."),
        Cause::Evicted | Cause::ExecutorLost => format!("{again} ran {adder} again: {gone}."),
        _ => format!("{again} ran {adder} again."),
    }
}
