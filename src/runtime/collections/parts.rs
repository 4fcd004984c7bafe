//! The ends and the slices of any collection, sharing its storage where that is possible.

use super::{Buffer, BufferKind, Family, Heap, Keyed, Layout, LazyList, LazyView, Range, SeqKind, Sequence};
use super::{Step, each, fitted, known_len, len, lookup, rebuild, stages, vector};
use crate::runtime::exception::{NO_SUCH_ELEMENT, UNSUPPORTED};
use crate::runtime::strings::{Text, builder::Builder};
use crate::runtime::{Context, Iter, Result, Thrown, Value};

/// What an empty collection cannot give.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Head,
    Last,
    Tail,
    Init,
}

#[inline]
pub fn is_empty(cx: &mut Context, collection: &Value) -> Result<bool> {
    known_len(collection).map_or_else(|| Ok(lookup(cx, collection, 0)?.is_none()), |len| Ok(len == 0))
}

#[inline]
pub fn head(cx: &mut Context, collection: &Value) -> Result<Value> {
    lookup(cx, collection, 0)?.ok_or_else(|| End::Head.missing(cx, collection))
}

pub fn last(cx: &mut Context, collection: &Value) -> Result<Option<Value>> {
    if let Some(len) = known_len(collection).and_then(|len| i32::try_from(len).ok()) {
        return lookup(cx, collection, len - 1);
    }
    let mut last = None;
    each(cx, collection, |_, element| {
        last = Some(element.clone());
        Ok(())
    })?;
    Ok(last)
}

#[inline]
pub fn tail(cx: &mut Context, collection: &Value) -> Result<Value> {
    if let Some(tail) = collection.as_native::<Sequence>().and_then(|sequence| sequence.shared_tail(collection)) {
        Ok(tail)
    } else if is_empty(cx, collection)? {
        Err(End::Tail.missing(cx, collection))
    } else if let Some(rest) = collection.as_native().map_or(Ok(None), |keyed: &Keyed| keyed.without_nth(cx, 0))? {
        Ok(rest.into())
    } else {
        slice(cx, collection, 1, usize::MAX).map(fitted)
    }
}

pub fn init(cx: &mut Context, collection: &Value) -> Result<Value> {
    match Range::of(collection) {
        _ if is_empty(cx, collection)? => Err(End::Init.missing(cx, collection)),
        Some(range) if range.is_numeric => Ok(Range { end: range.end.wrapping_sub(range.step), ..range }.into()),
        Some(range) => Ok(range.drop_right(1).into()),
        _ if let Some(keyed) = collection.as_native::<Keyed>()
            && let Some(rest) = keyed.without_nth(cx, keyed.len() - 1)? =>
        {
            Ok(rest.into())
        }
        None => drop_right(cx, collection, 1),
    }
}

pub fn drop_right(cx: &mut Context, collection: &Value, count: usize) -> Result<Value> {
    match (Range::of(collection), known_len(collection)) {
        (Some(range), _) if !range.is_numeric => Ok(range.drop_right(count).into()),
        (Some(range), _) => Ok(vector(range.drop_right(count).iter().collect())),
        (_, Some(len)) => slice(cx, collection, 0, len.saturating_sub(count)),
        _ => Family::of(collection).staged(cx, collection, stages::drop_right, &(count as i32).into()),
    }
}

pub fn take_right(cx: &mut Context, collection: &Value, count: usize) -> Result<Value> {
    match (Range::of(collection), known_len(collection)) {
        (Some(range), _) if range.is_numeric => {
            Ok(vector(range.drop(len(cx, collection)?.saturating_sub(count)).iter().collect()))
        }
        (_, Some(len)) => slice(cx, collection, len.saturating_sub(count), usize::MAX),
        _ => Family::of(collection).staged(cx, collection, stages::take_right, &(count as i32).into()),
    }
}

/// The bounds may lie past the end.
#[inline]
pub fn slice(cx: &mut Context, collection: &Value, from: usize, until: usize) -> Result<Value> {
    match collection.as_native::<Sequence>() {
        Some(sequence) => Ok(sequence.slice(collection, from, until)),
        None => slice_uncommon(cx, collection, from, until),
    }
}

