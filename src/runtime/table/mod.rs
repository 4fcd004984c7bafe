//! The table behind combining and grouping by key. Rows stay in the order in which their keys first came.

mod dense;
mod hashed;
mod keys;

use dense::Dense;
use hashed::Hashed;

use super::column::{prefetch_object, unrolled};
use super::prefetch::{prefetch, prefetch_contents};
use super::shape::value_at;
use super::{Column, Context, Layout, Result, Rows, Shape};

const BATCH: usize = 64;
/// A table of fewer keys stays in the processor's cache.
const CACHED_KEYS: usize = 4 << 10;

pub(crate) struct Table {
    /// Each row starts with its key.
    pub rows: Rows,
    key: &'static Layout,
    index: Index,
    len: usize,
    weigh_at: usize,
}

enum Index {
    /// Only for keys that are one primitive.
    Dense(Dense),
    Hashed(Hashed),
}

impl Table {
    pub fn new(key: &'static Layout, row: &'static Layout) -> Table {
        let is_word = matches!(key.shape, Shape::Scalar(_));
        let index = if is_word { Index::Dense(Dense::default()) } else { Index::Hashed(Hashed::of(Vec::new())) };
        Table { rows: Rows::new(row), key, index, len: 0, weigh_at: 0 }
    }

    /// Of flat pairs whose keys are distinct.
    pub fn of_pairs(cx: &mut Context, rows: Rows) -> Result<Table> {
        let key = rows.keys().layout;
        // SAFETY: the column has this layout.
        let hashes = rows.keys().records(key.width).map(|record| unsafe { keys::hash(cx, key, record) });
        let index = Index::Hashed(Hashed::of(hashes.collect::<Result<_>>()?));
        Ok(Table { len: rows.len(), rows, key, index, weigh_at: 0 })
    }

