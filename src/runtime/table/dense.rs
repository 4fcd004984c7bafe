//! An index of whole numbers that lie close together, or at even distances: one place for each, and no hashing.

use num_integer::Integer;

/// How many places it may spend on each key.
const SPARSENESS: u64 = 8;
/// So many places are cheap however few the keys.
const FEW_PLACES: u64 = 1 << 12;

#[derive(Default)]
pub struct Dense {
    first: u64,
    /// Multiplying by this and rotating divides exactly by the distance between two places. Any other number lands far
    /// away, and no two land together.
    inverse: u64,
    rotation: u32,
    /// The position of each key's row plus one, or zero.
    places: Vec<u32>,
}

impl Dense {
    /// `None` if the keys are too far apart. There is room for more on the side of the last one.
    pub fn of(keys: impl ExactSizeIterator<Item = u64> + Clone, last: u64) -> Option<Dense> {
        let (mut low, mut high, mut stride) = (last as i64, last as i64, 0u64);
        for key in keys.clone().map(|key| key as i64) {
            (low, high) = (low.min(key), high.max(key));
            if stride != 1 && !key.abs_diff(last as i64).is_multiple_of(stride) {
                stride = stride.gcd(&key.abs_diff(last as i64));
            }
        }
        let stride = stride.max(1);
        let span = high.abs_diff(low) / stride;
        if span >= (keys.len() as u64 * SPARSENESS).clamp(FEW_PLACES, u32::MAX.into()) {
            return None;
        }
        let [below, above] = [low, high].map(|end| 16 + if end == last as i64 { span } else { span / 16 });
        let rotation = stride.trailing_zeros();
        let odd = stride >> rotation;
        // Each of Newton's steps doubles the number of right bits.
        let inverse = (0..5).fold(odd, |guess, _| guess.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(guess))));
        let first = (low as u64).wrapping_sub(below.wrapping_mul(stride));
        let mut dense = Dense { first, inverse, rotation, places: vec![0; (below + span + above) as usize] };
        for (key, following) in keys.zip(1..) {
            *dense.place(key)? = following;
        }
        Some(dense)
    }

    #[inline(always)]
    pub fn place(&mut self, key: u64) -> Option<&mut u32> {
        let index = key.wrapping_sub(self.first).wrapping_mul(self.inverse).rotate_right(self.rotation);
        self.places.get_mut(index as usize)
    }
}
