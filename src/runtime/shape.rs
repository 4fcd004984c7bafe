//! How records lie flat in partitions, shuffle blocks and tables: a word for a primitive, two for any other value, and
//! tuples and case classes as their fields.

use std::sync::LazyLock;
use std::{hash, ptr};

use hashbrown::HashMap;
use parking_lot::Mutex;

use super::value::Raw;
use super::{Class, Kind, Value, tuple_class};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// A primitive or `()`.
    Scalar(Kind),
    Value,
    /// Never null.
    Record(&'static Class, Vec<Shape>),
}

/// A shape with what loops over rows need. There is one for each shape, so they compare by address.
#[derive(Debug)]
pub struct Layout {
    pub shape: Shape,
    /// In words.
    pub width: usize,
    /// The offset and kind of each primitive, and of each value, whose kind is `Any`.
    pub(crate) leaves: Vec<(usize, Kind)>,
    /// The offsets of the values.
    pub(crate) values: Vec<usize>,
    /// Of a record.
    pub(super) fields: Vec<&'static Layout>,
    /// Whether it is a record with a `Float` or a `Double`, which need not equal one of the same bits.
    pub(super) has_fractions: bool,
}

impl Shape {
    /// The flattest shape that holds the value.
    pub fn of(value: &Value) -> Shape {
        fn within(value: &Value, depth: usize) -> Shape {
            match value.as_instance().filter(|instance| depth > 0 && Shape::flattens(instance.class())) {
                Some(record) => {
                    Shape::Record(record.class(), record.fields().map(|it| within(&it, depth - 1)).collect())
                }
                None if value.kind() == Kind::Any => Shape::Value,
                None => Shape::Scalar(value.kind()),
            }
        }
        within(value, 3)
    }

    pub fn flattens(class: &Class) -> bool {
        class.is_plain() && !class.fields().is_empty() && super::glance::is_data(class)
    }

    pub fn pair(first: Shape, second: Shape) -> Shape {
        Shape::Record(tuple_class(2), vec![first, second])
    }

    pub fn width(&self) -> usize {
        match self {
            Shape::Scalar(_) => 1,
            Shape::Value => 2,
            Shape::Record(_, fields) => fields.iter().map(Shape::width).sum(),
        }
    }

    /// The flattest shape that holds both.
    pub fn widen(&self, other: &Shape) -> Shape {
        match (self, other) {
            (Shape::Record(class, ours), Shape::Record(their_class, theirs)) if class == their_class => {
                Shape::Record(class, ours.iter().zip(theirs).map(|(a, b)| a.widen(b)).collect())
            }
            _ if self == other => self.clone(),
            _ => Shape::Value,
        }
    }

    pub fn layout(&self) -> &'static Layout {
        static ALL: LazyLock<Mutex<HashMap<Shape, &'static Layout>>> = LazyLock::new(Mutex::default);
        let known = ALL.lock().get(self).copied();
        known.unwrap_or_else(|| {
            let layout = Layout::of(self);
            *ALL.lock().entry(self.clone()).or_insert_with(|| Box::leak(Box::new(layout)))
        })
    }
}

/// # Safety
/// The two words at `offset` must be a live value.
#[inline]
pub(super) unsafe fn value_at(words: &[u64], offset: usize) -> &Value {
    // SAFETY: a value is two words, which the slicing checks.
    unsafe { &*words[offset..offset + 2].as_ptr().cast() }
}

