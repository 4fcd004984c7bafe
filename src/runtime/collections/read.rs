//! Reading any collection, each by its quickest way.

use super::{
    Buffer, BufferKind, Face, Heap, Keyed, LazyList, LazyView, LiveValues, Range, Role, SeqKind, Sequence, unwrapped,
};
use crate::runtime::exception::{INDEX, REFUSAL, STRING_INDEX};
use crate::runtime::pipeline::Pipeline;
use crate::runtime::strings::{Text, builder::Builder};
use crate::runtime::{Array, Context, Iter, Result, Thrown, Value, pool, text};

/// Visits elements for as long as the visitor gives `true`, and tells whether it always did.
#[inline]
pub fn scan(
    cx: &mut Context,
    collection: &Value,
    mut visit: impl FnMut(&mut Context, &Value) -> Result<bool>,
) -> Result<bool> {
    // The two usual cases are compiled into each caller, with its visitor.
    if let Some(flat) = collection.as_native().and_then(Sequence::flat) {
        for element in flat {
            if !visit(cx, element)? {
                return Ok(false);
            }
        }
    } else if let Some(array) = collection.as_array() {
        for element in array.iter() {
            if !visit(cx, &element)? {
                return Ok(false);
            }
        }
    } else {
        return scan_any(cx, collection, &mut visit);
    }
    cx.poll().map(|()| true)
}

fn scan_any(
    cx: &mut Context,
    collection: &Value,
    visit: &mut dyn FnMut(&mut Context, &Value) -> Result<bool>,
) -> Result<bool> {
    macro_rules! visit_each {
        ($element:ident in $elements:expr) => {
            for $element in $elements {
                cx.poll()?;
                if !visit(cx, std::borrow::Borrow::borrow(&$element))? {
                    return Ok(false);
                }
            }
        };
    }
    if let Some(sequence) = collection.as_native::<Sequence>() {
        for run in sequence.runs() {
            visit_each!(element in run);
        }
    } else if let Some(buffer) = collection.as_native::<Buffer>() {
        let (start, mut index) = (buffer.stamp(), 0);
        while let Some(element) = buffer.step(cx, index, start)? {
            visit_each!(element in [element]);
            index += 1;
        }
    } else if let Some(keyed) = collection.as_native::<Keyed>().filter(|keyed| !keyed.is_mutable() && !keyed.is_bits())
    {
        visit_each!(element in keyed.fixed_entries().map(|entry| keyed.element_of(entry)));
    } else if let Some(array) = unwrapped(collection).and_then(Value::as_array) {
        visit_each!(element in array.iter());
    } else if let Some(range) = Range::of(collection) {
        visit_each!(element in range.iter());
    } else if let Some(text) = collection.as_str().filter(|_| collection.is_ascii()) {
        visit_each!(element in text.bytes().map(u16::from).map(Value::from));
    } else if let Some(text) = collection.as_str() {
        visit_each!(element in text::units(text).map(Value::from));
    } else if collection.is_some() || collection.is_none() {
        visit_each!(element in collection.some_value().iter());
    } else {
        let mut source = collection.iterate(cx)?;
        while let Some(element) = source.next(cx)? {
            visit_each!(element in [element]);
        }
    }
    Ok(true)
}

#[inline(always)]
pub fn each(
    cx: &mut Context,
    collection: &Value,
    mut visit: impl FnMut(&mut Context, &Value) -> Result<()>,
) -> Result<()> {
    scan(cx, collection, |cx, element| visit(cx, element).map(|()| true)).map(drop)
}

/// As [`scan`], from a position on. The visitor also gets each element's position.
#[inline]
pub fn scan_from(
    cx: &mut Context,
    collection: &Value,
    from: usize,
    mut visit: impl FnMut(&mut Context, usize, &Value) -> Result<bool>,
) -> Result<bool> {
    if let (1.., Some(len)) = (from, indexed_len(collection)) {
        return scan_at(cx, collection, from..len, visit);
    }
    let mut seen = 0;
    scan(cx, collection, |cx, element| {
        seen += 1;
        Ok(seen <= from || visit(cx, seen - 1, element)?)
    })
}

/// The same, backwards from before a position.
#[inline]
pub fn scan_back(
    cx: &mut Context,
    collection: &Value,
    until: usize,
    visit: impl FnMut(&mut Context, usize, &Value) -> Result<bool>,
) -> Result<bool> {
    let (all, len) = indexed(cx, collection)?;
    scan_at(cx, &all, (0..len.min(until)).rev(), visit)
}

