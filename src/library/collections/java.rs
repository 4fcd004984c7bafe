//! Java's lists, and the conversions to and from Scala's.

use super::fold::{FOREACH, IS_EMPTY, SIZE, join};
use super::iterable::{ITERATOR, TO_ARRAY};
use super::{array, buffer, java_keyed, search};
use crate::library::Body::{self, Scala};
use crate::library::{Members, table};
use crate::runtime::collections::{
    Buffer, BufferKind, Changes, Face, Keyed, LiveValues, Role, element_at, elements, java_hash, java_list, sort,
};
use crate::runtime::{Array, Context, Result, Value};
use crate::{members, rust};

pub const TABLES: &[Members] = &[
    ITERATORS,
    COLLECTION,
    LIST,
    ARRAY_LIST,
    java_keyed::SET,
    java_keyed::HASH_SET,
    java_keyed::LINKED_SET,
    java_keyed::TREE_SET,
    java_keyed::MAP,
    java_keyed::HASH_MAP,
    java_keyed::LINKED_MAP,
    java_keyed::TREE_MAP,
    java_keyed::ENTRY,
    FROM_SEQ,
    FROM_SET,
    FROM_MAP,
    LIST_COMPANION,
    ARRAYS,
    COLLECTIONS,
    CONVERTERS,
    OLDER_CONVERTERS,
];

pub const SEEN_FROM_SCALA: Body = rust!(|cx, this: &Value| seen_as(cx, this, Face::Wrapper)?);
const SEEN_FROM_JAVA: Body = rust!(|cx, this: &Value| seen_as(cx, this, Face::Java)?);
const READ_ONLY: Body = rust!(|cx, this: &Keyed| this.allowing(Changes::None));

const ITERATORS: Members = table(
    "java.util.Iterator[A]",
    members! {
        "def hasNext(): Boolean" => Body::Virtual,
            "Whether there is another element.", "java.util.List.of(1).iterator().hasNext()" => "true";
        "def next(): A" => Body::Virtual, "The next element.", "java.util.List.of(1).iterator().next()" => "1";
        "def asScala: Iterator[A]" => ITERATOR,
            "The same elements, as a Scala iterator.", "java.util.List.of(1).iterator().asScala.toList" => "List(1)";
    },
)
.lacking("remove forEachRemaining");

const COLLECTION: Members = table(
    "java.util.Collection[A]",
    members! {
        "def size(): Int" => SIZE, "The number of elements.", "java.util.List.of(1, 2).size()" => "2";
        "def isEmpty(): Boolean" => IS_EMPTY,
            "Whether there are no elements.", "java.util.List.of(1).isEmpty()" => "false";
        "def contains(elem: Any): Boolean" =>
            rust!(|cx, this: &Value, wanted: &Value| match this.as_native::<Keyed>() {
                Some(set) => set.contains(cx, wanted)?,
                None => super::fold::contains(cx, this, wanted)?,
            }),
            "Whether an element equals this one.", "java.util.List.of(1).contains(1)" => "true";
        "def containsAll(that: java.util.Collection[_]): Boolean = that.asScala.forall(a => contains(a))" => Scala,
            "Whether it has all those elements.", "java.util.List.of(1, 2).containsAll(java.util.List.of(2))" => "true";
        "def iterator(): java.util.Iterator[A]" => ITERATOR,
            "An iterator over the elements.", "java.util.List.of(5).iterator().next()" => "5";
        "def forEach(action: A => Unit): Unit" => FOREACH,
            "Runs the action on each element.", "var n = 0; java.util.List.of(1, 2).forEach(x => n += x); n" => "3";
        "def toArray(): Array[AnyRef]" => TO_ARRAY,
            "The elements as a new array.", "java.util.List.of(1, 2).toArray()" => "Array(1, 2)";
        "def add(elem: A): Boolean" =>
            rust!(|cx, this: &Value, element: Value| match this.as_native::<Keyed>() {
                Some(set) => set.put(cx, (element, Value::UNIT))?.is_none(),
                None if this.as_native::<LiveValues>().is_some() => Changes::None.require(cx, Changes::All).map(|()| false)?,
                None => this.get::<&Buffer>(cx)?.push(cx, element).map(|()| true)?,
            }),
            "Adds an element, and tells whether that changed anything.",
            "new java.util.ArrayList[Int]().add(1)" => "true";
        "def addAll(that: java.util.Collection[_ <: A]): Boolean = that.asScala.toList.count(a => add(a)) > 0" => Scala,
            "Adds elements, and tells whether that changed anything.",
            "new java.util.ArrayList[Int]().addAll(java.util.List.of(1))" => "true";
        "def asScala: Iterable[A]" => SEEN_FROM_SCALA,
            "The same elements, as a Scala collection.", "Map(1 -> 5).asJava.values().asScala.sum" => "5";
    },
)
.lacking("stream parallelStream");

