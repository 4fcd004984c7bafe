//! What makes one collection from another: at once, or for an iterator, a view or a lazy list when the result is read.

use super::count;
use crate::library::Body;
use crate::library::{Members, table};
use crate::runtime::collections::{
    Direct, Family, LazyList, LazyView, Range, Stage, Step, advertised_len, each, elements, filtered, fitted,
    known_len, push, reserve, scan_back, slice, stages, vector, with_default_of,
};
use crate::runtime::collections::{rebuild_general, room_for};
use crate::runtime::exception::NULL_POINTER;
use crate::runtime::partial::lifted;
use crate::runtime::{Context, Iter, Result, Value};
use crate::{members, rust};

pub const MAP: Body = rust!(|cx, this: &Value, f: &Value| map(cx, this, &general(this), f)?);
pub const FLAT_MAP: Body = rust!(|cx, this: &Value, f: &Value| flat_map(cx, this, &general(this), f)?);
pub const CONCAT: Body = rust!(|cx, this: &Value, that: &Value| concat(cx, this, &general(this), that)?);
pub const WITH_FILTER: Body = rust!(|cx, this: &Value, p: &Value| LazyView::new(this, Step::Guard, p));
pub const TAKE: Body = rust!(|cx, this: &Value, n: i32| fitted(slice(cx, this, 0, count(n))?));
pub const DROP: Body = rust!(|cx, this: &Value, n: i32| fitted(slice(cx, this, count(n), usize::MAX)?));
pub const SLICE: Body = rust!(|cx, this: &Value, from: i32, until: i32| {
    let part = slice(cx, this, count(from), count(until))?;
    match Range::of(&part) {
        Some(range) if range.is_numeric => Family::VECTOR.convert(cx, &part)?,
        _ => fitted(part),
    }
});
pub const TAKE_WHILE: Body = rust!(|cx, this: &Value, p: &Value| match passing(cx, this, p)? {
    Some(count) => passed(cx, this, count)?,
    None => keeping_type(cx, this, stages::take_while, p)?,
});
pub const DROP_WHILE: Body = rust!(|cx, this: &Value, p: &Value| match passing(cx, this, p)? {
    Some(count) => after_passed(cx, this, count)?,
    None => keeping_type(cx, this, stages::drop_while, p)?,
});
const SCAN_LEFT: Body = rust!(|cx, this: &Value, z: &Value, op: &Value| {
    let totals = general(this).staged(cx, this, stages::scan_left, &(z, op).into())?;
    // A lazy list shows the first at once.
    totals.as_native().map(|list: &LazyList| list.get(cx, 0)).transpose()?;
    totals
});

