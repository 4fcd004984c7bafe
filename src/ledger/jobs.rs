//! The latest jobs: their stages, and what each stage added.

use std::collections::VecDeque;
use std::sync::Arc;

use super::amounts::Tally;
use crate::events::{
    AccumulatorId, JobId, JobInfo, JobKind, JobOutcome, Site, StageId, StageInfo, TaskInfo, TaskOutcome,
};

/// Finished jobs beyond this many are forgotten.
const REMEMBERED: usize = 64;

/// What outlives a job in the accounts.
#[derive(Debug)]
pub struct JobName {
    pub id: JobId,
    pub kind: JobKind,
    pub site: Site,
}

#[derive(Debug)]
pub struct Job {
    pub name: Arc<JobName>,
    /// Parents before children.
    pub stages: Vec<Stage>,
    /// `None` while it runs.
    pub outcome: Option<JobOutcome>,
}

#[derive(Debug)]
pub struct Stage {
    pub info: StageInfo,
    /// A stage that its job ended without starting was skipped.
    pub started: bool,
    /// The tasks that it was started with, and how they have ended so far.
    pub tasks: usize,
    pub done: usize,
    pub failed: usize,
    /// How many have finished, as last reported while it ran. Their results are merged later.
    pub progress: usize,
    /// What was merged into each accumulator.
    pub shares: Vec<(AccumulatorId, Tally)>,
}

#[derive(Debug, Default)]
pub struct Jobs {
    /// Oldest first.
    recent: VecDeque<Job>,
}

impl Job {
    /// What all its stages merged into each accumulator.
    pub fn shares(&self) -> Vec<(AccumulatorId, Tally)> {
        let mut shares = Vec::new();
        self.stages.iter().flat_map(|stage| &stage.shares).for_each(|(id, tally)| add_share(&mut shares, *id, tally));
        shares
    }

    /// Each stage, and whether it is skipped. They start in their order, so one is as soon as a later one has started.
    pub fn stages_and_skips(&self) -> impl Iterator<Item = (&Stage, bool)> {
        let passed = match self.outcome {
            Some(JobOutcome::Succeeded) => self.stages.len(),
            _ => self.stages.iter().rposition(|stage| stage.started).unwrap_or(0),
        };
        self.stages.iter().enumerate().map(move |(position, stage)| (stage, position < passed && !stage.started))
    }

    pub fn stage(&self, id: StageId) -> Option<&Stage> {
        self.stages.iter().rfind(|stage| stage.info.id == id)
    }
}

impl Stage {
    pub(super) fn finish_task(&mut self, task: &TaskInfo) {
        match task.outcome {
            TaskOutcome::Succeeded => self.done += 1,
            TaskOutcome::Failed(_) => return self.failed += 1,
            TaskOutcome::Outrun | TaskOutcome::Killed => return,
        }
        for update in task.updates.iter().filter(|update| !update.shares.is_empty()) {
            let adds = update.shares.iter().map(|share| share.adds).sum();
            add_share(&mut self.shares, update.accumulator, &Tally::of(adds, Some(&update.amount)));
        }
    }
}

fn add_share(shares: &mut Vec<(AccumulatorId, Tally)>, id: AccumulatorId, tally: &Tally) {
    match shares.iter_mut().find(|(other, _)| *other == id) {
        Some((_, sum)) => sum.add(tally),
        None => shares.push((id, tally.clone())),
    }
}

impl Jobs {
    /// Oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Job> {
        self.recent.iter()
    }

    pub fn get(&self, id: JobId) -> Option<&Job> {
        self.recent.iter().rfind(|job| job.name.id == id)
    }

    pub(super) fn start(&mut self, info: &JobInfo) -> Arc<JobName> {
        if self.recent.len() >= REMEMBERED
            && let Some(oldest) = self.recent.iter().position(|job| job.outcome.is_some())
        {
            self.recent.remove(oldest);
        }
        let stage = |info: &StageInfo| Stage {
            info: info.clone(),
            started: false,
            tasks: 0,
            done: 0,
            failed: 0,
            progress: 0,
            shares: Vec::new(),
        };
        let name = Arc::new(JobName { id: info.id, kind: info.kind, site: info.site.clone() });
        self.recent.push_back(Job {
            name: name.clone(),
            stages: info.stages.iter().map(stage).collect(),
            outcome: None,
        });
        name
    }

    pub(super) fn get_mut(&mut self, id: JobId) -> Option<&mut Job> {
        self.recent.iter_mut().rfind(|job| job.name.id == id)
    }

    pub(super) fn change_stage(&mut self, job: JobId, stage: StageId, change: impl FnOnce(&mut Stage)) {
        self.get_mut(job).and_then(|job| job.stages.iter_mut().rfind(|it| it.info.id == stage)).map(change);
    }
}
