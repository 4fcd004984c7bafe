//! Hashing and comparing flat keys. The hash is the table's own, since no order depends on it.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::runtime::shape::value_at;
use crate::runtime::value::tag;
use crate::runtime::{Context, Kind, Layout, Result, Shape, Value};

#[inline(always)]
fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word) * 0x9E37_79B9_7F4A_7C15;
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}

#[inline(always)]
pub fn hash_word(word: u64) -> u32 {
    (mix(0, word) >> 32) as u32
}

/// # Safety
/// The words must be a live record in the layout.
#[inline(always)]
pub unsafe fn hash(cx: &mut Context, layout: &Layout, key: &[u64]) -> Result<u32> {
    if key.len() == 1 && matches!(layout.shape, Shape::Scalar(_)) {
        return Ok(hash_word(key[0]));
    }
    if key.len() == 2 && matches!(layout.shape, Shape::Value) {
        // SAFETY: the caller's promise.
        return Ok((hash_value(cx, 0, unsafe { value_at(key, 0) })? >> 32) as u32);
    }
    let mut hash = 0;
    for &(at, kind) in &layout.leaves {
        hash = match kind {
            // SAFETY: the caller's promise.
            Kind::Any => hash_value(cx, hash, unsafe { value_at(key, at) })?,
            // Inside a tuple, 0.0 equals -0.0.
            Kind::Float | Kind::Double => hash_other(cx, hash, &Value::scalar(kind, key[at]))?,
            _ => mix(hash, key[at]),
        };
    }
    Ok((hash >> 32) as u32)
}

#[inline(always)]
fn hash_value(cx: &mut Context, hash: u64, value: &Value) -> Result<u64> {
    match value.tag as u8 {
        tag::SHORT_STR..tag::STR => Ok(mix(hash ^ value.tag.wrapping_mul(0xA076_1D64_78BD_642F), value.bits)),
        tag::INT => Ok(mix(hash, value.bits)),
        _ => hash_other(cx, hash, value),
    }
}

#[inline(never)]
fn hash_other(cx: &mut Context, hash: u64, value: &Value) -> Result<u64> {
    if let Some(text) = value.as_str() {
        Ok(mix(hash, FixedState::default().hash_one(text.as_bytes())))
    } else if let Some(elements) = value.as_tuple() {
        cx.poll()?;
        elements.iter().try_fold(hash, |hash, element| hash_value(cx, hash, element))
    } else {
        Ok(mix(hash, value.hash(cx)? as u64))
    }
}

/// Whether two keys have the same bits, and are therefore equal.
#[inline(always)]
pub fn are_identical(layout: &Layout, a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).fold(u64::from(layout.has_fractions), |difference, (a, b)| difference | (a ^ b)) == 0
}

/// # Safety
/// Both must be live records in the layout.
#[inline(always)]
pub unsafe fn equal(cx: &mut Context, layout: &Layout, a: &[u64], b: &[u64]) -> Result<bool> {
    if are_identical(layout, a, b) {
        return Ok(true);
    }
    // SAFETY: the caller's promise.
    unsafe { equal_by_leaf(cx, layout, a, b) }
}

/// Spark compares keys with `equals`, which compares the fields of a record with `==`.
///
/// # Safety
/// As for [`equal`].
#[inline(never)]
unsafe fn equal_by_leaf(cx: &mut Context, layout: &Layout, a: &[u64], b: &[u64]) -> Result<bool> {
    for &(at, kind) in &layout.leaves {
        // SAFETY: the caller's promise.
        let same = match kind {
            Kind::Any if a[at] == b[at] && a[at + 1] == b[at + 1] => true,
            Kind::Any if let (Some(a), Some(b)) = unsafe { (value_at(a, at).as_str(), value_at(b, at).as_str()) } => {
                a == b
            }
            Kind::Any if layout.fields.is_empty() => unsafe { value_at(a, at).java_equals(cx, value_at(b, at))? },
            Kind::Any => unsafe { value_at(a, at).equals(cx, value_at(b, at))? },
            Kind::Float | Kind::Double => Value::scalar(kind, a[at]).equals(cx, &Value::scalar(kind, b[at]))?,
            _ => a[at] == b[at],
        };
        if !same {
            return Ok(false);
        }
    }
    Ok(true)
}
