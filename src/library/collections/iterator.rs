//! Iterators and lazy lists.

use super::fold::{CONTAINS, SIZE};
use super::group::windows;
use super::search::{INDEX_OF, INDEX_WHERE, SAME_ELEMENTS};
use super::seq::{DISTINCT, DISTINCT_BY, PAD_TO, PATCH};
use crate::library::Body::{self, Scala};
use crate::library::{Members, table};
use crate::runtime::collections::{Family, LazyList, stages};
use crate::runtime::exception::NO_SUCH_ELEMENT;
use crate::runtime::{Iter, Pull, Value, pull_values};
use crate::{members, rust};

const CONCAT: Body = rust!(|cx, this: &Value, suffix: Value| Iter::new(then(this.clone(), suffix)));

pub const ITERATOR: Members = table(
    "Iterator[A]",
    members! {
        "def hasNext: Boolean" => Body::Virtual, "Whether there is another element.", "Iterator(1).hasNext" => "true";
        "def next(): A" => Body::Virtual, "The next element.", "Iterator(1, 2).next()" => "1";
        "def nextOption(): Option[A] = if (hasNext) Some(next()) else None" => Scala,
            "The next element, if there is one.", "Iterator.empty[Int].nextOption()" => "None";
        "def isEmpty: Boolean = !hasNext" => Scala,
            "Whether nothing is left. It takes no element.", "Iterator(1).isEmpty" => "false";
        "def nonEmpty: Boolean = hasNext" => Scala,
            "Whether anything is left. It takes no element.", "Iterator(1).nonEmpty" => "true";
        "def length: Int" => SIZE, "How many elements were left. It takes them all.", "Iterator(1, 2).length" => "2";
        "def withFilter(p: A => Boolean): Iterator[A] = filter(p)" => Scala,
            "The guard of a `for`.", "(for (n <- Iterator(1, 2) if n > 1) yield n).toList" => "List(2)";
        "def ++[B >: A](suffix: => IterableOnce[B]): Iterator[B]" => CONCAT,
            "These elements, then those, which are not computed before they are needed.",
            "(Iterator(1) ++ Iterator(2)).toList" => "List(1, 2)";
        "def concat[B >: A](suffix: => IterableOnce[B]): Iterator[B]" => CONCAT,
            "The same as `++`.", "Iterator(1).concat(List(2)).toList" => "List(1, 2)";
        "def contains(elem: Any): Boolean" => CONTAINS,
            "Whether an element equals this one.", "Iterator(1, 2).contains(2)" => "true";
        "def indexOf(elem: Any, from: Int = 0): Int" => INDEX_OF,
            "The position of the first equal element, or -1.", "Iterator(5, 6).indexOf(6)" => "1";
        "def indexWhere(p: A => Boolean, from: Int = 0): Int" => INDEX_WHERE,
            "The position of the first element that passes the test, or -1.", "Iterator(5, 6).indexWhere(_ > 5)" => "1";
        "def sameElements(that: IterableOnce[Any]): Boolean" => SAME_ELEMENTS,
            "Whether both have equal elements in the same order.", "Iterator(1, 2).sameElements(List(1, 2))" => "true";
        "def distinct: Iterator[A]" => DISTINCT,
            "The first of each group of equal elements.", "Iterator(1, 1, 2).distinct.toList" => "List(1, 2)";
        "def distinctBy[B](f: A => B): Iterator[A]" => DISTINCT_BY,
            "The first element for each key.", "Iterator(1, 3, 2).distinctBy(_ % 2).toList" => "List(1, 2)";
        "def padTo[B >: A](len: Int, elem: B): Iterator[B]" => PAD_TO,
            "Filled up at the end to a length.", "Iterator(1).padTo(2, 0).toList" => "List(1, 0)";
        "def patch[B >: A](from: Int, other: Iterator[B], replaced: Int): Iterator[B]" => PATCH,
            "With some elements replaced by others.", "Iterator(1, 2).patch(1, Iterator(8), 1).toList" => "List(1, 8)";
        "def grouped(size: Int): Iterator.GroupedIterator[A]" =>
            rust!(|cx, this: &Value, size: i32| windows(cx, this, size, size)?),
            "Groups of `size` elements. The last may be shorter.",
            "Iterator(1, 2, 3).grouped(2).map(_.sum).toList" => "List(3, 3)";
        "def sliding(size: Int, step: Int = 1): Iterator.GroupedIterator[A]" =>
            rust!(|cx, this: &Value, size: i32, step: i32| windows(cx, this, size, step)?),
            "Windows of `size` elements that start `step` apart.",
            "Iterator(1, 2, 3).sliding(2).map(_.sum).toList" => "List(3, 5)";
        "def buffered: BufferedIterator[A]" => super::iterable::ITERATOR,
            "An iterator that can show its next element.", "Iterator(1, 2).buffered.head" => "1";
        "def duplicate: (Iterator[A], Iterator[A])" =>
            rust!(|cx, this: &Value| {
                let shared = Family::LazyList(false).convert(cx, this)?;
                (Iter::new(LazyList::pull(shared.clone())), Iter::new(LazyList::pull(shared)))
            }),
            "Two iterators, each over all that is left.", "val (a, b) = Iterator(1, 2).duplicate; a.sum + b.sum" => "6";
        "def partition(p: A => Boolean): (Iterator[A], Iterator[A]) = {
            val both = duplicate
            (both._1.filter(p), both._2.filterNot(p))
        }" => Scala,
            "The elements that pass the test, and those that fail it.",
            "Iterator(1, 2).partition(_ > 1)._2.toList" => "List(1)";
        "def span(p: A => Boolean): (Iterator[A], Iterator[A]) = {
            var passing = true
            val both = map { a => passing = passing && p(a); (passing, a) }.duplicate
            (both._1.takeWhile(_._1).map(_._2), both._2.dropWhile(_._1).map(_._2))
        }" => Scala,
            "The elements before the first that fails the test, and the rest.",
            "Iterator(1, 5, 2).span(_ < 3)._2.toList" => "List(5, 2)";
        "def splitAt(n: Int): (Iterator[A], Iterator[A]) = {
            val both = duplicate
            (both._1.take(n), both._2.drop(n))
        }" => Scala,
            "The first `n` elements, and the rest.", "Iterator(1, 2, 3).splitAt(1)._2.toList" => "List(2, 3)";
    },
);

