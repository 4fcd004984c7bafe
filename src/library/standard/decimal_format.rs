//! `java.text.DecimalFormat`.

use dashu_int::ops::UnsignedAbs;
use num_traits::Signed;
use parking_lot::Mutex;

use super::table;
use crate::library::Runtime::Test;
use crate::library::{Topic, Type};
use crate::runtime::big::{BigDecimal, BigInteger, Decimal, Rounding, checked, decimal_of};
use crate::runtime::exception::{ILLEGAL_ARGUMENT, REFUSAL};
use crate::runtime::strings::format::group;
use crate::runtime::{Context, Kind, Native, Result, Structure, Value, numeric};
use crate::{members, rust};

pub static TOPIC: Topic = Topic {
    title: "Decimal formats",
    types: &[Type::new(
        "java.text",
        "final class DecimalFormat extends Serializable",
        "A pattern for numbers.",
        Test(|it| it.as_native::<Format>().is_some()),
    )],
    members: &[table("DecimalFormat", members! {
        "def this(pattern: String): DecimalFormat" =>
            rust!(|cx, pattern: &str| Format(Mutex::new(Pattern::new(cx, pattern)?))),
            "From `0`, `#`, `,`, `.`, `%`, `;` and other text.",
            r##"new java.text.DecimalFormat("#,##0.00").format(1234.5)"## => "1,234.50";
        "def format(number: Any): String" =>
            rust!(|cx, this: &Format, number: &Value| this.pattern().format(cx, number)?),
            "The number as text, rounded half to even.",
            r##"new java.text.DecimalFormat("#.#").format(0.25)"## => "0.2";
        "def setRoundingMode(mode: java.math.RoundingMode): Unit" =>
            rust!(|cx, this: &Format, mode: Rounding| this.0.lock().rounding = mode),
            "Rounds in another way.",
            r#"val f = new java.text.DecimalFormat("0"); f.setRoundingMode(java.math.RoundingMode.UP); f.format(0.1)"# => "1";
    })
    .lacking(
        "parse applyPattern toPattern setMaximumFractionDigits setMinimumFractionDigits setMaximumIntegerDigits \
        setMinimumIntegerDigits setGroupingUsed setGroupingSize setDecimalFormatSymbols",
    )],
};

struct Format(Mutex<Pattern>);

#[derive(Clone)]
struct Pattern {
    /// What goes before and after a positive number, and a negative one.
    affixes: [[String; 2]; 2],
    multiplier: i32,
    group: Option<usize>,
    least_whole: usize,
    least_decimals: usize,
    most_decimals: usize,
    ends_in_point: bool,
    rounding: Rounding,
}

/// The text before the digits, the digits, and the text after them; and whether a `%` is among them.
fn split(pattern: &str) -> ([String; 3], bool) {
    let (mut parts, mut part, mut is_quoted, mut is_percent) = (<[String; 3]>::default(), 0, false, false);
    let mut rest = pattern.chars().peekable();
    while let Some(next) = rest.next() {
        if next == '\'' && rest.next_if_eq(&'\'').is_none() {
            is_quoted = !is_quoted;
            continue;
        }
        let is_digit = !is_quoted && ("#0,.".contains(next) || next == 'E' && part == 1);
        part = if is_digit {
            1
        } else if part == 0 {
            0
        } else {
            2
        };
        is_percent |= next == '%' && !is_quoted;
        parts[part].push(next);
    }
    (parts, is_percent)
}

