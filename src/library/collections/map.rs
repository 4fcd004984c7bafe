//! Reading maps and their views, and making one map from another.

use super::Pair;
use super::iterable::VIEW;
use super::transform::{flat_map, map};
use crate::library::Body::{self, Scala};
use crate::library::{Members, table};
use crate::runtime::collections::{
    Face, Family, Keyed, Layout, LazyView, LiveValues, Role, SeqKind, Step, advertised_len, each, fitted,
    key_not_found, stages, value_for,
};
use crate::runtime::{Context, Result, Value};
use crate::{members, rust};

const GET: Body = rust!(|cx, this: &Value, key: &Value| value_for(cx, this, key)?);
const CONTAINS: Body = rust!(|cx, this: &Value, key: &Value| value_for(cx, this, key)?.is_some());
pub const KEY_SET: Body = rust!(|cx, this: &Keyed| key_set(cx, this, Face::Scala));
const MAP_VALUES: Body = rust!(|cx, this: &Value, f: &Value| LazyView::new(this, Step::MapValues, f));
const FILTER_KEYS: Body = rust!(|cx, this: &Value, p: &Value| LazyView::new(this, Step::FilterKeys, p));
pub const VALUES: Body = rust!(|cx, this: &Keyed| match this {
    map if map.face == Face::Wrapper => cx.shared().cycles.alias(LiveValues(map.seen_as(Role::Map, Face::Scala))),
    map if map.is_mutable() || map.face == Face::Java => cx.shared().cycles.alias(LiveValues(map.clone())),
    map => SeqKind::Values.of(map.values()),
});
pub const WITH_ONE: Body = rust!(|cx, this: &Keyed, element: &Value| {
    let (key, value) = this.entry(cx, element)?;
    match this.is_mutable() {
        true => fitted(with_all(cx, &this.with_default(None), &Value::some(element))?),
        false => this.with(cx, &key, &value)?,
    }
});
pub const WITH_ALL: Body = rust!(|cx, this: &Keyed, more: &Value| with_all(cx, this, more)?);
pub const WITHOUT_ONE: Body =
    rust!(|cx, this: &Keyed, key: &Value| without(cx, this, |cx, copy| copy.delete(cx, key))?);
pub const WITHOUT_ALL: Body =
    rust!(
        |cx, this: &Keyed, keys: &Value| without(cx, this, |cx, copy| each(cx, keys, |cx, key| copy.delete(cx, key)))?
    );
pub const WITH_DEFAULT: Body = rust!(|cx, this: &Keyed, default: Value| alias(cx, this.with_default(Some(default))));

