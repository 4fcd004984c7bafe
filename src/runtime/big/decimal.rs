//! The arithmetic of `java.math.BigDecimal`, in which the scale of a result matters as much as its value.

use std::cmp::Ordering;
use std::fmt;

use dashu_int::IBig;
use dashu_int::ops::{BitTest, UnsignedAbs};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use super::{Exact, require_room};

/// `unscaled × 10^-scale`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decimal {
    pub unscaled: IBig,
    pub scale: i32,
}

/// In the order of Java's `ROUND_` constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    Up,
    Down,
    Ceiling,
    Floor,
    HalfUp,
    HalfDown,
    HalfEven,
    Unnecessary,
}

/// A `MathContext`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Precision {
    /// 0 for no limit.
    pub digits: u32,
    pub rounding: Rounding,
}

impl Precision {
    pub const UNLIMITED: Precision = Precision { digits: 0, rounding: Rounding::HalfUp };
    pub const DECIMAL128: Precision = Precision { digits: 34, rounding: Rounding::HalfEven };
}

impl Rounding {
    pub const ALL: [(Rounding, &str); 8] = [
        (Rounding::Up, "UP"),
        (Rounding::Down, "DOWN"),
        (Rounding::Ceiling, "CEILING"),
        (Rounding::Floor, "FLOOR"),
        (Rounding::HalfUp, "HALF_UP"),
        (Rounding::HalfDown, "HALF_DOWN"),
        (Rounding::HalfEven, "HALF_EVEN"),
        (Rounding::Unnecessary, "UNNECESSARY"),
    ];

    pub fn name(self) -> &'static str {
        Rounding::ALL[self as usize].1
    }

    fn divide(self, dividend: &IBig, divisor: &IBig) -> Exact<IBig> {
        let (quotient, remainder) = dividend.div_rem(divisor);
        if remainder.is_zero() {
            return Ok(quotient);
        }
        let is_negative = dividend.is_negative() != divisor.is_negative();
        let half = (remainder.unsigned_abs() << 1).cmp(&divisor.unsigned_abs());
        let is_away = match self {
            Rounding::Up => true,
            Rounding::Down => false,
            Rounding::Ceiling => !is_negative,
            Rounding::Floor => is_negative,
            Rounding::HalfUp => half.is_ge(),
            Rounding::HalfDown => half.is_gt(),
            Rounding::HalfEven => half.is_gt() || half.is_eq() && quotient.is_odd(),
            Rounding::Unnecessary => return Err("Rounding necessary"),
        };
        Ok(quotient + i32::from(is_away) * if is_negative { -1 } else { 1 })
    }
}

/// `number × 10^power`, or the number itself if the power is negative.
fn shifted(number: &IBig, power: i64) -> Exact<IBig> {
    match power {
        _ if power <= 0 || number.is_zero() => Ok(number.clone()),
        ..20 => Ok(number * 10u64.pow(power as u32)),
        20..39 => Ok(number * 10u128.pow(power as u32)),
        _ => require_room(power as usize * 3).map(|()| number * IBig::from(10).pow(power as usize)),
    }
}

impl From<IBig> for Decimal {
    fn from(unscaled: IBig) -> Decimal {
        Decimal { unscaled, scale: 0 }
    }
}

impl Decimal {
    pub fn new(unscaled: IBig, scale: i64) -> Exact<Decimal> {
        let scale = i32::try_from(scale).map_err(|_| if scale > 0 { "Underflow" } else { "Overflow" })?;
        Ok(Decimal { unscaled, scale })
    }

