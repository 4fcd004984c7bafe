//! `java.util.Formatter`, in an English locale and without dates.

use std::iter::repeat_n;

use dashu_int::IBig;
use dashu_int::ops::UnsignedAbs;
use num_traits::{Signed, ToPrimitive};

use crate::runtime::big::{BigDecimal, BigInteger};
use crate::runtime::decimal::{Digits, digits_to_format};
use crate::runtime::exception::{Exception, ILLEGAL_FORMAT, UNSUPPORTED};
use crate::runtime::text::{char_of, from_units, units};
use crate::runtime::{Context, Kind, Result, Thrown, Value, View, numeric};

macro_rules! faults {
    ($($name:ident = $class:literal;)*) => {
        $(pub static $name: Exception = Exception::new(concat!("java.util.", $class, "Exception"), &ILLEGAL_FORMAT);)*
    };
}

faults! {
    UNKNOWN_CONVERSION = "UnknownFormatConversion";
    MISSING_ARGUMENT = "MissingFormatArgument";
    WRONG_TYPE = "IllegalFormatConversion";
    MISSING_WIDTH = "MissingFormatWidth";
    BAD_PRECISION = "IllegalFormatPrecision";
    BAD_INDEX = "IllegalFormatArgumentIndex";
    BAD_CODE_POINT = "IllegalFormatCodePoint";
    BAD_WIDTH = "IllegalFormatWidth";
    BAD_FLAGS = "IllegalFormatFlags";
    DUPLICATE_FLAGS = "DuplicateFormatFlags";
    MISMATCHED_FLAGS = "FormatFlagsConversionMismatch";
}

/// In the order in which messages list them.
const FLAGS: &str = "-#+ 0,(<";

/// `%[index$][flags][width][.precision]conversion`
struct Specifier<'a> {
    source: &'a str,
    index: Option<usize>,
    flags: &'a str,
    width: Option<usize>,
    precision: Option<usize>,
    /// In lower case.
    conversion: char,
    is_upper: bool,
}

/// `String.format`.
pub fn format(cx: &mut Context, template: &str, args: &[Value]) -> Result<String> {
    expand(cx, template, args, false)
}

/// `f"…"`, which widens a number to what its specifier takes.
pub fn interpolate(cx: &mut Context, template: &str, args: &[Value]) -> Result<String> {
    expand(cx, template, args, true)
}

fn expand(cx: &mut Context, mut template: &str, args: &[Value], widens: bool) -> Result<String> {
    let mut out = String::with_capacity(template.len() + 16);
    let (mut next, mut last) = (0, usize::MAX);
    while let Some(start) = template.find('%') {
        out.push_str(&template[..start]);
        let specifier = Specifier::parse(cx, &template[start..])?;
        template = &template[start + specifier.source.len()..];
        cx.require_memory(specifier.width.unwrap_or(0), || format!("`{}`", specifier.source))?;
        let text = match specifier.conversion {
            'n' => "\n".to_string(),
            '%' => "%".to_string(),
            _ => {
                match specifier.index {
                    _ if specifier.has('<') => {}
                    Some(index) => last = index - 1,
                    None => (last, next) = (next, next + 1),
                }
                let missing = || MISSING_ARGUMENT.throw(cx, format!("Format specifier '{}'", specifier.source));
                let arg = args.get(last).ok_or_else(missing)?;
                let arg = if widens { specifier.widened(cx, arg)? } else { arg.clone() };
                specifier.convert(cx, &arg)?
            }
        };
        specifier.justify(&mut out, &if specifier.is_upper { text.to_uppercase() } else { text });
    }
    Ok(out + template)
}

#[inline]
fn is_among(c: char, choices: &str) -> bool {
    choices.bytes().any(|choice| char::from(choice) == c)
}

/// With room for a sign, commas and padding.
fn roomy(text: &str) -> String {
    String::with_capacity(32) + text
}

/// Takes the digits from the start of the text.
fn number(text: &mut &str) -> Option<usize> {
    let digits;
    (digits, *text) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
}

