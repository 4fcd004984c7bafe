//! The commonest loops, written in Scala so that the function passed to them is expanded in place.

use crate::ir::Op;
use crate::library::Body::{self, Scala};
use crate::library::{Member, Members, table};
use crate::members;

const LOOPS: &[Member] = members! {
    "def foreach[U](f: A => U): Unit = { scanned(x => { f(x); true }); () }" => Scala,
        "Runs `f` on each element.", "var n = 0; Array(1, 2).foreach(n += _); List(3).foreach(n += _); n" => "6";
    "def forall(p: A => Boolean): Boolean = scanned(x => p(x))" => Scala,
        "Whether every element passes the test.", "(Array(1, 2).forall(_ > 1), Set(2).forall(_ > 1))" => "(false,true)";
    "def exists(p: A => Boolean): Boolean = !scanned(x => !p(x))" => Scala,
        "Whether some element passes the test.",
        "(Array(1, 2).exists(_ > 1), (0 to 1).exists(_ > 1))" => "(true,false)";
    "def count(p: A => Boolean): Int = { var n = 0; foreach(x => if (p(x)) n += 1); n }" => Scala,
        "How many elements pass the test.", "Array(1, 2, 3).count(_ > 1) + (2 :: Nil).count(_ > 1)" => "3";
    "def foldLeft[B](z: B)(op: (B, A) => B): B = { var total = z; foreach(x => total = op(total, x)); total }" => Scala,
        "Combines the elements from the left, starting with `z`.",
        "Array(2, 3).foldLeft(Vector(1).foldLeft(\"0\")(_ + _))(_ + _)" => "0123";
};

pub const ITERABLE: Members = table("Iterable[A]", LOOPS);
pub const ARRAY: Members = table("Array[A]", LOOPS);

// `scanned` visits elements for as long as the function gives `true`, and tells whether it always did.

pub const BY_CURSOR: Members = table(
    "IterableOnce[A]",
    members! {
        "private def opened: Long" => Body::Op(|| Op::Open);
        "private def following(cursor: Long): Option[A]" => Body::Op(|| Op::Next);
        "private def scanned(f: A => Boolean): Boolean = {
            val cursor = opened
            while (following(cursor) match { case Some(x) => f(x); case _ => return true }) ()
            false
        }" => Scala;
    },
);

pub const BY_INDEX: Members = table(
    "Array[A]",
    members! {
        "private def scanned(f: A => Boolean): Boolean = {
            val n = length
            var i = 0
            while (i < n) { if (!f(apply(i))) return false; i += 1 }
            true
        }" => Scala;
    },
);
