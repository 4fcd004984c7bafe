//! Changing maps and sets in place.

use super::map::WITH_DEFAULT;
use crate::library::Body::{self, Scala};
use crate::library::{Members, table};
use crate::runtime::Value;
use crate::runtime::collections::{Keyed, Layout, Role, elements};
use crate::{edit, members, rust};

const ADD_ONE: Body = edit!(|cx, this: &Keyed, element: &Value| this.put(cx, this.entry(cx, element)?)?);
const ADD_ALL: Body = edit!(|cx, this: &Keyed, more: &Value| this.clone().insert_all(cx, more)?);
const SUBTRACT_ONE: Body = edit!(|cx, this: &Keyed, key: &Value| this.remove(cx, key)?);
const SUBTRACT_ALL: Body = edit!(|cx, this: &Keyed, keys: &Value| for key in elements(cx, keys)? {
    this.remove(cx, &key)?;
});
pub const CLEAR: Body = rust!(|cx, this: &Keyed| this.clear(cx)?);
const CLONE: Body = rust!(|cx, this: &Keyed| this.duplicate(cx)?);
pub const ADD: Body = rust!(|cx, this: &Keyed, element: Value| this.put(cx, (element, Value::UNIT))?.is_none());
pub const REMOVE: Body = rust!(|cx, this: &Keyed, element: &Value| this.remove(cx, element)?.is_some());