pub const MAP: Members = table(
    "collection.Map[K, V]",
    members! {
        "def apply(key: K): V" => rust!(|cx, this: &Keyed, key: &Value| this.apply(cx, key)?),
            "The value for a key, which must be there unless the map has a default.", "Map(1 -> \"a\").apply(1)" => "a";
        "def get(key: K): Option[V]" => GET, "The value for a key, if it has one.", "Map(1 -> \"a\").get(2)" => "None";
        "def lift: K => Option[V] = key => get(key)" => Scala,
            "`get` as a function.", "List(1, 2).map(Map(1 -> 5).lift)" => "List(Some(5), None)";
        "def lift(key: K): Option[V]" => GET, "The same as `get`.", "Map(1 -> \"a\").lift(1)" => "Some(a)";
        "def getOrElse[V1 >: V](key: K, default: => V1): V1 = get(key).getOrElse(default)" => Scala,
            "The value for a key, or else the default.", "Map(1 -> 5).getOrElse(2, 0)" => "0";
        "def contains(key: K): Boolean" => CONTAINS, "Whether a key has a value.", "Map(1 -> 5).contains(1)" => "true";
        "def isDefinedAt(key: K): Boolean" => CONTAINS,
            "The same as `contains`.", "Map(1 -> 5).isDefinedAt(2)" => "false";
        "def keySet: collection.Set[K]" => KEY_SET,
            "The keys, as a set.", "collection.mutable.Map(1 -> 5).keySet" => "Set(1)";
        "def keys: Iterable[K]" => rust!(|cx, this: &Keyed| keys(cx, this)),
            "The keys.", "Map(1 -> 5, 2 -> 6).keys" => "Set(1, 2)";
        "def values: Iterable[V]" => VALUES, "The values.", "Map(1 -> 5, 2 -> 6).values.sum" => "11";
        "def keysIterator: Iterator[K] = keys.iterator" => Scala,
            "An iterator over the keys.", "Map(1 -> 5).keysIterator.next()" => "1";
        "def valuesIterator: Iterator[V] = values.iterator" => Scala,
            "An iterator over the values.", "Map(1 -> 5).valuesIterator.next()" => "5";
        "def foreachEntry[U](f: (K, V) => U): Unit = foreach(entry => f(entry._1, entry._2))" => Scala,
            "Runs `f` on each key and its value.", "var n = 0; Map(2 -> 5).foreachEntry(n += _ * _); n" => "10";
        "def map[K2, V2](f: ((K, V)) => (K2, V2)): CC[K2, V2]" =>
            rust!(|cx, this: &Value, f: &Value| {
                let result = map(cx, this, &Family::of(this).of_pairs(), f)?;
                // A map with a default has no builder of its own.
                if this.as_native().is_some_and(|it: &Keyed| it.default.is_some()) { fitted(result) } else { result }
            }),
            "The map of the pairs that `f` gives.", "Map(1 -> 5).map { case (k, v) => (v, k) }" => "Map(5 -> 1)";
        "def flatMap[K2, V2](f: ((K, V)) => IterableOnce[(K2, V2)]): CC[K2, V2]" =>
            rust!(|cx, this: &Value, f: &Value| flat_map(cx, this, &Family::of(this).of_pairs(), f)?),
            "The map of all the pairs that `f` gives.",
            "Map(1 -> 5).flatMap(p => List(p, p.swap))" => "Map(1 -> 5, 5 -> 1)";
        "def collect[K2, V2](pf: PartialFunction[(K, V), (K2, V2)]): CC[K2, V2]" =>
            rust!(|cx, this: &Value, pf: &Value| Family::of(this).of_pairs().staged(cx, this, stages::collect, pf)?),
            "The map of the pairs that the cases give.",
            "Map(1 -> 5, 2 -> 6).collect { case (2, v) => (v, v) }" => "Map(6 -> 6)";
        "def +[V1 >: V](kv: (K, V1)): CC[K, V1]" => WITH_ONE,
            "With one more entry, or a new value for its key.", "Map(1 -> 5) + (2 -> 6)" => "Map(1 -> 5, 2 -> 6)";
        "def +[V1 >: V](kv1: (K, V1), kv2: (K, V1), kvs: (K, V1)*): CC[K, V1] = this ++ (kv1 +: kv2 +: kvs)" => Scala,
            "With several more entries.", "Map(1 -> 5) + (2 -> 6, 3 -> 7)" => "Map(1 -> 5, 2 -> 6, 3 -> 7)";
        "def ++[V1 >: V](suffix: IterableOnce[(K, V1)]): CC[K, V1]" => WITH_ALL,
            "With those entries too. Theirs win.", "Map(1 -> 5) ++ Map(1 -> 6)" => "Map(1 -> 6)";
        "def concat[V1 >: V](suffix: IterableOnce[(K, V1)]): CC[K, V1]" => WITH_ALL,
            "The same as `++`.", "Map(1 -> 5).concat(List(2 -> 6))" => "Map(1 -> 5, 2 -> 6)";
        "def updated[V1 >: V](key: K, value: V1): CC[K, V1]" =>
            rust!(|cx, this: &Keyed, key: &Value, value: &Value| this.with(cx, key, value)?),
            "With this value for a key.", "Map(1 -> 5).updated(1, 6)" => "Map(1 -> 6)";
        "def -(key: K): This" => WITHOUT_ONE, "Without a key.", "Map(1 -> 5, 2 -> 6) - 1" => "Map(2 -> 6)";
        "def -(key1: K, key2: K, keys: K*): This = this - key1 - key2 -- keys" => Scala,
            "Without several keys.", "Map(1 -> 5, 2 -> 6) - (1, 2)" => "Map()";
        "def --(keys: IterableOnce[K]): This" => WITHOUT_ALL,
            "Without those keys.", "Map(1 -> 5, 2 -> 6) -- List(1)" => "Map(2 -> 6)";
        "def mapValues[W](f: V => W): MapView[K, W]" => MAP_VALUES,
            "A view with each value changed.", "Map(1 -> 5).mapValues(_ * 2).toMap" => "Map(1 -> 10)";
        "def filterKeys(p: K => Boolean): MapView[K, V]" => FILTER_KEYS,
            "A view of the entries whose keys pass the test.",
            "Map(1 -> 5, 2 -> 6).filterKeys(_ > 1).toMap" => "Map(2 -> 6)";
        "def view: MapView[K, V]" => VIEW,
            "A view whose transformations wait until it is read.",
            "Map(1 -> 5).view.mapValues(-_).toMap" => "Map(1 -> -5)";
        "def applyOrElse[V1 >: V](key: K, default: K => V1): V1 = getOrElse(key, default(key))" => Scala,
            "The value for a key, or else what the function gives.",
            "Map(1 -> 5).applyOrElse(2, (k: Int) => -k)" => "-2";
        "def compose[B](f: B => K): B => V = b => this(f(b))" => Scala,
            "The value for the key that `f` gives.", "Map(1 -> 5).compose[Int](_ - 1).apply(2)" => "5";
        "def andThen[W](f: V => W): PartialFunction[K, W] = (this: PartialFunction[K, V]).andThen(f)" => Scala,
            "The value for a key, put through `f`.", "Map(1 -> 5).andThen(_ + 1).apply(1)" => "6";
        "def orElse[V1 >: V](that: PartialFunction[K, V1]): PartialFunction[K, V1] =
            (this: PartialFunction[K, V1]).orElse(that)" => Scala,
            "The value for a key here, or else there.", "Map(1 -> 5).orElse(Map(2 -> 6)).apply(2)" => "6";
    },
);

