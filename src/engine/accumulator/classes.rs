//! `AccumulatorV2` and its three built-in subclasses. They are ordinary instances, so compiled code adds in place.

use std::sync::LazyLock;

use parking_lot::Mutex;

use super::{before_reset, before_value, note_add, note_merge, registration};
use crate::events::AccumulatorKind;
use crate::runtime::collections::{Changes, java_list};
use crate::runtime::exception::UNSUPPORTED;
use crate::runtime::{
    Class, Context, Field, Function, Instance, Kind, Native, Result, RustFn, Structure, Value, weight_of,
};
use crate::rust_fn;

/// The fields of every accumulator. This one is null until it is registered.
pub(super) const REGISTRATION: usize = 0;
/// A `Boolean`: whether `add` must call [`note_add`].
pub const TRACKED: usize = 1;
/// A `Long` that `add` raises. It is the `count` of a numeric accumulator.
pub const ADDS: usize = 2;
/// The sum of a numeric accumulator, and the items of a collection.
pub const CONTENT: usize = 3;

pub fn base_class() -> &'static Class {
    static CLASS: LazyLock<&'static Class> = LazyLock::new(|| {
        let mut class = Class::new("org.apache.spark.util.AccumulatorV2");
        class.traits.push("Serializable");
        let fields = [Field::var("", Kind::Any), Field::var("", Kind::Bool), Field::var("", Kind::Long)];
        let copy_and_reset = rust_fn!(|cx, this: &Value| {
            let copy = this.invoke(cx, "copy", [])?;
            copy.invoke(cx, "reset", [])?;
            copy
        });
        let to_string = rust_fn!(|cx, this: &Value| describe(cx, this)?);
        with_methods(
            class.leak().define_fields(fields),
            [("copyAndReset", 1, copy_and_reset), ("toString", 1, to_string)],
        )
    });
    *CLASS
}

pub fn long_class() -> &'static Class {
    static CLASS: LazyLock<&'static Class> = LazyLock::new(|| built_in("LongAccumulator", Kind::Long));
    *CLASS
}

pub fn double_class() -> &'static Class {
    static CLASS: LazyLock<&'static Class> = LazyLock::new(|| built_in("DoubleAccumulator", Kind::Double));
    *CLASS
}

pub fn collection_class() -> &'static Class {
    static CLASS: LazyLock<&'static Class> = LazyLock::new(|| built_in("CollectionAccumulator", Kind::Any));
    *CLASS
}

/// An unregistered accumulator of one of the three built-in classes.
pub fn new(class: &'static Class) -> Value {
    Value::instance(class, [Value::NULL, false.into(), 0i64.into(), empty(class)])
}

pub(super) fn kind(accumulator: Instance) -> AccumulatorKind {
    match accumulator.class() {
        class if class == long_class() => AccumulatorKind::Long,
        class if class == double_class() => AccumulatorKind::Double,
        class if class == collection_class() => AccumulatorKind::Collection,
        _ => AccumulatorKind::Custom,
    }
}

/// `add`, for a built-in accumulator, without the bookkeeping.
pub(super) fn add(cx: &Context, this: Instance, value: &Value) -> Result<()> {
    let content = this.get(CONTENT);
    match content.kind() {
        Kind::Long => this.set(CONTENT, content.get::<i64>(cx)?.wrapping_add(value.get(cx)?).into()),
        Kind::Double => this.set(CONTENT, (content.get::<f64>(cx)? + value.get::<f64>(cx)?).into()),
        _ => content.get::<&Items>(cx)?.extend(cx, [value.clone()])?,
    }
    count(cx, this, 1)
}

fn count(cx: &Context, this: Instance, more: i64) -> Result<()> {
    this.set(ADDS, this.get(ADDS).get::<i64>(cx)?.wrapping_add(more).into());
    Ok(())
}

