//! Which pass of a task made which adds.
//!
//! Nearly always one pass alone can reach an accumulator, and the task's copy is its share, at no cost. Only when a second
//! begins is each add also made to a tally of its own pass.

use parking_lot::Mutex;

use super::classes::{self, ADDS, TRACKED};
use super::probe::{amount, expendable, is_custom, is_zero, sandbox};
use super::registration;
use crate::events::{AccumulatorId, Amount, Share, Update};
use crate::runtime::{Context, Instance, Result, Thrown, Value};

/// Some adds, made again to an accumulator that the program cannot see.
pub(super) struct Tally {
    /// `None` once the program's code has failed on it.
    shadow: Option<Value>,
    custom: bool,
    adds: u64,
}

impl Tally {
    pub fn new(shadow: Option<Value>) -> Tally {
        Tally { custom: shadow.as_ref().is_some_and(is_custom), shadow, adds: 0 }
    }

    pub fn add(&mut self, cx: &Context, value: &Value) -> Result<()> {
        self.adds += 1;
        let Some(shadow) = &self.shadow else { return Ok(()) };
        if !self.custom {
            return classes::add(cx, shadow.get(cx)?, value);
        }
        let cx = &mut sandbox(cx.shared());
        match value.copy_if_mutable(cx).and_then(|value| shadow.invoke(cx, "add", [&value])) {
            Err(Thrown::Interrupted) => return Err(Thrown::Interrupted),
            Err(_) => self.shadow = None,
            Ok(_) => {}
        }
        Ok(())
    }

    pub fn amount(self) -> Option<Amount> {
        self.shadow.map(amount)
    }
}

/// How many of a stage's RDDs, with its action, have functions that reach an accumulator.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sources {
    One,
    Several,
    /// A variable that they use was assigned since they were checked.
    Unknown,
}

/// A task's copies of the accumulators that it carries.
pub struct Copies(Mutex<Vec<Copy>>);

struct Copy {
    id: AccumulatorId,
    /// The identity of the driver's own.
    original: Option<usize>,
    accumulator: Value,
    /// As it arrived.
    zero: Value,
    adders: Adders,
}

/// Passes are named as in [`Context::pass`]: 0 is the action.
enum Adders {
    Nobody,
    Only(u64),
    /// In the order of the passes.
    Each(Vec<(u64, Tally)>),
}

impl Copies {
    pub fn new(cx: &mut Context, accumulators: impl Iterator<Item = (Value, Sources)>) -> Result<Copies> {
        let mut copies = Vec::new();
        for (accumulator, sources) in accumulators {
            let Some((id, original)) = registration(&accumulator).map(|it| (it.id, it.original)) else { continue };
            let mut copy =
                Copy { id, original, zero: accumulator.copy_if_mutable(cx)?, accumulator, adders: Adders::Nobody };
            cx.tracks_passes |= sources != Sources::One;
            if sources == Sources::Unknown {
                copy.track(cx)?;
            }
            copies.push(copy);
        }
        Ok(Copies(Mutex::new(copies)))
    }

    /// For a pass whose functions reach these accumulators.
    pub fn begin(&self, cx: &mut Context, pass: u64, reached: &[AccumulatorId]) -> Result<()> {
        for copy in self.0.lock().iter_mut().filter(|copy| reached.contains(&copy.id)) {
            match copy.adders {
                Adders::Nobody => copy.adders = Adders::Only(pass),
                Adders::Only(first) if first != pass => copy.track(cx)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// If the accumulator is the original of one of the copies, it only gives that copy.
    pub(super) fn note_add(&self, cx: &Context, accumulator: &Value, value: &Value) -> Result<Option<Value>> {
        let mut copies = self.0.lock();
        if let Some(copy) = copies.iter().find(|copy| copy.original == accumulator.identity()) {
            return Ok(Some(copy.accumulator.clone()));
        }
        let Some(Copy { zero, adders: Adders::Each(tallies), .. }) =
            copies.iter_mut().find(|copy| copy.accumulator.same(accumulator))
        else {
            return Ok(None);
        };
        let position = tallies.binary_search_by_key(&cx.pass, |(pass, _)| *pass).unwrap_or_else(|position| {
            tallies.insert(position, (cx.pass, Tally::new(zero.copy_if_mutable(&mut sandbox(cx.shared())).ok())));
            position
        });
        tallies[position].1.add(cx, value).map(|()| None)
    }

    /// What the task did to each copy, and the copy itself, to be merged.
    pub fn finish(&self, cx: &mut Context) -> Result<Vec<(Update, Value)>> {
        std::mem::take(&mut *self.0.lock()).into_iter().map(|copy| copy.finish(cx)).collect()
    }
}

impl Copy {
    fn adds(&self, cx: &Context) -> Result<u64> {
        self.accumulator.get::<Instance>(cx)?.get(ADDS).get::<i64>(cx).map(|adds| adds as u64)
    }

    fn track(&mut self, cx: &mut Context) -> Result<()> {
        let mut tallies = Vec::new();
        if let (Adders::Only(pass), adds @ 1..) = (&self.adders, self.adds(cx)?) {
            tallies.push((*pass, Tally { adds, ..Tally::new(Some(self.accumulator.copy_if_mutable(cx)?)) }));
        }
        self.adders = Adders::Each(tallies);
        self.accumulator.get::<Instance>(cx)?.set(TRACKED, true.into());
        cx.tracks_passes = true;
        Ok(())
    }

    fn finish(self, cx: &mut Context) -> Result<(Update, Value)> {
        // The merge may take over the copy's parts, and go on to change them.
        let (whole, adds) = (amount(expendable(cx, &self.accumulator)?), self.adds(cx)?);
        // A class of the program's may have other ways in than `add`.
        let adds = if adds == 0 && is_custom(&self.accumulator) && !is_zero(cx, &self.accumulator) { 1 } else { adds };
        let share = |pass: u64, amount, adds| Share { pass: (pass as usize).checked_sub(1), amount, adds };
        let shares = match self.adders {
            _ if adds == 0 => Vec::new(),
            Adders::Nobody => vec![share(0, Some(whole.clone()), adds)],
            Adders::Only(pass) => vec![share(pass, Some(whole.clone()), adds)],
            Adders::Each(tallies) => {
                tallies.into_iter().map(|(pass, it)| share(pass, it.shadow.map(amount), it.adds)).collect()
            }
        };
        Ok((Update { accumulator: self.id, amount: whole, shares, total: None }, self.accumulator))
    }
}
