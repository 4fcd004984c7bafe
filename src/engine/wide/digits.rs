//! Stable sorting without comparisons, for primitives, strings and tuples of them in their natural order or its reverse.
//!
//! A key is read as a series of words that sort as it does: one for a primitive, and one for each seven bytes of a string.
//! Keys are sorted by the leading digits of their first words, and those that tie by what follows.

use std::ops::Range;

use crate::runtime::{Column, Rows, Shape, Value};

const MAX_DIGIT_BITS: u32 = 11;
/// Keys are sorted by so many more bits than it takes to count them. Few then tie without being equal.
const SPARE_BITS: u32 = 6;
/// Fewer words are sorted sooner by comparisons.
const FEW: usize = 96;
/// About so many pairs, and the room to sort them in, stay in the processor's cache.
const BAND: usize = 2048;
const MAX_BANDS: usize = 1024;
/// The bytes of a string in one word. Its last byte says how many are left, so that a shorter string comes first.
const TEXT_BYTES: usize = 7;

/// Flat pairs in bands, each of whose keys come before all of the next one's. A band is sorted when it is reached.
pub struct Bands {
    pub pairs: Rows,
    ends: std::vec::IntoIter<u32>,
    start: u32,
    reading: Reading,
}

#[derive(Clone, Copy)]
struct Reading {
    /// After what all of the keys start with.
    first: Level,
    /// All ones to descend.
    flip: u64,
}

/// Keys, as the columns of their primitives and strings.
struct Digits<'a> {
    leaves: Vec<Column<'a>>,
    reading: Reading,
}

/// One word of a key: the leaf, and for a string where in it.
#[derive(Clone, Copy)]
struct Level {
    leaf: usize,
    offset: usize,
}

/// Whether the keys can be sorted here.
pub fn suits(keys: Column) -> bool {
    // From U+E000 on, whose first byte is 0xEE, UTF-16 orders characters differently.
    let is_ordinary =
        |it: &Value| it.is_ascii() || it.as_str().is_some_and(|text| text.bytes().all(|byte| byte < 0xEE));
    match keys.shape() {
        Shape::Scalar(_) => true,
        Shape::Value => (0..keys.len()).all(|at| keys.boxed(at).is_some_and(is_ordinary)),
        Shape::Record(class, fields) => class.is_tuple() && (0..fields.len()).all(|at| suits(keys.field(at))),
    }
}

impl Bands {
    /// Of pairs of one layout, whose keys it [`suits`].
    pub fn of(pairs: &[Column], descending: bool) -> Bands {
        let first = Level { leaf: 0, offset: shared_bytes(pairs.iter().map(|pairs| leaves(pairs.field(0))[0])) };
        let (reading, mut words) = (Reading { first, flip: if descending { u64::MAX } else { 0 } }, Vec::new());
        let mut for_first_words = |work: &mut dyn FnMut(&[u64])| {
            for part in pairs.iter().flat_map(|pairs| pairs.parts(BAND)) {
                Digits { leaves: leaves(part.field(0)), reading }.words(first, 0..part.len() as u32, &mut words);
                work(&words);
            }
        };
        let (len, mut low, mut high) = (pairs.iter().map(Column::len).sum::<usize>(), u64::MAX, 0);
        for_first_words(&mut |words| (low, high) = widened((low, high), words));
        let bands = (len / BAND).next_power_of_two().clamp(2, MAX_BANDS);
        let (lost, mut ids) =
            (bits_of(high.saturating_sub(low)).saturating_sub(bands.ilog2()), Vec::with_capacity(len));
        for_first_words(&mut |words| ids.extend(words.iter().map(|word| ((word - low) >> lost) as u32)));
        let layout = pairs.first().map_or_else(|| Shape::Value.layout(), Column::layout);
        let (pairs, ends) = Rows::grouped(layout, pairs, &ids, bands);
        Bands { pairs, ends: ends.into_iter(), start: 0, reading }
    }

    /// The positions of the next band's pairs, in order. None are left at the end.
    pub fn next_band(&mut self) -> Vec<u32> {
        let Some(end) = self.ends.find(|end| *end > self.start) else { return Vec::new() };
        let digits = Digits { leaves: leaves(self.pairs.keys()), reading: self.reading };
        digits.in_order(std::mem::replace(&mut self.start, end)..end)
    }
}

