//! `groupByKey` and `cogroup`, and the grouping that joins are made from.

use std::ops::Range;
use std::sync::Arc;

use super::buckets::{Scratch, Sides, one_by_one, shapes};
use crate::engine::store::Chunk;
use crate::engine::{Operation, Partition};
use crate::runtime::collections::{compact_buffer, room_for};
use crate::runtime::pipeline::{Pieces, Pipeline};
use crate::runtime::{Column, Context, Groups, Layout, Result, Rows, Shape, Value, tuple_class};

/// Results are made this many at a time, so that they are still in the processor's cache when they are read.
pub const PIECE: usize = 1024;

/// The objects of so many values are asked for before they are needed.
const FETCHED: usize = 64;

/// The pairs of some sides, by key. Keys are in the order in which they first came, and so are the values of each.
pub struct Grouped {
    pub keys: Rows,
    pub sides: Vec<Side>,
}

pub struct Side {
    /// Key after key.
    pub values: Rows,
    /// Where each key's values end.
    ends: Vec<u32>,
}

impl Grouped {
    pub fn of(cx: &mut Context, sides: Sides) -> Result<Grouped> {
        let sides = sides.iter().map(|side| Chunk::load_alike(cx, side)).collect::<Result<Vec<_>>>()?;
        let keys: Vec<Vec<Column>> = sides.iter().map(|side| side.iter().map(|it| it.keys()).collect()).collect();
        let Groups { keys, ids } = Groups::of(cx, &keys)?;
        let side = |(pairs, ids): (Vec<Arc<Rows>>, Vec<u32>)| {
            let values: Vec<Column> = pairs.iter().map(|pairs| pairs.values()).collect();
            let layout = Layout::common(values.iter().map(|column| (column.layout(), column.len())));
            let (values, ends) = Rows::grouped(layout, &values, &ids, keys.len());
            Side { values, ends }
        };
        Ok(Grouped { sides: sides.into_iter().zip(ids).map(side).collect(), keys })
    }
}

impl Side {
    /// The positions of a key's values.
    #[inline]
    pub fn of(&self, key: usize) -> Range<usize> {
        key.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[key] as usize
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
        let (shape, groups) = (Shape::pair(shapes(&sides).0, groups.clone()), groups.layout());
        let buckets = scratch.split_by_hash(cx, sides)?;
        one_by_one(cx, shape, buckets, move |cx, sides| Ok(pieces(Grouped::of(cx, sides)?, groups)))
    }
}

#[inline]
fn buffer(values: Column) -> Value {
    let mut elements = room_for(values.len());
    elements.extend(values.iter());
    compact_buffer(elements)
}

fn pieces(Grouped { keys, sides }: Grouped, groups: &'static Layout) -> Pieces {
    let (len, empty, mut next) = (keys.len(), compact_buffer(Vec::new()), 0);
    let mut fetched = vec![0; sides.len()];
    Box::new(move |_| {
        let (start, mut buffers, mut values) = (next, Vec::<Value>::new(), 0);
        while next < len && values < PIECE {
            for (side, fetched) in sides.iter().zip(&mut fetched) {
                let own = side.of(next);
                values += own.len();
                if own.end > *fetched && !side.values.layout().is_primitive() {
                    let ahead = side.values.len().min(own.end + FETCHED);
                    side.values.column().part(ahead.saturating_sub(2 * FETCHED).max(*fetched)..ahead).prefetch();
                    *fetched = ahead;
                }
                buffers.push(if own.is_empty() { empty.clone() } else { buffer(side.values.column().part(own)) });
            }
            next += 1;
        }
        let piece = || Rows::keyed(keys.column().part(start..next), groups, buffers);
        Ok((start < next).then(piece).map(Arc::new))
    })
}