pub const IMMUTABLE: Members = table(
    "Map[K, V]",
    members! {
        "def keySet: Set[K]" => KEY_SET, "The keys, as a set.", "Map(1 -> 5).keySet + 2" => "Set(1, 2)";
        "def removed(key: K): This" => WITHOUT_ONE, "The same as `-`.", "Map(1 -> 5).removed(1)" => "Map()";
        "def removedAll(keys: IterableOnce[K]): This" => WITHOUT_ALL,
            "The same as `--`.", "Map(1 -> 5).removedAll(List(1))" => "Map()";
        "def updatedWith[V1 >: V](key: K)(f: Option[V] => Option[V1]): CC[K, V1] = {
            val next = f(get(key))
            if (next.isEmpty) removed(key) else updated(key, next.get)
        }" => Scala,
            "With the value of a key changed, added or removed.",
            "Map(1 -> 5).updatedWith(1)(_.map(_ + 1))" => "Map(1 -> 6)";
        "def transform[W](f: (K, V) => W): CC[K, W]" =>
            rust!(|cx, this: &Value, f: &Value| {
                let mut result = Keyed::new(Role::Map, &this.get::<&Keyed>(cx)?.layout());
                each(cx, this, |cx, pair| {
                    let (key, value): Pair = pair.get(cx)?;
                    let value = f.apply(cx, [key, value])?;
                    result.insert(cx, (key.clone(), value))
                })?;
                result
            }),
            "With each value computed from its entry.", "Map(1 -> 5).transform(_ + _)" => "Map(1 -> 6)";
        "def withDefault[V1 >: V](d: K => V1): Map[K, V1]" => WITH_DEFAULT,
            "The same map, whose `apply` computes a value for a missing key.",
            "Map(1 -> 5).withDefault(k => -k).apply(3)" => "-3";
        "def withDefaultValue[V1 >: V](d: V1): Map[K, V1] = withDefault[V1](_ => d)" => Scala,
            "The same map, whose `apply` gives this value for a missing key.",
            "Map(1 -> 5).withDefaultValue(0).apply(3)" => "0";
    },
);

pub const HASHED: Members = table(
    "immutable.HashMap[K, V]",
    members! {
        "def merged[V1 >: V](that: immutable.HashMap[K, V1])(f: ((K, V), (K, V1)) => (K, V1)): immutable.HashMap[K, V1] =
            if (f == null) that ++ this
            else {
                val shared = that.iterator.filter(entry => contains(entry._1)).toList
                val both = shared.map(entry => f((entry._1, apply(entry._1)), entry))
                ((this ++ that) -- shared.map(_._1)) ++ both
            }" => Scala,
            "The entries of both, with those of one key combined.",
            "val m = collection.immutable.HashMap(1 -> 2); m.merged(m)((a, b) => (a._1, a._2 + b._2))" => "HashMap(1 -> 4)";
        "def this(): immutable.HashMap[K, V]" => rust!(|cx| Keyed::new(Role::Map, &Layout::Hashed)),
            "An empty map.", "new collection.immutable.HashMap[Int, Int]" => "HashMap()";
    },
);

