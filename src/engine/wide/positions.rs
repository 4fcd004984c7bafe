//! The stable order of some keys. Primitives, strings and tuples of them, in their natural order or its reverse, are sorted
//! as words by their digits; all else by comparisons.

use crate::runtime::collections::sorted_indices;
use crate::runtime::order::{Direction, direction};
use crate::runtime::{Context, Result, Rows, Value, text};

const DIGIT_BITS: u32 = 11;
/// So many leading bits of the words are sorted by digits. Few keys agree in them all without being equal.
const SORTED_BITS: u32 = 32;
/// Fewer words are sorted sooner by comparisons.
const FEW: usize = 1 << 10;

/// The positions of the keys, in the order of the keys.
pub fn in_order(cx: &mut Context, keys: &Rows, ordering: &Value) -> Result<Vec<u32>> {
    match direction(ordering).and_then(|direction| natural(keys, direction == Direction::Descending)) {
        Some(positions) => Ok(positions),
        None => sorted_indices(cx, &keys.iter().collect::<Vec<_>>(), ordering),
    }
}

fn natural(keys: &Rows, descending: bool) -> Option<Vec<u32>> {
    let flipped =
        |words: Vec<u64>| words.into_iter().map(|word| if descending { !word } else { word }).collect::<Vec<_>>();
    if let Some(words) = keys.sort_words() {
        return Some(by_word(&flipped(words)));
    }
    if let Some(columns) = keys.columns() {
        // Sorting stably by each element, the last one first, leaves tuples in order.
        return columns.iter().rev().try_fold((0..keys.len() as u32).collect::<Vec<_>>(), |positions, column| {
            let order = natural(&column.gather(&positions), descending)?;
            Some(order.into_iter().map(|at| positions[at as usize]).collect())
        });
    }
    let values: Vec<Value> = keys.iter().collect();
    let texts: Vec<&str> = values.iter().map(Value::as_str).collect::<Option<_>>()?;
    let words = flipped(leading_bytes(&texts)?);
    let mut positions = by_word(&words);
    for ties in positions.chunk_by_mut(|a, b| words[*a as usize] == words[*b as usize]) {
        let compare = |a: &u32, b: &u32| text::compare(texts[*a as usize], texts[*b as usize]);
        ties.sort_by(|a, b| if descending { compare(b, a) } else { compare(a, b) });
    }
    Some(positions)
}

/// The first eight bytes of each string after those that all share. `None` if UTF-16 might order them differently.
fn leading_bytes(texts: &[&str]) -> Option<Vec<u64>> {
    let first = texts.first()?.as_bytes();
    let shared = |len: usize, text: &&str| first[..len].iter().zip(text.bytes()).take_while(|(a, b)| **a == *b).count();
    let start = texts.iter().fold(first.len(), shared);
    let word = |text: &&str| {
        let bytes: [u8; 8] = std::array::from_fn(|at| text.as_bytes().get(start + at).copied().unwrap_or(0));
        bytes.iter().all(is_ordinary).then(|| u64::from_be_bytes(bytes))
    };
    first[..start].iter().all(is_ordinary).then(|| texts.iter().map(word).collect())?
}

/// False for the bytes that start a character from U+E000 on.
fn is_ordinary(byte: &u8) -> bool {
    *byte < 0xEE
}

fn by_word(words: &[u64]) -> Vec<u32> {
    let (low, high) = words.iter().fold((u64::MAX, 0), |(low, high), word| (low.min(*word), high.max(*word)));
    let bits = u64::BITS - high.saturating_sub(low).leading_zeros();
    let lost = bits.saturating_sub(SORTED_BITS);
    // The leading bits of each word, above its position.
    let mut items: Vec<u64> =
        words.iter().zip(0..).map(|(word, position)| (word - low) >> lost << 32 | position).collect();
    if items.len() < FEW {
        items.sort_unstable();
    } else {
        let mut spare = vec![0; items.len()];
        for shift in (32..32 + bits - lost).step_by(DIGIT_BITS as usize) {
            sort_by_digit(&items, &mut spare, shift);
            std::mem::swap(&mut items, &mut spare);
        }
    }
    if lost > 0 {
        for ties in items.chunk_by_mut(|a, b| a >> 32 == b >> 32) {
            ties.sort_by_key(|item| words[*item as u32 as usize]);
        }
    }
    items.iter().map(|item| *item as u32).collect()
}

fn sort_by_digit(from: &[u64], to: &mut [u64], shift: u32) {
    let digit = |item: u64| (item >> shift) as usize % (1 << DIGIT_BITS);
    let mut starts = [0u32; 1 << DIGIT_BITS];
    from.iter().for_each(|item| starts[digit(*item)] += 1);
    starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    for &item in from {
        to[starts[digit(item)] as usize] = item;
        starts[digit(item)] += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_sorts_as<K: Ord>(keys: impl Iterator<Item = (Value, K)>) {
        let (values, models): (Vec<Value>, Vec<K>) = keys.unzip();
        for descending in [false, true] {
            let mut wanted: Vec<u32> = (0..models.len() as u32).collect();
            let compare = |a: &u32, b: &u32| models[*a as usize].cmp(&models[*b as usize]);
            wanted.sort_by(|a, b| if descending { compare(b, a) } else { compare(a, b) });
            assert_eq!(natural(&Rows::from_values(&values), descending), Some(wanted));
        }
    }

    #[test]
    fn numbers_strings_and_tuples_sort_stably_in_both_directions() {
        for len in [1, 7, 5000] {
            let numbers = || (0..len).map(|n: i64| (n * 7919 % 101 - 50) * (i64::MAX / 64) + n % 3);
            let text = |n: i64| format!("shared-{}é{}", n % 7, "x".repeat(n.rem_euclid(13) as usize));
            assert_sorts_as(numbers().map(|n| (n.into(), n)));
            assert_sorts_as(numbers().map(|n| ((n as i32 % 9).into(), n as i32 % 9)));
            assert_sorts_as(numbers().map(|n| (text(n).into(), text(n))));
            assert_sorts_as(numbers().map(|n| ((text(n % 4), n % 5).into(), (text(n % 4), n % 5))));
        }
    }

    #[test]
    fn strings_whose_bytes_may_mislead_are_left_to_comparisons() {
        assert_eq!(natural(&Rows::from_values(&["\u{FF5E}".into(), "\u{1F30A}".into()]), false), None);
    }
}
