//! Maps and sets as values: how they print, compare, hash and travel.

use std::sync::Arc;

use super::chains::{Chains, Order};
use super::keyed::Store;
use super::mutable_sorted::MutableSorted;
use super::sorted::Sorted;
use super::walk::Walk;
use super::{Changes, Face, Keyed, Layout, Role, contract};
use crate::runtime::exception::NO_SUCH_ELEMENT;
use crate::runtime::prefetch::{Depth, prefetch_start};
use crate::runtime::{
    Container, Context, Graph, MutableContainer, Native, Pull, Result, Shipping, Structure, Thrown, Trace, Value,
};

pub fn key_not_found(cx: &mut Context, key: &Value) -> Thrown {
    key.to_text(cx).map_or_else(|thrown| thrown, |key| NO_SUCH_ELEMENT.throw(cx, format!("key not found: {key}")))
}

impl Keyed {
    /// A map's value for a key, or its default.
    #[inline]
    pub fn apply(&self, cx: &mut Context, key: &Value) -> Result<Value> {
        match (self.get(cx, key)?, &self.default) {
            (Some(value), _) => Ok(value),
            (None, Some(default)) => default.apply(cx, [key]),
            (None, None) => Err(key_not_found(cx, key)),
        }
    }

    /// The class whose name it prints under.
    fn general_name(&self) -> &'static str {
        macro_rules! both {
            ($stem:literal) => {
                if self.role == Role::Map { concat!($stem, "Map") } else { concat!($stem, "Set") }
            };
        }
        let is_sorted = matches!(self.store, Store::Sorted(_) | Store::MutableSorted(_));
        match &self.store {
            _ if self.face == Face::Java && is_sorted => both!("java.util.Tree"),
            _ if self.face == Face::Java && matches!(self.layout(), Layout::Linked) => both!("java.util.LinkedHash"),
            _ if self.face == Face::Java => both!("java.util.Hash"),
            _ if matches!(self.face, Face::Wrapper | Face::WrappersKeys) => both!("scala.collection."),
            Store::Bits(_) => "scala.collection.BitSet",
            Store::MutableSorted(_) if self.role == Role::Keys => both!("scala.collection.Sorted"),
            _ if self.default.is_some() && is_sorted => both!("scala.collection.Sorted"),
            _ if self.role == Role::Keys && is_sorted => both!("scala.collection.immutable.Tree"),
            _ if self.role == Role::Keys || self.default.is_some() => {
                both!("scala.collection.")
            }
            Store::Few(_) => both!("scala.collection.immutable."),
            Store::Trie(..) => both!("scala.collection.immutable.Hash"),
            Store::Listed(..) => both!("scala.collection.immutable.List"),
            Store::Sorted(_) => both!("scala.collection.immutable.Tree"),
            Store::Chains(chains) if chains.order == Order::Insertion => both!("scala.collection.mutable.LinkedHash"),
            Store::Chains(_) => both!("scala.collection.mutable.Hash"),
            Store::MutableSorted(_) => both!("scala.collection.mutable.Tree"),
        }
    }

    /// Whether it is the `keySet` of a map, and arrives in a task as an ordinary set.
    fn is_sent_as_set(&self) -> bool {
        self.role == Role::Keys && self.face != Face::Java
    }

    /// That of what arrives when it is sent.
    fn sent_blueprint(&self) -> Blueprint {
        match &self.store {
            _ if self.is_sent_as_set() => Keyed::new(Role::Set, &self.derived_layout()).blueprint(),
            Store::Chains(chains) => {
                let buckets = chains.buckets_when_sent(self.role == Role::Set);
                Blueprint { frame: Frame::Chains(chains.order, buckets), ..self.blueprint() }
            }
            _ => self.blueprint(),
        }
    }

    pub fn blueprint(&self) -> Blueprint {
        let frame = match &self.store {
            Store::Few(_) => Frame::Few,
            Store::Trie(..) => Frame::Trie,
            Store::Listed(..) => Frame::Listed,
            Store::Sorted(_) => Frame::Sorted,
            Store::MutableSorted(_) => Frame::MutableSorted,
            Store::Bits(bits) => Frame::Bits { is_mutable: bits.is_mutable },
            Store::Chains(chains) => Frame::Chains(chains.order, chains.buckets()),
        };
        Blueprint { role: self.role, face: self.face, changes: self.changes, is_java: self.is_javas(), frame }
    }
}

/// All of a map or set but its parts.
#[derive(Clone, Copy, PartialEq)]
pub struct Blueprint {
    role: Role,
    face: Face,
    changes: Changes,
    is_java: bool,
    frame: Frame,
}

#[derive(Clone, Copy, PartialEq)]
enum Frame {
    Few,
    Trie,
    Listed,
    Sorted,
    MutableSorted,
    Bits {
        is_mutable: bool,
    },
    /// The order of iteration depends on the number of buckets.
    Chains(Order, usize),
}

