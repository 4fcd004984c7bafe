//! Which pass of a task made which adds.
//!
//! Nearly always one pass alone can reach an accumulator, and the task's copy is its share, at no cost. Only when a second
//! begins is each add also made to a tally of its own pass.

use parking_lot::Mutex;

use super::classes::{self, ADDS, TRACKED};
use super::probe::{amount, expendable, is_custom, is_zero, sandbox};
use super::registration;
use crate::events::{AccumulatorId, AccumulatorKind, Amount, Share, Update};
use crate::runtime::{Context, Instance, PassSum, PassSums, Result, Thrown, Value};

/// Some adds, made again where the program cannot see them.
pub(super) struct Tally {
    sum: Sum,
    adds: u64,
}

enum Sum {
    Long(i64),
    Double(f64),
    Collection(Value),
    Custom(Value),
    /// The program's code has failed on the copy.
    Unknown,
}

impl Tally {
    /// It goes on from the content of an accumulator that nothing else uses.
    pub fn new(start: Option<Value>) -> Tally {
        let sum = start.map_or(Sum::Unknown, |start| match amount(start.clone()) {
            Amount::Long(sum) => Sum::Long(sum),
            Amount::Double(sum) => Sum::Double(sum),
            _ if is_custom(&start) => Sum::Custom(start),
            _ => Sum::Collection(start),
        });
        Tally { sum, adds: 0 }
    }

    #[inline]
    pub fn add(&mut self, cx: &Context, value: &Value) -> Result<()> {
        self.adds += 1;
        match &mut self.sum {
            Sum::Long(sum) => *sum = sum.wrapping_add(value.get(cx)?),
            Sum::Double(sum) => *sum += value.get::<f64>(cx)?,
            Sum::Collection(copy) => classes::add(cx, copy.get(cx)?, value)?,
            Sum::Custom(copy) => {
                let cx = &mut sandbox(cx.shared());
                match value.copy_if_mutable(cx).and_then(|value| copy.invoke(cx, "add", [&value])) {
                    Err(Thrown::Interrupted) => return Err(Thrown::Interrupted),
                    Err(_) => self.sum = Sum::Unknown,
                    Ok(_) => {}
                }
            }
            Sum::Unknown => {}
        }
        Ok(())
    }

    pub fn amount(&self) -> Option<Amount> {
        match &self.sum {
            Sum::Long(sum) => Some(Amount::Long(*sum)),
            Sum::Double(sum) => Some(Amount::Double(*sum)),
            Sum::Collection(copy) | Sum::Custom(copy) => Some(amount(copy.clone())),
            Sum::Unknown => None,
        }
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
    /// In [`Context::pass_sums`].
    EachNumber,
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

    /// They go back to the driver with the task's result.
    pub fn check_serializable(&self, cx: &mut Context) -> Result<()> {
        self.0.lock().iter().try_for_each(|copy| copy.accumulator.check_serializable(cx))
    }
}

/// Counts an add to a task's numeric copy under the running pass. Gives false for any other accumulator.
#[inline]
pub fn note_number(cx: &mut Context, accumulator: &Value, value: &Value) -> Result<bool> {
    let Some(table) = cx.pass_sums.iter().position(|table| table.accumulator == accumulator.identity()) else {
        return Ok(false);
    };
    let (long, double) = if cx.pass_sums[table].is_double { (0, value.get(cx)?) } else { (value.get(cx)?, 0.0) };
    let sum = sum_of(&mut cx.pass_sums[table].sums, cx.pass);
    *sum = PassSum { long: sum.long.wrapping_add(long), double: sum.double + double, adds: sum.adds + 1 };
    Ok(true)
}

#[inline]
fn sum_of(sums: &mut Vec<PassSum>, pass: u64) -> &mut PassSum {
    if sums.len() <= pass as usize {
        sums.resize(pass as usize + 1, PassSum::default());
    }
    &mut sums[pass as usize]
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
        self.adders = match classes::kind(self.accumulator.get(cx)?) {
            kind @ (AccumulatorKind::Long | AccumulatorKind::Double) => {
                let mut sums = Vec::new();
                for (pass, tally) in tallies {
                    let sum = sum_of(&mut sums, pass);
                    sum.adds = tally.adds;
                    match tally.amount() {
                        Some(Amount::Long(long)) => sum.long = long,
                        Some(Amount::Double(double)) => sum.double = double,
                        _ => {}
                    }
                }
                let (accumulator, is_double) = (self.accumulator.identity(), kind == AccumulatorKind::Double);
                cx.pass_sums.push(PassSums { accumulator, is_double, sums });
                Adders::EachNumber
            }
            _ => Adders::Each(tallies),
        };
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
            Adders::EachNumber => {
                let tables = cx.pass_sums.iter().filter(|table| table.accumulator == self.accumulator.identity());
                let sums =
                    tables.flat_map(|table| (0..).zip(&table.sums).map(|(pass, sum)| (pass, sum, table.is_double)));
                let number = |sum: &PassSum, is_double| {
                    if is_double { Amount::Double(sum.double) } else { Amount::Long(sum.long) }
                };
                let added = sums.filter(|(_, sum, _)| sum.adds > 0);
                added.map(|(pass, sum, is_double)| share(pass, Some(number(sum, is_double)), sum.adds)).collect()
            }
            Adders::Each(tallies) => tallies.into_iter().map(|(pass, it)| share(pass, it.amount(), it.adds)).collect(),
        };
        Ok((Update { accumulator: self.id, amount: whole, shares, total: None }, self.accumulator))
    }
}