const LIST: Members = table(
    "java.util.List[A]",
    members! {
        "def get(index: Int): A" => rust!(|cx, this: &Value, index: i32| element_at(cx, this, index)?),
            "The element at a position, counting from 0.", "java.util.List.of(5, 6).get(1)" => "6";
        "def set(index: Int, elem: A): A" =>
            rust!(|cx, this: &Buffer, index: i32, element: Value| this.set(cx, index, element)?),
            "Replaces an element, and gives the old one.", "java.util.Arrays.asList(5).set(0, 6)" => "5";
        "def add(index: Int, elem: A): Unit" => buffer::INSERT,
            "Adds an element at a position.",
            "val l = new java.util.ArrayList[Int]; l.add(2); l.add(0, 1); l" => "[1, 2]";
        "def remove(index: Int): A" => buffer::REMOVE,
            "Removes the element at a position, and gives it.",
            "val l = new java.util.ArrayList[Int]; l.add(5); l.remove(0)" => "5";
        "def remove(elem: Any): Boolean = { val i = indexOf(elem); if (i >= 0) remove(i); i >= 0 }" => Scala,
            "Removes the first equal element, and tells whether there was one.",
            "new java.util.ArrayList[String]().remove(\"a\")" => "false";
        "def removeIf(p: A => Boolean): Boolean = size() != asScala.filterInPlace(a => !p(a)).length" => Scala,
            "Removes the elements that pass the test.",
            "val l = new java.util.ArrayList[Int]; l.add(5); l.removeIf(_ > 1); l" => "[]";
        "def indexOf(elem: Any): Int = asScala.indexOf(elem)" => Scala,
            "The position of the first equal element, or -1.", "java.util.List.of(5, 6).indexOf(6)" => "1";
        "def lastIndexOf(elem: Any): Int = asScala.lastIndexOf(elem)" => Scala,
            "The position of the last equal element, or -1.", "java.util.List.of(5, 5).lastIndexOf(5)" => "1";
        "def subList(from: Int, until: Int): java.util.List[A] = detached((from until until).map(i => get(i)))" => Scala,
            "The elements from one position up to another, as a copy that cannot be changed.",
            "java.util.List.of(5, 6, 7).subList(1, 2)" => "[6]";
        "private def detached(elems: Seq[A]): java.util.List[A]" =>
            rust!(|cx, _this: &Value, all: &Value| java_list(Changes::Detached, elements(cx, all)?));
        "def sort(ord: Ordering[A]): Unit = asScala.sortInPlace()(ord)" => Scala,
            "Sorts the list itself.", "val l = java.util.Arrays.asList(2, 1); l.sort(Ordering[Int]); l" => "[1, 2]";
        "def clear(): Unit" => buffer::CLEAR,
            "Removes every element.", "val l = new java.util.ArrayList[Int]; l.add(1); l.clear(); l" => "[]";
        "def asScala: mutable.Buffer[A]" => SEEN_FROM_SCALA,
            "The same list, as a Scala buffer.", "java.util.List.of(1, 2).asScala" => "Buffer(1, 2)";
    },
)
.lacking("listIterator");

const ARRAY_LIST: Members = table(
    "java.util.ArrayList[A]",
    members! {
        "def this(initialCapacity: Int = 10): java.util.ArrayList[A]" => rust!(|cx| java_list(Changes::All, Vec::new())),
            "An empty list.", "new java.util.ArrayList[Int]" => "[]";
        "def this(elems: java.util.Collection[_ <: A]): java.util.ArrayList[A]" =>
            rust!(|cx, all: &Value| java_list(Changes::All, elements(cx, all)?)),
            "A list of those elements.", "new java.util.ArrayList[Int](java.util.List.of(1))" => "[1]";
    },
);

