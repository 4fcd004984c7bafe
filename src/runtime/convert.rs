//! Between Rust's types and values, for the bodies of builtins.

use super::exception::class_cast;
use super::{Array, Context, Instance, Kind, Native, Result, Value};

/// A parameter type of a builtin. A null gives a primitive's zero, and a `NullPointerException` for anything but a `Value`.
pub trait FromValue<'a>: Sized {
    fn from_value(cx: &Context, value: &'a Value) -> Result<Self>;
}

impl Value {
    /// `let n: i32 = value.get(cx)?`
    #[inline]
    pub fn get<'a, T: FromValue<'a>>(&'a self, cx: &Context) -> Result<T> {
        T::from_value(cx, self)
    }
}

macro_rules! primitives {
    ($($rust:ty, $kind:ident, $to_bits:expr, $from_bits:expr;)*) => {$(
        impl From<$rust> for Value {
            #[inline]
            fn from(primitive: $rust) -> Value {
                let to_bits: fn($rust) -> u64 = $to_bits;
                Value::scalar(Kind::$kind, to_bits(primitive))
            }
        }

        impl FromValue<'_> for $rust {
            #[inline]
            fn from_value(cx: &Context, value: &Value) -> Result<$rust> {
                let from_bits: fn(u64) -> $rust = $from_bits;
                if value.tag == Kind::$kind as u64 || value.is_null() {
                    Ok(from_bits(value.bits))
                } else {
                    Err(class_cast(cx, value, Kind::$kind.class_name()))
                }
            }
        }
    )*};
}

primitives! {
    bool, Bool, u64::from, |bits| bits != 0;
    u16, Char, u64::from, |bits| bits as u16;
    i8, Byte, |n| n as u64, |bits| bits as i8;
    i16, Short, |n| n as u64, |bits| bits as i16;
    i32, Int, |n| n as u64, |bits| bits as i32;
    i64, Long, |n| n as u64, |bits| bits as i64;
    f32, Float, |n| n.to_bits().into(), |bits| f32::from_bits(bits as u32);
    f64, Double, f64::to_bits, f64::from_bits;
}

impl From<()> for Value {
    fn from((): ()) -> Value {
        Value::UNIT
    }
}

impl From<String> for Value {
    #[inline]
    fn from(text: String) -> Value {
        text.as_str().into()
    }
}

impl From<&Value> for Value {
    #[inline]
    fn from(value: &Value) -> Value {
        value.clone()
    }
}

/// `Some` or `None`.
impl<T: Into<Value>> From<Option<T>> for Value {
    #[inline]
    fn from(option: Option<T>) -> Value {
        option.map_or(Value::NONE, Value::some)
    }
}

impl<A: Into<Value>, B: Into<Value>> From<(A, B)> for Value {
    #[inline]
    fn from((first, second): (A, B)) -> Value {
        Value::pair(first.into(), second.into())
    }
}

impl<'a> FromValue<'a> for &'a Value {
    #[inline]
    fn from_value(_: &Context, value: &'a Value) -> Result<&'a Value> {
        Ok(value)
    }
}

impl FromValue<'_> for Value {
    #[inline]
    fn from_value(_: &Context, value: &Value) -> Result<Value> {
        Ok(value.clone())
    }
}

macro_rules! references {
    ($($rust:ty, $class:literal, $read:expr;)*) => {$(
        impl<'a> FromValue<'a> for $rust {
            #[inline]
            fn from_value(cx: &Context, value: &'a Value) -> Result<Self> {
                let read: fn(&'a Value) -> Option<Self> = $read;
                read(value).ok_or_else(|| class_cast(cx, value, $class))
            }
        }
    )*};
}

references! {
    &'a str, "java.lang.String", Value::as_str;
    Array<'a>, "[Ljava.lang.Object;", Value::as_array;
    Instance<'a>, "java.lang.Object", Value::as_instance;
    (&'a Value, &'a Value), "scala.Tuple2", Value::as_pair;
    Option<Value>, "scala.Option", |value| value.some_value().map(Some).or(value.is_none().then_some(None));
}

impl<'a, T: Native> FromValue<'a> for &'a T {
    #[inline]
    fn from_value(cx: &Context, value: &'a Value) -> Result<&'a T> {
        let name = || std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
        value.as_native().ok_or_else(|| class_cast(cx, value, name()))
    }
}

/// Makes a [`RustFn`](crate::runtime::RustFn) from a closure with typed parameters, as [`rust!`](crate::rust) describes.
#[macro_export]
macro_rules! rust_fn {
    (|$cx:tt $(, $name:tt : $type:ty)* $(,)?| $body:expr) => {
        $crate::runtime::RustFn::new(|context, args| {
            let mut _args = args.iter();
            $(let $name: $type = _args.next().expect("an argument for each parameter").get(context)?;)*
            #[allow(unused_variables)]
            let $cx = context;
            let result = $body;
            #[allow(unreachable_code)]
            Ok($crate::runtime::Value::from(result))
        })
    };
}
