//! Java's lists, sets and maps, and the conversions to and from Scala's.

use super::fold::{FOREACH, IS_EMPTY, SIZE, join};
use super::iterable::{ITERATOR, TO_ARRAY};
use super::{array, buffer, mutable_keyed, search};
use crate::library::Body::{self, Scala};
use crate::library::{Members, table};
use crate::runtime::collections::{
    Buffer, BufferKind, Face, Keyed, Layout, Role, element_at, elements, java_hash, java_list, sort,
};
use crate::runtime::{Array, Context, Result, Value};
use crate::{members, rust};

pub const TABLES: &[Members] = &[
    ITERATORS,
    COLLECTION,
    LIST,
    ARRAY_LIST,
    SET,
    HASH_SET,
    MAP,
    HASH_MAP,
    FROM_SEQ,
    FROM_SET,
    FROM_MAP,
    LIST_COMPANION,
    ARRAYS,
    COLLECTIONS,
    CONVERTERS,
    OLDER_CONVERTERS,
];

const SEEN_FROM_SCALA: Body = rust!(|cx, this: &Value| seen_as(cx, this, Face::Wrapper)?);
const SEEN_FROM_JAVA: Body = rust!(|cx, this: &Value| seen_as(cx, this, Face::Java)?);
const LIST_OF: Body = rust!(|cx, all: &Value| java_list(elements(cx, all)?));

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
        "def subList(from: Int, until: Int): java.util.List[A] = (from until until).map(i => get(i)).asJava" => Scala,
            "A copy of the elements from one position up to another.",
            "java.util.List.of(5, 6, 7).subList(1, 2)" => "[6]";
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
        "def this(initialCapacity: Int = 10): java.util.ArrayList[A]" => rust!(|cx| java_list(Vec::new())),
            "An empty list.", "new java.util.ArrayList[Int]" => "[]";
        "def this(elems: java.util.Collection[_ <: A]): java.util.ArrayList[A]" => LIST_OF,
            "A list of those elements.", "new java.util.ArrayList[Int](java.util.List.of(1))" => "[1]";
    },
);

const SET: Members = table(
    "java.util.Set[A]",
    members! {
        "def remove(elem: Any): Boolean" => mutable_keyed::REMOVE,
            "Removes an element, and tells whether it was there.", "new java.util.HashSet[Int]().remove(1)" => "false";
        "def clear(): Unit" => mutable_keyed::CLEAR,
            "Removes every element.", "val s = new java.util.HashSet[Int]; s.add(1); s.clear(); s" => "[]";
        "def asScala: mutable.Set[A]" => SEEN_FROM_SCALA,
            "The same set, as a Scala one.", "val s = new java.util.HashSet[Int]; s.add(1); s.asScala" => "Set(1)";
    },
);

const HASH_SET: Members = table(
    "java.util.HashSet[A]",
    members! {
        "def this(): java.util.HashSet[A]" => rust!(|cx| empty(Role::Set)),
            "An empty set.", "new java.util.HashSet[Int]" => "[]";
        "def this(elems: java.util.Collection[_ <: A]): java.util.HashSet[A]" =>
            rust!(|cx, all: &Value| elements(cx, all).and_then(|all| empty(Role::Set).with_all(cx, all))?),
            "A set of those elements.", "new java.util.HashSet[Int](java.util.List.of(1, 1))" => "[1]";
    },
);

