//! A compiled loop's place in a collection, and the Rust that moves it on.
//!
//! # Safety
//! As for the [`helpers`](super::helpers). A cursor lies in the frame of its loop, which also keeps the collection alive.

use std::slice;

use super::helpers::or_end;
use crate::runtime::collections::{Buffer, Keyed, Range, Sequence, Stamp, unwrapped, vector};
use crate::runtime::value::Raw;
use crate::runtime::{Context, Iter, Native, Result, Value, guarded};

const CHUNK: usize = 16;

#[repr(C)]
pub struct Cursor {
    /// The elements that can be read in place.
    pub start: *const Value,
    pub end: *const Value,
    /// Where the others come from, borrowed: `()` if there are none, an iterator, a list, or the next position.
    pub rest: Raw,
    /// Of a buffer.
    stamp: Stamp,
    /// Elements that lie nowhere else, borrowed: the content of a `Some`, or the next few of a range or a string.
    chunk: [Raw; CHUNK],
}

impl Cursor {
    #[inline]
    fn point_at(&mut self, elements: &[Value], rest: &Value) {
        let range = elements.as_ptr_range();
        (self.start, self.end, self.rest) = (range.start, range.end, rest.raw());
    }

    /// Points at the primitives from a position on, or at some of them.
    #[inline]
    fn fill(&mut self, from: usize, len: usize, element_at: impl Fn(usize) -> Value) {
        let count = CHUNK.min(len - from);
        self.chunk[..count].iter_mut().zip(from..).for_each(|(place, index)| *place = element_at(index).raw());
        // SAFETY: that many were just written, and `Raw` has the layout of `Value`.
        let chunk = unsafe { slice::from_raw_parts(self.chunk.as_ptr().cast(), count) };
        self.point_at(chunk, &if from + count == len { Value::UNIT } else { ((from + count) as i64).into() });
    }

    /// Whether the collection's elements are primitives that can be computed ahead.
    #[inline]
    fn compute(&mut self, collection: &Value, from: usize) -> bool {
        if let Some(range) = Range::of(collection).filter(|range| range.kind.is_primitive()) {
            self.fill(from, range.len(), |index| range.at(index));
        } else if let Some(text) = collection.as_str().filter(|_| collection.is_ascii()) {
            self.fill(from, text.len(), |index| u16::from(text.as_bytes()[index]).into());
        } else {
            return false;
        }
        true
    }

    /// Points at the first run of a list.
    #[inline]
    fn enter(&mut self, list: &Sequence) {
        let tail = list.tail_of_cell().filter(|(_, tail)| !tail.is_empty());
        self.point_at(list.first_run(), tail.map_or(&Value::UNIT, |(tail, _)| tail));
    }

    /// Gives what the loop must keep alive besides the collection.
    #[inline]
    fn open(&mut self, cx: &mut Context, collection: &Value) -> Result<Value> {
        if let Some(array) = unwrapped(collection).unwrap_or(collection).as_array() {
            match array.inline_values() {
                Some(all) => self.point_at(all, &Value::UNIT),
                None => self.point_at(&[], &0i64.into()),
            }
        } else if let Some(content) = collection.some_value() {
            self.fill(0, 1, |_| content.clone());
        } else if let Some(list) = collection.as_native::<Sequence>().filter(|list| !list.first_run().is_empty()) {
            self.enter(list);
        } else if collection.is_none() {
            self.point_at(&[], &Value::UNIT);
        } else if let Some(buffer) = collection.as_native::<Buffer>() {
            self.point_at(&[], &0i64.into());
            self.stamp = buffer.stamp();
        } else if let Some(keyed) =
            collection.as_native::<Keyed>().filter(|keyed| !keyed.is_mutable() && keyed.len() <= 4 * CHUNK)
        {
            let elements = vector(keyed.elements());
            self.point_at(elements.as_dyn().and_then(Native::as_slice).unwrap_or_default(), &Value::UNIT);
            return Ok(elements);
        } else if !self.compute(collection, 0) {
            let is_iterator = collection.as_native::<Iter>().is_some();
            let iterator = if is_iterator { collection.clone() } else { Iter::new(collection.iterate(cx)?).into() };
            self.point_at(&[], &iterator);
            return Ok(iterator);
        }
        Ok(Value::UNIT)
    }
}

pub unsafe extern "C" fn open(cx: &mut Context, tag: u64, bits: u64, cursor: &mut Cursor) -> Raw {
    // SAFETY: see the module's note.
    let collection = unsafe { Raw { tag, bits }.borrowed() };
    guarded(cx, |cx| cursor.open(cx, &collection))
}

/// Gives the next element, when none is left in place.
pub unsafe extern "C" fn advance(cx: &mut Context, tag: u64, bits: u64, cursor: &mut Cursor) -> Raw {
    // SAFETY: see the module's note.
    let (collection, rest) = unsafe { (Raw { tag, bits }.borrowed(), cursor.rest.borrowed()) };
    guarded(cx, |cx| {
        if let Some(list) = rest.as_native::<Sequence>() {
            cursor.enter(list);
        } else if let Some(array) = unwrapped(&collection).unwrap_or(&collection).as_array() {
            cursor.rest.bits += 1;
            return or_end(Ok(array.get(rest.bits as usize)));
        } else if let Some(iterator) = rest.as_native::<Iter>() {
            return or_end(iterator.next(cx));
        } else if let Some(buffer) = collection.as_native::<Buffer>() {
            cursor.rest.bits += 1;
            return or_end(buffer.step(cx, rest.bits as usize, cursor.stamp));
        } else {
            assert!(cursor.compute(&collection, rest.bits as usize));
        }
        // SAFETY: a cursor is never left with a rest that has no elements.
        unsafe {
            cursor.start = cursor.start.add(1);
            Ok((*cursor.start.sub(1)).clone())
        }
    })
}
