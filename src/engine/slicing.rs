//! Cutting a sequence into even slices, and a partitioned RDD into fewer partitions.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::runtime::random::{Bits, JavaRandom};

/// The positions in slice `index` of `slices`.
pub fn slice(len: u64, slices: usize, index: usize) -> Range<u64> {
    let start = |index: usize| (index as u128 * u128::from(len) / slices as u128) as u64;
    start(index)..start(index + 1)
}

/// The parent's partitions that make up each of `coalesce`'s. `located` says which of them Spark knows a place for:
/// it then balances the groups by lot instead of joining neighbours.
pub fn coalesce(located: &[bool], wanted: usize) -> Vec<Vec<usize>> {
    let (total, count) = (located.len(), wanted.min(located.len()));
    let (placed, unplaced): (Vec<usize>, Vec<usize>) = (0..total).partition(|&partition| located[partition]);
    if placed.is_empty() {
        return (0..count).map(|group| slice(total as u64, count, group).map(|it| it as usize).collect()).collect();
    }
    let mut random = JavaRandom::new(7919);
    let mut draw = |bound: usize| random.next_below(bound as i32) as usize;
    let mut free = vec![true; total];
    let mut claim = |partition: &usize| std::mem::take(&mut free[*partition]);

    let seeds = (0..count).map(|group| placed[if group == 0 { 0 } else { draw(placed.len()) }]);
    let mut groups: Vec<Vec<usize>> = seeds.map(|seed| Some(seed).into_iter().filter(&mut claim).collect()).collect();
    let mut candidates = placed.iter().chain(&unplaced).copied();
    for group in groups.iter_mut().filter(|group| group.is_empty()) {
        group.extend(candidates.find(&mut claim));
    }
    let mut by_size: BTreeSet<(usize, usize)> = groups.iter().map(Vec::len).zip(0..).collect();
    for partition in (0..total).filter(claim) {
        let (first, second) = (draw(count), draw(count));
        let drawn = if groups[first].len() < groups[second].len() { first } else { second };
        let smallest = by_size.first().map_or(drawn, |(_, group)| *group);
        let balanced = !located[partition] || groups[drawn].len() + total / 10 <= groups[smallest].len();
        let chosen = if balanced { drawn } else { smallest };
        by_size.remove(&(groups[chosen].len(), chosen));
        groups[chosen].push(partition);
        by_size.insert((groups[chosen].len(), chosen));
    }
    groups
}
