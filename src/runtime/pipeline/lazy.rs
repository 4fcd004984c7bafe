//! A pipeline as an iterator, for whatever reads it a record at a time.

use std::sync::Arc;

use super::{Input, Pass, Pipeline, Step, chain};
use crate::runtime::collections::stages::Peeking;
use crate::runtime::kernel::Operator;
use crate::runtime::{Context, Pull, Result, Rows, Value, pull_fn, pull_primitives};

impl Pipeline {
    /// Computes each record only when it is asked for.
    pub fn into_pull(self) -> Box<dyn Pull> {
        let left = self.input.len();
        layered(self.input.into_pull(), left, self.steps, self.observers)
    }
}

impl Input {
    pub(super) fn into_pull(self) -> Box<dyn Pull> {
        match self {
            Input::Pull(pull) => pull,
            Input::Chain(links) => chain::pull(links),
            Input::Range { kind, start, step, len } => pull_primitives(
                (0..len).map(move |n| Value::scalar(kind, start.wrapping_add(step.wrapping_mul(n as i64)) as u64)),
            ),
            stored => {
                let (mut pieces, mut current) = (stored.into_pieces(), None);
                pull_fn(move |cx| {
                    loop {
                        if let Some(record) = current.as_mut().and_then(Iterator::next) {
                            return Ok(Some(record));
                        }
                        let Some(rows) = pieces(cx)? else { return Ok(None) };
                        current = Some(records(rows));
                    }
                })
            }
        }
    }
}

/// Puts steps and their observers on a source, which has `left` records if that is known.
pub(super) fn layered(
    mut pull: Box<dyn Pull>,
    mut left: Option<u64>,
    steps: Vec<Step>,
    observers: Vec<(usize, Arc<Pass>)>,
) -> Box<dyn Pull> {
    let (mut steps, mut observers) = (steps.into_iter(), observers.into_iter().peekable());
    for position in 0.. {
        while let Some((_, pass)) = observers.next_if(|(before, _)| *before == position) {
            pull = Box::new(Observed { source: pull, pass, left });
        }
        let Some(step) = steps.next() else { break };
        left = left.filter(|_| step.operator == Operator::Map);
        pull = Box::new(Lazy::new(pull, step));
    }
    pull
}

fn records(rows: Arc<Rows>) -> impl Iterator<Item = Value> {
    (0..rows.len()).map(move |n| rows.get(n))
}

struct Observed {
    source: Box<dyn Pull>,
    pass: Arc<Pass>,
    /// The records to come, if that is known. The pass is then finished with the last, whether or not more are asked for.
    left: Option<u64>,
}

impl Pull for Observed {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Value>> {
        let next = self.source.next(cx)?;
        self.left = self.left.map(|left| left.saturating_sub(1));
        self.pass.report(next.is_some().into(), next.is_none() || self.left == Some(0));
        Ok(next)
    }

    fn has_next(&mut self, cx: &mut Context) -> Result<Option<bool>> {
        let known = self.source.has_next(cx)?;
        self.pass.report(0, known == Some(false));
        Ok(known)
    }
}

pub(super) struct Lazy {
    source: Box<dyn Pull>,
    step: Step,
    /// A record that `hasNext` took from the source for a `map`, whose function has not run yet.
    peeked: Option<Value>,
    /// What is left of a `flatMap`'s last result, and for `flatMapValues` its key.
    inner: Option<(Peeking, Option<Value>)>,
}

impl Lazy {
    pub fn new(source: Box<dyn Pull>, step: Step) -> Lazy {
        Lazy { source, step, peeked: None, inner: None }
    }

    /// Applies the function to the source's next record. The outer `None` is the end; the inner one, no result yet.
    #[inline]
    fn advance(&mut self, cx: &mut Context) -> Result<Option<Option<Value>>> {
        let Step { operator, function, pass } = &self.step;
        let Some(record) = self.peeked.take().map_or_else(|| self.source.next(cx), |peeked| Ok(Some(peeked)))? else {
            return Ok(None);
        };
        let (key, argument) = match operator {
            Operator::FlatMapValues => {
                record.get::<(&Value, &Value)>(cx).map(|(key, value)| (Some(key.clone()), value))?
            }
            _ => (None, &record),
        };
        let result = cx.in_pass(*pass, |cx| function.apply(cx, [argument]))?;
        Ok(Some(match operator {
            Operator::Map => Some(result),
            Operator::Filter => result.get::<bool>(cx)?.then_some(record),
            Operator::FlatMap | Operator::FlatMapValues => {
                self.inner = Some((Peeking::new(result.iterate(cx)?), key));
                None
            }
        }))
    }

    /// Goes on to a result of a `flatMap` that has an element left, and gives whether there is one.
    fn find_inner(&mut self, cx: &mut Context) -> Result<bool> {
        loop {
            if let Some((inner, _)) = &mut self.inner
                && cx.in_pass(self.step.pass, |cx| inner.has_next(cx))?
            {
                return Ok(true);
            }
            if self.advance(cx)?.is_none() {
                return Ok(false);
            }
        }
    }
}

impl Pull for Lazy {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Value>> {
        loop {
            cx.poll()?;
            if let Some((inner, key)) = &mut self.inner
                && let Some(element) = cx.in_pass(self.step.pass, |cx| inner.next(cx))?
            {
                return Ok(Some(if let Some(key) = key { (&*key, element).into() } else { element }));
            }
            match self.advance(cx)? {
                Some(None) => {}
                outcome => return Ok(outcome.flatten()),
            }
        }
    }

    fn has_next(&mut self, cx: &mut Context) -> Result<Option<bool>> {
        match self.step.operator {
            Operator::Map => {}
            Operator::Filter => return Ok(None),
            Operator::FlatMap | Operator::FlatMapValues => return self.find_inner(cx).map(Some),
        }
        if self.peeked.is_none() {
            if let Some(known) = self.source.has_next(cx)? {
                return Ok(Some(known));
            }
            self.peeked = self.source.next(cx)?;
        }
        Ok(Some(self.peeked.is_some()))
    }
}
