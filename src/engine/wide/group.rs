//! `groupByKey` and `cogroup`, and the grouping that joins are made from.

use std::sync::Arc;

use super::buckets::{Scratch, Sides, one_by_one, pair, shapes};
use crate::engine::store::Chunk;
use crate::engine::{Operation, Partition};
use crate::runtime::collections::compact_buffer;
use crate::runtime::pipeline::{Pieces, Pipeline};
use crate::runtime::{Context, Groups, Result, Rows, Shape, Value, tuple_class};

/// Results are made this many at a time, so that they are still in the processor's cache when they are read.
pub const PIECE: usize = 4096;

/// The pairs of some sides, by key. Keys are in the order in which they first came, and so are the values of each.
pub struct Grouped {
    pub keys: Rows,
    pub sides: Vec<Side>,
}

pub struct Side {
    pub values: Rows,
    /// The positions of the values, key after key.
    positions: Vec<u32>,
    /// Where each key's positions end.
    ends: Vec<u32>,
}

impl Grouped {
    pub fn of(cx: &mut Context, sides: Sides) -> Result<Grouped> {
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        for side in sides {
            let pairs = Chunk::concat(cx, &side)?;
            keys.push(pairs.keys(cx)?);
            values.push(pairs.values(cx)?);
        }
        let Groups { keys, ids } = Groups::of(cx, &keys.iter().collect::<Vec<_>>())?;
        let sides = values.into_iter().zip(ids).map(|(values, ids)| Side::new(values, &ids, keys.len())).collect();
        Ok(Grouped { keys, sides })
    }
}

impl Side {
    fn new(values: Rows, ids: &[u32], keys: usize) -> Side {
        let mut ends = vec![0; keys];
        ids.iter().for_each(|&id| ends[id as usize] += 1);
        // From counts to starts. Placing the values then moves each to its end.
        ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let mut positions = vec![0; ids.len()];
        for (position, &id) in ids.iter().enumerate() {
            positions[ends[id as usize] as usize] = position as u32;
            ends[id as usize] += 1;
        }
        Side { values, positions, ends }
    }

    /// The positions of a key's values.
    #[inline]
    pub fn of(&self, key: usize) -> &[u32] {
        let start = key.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.positions[start as usize..self.ends[key] as usize]
    }

    fn buffer(&self, key: usize) -> Value {
        compact_buffer(self.of(key).iter().map(|&at| self.values.get(at as usize)).collect())
    }
}

/// Pairs each key with its values, or, for several parents, with a tuple of its values in each.
pub struct Group;

impl Operation for Group {
    fn compute(&self, cx: &mut Context, partition: &Partition) -> Result<Pipeline> {
        let mut scratch = Scratch::new(cx);
        let sides = scratch.gather(cx, partition)?;
        let groups = match sides.len() {
            1 => Shape::Value,
            count => Shape::Record(tuple_class(count), vec![Shape::Value; count]),
        };
        let shape = pair(shapes(&sides).0, groups.clone());
        let buckets = scratch.split_by_hash(cx, sides)?;
        one_by_one(cx, shape, buckets, move |cx, sides| Ok(pieces(Grouped::of(cx, sides)?, &groups)))
    }
}

fn pieces(Grouped { keys, sides }: Grouped, groups: &Shape) -> Pieces {
    let (layout, mut next) = (groups.layout(), 0);
    Box::new(move |_| {
        let (start, mut groups, mut values) = (next, Rows::new(layout), 0);
        while next < keys.len() && values < PIECE {
            groups.push(&match &sides[..] {
                [only] => only.buffer(next),
                all => Value::tuple(all.iter().map(|side| side.buffer(next))),
            });
            values += sides.iter().map(|side| side.of(next).len()).sum::<usize>();
            next += 1;
        }
        Ok((start < next).then(|| Arc::new(Rows::zip([keys.slice(start..next), groups]))))
    })
}
