//! What all sequences, all sets and all maps have in common: how they print, compare and hash.

use std::borrow::Borrow;

use super::{element_at, is_seq, known_len, lookup, scan};
use crate::runtime::{Context, Result, Value, murmur, text};

/// The frame is what comes before, between and after the elements.
pub fn show(
    cx: &mut Context,
    elements: impl IntoIterator<Item: Borrow<Value>>,
    [start, separator, end]: [&str; 3],
) -> Result<String> {
    let mut out = start.to_string();
    for (index, element) in elements.into_iter().enumerate() {
        if index > 0 {
            out.push_str(separator);
        }
        element.borrow().show(cx, &mut out)?;
    }
    Ok(out + end)
}

pub fn equals_seq(
    cx: &mut Context,
    len: usize,
    elements: impl Iterator<Item: Borrow<Value>>,
    other: &Value,
) -> Result<bool> {
    Ok(is_seq(other) && known_len(other).is_none_or(|theirs| theirs == len) && same_elements(cx, elements, other)?)
}

fn same_elements(cx: &mut Context, mut ours: impl Iterator<Item: Borrow<Value>>, other: &Value) -> Result<bool> {
    let all = scan(cx, other, |cx, theirs| ours.next().map_or(Ok(false), |ours| ours.borrow().equals(cx, theirs)))?;
    Ok(all && ours.next().is_none())
}

/// Hashes that step evenly are mixed as a range's are, since the two may be equal.
pub fn seq_hash(cx: &mut Context, elements: impl Iterator<Item: Borrow<Value>>) -> Result<i32> {
    let seed = text::hash("Seq");
    let (mut mixed, mut count, mut first, mut last, mut step, mut even) = (seed, 0, 0, 0, 0, true);
    for element in elements {
        let hash = element.borrow().hash(cx)?;
        match count {
            0 => first = hash,
            1 => step = hash.wrapping_sub(last),
            _ => even &= step != 0 && step == hash.wrapping_sub(last),
        }
        (mixed, last, count) = (murmur::mix(mixed, hash), hash, count + 1);
    }
    Ok(if even && count > 1 {
        murmur::avalanche([first, step, last].into_iter().fold(seed, murmur::mix))
    } else {
        murmur::finalize(mixed, count)
    })
}

pub fn unordered_hash(cx: &mut Context, name: &str, elements: &[Value]) -> Result<i32> {
    let (mut sum, mut xor, mut product) = (0_i32, 0, 1_i32);
    for element in elements {
        let hash = element.hash(cx)?;
        (sum, xor, product) = (sum.wrapping_add(hash), xor ^ hash, product.wrapping_mul(hash | 1));
    }
    let mixed = murmur::mix_last(murmur::mix(murmur::mix(text::hash(name), sum), xor), product);
    Ok(murmur::finalize(mixed, elements.len() as i32))
}

/// A sequence as a function of the index.
pub fn invoke_seq(cx: &mut Context, this: &Value, name: &str, args: &[Value]) -> Result<Option<Value>> {
    let [index] = args else { return Ok(None) };
    Ok(match name {
        "apply" => Some(element_at(cx, this, index.get(cx)?)?),
        "isDefinedAt" => Some(lookup(cx, this, index.get(cx)?)?.is_some().into()),
        _ => None,
    })
}
