//! Cutting a string into fields, as `String.split` does.

use std::ops::Range;

use wide::u8x16;

use super::{Text, find};
use crate::runtime::collections::room_for;
use crate::runtime::{Result, Value};

/// A limit of 0 drops empty fields from the end, and a negative one keeps them.
#[inline]
pub fn literally(text: Text, separator: &str, limit: i32) -> Result<Value> {
    match *separator.as_bytes() {
        [byte] if limit <= 0 => Ok(at_byte(text, byte, limit < 0)),
        _ => fields(text, limit, |from| {
            Ok(find(&text.text[from..], separator).map(|at| from + at..from + at + separator.len()))
        }),
    }
}

/// Counts the fields first, so that they can be written straight into their array.
fn at_byte(text: Text, byte: u8, keeps_empty: bool) -> Value {
    let all = text.text.as_bytes();
    let bytes = &all[..all.len() - all.iter().rev().take_while(|last| **last == byte && !keeps_empty).count()];
    if bytes.is_empty() && !all.is_empty() {
        return Value::array(Vec::new());
    }
    let (mut places, mut block, mut start) = (places_of([byte], bytes, 0), 0, 0);
    let later = (BLOCK..bytes.len()).step_by(BLOCK).map(|from| places_of([byte], bytes, from).count_ones());
    let count = (places.count_ones() + later.sum::<u32>()) as usize;
    Value::array_of_values(count + 1, |index| {
        let end = if index == count {
            bytes.len()
        } else {
            while places == 0 {
                block += BLOCK;
                places = places_of([byte], bytes, block);
            }
            block + places.trailing_zeros() as usize
        };
        places &= places.wrapping_sub(1);
        text.part(std::mem::replace(&mut start, end + 1)..end)
    })
}

pub const BLOCK: usize = 64;

/// A bit for each byte of the block at `from`, set if it is among those sought. Lines and fields are so short that
/// starting `memchr` for each would cost more than the search.
#[inline(always)]
pub fn places_of<const N: usize>(sought: [u8; N], text: &[u8], from: usize) -> u64 {
    let in_chunk = |chunk: &[u8; 16]| {
        let found = sought
            .iter()
            .fold(u8x16::ZERO, |found, byte| found | u8x16::from_array(*chunk).simd_eq(u8x16::splat(*byte)));
        u64::from(found.to_bitmask())
    };
    let block = &text[from..text.len().min(from + BLOCK)];
    let Some(last) = block.len().checked_sub(16) else {
        return block.iter().rfold(0, |places, own| places << 1 | u64::from(sought.contains(own)));
    };
    // Chunks past the end overlap the last, which needs no branch on the length.
    let starts = [0, 16, 32, 48].map(|start| last.min(start));
    starts.iter().fold(0, |places, &start| places | block[start..].first_chunk().map_or(0, in_chunk) << start)
}

/// `separator` is given the start of a field, and finds its end.
#[inline]
pub fn fields(
    text: Text,
    limit: i32,
    mut separator: impl FnMut(usize) -> Result<Option<Range<usize>>>,
) -> Result<Value> {
    let (mut fields, mut start) = (room_for(16), 0);
    while fields.len() as i64 + 1 != i64::from(limit)
        && let Some(found) = separator(start)?
    {
        if found.end > 0 {
            fields.push(text.part(start..found.start));
            start = found.end;
        }
    }
    fields.push(text.part(start..text.text.len()));
    while limit == 0 && start > 0 && fields.last().is_some_and(|last| last.as_str() == Some("")) {
        fields.pop();
    }
    Ok(Value::array(fields))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_cuts_where_a_search_for_it_does() {
        for len in 0..200 {
            for gap in [1, 2, 3, 7, 16, 63, 64, 65, 150] {
                let line: String = (1..=len).map(|at| if at % gap == 0 || at == 9 { ',' } else { 'x' }).collect();
                for line in [line.replacen('x', "é", 1), line] {
                    let value = Value::from(&*line);
                    let text = Text { value: &value, text: &line, is_ascii: line.is_ascii() };
                    for limit in [0, -1] {
                        let search = |from: usize| Ok(line[from..].find(',').map(|at| from + at..from + at + 1));
                        let [found, expected] = [literally(text, ",", limit), fields(text, limit, search)]
                            .map(|fields| format!("{:?}", fields.unwrap().as_array().unwrap().to_vec()));
                        assert_eq!(found, expected, "{line}");
                    }
                }
            }
        }
    }
}
