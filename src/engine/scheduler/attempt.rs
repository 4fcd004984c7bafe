//! What a worker thread does with a task: it makes attempts until one succeeds or none are left.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashMap;
use parking_lot::Mutex;

use super::stage::Stage;
use super::task::State;
use super::{Task, Work, graph};
use crate::engine::accumulator::{self, Copies, Sources};
use crate::engine::cache::Block;
use crate::engine::faults::{Fault, Harm};
use crate::engine::{Engine, Rdd, broadcast, closure, store};
use crate::events::{BroadcastId, PassKind, RddId, TaskInfo, TaskOutcome};
use crate::runtime::exception::NOT_SERIALIZABLE;
use crate::runtime::{Console, Context, Parcel, Result, Shared, Thrown, Value, bug};

/// A stage as it is sent to the workers.
pub struct Shipment<'a> {
    pub stage: &'a Stage,
    /// All of the stage's RDDs. Their functions go along even where a cache will be read instead.
    pub rdds: Vec<Arc<Rdd>>,
    /// The id of the first task.
    pub first_id: usize,
    /// The driver's accumulators, in the order of each attempt's updates.
    pub accumulators: Vec<Value>,
    engine: &'a Engine,
    shared: Arc<Shared>,
    parcel: Parcel,
    owners: Arc<HashMap<RddId, Range<usize>>>,
    /// For each of the parcel's followed objects that is an accumulator.
    sources: Vec<Option<Sources>>,
    broadcasts: Vec<BroadcastId>,
}

pub struct Attempt {
    pub info: TaskInfo,
    /// Its copies of the accumulators.
    pub copies: Vec<Value>,
}

pub struct Finished<T> {
    pub attempts: Vec<Attempt>,
    pub blocks: Vec<Block>,
    pub result: Result<T>,
}

