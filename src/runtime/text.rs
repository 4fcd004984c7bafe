//! Strings. They are UTF-8, so files are read without transcoding; Scala sees them as UTF-16 through [`units`].
//!
//! Half of a surrogate pair, which `substring` can make and UTF-8 cannot hold, is kept as one of the last 2,048 code
//! points of the private plane 16.

use std::sync::atomic::Ordering;
use std::{ptr, slice, str};

use super::heap::{self, HEADER_SIZE, Header};
use super::value::tag;
use super::{Value, pool};

const MAX_SHORT: usize = 15;
pub(crate) const BYTES_OFFSET: usize = HEADER_SIZE + 8;
/// The bits of a word that no ASCII byte has.
pub(crate) const HIGH_BITS: u64 = 0x8080_8080_8080_8080;
const FIRST_SURROGATE: u32 = 0xD800;
const FIRST_STAND_IN: u32 = 0x10_F800;

impl From<&str> for Value {
    #[inline(always)]
    fn from(text: &str) -> Value {
        let value = store(text);
        if value.is_ascii() || !has_stand_ins(text) { value } else { rejoined(text) }
    }
}

/// Concatenation can bring the halves of a pair together again.
#[cold]
fn rejoined(text: &str) -> Value {
    store(&from_units(units(text)))
}

#[inline(always)]
fn store(text: &str) -> Value {
    if text.len() <= MAX_SHORT { short(load_short(text.as_bytes()), text.len()) } else { long(text.as_bytes()) }
}

/// The bytes must be UTF-8, with zeros after them.
#[inline(always)]
fn short(bytes: u128, len: usize) -> Value {
    let words = bytes << 8 | u128::from(tag::SHORT_STR + len as u8);
    Value { tag: words as u64, bits: (words >> 64) as u64 }
}

/// The bytes must be UTF-8.
fn long(bytes: &[u8]) -> Value {
    let object = heap::allocate(BYTES_OFFSET + bytes.len(), Header::new(bytes.is_ascii().into(), 0));
    // SAFETY: the object has room for the length and the bytes.
    unsafe {
        object.add(HEADER_SIZE).cast::<usize>().write(bytes.len());
        ptr::copy_nonoverlapping(bytes.as_ptr(), object.add(BYTES_OFFSET), bytes.len());
    }
    Value { tag: (tag::STR | tag::COUNTED).into(), bits: object as u64 }
}

/// Up to 16 bytes as a little-endian number, by two overlapping loads: a `memcpy` call costs several times more.
#[inline]
fn load_short(bytes: &[u8]) -> u128 {
    let len = bytes.len();
    if let (Some(first), Some(last)) = (bytes.first_chunk::<8>(), bytes.last_chunk::<8>()) {
        u128::from(u64::from_le_bytes(*first)) | u128::from(u64::from_le_bytes(*last)) << (8 * (len - 8))
    } else if let (Some(first), Some(last)) = (bytes.first_chunk::<4>(), bytes.last_chunk::<4>()) {
        u128::from(u64::from(u32::from_le_bytes(*first)) | u64::from(u32::from_le_bytes(*last)) << (8 * (len - 4)))
    } else if len > 0 {
        let byte = |at: usize| u32::from(bytes[at]) << (8 * at);
        u128::from(byte(0) | byte(len / 2) | byte(len - 1))
    } else {
        0
    }
}

/// Short ASCII strings are worked on as numbers, whose lowest byte is the first. That needs no branch on their length.
impl Value {
    /// The high bit of each byte is ignored, and so are the bytes past the length.
    #[inline(always)]
    pub(super) fn of_short_ascii(bytes: u128, len: usize) -> Value {
        static MASKS: [u128; MAX_SHORT + 1] = {
            let (mut masks, mut len) = ([0; _], 1);
            while len <= MAX_SHORT {
                (masks[len], len) = (masks[len - 1] << 8 | 0x7F, len + 1);
            }
            masks
        };
        short(bytes & MASKS[len], len)
    }

    /// Empty unless the bytes are ASCII.
    #[inline]
    pub(super) fn of_ascii(bytes: &[u8]) -> Value {
        match bytes.len() {
            len @ ..=MAX_SHORT => Value::of_short_ascii(load_short(bytes), len),
            _ if bytes.is_ascii() => long(bytes),
            _ => "".into(),
        }
    }

