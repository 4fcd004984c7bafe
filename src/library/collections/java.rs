//! Java's lists, and the conversions to and from Scala's.

use super::fold::{FOREACH, IS_EMPTY, SIZE};
use super::iterable::{ITERATOR, TO_ARRAY};
use super::{buffer, java_bits, java_factories, java_helpers, java_iterator, java_keyed, java_queues, java_ranges};
use crate::library::Body::{self, Scala};
use crate::library::{Members, table};
use crate::runtime::collections::{
    Buffer, BufferKind, Changes, Face, Heap, Keyed, LiveValues, Role, WrappedQueue, element_at, elements, scan,
    unwrapped,
};
use crate::runtime::exception::{NULL_POINTER, UNSUPPORTED};
use crate::runtime::{Context, Iter, Result, Value};
use crate::{members, rust};

pub const TABLES: &[Members] = &[
    ITERATORS,
    COLLECTION,
    LIST,
    java_queues::ARRAY_LIST,
    java_queues::QUEUE,
    java_queues::DEQUE,
    java_queues::LINKED_LIST,
    java_queues::ARRAY_DEQUE,
    java_queues::PRIORITY,
    java_queues::STACK,
    java_keyed::SET,
    java_keyed::HASH_SET,
    java_keyed::LINKED_SET,
    java_keyed::SORTED_SET,
    java_ranges::SORTED_SET,
    java_keyed::NAVIGABLE_SET,
    java_keyed::IN_TREE_SET,
    java_ranges::NAVIGABLE_SET,
    java_ranges::TREE_SET,
    java_keyed::TREE_SET,
    java_keyed::MAP,
    java_keyed::HASH_MAP,
    java_keyed::LINKED_MAP,
    java_keyed::SORTED_MAP,
    java_ranges::SORTED_MAP,
    java_keyed::NAVIGABLE_MAP,
    java_keyed::IN_TREE_MAP,
    java_ranges::NAVIGABLE_MAP,
    java_ranges::TREE_MAP,
    java_keyed::TREE_MAP,
    java_keyed::ENTRY,
    java_bits::MEMBERS,
    java_bits::CHANGES,
    java_bits::COMPANION,
    FROM_ITERATOR,
    FROM_SEQ,
    FROM_SET,
    FROM_MAP,
    java_factories::LIST,
    java_factories::SET,
    java_factories::MAP,
    java_helpers::ARRAYS,
    java_helpers::COLLECTIONS,
    java_helpers::OBJECTS,
    CONVERTERS,
    OLDER_CONVERTERS,
];

pub const SEEN_FROM_SCALA: Body = rust!(|cx, this: &Value| seen_as(cx, this, Face::Wrapper)?);
const SEEN_FROM_JAVA: Body = rust!(|cx, this: &Value| seen_as(cx, this, Face::Java)?);

const ITERATORS: Members = table(
    "java.util.Iterator[A]",
    members! {
        "def hasNext(): Boolean" => Body::Virtual,
            "Whether there is another element.", "java.util.List.of(1).iterator().hasNext()" => "true";
        "def next(): A" => Body::Virtual, "The next element.", "java.util.List.of(1).iterator().next()" => "1";
        "def remove(): Unit" => rust!(|cx, this: &Iter| this.remove(cx)?),
            "Removes from a list or a set the element that it last gave.",
            "val l = new java.util.ArrayList[Int]; l.add(1); val it = l.iterator(); it.next(); it.remove(); l" => "[]";
        "def asScala: Iterator[A]" => ITERATOR,
            "The same elements, as a Scala iterator.", "java.util.List.of(1).iterator().asScala.toList" => "List(1)";
    },
)
.lacking("forEachRemaining");