const FROM_SEQ: Members = table(
    "collection.Seq[A]",
    members! {
        "def asJava: java.util.List[A]" => SEEN_FROM_JAVA,
            "The same elements, as a Java list.", "List(1, 2).asJava" => "[1, 2]";
    },
);

const FROM_SET: Members = table(
    "collection.Set[A]",
    members! {
        "def asJava: java.util.Set[A]" => SEEN_FROM_JAVA,
            "The same set, as a Java one.", "Set(1, 2).asJava" => "[1, 2]";
    },
);

const FROM_MAP: Members = table(
    "collection.Map[K, V]",
    members! {
        "def asJava: java.util.Map[K, V]" => SEEN_FROM_JAVA,
            "The same map, as a Java one.", "Map(1 -> 5).asJava" => "{1=5}";
    },
);

const LIST_COMPANION: Members = table(
    "object java.util.List",
    members! {
        "def of[A](elems: A*): java.util.List[A]" => rust!(|cx, all: &Value| java_list(Changes::None, elements(cx, all)?)),
            "A list of these elements that cannot be changed.", "java.util.List.of(1, 2)" => "[1, 2]";
    },
);

const ARRAYS: Members = table(
    "object java.util.Arrays",
    members! {
        "def asList[A](elems: A*): java.util.List[A]" =>
            rust!(|cx, all: &Value| java_list(Changes::Elements, elements(cx, all)?)),
            "A list of these elements that cannot grow or shrink.", "java.util.Arrays.asList(1, 2)" => "[1, 2]";
        "def toString[A](a: Array[A]): String" =>
            rust!(|cx, array: &Value| if array.is_null() { "null".into() } else { join(cx, array, ["[", ", ", "]"])? }),
            "The elements as text.", "java.util.Arrays.toString(Array(1, 2))" => "[1, 2]";
        "def equals[A](a: Array[A], b: Array[A]): Boolean" => search::SAME_ELEMENTS,
            "Whether both have equal elements in the same order.",
            "java.util.Arrays.equals(Array(1), Array(1))" => "true";
        "def hashCode[A](a: Array[A]): Int" => rust!(|cx, array: Array| java_hash(cx, &array.to_vec())?),
            "A hash of the elements.", "java.util.Arrays.hashCode(Array(1, 2))" => "994";
        "def sort[A](a: Array[A])(implicit ord: Ordering[A]): Unit" =>
            rust!(|cx, all: Array, ord: &Value| drop(array::rewrite(cx, all, |cx, mut all| sort(
                cx, &mut all, ord
            )
            .map(|()| all))?)),
            "Sorts the array itself.", "val a = Array(2, 1); java.util.Arrays.sort(a); a" => "Array(1, 2)";
        "def fill[A](a: Array[A], value: A): Unit = for (i <- a.indices) a(i) = value" => Scala,
            "Sets every element.", "val a = Array(1, 2); java.util.Arrays.fill(a, 0); a" => "Array(0, 0)";
        "def copyOf[A](original: Array[A], newLength: Int)(implicit tag: ClassTag[A]): Array[A]" => array::COPY_OF,
            "A copy that is cut or filled up to a length.", "java.util.Arrays.copyOf(Array(1, 2), 1)" => "Array(1)";
        "def copyOfRange[A](original: Array[A], from: Int, to: Int)(implicit tag: ClassTag[A]): Array[A] =
            Array.copyOf(original.slice(from, to), to - from)" => Scala,
            "A copy from one position up to another.",
            "java.util.Arrays.copyOfRange(Array(1, 2, 3), 1, 2)" => "Array(2)";
        "def binarySearch[A](a: Array[A], key: A)(implicit ord: Ordering[A]): Int = {
            var low = 0
            var high = a.length - 1
            var found = -1
            while (found < 0 && low <= high) {
              val middle = (low + high) >>> 1
              val order = ord.compare(a(middle), key)
              if (order < 0) low = middle + 1 else if (order > 0) high = middle - 1 else found = middle
            }
            if (found < 0) -low - 1 else found
        }" => Scala,
            "The position of a key in a sorted array, or else -1 less the place where it belongs.",
            "java.util.Arrays.binarySearch(Array(1, 3), 2)" => "-2";
    },
)
.lacking("stream deepToString deepEquals");

