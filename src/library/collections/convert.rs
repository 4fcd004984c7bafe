//! `xs.to(List)` and its like. A companion is not a value that a program can pass around, so each has an overload.

use crate::library::Body::Scala;
use crate::library::{Members, table};
use crate::members;

macro_rules! targets {
    ($of:literal, $bounds:literal, $params:literal, $example:literal; $($name:literal $($ord:literal)?),*) => {
        table($of, members! {$(
            concat!("def to", $bounds, "(factory: ", $name, ".type)", $($ord,)? ": ", $name, $params, " = ", $name, ".from", $params, "(this)")
                => Scala,
                concat!("The elements as a `", $name, "`."), concat!($example, ".to(", $name, ").size") => "1";
        )*})
    };
}

pub const ELEMENTS: Members = targets!("IterableOnce[A]", "[B >: A]", "[B]", "List(1)";
    "List", "Seq", "Vector", "IndexedSeq", "Iterable", "Array", "Iterator", "LazyList", "Stream", "Set",
    "collection.immutable.ArraySeq", "collection.immutable.Queue", "collection.immutable.HashSet",
    "collection.immutable.ListSet", "collection.mutable.Buffer", "collection.mutable.ArrayBuffer",
    "collection.mutable.ListBuffer", "collection.mutable.Queue", "collection.mutable.Stack", "collection.mutable.ArrayDeque",
    "collection.mutable.Set", "collection.mutable.HashSet", "collection.mutable.LinkedHashSet",
    "collection.SortedSet" "(implicit ord: Ordering[B])",
    "collection.immutable.SortedSet" "(implicit ord: Ordering[B])",
    "collection.immutable.TreeSet" "(implicit ord: Ordering[B])",
    "collection.mutable.SortedSet" "(implicit ord: Ordering[B])",
    "collection.mutable.TreeSet" "(implicit ord: Ordering[B])",
    "collection.mutable.PriorityQueue" "(implicit ord: Ordering[B])"
);

pub const PAIRS: Members = targets!("IterableOnce[(K, V)]", "[K2 >: K, V2 >: V]", "[K2, V2]", "List(1 -> 2)";
    "Map", "collection.immutable.HashMap", "collection.immutable.ListMap",
    "collection.mutable.Map", "collection.mutable.HashMap", "collection.mutable.LinkedHashMap",
    "collection.SortedMap" "(implicit ord: Ordering[K2])",
    "collection.immutable.SortedMap" "(implicit ord: Ordering[K2])",
    "collection.immutable.TreeMap" "(implicit ord: Ordering[K2])",
    "collection.mutable.SortedMap" "(implicit ord: Ordering[K2])",
    "collection.mutable.TreeMap" "(implicit ord: Ordering[K2])"
);
