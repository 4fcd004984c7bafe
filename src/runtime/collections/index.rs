//! A flat copy of an immutable hash map, made once the map has been read more often than it has entries. A lookup then
//! touches one place in memory instead of one for each level of the trie.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use hashbrown::HashTable;

use super::Entry;
use super::trie::Trie;
use crate::runtime::value::tag;
use crate::runtime::{Context, Graph, Kind, Result, Trace, Value};

#[derive(Default)]
pub struct Index {
    reads: AtomicUsize,
    flat: OnceLock<Box<Flat>>,
}

enum Flat {
    /// For `Int` keys that lie close together: the value for each key from `first` on, or `UNSET`.
    Dense {
        first: i32,
        values: Vec<Value>,
    },
    Hashed(HashTable<(i32, Entry)>),
}

/// Searching no more than this many is as quick.
const FEW: usize = 8;

/// How many places a dense index may spend on each key.
const SPARSENESS: usize = 4;

/// A changed map starts without one.
impl Clone for Index {
    fn clone(&self) -> Index {
        Index::default()
    }
}

impl Index {
    #[inline(always)]
    pub fn get<'a>(&'a self, cx: &mut Context, trie: &'a Trie, key: &Value) -> Result<Option<&'a Value>> {
        match self.flat.get().map(|flat| &**flat) {
            Some(Flat::Dense { first, values }) if key.kind() == Kind::Int => Ok(values
                .get((key.bits as i64 - i64::from(*first)) as usize)
                .filter(|value| value.code() != tag::UNSET)),
            Some(Flat::Hashed(table)) => find(cx, table, key),
            Some(Flat::Dense { .. }) => trie.get(cx, key),
            None if trie.len() <= FEW => trie.get(cx, key),
            None => self.count_read(cx, trie).and_then(|()| trie.get(cx, key)),
        }
    }

    fn count_read(&self, cx: &mut Context, trie: &Trie) -> Result<()> {
        if self.reads.fetch_add(1, Ordering::Relaxed) == trie.len() + 16 {
            let flat = dense(trie).map_or_else(|| hashed(cx, trie), Ok)?;
            self.flat.get_or_init(|| Box::new(flat));
        }
        Ok(())
    }
}

impl Trace for Index {
    fn trace(&self, graph: &mut Graph) {
        match self.flat.get().map(|flat| &**flat) {
            Some(Flat::Dense { values, .. }) => values.trace(graph),
            Some(Flat::Hashed(table)) => table.iter().for_each(|(_, entry)| entry.trace(graph)),
            None => {}
        }
    }
}

fn spread(hash: i32) -> u64 {
    let product = u64::from(hash as u32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 32
}

fn find<'a>(cx: &mut Context, table: &'a HashTable<(i32, Entry)>, key: &Value) -> Result<Option<&'a Value>> {
    let hash = key.hash(cx)?;
    for (theirs, entry) in table.iter_hash(spread(hash)) {
        if *theirs == hash && key.equals(cx, &entry.0)? {
            return Ok(Some(&entry.1));
        }
    }
    Ok(None)
}

fn dense(trie: &Trie) -> Option<Flat> {
    let entries = trie.iter().map(|(key, value)| (key.kind() == Kind::Int).then_some((key.bits as i32, value)));
    let mut entries = entries.collect::<Option<Vec<_>>>()?;
    entries.sort_unstable_by_key(|(key, _)| *key);
    let first = entries.first()?.0;
    let span = Some(entries.last()?.0.abs_diff(first) as usize).filter(|span| *span < entries.len() * SPARSENESS)?;
    let mut values = vec![Value::plain(tag::UNSET); span + 1];
    entries.into_iter().for_each(|(key, value)| values[key.abs_diff(first) as usize] = value.clone());
    Some(Flat::Dense { first, values })
}

fn hashed(cx: &mut Context, trie: &Trie) -> Result<Flat> {
    let mut table = HashTable::with_capacity(trie.len());
    for entry in trie.iter() {
        let hash = entry.0.hash(cx)?;
        table.insert_unique(spread(hash), (hash, entry.clone()), |(hash, _)| spread(*hash));
    }
    Ok(Flat::Hashed(table))
}
