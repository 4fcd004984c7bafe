//! Scala's collection types, and how each is recognised in a pattern.

use super::search::result_class;
use crate::library::{Runtime, Type};
use crate::runtime::Value;
use crate::runtime::collections::{
    Buffer, BufferKind, Builder, Heap, Keyed, Layout, LazyList, LazyView, LiveValues, Range,
};
use crate::runtime::collections::{
    SeqKind, Sequence, is_immutable_seq, is_indexed, is_iterable, is_iterator, is_map, is_seq, is_set, known_len,
    unwrapped,
};

pub const fn general(header: &'static str, summary: &'static str, test: fn(&Value) -> bool) -> Type {
    Type::new("scala.collection", header, summary, Runtime::Test(test))
}

pub const fn immutable(header: &'static str, summary: &'static str, test: fn(&Value) -> bool) -> Type {
    Type::new("scala.collection.immutable", header, summary, Runtime::Test(test))
}

pub const fn mutable(header: &'static str, summary: &'static str, test: fn(&Value) -> bool) -> Type {
    Type::new("scala.collection.mutable", header, summary, Runtime::Test(test))
}

macro_rules! array_builder {
    ($name:literal, $element:literal) => {
        Type::new(
            "scala.collection.mutable.ArrayBuilder",
            concat!("type ", $name, " = ArrayBuilder[", $element, "]"),
            "That of one type.",
            Runtime::Erased,
        )
    };
}

pub const SHARED: &[Type] = &[
    general("trait IterableOnce[+A]", "Anything whose elements can be read at least once.", |it| {
        is_iterable(it) || is_iterator(it)
    })
    .predefined(),
    Type::new("scala", "type Traversable[+A] = Iterable[A]", "An older name of `Iterable`.", Runtime::Erased)
        .predefined(),
    Type::new(
        "scala",
        "type TraversableOnce[+A] = IterableOnce[A]",
        "An older name of `IterableOnce`.",
        Runtime::Erased,
    ),
    general(
        "trait Iterator[+A] extends IterableOnce[A]",
        "Gives its elements once, computing each when it is asked for.",
        is_iterator,
    )
    .predefined(),
    Type::new("scala.collection", "type AbstractIterator[+A] = Iterator[A]", "The same, to extend.", Runtime::Erased),
    general(
        "sealed trait BufferedIterator[+A] extends Iterator[A]",
        "An iterator that can show its next element.",
        is_iterator,
    )
    .rebuilds_as("Iterator")
    .predefined(),
    Type::new(
        "scala.collection.Iterator",
        "final class GroupedIterator[+A] extends Iterator[Seq[A]]",
        "The groups or windows of an iterator.",
        Runtime::Erased,
    )
    .rebuilds_as("Iterator"),
    general("trait Iterable[+A] extends IterableOnce[A]", "Any collection.", is_iterable).predefined(),
    Type::new("scala", "type Traversable[+A] = Iterable[A]", "An older name of `Iterable`.", Runtime::Erased),
    immutable("sealed trait Iterable[+A] extends Iterable[A]", "A collection that never changes.", is_immutable),
    general(
        "sealed trait View[+A] extends Iterable[A]",
        "A collection that is computed again each time that it is read.",
        |it| it.as_native::<LazyView>().is_some(),
    ),
    general("sealed trait SeqView[+A] extends View[A] with collection.Seq[A]", "A view of a sequence.", |it| {
        it.as_native::<LazyView>().is_some()
    }),
    Type::new(
        "scala.collection",
        "sealed class LazyZip2[+A, +B, +C]",
        "Two collections side by side, the first a `C`.",
        Runtime::Erased,
    )
    .rebuilds_as("C"),
    Type::new("scala.collection", "sealed class LazyZip3[+A, +B, +D, +C]", "Likewise, three.", Runtime::Erased)
        .rebuilds_as("C"),
    Type::new(
        "scala.collection.IterableOps",
        "final class SizeCompareOps",
        "A size, to compare with a number.",
        Runtime::Erased,
    ),
    mutable("sealed trait Builder[-A, +C]", "Gathers elements, then makes a collection of them.", |it| {
        it.as_native::<Builder>().is_some()
    }),
    Type::new(
        "scala.collection.mutable",
        "sealed class ArrayBuilder[A] extends mutable.Builder[A, Array[A]]",
        "A builder of an array.",
        Runtime::Erased,
    ),
    array_builder!("ofInt", "Int"),
    array_builder!("ofLong", "Long"),
    array_builder!("ofFloat", "Float"),
    array_builder!("ofDouble", "Double"),
    array_builder!("ofRef[A]", "A"),
];

