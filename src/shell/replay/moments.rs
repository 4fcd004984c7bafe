//! Tells a recording as moments, each with its caption and what the pane shows.

use foldhash::HashMap;

use super::recording::{Held, Recorder, Recording};
use crate::events::{AccumulatorId, Amount, TaskInfo, TaskOutcome, Update};
use crate::shell::monitor::Monitor;
use crate::shell::pane::{Phase, Replay, ReplayedTask};
use crate::shell::text::{cut, printable};
use crate::words::{count, signed, visible};

/// A moment shows the latest of them.
const ATTEMPTS_SHOWN: usize = 64;
const VALUE_WIDTH: usize = 40;

pub struct Moment {
    pub caption: String,
    pub(super) replay: Replay,
    /// The driver's values, each with what was merged last.
    pub(super) values: HashMap<AccumulatorId, (String, String)>,
}

impl Moment {
    pub(super) fn is_a_drop(&self) -> bool {
        self.replay.tasks.last().is_some_and(|task| matches!(task.phase, Phase::Dropped))
    }
}

impl Recorder {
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
            self.last.insert(update.accumulator, signed(self.copy(update)));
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
        visible(cut(&text, VALUE_WIDTH))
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