#[inline]
fn scan_at(
    cx: &mut Context,
    collection: &Value,
    indices: impl Iterator<Item = usize>,
    mut visit: impl FnMut(&mut Context, usize, &Value) -> Result<bool>,
) -> Result<bool> {
    let direct = Direct::of(collection);
    for index in indices {
        cx.poll()?;
        let goes_on = match direct {
            Some(Direct::Flat(flat)) => visit(cx, index, &flat[index])?,
            Some(all) => visit(cx, index, &all.at(index))?,
            None => element_at(cx, collection, index as i32).and_then(|element| visit(cx, index, &element))?,
        };
        if !goes_on {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The number of elements, if each can be reached without the others.
pub fn indexed_len(collection: &Value) -> Option<usize> {
    let is_reached = match collection.as_native::<LazyView>() {
        Some(view) => view.is_indexed() && view.is_by_position(),
        None => is_indexed(collection) || collection.as_str().is_some() || Direct::of(collection).is_some(),
    };
    is_reached.then(|| known_len(collection)).flatten().filter(|len| *len <= i32::MAX as usize)
}

/// The collection if it has an [`indexed_len`], or else a copy that has; and that length.
pub fn indexed(cx: &mut Context, collection: &Value) -> Result<(Value, usize)> {
    match indexed_len(collection) {
        Some(len) => Ok((collection.clone(), len)),
        None => elements(cx, collection).map(|all| (all.len(), all)).map(|(len, all)| (super::vector(all), len)),
    }
}

#[inline(always)]
pub fn elements(cx: &mut Context, collection: &Value) -> Result<Vec<Value>> {
    collection
        .as_native()
        .and_then(Sequence::flat)
        .map_or_else(|| any_elements(cx, collection), |flat| Ok(copy_of(flat)))
}

fn any_elements(cx: &mut Context, collection: &Value) -> Result<Vec<Value>> {
    if let Some(sequence) = collection.as_native::<Sequence>() {
        Ok(sequence.to_vec())
    } else if let Some(buffer) = collection.as_native::<Buffer>() {
        Ok(buffer.to_vec())
    } else if let Some(range) = Range::of(collection) {
        let mut all = reserve(cx, range.checked_len(cx)?)?;
        all.extend(range.iter());
        Ok(all)
    } else if let Some(records) = Pipeline::borrowed(cx, collection, &[]) {
        Ok(records.store(cx, false)?.iter().collect())
    } else {
        unwrapped(collection).unwrap_or(collection).to_vec(cx)
    }
}

/// For an addition of which it cannot be told whether Scala would reach it.
#[cold]
pub(super) fn grown_while_read(cx: &Context) -> Thrown {
    let lack = "sprk does not support this addition to a collection while going through it; go through its `toList`";
    REFUSAL.throw(cx, lack)
}

#[cold]
pub fn out_of_memory(cx: &Context) -> Thrown {
    cx.out_of_memory("a collection")
}

#[inline(always)]
pub fn reserve(cx: &Context, len: usize) -> Result<Vec<Value>> {
    fn afresh(cx: &Context, len: usize) -> Result<Vec<Value>> {
        cx.require_memory(len.saturating_mul(size_of::<Value>()), || format!("a collection of {len} elements"))?;
        let mut room = Vec::new();
        room.try_reserve_exact(len).map_err(|_| out_of_memory(cx))?;
        Ok(room)
    }
    pool::spare_values(len).map_or_else(|| afresh(cx, len), Ok)
}

/// For as many elements as are in memory already.
#[inline(always)]
pub fn room_for(len: usize) -> Vec<Value> {
    pool::spare_values(len).unwrap_or_else(|| Vec::with_capacity(len))
}

#[inline(always)]
pub fn copy_of(elements: &[Value]) -> Vec<Value> {
    let mut copy = room_for(elements.len());
    copy.extend_from_slice(elements);
    copy
}

#[inline]
pub fn push(cx: &Context, all: &mut Vec<Value>, element: Value) -> Result<()> {
    if all.len() == all.capacity() {
        all.try_reserve(1).map_err(|_| out_of_memory(cx))?;
    }
    all.push(element);
    Ok(())
}

/// The number of elements, unless they would have to be computed to count them.
#[inline(always)]
pub fn known_len(collection: &Value) -> Option<usize> {
    collection.as_native().map(Sequence::len).or_else(|| any_known_len(collection))
}

fn any_known_len(collection: &Value) -> Option<usize> {
    if let Some(array) = unwrapped(collection).unwrap_or(collection).as_array() {
        Some(array.len())
    } else if let Some(buffer) = collection.as_native::<Buffer>() {
        Some(buffer.lock().len())
    } else if let Some(keyed) = collection.as_native::<Keyed>() {
        Some(keyed.len())
    } else if let Some(LiveValues(map)) = collection.as_native() {
        Some(map.len())
    } else if let Some(text) = Text::of(collection) {
        Some(text.length() as usize)
    } else if let Some(builder) = collection.as_native::<Builder>() {
        Some(builder.lock().len())
    } else if let Some(view) = collection.as_native::<LazyView>() {
        view.known_len()
    } else {
        Range::of(collection).map(Range::len).or_else(|| collection.as_native().map(Heap::len))
    }
}

/// Reads by position in constant time, without computing anything.
#[derive(Clone, Copy)]
pub enum Direct<'a> {
    Flat(&'a [Value]),
    Array(Array<'a>),
    Range(Range),
}

impl Direct<'_> {
    #[inline]
    pub fn of(collection: &Value) -> Option<Direct<'_>> {
        let flat = || collection.as_native().and_then(Sequence::flat).map(Direct::Flat);
        let range = || Range::of(collection).filter(|range| range.len() <= i32::MAX as usize).map(Direct::Range);
        collection.as_array().map(Direct::Array).or_else(flat).or_else(range)
    }

    #[inline]
    pub fn count(&self) -> usize {
        match self {
            Direct::Flat(elements) => elements.len(),
            Direct::Array(array) => array.len(),
            Direct::Range(range) => range.len(),
        }
    }

    /// The index must be below the count.
    #[inline(always)]
    pub fn at(&self, index: usize) -> Value {
        match self {
            Direct::Flat(elements) => elements[index].clone(),
            Direct::Array(array) => array.get(index).unwrap_or_default(),
            Direct::Range(range) => range.at(index),
        }
    }
}

/// Scala's `knownSize`, which decides the size, and so the order, of a hash table that is filled from the collection.
pub fn advertised_len(collection: &Value) -> Option<usize> {
    let is_hidden = if let Some(sequence) = collection.as_native::<Sequence>() {
        matches!(sequence.kind, SeqKind::List | SeqKind::Queue | SeqKind::CompactBuffer) && !sequence.is_empty()
    } else if let Some(view) = collection.as_native::<LazyView>() {
        view.base().and_then(advertised_len).is_none()
    } else {
        collection.as_native().is_some_and(Keyed::hides_len) || collection.as_native::<LiveValues>().is_some()
    };
    known_len(collection).filter(|_| !is_hidden).or_else(|| collection.as_native().and_then(Iter::known_size))
}

pub fn len(cx: &mut Context, collection: &Value) -> Result<usize> {
    match (known_len(collection), Range::of(collection)) {
        (_, Some(range)) => range.checked_len(cx),
        (Some(len), _) => Ok(len),
        _ if let Some(left) = collection.as_native().and_then(Iter::known_size) => Ok(left),
        _ if let Some(records) = Pipeline::borrowed(cx, collection, &[]) => Ok(records.count(cx)? as usize),
        _ => {
            let mut count = 0;
            each(cx, collection, |_, _| {
                count += 1;
                Ok(())
            })?;
            Ok(count)
        }
    }
}

/// The element at a position, if there is one.
#[inline]
pub fn lookup(cx: &mut Context, collection: &Value, index: i32) -> Result<Option<Value>> {
    let Ok(index) = usize::try_from(index) else { return Ok(None) };
    if let Some(sequence) = collection.as_native::<Sequence>() {
        Ok(sequence.get(index).cloned())
    } else if let Some(buffer) = collection.as_native::<Buffer>() {
        Ok(buffer.lock().get(index).cloned())
    } else if let Some(array) = unwrapped(collection).unwrap_or(collection).as_array() {
        Ok(array.get(index))
    } else {
        lookup_uncommon(cx, collection, index)
    }
}

fn lookup_uncommon(cx: &mut Context, collection: &Value, mut index: usize) -> Result<Option<Value>> {
    if let Some(range) = Range::of(collection) {
        Ok((index < range.len()).then(|| range.at(index)))
    } else if let Some(text) = Text::of(collection) {
        Ok(text.unit(index).map(Value::from))
    } else if let Some(builder) = collection.as_native::<Builder>() {
        Ok(builder.lock().get(index).copied().map(Value::from))
    } else if let Some(keyed) = collection.as_native::<Keyed>() {
        Ok(keyed.nth(index))
    } else if let Some(heap) = collection.as_native::<Heap>() {
        Ok(heap.get(index))
    } else if let Some(list) = collection.as_native::<LazyList>() {
        list.get(cx, index)
    } else if let Some(view) = collection.as_native::<LazyView>().filter(|view| view.is_by_position()) {
        view.get(cx, index)
    } else {
        let mut found = None;
        scan(cx, collection, |_, element| {
            found = (index == 0).then(|| element.clone());
            index = index.saturating_sub(1);
            Ok(found.is_none())
        })?;
        Ok(found)
    }
}

/// `sequence(index)`
#[inline]
pub fn element_at(cx: &mut Context, sequence: &Value, index: i32) -> Result<Value> {
    lookup(cx, sequence, index)?.ok_or_else(|| no_element_at(cx, sequence, index))
}

#[cold]
pub fn no_element_at(cx: &Context, sequence: &Value, index: i32) -> Thrown {
    let sequence = sequence.as_native().and_then(LazyView::whole).unwrap_or(sequence);
    let sequence = unwrapped(sequence).unwrap_or(sequence);
    let len = known_len(sequence);
    let as_the_jvm_says = format!("Index {index} out of bounds for length {}", len.unwrap_or(0));
    let kind = sequence.as_native::<Sequence>().map(|sequence| sequence.kind);
    match (kind, sequence.as_native::<Buffer>(), len) {
        _ if sequence.as_str().is_some() => STRING_INDEX.throw(cx, format!("String index out of range: {index}")),
        (Some(SeqKind::Vector), _, Some(0)) => INDEX.throw(cx, format!("{index} is out of bounds (empty vector)")),
        _ if sequence.as_array().is_some() || kind == Some(SeqKind::ArraySeq) => {
            crate::runtime::exception::ARRAY_INDEX.throw(cx, as_the_jvm_says)
        }
        (_, Some(buffer), _) if buffer.kind != BufferKind::ListBuffer => buffer.out_of_bounds(cx, index),
        (Some(SeqKind::Vector) | None, None, Some(len)) if is_indexed(sequence) => out_of_bounds(cx, index, len),
        _ => INDEX.throw(cx, index.to_string()),
    }
}

pub fn out_of_bounds(cx: &Context, index: i32, len: usize) -> Thrown {
    INDEX.throw(cx, format!("{index} is out of bounds (min 0, max {})", len as i64 - 1))
}

/// Whether it is a `scala.collection.Seq`, and so may equal any other.
pub fn is_seq(value: &Value) -> bool {
    is_immutable_seq(value)
        || unwrapped(value).is_some()
        || value.as_native::<Buffer>().is_some_and(|buffer| !buffer.kind.is_java())
        || value.as_native().is_some_and(Builder::is_scala)
}

pub fn is_immutable_seq(value: &Value) -> bool {
    value.as_native::<Sequence>().is_some_and(|sequence| sequence.kind != SeqKind::Values)
        || Range::of(value).is_some()
        || value.as_native::<LazyList>().is_some()
        || value.as_native::<super::DecimalRange>().is_some()
}

pub fn is_indexed(value: &Value) -> bool {
    let indexed = [SeqKind::Vector, SeqKind::ArraySeq, SeqKind::WrappedString];
    value.as_native::<Sequence>().is_some_and(|sequence| indexed.contains(&sequence.kind))
        || value
            .as_native::<Buffer>()
            .is_some_and(|buffer| buffer.kind == BufferKind::ArrayBuffer || buffer.kind.is_deque())
        || value.as_native().is_some_and(LazyView::is_indexed)
        || unwrapped(value).is_some()
        || Range::of(value).is_some()
        || value.as_array().is_some()
        || value.as_native().is_some_and(Builder::is_scala)
}

pub fn is_map(value: &Value) -> bool {
    value.as_native::<Keyed>().is_some_and(|keyed| keyed.role == Role::Map && keyed.face != Face::Java)
}

pub fn is_set(value: &Value) -> bool {
    value.as_native::<Keyed>().is_some_and(|keyed| keyed.role != Role::Map && keyed.face != Face::Java)
}

pub fn is_iterable(value: &Value) -> bool {
    is_seq(value)
        || value.as_native::<Sequence>().is_some()
        || value.as_native::<Keyed>().is_some_and(|keyed| keyed.face != Face::Java)
        || value.as_native().is_some_and(|LiveValues(map)| map.face != Face::Java)
        || value.as_native::<super::WrappedQueue>().is_some()
        || value.as_native().is_some_and(|heap: &Heap| !heap.is_java)
        || value.as_native::<LazyView>().is_some()
        || value.as_instance().is_some_and(|instance| instance.class().has_trait("Iterable"))
}

pub fn is_iterator(value: &Value) -> bool {
    value.as_native::<Iter>().is_some() || value.as_instance().is_some_and(|it| it.class().has_trait("Iterator"))
}
