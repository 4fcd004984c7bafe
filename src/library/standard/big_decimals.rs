//! Scala's `BigDecimal` and Java's.

use dashu_int::IBig;

use super::big_integers::{COMPARE, arithmetic};
use super::table;
use crate::library::Body::{self, Scala};
use crate::library::Runtime::Test;
use crate::library::{Member, Members, Topic, Type, is};
use crate::runtime::big::{self, BigDecimal, BigInteger, Decimal, Precision, Rounding, checked};
use crate::runtime::exception::{ILLEGAL_ARGUMENT, NUMBER_FORMAT};
use crate::runtime::{Context, Result, Value, numeric};
use crate::{members, rust};

pub static TOPIC: Topic = Topic {
    title: "Big decimals",
    types: &[
        Type::new(
            "scala.math",
            "final class BigDecimal extends Number with Ordered[BigDecimal] with Serializable",
            "A decimal number that keeps its scale. Its operators round to 34 digits, and other numbers convert to it.",
            Test(|value| value.as_native::<BigDecimal>().is_some_and(|number| number.precision.is_some())),
        )
        .predefined(),
        Type::new(
            "java.math",
            "final class BigDecimal extends Number with Comparable[java.math.BigDecimal] with Serializable",
            "Java's, whose methods are exact unless they are told how to round. `2.0` and `2.00` are not equal.",
            Test(|value| value.as_native::<BigDecimal>().is_some_and(|number| number.precision.is_none())),
        ),
        Type::new("java.math", "final class RoundingMode", "A way to drop digits.", Test(is::<Rounding>)),
        Type::new("java.math", "final class MathContext", "A precision and a way to round.", Test(is::<Precision>)),
    ],
    members: &[
        OBJECT,
        SCALA,
        shared!("BigDecimal", "BigDecimal"),
        table("object scala.math.BigDecimal.RoundingMode", MODES)
            .lacking("Value RoundingMode values withName apply maxId"),
        JAVA_OBJECT,
        JAVA,
        shared!("java.math.BigDecimal", "new java.math.BigDecimal"),
        table("object java.math.RoundingMode", MODES).lacking("valueOf values"),
        table("java.math.RoundingMode", &[]).lacking("id name ordinal"),
        CONTEXT_OBJECT,
        CONTEXT,
    ],
};

