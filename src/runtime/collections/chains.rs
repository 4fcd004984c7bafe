//! The mutable hash map: chained buckets that grow and are walked as Scala's and Java's are.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering};

use super::Entry;
use super::java_entry::Edits;
use crate::runtime::lock::{Guard, Lock};
use crate::runtime::prefetch::prefetch_start;
use crate::runtime::{Context, Graph, Instance, Result, Trace, Value};

const END: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// By bucket, then by hash.
    Scala,
    /// By bucket, then by arrival.
    Java,
    Insertion,
}

pub struct Chains {
    pub order: Order,
    /// Whether keys are compared by `equals`, as Java's maps do it, and not by `==`.
    pub is_java: bool,
    table: Lock<Table>,
    /// A copy that is read without the lock, made once threads have met there, as they do at a broadcast map.
    shared: OnceLock<Box<Table>>,
    /// Whether nothing has changed since the copy was made.
    is_shared: AtomicBool,
    /// Counts changes.
    version: AtomicUsize,
    /// Counts those that took keys away.
    removals: AtomicU32,
}

#[derive(Clone)]
struct Table {
    buckets: Vec<u32>,
    /// In order of arrival, if that is the order. A removed one stays, empty, until half of them are.
    nodes: Vec<Node>,
    len: usize,
    /// No earlier bucket, or in insertion order no earlier node, is in use.
    first: usize,
    arrivals: Arrivals,
}

/// Numbers the nodes as they arrived, in insertion order, so that a loop keeps its place when removed ones are dropped.
#[derive(Clone, Default)]
struct Arrivals {
    /// The numbers of the first nodes, which were there when some were last dropped.
    kept: Vec<usize>,
    dropped: usize,
}

impl Arrivals {
    fn number_of(&self, index: usize) -> usize {
        self.kept.get(index).copied().unwrap_or(index + self.dropped)
    }

    /// The first node that did not arrive before this number.
    fn index_of(&self, number: usize) -> usize {
        self.kept.partition_point(|kept| *kept < number).max(number.saturating_sub(self.dropped))
    }

    fn drop_removed(&mut self, nodes: &[Node]) {
        let kept: Vec<_> =
            (0..nodes.len()).filter(|at| nodes[*at].entry.is_some()).map(|at| self.number_of(at)).collect();
        *self = Arrivals { dropped: self.dropped + nodes.len() - kept.len(), kept };
    }
}

#[derive(Clone)]
struct Node {
    hash: i32,
    next: u32,
    entry: Option<Entry>,
}

/// Scala's number of buckets for a collection whose size is known beforehand.
pub fn buckets_for(len: usize) -> usize {
    ((len + 1) * 4 / 3).max(8).next_power_of_two()
}

/// To Java, numbers of different types are never equal, and NaN equals itself.
#[inline(always)]
fn is_same_key(cx: &mut Context, is_java: bool, key: &Value, other: &Value) -> Result<bool> {
    if is_java { key.java_equals(cx, other) } else { key.equals(cx, other) }
}

impl Chains {
    pub fn new(order: Order, is_java: bool, buckets: usize) -> Chains {
        Chains::of(
            order,
            is_java,
            Table { buckets: vec![END; buckets], nodes: Vec::new(), len: 0, first: 0, arrivals: Arrivals::default() },
        )
    }

    fn of(order: Order, is_java: bool, table: Table) -> Chains {
        Chains {
            order,
            is_java,
            table: Lock::new(table),
            shared: OnceLock::new(),
            is_shared: AtomicBool::new(false),
            version: AtomicUsize::new(0),
            removals: AtomicU32::new(0),
        }
    }

    /// Under the lock.
    #[inline]
    fn note_change(&self) {
        self.is_shared.store(false, Ordering::Release);
        self.version.store(self.version() + 1, Ordering::Relaxed);
    }

    #[inline]
    fn note_removal(&self) {
        self.note_change();
        self.removals.store(self.edits().removals.wrapping_add(1), Ordering::Relaxed);
    }

    #[inline]
    pub fn version(&self) -> usize {
        self.version.load(Ordering::Relaxed)
    }

    pub fn edits(&self) -> Edits {
        Edits { all: self.version(), removals: self.removals.load(Ordering::Relaxed) }
    }

    pub fn duplicate(&self) -> Chains {
        Chains::of(self.order, self.is_java, self.table.lock().clone())
    }

    pub fn len(&self) -> usize {
        self.table.lock().len
    }

    pub fn prefetch(&self) {
        if let Some(table) = self.table.try_lock() {
            prefetch_start(&table.buckets[..]);
            prefetch_start(&table.nodes[..]);
        }
    }