impl Blueprint {
    /// The parts are keys and values in turn, then the ordering and the default.
    pub fn build(self, cx: &mut Context, mut parts: Vec<Value>) -> Result<Value> {
        let default = parts.pop().filter(|default| !default.is_null() && self.role != Role::Set);
        let ordering = parts.pop().unwrap_or_default();
        let empty = |layout| Keyed::new(self.role, &layout).store;
        let store = match self.frame {
            Frame::Few => empty(Layout::Plain),
            Frame::Trie => empty(Layout::Hashed),
            Frame::Bits { is_mutable } => empty(Layout::bits(is_mutable)),
            Frame::Listed => empty(Layout::Listed),
            Frame::Sorted => empty(Layout::Sorted(ordering)),
            Frame::MutableSorted => Store::MutableSorted(MutableSorted::new(Sorted::new(&ordering), self.is_java)),
            Frame::Chains(order, buckets) => Store::Chains(Arc::new(Chains::new(order, self.is_java, buckets))),
        };
        let mut keyed = Keyed { role: Role::Map, face: self.face, changes: Changes::All, default, store };
        let mut parts = parts.into_iter();
        while let Some(entry) = parts.next().zip(parts.next()) {
            keyed.insert(cx, entry)?;
        }
        Ok(Keyed { role: self.role, changes: self.changes, ..keyed }.into())
    }
}

impl Trace for Keyed {
    fn trace(&self, graph: &mut Graph) {
        let (first, second): (&dyn Trace, &dyn Trace) = match &self.store {
            Store::Few(entries) => (entries, &()),
            Store::Trie(trie, index) => (trie, index),
            Store::Listed(places, entries) => (places, entries),
            Store::Sorted(sorted) => (sorted, &()),
            Store::Chains(chains) => (chains, &()),
            Store::MutableSorted(sorted) => (sorted, &()),
            Store::Bits(_) => (&(), &()),
        };
        [first, second, &self.default].into_iter().for_each(|part| part.trace(graph));
    }
}

impl Container for Keyed {
    fn all(&self, test: &mut dyn FnMut(&Value) -> bool) -> bool {
        let mut passes = |part: &Value| part.identity().is_none() || test(part);
        self.default.iter().all(&mut passes)
            && match &self.store {
                Store::Chains(chains) => chains.all(|(key, value)| passes(key) && passes(value)),
                _ => self.fixed_entries().all(|(key, value)| passes(key) && passes(value)),
            }
    }

    fn prefetch(&self, depth: Depth) {
        match (&self.store, depth) {
            (Store::Few(entries), Depth::First) => prefetch_start(&entries[..]),
            (Store::Trie(trie, _), _) => trie.prefetch(depth),
            (Store::Chains(chains), Depth::First) => prefetch_start(&**chains),
            (Store::Chains(chains), Depth::Second) => chains.prefetch(),
            _ => {}
        }
    }

    fn as_mutable(&self) -> Option<&dyn MutableContainer> {
        self.is_mutable().then_some(self)
    }
}

impl MutableContainer for Keyed {
    fn is_aliased(&self) -> bool {
        !matches!(&self.store, Store::Chains(chains) if Arc::strong_count(chains) == 1)
    }

    fn separate(&self) -> Value {
        Keyed { store: self.store.separate(), default: self.default.clone(), ..*self }.into()
    }

    fn content(&self) -> Option<usize> {
        match &self.store {
            // The keys of a map are sent as a set of their own.
            _ if self.role == Role::Keys => None,
            Store::Chains(chains) => Some(Arc::as_ptr(chains) as usize),
            Store::MutableSorted(sorted) => Some(Arc::as_ptr(sorted) as usize),
            Store::Bits(bits) => Some(Arc::as_ptr(&bits.words) as usize),
            _ => None,
        }
    }

    fn joined_to(&self, other: &Value) -> Option<Value> {
        let store = other.as_native::<Keyed>()?.store.clone();
        Some(Keyed { store, default: self.default.clone(), ..*self }.into())
    }
}

impl Native for Keyed {
    fn class_name(&self) -> &str {
        macro_rules! by_size {
            ($name:literal) => {
                by_size!($name: concat!("Empty", $name, "$"), concat!($name, 1), concat!($name, 2), concat!($name, 3), concat!($name, 4))
            };
            ($name:literal: $($inner:expr),*) => { [$(concat!("scala.collection.immutable.", $name, "$", $inner)),*] };
        }
        match self.general_name() {
            _ if self.enumeration().is_some() => "scala.Enumeration$ValueSet",
            "scala.collection.immutable.Map" => by_size!("Map")[self.len()],
            "scala.collection.immutable.Set" => by_size!("Set")[self.len()],
            "scala.collection.BitSet" if let Store::Bits(bits) = &self.store => bits.class_name(),
            name => name,
        }
    }

