//! The order in which `Sorting.quickSort` leaves equal elements: a three-way partition around the middle of three.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::halves::insertion_sort;
use super::{CONTRADICTION, Order};
use crate::runtime::exception::ILLEGAL_ARGUMENT;
use crate::runtime::{Context, Result, Thrown, Value, order};

const SHORT: usize = 16;

/// Tells a tie with one call of the ordering.
pub struct Threeway<'a> {
    pub cx: &'a mut Context,
    pub elements: &'a [Value],
    pub ordering: &'a Value,
}

impl Threeway<'_> {
    fn compare(&mut self, a: u32, b: u32) -> Result<Ordering> {
        self.cx.poll()?;
        order::compare(self.cx, self.ordering, &self.elements[a as usize], &self.elements[b as usize])
    }
}

impl Order for Threeway<'_> {
    fn is_less(&mut self, a: u32, b: u32) -> Result<bool> {
        self.compare(a, b).map(Ordering::is_lt)
    }

    fn is_greater(&mut self, a: u32, b: u32) -> Result<bool> {
        self.compare(a, b).map(Ordering::is_gt)
    }

    fn contradiction(&self) -> Thrown {
        ILLEGAL_ARGUMENT.throw(self.cx, CONTRADICTION)
    }
}

pub fn sort(mut items: &mut [u32], order: &mut Threeway) -> Result<()> {
    while items.len() >= SHORT {
        let ties = partition(items, order)?;
        let (low, rest) = items.split_at_mut(ties.start);
        let high = &mut rest[ties.len()..];
        let (shorter, longer) = if low.len() < high.len() { (low, high) } else { (high, low) };
        sort(shorter, order)?;
        items = longer;
    }
    insertion_sort(items, order)
}

fn pivot(items: &[u32], order: &mut Threeway) -> Result<usize> {
    let (middle, last) = (items.len() / 2, items.len() - 1);
    let rises = !order.is_greater(items[0], items[last])?;
    if rises != order.is_less(items[0], items[middle])? {
        return Ok(0);
    }
    let end = order.compare(items[last], items[middle])?;
    Ok(if end == if rises { Less } else { Greater } { last } else { middle })
}

/// Gives the places of the pivot and its equals. The unread elements lie on both sides of them, until the ends meet them.
fn partition(items: &mut [u32], order: &mut Threeway) -> Result<std::ops::Range<usize>> {
    let middle = items.len() / 2;
    items.swap(pivot(items, order)?, middle);
    let (pivot, mut ties, mut low, mut high) = (items[middle], middle..middle + 1, 0, items.len());
    while low < ties.start {
        match order.compare(items[low], pivot)? {
            Less => low += 1,
            Equal => {
                ties.start -= 1;
                items.swap(low, ties.start);
            }
            Greater if high > ties.end => {
                high -= 1;
                items.swap(low, high);
            }
            Greater => {
                (ties, high) = (ties.start - 1..ties.end - 1, high - 1);
                items.swap(low, ties.start);
                items.swap(ties.start, ties.end);
            }
        }
    }
    while high > ties.end {
        match order.compare(items[high - 1], pivot)? {
            Greater => high -= 1,
            Equal => {
                items.swap(high - 1, ties.end);
                ties.end += 1;
            }
            Less => {
                items.swap(high - 1, ties.end);
                items.swap(ties.end, ties.start);
                ties = ties.start + 1..ties.end + 1;
            }
        }
    }
    Ok(ties)
}