    #[inline(always)]
    pub(super) fn short_ascii(&self) -> Option<u128> {
        let is = self.tag & (HIGH_BITS | 0xF0) | self.bits & HIGH_BITS == u64::from(tag::SHORT_STR);
        is.then_some((u128::from(self.bits) << 64 | u128::from(self.tag)) >> 8)
    }

    #[inline(always)]
    pub(super) fn with_short_bytes(&self, change: impl Fn(u8) -> u8) -> Option<Value> {
        let bytes = self.short_ascii()?.to_le_bytes().map(change);
        Some(Value::of_short_ascii(u128::from_le_bytes(bytes), self.tag as usize & MAX_SHORT))
    }

    /// If this is an ASCII string and the part is short. The part must lie within it.
    #[inline(always)]
    pub(super) fn short_part(&self, part: std::ops::Range<usize>) -> Option<Value> {
        let len = Some(part.end.wrapping_sub(part.start)).filter(|len| *len <= MAX_SHORT)?;
        let (bytes, skipped) = match self.short_ascii() {
            Some(bytes) => (bytes, part.start),
            None => {
                let all = self.as_str().filter(|_| self.is_ascii())?.as_bytes();
                let from = part.start.min(all.len().checked_sub(16)?);
                (u128::from_le_bytes(*all[from..].first_chunk()?), part.start - from)
            }
        };
        Some(Value::of_short_ascii(bytes.wrapping_shr(8 * skipped as u32), len))
    }
}

impl Value {
    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        // SAFETY: both forms were copied from a `str`, and the bytes live as long as this value.
        unsafe {
            let (start, len) = match self.code() {
                code @ tag::SHORT_STR..tag::STR => (ptr::from_ref(self).cast::<u8>().add(1), (code & 15).into()),
                tag::STR => ((self.bits as *const u8).add(BYTES_OFFSET), heap_len(self.bits)),
                _ => return None,
            };
            Some(str::from_utf8_unchecked(slice::from_raw_parts(start, len)))
        }
    }

    /// Appends this if it is a short string. Copying both words whatever the length is quicker than a call of `memcpy`.
    #[inline(always)]
    pub(super) fn push_short(&self, out: &mut String) -> bool {
        let is_short = matches!(self.tag as u8, tag::SHORT_STR..tag::STR);
        if is_short {
            out.reserve(16);
            // SAFETY: there is room for the words, which start with that many bytes of UTF-8.
            unsafe {
                let (bytes, len) = (out.as_mut_vec(), self.tag as usize & MAX_SHORT);
                let words = (u128::from(self.bits) << 64 | u128::from(self.tag)) >> 8;
                bytes.as_mut_ptr().add(bytes.len()).cast::<u128>().write_unaligned(words);
                bytes.set_len(bytes.len() + len);
            }
        }
        is_short
    }

    /// Whether this is a string in which bytes and UTF-16 units coincide. It takes constant time.
    #[inline]
    pub fn is_ascii(&self) -> bool {
        match self.code() {
            tag::SHORT_STR..tag::STR => (self.tag | self.bits) & HIGH_BITS == 0,
            // SAFETY: a long string is on the heap.
            tag::STR => unsafe { self.header() }.state.load(Ordering::Relaxed) != 0,
            _ => false,
        }
    }
}

impl Value {
    /// The characters of a short ASCII string, the first in the lowest byte, and their number.
    #[inline]
    fn short_ascii(&self) -> Option<(u128, u32)> {
        let is = matches!(self.tag as u8, tag::SHORT_STR..tag::STR) && (self.tag | self.bits) & HIGH_BITS == 0;
        is.then(|| ((u128::from(self.bits) << 64 | u128::from(self.tag)) >> 8, self.tag as u32 & 15))
    }

    /// The `hashCode` of a short ASCII string, without a loop whose end the processor would mispredict.
    #[inline]
    pub(super) fn short_hash(&self) -> Option<i32> {
        let (bytes, len) = self.short_ascii()?;
        // Leading zeros add nothing to the hash.
        let aligned = bytes << 8 << (8 * (MAX_SHORT as u32 - len));
        let [first, second] = [aligned as u64, (aligned >> 64) as u64].map(|eight| {
            let pairs = (eight & 0x00FF_00FF_00FF_00FF) * 31 + (eight >> 8 & 0x00FF_00FF_00FF_00FF);
            let fours = (pairs & 0x0000_FFFF_0000_FFFF) * (31 * 31) + (pairs >> 16 & 0x0000_FFFF_0000_FFFF);
            (fours as i32).wrapping_mul(31_i32.pow(4)).wrapping_add((fours >> 32) as i32)
        });
        Some(first.wrapping_mul(31_i32.wrapping_pow(8)).wrapping_add(second))
    }