impl<'a> Specifier<'a> {
    fn parse(cx: &Context, text: &'a str) -> Result<Specifier<'a>> {
        let unknown = |c: char| UNKNOWN_CONVERSION.throw(cx, format!("Conversion = '{c}'"));
        let mut rest = &text[1..];
        let index = number(&mut rest).filter(|_| rest.starts_with('$'));
        rest = if index.is_some() { &rest[1..] } else { &text[1..] };
        let flags;
        (flags, rest) = rest.split_at(rest.chars().take_while(|c| is_among(*c, FLAGS)).count());
        let (width, mut precision) = (number(&mut rest), None);
        if let Some(after) = rest.strip_prefix('.').filter(|after| after.starts_with(|c: char| c.is_ascii_digit())) {
            rest = after;
            precision = number(&mut rest);
        }
        let letter = rest.chars().next().filter(|c| c.is_ascii_alphabetic() || *c == '%');
        let letter = letter.ok_or_else(|| unknown(text[1..].chars().next().unwrap_or('%')))?;
        if is_among(letter, "tTaA") {
            return Err(
                UNSUPPORTED.throw(cx, format!("sprk does not support the format `%{letter}`; real Spark runs it"))
            );
        }
        if !is_among(letter, "bBhHsScCdoxXeEfgGn%") {
            return Err(unknown(letter));
        }
        let (conversion, is_upper) = (letter.to_ascii_lowercase(), letter.is_ascii_uppercase());
        let source = &text[..=text.len() - rest.len()];
        let specifier = Specifier { source, index, flags, width, precision, conversion, is_upper };
        specifier.check(cx).map(|()| specifier)
    }

    fn has(&self, flag: char) -> bool {
        self.flags.bytes().any(|own| own == flag as u8)
    }

    fn check(&self, cx: &Context) -> Result<()> {
        let is_numeric = is_among(self.conversion, "doxefg");
        if self.index == Some(0) {
            return Err(BAD_INDEX.throw(cx, "Illegal format argument index = 0"));
        }
        if let Some(flag) = self.flags.chars().find(|flag| self.flags.chars().filter(|other| other == flag).count() > 1)
        {
            return Err(DUPLICATE_FLAGS.throw(cx, format!("Flags = '{flag}'")));
        }
        for (fault, size) in [(&BAD_WIDTH, self.width), (&BAD_PRECISION, self.precision)] {
            if size.is_some_and(|size| size > i32::MAX as usize) {
                return Err(fault.throw(cx, i32::MIN.to_string()));
            }
        }
        if self.width.is_none() && (self.has('-') || is_numeric && self.has('0')) {
            return Err(MISSING_WIDTH.throw(cx, self.source));
        }
        let conflict = self.has('+') && self.has(' ') || self.has('-') && self.has('0');
        if is_numeric && conflict || is_among(self.conversion, "%n") && !matches!(self.flags, "" | "-") {
            let flags: String = FLAGS.chars().filter(|flag| self.has(*flag)).collect();
            return Err(BAD_FLAGS.throw(cx, format!("Flags = '{flags}'")));
        }
        if let Some(precision) = self.precision.filter(|_| is_among(self.conversion, "cdoxn%")) {
            return Err(BAD_PRECISION.throw(cx, precision.to_string()));
        }
        self.forbid(
            cx,
            match self.conversion {
                'd' | 'g' => "#",
                'o' | 'x' | 'e' => ",",
                'f' => "",
                _ => "#+ 0,(",
            },
        )
    }

    fn forbid(&self, cx: &Context, flags: &str) -> Result<()> {
        let Some(flag) = flags.chars().find(|flag| self.has(*flag)) else { return Ok(()) };
        Err(MISMATCHED_FLAGS.throw(cx, format!("Conversion = {}, Flags = {flag}", self.conversion)))
    }

    fn widened(&self, cx: &mut Context, arg: &Value) -> Result<Value> {
        Ok(match (self.conversion, arg.kind()) {
            ('e' | 'f' | 'g', Kind::Char | Kind::Byte | Kind::Short | Kind::Int | Kind::Long) => {
                numeric::to_double(cx, arg)?.into()
            }
            ('d' | 'o' | 'x', Kind::Char) => numeric::to_int(cx, arg)?.into(),
            _ => arg.clone(),
        })
    }

    fn convert(&self, cx: &mut Context, arg: &Value) -> Result<String> {
        let text = match (self.conversion, arg.view()) {
            ('b', view) => (!matches!(view, View::Null | View::Bool(false))).to_string(),
            ('s', _) | (_, View::Null) => arg.to_text(cx)?,
            ('h', _) => format!("{:x}", arg.hash_code(cx)?),
            ('c', View::Char(unit)) => char_of(unit).into(),
            ('c', View::Byte(_) | View::Short(_) | View::Int(_)) => match numeric::to_int(cx, arg)? {
                code @ 0..=0x10_FFFF => super::of_code_point(code),
                code => return Err(BAD_CODE_POINT.throw(cx, format!("Code point = {code:#x}"))),
            },
            ('d' | 'o' | 'x', _) => return self.whole(cx, arg),
            ('e' | 'f' | 'g', _) => return self.fraction(cx, arg),
            _ => return Err(self.wrong_type(cx, arg)),
        };
        Ok(match self.precision {
            Some(precision) => from_units(units(&text).take(precision)),
            None => text,
        })
    }

    fn wrong_type(&self, cx: &Context, arg: &Value) -> Thrown {
        // Scala unwraps its big numbers before Java sees them.
        let class = match arg.class_name() {
            _ if arg.as_native::<BigDecimal>().is_some() => "java.math.BigDecimal".into(),
            _ if arg.as_native::<BigInteger>().is_some() => "java.math.BigInteger".into(),
            name => name,
        };
        WRONG_TYPE.throw(cx, format!("{} != {class}", self.conversion))
    }

    fn whole(&self, cx: &Context, arg: &Value) -> Result<String> {
        let (signed, unsigned): (i64, u64) = match arg.view() {
            View::Byte(n) => (n.into(), (n as u8).into()),
            View::Short(n) => (n.into(), (n as u16).into()),
            View::Int(n) => (n.into(), (n as u32).into()),
            View::Long(n) => (n, n as u64),
            _ => {
                let big = arg.as_native::<BigInteger>().ok_or_else(|| self.wrong_type(cx, arg))?;
                return Ok(self.in_radix(&big.number));
            }
        };
        if self.conversion == 'd' {
            return Ok(self.signed(signed < 0, "", roomy(itoa::Buffer::new().format(signed.unsigned_abs()))));
        }
        self.forbid(cx, "( +").map(|()| self.in_radix(&unsigned.into()))
    }

    fn in_radix(&self, number: &IBig) -> String {
        let (radix, prefix) = match self.conversion {
            'o' => (8, "0"),
            'x' => (16, "0x"),
            _ => (10, ""),
        };
        self.signed(
            number.is_negative(),
            if self.has('#') { prefix } else { "" },
            number.unsigned_abs().in_radix(radix).to_string(),
        )
    }

    fn fraction(&self, cx: &mut Context, arg: &Value) -> Result<String> {
        if let Some(BigDecimal { number, .. }) = arg.as_native() {
            // A zero shows its scale as its exponent, also for `%g`.
            let is_zero = number.unscaled.is_zero();
            let point = number.point().to_i32().filter(|_| !is_zero || self.conversion != 'f').unwrap_or(1);
            let digits = Digits {
                digits: (&number.unscaled).unsigned_abs().to_string().bytes().map(|digit| digit - b'0').collect(),
                point,
            };
            return Ok(self.signed(number.unscaled.is_negative(), "", self.magnitude(digits)));
        }
        if !matches!(arg.kind(), Kind::Double | Kind::Float) {
            return Err(self.wrong_type(cx, arg));
        }
        Ok(match numeric::to_double(cx, arg)? {
            number if number.is_nan() => "NaN".to_string(),
            number if number.is_infinite() => self.sign(number < 0.0).join("Infinity"),
            number => self.signed(number.is_sign_negative(), "", self.magnitude(digits_to_format(number))),
        })
    }

    fn magnitude(&self, mut digits: Digits) -> String {
        let mut decimals = self.precision.unwrap_or(6) as i64;
        let mut is_scientific = self.conversion == 'e';
        if self.conversion == 'g' {
            let significant = decimals.max(1);
            digits.round(significant);
            let is_scaled_zero = digits.point != 1 && digits.digits.iter().all(|digit| *digit == 0);
            is_scientific = is_scaled_zero || !(-3..=significant).contains(&digits.point.into());
            decimals = significant - if is_scientific { 1 } else { digits.point.into() };
        }
        digits.round(decimals + if is_scientific { 1 } else { digits.point.into() });
        let exponent = is_scientific.then(|| std::mem::replace(&mut digits.point, 1) - 1);
        let mut out = roomy("");
        digits.write(&mut out, decimals as usize);
        out.extend((decimals == 0 && self.has('#')).then_some('.'));
        out + &exponent.map(|exponent| format!("e{exponent:+03}")).unwrap_or_default()
    }

    /// What goes before and after a magnitude.
    fn sign(&self, is_negative: bool) -> [&'static str; 2] {
        match is_negative {
            true if self.has('(') => ["(", ")"],
            true => ["-", ""],
            false if self.has('+') => ["+", ""],
            false if self.has(' ') => [" ", ""],
            false => ["", ""],
        }
    }

    /// Adds commas, the sign and leading zeros.
    fn signed(&self, is_negative: bool, prefix: &str, mut magnitude: String) -> String {
        if self.has(',') {
            let whole = magnitude.bytes().take_while(u8::is_ascii_digit).count();
            (1..=(whole - 1) / 3).for_each(|group| magnitude.insert(whole - 3 * group, ','));
        }
        let [before, after] = self.sign(is_negative);
        let length = before.len() + prefix.len() + magnitude.len() + after.len();
        let zeros = self.width.filter(|_| self.has('0')).map_or(0, |width| width.saturating_sub(length));
        if zeros > 0 || length > magnitude.len() {
            return roomy(before) + prefix + &"0".repeat(zeros) + &magnitude + after;
        }
        magnitude
    }

    fn justify(&self, out: &mut String, text: &str) {
        let length = || if text.is_ascii() { text.len() } else { units(text).count() };
        let spaces = self.width.map_or(0, |width| width.saturating_sub(length()));
        let (before, after) = if self.has('-') { (0, spaces) } else { (spaces, 0) };
        out.extend(repeat_n(' ', before));
        out.push_str(text);
        out.extend(repeat_n(' ', after));
    }
}