pub const TRANSFORMS: Members = table(
    "IterableOnce[A]",
    members! {
        "def map[B](f: A => B): CC[B]" => MAP,
            "The result of `f` for each element.", "List(1, 2).map(_ * 10)" => "List(10, 20)";
        "def flatMap[B](f: A => IterableOnce[B]): CC[B]" => FLAT_MAP,
            "The elements that `f` gives for each element.",
            "List(1, 2).flatMap(n => List(n, -n))" => "List(1, -1, 2, -2)";
        "def filter(p: A => Boolean): This" => rust!(|cx, this: &Value, p: &Value| filter(cx, this, p, true)?),
            "The elements that pass the test.", "List(1, 2, 3).filter(_ != 2)" => "List(1, 3)";
        "def filterNot(p: A => Boolean): This" => rust!(|cx, this: &Value, p: &Value| filter(cx, this, p, false)?),
            "The elements that fail the test.", "List(1, 2, 3).filterNot(_ != 2)" => "List(2)";
        "def withFilter(p: A => Boolean): This" => rust!(|cx, this: &Value, p: &Value| match this.is_null() {
            true => return Err(NULL_POINTER.throw(cx, Value::NULL)),
            false => LazyView::new(this, Step::Guard, p),
        }),
            "The guard of a `for`: tests each element just before it is used.",
            "for (n <- List(1, 2, 3) if n > 1) yield n" => "List(2, 3)";
        "def collect[B](pf: PartialFunction[A, B]): CC[B]" =>
            rust!(|cx, this: &Value, pf: &Value| collect(cx, this, pf)?),
            "The result for each element that a case matches.",
            "List(1, \"a\").collect { case s: String => s + s }" => "List(aa)";
        "def tapEach[U](f: A => U): This" =>
            rust!(|cx, this: &Value, f: &Value| fitted(in_order(cx, this, stages::tap_each, f)?)),
            "The same elements, with `f` run on each.", "var n = 0; List(1, 2).tapEach(n += _); n" => "3";
        "def take(n: Int): This" => TAKE, "The first `n` elements.", "List(1, 2, 3).take(2)" => "List(1, 2)";
        "def drop(n: Int): This" => DROP, "All but the first `n` elements.", "List(1, 2, 3).drop(2)" => "List(3)";
        "def slice(from: Int, until: Int): This" => SLICE,
            "The elements from one position up to another.", "List(1, 2, 3).slice(1, 2)" => "List(2)";
        "def takeWhile(p: A => Boolean): This" => TAKE_WHILE,
            "The elements before the first that fails the test.", "List(1, 5, 2).takeWhile(_ < 3)" => "List(1)";
        "def dropWhile(p: A => Boolean): This" => DROP_WHILE,
            "The elements from the first that fails the test.", "List(1, 5, 2).dropWhile(_ < 3)" => "List(5, 2)";
        "def zip[B](that: IterableOnce[B]): CC[(A, B)]" =>
            rust!(|cx, this: &Value, that: &Value| zip(cx, this, that)?),
            "Pairs by position, as many as the shorter has.", "List(1, 2).zip(\"abc\")" => "List((1,a), (2,b))";
        "def zipAll[A1 >: A, B](that: IterableOnce[B], thisElem: A1, thatElem: B): CC[(A1, B)]" =>
            rust!(|cx, this: &Value, that: &Value, ours: &Value, theirs: &Value| general(this).staged(
                cx,
                this,
                stages::zip_all,
                &(that, (ours, theirs)).into()
            )?),
            "Pairs by position, filling up the shorter.", "List(1).zipAll(List(7, 8), 0, 0)" => "List((1,7), (0,8))";
        "def zipWithIndex: CC[(A, Int)]" =>
            rust!(|cx, this: &Value| zip_with_index(cx, this)?),
            "Each element with its position.", "List(\"a\", \"b\").zipWithIndex" => "List((a,0), (b,1))";
        "def scanLeft[B](z: B)(op: (B, A) => B): CC[B]" => SCAN_LEFT,
            "Every running result of `foldLeft`.", "List(1, 2, 3).scanLeft(0)(_ + _)" => "List(0, 1, 3, 6)";
        "def scan[B >: A](z: B)(op: (B, B) => B): CC[B]" => SCAN_LEFT,
            "Every running result of `fold`.", "List(2, 3).scan(1)(_ * _)" => "List(1, 2, 6)";
        "def scanRight[B](z: B)(op: (A, B) => B): CC[B]" =>
            rust!(|cx, this: &Value, z: Value, op: &Value| {
                let mut totals = vec![z];
                scan_back(cx, this, usize::MAX, |cx, _, x| {
                    let total = op.apply(cx, [x, &totals[totals.len() - 1]])?;
                    push(cx, &mut totals, total).map(|()| true)
                })?;
                totals.reverse();
                general(this).build(cx, totals)?
            }),
            "Every running result of `foldRight`.", "List(1, 2).scanRight(0)(_ + _)" => "List(3, 2, 0)";
    },
);

#[inline(always)]
pub fn general(collection: &Value) -> Family {
    Family::of(collection).general()
}

pub fn keeping_type(cx: &mut Context, this: &Value, stage: Stage, argument: &Value) -> Result<Value> {
    Family::of(this).staged(cx, this, stage, argument).map(|result| with_default_of(this, result))
}

/// As [`keeping_type`], for a stage that keeps a view of a sequence one.
pub fn in_order(cx: &mut Context, this: &Value, stage: Stage, argument: &Value) -> Result<Value> {
    match Family::of(this) {
        Family::View => Ok(LazyView::new(this, Step::InOrder(stage), argument).into()),
        _ => keeping_type(cx, this, stage, argument),
    }
}