    /// The error is the message of a `NumberFormatException`, which may have none.
    pub fn parse(text: &str) -> Result<Decimal, Option<String>> {
        if let Some(short) = Decimal::parse_short(text) {
            return Ok(short);
        }
        let (mantissa, exponent) = text.split_once(['e', 'E']).map_or((text, None), |(m, e)| (m, Some(e)));
        let unsigned = mantissa.strip_prefix(['+', '-']).unwrap_or(mantissa);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let digits = [whole, fraction].concat();
        match digits.chars().find(|c| !c.is_ascii_digit()) {
            Some('.') => return Err(Some("Character array contains more than one decimal point.".into())),
            Some(_) if text.len() - (mantissa.len() - unsigned.len()) > 18 => {
                return Err(Some("Character array is missing \"e\" notation exponential mark.".into()));
            }
            Some(c) => {
                let rest = "is neither a decimal digit number, decimal point, nor \"e\" notation exponential mark.";
                return Err(Some(format!("Character {c} {rest}")));
            }
            None if text.is_empty() || exponent.is_some_and(|e| matches!(e, "" | "+" | "-")) => return Err(None),
            None => {}
        }
        let exponent: i32 = exponent.map_or(Ok(0), str::parse::<i32>).map_err(|error| match error.kind() {
            std::num::IntErrorKind::InvalidDigit => "Not a digit.".to_string(),
            _ if exponent.is_some_and(|e| e.trim_start_matches(['+', '-', '0']).len() > 10) => {
                "Too many nonzero exponent digits.".to_string()
            }
            _ => "Exponent overflow.".to_string(),
        })?;
        let magnitude: IBig = digits.parse().map_err(|_| "No digits found.".to_string())?;
        let unscaled = if mantissa.starts_with('-') { -magnitude } else { magnitude };
        Decimal::new(unscaled, fraction.len() as i64 - i64::from(exponent))
            .map_err(|_| Some("Scale out of range.".into()))
    }

    /// An amount such as `19.90`, without allocating.
    fn parse_short(text: &str) -> Option<Decimal> {
        let (mut unscaled, mut scale) = (0, None);
        for byte in Some(text).filter(|text| text.len() < 19 && text.starts_with(|c: char| c.is_ascii_digit()))?.bytes()
        {
            match (byte, scale) {
                (b'0'..=b'9', _) => {
                    (unscaled, scale) = (unscaled * 10 + i64::from(byte - b'0'), scale.map(|scale| scale + 1))
                }
                (b'.', None) => scale = Some(0),
                _ => return None,
            }
        }
        Some(Decimal { unscaled: unscaled.into(), scale: scale.unwrap_or(0) })
    }

    /// Every digit of a finite double's binary value.
    pub fn binary(number: f64) -> Decimal {
        let (mantissa, exponent, sign) = num_traits::Float::integer_decode(number);
        if mantissa == 0 {
            return IBig::ZERO.into();
        }
        let odd = IBig::from(mantissa >> mantissa.trailing_zeros()) * sign;
        match i32::from(exponent) + mantissa.trailing_zeros() as i32 {
            twos @ 0.. => (odd << twos as usize).into(),
            twos => Decimal { unscaled: odd * IBig::from(5).pow(-twos as usize), scale: -twos },
        }
    }

    fn scale(&self) -> i64 {
        self.scale.into()
    }

    /// The number of digits.
    pub fn precision(&self) -> u32 {
        match self.unscaled.to_i128() {
            Some(small) => small.unsigned_abs().checked_ilog10().unwrap_or(0) + 1,
            None => self.unscaled.ilog(&10u8.into()) as u32 + 1,
        }
    }

    /// How many digits stand before the point.
    pub fn point(&self) -> i64 {
        i64::from(self.precision()) - self.scale()
    }

    pub fn with_scale(&self, scale: i32, rounding: Rounding) -> Exact<Decimal> {
        if scale >= self.scale {
            return Decimal::new(shifted(&self.unscaled, i64::from(scale) - self.scale())?, scale.into());
        }
        // Beyond the number's own digits, every divisor rounds alike.
        let dropped = (self.scale() - i64::from(scale)).min(i64::from(self.precision()) + 1);
        Ok(Decimal { unscaled: rounding.divide(&self.unscaled, &shifted(&1.into(), dropped)?)?, scale })
    }

    #[inline]
    pub fn rounded(self, precision: Precision) -> Exact<Decimal> {
        // A digit is worth more than three bits.
        if self.unscaled.bit_len() <= 3 * precision.digits as usize { Ok(self) } else { self.shortened(precision) }
    }

    fn shortened(self, precision: Precision) -> Exact<Decimal> {
        let excess = i64::from(self.precision()) - i64::from(precision.digits);
        if precision.digits == 0 || excess <= 0 {
            return Ok(self);
        }
        let scale = i32::try_from(self.scale() - excess).map_err(|_| "Overflow")?;
        self.with_scale(scale, precision.rounding)?.rounded(precision)
    }

