//! Poisson numbers as Commons Math 3.6 draws them, which is what Spark samples with replacement by.

use std::f64::consts::{LN_2, PI};

const WORDS: usize = 624;

pub struct Poisson {
    mean: f64,
    zero_chance: f64,
    random: Well,
}

impl Poisson {
    pub fn new(mean: f64, seed: i64) -> Poisson {
        Poisson { mean, zero_chance: (-mean).exp(), random: Well::new(seed) }
    }

    pub fn sample(&mut self) -> u32 {
        if self.mean < 40.0 {
            return self.by_products(self.mean, self.zero_chance);
        }
        let rest = self.mean.fract();
        self.by_products(rest, (-rest).exp()).saturating_add(self.by_rejection(self.mean.floor()) as u32)
    }

    fn by_products(&mut self, mean: f64, zero_chance: f64) -> u32 {
        let (mut count, mut product) = (0, 1.0);
        while f64::from(count) < 1000.0 * mean {
            product *= self.random.next_double();
            if product < zero_chance {
                break;
            }
            count += 1;
        }
        count
    }

    /// Devroye's method (1981), for a large whole mean: a normal body and an exponential tail.
    fn by_rejection(&mut self, mean: f64) -> f64 {
        let delta = (mean * (32.0 * mean / PI + 1.0).ln()).sqrt();
        let (spread, correction) = (2.0 * mean + delta, 1.0 / (8.0 * mean));
        let body = (PI * spread).sqrt() * correction.exp();
        let tail = spread / delta * (-delta * (1.0 + delta) / spread).exp();
        let total = body + tail + 1.0;
        loop {
            let choice = self.random.next_double();
            let (x, level) = if choice <= body / total {
                let normal = self.random.next_gaussian();
                let x = normal * (mean + delta / 2.0).sqrt() - 0.5;
                if x > delta || x < -mean {
                    continue;
                }
                (x, -self.random.next_exponential() - normal * normal / 2.0 + correction)
            } else if choice > body / total + tail / total {
                return mean;
            } else {
                let x = delta + spread / delta * self.random.next_exponential();
                (x, -self.random.next_exponential() - delta * (x + 1.0) / spread)
            };
            let offset = if x < 0.0 { x.floor() } else { x.ceil() };
            let square = offset * (offset + 1.0) / (2.0 * mean);
            let upper = square * ((2.0 * offset + 1.0) / (6.0 * mean) - 1.0);
            let lower = upper - square * square / (3.0 * (mean + if x < 0.0 { offset + 1.0 } else { 0.0 }));
            let exact = || offset * mean.ln() - ln_factorial(offset + mean) + ln_factorial(mean);
            if (x >= 0.0 && level < -square) || level < lower || (level <= upper && level < exact()) {
                return mean + offset;
            }
        }
    }
}

fn ln_factorial(n: f64) -> f64 {
    (2..=n as u32).map(|factor| f64::from(factor).ln()).sum()
}

/// The generator WELL19937c.
struct Well {
    words: [u32; WORDS],
    index: usize,
    spare_gaussian: Option<f64>,
}

impl Well {
    fn new(seed: i64) -> Well {
        let mut words = [0; WORDS];
        (words[0], words[1]) = ((seed >> 32) as u32, seed as u32);
        for index in 2..WORDS {
            let earlier = i64::from(words[index - 2] as i32);
            words[index] = (1_812_433_253 * (earlier ^ earlier >> 30) + index as i64) as u32;
        }
        Well { words, index: 0, spare_gaussian: None }
    }

    fn next_word(&mut self) -> u32 {
        let [now, last, before_last, a, b, c] =
            [0, WORDS - 1, WORDS - 2, 70, 179, 449].map(|offset| (self.index + offset) % WORDS);
        let words = &mut self.words;
        let z0 = words[last] & 0x8000_0000 ^ words[before_last] & 0x7fff_ffff;
        let z1 = words[now] ^ words[now] << 25 ^ words[a] ^ words[a] >> 27;
        let z2 = words[b] >> 9 ^ words[c] ^ words[c] >> 1;
        let z3 = z1 ^ z2;
        let z4 = z0 ^ z1 ^ z1 << 9 ^ z2 ^ z2 << 21 ^ z3 ^ z3 >> 21;
        (words[now], words[last]) = (z3, z4);
        words[before_last] &= 0x8000_0000;
        self.index = last;
        let tempered = z4 ^ z4 << 7 & 0xe46e_1700;
        tempered ^ tempered << 15 & 0x9b86_8000
    }

    fn next_double(&mut self) -> f64 {
        let high = u64::from(self.next_word() >> 6) << 26;
        (high | u64::from(self.next_word() >> 6)) as f64 / (1u64 << 52) as f64
    }

    /// By Box and Muller.
    fn next_gaussian(&mut self) -> f64 {
        self.spare_gaussian.take().unwrap_or_else(|| {
            let angle = 2.0 * PI * self.next_double();
            let radius = (-2.0 * self.next_double().ln()).sqrt();
            self.spare_gaussian = Some(radius * angle.sin());
            radius * angle.cos()
        })
    }

    /// By Ahrens and Dieter's algorithm SA.
    fn next_exponential(&mut self) -> f64 {
        let (mut whole, mut uniform) = (0.0, self.next_double());
        while uniform < 0.5 {
            whole += LN_2;
            uniform *= 2.0;
        }
        uniform += uniform - 1.0;
        if uniform <= LN_2 {
            return whole + uniform;
        }
        let (mut least, mut term, mut sum) = (self.next_double(), LN_2, LN_2);
        for order in 2..=16 {
            least = least.min(self.next_double());
            term *= LN_2 / f64::from(order);
            sum += term;
            if uniform <= sum {
                break;
            }
        }
        whole + least * LN_2
    }
}
