//! Finding things in a sequence, and comparing two.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::collections::VecDeque;
use std::sync::LazyLock;

use super::count;
use super::fold::{CONTAINS, corresponds};
use crate::library::Body::{self, Scala};
use crate::library::{Members, table};
use crate::runtime::collections::{
    Direct, Family, SeqKind, elements, is_indexed, len, lookup, no_element_at, scan, scan_back, scan_from, stages,
};
use crate::runtime::{Class, Context, Field, Instance, Kind, Result, Value, order};
use crate::{members, rust};

pub const INDEX_OF: Body = rust!(|cx, this: &Value, wanted: &Value, from: i32| {
    index_where(cx, this, start_at(cx, this, from)?, |cx, x| wanted.equals(cx, x))?
});
pub const LAST_INDEX_OF: Body =
    rust!(|cx, this: &Value, wanted: &Value, end: i32| position(
        last_where(cx, this, end, |cx, x| wanted.equals(cx, x))?
    ));
pub const INDEX_WHERE: Body =
    rust!(|cx, this: &Value, p: &Value, from: i32| index_where(cx, this, start_at(cx, this, from)?, |cx, x| p
        .test(cx, [x]))?);
pub const SAME_ELEMENTS: Body =
    rust!(|cx, this: &Value, that: &Value| corresponds(cx, this, that, |cx, a, b| a.equals(cx, b))?);

pub const SEARCHES: Members = table(
    "collection.Seq[A]",
    members! {
        "def contains[B >: A](elem: B): Boolean" => CONTAINS,
            "Whether an element equals this one.", "List(1, 2).contains(2)" => "true";
        "def indexOf(elem: Any, from: Int = 0): Int" => INDEX_OF,
            "The position of the first equal element, or -1.", "List(5, 6, 5).indexOf(5, 1)" => "2";
        "def lastIndexOf(elem: Any, end: Int = 2147483647): Int" => LAST_INDEX_OF,
            "The position of the last equal element, or -1.", "List(5, 6, 5).lastIndexOf(5)" => "2";
        "def indexWhere(p: A => Boolean, from: Int = 0): Int" => INDEX_WHERE,
            "The position of the first element that passes the test, or -1.", "List(5, 6).indexWhere(_ > 5)" => "1";
        "def lastIndexWhere(p: A => Boolean, end: Int = 2147483647): Int" =>
            rust!(|cx, this: &Value, p: &Value, end: i32| position(last_where(cx, this, end, |cx, x| p.test(cx, [x]))?)),
            "The position of the last element that passes the test, or -1.", "List(5, 6).lastIndexWhere(_ > 6)" => "-1";
        "def findLast(p: A => Boolean): Option[A]" =>
            rust!(|cx, this: &Value, p: &Value| last_where(cx, this, i32::MAX, |cx, x| p.test(cx, [x]))?.map(|it| it.1)),
            "The last element that passes the test.", "List(1, 2, 3).findLast(_ < 3)" => "Some(2)";
        "def segmentLength(p: A => Boolean, from: Int = 0): Int" =>
            rust!(|cx, this: &Value, p: &Value, from: i32| segment_length(cx, this, p, count(from))? as i32),
            "How many elements in a row pass the test.", "List(1, 2, 9, 1).segmentLength(_ < 5)" => "2";
        "def prefixLength(p: A => Boolean): Int = segmentLength(p)" => Scala,
            "An older name of `segmentLength`.", "List(1, 9).prefixLength(_ < 5)" => "1";
        "def sameElements(that: IterableOnce[Any]): Boolean" => SAME_ELEMENTS,
            "Whether both have equal elements in the same order.", "Array(1, 2).sameElements(List(1, 2))" => "true";
        "def startsWith(that: IterableOnce[Any], offset: Int = 0): Boolean" =>
            rust!(|cx, this: &Value, that: &Value, offset: i32| holds_at(cx, this, that, count(offset))?),
            "Whether those elements come first, or at an offset.", "List(1, 2, 3).startsWith(List(1, 2))" => "true";
        "def endsWith(that: IterableOnce[Any]): Boolean" =>
            rust!(|cx, this: &Value, that: &Value| match len(cx, this)?.checked_sub(len(cx, that)?) {
                Some(offset) => holds_at(cx, this, that, offset)?,
                None => false,
            }),
            "Whether those elements come last.", "List(1, 2, 3).endsWith(List(2))" => "false";
        "def containsSlice(that: IterableOnce[Any]): Boolean = indexOfSlice(that) >= 0" => Scala,
            "Whether those elements occur in a row.", "List(1, 2, 3).containsSlice(List(2, 3))" => "true";
        "def indexOfSlice(that: IterableOnce[Any], from: Int = 0): Int" =>
            rust!(|cx, this: &Value, that: &Value, from: i32| first_slice(cx, this, that, count(from))?),
            "Where those elements first occur in a row, or -1.", "List(1, 2, 3).indexOfSlice(List(2, 3))" => "1";
        "def lastIndexOfSlice(that: IterableOnce[Any], end: Int = 2147483647): Int" =>
            rust!(|cx, this: &Value, that: &Value, end: i32| last_slice(cx, this, that, end)?),
            "Where those elements last occur in a row, or -1.", "List(1, 2, 1).lastIndexOfSlice(List(1))" => "2";
        "def search[B >: A](elem: B)(implicit ord: Ordering[B]): Searching.SearchResult" =>
            rust!(|cx, this: &Value, wanted: &Value, ord: &Value| search(cx, this, wanted, ord)?),
            "Where an element is in a sorted sequence, or where it belongs.",
            "Vector(1, 3).search(2)" => "InsertionPoint(1)";
    },
);

