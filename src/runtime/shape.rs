//! How records lie flat in partitions, shuffle blocks and tables: a word for a primitive, two for any other value, and
//! tuples and case classes as their fields.

use std::sync::LazyLock;
use std::{hash, ptr};

use hashbrown::HashMap;
use parking_lot::Mutex;

use super::value::Raw;
use super::{Class, Kind, Value};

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
        class.is_plain() && !class.fields().is_empty()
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

    pub fn holds(&self, value: &Value) -> bool {
        match self {
            Shape::Scalar(kind) => value.tag == *kind as u64,
            Shape::Value => true,
            Shape::Record(class, shapes) => {
                let fields = value.as_instance().filter(|it| it.class() == *class).and_then(|it| it.frozen_fields());
                fields.is_some_and(|fields| shapes.iter().zip(fields).all(|(shape, field)| shape.holds(field)))
            }
        }
    }

    /// Appends a value that the shape [holds](Shape::holds), with a count on each of its parts.
    pub(super) fn write(&self, value: &Value, words: &mut Vec<u64>) {
        match self {
            Shape::Scalar(_) => words.push(value.bits),
            Shape::Value => {
                let Raw { tag, bits } = value.clone().into_raw();
                words.extend([tag, bits]);
            }
            Shape::Record(_, shapes) => {
                let fields = value.as_instance().and_then(|instance| instance.frozen_fields()).unwrap_or_default();
                shapes.iter().zip(fields).for_each(|(shape, field)| shape.write(field, words));
            }
        }
    }

    /// Reads a value off the front of `words`.
    ///
    /// # Safety
    /// They must start with a live record of this shape.
    #[inline]
    pub(super) unsafe fn read(&self, words: &mut &[u64]) -> Value {
        // SAFETY: the caller's promise.
        let (value, width) = match self {
            Shape::Scalar(kind) => (Value::scalar(*kind, words[0]), 1),
            Shape::Value => (unsafe { value_at(words, 0) }.clone(), 2),
            Shape::Record(class, shapes) => return unsafe { read_record(class, shapes, words) },
        };
        *words = &words[width..];
        value
    }

    pub fn layout(&self) -> &'static Layout {
        static ALL: LazyLock<Mutex<HashMap<Shape, &'static Layout>>> = LazyLock::new(Mutex::default);
        let mut all = ALL.lock();
        all.get(self).copied().unwrap_or_else(|| {
            let mut layout = Layout { shape: self.clone(), width: 0, leaves: Vec::new(), values: Vec::new() };
            layout.add(self);
            *all.entry(self.clone()).or_insert(Box::leak(Box::new(layout)))
        })
    }
}

/// # Safety
/// As for [`Shape::read`].
unsafe fn read_record(class: &'static Class, shapes: &[Shape], words: &mut &[u64]) -> Value {
    // SAFETY: a record is its fields in order.
    Value::instance(class, shapes.iter().map(|shape| unsafe { shape.read(words) }))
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

    fn add(&mut self, shape: &Shape) {
        match shape {
            Shape::Scalar(kind) => self.leaves.push((self.width, *kind)),
            Shape::Value => {
                self.leaves.push((self.width, Kind::Any));
                self.values.push(self.width);
            }
            Shape::Record(_, fields) => return fields.iter().for_each(|field| self.add(field)),
        }
        self.width += shape.width();
    }

    /// Adds a count to every value of some rows, for a copy of their words.
    ///
    /// # Safety
    /// The words must be live rows of this layout.
    #[inline]
    pub(super) unsafe fn retain(&self, rows: &[u64]) {
        if !self.values.is_empty() {
            for row in rows.chunks_exact(self.width) {
                // SAFETY: the caller's promise.
                self.values.iter().for_each(|&offset| std::mem::forget(unsafe { value_at(row, offset) }.clone()));
            }
        }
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
