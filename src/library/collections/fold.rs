//! What reduces a collection or an iterator to one value.

use std::cmp::Ordering;

use crate::ir::{Op, Query};
use crate::library::Body::{self, Scala};
use crate::library::{Members, table};
use crate::runtime::collections::stages::Peeking;
use crate::runtime::collections::{
    Direct, End, Family, Keyed, Layout, LazyView, Range, advertised_len, each, is_empty, is_map, last, len, lookup,
    scan, scan_back,
};
use crate::runtime::exception::UNSUPPORTED;
use crate::runtime::order::Direction;
use crate::runtime::pipeline::Pipeline;
use crate::runtime::{Context, FromValue, Kind, Result, Thrown, Value, numeric, order, partial};
use crate::{members, rust, rust_fn};

pub const FOREACH: Body = rust!(|cx, this: &Value, f: &Value| match Pipeline::borrowed(cx, this, &[f]) {
    Some(records) => records.for_each(cx, f)?,
    None => each(cx, this, |cx, x| f.apply(cx, [x]).map(drop))?,
});
pub const SIZE: Body = Body::Op(|| Op::Query(Query::Size, rust_fn!(|cx, this: &Value| len(cx, this)? as i32)));
pub const IS_EMPTY: Body = Body::Op(|| Op::Query(Query::IsEmpty, rust_fn!(|cx, this: &Value| is_empty(cx, this)?)));
pub const CONTAINS: Body = rust!(|cx, this: &Value, wanted: &Value| contains(cx, this, wanted)?);

pub const QUERIES: Members = table(
    "IterableOnce[A]",
    members! {
        "def foreach[U](f: A => U): Unit" => FOREACH,
            "Runs `f` on each element.", "var n = 0; List(1, 2).foreach(n += _); n" => "3";
        "def size: Int" => SIZE, "The number of elements.", "Set(1, 1, 2).size" => "2";
        "def knownSize: Int" => rust!(|cx, this: &Value| advertised_len(this).map_or(-1, |len| len as i32)),
            "The size if it is known without counting, or else -1.", "Vector(1, 2).knownSize" => "2";
        "def isEmpty: Boolean" => IS_EMPTY, "Whether there are no elements.", "List(1).isEmpty" => "false";
        "def nonEmpty: Boolean = !isEmpty" => Scala,
            "Whether there is an element.", "List(1).nonEmpty" => "true";
        "def exists(p: A => Boolean): Boolean" =>
            rust!(|cx, this: &Value, p: &Value| !scan(cx, this, |cx, x| Ok(!p.test(cx, [x])?))?),
            "Whether some element passes the test.", "List(1, 2).exists(_ > 1)" => "true";
        "def forall(p: A => Boolean): Boolean" =>
            rust!(|cx, this: &Value, p: &Value| scan(cx, this, |cx, x| p.test(cx, [x]))?),
            "Whether every element passes the test.", "List(1, 2).forall(_ > 1)" => "false";
        "def count(p: A => Boolean): Int" =>
            rust!(|cx, this: &Value, p: &Value| fold(cx, this, 0, |cx, n, x| Ok(n + i32::from(p.test(cx, [x])?)))?),
            "How many elements pass the test.", "List(1, 2, 3).count(_ > 1)" => "2";
        "def find(p: A => Boolean): Option[A]" =>
            rust!(|cx, this: &Value, p: &Value| first(cx, this, |cx, x| Ok(p.test(cx, [x])?.then(|| x.clone())))?),
            "The first element that passes the test.", "List(1, 2, 3).find(_ > 1)" => "Some(2)";
        "def collectFirst[B](pf: PartialFunction[A, B]): Option[B]" =>
            rust!(|cx, this: &Value, pf: &Value| first(cx, this, |cx, x| partial::lifted(cx, pf, x))?),
            "The result for the first element that a case matches.",
            "List(1, 2).collectFirst { case n if n > 1 => -n }" => "Some(-2)";
        "def corresponds[B](that: IterableOnce[B])(p: (A, B) => Boolean): Boolean" =>
            rust!(|cx, this: &Value, that: &Value, p: &Value| corresponds(cx, this, that, |cx, a, b| p
                .test(cx, [a, b]))?),
            "Whether both have one length, and each pair passes the test.",
            "List(1, 2).corresponds(List(2, 3))(_ < _)" => "true";
        "def mkString: String" => rust!(|cx, this: &Value| join(cx, this, ["", "", ""])?),
            "The elements as text, with nothing between them.", "List(1, 2).mkString" => "12";
        "def mkString(sep: String): String" => rust!(|cx, this: &Value, sep: &str| join(cx, this, ["", sep, ""])?),
            "The elements as text, with a separator.", "List(1, 2).mkString(\"-\")" => "1-2";
        "def mkString(start: String, sep: String, end: String): String" =>
            rust!(|cx, this: &Value, start: &str, sep: &str, end: &str| join(cx, this, [start, sep, end])?),
            "The elements as text, with a separator, between two strings.",
            "List(1, 2).mkString(\"[\", \",\", \"]\")" => "[1,2]";
        "def addString(b: StringBuilder, sep: String = \"\"): StringBuilder = b.append(mkString(sep))" => Scala,
            "Appends what `mkString` gives.", "List(1, 2).addString(new StringBuilder, \"-\")" => "1-2";
        "def addString(b: StringBuilder, start: String, sep: String, end: String): StringBuilder =
            b.append(mkString(start, sep, end))" => Scala,
            "The same, between two strings.", "List(1).addString(new StringBuilder, \"<\", \"\", \">\")" => "<1>";
    },
)
.lacking("stepper copyToBuffer hasDefiniteSize isTraversableAgain seq");