pub const MAP: Members = table(
    "mutable.Map[K, V]",
    members! {
        "def update(key: K, value: V): Unit" =>
            rust!(|cx, this: &Keyed, key: Value, value: Value| drop(this.put(cx, (key, value))?)),
            "Sets the value for a key.", "val m = collection.mutable.Map(1 -> 5); m(1) += 1; m" => "HashMap(1 -> 6)";
        "def put(key: K, value: V): Option[V]" =>
            rust!(|cx, this: &Keyed, key: Value, value: Value| this.put_computed(cx, (key, value))?),
            "Sets the value for a key, and gives the one that it had.",
            "collection.mutable.Map(1 -> 5).put(1, 6)" => "Some(5)";
        "def remove(key: K): Option[V]" => rust!(|cx, this: &Keyed, key: &Value| this.remove(cx, key)?),
            "Removes a key, and gives the value that it had.", "collection.mutable.Map(1 -> 5).remove(1)" => "Some(5)";
        "def getOrElseUpdate(key: K, defaultValue: => V): V =
            get(key).getOrElse { val value = defaultValue; put(key, value); value }" => Scala,
            "The value for a key, which is first set if it is missing.",
            "val m = collection.mutable.Map[Int, Int](); m.getOrElseUpdate(1, 5); m" => "HashMap(1 -> 5)";
        "def updateWith(key: K)(f: Option[V] => Option[V]): Option[V] = {
            val next = f(get(key))
            if (next.isEmpty) remove(key) else put(key, next.get)
            next
        }" => Scala,
            "Changes, adds or removes the value of a key.",
            "collection.mutable.Map(1 -> 5).updateWith(1)(_.map(_ + 1))" => "Some(6)";
        "def +=(kv: (K, V)): this.type" => ADD_ONE,
            "Adds an entry.", "collection.mutable.Map(1 -> 5) += (2 -> 6)" => "HashMap(1 -> 5, 2 -> 6)";
        "def +=(kv1: (K, V), kv2: (K, V), kvs: (K, V)*): this.type = addOne(kv1).addOne(kv2).addAll(kvs)" => Scala,
            "Adds several entries.",
            "collection.mutable.Map[Int, Int]() += (1 -> 5, 2 -> 6)" => "HashMap(1 -> 5, 2 -> 6)";
        "def addOne(kv: (K, V)): this.type" => ADD_ONE,
            "The same as `+=`.", "collection.mutable.Map(1 -> 5).addOne(1 -> 6)" => "HashMap(1 -> 6)";
        "def ++=(kvs: IterableOnce[(K, V)]): this.type" => ADD_ALL,
            "Adds entries.", "collection.mutable.Map(1 -> 5) ++= Map(2 -> 6)" => "HashMap(1 -> 5, 2 -> 6)";
        "def addAll(kvs: IterableOnce[(K, V)]): this.type" => ADD_ALL,
            "The same as `++=`.", "collection.mutable.Map(1 -> 5).addAll(List(1 -> 6))" => "HashMap(1 -> 6)";
        "def -=(key: K): this.type" => SUBTRACT_ONE,
            "Removes a key.", "collection.mutable.Map(1 -> 5) -= 1" => "HashMap()";
        "def -=(elem1: K, elem2: K, elems: K*): this.type = subtractOne(elem1).subtractOne(elem2).subtractAll(elems)" => Scala,
            "Removes several.", "collection.mutable.Map(1 -> 5) -= (1, 2)" => "HashMap()";
        "def subtractOne(key: K): this.type" => SUBTRACT_ONE,
            "The same as `-=`.", "collection.mutable.Map(1 -> 5).subtractOne(1)" => "HashMap()";
        "def --=(keys: IterableOnce[K]): this.type" => SUBTRACT_ALL,
            "Removes keys.", "collection.mutable.Map(1 -> 5) --= List(1, 2)" => "HashMap()";
        "def subtractAll(keys: IterableOnce[K]): this.type" => SUBTRACT_ALL,
            "The same as `--=`.", "collection.mutable.Map(1 -> 5).subtractAll(List(1))" => "HashMap()";
        "def filterInPlace(p: (K, V) => Boolean): this.type = {
            toList.foreach(entry => if (!p(entry._1, entry._2)) remove(entry._1))
            this
        }" => Scala,
            "Keeps the entries that pass the test.",
            "collection.mutable.Map(1 -> 5, 2 -> 6).filterInPlace((k, v) => v > 5)" => "HashMap(2 -> 6)";
        "def retain(p: (K, V) => Boolean): this.type = filterInPlace(p)" => Scala,
            "An older name of `filterInPlace`.",
            "collection.mutable.Map(1 -> 5).retain((k, v) => v > 5)" => "HashMap()";
        "private def overwrite(key: K, value: V): Unit" =>
            rust!(|cx, this: &Keyed, key: Value, value: Value| this.overwrite(cx, (key, value))?);
        "def mapValuesInPlace(f: (K, V) => V): this.type = {
            toList.foreach(entry => overwrite(entry._1, f(entry._1, entry._2)))
            this
        }" => Scala,
            "Replaces each value.", "collection.mutable.Map(1 -> 5).mapValuesInPlace(_ + _)" => "HashMap(1 -> 6)";
        "def transform(f: (K, V) => V): this.type = mapValuesInPlace(f)" => Scala,
            "An older name of `mapValuesInPlace`.",
            "collection.mutable.Map(1 -> 5).transform(_ + _)" => "HashMap(1 -> 6)";
        "def clear(): Unit" => CLEAR,
            "Removes every entry.", "val m = collection.mutable.Map(1 -> 5); m.clear(); m" => "HashMap()";
        "def clone(): This" => CLONE,
            "A separate map of the same entries.",
            "val m = collection.mutable.Map(1 -> 5); m.clone().clear(); m" => "HashMap(1 -> 5)";
        "def withDefault(d: K => V): mutable.Map[K, V]" => WITH_DEFAULT,
            "The same map, whose `apply` computes a value for a missing key.",
            "collection.mutable.Map(1 -> 5).withDefault(k => -k).apply(3)" => "-3";
        "def withDefaultValue(d: V): mutable.Map[K, V] = withDefault(_ => d)" => Scala,
            "The same map, whose `apply` gives this value for a missing key.",
            "val m = collection.mutable.Map[String, Int]().withDefaultValue(0); m(\"a\") += 1; m" => "Map(a -> 1)";
    },
);

