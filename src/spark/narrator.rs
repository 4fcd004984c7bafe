//! Tells a [`Story`] as the events that the embedded engine would have reported.

use std::sync::Arc;

use foldhash::HashSet;

use super::adders::{Adders, size, suspects};
use super::story::{End, Lists, Merge, Purpose, Step, Story, Task, Visit, adds};
use crate::events::{
    AccumulatorId, AccumulatorInfo, AccumulatorKind, Amount, Event, JobId, JobInfo, JobOutcome, Pass, PassKind, Probe,
    RddId, RddInfo, Share, Site, StageInfo, TaskInfo, TaskOutcome, Update,
};

/// It can follow a story that is still growing.
#[derive(Default)]
pub struct Narrator {
    adders: Adders,
    /// How many steps have been told.
    told: usize,
    /// The accumulators that have been told of, and as what.
    kinds: Vec<(AccumulatorId, AccumulatorKind)>,
    /// Whether the story is whole, so that an RDD's last job is known.
    is_whole: bool,
    /// Whether what has been told is to be withdrawn.
    revises: bool,
}

/// One stretch of narration.
struct Telling<'a> {
    story: &'a Story,
    adders: &'a Adders,
    tell: &'a mut dyn FnMut(Event),
}

impl Narrator {
    /// For a story that takes the place of another.
    pub fn revising() -> Narrator {
        Narrator { revises: true, ..Narrator::default() }
    }

    pub fn tell_whole(story: &Story, tell: &mut dyn FnMut(Event)) {
        Narrator { is_whole: true, ..Narrator::default() }.catch_up(story, tell);
        // What a job has not read yet is no fault of its action.
        let running = story.jobs.iter().filter(|(_, job)| !job.has_ended);
        running.for_each(|(job, _)| tell(Event::JobEnded { job: *job, outcome: JobOutcome::Cancelled }));
    }

    /// Tells the new steps. If they shed another light on the earlier ones, it starts again with [`Event::Revised`].
    pub fn catch_up(&mut self, story: &Story, tell: &mut dyn FnMut(Event)) {
        let new = &story.steps[self.told..];
        if new.iter().any(|step| matches!(step, Step::TaskEnded(_))) {
            let seen = |step: &Step| if let Step::RddSeen(rdd) = step { Some(*rdd) } else { None };
            let new_rdds: HashSet<RddId> = new.iter().filter_map(seen).collect();
            let earlier = std::mem::replace(&mut self.adders, Adders::infer(story));
            if !self.adders.has_same_rdds(&earlier, |rdd| !new_rdds.contains(&rdd))
                || self.kinds.iter().any(|(id, kind)| story.totals[id].kind() != *kind)
            {
                (self.told, self.kinds, self.revises) = (0, Vec::new(), true);
            }
        }
        if std::mem::take(&mut self.revises) {
            tell(Event::Revised);
        }
        let known: HashSet<_> = self.kinds.iter().map(|(id, _)| *id).collect();
        for (id, total) in story.totals.iter().filter(|(id, _)| !known.contains(id)) {
            let (name, kind) = (Some(total.name.clone()), total.kind());
            let probe = (kind == AccumulatorKind::Collection).then(|| Arc::new(Lists) as Arc<dyn Probe>);
            tell(Event::AccumulatorRegistered(AccumulatorInfo { id: *id, name, kind, site: Site::default(), probe }));
            self.kinds.push((*id, kind));
        }

        let steps = &story.steps[self.told..];
        let mut telling = Telling { story, adders: &self.adders, tell };
        for step in steps {
            telling.step(step);
            if let Step::JobEnded(job, _) = step
                && self.is_whole
            {
                telling.release(*job);
            }
        }
        let running = match steps.last() {
            Some(Step::TaskEnded(task)) => Some(task.stage),
            Some(Step::StageStarted { stage, .. }) => Some(*stage),
            _ => None,
        };
        // The tasks' ends have said how far it is.
        if let Some(stage) = running {
            tell(Event::Progress { job: story.stages[&stage].job, stage, finished: 0 });
        }
        self.told = story.steps.len();
    }
}

