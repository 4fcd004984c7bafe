//! Spark's own generator, and its way of scrambling a seed.

use crate::runtime::murmur;
use crate::runtime::random::Bits;

/// `XORShiftRandom`.
pub struct XorShift(u64);

impl XorShift {
    pub fn new(seed: i64) -> XorShift {
        let words = [(seed >> 32) as i32, seed as i32].map(i32::swap_bytes);
        let hash = |start| murmur::finalize(words.into_iter().fold(start, murmur::mix), 8);
        let low = hash(0x3c07_4a61);
        XorShift(u64::from(hash(low) as u32) << 32 | u64::from(low as u32))
    }
}

impl Bits for XorShift {
    #[inline]
    fn next(&mut self, bits: u32) -> i32 {
        self.0 ^= self.0 << 21;
        self.0 ^= self.0 >> 35;
        self.0 ^= self.0 << 4;
        (self.0 & ((1 << bits) - 1)) as i32
    }
}

/// Scala's `byteswap32`.
pub fn scramble(seed: i32) -> i32 {
    const FACTOR: i32 = 0x9e37_75cd_u32 as i32;
    seed.wrapping_mul(FACTOR).swap_bytes().wrapping_mul(FACTOR)
}