    pub fn buckets(&self) -> usize {
        self.table.lock().buckets.len()
    }

    /// How many it has once it has been serialised and read. Java sizes the new table by its entries.
    pub fn buckets_when_sent(&self, is_set: bool) -> usize {
        let len = self.len();
        match self.order {
            Order::Java if is_set => (len * 4).div_ceil(3).next_power_of_two(),
            Order::Java => (len * 4 / 3 + 1).max(16).next_power_of_two(),
            _ => self.buckets(),
        }
    }

    /// Gives one in Scala's order the buckets that suit its size, and at least so many.
    pub fn fit(&self, fewest: usize) {
        let mut table = self.table.lock();
        let buckets = buckets_for(table.len).max(fewest);
        if self.order == Order::Scala && table.len > 0 && buckets != table.buckets.len() {
            table.relink(self.order, buckets);
        }
    }

    /// Makes room as Scala does before it adds a collection of known size.
    pub fn expect(&self, len: usize) {
        let mut table = self.table.lock();
        if self.order == Order::Scala && buckets_for(len) > table.buckets.len() {
            table.relink(self.order, buckets_for(len));
        }
    }

    #[inline]
    fn hash(&self, cx: &mut Context, key: &Value) -> Result<i32> {
        let hash = if self.is_java { key.hash_code(cx)? } else { key.hash(cx)? };
        Ok(hash ^ (hash as u32 >> 16) as i32)
    }

    /// Locks the table, and gives the key's hash and its node.
    #[inline(always)]
    fn find(&self, cx: &mut Context, key: &Value) -> Result<(Guard<'_, Table>, i32, Option<usize>)> {
        let hash = self.hash(cx, key)?;
        let simple = |value: &Value| value.identity().is_none() || value.as_str().is_some();
        let is_plain =
            |it: Instance| it.class().is_plain() && it.frozen_fields().is_some_and(|all| all.iter().all(simple));
        let stored = match simple(key) || key.as_instance().is_some_and(is_plain) {
            true => None,
            false => Some(self.stored_as(cx, key, hash)?),
        };
        let table = self.table.lock();
        let found = match stored {
            Some(stored) => table.candidates(hash).find(|(_, theirs)| theirs.same(&stored)).map(|(index, _)| index),
            None => table.find(cx, self.is_java, key, hash)?,
        };
        Ok((table, hash, found))
    }

    /// The equal key in the table, or else the key itself. Its `equals` may be the program's, which must not run under the lock.
    fn stored_as(&self, cx: &mut Context, key: &Value, hash: i32) -> Result<Value> {
        let mut tried = 0;
        loop {
            let candidate = self.table.lock().candidates(hash).nth(tried).map(|(_, theirs)| theirs.clone());
            match candidate {
                Some(theirs) if !is_same_key(cx, self.is_java, key, &theirs)? => tried += 1,
                stored => return Ok(stored.unwrap_or_else(|| key.clone())),
            }
        }
    }

    #[inline(always)]
    pub fn get(&self, cx: &mut Context, key: &Value) -> Result<Option<Value>> {
        if let Some(table) = self.is_shared.load(Ordering::Acquire).then(|| self.shared.get()).flatten() {
            let hash = self.hash(cx, key)?;
            return Ok(table.value(table.find(cx, self.is_java, key, hash)?));
        }
        if self.table.is_locked() {
            self.share();
        }
        let (table, _, found) = self.find(cx, key)?;
        Ok(table.value(found))
    }

    /// Readers may still be using a copy that is out of date, so there is only ever one.
    #[cold]
    fn share(&self) {
        let table = self.table.lock();
        if self.shared.get().is_none() {
            self.shared.get_or_init(|| Box::new(table.clone()));
            self.is_shared.store(true, Ordering::Release);
        }
    }

    /// Gives the value that the key had.
    #[inline(always)]
    pub fn put(&self, cx: &mut Context, (key, value): Entry) -> Result<Option<Value>> {
        let (mut table, hash, found) = self.find(cx, &key)?;
        self.note_change();
        let old = table.store(cx, self.order, hash, found, (key, value))?;
        let (len, buckets) = (table.len, table.buckets.len());
        // Scala makes room for one more before it looks for the key; Java grows once it is past the threshold.
        let full = match self.order {
            Order::Java => old.is_none() && len > buckets * 3 / 4,
            _ => len + usize::from(old.is_some()) >= buckets * 3 / 4,
        };
        if full {
            table.relink(self.order, buckets * 2);
        }
        Ok(old)
    }