impl Telling<'_> {
    fn step(&mut self, step: &Step) {
        let story = self.story;
        let event = match *step {
            Step::RddSeen(id) => {
                let rdd = &story.rdds[&id];
                Event::RddCreated(RddInfo {
                    bystanders: Vec::new(),
                    id,
                    number: id,
                    class: rdd.class.to_string(),
                    site: Site::clone(&rdd.site),
                    parents: rdd.parents.to_vec(),
                    partitions: Some(rdd.partitions as usize),
                    accumulators: self.adders.accumulators(id).collect(),
                })
            }
            Step::Persisted(rdd, level) if !level.stores() => Event::RddUnpersisted { rdd },
            Step::Persisted(rdd, level) => Event::RddPersisted { rdd, level },
            Step::Checkpointed { rdd, parent } => Event::Checkpointed { rdd, parent },
            Step::BlockDropped((rdd, partition), cause) => Event::BlockDropped { rdd, partition, cause },
            Step::JobStarted(id) => Event::JobStarted(self.job(id)),
            Step::StageStarted { stage, tasks } => {
                let known = &story.stages[&stage];
                Event::StageStarted { job: known.job, stage, tasks: tasks.min(known.tasks) as usize }
            }
            Step::TaskEnded(ref task) => Event::TaskEnded(self.task(task)),
            Step::StageEnded(stage) => Event::StageEnded { job: story.stages[&stage].job },
            Step::JobEnded(job, outcome) => Event::JobEnded { job, outcome },
        };
        (self.tell)(event);
    }

    fn job(&self, id: JobId) -> JobInfo {
        let job = &self.story.jobs[&id];
        let info = |id: &usize| {
            let stage = &self.story.stages[id];
            StageInfo { id: *id, rdd: stage.rdd(), reader: stage.reader, tasks: stage.tasks as usize }
        };
        let stages: Vec<_> = job.stages.iter().map(info).collect();
        let rdd = stages.last().map_or(RddId::MAX, |last| last.rdd);
        JobInfo { id, rdd, kind: job.kind, site: Site::clone(&job.site), stages }
    }

    fn release(&mut self, job: JobId) {
        let members = self.story.jobs[&job].stages.iter().flat_map(|stage| self.story.stages[stage].shape.members());
        let mut rdds: Vec<_> =
            members.map(|member| member.id).filter(|id| self.story.rdds[id].last_job == job).collect();
        rdds.sort_unstable();
        rdds.dedup();
        rdds.into_iter().for_each(|rdd| (self.tell)(Event::RddReleased { rdd }));
    }

    /// Tells what had to come before the task's end, and describes that.
    fn task(&mut self, task: &Task) -> TaskInfo {
        let stage = &self.story.stages[&task.stage];
        let visits = if task.end == End::Succeeded { self.story.visits(task) } else { Vec::new() };
        let mut passes = self.passes(task, &visits);
        for pass in passes.iter().filter(|pass| pass.stored) {
            let (rdd, partition) = (pass.rdd, pass.partition);
            (self.tell)(Event::BlockStored { rdd, partition, bytes: 0 });
        }
        if let Some(reader) = stage.reader.filter(|_| task.rewrites) {
            (self.tell)(Event::ShuffleOutputLost { reader, rdd: stage.rdd(), partitions: vec![task.partition] });
        }
        let mut updates: Vec<_> =
            task.merges.iter().map(|merge| self.update(task, &visits, merge, &mut passes)).collect();
        // A log leaves out the accumulators that a task carried and did not add to.
        for accumulator in visits.iter().flat_map(|visit| self.adders.accumulators(visit.member.id)) {
            if updates.iter().all(|update| update.accumulator != accumulator) {
                updates.push(Update {
                    accumulator,
                    amount: Amount::Text(String::new()),
                    shares: Vec::new(),
                    total: None,
                });
            }
        }
        TaskInfo {
            job: stage.job,
            stage: task.stage,
            partition: task.partition,
            attempt: task.attempt,
            executor: task.executor as usize,
            outcome: match task.end {
                End::Succeeded => TaskOutcome::Succeeded,
                End::Failed => TaskOutcome::Failed("an error that Spark has logged".to_owned()),
                End::Killed => TaskOutcome::Killed,
            },
            passes,
            updates,
            broadcasts: Vec::new(),
        }
    }

    fn passes(&self, task: &Task, visits: &[Visit]) -> Vec<Pass> {
        let stage = &self.story.stages[&task.stage];
        // A whole pass, made by another job, shows how much a `take` left unread.
        let mut compared = task
            .merges
            .iter()
            .filter_map(|merge| Some(size(&merge.amount) >= size(self.adders.whole_pass(visits, merge.accumulator)?)));
        let mut finished = stage.purpose != Purpose::FirstRecords || compared.next().unwrap_or(stage.may_be_exhausted);
        let pass = |visit: &Visit| {
            let stored = visit.is_computed() && visit.member.is_persisted;
            // What goes into the cache is computed whole.
            finished |= stored;
            Pass {
                rdd: visit.member.id,
                partition: visit.partition,
                kind: visit.kind,
                records: 0,
                finished,
                stored,
                times: 1,
            }
        };
        visits.iter().map(pass).collect()
    }

    fn update(&mut self, task: &Task, visits: &[Visit], merge: &Merge, passes: &mut Vec<Pass>) -> Update {
        let (accumulator, stage) = (merge.accumulator, &self.story.stages[&task.stage]);
        let total = &self.story.totals[&accumulator];
        let is_sum = total.kind() != AccumulatorKind::Custom;
        if merge.follows_reset {
            (self.tell)(Event::AccumulatorReset { accumulator });
        }
        if let Some(gain) = merge.gain.as_deref().filter(|_| is_sum) {
            (self.tell)(Event::AccumulatorAdded { accumulator, amount: Some(gain.clone()) });
        }

        let amount = merge.amount.clone();
        let share = |pass, amount: Amount| Share { pass, adds: adds(&amount), amount: Some(amount) };
        let shares = match (self.adders.among(visits, accumulator), stage.reader) {
            (pass, _) if !is_sum => vec![Share { pass, amount: None, adds: merge.changed_value.into() }],
            (Some(pass), _) => {
                let others_could =
                    stage.purpose == Purpose::Effects || suspects(self.story, &visits[..pass]).next().is_some();
                let whole = self.adders.whole_pass(visits, accumulator).filter(|_| others_could);
                match whole.and_then(|whole| Some((whole, surplus(&amount, whole)?))) {
                    Some((whole, surplus)) => vec![share(Some(pass), whole.clone()), share(None, surplus)],
                    None => vec![share(Some(pass), amount.clone())],
                }
            }
            // All that is left is the function that combines records before the shuffle.
            (None, Some(rdd)) => {
                let kind = PassKind::MapSide;
                if passes.last().is_none_or(|last| last.kind != kind) {
                    passes.push(Pass {
                        rdd,
                        partition: task.partition,
                        kind,
                        records: 0,
                        finished: true,
                        stored: false,
                        times: 1,
                    });
                }
                vec![share(Some(passes.len() - 1), amount.clone())]
            }
            (None, None) => vec![share(None, amount.clone())],
        };
        Update { accumulator, amount, shares, total: (merge.turn == total.turns).then(|| total.amount()) }
    }
}

/// What a task added beyond one whole pass.
fn surplus(amount: &Amount, whole: &Amount) -> Option<Amount> {
    match (amount, whole) {
        _ if size(amount) <= size(whole) => None,
        (Amount::Long(amount), Amount::Long(whole)) => Some(Amount::Long(amount.wrapping_sub(*whole))),
        (Amount::Double(amount), Amount::Double(whole)) => Some(Amount::Double(amount - whole)),
        _ => None,
    }
}
