//! Ranges. A range of `Int`s is made and walked in Scala, so that a `for` over one compiles to a plain loop.

use super::iterable::{DROP_RIGHT, INIT, TAIL};
use super::seq::REVERSE;
use super::transform::{DROP, DROP_WHILE, SLICE, TAKE, TAKE_WHILE};
use crate::ir::Op;
use crate::library::Body::{self, Scala};
use crate::library::{Members, table};
use crate::runtime::Value;
use crate::runtime::collections::{DecimalRange, Range};
use crate::{members, rust};

pub const RANGE: Members = table(
    "Range",
    members! {
        "def start: Int" => Body::Op(|| Op::Field(Range::class(), 0)), "The first bound.", "(1 to 9).start" => "1";
        "def end: Int" => Body::Op(|| Op::Field(Range::class(), 1)), "The last bound.", "(1 until 9).end" => "9";
        "def step: Int" => Body::Op(|| Op::Field(Range::class(), 2)),
            "The distance between elements.", "(1 to 9 by 2).step" => "2";
        "def isInclusive: Boolean" => Body::Op(|| Op::Field(Range::class(), 3)),
            "Whether the last bound may be an element.", "(1 to 9).isInclusive" => "true";
        "def by(step: Int): Range = Range.checked(start, end, step, isInclusive)" => Scala,
            "The same bounds with another step.", "(9 to 1 by -4).toList" => "List(9, 5, 1)";
        "def tapEach[U](f: Int => U): Range = { foreach(f); this }" => Scala,
            "Itself, with `f` run on each element.", "(1 to 2).tapEach(print)" => "12Range 1 to 2";
        "def inclusive: Range = Range.make(start, end, step, true)" => Scala,
            "The same range, with its last bound.", "(1 until 3).inclusive" => "Range 1 to 3";
        "def foreach[U](f: Int => U): Unit = {
            val stride = if (step < 0) -step.toLong else step.toLong
            val span = if (step < 0) start.toLong - end else end.toLong - start
            var left = if (isInclusive) span else span - 1
            var i = start
            while (left >= 0) { f(i); i += step; left -= stride }
        }" => Scala,
            "Runs `f` on each element.", "var n = 0; for (i <- 1 to 4) n += i; n" => "10";
        "def foldLeft[B](z: B)(op: (B, Int) => B): B = {
            var total = z
            foreach(i => total = op(total, i))
            total
        }" => Scala,
            "Combines the elements from the left, starting with `z`.", "(1 to 4).foldLeft(1L)(_ * _)" => "24";
        "def reverse: Range" => REVERSE, "The elements from last to first.", "(1 to 3).reverse" => "Range 3 to 1 by -1";
        "def tail: Range" => TAIL, "All but the first element.", "(1 to 3).tail" => "Range 2 to 3";
        "def init: Range" => INIT, "All but the last element.", "(1 to 3).init" => "Range 1 to 2";
        "def take(n: Int): Range" => TAKE, "The first `n` elements.", "(1 to 9).take(2)" => "Range 1 to 2";
        "def drop(n: Int): Range" => DROP, "All but the first `n` elements.", "(1 to 9).drop(2)" => "Range 3 to 9";
        "def takeRight(n: Int): Range = if (n <= 0) take(0) else drop(length - n)" => Scala,
            "The last `n` elements.", "(1 to 9).takeRight(2)" => "Range 8 to 9";
        "def dropRight(n: Int): Range" => DROP_RIGHT,
            "All but the last `n` elements.", "(1 to 9).dropRight(2)" => "Range 1 to 7";
        "def inits: Iterator[Range] = (0 to length).iterator.map(n => dropRight(n))" => Scala,
            "The range, then its `init`, and so on until it is empty.",
            "(1 to 2).inits.map(_.size).toList" => "List(2, 1, 0)";
        "def slice(from: Int, until: Int): Range" => SLICE,
            "The elements from one position up to another.", "(1 to 9).slice(1, 3)" => "Range 2 to 3";
        "def takeWhile(p: Int => Boolean): Range" => TAKE_WHILE,
            "The elements before the first that fails the test.", "(1 to 9).takeWhile(_ < 3)" => "Range 1 to 2";
        "def dropWhile(p: Int => Boolean): Range" => DROP_WHILE,
            "The elements from the first that fails the test.", "(1 to 9).dropWhile(_ < 3)" => "Range 3 to 9";
    },
);

