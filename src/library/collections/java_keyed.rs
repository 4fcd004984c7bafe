//! Java's sets and maps.

use super::fold::{IS_EMPTY, SIZE};
use super::iterable::{HEAD, LAST};
use super::java::SEEN_FROM_SCALA;
use super::mutable_keyed;
use crate::library::Body::Scala;
use crate::library::{Members, table};
use crate::runtime::collections::{Changes, Face, JavaEntry, Keyed, Layout, Role, elements};
use crate::runtime::{Context, Result, Value, order};
use crate::{members, rust};

pub const SET: Members = table(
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

pub const MAP: Members = table(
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
        "def entrySet(): java.util.Set[java.util.Map.Entry[K, V]]" => rust!(|cx, this: &Keyed| {
            let entries = this.entries().into_iter().map(|(key, value)| JavaEntry(key, value).into());
            empty(Role::Set, &Layout::Linked).with_all(cx, entries.collect())?.allowing(Changes::Detached)
        }),
            "The entries, as a copy that cannot be changed.", "Map(1 -> 5).asJava.entrySet()" => "[1=5]";
        "def values(): java.util.Collection[V]" => super::map::VALUES,
            "The values.", "Map(1 -> 5).asJava.values()" => "[5]";
        "def forEach(action: (K, V) => Unit): Unit = asScala.foreachEntry(action)" => Scala,
            "Runs the action on each key and its value.",
            "var n = 0; Map(2 -> 5).asJava.forEach((k, v) => n += k * v); n" => "10";
        "def asScala: mutable.Map[K, V]" => SEEN_FROM_SCALA,
            "The same map, as a Scala one.",
            "val m = new java.util.HashMap[Int, Int]; m.put(1, 5); m.asScala" => "Map(1 -> 5)";
    },
)
.lacking("compute computeIfPresent");

macro_rules! constructors {
    ($name:literal, $params:literal, $source:literal, $one:literal, $role:expr, $layout:expr; $($more:tt)*) => {
        table(concat!("java.util.", $name, $params), members! {
            concat!("def this(): java.util.", $name, $params) =>
                rust!(|cx| empty($role, &$layout)),
                "An empty one.", concat!("new java.util.", $name, "().size()") => "0";
            concat!("def this(source: ", $source, "): java.util.", $name, $params) =>
                rust!(|cx, source: &Value| filled(cx, $role, &$layout, source)?),
                "A copy of another.", concat!("new java.util.", $name, "(", $one, ".asJava).size()") => "1";
            $($more)*
        })
    };
}

pub const HASH_SET: Members =
    constructors!("HashSet", "[A]", "java.util.Collection[A]", "Set(1)", Role::Set, Layout::Java;);
pub const LINKED_SET: Members =
    constructors!("LinkedHashSet", "[A]", "java.util.Collection[A]", "Set(1)", Role::Set, Layout::Linked;);
pub const HASH_MAP: Members =
    constructors!("HashMap", "[K, V]", "java.util.Map[K, V]", "Map(1 -> 5)", Role::Map, Layout::Java;);
pub const LINKED_MAP: Members =
    constructors!("LinkedHashMap", "[K, V]", "java.util.Map[K, V]", "Map(1 -> 5)", Role::Map, Layout::Linked;);

pub const TREE_SET: Members =
    constructors!("TreeSet", "[A]", "java.util.Collection[A]", "Set(1)", Role::Set, natural();
        "def this(ord: Ordering[A]): java.util.TreeSet[A]" =>
            rust!(|cx, ord: Value| empty(Role::Set, &Layout::MutableSorted(ord))),
            "An empty one with this order.", "new java.util.TreeSet[Int](Ordering[Int].reverse)" => "[]";
        "def first(): A" => HEAD, "The least element.", "new java.util.TreeSet(Set(2, 1).asJava).first()" => "1";
        "def last(): A" => LAST, "The greatest element.", "new java.util.TreeSet(Set(2, 1).asJava).last()" => "2";
        "def pollFirst(): A = { val least = first(); remove(least); least }" => Scala,
            "Removes the least element, and gives it.", "new java.util.TreeSet(Set(2, 1).asJava).pollFirst()" => "1";
        "def pollLast(): A = { val greatest = last(); remove(greatest); greatest }" => Scala,
            "Removes the greatest element, and gives it.", "new java.util.TreeSet(Set(2, 1).asJava).pollLast()" => "2";
    )
    .lacking("floor ceiling higher lower headSet tailSet subSet descendingSet descendingIterator");

pub const TREE_MAP: Members =
    constructors!("TreeMap", "[K, V]", "java.util.Map[K, V]", "Map(1 -> 5)", Role::Map, natural();
        "def this(ord: Ordering[K]): java.util.TreeMap[K, V]" =>
            rust!(|cx, ord: Value| empty(Role::Map, &Layout::MutableSorted(ord))),
            "An empty one with this order.", "new java.util.TreeMap[Int, Int](Ordering[Int].reverse)" => "{}";
        "def firstKey(): K = asScala.head._1" => Scala,
            "The least key.", "new java.util.TreeMap(Map(2 -> 5, 1 -> 6).asJava).firstKey()" => "1";
        "def lastKey(): K = asScala.last._1" => Scala,
            "The greatest key.", "new java.util.TreeMap(Map(2 -> 5, 1 -> 6).asJava).lastKey()" => "2";
    )
    .lacking("floorKey ceilingKey higherKey lowerKey firstEntry lastEntry headMap tailMap subMap descendingMap");

pub const ENTRY: Members = table(
    "java.util.Map.Entry[K, V]",
    members! {
        "def getKey(): K" => rust!(|cx, this: &JavaEntry| &this.0),
            "The key.", "Map(1 -> 5).asJava.entrySet().asScala.head.getKey()" => "1";
        "def getValue(): V" => rust!(|cx, this: &JavaEntry| &this.1),
            "The value.", "Map(1 -> 5).asJava.entrySet().asScala.head.getValue()" => "5";
    },
)
.lacking("setValue");

fn natural() -> Layout {
    Layout::MutableSorted(order::natural())
}

fn empty(role: Role, layout: &Layout) -> Keyed {
    Keyed::new(role, layout).seen_as(role, Face::Java)
}

fn filled(cx: &mut Context, role: Role, layout: &Layout, source: &Value) -> Result<Keyed> {
    elements(cx, source).and_then(|all| empty(role, layout).with_all(cx, all))
}