const MAP: Members = table(
    "java.util.Map[K, V]",
    members! {
        "def get(key: Any): V" => rust!(|cx, this: &Keyed, key: &Value| this.get(cx, key)?.unwrap_or_default()),
            "The value for a key, or null.", "Map(1 -> \"a\").asJava.get(2)" => "null";
        "def getOrDefault(key: Any, default: V): V" =>
            rust!(|cx, this: &Keyed, key: &Value, default: Value| this.get(cx, key)?.unwrap_or(default)),
            "The value for a key, or else the default.", "Map(1 -> 5).asJava.getOrDefault(2, 0)" => "0";
        "def containsKey(key: Any): Boolean" => super::set::CONTAINS,
            "Whether a key has a value.", "Map(1 -> 5).asJava.containsKey(1)" => "true";
        "def containsValue(value: Any): Boolean = values().contains(value)" => Scala,
            "Whether some key has this value.", "Map(1 -> 5).asJava.containsValue(5)" => "true";
        "def put(key: K, value: V): V" =>
            rust!(|cx, this: &Keyed, key: Value, value: Value| this.put(cx, (key, value))?.unwrap_or_default()),
            "Sets the value for a key, and gives the one that it had, or null.",
            "val m = new java.util.HashMap[Int, Int]; m.put(1, 5); m" => "{1=5}";
        "def putIfAbsent(key: K, value: V): V = if (containsKey(key)) get(key) else put(key, value)" => Scala,
            "Sets the value for a key that has none.",
            "val m = new java.util.HashMap[Int, Int]; m.putIfAbsent(1, 5); m.putIfAbsent(1, 6); m" => "{1=5}";
        "def putAll(that: java.util.Map[K, V]): Unit = that.forEach((k, v) => put(k, v))" => Scala,
            "Adds entries.", "val m = new java.util.HashMap[Int, Int]; m.putAll(Map(1 -> 5).asJava); m" => "{1=5}";
        "def computeIfAbsent(key: K, f: K => V): V = asScala.getOrElseUpdate(key, f(key))" => Scala,
            "The value for a key, which is first computed if it is missing.",
            "new java.util.HashMap[Int, Int]().computeIfAbsent(2, k => k * k)" => "4";
        "def merge(key: K, value: V, f: (V, V) => V): V = {
            val next = if (containsKey(key)) f(get(key), value) else value
            put(key, next)
            next
        }" => Scala,
            "Combines a value with the one that the key has.",
            "val m = new java.util.HashMap[Int, Int]; m.put(1, 5); m.merge(1, 2, _ + _)" => "7";
        "def remove(key: Any): V" => rust!(|cx, this: &Keyed, key: &Value| this.remove(cx, key)?.unwrap_or_default()),
            "Removes a key, and gives the value that it had, or null.",
            "new java.util.HashMap[Int, String]().remove(1)" => "null";
        "def size(): Int" => SIZE, "The number of entries.", "Map(1 -> 5).asJava.size()" => "1";
        "def isEmpty(): Boolean" => IS_EMPTY,
            "Whether there are no entries.", "Map(1 -> 5).asJava.isEmpty()" => "false";
        "def clear(): Unit" => mutable_keyed::CLEAR,
            "Removes every entry.", "val m = new java.util.HashMap[Int, Int]; m.put(1, 5); m.clear(); m" => "{}";
        "def keySet(): java.util.Set[K]" => rust!(|cx, this: &Keyed| this.seen_as(Role::Keys, Face::Java)),
            "The keys.", "Map(1 -> 5).asJava.keySet()" => "[1]";
        "def values(): java.util.Collection[V] = asScala.values.toList.asJava" => Scala,
            "A copy of the values.", "Map(1 -> 5).asJava.values()" => "[5]";
        "def forEach(action: (K, V) => Unit): Unit = asScala.foreachEntry(action)" => Scala,
            "Runs the action on each key and its value.",
            "var n = 0; Map(2 -> 5).asJava.forEach((k, v) => n += k * v); n" => "10";
        "def asScala: mutable.Map[K, V]" => SEEN_FROM_SCALA,
            "The same map, as a Scala one.",
            "val m = new java.util.HashMap[Int, Int]; m.put(1, 5); m.asScala" => "Map(1 -> 5)";
    },
)
.lacking("entrySet compute computeIfPresent");

const HASH_MAP: Members = table(
    "java.util.HashMap[K, V]",
    members! {
        "def this(): java.util.HashMap[K, V]" => rust!(|cx| empty(Role::Map)),
            "An empty map.", "new java.util.HashMap[Int, Int]" => "{}";
        "def this(entries: java.util.Map[K, V]): java.util.HashMap[K, V]" =>
            rust!(|cx, all: &Keyed| empty(Role::Map).with_all(cx, all.elements())?),
            "A map of those entries.", "new java.util.HashMap[Int, Int](Map(1 -> 5).asJava)" => "{1=5}";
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
        "def of[A](elems: A*): java.util.List[A]" => LIST_OF,
            "A list of these elements.", "java.util.List.of(1, 2)" => "[1, 2]";
    },
);

const ARRAYS: Members = table(
    "object java.util.Arrays",
    members! {
        "def asList[A](elems: A*): java.util.List[A]" => LIST_OF,
            "A list of these elements.", "java.util.Arrays.asList(1, 2)" => "[1, 2]";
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
    },
)
.lacking("shuffle unmodifiableList");

// Programs import these for `asScala` and `asJava`, which sprk's collections have without them.
const CONVERTERS: Members = table("object scala.jdk.CollectionConverters", &[]);
const OLDER_CONVERTERS: Members = table("object scala.collection.JavaConverters", &[]);

fn empty(role: Role) -> Keyed {
    Keyed::new(role, &Layout::Java).seen_as(role, Face::Java)
}

/// A mutable collection and its other face change together.
fn seen_as(cx: &mut Context, this: &Value, face: Face) -> Result<Value> {
    let kind = if face == Face::Java { BufferKind::Java } else { BufferKind::Wrapper };
    Ok(match (this.as_native::<Keyed>(), this.as_native::<Buffer>()) {
        (Some(keyed), _) => keyed.seen_as(keyed.role, face).into(),
        (_, Some(buffer)) => buffer.seen_as(kind).into(),
        _ => kind.of(elements(cx, this)?),
    })
}
