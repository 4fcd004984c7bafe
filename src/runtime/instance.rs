//! Objects with a [`Class`]: a header, then one value for each field.

use std::mem;

use super::heap::{self, HEADER_SIZE, Header};
use super::value::{Raw, tag};
use super::{Class, Value, cycles, tuple_class};

#[derive(Clone, Copy)]
pub struct Instance<'a> {
    value: &'a Value,
}

#[inline]
pub(crate) fn size(fields: usize) -> usize {
    HEADER_SIZE + fields * size_of::<Value>()
}

/// An object whose fields are still to be written.
#[inline]
pub(crate) fn allocate(fields: usize) -> *mut u8 {
    heap::allocate(size(fields), Header::new(0, fields as u16))
}

#[inline]
fn slot(object: u64, index: usize) -> *mut Value {
    (object as usize + HEADER_SIZE + index * size_of::<Value>()) as *mut Value
}

/// # Safety
/// The object must come from [`allocate`], and nothing may change it while the result is used.
#[inline]
pub(super) unsafe fn raw_fields<'a>(object: u64) -> &'a [Raw] {
    // SAFETY: the header gives the number of fields, each of which is a value.
    unsafe { std::slice::from_raw_parts(slot(object, 0).cast(), (*(object as *const Header)).extra.into()) }
}

/// Drops what an instance that is no longer in use refers to.
pub(super) fn empty(instance: Instance) {
    for (index, _) in instance.class().fields().iter().enumerate().filter(|(_, field)| !field.kind.is_primitive()) {
        // SAFETY: the field exists, and no code can be borrowing from an instance that nothing uses.
        drop(instance.header().locked(|| unsafe { slot(instance.value.bits, index).replace(Value::NULL) }));
    }
}

pub(super) fn nested(content: Value) -> Value {
    let object = allocate(1) as u64;
    // SAFETY: the object is new, and has this field.
    unsafe { slot(object, 0).write(content) };
    Value { tag: (tag::NESTED | tag::COUNTED).into(), bits: object }
}

pub(super) fn nested_content(value: &Value) -> &Value {
    assert_eq!(value.code(), tag::SOME | tag::NESTED);
    // SAFETY: `nested` made the object, and nothing changes it.
    unsafe { &*slot(value.bits, 0) }
}

impl Value {
    /// An instance with these first fields. Those left over start as the zero of their kind.
    #[inline]
    pub fn instance(class: &'static Class, values: impl IntoIterator<Item = Value>) -> Value {
        let mut values = values.into_iter();
        let made =
            Value::filled(class, class.fields().iter().map(|field| field.admit(values.next().unwrap_or_default())));
        if class.may_cycle() {
            cycles::watch(&made);
        }
        made
    }

    #[inline]
    pub fn tuple(values: impl IntoIterator<Item = Value, IntoIter: ExactSizeIterator>) -> Value {
        let values = values.into_iter();
        Value::filled(tuple_class(values.len()), values)
    }

    /// There must be a value for each field. A panic among them leaks the object.
    #[inline]
    pub(super) fn filled(class: &'static Class, mut values: impl ExactSizeIterator<Item = Value>) -> Value {
        let len = values.len();
        let object = allocate(len) as u64;
        for index in 0..len {
            // SAFETY: the object is new, and has this field.
            unsafe { slot(object, index).write(values.next().unwrap_or_default()) };
        }
        Value { tag: class.tag() | u64::from(tag::COUNTED), bits: object }
    }

    /// Pairs are made so often that they skip the general case's zeroing and checks.
    #[inline]
    pub fn pair(first: Value, second: Value) -> Value {
        let object = allocate(2) as u64;
        // SAFETY: the object is new, and has room for both fields, which may hold anything.
        unsafe {
            slot(object, 0).write(first);
            slot(object, 1).write(second);
        }
        Value { tag: tuple_class(2).tag() | u64::from(tag::COUNTED), bits: object }
    }

    #[inline]
    pub fn as_instance(&self) -> Option<Instance<'_>> {
        (self.code() == tag::INSTANCE).then_some(Instance { value: self })
    }

    #[inline]
    pub fn as_tuple(&self) -> Option<&[Value]> {
        self.as_instance().filter(|instance| instance.class().is_tuple())?.frozen_fields()
    }

    #[inline]
    pub fn as_pair(&self) -> Option<(&Value, &Value)> {
        match self.as_tuple()? {
            [key, value] => Some((key, value)),
            _ => None,
        }
    }

    /// Whether this is an instance of the class or of a descendant.
    pub fn is_instance_of(&self, class: &Class) -> bool {
        self.as_instance().is_some_and(|instance| instance.class().descends_from(class))
    }
}

impl<'a> Instance<'a> {
    #[inline]
    pub fn class(self) -> &'static Class {
        // SAFETY: an instance's tag comes from `Class::tag`, and classes are never freed.
        unsafe { &*((self.value.tag >> 8) as *const Class) }
    }

    #[inline]
    fn header(self) -> &'a Header {
        // SAFETY: an instance is on the heap.
        unsafe { self.value.header() }
    }

    /// # Panics
    /// If the class has no such field.
    #[inline]
    pub fn get(self, index: usize) -> Value {
        let field = &self.class().fields()[index];
        // SAFETY: the field exists. A reference that can change is read under the lock that `set` takes.
        let read = || unsafe { (*slot(self.value.bits, index)).clone() };
        if field.is_guarded() { self.header().locked(read) } else { read() }
    }

    /// Assigns to a mutable field, or initialises an immutable one.
    ///
    /// # Panics
    /// If the class has no such field, or the field is a primitive of another kind.
    pub fn set(self, index: usize, value: Value) {
        let field = &self.class().fields()[index];
        let value = field.admit(value);
        // SAFETY: the field exists, and readers of a mutable reference take the same lock.
        let old = self.header().locked(|| unsafe { slot(self.value.bits, index).replace(value) });
        if !field.mutable {
            // Compiled code borrows immutable fields. Only a `val` that overrides another is written twice.
            mem::forget(old);
        }
    }

    /// Whether no other value refers to it.
    pub fn is_unshared(self) -> bool {
        self.value.is_unique()
    }

    pub fn fields(self) -> impl ExactSizeIterator<Item = Value> + 'a {
        (0..self.header().extra.into()).map(move |index| self.get(index))
    }

    /// The fields, without counting, if none of them can change.
    #[inline]
    pub fn frozen_fields(self) -> Option<&'a [Value]> {
        // SAFETY: the header gives the number of fields, and what an immutable field held is never freed before it.
        let all = || unsafe { std::slice::from_raw_parts(slot(self.value.bits, 0), self.header().extra.into()) };
        (!self.class().is_mutable()).then(all)
    }
}
