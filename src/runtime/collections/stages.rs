//! The lazy steps. Iterators and views keep them; the strict collections run them to the end at once.
//!
//! Each does its work exactly when Scala's would, since functions with side effects can tell.

use std::collections::VecDeque;

use super::{Keyed, Layout, Role};
use crate::runtime::kernel::Operator;
use crate::runtime::partial::lifted;
use crate::runtime::pipeline::planned_step;
use crate::runtime::{Context, Iter, Pull, Result, Value, pull_fn};

type Source = Box<dyn Pull>;

/// `hasNext` does not run the function.
pub fn mapped(source: Source, f: impl FnMut(&mut Context, Value) -> Result<Value> + Send + 'static) -> Source {
    struct Mapped<F>(Peeking, F);
    impl<F: FnMut(&mut Context, Value) -> Result<Value> + Send> Pull for Mapped<F> {
        fn next(&mut self, cx: &mut Context) -> Result<Option<Value>> {
            self.0.next(cx)?.map(|element| self.1(cx, element)).transpose()
        }

        fn has_next(&mut self, cx: &mut Context) -> Result<Option<bool>> {
            self.0.has_next(cx).map(Some)
        }
    }
    Box::new(Mapped(Peeking::new(source), f))
}

/// A source that can always tell whether it has more.
struct Peeking {
    source: Source,
    peeked: Option<Value>,
}

impl Peeking {
    fn new(source: Source) -> Peeking {
        Peeking { source, peeked: None }
    }

    #[inline]
    fn next(&mut self, cx: &mut Context) -> Result<Option<Value>> {
        // A long chain of steps is a deep recursion.
        cx.poll()?;
        self.peeked.take().map_or_else(|| self.source.next(cx), |peeked| Ok(Some(peeked)))
    }

    fn has_next(&mut self, cx: &mut Context) -> Result<bool> {
        cx.poll()?;
        if self.peeked.is_none() {
            match self.source.has_next(cx)? {
                Some(known) => return Ok(known),
                None => self.peeked = self.source.next(cx)?,
            }
        }
        Ok(self.peeked.is_some())
    }
}

/// What the function gives for each element, where it gives anything.
pub fn sifted(
    mut source: Source,
    mut f: impl FnMut(&mut Context, Value) -> Result<Option<Value>> + Send + 'static,
) -> Source {
    pull_fn(move |cx| {
        while let Some(element) = source.next(cx)? {
            cx.poll()?;
            if let Some(result) = f(cx, element)? {
                return Ok(Some(result));
            }
        }
        Ok(None)
    })
}

/// The elements of each collection that `next` gives, until it gives none.
pub fn chained(next: impl FnMut(&mut Context) -> Result<Option<Value>> + Send + 'static) -> Source {
    struct Chained<F>(Option<Peeking>, F);
    impl<F: FnMut(&mut Context) -> Result<Option<Value>> + Send> Chained<F> {
        fn advance(&mut self, cx: &mut Context) -> Result<bool> {
            self.0 = self.1(cx)?.map(|collection| collection.iterate(cx)).transpose()?.map(Peeking::new);
            Ok(self.0.is_some())
        }
    }
    impl<F: FnMut(&mut Context) -> Result<Option<Value>> + Send> Pull for Chained<F> {
        fn next(&mut self, cx: &mut Context) -> Result<Option<Value>> {
            loop {
                let next = self.0.as_mut().map_or(Ok(None), |current| current.next(cx))?;
                if next.is_some() || !self.advance(cx)? {
                    return Ok(next);
                }
            }
        }

        fn has_next(&mut self, cx: &mut Context) -> Result<Option<bool>> {
            loop {
                let more = self.0.as_mut().map_or(Ok(false), |current| current.has_next(cx))?;
                if more || !self.advance(cx)? {
                    return Ok(Some(more));
                }
            }
        }
    }
    Box::new(Chained(None, next))
}

/// Skips some elements when it is first read, then gives at most so many.
struct Window {
    source: Peeking,
    skip: usize,
    left: usize,
}

