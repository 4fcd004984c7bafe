//! A partition as the `Iterator` that `mapPartitions` hands out. Until it is read it remains a pipeline, which its `map`,
//! `filter` and `flatMap` extend, so that the loop that finally reads it can still be compiled whole.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use super::lazy::Lazy;
use super::{Input, Pass, Pieces, Pipeline, Step};
use crate::runtime::kernel::Operator;
use crate::runtime::{Context, Iter, Pull, Result, Rows, Value, pull_values};

/// Why a [`Pull`] is asked for its pipeline.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Handover {
    /// The program is done with the iterator.
    Final,
    /// For one loop, which may be left early. The iterator must then go on from there.
    Loan,
}

/// Makes the input that is left once this many records have been read.
type Rest = Box<dyn FnOnce(u64) -> Input + Send>;

enum Partition {
    Unread(Pipeline),
    /// With the steps to apply to the rest, and a count of the records that the borrower read.
    Lent(Pipeline, Rest, Arc<Pass>),
    Reading(Box<dyn Pull>),
}

impl Pipeline {
    pub fn into_iterator(self) -> Value {
        Iter::new(Box::new(Partition::Unread(self))).into()
    }

    /// The elements of a partition's iterator, for a loop that calls these functions.
    #[inline]
    pub fn borrowed(cx: &mut Context, iterator: &Value, functions: &[&Value]) -> Option<Pipeline> {
        let iterator = iterator.as_native::<Iter>().filter(|iterator| iterator.is_planned())?;
        functions
            .iter()
            .all(|function| reaches_no_iterator(cx, function))
            .then(|| iterator.hand_over(cx, Handover::Loan))?
    }
}

/// An iterator's `map`, `filter` or `flatMap`, for a source that [is planned](Pull::is_planned).
pub fn planned_step(cx: &Context, source: Box<dyn Pull>, operator: Operator, function: Value) -> Box<dyn Pull> {
    Box::new(Lazy::new(source, Step { operator, function, pass: cx.pass }))
}

/// A function that reads the iterator itself must find it where the loop has got to, which a compiled loop does not say.
pub(super) fn reaches_no_iterator(cx: &mut Context, function: &Value) -> bool {
    function.check_serializable(cx).is_ok()
}

impl Partition {
    fn take(&mut self) -> Partition {
        std::mem::replace(self, Partition::Reading(pull_values([])))
    }

    #[cold]
    fn start(&mut self) {
        *self = Partition::Reading(match self.take() {
            Partition::Unread(pipeline) => pipeline.into_pull(),
            Partition::Lent(steps, rest, read) => {
                Pipeline { input: rest(read.records.load(Relaxed)), ..steps }.into_pull()
            }
            Partition::Reading(pull) => pull,
        });
    }

    #[inline]
    fn reading(&mut self) -> &mut dyn Pull {
        loop {
            if let Partition::Reading(pull) = self {
                return pull.as_mut();
            }
            self.start();
        }
    }
}

impl Pull for Partition {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Value>> {
        self.reading().next(cx)
    }

    fn has_next(&mut self, cx: &mut Context) -> Result<Option<bool>> {
        self.reading().has_next(cx)
    }

    fn is_planned(&self) -> bool {
        matches!(self, Partition::Unread(_))
    }

    fn hand_over(&mut self, _: &mut Context, handover: Handover) -> Option<Pipeline> {
        let (kept, given) = match self.take() {
            Partition::Unread(pipeline) if handover == Handover::Final => return Some(pipeline),
            Partition::Unread(pipeline) => lend(pipeline),
            started => (started, None),
        };
        *self = kept;
        given
    }
}

fn lend(Pipeline { input, steps, mut observers }: Pipeline) -> (Partition, Option<Pipeline>) {
    let (input, rest): (Input, Rest) = match input {
        input if steps.iter().any(|step| step.operator.expands()) => {
            return (Partition::Unread(Pipeline { input, steps, observers }), None);
        }
        Input::Range { kind, start, step, len } => {
            let from = move |read: u64| Input::Range {
                kind,
                start: start.wrapping_add(step.wrapping_mul(read as i64)),
                step,
                len: len - read,
            };
            (from(0), Box::new(from))
        }
        Input::Rows(blocks) => {
            let layout = Rows::common_layout(blocks.iter().map(Arc::as_ref));
            return lend(Pipeline { input: Input::Pieces(layout, super::pieces_of(blocks)), steps, observers });
        }
        Input::Pieces(layout, pieces) => {
            let (lent, rest) = lend_pieces(pieces);
            (Input::Pieces(layout, lent), Box::new(move |read| Input::Pieces(layout, rest(read))))
        }
        input => return (Partition::Unread(Pipeline { input, steps, observers }), None),
    };
    let kept = Pipeline { input: Input::Rows(Vec::new()), steps: steps.clone(), observers: observers.clone() };
    let read = Pass::new(0);
    observers.insert(0, (0, read.clone()));
    (Partition::Lent(kept, rest, read), Some(Pipeline { input, steps, observers }))
}

/// The same pieces, and a way to get what is left of them after some number of records.
fn lend_pieces(pieces: Pieces) -> (Pieces, impl FnOnce(u64) -> Pieces + Send) {
    struct Progress {
        pieces: Pieces,
        latest: Option<Arc<Rows>>,
        /// The records in all the pieces given so far.
        given: u64,
    }
    let shared = Arc::new(Mutex::new(Progress { pieces, latest: None, given: 0 }));
    let borrower = shared.clone();
    let lent = move |cx: &mut Context| {
        let mut progress = borrower.lock();
        progress.latest = (progress.pieces)(cx)?;
        progress.given += progress.latest.as_ref().map_or(0, |rows| rows.len() as u64);
        Ok(progress.latest.clone())
    };
    let rest = move |read: u64| -> Pieces {
        let (latest, unread) = {
            let mut progress = shared.lock();
            (progress.latest.take(), (progress.given - read) as usize)
        };
        let mut unread = latest.map(|rows| Arc::new(rows.slice(rows.len() - unread..rows.len())));
        Box::new(move |cx| unread.take().map_or_else(|| (shared.lock().pieces)(cx), |rows| Ok(Some(rows))))
    };
    (Box::new(lent), rest)
}
