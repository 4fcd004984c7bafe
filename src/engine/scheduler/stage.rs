//! Running one stage. Workers take its tasks in order and run them side by side; the driver commits them one by one, in that
//! order. Nothing that a task did counts before its commit, so no timing of threads can change a result.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use hashbrown::{HashMap, HashSet};

use super::attempt::{Attempt, Finished, Shipment};
use super::turns::Turns;
use super::{Work, graph};
use crate::engine::cache::Block;
use crate::engine::faults::{Fault, MergeOrder};
use crate::engine::{ABORTED, CLASSIFIED, Engine, Rdd};
use crate::events::{AccumulatorId, Event, JobId, RddId, StageId, TaskOutcome};
use crate::runtime::exception::{NOT_SERIALIZABLE, OUT_OF_MEMORY, REFUSAL, SPARK, VIRTUAL_MACHINE};
use crate::runtime::{Context, Result, Stream, Thrown, Value};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// How long the tasks before a failed one may still take, at least. They might never end, and Spark would not wait.
const GRACE: Duration = Duration::from_secs(5);

pub struct Stage {
    pub job: JobId,
    pub id: StageId,
    pub attempt: u32,
    pub rdd: Arc<Rdd>,
    pub partitions: Vec<usize>,
    /// Those of the action, or of the shuffle, and the accumulators that they reach.
    pub functions: Vec<Value>,
    pub accumulators: Vec<AccumulatorId>,
    /// The RDD that reads its shuffle output.
    pub reader: Option<RddId>,
}

/// What is decided about a task before any starts.
#[derive(Clone, Default)]
struct Assignment {
    /// How many tasks must be committed first, since they cache a partition that this one reads.
    needed: usize,
    /// The partitions that those are expected to have cached for it.
    awaited: Vec<(Arc<Rdd>, usize)>,
    faults: Vec<Fault>,
}

/// The driver's side of a running stage.
struct Committer<'a, T> {
    engine: &'a Engine,
    shipment: &'a Shipment<'a>,
    turns: &'a Turns,
    finished: Receiver<(usize, Finished<T>)>,
    /// Tasks that finished before their turn.
    early: HashMap<usize, Finished<T>>,
    arrived: usize,
    start: Instant,
    next_progress: Instant,
    /// When to stop waiting for the tasks before one that has failed.
    deadline: Option<Instant>,
}

impl Engine {
    /// `keep` gets each partition with its result, in order.
    pub(super) fn run_stage<T: Send>(
        &self,
        cx: &mut Context,
        stage: Stage,
        work: &dyn Work<T>,
        keep: &mut dyn FnMut(usize, T),
    ) -> Result<()> {
        let Stage { job, id, .. } = stage;
        self.emit(Event::StageStarted { job, stage: id, tasks: stage.partitions.len() });
        self.locations.look_again(&stage.rdd);
        let result = match Shipment::pack(cx, self, &stage) {
            Ok(shipment) => self.run_tasks(cx, &shipment, work, keep),
            Err(thrown) => Err(aborted(cx, thrown, |unsendable, cause| match unsendable {
                true => format!("Task not serializable: {cause}"),
                false => format!("Task serialization failed: {cause}"),
            })),
        };
        self.emit(Event::StageEnded { job });
        result
    }