pub const COMPANION: Members = table(
    "object Range",
    members! {
        "def apply(start: Int, end: Int, step: Int = 1): Range = Range.checked(start, end, step, false)" => Scala,
            "From `start` up to `end`, without it.", "Range(0, 6, 2).toList" => "List(0, 2, 4)";
        "def inclusive(start: Int, end: Int, step: Int = 1): Range.Inclusive =
            Range.checked(start, end, step, true)" => Scala,
            "From `start` to `end`, with it.", "Range.inclusive(1, 3).toList" => "List(1, 2, 3)";
        "private def make(start: Int, end: Int, step: Int, isInclusive: Boolean): Range.Inclusive" =>
            Body::Op(|| Op::Make(Range::class()));
        "private def checked(start: Int, end: Int, step: Int, isInclusive: Boolean): Range.Inclusive = {
            if (step == 0) throw new IllegalArgumentException(\"step cannot be 0.\")
            Range.make(start, end, step, isInclusive)
        }" => Scala;
        "private def partial(withStep: BigDecimal => IndexedSeq[BigDecimal]): Range.Partial" =>
            rust!(|cx, with_step: Value| with_step);
        "private def shownAs(shown: String, elements: Vector[BigDecimal]): IndexedSeq[BigDecimal]" =>
            rust!(|cx, shown: &str, elements: Value| DecimalRange { shown: shown.into(), elements });
    },
)
.lacking("BigDecimal BigInt Long Int count");

const BY: Body = rust!(|cx, this: Range, step: &Value| this.by(cx, step)?);
const TO: Body = rust!(|cx, start: &Value, end: &Value| Range::between(cx, start, end, true)?);
const UNTIL: Body = rust!(|cx, start: &Value, end: &Value| Range::between(cx, start, end, false)?);

pub const NUMERIC: Members = table(
    "immutable.NumericRange[A]",
    members! {
        "def start: A" => rust!(|cx, this: Range| this.element(this.start)),
            "The first bound.", "(1L to 9L).start" => "1";
        "def end: A" => rust!(|cx, this: Range| this.element(this.end)), "The last bound.", "('a' to 'z').end" => "z";
        "def step: A" => rust!(|cx, this: Range| this.element(this.step)),
            "The distance between elements.", "(1L to 9L by 2).step" => "2";
        "def by(step: Long): immutable.NumericRange[A]" => BY,
            "The same bounds with another step.", "('a' to 'e' by 2).mkString" => "ace";
        "def by(step: A): immutable.NumericRange[A]" => BY,
            "The same, with a step of the elements' type.", "(BigInt(1) to 5 by BigInt(2)).sum" => "9";
    },
);

pub const FROM_INT: Members = table(
    "Int",
    members! {
        "def to(end: Int): Range.Inclusive = Range.make(this, end, 1, true)" => Scala,
            "From this number to `end`, with it.", "(1 to 3).toList" => "List(1, 2, 3)";
        "def until(end: Int): Range = Range.make(this, end, 1, false)" => Scala,
            "From this number up to `end`, without it.", "(1 until 3).toList" => "List(1, 2)";
        "def to(end: Int, step: Int): Range.Inclusive = Range.checked(this, end, step, true)" => Scala,
            "The same, in steps.", "1.to(5, 2).toList" => "List(1, 3, 5)";
        "def until(end: Int, step: Int): Range = Range.checked(this, end, step, false)" => Scala,
            "The same, in steps.", "1.until(5, 2).toList" => "List(1, 3)";
    },
);

