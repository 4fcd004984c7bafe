//! The hash table behind combining and grouping by key. Rows stay in the order in which their keys first came.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::shape::value_at;
use super::value::tag;
use super::{Context, Kind, Layout, Result, Rows, Shape, Value};

pub(crate) struct Table {
    /// Each row starts with its key.
    pub rows: Rows,
    key: &'static Layout,
    /// Open addressing. A slot holds the key's hash above the row's position plus one, and its place comes from the hash's
    /// top bits, so growing reads no keys.
    slots: Vec<u64>,
    shift: u32,
    len: usize,
    weigh_at: usize,
}

const FIRST_BITS: u32 = 6;
const BATCH: usize = 128;
/// A table of fewer keys stays in the processor's cache.
const CACHED_KEYS: usize = 8 << 10;

#[inline]
fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word) * 0x9E37_79B9_7F4A_7C15;
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}

impl Table {
    pub fn new(key: &'static Layout, row: &'static Layout) -> Table {
        Table {
            rows: Rows::new(row),
            key,
            slots: vec![0; 1 << FIRST_BITS],
            shift: 64 - FIRST_BITS,
            len: 0,
            weigh_at: 0,
        }
    }

    /// It weighs itself only now and then, as keys are added.
    #[inline]
    pub fn outweighs(&mut self, limit: usize) -> bool {
        self.len >= self.weigh_at && {
            self.weigh_at = self.len + self.len / 4 + 1024;
            self.rows.weight() >= limit
        }
    }

    /// Leaves it empty.
    pub fn take(&mut self) -> Rows {
        let empty = Table::new(self.key, self.rows.layout);
        std::mem::replace(self, empty).rows
    }

    /// The position of the row for a key that is one primitive, and whether it is new. The rest of a new row is zeros.
    #[inline]
    pub fn find_word(&mut self, word: u64) -> (usize, bool) {
        self.find_hashed_word(mix(0, word), word)
    }

    #[inline(always)]
    fn find_hashed_word(&mut self, hash: u64, word: u64) -> (usize, bool) {
        let Ok(found) = self.probe(hash, |row| Ok::<_, std::convert::Infallible>(row[0] == word));
        found.map_or_else(|slot| (self.insert(slot, hash, &[word]), true), |position| (position, false))
    }

    /// As [`Table::find_word`], for any key.
    ///
    /// # Safety
    /// The words must be a live record in the key's layout.
    #[inline]
    pub unsafe fn find(&mut self, cx: &mut Context, key: &[u64]) -> Result<(usize, bool)> {
        // SAFETY: the caller's promise.
        unsafe {
            let hash = hash(cx, self.key, key)?;
            self.find_hashed(cx, hash, key)
        }
    }

    /// # Safety
    /// As for [`Table::find`].
    #[inline(always)]
    unsafe fn find_hashed(&mut self, cx: &mut Context, hash: u64, key: &[u64]) -> Result<(usize, bool)> {
        let layout = self.key;
        // SAFETY: the caller's promise, and every row starts with such a key.
        unsafe {
            Ok(match self.probe(hash, |row| equal(cx, layout, row, key))? {
                Ok(position) => (position, false),
                Err(slot) => {
                    layout.retain(key);
                    (self.insert(slot, hash, key), true)
                }
            })
        }
    }

    /// As [`Table::find`], for each of some keys, or of some pairs that start with them. In a large table this is several
    /// times faster than one at a time: it asks for the memory of many keys before it waits for any.
    pub fn find_all(&mut self, cx: &mut Context, rows: &Rows, mut found: impl FnMut(usize, bool)) -> Result<()> {
        let (key, width) = (self.key, rows.layout.width);
        assert!(rows.layout == key || matches!(rows.shape(), Shape::Record(_, pair) if pair[0] == key.shape));
        let (is_word, mut hashes) = (matches!(key.shape, Shape::Scalar(_)), [0; BATCH]);
        for batch in rows.words.chunks(BATCH * width) {
            cx.poll()?;
            let keys = || batch.chunks_exact(width).map(|row| &row[..key.width]);
            for (slot, row) in hashes.iter_mut().zip(keys()) {
                // SAFETY: each row starts with a key, as was checked above.
                *slot = if is_word { mix(0, row[0]) } else { unsafe { hash(cx, key, row)? } };
            }
            if self.len > CACHED_KEYS {
                self.fetch(&hashes);
            }
            for (&hash, row) in hashes.iter().zip(keys()) {
                // SAFETY: likewise.
                let (position, new) = if is_word {
                    self.find_hashed_word(hash, row[0])
                } else {
                    unsafe { self.find_hashed(cx, hash, row)? }
                };
                found(position, new);
            }
        }
        Ok(())
    }

    /// Reads the slots of these hashes, and the rows that they lead to, in loads that do not depend on each other.
    #[inline]
    fn fetch(&self, hashes: &[u64; BATCH]) {
        let entries = hashes.map(|hash| self.slots[(hash >> self.shift) as usize]);
        let first_word =
            |entry: u64| self.rows.words[(entry as u32).saturating_sub(1) as usize * self.rows.layout.width];
        std::hint::black_box(entries.into_iter().fold(0, |all, entry| all ^ first_word(entry)));
    }

