//! The parts of a collection, and conversions between collections.

use std::cmp::Ordering;

use super::count;
use super::transform::{CONCAT, after_passed, keeping_type, passed, passing};
use crate::ir::{Op, Query};
use crate::library::Body::{self, Scala};
use crate::library::{Members, table};
use crate::runtime::collections::{
    BufferKind, End, Family, Layout, LazyView, SeqKind, Step, drop_right, head, init, is_immutable_seq, is_indexed,
};
use crate::runtime::collections::{
    WrappedArray, fitted, is_iterable, known_len, last, lookup, rebuild, scan, slice, stages, tail, take_right,
    wrapped_string,
};
use crate::runtime::{Array, Context, Result, Value};
use crate::{members, rust, rust_fn};

pub const ITERATOR: Body = rust!(|cx, this: &Value| Family::Iterator.convert(cx, this)?);
pub const TO_LIST: Body = rust!(|cx, this: &Value| Family::LIST.convert(cx, this)?);
pub const TO_ARRAY: Body = rust!(|cx, this: &Value| Family::Array.convert(cx, this)?);
pub const TO_BUFFER: Body = rust!(|cx, this: &Value| Family::Buffer(BufferKind::ArrayBuffer).convert(cx, this)?);
pub const TO_SEQ: Body =
    rust!(|cx, this: &Value| if is_immutable_seq(this) { this.clone() } else { to_seq(cx, this, SeqKind::List)? });
pub const VIEW: Body = rust!(|cx, this: &Value| match Family::of(this) {
    Family::View => this.clone(),
    _ => LazyView::new(this, Step::Whole, &Value::NULL).into(),
});

pub const CONVERSIONS: Members = table(
    "IterableOnce[A]",
    members! {
        "def iterator: Iterator[A]" => ITERATOR, "An iterator over the elements.", "List(1, 2).iterator.next()" => "1";
        "def toIterator: Iterator[A]" => ITERATOR,
            "An older name of `iterator`.", "List(1, 2).toIterator.next()" => "1";
        "def toList: List[A]" => TO_LIST, "The elements as a list.", "(1 to 3).toList" => "List(1, 2, 3)";
        "def toVector: Vector[A]" => rust!(|cx, this: &Value| Family::VECTOR.convert(cx, this)?),
            "The elements as a vector.", "List(1, 2).toVector" => "Vector(1, 2)";
        "def toArray[B >: A]: Array[B]" => TO_ARRAY,
            "The elements as a new array.", "List(1, 2).toArray" => "Array(1, 2)";
        "def toSeq: Seq[A]" => TO_SEQ,
            "The elements as an immutable sequence.", "Array(1, 2).toSeq" => "ArraySeq(1, 2)";
        "def toIterable: Iterable[A]" =>
            rust!(|cx, this: &Value| if is_iterable(this) {
                this.clone()
            } else if this.as_array().is_some() {
                WrappedArray(this.clone()).into()
            } else {
                to_seq(cx, this, SeqKind::List)?
            }),
            "The elements as a collection that can be read again.", "Iterator(1, 2).toIterable" => "List(1, 2)";
        "def toIndexedSeq: IndexedSeq[A]" =>
            rust!(|cx, this: &Value| if is_immutable_seq(this) && is_indexed(this) {
                this.clone()
            } else {
                to_seq(cx, this, SeqKind::Vector)?
            }),
            "The elements as an immutable sequence with quick access.", "List(1, 2).toIndexedSeq" => "Vector(1, 2)";
        "def toSet[B >: A]: Set[B]" => rust!(|cx, this: &Value| Family::Set(Layout::Plain).convert(cx, this)?),
            "The distinct elements as an immutable set.", "List(2, 1, 2).toSet" => "Set(2, 1)";
        "def toBuffer[B >: A]: mutable.Buffer[B]" => TO_BUFFER,
            "The elements as a new buffer.", "List(1, 2).toBuffer" => "ArrayBuffer(1, 2)";
        "def copyToArray[B >: A](xs: Array[B], start: Int = 0, len: Int = 2147483647): Int" =>
            rust!(|cx, this: &Value, array: Array, start: i32, len: i32| copy_to(cx, this, array, start, count(len))?),
            "Copies as many elements as fit, and gives their number.",
            "val a = Array(0, 0, 0); List(1, 2).copyToArray(a, 1); a" => "Array(0, 1, 2)";
    },
)
.lacking("par");