const COLLECTION: Members = table(
    "java.util.Collection[A]",
    members! {
        "def size(): Int" => SIZE, "The number of elements.", "java.util.List.of(1, 2).size()" => "2";
        "def isEmpty(): Boolean" => IS_EMPTY,
            "Whether there are no elements.", "java.util.List.of(1).isEmpty()" => "false";
        "def contains(elem: Any): Boolean" =>
            rust!(|cx, this: &Value, wanted: &Value| match this.as_native::<Keyed>() {
                Some(set) => set.contains(cx, wanted)?,
                None => !scan(cx, this, |cx, own| Ok(!wanted.java_equals(cx, own)?))?,
            }),
            "Whether an element equals this one.", "java.util.List.of(1).contains(1)" => "true";
        "def containsAll(that: java.util.Collection[_]): Boolean = that.asScala.forall(a => contains(a))" => Scala,
            "Whether it has all those elements.", "java.util.List.of(1, 2).containsAll(java.util.List.of(2))" => "true";
        "def iterator(): java.util.Iterator[A]" => rust!(|cx, this: &Value| java_iterator::iterator(cx, this)?),
            "An iterator over the elements.", "java.util.List.of(5).iterator().next()" => "5";
        "def forEach(action: A => Unit): Unit" => FOREACH,
            "Runs the action on each element.", "var n = 0; java.util.List.of(1, 2).forEach(x => n += x); n" => "3";
        "def toArray(): Array[AnyRef]" => TO_ARRAY,
            "The elements as a new array.", "java.util.List.of(1, 2).toArray()" => "Array(1, 2)";
        "def add(elem: A): Boolean" =>
            rust!(|cx, this: &Value, element: Value| add(cx, this, element)?),
            "Adds an element, and tells whether that changed anything.",
            "new java.util.ArrayList[Int]().add(1)" => "true";
        "def addAll(that: java.util.Collection[_ <: A]): Boolean = that.asScala.toList.count(a => add(a)) > 0" => Scala,
            "Adds elements, and tells whether that changed anything.",
            "new java.util.ArrayList[Int]().addAll(java.util.List.of(1))" => "true";
        "def remove(elem: Any): Boolean" => rust!(|cx, this: &Value, element: &Value| remove(cx, this, element)?),
            "Removes the first equal element, and tells whether there was one.",
            "new java.util.ArrayList[String]().remove(\"a\")" => "false";
        "def removeIf(p: A => Boolean): Boolean" => rust!(|cx, this: &Value, p: &Value| remove_if(cx, this, p)?),
            "Removes the elements that pass the test, and tells whether there was one.",
            "new java.util.HashSet(java.util.List.of(1)).removeIf(_ > 0)" => "true";
        "def clear(): Unit" => rust!(|cx, this: &Value| clear(cx, this)?),
            "Removes every element.", "val l = new java.util.ArrayList[Int]; l.add(1); l.clear(); l" => "[]";
        "def toArray[B](room: Array[B])(implicit tag: ClassTag[B]): Array[B] = {
            val all = if (room.length < size()) Array.copyOf(room, size()) else room
            asScala.iterator.zipWithIndex.foreach(p => all(p._2) = p._1.asInstanceOf[B])
            all
        }" => Scala,
            "The elements in this array, or in a new one if it is too short.",
            "java.util.List.of(\"a\").toArray(new Array[String](0))" => "Array(a)";
        "def removeAll(that: java.util.Collection[_]): Boolean = removeIf(a => that.contains(a))" => Scala,
            "Removes the elements that the other has.",
            "new java.util.HashSet(java.util.List.of(1)).removeAll(java.util.List.of(2))" => "false";
        "def retainAll(that: java.util.Collection[_]): Boolean = removeIf(a => !that.contains(a))" => Scala,
            "Removes those that it lacks.",
            "new java.util.HashSet(java.util.List.of(1)).retainAll(java.util.List.of(2))" => "true";
        "def asScala: Iterable[A]" => SEEN_FROM_SCALA,
            "The same elements, as a Scala collection.", "Map(1 -> 5).asJava.values().asScala.sum" => "5";
    },
)
.lacking("stream parallelStream spliterator");