pub const SET: Members = table(
    "mutable.Set[A]",
    members! {
        "def add(elem: A): Boolean" => ADD,
            "Adds an element, and tells whether it was new.", "collection.mutable.Set(1).add(1)" => "false";
        "def remove(elem: A): Boolean" => REMOVE,
            "Removes an element, and tells whether it was there.", "collection.mutable.Set(1).remove(1)" => "true";
        "def update(elem: A, included: Boolean): Unit = if (included) add(elem) else remove(elem)" => Scala,
            "Adds or removes an element.", "val s = collection.mutable.Set(1); s(2) = true; s" => "HashSet(1, 2)";
        "def +=(elem: A): this.type" => ADD_ONE,
            "Adds an element.", "collection.mutable.Set(1) += 2" => "HashSet(1, 2)";
        "def +=(elem1: A, elem2: A, elems: A*): this.type = addOne(elem1).addOne(elem2).addAll(elems)" => Scala,
            "Adds several elements.", "collection.mutable.Set(1) += (2, 3)" => "HashSet(1, 2, 3)";
        "def addOne(elem: A): this.type" => ADD_ONE,
            "The same as `+=`.", "collection.mutable.Set(1).addOne(2)" => "HashSet(1, 2)";
        "def ++=(elems: IterableOnce[A]): this.type" => ADD_ALL,
            "Adds elements.", "collection.mutable.Set(1) ++= List(1, 2)" => "HashSet(1, 2)";
        "def addAll(elems: IterableOnce[A]): this.type" => ADD_ALL,
            "The same as `++=`.", "collection.mutable.Set(1).addAll(List(2))" => "HashSet(1, 2)";
        "def -=(elem: A): this.type" => SUBTRACT_ONE,
            "Removes an element.", "collection.mutable.Set(1, 2) -= 1" => "HashSet(2)";
        "def -=(elem1: A, elem2: A, elems: A*): this.type = subtractOne(elem1).subtractOne(elem2).subtractAll(elems)" => Scala,
            "Removes several.", "collection.mutable.Set(1, 2, 3) -= (1, 2)" => "HashSet(3)";
        "def subtractOne(elem: A): this.type" => SUBTRACT_ONE,
            "The same as `-=`.", "collection.mutable.Set(1).subtractOne(1)" => "HashSet()";
        "def --=(elems: IterableOnce[A]): this.type" => SUBTRACT_ALL,
            "Removes elements.", "collection.mutable.Set(1, 2) --= List(1)" => "HashSet(2)";
        "def subtractAll(elems: IterableOnce[A]): this.type" => SUBTRACT_ALL,
            "The same as `--=`.", "collection.mutable.Set(1).subtractAll(List(1))" => "HashSet()";
        "def filterInPlace(p: A => Boolean): this.type = subtractAll(iterator.filterNot(p).toList)" => Scala,
            "Keeps the elements that pass the test.",
            "collection.mutable.Set(1, 2).filterInPlace(_ > 1)" => "HashSet(2)";
        "def retain(p: A => Boolean): Unit = filterInPlace(p)" => Scala,
            "An older name of `filterInPlace`.",
            "val s = collection.mutable.Set(1, 2); s.retain(_ > 1); s" => "HashSet(2)";
        "def clear(): Unit" => CLEAR,
            "Removes every element.", "val s = collection.mutable.Set(1); s.clear(); s" => "HashSet()";
        "def clone(): This" => CLONE,
            "A separate set of the same elements.",
            "val s = collection.mutable.Set(1); s.clone().clear(); s" => "HashSet(1)";
    },
);

pub const HASH_MAP: Members = table(
    "mutable.HashMap[K, V]",
    members! {
        "def this(): mutable.HashMap[K, V]" => rust!(|cx| Keyed::new(Role::Map, &Layout::Mutable)),
            "An empty map.", "new collection.mutable.HashMap[Int, Int]" => "HashMap()";
    },
);

pub const HASH_SET: Members = table(
    "mutable.HashSet[A]",
    members! {
        "def this(): mutable.HashSet[A]" => rust!(|cx| Keyed::new(Role::Set, &Layout::Mutable)),
            "An empty set.", "new collection.mutable.HashSet[Int]" => "HashSet()";
    },
);

pub const LINKED_MAP: Members = table(
    "mutable.LinkedHashMap[K, V]",
    members! {
        "def this(): mutable.LinkedHashMap[K, V]" => rust!(|cx| Keyed::new(Role::Map, &Layout::Linked)),
            "An empty map.", "new collection.mutable.LinkedHashMap[Int, Int]" => "LinkedHashMap()";
    },
);

pub const LINKED_SET: Members = table(
    "mutable.LinkedHashSet[A]",
    members! {
        "def this(): mutable.LinkedHashSet[A]" => rust!(|cx| Keyed::new(Role::Set, &Layout::Linked)),
            "An empty set.", "new collection.mutable.LinkedHashSet[Int]" => "LinkedHashSet()";
    },
);

pub const TREE_MAP: Members = table(
    "mutable.TreeMap[K, V]",
    members! {
        "def this()(implicit ord: Ordering[K]): mutable.TreeMap[K, V]" =>
            rust!(|cx, ord: Value| Keyed::new(Role::Map, &Layout::MutableSorted(ord))),
            "An empty map.", "new collection.mutable.TreeMap[Int, Int]" => "TreeMap()";
    },
);

pub const TREE_SET: Members = table(
    "mutable.TreeSet[A]",
    members! {
        "def this()(implicit ord: Ordering[A]): mutable.TreeSet[A]" =>
            rust!(|cx, ord: Value| Keyed::new(Role::Set, &Layout::MutableSorted(ord))),
            "An empty set.", "new collection.mutable.TreeSet[Int]" => "TreeSet()";
    },
);