    fn run_tasks<T: Send>(
        &self,
        cx: &mut Context,
        shipment: &Shipment,
        work: &dyn Work<T>,
        keep: &mut dyn FnMut(usize, T),
    ) -> Result<()> {
        let assignments = self.assign(shipment);
        shipment.rdds.iter().for_each(|rdd| rdd.note_use(shipment.stage.id));
        let (pool, block_limit) = (shipment.stage.rdd.application.pool(cx)?, self.store.cache_limit() / 4);
        let (turns, next) = (Turns::new(cx.console.clone(), assignments.len()), AtomicUsize::new(0));
        let (sender, finished) = mpsc::channel();
        let run_worker = |sender: mpsc::Sender<_>| {
            let claims = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            for (index, assignment) in claims.map_while(|index| Some((index, assignments.get(index)?))) {
                if !turns.wait_to_start(index, assignment.needed, block_limit) {
                    return;
                }
                // A task need not read all its inputs. If the first did not, any other before this one may fill the cache.
                let is_filled = assignment.awaited.iter().all(|(rdd, partition)| rdd.is_cached(*partition));
                if !is_filled && !turns.wait_to_start(index, index, block_limit) {
                    return;
                }
                let finished = shipment.run(index, &assignment.faults, &turns.console(index), work);
                turns.hold_blocks(Block::memory(&finished.blocks));
                let failed = finished.result.is_err();
                if sender.send((index, finished)).is_err() || failed {
                    return;
                }
            }
        };
        let interrupt = cx.shared().interrupt.clone();
        let (result, killed) = pool.in_place_scope(|scope| {
            for sender in std::iter::repeat_n(sender, pool.current_num_threads().min(assignments.len())) {
                scope.spawn(|_| run_worker(sender));
            }
            let mut committer = Committer {
                engine: self,
                shipment,
                turns: &turns,
                finished,
                early: HashMap::new(),
                arrived: 0,
                start: Instant::now(),
                next_progress: Instant::now() + PROGRESS_INTERVAL,
                deadline: None,
            };
            let result = committer.commit_all(cx, keep);
            // The tasks that still run are ended as Ctrl-C ends them.
            let killed = result.is_err() && !interrupt.swap(true, Relaxed);
            (result, killed)
        });
        if killed {
            interrupt.store(false, Relaxed);
        }
        result
    }

    /// The first task to read a partition gets its faults, and is the one to cache it.
    fn assign(&self, shipment: &Shipment) -> Vec<Assignment> {
        let (stage, mut faults) = (shipment.stage, self.faults.lock());
        let mut assignments = vec![Assignment::default(); stage.partitions.len()];
        let fills_cache = shipment.rdds.iter().any(|rdd| rdd.level().stores() && !rdd.is_fully_cached());
        if !fills_cache && faults.pending.is_empty() {
            return assignments;
        }
        let mut fillers = HashMap::new();
        for (index, assignment) in assignments.iter_mut().enumerate() {
            let mut seen = HashSet::new();
            graph::follow(&stage.rdd, stage.partitions[index], |rdd, partition| {
                let place = (rdd.id, partition);
                assignment.faults.extend(faults.pending.extract_if(.., |fault| (fault.rdd, fault.partition) == place));
                if !seen.insert(place) || rdd.is_cached(partition) {
                    return false;
                }
                let filler = if rdd.level().stores() { *fillers.entry(place).or_insert(index) } else { index };
                if filler < index {
                    assignment.needed = assignment.needed.max(filler + 1);
                    assignment.awaited.push((rdd.clone(), partition));
                }
                filler == index
            });
        }
        assignments
    }
}