fn built_in(name: &str, content: Kind) -> &'static Class {
    let mut class = Class::new(&format!("org.apache.spark.util.{name}"));
    class.parent = Some(base_class());
    let add = rust_fn!(|cx, this: &Value, value: &Value| {
        let fields: Instance = this.get(cx)?;
        if !fields.get(TRACKED).get::<bool>(cx)? || note_add(cx, this, value)? {
            add(cx, fields, value)?;
        }
    });
    let value = rust_fn!(|cx, this: &Value| {
        before_value(cx, this);
        let content = this.get::<Instance>(cx)?.get(CONTENT);
        content
            .as_native::<Items>()
            .map_or_else(|| content.clone(), |items| java_list(Changes::None, items.0.lock().clone()))
    });
    let reset = rust_fn!(|cx, this: &Value| {
        before_reset(cx, this);
        let this: Instance = this.get(cx)?;
        this.set(CONTENT, empty(this.class()));
        this.set(ADDS, 0i64.into());
    });
    let merge = rust_fn!(|cx, this: &Value, other: Instance| {
        merge(cx, this.get(cx)?, other)?;
        note_merge(cx, this, || copy(cx, other))?
    });
    let methods = [
        ("add", 2, add),
        ("value", 1, value),
        ("reset", 1, reset),
        ("copy", 1, rust_fn!(|cx, this: Instance| copy(cx, this)?)),
        ("copyAndReset", 1, rust_fn!(|cx, this: Instance| new(this.class()))),
        ("merge", 2, merge),
        ("isZero", 1, rust_fn!(|cx, this: Instance| this.get(ADDS).get::<i64>(cx)? == 0)),
    ];
    with_methods(class.leak().define_fields([Field::var("", content)]), methods)
}

fn with_methods<const N: usize>(class: &'static Class, methods: [(&str, usize, RustFn); N]) -> &'static Class {
    methods
        .into_iter()
        .fold(class, |class, (name, arity, body)| class.add_method(name, Function::rust(name, arity, body)))
}

fn empty(class: &Class) -> Value {
    match class.fields()[CONTENT].kind {
        Kind::Any => Items::default().into(),
        number => number.zero(),
    }
}

fn copy(cx: &Context, this: Instance) -> Result<Value> {
    let copy = new(this.class());
    merge(cx, copy.get(cx)?, this).map(|()| copy)
}

fn merge(cx: &Context, this: Instance, other: Instance) -> Result<()> {
    if !other.class().descends_from(this.class()) && !this.class().descends_from(other.class()) {
        return Err(UNSUPPORTED.throw(cx, format!("Cannot merge {} with {}", this.class().name, other.class().name)));
    }
    let (content, adds) = (other.get(CONTENT), other.get(ADDS).get::<i64>(cx)?);
    match content.as_native::<Items>() {
        Some(items) => {
            let items = items.0.lock().clone();
            this.get(CONTENT).get::<&Items>(cx)?.extend(cx, items)?;
            count(cx, this, adds)
        }
        None => add(cx, this, &content).and_then(|()| count(cx, this, adds - 1)),
    }
}

fn describe(cx: &mut Context, this: &Value) -> Result<String> {
    let class = this.get::<Instance>(cx)?.class().simple_name();
    let Some(registration) = registration(this) else { return Ok(format!("Un-registered Accumulator: {class}")) };
    let name = Value::from(registration.name.as_deref()).to_text(cx)?;
    let value = this.invoke(cx, "value", [])?.to_text(cx)?;
    Ok(format!("{class}(id: {}, name: {name}, value: {value})", registration.id))
}

#[derive(Default)]
struct Items(Mutex<Vec<Value>>);

impl Items {
    fn extend(&self, cx: &Context, more: impl IntoIterator<Item = Value>) -> Result<()> {
        let mut items = self.0.lock();
        let capacity = items.capacity();
        items.extend(more);
        let weight = if items.capacity() == capacity { 0 } else { weight_of(&items) };
        cx.require_memory(weight, || format!("a collection accumulator of {} items", items.len()))
    }
}

impl Native for Items {
    fn class_name(&self) -> &str {
        "java.util.ArrayList"
    }

    fn structure(&self) -> Option<Structure> {
        let rebuild = |_: &mut Context, _: &Value, parts| Ok(Items(Mutex::new(parts)).into());
        Some(Structure { parts: self.0.lock().clone(), mutable: true, rebuild })
    }
}