pub const SEQUENCES: &[Type] = &[
    Type::new(
        "scala.collection.Searching",
        "sealed abstract class SearchResult",
        "What `search` gives.",
        Runtime::Erased,
    ),
    Type::new(
        "scala.collection.Searching",
        "final class Found extends SearchResult",
        "The element is there.",
        Runtime::Test(|it| it.is_instance_of(result_class(true))),
    ),
    Type::new(
        "scala.collection.Searching",
        "final class InsertionPoint extends SearchResult",
        "The element is not there.",
        Runtime::Test(|it| it.is_instance_of(result_class(false))),
    ),
    general("sealed trait Seq[+A] extends Iterable[A]", "Elements in order, mutable or not.", is_seq),
    general(
        "sealed trait IndexedSeq[+A] extends collection.Seq[A]",
        "A sequence with quick access by position, mutable or not.",
        |it| is_seq(it) && is_indexed(it),
    ),
    immutable(
        "sealed trait Seq[+A] extends immutable.Iterable[A] with collection.Seq[A]",
        "Elements in order. `Seq(…)` makes a `List`.",
        is_immutable_seq,
    )
    .predefined(),
    immutable(
        "sealed trait IndexedSeq[+A] extends Seq[A] with collection.IndexedSeq[A]",
        "A sequence with quick access by position.",
        is_immutable_indexed,
    )
    .predefined(),
    immutable(
        "sealed abstract class List[+A] extends Seq[A] with Serializable",
        "A sequence that is quick to extend and to take apart at the front.",
        |it| is_sequence(it, SeqKind::List),
    )
    .predefined(),
    immutable("final class Nil$ extends List[Nothing]", "The type of `Nil`.", |it| {
        is_sequence(it, SeqKind::List) && known_len(it) == Some(0)
    })
    .rebuilds_as("List"),
    immutable(
        "sealed abstract class Vector[+A] extends IndexedSeq[A]",
        "A sequence that is quick to read and to change anywhere.",
        |it| is_sequence(it, SeqKind::Vector),
    )
    .predefined(),
    immutable("sealed abstract class ArraySeq[+A] extends IndexedSeq[A]", "An array that cannot be changed.", |it| {
        is_sequence(it, SeqKind::ArraySeq)
    }),
    immutable("sealed abstract class Queue[+A] extends Seq[A]", "A first-in, first-out sequence.", |it| {
        is_sequence(it, SeqKind::Queue)
    }),
    immutable(
        "final class LazyList[+A] extends Seq[A]",
        "A sequence, perhaps endless, that computes each element once, when it is needed.",
        |it| it.as_native().is_some_and(|list: &LazyList| !list.is_stream),
    )
    .predefined(),
    immutable(
        "final class Stream[+A] extends Seq[A]",
        "The older `LazyList`, which computes its head at once.",
        |it| it.as_native().is_some_and(|list: &LazyList| list.is_stream),
    )
    .predefined(),
];

pub const ARRAYS: &[Type] = &[
    Type::new(
        "scala.collection.immutable.Range",
        "final class Partial",
        "The bounds of a range that has no step yet.",
        Runtime::Erased,
    ),
    Type::new(
        "scala",
        "final class Array[A] extends Serializable",
        "A fixed number of elements that can be replaced.",
        Runtime::Test(|it| it.as_array().is_some()),
    )
    .acts_as("IndexedSeq")
    .predefined(),
    Type::new(
        "scala.collection.ArrayOps",
        "final class WithFilter[A]",
        "An array behind the guard of a `for`.",
        Runtime::Erased,
    ),
    Type::new(
        "scala.collection.StringOps",
        "final class WithFilter",
        "A string behind the guard of a `for`.",
        Runtime::Erased,
    ),
    immutable(
        "sealed abstract class Range extends IndexedSeq[Int]",
        "Evenly spaced `Int`s, held as their bounds.",
        |it| Range::of_ints(it).is_some(),
    )
    .rebuilds_as("IndexedSeq")
    .predefined(),
    Type::new(
        "scala.collection.immutable.Range",
        "final class Inclusive extends Range",
        "A range that includes its end.",
        Runtime::Test(|it| Range::of_ints(it).is_some_and(|range| range.inclusive)),
    )
    .rebuilds_as("IndexedSeq"),
    immutable(
        "sealed abstract class NumericRange[A] extends IndexedSeq[A]",
        "Evenly spaced `Long`s, `Char`s or `BigInt`s.",
        |it| Range::of(it).is_some_and(|range| range.is_numeric),
    )
    .rebuilds_as("IndexedSeq"),
    Type::new(
        "scala.collection.immutable.NumericRange",
        "final class Inclusive[A] extends NumericRange[A]",
        "A numeric range that includes its end.",
        Runtime::Erased,
    )
    .rebuilds_as("IndexedSeq"),
    Type::new(
        "scala.collection.immutable.NumericRange",
        "final class Exclusive[A] extends NumericRange[A]",
        "A numeric range that stops before its end.",
        Runtime::Erased,
    )
    .rebuilds_as("IndexedSeq"),
];