pub const VIEWS: Members = table(
    "MapView[K, V]",
    members! {
        "def apply(key: K): V" =>
            rust!(|cx, this: &Value, key: &Value| value_for(cx, this, key)?.ok_or_else(|| key_not_found(cx, key))?),
            "The value for a key.", "Map(1 -> 5).view.mapValues(-_).apply(1)" => "-5";
        "def get(key: K): Option[V]" => GET,
            "The value for a key, if it has one.", "Map(1 -> 5).view.get(1)" => "Some(5)";
        "def getOrElse[V1 >: V](key: K, default: => V1): V1 = get(key).getOrElse(default)" => Scala,
            "The value for a key, or else the default.", "Map(1 -> 5).view.getOrElse(2, 0)" => "0";
        "def contains(key: K): Boolean" => CONTAINS,
            "Whether a key has a value.", "Map(1 -> 5).view.contains(1)" => "true";
        "def keys: Iterable[K] = map(_._1)" => Scala, "The keys.", "Map(1 -> 5).view.keys.toList" => "List(1)";
        "def keySet: collection.Set[K]" =>
            rust!(|cx, this: &Value| Keyed::from(cx, Role::Map, &Layout::Linked, this)?.seen_as(Role::Keys, Face::WrappersKeys)),
            "The keys, as a set.", "Map(1 -> 5).view.keySet.contains(1)" => "true";
        "def keysIterator: Iterator[K] = iterator.map(_._1)" => Scala,
            "An iterator over the keys.", "Map(1 -> 5).view.keysIterator.next()" => "1";
        "def valuesIterator: Iterator[V] = iterator.map(_._2)" => Scala,
            "An iterator over the values.", "Map(1 -> 5).view.valuesIterator.next()" => "5";
        "def values: Iterable[V] = map(_._2)" => Scala, "The values.", "Map(1 -> 5).view.values.sum" => "5";
        "def mapValues[W](f: V => W): MapView[K, W]" => MAP_VALUES,
            "With each value changed.", "Map(1 -> 5).view.mapValues(_ * 2).toMap" => "Map(1 -> 10)";
        "def filterKeys(p: K => Boolean): MapView[K, V]" => FILTER_KEYS,
            "The entries whose keys pass the test.",
            "Map(1 -> 5, 2 -> 6).view.filterKeys(_ > 1).toMap" => "Map(2 -> 6)";
        "def filter(p: ((K, V)) => Boolean): MapView[K, V]" =>
            rust!(|cx, this: &Value, p: &Value| LazyView::new(this, Step::FilterEntries, p)),
            "The entries that pass the test.", "Map(1 -> 5, 2 -> 6).view.filter(_._2 > 5).toMap" => "Map(2 -> 6)";
        "def filterNot(p: ((K, V)) => Boolean): MapView[K, V] = filter(entry => !p(entry))" => Scala,
            "The entries that fail the test.", "Map(1 -> 5, 2 -> 6).view.filterNot(_._2 > 5).toMap" => "Map(1 -> 5)";
    },
)
.lacking("-- force foreachEntry isDefinedAt lift applyOrElse orElse andThen compose");

#[inline]
fn changed(
    cx: &mut Context,
    original: &Keyed,
    change: impl FnOnce(&mut Context, &mut Keyed) -> Result<()>,
) -> Result<Keyed> {
    let mut copy = original.duplicate(cx)?;
    change(cx, &mut copy)?;
    Ok(copy)
}

fn without(
    cx: &mut Context,
    this: &Keyed,
    delete: impl FnOnce(&mut Context, &mut Keyed) -> Result<()>,
) -> Result<Keyed> {
    let rest = changed(cx, this, delete)?;
    if this.role != Role::Keys || !this.is_mutable() || !matches!(this.derived_layout(), Layout::Plain) {
        return Ok(rest);
    }
    // Scala builds a new set of a mutable map's remaining keys, which may be few enough to keep their order.
    let mut kept = Vec::new();
    for key in this.elements() {
        if rest.contains(cx, &key)? {
            kept.push(key);
        }
    }
    Keyed::new(Role::Set, &Layout::Plain).with_all(cx, kept)
}

fn with_all(cx: &mut Context, this: &Keyed, more: &Value) -> Result<Value> {
    let is_empty_map = this.role == Role::Map && this.is_empty() && this.default.is_none();
    let is_immutable_map = |it: &Keyed| it.role == Role::Map && it.face == Face::Scala && !it.is_mutable();
    if is_empty_map && matches!(this.layout(), Layout::Plain) && more.as_native().is_some_and(is_immutable_map) {
        return Ok(more.clone());
    }
    let mut copy =
        if this.face == Face::Wrapper || this.is_of_hashed_keys() { this.rebuilt(cx)? } else { this.duplicate(cx)? };
    copy.insert_all(cx, more)?;
    Ok(if this.role == Role::Set && advertised_len(more).is_some() { fitted(copy.into()) } else { copy.into() })
}

/// For another face of a map or a set.
pub fn alias(cx: &Context, keyed: Keyed) -> Value {
    if keyed.is_mutable() { cx.shared().cycles.alias(keyed) } else { keyed.into() }
}

pub fn key_set(cx: &Context, map: &Keyed, face: Face) -> Value {
    let face = if (map.face, face) == (Face::Wrapper, Face::Scala) { Face::WrappersKeys } else { face };
    alias(cx, map.seen_as(Role::Keys, face).with_default(map.default.clone()))
}

fn keys(cx: &Context, map: &Keyed) -> Value {
    match map.layout() {
        Layout::Listed => SeqKind::List.of(map.map_entries(|entry| entry.0.clone())),
        _ => key_set(cx, map, Face::Scala),
    }
}