const LIST: Members = table(
    "java.util.List[A]",
    members! {
        "def get(index: Int): A" => rust!(|cx, this: &Value, index: i32| element_at(cx, this, index)?),
            "The element at a position, counting from 0.", "java.util.List.of(5, 6).get(1)" => "6";
        "def set(index: Int, elem: A): A" =>
            rust!(|cx, this: &Buffer, index: i32, element: Value| this.set(cx, index, element)?),
            "Replaces an element, and gives the old one.", "java.util.Arrays.asList(5).set(0, 6)" => "5";
        "def addAll(index: Int, that: java.util.Collection[_ <: A]): Boolean" =>
            rust!(|cx, this: &Buffer, index: i32, that: &Value| {
                let more = elements(cx, that)?;
                let has_more = !more.is_empty();
                this.splice(cx, index, 0, more).map(|_| has_more)?
            }),
            "Adds elements at a position.",
            "val l = new java.util.ArrayList[Int]; l.add(3); l.addAll(0, java.util.List.of(1, 2)); l" => "[1, 2, 3]";
        "def add(index: Int, elem: A): Unit" => buffer::INSERT,
            "Adds an element at a position.",
            "val l = new java.util.ArrayList[Int]; l.add(2); l.add(0, 1); l" => "[1, 2]";
        "def remove(index: Int): A" => buffer::REMOVE,
            "Removes the element at a position, and gives it.",
            "val l = new java.util.ArrayList[Int]; l.add(5); l.remove(0)" => "5";
        "def indexOf(elem: Any): Int = asScala.indexWhere(own => Objects.equals(elem, own))" => Scala,
            "The position of the first equal element, or -1.", "java.util.List.of(5, 6).indexOf(6)" => "1";
        "def lastIndexOf(elem: Any): Int = asScala.lastIndexWhere(own => Objects.equals(elem, own))" => Scala,
            "The position of the last equal element, or -1.", "java.util.List.of(5, 5).lastIndexOf(5)" => "1";
        "def subList(from: Int, until: Int): java.util.List[A] = {
            if (from < 0) throw new IndexOutOfBoundsException(\"fromIndex = \" + from)
            if (until > size()) throw new IndexOutOfBoundsException(\"toIndex = \" + until)
            if (from > until) throw new IllegalArgumentException(s\"fromIndex($from) > toIndex($until)\")
            part(from, until)
        }" =>
            Scala,
            "The elements from one position up to another. A change through it is refused.",
            "java.util.List.of(5, 6, 7).subList(1, 2)" => "[6]";
        "private def part(from: Int, until: Int): java.util.List[A]" =>
            rust!(|cx, this: &Buffer, from: i32, until: i32| cx.shared().cycles.alias(this.part(from as usize, until as usize)));
        "def replaceAll(f: A => A): Unit = for (i <- 0 until size()) set(i, f(get(i)))" => Scala,
            "Replaces each element by a function of it.", "val l = java.util.Arrays.asList(2); l.replaceAll(-_); l" => "[-2]";
        "def sort(comparator: Comparator[A]): Unit =
            asScala.sortInPlace()(Ordering.comparatorToOrdering(comparator))" => Scala,
            "Sorts the list itself.", "val l = java.util.Arrays.asList(2, 1); l.sort(Ordering[Int]); l" => "[1, 2]";
        "def asScala: mutable.Buffer[A]" => SEEN_FROM_SCALA,
            "The same list, as a Scala buffer.", "java.util.List.of(1, 2).asScala" => "Buffer(1, 2)";
    },
)
.lacking("listIterator");

const FROM_ITERATOR: Members = table(
    "Iterator[A]",
    members! {
        "def asJava: java.util.Iterator[A]" => ITERATOR,
            "The same elements, as a Java iterator.", "Iterator(5).asJava.next()" => "5";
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

// Programs import these for `asScala` and `asJava`, which sprk's collections have without them.
const CONVERTERS: Members = table("object scala.jdk.CollectionConverters", &[]);
const OLDER_CONVERTERS: Members = table(
    "object scala.collection.JavaConverters",
    members! {
        "def asScalaBuffer[A](list: java.util.List[A]): mutable.Buffer[A] = list.asScala" => Scala,
            "The same as `asScala`.", "collection.JavaConverters.asScalaBuffer(java.util.List.of(1))" => "Buffer(1)";
        "def asScalaIterator[A](iterator: java.util.Iterator[A]): Iterator[A] = iterator.asScala" => Scala,
            "The same as `asScala`.", "collection.JavaConverters.asScalaIterator(java.util.List.of(1).iterator()).sum" => "1";
        "def mapAsScalaMap[K, V](map: java.util.Map[K, V]): mutable.Map[K, V] = map.asScala" => Scala,
            "The same as `asScala`.", "collection.JavaConverters.mapAsScalaMap(Map(1 -> 5).asJava)(1)" => "5";
        "def seqAsJavaList[A](seq: collection.Seq[A]): java.util.List[A] = seq.asJava" => Scala,
            "The same as `asJava`.", "collection.JavaConverters.seqAsJavaList(List(1))" => "[1]";
        "def mapAsJavaMap[K, V](map: collection.Map[K, V]): java.util.Map[K, V] = map.asJava" => Scala,
            "The same as `asJava`.", "collection.JavaConverters.mapAsJavaMap(Map(1 -> 5))" => "{1=5}";
    },
)
.lacking(
    "asScalaSet setAsJavaSet asJavaIterator asJavaIterable asJavaCollection bufferAsJavaList iterableAsScalaIterable \
     collectionAsScalaIterable asScalaBufferConverter asScalaIteratorConverter asScalaSetConverter mapAsScalaMapConverter \
     seqAsJavaListConverter mapAsJavaMapConverter collectionAsScalaIterableConverter iterableAsScalaIterableConverter",
);

/// A mutable collection and its other face change together.
fn seen_as(cx: &mut Context, this: &Value, face: Face) -> Result<Value> {
    let kind = if face == Face::Java { BufferKind::Java } else { BufferKind::Wrapper };
    Ok(match (this.as_native::<Keyed>(), this.as_native::<Buffer>()) {
        (Some(keyed), _) => super::map::alias(cx, keyed.seen_as(keyed.role, face)),
        (_, Some(buffer)) if buffer.kind != BufferKind::JavaDeque => cx.shared().cycles.alias(buffer.seen_as(kind)),
        _ if let Some(LiveValues(map)) = this.as_native() => LiveValues(map.seen_as(Role::Map, face)).into(),
        _ if face == Face::Wrapper => WrappedQueue(this.clone()).into(),
        _ if let Some(list) = list_of_array(cx, this, Changes::None) => list,
        _ => kind.allowing(Changes::None, elements(cx, this)?),
    })
}

/// A list that changes together with an array, if the collection is a wrapped one.
pub fn list_of_array(cx: &Context, collection: &Value, changes: Changes) -> Option<Value> {
    let items = unwrapped(collection)?.as_array()?.items()?;
    Some(cx.shared().cycles.alias(BufferKind::Java.sharing(changes, items.clone())))
}

fn add(cx: &mut Context, this: &Value, element: Value) -> Result<bool> {
    match (this.as_native::<Keyed>(), this.as_native::<Buffer>(), this.as_native::<Heap>()) {
        (Some(set), ..) if set.role == Role::Set => return Ok(set.put(cx, (element, Value::UNIT))?.is_none()),
        (_, Some(list), _) if list.kind != BufferKind::JavaDeque || !element.is_null() => list.push(cx, element)?,
        (.., Some(heap)) if !element.is_null() => heap.add(cx, element)?,
        (_, None, None) => return Err(UNSUPPORTED.throw(cx, Value::NULL)),
        _ => return Err(NULL_POINTER.throw(cx, Value::NULL)),
    }
    Ok(true)
}

fn remove(cx: &mut Context, this: &Value, element: &Value) -> Result<bool> {
    if let Some(set) = this.as_native::<Keyed>() {
        return Ok(set.remove(cx, element)?.is_some());
    }
    let mut index = 0;
    if scan(cx, this, |cx, own| {
        element.java_equals(cx, own).map(|is_it| !is_it).inspect(|goes_on| index += usize::from(*goes_on))
    })? {
        return Ok(false);
    }
    match (this.as_native::<Heap>(), this.as_native()) {
        (Some(heap), _) => drop(heap.remove(cx, index)?),
        (_, Some(LiveValues(map))) => drop(map.remove(cx, &map.entries()[index].0)?),
        _ => drop(this.get::<&Buffer>(cx)?.remove(cx, index as i32)?),
    }
    Ok(true)
}

fn remove_if(cx: &mut Context, this: &Value, p: &Value) -> Result<bool> {
    let (mut kept, mut doomed) = (Vec::new(), Vec::new());
    for element in elements(cx, this)? {
        if p.test(cx, [&element])? { &mut doomed } else { &mut kept }.push(element);
    }
    match (this.as_native::<Buffer>(), this.as_native::<Heap>()) {
        _ if doomed.is_empty() => return Ok(false),
        (Some(list), _) => list.replace_all(cx, kept)?,
        (_, Some(heap)) => {
            heap.clear();
            heap.add_all(cx, kept)?;
        }
        _ => doomed.iter().try_for_each(|element| remove(cx, this, element).map(drop))?,
    }
    Ok(true)
}

fn clear(cx: &mut Context, this: &Value) -> Result<()> {
    match (this.as_native().map(|LiveValues(map)| map).or(this.as_native()), this.as_native::<Heap>()) {
        (Some(keyed), _) => keyed.clear(cx),
        (_, Some(heap)) => {
            heap.clear();
            Ok(())
        }
        _ => this.get::<&Buffer>(cx)?.replace_all(cx, Vec::new()),
    }
}
