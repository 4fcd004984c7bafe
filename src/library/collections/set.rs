//! Sets.

use super::arrangements::subsets;
use super::map::{WITH_ALL, WITH_ONE, WITHOUT_ALL, WITHOUT_ONE};
use crate::library::Body::{self, Scala};
use crate::library::{Members, table};
use crate::runtime::collections::{Keyed, Layout, Role, each, filtered};
use crate::runtime::{Context, Result, Value};
use crate::{members, rust};

pub const CONTAINS: Body = rust!(|cx, this: &Keyed, element: &Value| this.contains(cx, element)?);

pub const SET: Members = table(
    "collection.Set[A]",
    members! {
        "def contains(elem: A): Boolean" => CONTAINS,
            "Whether the element is in the set.", "Set(1, 2).contains(2)" => "true";
        "def apply(elem: A): Boolean" => CONTAINS,
            "The same as `contains`, which makes a set a test.", "List(1, 2, 3).filter(Set(1, 3))" => "List(1, 3)";
        "def +(elem: A): This" => WITH_ONE, "With one more element.", "Set(1) + 2" => "Set(1, 2)";
        "def +(elem1: A, elem2: A, elems: A*): This = this ++ (elem1 +: elem2 +: elems.toVector)" => Scala,
            "With several more elements.", "Set(1) + (2, 3)" => "Set(1, 2, 3)";
        "def incl(elem: A): This" => WITH_ONE, "The same as `+`.", "Set(1).incl(1)" => "Set(1)";
        "def -(elem: A): This" => WITHOUT_ONE, "Without an element.", "Set(1, 2) - 1" => "Set(2)";
        "def -(elem1: A, elem2: A, elems: A*): This = this - elem1 - elem2 -- elems" => Scala,
            "Without several elements.", "Set(1, 2, 3) - (1, 2)" => "Set(3)";
        "def excl(elem: A): This" => WITHOUT_ONE, "The same as `-`.", "Set(1, 2).excl(1)" => "Set(2)";
        "def ++(that: IterableOnce[A]): This" => WITH_ALL,
            "With those elements too.", "Set(1) ++ List(1, 2)" => "Set(1, 2)";
        "def concat(that: IterableOnce[A]): This" => WITH_ALL,
            "The same as `++`.", "Set(1).concat(List(2))" => "Set(1, 2)";
        "def union(that: collection.Set[A]): This" => WITH_ALL,
            "The elements of either set.", "Set(1).union(Set(2))" => "Set(1, 2)";
        "def |(that: collection.Set[A]): This" => WITH_ALL, "The same as `union`.", "Set(1) | Set(2)" => "Set(1, 2)";
        "def --(that: IterableOnce[A]): This" => WITHOUT_ALL,
            "Without those elements.", "Set(1, 2) -- List(1)" => "Set(2)";
        "def removedAll(that: IterableOnce[A]): This" => WITHOUT_ALL,
            "The same as `--`.", "Set(1, 2).removedAll(List(1))" => "Set(2)";
        "def diff(that: collection.Set[A]): This =
            if (isKeys || isBits) empty ++ iterator.filterNot(a => that.contains(a))
            else if (size < that.size) filterNot(a => that.contains(a)) else this -- that" => Scala,
            "The elements that the other set lacks.", "Set(1, 2).diff(Set(1))" => "Set(2)";
        "private def isKeys: Boolean" => rust!(|cx, this: &Keyed| this.role == Role::Keys);
        "private def isBits: Boolean" => rust!(|cx, this: &Keyed| this.is_bits());
        "def &~(that: collection.Set[A]): This = diff(that)" => Scala,
            "The same as `diff`.", "Set(1, 2) &~ Set(1)" => "Set(2)";
        "def intersect(that: collection.Set[A]): This" => rust!(|cx, this: &Value, that: &Keyed| intersect(cx, this, that)?),
            "The elements of both sets.", "Set(1, 2).intersect(Set(2, 3))" => "Set(2)";
        "def &(that: collection.Set[A]): This = intersect(that)" => Scala,
            "The same as `intersect`.", "Set(1, 2) & Set(2, 3)" => "Set(2)";
        "def andThen[B](f: Boolean => B): A => B = a => f(contains(a))" => Scala,
            "The test, put through `f`.", "Set(1).andThen(!_).apply(1)" => "false";
        "def compose[B](f: B => A): B => Boolean = b => contains(f(b))" => Scala,
            "The test of what `f` gives.", "Set(1).compose[Int](_ - 1).apply(2)" => "true";
        "def subsetOf(that: collection.Set[A]): Boolean = forall(a => that.contains(a))" => Scala,
            "Whether the other set has all these elements.", "Set(1).subsetOf(Set(1, 2))" => "true";
        "def subsets(): Iterator[This]" => rust!(|cx, this: &Value| subsets(cx, this, None)?),
            "Every subset, the smallest first.",
            "Set(1, 2).subsets().toList" => "List(Set(), Set(1), Set(2), Set(1, 2))";
        "def subsets(len: Int): Iterator[This]" => rust!(|cx, this: &Value, len: i32| subsets(cx, this, Some(len))?),
            "Every subset of one size.", "Set(1, 2, 3).subsets(2).size" => "3";
    },
);

pub const HASHED: Members = table(
    "immutable.HashSet[A]",
    members! {
        "def this(): immutable.HashSet[A]" => rust!(|cx| Keyed::new(Role::Set, &Layout::Hashed)),
            "An empty set.", "new collection.immutable.HashSet[Int]" => "HashSet()";
    },
);

pub const COMPANION: Members = table(
    "object Set",
    members! {
        "def fill[A](n: Int)(elem: => A): Set[A] = Iterator.fill(n)(elem).toSet" => Scala,
            "The distinct results of computing the expression `n` times.", "Set.fill(2)(7)" => "Set(7)";
        "def tabulate[A](n: Int)(f: Int => A): Set[A] = Iterator.tabulate(n)(f).toSet" => Scala,
            "The distinct results of `f` for each position.", "Set.tabulate(3)(_ % 2)" => "Set(0, 1)";
        "def range[A](start: A, end: A)(implicit n: Integral[A]): Set[A] = range(start, end, n.one)" => Scala,
            "From `start` up to `end`, without it.", "Set.range(1, 3)" => "Set(1, 2)";
        "def range[A](start: A, end: A, step: A)(implicit n: Integral[A]): Set[A] = Seq.range(start, end, step).toSet" => Scala,
            "The same, in steps.", "Set.range(1, 4, 2)" => "Set(1, 3)";
    },
);

fn intersect(cx: &mut Context, this: &Value, that: &Keyed) -> Result<Value> {
    let mut shared = Vec::new();
    each(cx, this, |cx, element| {
        that.contains(cx, element).map(|is_shared| shared.extend(is_shared.then(|| element.clone())))
    })?;
    filtered(cx, this, shared)
}