impl Layout {
    /// The flattest layout that holds so many rows of each of these.
    pub fn common(all: impl IntoIterator<Item = (&'static Layout, usize)>) -> &'static Layout {
        let widen = |(a, rows): (&'static Layout, usize), (b, more): (&'static Layout, usize)| match (rows, more) {
            _ if a == b || more == 0 => (a, rows + more),
            (0, _) => (b, more),
            _ => (a.shape.widen(&b.shape).layout(), rows + more),
        };
        all.into_iter().reduce(widen).map_or_else(|| Shape::Value.layout(), |(layout, _)| layout)
    }

    fn of(shape: &Shape) -> Layout {
        let (fields, mut leaves) = match shape {
            Shape::Scalar(kind) => (Vec::new(), vec![(0, *kind)]),
            Shape::Value => (Vec::new(), vec![(0, Kind::Any)]),
            Shape::Record(_, fields) => (fields.iter().map(Shape::layout).collect(), Vec::new()),
        };
        let mut start = 0;
        for field in &fields {
            leaves.extend(field.leaves.iter().map(|(at, kind)| (start + at, *kind)));
            start += field.width;
        }
        let values = leaves.iter().filter(|(_, kind)| *kind == Kind::Any).map(|(at, _)| *at).collect();
        let has_fractions = start > 0 && leaves.iter().any(|(_, kind)| matches!(kind, Kind::Float | Kind::Double));
        Layout { shape: shape.clone(), width: shape.width(), leaves, values, fields, has_fractions }
    }

    /// Whether it is a primitive, or nothing but tuples of them.
    pub fn is_primitive(&self) -> bool {
        match self.shape {
            Shape::Scalar(_) => true,
            Shape::Value => false,
            Shape::Record(class, _) => class.is_tuple() && self.fields.iter().all(|field| field.is_primitive()),
        }
    }

    pub(super) fn kinds(&self) -> impl Iterator<Item = Kind> {
        self.leaves.iter().map(|(_, kind)| *kind)
    }

    /// Each field of a record, with the words from its start on.
    #[inline(always)]
    pub(super) fn fields_of<'a>(&self, mut words: &'a [u64]) -> impl ExactSizeIterator<Item = (&Layout, &'a [u64])> {
        self.fields.iter().map(move |field| {
            let rest = &words[field.width..];
            (*field, std::mem::replace(&mut words, rest))
        })
    }

    /// # Safety
    /// The words must start with a live record of this layout.
    #[inline(always)]
    pub(super) unsafe fn read(&self, words: &[u64]) -> Value {
        // SAFETY: the caller's promise.
        match self.shape {
            Shape::Scalar(kind) => Value::scalar(kind, words[0]),
            Shape::Value => unsafe { value_at(words, 0) }.clone(),
            Shape::Record(class, _) => unsafe { self.read_record(class, words).owned() },
        }
    }

    /// Gives an owned value, in registers.
    ///
    /// # Safety
    /// As for [`Layout::read`].
    #[inline(never)]
    unsafe fn read_record(&self, class: &'static Class, words: &[u64]) -> Raw {
        // SAFETY: a record is its fields in order.
        let fields = self.fields_of(words).map(|(field, words)| unsafe { field.read(words) });
        Value::filled(class, fields.zip(class.fields()).map(|(value, field)| field.admit(value))).into_raw()
    }

    /// Appends the words of a record of another layout, without counts. False, part of the way, if it does not fit. Parts
    /// that must be boxed for it are kept alive in `made`.
    ///
    /// # Safety
    /// The words must start with a live record of that layout.
    #[inline(always)]
    pub(super) unsafe fn copy(&self, from: &Layout, words: &[u64], to: &mut Vec<u64>, made: &mut Vec<Value>) -> bool {
        // SAFETY: the caller's promise.
        match (&self.shape, &from.shape) {
            (_, Shape::Value) => self.copy_value(unsafe { value_at(words, 0) }, to),
            (Shape::Scalar(ours), Shape::Scalar(theirs)) => {
                to.push(words[0]);
                ours == theirs
            }
            _ => unsafe { self.copy_record(from, words, to, made) },
        }
    }

    /// # Safety
    /// As for [`Layout::copy`].
    unsafe fn copy_record(&self, from: &Layout, words: &[u64], to: &mut Vec<u64>, made: &mut Vec<Value>) -> bool {
        // SAFETY: the caller's promise, and a record is its fields in order.
        match (&self.shape, &from.shape) {
            (Shape::Value, _) => self.copy_value(made.push_mut(unsafe { from.read(words) }), to),
            (Shape::Record(ours, _), Shape::Record(theirs, _)) if ours == theirs => {
                let mut fields = self.fields.iter().zip(from.fields_of(words));
                fields.all(|(ours, (theirs, words))| unsafe { ours.copy(theirs, words, to, made) })
            }
            _ => false,
        }
    }

    /// As [`Layout::copy`], for a value.
    #[inline(always)]
    fn copy_value(&self, value: &Value, to: &mut Vec<u64>) -> bool {
        match self.shape {
            Shape::Scalar(kind) => {
                to.push(value.bits);
                value.tag == kind as u64
            }
            Shape::Value => {
                to.extend([value.tag, value.bits]);
                true
            }
            Shape::Record(class, _) => self.copy_fields(class, value, to),
        }
    }

    fn copy_fields(&self, class: &Class, value: &Value, to: &mut Vec<u64>) -> bool {
        let fields = value.as_instance().filter(|it| it.class() == class).and_then(|it| it.frozen_fields());
        fields.is_some_and(|fields| self.fields.iter().zip(fields).all(|(ours, field)| ours.copy_value(field, to)))
    }

    /// Adds a count to every value of a record, for a copy of its words.
    ///
    /// # Safety
    /// The words must start with a live record of this layout.
    #[inline]
    pub(super) unsafe fn retain(&self, words: &[u64]) {
        // SAFETY: the caller's promise.
        self.values.iter().for_each(|&offset| std::mem::forget(unsafe { value_at(words, offset) }.clone()));
    }
}

impl PartialEq for Layout {
    fn eq(&self, other: &Layout) -> bool {
        ptr::eq(self, other)
    }
}

impl Eq for Layout {}

impl hash::Hash for Layout {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        ptr::hash(self, state);
    }
}
