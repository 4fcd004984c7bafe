//! Ranges. One of `Int`s is an instance with primitive fields, so that a loop over it allocates nothing.

use std::sync::LazyLock;

use super::contract;
use crate::runtime::big::BigInteger;
use crate::runtime::exception::{ILLEGAL_ARGUMENT, REFUSAL, class_cast};
use crate::runtime::{
    Class, Context, Field, FromValue, Function, Iter, Kind, Native, Pull, Result, Value, pull_primitives,
};
use crate::rust_fn;

#[derive(Clone, Copy, Debug)]
pub struct Range {
    /// That of a whole number or `Char`; `Any` for `BigInt`.
    pub kind: Kind,
    pub start: i64,
    pub end: i64,
    /// Never zero.
    pub step: i64,
    pub inclusive: bool,
    /// Whether it is a `NumericRange`, as all are but the `Int`s that `to` and `until` give.
    pub is_numeric: bool,
}

struct NumericRange(Range);

const CLASS_NAME: &str = "scala.collection.immutable.Range";

impl Range {
    pub fn class() -> &'static Class {
        static CLASS: LazyLock<&Class> = LazyLock::new(|| {
            let mut class = Class::new(CLASS_NAME);
            class.traits.push("Serializable");
            let bounds = ["start", "end", "step"].map(|name| Field::val(name, Kind::Int));
            let class = class.leak().define_fields(bounds.into_iter().chain([Field::val("isInclusive", Kind::Bool)]));
            let iterator = rust_fn!(|cx, this: &Value| {
                this.get(cx).map(|range: Range| Iter::serializable(this, range.pull(), range.len()))?
            });
            for (name, arity, body) in [
                ("iterator", 1, iterator),
                ("toString", 1, rust_fn!(|cx, range: Range| range.show(cx)?)),
                ("hashCode", 1, rust_fn!(|cx, range: Range| contract::seq_hash(cx, range.iter())?)),
                ("equals", 2, rust_fn!(|cx, range: Range, other: &Value| range.equals(cx, other)?)),
                ("apply", 2, rust_fn!(|cx, this: &Value, index: i32| super::element_at(cx, this, index)?)),
            ] {
                class.add_method(name, Function::rust(name, arity, body));
            }
            class
        });
        &CLASS
    }

    #[inline]
    pub fn of(value: &Value) -> Option<Range> {
        let Some(instance) = value.as_instance() else { return value.as_native().map(|NumericRange(range)| *range) };
        let [start, end, step, inclusive] = instance.frozen_fields()? else { return None };
        (instance.class() == Range::class()).then_some(Range {
            kind: Kind::Int,
            start: start.bits as i64,
            end: end.bits as i64,
            step: step.bits as i64,
            inclusive: inclusive.bits != 0,
            is_numeric: false,
        })
    }

    /// Scala's `Range` proper, which has more methods of its own than a `NumericRange`.
    pub fn of_ints(value: &Value) -> Option<Range> {
        Range::of(value).filter(|range| !range.is_numeric)
    }

    /// A numeric one, from bounds of one whole-number type.
    pub fn between(cx: &Context, start: &Value, end: &Value, inclusive: bool) -> Result<Range> {
        Ok(Range {
            kind: start.kind(),
            start: bound(cx, start)?,
            end: bound(cx, end)?,
            step: 1,
            inclusive,
            is_numeric: true,
        })
    }

    pub fn by(self, cx: &Context, step: &Value) -> Result<Range> {
        match bound(cx, step)? {
            0 => Err(ILLEGAL_ARGUMENT.throw(cx, "step cannot be 0.")),
            step => Ok(Range { step, ..self }),
        }
    }

    #[inline]
    pub fn len(self) -> usize {
        let span = (i128::from(self.end) - i128::from(self.start)) * i128::from(self.step.signum());
        let span = u64::try_from(span - i128::from(!self.inclusive));
        let steps = |span: u64| if self.step == 1 { span } else { span / self.step.unsigned_abs() };
        span.map_or(0, |span| steps(span).saturating_add(1) as usize)
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The length, which Scala refuses to give if it is not an `Int`.
    pub fn checked_len(self, cx: &Context) -> Result<usize> {
        let message = match self.len() {
            len if len <= i32::MAX as usize => return Ok(len),
            _ if self.is_numeric => "More than Int.MaxValue elements.".to_string(),
            _ => {
                let Range { start, end, step, .. } = self;
                format!("{start} {} {end} by {step}: seqs cannot contain more than Int.MaxValue elements.", self.word())
            }
        };
        Err(ILLEGAL_ARGUMENT.throw(cx, message))
    }

    #[inline]
    fn number(self, index: usize) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(index as i64))
    }

    /// A number as a value of the range's type.
    #[inline]
    pub fn element(self, number: i64) -> Value {
        match self.kind {
            Kind::Int => (number as i32).into(),
            Kind::Char => (number as u16).into(),
            Kind::Byte => (number as i8).into(),
            Kind::Short => (number as i16).into(),
            Kind::Any => BigInteger::scala(number).into(),
            _ => number.into(),
        }
    }

    /// The index is not checked.
    #[inline]
    pub fn at(self, index: usize) -> Value {
        self.element(self.number(index))
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Value> {
        (0..self.len()).map(move |index| self.at(index))
    }

    pub fn pull(self) -> Box<dyn Pull> {
        pull_primitives(self.iter())
    }

    /// `None` for a value of another type, which may still equal an element.
    pub fn contains(self, value: &Value) -> Option<bool> {
        let (offset, step) = (i128::from(value.bits as i64) - i128::from(self.start), i128::from(self.step));
        (value.kind() == self.kind && self.kind != Kind::Any)
            .then(|| offset % step == 0 && (0..self.len() as i128).contains(&(offset / step)))
    }

    /// In constant time. `None` for `BigInt`s, whose sum does not wrap around.
    pub fn sum(self) -> Option<Value> {
        let len = self.len() as u128;
        let steps = (len * len.saturating_sub(1) / 2) as i64;
        let sum = self.start.wrapping_mul(len as i64).wrapping_add(self.step.wrapping_mul(steps));
        (self.kind != Kind::Any).then(|| self.element(sum))
    }

    pub fn take(self, count: usize) -> Range {
        match count {
            _ if count == 0 || self.is_empty() => self.empty_at(self.start),
            _ if count >= self.len() => self,
            _ => Range { end: self.number(count - 1), inclusive: true, ..self },
        }
    }

    pub fn drop(self, count: usize) -> Range {
        match count {
            _ if count == 0 || self.is_empty() => self,
            _ if count >= self.len() => self.empty_at(self.end),
            _ => Range { start: self.number(count), ..self },
        }
    }

    /// What `dropWhile` leaves. Unlike `drop`, it ends at the last element.
    pub fn rest(self, count: usize) -> Range {
        match (count, self.len()) {
            (0, _) => self,
            (_, len) if count >= len => self.empty_at(self.number(len - 1)),
            (_, len) => Range { start: self.number(count), end: self.number(len - 1), inclusive: true, ..self },
        }
    }

    pub fn drop_right(self, count: usize) -> Range {
        if count >= self.len() && !self.is_empty() {
            self.empty_at(self.end)
        } else {
            self.take(self.len().saturating_sub(count))
        }
    }

    fn empty_at(self, bound: i64) -> Range {
        Range { start: bound, end: bound, inclusive: false, ..self }
    }

    pub fn reverse(self) -> Range {
        match self.len() {
            0 => self,
            len => Range { start: self.number(len - 1), end: self.start, step: -self.step, inclusive: true, ..self },
        }
    }

    fn word(self) -> &'static str {
        if self.inclusive { "to" } else { "until" }
    }

    fn show(self, cx: &mut Context) -> Result<String> {
        let name = if self.is_numeric { "NumericRange" } else { "Range" };
        let prefix = match self.is_numeric {
            _ if self.is_empty() => "empty ",
            false if (self.end - self.start) % self.step != 0 => "inexact ",
            _ => "",
        };
        let (start, end) = (self.element(self.start).to_text(cx)?, self.element(self.end).to_text(cx)?);
        let by = if self.step == 1 { String::new() } else { format!(" by {}", self.element(self.step).to_text(cx)?) };
        Ok(format!("{prefix}{name} {start} {} {end}{by}", self.word()))
    }

    fn equals(self, cx: &mut Context, other: &Value) -> Result<bool> {
        contract::equals_seq(cx, self.len(), self.iter(), other)
    }
}

