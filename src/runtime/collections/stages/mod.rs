//! The lazy steps. Iterators, views and lazy lists keep them; the strict collections run them to the end at once.
//!
//! Each does its work when Scala's would, since functions with side effects can tell, and the source may be endless.

mod sources;

use std::collections::VecDeque;

pub use sources::{chained, generated, mapped, sifted, sliced, zipped};

use super::{Family, Keyed, Layout, Role, each};
use crate::runtime::exception::INDEX;
use crate::runtime::kernel::Operator;
use crate::runtime::partial::lifted;
use crate::runtime::pipeline::planned_step;
use crate::runtime::{Context, Iter, Result, Value, pull_values, pull_with};
pub use sources::Peeking;
use sources::Source;

type Pair<'a> = (&'a Value, &'a Value);

/// A count in the argument of a stage. A negative one means none.
fn count(cx: &Context, number: &Value) -> Result<usize> {
    Ok(usize::try_from(number.get::<i32>(cx)?).unwrap_or(0))
}

/// Its argument is a pair of `Long`s: how many to skip, and how many to give.
pub fn window(cx: &mut Context, source: Source, bounds: Value) -> Result<Source> {
    let (skip, most): Pair = bounds.get(cx)?;
    Ok(sliced(source, skip.get::<i64>(cx)? as usize, most.get::<i64>(cx)? as usize))
}

pub fn map(cx: &mut Context, source: Source, f: Value) -> Result<Source> {
    if source.is_planned() {
        return Ok(planned_step(cx, source, Operator::Map, f));
    }
    Ok(mapped(source, f, |cx, f, element| f.apply(cx, [&element])))
}

/// Its argument is a pair of the other collection and a function of two parameters.
pub fn zip_with(cx: &mut Context, source: Source, argument: Value) -> Result<Source> {
    let (other, f): Pair = argument.get(cx)?;
    Ok(mapped(zipped(source, other.iterate(cx)?), f.clone(), |cx, f, pair| {
        let (first, second): Pair = pair.get(cx)?;
        f.apply(cx, [first, second])
    }))
}

/// One field of each tuple. Its argument is the field's index.
pub fn field(cx: &mut Context, source: Source, index: Value) -> Result<Source> {
    let index = count(cx, &index)?;
    Ok(mapped(source, (), move |cx, (), tuple| Ok(tuple.get::<crate::runtime::Instance>(cx)?.get(index))))
}

pub fn tap_each(_: &mut Context, source: Source, f: Value) -> Result<Source> {
    Ok(mapped(source, f, |cx, f, element| f.apply(cx, [&element]).map(|_| element)))
}

pub fn filter(cx: &mut Context, source: Source, p: Value) -> Result<Source> {
    if source.is_planned() {
        return Ok(planned_step(cx, source, Operator::Filter, p));
    }
    Ok(sifted(source, p, |cx, p, element| Ok(p.test(cx, [&element])?.then_some(element))))
}

pub fn filter_not(_: &mut Context, source: Source, p: Value) -> Result<Source> {
    Ok(sifted(source, p, |cx, p, element| Ok((!p.test(cx, [&element])?).then_some(element))))
}

pub fn collect(_: &mut Context, source: Source, partial: Value) -> Result<Source> {
    Ok(sifted(source, partial, |cx, partial, element| lifted(cx, partial, &element)))
}

pub fn flat_map(cx: &mut Context, source: Source, f: Value) -> Result<Source> {
    if source.is_planned() {
        return Ok(planned_step(cx, source, Operator::FlatMap, f));
    }
    Ok(chained((source, f), |cx, (source, f)| source.next(cx)?.map(|element| f.apply(cx, [&element])).transpose()))
}

pub fn flatten(_: &mut Context, source: Source, _: Value) -> Result<Source> {
    Ok(chained(source, |cx, source| source.next(cx)))
}

pub fn concat(cx: &mut Context, source: Source, suffix: Value) -> Result<Source> {
    flatten(cx, pull_values([Iter::new(source).into(), suffix]), Value::NULL)
}

pub fn prepend(cx: &mut Context, source: Source, prefix: Value) -> Result<Source> {
    flatten(cx, pull_values([prefix, Iter::new(source).into()]), Value::NULL)
}

pub fn take_while(_: &mut Context, source: Source, p: Value) -> Result<Source> {
    Ok(pull_with((Some(Peeking::new(source)), p), |cx, (source, p)| {
        match source.as_mut().map_or(Ok(None), |source| source.next(cx))? {
            Some(element) if p.test(cx, [&element])? => Ok(Some(element)),
            _ => Ok(source.take().and(None)),
        }
    }))
}

pub fn drop_while(_: &mut Context, source: Source, p: Value) -> Result<Source> {
    let mut dropping = true;
    Ok(sifted(source, p, move |cx, p, element| {
        dropping = dropping && p.test(cx, [&element])?;
        Ok((!dropping).then_some(element))
    }))
}

/// It stays that many elements behind its source.
pub fn drop_right(cx: &mut Context, source: Source, number: Value) -> Result<Source> {
    let lag = count(cx, &number)?;
    Ok(sifted(source, VecDeque::new(), move |_, behind, element| {
        behind.push_back(element);
        Ok(if behind.len() > lag { behind.pop_front() } else { None })
    }))
}

pub fn take_right(cx: &mut Context, source: Source, number: Value) -> Result<Source> {
    let wanted = count(cx, &number)?;
    Ok(pull_with((Some(source), VecDeque::new()), move |cx, (source, last)| {
        if let Some(mut source) = source.take() {
            source.for_each(cx, |_, element| {
                last.push_back(element);
                last.drain(..last.len().saturating_sub(wanted));
                Ok(())
            })?;
        }
        Ok(last.pop_front())
    }))
}

