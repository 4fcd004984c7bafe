//! Joins and `subtractByKey`. The records of a key stay together, each left value with every right one in turn.

use std::sync::Arc;

use super::buckets::{Scratch, one_by_one, shapes};
use super::group::{Grouped, PIECE};
use crate::engine::{Operation, Partition};
use crate::runtime::pipeline::{Pieces, Pipeline};
use crate::runtime::{Context, Result, Rows, Shape, Value};

/// The position of a value that a key lacks.
const ABSENT: usize = u32::MAX as usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Join {
    Inner,
    Left,
    Right,
    Full,
}

/// The left pairs whose key the right lacks.
pub struct Subtract;

/// A result, as the positions of its key and of its two values.
type Match = [u32; 3];

impl Join {
    /// Whether the left value is an `Option`, and whether the right is.
    fn optional(self) -> [bool; 2] {
        [matches!(self, Join::Right | Join::Full), matches!(self, Join::Left | Join::Full)]
    }
}

/// Of the results, from those of the keys and of each side's values.
fn joined(key: Shape, values: [&Shape; 2], optional: [bool; 2]) -> Shape {
    let [left, right] = [0, 1].map(|side| if optional[side] { Shape::Value } else { values[side].clone() });
    Shape::pair(key, Shape::pair(left, right))
}

impl Operation for Join {
    fn compute(&self, cx: &mut Context, partition: &Partition) -> Result<Pipeline> {
        let (mut scratch, optional) = (Scratch::new(cx), self.optional());
        let sides = scratch.gather(cx, partition)?;
        let (key, values) = shapes(&sides);
        let buckets = scratch.split_by_hash(cx, sides)?;
        one_by_one(cx, joined(key, [&values[0], &values[1]], optional), buckets, move |cx, sides| {
            let grouped = Grouped::of(cx, sides)?;
            let values = [0, 1].map(|side| grouped.sides[side].values.shape());
            let layout = joined(grouped.keys.shape().clone(), values, optional).layout();
            Ok(pieces(grouped, optional, false, move |Grouped { keys, sides }, matches| {
                let options =
                    [0, 1].map(|side| optional[side].then(|| options(&sides[side].values, matches, side + 1)));
                let [left, right] = [0, 1].map(|side| options[side].as_ref().unwrap_or(&sides[side].values).column());
                Rows::assembled(layout, matches.len(), &[keys.column(), left, right], |at, it| matches[at][it] as usize)
            }))
        })
    }
}

impl Operation for Subtract {
    fn compute(&self, cx: &mut Context, partition: &Partition) -> Result<Pipeline> {
        let mut scratch = Scratch::new(cx);
        let sides = scratch.gather(cx, partition)?;
        let (key, values) = shapes(&sides);
        let buckets = scratch.split_by_hash(cx, sides)?;
        one_by_one(cx, Shape::pair(key, values[0].clone()), buckets, |cx, sides| {
            let grouped = Grouped::of(cx, sides)?;
            let layout = Shape::pair(grouped.keys.shape().clone(), grouped.sides[0].values.shape().clone()).layout();
            Ok(pieces(grouped, [false, true], true, move |Grouped { keys, sides }, matches| {
                let columns = [keys.column(), sides[0].values.column()];
                Rows::assembled(layout, matches.len(), &columns, |at, it| matches[at][it] as usize)
            }))
        })
    }
}

/// Multiplies out the values of each key, or of those that are `only_left`. A side that is `optional` and has none gives
/// [`ABSENT`] once.
fn pieces(
    grouped: Grouped,
    optional: [bool; 2],
    only_left: bool,
    results: impl Fn(&Grouped, &mut [Match]) -> Rows + Send + 'static,
) -> Pieces {
    // A key can have more results than fit in memory, so a piece may end between two of its left values.
    let (len, mut key, mut done, mut matches) = (grouped.keys.len(), 0, 0, Vec::new());
    Box::new(move |cx| {
        cx.poll()?;
        matches.clear();
        while key < len && matches.len() < PIECE {
            let [lefts, rights] = [0, 1].map(|side| match grouped.sides[side].of(key) {
                none if none.is_empty() && optional[side] => ABSENT..ABSENT + 1,
                own => own,
            });
            let is_wanted = !rights.is_empty() && (!only_left || rights.start == ABSENT);
            let due = if is_wanted { lefts.start + done..lefts.end } else { 0..0 };
            let result = |left: usize, right: usize| [key as u32, left as u32, right as u32];
            let taken = if rights.len() == 1 {
                matches.extend(due.clone().take(PIECE).map(|left| result(left, rights.start)));
                PIECE
            } else {
                let taken = PIECE.div_ceil(rights.len().max(1));
                due.clone().take(taken).for_each(|left| matches.extend(rights.clone().map(|it| result(left, it))));
                taken
            };
            (key, done) = if taken >= due.len() { (key + 1, 0) } else { (key, done + taken) };
        }
        Ok((!matches.is_empty()).then(|| Arc::new(results(&grouped, &mut matches))))
    })
}

/// An `Option` for each match, whose position in this column it becomes.
fn options(values: &Rows, matches: &mut [Match], column: usize) -> Rows {
    let option = |(found, at): (&mut Match, u32)| {
        let position = std::mem::replace(&mut found[column], at) as usize;
        Value::from((position != ABSENT).then(|| values.get(position)))
    };
    Rows::boxed(matches.iter_mut().zip(0..).map(option).collect())
}