const COLLECTIONS: Members = table(
    "object java.util.Collections",
    members! {
        "def sort[A](list: java.util.List[A])(implicit ord: Ordering[A]): Unit = list.sort(ord)" => Scala,
            "Sorts the list itself.",
            "val l = java.util.Arrays.asList(2, 1); java.util.Collections.sort(l); l" => "[1, 2]";
        "def reverse[A](list: java.util.List[A]): Unit = { val all = list.asScala; all.become(all.reverse) }" => Scala,
            "Reverses the list itself.",
            "val l = java.util.Arrays.asList(1, 2); java.util.Collections.reverse(l); l" => "[2, 1]";
        "def max[A](all: java.util.Collection[A])(implicit ord: Ordering[A]): A = all.asScala.max(ord)" => Scala,
            "The greatest element.", "java.util.Collections.max(java.util.List.of(1, 2))" => "2";
        "def min[A](all: java.util.Collection[A])(implicit ord: Ordering[A]): A = all.asScala.min(ord)" => Scala,
            "The least element.", "java.util.Collections.min(java.util.List.of(1, 2))" => "1";
        "def emptyList[A](): java.util.List[A] = java.util.List.of[A]()" => Scala,
            "An empty list.", "java.util.Collections.emptyList[Int]()" => "[]";
        "def singletonList[A](elem: A): java.util.List[A] = java.util.List.of(elem)" => Scala,
            "A list of one element.", "java.util.Collections.singletonList(1)" => "[1]";
        "def synchronizedList[A](list: java.util.List[A]): java.util.List[A] = list" => Scala,
            "The same list.", "java.util.Collections.synchronizedList(java.util.List.of(1))" => "[1]";
        "def synchronizedSet[A](set: java.util.Set[A]): java.util.Set[A] = set" => Scala,
            "The same set.", "java.util.Collections.synchronizedSet(Set(1).asJava)" => "[1]";
        "def synchronizedMap[K, V](map: java.util.Map[K, V]): java.util.Map[K, V] = map" => Scala,
            "The same map.", "java.util.Collections.synchronizedMap(Map(1 -> 5).asJava)" => "{1=5}";
        "def unmodifiableList[A](list: java.util.List[A]): java.util.List[A]" => rust!(|cx, list: &Buffer| list.read_only()),
            "The same list, through which it cannot be changed.",
            "java.util.Collections.unmodifiableList(java.util.List.of(1))" => "[1]";
        "def unmodifiableSet[A](set: java.util.Set[A]): java.util.Set[A]" => READ_ONLY,
            "The same set, through which it cannot be changed.",
            "java.util.Collections.unmodifiableSet(Set(1).asJava)" => "[1]";
        "def unmodifiableMap[K, V](map: java.util.Map[K, V]): java.util.Map[K, V]" => READ_ONLY,
            "The same map, through which it cannot be changed.",
            "java.util.Collections.unmodifiableMap(Map(1 -> 5).asJava)" => "{1=5}";
    },
)
.lacking("shuffle");

// Programs import these for `asScala` and `asJava`, which sprk's collections have without them.
const CONVERTERS: Members = table("object scala.jdk.CollectionConverters", &[]);
const OLDER_CONVERTERS: Members = table("object scala.collection.JavaConverters", &[]);

/// A mutable collection and its other face change together.
fn seen_as(cx: &mut Context, this: &Value, face: Face) -> Result<Value> {
    let kind = if face == Face::Java { BufferKind::Java } else { BufferKind::Wrapper };
    Ok(match (this.as_native::<Keyed>(), this.as_native::<Buffer>()) {
        (Some(keyed), _) => keyed.seen_as(keyed.role, face).into(),
        (_, Some(buffer)) => buffer.seen_as(kind).into(),
        _ if let Some(LiveValues(map)) = this.as_native() => LiveValues(map.seen_as(Role::Map, face)).into(),
        _ => kind.allowing(Changes::None, elements(cx, this)?),
    })
}
