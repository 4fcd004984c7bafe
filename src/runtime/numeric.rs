//! Arithmetic on numbers whose type only the running program knows. A `Numeric[T]` is the zero of `T`.

use super::exception::ARITHMETIC;
use super::{Context, Kind, Result, Value, View, big};

macro_rules! operations {
    ($($name:ident, $symbol:literal, $wrapping:ident, $operator:tt;)*) => {$(
        #[inline]
        pub fn $name(cx: &mut Context, a: &Value, b: &Value) -> Result<Value> {
            Ok(match a.view() {
                View::Double(a) => (a $operator b.get::<f64>(cx)?).into(),
                View::Float(a) => (a $operator b.get::<f32>(cx)?).into(),
                _ if !is_whole(a) || !is_whole(b) => match big::operate(cx, $symbol, a, b)? {
                    Some(result) => result,
                    None => a.invoke(cx, $symbol, [b])?,
                },
                _ if matches!($symbol, "/" | "%") && b.bits == 0 => return Err(ARITHMETIC.throw(cx, "/ by zero")),
                _ => narrowed(a.kind(), (a.bits as i64).$wrapping(b.bits as i64)),
            })
        }
    )*};
}

operations! {
    plus, "+", wrapping_add, +;
    minus, "-", wrapping_sub, -;
    times, "*", wrapping_mul, *;
    divide, "/", wrapping_div, /;
    remainder, "%", wrapping_rem, %;
}

#[inline]
fn is_whole(value: &Value) -> bool {
    matches!(value.kind(), Kind::Char | Kind::Byte | Kind::Short | Kind::Int | Kind::Long)
}

#[inline]
fn narrowed(kind: Kind, number: i64) -> Value {
    match kind {
        Kind::Char => (number as u16).into(),
        Kind::Byte => (number as i8).into(),
        Kind::Short => (number as i16).into(),
        Kind::Int => (number as i32).into(),
        Kind::Float => (number as f32).into(),
        Kind::Double => (number as f64).into(),
        _ => number.into(),
    }
}

/// The number in the type of `zero`.
pub fn from_int(cx: &mut Context, zero: &Value, number: i32) -> Result<Value> {
    if zero.kind().is_primitive() {
        return Ok(narrowed(zero.kind(), number.into()));
    }
    zero.invoke(cx, "fromInt", [&number.into()])
}

#[inline]
pub fn to_double(cx: &mut Context, number: &Value) -> Result<f64> {
    match number.view() {
        View::Double(number) => Ok(number),
        View::Float(number) => Ok(number.into()),
        _ if is_whole(number) => Ok(number.bits as i64 as f64),
        _ => number.invoke(cx, "toDouble", [])?.get(cx),
    }
}

pub fn to_long(cx: &mut Context, number: &Value) -> Result<i64> {
    match number.kind() {
        Kind::Double | Kind::Float => Ok(to_double(cx, number)? as i64),
        _ if is_whole(number) => Ok(number.bits as i64),
        _ => number.invoke(cx, "toLong", [])?.get(cx),
    }
}

pub fn to_int(cx: &mut Context, number: &Value) -> Result<i32> {
    match number.kind() {
        Kind::Double | Kind::Float => Ok(to_double(cx, number)? as i32),
        _ => Ok(to_long(cx, number)? as i32),
    }
}