const FOLD_LEFT: Body = rust!(|cx, this: &Value, z: Value, op: &Value| match Pipeline::borrowed(cx, this, &[op, &z]) {
    Some(records) => records.fold(cx, Some(z), op)?.unwrap_or_default(),
    None => fold(cx, this, z, |cx, total, x| op.apply(cx, [&total, x]))?,
});
const REDUCE: Body =
    rust!(|cx, this: &Value, op: &Value| reduce_left(cx, this, op)?.ok_or_else(|| empty(cx, "reduceLeft"))?);
const REDUCE_OPTION: Body = rust!(|cx, this: &Value, op: &Value| reduce_left(cx, this, op)?);

pub const FOLDS: Members = table(
    "IterableOnce[A]",
    members! {
        "def foldLeft[B](z: B)(op: (B, A) => B): B" => FOLD_LEFT,
            "Combines the elements from the left, starting with `z`.", "List(1, 2).foldLeft(\"0\")(_ + _)" => "012";
        "def fold[B >: A](z: B)(op: (B, B) => B): B" => FOLD_LEFT,
            "Combines the elements, starting with `z`.", "List(1, 2).fold(10)(_ + _)" => "13";
        "def aggregate[B](z: => B)(seqop: (B, A) => B, combop: (B, B) => B): B = foldLeft(z)(seqop)" => Scala,
            "`foldLeft`, in the form that an RDD has.", "List(\"ab\", \"c\").aggregate(0)(_ + _.length, _ + _)" => "3";
        "def foldRight[B](z: B)(op: (A, B) => B): B" =>
            rust!(|cx, this: &Value, z: Value, op: &Value| fold_right(cx, this, Some(z), op)?.unwrap_or_default()),
            "Combines the elements from the right, starting with `z`.", "List(1, 2).foldRight(0)(_ - _)" => "-1";
        "def reduce[B >: A](op: (B, B) => B): B" => REDUCE,
            "Combines the elements, of which there must be one.", "List(1, 2, 3).reduce(_ * _)" => "6";
        "def reduceLeft[B >: A](op: (B, A) => B): B" => REDUCE,
            "Combines the elements from the left.", "List(5, 2, 1).reduceLeft(_ - _)" => "2";
        "def reduceRight[B >: A](op: (A, B) => B): B" =>
            rust!(|cx, this: &Value, op: &Value| fold_right(cx, this, None, op)?.ok_or_else(|| empty(cx, "reduceRight"))?),
            "Combines the elements from the right.", "List(5, 2, 1).reduceRight(_ - _)" => "4";
        "def reduceOption[B >: A](op: (B, B) => B): Option[B]" => REDUCE_OPTION,
            "`reduce`, or `None` without elements.", "List[Int]().reduceOption(_ + _)" => "None";
        "def reduceLeftOption[B >: A](op: (B, A) => B): Option[B]" => REDUCE_OPTION,
            "`reduceLeft`, or `None` without elements.", "List(5, 2).reduceLeftOption(_ - _)" => "Some(3)";
        "def reduceRightOption[B >: A](op: (A, B) => B): Option[B]" =>
            rust!(|cx, this: &Value, op: &Value| fold_right(cx, this, None, op)?),
            "`reduceRight`, or `None` without elements.", "List(5, 2).reduceRightOption(_ - _)" => "Some(3)";
        "def sum[B >: A](implicit num: Numeric[B]): B" =>
            rust!(|cx, this: &Value, zero: Value| sum(cx, this, zero)?),
            "The sum of the elements.", "List(1.5, 2).sum" => "3.5";
        "def product[B >: A](implicit num: Numeric[B]): B" =>
            rust!(|cx, this: &Value, zero: &Value| {
                let one = numeric::from_int(cx, zero, 1)?;
                reduce(cx, this, numeric::times)?.unwrap_or(one)
            }),
            "The product of the elements.", "(1 to 5).product" => "120";
        "def min[B >: A](implicit ord: Ordering[B]): A" =>
            rust!(|cx, this: &Value, ord: &Value| extreme(cx, this, None, ord, Ordering::Less)?
                .ok_or_else(|| no_extreme(cx, this, "min", End::Head))?),
            "The least element.", "List(2, 1, 3).min" => "1";
        "def max[B >: A](implicit ord: Ordering[B]): A" =>
            rust!(|cx, this: &Value, ord: &Value| extreme(cx, this, None, ord, Ordering::Greater)?
                .ok_or_else(|| no_extreme(cx, this, "max", End::Last))?),
            "The greatest element.", "List(2, 3, 1).max" => "3";
        "def minOption[B >: A](implicit ord: Ordering[B]): Option[A]" =>
            rust!(|cx, this: &Value, ord: &Value| extreme(cx, this, None, ord, Ordering::Less)?),
            "The least element, if there is any.", "List(2, 1).minOption" => "Some(1)";
        "def maxOption[B >: A](implicit ord: Ordering[B]): Option[A]" =>
            rust!(|cx, this: &Value, ord: &Value| extreme(cx, this, None, ord, Ordering::Greater)?),
            "The greatest element, if there is any.", "List[Int]().maxOption" => "None";
        "def minBy[B](f: A => B)(implicit ord: Ordering[B]): A" =>
            rust!(|cx, this: &Value, f: &Value, ord: &Value| extreme(cx, this, Some(f), ord, Ordering::Less)?
                .ok_or_else(|| empty(cx, "minBy"))?),
            "The first element with the least key.", "List(\"ab\", \"c\").minBy(_.length)" => "c";
        "def maxBy[B](f: A => B)(implicit ord: Ordering[B]): A" =>
            rust!(|cx, this: &Value, f: &Value, ord: &Value| extreme(cx, this, Some(f), ord, Ordering::Greater)?
                .ok_or_else(|| empty(cx, "maxBy"))?),
            "The first element with the greatest key.", "List(\"ab\", \"c\").maxBy(_.length)" => "ab";
        "def minByOption[B](f: A => B)(implicit ord: Ordering[B]): Option[A]" =>
            rust!(|cx, this: &Value, f: &Value, ord: &Value| extreme(cx, this, Some(f), ord, Ordering::Less)?),
            "`minBy`, or `None` without elements.", "List(1, 2).minByOption(-_)" => "Some(2)";
        "def maxByOption[B](f: A => B)(implicit ord: Ordering[B]): Option[A]" =>
            rust!(|cx, this: &Value, f: &Value, ord: &Value| extreme(cx, this, Some(f), ord, Ordering::Greater)?),
            "`maxBy`, or `None` without elements.", "List(1, 2).maxByOption(-_)" => "Some(1)";
        "def /:[B](z: B)(op: (B, A) => B): B" => FOLD_LEFT,
            "An older name of `foldLeft`.", "List(1, 2)./:(0)(_ + _)" => "3";
        "def :\\[B](z: B)(op: (A, B) => B): B = foldRight(z)(op)" => Scala,
            "An older name of `foldRight`.", "(List(1, 2) :\\ 0)(_ - _)" => "-1";
    },
);