pub const RESULT: Members = table(
    "Searching.SearchResult",
    members! {
        "def insertionPoint: Int" => rust!(|cx, this: Instance| this.get(0)),
            "The position, whether or not the element is there.", "List(1, 3).search(3).insertionPoint" => "1";
    },
);

macro_rules! extractor {
    ($name:literal, $wanted:literal) => {
        table(
            concat!("object scala.collection.Searching.", $name),
            members! {
                concat!("def unapply(result: Searching.SearchResult): Option[Int] =
        if (result.isInstanceOf[Searching.", $name, "]) Some(result.insertionPoint) else None") => Scala,
                    "Matches this result of `search` by its position.",
                    concat!("List(1, 3).search(", $wanted, ") match { case collection.Searching.", $name, "(i) => i }")
                        => "1";
            },
        )
    };
}

pub const FOUND: Members = extractor!("Found", "3");
pub const INSERTION_POINT: Members = extractor!("InsertionPoint", "2");

/// `Found` or `InsertionPoint`.
pub fn result_class(found: bool) -> &'static Class {
    static CLASSES: LazyLock<[&Class; 2]> = LazyLock::new(|| {
        ["InsertionPoint", "Found"].map(|name| {
            let mut class = Class::new(&format!("scala.collection.Searching${name}"));
            class.case_arity = Some(1);
            class.leak().define_fields([Field::val("insertionPoint", Kind::Int)])
        })
    });
    CLASSES[usize::from(found)]
}

/// Scala bisects only what it can index, which decides which of several equal elements is found.
fn search(cx: &mut Context, this: &Value, wanted: &Value, ordering: &Value) -> Result<Value> {
    let (mut low, mut high, bisects) = (0, len(cx, this)? as i32, is_indexed(this));
    let mut in_order = (!bisects).then(|| this.iterate(cx)).transpose()?;
    while low < high {
        let index = if bisects { low + (high - low - 1) / 2 } else { low };
        let element = match &mut in_order {
            Some(elements) => elements.next(cx)?,
            None => lookup(cx, this, index)?,
        };
        match order::compare(cx, ordering, wanted, &element.unwrap_or_default())? {
            Ordering::Less => high = index,
            Ordering::Greater => low = index + 1,
            Ordering::Equal => return Ok(Value::instance(result_class(true), [index.into()])),
        }
    }
    Ok(Value::instance(result_class(false), [low.into()]))
}

/// A search of an array reads at once where it is told to start.
fn start_at(cx: &Context, this: &Value, from: i32) -> Result<usize> {
    match from {
        ..0 if this.as_array().is_some() => Err(no_element_at(cx, this, from)),
        _ => Ok(count(from)),
    }
}

