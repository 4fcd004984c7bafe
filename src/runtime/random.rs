//! `java.util.Random`, whose sequences seeded programs depend on.

use parking_lot::{Mutex, MutexGuard};

use super::exception::ILLEGAL_ARGUMENT;
use super::{Context, Native, Result, Structure, fdlibm};

/// What `java.util.Random` builds on `next`, which its subclasses replace.
pub trait Bits {
    /// From 1 to 32 random bits.
    fn next(&mut self, bits: u32) -> i32;

    fn next_int(&mut self) -> i32 {
        self.next(32)
    }

    fn shuffle<T>(&mut self, elements: &mut [T]) {
        for length in (2..=elements.len()).rev() {
            elements.swap(length - 1, self.next_below(length as i32) as usize);
        }
    }

    /// `nextInt(bound)`. The bound must be positive.
    fn next_below(&mut self, bound: i32) -> i32 {
        if bound & (bound - 1) == 0 {
            return ((i64::from(bound) * i64::from(self.next(31))) >> 31) as i32;
        }
        loop {
            let bits = self.next(31);
            if (bits - bits % bound).checked_add(bound - 1).is_some() {
                return bits % bound;
            }
        }
    }

    fn next_long(&mut self) -> i64 {
        (i64::from(self.next(32)) << 32).wrapping_add(self.next(32).into())
    }

    #[inline]
    fn next_double(&mut self) -> f64 {
        ((i64::from(self.next(26)) << 27) + i64::from(self.next(27))) as f64 / (1u64 << 53) as f64
    }
}

#[derive(Clone, Copy, Debug)]
pub struct JavaRandom(pub u64);

const MULTIPLIER: u64 = 0x5_DEEC_E66D;
const MASK: u64 = (1 << 48) - 1;

impl JavaRandom {
    pub fn new(seed: i64) -> JavaRandom {
        JavaRandom((seed as u64 ^ MULTIPLIER) & MASK)
    }
}

impl Bits for JavaRandom {
    #[inline]
    fn next(&mut self, bits: u32) -> i32 {
        self.0 = self.0.wrapping_mul(MULTIPLIER).wrapping_add(0xB) & MASK;
        (self.0 >> (48 - bits)) as i32
    }
}

/// A seed for a program that gave none.
pub fn fresh_seed() -> i64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(()) as i64
}

/// A program's `Random`, Scala's or Java's.
pub struct Generator {
    class_name: &'static str,
    state: Mutex<State>,
}

#[derive(Clone, Copy)]
pub struct State {
    bits: JavaRandom,
    /// Normal numbers are made in pairs.
    spare_gaussian: Option<f64>,
}

impl Generator {
    pub fn new(class_name: &'static str, seed: i64) -> Generator {
        Generator { class_name, state: Mutex::new(State::new(seed)) }
    }

    #[inline]
    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }
}

impl Bits for State {
    #[inline]
    fn next(&mut self, bits: u32) -> i32 {
        self.bits.next(bits)
    }
}

impl State {
    pub fn new(seed: i64) -> State {
        State { bits: JavaRandom::new(seed), spare_gaussian: None }
    }

    #[inline]
    pub fn below(&mut self, cx: &Context, bound: i32) -> Result<i32> {
        if bound > 0 { Ok(self.next_below(bound)) } else { Err(ILLEGAL_ARGUMENT.throw(cx, "bound must be positive")) }
    }

    /// Scala's `nextLong(bound)`, which tosses for one half of the range until an `Int` can span it.
    pub fn long_below(&mut self, mut bound: i64) -> i64 {
        let mut offset = 0;
        while bound >= i32::MAX.into() {
            let (toss, half) = (self.next_below(2), bound >> 1);
            // Scala also looks at bit 1, which the toss never sets, and so always takes the half rounded down.
            offset += if toss == 0 { bound - half } else { 0 };
            bound = half;
        }
        offset + i64::from(self.next_below(bound as i32))
    }

    /// Java's `nextLong(bound)`. The bound must be positive.
    pub fn java_long_below(&mut self, bound: i64) -> i64 {
        self.java_below(bound, i64::MAX, Self::next_long)
    }

    /// What Java's `nextInt(origin, bound)` adds to the origin. The span must be positive.
    pub fn java_int_below(&mut self, span: i64) -> i64 {
        self.java_below(span, i32::MAX.into(), |state| state.next_int().into())
    }

    fn java_below(&mut self, span: i64, max: i64, word: fn(&mut State) -> i64) -> i64 {
        if span & (span - 1) == 0 {
            return word(self) & (span - 1);
        }
        loop {
            let drawn = word(self) >> 1 & max;
            if drawn - drawn % span <= max - (span - 1) {
                return drawn % span;
            }
        }
    }

    pub fn next_float(&mut self) -> f32 {
        self.next(24) as f32 / (1 << 24) as f32
    }

    /// Marsaglia's polar method.
    pub fn next_gaussian(&mut self) -> f64 {
        self.spare_gaussian.take().unwrap_or_else(|| {
            loop {
                let [x, y] = [(); 2].map(|()| 2.0 * self.next_double() - 1.0);
                let square = x * x + y * y;
                if square < 1.0 && square != 0.0 {
                    let factor = (-2.0 * fdlibm::log(square) / square).sqrt();
                    self.spare_gaussian = Some(y * factor);
                    return x * factor;
                }
            }
        })
    }
}

impl Native for Generator {
    fn class_name(&self) -> &str {
        self.class_name
    }

    fn structure(&self) -> Option<Structure> {
        Some(Structure {
            parts: Vec::new(),
            mutable: true,
            rebuild: |cx, original, _| {
                let original: &Generator = original.get(cx)?;
                Ok(Generator { class_name: original.class_name, state: Mutex::new(*original.lock()) }.into())
            },
        })
    }
}
