//! What the tasks of the last action reported.

use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;

use crate::events::{AccumulatorId, Amount, Event, JobKind, TaskInfo, TaskOutcome, Update};
use crate::ledger::Measure;
use crate::session::Session;

/// It bounds what a job of very many tasks leaves in memory.
const MAX_ATTEMPTS: usize = 10_000;
/// An accumulator that is not a number is followed only while it is this small.
const MAX_PARTS: usize = 128;
const MAX_ADDS: u64 = 10_000;

/// Keeps the attempts of the last action, and of the checkpoints that it set off.
pub struct Recorder(pub(super) Arc<Mutex<Recording>>);

#[derive(Default)]
pub struct Recording {
    pub accumulators: HashMap<AccumulatorId, Tracked>,
    pub title: Option<String>,
    pub attempts: Vec<TaskInfo>,
    pub left_out: usize,
    /// What each accumulator held before the first of the attempts that carried it.
    pub before: HashMap<AccumulatorId, Held>,
}

pub struct Tracked {
    pub measure: Measure,
    held: Held,
    /// The calls of `add` that went into it.
    adds: u64,
}

/// What the driver's accumulator holds, as the parts that were merged into it.
#[derive(Clone)]
pub enum Held {
    Known(Vec<Amount>),
    /// These parts, merged into something unknown.
    Beyond(Vec<Amount>),
}

impl Recorder {
    pub fn attach(session: &mut Session) -> Recorder {
        let recording = Arc::<Mutex<Recording>>::default();
        let listener = recording.clone();
        session.engine().subscribe(Box::new(move |event| listener.lock().record(event)));
        Recorder(recording)
    }
}

impl Recording {
    fn record(&mut self, event: &Event) {
        match event {
            Event::AccumulatorRegistered(info) => {
                let measure = Measure { kind: info.kind, probe: info.probe.clone() };
                self.accumulators.insert(info.id, Tracked { measure, held: Held::Known(Vec::new()), adds: 0 });
            }
            Event::AccumulatorReleased { accumulator } => _ = self.accumulators.remove(accumulator),
            Event::AccumulatorReset { accumulator } => {
                self.change(*accumulator, |tracked| (tracked.held, tracked.adds) = (Held::Known(Vec::new()), 0))
            }
            Event::AccumulatorAdded { accumulator, amount } => {
                self.change(*accumulator, |tracked| tracked.merge(amount.as_ref(), 1))
            }
            Event::JobStarted(job) if job.kind != JobKind::Checkpoint => {
                self.title = Some(job.site.method.clone());
                (self.attempts, self.left_out, self.before) = Default::default();
            }
            Event::TaskEnded(task) => {
                for Update { accumulator, amount, shares, .. } in &task.updates {
                    if let Some(tracked) = self.accumulators.get_mut(accumulator) {
                        self.before.entry(*accumulator).or_insert_with(|| tracked.held.clone());
                        if task.outcome == TaskOutcome::Succeeded && !shares.is_empty() {
                            tracked.merge(Some(amount), shares.iter().map(|share| share.adds).sum());
                        }
                    }
                }
                if self.attempts.len() < MAX_ATTEMPTS {
                    self.attempts.push(TaskInfo { passes: Vec::new(), ..task.clone() });
                } else {
                    self.left_out += 1;
                }
            }
            _ => {}
        }
    }

    fn change(&mut self, id: AccumulatorId, change: impl FnOnce(&mut Tracked)) {
        self.accumulators.get_mut(&id).map(change);
    }
}

impl Tracked {
    fn merge(&mut self, amount: Option<&Amount>, adds: u64) {
        self.adds += adds;
        match amount {
            Some(amount)
                if matches!(self.held, Held::Known(_)) && (self.measure.is_numeric() || self.adds <= MAX_ADDS) =>
            {
                self.held.push(amount, &self.measure)
            }
            _ => self.held = Held::Beyond(Vec::new()),
        }
    }
}

impl Held {
    pub fn push(&mut self, amount: &Amount, measure: &Measure) {
        let (Held::Known(parts) | Held::Beyond(parts)) = self;
        parts.push(amount.clone());
        if measure.is_numeric() {
            *parts = measure.sum(parts).into_iter().collect();
        } else if parts.len() > MAX_PARTS {
            *self = Held::Beyond(vec![amount.clone()]);
        }
    }
}