pub fn reverse(_: &mut Context, source: Source, _: Value) -> Result<Source> {
    Ok(pull_with((Some(source), Vec::new()), |cx, (source, all)| {
        if let Some(mut source) = source.take() {
            *all = source.collect(cx)?;
        }
        Ok(all.pop())
    }))
}

/// Its argument is a pair of the least length and the filler.
pub fn pad_to(cx: &mut Context, source: Source, argument: Value) -> Result<Source> {
    let (len, filler): Pair = argument.get(cx)?;
    let mut owed = count(cx, len)?;
    Ok(pull_with((source, filler.clone()), move |cx, (source, filler)| {
        let next = source.next(cx)?.or_else(|| (owed > 0).then(|| filler.clone()));
        owed = owed.saturating_sub(1);
        Ok(next)
    }))
}

/// Its argument is a pair of the new elements, and a pair of where they go and how many they replace.
pub fn patch(cx: &mut Context, source: Source, argument: Value) -> Result<Source> {
    let (other, place): Pair = argument.get(cx)?;
    let (from, replaced): Pair = place.get(cx)?;
    let (from, replaced, rest) = (count(cx, from)?, count(cx, replaced)?, Value::from(Iter::of_size(source, None)));
    let mut part = |skip, most| rest.iterate(cx).map(|rest| Iter::new(sliced(rest, skip, most)).into());
    let parts = [part(0, from)?, other.clone(), part(replaced, usize::MAX)?];
    flatten(cx, pull_values(parts), Value::NULL)
}

/// Its argument is a pair of the index and the new element.
pub fn updated(cx: &mut Context, source: Source, argument: Value) -> Result<Source> {
    let (index, element): Pair = argument.get(cx)?;
    let (index, mut at) = (index.get::<i32>(cx)?, -1);
    Ok(pull_with((source, Some(element.clone())), move |cx, (source, element)| {
        at += 1;
        match source.next(cx)? {
            None if element.is_some() => Err(INDEX.throw(cx, index.to_string())),
            Some(_) if at == i64::from(index) => Ok(element.take()),
            next => Ok(next),
        }
    }))
}

pub fn zip_with_index(_: &mut Context, source: Source, _: Value) -> Result<Source> {
    let mut index = -1_i32;
    Ok(mapped(source, (), move |_, (), element| {
        index = index.wrapping_add(1);
        Ok((element, index).into())
    }))
}

pub fn zip(cx: &mut Context, source: Source, other: Value) -> Result<Source> {
    Ok(zipped(source, other.iterate(cx)?))
}

/// Its argument is a pair of the other collection and the pair of fillers.
pub fn zip_all(cx: &mut Context, source: Source, argument: Value) -> Result<Source> {
    let (other, fillers): Pair = argument.get(cx)?;
    Ok(pull_with(((source, other.iterate(cx)?), fillers.clone()), |cx, ((source, other), fillers)| {
        let (ours, theirs) = (source.next(cx)?, other.next(cx)?);
        let (left, right): Pair = fillers.get(cx)?;
        let any = ours.is_some() || theirs.is_some();
        Ok(any.then(|| (ours.as_ref().unwrap_or(left), theirs.as_ref().unwrap_or(right)).into()))
    }))
}

/// Its argument is a pair of the first result and the operator.
pub fn scan_left(cx: &mut Context, source: Source, argument: Value) -> Result<Source> {
    let (first, op): Pair = argument.get(cx)?;
    let rest = mapped(source, (first.clone(), op.clone()), |cx, (total, op), element| {
        *total = op.apply(cx, [total, &element])?;
        Ok(total.clone())
    });
    prepend(cx, rest, Value::some(first))
}

/// Its argument gives the key of an element; with null, the element is its own key.
pub fn distinct_by(_: &mut Context, source: Source, f: Value) -> Result<Source> {
    Ok(sifted(source, (Keyed::new(Role::Set, &Layout::Linked), f), |cx, (seen, f), element| {
        let key = if f.is_null() { element.clone() } else { f.apply(cx, [&element])? };
        Ok(seen.put(cx, (key, Value::UNIT))?.is_none().then_some(element))
    }))
}

/// The elements that find a partner among some others, or those that do not. No partner serves twice. Its argument is a
/// pair of the others and whether to keep those that find one.
pub fn matched(cx: &mut Context, source: Source, argument: Value) -> Result<Source> {
    /// Gives how many there were.
    fn change(cx: &mut Context, counts: &Keyed, element: &Value, by: i32) -> Result<i32> {
        let count = counts.get(cx, element)?.map_or(Ok(0), |count| count.get::<i32>(cx))?;
        if count + by >= 0 {
            counts.put(cx, (element.clone(), (count + by).into()))?;
        }
        Ok(count)
    }
    let (others, wanted): Pair = argument.get(cx)?;
    let (counts, wanted) = (Keyed::new(Role::Map, &Layout::Linked), wanted.get::<bool>(cx)?);
    each(cx, others, |cx, other| change(cx, &counts, other, 1).map(drop))?;
    Ok(sifted(source, counts, move |cx, counts, element| {
        Ok(((change(cx, counts, &element, -1)? > 0) == wanted).then_some(element))
    }))
}

/// Groups of `size` elements that start `step` apart. The last may be short, if it holds something new.
pub fn sliding(source: Source, size: usize, step: usize, family: Family) -> Source {
    let mut gap = 0;
    pull_with((source, VecDeque::new()), move |cx, (source, group)| {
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
        family.build(cx, elements).map(|built| Some(super::fitted(built)))
    })
}