pub const KEYED: &[Type] = &[
    general("sealed trait Map[K, +V] extends Iterable[(K, V)]", "Values by key, mutable or not.", is_map),
    immutable(
        "sealed trait Map[K, +V] extends immutable.Iterable[(K, V)] with collection.Map[K, V]",
        "Values by key. Up to four entries keep the order of insertion.",
        |it| is_map(it) && !is_mutable(it),
    )
    .predefined(),
    immutable("final class HashMap[K, +V] extends Map[K, V]", "A map in the order of its keys' hashes.", |it| {
        is_map(it) && matches!(layout(it), Some(Layout::Hashed))
    }),
    immutable("final class ListMap[K, +V] extends Map[K, V]", "A map in the order of insertion.", |it| {
        is_map(it) && matches!(layout(it), Some(Layout::Listed))
    }),
    general(
        "sealed trait SortedMap[K, +V] extends collection.Map[K, V]",
        "A map in the order of its keys, mutable or not.",
        |it| is_map(it) && is_sorted(it),
    ),
    immutable(
        "sealed trait SortedMap[K, +V] extends Map[K, V] with collection.SortedMap[K, V]",
        "A map in the order of its keys.",
        |it| is_map(it) && is_sorted(it) && !is_mutable(it),
    ),
    immutable("final class TreeMap[K, +V] extends immutable.SortedMap[K, V]", "The usual sorted map.", |it| {
        is_map(it) && is_sorted(it) && !is_mutable(it)
    }),
    general("sealed trait MapView[K, +V] extends View[(K, V)]", "A view of a map.", |it| {
        it.as_native().is_some_and(LazyView::is_of_map)
    })
    .rebuilds_as("View"),
    general("sealed trait Set[A] extends Iterable[A]", "Distinct elements, mutable or not.", is_set),
    immutable(
        "sealed trait Set[A] extends immutable.Iterable[A] with collection.Set[A]",
        "Distinct elements. Up to four keep the order of insertion.",
        |it| is_set(it) && !is_mutable(it),
    )
    .predefined(),
    immutable("final class HashSet[A] extends Set[A]", "A set in the order of its elements' hashes.", |it| {
        is_set(it) && matches!(layout(it), Some(Layout::Hashed))
    }),
    immutable("final class ListSet[A] extends Set[A]", "A set in the order of insertion.", |it| {
        is_set(it) && matches!(layout(it), Some(Layout::Listed))
    }),
    general(
        "sealed trait SortedSet[A] extends collection.Set[A]",
        "A set in the order of its elements, mutable or not.",
        |it| is_set(it) && is_sorted(it),
    ),
    immutable(
        "sealed trait SortedSet[A] extends Set[A] with collection.SortedSet[A]",
        "A set in the order of its elements.",
        |it| is_set(it) && is_sorted(it) && !is_mutable(it),
    ),
    immutable("final class TreeSet[A] extends immutable.SortedSet[A]", "The usual sorted set.", |it| {
        is_set(it) && is_sorted(it) && !is_bits(it) && !is_mutable(it)
    }),
];

