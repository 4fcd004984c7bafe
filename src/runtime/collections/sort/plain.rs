//! Sorting by keys whose natural order runs none of the program's code: primitives, strings, and tuples of them.

use crate::runtime::equality::ordered_bits;
use crate::runtime::{Kind, Value, text};

/// The fields of a tuple, or else the key alone.
#[inline]
fn parts(key: &Value) -> &[Value] {
    key.as_tuple().unwrap_or(std::slice::from_ref(key))
}

/// The positions of the keys, in their order. `None` unless they are such keys, and all alike.
pub fn indices(keys: &[Value], descending: bool) -> Option<Vec<u32>> {
    let kinds: Vec<Kind> = parts(keys.first()?).iter().map(Value::kind).collect();
    let fits = |(part, kind): (&Value, &Kind)| part.kind() == *kind && (kind.is_primitive() || part.as_str().is_some());
    keys.iter().map(parts).all(|parts| parts.len() == kinds.len() && parts.iter().zip(&kinds).all(fits)).then(|| {
        let mut rows: Vec<_> = (0..keys.len() as u32).map(|index| (0, index)).collect();
        sort(keys, &mut rows, &kinds, 0, descending);
        rows.into_iter().map(|(_, index)| index).collect()
    })
}

/// Sorts by one field, and then each run of equal ones by the next. A row is a position, with room for a word that sorts as
/// its field does; few comparisons then have to follow a reference.
fn sort(keys: &[Value], rows: &mut [(u64, u32)], kinds: &[Kind], field: usize, descending: bool) {
    let (Some(&kind), [_, _, ..]) = (kinds.get(field), &*rows) else { return };
    let part = |index: u32| &parts(&keys[index as usize])[field];
    let text_of = |index| part(index).as_str().unwrap_or_default();
    let flip = if descending { u64::MAX } else { 0 };
    for (word, index) in &mut *rows {
        *word =
            flip ^ if kind.is_primitive() { ordered_bits(kind, part(*index).bits) } else { start_of(text_of(*index)) };
    }
    rows.sort_unstable();
    for run in rows.chunk_by_mut(|a, b| a.0 == b.0).filter(|run| run.len() > 1) {
        if kind.is_primitive() {
            sort(keys, run, kinds, field + 1, descending);
            continue;
        }
        let mut texts: Vec<_> = run.iter().map(|&(_, index)| (text_of(index), index)).collect();
        texts.sort_by(|(a, _), (b, _)| if descending { text::compare(b, a) } else { text::compare(a, b) });
        run.iter_mut().zip(texts).for_each(|(row, (_, index))| row.1 = index);
        if field + 1 < kinds.len() {
            let ties = run.chunk_by_mut(|a, b| text_of(a.1) == text_of(b.1));
            ties.for_each(|tie| sort(keys, tie, kinds, field + 1, descending));
        }
    }
}

/// The first characters as a word. It ends with the first that is not ASCII, all of which count as one greatest character.
fn start_of(text: &str) -> u64 {
    let mut word = [0; 8];
    for (place, byte) in word.iter_mut().zip(text.bytes()) {
        *place = byte.min(0x80);
        if !byte.is_ascii() {
            break;
        }
    }
    u64::from_be_bytes(word)
}
