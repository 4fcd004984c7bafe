//! Java's `Arrays`, `Collections` and `Objects`.

use super::fold::join;
use super::{array, search};
use crate::library::Body::{self, Scala};
use crate::library::{Members, table};
use crate::runtime::collections::{Buffer, Changes, Keyed, elements, java_hash, java_list, sort};
use crate::runtime::{Array, Context, Result, Value};
use crate::{members, rust};

const READ_ONLY: Body = rust!(|cx, this: &Keyed| this.allowing(Changes::None));

pub const ARRAYS: Members = table(
    "object java.util.Arrays",
    members! {
        "def asList[A](elems: A*): java.util.List[A]" =>
            rust!(|cx, all: &Value| match super::java::list_of_array(cx, all, Changes::Elements) {
                Some(list) => list,
                None => java_list(Changes::Elements, elements(cx, all)?),
            }),
            "A list of these elements that cannot grow or shrink.", "java.util.Arrays.asList(1, 2)" => "[1, 2]";
        "def toString[A](a: Array[A]): String" =>
            rust!(|cx, array: &Value| if array.is_null() { "null".into() } else { join(cx, array, ["[", ", ", "]"])? }),
            "The elements as text.", "java.util.Arrays.toString(Array(1, 2))" => "[1, 2]";
        "def deepToString[A](a: Array[A]): String" => rust!(|cx, array: &Value| deep_text(cx, array)?),
            "The same, also for the arrays inside.",
            "java.util.Arrays.deepToString(Array(Array(1), Array(2)))" => "[[1], [2]]";
        "def equals[A](a: Array[A], b: Array[A]): Boolean" => search::SAME_ELEMENTS,
            "Whether both have equal elements in the same order.",
            "java.util.Arrays.equals(Array(1), Array(1))" => "true";
        "def hashCode[A](a: Array[A]): Int" => rust!(|cx, array: Array| java_hash(cx, &array.to_vec())?),
            "A hash of the elements.", "java.util.Arrays.hashCode(Array(1, 2))" => "994";
        "def sort[A](a: Array[A])(implicit ord: Ordering[A]): Unit" =>
            rust!(|cx, all: &Value, ord: &Value| drop(array::rewrite(cx, all, |cx, mut all| sort(
                cx, &mut all, ord
            )
            .map(|()| all))?)),
            "Sorts the array itself.", "val a = Array(2, 1); java.util.Arrays.sort(a); a" => "Array(1, 2)";
        "def sort[A](a: Array[A], comparator: Comparator[A]): Unit =
            sort(a)(Ordering.comparatorToOrdering(comparator))" => Scala,
            "The same, in another order.",
            "val a = Array(1, 2); java.util.Arrays.sort(a, Ordering.Int.reverse); a" => "Array(2, 1)";
        "private def requireWithin[A](a: Array[A], from: Int, to: Int): Unit = {
            if (from > to) throw new IllegalArgumentException(s\"fromIndex($from) > toIndex($to)\")
            if (from < 0 || to > a.length)
                throw new ArrayIndexOutOfBoundsException(\"Array index out of range: \" + (if (from < 0) from else to))
        }" => Scala;
        "def sort[A](a: Array[A], from: Int, to: Int)(implicit ord: Ordering[A]): Unit =
            { requireWithin(a, from, to); a.slice(from, to).sorted(ord).copyToArray(a, from) }" => Scala,
            "Sorts those in a range.", "val a = Array(3, 2, 1); java.util.Arrays.sort(a, 1, 3); a" => "Array(3, 1, 2)";
        "def fill[A](a: Array[A], value: A): Unit = for (i <- a.indices) a(i) = value" => Scala,
            "Sets every element.", "val a = Array(1, 2); java.util.Arrays.fill(a, 0); a" => "Array(0, 0)";
        "def fill[A](a: Array[A], from: Int, to: Int, value: A): Unit = {
            requireWithin(a, from, to)
            for (i <- from until to) a(i) = value
        }" => Scala,
            "Sets those in a range.", "val a = Array(1, 2); java.util.Arrays.fill(a, 1, 2, 0); a" => "Array(1, 0)";
        "def copyOf[A](original: Array[A], newLength: Int)(implicit tag: ClassTag[A]): Array[A]" => array::COPY_OF,
            "A copy that is cut or filled up to a length.", "java.util.Arrays.copyOf(Array(1, 2), 1)" => "Array(1)";
        "def copyOfRange[A](original: Array[A], from: Int, to: Int)(implicit tag: ClassTag[A]): Array[A] =
            Array.copyOf(original.slice(from, to), to - from)" => Scala,
            "A copy from one position up to another.",
            "java.util.Arrays.copyOfRange(Array(1, 2, 3), 1, 2)" => "Array(2)";
        "def binarySearch[A](a: Array[A], key: A, comparator: Comparator[A] = null): Int = {
            val ord = Ordering.comparatorToOrdering(comparator)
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
.lacking(
    "stream deepEquals deepHashCode compare mismatch parallelSort setAll parallelSetAll parallelPrefix \
        compareUnsigned spliterator",
);

pub const COLLECTIONS: Members = table(
    "object java.util.Collections",
    members! {
        "def sort[A](list: java.util.List[A])(implicit ord: Ordering[A]): Unit = list.sort(ord)" => Scala,
            "Sorts the list itself.",
            "val l = java.util.Arrays.asList(2, 1); java.util.Collections.sort(l); l" => "[1, 2]";
        "def sort[A](list: java.util.List[A], comparator: Comparator[A]): Unit = list.sort(comparator)" => Scala,
            "The same, in another order.",
            "val l = java.util.Arrays.asList(1, 2); java.util.Collections.sort(l, Ordering.Int.reverse); l" => "[2, 1]";
        "def reverseOrder[A](): Comparator[A] = Comparator.reverseOrder[A]()" => Scala,
            "Descending.", "java.util.Collections.reverseOrder[Int]().compare(1, 2)" => "1";
        "def reverseOrder[A](order: Comparator[A]): Comparator[A] = order.reversed()" => Scala,
            "The opposite of an order.", "java.util.Collections.reverseOrder(Ordering.Int).compare(1, 2)" => "1";
        "def swap[A](list: java.util.List[A], i: Int, j: Int): Unit = list.set(i, list.set(j, list.get(i)))" => Scala,
            "Exchanges two elements.",
            "val l = java.util.Arrays.asList(1, 2); java.util.Collections.swap(l, 0, 1); l" => "[2, 1]";
        "def shuffle[A](list: java.util.List[A], random: java.util.Random = new java.util.Random()): Unit =
            for (i <- list.size() to 2 by -1) swap(list, i - 1, random.nextInt(i))" => Scala,
            "Puts the list itself in a random order.",
            "val l = java.util.Arrays.asList(1, 1); java.util.Collections.shuffle(l); l" => "[1, 1]";
        "def frequency(all: java.util.Collection[_], elem: Any): Int =
            all.asScala.count(a => if (a == null) elem == null else a.equals(elem))" => Scala,
            "How often an element occurs.", "java.util.Collections.frequency(java.util.List.of(1, 1), 1)" => "2";
        "def nCopies[A](n: Int, elem: A): java.util.List[A] = List.fill(n)(elem).asJava" => Scala,
            "A list that repeats an element.", "java.util.Collections.nCopies(2, 7)" => "[7, 7]";
        "def max[A](all: java.util.Collection[A], comparator: Comparator[A]): A =
            max(all)(Ordering.comparatorToOrdering(comparator))" => Scala,
            "The last element in an order.",
            "java.util.Collections.max(java.util.List.of(1, 2), Ordering.Int.reverse)" => "1";
        "def min[A](all: java.util.Collection[A], comparator: Comparator[A]): A =
            min(all)(Ordering.comparatorToOrdering(comparator))" => Scala,
            "The first element in an order.",
            "java.util.Collections.min(java.util.List.of(1, 2), Ordering.Int.reverse)" => "2";
        "def reverse[A](list: java.util.List[A]): Unit = { val all = list.asScala; all.become(all.reverse) }" => Scala,
            "Reverses the list itself.",
            "val l = java.util.Arrays.asList(1, 2); java.util.Collections.reverse(l); l" => "[2, 1]";
        "def max[A](all: java.util.Collection[A])(implicit ord: Ordering[A]): A = all.asScala.max(ord)" => Scala,
            "The greatest element.", "java.util.Collections.max(java.util.List.of(1, 2))" => "2";
        "def min[A](all: java.util.Collection[A])(implicit ord: Ordering[A]): A = all.asScala.min(ord)" => Scala,
            "The least element.", "java.util.Collections.min(java.util.List.of(1, 2))" => "1";
        "def emptyList[A](): java.util.List[A] = java.util.List.of[A]()" => Scala,
            "An empty list.", "java.util.Collections.emptyList[Int]()" => "[]";
        "def emptySet[A](): java.util.Set[A] = Set.empty[A].asJava" => Scala,
            "An empty set.", "java.util.Collections.emptySet[Int]()" => "[]";
        "def emptyMap[K, V](): java.util.Map[K, V] = Map.empty[K, V].asJava" => Scala,
            "An empty map.", "java.util.Collections.emptyMap[Int, Int]()" => "{}";
        "def addAll[A](all: java.util.Collection[A], elems: A*): Boolean = elems.count(a => all.add(a)) > 0" => Scala,
            "Adds elements.", "val l = new java.util.ArrayList[Int]; java.util.Collections.addAll(l, 1, 2); l" => "[1, 2]";
        "def singletonList[A](elem: A): java.util.List[A] = List(elem).asJava" => Scala,
            "A list of one element.", "java.util.Collections.singletonList(1)" => "[1]";
        "def synchronizedList[A](list: java.util.List[A]): java.util.List[A] = list" => Scala,
            "The same list.", "java.util.Collections.synchronizedList(java.util.List.of(1))" => "[1]";
        "def synchronizedSet[A](set: java.util.Set[A]): java.util.Set[A] = set" => Scala,
            "The same set.", "java.util.Collections.synchronizedSet(Set(1).asJava)" => "[1]";
        "def synchronizedMap[K, V](map: java.util.Map[K, V]): java.util.Map[K, V] = map" => Scala,
            "The same map.", "java.util.Collections.synchronizedMap(Map(1 -> 5).asJava)" => "{1=5}";
        "def unmodifiableList[A](list: java.util.List[A]): java.util.List[A]" =>
            rust!(|cx, list: &Buffer| list.read_only()),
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
.lacking(
    "binarySearch disjoint fill rotate singleton singletonMap unmodifiableCollection copy emptyIterator \
        list newSetFromMap replaceAll synchronizedCollection indexOfSubList lastIndexOfSubList enumeration \
        asLifoQueue emptySortedMap emptySortedSet unmodifiableSortedMap unmodifiableSortedSet synchronizedSortedMap \
        synchronizedSortedSet EMPTY_LIST EMPTY_MAP EMPTY_SET",
);

pub const OBJECTS: Members = table(
    "object java.util.Objects",
    members! {
        "def equals(a: Any, b: Any): Boolean = if (a == null) b == null else a.equals(b)" => Scala,
            "`equals`, for values that may be null.", "java.util.Objects.equals(null, 1)" => "false";
        "def hashCode(value: Any): Int" => rust!(|cx, value: &Value| value.hash_code(cx)?),
            "`hashCode`, or 0 for null.", "java.util.Objects.hashCode(null)" => "0";
        "def hash(values: Any*): Int" =>
            rust!(|cx, all: &Value| elements(cx, all).and_then(|all| java_hash(cx, &all))?),
            "A hash of several values.", "java.util.Objects.hash(1, 2)" => "994";
        "def isNull(value: Any): Boolean = value == null" => Scala,
            "Whether it is null.", "java.util.Objects.isNull(1)" => "false";
        "def nonNull(value: Any): Boolean = value != null" => Scala,
            "Whether it is not.", "java.util.Objects.nonNull(1)" => "true";
        "def requireNonNull[A](value: A, message: String = null): A =
            if (value == null) throw new NullPointerException(message) else value" => Scala,
            "The value, which must not be null.", "java.util.Objects.requireNonNull(1)" => "1";
    },
)
.lacking(
    "toString compare deepEquals checkIndex requireNonNullElse requireNonNullElseGet checkFromToIndex \
        checkFromIndexSize",
);

fn deep_text(cx: &mut Context, value: &Value) -> Result<String> {
    let Some(array) = value.as_array() else { return value.to_text(cx) };
    cx.poll()?;
    let parts = array.iter().map(|element| deep_text(cx, &element)).collect::<Result<Vec<_>>>()?;
    Ok(format!("[{}]", parts.join(", ")))
}