fn bound(cx: &Context, number: &Value) -> Result<i64> {
    let Some(big) = number.as_native::<BigInteger>() else { return Ok(number.bits as i64) };
    let refusal = "sprk does not support a range whose bounds do not fit in a Long; real Spark runs it";
    i64::try_from(&big.number).map_err(|_| REFUSAL.throw(cx, refusal))
}

impl From<Range> for Value {
    fn from(range: Range) -> Value {
        if range.is_numeric {
            return NumericRange(range).into();
        }
        let [start, end, step] = [range.start, range.end, range.step].map(|number| range.element(number));
        Value::instance(Range::class(), [start, end, step, range.inclusive.into()])
    }
}

impl FromValue<'_> for Range {
    fn from_value(cx: &Context, value: &Value) -> Result<Range> {
        Range::of(value).ok_or_else(|| class_cast(cx, value, CLASS_NAME))
    }
}

impl Native for NumericRange {
    fn class_name(&self) -> &str {
        "scala.collection.immutable.NumericRange"
    }

    fn show(&self, cx: &mut Context) -> Result<Option<String>> {
        self.0.show(cx).map(Some)
    }

    fn equals(&self, cx: &mut Context, other: &Value) -> Result<bool> {
        self.0.equals(cx, other)
    }

    fn hash(&self, cx: &mut Context) -> Result<Option<i32>> {
        self.0.checked_len(cx)?;
        contract::seq_hash(cx, self.0.iter()).map(Some)
    }

    fn iterate(&self, _: &mut Context, _: &Value) -> Result<Option<Box<dyn Pull>>> {
        Ok(Some(self.0.pull()))
    }

    fn invoke(&self, cx: &mut Context, this: &Value, name: &str, args: &[Value]) -> Result<Option<Value>> {
        contract::invoke_seq(cx, this, name, args)
    }
}