/// An example that imports Java's classes, and names 2.50 `n`.
macro_rules! java {
    ($code:literal) => {
        concat!(r#"import java.math._; val n = new BigDecimal("2.50"); "#, $code)
    };
}

const NEGATE: Body = rust!(|cx, this: &BigDecimal| this.with(cx, Ok(this.number.negated()))?);
const QUOTIENT: Body = rust!(|cx, this: &BigDecimal, that: &BigDecimal| this.with(cx, this.quotient(that))?);

macro_rules! shared {
    ($type:literal, $of:literal) => {
        table($type, members! {
            "def scale(): Int" => rust!(|cx, this: &BigDecimal| this.number.scale),
                "The digits after the point.", concat!($of, r#"("2.50").scale"#) => "2";
            "def precision(): Int" => rust!(|cx, this: &BigDecimal| this.number.precision() as i32),
                "The digits in all.", concat!($of, r#"("2.50").precision"#) => "3";
            "def signum(): Int" => rust!(|cx, this: &BigDecimal| big::signum(&this.number.unscaled)),
                "-1, 0 or 1.", concat!($of, "(-7).signum") => "-1";
            concat!("private def negated: ", $type) => NEGATE;
            concat!("def abs(): ", $type, " = if (signum() < 0) negated else this") => Scala,
                "The magnitude.", concat!($of, "(-7).abs") => "7";
            concat!("def compareTo(that: ", $type, "): Int") => COMPARE,
                "-1, 0 or 1, whatever the scales.", concat!($of, "(1).compareTo(", $of, r#"("1.0"))"#) => "0";
            concat!("def max(that: ", $type, "): ", $type, " = if (compareTo(that) >= 0) this else that") => Scala,
                "The greater.", concat!($of, "(1).max(", $of, "(2))") => "2";
            concat!("def min(that: ", $type, "): ", $type, " = if (compareTo(that) <= 0) this else that") => Scala,
                "The lesser.", concat!($of, "(1).min(", $of, "(2))") => "1";
            concat!("def remainder(that: ", $type, "): ", $type) => arithmetic!(remainder),
                "What is left after whole multiples.", concat!($of, "(7.5).remainder(", $of, "(2))") => "1.5";
            concat!("def pow(exponent: Int): ", $type) => rust!(|cx, this: &BigDecimal, exponent: i32| {
                this.with(cx, this.number.pow(exponent, this.precision.unwrap_or(Precision::UNLIMITED)))?
            }), "A power.", concat!($of, "(1.5).pow(2)") => "2.25";
            concat!(
                "def setScale(scale: Int, mode: java.math.RoundingMode = java.math.RoundingMode.UNNECESSARY): ", $type
            ) => SET_SCALE,
                "With this many digits after the point.", concat!($of, "(2).setScale(2)") => "2.00";
            concat!("def round(mc: MathContext): ", $type) =>
                rust!(|cx, this: &BigDecimal, mc: &Precision| this.with(cx, this.number.clone().rounded(*mc))?),
                "With at most so many digits.", concat!($of, "(1234).round(new java.math.MathContext(2))") => "1.2E+3";
            concat!("def ulp(): ", $type) =>
                rust!(|cx, this: &BigDecimal| this.with(cx, Decimal::new(1.into(), this.number.scale.into()))?),
                "One in its last place.", concat!($of, r#"("2.50").ulp"#) => "0.01";
            "def intValue(): Int = longValue().toInt" => Scala,
                "The low 32 bits of the whole part.", concat!($of, "(2.5).intValue") => "2";
            "def longValue(): Long" => rust!(|cx, this: &Value| numeric::to_long(cx, this)?),
                "The low 64 bits of the whole part.", concat!($of, "(2.5).longValue") => "2";
            "def doubleValue(): Double" => rust!(|cx, this: &Value| numeric::to_double(cx, this)?),
                "The nearest `Double`.", concat!($of, "(2.5).doubleValue") => "2.5";
            "def floatValue(): Float" => rust!(|cx, this: &BigDecimal| this.number.to_float::<f32>()),
                "The nearest `Float`.", concat!($of, "(2.5).floatValue") => "2.5";
        })
    };
}
use shared;

const SET_SCALE: Body =
    rust!(|cx, this: &BigDecimal, scale: i32, mode: Rounding| this.with(cx, this.number.with_scale(scale, mode))?);

fn within(cx: &Context, number: Decimal, precision: Precision) -> Result<BigDecimal> {
    Ok(BigDecimal { number: checked(cx, number.rounded(precision))?, precision: Some(precision) })
}

const OBJECT: Members = Members {
    of: "object scala.math.BigDecimal",
    list: members! {
        "def apply(n: Long): BigDecimal" => rust!(|cx, n: i64| BigDecimal::scala(IBig::from(n))),
            "The number.", "BigDecimal(7)" => "7";
        "def apply(n: Double): BigDecimal" => rust!(|cx, n: f64| BigDecimal::scala(big::decimal_of(cx, n)?)),
            "The decimal that the number prints as.", "BigDecimal(0.1)" => "0.1";
        "def apply(text: String): BigDecimal" =>
            rust!(|cx, text: &str| BigDecimal::exact(big::parse_decimal(cx, text)?)),
            "Reads a number, with its scale.", r#"BigDecimal("2.50")"# => "2.50";
        "def apply(n: BigInt): BigDecimal" => rust!(|cx, n: &BigInteger| BigDecimal::exact(n.number.clone().into())),
            "The number.", "BigDecimal(BigInt(7))" => "7";
        "def apply(n: java.math.BigDecimal): BigDecimal" =>
            rust!(|cx, n: &BigDecimal| BigDecimal::scala(n.number.clone())),
            "Scala's form of Java's.", "BigDecimal(java.math.BigDecimal.TEN)" => "10";
        "def apply(unscaled: BigInt, scale: Int): BigDecimal" =>
            rust!(|cx, n: &BigInteger, scale: i32| BigDecimal::exact(Decimal { unscaled: n.number.clone(), scale })),
            "The digits, with the point moved left.", "BigDecimal(250, 2)" => "2.50";
        "def apply(n: Long, mc: MathContext): BigDecimal = BigDecimal(n).apply(mc)" => Scala,
            "One whose operators round to another precision.",
            "BigDecimal(1, new java.math.MathContext(3)) / 3" => "0.333";
        "def apply(n: Double, mc: MathContext): BigDecimal = BigDecimal(n).apply(mc)" => Scala,
            "The same.", "BigDecimal(0.125, new java.math.MathContext(2))" => "0.13";
        "def apply(text: String, mc: MathContext): BigDecimal = BigDecimal(text).apply(mc)" => Scala,
            "The same.", r#"BigDecimal("0.125", new java.math.MathContext(2))"# => "0.13";
        "def valueOf(n: Long): BigDecimal = BigDecimal(n)" => Scala, "The number.", "BigDecimal.valueOf(7L)" => "7";
        "def valueOf(n: Double): BigDecimal = BigDecimal(n)" => Scala,
            "The decimal that the number prints as.", "BigDecimal.valueOf(0.1)" => "0.1";
        "def decimal(n: Long): BigDecimal = BigDecimal(n)" => Scala, "The number.", "BigDecimal.decimal(7)" => "7";
        "def decimal(n: Float): BigDecimal = BigDecimal(n.toString)" => Scala,
            "The decimal that the number prints as.", "BigDecimal.decimal(0.1f)" => "0.1";
        "def decimal(n: Double): BigDecimal = BigDecimal(n)" => Scala,
            "The decimal that the number prints as.", "BigDecimal.decimal(0.1)" => "0.1";
        "def exact(text: String): BigDecimal = BigDecimal(text)" => Scala,
            "Reads a number.", r#"BigDecimal.exact("0.10")"# => "0.10";
        "def exact(n: Long): BigDecimal = BigDecimal(n)" => Scala, "Of a whole number.", "BigDecimal.exact(3)" => "3";
        "def exact(n: Double): BigDecimal = exact(new java.math.BigDecimal(n).toString)" => Scala,
            "Of a `Double`'s own binary value.", "BigDecimal.exact(0.1).precision" => "55";
        "def defaultMathContext: MathContext = MathContext.DECIMAL128" => Scala,
            "What operators round to.", "BigDecimal.defaultMathContext" => "precision=34 roundingMode=HALF_EVEN";
    },
    lacking: "binary int2bigDecimal long2bigDecimal double2bigDecimal javaBigDecimal2bigDecimal",
};

const SCALA: Members = Members {
    of: "BigDecimal",
    list: members! {
        "def +(that: BigDecimal): BigDecimal" => arithmetic!(plus), "The sum.", "BigDecimal(0.1) + 0.2" => "0.3";
        "def -(that: BigDecimal): BigDecimal" => arithmetic!(minus),
            "The difference.", "BigDecimal(1) - 0.25" => "0.75";
        "def *(that: BigDecimal): BigDecimal" => arithmetic!(times),
            "The product.", r#"BigDecimal("19.90") * 3"# => "59.70";
        "def /(that: BigDecimal): BigDecimal" => arithmetic!(divide), "The quotient.", "BigDecimal(10) / 4" => "2.5";
        "def %(that: BigDecimal): BigDecimal" => arithmetic!(remainder),
            "The remainder.", "BigDecimal(7.5) % 2" => "1.5";
        "def quot(that: BigDecimal): BigDecimal" => QUOTIENT,
            "The whole part of the quotient.", "BigDecimal(7).quot(2)" => "3";
        "def /%(that: BigDecimal): (BigDecimal, BigDecimal) = (quot(that), this % that)" => Scala,
            "Both.", "BigDecimal(7) /% 2" => "(3,1)";
        "def unary_- : BigDecimal" => NEGATE, "The opposite.", "-BigDecimal(1.5)" => "-1.5";
        "def compare(that: BigDecimal): Int" => COMPARE, "-1, 0 or 1.", "BigDecimal(1).compare(5)" => "-1";
        "def sign: BigDecimal = BigDecimal(signum())" => Scala, "-1, 0 or 1.", "BigDecimal(-7.5).sign" => "-1";
        "def mc: MathContext" => rust!(|cx, this: &BigDecimal| this.precision.unwrap_or(Precision::UNLIMITED)),
            "What its operators round to.", "BigDecimal(1).mc.getPrecision" => "34";
        "def apply(mc: MathContext): BigDecimal" =>
            rust!(|cx, this: &BigDecimal, mc: &Precision| within(cx, this.number.clone(), *mc)?),
            "One whose operators round to another precision.",
            "BigDecimal(2)(new java.math.MathContext(3)) / 3" => "0.667";
        "def rounded: BigDecimal = round(mc)" => Scala,
            "Rounded to its own precision.", "BigDecimal(2.5).rounded" => "2.5";
        "def isWhole: Boolean" => rust!(|cx, this: &BigDecimal| this.number.is_whole()),
            "Whether it has no fraction.", "BigDecimal(2.0).isWhole" => "true";
        "def isValidInt: Boolean = isWhole && toBigInt.isValidInt" => Scala,
            "Whether an `Int` holds it.", "BigDecimal(2.5).isValidInt" => "false";
        "def isValidLong: Boolean = isWhole && toBigInt.isValidLong" => Scala,
            "Whether a `Long` holds it.", "BigDecimal(2).isValidLong" => "true";
        "def toBigInt: BigInt = BigInt(bigDecimal.toBigInteger())" => Scala,
            "The whole part.", "BigDecimal(2.5).toBigInt" => "2";
        "def toBigIntExact: Option[BigInt] = Option.when(isWhole)(toBigInt)" => Scala,
            "The number, if it is whole.", "BigDecimal(2.5).toBigIntExact" => "None";
        "def toInt: Int = intValue()" => Scala, "The whole part.", "BigDecimal(2.5).toInt" => "2";
        "def toLong: Long = longValue()" => Scala, "The whole part.", "BigDecimal(2.5).toLong" => "2";
        "def toIntExact: Int = bigDecimal.intValueExact()" => Scala,
            "The number, if an `Int` holds it.", "BigDecimal(2).toIntExact" => "2";
        "def toLongExact: Long = bigDecimal.longValueExact()" => Scala,
            "The number, if a `Long` holds it.", "BigDecimal(2).toLongExact" => "2";
        "def toDouble: Double = doubleValue()" => Scala, "The nearest `Double`.", "BigDecimal(2.5).toDouble" => "2.5";
        "def toFloat: Float = floatValue()" => Scala, "The nearest `Float`.", "BigDecimal(2.5).toFloat" => "2.5";
        "def bigDecimal: java.math.BigDecimal" => rust!(|cx, this: &BigDecimal| BigDecimal::java(this.number.clone())),
            "Java's form.", r#"BigDecimal("1e3").bigDecimal.toPlainString"# => "1000";
        "def underlying(): java.math.BigDecimal = bigDecimal" => Scala,
            "Java's form.", "BigDecimal(2.0).underlying.stripTrailingZeros" => "2";
    },
    lacking: "byteValue shortValue isValidByte isValidShort isValidChar toByteExact toShortExact toShort toByte \
        toChar isDecimalDouble isExactDouble isBinaryDouble charValue isExactFloat isBinaryFloat isDecimalFloat",
};

const JAVA_OBJECT: Members = Members {
    of: "object java.math.BigDecimal",
    list: members! {
        "def valueOf(unscaled: Long, scale: Int = 0): java.math.BigDecimal" =>
            rust!(|cx, n: i64, scale: i32| BigDecimal::java(Decimal { unscaled: n.into(), scale })),
            "The digits, with the point moved left.", "java.math.BigDecimal.valueOf(250, 2)" => "2.50";
        "def valueOf(n: Double): java.math.BigDecimal" => rust!(|cx, n: f64| BigDecimal::java(big::decimal_of(cx, n)?)),
            "The decimal that the number prints as.", "java.math.BigDecimal.valueOf(0.1)" => "0.1";
        "def ZERO: java.math.BigDecimal = new java.math.BigDecimal(0)" => Scala,
            "0.", "java.math.BigDecimal.ZERO" => "0";
        "def ONE: java.math.BigDecimal = new java.math.BigDecimal(1)" => Scala, "1.", "java.math.BigDecimal.ONE" => "1";
        "def TEN: java.math.BigDecimal = new java.math.BigDecimal(10)" => Scala,
            "10.", "java.math.BigDecimal.TEN" => "10";
        "def ROUND_UP: Int = 0" => Scala, "An older form of `RoundingMode.UP`.", "java.math.BigDecimal.ROUND_UP" => "0";
        "def ROUND_DOWN: Int = 1" => Scala, "Of `DOWN`.", "java.math.BigDecimal.ROUND_DOWN" => "1";
        "def ROUND_CEILING: Int = 2" => Scala, "Of `CEILING`.", "java.math.BigDecimal.ROUND_CEILING" => "2";
        "def ROUND_FLOOR: Int = 3" => Scala, "Of `FLOOR`.", "java.math.BigDecimal.ROUND_FLOOR" => "3";
        "def ROUND_HALF_UP: Int = 4" => Scala, "Of `HALF_UP`.", "java.math.BigDecimal.ROUND_HALF_UP" => "4";
        "def ROUND_HALF_DOWN: Int = 5" => Scala, "Of `HALF_DOWN`.", "java.math.BigDecimal.ROUND_HALF_DOWN" => "5";
        "def ROUND_HALF_EVEN: Int = 6" => Scala, "Of `HALF_EVEN`.", "java.math.BigDecimal.ROUND_HALF_EVEN" => "6";
    },
    lacking: "ROUND_UNNECESSARY",
};

const DIVIDE_TO_SCALE: Body = rust!(|cx, this: &BigDecimal, that: &BigDecimal, scale: i32, mode: Rounding| {
    this.with(cx, this.number.divide_to_scale(&that.number, scale, mode))?
});

const JAVA: Members = Members {
    of: "java.math.BigDecimal",
    list: members! {
        "def this(text: String)" => rust!(|cx, text: &str| BigDecimal::java(big::parse_decimal(cx, text)?)),
            "Reads a number, with its scale.", r#"new java.math.BigDecimal("2.50")"# => "2.50";
        "def this(n: Long)" => rust!(|cx, n: i64| BigDecimal::java(IBig::from(n))),
            "The number.", "new java.math.BigDecimal(7)" => "7";
        "def this(n: Double)" =>
            rust!(|cx, n: f64| {
                BigDecimal::java(
                    n.is_finite()
                        .then(|| Decimal::binary(n))
                        .ok_or_else(|| NUMBER_FORMAT.throw(cx, "Infinite or NaN"))?,
                )
            }),
            "Every digit of the binary number.", "new java.math.BigDecimal(0.1).precision" => "55";
        "def this(unscaled: BigInteger, scale: Int = 0)" =>
            rust!(|cx, n: &BigInteger, scale: i32| BigDecimal::java(Decimal { unscaled: n.number.clone(), scale })),
            "The digits, with the point moved left.", "new java.math.BigDecimal(java.math.BigInteger.TEN, 1)" => "1.0";
        "def add(that: java.math.BigDecimal): java.math.BigDecimal" => arithmetic!(plus),
            "The sum.", java!("n.add(n)") => "5.00";
        "def subtract(that: java.math.BigDecimal): java.math.BigDecimal" => arithmetic!(minus),
            "The difference.", java!("n.subtract(n)") => "0.00";
        "def multiply(that: java.math.BigDecimal): java.math.BigDecimal" => arithmetic!(times),
            "The product.", java!("n.multiply(n)") => "6.2500";
        "def divide(that: java.math.BigDecimal): java.math.BigDecimal" => arithmetic!(divide),
            "The quotient, which must have an end.", java!("n.divide(BigDecimal.TEN)") => "0.25";
        "def add(that: java.math.BigDecimal, mc: MathContext): java.math.BigDecimal = add(that).round(mc)" => Scala,
            "The sum, rounded.", java!("n.add(n, new MathContext(1))") => "5";
        "def subtract(that: java.math.BigDecimal, mc: MathContext): java.math.BigDecimal =
            subtract(that).round(mc)" => Scala,
            "The difference, rounded.", java!("n.subtract(BigDecimal.ONE, new MathContext(1))") => "2";
        "def multiply(that: java.math.BigDecimal, mc: MathContext): java.math.BigDecimal =
            multiply(that).round(mc)" => Scala,
            "The product, rounded.", java!("n.multiply(n, new MathContext(2))") => "6.3";
        "def divide(that: java.math.BigDecimal, mc: MathContext): java.math.BigDecimal" =>
            rust!(|cx, this: &BigDecimal, that: &BigDecimal, mc: &Precision| {
                this.with(cx, this.number.divide(&that.number, *mc))?
            }),
            "The quotient, rounded.", java!("n.divide(new BigDecimal(3), MathContext.DECIMAL32)") => "0.8333333";
        "def divide(that: java.math.BigDecimal, scale: Int, mode: java.math.RoundingMode): java.math.BigDecimal" =>
            DIVIDE_TO_SCALE,
            "The quotient at a scale.", java!("n.divide(new BigDecimal(3), 1, RoundingMode.UP)") => "0.9";
        "def divide(that: java.math.BigDecimal, scale: Int, mode: Int): java.math.BigDecimal" => DIVIDE_TO_SCALE,
            "The same, with a `ROUND_` constant.",
            java!("n.divide(new BigDecimal(3), 1, BigDecimal.ROUND_UP)") => "0.9";
        "def divide(that: java.math.BigDecimal, mode: java.math.RoundingMode): java.math.BigDecimal =
            divide(that, scale(), mode)" => Scala,
            "The quotient at this number's scale.", java!("n.divide(new BigDecimal(3), RoundingMode.UP)") => "0.84";
        "def divide(that: java.math.BigDecimal, mode: Int): java.math.BigDecimal = divide(that, scale(), mode)" => Scala,
            "The same, with a `ROUND_` constant.", java!("n.divide(new BigDecimal(3), BigDecimal.ROUND_UP)") => "0.84";
        "def divideToIntegralValue(that: java.math.BigDecimal): java.math.BigDecimal" => QUOTIENT,
            "The whole part of the quotient.", java!("n.divideToIntegralValue(BigDecimal.ONE)") => "2.00";
        "def pow(exponent: Int, mc: MathContext): java.math.BigDecimal" =>
            rust!(|cx, this: &BigDecimal, exponent: i32, mc: &Precision| {
                this.with(cx, this.number.pow(exponent, *mc))?
            }),
            "A power, rounded.", java!("n.pow(-1, MathContext.DECIMAL32)") => "0.4";
        "def negate(): java.math.BigDecimal" => NEGATE, "The opposite.", java!("n.negate") => "-2.50";
        "def setScale(scale: Int, mode: Int): java.math.BigDecimal" => SET_SCALE,
            "At a scale, with a `ROUND_` constant.", java!("n.setScale(0, BigDecimal.ROUND_HALF_UP)") => "3";
        "def stripTrailingZeros(): java.math.BigDecimal" =>
            rust!(|cx, this: &BigDecimal| BigDecimal::java(this.number.stripped())),
            "At the least scale that holds it.", java!("n.stripTrailingZeros") => "2.5";
        "def scaleByPowerOfTen(n: Int): java.math.BigDecimal =
            new java.math.BigDecimal(unscaledValue(), math.subtractExact(scale(), n))" => Scala,
            "The same digits, times a power of 10.", java!("n.scaleByPowerOfTen(3)") => "2.50E+3";
        "def movePointRight(n: Int): java.math.BigDecimal =
            if (n == 0) this else { val moved = scaleByPowerOfTen(n); moved.setScale(moved.scale().max(0)) }" => Scala,
            "Times a power of 10.", java!("n.movePointRight(3)") => "2500";
        "def movePointLeft(n: Int): java.math.BigDecimal = movePointRight(-n)" => Scala,
            "Divided by a power of 10.", java!("n.movePointLeft(1)") => "0.250";
        "def unscaledValue(): BigInteger" =>
            rust!(|cx, this: &BigDecimal| BigInteger::java(this.number.unscaled.clone())),
            "The digits without the point.", java!("n.unscaledValue") => "250";
        "def toBigInteger(): BigInteger" =>
            rust!(|cx, this: &BigDecimal| BigInteger::java(checked(cx, this.number.to_integer())?)),
            "The whole part.", java!("n.toBigInteger") => "2";
        "def toBigIntegerExact(): BigInteger = setScale(0).toBigInteger()" => Scala,
            "The number, if it is whole.", java!("n.add(n).toBigIntegerExact") => "5";
        r#"private def fitting(bits: Int): BigInteger =
            if (toBigIntegerExact().bitLength() < bits) toBigInteger()
            else throw new ArithmeticException("Overflow")"# =>
            Scala;
        "def intValueExact(): Int = fitting(32).intValue()" => Scala,
            "The number, if an `Int` holds it.", java!("n.add(n).intValueExact") => "5";
        "def longValueExact(): Long = fitting(64).longValue()" => Scala,
            "The number, if a `Long` holds it.", java!("n.add(n).longValueExact") => "5";
        "def toPlainString(): String" => rust!(|cx, this: &BigDecimal| checked(cx, this.number.plain())?),
            "The digits without an exponent.", r#"new java.math.BigDecimal("1e3").toPlainString"# => "1000";
    },
    lacking: "sqrt plus divideAndRemainder toEngineeringString shortValueExact byteValueExact",
};

macro_rules! modes {
    ($($name:literal = $mode:ident, $summary:literal, $result:literal;)*) => {
        members! {$(
            concat!("def ", $name, ": java.math.RoundingMode") => rust!(|cx| Rounding::$mode),
                $summary, concat!("BigDecimal(-2.5).setScale(0, BigDecimal.RoundingMode.", $name, ")") => $result;
        )*
            "def UNNECESSARY: java.math.RoundingMode" => rust!(|cx| Rounding::Unnecessary),
                "Throws if a digit would be lost.",
                "BigDecimal(2.0).setScale(0, BigDecimal.RoundingMode.UNNECESSARY)" => "2";
        }
    };
}

static MODES: &[Member] = modes! {
    "UP" = Up, "Away from zero.", "-3";
    "DOWN" = Down, "Towards zero.", "-2";
    "CEILING" = Ceiling, "Upwards.", "-2";
    "FLOOR" = Floor, "Downwards.", "-3";
    "HALF_UP" = HalfUp, "To the nearest, and halves away from zero.", "-3";
    "HALF_DOWN" = HalfDown, "To the nearest, and halves towards zero.", "-2";
    "HALF_EVEN" = HalfEven, "To the nearest, and halves to the even digit.", "-2";
};

const CONTEXT_OBJECT: Members = table(
    "object MathContext",
    members! {
        "def DECIMAL32: MathContext" => rust!(|cx| Precision { digits: 7, ..Precision::DECIMAL128 }),
            "7 digits.", "java.math.MathContext.DECIMAL32.getPrecision" => "7";
        "def DECIMAL64: MathContext" => rust!(|cx| Precision { digits: 16, ..Precision::DECIMAL128 }),
            "16 digits.", "java.math.MathContext.DECIMAL64.getPrecision" => "16";
        "def DECIMAL128: MathContext" => rust!(|cx| Precision::DECIMAL128),
            "34 digits.", "java.math.MathContext.DECIMAL128.getPrecision" => "34";
        "def UNLIMITED: MathContext" => rust!(|cx| Precision::UNLIMITED),
            "No rounding.", "java.math.MathContext.UNLIMITED.getPrecision" => "0";
    },
);

const CONTEXT: Members = table(
    "MathContext",
    members! {
        "def this(precision: Int, mode: java.math.RoundingMode = java.math.RoundingMode.HALF_UP)" =>
            rust!(|cx, digits: i32, rounding: Rounding| {
            Precision { digits: digits.try_into().map_err(|_| ILLEGAL_ARGUMENT.throw(cx, "Digits < 0"))?, rounding }
        }),
            "So many digits.", "new java.math.MathContext(3)" => "precision=3 roundingMode=HALF_UP";
        "def getPrecision(): Int" => rust!(|cx, this: &Precision| this.digits as i32),
            "The number of digits.", "new java.math.MathContext(3).getPrecision" => "3";
        "def getRoundingMode(): java.math.RoundingMode" => rust!(|cx, this: &Precision| this.rounding),
            "The way to round.", "new java.math.MathContext(3).getRoundingMode" => "HALF_UP";
    },
);