    fn show(&self, cx: &mut Context) -> Result<Option<String>> {
        let name = match self.enumeration() {
            Some(owner) => format!("{}.ValueSet(", owner.simple_name()),
            None => format!("{}(", self.general_name().rsplit('.').next().unwrap_or_default()),
        };
        let (start, arrow, end) = match (self.face, self.role) {
            (Face::Java, Role::Map) => ("{", "=", "}"),
            (Face::Java, _) => ("[", "", "]"),
            _ => (name.as_str(), " -> ", ")"),
        };
        let mut elements = Vec::new();
        for (key, value) in self.entries() {
            let is_map = self.role == Role::Map;
            elements.push(if is_map { contract::show(cx, [key, value], ["", arrow, ""])?.into() } else { key });
        }
        contract::show(cx, elements, [start, ", ", end]).map(Some)
    }

    fn equals(&self, cx: &mut Context, other: &Value) -> Result<bool> {
        let sort = |keyed: &Keyed| (keyed.role == Role::Map, keyed.face == Face::Java, keyed.len());
        let Some(other) = other.as_native::<Keyed>() else { return Ok(false) };
        if sort(other) != sort(self) {
            return Ok(false);
        }
        for (key, value) in self.entries() {
            let is_there = match self.role {
                Role::Map => other.get(cx, &key)?.map_or(Ok(false), |theirs| value.equals(cx, &theirs))?,
                _ => other.contains(cx, &key)?,
            };
            if !is_there {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn hash(&self, cx: &mut Context) -> Result<Option<i32>> {
        let is_map = self.role == Role::Map;
        if self.face != Face::Java {
            return contract::unordered_hash(cx, if is_map { "Map" } else { "Set" }, &self.elements()).map(Some);
        }
        let add = |sum: i32, (key, value): (Value, Value)| {
            Ok(sum.wrapping_add(key.hash_code(cx)? ^ if is_map { value.hash_code(cx)? } else { 0 }))
        };
        self.entries().into_iter().try_fold(0, add).map(Some)
    }

    fn iterate(&self, _: &mut Context, this: &Value) -> Result<Option<Box<dyn Pull>>> {
        Ok(Some(match self.role {
            Role::Map => Walk::of(this, self, |_, entry| entry.into()),
            Role::Set | Role::Keys => Walk::of(this, self, |_, (key, _)| key),
            Role::Entries => Walk::of(this, self, |map, entry| map.element_of(&entry)),
        }))
    }

    fn shipping(&self) -> Shipping {
        match self.role {
            Role::Entries => Shipping::Refused,
            Role::Keys if self.is_javas() && self.face != Face::WrappersKeys => Shipping::Refused,
            _ => Shipping::Copied,
        }
    }

    fn invoke(&self, cx: &mut Context, _: &Value, name: &str, args: &[Value]) -> Result<Option<Value>> {
        Ok(match (name, args) {
            ("apply", [key]) if self.role == Role::Map => Some(self.apply(cx, key)?),
            ("apply" | "isDefinedAt", [key]) => Some(self.contains(cx, key)?.into()),
            _ => None,
        })
    }

    fn as_container(&self) -> Option<&dyn Container> {
        // The sorted ones hold an ordering too.
        let is_sorted = matches!(self.store, Store::Sorted(_) | Store::MutableSorted(_));
        let is_resized =
            matches!(&self.store, Store::Chains(it) if it.buckets() != it.buckets_when_sent(self.role == Role::Set));
        (!is_sorted && !is_resized && !self.is_sent_as_set() && self.shipping() == Shipping::Copied).then_some(self)
    }

    fn trace(&self, graph: &mut Graph) {
        Trace::trace(self, graph);
    }

    fn structure(&self) -> Option<Structure> {
        let mut parts = self.map_entries(|entry| <[Value; 2]>::from(entry.clone())).into_flattened();
        parts.push(match self.layout() {
            Layout::Sorted(ordering) | Layout::MutableSorted(ordering) => ordering,
            _ => Value::NULL,
        });
        parts.push(self.default.clone().unwrap_or_default());
        let rebuild = |cx: &mut Context, like: &Value, parts| like.get::<&Keyed>(cx)?.sent_blueprint().build(cx, parts);
        Some(Structure { parts, mutable: self.is_mutable() || self.is_sent_as_set(), rebuild })
    }
}

/// The `values` of a mutable map, which follow its later changes.
pub struct LiveValues(pub Keyed);

impl Native for LiveValues {
    fn class_name(&self) -> &str {
        if self.0.face == Face::Java { "java.util.AbstractCollection" } else { "scala.collection.Iterable" }
    }

    fn show(&self, cx: &mut Context) -> Result<Option<String>> {
        let frame = if self.0.face == Face::Java { ["[", ", ", "]"] } else { ["Iterable(", ", ", ")"] };
        contract::show(cx, self.0.values(), frame).map(Some)
    }

    fn iterate(&self, _: &mut Context, this: &Value) -> Result<Option<Box<dyn Pull>>> {
        Ok(Some(Walk::of(this, &self.0, |_, (_, value)| value)))
    }

    fn trace(&self, graph: &mut Graph) {
        Trace::trace(&self.0, graph);
    }

    fn shipping(&self) -> Shipping {
        if self.0.face == Face::Scala { Shipping::Copied } else { Shipping::Refused }
    }

    fn structure(&self) -> Option<Structure> {
        Some(super::sequence::sent_as_list(self.0.values()))
    }
}