pub fn map(cx: &mut Context, this: &Value, into: &Family, f: &Value) -> Result<Value> {
    match into {
        Family::View => return Ok(LazyView::new(this, Step::Map, f).into()),
        Family::Iterator => {
            let source = this.iterate(cx)?;
            return Ok(Iter::of_size(stages::map(cx, source, f.clone())?, advertised_len(this)).into());
        }
        Family::LazyList(_) => return into.staged(cx, this, stages::map, f),
        _ => {}
    }
    if let Some(all) = Direct::of(this) {
        return into.tabulate(cx, all.count(), |cx, index| match all {
            Direct::Flat(elements) => f.apply(cx, [&elements[index]]),
            _ => f.apply(cx, [&all.at(index)]),
        });
    }
    let mut results = reserve(cx, known_len(this).unwrap_or(0))?;
    each(cx, this, |cx, element| f.apply(cx, [element]).and_then(|result| push(cx, &mut results, result)))?;
    into.build(cx, results)
}

pub fn flat_map(cx: &mut Context, this: &Value, into: &Family, f: &Value) -> Result<Value> {
    if into.is_lazy() {
        return into.staged(cx, this, stages::flat_map, f);
    }
    let mut results = Vec::new();
    each(cx, this, |cx, element| {
        let more = f.apply(cx, [element])?;
        each(cx, &more, |cx, result| push(cx, &mut results, result.clone()))
    })?;
    into.build(cx, results)
}

fn collect(cx: &mut Context, this: &Value, pf: &Value) -> Result<Value> {
    if Family::of(this).is_lazy() {
        return general(this).staged(cx, this, stages::collect, pf);
    }
    let mut results = room_for(8);
    each(cx, this, |cx, element| lifted(cx, pf, element)?.map_or(Ok(()), |result| push(cx, &mut results, result)))?;
    rebuild_general(cx, this, results)
}

pub fn filter(cx: &mut Context, this: &Value, p: &Value, wanted: bool) -> Result<Value> {
    let family = Family::of(this);
    if family.is_lazy() {
        return family.staged(cx, this, if wanted { stages::filter } else { stages::filter_not }, p);
    }
    let mut kept = Vec::new();
    each(
        cx,
        this,
        |cx, element| if p.test(cx, [element])? == wanted { push(cx, &mut kept, element.clone()) } else { Ok(()) },
    )?;
    filtered(cx, this, kept)
}

fn zip(cx: &mut Context, this: &Value, that: &Value) -> Result<Value> {
    let Some((ours, theirs)) = Direct::of(this).zip(Direct::of(that)) else {
        return general(this).staged(cx, this, stages::zip, that);
    };
    general(this)
        .tabulate(cx, ours.count().min(theirs.count()), |_, index| Ok((ours.at(index), theirs.at(index)).into()))
}

fn zip_with_index(cx: &mut Context, this: &Value) -> Result<Value> {
    match Direct::of(this) {
        Some(all) => general(this).tabulate(cx, all.count(), |_, index| Ok((all.at(index), index as i32).into())),
        None => general(this).staged(cx, this, stages::zip_with_index, &Value::NULL),
    }
}

pub fn concat(cx: &mut Context, this: &Value, into: &Family, that: &Value) -> Result<Value> {
    if into.is_lazy() {
        return into.staged(cx, this, stages::concat, that);
    }
    let mut all = elements(cx, this)?;
    each(cx, that, |cx, element| push(cx, &mut all, element.clone()))?;
    into.build(cx, all)
}

/// How many first elements pass a test. `None` for a lazy collection, which must not be read yet.
pub fn passing(cx: &mut Context, this: &Value, p: &Value) -> Result<Option<usize>> {
    (!Family::of(this).is_lazy()).then(|| super::search::segment_length(cx, this, p, 0)).transpose()
}

/// What `takeWhile` gives when this many elements pass. Only a range of `Int`s stays a range.
pub fn passed(cx: &mut Context, this: &Value, count: usize) -> Result<Value> {
    match Range::of(this) {
        Some(range) if range.is_numeric => Ok(vector(range.take(count).iter().collect())),
        _ => slice(cx, this, 0, count),
    }
}

/// The same for `dropWhile`.
pub fn after_passed(cx: &mut Context, this: &Value, count: usize) -> Result<Value> {
    match Range::of(this) {
        Some(range) if !range.is_numeric => Ok(range.rest(count).into()),
        Some(range) => Ok(vector(range.drop(count).iter().collect())),
        None => slice(cx, this, count, usize::MAX),
    }
}