    pub fn len(&self) -> usize {
        self.len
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
    #[inline(always)]
    pub fn find_word(&mut self, word: u64) -> (usize, bool) {
        let is_outgrown = match &mut self.index {
            Index::Dense(dense) => match dense.place(word) {
                Some(&mut following @ 1..) => return (following as usize - 1, false),
                place => place.map(|free| *free = self.len as u32 + 1).is_none(),
            },
            Index::Hashed(hashed) => {
                let mut probe = hashed.probe(keys::hash_word(word));
                while let Some(position) = hashed.candidate(&mut probe) {
                    if self.rows.words[position * self.rows.layout.width] == word {
                        return (position, false);
                    }
                }
                hashed.add(probe)
            }
        };
        let position = self.push(&[word]);
        if is_outgrown {
            self.index_words(word);
        }
        (position, true)
    }

    /// Chooses the index anew.
    #[cold]
    fn index_words(&mut self, last: u64) {
        let words = self.rows.words.chunks_exact(self.rows.layout.width).map(|row| row[0]);
        match (Dense::of(words.clone(), last), &mut self.index) {
            (Some(dense), index) => *index = Index::Dense(dense),
            (None, Index::Hashed(hashed)) => hashed.grow(),
            (None, index) => *index = Index::Hashed(Hashed::of(words.map(keys::hash_word).collect())),
        }
    }

    /// As [`Table::find_word`], for any key.
    ///
    /// # Safety
    /// The words must be a live record in the key's layout.
    #[inline]
    pub unsafe fn find(&mut self, cx: &mut Context, key: &[u64]) -> Result<(usize, bool)> {
        // SAFETY: the caller's promise.
        unsafe {
            let hash = keys::hash(cx, self.key, key)?;
            self.find_hashed(cx, hash, key)
        }
    }

    /// # Safety
    /// As for [`Table::find`].
    #[inline(always)]
    unsafe fn find_hashed(&mut self, cx: &mut Context, hash: u32, key: &[u64]) -> Result<(usize, bool)> {
        let is_word = key.len() == 1 && matches!(self.key.shape, Shape::Scalar(_));
        let (Index::Hashed(hashed), false) = (&mut self.index, is_word) else { return Ok(self.find_word(key[0])) };
        let mut probe = hashed.probe(hash);
        while let Some(position) = hashed.candidate(&mut probe) {
            let theirs = &self.rows.words[position * self.rows.layout.width..][..key.len()];
            // SAFETY: the caller's promise, and every row starts with such a key.
            if unsafe { keys::equal(cx, self.key, theirs, key)? } {
                return Ok((position, false));
            }
        }
        if hashed.add(probe) {
            hashed.grow();
        }
        // SAFETY: the caller's promise.
        unsafe { self.key.retain(key) };
        Ok((self.push(key), true))
    }

    /// Appends the position of each key's row. In a large table this is several times faster than one at a time: it asks
    /// for the memory of many keys before it waits for any.
    ///
    /// # Panics
    /// If the keys have another layout.
    pub fn find_all(&mut self, cx: &mut Context, keys: Column, positions: &mut Vec<u32>) -> Result<()> {
        assert!(keys.is_empty() || keys.layout == self.key);
        let start = positions.len();
        positions.resize(start + keys.len(), 0);
        for (keys, found) in keys.parts(BATCH).zip(positions[start..].chunks_mut(BATCH)) {
            cx.poll()?;
            if let Index::Dense(_) = self.index {
                self.find_words(keys, found);
                continue;
            }
            keys.prefetch();
            unrolled(
                self.key.width,
                #[inline(always)]
                // SAFETY: the layout was checked above.
                |width| unsafe { self.find_batch(cx, keys, width, found) },
            )?;
        }
        Ok(())
    }

    #[inline(never)]
    fn find_words(&mut self, keys: Column, found: &mut [u32]) {
        let Index::Dense(dense) = &mut self.index else { return };
        let mut any_new = false;
        for (key, position) in keys.records(1).zip(&mut *found) {
            *position = dense.place(key[0]).map_or(0, |following| *following).wrapping_sub(1);
            any_new |= *position == u32::MAX;
        }
        if any_new {
            for (key, position) in keys.records(1).zip(found).filter(|(_, position)| **position == u32::MAX) {
                *position = self.find_word(key[0]).0 as u32;
            }
        }
    }

    /// # Safety
    /// As for [`Table::find`], for each key.
    #[inline(always)]
    unsafe fn find_batch(&mut self, cx: &mut Context, keys: Column, key_width: usize, found: &mut [u32]) -> Result<()> {
        let Index::Hashed(hashed) = &self.index else { return Ok(()) };
        let (layout, rows, width, mut hashes) = (self.key, &self.rows.words[..], self.rows.layout.width, [0; BATCH]);
        for (key, hash) in keys.records(key_width).zip(&mut hashes) {
            // SAFETY: the caller's promise.
            *hash = unsafe { keys::hash(cx, layout, key)? };
            hashed.prefetch(*hash);
        }
        for (guess, &hash) in found.iter_mut().zip(&hashes) {
            *guess = hashed.guess(hash);
            prefetch(rows.as_ptr().wrapping_add(*guess as usize * width));
        }
        // Most keys are where they were guessed to be, with the very same bits. The others are noted without a branch.
        let (mut others, mut count) = ([0; BATCH], 0);
        for (at, (key, &guess)) in keys.records(key_width).zip(&*found).enumerate() {
            let start = guess as usize * width;
            let is_same = rows.get(start..start + key.len()).is_some_and(|row| keys::are_identical(layout, row, key));
            others[count % BATCH] = at as u8;
            count += usize::from(!is_same);
        }
        if self.len > CACHED_KEYS {
            for &at in &layout.values {
                let guessed = others[..count].iter().map(|&other| self.rows.row(found[usize::from(other)] as usize));
                guessed.for_each(|row| prefetch_object(row[at], row[at + 1], row));
            }
        }
        for at in others[..count].iter().copied().map(usize::from) {
            // SAFETY: the caller's promise.
            found[at] = unsafe { self.find_hashed(cx, hashes[at], keys.record(at, key_width))? }.0 as u32;
        }
        Ok(())
    }

    /// Asks for the objects that these rows hold after their keys, and for what those hold.
    pub fn prefetch_objects(&self, positions: &[u32]) {
        for &at in self.rows.layout.values.iter().filter(|at| self.len > CACHED_KEYS && **at >= self.key.width) {
            let rows = positions.iter().map(|&position| self.rows.row(position as usize));
            rows.clone().for_each(|row| prefetch_object(row[at], row[at + 1], row));
            // SAFETY: the layout says that there is a value.
            prefetch_contents(rows.map(|row| unsafe { value_at(row, at) }));
        }
    }

    #[inline(always)]
    fn push(&mut self, key: &[u64]) -> usize {
        let (words, width) = (&mut self.rows.words, self.rows.layout.width);
        words.extend_from_slice(key);
        (key.len()..width).for_each(|_| words.push(0));
        self.len += 1;
        self.len - 1
    }

    #[inline]
    pub fn row_pointer(&mut self, position: usize) -> *mut u64 {
        self.rows.words.as_mut_ptr().wrapping_add(position * self.rows.layout.width)
    }
}

/// The distinct keys of some sides, each of which is some columns.
pub struct Groups {
    /// In the order in which they first came.
    pub keys: Rows,
    /// For each side, the position in `keys` of each of its records.
    pub ids: Vec<Vec<u32>>,
}

impl Groups {
    pub fn of(cx: &mut Context, sides: &[Vec<Column>]) -> Result<Groups> {
        let layout = Layout::common(sides.iter().flatten().map(|column| (column.layout, column.len())));
        let (mut table, mut ids) = (Table::new(layout, layout), Vec::new());
        for side in sides {
            let own = ids.push_mut(Vec::with_capacity(side.iter().map(Column::len).sum()));
            for &column in side {
                let fitted = (column.layout != layout).then(|| column.fitted(layout));
                table.find_all(cx, fitted.as_ref().map_or(column, Rows::column), own)?;
            }
        }
        Ok(Groups { keys: table.rows, ids })
    }
}

#[cfg(test)]
mod tests {
    use hashbrown::HashMap;

    use super::*;
    use crate::runtime::Kind;

    #[test]
    fn numbers_get_their_rows_however_they_are_spread() {
        let spreads: [fn(i64) -> i64; 8] = [
            |n| n / 2,
            |n| -n * 200 + 7,
            |n| n * 7919 % 10_007,
            |n| (n % 5000) * 1000 + n / 29_000,
            |n| (n % 7) << 61,
            |n| if n % 2 == 0 { i64::MIN + n % 90 } else { i64::MAX - n % 90 },
            |n| if n == 9000 { 1 << 40 } else { n % 12_000 },
            |n| (n % 20_000).wrapping_mul(n % 20_000).wrapping_mul(0x1234_5678_9ABC_DEF1),
        ];
        for spread in spreads {
            let layout = Shape::Scalar(Kind::Long).layout();
            let (mut table, mut model) = (Table::new(layout, layout), HashMap::new());
            for key in (0..30_000).map(spread) {
                let next = model.len();
                let position = *model.entry(key).or_insert(next);
                assert_eq!(table.find_word(key as u64), (position, position == next));
            }
        }
    }
}
