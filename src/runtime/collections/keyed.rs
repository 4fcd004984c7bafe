//! Every map and set. A set is a map whose values are ignored.

use std::sync::Arc;

use super::bits::{Bits, Words, require_bit};
use super::chains::{Chains, Order, buckets_for};
use super::index::Index;
use super::mutable_sorted::MutableSorted;
use super::sorted::Sorted;
use super::trie::Trie;
use super::{Changes, scan};
use crate::runtime::exception::UNSUPPORTED;
use crate::runtime::{Context, Result, Value};

pub type Entry = (Value, Value);

/// Up to this size, a plain map or set keeps the order of insertion.
const FEW: usize = 4;

const FIRST_BUCKETS: usize = 16;

/// Which map or set to make. The sorted ones carry their `Ordering`.
#[derive(Clone, Debug)]
pub enum Layout {
    /// `Map` or `Set`, which becomes `Hashed` as it grows.
    Plain,
    Hashed,
    /// `ListMap` or `ListSet`.
    Listed,
    Sorted(Value),
    Mutable,
    Linked,
    MutableSorted(Value),
    /// A mutable one in the order of `java.util.HashMap`.
    Java,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Map,
    Set,
    /// The `keySet` of a map.
    Keys,
    /// The `entrySet` of a Java map. Its store is the map's, and its elements are made as they are read.
    Entries,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Face {
    Scala,
    Java,
    /// A Java collection after `asScala`.
    Wrapper,
    /// The `keySet` of such a map or of a view, which knows nothing of its kind.
    WrappersKeys,
}

/// Clones of a mutable one change together; [`Keyed::duplicate`] makes a separate one.
#[derive(Clone)]
pub struct Keyed {
    pub role: Role,
    pub face: Face,
    pub changes: Changes,
    /// The function that `apply` calls for a missing key. The keys of such a map keep it too, since they are of another
    /// kind than those of a plain one.
    pub default: Option<Value>,
    pub(super) store: Store,
}

#[derive(Clone)]
pub(super) enum Store {
    Few(Vec<Entry>),
    Trie(Trie, Index),
    /// The place of each key among the entries.
    Listed(Trie, Arc<Vec<Entry>>),
    Sorted(Sorted),
    Chains(Arc<Chains>),
    MutableSorted(Arc<MutableSorted>),
    Bits(Bits),
}

impl Store {
    /// One that does not change with this one.
    pub fn separate(&self) -> Store {
        match self {
            Store::Chains(chains) => Store::Chains(Arc::new(chains.duplicate())),
            Store::MutableSorted(sorted) => Store::MutableSorted(MutableSorted::new(sorted.now(), sorted.is_java)),
            Store::Bits(bits) if bits.is_mutable => Store::Bits(bits.separate()),
            immutable => immutable.clone(),
        }
    }
}

impl Keyed {
    pub fn new(role: Role, layout: &Layout) -> Keyed {
        let chains = |order| Store::Chains(Arc::new(Chains::new(order, order == Order::Java, FIRST_BUCKETS)));
        let store = match layout {
            Layout::Plain => Store::Few(Vec::new()),
            _ if layout.is_bits() => {
                Store::Bits(Bits::of(Words::default(), matches!(layout, Layout::MutableSorted(_))))
            }
            Layout::Hashed => Store::Trie(Trie::default(), Index::default()),
            Layout::Listed => Store::Listed(Trie::default(), Arc::default()),
            Layout::Sorted(ordering) => Store::Sorted(Sorted::new(ordering)),
            Layout::Mutable => chains(Order::Scala),
            Layout::Linked => chains(Order::Insertion),
            Layout::Java => chains(Order::Java),
            Layout::MutableSorted(ordering) => Store::MutableSorted(MutableSorted::new(Sorted::new(ordering), false)),
        };
        Keyed { role, face: Face::Scala, changes: Changes::All, default: None, store }
    }