impl Window {
    fn is_open(&mut self, cx: &mut Context) -> Result<bool> {
        while self.left > 0 && self.skip > 0 {
            self.skip = if self.source.next(cx)?.is_some() { self.skip - 1 } else { 0 };
        }
        Ok(self.left > 0)
    }
}

impl Pull for Window {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Value>> {
        if !self.is_open(cx)? {
            return Ok(None);
        }
        self.left -= 1;
        self.source.next(cx)
    }

    fn has_next(&mut self, cx: &mut Context) -> Result<Option<bool>> {
        Ok(Some(self.is_open(cx)? && self.source.has_next(cx)?))
    }
}

pub fn taken(source: Source, count: usize) -> Source {
    Box::new(Window { source: Peeking::new(source), skip: 0, left: count })
}

/// Its argument is a pair of `Long`s: how many to skip, and how many to give.
pub fn window(cx: &mut Context, source: Source, bounds: Value) -> Result<Source> {
    let (skip, left): (&Value, &Value) = bounds.get(cx)?;
    let (skip, left) = (skip.get::<i64>(cx)? as usize, left.get::<i64>(cx)? as usize);
    Ok(Box::new(Window { source: Peeking::new(source), skip, left }))
}

/// Endless, and `hasNext` computes nothing.
pub fn generated(mut next: impl FnMut(&mut Context) -> Result<Value> + Send + 'static) -> Source {
    mapped(pull_fn(|_| Ok(Some(Value::UNIT))), move |cx, _| next(cx))
}

pub fn map(cx: &mut Context, source: Source, f: Value) -> Result<Source> {
    if source.is_planned() {
        return Ok(planned_step(cx, source, Operator::Map, f));
    }
    Ok(mapped(source, move |cx, element| f.apply(cx, [&element])))
}

/// `map` over pairs, with a function of two parameters.
pub fn map_pairs(_: &mut Context, source: Source, f: Value) -> Result<Source> {
    Ok(mapped(source, move |cx, pair| {
        let (first, second): (&Value, &Value) = pair.get(cx)?;
        f.apply(cx, [first, second])
    }))
}

pub fn tap_each(_: &mut Context, source: Source, f: Value) -> Result<Source> {
    Ok(mapped(source, move |cx, element| f.apply(cx, [&element]).map(|_| element)))
}

pub fn filter(cx: &mut Context, source: Source, p: Value) -> Result<Source> {
    if source.is_planned() {
        return Ok(planned_step(cx, source, Operator::Filter, p));
    }
    Ok(sifted(source, move |cx, element| Ok(p.test(cx, [&element])?.then_some(element))))
}

pub fn filter_not(_: &mut Context, source: Source, p: Value) -> Result<Source> {
    Ok(sifted(source, move |cx, element| Ok((!p.test(cx, [&element])?).then_some(element))))
}

pub fn collect(_: &mut Context, source: Source, partial: Value) -> Result<Source> {
    Ok(sifted(source, move |cx, element| lifted(cx, &partial, &element)))
}

pub fn flat_map(cx: &mut Context, mut source: Source, f: Value) -> Result<Source> {
    if source.is_planned() {
        return Ok(planned_step(cx, source, Operator::FlatMap, f));
    }
    Ok(chained(move |cx| source.next(cx)?.map(|element| f.apply(cx, [&element])).transpose()))
}

pub fn flatten(_: &mut Context, mut source: Source, _: Value) -> Result<Source> {
    Ok(chained(move |cx| source.next(cx)))
}

pub fn concat(_: &mut Context, source: Source, suffix: Value) -> Result<Source> {
    let mut parts = [Iter::new(source).into(), suffix].into_iter();
    Ok(chained(move |_| Ok(parts.next())))
}

pub fn prepend(cx: &mut Context, source: Source, prefix: Value) -> Result<Source> {
    let prefix = prefix.iterate(cx)?;
    concat(cx, prefix, Iter::new(source).into())
}