#[inline]
fn fold<T: Default>(
    cx: &mut Context,
    collection: &Value,
    mut total: T,
    mut add: impl FnMut(&mut Context, T, &Value) -> Result<T>,
) -> Result<T> {
    each(cx, collection, |cx, element| add(cx, std::mem::take(&mut total), element).map(|next| total = next))?;
    Ok(total)
}

fn sum(cx: &mut Context, collection: &Value, zero: Value) -> Result<Value> {
    fn add_up<T: Default + Into<Value> + for<'a> FromValue<'a>>(
        cx: &mut Context,
        all: &Value,
        start: T,
        add: impl Fn(T, T) -> T,
    ) -> Result<Value> {
        match all.as_array().and_then(|array| array.packed(T::default().into().kind())) {
            Some(mut packed) => packed.try_fold(start, |total, x| Ok(add(total, x.get(cx)?))),
            None => fold(cx, all, start, |cx, total, x| Ok(add(total, x.get(cx)?))),
        }
        .map(T::into)
    }
    if !zero.kind().is_primitive() {
        // Adding zero would change the scale and the precision of a `BigDecimal`.
        return Ok(reduce(cx, collection, numeric::plus)?.unwrap_or(zero));
    }
    if let Some(records) = Pipeline::borrowed(cx, collection, &[]) {
        let mut total = zero;
        records.in_batches(cx, |cx, all| {
            all.iter().try_for_each(|x| numeric::plus(cx, &total, &x).map(|next| total = next))
        })?;
        return Ok(total);
    }
    // Scala starts from the first element if it knows that there is one, so a sum of -0.0 keeps its sign.
    let start = if advertised_len(collection).is_some_and(|len| len > 0) { -0.0 } else { 0.0 };
    match zero.kind() {
        _ if let Some(sum) = Range::of(collection).and_then(Range::sum) => Ok(sum),
        Kind::Int => add_up(cx, collection, 0, i32::wrapping_add),
        Kind::Long => add_up(cx, collection, 0, i64::wrapping_add),
        Kind::Double => add_up(cx, collection, start, |a: f64, b| a + b),
        Kind::Float => add_up(cx, collection, start as f32, |a, b| a + b),
        _ => fold(cx, collection, zero, |cx, total, x| numeric::plus(cx, &total, x)),
    }
}