fn leaves(keys: Column) -> Vec<Column> {
    let Shape::Record(_, fields) = keys.shape() else { return vec![keys] };
    (0..fields.len()).flat_map(|at| leaves(keys.field(at))).collect()
}

fn bytes_at<'a>(leaf: Column<'a>, index: usize) -> &'a [u8] {
    leaf.boxed(index).and_then(Value::as_str).unwrap_or_default().as_bytes()
}

/// The length of what all the strings start with; 0 for primitives.
fn shared_bytes<'a>(leaves: impl Iterator<Item = Column<'a>>) -> usize {
    let mut all = leaves.flat_map(|leaf| (0..leaf.len()).map(move |at| bytes_at(leaf, at)));
    let mut shared = all.next().unwrap_or_default();
    while !shared.is_empty()
        && let Some(other) = all.find(|other| !other.starts_with(shared))
    {
        shared = &shared[..shared.iter().zip(other).take_while(|(a, b)| a == b).count()];
    }
    shared.len()
}

fn widened(bounds: (u64, u64), words: &[u64]) -> (u64, u64) {
    words.iter().fold(bounds, |(low, high), word| (low.min(*word), high.max(*word)))
}

fn bits_of(number: u64) -> u32 {
    u64::BITS - number.leading_zeros()
}

impl Digits<'_> {
    /// These positions, in the order of their keys.
    fn in_order(&self, positions: Range<u32>) -> Vec<u32> {
        let mut positions: Vec<u32> = positions.collect();
        let (mut words, mut items, mut spare) = (Vec::new(), Vec::new(), Vec::new());
        let mut ties = vec![(0..positions.len(), self.reading.first)];
        while let Some((range, level)) = ties.pop() {
            let own = &mut positions[range.clone()];
            self.words(level, own.iter().copied(), &mut words);
            let (low, high) = widened((u64::MAX, 0), &words);
            if low >= high {
                ties.extend(self.after(level, low).filter(|_| own.len() > 1).map(|next| (range, next)));
                continue;
            }
            let bits = bits_of(high - low);
            let wanted = if own.len() < FEW { u32::BITS } else { bits_of(own.len() as u64) + SPARE_BITS };
            let kept = bits.min(wanted).min(u32::BITS);
            // The leading bits of each word, above its position.
            items.clear();
            items
                .extend(words.iter().zip(&*own).map(|(word, at)| (word - low) >> (bits - kept) << 32 | u64::from(*at)));
            sort_by_top_half(&mut items, &mut spare, kept);
            own.iter_mut().zip(&items).for_each(|(position, item)| *position = *item as u32);

            let mut start = range.start;
            for run in items.chunk_by(|a, b| (a ^ b) >> 32 == 0) {
                if run.len() > 1 {
                    let next = if kept < bits { Some(level) } else { self.after(level, low + (run[0] >> 32)) };
                    ties.extend(next.map(|next| (start..start + run.len(), next)));
                }
                start += run.len();
            }
        }
        positions
    }

    /// Sets `words` to one word of each of these keys.
    #[inline]
    fn words(&self, level: Level, positions: impl Iterator<Item = u32>, words: &mut Vec<u64>) {
        let (leaf, flip) = (self.leaves[level.leaf], self.reading.flip);
        words.clear();
        if let Shape::Scalar(_) = leaf.shape() {
            return leaf.sort_words(positions, flip, words);
        }
        words.extend(positions.map(|at| text_word(&bytes_at(leaf, at as usize)[level.offset..]) ^ flip));
    }

    /// The level that follows in keys with this word.
    fn after(&self, level: Level, word: u64) -> Option<Level> {
        if *self.leaves[level.leaf].shape() == Shape::Value && (word ^ self.reading.flip) as u8 as usize > TEXT_BYTES {
            return Some(Level { offset: level.offset + TEXT_BYTES, ..level });
        }
        (level.leaf + 1 < self.leaves.len()).then_some(Level { leaf: level.leaf + 1, offset: 0 })
    }
}