pub const MUTABLE: &[Type] = &[
    mutable("sealed trait Iterable[A] extends Iterable[A]", "A collection that can change.", |it| {
        is_iterable(it) && is_mutable(it)
    }),
    mutable(
        "sealed trait Seq[A] extends mutable.Iterable[A] with collection.Seq[A]",
        "A sequence whose elements can be replaced.",
        |it| is_seq(it) && is_mutable(it),
    ),
    mutable(
        "sealed trait IndexedSeq[A] extends mutable.Seq[A] with collection.IndexedSeq[A]",
        "A mutable sequence with quick access by position.",
        |it| is_seq(it) && is_mutable(it) && is_indexed(it),
    ),
    mutable("sealed trait Buffer[A] extends mutable.Seq[A]", "A sequence that can grow and shrink.", |it| {
        is_seq(it) && it.as_native::<Buffer>().is_some()
    }),
    mutable(
        "final class ArrayBuffer[A] extends mutable.Buffer[A] with mutable.IndexedSeq[A]",
        "The usual buffer.",
        |it| is_buffer(it, BufferKind::ArrayBuffer),
    ),
    mutable("final class ListBuffer[A] extends mutable.Buffer[A]", "A buffer for building a list.", |it| {
        is_buffer(it, BufferKind::ListBuffer)
    }),
    mutable(
        "sealed class ArrayDeque[A] extends mutable.Buffer[A] with mutable.IndexedSeq[A]",
        "A buffer that is quick at both ends.",
        |it| it.as_native().is_some_and(|buffer: &Buffer| buffer.kind.is_deque()),
    ),
    mutable("final class Queue[A] extends mutable.ArrayDeque[A]", "First in, first out.", |it| {
        is_buffer(it, BufferKind::Queue)
    }),
    mutable("final class Stack[A] extends mutable.ArrayDeque[A]", "Last in, first out.", |it| {
        is_buffer(it, BufferKind::Stack)
    }),
    mutable("final class PriorityQueue[A] extends mutable.Iterable[A]", "Greatest first.", |it| {
        it.as_native().is_some_and(|heap: &Heap| !heap.is_java)
    }),
    mutable(
        "sealed trait Map[K, V] extends mutable.Iterable[(K, V)] with collection.Map[K, V]",
        "A map that can change.",
        |it| is_map(it) && is_mutable(it),
    ),
    mutable("final class HashMap[K, V] extends mutable.Map[K, V]", "The usual mutable map.", |it| {
        is_map(it) && matches!(layout(it), Some(Layout::Mutable))
    }),
    mutable(
        "final class LinkedHashMap[K, V] extends mutable.Map[K, V]",
        "A mutable map in the order of insertion.",
        |it| is_map(it) && matches!(layout(it), Some(Layout::Linked)),
    ),
    mutable(
        "sealed trait SortedMap[K, V] extends mutable.Map[K, V] with collection.SortedMap[K, V]",
        "A mutable map in the order of its keys.",
        |it| is_map(it) && is_sorted(it) && is_mutable(it),
    ),
    mutable("final class TreeMap[K, V] extends mutable.SortedMap[K, V]", "The usual mutable sorted map.", |it| {
        is_map(it) && is_sorted(it) && is_mutable(it)
    }),
    mutable("sealed trait Set[A] extends mutable.Iterable[A] with collection.Set[A]", "A set that can change.", |it| {
        is_set(it) && is_mutable(it)
    }),
    mutable("final class HashSet[A] extends mutable.Set[A]", "The usual mutable set.", |it| {
        is_set(it) && matches!(layout(it), Some(Layout::Mutable))
    }),
    mutable("final class LinkedHashSet[A] extends mutable.Set[A]", "A mutable set in the order of insertion.", |it| {
        is_set(it) && matches!(layout(it), Some(Layout::Linked))
    }),
    mutable(
        "sealed trait SortedSet[A] extends mutable.Set[A] with collection.SortedSet[A]",
        "A mutable set in the order of its elements.",
        |it| is_set(it) && is_sorted(it) && is_mutable(it),
    ),
    mutable("final class TreeSet[A] extends mutable.SortedSet[A]", "The usual mutable sorted set.", |it| {
        is_set(it) && is_sorted(it) && !is_bits(it) && is_mutable(it)
    }),
];

pub fn is_sequence(value: &Value, kind: SeqKind) -> bool {
    value.as_native::<Sequence>().is_some_and(|sequence| sequence.kind == kind)
}

pub fn is_buffer(value: &Value, kind: BufferKind) -> bool {
    value.as_native::<Buffer>().is_some_and(|buffer| buffer.kind == kind)
}

pub fn is_mutable(value: &Value) -> bool {
    unwrapped(value).is_some()
        || value.as_native::<Buffer>().is_some()
        || value.as_native::<Heap>().is_some()
        || value.as_native().is_some_and(Keyed::is_mutable)
        || value.as_native::<crate::runtime::strings::builder::Builder>().is_some()
}

/// A view and the `values` of a map are neither mutable nor immutable.
pub fn is_immutable(value: &Value) -> bool {
    let is_neither = value.as_native::<LazyView>().is_some()
        || value.as_native::<LiveValues>().is_some()
        || is_sequence(value, SeqKind::Values);
    is_iterable(value) && !is_mutable(value) && !is_neither
}

pub fn is_immutable_indexed(value: &Value) -> bool {
    is_immutable_seq(value) && is_indexed(value)
}

pub fn layout(value: &Value) -> Option<Layout> {
    value.as_native().map(Keyed::layout)
}

pub fn is_sorted(value: &Value) -> bool {
    matches!(layout(value), Some(Layout::Sorted(_) | Layout::MutableSorted(_)))
}

pub fn is_bits(value: &Value) -> bool {
    value.as_native().is_some_and(Keyed::is_bits)
}