    /// The capacity of a Java hash table decides its order.
    pub fn java(role: Role, layout: &Layout, capacity: i32) -> Keyed {
        let mut keyed = Keyed::new(role, layout).seen_as(role, Face::Java);
        let buckets = (capacity.clamp(1, 1 << 24) as usize).next_power_of_two();
        keyed.store = match keyed.store {
            Store::Chains(chains) => Store::Chains(Arc::new(Chains::new(chains.order, true, buckets))),
            Store::MutableSorted(sorted) => Store::MutableSorted(MutableSorted::new(sorted.now(), true)),
            immutable => immutable,
        };
        keyed
    }

    /// As a companion's `from` makes it, which sizes a mutable table for its elements.
    pub fn from(cx: &mut Context, role: Role, layout: &Layout, elements: &Value) -> Result<Keyed> {
        let mut keyed = Keyed::new(role, layout);
        if let (Layout::Mutable, Some(len @ 1..)) = (layout, super::advertised_len(elements)) {
            keyed.store = Store::Chains(Arc::new(Chains::new(Order::Scala, false, buckets_for(len))));
        }
        if keyed.is_bits() {
            return super::elements(cx, elements).and_then(|all| keyed.with_all(cx, all));
        }
        keyed.insert_all(cx, elements)?;
        Ok(keyed)
    }

    /// The layout of what `filter` gives.
    pub fn derived_layout(&self) -> Layout {
        match self.face {
            Face::Wrapper => Layout::Mutable,
            Face::WrappersKeys => Layout::Plain,
            _ => self.layout(),
        }
    }

    pub fn layout(&self) -> Layout {
        match &self.store {
            _ if self.role == Role::Entries => Layout::Plain,
            Store::Bits(bits) => Layout::bits(bits.is_mutable),
            Store::Sorted(sorted) => Layout::Sorted(sorted.ordering.clone()),
            Store::MutableSorted(sorted) if self.role == Role::Keys => Layout::Sorted(sorted.lock().ordering.clone()),
            Store::MutableSorted(sorted) => Layout::MutableSorted(sorted.lock().ordering.clone()),
            Store::Chains(chains) if chains.order == Order::Insertion => Layout::Linked,
            _ if self.role == Role::Keys => Layout::Plain,
            Store::Few(_) => Layout::Plain,
            Store::Trie(..) => Layout::Hashed,
            Store::Listed(..) => Layout::Listed,
            Store::Chains(_) => Layout::Mutable,
        }
    }

    pub fn is_mutable(&self) -> bool {
        matches!(self.store, Store::Chains(_) | Store::MutableSorted(_) | Store::Bits(Bits { is_mutable: true, .. }))
    }

    /// Whether it is one of Java's own, and not a Scala one after `asJava`.
    pub fn is_javas(&self) -> bool {
        match &self.store {
            Store::Chains(chains) => chains.is_java,
            Store::MutableSorted(sorted) => sorted.is_java,
            _ => false,
        }
    }

    /// Whether it is the `keySet` of an immutable hashed map, which `+`, `-` and `filter` keep as one.
    pub fn is_of_hashed_keys(&self) -> bool {
        self.role == Role::Keys && matches!(self.store, Store::Trie(..)) && self.default.is_none()
    }

    /// Whether `toMap` or `toSet` gives it as it is.
    pub(super) fn is_own_immutable(&self, wanted: Role) -> bool {
        let is_unsorted = matches!(self.store, Store::Few(_) | Store::Trie(..) | Store::Listed(..));
        let is_plain =
            self.face == Face::Scala && (self.default.is_none() || self.role == Role::Keys) && !self.is_empty();
        is_unsorted && is_plain && (self.role == Role::Map) == (wanted == Role::Map)
    }

    /// Whether Scala's has no `knownSize`.
    pub(super) fn hides_len(&self) -> bool {
        match self.store {
            Store::Listed(..) => !self.is_empty(),
            Store::Sorted(_) if self.role != Role::Map => true,
            Store::Bits(_) => true,
            _ => self.default.is_some() && !self.is_mutable(),
        }
    }

