//! Stable sorting by an order that may throw, or contradict itself.

mod halves;
mod plain;
mod quick;
mod runs;

use std::cmp::Ordering;

use super::{reserve, room_for, unwrapped};
use crate::runtime::equality::ordered_bits;
use crate::runtime::exception::ILLEGAL_ARGUMENT;
use crate::runtime::order::{Direction, Rule, compare, direction};
use crate::runtime::{Context, Kind, Result, Thrown, Value};
use runs::Merger;

/// Fewer elements than this are sorted by insertion.
const SHORT: usize = 32;

/// Scala sorts a shorter array of primitives by plain merging, which never notices a contradiction.
const MERGED: usize = 300;

const CONTRADICTION: &str = "Comparison method violates its general contract!";

/// Compares elements by their positions.
trait Order {
    fn is_less(&mut self, a: u32, b: u32) -> Result<bool>;
    fn is_greater(&mut self, a: u32, b: u32) -> Result<bool>;
    fn contradiction(&self) -> Thrown;
}

struct ByKeys<'a, F> {
    cx: &'a mut Context,
    keys: &'a [Value],
    /// Whether the first key lies on that side of the second.
    lies: F,
}

impl<F: FnMut(&mut Context, &Value, &Value, Ordering) -> Result<bool>> ByKeys<'_, F> {
    #[inline]
    fn test(&mut self, a: u32, b: u32, side: Ordering) -> Result<bool> {
        self.cx.poll()?;
        (self.lies)(self.cx, &self.keys[a as usize], &self.keys[b as usize], side)
    }
}

impl<F: FnMut(&mut Context, &Value, &Value, Ordering) -> Result<bool>> Order for ByKeys<'_, F> {
    #[inline]
    fn is_less(&mut self, a: u32, b: u32) -> Result<bool> {
        self.test(a, b, Ordering::Less)
    }

    fn is_greater(&mut self, a: u32, b: u32) -> Result<bool> {
        self.test(a, b, Ordering::Greater)
    }

    fn contradiction(&self) -> Thrown {
        ILLEGAL_ARGUMENT.throw(self.cx, CONTRADICTION)
    }
}

fn by(ordering: &Value) -> impl Fn(&mut Context, &Value, &Value, Ordering) -> Result<bool> {
    move |cx, a, b, side| Ok(compare(cx, ordering, a, b)? == side)
}

fn by_ordering(cx: &mut Context, keys: &[Value], ordering: &Value, indices: &mut [u32]) -> Result<()> {
    Merger::sort(indices, &mut ByKeys { cx, keys, lies: by(ordering) })
}

pub fn sort(cx: &mut Context, elements: &mut Vec<Value>, ordering: &Value) -> Result<()> {
    match (primitive_kind(elements), direction(ordering)) {
        // Equal primitives cannot be told apart, so they need no stable sort.
        (Some(kind), Some(direction)) => {
            elements.sort_unstable_by_key(|element| ordered_bits(kind, element.bits));
            if matches!(direction, Direction::Descending) {
                elements.reverse();
            }
        }
        _ => *elements = sorted_by_keys(cx, elements, elements, ordering)?,
    }
    Ok(())
}

/// Not stable.
pub fn quick_sort(cx: &mut Context, elements: &mut Vec<Value>, ordering: &Value) -> Result<()> {
    if direction(ordering).is_some()
        && (primitive_kind(elements).is_some() || elements.iter().all(|it| it.as_str().is_some()))
    {
        return sort(cx, elements, ordering);
    }
    let mut indices = Vec::from_iter(0..elements.len() as u32);
    quick::sort(&mut indices, &mut quick::Threeway { cx, elements, ordering })?;
    *elements = permuted(elements, indices);
    Ok(())
}

#[inline]
pub fn permuted(elements: &[Value], indices: impl IntoIterator<Item = u32>) -> Vec<Value> {
    let mut all = room_for(elements.len());
    all.extend(indices.into_iter().map(|index| elements[index as usize].clone()));
    all
}