pub const FROM_LONG: Members = table(
    "Long",
    members! {
        "def to(end: Long): NumericRange.Inclusive[Long]" => TO,
            "From this number to `end`, with it.", "(1L to 3L).sum" => "6";
        "def until(end: Long): NumericRange.Exclusive[Long]" => UNTIL,
            "From this number up to `end`, without it.", "(1L until 3L).sum" => "3";
        "def to(end: Long, step: Long): immutable.NumericRange[Long] = to(end).by(step)" => Scala,
            "The same, in steps.", "1L.to(5L, 2L).sum" => "9";
        "def until(end: Long, step: Long): immutable.NumericRange[Long] = until(end).by(step)" => Scala,
            "The same, in steps.", "1L.until(5L, 2L).sum" => "4";
    },
);

pub const FROM_CHAR: Members = table(
    "Char",
    members! {
        "def to(end: Char): NumericRange.Inclusive[Char]" => TO,
            "From this character to `end`, with it.", "('a' to 'c').mkString" => "abc";
        "def until(end: Char): NumericRange.Exclusive[Char]" => UNTIL,
            "From this character up to `end`, without it.", "('a' until 'c').mkString" => "ab";
    },
);

pub const FROM_BIG: Members = table(
    "BigInt",
    members! {
        "def to(end: BigInt): NumericRange.Inclusive[BigInt]" => TO,
            "From this number to `end`, with it.", "(BigInt(1) to 21).product" => "51090942171709440000";
        "def until(end: BigInt): NumericRange.Exclusive[BigInt]" => UNTIL,
            "From this number up to `end`, without it.", "(BigInt(1) until 3).toList" => "List(1, 2)";
    },
);

pub const FROM_DECIMAL: Members = table(
    "BigDecimal",
    members! {
        "def to(end: BigDecimal): Range.Partial = Range.partial(step => to(end, step))" => Scala,
            "From this number to `end`, with it, once `by` has given the step.",
            "(BigDecimal(0) to 1 by 0.5).toList" => "List(0, 0.5, 1.0)";
        "def until(end: BigDecimal): Range.Partial = Range.partial(step => until(end, step))" => Scala,
            "The same without `end`.", "BigDecimal(0) until 1 by 0.5" => "NumericRange 0 until 1 by 0.5";
        "def to(end: BigDecimal, step: BigDecimal): IndexedSeq[BigDecimal] = spaced(end, step, true)" => Scala,
            "From this number to `end`, with it, in steps.", "BigDecimal(0).to(1, 0.5).size" => "3";
        "def until(end: BigDecimal, step: BigDecimal): IndexedSeq[BigDecimal] = spaced(end, step, false)" => Scala,
            "The same without `end`.", "BigDecimal(0).until(1, 0.5).size" => "2";
        "private def spaced(end: BigDecimal, step: BigDecimal, inclusive: Boolean): IndexedSeq[BigDecimal] = {
            if (step.signum == 0) throw new IllegalArgumentException(\"step cannot be 0.\")
            val bound = if (inclusive) 1 else 0
            val all = Iterator.iterate(this)(_ + step).takeWhile(_.compare(end) * step.signum < bound).toVector
            val prefix = if (all.isEmpty) \"empty \" else \"\"
            val word = if (inclusive) \" to \" else \" until \"
            val suffix = if (step == 1) \"\" else \" by \" + step
            Range.shownAs(prefix + \"NumericRange \" + this + word + end + suffix, all)
        }" => Scala;
    },
);

pub const PARTIAL: Members = table(
    "Range.Partial",
    members! {
        "def by(step: BigDecimal): IndexedSeq[BigDecimal]" =>
            rust!(|cx, this: &Value, step: &Value| this.apply(cx, [step])?),
            "The range with this step.", "(BigDecimal(1) to 2 by 1).toList" => "List(1, 2)";
    },
);
