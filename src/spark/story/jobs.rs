//! The jobs of a story, with their stages and RDDs.

use std::collections::btree_map;
use std::sync::Arc;

use foldhash::HashSet;

use super::calls::{self, Purpose, Suspicion};
use super::shape::{Shape, is_checkpoint};
use super::{End, Step, Story, Task};
use crate::events::{JobId, JobKind, JobOutcome, Parent, RddId, Site, StageId, StorageLevel};
use crate::spark::log::record::{self, JobStart, StageStatus, TaskEnd};

/// The job of the tasks whose own job is missing from the log.
const UNKNOWN_JOB: JobId = i32::MAX as JobId;

pub struct Rdd {
    pub class: Arc<str>,
    pub site: Arc<Site>,
    pub parents: Box<[Parent]>,
    pub partitions: u32,
    pub suspicion: Suspicion,
    level: StorageLevel,
    is_checkpointed: bool,
    /// The last job that has it in a stage.
    pub last_job: JobId,
}

pub struct Job {
    pub kind: JobKind,
    pub site: Arc<Site>,
    /// Parents before children.
    pub stages: Box<[StageId]>,
    pub has_ended: bool,
    /// The call that it belongs to, for a `take`, which can run several jobs.
    call: Option<Box<str>>,
}

pub struct Stage {
    pub job: JobId,
    pub site: Arc<Site>,
    pub shape: Shape,
    /// The RDD that reads its shuffle output.
    pub reader: Option<RddId>,
    pub tasks: u32,
    pub purpose: Purpose,
    /// Its `take` wanted more records than it gave, or reached the last partition.
    pub may_be_exhausted: bool,
    /// The stage before it in the same `take`.
    follows: Option<StageId>,
    /// What stands in for the partition numbers that Spark did not log before 3.3.
    numbering: Option<Box<Numbering>>,
}

#[derive(Default)]
struct Numbering {
    /// The partition of the first task, unless `chosen` lists them all.
    first: u32,
    chosen: Vec<u32>,
    finished: HashSet<u32>,
}

impl Stage {
    pub fn rdd(&self) -> RddId {
        self.shape.members().first().map_or(RddId::MAX, |last| last.id)
    }
}

impl Story {
    pub(super) fn start_job(&mut self, mut start: JobStart) {
        start.stages.retain(|stage| !stage.rdds.is_empty());
        start.stages.sort_by_key(|stage| stage.id);
        let Some(last) = start.stages.last() else { return };
        let site = self.site(&last.name);
        let scope = start.properties.scope.as_deref().unwrap_or_default();
        let (kind, purpose) = calls::job(&site, &record::scope_name(scope).unwrap_or_default());
        let call = (purpose == Purpose::FirstRecords).then(|| scope.into());
        let earlier =
            self.jobs.values().next_back().filter(|job| call.is_some() && job.call == call && job.site == site);
        let follows = earlier.and_then(|job| job.stages.last().copied());

        let mut readers = HashSet::default();
        for stage in &start.stages {
            self.see_rdds(&stage.rdds, start.id);
            let children = start.stages.iter().filter(|child| child.parents.contains(&stage.id));
            let of_children = children.flat_map(|child| child.rdds.iter().map(move |rdd| (child, rdd)));
            let output = stage.rdds[0].id;
            let reads = |(child, rdd): &(&record::Stage, &record::Rdd)| {
                rdd.parents.contains(&output) && (is_shuffled(rdd) || child.rdds.iter().all(|other| other.id != output))
            };
            // Two stages can shuffle the same RDD, each for a reader of its own.
            let candidates: Vec<_> = of_children.filter(reads).map(|(_, rdd)| rdd.id).collect();
            let unclaimed = candidates.iter().filter(|reader| !readers.contains(&(output, **reader))).min();
            let reader = unclaimed.or(candidates.first()).copied();
            readers.extend(reader.map(|reader| (output, reader)));

            let is_last = stage.id == last.id;
            let new = Stage {
                job: start.id,
                site: self.site(&stage.name),
                shape: Shape::of(&stage.rdds),
                reader,
                tasks: stage.tasks,
                purpose: if is_last { purpose } else { Purpose::Other },
                may_be_exhausted: false,
                follows: follows.filter(|_| is_last),
                numbering: None,
            };
            // Jobs that run at the same time can share a stage.
            let known = self.stages.entry(stage.id).or_insert(new);
            if self.jobs.get(&known.job).is_some_and(|job| job.has_ended) {
                known.job = start.id;
            }
        }
        let stages = start.stages.iter().map(|stage| stage.id).collect();
        self.jobs.insert(start.id, Job { kind, site, stages, has_ended: false, call });
        self.steps.push(Step::JobStarted(start.id));
    }