impl<T> Committer<'_, T> {
    fn commit_all(&mut self, cx: &mut Context, keep: &mut dyn FnMut(usize, T)) -> Result<()> {
        let (order, mut deferred) = (self.engine.faults.lock().order, Vec::new());
        let committed = self.shipment.stage.partitions.iter().enumerate().try_for_each(|(index, &partition)| {
            let Some(Finished { attempts, blocks, result }) = self.wait_for(index)? else {
                return self.turns.advance(0);
            };
            let (memory, attempt_count) = (Block::memory(&blocks), attempts.len());
            blocks.into_iter().try_for_each(|block| self.engine.admit(cx, block, self.shipment.stage.id))?;
            if order == MergeOrder::Partition {
                self.merge(cx, attempts)?
            } else {
                deferred.push(attempts)
            }
            keep(partition, result.map_err(|thrown| self.failure(cx, index, attempt_count, thrown))?);
            self.turns.advance(memory)
        });
        self.turns.stop();
        order.arrange(&mut deferred, self.shipment.stage.id);
        deferred.into_iter().try_for_each(|attempts| self.merge(cx, attempts)).and(committed)
    }

    /// `None` if the task is given up, because a later one has failed.
    fn wait_for(&mut self, index: usize) -> Result<Option<Finished<T>>> {
        loop {
            let now = Instant::now();
            if now >= self.next_progress {
                let Stage { job, id, .. } = self.shipment.stage;
                self.engine.emit(Event::Progress { job: *job, stage: *id, finished: self.arrived });
                self.next_progress = now + PROGRESS_INTERVAL;
            }
            if let Some(finished) = self.early.remove(&index) {
                return Ok(Some(finished));
            }
            if self.deadline.is_some_and(|deadline| now >= deadline) {
                return Ok(None);
            }
            match self.finished.recv_timeout(self.next_progress - now) {
                Ok((index, finished)) => {
                    self.arrived += 1;
                    if finished.result.is_err() {
                        self.deadline.get_or_insert(Instant::now() + GRACE.max(10 * self.start.elapsed()));
                    }
                    self.early.insert(index, finished);
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(Thrown::Interrupted),
            }
        }
    }

    /// The one place where a task's updates reach the driver's accumulators.
    fn merge(&self, cx: &mut Context, attempts: Vec<Attempt>) -> Result<()> {
        for Attempt { mut info, copies } in attempts {
            let merges = info.updates.iter_mut().zip(self.shipment.accumulators.iter().zip(&copies));
            for (update, (original, copy)) in merges.filter(|_| info.outcome == TaskOutcome::Succeeded) {
                match self.engine.accumulators.merge(cx, original, copy) {
                    Ok(total) => update.total = total,
                    // Spark logs it and carries on.
                    Err(Thrown::Exception(exception)) if !exception.is_instance_of(VIRTUAL_MACHINE.class()) => {
                        let (what, why) = (original.class_name(), exception.to_text(cx)?);
                        let task = format!("accumulator {} ({what}) for task {}", update.accumulator, info.partition);
                        cx.print(Stream::Err, &format!("ERROR DAGScheduler: Failed to update {task}: {why}\n"))?;
                    }
                    Err(other) => return Err(other),
                }
            }
            self.engine.emit(Event::TaskEnded(info));
        }
        Ok(())
    }

    fn failure(&self, cx: &mut Context, index: usize, attempts: usize, thrown: Thrown) -> Thrown {
        let unwrapped = [&CLASSIFIED, &OUT_OF_MEMORY, &REFUSAL];
        if matches!(&thrown, Thrown::Exception(it) if unwrapped.iter().any(|kind| it.is_instance_of(kind.class()))) {
            return thrown;
        }
        let stage = format!("in stage {}.{}", self.shipment.stage.id, self.shipment.stage.attempt);
        let task = format!("task {index}.{} {stage} (TID {})", attempts.max(1) - 1, self.shipment.first_id + index);
        if let Thrown::Exception(cause) = &thrown
            && cause.is_instance_of(NOT_SERIALIZABLE.class())
        {
            // Spark gives this failure no cause.
            return match cause.invoke(cx, "getMessage", []).and_then(|class| class.to_text(cx)) {
                Ok(class) => SPARK.throw(cx, format!("{ABORTED}{task} had a not serializable result: {class}")),
                Err(thrown) => thrown,
            };
        }
        aborted(cx, thrown, |_, cause| {
            format!(
                "Task {index} {stage} failed {attempts} times, most recent failure: \
                 Lost {task} (localhost executor driver): {cause}"
            )
        })
    }
}

/// Wraps an exception as the failure of a job. `reason` gets whether something could not be serialised, and the cause as text.
fn aborted(cx: &mut Context, thrown: Thrown, reason: impl FnOnce(bool, &str) -> String) -> Thrown {
    let Thrown::Exception(cause) = thrown else { return thrown };
    match cause.to_text(cx) {
        Ok(text) => {
            let reason = reason(cause.is_instance_of(NOT_SERIALIZABLE.class()), &text);
            SPARK.throw_caused(cx, format!("{ABORTED}{reason}"), *cause)
        }
        Err(thrown) => thrown,
    }
}

impl<T> Drop for Committer<'_, T> {
    /// Even after a panic, no worker is left waiting for its turn.
    fn drop(&mut self) {
        self.turns.stop();
    }
}
