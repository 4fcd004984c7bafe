//! What an application did, in a few words for each task.
//!
//! A log does not say which RDD made an add, and only later jobs can tell. So it is first gathered in a [`Story`], and
//! then told to the ledger.

mod cache;
mod calls;
mod jobs;
mod shape;
mod totals;

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use self::cache::Cache;
pub use self::calls::{Purpose, Suspicion};
pub use self::jobs::{Job, Rdd, Stage};
pub use self::shape::{Block, Visit};
pub use self::totals::{Lists, Merge, Total, adds};
use super::log::record::{Record, TaskEnd};
use crate::events::{AccumulatorId, DropCause, JobId, JobOutcome, RddId, Site, StageId, StorageLevel};

#[derive(Default)]
pub struct Story {
    pub application: Option<String>,
    pub version: Option<String>,
    pub has_ended: bool,
    pub steps: Vec<Step>,
    pub rdds: HashMap<RddId, Rdd>,
    pub stages: BTreeMap<StageId, Stage>,
    pub jobs: BTreeMap<JobId, Job>,
    pub totals: BTreeMap<AccumulatorId, Total>,
    /// Loops repeat the same few call sites and classes.
    sites: HashMap<String, Arc<Site>>,
    classes: HashSet<Arc<str>>,
    executors: HashMap<String, usize>,
    cache: Cache,
    /// For each shuffle, by the RDDs on its two sides: the executor that holds each partition's output.
    outputs: HashMap<(RddId, RddId), HashMap<u32, u32>>,
    lost_executors: HashSet<usize>,
    has_lost_output: bool,
}

pub enum Step {
    RddSeen(RddId),
    Persisted(RddId, StorageLevel),
    Checkpointed { rdd: RddId, parent: RddId },
    BlockDropped(Block, DropCause),
    JobStarted(JobId),
    StageStarted { stage: StageId, tasks: u32 },
    TaskEnded(Box<Task>),
    StageEnded(StageId),
    JobEnded(JobId, JobOutcome),
}

pub struct Task {
    pub stage: StageId,
    pub partition: usize,
    pub attempt: u32,
    pub executor: u32,
    pub end: End,
    /// It wrote shuffle output that had been written before, and lost.
    pub rewrites: bool,
    /// Sorted.
    hits: Box<[Block]>,
    pub merges: Box<[Merge]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Succeeded,
    Failed,
    Killed,
}

impl Story {
    pub fn take(&mut self, record: Record) {
        match record {
            Record::LogStart(start) => self.version = Some(start.version),
            Record::ApplicationStart(start) => (self.application, self.has_ended) = (Some(start.name), false),
            Record::ApplicationEnd => self.has_ended = true,
            Record::JobStart(start) => self.start_job(start),
            Record::JobEnd(end) if end.result.name == "JobSucceeded" => self.end_job(end.id, JobOutcome::Succeeded),
            Record::JobEnd(end) => self.end_job(end.id, JobOutcome::Failed),
            Record::StageSubmitted(status) => self.start_stage(&status),
            Record::StageCompleted(status) => self.end_stage(status.id),
            Record::TaskEnd(end) => self.end_task(&end),
            Record::Unpersist(unpersist) => {
                let dropped = self.cache.unpersist(unpersist.rdd);
                self.drop_blocks(dropped);
                self.persist(unpersist.rdd, StorageLevel::NONE);
            }
            Record::ExecutorRemoved(removed) => self.lose(&removed.executor),
            Record::Other => {}
        }
    }

    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.steps.iter().filter_map(|step| if let Step::TaskEnded(task) = step { Some(&**task) } else { None })
    }

    /// What a task read, children before their parents.
    pub fn visits(&self, task: &Task) -> Vec<Visit<'_>> {
        self.stages[&task.stage].shape.walk(task.partition, |block| task.hits.binary_search(&block).is_ok())
    }

    fn end_task(&mut self, record: &TaskEnd) {
        let end = match record.reason {
            "Success" => End::Succeeded,
            // It repeats the updates of a task that had succeeded.
            "Resubmitted" => return self.lose(&record.executor),
            "TaskKilled" | "TaskCommitDenied" => End::Killed,
            _ => End::Failed,
        };
        match record.reason {
            "ExecutorLostFailure" => self.lose(&record.executor),
            "FetchFailed" => self.has_lost_output = true,
            _ => {}
        }
        let partition = self.partition_of(record);
        let executor = self.executor(&record.executor);
        let (attempt, hits, merges) = (record.attempt, Box::default(), Box::default());
        let mut task = Task {
            stage: record.stage,
            partition,
            attempt,
            executor: executor as u32,
            end,
            rewrites: false,
            hits,
            merges,
        };
        if end == End::Succeeded {
            let stage = &self.stages[&record.stage];
            let cache_use = self.cache.run(&stage.shape, partition, executor, record.input);
            if record.writes_a_shuffle {
                let shuffle = (stage.rdd(), stage.reader.unwrap_or(stage.rdd()));
                let earlier = self.outputs.entry(shuffle).or_default().insert(partition as u32, task.executor);
                task.rewrites = earlier.is_some() && self.has_lost_output;
            }
            self.drop_blocks(cache_use.evicted.into_iter().map(|block| (block, DropCause::Memory)).collect());
            (task.hits, task.merges) = (cache_use.hits, self.merge(record));
        }
        self.note_task(&task);
        self.steps.push(Step::TaskEnded(Box::new(task)));
    }

    fn merge(&mut self, record: &TaskEnd) -> Box<[Merge]> {
        let merges = record.accumulables.iter().filter_map(|entry| {
            let [name, update, value] = entry.texts()?;
            let total = self.totals.entry(entry.id).or_insert_with(|| Total::new(name, &update));
            Some(total.merge(entry.id, record.stage, update, value))
        });
        merges.collect()
    }

    fn executor(&mut self, name: &str) -> usize {
        let next = self.executors.len();
        self.executors.get(name).copied().unwrap_or_else(|| *self.executors.entry(name.to_owned()).or_insert(next))
    }

    fn lose(&mut self, executor: &str) {
        let executor = self.executor(executor);
        if !self.has_ended && self.lost_executors.insert(executor) {
            self.has_lost_output = true;
            let dropped = self.cache.lose(executor);
            self.drop_blocks(dropped);
        }
    }

    fn drop_blocks(&mut self, mut blocks: Vec<(Block, DropCause)>) {
        blocks.sort_unstable_by_key(|(block, _)| *block);
        self.steps.extend(blocks.into_iter().map(|(block, cause)| Step::BlockDropped(block, cause)));
    }
}