    pub(super) fn end_job(&mut self, id: JobId, outcome: JobOutcome) {
        let Some(job) = self.jobs.get_mut(&id) else { return };
        job.has_ended = true;
        let stages = job.stages.clone();
        for stage in stages {
            let Some(stage) = self.stages.get_mut(&stage) else { continue };
            stage.numbering.iter_mut().for_each(|numbering| numbering.finished = HashSet::default());
            for member in stage.shape.members() {
                let rdd = self.rdds.get_mut(&member.id);
                if let Some(rdd) = rdd.filter(|rdd| self.jobs.get(&rdd.last_job).is_none_or(|job| job.has_ended)) {
                    rdd.last_job = id;
                }
            }
        }
        self.steps.push(Step::JobEnded(id, outcome));
    }

    pub(super) fn start_stage(&mut self, status: &StageStatus) {
        let stage = self.stages.get_mut(&status.id);
        let Some(stage) = stage else { return };
        let written = self.outputs.get(&(stage.rdd(), stage.reader.unwrap_or(stage.rdd())));
        if let Some((written, last)) = written.zip(stage.shape.members().first()) {
            let is_held = |partition: &u32| {
                written.get(partition).is_some_and(|executor| !self.lost_executors.contains(&(*executor as usize)))
            };
            let chosen: Vec<_> = (0..last.partitions as u32).filter(|it| !is_held(it)).collect();
            if chosen.len() == status.tasks as usize {
                stage.numbering.get_or_insert_default().chosen = chosen;
            }
        } else if let Some(numbering) = stage.numbering.as_mut().filter(|_| status.attempt > 0) {
            let all = numbering.first..numbering.first.saturating_add(stage.tasks);
            numbering.chosen = all.filter(|partition| !numbering.finished.contains(partition)).collect();
        }
        self.steps.push(Step::StageStarted { stage: status.id, tasks: status.tasks });
    }

    pub(super) fn end_stage(&mut self, id: StageId) {
        if self.stages.contains_key(&id) {
            self.steps.push(Step::StageEnded(id));
        }
    }

    pub(super) fn partition_of(&mut self, record: &TaskEnd) -> usize {
        if !self.stages.contains_key(&record.stage) {
            self.add_unknown_stage(record.stage);
        }
        if let Some(partition) = record.partition {
            return partition as usize;
        }
        let stage = &self.stages[&record.stage];
        let is_scoped =
            self.jobs.get(&stage.job).is_some_and(|job| job.call.as_deref().is_some_and(|it| !it.is_empty()));
        let earlier = stage.follows.filter(|_| is_scoped).map(|earlier| &self.stages[&earlier]);
        let first = earlier.map_or(0, |it| it.tasks.saturating_add(it.numbering.as_ref().map_or(0, |it| it.first)));
        let Some(stage) = self.stages.get_mut(&record.stage) else { return 0 };
        let numbering = stage.numbering.get_or_insert_default();
        numbering.first = first;
        let index = record.index;
        let partition = numbering.chosen.get(index as usize).copied().unwrap_or(first.saturating_add(index));
        if record.reason == "Success" {
            numbering.finished.insert(partition);
        }
        partition as usize
    }