pub const TAIL: Body = rust!(|cx, this: &Value| tail(cx, this)?);
pub const INIT: Body = rust!(|cx, this: &Value| init(cx, this)?);
pub const HEAD: Body = Body::Op(|| Op::Query(Query::Element, rust_fn!(|cx, this: &Value| head(cx, this)?)));
pub const LAST: Body = rust!(|cx, this: &Value| last(cx, this)?.ok_or_else(|| End::Last.missing(cx, this))?);
const TAKE_RIGHT: Body = rust!(|cx, this: &Value, n: i32| take_right(cx, this, count(n))?);
pub const DROP_RIGHT: Body = rust!(|cx, this: &Value, n: i32| drop_right(cx, this, count(n))?);
pub const SIZE_COMPARE: Body = Body::Op(|| {
    Op::Query(Query::SizeCompare, rust_fn!(|cx, this: &Value, size: i32| compare_size(cx, this, size)? as i32))
});

macro_rules! size_tests {
    ($($operator:literal => $result:literal),*) => { members! {
        $(
            concat!("def ", $operator, "(size: Int): Boolean = sizeCompare(size) ", $operator, " 0") => Scala,
                "Reads no more than it must.", concat!("LazyList.from(1).sizeIs ", $operator, " 2") => $result;
        )*
        "private def sizeCompare(size: Int): Int" => SIZE_COMPARE;
    }};
}

/// At run time this is the collection itself.
pub const SIZE_TESTS: Members = table(
    "SizeCompareOps",
    size_tests!("<" => "false", "<=" => "false", "==" => "false", "!=" => "true", ">=" => "true", ">" => "true"),
);

