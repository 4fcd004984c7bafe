//! `:step`: the last action again, one moment at a time, from what its tasks reported.

use std::io;
use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;

use super::input::{Reading, Reply};
use super::monitor::Monitor;
use super::pane::{Phase, Replay, ReplayedTask};
use super::prompt::Prompt;
use super::text::{cut, printable};
use crate::events::{AccumulatorId, Amount, Event, JobKind, TaskInfo, TaskOutcome, Update};
use crate::ledger::{Measure, count};
use crate::session::Session;

/// It bounds what a job of very many tasks leaves in memory.
const MAX_ATTEMPTS: usize = 10_000;
/// A moment shows the latest of them.
const ATTEMPTS_SHOWN: usize = 64;
/// An accumulator that is not a number is followed only while it is this small.
const MAX_PARTS: usize = 128;
const MAX_ADDS: u64 = 10_000;
const VALUE_WIDTH: usize = 40;

/// Keeps the attempts of the last action, and of the checkpoints that it set off.
pub struct Recorder(Arc<Mutex<Recording>>);

#[derive(Default)]
struct Recording {
    accumulators: HashMap<AccumulatorId, Tracked>,
    title: Option<String>,
    attempts: Vec<TaskInfo>,
    left_out: usize,
    /// What each accumulator held before the first of the attempts that carried it.
    before: HashMap<AccumulatorId, Held>,
}

struct Tracked {
    measure: Measure,
    held: Held,
    /// The calls of `add` that went into it.
    adds: u64,
}

/// What the driver's accumulator holds, as the parts that were merged into it.
#[derive(Clone)]
enum Held {
    Known(Vec<Amount>),
    /// These parts, merged into something unknown.
    Beyond(Vec<Amount>),
}

pub struct Moment {
    pub caption: String,
    replay: Replay,
    /// The driver's values, each with what was merged last.
    values: HashMap<AccumulatorId, (String, String)>,
}

impl Moment {
    fn is_a_drop(&self) -> bool {
        self.replay.tasks.last().is_some_and(|task| matches!(task.phase, Phase::Dropped))
    }
}

impl Recorder {
    pub fn attach(session: &mut Session) -> Recorder {
        let recording = Arc::<Mutex<Recording>>::default();
        let listener = recording.clone();
        session.engine().subscribe(Box::new(move |event| listener.lock().record(event)));
        Recorder(recording)
    }

    /// `None` before the first job. Real Spark does not say how many adds a task made.
    pub fn moments(&self, monitor: &Monitor, counts_adds: bool) -> Option<Vec<Moment>> {
        let recording = self.0.lock();
        let replay = Replay { title: recording.title.clone()?, tasks: Vec::new() };
        let held = recording.before.clone();
        let mut narrator = Narrator {
            recording: &recording,
            monitor,
            counts_adds,
            replay,
            held,
            last: HashMap::default(),
            moments: Vec::new(),
        };
        narrator.narrate();
        Some(narrator.moments)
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
    fn push(&mut self, amount: &Amount, measure: &Measure) {
        let (Held::Known(parts) | Held::Beyond(parts)) = self;
        parts.push(amount.clone());
        if measure.is_numeric() {
            *parts = measure.sum(parts).into_iter().collect();
        } else if parts.len() > MAX_PARTS {
            *self = Held::Beyond(vec![amount.clone()]);
        }
    }
}

struct Narrator<'a> {
    recording: &'a Recording,
    monitor: &'a Monitor,
    counts_adds: bool,
    replay: Replay,
    held: HashMap<AccumulatorId, Held>,
    last: HashMap<AccumulatorId, String>,
    moments: Vec<Moment>,
}