    pub fn overwrite(&self, cx: &mut Context, entry: Entry) -> Result<()> {
        let (mut table, hash, found) = self.find(cx, &entry.0)?;
        self.note_change();
        let _dropped_after_unlocking = table.store(cx, self.order, hash, found, entry)?;
        drop(table);
        Ok(())
    }

    /// As Java's `compute` and its like do it: the table grows first, and a new key goes to the front of its bucket.
    pub fn put_computed(&self, cx: &mut Context, entry: Entry) -> Result<Option<Value>> {
        let (len, buckets) = (self.len(), self.buckets());
        if len > buckets * 3 / 4 {
            self.table.lock().relink(self.order, buckets * 2);
        }
        let (mut table, hash, found) = self.find(cx, &entry.0)?;
        self.note_change();
        table.first = table.first.min(table.bucket(hash));
        table.store(cx, Order::Insertion, hash, found, entry)
    }

    pub fn remove(&self, cx: &mut Context, key: &Value) -> Result<Option<Value>> {
        let (mut table, hash, found) = self.find(cx, key)?;
        let Some(index) = found else { return Ok(None) };
        self.note_removal();
        let (bucket, next) = (table.bucket(hash), table.nodes[index].next);
        let before = table.chain(bucket).take_while(|&other| other != index).last();
        *table.link_after(bucket, before) = next;
        table.len -= 1;
        let entry = table.nodes[index].entry.take();
        let buckets = table.buckets.len();
        if table.nodes.len() > 2 * table.len + buckets / 2 {
            table.relink(self.order, buckets);
        }
        Ok(entry.map(|(_, value)| value))
    }

    pub fn clear(&self) {
        let mut table = self.table.lock();
        self.note_removal();
        table.arrivals = Arrivals { kept: Vec::new(), dropped: table.arrivals.dropped + table.nodes.len() };
        (table.nodes, table.len, table.first) = (Vec::new(), 0, 0);
        table.buckets.fill(END);
    }

    /// In no particular order. The test must not run the program's code.
    pub fn all(&self, test: impl FnMut(&Entry) -> bool) -> bool {
        self.table.lock().nodes.iter().filter_map(|node| node.entry.as_ref()).all(test)
    }

    /// The key's bucket, if there were so many.
    pub fn bucket_among(&self, cx: &mut Context, key: &Value, buckets: usize) -> Result<usize> {
        Ok(self.hash(cx, key)? as usize & (buckets - 1))
    }

    /// The next key in its bucket, or in insertion order the next to have come.
    pub fn key_after(&self, cx: &mut Context, key: &Value) -> Result<Option<Value>> {
        let (table, _, Some(index)) = self.find(cx, key)? else { return Ok(None) };
        let key_of = |node: &Node| node.entry.as_ref().map(|entry| entry.0.clone());
        Ok(match self.order {
            Order::Insertion => table.nodes[index + 1..].iter().find_map(key_of),
            _ => table.nodes.get(table.nodes[index].next as usize).and_then(key_of),
        })
    }

    /// The first key in a bucket from this one up to another. The bucket moves past it.
    pub fn first_key(&self, bucket: &mut usize, until: usize) -> Option<Value> {
        let table = self.table.lock();
        let (found, index) = (*bucket..until).find_map(|bucket| Some((bucket, table.chain(bucket).next()?)))?;
        *bucket = found + 1;
        table.nodes[index].entry.as_ref().map(|entry| entry.0.clone())
    }

    /// Where the entries are: buckets, or in insertion order the numbers of their arrival.
    pub fn places(&self) -> Range<usize> {
        let Table { buckets, nodes, first, arrivals, .. } = &mut *self.table.lock();
        if self.order == Order::Insertion {
            *first += nodes[*first..].iter().take_while(|node| node.entry.is_none()).count();
            return arrivals.number_of(*first)..arrivals.number_of(nodes.len());
        }
        *first += buckets[*first..].iter().take_while(|&&head| head == END).count();
        *first..buckets.len()
    }

    /// The entries of the first of some places, until there are as many as wanted. The places move past them.
    pub fn entries<T>(&self, places: &mut Range<usize>, wanted: usize, mut take: impl FnMut(&Entry) -> T) -> Vec<T> {
        let table = self.table.lock();
        let mut all = Vec::with_capacity(wanted.min(table.len));
        let mut add = |all: &mut Vec<T>, index: usize| all.extend(table.nodes[index].entry.as_ref().map(&mut take));
        if self.order == Order::Insertion {
            let [mut index, end] = [places.start, places.end].map(|number| table.arrivals.index_of(number));
            while index < end && all.len() < wanted {
                add(&mut all, index);
                index += 1;
            }
            places.start = table.arrivals.number_of(index);
        } else {
            while all.len() < wanted
                && let Some(bucket) = places.next().filter(|bucket| *bucket < table.buckets.len())
            {
                table.chain(bucket).for_each(|index| add(&mut all, index));
            }
        }
        all
    }