impl Pattern {
    fn new(cx: &Context, pattern: &str) -> Result<Pattern> {
        let (positive, negative) = pattern.split_once(';').unwrap_or((pattern, ""));
        let (([before, digits, after], is_percent), ([minus, _, closing], _)) = (split(positive), split(negative));
        if digits.is_empty() || digits.contains('E') || pattern.contains(['‰', '¤']) {
            return Err(REFUSAL.throw(cx, format!("sprk does not support the pattern \"{pattern}\"; real Spark may")));
        }
        let (whole, decimals) = digits.split_once('.').unwrap_or((&digits, ""));
        if decimals.contains(['.', ','])
            || decimals.contains("#0")
            || whole.replace(',', "").contains("0#")
            || whole.ends_with(',')
        {
            return Err(ILLEGAL_ARGUMENT.throw(cx, format!("Malformed pattern \"{pattern}\"")));
        }
        // Without any `0`, Java takes the digit beside the point for one.
        let is_implied = digits.contains('.') && !digits.contains('0');
        let is_plain = negative.is_empty() || (&minus, &closing) == (&before, &after);
        let negative = if is_plain { [format!("-{before}"), after.clone()] } else { [minus, closing] };
        Ok(Pattern {
            affixes: [[before, after], negative],
            multiplier: if is_percent { 100 } else { 1 },
            group: whole.rsplit_once(',').map(|(_, last)| last.len()),
            least_whole: whole.matches('0').count() + usize::from(is_implied && !whole.is_empty()),
            least_decimals: decimals.matches('0').count()
                + usize::from(is_implied && whole.is_empty() && !decimals.is_empty()),
            most_decimals: decimals.len(),
            ends_in_point: digits.ends_with('.'),
            rounding: Rounding::HalfEven,
        })
    }

    fn format(&self, cx: &mut Context, number: &Value) -> Result<String> {
        let scale = self.most_decimals as i32;
        let exact = match (number.as_native(), number.as_native(), number.kind()) {
            (Some(BigDecimal { number, .. }), ..) => number.clone(),
            (_, Some(BigInteger { number, .. }), _) => number.clone().into(),
            (.., Kind::Byte | Kind::Short | Kind::Char | Kind::Int | Kind::Long) => {
                dashu_int::IBig::from(numeric::to_long(cx, number)?).into()
            }
            (.., Kind::Float | Kind::Double) => {
                let number = numeric::to_double(cx, number)? * f64::from(self.multiplier);
                if !number.is_finite() {
                    return Ok(if number.is_nan() {
                        "NaN".into()
                    } else {
                        self.affixes[usize::from(number < 0.0)].join("∞")
                    });
                }
                // The shortest digits, unless they have to be rounded: then the binary value settles a seeming tie.
                let shortest = decimal_of(cx, number)?.stripped();
                let digits = if shortest.scale <= scale { shortest } else { Decimal::binary(number) };
                return self.write(cx, &digits, number.is_sign_negative());
            }
            _ => return Err(ILLEGAL_ARGUMENT.throw(cx, "Cannot format given Object as a Number")),
        };
        let scaled = checked(cx, exact.times(&dashu_int::IBig::from(self.multiplier).into()))?;
        self.write(cx, &scaled, exact.unscaled.is_negative())
    }

    fn write(&self, cx: &Context, number: &Decimal, is_negative: bool) -> Result<String> {
        let rounded = checked(cx, number.with_scale(self.most_decimals as i32, self.rounding))?;
        let digits = format!("{:0>1$}", rounded.unscaled.unsigned_abs().to_string(), self.most_decimals);
        let (whole, decimals) = digits.split_at(digits.len() - self.most_decimals);
        let decimals = format!("{:0<1$}", decimals.trim_end_matches('0'), self.least_decimals);
        let mut whole =
            format!("{:0>1$}", whole.trim_start_matches('0'), self.least_whole.max(decimals.is_empty().into()));
        let point = if decimals.is_empty() && !self.ends_in_point { "" } else { "." };
        group(&mut whole, 0, self.group.unwrap_or(usize::MAX));
        Ok(self.affixes[usize::from(is_negative)].join(&format!("{whole}{point}{decimals}")))
    }
}

impl Format {
    fn pattern(&self) -> Pattern {
        self.0.lock().clone()
    }
}

impl Native for Format {
    fn class_name(&self) -> &str {
        "java.text.DecimalFormat"
    }

    fn structure(&self) -> Option<Structure> {
        let rebuild =
            |cx: &mut Context, like: &Value, _| Ok(Format(Mutex::new(like.get::<&Format>(cx)?.pattern())).into());
        Some(Structure { parts: Vec::new(), mutable: true, rebuild })
    }
}
