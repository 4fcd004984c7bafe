//! Strings of up to 15 bytes lie in the value itself. They are worked on as numbers, whose lowest byte is the first, which
//! needs no branch on their length.

use super::Value;
use super::text::{HIGH_BITS, hash_eight};
use super::value::tag;

pub(super) const MAX_SHORT: usize = 15;

/// The bytes must be UTF-8, with zeros after them.
#[inline(always)]
pub(super) fn short(bytes: u128, len: usize) -> Value {
    let words = bytes << 8 | u128::from(tag::SHORT_STR + len as u8);
    Value { tag: words as u64, bits: (words >> 64) as u64 }
}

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

    #[inline(always)]
    pub(super) fn short_ascii(&self) -> Option<u128> {
        let is = self.tag & (HIGH_BITS | 0xF0) | self.bits & HIGH_BITS == u64::from(tag::SHORT_STR);
        is.then_some((u128::from(self.bits) << 64 | u128::from(self.tag)) >> 8)
    }

    #[inline(always)]
    pub(super) fn with_short_bytes(&self, change: impl Fn(u8) -> u8) -> Option<Value> {
        let bytes = self.short_ascii()?.to_le_bytes().map(change);
        Some(Value::of_short_ascii(u128::from_le_bytes(bytes), self.short_len()))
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

    #[inline(always)]
    fn short_len(&self) -> usize {
        self.tag as usize & MAX_SHORT
    }

    /// Appends this if it is a short string. Copying both words whatever the length is quicker than a call of `memcpy`.
    #[inline(always)]
    pub(super) fn push_short(&self, out: &mut String) -> bool {
        let is_short = matches!(self.tag as u8, tag::SHORT_STR..tag::STR);
        if is_short {
            out.reserve(16);
            // SAFETY: there is room for the words, which start with that many bytes of UTF-8.
            unsafe {
                let (bytes, len) = (out.as_mut_vec(), self.short_len());
                let words = (u128::from(self.bits) << 64 | u128::from(self.tag)) >> 8;
                bytes.as_mut_ptr().add(bytes.len()).cast::<u128>().write_unaligned(words);
                bytes.set_len(bytes.len() + len);
            }
        }
        is_short
    }

    /// The `hashCode` of a short ASCII string, without a loop whose end the processor would mispredict.
    #[inline]
    pub(super) fn short_hash(&self) -> Option<i32> {
        let (bytes, len) = (self.short_ascii()?, self.short_len());
        // Leading zeros add nothing to the hash.
        let aligned = bytes << 8 << (8 * (MAX_SHORT - len));
        Some(hash_eight(hash_eight(0, aligned as u64), (aligned >> 64) as u64))
    }

    /// For a short ASCII string, a number that sorts as it does.
    #[inline]
    pub(super) fn short_rank(&self) -> Option<u128> {
        self.short_ascii().map(|bytes| bytes.swap_bytes() | self.short_len() as u128)
    }
}