fn index_where(
    cx: &mut Context,
    this: &Value,
    from: usize,
    mut passes: impl FnMut(&mut Context, &Value) -> Result<bool>,
) -> Result<i32> {
    let mut last = 0;
    let none = scan_from(cx, this, from, |cx, index, element| {
        last = index as i32;
        Ok(!passes(cx, element)?)
    })?;
    Ok(if none { -1 } else { last })
}

/// The last element that passes, and its position. Scala tests all of a list, from its head.
fn last_where(
    cx: &mut Context,
    this: &Value,
    end: i32,
    mut passes: impl FnMut(&mut Context, &Value) -> Result<bool>,
) -> Result<Option<(i32, Value)>> {
    let (mut found, until) = (None, count(end.saturating_add(1)));
    let mut test = |cx: &mut Context, index: usize, element: &Value| {
        passes(cx, element).inspect(|passed| found = passed.then(|| (index as i32, element.clone())).or(found.take()))
    };
    match Family::of(this) {
        Family::Seq(SeqKind::List | SeqKind::Queue) | Family::LazyList(_) => {
            scan_from(cx, this, 0, |cx, index, element| Ok(index < until && test(cx, index, element).map(|_| true)?))?
        }
        _ => scan_back(cx, this, until, |cx, index, element| Ok(!test(cx, index, element)?))?,
    };
    Ok(found)
}

fn position(found: Option<(i32, Value)>) -> i32 {
    found.map_or(-1, |(index, _)| index)
}

pub fn segment_length(cx: &mut Context, this: &Value, p: &Value, from: usize) -> Result<usize> {
    let mut passed = 0;
    scan_from(cx, this, from, |cx, _, element| p.test(cx, [element]).inspect(|passes| passed += usize::from(*passes)))?;
    Ok(passed)
}

fn holds_at(cx: &mut Context, this: &Value, part: &Value, offset: usize) -> Result<bool> {
    if is_indexed(this) {
        let mut indices = offset as i32..;
        return scan(cx, part, |cx, theirs| {
            lookup(cx, this, indices.next().unwrap_or(-1))?.map_or(Ok(false), |ours| ours.equals(cx, theirs))
        });
    }
    let mut ours = stages::sliced(this.iterate(cx)?, offset, usize::MAX);
    scan(cx, part, |cx, theirs| ours.next(cx)?.map_or(Ok(false), |ours| ours.equals(cx, theirs)))
}

/// Reads no further than the end of the slice, since the sequence may be endless.
fn first_slice(cx: &mut Context, this: &Value, part: &Value, from: usize) -> Result<i32> {
    let part = elements(cx, part)?;
    if part.is_empty() {
        let fits = from == 0 || lookup(cx, this, from as i32 - 1)?.is_some();
        return Ok(if fits { from as i32 } else { -1 });
    }
    if let Some(all) = Direct::of(this) {
        for start in from..(all.count() + 1).saturating_sub(part.len()) {
            cx.poll()?;
            if are_equal(cx, (start..all.count()).map(|index| all.at(index)).take(part.len()), &part)? {
                return Ok(start as i32);
            }
        }
        return Ok(-1);
    }
    let mut window = VecDeque::with_capacity(part.len());
    let end = index_where(cx, this, from, |cx, element| {
        if window.len() == part.len() {
            window.pop_front();
        }
        window.push_back(element.clone());
        cx.poll()?;
        Ok(window.len() == part.len() && are_equal(cx, &window, &part)?)
    })?;
    Ok(if end < 0 { -1 } else { end + 1 - part.len() as i32 })
}

fn last_slice(cx: &mut Context, this: &Value, part: &Value, end: i32) -> Result<i32> {
    let (all, part) = (elements(cx, this)?, elements(cx, part)?);
    let starts = (all.len() + 1).saturating_sub(part.len()).min(count(end.saturating_add(1)));
    for start in (0..starts).rev() {
        cx.poll()?;
        if are_equal(cx, &all[start..], &part)? {
            return Ok(start as i32);
        }
    }
    Ok(-1)
}

/// As far as the shorter goes.
fn are_equal(cx: &mut Context, ours: impl IntoIterator<Item: Borrow<Value>>, theirs: &[Value]) -> Result<bool> {
    for (ours, theirs) in ours.into_iter().zip(theirs) {
        if !ours.borrow().equals(cx, theirs)? {
            return Ok(false);
        }
    }
    Ok(true)
}