    /// Learns from a task how far its `take` went.
    pub(super) fn note_task(&mut self, task: &Task) {
        let stage = &self.stages[&task.stage];
        let is_last = stage.shape.members().first().is_some_and(|rdd| task.partition + 1 == rdd.partitions);
        let earlier = stage.follows.filter(|_| task.partition > 0);
        let exhausted = earlier.into_iter().chain((is_last && task.end == End::Succeeded).then_some(task.stage));
        exhausted.for_each(|id| self.stages.get_mut(&id).into_iter().for_each(|stage| stage.may_be_exhausted = true));
    }

    pub(super) fn persist(&mut self, id: RddId, level: StorageLevel) {
        if let Some(rdd) = self.rdds.get_mut(&id).filter(|rdd| rdd.level != level) {
            rdd.level = level;
            self.steps.push(Step::Persisted(id, level));
        }
    }

    /// Spark drops events that come faster than it can write them. The task's updates count all the same.
    fn add_unknown_stage(&mut self, id: StageId) {
        let site = self.site("job at an unknown place");
        if let btree_map::Entry::Vacant(entry) = self.jobs.entry(UNKNOWN_JOB) {
            let job =
                Job { kind: JobKind::Action, site: site.clone(), stages: Box::default(), has_ended: false, call: None };
            entry.insert(job);
            self.steps.push(Step::JobStarted(UNKNOWN_JOB));
        }
        let (shape, reader, tasks, may_be_exhausted, follows, numbering) = Default::default();
        let purpose = Purpose::Other;
        let stage =
            Stage { job: UNKNOWN_JOB, site, shape, reader, tasks, purpose, may_be_exhausted, follows, numbering };
        self.stages.insert(id, stage);
    }

    fn see_rdds(&mut self, rdds: &[record::Rdd], job: JobId) {
        let mut oldest_first: Vec<_> = rdds.iter().collect();
        oldest_first.sort_unstable_by_key(|rdd| rdd.id);
        let member = |id: &RddId| oldest_first.binary_search_by_key(id, |rdd| rdd.id).ok().map(|at| oldest_first[at]);
        for rdd in &oldest_first {
            if !self.rdds.contains_key(&rdd.id) {
                let parent = |id: &RddId| Parent { rdd: *id, shuffled: is_shuffled(rdd) || member(id).is_none() };
                self.add_rdd(rdd, rdd.parents.iter().map(parent).collect());
            }
            self.persist(rdd.id, rdd.level);
        }
        for rdd in rdds {
            let Some(known) = self.rdds.get_mut(&rdd.id) else { continue };
            known.last_job = job;
            if let [parent] = rdd.parents[..]
                && member(&parent).is_some_and(is_checkpoint)
                && !std::mem::replace(&mut known.is_checkpointed, true)
            {
                self.steps.push(Step::Checkpointed { rdd: rdd.id, parent });
            }
        }
    }

    fn add_rdd(&mut self, rdd: &record::Rdd, parents: Box<[Parent]>) {
        let site = self.site(&rdd.site);
        let suspicion = calls::suspicion(&rdd.name, &rdd.operator().unwrap_or_default(), &site.method);
        let class = self.classes.get(&*rdd.name).cloned().unwrap_or_else(|| rdd.name.as_ref().into());
        self.classes.insert(class.clone());
        let (partitions, level) = (rdd.partitions, StorageLevel::NONE);
        let new = Rdd { class, site, parents, partitions, suspicion, level, is_checkpointed: false, last_job: 0 };
        self.rdds.insert(rdd.id, new);
        self.steps.push(Step::RddSeen(rdd.id));
    }

    fn site(&mut self, text: &str) -> Arc<Site> {
        let known = self.sites.get(text).cloned();
        known.unwrap_or_else(|| self.sites.entry(text.to_owned()).or_insert(Arc::new(calls::site(text))).clone())
    }
}

fn is_shuffled(rdd: &record::Rdd) -> bool {
    rdd.name.starts_with("Shuffled")
}
