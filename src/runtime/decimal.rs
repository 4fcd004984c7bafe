//! `Double.toString` and `Float.toString` as Java 17 has them.
//!
//! Its digits always read back as the same number, but are not always the shortest that do: `2e23` prints as
//! `1.9999999999999998E23`. They come from Steele and White's free-format algorithm with the quirks noted below.

use std::num::Wrapping;

use dashu_int::IBig;
use num_traits::{FromPrimitive, Num, ToPrimitive};

/// The magnitude `0.digits × 10^point`.
#[derive(Debug, Default)]
pub struct Digits {
    /// Values from 0 to 9.
    pub digits: Vec<u8>,
    pub point: i32,
}

pub fn write_double(out: &mut String, number: f64) {
    // Most numbers in data have few decimals. Any that reads back as the same number is what the search would find.
    let millionths = (number.abs() * 1e6 + 0.5) as u64;
    if !(1e-3..1e7).contains(&number.abs()) || millionths as f64 / 1e6 != number.abs() {
        return write(out, number, f64::MANTISSA_DIGITS, f64::MIN_EXP);
    }
    out.extend((number < 0.0).then_some('-'));
    write_scaled(out, millionths, 6);
    out.truncate(out.len() - out.bytes().rev().take(5).take_while(|digit| *digit == b'0').count());
}

/// The magnitude in units of its last decimal, rounded, unless that is so near a tie that only its digits can tell.
pub fn scaled(number: f64, decimals: usize) -> Option<u64> {
    let exact = number.abs() * 10u64.checked_pow(decimals as u32).filter(|_| decimals < 12)? as f64;
    let rounded = (exact + 0.5) as u64;
    (exact < 1e12 && (exact - rounded as f64).abs() < 0.499).then_some(rounded)
}

/// Writes `units × 10^-decimals`.
pub fn write_scaled(out: &mut String, units: u64, decimals: usize) {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(units);
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(decimals));
    out.push_str(if whole.is_empty() { "0" } else { whole });
    if decimals > 0 {
        out.push('.');
        out.extend(std::iter::repeat_n('0', decimals - fraction.len()));
        out.push_str(fraction);
    }
}

pub fn write_float(out: &mut String, number: f32) {
    write(out, number.into(), f32::MANTISSA_DIGITS, f32::MIN_EXP);
}

/// The digits of a finite number that `format` rounds.
pub fn digits_to_format(number: f64) -> Digits {
    if number == 0.0 {
        return Digits { digits: vec![0], point: 1 };
    }
    Binary::of(number, f64::MANTISSA_DIGITS, f64::MIN_EXP).digits(true)
}

fn write(out: &mut String, number: f64, precision: u32, min_exponent: i32) {
    if number.is_nan() {
        return out.push_str("NaN");
    }
    if number.is_sign_negative() {
        out.push('-');
    }
    if number == 0.0 || number.is_infinite() {
        return out.push_str(if number == 0.0 { "0.0" } else { "Infinity" });
    }
    let mut digits = Binary::of(number, precision, min_exponent).digits(false);
    let exponent = digits.point - 1;
    let is_plain = (-3..7).contains(&exponent);
    if !is_plain {
        digits.point = 1;
    }
    digits.write(out, (digits.digits.len() as i32 - digits.point).max(1) as usize);
    if !is_plain {
        out.push('E');
        out.push_str(itoa::Buffer::new().format(exponent));
    }
}

impl Digits {
    /// Without an exponent, and with this many digits after the point. It cuts off any more.
    pub fn write(&self, out: &mut String, decimals: usize) {
        let digit = |index: i64| char::from(b'0' + self.digits.get(index as usize).unwrap_or(&0));
        let point = i64::from(self.point);
        if point <= 0 {
            out.push('0');
        }
        out.extend((0..point).map(digit));
        if decimals > 0 {
            out.push('.');
            out.extend((point..point + decimals as i64).map(digit));
        }
    }