    /// Without trailing zeros, as far as the scale stays at `least` or above.
    pub fn stripped_to(mut self, least: i32) -> Decimal {
        if self.unscaled.is_zero() {
            return Decimal { scale: self.scale.min(least), ..self };
        }
        if let Some(mut small) = self.unscaled.to_i64() {
            while self.scale > least && small % 10 == 0 {
                (small, self.scale) = (small / 10, self.scale - 1);
            }
            return Decimal { unscaled: small.into(), ..self };
        }
        // Ten to a power divides only what has as many zero bits.
        let mut zeros =
            self.unscaled.trailing_zeros().unwrap_or(0).min(self.scale.saturating_sub(least).max(0) as usize);
        for step in [16, 4, 1] {
            while zeros >= step
                && let (quotient, remainder) = self.unscaled.div_rem(&10u64.pow(step as u32).into())
                && remainder.is_zero()
            {
                (self, zeros) = (Decimal { unscaled: quotient, scale: self.scale - step as i32 }, zeros - step);
            }
        }
        self
    }

    pub fn stripped(&self) -> Decimal {
        if self.unscaled.is_zero() { IBig::ZERO.into() } else { self.clone().stripped_to(i32::MIN) }
    }

    pub fn is_whole(&self) -> bool {
        self.scale <= 0 || self.stripped().scale <= 0
    }

    pub fn negated(&self) -> Decimal {
        Decimal { unscaled: -&self.unscaled, scale: self.scale }
    }

    pub fn plus(&self, other: &Decimal) -> Exact<Decimal> {
        let gap = other.scale() - self.scale();
        let unscaled = if gap == 0 {
            &self.unscaled + &other.unscaled
        } else {
            shifted(&self.unscaled, gap)? + shifted(&other.unscaled, -gap)?
        };
        Ok(Decimal { unscaled, scale: self.scale.max(other.scale) })
    }

    pub fn minus(&self, other: &Decimal) -> Exact<Decimal> {
        self.plus(&other.negated())
    }

    pub fn times(&self, other: &Decimal) -> Exact<Decimal> {
        Decimal::new(&self.unscaled * &other.unscaled, self.scale() + other.scale())
    }

    /// Two whole numbers whose ratio is that of the decimals, times `10^scale`.
    fn ratio(&self, divisor: &Decimal, scale: i64) -> Exact<(IBig, IBig)> {
        let power = scale - self.scale() + divisor.scale();
        Ok((shifted(&self.unscaled, power)?, shifted(&divisor.unscaled, -power)?))
    }

    /// The digits of the quotient at a scale, and what is left.
    fn divide_whole(&self, divisor: &Decimal, scale: i64) -> Exact<(IBig, IBig)> {
        self.ratio(divisor, scale).map(|(dividend, divisor)| dividend.div_rem(&divisor))
    }

    pub fn divide_to_scale(&self, divisor: &Decimal, scale: i32, rounding: Rounding) -> Exact<Decimal> {
        if divisor.unscaled.is_zero() {
            return Err(if self.precision() < 19 { "/ by zero" } else { "BigInteger divide by zero" });
        }
        let (dividend, divisor) = self.ratio(divisor, scale.into())?;
        Ok(Decimal { unscaled: rounding.divide(&dividend, &divisor)?, scale })
    }

    /// The scale that an exact quotient has if it can.
    fn preferred_scale(&self, divisor: &Decimal) -> Exact<i32> {
        if divisor.unscaled.is_zero() {
            return Err(if self.unscaled.is_zero() { "Division undefined" } else { "Division by zero" });
        }
        Ok(self.scale.saturating_sub(divisor.scale))
    }

    pub fn divide(&self, divisor: &Decimal, precision: Precision) -> Exact<Decimal> {
        let preferred = self.preferred_scale(divisor)?;
        if self.unscaled.is_zero() {
            return Decimal::new(IBig::ZERO, preferred.into());
        }
        // Most quotients that end at all end soon, and so need no long division.
        let near = i64::from(preferred) + 4;
        let (quotient, remainder) = self.divide_whole(divisor, near)?;
        let exact = |quotient, scale| {
            Decimal::new(quotient, scale)?.stripped_to(preferred).padded_to(preferred)?.rounded(precision)
        };
        if remainder.is_zero() {
            return exact(quotient, near);
        }
        let digits = match precision.digits {
            0 => u64::from(self.precision()) + divisor.unscaled.bit_len() as u64,
            digits => digits.into(),
        };
        // At least one digit more than is wanted, then a last one that says whether anything was left.
        let scale = digits as i64 + 1 - self.point() + divisor.point();
        let (quotient, remainder) = self.divide_whole(divisor, scale)?;
        if remainder.is_zero() {
            return exact(quotient, scale);
        }
        if precision.digits == 0 {
            return Err("Non-terminating decimal expansion; no exact representable decimal result.");
        }
        Decimal::new(quotient.signum() + quotient * 10, scale + 1)?.rounded(precision)
    }

