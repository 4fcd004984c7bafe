//! Arithmetic on what accumulators hold. Numbers are added here; all else goes through the accumulator's probe.

use std::sync::Arc;

use crate::events::{AccumulatorKind, Amount, Probe};
use crate::runtime::decimal::write_double;
use crate::words;

/// How many parts are folded into one. Objects can be large, so few are held. Numbers wait longer, because folding them
/// changes the order of a floating-point sum.
const OBJECTS_PER_FOLD: usize = 8;
const NUMBERS_PER_FOLD: usize = 1024;

/// Works with the amounts of one accumulator. `None` means that the result cannot be known.
#[derive(Clone, Debug)]
pub struct Measure {
    pub kind: AccumulatorKind,
    pub probe: Option<Arc<dyn Probe>>,
}

impl Measure {
    pub fn is_numeric(&self) -> bool {
        matches!(self.kind, AccumulatorKind::Long | AccumulatorKind::Double)
    }

    /// Whether its amounts are only texts from a log, which cannot be added up.
    pub fn is_opaque(&self) -> bool {
        !self.is_numeric() && self.probe.is_none()
    }

    pub fn sum(&self, parts: &[Amount]) -> Option<Amount> {
        match self.kind {
            AccumulatorKind::Long => parts.iter().try_fold(Amount::Long(0), |sum, part| plus(&sum, part)),
            AccumulatorKind::Double => parts.iter().try_fold(Amount::Double(0.0), |sum, part| plus(&sum, part)),
            AccumulatorKind::Collection | AccumulatorKind::Custom => self.probe.as_ref()?.sum(parts),
        }
    }

    pub fn show(&self, amount: &Amount) -> Option<String> {
        match amount {
            Amount::Long(number) => Some(number.to_string()),
            Amount::Double(number) => Some(double_text(*number)),
            Amount::Text(text) => Some(text.clone()),
            Amount::Object(_) => self.probe.as_ref()?.show(amount),
        }
    }

    pub fn same(&self, a: &Amount, b: &Amount) -> Option<bool> {
        match (a, b) {
            (Amount::Long(a), Amount::Long(b)) => Some(a == b),
            (Amount::Double(a), Amount::Double(b)) => Some(a == b || a.is_nan() && b.is_nan()),
            (Amount::Text(a), Amount::Text(b)) => Some(a == b),
            _ => self.probe.as_ref()?.same(a, b),
        }
    }
}

fn double_text(number: f64) -> String {
    let mut text = String::new();
    write_double(&mut text, number);
    text
}

/// The sum of two numbers of one kind.
fn plus(a: &Amount, b: &Amount) -> Option<Amount> {
    match (a, b) {
        (Amount::Long(a), Amount::Long(b)) => Some(Amount::Long(a.wrapping_add(*b))),
        (Amount::Double(a), Amount::Double(b)) => Some(Amount::Double(a + b)),
        _ => None,
    }
}

/// Some adds to one accumulator, in a few words of memory: what they come to if that is a number, and how many they are.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub adds: u64,
    number: Option<Amount>,
}

impl Tally {
    pub fn of(adds: u64, amount: Option<&Amount>) -> Tally {
        let number = amount.filter(|amount| matches!(amount, Amount::Long(_) | Amount::Double(_))).cloned();
        Tally { adds, number }
    }

    pub fn add(&mut self, other: &Tally) {
        self.adds += other.adds;
        self.number = match (&self.number, &other.number) {
            (Some(a), Some(b)) => plus(a, b),
            (a, b) => a.as_ref().or(b.as_ref()).cloned(),
        };
    }

    /// Whether it leaves the value as it was.
    pub fn is_nothing(&self) -> bool {
        match self.number {
            Some(Amount::Long(number)) => number == 0,
            Some(Amount::Double(number)) => number == 0.0,
            _ => self.adds == 0,
        }
    }

    /// `25`, or `25 adds`.
    pub fn plain(&self) -> String {
        match self.number {
            Some(Amount::Long(number)) => number.to_string(),
            Some(Amount::Double(number)) => double_text(number),
            _ => words::count(self.adds, "add"),
        }
    }

    /// `+25`, `-3`, or `+25 adds`.
    pub fn signed(&self) -> String {
        words::signed(self.plain())
    }
}

/// An amount, and its place in the order in which amounts arrived.
pub type Part = (u64, Amount);

/// Amounts that will count whatever happens next. They are folded as the digits of a counter carry, so it holds a
/// logarithmic number of them, and each is merged a logarithmic number of times.
#[derive(Debug, Default)]
pub struct Pile {
    levels: Vec<Vec<Part>>,
    /// A part is missing, so the sum is unknown.
    spoiled: bool,
}

impl Pile {
    pub fn push(&mut self, measure: &Measure, turn: u64, amount: Option<Amount>) {
        let limit = if measure.is_numeric() { NUMBERS_PER_FOLD } else { OBJECTS_PER_FOLD };
        let mut carry = amount.filter(|_| !self.spoiled).map(|amount| (turn, amount));
        for level in 0.. {
            let Some(part) = carry else {
                *self = Pile { levels: Vec::new(), spoiled: true };
                return;
            };
            if level == self.levels.len() {
                self.levels.push(Vec::new());
            }
            self.levels[level].push(part);
            if self.levels[level].len() < limit {
                return;
            }
            carry = fold(measure, std::mem::take(&mut self.levels[level]));
        }
    }

    /// The sum of the pile and of some more parts.
    pub fn sum_with(&self, measure: &Measure, mut parts: Vec<Part>) -> Option<Amount> {
        if self.spoiled {
            return None;
        }
        parts.extend(self.levels.iter().flatten().cloned());
        fold(measure, parts).map(|(_, sum)| sum)
    }
}

fn fold(measure: &Measure, mut parts: Vec<Part>) -> Option<Part> {
    parts.sort_by_key(|(turn, _)| *turn);
    let first = parts.first().map_or(0, |(turn, _)| *turn);
    let amounts: Vec<Amount> = parts.into_iter().map(|(_, amount)| amount).collect();
    Some((first, measure.sum(&amounts)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pile_holds_few_parts_and_loses_none() {
        let measure = Measure { kind: AccumulatorKind::Long, probe: None };
        let mut pile = Pile::default();
        (1..=100_000).for_each(|n| pile.push(&measure, n, Some(Amount::Long(n as i64))));
        assert!(pile.levels.iter().flatten().count() < 2 * NUMBERS_PER_FOLD);
        assert!(matches!(pile.sum_with(&measure, Vec::new()), Some(Amount::Long(5_000_050_000))));
        pile.push(&measure, 0, None);
        assert!(pile.sum_with(&measure, Vec::new()).is_none());
    }
}
