//! Joins and `subtractByKey`. The records of a key stay together, each left value with every right one in turn.

use std::sync::Arc;

use super::buckets::{Scratch, one_by_one, pair, shapes};
use super::group::{Grouped, PIECE};
use crate::engine::{Operation, Partition};
use crate::runtime::pipeline::{Pieces, Pipeline};
use crate::runtime::{Context, Result, Rows, Shape, Value};

/// The position of a value that a key lacks.
const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Join {
    Inner,
    Left,
    Right,
    Full,
}

/// The left pairs whose key the right lacks.
pub struct Subtract;

/// Some results, as the positions of their keys and of their two values.
#[derive(Default)]
struct Matches {
    keys: Vec<u32>,
    left: Vec<u32>,
    right: Vec<u32>,
}

impl Join {
    /// Whether the left value is an `Option`, and whether the right is.
    fn optional(self) -> [bool; 2] {
        [matches!(self, Join::Right | Join::Full), matches!(self, Join::Left | Join::Full)]
    }
}

impl Operation for Join {
    fn compute(&self, cx: &mut Context, partition: &Partition) -> Result<Pipeline> {
        let (mut scratch, optional) = (Scratch::new(cx), self.optional());
        let sides = scratch.gather(cx, partition)?;
        let (key, values) = shapes(&sides);
        let [left, right] = [0, 1].map(|side| if optional[side] { Shape::Value } else { values[side].clone() });
        let buckets = scratch.split_by_hash(cx, sides)?;
        one_by_one(cx, pair(key, pair(left, right)), buckets, move |cx, sides| {
            Ok(pieces(
                Grouped::of(cx, sides)?,
                optional,
                |_| true,
                move |grouped, matches| {
                    let left = column(&grouped.sides[0].values, &matches.left, optional[0]);
                    let right = column(&grouped.sides[1].values, &matches.right, optional[1]);
                    Rows::zip([left, right])
                },
            ))
        })
    }
}

impl Operation for Subtract {
    fn compute(&self, cx: &mut Context, partition: &Partition) -> Result<Pipeline> {
        let mut scratch = Scratch::new(cx);
        let sides = scratch.gather(cx, partition)?;
        let (key, values) = shapes(&sides);
        let buckets = scratch.split_by_hash(cx, sides)?;
        one_by_one(cx, pair(key, values[0].clone()), buckets, |cx, sides| {
            let left = |grouped: &Grouped, matches: &Matches| grouped.sides[0].values.gather(&matches.left);
            Ok(pieces(Grouped::of(cx, sides)?, [false, true], <[u32]>::is_empty, left))
        })
    }
}

/// Multiplies out the values of each key whose right ones are `wanted`. A side that is `optional` and has none gives
/// [`ABSENT`] once. `values` makes the second element of each result.
fn pieces(
    grouped: Grouped,
    optional: [bool; 2],
    wanted: impl Fn(&[u32]) -> bool + Send + 'static,
    values: impl Fn(&Grouped, &Matches) -> Rows + Send + 'static,
) -> Pieces {
    // A key can have more results than fit in memory, so a piece may end between two of its left values.
    let (mut key, mut done) = (0, 0);
    Box::new(move |cx| {
        cx.poll()?;
        let mut matches = Matches::default();
        while key < grouped.keys.len() && matches.keys.len() < PIECE {
            let [lefts, rights] = [0, 1].map(|side| match grouped.sides[side].of(key) {
                [] if optional[side] => &[ABSENT][..],
                own => own,
            });
            let lefts = if wanted(grouped.sides[1].of(key)) { lefts } else { &[] };
            while done < lefts.len() && matches.keys.len() < PIECE {
                for &right in rights {
                    matches.keys.push(key as u32);
                    matches.left.push(lefts[done]);
                    matches.right.push(right);
                }
                done += 1;
            }
            if done == lefts.len() {
                (key, done) = (key + 1, 0);
            }
        }
        let piece = || Arc::new(Rows::zip([grouped.keys.gather(&matches.keys), values(&grouped, &matches)]));
        Ok((!matches.keys.is_empty()).then(piece))
    })
}

fn column(values: &Rows, positions: &[u32], optional: bool) -> Rows {
    if !optional {
        return values.gather(positions);
    }
    let mut options = Rows::new(Shape::Value.layout());
    positions.iter().for_each(|&at| options.push(&Value::from((at != ABSENT).then(|| values.get(at as usize)))));
    options
}
