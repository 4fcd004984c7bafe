//! Jobs. One walks back from its RDD, runs the map stages whose output is missing, and then its own.

mod attempt;
mod graph;
mod locations;
mod stage;
mod task;
mod turns;

use std::sync::Arc;

use hashbrown::HashMap;

pub(super) use locations::Locations;
pub use task::Task;

use super::shuffle::Shuffle;
use super::{Engine, Rdd, closure};
use crate::events::{self, Event, JobId, JobInfo, JobKind, JobOutcome, StageId, StageInfo};
use crate::runtime::exception::ILLEGAL_STATE;
use crate::runtime::pipeline::Pipeline;
use crate::runtime::{Context, Result, Site, Thrown, Value};
use stage::Stage;

pub struct Job {
    site: Site,
    rdd: Arc<Rdd>,
    partitions: Option<Vec<usize>>,
    functions: Vec<Value>,
    kind: JobKind,
}

impl Job {
    /// An action on all partitions.
    pub fn new(site: Site, rdd: &Arc<Rdd>) -> Job {
        Job { site, rdd: rdd.clone(), partitions: None, functions: Vec::new(), kind: JobKind::Action }
    }

    /// They must all exist.
    pub fn partitions(self, partitions: Vec<usize>) -> Job {
        Job { partitions: Some(partitions), ..self }
    }

    /// The program's values that each task needs its copies of.
    pub fn functions(self, functions: impl IntoIterator<Item = Value>) -> Job {
        Job { functions: functions.into_iter().collect(), ..self }
    }

    /// The program did not ask for it.
    pub fn hidden(self) -> Job {
        Job { kind: JobKind::Hidden, ..self }
    }

    pub(super) fn for_checkpoint(self) -> Job {
        Job { kind: JobKind::Checkpoint, ..self }
    }
}

/// What a task does with its partition's index and records, and its copies of the stage's own functions.
pub trait Work<T>: Fn(&mut Context, usize, Pipeline, &[Value]) -> Result<T> + Sync {}

impl<T, F: Fn(&mut Context, usize, Pipeline, &[Value]) -> Result<T> + Sync> Work<T> for F {}

/// A job that has started.
struct Running {
    id: JobId,
    /// The stage of each shuffle, by its id, with the number of times that it has run.
    stages: HashMap<usize, (StageId, u32)>,
}

impl Engine {
    /// Gives the tasks' results in the order of the partitions. Then it writes the checkpoints that are due.
    pub fn run_job<T: Send>(
        &self,
        cx: &mut Context,
        job: Job,
        work: impl Fn(&mut Context, usize, Pipeline, &[Value]) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (site, rdd) = (job.site, job.rdd.clone());
        let results = self.run_stages(cx, job, &work)?;
        self.write_checkpoints(cx, site, &rdd)?;
        Ok(results)
    }

    /// As [`Engine::run_job`], without the checkpoints.
    pub fn run_stages<T: Send>(&self, cx: &mut Context, job: Job, work: &dyn Work<T>) -> Result<Vec<T>> {
        if job.rdd.application.is_stopped() {
            return Err(ILLEGAL_STATE.throw(cx, "SparkContext has been shutdown"));
        }
        let total = job.rdd.partitions(cx)?;
        let partitions = job.partitions.unwrap_or_else(|| (0..total).collect());

        let accumulators = closure::check(cx, self, &job.functions)?.accumulators;
        let shuffles = if partitions.is_empty() { Vec::new() } else { graph::all_shuffles(&job.rdd) };
        shuffles.iter().try_for_each(|shuffle| shuffle.parent.partitions(cx).map(drop))?;

        let (mut running, id) =
            self.start_job(&job.rdd, job.kind, self.describe(job.site), &shuffles, partitions.len());
        let (rdd, functions) = (job.rdd, job.functions);
        let stage = Stage { job: running.id, id, attempt: 0, rdd, partitions, functions, accumulators, reader: None };
        let mut results = Vec::new();
        let outcome = if stage.partitions.is_empty() {
            Ok(())
        } else {
            self.run_parents(cx, &mut running, &stage.rdd)
                .and_then(|()| self.run_stage(cx, stage, work, &mut |_, result| results.push(result)))
        };
        self.accumulators.note_change();
        cx.shared().cycles.adopt();
        self.emit(Event::JobEnded { job: running.id, outcome: outcome_of(&outcome) });
        outcome.map(|()| results)
    }

    /// Numbers the stages, skipped ones too. Gives the id of the last.
    fn start_job(
        &self,
        rdd: &Rdd,
        kind: JobKind,
        site: events::Site,
        shuffles: &[Arc<Shuffle>],
        tasks: usize,
    ) -> (Running, StageId) {
        self.settle();
        let first = self.ids.stages.take(shuffles.len() + usize::from(tasks > 0));
        let last = first + shuffles.len();
        let numbered = || shuffles.iter().zip(first..);
        let map_stages = numbered().map(|(shuffle, id)| StageInfo {
            id,
            rdd: shuffle.parent.id,
            reader: Some(shuffle.reader().rdd),
            tasks: shuffle.parent.known_partitions(),
        });
        let result_stage = (tasks > 0).then_some(StageInfo { id: last, rdd: rdd.id, reader: None, tasks });
        let (id, stages) = (self.ids.jobs.take(1), map_stages.chain(result_stage).collect());
        self.emit(Event::JobStarted(JobInfo { id, rdd: rdd.id, kind, site, stages }));
        (Running { id, stages: numbered().map(|(shuffle, id)| (shuffle.id, (id, 0))).collect() }, last)
    }

    /// Writes the shuffle output that computing the RDD needs. It looks again after each stage, which may have filled
    /// the cache or pushed something out of it.
    fn run_parents(&self, cx: &mut Context, job: &mut Running, rdd: &Arc<Rdd>) -> Result<()> {
        cx.poll()?;
        while let Some(shuffle) = graph::needed_shuffles(rdd).into_iter().find(|it| !it.is_written()) {
            self.run_parents(cx, job, &shuffle.parent)?;
            let (id, attempts) = job.stages.get_mut(&shuffle.id).expect("a job numbers all of its shuffles");
            let stage = Stage {
                job: job.id,
                id: *id,
                attempt: std::mem::replace(attempts, *attempts + 1),
                rdd: shuffle.parent.clone(),
                partitions: shuffle.missing(),
                functions: shuffle.functions(),
                accumulators: shuffle.reader().accumulators.clone(),
                reader: Some(shuffle.reader().rdd),
            };
            let write = |cx: &mut Context, partition, records, functions: &[Value]| {
                shuffle.write(cx, &self.store, partition, records, functions)
            };
            self.run_stage(cx, stage, &write, &mut |partition, output| shuffle.keep(partition, output))?;
        }
        Ok(())
    }
}

fn outcome_of(result: &Result<()>) -> JobOutcome {
    match result {
        Ok(()) => JobOutcome::Succeeded,
        Err(Thrown::Exception(_)) => JobOutcome::Failed,
        Err(_) => JobOutcome::Cancelled,
    }
}