    pub fn padded_to(self, least: i32) -> Exact<Decimal> {
        if self.scale < least { self.with_scale(least, Rounding::Down) } else { Ok(self) }
    }

    /// `divideToIntegralValue`.
    pub fn quotient(&self, divisor: &Decimal) -> Exact<Decimal> {
        let preferred = self.preferred_scale(divisor)?;
        self.divide_to_scale(divisor, 0, Rounding::Down)?.stripped_to(preferred).padded_to(preferred)
    }

    /// With a limit on precision, ANSI X3.274's algorithm, which rounds after each step.
    pub fn pow(&self, exponent: i32, precision: Precision) -> Exact<Decimal> {
        let count = exponent.unsigned_abs();
        if count > 999_999_999 || exponent < 0 && precision.digits == 0 {
            return Err("Invalid operation");
        }
        if precision.digits == 0 {
            return Decimal::new(super::pow(&self.unscaled, exponent)?, self.scale() * i64::from(exponent));
        }
        let working = Precision { digits: precision.digits + count.checked_ilog10().unwrap_or(0) + 2, ..precision };
        let one = Decimal::from(IBig::from(1));
        let mut power = one.clone();
        for bit in (0..u32::BITS - count.leading_zeros()).rev() {
            power = power.times(&power)?.rounded(working)?;
            if count >> bit & 1 == 1 {
                power = power.times(self)?.rounded(working)?;
            }
        }
        (if exponent < 0 { one.divide(&power, working)? } else { power }).rounded(precision)
    }

    pub fn compare(&self, other: &Decimal) -> Ordering {
        if self.scale == other.scale || self.unscaled.signum() != other.unscaled.signum() || self.unscaled.is_zero() {
            return self.unscaled.cmp(&other.unscaled);
        }
        match self.point().cmp(&other.point()) {
            Ordering::Equal => self.minus(other).map_or(Ordering::Equal, |gap| gap.unscaled.cmp(&IBig::ZERO)),
            order if self.unscaled.is_negative() => order.reverse(),
            order => order,
        }
    }

    /// The whole part.
    pub fn to_integer(&self) -> Exact<IBig> {
        Ok(self.with_scale(0, Rounding::Down)?.unscaled)
    }

    /// The nearest `f64` or `f32`.
    pub fn to_float<F: std::str::FromStr + Default>(&self) -> F {
        format!("{}e{}", self.unscaled, -self.scale()).parse().unwrap_or_default()
    }

    pub fn to_double(&self) -> f64 {
        match (self.unscaled.to_i64(), self.scale) {
            // Both operands are exact, so the one rounding is right.
            (Some(small), scale @ 0..19) if small.unsigned_abs() < 1 << 53 => {
                small as f64 / 10i64.pow(scale as u32) as f64
            }
            _ => self.to_float(),
        }
    }

    /// `toPlainString`.
    pub fn plain(&self) -> Exact<String> {
        let scale = self.scale.max(0) as usize;
        let digits = shifted(&self.unscaled, -self.scale())?.unsigned_abs().to_string();
        let mut text = "0".repeat((scale + 1).saturating_sub(digits.len())) + &digits;
        if scale > 0 {
            text.insert(text.len() - scale, '.');
        }
        Ok(if self.unscaled.is_negative() { format!("-{text}") } else { text })
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exponent = self.point() - 1;
        if self.scale >= 0 && exponent >= -6 {
            return f.write_str(&self.plain().unwrap_or_default());
        }
        let mantissa = Decimal { unscaled: self.unscaled.clone(), scale: self.precision() as i32 - 1 };
        write!(f, "{}E{exponent:+}", mantissa.plain().unwrap_or_default())
    }
}