pub fn take_while(_: &mut Context, source: Source, p: Value) -> Result<Source> {
    let mut source = Some(Peeking::new(source));
    Ok(pull_fn(move |cx| match source.as_mut().map_or(Ok(None), |source| source.next(cx))? {
        Some(element) if p.test(cx, [&element])? => Ok(Some(element)),
        _ => Ok(source.take().and(None)),
    }))
}

pub fn drop_while(_: &mut Context, source: Source, p: Value) -> Result<Source> {
    let mut dropping = true;
    Ok(sifted(source, move |cx, element| {
        dropping = dropping && p.test(cx, [&element])?;
        Ok((!dropping).then_some(element))
    }))
}

pub fn zip_with_index(_: &mut Context, source: Source, _: Value) -> Result<Source> {
    let mut index = -1_i32;
    Ok(mapped(source, move |_, element| {
        index = index.wrapping_add(1);
        Ok((element, index).into())
    }))
}

pub fn zip(cx: &mut Context, source: Source, other: Value) -> Result<Source> {
    struct Zipped(Peeking, Peeking);
    impl Pull for Zipped {
        fn next(&mut self, cx: &mut Context) -> Result<Option<Value>> {
            if self.has_next(cx)? == Some(false) {
                return Ok(None);
            }
            Ok(self.0.next(cx)?.zip(self.1.next(cx)?).map(Value::from))
        }

        fn has_next(&mut self, cx: &mut Context) -> Result<Option<bool>> {
            Ok(Some(self.0.has_next(cx)? && self.1.has_next(cx)?))
        }
    }
    Ok(Box::new(Zipped(Peeking::new(source), Peeking::new(other.iterate(cx)?))))
}

/// Its argument is a pair of the other collection and the pair of fillers.
pub fn zip_all(cx: &mut Context, mut source: Source, argument: Value) -> Result<Source> {
    let (other, fillers): (&Value, &Value) = argument.get(cx)?;
    let (mut other, fillers) = (other.iterate(cx)?, fillers.clone());
    Ok(pull_fn(move |cx| {
        let (ours, theirs) = (source.next(cx)?, other.next(cx)?);
        let (left, right): (&Value, &Value) = fillers.get(cx)?;
        let any = ours.is_some() || theirs.is_some();
        Ok(any.then(|| (ours.as_ref().unwrap_or(left), theirs.as_ref().unwrap_or(right)).into()))
    }))
}

/// Its argument is a pair of the first result and the operator.
pub fn scan_left(cx: &mut Context, source: Source, argument: Value) -> Result<Source> {
    let (first, op): (&Value, &Value) = argument.get(cx)?;
    let (mut total, op) = (first.clone(), op.clone());
    let rest = mapped(source, move |cx, element| {
        total = op.apply(cx, [&total, &element])?;
        Ok(total.clone())
    });
    prepend(cx, rest, Value::some(first))
}

/// Its argument gives the key of an element; with null, the element is its own key.
pub fn distinct_by(_: &mut Context, source: Source, f: Value) -> Result<Source> {
    let seen = Keyed::new(Role::Set, &Layout::Linked);
    Ok(sifted(source, move |cx, element| {
        let key = if f.is_null() { element.clone() } else { f.apply(cx, [&element])? };
        Ok(seen.put(cx, (key, Value::UNIT))?.is_none().then_some(element))
    }))
}

/// Groups of `size` elements that start `step` apart. The last may be short, if it holds something new.
pub fn sliding(
    mut source: Source,
    size: usize,
    step: usize,
    build: impl Fn(&mut Context, Vec<Value>) -> Result<Value> + Send + 'static,
) -> Source {
    let (mut group, mut gap) = (VecDeque::new(), 0);
    pull_fn(move |cx| {
        while gap > 0 && source.next(cx)?.is_some() {
            cx.poll()?;
            gap -= 1;
        }
        let old = group.len();
        while group.len() < size
            && let Some(element) = source.next(cx)?
        {
            cx.poll()?;
            group.push_back(element);
        }
        if group.len() == old {
            return Ok(None);
        }
        let elements = group.iter().cloned().collect();
        group.drain(..step.min(group.len()));
        gap = step.saturating_sub(size);
        build(cx, elements).map(Some)
    })
}
