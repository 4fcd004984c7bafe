//! Java's sets and maps.

use super::fold::{IS_EMPTY, SIZE};
use super::java::SEEN_FROM_SCALA;
use super::mutable_keyed;
use crate::library::Body::{self, Scala};
use crate::library::{Members, table};
use crate::runtime::collections::{Changes, Face, JavaEntry, Keyed, Layout, Role, elements};
use crate::runtime::exception::REFUSAL;
use crate::runtime::{Context, Result, Shipping, Value, order};
use crate::{members, rust};

pub const SET: Members = table(
    "java.util.Set[A]",
    members! {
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
        "private def changeable: java.util.Map[K, V]" =>
            rust!(|cx, this: &Value| {
                let map: &Keyed = this.get(cx)?;
                // A Scala map after `asJava` complains only when it comes to a change.
                if map.is_javas() && map.changes == Changes::None { map.changes.require(cx, Changes::All)? }
                this
            });
        "def putIfAbsent(key: K, value: V): V = if (changeable.get(key) != null) get(key) else put(key, value)" => Scala,
            "Sets the value for a key that has none.",
            "val m = new java.util.HashMap[Int, Int]; m.putIfAbsent(1, 5); m.putIfAbsent(1, 6); m" => "{1=5}";
        "def replace(key: K, value: V): V = if (changeable.containsKey(key)) put(key, value) else get(key)" => Scala,
            "Sets the value for a key that has one.", "val m = new java.util.HashMap[Int, Int]; m.replace(1, 5); m" => "{}";
        "def putAll(that: java.util.Map[K, V]): Unit = that.forEach((k, v) => put(k, v))" => Scala,
            "Adds entries.", "val m = new java.util.HashMap[Int, Int]; m.putAll(Map(1 -> 5).asJava); m" => "{1=5}";
        "private def putComputed(key: K, value: V): Unit" =>
            rust!(|cx, this: &Keyed, key: Value, value: Value| drop(this.put_computed(cx, (key, value))?));
        "def computeIfAbsent(key: K, f: K => V): V = if (changeable.get(key) == null) compute(key, (k, _) => f(k)) else get(key)" => Scala,
            "The value for a key, which is first computed if it is missing.",
            "new java.util.HashMap[Int, Int]().computeIfAbsent(2, k => k * k)" => "4";
        "def compute(key: K, f: (K, V) => V): V = {
            val next = f(key, get(key))
            if (next == null) remove(key) else putComputed(key, next)
            next
        }" => Scala,
            "Sets the value from the old one, or from null. A result of null removes the key.",
            "new java.util.HashMap[Int, Int]().compute(2, (k, v) => k + v)" => "2";
        "def computeIfPresent(key: K, f: (K, V) => V): V = if (changeable.get(key) == null) get(key) else compute(key, f)" =>
            Scala,
            "The same, for a key that has a value.",
            "new java.util.HashMap[Int, String]().computeIfPresent(2, _ + _)" => "null";
        "def merge(key: K, value: V, f: (V, V) => V): V =
            compute(key, (_, old) => if (old == null) value else f(old, value))" => Scala,
            "Combines a value with the one that the key has.",
            "val m = new java.util.HashMap[Int, Int]; m.put(1, 5); m.merge(1, 2, _ + _)" => "7";
        "def remove(key: Any): V" => rust!(|cx, this: &Keyed, key: &Value| this.remove(cx, key)?.unwrap_or_default()),
            "Removes a key, and gives the value that it had, or null.",
            "new java.util.HashMap[Int, String]().remove(1)" => "null";
        "private def holds(key: Any, value: Any): Boolean = containsKey(key) && Objects.equals(get(key), value)" => Scala;
        "def remove(key: Any, value: Any): Boolean = changeable.holds(key, value) && { remove(key); true }" => Scala,
            "Removes a key if it has this value.", "val m = new java.util.HashMap[Int, Int]; m.put(1, 5); m.remove(1, 5)" => "true";
        "def replace(key: K, old: V, value: V): Boolean = changeable.holds(key, old) && { put(key, value); true }" => Scala,
            "Sets the value for a key that has the old one.", "new java.util.HashMap[Int, Int]().replace(1, 5, 6)" => "false";
        "def size(): Int" => SIZE, "The number of entries.", "Map(1 -> 5).asJava.size()" => "1";
        "def isEmpty(): Boolean" => IS_EMPTY,
            "Whether there are no entries.", "Map(1 -> 5).asJava.isEmpty()" => "false";
        "def clear(): Unit" => mutable_keyed::CLEAR,
            "Removes every entry.", "val m = new java.util.HashMap[Int, Int]; m.put(1, 5); m.clear(); m" => "{}";
        "def keySet(): java.util.Set[K]" => rust!(|cx, this: &Keyed| super::map::key_set(cx, this, Face::Java)),
            "The keys.", "Map(1 -> 5).asJava.keySet()" => "[1]";
        "def entrySet(): java.util.Set[java.util.Map.Entry[K, V]]" =>
            rust!(|cx, this: &Keyed| super::map::alias(cx, this.seen_as(Role::Entries, Face::Java))),
            "The entries.", "Map(1 -> 5).asJava.entrySet()" => "[1=5]";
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
.lacking("replaceAll");

macro_rules! constructors {
    ($name:literal, $params:literal, $source:literal, $one:literal, $role:expr, $layout:expr; $($more:tt)*) => {
        table(concat!("java.util.", $name, $params), members! {
            concat!("def this(initialCapacity: Int = 16): java.util.", $name, $params) =>
                rust!(|cx, capacity: i32| Keyed::java($role, &$layout, capacity)),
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
pub const LINKED_MAP: Members = constructors!("LinkedHashMap", "[K, V]", "java.util.Map[K, V]", "Map(1 -> 5)", Role::Map, Layout::Linked;
    "def this(initialCapacity: Int, loadFactor: Float, accessOrder: Boolean = false): java.util.LinkedHashMap[K, V]" =>
        rust!(|cx, capacity: i32, _load: f32, by_access: bool| match by_access {
            true => return Err(REFUSAL.throw(cx, "sprk does not support a `LinkedHashMap` in access order; real Spark runs it")),
            false => Keyed::java(Role::Map, &Layout::Linked, capacity),
        }),
        "An empty one, in the order of insertion.", "new java.util.LinkedHashMap(16, 0.75f).size()" => "0";
);

const FLOOR: Body = rust!(|cx, this: &Keyed, key: &Value| at(this, this.rank(cx, key, true)?.checked_sub(1)));
const LOWER: Body = rust!(|cx, this: &Keyed, key: &Value| at(this, this.rank(cx, key, false)?.checked_sub(1)));
const CEILING: Body = rust!(|cx, this: &Keyed, key: &Value| at(this, Some(this.rank(cx, key, false)?)));
const HIGHER: Body = rust!(|cx, this: &Keyed, key: &Value| at(this, Some(this.rank(cx, key, true)?)));
const FIRST: Body = rust!(|cx, this: &Keyed| at(this, Some(0)));
const LAST: Body = rust!(|cx, this: &Keyed| at(this, this.len().checked_sub(1)));

macro_rules! neighbours {
    ($($name:literal $body:ident $summary:literal $found:literal),*) => {
        pub const IN_TREE_SET: Members = table("java.util.NavigableSet[A]", members! {$(
            concat!("def ", $name, "(elem: A): A") => $body,
                concat!("The nearest element ", $summary, ", or null."),
                concat!("new java.util.TreeSet(Set(1, 2, 3).asJava).", $name, "(2)") => $found;
        )*});
        pub const IN_TREE_MAP: Members = table("java.util.NavigableMap[K, V]", members! {$(
            concat!("def ", $name, "Entry(key: K): java.util.Map.Entry[K, V]") => $body,
                concat!("The nearest entry ", $summary, ", or null."),
                concat!("new java.util.TreeMap(Map(1 -> 1, 2 -> 2, 3 -> 3).asJava).", $name, "Entry(2).getValue") =>
                $found;
            concat!("def ", $name, "Key(key: K): K =
                Option(", $name, "Entry(key)).fold(null.asInstanceOf[K])(_.getKey())") => Scala,
                "Its key, or null.",
                concat!("new java.util.TreeMap(Map(1 -> 1, 2 -> 2, 3 -> 3).asJava).", $name, "Key(2)") => $found;
        )*});
    };
}

neighbours!("floor" FLOOR "that is not after this" "2", "lower" LOWER "before this" "1",
    "ceiling" CEILING "that is not before this" "2", "higher" HIGHER "after this" "3");

pub const TREE_SET: Members = constructors!("TreeSet", "[A]", "java.util.Collection[A]", "Set(1)", Role::Set, sorted(&Value::NULL);
    "def this(comparator: Comparator[A]): java.util.TreeSet[A]" =>
        rust!(|cx, comparator: &Value| empty(Role::Set, &sorted(comparator))),
        "An empty one with this order.", "new java.util.TreeSet[Int](Ordering[Int].reverse)" => "[]";
);

pub const SORTED_SET: Members = table(
    "java.util.SortedSet[A]",
    members! {
        "private def least: A" => FIRST;
        "private def greatest: A" => LAST;
        "def first(): A = if (isEmpty()) throw new NoSuchElementException() else least" => Scala,
            "The least element.", "new java.util.TreeSet(Set(2, 1).asJava).first()" => "1";
        "def last(): A = if (isEmpty()) throw new NoSuchElementException() else greatest" => Scala,
            "The greatest element.", "new java.util.TreeSet(Set(2, 1).asJava).last()" => "2";
    },
)
.lacking("comparator");

pub const NAVIGABLE_SET: Members = table(
    "java.util.NavigableSet[A]",
    members! {
        "def pollFirst(): A = { val found = least; if (!isEmpty()) remove(found); found }" => Scala,
            "Removes the least element and gives it, or null.",
            "new java.util.TreeSet(Set(2, 1).asJava).pollFirst()" => "1";
        "def pollLast(): A = { val found = greatest; if (!isEmpty()) remove(found); found }" => Scala,
            "Removes the greatest element and gives it, or null.",
            "new java.util.TreeSet(Set(2, 1).asJava).pollLast()" => "2";
    },
)
.lacking("descendingSet descendingIterator");

pub const TREE_MAP: Members = constructors!("TreeMap", "[K, V]", "java.util.Map[K, V]", "Map(1 -> 5)", Role::Map, sorted(&Value::NULL);
    "def this(comparator: Comparator[K]): java.util.TreeMap[K, V]" =>
        rust!(|cx, comparator: &Value| empty(Role::Map, &sorted(comparator))),
        "An empty one with this order.", "new java.util.TreeMap[Int, Int](Ordering[Int].reverse)" => "{}";
);

pub const SORTED_MAP: Members = table(
    "java.util.SortedMap[K, V]",
    members! {
        "private def least: java.util.Map.Entry[K, V]" => FIRST;
        "private def greatest: java.util.Map.Entry[K, V]" => LAST;
        "def firstKey(): K = if (isEmpty()) throw new NoSuchElementException() else least.getKey()" => Scala,
            "The least key.", "new java.util.TreeMap(Map(2 -> 5, 1 -> 6).asJava).firstKey()" => "1";
        "def lastKey(): K = if (isEmpty()) throw new NoSuchElementException() else greatest.getKey()" => Scala,
            "The greatest key.", "new java.util.TreeMap(Map(2 -> 5, 1 -> 6).asJava).lastKey()" => "2";
    },
)
.lacking("comparator");

pub const NAVIGABLE_MAP: Members = table("java.util.NavigableMap[K, V]", members! {
    "def firstEntry(): java.util.Map.Entry[K, V]" => FIRST,
        "The entry of the least key, or null.",
        "new java.util.TreeMap(Map(2 -> 5, 1 -> 6).asJava).firstEntry()" => "1=6";
    "def lastEntry(): java.util.Map.Entry[K, V]" => LAST,
        "That of the greatest.", "new java.util.TreeMap(Map(2 -> 5, 1 -> 6).asJava).lastEntry()" => "2=5";
    "private def taken(entry: java.util.Map.Entry[K, V]): java.util.Map.Entry[K, V] =
        { if (entry != null) remove(entry.getKey()); entry }" => Scala;
    "def pollFirstEntry(): java.util.Map.Entry[K, V] = taken(firstEntry())" => Scala,
        "Removes the first entry and gives it, or null.", "new java.util.TreeMap(Map(1 -> 6).asJava).pollFirstEntry()" => "1=6";
    "def pollLastEntry(): java.util.Map.Entry[K, V] = taken(lastEntry())" => Scala,
        "The same for the last.", "new java.util.TreeMap(Map(1 -> 6).asJava).pollLastEntry()" => "1=6";
})
.lacking("descendingKeySet descendingMap navigableKeySet");

pub const ENTRY: Members = table(
    "java.util.Map.Entry[K, V]",
    members! {
        "def getKey(): K" => rust!(|cx, this: &JavaEntry| &this.key),
            "The key.", "Map(1 -> 5).asJava.entrySet().asScala.head.getKey()" => "1";
        "def getValue(): V" => rust!(|cx, this: &JavaEntry| this.value(cx)?),
            "The value.", "Map(1 -> 5).asJava.entrySet().asScala.head.getValue()" => "5";
        "def setValue(value: V): V" => rust!(|cx, this: &JavaEntry, value: Value| this.set_value(cx, value)?),
            "Sets the value in the map, and gives the old one.",
            "val m = new java.util.HashMap[Int, Int]; m.put(1, 5); m.entrySet.forEach(_.setValue(6)); m" => "{1=6}";
    },
);

fn sorted(comparator: &Value) -> Layout {
    Layout::MutableSorted(order::of_comparator(comparator))
}

fn empty(role: Role, layout: &Layout) -> Keyed {
    Keyed::java(role, layout, 16)
}

/// The element or the entry at a position, or null.
fn at(tree: &Keyed, index: Option<usize>) -> Value {
    let found = index.and_then(|index| tree.nth(index)).unwrap_or_default();
    found
        .as_pair()
        .filter(|_| tree.role == Role::Map)
        .map_or(found.clone(), |(key, value)| JavaEntry::new(key.clone(), value.clone(), Shipping::Copied).into())
}

fn filled(cx: &mut Context, role: Role, layout: &Layout, source: &Value) -> Result<Keyed> {
    let all = elements(cx, source)?;
    let capacity = (all.len() as f32 / 0.75) as i32 + 1;
    Keyed::java(role, layout, if role == Role::Set || all.is_empty() { capacity.max(16) } else { capacity })
        .with_all(cx, all)
}