#[inline]
fn text_word(bytes: &[u8]) -> u64 {
    let len = bytes.len();
    let first = match (bytes.first_chunk(), bytes.first_chunk().zip(bytes.last_chunk())) {
        (Some(eight), _) => u64::from_be_bytes(*eight) & !0xFF,
        (_, Some((head, tail))) => {
            u64::from(u32::from_be_bytes(*head)) << 32 | u64::from(u32::from_be_bytes(*tail)) << (64 - 8 * len)
        }
        _ => bytes.iter().zip([56, 48, 40]).fold(0, |word, (byte, shift)| word | u64::from(*byte) << shift),
    };
    first | len.min(TEXT_BYTES + 1) as u64
}

/// The top halves have at most this many bits, and the others rise.
fn sort_by_top_half(items: &mut Vec<u64>, spare: &mut Vec<u64>, bits: u32) {
    if items.len() < FEW {
        return items.sort_unstable();
    }
    let widest = bits_of(items.len() as u64).min(MAX_DIGIT_BITS);
    let digit_bits = bits.div_ceil(bits.div_ceil(widest));
    let mut starts = vec![0u32; 1 << digit_bits];
    spare.resize(items.len(), 0);
    for shift in (32..32 + bits).step_by(digit_bits as usize) {
        let (starts, sorted) = (&mut starts[..], &mut spare[..]);
        let digit = |item: u64| (item >> shift) as usize & ((1 << digit_bits) - 1);
        starts.fill(0);
        items.iter().for_each(|item| starts[digit(*item)] += 1);
        starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for &item in items.iter() {
            let start = &mut starts[digit(item)];
            sorted[*start as usize] = item;
            *start += 1;
        }
        std::mem::swap(items, spare);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_sorts_as<K: Ord>(keys: impl Iterator<Item = (Value, K)>) {
        let (pairs, models): (Vec<Value>, Vec<K>) =
            keys.zip(0..).map(|((key, model), at)| ((key, at).into(), model)).unzip();
        let pairs = Rows::from_values(&pairs);
        assert!(suits(pairs.keys()));
        for descending in [false, true] {
            let mut wanted: Vec<u64> = (0..models.len() as u64).collect();
            let compare = |a: &u64, b: &u64| models[*a as usize].cmp(&models[*b as usize]);
            wanted.sort_by(|a, b| if descending { compare(b, a) } else { compare(a, b) });
            let (mut bands, mut sorted) =
                (Bands::of(&pairs.column().parts(3000).collect::<Vec<_>>(), descending), vec![]);
            while let band @ [_, ..] = &bands.next_band()[..] {
                sorted.extend(bands.pairs.values().gather(band).iter().map(|at| at.bits));
            }
            assert_eq!(sorted, wanted);
        }
    }

    #[test]
    fn numbers_strings_and_tuples_sort_stably_in_both_directions() {
        for len in [1, 7, 500, 20_000] {
            let numbers = || (0..len).map(|n: i64| (n * 7919 % 101 - 50) * (i64::MAX / 64) + n % 3);
            let text = |n: i64| format!("shared-{}é{}", n % 7, "x".repeat(n.rem_euclid(23) as usize));
            let short =
                |n: i64| "a\0\0b\0\0\0\0\0c"[n.rem_euclid(3) as usize..][..n.rem_euclid(8) as usize].to_string();
            assert_sorts_as(numbers().map(|n| (n.into(), n)));
            assert_sorts_as(numbers().map(|n| ((n as i32 % 9).into(), n as i32 % 9)));
            assert_sorts_as(numbers().map(|n| (text(n).into(), text(n))));
            assert_sorts_as(numbers().map(|n| ((short(n), n % 5).into(), (short(n), n % 5))));
            assert_sorts_as(numbers().map(|n| ((n % 5, text(n % 4)).into(), (n % 5, text(n % 4)))));
        }
    }

    #[test]
    fn strings_whose_bytes_may_mislead_are_left_to_comparisons() {
        assert!(!suits(Rows::from_values(&["\u{FF5E}".into(), "\u{1F30A}".into()]).column()));
    }
}