    /// For a short ASCII string, a number that sorts as it does.
    #[inline]
    pub(super) fn short_rank(&self) -> Option<u128> {
        self.short_ascii().map(|(bytes, len)| bytes.swap_bytes() | u128::from(len))
    }
}

/// # Safety
/// The object must be a string.
#[inline]
unsafe fn heap_len(object: u64) -> usize {
    // SAFETY: the length follows the header.
    unsafe { (object as *const u8).add(HEADER_SIZE).cast::<usize>().read() }
}

/// # Safety
/// The object must be a string on which no count remains.
#[inline]
pub(super) unsafe fn destroy(object: u64) {
    // SAFETY: this is the size that `store` asked for.
    unsafe { pool::give(object as *mut u8, BYTES_OFFSET + heap_len(object)) }
}

fn has_stand_ins(text: &str) -> bool {
    memchr::memchr(0xF4, text.as_bytes()).is_some()
}

/// The UTF-16 units that the JVM would hold.
pub fn units(text: &str) -> impl DoubleEndedIterator<Item = u16> + Clone + '_ {
    text.chars().flat_map(|c| {
        let mut pair = [0; 2];
        let len = match u32::from(c).checked_sub(FIRST_STAND_IN) {
            Some(offset) => {
                pair[0] = (FIRST_SURROGATE + offset) as u16;
                1
            }
            None => c.encode_utf16(&mut pair).len(),
        };
        pair.into_iter().take(len)
    })
}

pub fn from_units(units: impl IntoIterator<Item = u16>) -> String {
    char::decode_utf16(units).map(|c| c.unwrap_or_else(|half| char_of(half.unpaired_surrogate()))).collect()
}

/// One UTF-16 unit as it is kept in a string.
pub fn char_of(unit: u16) -> char {
    char::from_u32(unit.into())
        .or_else(|| char::from_u32(u32::from(unit) - FIRST_SURROGATE + FIRST_STAND_IN))
        .unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// The text as the JVM writes it out: half a pair becomes `?`.
pub fn printable(text: &str) -> std::borrow::Cow<'_, str> {
    if !has_stand_ins(text) {
        return text.into();
    }
    char::decode_utf16(units(text)).map(|c| c.unwrap_or('?')).collect::<String>().into()
}

/// `String.hashCode`.
pub fn hash(text: &str) -> i32 {
    let step = |hash: i32, unit: u16| hash.wrapping_mul(31).wrapping_add(unit.into());
    if text.is_ascii() { text.bytes().map(u16::from).fold(0, step) } else { units(text).fold(0, step) }
}

/// The order of `String.compareTo`, which is that of UTF-16 units.
pub fn compare(left: &str, right: &str) -> std::cmp::Ordering {
    // Below U+E000, whose first byte is 0xEE, the two encodings sort alike.
    match left.bytes().zip(right.bytes()).find(|(a, b)| a != b) {
        Some((a, b)) if a.max(b) < 0x80 => a.cmp(&b),
        Some(_) => units(left).cmp(units(right)),
        None => left.len().cmp(&right.len()),
    }
}

/// What `String.compareTo` returns: the difference of the first units that differ, or else of the lengths.
pub fn difference(left: &str, right: &str) -> i32 {
    match units(left).zip(units(right)).find(|(a, b)| a != b) {
        Some((a, b)) => i32::from(a) - i32::from(b),
        None => units(left).count() as i32 - units(right).count() as i32,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_of_every_length_come_back_unchanged() {
        let text = "abcdefghijklmnopqrstuvwxyzé";
        for end in (0..=text.len()).filter(|end| text.is_char_boundary(*end)) {
            let value = Value::from(&text[..end]);
            assert_eq!(value.as_str(), Some(&text[..end]));
            assert_eq!(value.is_ascii(), text[..end].is_ascii());
            assert_eq!(value.short_hash(), (end <= MAX_SHORT).then(|| hash(&text[..end])));
        }
    }

    #[test]
    fn the_halves_of_a_pair_survive_apart_and_rejoin() {
        let halves: Vec<String> = units("😀").map(|unit| from_units([unit])).collect();
        assert_eq!(printable(&halves[0]), "?");
        assert_eq!(Value::from(halves.concat()).as_str(), Some("😀"));
    }
}