/// The elements in the order of their keys. A few need no memory but for the result.
pub fn sorted_by_keys(cx: &mut Context, elements: &[Value], keys: &[Value], ordering: &Value) -> Result<Vec<Value>> {
    if keys.len() >= SHORT {
        return Ok(permuted(elements, sorted_indices(cx, keys, ordering)?));
    }
    let indices = &mut std::array::from_fn::<_, SHORT, _>(|index| index as u32)[..keys.len()];
    match (primitive_kind(keys), direction(ordering)) {
        (Some(kind), Some(direction)) => {
            let flip = if direction == Direction::Descending { u64::MAX } else { 0 };
            indices.sort_by_key(|index| ordered_bits(kind, keys[*index as usize].bits) ^ flip);
        }
        _ => by_ordering(cx, keys, ordering, indices)?,
    }
    Ok(permuted(elements, indices.iter().copied()))
}

/// The positions of the keys, in the order of the keys.
pub fn sorted_indices(cx: &mut Context, keys: &[Value], ordering: &Value) -> Result<Vec<u32>> {
    let descending = direction(ordering).map(|direction| matches!(direction, Direction::Descending));
    if let Some(indices) = descending.and_then(|descending| plain::indices(keys, descending)) {
        return Ok(indices);
    }
    let mut indices: Vec<u32> = (0..keys.len() as u32).collect();
    by_ordering(cx, keys, ordering, &mut indices).map(|()| indices)
}

fn primitive_kind(values: &[Value]) -> Option<Kind> {
    let kind = values.first()?.kind();
    (kind.is_primitive() && values.iter().all(|value| value.kind() == kind)).then_some(kind)
}

/// The elements of a collection, in the order of a key. Each key is computed once, unless the program could tell.
pub fn sorted_by(
    cx: &mut Context,
    collection: &Value,
    all: &[Value],
    f: &Value,
    ordering: &Value,
) -> Result<Vec<Value>> {
    if all.len() < 2 || shows_effects(cx, f) {
        return sorted_as_scala(cx, collection, all, by(&Rule::By.of(&[f.clone(), ordering.clone()])));
    }
    let mut keys = reserve(cx, all.len())?;
    all.iter().try_for_each(|element| f.apply(cx, [element]).map(|key| keys.push(key)))?;
    sorted_by_keys(cx, all, &keys, ordering)
}

/// The same, in the order that a test for "less than" gives. Scala also asks it the other way round, needed or not.
pub fn sorted_with(cx: &mut Context, collection: &Value, all: &[Value], less: &Value) -> Result<Vec<Value>> {
    if shows_effects(cx, less) {
        return sorted_as_scala(cx, collection, all, by(&Rule::LessThan.of(std::slice::from_ref(less))));
    }
    sorted_as_scala(cx, collection, all, |cx, a, b, side| {
        let is_less = less.test(cx, [a, b])?;
        Ok(if side == Ordering::Less { is_less } else { !is_less && less.test(cx, [b, a])? })
    })
}

/// The answer for a lambda's code is kept, since sorting a few elements takes less time than finding it. That will not do
/// for a lambda that has captured another.
fn shows_effects(cx: &Context, function: &Value) -> bool {
    let captured = function.as_instance().and_then(|lambda| lambda.frozen_fields()).unwrap_or_default();
    match function.lambda().filter(|_| captured.iter().all(|value| value.lambda().is_none())) {
        Some(code) => *code.shows_effects.get_or_init(|| cx.shows_effects(function)),
        None => cx.shows_effects(function),
    }
}

fn sorted_as_scala(
    cx: &mut Context,
    collection: &Value,
    all: &[Value],
    lies: impl FnMut(&mut Context, &Value, &Value, Ordering) -> Result<bool>,
) -> Result<Vec<Value>> {
    let (mut indices, order) = (Vec::from_iter(0..all.len() as u32), &mut ByKeys { cx, keys: all, lies });
    if all.len() < MERGED
        && unwrapped(collection).unwrap_or(collection).as_array().is_some()
        && primitive_kind(all).is_some()
    {
        halves::sort(&mut indices, &mut Vec::new(), order)?;
    } else {
        Merger::sort(&mut indices, order)?;
    }
    Ok(permuted(all, indices))
}
