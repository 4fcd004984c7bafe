//! TimSort, with the JVM's comparisons in the JVM's order. That decides what becomes of equal elements under an order that
//! contradicts itself, as `sortWith(_ >= _)` does, and whether the contradiction is noticed.

use std::ops::Range;

use super::{Order, SHORT};
use crate::runtime::Result;

/// After this many elements in a row from one run, a merge starts to search for how many more there are.
const STREAK: isize = 7;

pub struct Merger<'a, O> {
    items: &'a mut [u32],
    order: &'a mut O,
    /// Sorted, and side by side.
    runs: Vec<Range<usize>>,
    /// Starts as [`STREAK`], and follows how well searching has paid.
    patience: isize,
    merged: Vec<u32>,
}

impl<O: Order> Merger<'_, O> {
    pub fn sort(items: &mut [u32], order: &mut O) -> Result<()> {
        let len = items.len();
        if len < SHORT {
            return first_run(items, order).and_then(|sorted| insert_rest(items, sorted, order));
        }
        let least = len.div_ceil(1 << (len.ilog2() + 1 - SHORT.ilog2()));
        let mut merger = Merger { items, order, runs: Vec::new(), patience: STREAK, merged: Vec::new() };
        let mut start = 0;
        while start < len {
            let sorted = first_run(&mut merger.items[start..], merger.order)?;
            let end = len.min(start + sorted.max(least));
            insert_rest(&mut merger.items[start..end], sorted, merger.order)?;
            merger.runs.push(start..end);
            merger.collapse(false)?;
            start = end;
        }
        merger.collapse(true)
    }

    /// Merges the last runs until each is longer than the next two together, or until one is left.
    fn collapse(&mut self, wholly: bool) -> Result<()> {
        loop {
            let len = |back| self.runs.len().checked_sub(back).map(|index: usize| self.runs[index].len());
            let (Some(last), Some(second)) = (len(1), len(2)) else { return Ok(()) };
            let is_lopsided = len(3)
                .is_some_and(|third| third <= second + last || len(4).is_some_and(|fourth| fourth <= third + second));
            if !wholly && !is_lopsided && second > last {
                return Ok(());
            }
            let goes_deeper = len(3).is_some_and(|third| third < last);
            let index = self.runs.len() - 2 - usize::from(goes_deeper);
            let (first, second) = (self.runs[index].clone(), self.runs.remove(index + 1));
            self.runs[index].end = second.end;
            self.merge(first, second)?;
        }
    }

    fn merge(&mut self, mut first: Range<usize>, mut second: Range<usize>) -> Result<()> {
        first.start += self.place(self.items[second.start], &first, 0, false)?;
        if !first.is_empty() {
            second.end = second.start + self.place(self.items[first.end - 1], &second, 1, true)?;
        }
        if first.is_empty() || second.is_empty() {
            return Ok(());
        }
        let (whole, backwards) = (first.start..second.end, first.len() > second.len());
        let mut runs = [first, second];
        // After the trimming above, one run is known to start the result and the other to end it.
        let (starter, ender) = (usize::from(!backwards), usize::from(backwards));
        self.merged.clear();
        if !self.take(&mut runs, starter, 1, backwards) {
            self.interleave(&mut runs, backwards)?;
            self.patience = self.patience.max(1);
        }
        if runs[ender].is_empty() {
            return Err(self.order.contradiction());
        }
        for side in [starter, ender] {
            let count = runs[side].len();
            self.take(&mut runs, side, count, backwards);
        }
        if backwards {
            self.merged.reverse();
        }
        self.items[whole].copy_from_slice(&self.merged);
        Ok(())
    }

    fn interleave(&mut self, runs: &mut [Range<usize>; 2], backwards: bool) -> Result<()> {
        let next = |items: &[u32], run: &Range<usize>| items[if backwards { run.end - 1 } else { run.start }];
        loop {
            let (mut streak, mut leader) = (0, 0);
            while streak < self.patience.max(1) {
                let second_is_less = self.order.is_less(next(self.items, &runs[1]), next(self.items, &runs[0]))?;
                let side = usize::from(second_is_less != backwards);
                (streak, leader) = (if side == leader { streak + 1 } else { 1 }, side);
                if self.take(runs, side, 1, backwards) {
                    return Ok(());
                }
            }
            while streak >= 0 {
                let mut most = 0;
                for side in [0, 1] {
                    let before = self.place(next(self.items, &runs[1 - side]), &runs[side], side, backwards)?;
                    let count = if backwards { runs[side].len() - before } else { before };
                    most = most.max(count as isize);
                    if self.take(runs, side, count, backwards) || self.take(runs, 1 - side, 1, backwards) {
                        return Ok(());
                    }
                }
                self.patience -= 1;
                streak = most - STREAK;
            }
            self.patience = self.patience.max(0) + 2;
        }
    }

    /// Moves elements of a run to the result, and tells whether the rest needs no comparing.
    #[inline(always)]
    fn take(&mut self, runs: &mut [Range<usize>; 2], side: usize, count: usize, backwards: bool) -> bool {
        let run = &mut runs[side];
        if count == 1 {
            self.merged.extend(if backwards { run.next_back() } else { run.next() }.map(|at| self.items[at]));
        } else if backwards {
            self.merged.extend(self.items[run.end - count..run.end].iter().rev());
            run.end -= count;
        } else {
            self.merged.extend_from_slice(&self.items[run.start..][..count]);
            run.start += count;
        }
        runs[usize::from(backwards)].len() <= 1 || runs[usize::from(!backwards)].is_empty()
    }

    /// How many elements of the first or the second run go before one of the other. It probes in growing leaps from one
    /// end, and then bisects.
    fn place(&mut self, key: u32, run: &Range<usize>, side: usize, from_end: bool) -> Result<usize> {
        let (run, order) = (&self.items[run.clone()], &mut *self.order);
        let mut goes_before = |at: usize| {
            if side == 0 { order.is_less(key, run[at]).map(|it| !it) } else { order.is_greater(key, run[at]) }
        };
        let (mut low, mut high, mut leap) = (0, run.len(), 0);
        while leap < run.len() {
            let at = if from_end { run.len() - 1 - leap } else { leap };
            let is_before = goes_before(at)?;
            if is_before {
                low = at + 1
            } else {
                high = at
            }
            if is_before == from_end {
                break;
            }
            leap = 2 * leap + 1;
        }
        while low < high {
            let middle = low.midpoint(high);
            if goes_before(middle)? { low = middle + 1 } else { high = middle }
        }
        Ok(low)
    }
}

/// The length of the sorted run at the start. One that descends is reversed.
fn first_run(items: &mut [u32], order: &mut impl Order) -> Result<usize> {
    let [first, second, ..] = *items else { return Ok(items.len()) };
    let (descends, mut run) = (order.is_less(second, first)?, 2);
    while run < items.len() && order.is_less(items[run], items[run - 1])? == descends {
        run += 1;
    }
    if descends {
        items[..run].reverse();
    }
    Ok(run)
}

/// Inserts by bisection the elements after those that are sorted.
fn insert_rest(items: &mut [u32], sorted: usize, order: &mut impl Order) -> Result<()> {
    for next in sorted..items.len() {
        let (mut low, mut high) = (0, next);
        while low < high {
            let middle = low.midpoint(high);
            if order.is_less(items[next], items[middle])? { high = middle } else { low = middle + 1 }
        }
        (low..next).rev().for_each(|at| items.swap(at, at + 1));
    }
    Ok(())
}