    /// The position of the matching row, or else the free slot.
    #[inline(always)]
    fn probe<E>(
        &self,
        hash: u64,
        mut matches: impl FnMut(&[u64]) -> Result<bool, E>,
    ) -> Result<Result<usize, usize>, E> {
        let mut slot = (hash >> self.shift) as usize;
        loop {
            let entry = self.slots[slot];
            if entry == 0 {
                return Ok(Err(slot));
            }
            let position = entry as u32 as usize - 1;
            if (entry ^ hash) >> 32 == 0 && matches(self.rows.row(position))? {
                return Ok(Ok(position));
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
    }

    #[inline]
    fn insert(&mut self, slot: usize, hash: u64, key: &[u64]) -> usize {
        self.len += 1;
        self.slots[slot] = hash >> 32 << 32 | self.len as u64;
        (0..self.rows.layout.width).for_each(|at| self.rows.words.push(key.get(at).copied().unwrap_or(0)));
        if self.len * 2 > self.slots.len() {
            self.grow();
        }
        self.len - 1
    }

    #[cold]
    fn grow(&mut self) {
        assert!(self.shift > 32, "a partition has more than two thousand million keys");
        self.shift -= 1;
        let mut slots = vec![0; self.slots.len() * 2];
        for &entry in self.slots.iter().filter(|entry| **entry != 0) {
            let mut slot = (entry >> self.shift) as usize;
            while slots[slot] != 0 {
                slot = (slot + 1) & (slots.len() - 1);
            }
            slots[slot] = entry;
        }
        self.slots = slots;
    }

    #[inline]
    pub fn row_pointer(&mut self, position: usize) -> *mut u64 {
        self.rows.words.as_mut_ptr().wrapping_add(position * self.rows.layout.width)
    }
}

#[inline]
fn is_short_string(tag: u64) -> bool {
    matches!(tag as u8, tag::SHORT_STR..tag::STR)
}

/// # Safety
/// The words must be a live record in the layout.
#[inline(always)]
unsafe fn hash(cx: &mut Context, layout: &Layout, key: &[u64]) -> Result<u64> {
    if matches!(layout.shape, Shape::Value) {
        // SAFETY: the caller's promise.
        return hash_value(cx, 0, unsafe { value_at(key, 0) });
    }
    let mut hash = 0;
    for &(at, kind) in &layout.leaves {
        hash = match kind {
            // SAFETY: the caller's promise.
            Kind::Any => hash_value(cx, hash, unsafe { value_at(key, at) })?,
            // Inside a tuple, 0.0 equals -0.0.
            Kind::Float | Kind::Double => mix(hash, Value::scalar(kind, key[at]).hash(cx)? as u64),
            _ => mix(hash, key[at]),
        };
    }
    Ok(hash)
}

#[inline(always)]
fn hash_value(cx: &mut Context, hash: u64, value: &Value) -> Result<u64> {
    Ok(if is_short_string(value.tag) {
        mix(hash ^ value.tag.wrapping_mul(0xA076_1D64_78BD_642F), value.bits)
    } else if value.tag == u64::from(tag::INT) {
        mix(hash, value.bits)
    } else if let Some(text) = value.as_str() {
        mix(hash, FixedState::default().hash_one(text.as_bytes()))
    } else {
        mix(hash, value.hash(cx)? as u64)
    })
}

/// Spark compares keys with `equals`, which compares the fields of a record with `==`.
///
/// # Safety
/// Both must start with a live record in the layout.
#[inline(always)]
unsafe fn equal(cx: &mut Context, layout: &Layout, a: &[u64], b: &[u64]) -> Result<bool> {
    if matches!(layout.shape, Shape::Value) && a[0] == b[0] && a[1] == b[1] {
        return Ok(true);
    }
    for &(at, kind) in &layout.leaves {
        // SAFETY: the caller's promise.
        let same = match kind {
            Kind::Any if a[at] == b[at] && a[at + 1] == b[at + 1] => true,
            Kind::Any if layout.shape == Shape::Value => unsafe { value_at(a, at).java_equals(cx, value_at(b, at))? },
            Kind::Any => unsafe { value_at(a, at).equals(cx, value_at(b, at))? },
            Kind::Float | Kind::Double => Value::scalar(kind, a[at]).equals(cx, &Value::scalar(kind, b[at]))?,
            _ => a[at] == b[at],
        };
        if !same {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The distinct keys of several columns.
pub struct Groups {
    /// In the order in which they first came.
    pub keys: Rows,
    /// For each column, the position in `keys` of each of its rows.
    pub ids: Vec<Vec<u32>>,
}

impl Groups {
    pub fn of(cx: &mut Context, columns: &[&Rows]) -> Result<Groups> {
        let columns = Rows::unify(columns.iter().copied());
        let layout = columns.first().map_or_else(|| Shape::Value.layout(), |column| column.layout);
        let mut table = Table::new(layout, layout);
        let mut ids = Vec::new();
        for column in &columns {
            let own: &mut Vec<u32> = ids.push_mut(Vec::with_capacity(column.len()));
            table.find_all(cx, column, |position, _| own.push(position as u32))?;
        }
        Ok(Groups { keys: table.rows, ids })
    }
}