    pub(super) fn fit(&self) {
        if let Store::Chains(chains) = &self.store {
            chains.fit(0);
        }
    }

    pub fn len(&self) -> usize {
        match &self.store {
            Store::Few(entries) => entries.len(),
            Store::Trie(trie, _) | Store::Listed(trie, _) => trie.len(),
            Store::Sorted(sorted) => sorted.entries.len(),
            Store::Chains(chains) => chains.len(),
            Store::MutableSorted(sorted) => sorted.lock().entries.len(),
            Store::Bits(bits) => bits.words.lock().len,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn get(&self, cx: &mut Context, key: &Value) -> Result<Option<Value>> {
        match &self.store {
            Store::Trie(trie, index) => Ok(index.get(cx, trie, key)?.cloned()),
            Store::Chains(chains) => chains.get(cx, key),
            Store::Few(entries) => Ok(position(cx, entries, key)?.map(|index| entries[index].1.clone())),
            _ => self.get_uncommon(cx, key),
        }
    }

    fn get_uncommon(&self, cx: &mut Context, key: &Value) -> Result<Option<Value>> {
        if let Store::Sorted(sorted) = &self.store {
            return Ok(sorted.search(cx, key)?.1);
        }
        Ok(match (&self.store, self.sorted()) {
            (_, Some(sorted)) => sorted.search(cx, key)?.1,
            (Store::Bits(bits), _) => bits.words.lock().has(key).then_some(Value::UNIT),
            (Store::Listed(places, entries), _) => place(cx, places, key)?.map(|index| entries[index].1.clone()),
            _ => None,
        })
    }

    pub fn contains(&self, cx: &mut Context, key: &Value) -> Result<bool> {
        Ok(if self.role == Role::Entries { self.key_of_entry(cx, key)? } else { self.get(cx, key)? }.is_some())
    }

    /// One that can be changed without changing this one. It costs O(1) unless this is a mutable hash table.
    pub fn duplicate(&self, cx: &mut Context) -> Result<Keyed> {
        let store = match &self.store {
            _ if self.is_of_hashed_keys() => return Ok(self.clone()),
            _ if matches!(self.role, Role::Keys | Role::Entries) => return self.rebuilt(cx),
            Store::Few(entries) => {
                let mut roomy = Vec::with_capacity(FEW);
                roomy.extend_from_slice(entries);
                Store::Few(roomy)
            }
            other => other.separate(),
        };
        if let Store::Chains(chains) = &store {
            chains.fit(FIRST_BUCKETS);
        }
        Ok(Keyed { store, changes: Changes::All, default: self.default.clone(), ..*self })
    }

    /// An ordinary map or set of the same elements.
    pub fn rebuilt(&self, cx: &mut Context) -> Result<Keyed> {
        let role = if self.role == Role::Map { Role::Map } else { Role::Set };
        Keyed::new(role, &self.derived_layout()).with_all(cx, self.elements())
    }

    /// A copy with one more entry, or with a key's value replaced.
    #[inline(always)]
    pub fn with(&self, cx: &mut Context, key: &Value, value: &Value) -> Result<Value> {
        if let (Store::Few(entries), Role::Map | Role::Set) = (&self.store, self.role) {
            let place = position(cx, entries, key)?;
            if place.is_some() || entries.len() < FEW {
                let mut copy = Vec::with_capacity(entries.len() + usize::from(place.is_none()));
                let value_at = |index, own: &Value| if Some(index) == place { value.clone() } else { own.clone() };
                copy.extend(entries.iter().enumerate().map(|(index, (key, own))| (key.clone(), value_at(index, own))));
                copy.extend(place.is_none().then(|| (key.clone(), value.clone())));
                return Ok(Keyed { store: Store::Few(copy), default: self.default.clone(), ..*self }.into());
            }
        }
        let mut copy = self.duplicate(cx)?;
        copy.insert(cx, (key.clone(), value.clone()))?;
        Ok(copy.into())
    }

    #[inline(always)]
    pub fn insert(&mut self, cx: &mut Context, entry: Entry) -> Result<()> {
        match &mut self.store {
            Store::Few(entries) if entries.len() < FEW => match position(cx, entries, &entry.0)? {
                Some(index) => entries[index].1 = entry.1,
                None => entries.push(entry),
            },
            Store::Trie(trie, index) => {
                *index = Index::default();
                trie.insert(cx, entry)?;
            }
            _ => self.insert_uncommon(cx, entry)?,
        }
        Ok(())
    }

    fn insert_uncommon(&mut self, cx: &mut Context, entry: Entry) -> Result<()> {
        match &mut self.store {
            Store::Few(entries) => match position(cx, entries, &entry.0)? {
                Some(index) => entries[index].1 = entry.1,
                None => {
                    let mut trie = Trie::default();
                    entries.drain(..).chain([entry]).try_for_each(|entry| trie.insert(cx, entry))?;
                    self.store = Store::Trie(trie, Index::default());
                }
            },
            Store::Trie(trie, _) => trie.insert(cx, entry)?,
            Store::Listed(places, entries) => match place(cx, places, &entry.0)? {
                Some(index) => Arc::make_mut(entries)[index].1 = entry.1,
                None => {
                    places.insert(cx, (entry.0.clone(), (entries.len() as i32).into()))?;
                    Arc::make_mut(entries).push(entry);
                }
            },
            Store::Sorted(sorted) => {
                let (index, old) = sorted.search(cx, &entry.0)?;
                sorted.store(index, old.is_some(), entry);
            }
            Store::Bits(bits) => bits.change(cx, &entry.0, true)?,
            Store::Chains(_) | Store::MutableSorted(_) => drop(self.put(cx, entry)?),
        }
        Ok(())
    }

    /// The entry for an element: a pair, or for a set anything.
    #[inline(always)]
    pub fn entry(&self, cx: &Context, element: &Value) -> Result<Entry> {
        let (key, value) = if self.role == Role::Map { element.get(cx)? } else { (element, const { &Value::UNIT }) };
        Ok((key.clone(), value.clone()))
    }

    pub fn with_all(mut self, cx: &mut Context, elements: Vec<Value>) -> Result<Keyed> {
        if self.is_bits() {
            elements.iter().try_for_each(|element| require_bit(cx, element, true))?;
        }
        for element in elements {
            cx.poll()?;
            self.insert(cx, self.entry(cx, &element)?)?;
        }
        Ok(self)
    }

    pub fn insert_all(&mut self, cx: &mut Context, elements: &Value) -> Result<()> {
        if let (Store::Chains(chains), Some(len)) = (&self.store, super::advertised_len(elements)) {
            chains.expect(len);
        }
        scan(cx, elements, |cx, element| self.insert(cx, self.entry(cx, element)?).map(|()| true)).map(drop)
    }

    pub fn delete(&mut self, cx: &mut Context, key: &Value) -> Result<()> {
        match &mut self.store {
            Store::Few(entries) => drop(position(cx, entries, key)?.map(|index| entries.remove(index))),
            Store::Trie(trie, index) => {
                *index = Index::default();
                trie.remove(cx, key)?;
            }
            Store::Listed(places, entries) => {
                let Some(index) = place(cx, places, key)? else { return Ok(()) };
                places.remove(cx, key)?;
                Arc::make_mut(entries).remove(index);
                for (index, (key, _)) in entries.iter().enumerate().skip(index) {
                    places.insert(cx, (key.clone(), (index as i32).into()))?;
                }
            }
            Store::Sorted(sorted) => {
                let (index, old) = sorted.search(cx, key)?;
                old.and_then(|_| sorted.entries.remove(index));
            }
            Store::Bits(bits) => bits.change(cx, key, false)?,
            Store::Chains(_) | Store::MutableSorted(_) => drop(self.remove(cx, key)?),
        }
        Ok(())
    }

    /// Changes a mutable one in place, and gives the value that the key had. So does `remove`.
    #[inline(always)]
    pub fn put(&self, cx: &mut Context, entry: Entry) -> Result<Option<Value>> {
        self.changes.require(cx, Changes::All)?;
        match &self.store {
            _ if matches!(self.role, Role::Keys | Role::Entries) => Err(UNSUPPORTED.throw(cx, Value::NULL)),
            Store::Chains(chains) => chains.put(cx, entry),
            Store::MutableSorted(sorted) => sorted.put(cx, entry),
            Store::Bits(bits) if bits.is_mutable => Ok(bits.set(cx, &entry.0, true)?.then_some(Value::UNIT)),
            _ => Err(UNSUPPORTED.throw(cx, Value::NULL)),
        }
    }

    /// As [`Keyed::put`], for the methods of a Java map that take a function.
    pub fn put_computed(&self, cx: &mut Context, entry: Entry) -> Result<Option<Value>> {
        match &self.store {
            Store::Chains(chains) if chains.order == Order::Java && self.changes == Changes::All => {
                chains.put_computed(cx, entry)
            }
            _ => self.put(cx, entry),
        }
    }

    /// As [`Keyed::put`], for a key that is there. A plain hash map does not grow for it, and so keeps its order.
    pub fn overwrite(&self, cx: &mut Context, entry: Entry) -> Result<()> {
        match &self.store {
            Store::Chains(chains) if self.face == Face::Scala && self.default.is_none() => chains.overwrite(cx, entry),
            _ => self.put(cx, entry).map(drop),
        }
    }

    pub fn remove(&self, cx: &mut Context, key: &Value) -> Result<Option<Value>> {
        self.changes.require(cx, Changes::All)?;
        match &self.store {
            _ if self.role == Role::Entries => match self.key_of_entry(cx, key)? {
                Some(key) => self.seen_as(Role::Map, self.face).remove(cx, &key),
                None => Ok(None),
            },
            Store::Chains(chains) => chains.remove(cx, key),
            Store::MutableSorted(sorted) => sorted.remove(cx, key),
            Store::Bits(bits) if bits.is_mutable => Ok(bits.set(cx, key, false)?.then_some(Value::UNIT)),
            _ => Err(UNSUPPORTED.throw(cx, Value::NULL)),
        }
    }

    pub fn clear(&self, cx: &Context) -> Result<()> {
        self.changes.require(cx, Changes::All)?;
        match &self.store {
            Store::Chains(chains) => chains.clear(),
            Store::MutableSorted(sorted) => sorted.clear(),
            Store::Bits(bits) if bits.is_mutable => bits.words.lock().clear(),
            _ => return Err(UNSUPPORTED.throw(cx, Value::NULL)),
        }
        Ok(())
    }

    /// The same entries, changing together, in another role or under another face.
    pub fn seen_as(&self, role: Role, face: Face) -> Keyed {
        Keyed { role, face, changes: self.changes, default: None, store: self.store.clone() }
    }

    pub fn allowing(&self, changes: Changes) -> Keyed {
        Keyed { changes, ..self.clone() }
    }

    pub fn with_default(&self, default: Option<Value>) -> Keyed {
        Keyed { default, ..self.clone() }
    }
}

#[inline(always)]
fn position(cx: &mut Context, entries: &[Entry], key: &Value) -> Result<Option<usize>> {
    for (index, entry) in entries.iter().enumerate() {
        if key.equals(cx, &entry.0)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

fn place(cx: &mut Context, places: &Trie, key: &Value) -> Result<Option<usize>> {
    Ok(places.get(cx, key)?.map(|place| place.bits as usize))
}