impl<'a> Shipment<'a> {
    pub fn pack(cx: &mut Context, engine: &'a Engine, stage: &'a Stage) -> Result<Shipment<'a>> {
        let rdds = graph::stage_rdds(&stage.rdd, |_| false);
        let (mut functions, mut owners) = (stage.functions.clone(), HashMap::new());
        for rdd in rdds.iter().filter(|rdd| !rdd.functions.is_empty()) {
            owners.insert(rdd.id, functions.len()..functions.len() + rdd.functions.len());
            functions.extend_from_slice(&rdd.functions);
        }
        let parcel = closure::pack(cx, engine, &functions)?;
        let sources_of = |object: &Value| {
            let id = accumulator::registration(object)?.id;
            let reaches = rdds.iter().map(|rdd| &rdd.accumulators).chain([&stage.accumulators]);
            Some(match reaches.filter(|reached| reached.contains(&id)).count() {
                0 => Sources::Unknown,
                1 => Sources::One,
                _ => Sources::Several,
            })
        };
        Ok(Shipment {
            stage,
            first_id: engine.ids.tasks.take(stage.partitions.len()),
            accumulators: parcel
                .followed
                .iter()
                .filter(|it| accumulator::registration(it).is_some())
                .cloned()
                .collect(),
            engine,
            shared: cx.shared().clone(),
            owners: Arc::new(owners),
            sources: parcel.followed.iter().map(sources_of).collect(),
            broadcasts: parcel.followed.iter().filter_map(|object| broadcast::id(cx, object)).collect(),
            parcel,
            rdds,
        })
    }

    /// Each fault harms one attempt, which does not count against the master's limit.
    pub fn run<T>(
        &self,
        index: usize,
        faults: &[Fault],
        console: &Arc<dyn Console>,
        work: &dyn Work<T>,
    ) -> Finished<T> {
        let (mut attempts, mut blocks, mut failures) = (Vec::new(), Vec::new(), 0);
        loop {
            let cx = &mut Context::for_task(self.shared.clone(), console.clone());
            let (fault, kept_blocks) = (faults.get(attempts.len()).copied(), blocks.len());
            let task = match self.start(cx, index, attempts.len() as u32, fault, std::mem::take(&mut blocks)) {
                Ok(task) => task,
                Err(thrown) => return Finished { attempts, blocks, result: Err(thrown) },
            };
            let result = catch_unwind(AssertUnwindSafe(|| self.perform(cx, &task, work)));
            let result = result.unwrap_or_else(|panic| Err(bug(cx, panic)));
            let outcome = match (&result, fault.map(|fault| fault.harm)) {
                (Err(Thrown::Exception(exception)), _) => {
                    failures += 1;
                    TaskOutcome::Failed(exception.to_text(cx).unwrap_or_else(|_| exception.class_name()))
                }
                (Ok(_) | Err(Thrown::Killed), Some(Harm::Fail { .. })) => TaskOutcome::Failed("killed by :fail".into()),
                (Ok(_), Some(Harm::Slow)) => TaskOutcome::Outrun,
                (Ok(_), None) => TaskOutcome::Succeeded,
                (Err(_), _) => TaskOutcome::Killed,
            };
            let retry = match &result {
                Err(Thrown::Exception(exception)) => {
                    failures < self.stage.rdd.application.master().attempts
                        && !exception.is_instance_of(NOT_SERIALIZABLE.class())
                }
                _ => !matches!(outcome, TaskOutcome::Succeeded | TaskOutcome::Killed),
            };
            blocks = std::mem::take(&mut task.state.lock().blocks);
            if outcome == TaskOutcome::Outrun {
                blocks.truncate(kept_blocks);
            }
            match self.report(cx, &task, outcome) {
                Ok(attempt) => attempts.push(attempt),
                Err(thrown) => return Finished { attempts, blocks, result: Err(thrown) },
            }
            if !retry {
                return Finished { attempts, blocks, result };
            }
        }
    }

    fn start(
        &self,
        cx: &mut Context,
        index: usize,
        attempt: u32,
        fault: Option<Fault>,
        blocks: Vec<Block>,
    ) -> Result<Arc<Task>> {
        cx.poll()?;
        // Only a loop that tracks notices an add to the driver's own accumulator.
        cx.tracks_passes = self.engine.accumulators.in_static_objects.load(Relaxed);
        let unpacked = self.parcel.unpack(cx)?;
        let accumulators =
            unpacked.replacements.into_iter().zip(&self.sources).filter_map(|(it, of)| Some((it, (*of)?)));
        let task = Arc::new(Task {
            stage: self.stage.id,
            partition: self.stage.partitions[index],
            partitions: self.stage.rdd.known_partitions(),
            attempt,
            id: if attempt == 0 { self.first_id + index } else { self.engine.ids.tasks.take(1) },
            accumulators: Copies::new(cx, accumulators)?,
            store: self.engine.store.clone(),
            functions: unpacked.roots,
            owners: self.owners.clone(),
            fault,
            state: Mutex::new(State::new(blocks)),
        });
        cx.task = Some(task.clone());
        Ok(task)
    }

    fn perform<T>(&self, cx: &mut Context, task: &Task, work: &dyn Work<T>) -> Result<T> {
        let stage = self.stage;
        let map_side = stage.reader.filter(|_| !stage.functions.is_empty());
        let map_side = map_side.map(|rdd| task.begin(cx, rdd, task.partition, PassKind::MapSide, &stage.accumulators));
        let map_side = map_side.transpose()?;
        cx.pass = map_side.as_ref().map_or(0, |pass| pass.id);
        task.accumulators.begin(cx, cx.pass, &stage.accumulators)?;
        let mut result = stage.rdd.iterate(cx, task.partition).and_then(|mut records| {
            if let Some(pass) = &map_side {
                records = records.observed(pass.clone());
            }
            work(cx, task.partition, records, &task.functions[..stage.functions.len()])
        });
        map_side.inspect(|pass| pass.finished.store(result.is_ok(), Relaxed));
        let listeners = std::mem::take(&mut task.state.lock().failure_listeners);
        if let Err(Thrown::Exception(exception)) = &result {
            // What they throw is lost behind the task's own exception.
            listeners.iter().rev().for_each(|(function, argument)| drop(function.apply(cx, [argument, exception])));
        }
        let next_listener = || task.state.lock().listeners.pop();
        while let Some((function, argument)) = next_listener() {
            let called = function.apply(cx, [&argument]);
            result = result.and_then(|result| called.map(|_| result));
        }
        let (result, watched) = (result?, std::mem::take(&mut task.state.lock().watched));
        store::require_unchanged_since_read(cx, &watched)?;
        task.accumulators.check_serializable(cx).map(|()| result)
    }

    fn report(&self, cx: &mut Context, task: &Task, outcome: TaskOutcome) -> Result<Attempt> {
        let (updates, copies) = task.accumulators.finish(cx)?.into_iter().unzip();
        let mut passes = task.state.lock().passes();
        passes.iter_mut().for_each(|pass| pass.stored &= outcome != TaskOutcome::Outrun);
        let info = TaskInfo {
            job: self.stage.job,
            stage: task.stage,
            partition: task.partition,
            attempt: task.attempt,
            executor: self.engine.settings.executor_of(task.partition),
            outcome,
            passes,
            updates,
            broadcasts: self.broadcasts.clone(),
        };
        Ok(Attempt { info, copies })
    }
}