#[inline]
fn reduce(
    cx: &mut Context,
    collection: &Value,
    op: impl Fn(&mut Context, &Value, &Value) -> Result<Value>,
) -> Result<Option<Value>> {
    fold(cx, collection, None, |cx, total, x| total.map_or_else(|| Ok(x.clone()), |total| op(cx, &total, x)).map(Some))
}

/// What the function gives for the first element for which it gives anything.
#[inline]
fn first<T>(
    cx: &mut Context,
    collection: &Value,
    mut f: impl FnMut(&mut Context, &Value) -> Result<Option<T>>,
) -> Result<Option<T>> {
    let mut found = None;
    scan(cx, collection, |cx, element| {
        found = f(cx, element)?;
        Ok(found.is_none())
    })?;
    Ok(found)
}

fn contains(cx: &mut Context, collection: &Value, wanted: &Value) -> Result<bool> {
    match Range::of(collection).and_then(|range| range.contains(wanted)) {
        Some(found) => Ok(found),
        None => scan(cx, collection, |cx, element| Ok(!element.equals(cx, wanted)?)).map(|all| !all),
    }
}

pub fn corresponds(
    cx: &mut Context,
    ours: &Value,
    theirs: &Value,
    mut agree: impl FnMut(&mut Context, &Value, &Value) -> Result<bool>,
) -> Result<bool> {
    if let Some((ours, theirs)) = Direct::of(ours).zip(Direct::of(theirs)) {
        for index in 0..ours.count().min(theirs.count()) {
            cx.poll()?;
            if !agree(cx, &ours.at(index), &theirs.at(index))? {
                return Ok(false);
            }
        }
        return Ok(ours.count() == theirs.count());
    }
    let (mut ours, mut theirs) = (Peeking::new(ours.iterate(cx)?), Peeking::new(theirs.iterate(cx)?));
    while ours.has_next(cx)? && theirs.has_next(cx)? {
        let (a, b) = (ours.next(cx)?.unwrap_or_default(), theirs.next(cx)?.unwrap_or_default());
        if !agree(cx, &a, &b)? {
            return Ok(false);
        }
    }
    Ok(ours.has_next(cx)? == theirs.has_next(cx)?)
}

