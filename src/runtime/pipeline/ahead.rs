//! Reading a partition a record at a time, while its first steps run ahead in a compiled loop. They must be pure, so that
//! the program cannot tell.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::lazy::layered;
use super::{Input, MIN_BATCHED, Pass, Pieces, Pipeline, Step};
use crate::runtime::collections::stages::Peeking;
use crate::runtime::kernel::Operator;
use crate::runtime::{Context, Pull, Result, Rows, Shape, Thrown, Value};

const BATCH: usize = 1024;

/// So many records are computed only as they are asked for. A reader that stops sooner compiles no loop, and its passes
/// count just what it read.
const UNHURRIED: usize = 4 * BATCH;

struct Ahead {
    rest: Rest,
    /// The records that are still in `rest`, if that is known.
    left: Option<u64>,
    steps: Vec<Step>,
    observers: Vec<(usize, Arc<Pass>)>,
    unhurried: usize,
    /// The records that were computed ahead, and those of them that have not been read.
    ready: Rows,
    unread: Range<usize>,
    /// Set while a batch is computed a record at a time instead.
    lazy: Option<Box<dyn Pull>>,
}

enum Rest {
    Range(Input),
    /// With the latest piece, and how much of it is used.
    Pieces(Pieces, Arc<Rows>, usize),
}

impl Pipeline {
    /// As [`Pipeline::into_pull`], for a reader that is likely to read all.
    pub(super) fn read_ahead(mut self, cx: &Context) -> Box<dyn Pull> {
        let Some(pure) = self.steps_ahead(cx) else { return self.into_pull() };
        let (steps, observers) = self.split_off(pure);
        let left = self.input.len().filter(|_| self.steps.iter().all(|step| step.operator == Operator::Map));
        layered(Box::new(Ahead::new(self, UNHURRIED)), left, steps, observers)
    }

    /// Pairs of the records at the same position. `unequal` is thrown when one side ends before the other.
    pub fn zip(cx: &Context, sides: [Pipeline; 2], unequal: Unequal) -> Pipeline {
        if sides.iter().any(|side| side.input.len().is_none() || side.steps_ahead(cx) != Some(side.steps.len())) {
            let [left, right] = sides.map(|side| Peeking::new(side.read_ahead(cx)));
            return Pipeline::new(Input::Pull(Box::new(Zipped { left, right, unequal })));
        }
        let [mut left, mut right] = sides.map(|side| Ahead::new(side, 0));
        Pipeline::new(Input::Chain(Box::new(move |cx| {
            let pairs = match left.fill(cx)?.min(right.fill(cx)?) {
                0 => next_pair(cx, &mut left, &mut right, unequal)?.map(|pair| Rows::from_values(&[pair])),
                count => {
                    let parts = [&left, &right]
                        .map(|side| side.ready.column().part(side.unread.start..side.unread.start + count));
                    let pairs = Rows::zip(parts);
                    [&mut left, &mut right].into_iter().for_each(|side| side.advance(count));
                    Some(pairs)
                }
            };
            Ok(pairs.map(|pairs| Pipeline::new(Input::Rows(vec![Arc::new(pairs)]))))
        })))
    }

    /// How many steps may run ahead. `None` if the input cannot be read ahead, or is too short to repay it.
    fn steps_ahead(&self, cx: &Context) -> Option<usize> {
        let is_pure = |step: &&Step| !step.operator.expands() && cx.shared().fuser.is_pure(cx, &step.function);
        let suits = !matches!(self.input, Input::Pull(_) | Input::Chain(_));
        (suits && self.input.len().is_none_or(|len| len >= MIN_BATCHED))
            .then(|| self.steps.iter().take_while(is_pure).count())
    }
}

type Unequal = fn(&Context) -> Thrown;

struct Zipped {
    left: Peeking,
    right: Peeking,
    unequal: Unequal,
}

impl Pull for Zipped {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Value>> {
        next_pair(cx, &mut self.left, &mut self.right, self.unequal)
    }

    fn has_next(&mut self, cx: &mut Context) -> Result<Option<bool>> {
        let more = self.left.has_next(cx)?;
        if more == self.right.has_next(cx)? { Ok(Some(more)) } else { Err((self.unequal)(cx)) }
    }
}

fn next_pair<P: Pull>(cx: &mut Context, left: &mut P, right: &mut P, unequal: Unequal) -> Result<Option<Value>> {
    match (left.next(cx)?, right.next(cx)?) {
        (Some(left), Some(right)) => Ok(Some(Value::pair(left, right))),
        (None, None) => Ok(None),
        _ => Err(unequal(cx)),
    }
}

