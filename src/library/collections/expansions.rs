//! What the commonest methods become when their function is written in place: a loop with that function expanded in it.
//!
//! A member's name is that of the method with `.expanded`, and it has the same parameters. The checker does the replacing.

use crate::ir::Op;
use crate::library::Body::{self, Scala};
use crate::library::{Member, Members, table};
use crate::runtime::collections::{Family, Gathering, filtered, known_len, rebuild, rebuild_general};
use crate::runtime::{Array, Value, order};
use crate::{members, rust};

/// `$guard` comes before each loop, and leaves the work of a lazy collection for later.
macro_rules! expansions {
    ($($guard:literal)?) => { members! {
        concat!("private def `map.expanded`[B](f: A => B): Any = ", $($guard, " map(x => f(x)) else ",)? "{
            val all = gathering
            foreach(x => gather(all, f(x)))
            transformed(all)
        }") => Scala;
        concat!("private def `flatMap.expanded`[B](f: A => IterableOnce[B]): Any = ",
            $($guard, " flatMap(x => f(x)) else ",)? "{
            val all = fewGathering
            foreach(x => f(x).scanned { y => gather(all, y); true })
            transformed(all)
        }") => Scala;
        concat!("private def `filter.expanded`(p: A => Boolean): Any = ", $($guard, " filter(x => p(x)) else ",)? "{
            val kept = fewGathering
            foreach(x => if (p(x)) gather(kept, x))
            filtered(kept)
        }") => Scala;
        concat!("private def `filterNot.expanded`(p: A => Boolean): Any = ", $($guard, " filterNot(x => p(x)) else ",)?
            "`filter.expanded`(x => !p(x))") => Scala;
        concat!("private def `partition.expanded`(p: A => Boolean): Any = ",
            $($guard, " partition(x => p(x)) else ",)? "{
            val passing = fewGathering
            val failing = fewGathering
            foreach(x => gather(if (p(x)) passing else failing, x))
            (selected(passing), selected(failing))
        }") => Scala;
        "private def `find.expanded`(p: A => Boolean): Option[A] = {
            foreach(x => if (p(x)) return Some(x))
            None
        }" => Scala;
        "private def `minBy.expanded`[B](f: A => B, ord: Ordering[B]): Any = extreme[B](x => f(x), ord, -1, \"minBy\")" => Scala;
        "private def `maxBy.expanded`[B](f: A => B, ord: Ordering[B]): Any = extreme[B](x => f(x), ord, 1, \"maxBy\")" => Scala;
        "private def extreme[B](f: A => B, ord: Ordering[B], side: Int, name: String): Any = {
            var best: Any = null
            var bestKey: Any = null
            var started = false
            foreach { x =>
                val key = f(x)
                if (!started || lies(ord, key, side, bestKey)) { best = x; bestKey = key }
                started = true
            }
            if (started) best else throw new UnsupportedOperationException(\"empty.\" + name)
        }" => Scala;
        "private def `reduce.expanded`(op: (Any, A) => Any): Any = {
            var total: Any = null
            var started = false
            foreach { x => total = if (started) op(total, x) else x; started = true }
            if (started) total else throw new UnsupportedOperationException(\"empty.reduceLeft\")
        }" => Scala;
    }};
}

const STRICT: &[Member] = expansions!();

pub const ITERABLE: Members = table("Iterable[A]", expansions!("if (isLazy)"));
pub const LIST: Members = table("List[A]", STRICT);
pub const INDEXED: Members = table("collection.IndexedSeq[A]", STRICT);
pub const ARRAY: Members = table("Array[A]", STRICT);

/// A `for` with a guard and a `yield`.
const GUARDED: &[Member] = members! {
    "private def `withFilter.map`[B](p: A => Boolean, f: A => B): Any = {
        val all = fewGathering
        foreach(x => if (p(x)) gather(all, f(x)))
        transformed(all)
    }" => Scala;
    "private def `withFilter.flatMap`[B](p: A => Boolean, f: A => IterableOnce[B]): Any = {
        val all = fewGathering
        foreach(x => if (p(x)) f(x).scanned { y => gather(all, y); true })
        transformed(all)
    }" => Scala;
};

pub const GUARDED_LIST: Members = table("List[A]", GUARDED);
pub const GUARDED_INDEXED: Members = table("collection.IndexedSeq[A]", GUARDED);

/// More room than this is made only when it is needed.
const FEW: usize = 16;

pub const GATHERING: Members = table(
    "Iterable[A]",
    members! {
        "private def isLazy: Boolean" => rust!(|cx, this: &Value| Family::of(this).is_lazy());
        "private def gathering: AnyRef" =>
            rust!(|cx, this: &Value| Gathering::with_room(cx, known_len(this).unwrap_or(FEW))?);
        "private def fewGathering: AnyRef" => rust!(|cx, _this: &Value| Gathering::with_room(cx, FEW / 2)?);
        "private def gather(into: AnyRef, element: Any): Unit" => Body::Op(|| Op::Gather);
        "private def lies(ord: AnyRef, a: Any, side: Int, b: Any): Boolean" =>
            rust!(|cx, _this: &Value, ord: &Value, a: &Value, side: i32, b: &Value| order::lies(cx, ord, a, side.cmp(&0), b)?);
        "private def transformed(all: AnyRef): Any" =>
            rust!(|cx, this: &Value, all: &Gathering| rebuild_general(cx, this, all.take())?);
        "private def filtered(kept: AnyRef): Any" =>
            rust!(|cx, this: &Value, kept: &Gathering| filtered(cx, this, kept.take())?);
        "private def selected(kept: AnyRef): Any" =>
            rust!(|cx, this: &Value, kept: &Gathering| rebuild(cx, this, kept.take())?);
    },
);

/// These come before [`ARRAY`]: where the length is known, the elements are written straight into the result.
pub const SIZED: Members = table(
    "Array[A]",
    members! {
        "private def `map.expanded`[B](f: A => B): Array[B] = Array.`tabulate.expanded`(length)(i => f(apply(i)))" =>
            Scala;
        "private def `zip.map`[B, R](that: IterableOnce[B], f: ((A, B)) => R): Array[R] = {
            val others = beside(that)
            Array.`tabulate.expanded`(length.min(others.length))(i => f((apply(i), others(i))))
        }" => Scala;
        "private def `zipWithIndex.map`[R](f: ((A, Int)) => R): Array[R] =
            Array.`tabulate.expanded`(length)(i => f((apply(i), i)))" => Scala;
    },
);

pub const ARRAY_COMPANION: Members = table(
    "object Array",
    members! {
        "private def `tabulate.expanded`[A](n: Int)(f: Int => A): Array[A] = {
            var all: Array[A] = null
            var i = 0
            while (i < n) {
                val element = f(i)
                if (i == 0) all = suiting(element, n)
                initialize(all, i, element)
                i += 1
            }
            settled(all)
        }" => Scala;
        "private def `fill.expanded`[A](n: Int)(element: () => A): Array[A] =
            `tabulate.expanded`(n)(_ => element())" => Scala;
        "private def suiting[A](element: A, n: Int): Array[A]" =>
            rust!(|cx, element: &Value, len: i32| Value::blank_array(cx, element, len as usize)?);
        "private def initialize[A](all: Array[A], i: Int, element: A): Unit" => Body::Op(|| Op::ArrayInit);
        "private def settled[A](all: Array[A]): Array[A]" => rust!(|cx, all: &Value| match all.as_array() {
            Some(array) if !array.is_overlaid() => all.clone(),
            array => Value::array(array.map(Array::to_vec).unwrap_or_default()),
        });
    },
);