fn slice_uncommon(cx: &mut Context, collection: &Value, from: usize, until: usize) -> Result<Value> {
    let (family, count) = (Family::of(collection), until.saturating_sub(from));
    let within = |len: usize| from.min(len)..until.max(from).min(len);
    let part = if let Some(range) = Range::of(collection) {
        return Ok(if until == usize::MAX { range.drop(from) } else { range.drop(from).take(count) }.into());
    } else if let Some(text) = Text::of(collection) {
        let part = within(text.length() as usize);
        return Ok(text.slice(part.start as i32, part.end as i32));
    } else if let Some(part) = collection.as_native::<Keyed>().and_then(|keyed| keyed.slice(from, until)) {
        return Ok(part.into());
    } else if matches!(family, Family::LazyList(_)) && until == usize::MAX {
        return LazyList::skip(cx, collection, from);
    } else if let (Family::LazyList(is_stream), 0) = (&family, count) {
        return Ok(LazyList::empty(*is_stream).into());
    } else if let Family::View = family {
        return Ok(LazyView::new(collection, Step::Part(from, until), &Value::NULL).into());
    } else if let Some(iter) = collection.as_native::<Iter>().filter(|iter| iter.is_indexed && until == usize::MAX) {
        (0..from.min(iter.known_size().unwrap_or(0))).try_for_each(|_| iter.next(cx).map(drop))?;
        return Ok(collection.clone());
    } else if family.is_lazy() {
        return family.staged(cx, collection, stages::window, &(from as i64, count as i64).into());
    } else if let Some(array) = collection.as_array() {
        return array.copy(cx, within(array.len()));
    } else if let Some(array) = super::unwrapped(collection) {
        return Ok(super::WrappedArray(slice_uncommon(cx, array, from, until)?).into());
    } else if let Some(buffer) = collection.as_native::<Buffer>() {
        let items = buffer.lock();
        items.range(within(items.len())).cloned().collect()
    } else if let Some(builder) = collection.as_native::<Builder>() {
        let units = builder.lock();
        units[within(units.len())].iter().map(|unit| Value::from(*unit)).collect()
    } else {
        stages::sliced(collection.iterate(cx)?, from, count).collect(cx)?
    };
    rebuild(cx, collection, part)
}

impl End {
    /// Each of Scala's collections words this in its own way, and programs print the message.
    #[cold]
    pub fn missing(self, cx: &Context, empty: &Value) -> Thrown {
        let is_element = matches!(self, End::Head | End::Last);
        let word = ["head", "last", "tail", "init"][self as usize];
        let of = |name: &str| (is_element, format!("{word} of empty {name}").into());
        let absent = |message: &str| (true, Value::from(message));
        let (is_absent, message) = match (Family::of(empty), Range::of(empty)) {
            (_, Some(range)) if !range.is_numeric => absent(&format!("{word} on empty Range")),
            (Family::Seq(SeqKind::List), _) if super::is_seq(empty) => of("list"),
            (_, Some(_)) => of("list"),
            (Family::Seq(SeqKind::Vector), _) if self == End::Last => absent("empty.tail"),
            (Family::Seq(SeqKind::Vector), _) => (is_element, format!("empty.{word}").into()),
            (Family::Array, _) => of("array"),
            (Family::String, _) => of("String"),
            (Family::Set(Layout::Sorted(_)) | Family::Map(Layout::Sorted(_)), _)
                if !empty.as_native().is_some_and(super::Keyed::is_bits) =>
            {
                absent("empty tree")
            }
            (Family::Set(Layout::MutableSorted(_)) | Family::Map(Layout::MutableSorted(_)), _)
                if is_element && !empty.as_native().is_some_and(super::Keyed::is_bits) =>
            {
                absent("None.get")
            }
            (Family::Set(Layout::Linked), _) if is_element => {
                absent(&format!("Cannot call .{word} on empty LinkedHashSet"))
            }
            (Family::Map(Layout::Linked), _) if is_element => {
                absent(&format!("Cannot call .{word} on empty LinkedHashMap"))
            }
            (Family::Seq(SeqKind::ArraySeq), _) if self == End::Tail => of("array"),
            (Family::Seq(SeqKind::Queue), _) if self != End::Init => absent(&format!("{word} on empty queue")),
            (Family::LazyList(is_stream), _) if matches!(self, End::Head | End::Tail) => {
                of(if is_stream { "stream" } else { "lazy list" })
            }
            (Family::LazyList(_) | Family::Iterator, _) if self == End::Last => absent("LinearSeq.last"),
            _ if !is_element => (false, Value::NULL),
            (Family::Seq(SeqKind::ArraySeq) | Family::WrappedArray, _) => of("ArraySeq"),
            (Family::Buffer(kind), _) if kind != BufferKind::ListBuffer || self == End::Last => {
                of(&format!("{kind:?}"))
            }
            _ if self == End::Head && empty.as_native::<Heap>().is_some() => absent("queue is empty"),
            _ => absent("next on empty iterator"),
        };
        if is_absent { &NO_SUCH_ELEMENT } else { &UNSUPPORTED }.throw(cx, message)
    }
}
