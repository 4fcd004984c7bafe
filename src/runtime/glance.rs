//! What can be told of a small value at a glance. Most records are such, and are spared the bookkeeping that a
//! [`Parcel`](super::Parcel) needs for aliases and cycles.

use super::{Class, Context, Result, Shipping, Value, View};

/// The most objects that are looked at.
const REACH: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Glance {
    /// It can be sent, and nothing in it can change.
    Constant,
    /// It can be sent, and it can change, but none of its parts can.
    Flat,
    Unknown,
}

#[inline]
pub fn glance(value: &Value) -> Glance {
    let constant = |part: &Value| is_constant(part, &|_| true);
    if constant(value) {
        return Glance::Constant;
    }
    let is_flat = match value.view() {
        View::Array(array) => array.inline_values().map_or(array.is_packed(), |all| all.iter().all(constant)),
        View::Instance(it) => is_data(it.class()) && it.class().is_mutable() && it.fields().all(|it| constant(&it)),
        _ => false,
    };
    if is_flat { Glance::Flat } else { Glance::Unknown }
}

/// For a value that is [`Glance::Flat`].
pub fn flat_copy(cx: &Context, value: &Value) -> Result<Value> {
    match value.as_instance() {
        Some(instance) => Ok(Value::instance(instance.class(), instance.fields())),
        None => value.get(cx).map(super::Array::duplicate),
    }
}

/// False if that is not certain, and for instances of classes that are not `allowed`.
#[inline]
pub fn is_constant(value: &Value, allowed: &impl Fn(&Class) -> bool) -> bool {
    fn within(value: &Value, allowed: &impl Fn(&Class) -> bool, reach: &mut usize) -> bool {
        let Some(left) = reach.checked_sub(1) else { return false };
        *reach = left;
        let mut all = |parts: &[Value]| parts.iter().all(|part| is_simple(part) || within(part, allowed, reach));
        match value.view() {
            View::Some(content) => all(&[content]),
            View::Instance(it) => is_data(it.class()) && allowed(it.class()) && it.frozen_fields().is_some_and(all),
            View::Native(it) if it.shipping() == Shipping::Copied => it.as_slice().is_some_and(all),
            _ => false,
        }
    }
    is_simple(value) || within(value, allowed, &mut { REACH })
}

#[inline]
fn is_simple(value: &Value) -> bool {
    value.identity().is_none() || value.as_str().is_some()
}

/// Whether all of an instance is sent.
fn is_data(class: &Class) -> bool {
    class.shipping == Shipping::Copied && class.fields().iter().all(|field| !field.transient)
}