pub fn join(cx: &mut Context, collection: &Value, [start, separator, end]: [&str; 3]) -> Result<Value> {
    let is_map = is_map(collection) || collection.as_native().is_some_and(LazyView::is_of_map);
    let (mut before, separator) = (None, Value::from(separator));
    Value::written(cx, |cx, out| {
        out.extend((!start.is_empty()).then_some(start));
        each(cx, collection, |cx, element| {
            before.replace(&separator).map_or(Ok(()), |separator| separator.show(cx, out))?;
            let Some((key, value)) = element.as_pair().filter(|_| is_map) else { return element.show(cx, out) };
            key.show(cx, out)?;
            out.push_str(" -> ");
            value.show(cx, out)
        })?;
        out.extend((!end.is_empty()).then_some(end));
        Ok(())
    })
}

fn reduce_left(cx: &mut Context, collection: &Value, op: &Value) -> Result<Option<Value>> {
    if let Some(records) = Pipeline::borrowed(cx, collection, &[op]) {
        return records.fold(cx, None, op);
    }
    reduce(cx, collection, |cx, total, x| op.apply(cx, [total, x]))
}

/// Without a start, the last element is that.
fn fold_right(cx: &mut Context, collection: &Value, mut total: Option<Value>, op: &Value) -> Result<Option<Value>> {
    scan_back(cx, collection, usize::MAX, |cx, _, x| {
        total = Some(total.take().map_or_else(|| Ok(x.clone()), |total| op.apply(cx, [x, &total]))?);
        Ok(true)
    })?;
    Ok(total)
}

/// The first element whose key no other key lies beyond, on the wanted side.
fn extreme(
    cx: &mut Context,
    collection: &Value,
    key: Option<&Value>,
    ordering: &Value,
    side: Ordering,
) -> Result<Option<Value>> {
    if let Some(direction) = order::direction(ordering).filter(|_| key.is_none())
        && let Some(own) = direction_of(collection)
    {
        let is_first = (direction == own) == (side == Ordering::Less);
        return if is_first { lookup(cx, collection, 0) } else { last(cx, collection) };
    }
    let mut best: Option<(Value, Value)> = None;
    each(cx, collection, |cx, element| {
        let computed = key.map(|key| key.apply(cx, [element])).transpose()?;
        let next = computed.as_ref().unwrap_or(element);
        // Scala's `max` asks about the best so far, and its `maxBy` about the next.
        let is_better = match &best {
            None => true,
            Some((best, _)) if key.is_some() => order::lies(cx, ordering, next, side, best)?,
            Some((best, _)) => order::lies(cx, ordering, best, side.reverse(), next)?,
        };
        if is_better {
            best = Some((next.clone(), element.clone()));
        }
        Ok(())
    })?;
    Ok(best.map(|(_, element)| element))
}

/// The natural order that the elements are known to be in.
fn direction_of(collection: &Value) -> Option<Direction> {
    match (Range::of(collection), Family::of(collection)) {
        (Some(range), _) => Some(if range.step > 0 { Direction::Ascending } else { Direction::Descending }),
        (_, Family::Set(Layout::Sorted(ordering) | Layout::MutableSorted(ordering))) => {
            order::direction(&ordering).filter(|_| collection.as_native::<Keyed>().is_some())
        }
        _ => None,
    }
}

fn empty(cx: &Context, method: &str) -> Thrown {
    UNSUPPORTED.throw(cx, format!("empty.{method}"))
}

/// A range takes its extremes from its ends, and fails as they do.
fn no_extreme(cx: &Context, collection: &Value, method: &str, end: End) -> Thrown {
    match Range::of(collection) {
        Some(range) => if !range.is_numeric { end } else { End::Head }.missing(cx, collection),
        None if collection.as_native().is_some_and(Keyed::is_bits) => {
            empty(cx, if end == End::Head { "smallestInt" } else { "largestInt" })
        }
        None => empty(cx, method),
    }
}