    /// Keeps this many leading digits, rounding half up.
    pub fn round(&mut self, keep: i64) {
        let is_up = self.digits.get(keep as usize).is_some_and(|digit| *digit >= 5);
        self.digits.truncate(keep.max(0) as usize);
        if is_up {
            self.increment();
        }
    }

    fn increment(&mut self) {
        match self.digits.iter().rposition(|digit| *digit < 9) {
            Some(last) => {
                self.digits[last] += 1;
                self.digits[last + 1..].fill(0);
            }
            None => {
                self.digits.fill(0);
                self.digits.splice(..self.digits.len().min(1), [1]);
                self.point += 1;
            }
        }
    }
}

/// The magnitude `odd × 2^shift`.
struct Binary {
    odd: u64,
    shift: i32,
    /// The length of `odd`.
    bits: i32,
    /// How many bits the type has at this magnitude.
    precision: i32,
}

/// The factor `5^fives × 2^twos`.
#[derive(Clone, Copy)]
struct Factor {
    fives: i32,
    twos: i32,
}

impl Factor {
    fn bits(self) -> i32 {
        let of_fives = match self.fives {
            0 => 0,
            small @ 1..27 => 5u64.pow(small as u32).ilog2() as i32 + 1,
            large => large * 3,
        };
        of_fives + self.twos
    }

    fn value<T: Num + Clone + FromPrimitive>(self) -> T {
        num_traits::pow(small::<T>(5), self.fives as usize) * num_traits::pow(small::<T>(2), self.twos as usize)
    }
}

fn small<T: Num + FromPrimitive>(number: u64) -> T {
    T::from_u64(number).unwrap_or_else(T::zero)
}

impl Binary {
    fn of(number: f64, precision: u32, min_exponent: i32) -> Binary {
        let (mantissa, exponent, _) = num_traits::Float::integer_decode(number);
        let odd = mantissa >> mantissa.trailing_zeros();
        let (shift, bits) = (i32::from(exponent) + mantissa.trailing_zeros() as i32, odd.ilog2() as i32 + 1);
        Binary { odd, shift, bits, precision: precision as i32 - (min_exponent - shift - bits).max(0) }
    }

    fn exponent(&self) -> i32 {
        self.shift + self.bits - 1
    }

    fn digits(&self, at_least_two: bool) -> Digits {
        if self.shift >= 0 && self.exponent() < 63 {
            return self.whole_digits();
        }
        // A tangent to the logarithm, which is right or one too high.
        let fraction = self.odd as f64 / (1u64 << (self.bits - 1)) as f64;
        let tangent = (fraction - 1.5) * 0.289_529_654 + 0.176_091_259;
        let power = (tangent + f64::from(self.exponent()) * std::f64::consts::LOG10_2).floor() as i32;

        // The number is `odd × scaled / unit × 10^power`, and `margin / unit` is half the gap to its neighbours. At a
        // power of two the narrower gap serves for both sides.
        let mut scaled = Factor { fives: (-power).max(0), twos: (-power).max(0) + self.shift };
        let mut unit = Factor { fives: power.max(0), twos: power.max(0) };
        let mut margin =
            Factor { twos: scaled.twos + self.bits - 1 - self.precision - i32::from(self.bits == 1), ..scaled };
        let common = scaled.twos.min(unit.twos).min(margin.twos);
        for factor in [&mut scaled, &mut unit, &mut margin] {
            factor.twos -= common;
        }

        // Java's word arithmetic can overflow, which shows in the last digit.
        let factors = [scaled, unit, margin];
        match (self.bits + scaled.bits()).max(Factor { fives: unit.fives + 1, twos: unit.twos + 1 }.bits()) {
            ..32 => self.generate::<Wrapping<i32>>(factors, power, at_least_two, false),
            32..64 => self.generate::<Wrapping<i64>>(factors, power, at_least_two, false),
            64..116 => self.generate::<i128>(factors, power, at_least_two, true),
            _ => self.generate::<IBig>(factors, power, at_least_two, true),
        }
    }