impl Narrator<'_> {
    fn narrate(&mut self) {
        let Recording { attempts, left_out, before, .. } = self.recording;
        let mut ids: Vec<_> = before.keys().copied().collect();
        ids.sort_unstable();
        let start = ids.iter().map(|&id| format!(" On the driver, {} is {}.", self.name(id), self.value(id)));
        let start: String = start.collect();
        self.moment(format!("{} made {}.{start}", self.replay.title, count(attempts.len() + left_out, "attempt")));
        attempts.iter().for_each(|attempt| self.attempt(attempt));
        if *left_out > 0 {
            self.moment(format!("The other {} were not kept; :why has their shares.", count(*left_out, "attempt")));
        }
    }

    fn attempt(&mut self, attempt: &TaskInfo) {
        let TaskInfo { stage, partition, attempt: number, updates, .. } = attempt;
        let name = if *number == 0 {
            format!("{stage}.{partition}")
        } else {
            format!("{stage}.{partition} try {}", number + 1)
        };
        self.replay.tasks.iter_mut().for_each(|task| task.current = false);
        self.replay.tasks.drain(..self.replay.tasks.len().saturating_sub(ATTEMPTS_SHOWN - 1));
        self.replay.tasks.push(ReplayedTask {
            name: name.clone(),
            copies: String::new(),
            phase: Phase::Started,
            current: true,
        });
        if updates.is_empty() {
            return self.advance(
                Phase::Finished,
                format!("Task {name} carries no accumulator, and {}.", ending(&attempt.outcome)),
            );
        }
        let names = self.list(updates, |_, _| String::new());
        self.set_copies(self.list(updates, |this, update| format!(" {}", this.show(update.accumulator, &[]))));
        self.advance(Phase::Started, format!("Task {name} gets a zeroed copy of {names}."));

        let adds: u64 = updates.iter().flat_map(|update| &update.shares).map(|share| share.adds).sum();
        let copies = self.list(updates, |this, update| format!(" {}", this.copy(update)));
        self.set_copies(copies.clone());
        let does = if self.counts_adds { format!("makes {}", count(adds, "add")) } else { "adds".to_owned() };
        self.advance(Phase::Added, format!("It {does} to its own copy: {copies}."));

        let (merged, accumulators) = (attempt.outcome == TaskOutcome::Succeeded, &self.recording.accumulators);
        for update in updates.iter().filter(|_| merged) {
            if let Some((held, tracked)) =
                self.held.get_mut(&update.accumulator).zip(accumulators.get(&update.accumulator))
            {
                held.push(&update.amount, &tracked.measure);
            }
            let copy = self.copy(update);
            self.last.insert(update.accumulator, if copy.starts_with('-') { copy } else { format!("+{copy}") });
        }
        let (phase, fate, verb) =
            if merged { (Phase::Merged, "merged", "is") } else { (Phase::Dropped, "dropped", "stays") };
        let values = self.list(updates, |this, update| format!(" {verb} {}", this.value(update.accumulator)));
        self.advance(phase, format!("It {}, so its copy is {fate}: {values}.", ending(&attempt.outcome)));
    }

    /// Each accumulator's name, and what `rest` says of it.
    fn list(&self, updates: &[Update], rest: impl Fn(&Self, &Update) -> String) -> String {
        updates.iter().map(|update| self.name(update.accumulator) + &rest(self, update)).collect::<Vec<_>>().join(", ")
    }

    fn name(&self, id: AccumulatorId) -> String {
        self.monitor.accumulator_name(id)
    }

    fn copy(&self, update: &Update) -> String {
        self.show(update.accumulator, std::slice::from_ref(&update.amount))
    }

    fn value(&self, id: AccumulatorId) -> String {
        match self.held.get(&id) {
            Some(Held::Known(parts)) => self.show(id, parts),
            Some(Held::Beyond(parts)) if !parts.is_empty() => format!("(earlier) + {}", self.show(id, parts)),
            _ => "(earlier)".to_owned(),
        }
    }

    fn show(&self, id: AccumulatorId, parts: &[Amount]) -> String {
        let measure = self.recording.accumulators.get(&id).map(|tracked| &tracked.measure);
        let text = measure.and_then(|measure| measure.show(&measure.sum(parts)?)).unwrap_or_else(|| "?".to_owned());
        if text.is_empty() { "\"\"".to_owned() } else { cut(&text, VALUE_WIDTH) }
    }

    fn set_copies(&mut self, copies: String) {
        self.replay.tasks.last_mut().into_iter().for_each(|task| task.copies.clone_from(&copies));
    }

    fn advance(&mut self, phase: Phase, caption: String) {
        self.replay.tasks.last_mut().into_iter().for_each(|task| task.phase = phase);
        self.moment(caption);
    }

    fn moment(&mut self, caption: String) {
        let state = |&id: &AccumulatorId| (id, (self.value(id), self.last.get(&id).cloned().unwrap_or_default()));
        let values = self.held.keys().map(state).collect();
        self.moments.push(Moment { caption: printable(&caption).into(), replay: self.replay.clone(), values });
    }
}

fn ending(outcome: &TaskOutcome) -> &'static str {
    match outcome {
        TaskOutcome::Succeeded => "succeeds",
        TaskOutcome::Failed(_) => "fails",
        TaskOutcome::Outrun => "loses to its twin",
        TaskOutcome::Killed => "is killed",
    }
}

/// Shows each moment at a key. Without a keyboard, it prints them all.
pub fn step_through(prompt: &mut Prompt, moments: &[Moment]) -> io::Result<()> {
    let mut at = 0;
    while let Some(Moment { caption, replay, values }) = moments.get(at) {
        {
            let desk = &prompt.shell.borrow().desk;
            desk.printer.line(caption);
            desk.monitor.change(|snapshot| {
                snapshot.replay = Some(replay.clone());
                for row in &mut snapshot.accumulators {
                    if let Some(state) = values.get(&row.id) {
                        ((row.value, row.last), row.once, row.fault) = (state.clone(), None, None);
                    }
                }
            });
        }
        if !prompt.input.is_typed() {
            at += 1;
            continue;
        }
        match prompt.read("", Reading::Key, "any key: next  b: back  d: dropped  q: stop")? {
            Reply::Text(key) if key == "b" => at = at.saturating_sub(1),
            Reply::Text(key) if key == "d" => {
                let dropped = (at + 1..moments.len()).find(|later| moments[*later].is_a_drop());
                at = dropped.unwrap_or((at + 1).max(moments.len() - 1));
            }
            Reply::Text(key) if key != "q" => at += 1,
            _ => break,
        }
    }
    let shell = &mut *prompt.shell.borrow_mut();
    shell.desk.monitor.refresh(&mut shell.session);
    Ok(())
}