    pub fn last(&self) -> Option<Entry> {
        let table = self.table.lock();
        if self.order == Order::Insertion {
            return table.nodes.iter().rev().find_map(|node| node.entry.clone());
        }
        table.nodes[(0..table.buckets.len()).rev().find_map(|bucket| table.chain(bucket).last())?].entry.clone()
    }
}

impl Table {
    #[inline]
    fn bucket(&self, hash: i32) -> usize {
        hash as usize & (self.buckets.len() - 1)
    }

    #[inline]
    fn chain(&self, bucket: usize) -> impl Iterator<Item = usize> {
        let mut next = self.buckets[bucket] as usize;
        std::iter::from_fn(move || {
            let following = self.nodes.get(next)?.next as usize;
            Some(std::mem::replace(&mut next, following))
        })
    }

    /// The keys that have this hash, and their nodes.
    #[inline]
    fn candidates(&self, hash: i32) -> impl Iterator<Item = (usize, &Value)> {
        let indices = self.chain(self.bucket(hash)).filter(move |&index| self.nodes[index].hash == hash);
        indices.filter_map(|index| Some((index, &self.nodes[index].entry.as_ref()?.0)))
    }

    #[inline(always)]
    fn find(&self, cx: &mut Context, is_java: bool, key: &Value, hash: i32) -> Result<Option<usize>> {
        for (index, theirs) in self.candidates(hash) {
            if is_same_key(cx, is_java, key, theirs)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    #[inline]
    fn value(&self, node: Option<usize>) -> Option<Value> {
        self.nodes[node?].entry.as_ref().map(|entry| entry.1.clone())
    }

    /// Replaces the value of the node that was found, and gives it, or else adds a node.
    #[inline(always)]
    fn store(
        &mut self,
        cx: &Context,
        order: Order,
        hash: i32,
        found: Option<usize>,
        entry: Entry,
    ) -> Result<Option<Value>> {
        if let Some(old) = found.and_then(|index| self.nodes[index].entry.as_mut()) {
            return Ok(Some(std::mem::replace(&mut old.1, entry.1)));
        }
        if self.nodes.len() == self.nodes.capacity() {
            self.nodes.try_reserve(8).map_err(|_| super::out_of_memory(cx))?;
        }
        self.nodes.push(Node { hash, next: END, entry: Some(entry) });
        self.len += 1;
        self.link(order, self.nodes.len() - 1);
        Ok(None)
    }

    fn link_after(&mut self, bucket: usize, node: Option<usize>) -> &mut u32 {
        node.map_or(&mut self.buckets[bucket], |index| &mut self.nodes[index].next)
    }

    fn link(&mut self, order: Order, index: usize) {
        let hash = self.nodes[index].hash;
        let bucket = self.bucket(hash);
        let before = match order {
            Order::Scala => self.chain(bucket).take_while(|&other| self.nodes[other].hash <= hash).last(),
            Order::Java => self.chain(bucket).last(),
            Order::Insertion => None,
        };
        self.nodes[index].next = std::mem::replace(self.link_after(bucket, before), index as u32);
        if order != Order::Insertion {
            self.first = self.first.min(bucket);
        }
    }

    fn relink(&mut self, order: Order, buckets: usize) {
        if order == Order::Java {
            // Java keeps the order within a bucket, which is not always that of arrival.
            let indices: Vec<_> = (0..self.buckets.len()).flat_map(|bucket| self.chain(bucket)).collect();
            let taken = |index: usize| Node { entry: self.nodes[index].entry.take(), ..self.nodes[index] };
            self.nodes = indices.into_iter().map(taken).collect();
        }
        if order == Order::Insertion && self.nodes.len() > self.len {
            self.arrivals.drop_removed(&self.nodes);
        }
        self.nodes.retain(|node| node.entry.is_some());
        (self.buckets, self.first) = (vec![END; buckets], 0);
        (0..self.nodes.len()).for_each(|index| self.link(order, index));
    }
}

impl Trace for Chains {
    fn trace(&self, graph: &mut Graph) {
        self.table.trace(graph);
        self.shared.trace(graph);
    }
}

impl Trace for Table {
    fn trace(&self, graph: &mut Graph) {
        self.nodes.iter().for_each(|node| node.entry.trace(graph));
    }
}