pub const BUFFERED: Members = table(
    "BufferedIterator[A]",
    members! {
        "def head: A" =>
            rust!(|cx, this: &Iter| this.peek(cx)?.ok_or_else(|| NO_SUCH_ELEMENT.throw(cx, "next on empty iterator"))?),
            "The next element, left in place.", "val it = Iterator(1, 2).buffered; it.head + it.head" => "2";
        "def headOption: Option[A]" => rust!(|cx, this: &Iter| this.peek(cx)?),
            "The next element, if there is one, left in place.", "Iterator(1).buffered.headOption" => "Some(1)";
    },
);

pub const GROUPED: Members = table(
    "Iterator.GroupedIterator[A]",
    members! {
        "private def groupSize: Int" => rust!(|cx, this: &Iter| this.group_size as i32);
        "def withPartial(keep: Boolean): Iterator[Seq[A]] =
            filter(group => keep || group.length == groupSize)" => Scala,
            "With or without a last group that is short.",
            "Iterator(1, 2, 3).grouped(2).withPartial(false).toList" => "List(ArraySeq(1, 2))";
        "def withPadding(x: => A): Iterator[Seq[A]] = map(group => group ++ List.fill(groupSize - group.length)(x))"
            => Scala,
            "With a last group that is short filled up.",
            "Iterator(1).grouped(2).withPadding(0).toList" => "List(ArraySeq(1, 0))";
    },
);

const FROM: Body = rust!(|cx, start: i32, step: i32| {
    let mut next = start.wrapping_sub(step);
    Iter::new(stages::generated((), move |_, ()| {
        next = next.wrapping_add(step);
        Ok(next.into())
    }))
});

pub const COMPANION: Members = table(
    "object Iterator",
    members! {
        "def single[A](a: A): Iterator[A]" => rust!(|cx, only: Value| Iter::new(pull_values([only]))),
            "An iterator of one element.", "Iterator.single(1).toList" => "List(1)";
        "def from(start: Int, step: Int = 1): Iterator[Int]" => FROM,
            "Counts without end.", "Iterator.from(5).take(2).toList" => "List(5, 6)";
        "def continually[A](elem: => A): Iterator[A]" =>
            rust!(|cx, element: Value| Iter::new(stages::generated(element, |cx, element| element.apply(cx, [])))),
            "Computes the expression again for each element, without end.",
            "Iterator.continually(7).take(2).toList" => "List(7, 7)";
        "def iterate[A](start: A)(f: A => A): Iterator[A]" =>
            rust!(|cx, start: Value, f: Value| Iter::new(iterated(start, f))),
            "`start`, then `f` of each element before, without end.",
            "Iterator.iterate(1)(_ * 2).take(4).toList" => "List(1, 2, 4, 8)";
    },
);

/// The elements of a collection, then those of what a function gives.
fn then(first: Value, later: Value) -> Box<dyn Pull> {
    stages::chained((Some(first), Some(later)), |cx, (first, later)| match first.take() {
        None => later.take().map(|later| later.apply(cx, [])).transpose(),
        first => Ok(first),
    })
}

pub fn iterated(start: Value, f: Value) -> Box<dyn Pull> {
    let mut is_first = true;
    stages::generated((start, f), move |cx, (current, f)| {
        if !std::mem::take(&mut is_first) {
            *current = f.apply(cx, [current])?;
        }
        Ok(current.clone())
    })
}
