//! Stable sorting by an order that may throw, or contradict itself.

use std::cmp::Ordering;

use super::room_for;
use crate::runtime::equality::ordered_bits;
use crate::runtime::order::{Direction, compare, direction};
use crate::runtime::{Context, Kind, Result, Value, text};

/// Below this length the comparisons are the JVM's, so that even `sortWith(_ <= _)` agrees with it.
const SHORT: usize = 32;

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
        _ => insertion_sort(indices, &mut |a, b| {
            Ok(compare(cx, ordering, &keys[a as usize], &keys[b as usize])?.is_lt())
        })?,
    }
    Ok(permuted(elements, indices.iter().copied()))
}

/// The positions of the keys, in the order of the keys.
pub fn sorted_indices(cx: &mut Context, keys: &[Value], ordering: &Value) -> Result<Vec<u32>> {
    let descending = direction(ordering).map(|direction| matches!(direction, Direction::Descending));
    if let Some(indices) = descending.and_then(|descending| plain_indices(keys, descending)) {
        return Ok(indices);
    }
    indices_by(cx, keys, |cx, a, b| compare(cx, ordering, a, b).map(Ordering::is_lt))
}

fn primitive_kind(values: &[Value]) -> Option<Kind> {
    let kind = values.first()?.kind();
    (kind.is_primitive() && values.iter().all(|value| value.kind() == kind)).then_some(kind)
}

/// For keys that are all strings, or all one primitive, whose natural order runs none of the program's code.
fn plain_indices(keys: &[Value], descending: bool) -> Option<Vec<u32>> {
    if let Some(kind) = primitive_kind(keys) {
        let flip = if descending { u64::MAX } else { 0 };
        let mut words: Vec<(u64, u32)> = keys.iter().map(|key| ordered_bits(kind, key.bits) ^ flip).zip(0..).collect();
        words.sort_unstable();
        return Some(words.into_iter().map(|(_, index)| index).collect());
    }
    let mut texts =
        keys.iter().zip(0..).map(|(key, index)| Some((key.as_str()?, index))).collect::<Option<Vec<_>>>()?;
    texts.sort_by(|(a, _), (b, _)| if descending { text::compare(b, a) } else { text::compare(a, b) });
    Some(texts.into_iter().map(|(_, index)| index).collect())
}

pub fn indices_by(
    cx: &mut Context,
    keys: &[Value],
    mut less: impl FnMut(&mut Context, &Value, &Value) -> Result<bool>,
) -> Result<Vec<u32>> {
    let mut indices: Vec<u32> = (0..keys.len() as u32).collect();
    let mut less = |a: u32, b: u32| cx.poll().and_then(|()| less(cx, &keys[a as usize], &keys[b as usize]));
    merge_sort(&mut indices, &mut Vec::new(), &mut less)?;
    Ok(indices)
}

fn merge_sort(items: &mut [u32], spare: &mut Vec<u32>, less: &mut impl FnMut(u32, u32) -> Result<bool>) -> Result<()> {
    if items.len() < SHORT {
        return insertion_sort(items, less);
    }
    let middle = items.len() / 2;
    merge_sort(&mut items[..middle], spare, less)?;
    merge_sort(&mut items[middle..], spare, less)?;
    if !less(items[middle], items[middle - 1])? {
        return Ok(());
    }
    spare.clear();
    spare.extend_from_slice(&items[..middle]);
    let (mut left, mut right) = (0, middle);
    while left < middle {
        let from_right = right < items.len() && less(items[right], spare[left])?;
        items[left + right - middle] = if from_right { items[right] } else { spare[left] };
        if from_right { right += 1 } else { left += 1 }
    }
    Ok(())
}

/// Takes the first run as it is, or reversed if it descends, and inserts the rest by bisection.
fn insertion_sort(items: &mut [u32], less: &mut impl FnMut(u32, u32) -> Result<bool>) -> Result<()> {
    let [first, second, ..] = *items else { return Ok(()) };
    let (descends, mut run) = (less(second, first)?, 2);
    while run < items.len() && less(items[run], items[run - 1])? == descends {
        run += 1;
    }
    if descends {
        items[..run].reverse();
    }
    for next in run..items.len() {
        let (mut low, mut high) = (0, next);
        while low < high {
            let middle = low.midpoint(high);
            if less(items[next], items[middle])? { high = middle } else { low = middle + 1 }
        }
        (low..next).rev().for_each(|at| items.swap(at, at + 1));
    }
    Ok(())
}
