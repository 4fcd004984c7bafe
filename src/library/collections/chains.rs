//! Calls that often follow one another, run as one loop without the collections in between.
//!
//! A member's name is that of the calls, and its parameters are theirs in order. The checker does the replacing.

use super::transform::general;
use crate::ir::Op;
use crate::library::Body::{self, Scala};
use crate::library::{Member, Members, table};
use crate::runtime::collections::{Direct, Family, stages};
use crate::runtime::{Context, Result, Value};
use crate::{members, rust};

// A sum keeps the sign of -0.0 where `sum` itself does.
macro_rules! chains {
    ($($number:literal),*) => { members! {
        $(
            concat!("private def `map.sum`(f: A => ", $number, ", zero: ", $number, "): ", $number, " = {
                var total = -zero
                foreach(x => total += f(x))
                if (total == 0 && knownSize <= 0) zero else total
            }") => Scala;
            concat!("private def `zip.map.sum`[B](that: IterableOnce[B], f: ((A, B)) => ", $number, ", zero: ",
                $number, "): ", $number, " = {
                val others = beside(that)
                var total = -zero
                var i = 0
                scanned(x => i < others.length && { total += f((x, others(i))); i += 1; true })
                if (total == 0 && (i == 0 || knownSize < 0)) zero else total
            }") => Scala;
            concat!("private def `zipWithIndex.map.sum`(f: ((A, Int)) => ", $number, ", zero: ", $number, "): ",
                $number, " = {
                var total = -zero
                var i = 0
                foreach { x => total += f((x, i)); i += 1 }
                if (total == 0 && knownSize <= 0) zero else total
            }") => Scala;
        )*
        "private def `zip.map`[B, R](that: IterableOnce[B], f: ((A, B)) => R): CC[R] =
            zipWith[B, R](that, (x, y) => f((x, y)))" => Scala;
        "private def `zipWithIndex.map`[R](f: ((A, Int)) => R): CC[R] =
            zipWith[Int, R](0 until Int.MaxValue, (x, i) => f((x, i)))" => Scala;
        "private def beside[B](that: IterableOnce[B]): Array[B] =
            if (isArray(that)) that.asInstanceOf[Array[B]] else asArray(that)" => Scala;
        "private def isArray(that: Any): Boolean" => Body::Op(|| Op::IsArray);
        "private def asArray[B](that: IterableOnce[B]): Array[B]" =>
            rust!(|cx, this: &Value, that: &Value| beside(cx, this, that)?);
        "private def zipWith[B, R](that: IterableOnce[B], f: (A, B) => R): CC[R]" =>
            rust!(|cx, this: &Value, that: &Value, f: &Value| {
                // `zip` would have computed all that it takes before the function ran.
                let is_computed = Family::of(that).is_lazy() && !Family::of(this).is_lazy();
                let that = if is_computed { beside(cx, this, that)? } else { that.clone() };
                zip_with(cx, this, &that, f)?
            });
    }};
}

const CHAINS: &[Member] = chains!("Int", "Long", "Double");

// A set is left out: its `map` drops equal results.
pub const SEQ: Members = table("Seq[A]", CHAINS);
pub const ARRAY: Members = table("Array[A]", CHAINS);

pub const GUARDED: Members = table(
    "Iterable[A]",
    members! {
        "private def `withFilter.foreach`[U](p: A => Boolean, f: A => U): Unit = foreach(x => if (p(x)) f(x))" => Scala;
    },
);

/// An array that starts with the elements that `zip` would take from `that`.
fn beside(cx: &mut Context, this: &Value, that: &Value) -> Result<Value> {
    if let Some((ours, theirs)) = Direct::of(this).zip(Direct::of(that)) {
        return Family::Array.tabulate(cx, ours.count().min(theirs.count()), |_, index| Ok(theirs.at(index)));
    }
    let pairs = stages::zipped(this.iterate(cx)?, that.iterate(cx)?);
    stages::field(cx, pairs, 1.into())?.collect(cx).map(Value::array)
}

pub fn zip_with(cx: &mut Context, this: &Value, that: &Value, f: &Value) -> Result<Value> {
    let family = general(this);
    if let Some((ours, theirs)) = Direct::of(this).zip(Direct::of(that)) {
        let len = ours.count().min(theirs.count());
        return family.tabulate(cx, len, |cx, index| f.apply(cx, [&ours.at(index), &theirs.at(index)]));
    }
    family.staged(cx, this, stages::zip_with, &(that, f).into())
}