impl Ahead {
    fn new(Pipeline { input, steps, observers }: Pipeline, unhurried: usize) -> Ahead {
        let (left, ready) = (input.len(), Rows::new(Shape::Value.layout()));
        let rest = match input {
            range @ Input::Range { .. } => Rest::Range(range),
            stored => Rest::Pieces(stored.into_pieces(), Arc::new(ready.clone()), 0),
        };
        Ahead { rest, left, steps, observers, unhurried, ready, unread: 0..0, lazy: None }
    }

    /// Starts the next batch if the last is used up. Gives how many records are ready: none at the end, and none while
    /// `lazy` is set.
    #[inline]
    fn fill(&mut self, cx: &mut Context) -> Result<usize> {
        while self.unread.is_empty() && self.lazy.is_none() && self.start_batch(cx)? {}
        Ok(self.unread.len())
    }

    #[inline(never)]
    fn start_batch(&mut self, cx: &mut Context) -> Result<bool> {
        let batch = self.rest.next_batch(cx)?;
        self.observers.iter().for_each(|(_, pass)| pass.report(0, batch.is_none()));
        let Some([input, again]) = batch else { return Ok(false) };
        let (len, left) = (input.len().unwrap_or(0), self.left);
        self.left = left.map(|left| left - len);
        let (steps, observers) = (self.steps.clone(), self.observers.clone());
        if self.unhurried == 0 {
            let before: Vec<u64> = observers.iter().map(|(_, pass)| pass.records.load(Relaxed)).collect();
            match (Pipeline { input, steps: steps.clone(), observers: observers.clone() }).store(cx, false) {
                Ok(ready) => {
                    observers.iter().for_each(|(_, pass)| pass.report(0, false));
                    (self.unread, self.ready) = (0..ready.len(), ready);
                    return Ok(true);
                }
                // It must be thrown when its record is asked for, and no sooner.
                Err(Thrown::Exception(_)) => {
                    observers.iter().zip(before).for_each(|((_, pass), records)| pass.records.store(records, Relaxed));
                }
                Err(other) => return Err(other),
            }
        }
        self.unhurried = self.unhurried.saturating_sub(len as usize);
        self.lazy = Some(layered(again.into_pull(), left, steps, observers));
        Ok(true)
    }

    /// Counts some of the ready records as read.
    #[inline]
    fn advance(&mut self, count: usize) {
        self.unread.start += count;
        if self.unread.is_empty() && self.left == Some(0) {
            let maps = self.steps.iter().take_while(|step| step.operator == Operator::Map).count();
            self.observers.iter().for_each(|(before, pass)| pass.report(0, *before <= maps));
        }
    }
}

impl Pull for Ahead {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Value>> {
        loop {
            if self.fill(cx)? > 0 {
                self.advance(1);
                return Ok(Some(self.ready.get(self.unread.start - 1)));
            }
            let Some(lazy) = &mut self.lazy else { return Ok(None) };
            match lazy.next(cx)? {
                None => self.lazy = None,
                record => return Ok(record),
            }
        }
    }

    fn has_next(&mut self, cx: &mut Context) -> Result<Option<bool>> {
        loop {
            let ready = self.fill(cx)?;
            let Some(lazy) = &mut self.lazy else { return Ok(Some(ready > 0)) };
            match lazy.has_next(cx)? {
                Some(false) => self.lazy = None,
                known => return Ok(known),
            }
        }
    }
}

impl Rest {
    /// The next few records, twice.
    fn next_batch(&mut self, cx: &mut Context) -> Result<Option<[Input; 2]>> {
        cx.poll()?;
        match self {
            Rest::Range(Input::Range { kind, start, step, len: left @ 1.. }) => {
                let len = (*left).min(BATCH as u64);
                let batch = [(); 2].map(|()| Input::Range { kind: *kind, start: *start, step: *step, len });
                (*start, *left) = (start.wrapping_add(step.wrapping_mul(len as i64)), *left - len);
                Ok(Some(batch))
            }
            Rest::Range(_) => Ok(None),
            Rest::Pieces(pieces, latest, used) => {
                while *used == latest.len() {
                    let Some(piece) = pieces(cx)? else { return Ok(None) };
                    (*latest, *used) = (piece, 0);
                }
                let batch = Arc::new(latest.slice(*used..latest.len().min(*used + BATCH)));
                *used += batch.len();
                Ok(Some([batch.clone(), batch].map(|batch| Input::Rows(vec![batch]))))
            }
        }
    }
}