pub const PARTS: Members = table(
    "Iterable[A]",
    members! {
        "def iterator: Iterator[A]" => Body::Virtual,
            "An iterator over the elements.", "List(1, 2).iterator.next()" => "1";
        "def head: A" => HEAD, "The first element.", "List(1, 2).head" => "1";
        "def headOption: Option[A]" => rust!(|cx, this: &Value| lookup(cx, this, 0)?),
            "The first element, if there is one.", "List[Int]().headOption" => "None";
        "def last: A" => LAST, "The last element.", "List(1, 2).last" => "2";
        "def lastOption: Option[A]" => rust!(|cx, this: &Value| last(cx, this)?),
            "The last element, if there is one.", "List(1, 2).lastOption" => "Some(2)";
        "def tail: This" => TAIL, "All but the first element.", "List(1, 2, 3).tail" => "List(2, 3)";
        "def init: This" => INIT, "All but the last element.", "List(1, 2, 3).init" => "List(1, 2)";
        "def takeRight(n: Int): This" => TAKE_RIGHT,
            "The last `n` elements.", "List(1, 2, 3).takeRight(2)" => "List(2, 3)";
        "def dropRight(n: Int): This" => DROP_RIGHT,
            "All but the last `n` elements.", "List(1, 2, 3).dropRight(2)" => "List(1)";
        "def splitAt(n: Int): (This, This)" => rust!(|cx, this: &Value, n: i32| split(cx, this, count(n))?),
            "The first `n` elements, and the rest.", "List(1, 2, 3).splitAt(1)" => "(List(1),List(2, 3))";
        "def span(p: A => Boolean): (This, This)" =>
            rust!(|cx, this: &Value, p: &Value| match passing(cx, this, p)? {
                Some(count) => (passed(cx, this, count)?, after_passed(cx, this, count)?),
                None =>
                    (keeping_type(cx, this, stages::take_while, p)?, keeping_type(cx, this, stages::drop_while, p)?),
            }),
            "The elements before the first that fails the test, and the rest.",
            "List(1, 5, 2).span(_ < 3)" => "(List(1),List(5, 2))";
        "def empty: This" => rust!(|cx, this: &Value| rebuild(cx, this, Vec::new())?),
            "An empty collection of the same type.", "Vector(1).empty" => "Vector()";
        "def ++[B >: A](suffix: IterableOnce[B]): CC[B]" => CONCAT,
            "These elements, then those.", "Iterable(1) ++ List(2)" => "List(1, 2)";
        "def concat[B >: A](suffix: IterableOnce[B]): CC[B]" => CONCAT,
            "The same as `++`.", "Iterable(1).concat(List(2))" => "List(1, 2)";
        "def sizeCompare(size: Int): Int" => SIZE_COMPARE,
            "Compares the size with a number, reading no more than it must.", "List(1, 2).sizeCompare(3)" => "-1";
        "def sizeIs: SizeCompareOps = this.asInstanceOf[SizeCompareOps]" => Scala,
            "The size, to compare with a number.", "List(1, 2).sizeIs > 1" => "true";
        "def view: View[A]" => VIEW,
            "A view whose transformations wait until it is read.", "Set(1, 2).view.map(_ * 2).toList" => "List(2, 4)";
        "def lazyZip[B](that: IterableOnce[B]): LazyZip2[A, B, This]" => super::zipped::LAZY_ZIP,
            "Both collections side by side, for functions of two parameters.",
            "Array(1, 2).lazyZip(Array(3, 4)).map(_ + _)" => "Array(4, 6)";
        // A sequence or a map answers to the methods of a partial function as it is.
        "private def unchanged: Any = this" => Scala;
        "def sizeCompare(that: Iterable[Any]): Int = sizeCompare(that.size)" => Scala,
            "Compares the size with that of another collection.", "List(1).sizeCompare(List(1, 2))" => "-1";
    },
)
.lacking("asJava asJavaCollection stringPrefix iterableFactory canEqual companion repr toTraversable runWith elementWise mapResult result sizeHint sizeHintBounded \
    clearAndShrink trimToSize transform default keyStepper valueStepper mapFactory keysIteratorFrom \
    valuesIteratorFrom force removeAllReverse removeLastWhile ++:");

/// An array and a string are wrapped; anything else is copied to the given kind.
fn to_seq(cx: &mut Context, source: &Value, otherwise: SeqKind) -> Result<Value> {
    match source.as_str() {
        Some(text) => Ok(wrapped_string(text)),
        None => {
            Family::Seq(if source.as_array().is_some() { SeqKind::ArraySeq } else { otherwise }).convert(cx, source)
        }
    }
}

fn split(cx: &mut Context, this: &Value, at: usize) -> Result<(Value, Value)> {
    Ok((fitted(slice(cx, this, 0, at)?), fitted(slice(cx, this, at, usize::MAX)?)))
}

fn compare_size(cx: &mut Context, this: &Value, size: i32) -> Result<Ordering> {
    let mut seen = known_len(this).map_or(0, |len| len as i64);
    if seen == 0 {
        scan(cx, this, |_, _| {
            seen += 1;
            Ok(seen <= size.into())
        })?;
    }
    Ok(seen.cmp(&size.into()))
}

fn copy_to(cx: &mut Context, source: &Value, array: Array, start: i32, most: usize) -> Result<i32> {
    let room = most.min(array.len().saturating_sub(count(start)));
    let copied = stages::sliced(source.iterate(cx)?, 0, room).collect(cx)?;
    for (index, element) in (start..).zip(&copied) {
        array.set(index as usize, element.clone()).ok_or_else(|| array.out_of_bounds(cx, index))?;
    }
    Ok(copied.len() as i32)
}