    /// A number that fits a `Long` keeps every digit that the gap to its neighbours does not wholly cover.
    fn whole_digits(&self) -> Digits {
        let spare_bits = (self.exponent() - self.precision - 1).max(0);
        let text = (self.odd << self.shift).to_string();
        let mut digits = Digits { digits: text.bytes().map(|digit| digit - b'0').collect(), point: text.len() as i32 };
        digits.round(text.len() as i64 - i64::from((1u64 << spare_bits).ilog10()));
        digits.digits.truncate(digits.digits.iter().rposition(|digit| *digit != 0).map_or(1, |last| last + 1));
        digits
    }

    fn generate<T>(
        &self,
        [scaled, unit, margin]: [Factor; 3],
        power: i32,
        at_least_two: bool,
        inclusive: bool,
    ) -> Digits
    where
        T: Num + Clone + PartialOrd + FromPrimitive + ToPrimitive,
    {
        let (mut rest, unit, mut margin) =
            (small::<T>(self.odd) * scaled.value(), unit.value::<T>(), margin.value::<T>());
        let ten = small::<T>(10);
        let whole = unit.clone() * ten.clone();
        let mut found = Digits { digits: Vec::with_capacity(20), point: power + 1 };
        let mut is_first = true;
        loop {
            let digit = rest.clone() / unit.clone();
            rest = (rest - digit.clone() * unit.clone()) * ten.clone();
            margin = margin * ten.clone();
            let (reach, overflowed) = (rest.clone() + margin.clone(), !is_first && margin <= T::zero());
            let can_stop = overflowed || rest < margin;
            let can_round_up = overflowed || reach > whole || inclusive && reach == whole;
            if is_first && digit.is_zero() && !can_round_up {
                found.point -= 1;
            } else {
                found.digits.push(digit.to_u8().unwrap_or(0));
            }
            let must_go_on = is_first && (at_least_two || !(-2..9).contains(&found.point));
            is_first = false;
            if (can_stop || can_round_up) && !must_go_on {
                let excess = rest.clone() + rest - whole;
                let is_odd = found.digits.last().is_some_and(|digit| digit % 2 == 1);
                if can_round_up && (!can_stop || excess > T::zero() || excess.is_zero() && is_odd) {
                    found.increment();
                }
                return found;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cuts_agree_with_the_search() {
        let numbers =
            (1..60_000u64).map(|n| (n * n * 7919 % 10u64.pow(1 + n as u32 % 13)) as f64 / 10f64.powi(n as i32 % 7));
        for number in numbers.flat_map(|number| [number, -number / 7.0, number + 0.005]) {
            let [mut quick, mut searched] = [String::new(), String::new()];
            write_double(&mut quick, number);
            write(&mut searched, number, f64::MANTISSA_DIGITS, f64::MIN_EXP);
            if let Some(hundredths) = scaled(number, 2) {
                write_scaled(&mut quick, hundredths, 2);
                let mut digits = digits_to_format(number);
                digits.round(i64::from(digits.point) + 2);
                digits.write(&mut searched, 2);
            }
            assert_eq!(quick, searched);
        }
    }

    #[test]
    fn doubles_print_as_on_java_17() {
        let cases = [
            (0.1 + 0.2, "0.30000000000000004"),
            (100.0, "100.0"),
            (0.001, "0.001"),
            (1e7, "1.0E7"),
            (2e23, "1.9999999999999998E23"),
            (1e23, "9.999999999999999E22"),
            (-5e-324, "-4.9E-324"),
            (2f64.powi(-44), "5.6843418860808015E-14"),
            (2f64.powi(62), "4.6116860184273879E18"),
        ];
        for (number, expected) in cases {
            let mut out = String::new();
            write_double(&mut out, number);
            assert_eq!(out, expected);
        }
    }
}
