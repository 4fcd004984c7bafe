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
    /// It is done with the iterator if nothing else refers to that.
    IfUnshared,
    /// For one loop, which may be left early. The iterator must then go on from there.
    Loan,
}

/// Makes the input that is left once this many records have been read.
type Rest = Box<dyn FnOnce(u64) -> Input + Send>;

enum Partition {
    Unread(Pipeline),
    /// Another iterator, which was unread when this step was put on it.
    Extended(Box<dyn Pull>, Step),
    /// With the steps to apply to the rest, and a count of the records that the borrower read.
    Lent(Pipeline, Rest, Arc<Pass>),
    Reading(Box<dyn Pull>),
}

impl Pipeline {
    pub fn into_iterator(self) -> Value {
        let size = self.known_size();
        Iter::of_size(Box::new(Partition::Unread(self)), size).into()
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
    Box::new(Partition::Extended(source, Step { operator, function, pass: cx.pass }))
}

/// A function that reads the iterator itself must find it where the loop has got to, which a compiled loop does not say.
fn reaches_no_iterator(cx: &mut Context, function: &Value) -> bool {
    function.check_serializable(cx).is_ok()
}

impl Partition {
    fn take(&mut self) -> Partition {
        std::mem::replace(self, Partition::Reading(pull_values([])))
    }

    #[cold]
    fn start(&mut self, cx: &mut Context) {
        if let Some(pipeline) = self.hand_over(cx, Handover::IfUnshared) {
            *self = Partition::Unread(pipeline);
        }
        *self = Partition::Reading(match self.take() {
            Partition::Unread(pipeline) => pipeline.read_ahead(cx),
            Partition::Extended(source, step) => Box::new(Lazy::new(source, step)),
            Partition::Lent(steps, rest, read) => {
                Pipeline { input: rest(read.records.load(Relaxed)), ..steps }.read_ahead(cx)
            }
            Partition::Reading(pull) => pull,
        });
    }

    #[inline]
    fn reading(&mut self, cx: &mut Context) -> &mut dyn Pull {
        loop {
            if let Partition::Reading(pull) = self {
                return pull.as_mut();
            }
            self.start(cx);
        }
    }
}

impl Pull for Partition {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Value>> {
        self.reading(cx).next(cx)
    }

    fn has_next(&mut self, cx: &mut Context) -> Result<Option<bool>> {
        self.reading(cx).has_next(cx)
    }

    fn is_planned(&self) -> bool {
        match self {
            Partition::Extended(source, _) => source.is_planned(),
            other => matches!(other, Partition::Unread(_)),
        }
    }

    fn hand_over(&mut self, cx: &mut Context, handover: Handover) -> Option<Pipeline> {
        if let Partition::Extended(source, step) = self {
            let resumable = handover != Handover::Loan || !step.operator.expands();
            let suits = resumable && source.is_planned() && reaches_no_iterator(cx, &step.function);
            let mut pipeline = suits.then(|| source.hand_over(cx, handover))??;
            pipeline.steps.push(step.clone());
            return Some(pipeline);
        }
        let (kept, given) = match self.take() {
            Partition::Unread(pipeline) if handover != Handover::Loan => return Some(pipeline),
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
        stored if let Some(layout) = stored.layout() => {
            let (len, (lent, rest)) = (stored.len(), lend_pieces(stored.into_pieces()));
            let rest = move |read| Input::Pieces(layout, len.map(|len| len - read), rest(read));
            (Input::Pieces(layout, None, lent), Box::new(rest))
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
