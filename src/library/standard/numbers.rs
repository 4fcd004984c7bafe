//! The methods and constants of primitive numbers, beyond their operators and conversions, and Java's helpers for them.
//!
//! A `Byte`, a `Short` or a `Char` has the members of `Int` too.

use super::{boxes, table};
use crate::ir::{Binary, Op, Unary};
use crate::library::Body::{self, Scala};
use crate::library::{Members, Runtime, Topic, Type};
use crate::runtime::big::{BigDecimal, BigInteger};
use crate::runtime::order::natural_difference;
use crate::runtime::strings::parse;
use crate::runtime::{Kind, Value, numeric};
use crate::{members, rust};

pub static TOPIC: Topic = Topic {
    title: "Numbers",
    types: &[
        Type::new(
            "java.lang",
            "sealed abstract class Number",
            "Any number, primitive or big.",
            Runtime::Test(is_number),
        ),
        boxed("type Integer = scala.Int"),
        boxed("type Long = scala.Long"),
        boxed("type Double = scala.Double"),
        boxed("type Float = scala.Float"),
        boxed("type Short = scala.Short"),
        boxed("type Byte = scala.Byte"),
        boxed("type Boolean = scala.Boolean"),
    ],
    members: &[
        number!(Int),
        whole!(Int, i32),
        limits!(Int, "-2147483648", "2147483647"),
        number!(Long),
        whole!(Long, i64),
        limits!(Long, "-9223372036854775808", "9223372036854775807"),
        number!(Double),
        fraction!(Double, "Long"),
        DOUBLE,
        number!(Float),
        fraction!(Float, "Int"),
        FLOAT,
        narrow!("Short"),
        limits!(Short, "-32768", "32767"),
        narrow!("Byte"),
        limits!(Byte, "-128", "127"),
        BOOLEAN,
        boxing!("Int", "Integer"),
        boxing!("Long", "java.lang.Long"),
        boxing!("Double", "java.lang.Double"),
        NUMBER,
        java_whole!("Integer", "Int", i32),
        java_whole!("Long", "Long", i64),
        java_fraction!("Double"),
        java_fraction!("Float"),
        boxes::INTEGER,
        boxes::LONG,
        boxes::DOUBLE,
        boxes::FLOAT,
        boxes::SHORT,
        boxes::BYTE,
        boxes::BOOLEAN,
    ],
};

const fn boxed(header: &'static str) -> Type {
    Type::new("java.lang", header, "Java's box: the primitive, or null.", Runtime::Erased)
}

fn is_number(value: &Value) -> bool {
    let is_big = value.as_native::<BigInteger>().is_some() || value.as_native::<BigDecimal>().is_some();
    is_big || value.kind().is_primitive() && !matches!(value.kind(), Kind::Bool | Kind::Char)
}

const NUMBER: Members = table(
    "Number",
    members! {
        "def intValue(): Int" => rust!(|cx, n: &Value| numeric::to_int(cx, n)?),
            "As an `Int`.", "2.5.asInstanceOf[Number].intValue" => "2";
        "def longValue(): Long" => rust!(|cx, n: &Value| numeric::to_long(cx, n)?),
            "As a `Long`.", "2.5.asInstanceOf[Number].longValue" => "2";
        "def doubleValue(): Double" => rust!(|cx, n: &Value| numeric::to_double(cx, n)?),
            "As a `Double`.", "(2: Any) match { case n: Number => n.doubleValue }" => "2.0";
        "def floatValue(): Float = doubleValue().toFloat" => Scala,
            "As a `Float`.", "2.asInstanceOf[Number].floatValue" => "2.0";
        "def shortValue(): Short = intValue().toShort" => Scala, "As a `Short`.", "BigInt(7).shortValue" => "7";
        "def byteValue(): Byte = intValue().toByte" => Scala, "As a `Byte`.", "BigInt(255).byteValue" => "-1";
    },
);

macro_rules! boxing {
    ($name:literal, $boxed:literal) => {
        table(
            concat!("object scala.", $name),
            members! {
                concat!("def box(n: ", $name, "): ", $boxed, " = n") => Scala,
                    "Java's form.", concat!($name, ".box(7).intValue") => "7";
                concat!("def unbox(n: Any): ", $name, " = n.asInstanceOf[", $name, "]") => Scala,
                    "The primitive, or 0 for null.", concat!($name, ".unbox(null).toInt") => "0";
            },
        )
    };
}
use boxing;

pub(super) const TO_STRING: Body = rust!(|cx, this: &Value| this.to_string_value(cx)?);
pub(super) const COMPARE: Body = rust!(|cx, a: &Value, b: &Value| natural_difference(cx, a, b)?);

macro_rules! number {
    ($kind:ident) => { number!($kind, stringify!($kind)) };
    ($kind:ident, $name:expr) => {
        table($name, members! {
            concat!("def this(n: ", $name, ")") => rust!(|cx, n: Value| n),
                "Java's older way to box it.", "new Integer(7)" => "7";
            concat!("def this(text: String): ", $name, " = text.to", $name) => Scala,
                "The same, from its digits.", r#"new Integer("7")"# => "7";
            "def toString(): String" => TO_STRING, "Its digits.", concat!("7.to", $name, ".toString.head") => "7";
            concat!("def abs: ", $name) => Body::Op(|| Op::Unary(Unary::Abs, Kind::$kind)),
                "The magnitude.", concat!("(-7).to", $name, ".abs == 7") => "true";
            concat!("def max(that: ", $name, "): ", $name) => Body::Op(|| Op::Binary(Binary::Max, Kind::$kind)),
                "The greater.", concat!("1.to", $name, ".max(2) == 2") => "true";
            concat!("def min(that: ", $name, "): ", $name) => Body::Op(|| Op::Binary(Binary::Min, Kind::$kind)),
                "The lesser.", concat!("1.to", $name, ".min(2) == 1") => "true";
            concat!(
                "def sign: ", $name, " = if (this > 0) 1.to", $name, " else if (this < 0) (-1).to", $name, " else this"
            ) => Scala,
                "-1, 0 or 1, in this type.", concat!("(-7).to", $name, ".sign == -1") => "true";
            "def signum: Int = sign.toInt" => Scala, "-1, 0 or 1.", concat!("7.to", $name, ".signum") => "1";
            concat!("def compare(that: ", $name, "): Int") => COMPARE,
                "-1 if this is less, 0 or 1.", concat!("1.to", $name, ".compare(2)") => "-1";
            concat!("def compareTo(that: ", $name, "): Int") => COMPARE,
                "The same as `compare`.", concat!("2.to", $name, ".compareTo(2.to", $name, ")") => "0";
            "def isValidInt: Boolean = this.toInt.toDouble == this.toDouble" => Scala,
                "Whether an `Int` holds it exactly.", concat!("7.to", $name, ".isValidInt") => "true";
            "def isValidShort: Boolean = this.toShort.toDouble == this.toDouble" => Scala,
                "Whether a `Short` does.", concat!("7.to", $name, ".isValidShort") => "true";
            "def isValidByte: Boolean = this.toByte.toDouble == this.toDouble" => Scala,
                "Whether a `Byte` does.", concat!("128.to", $name, ".isValidByte") => "false";
            "def isValidChar: Boolean = this.toChar.toDouble == this.toDouble" => Scala,
                "Whether a `Char` does.", concat!("(-1).to", $name, ".isValidChar") => "false";
            "def byteValue(): Byte = this.toByte" => Scala,
                "The same as `toByte`.", concat!("7.to", $name, ".byteValue") => "7";
            "def shortValue(): Short = this.toShort" => Scala,
                "The same as `toShort`.", concat!("7.to", $name, ".shortValue") => "7";
            "def intValue(): Int = this.toInt" => Scala,
                "The same as `toInt`.", concat!("7.to", $name, ".intValue") => "7";
            "def longValue(): Long = this.toLong" => Scala,
                "The same as `toLong`.", concat!("7.to", $name, ".longValue") => "7";
            "def floatValue(): Float = this.toFloat" => Scala,
                "The same as `toFloat`.", concat!("7.to", $name, ".floatValue") => "7.0";
            "def doubleValue(): Double = this.toDouble" => Scala,
                "The same as `toDouble`.", concat!("7.to", $name, ".doubleValue") => "7.0";
        })
    };
}
use number;

const LACKING: &str = "isValidLong isWhole";

macro_rules! whole {
    ($kind:ident, $signed:ty) => {
        Members {
            of: stringify!($kind),
            list: members! {
                "def toBinaryString: String" => rust!(|cx, n: $signed| format!("{n:b}")),
                    "Its bits.", concat!("5.to", stringify!($kind), ".toBinaryString") => "101";
                "def toOctalString: String" => rust!(|cx, n: $signed| format!("{n:o}")),
                    "Its bits in base 8.", concat!("8.to", stringify!($kind), ".toOctalString") => "10";
                "def toHexString: String" => rust!(|cx, n: $signed| format!("{n:x}")),
                    "Its bits in base 16.", concat!("255.to", stringify!($kind), ".toHexString") => "ff";
                concat!("def round: ", stringify!($kind), " = this") => Scala,
                    "Itself.", concat!("5.to", stringify!($kind), ".round") => "5";
                "def floor: Float = this.toFloat" => Scala,
                    "Itself, as a `Float`.", concat!("5.to", stringify!($kind), ".floor") => "5.0";
                "def ceil: Float = this.toFloat" => Scala,
                    "Itself, as a `Float`.", concat!("5.to", stringify!($kind), ".ceil") => "5.0";
                "def toRadians: Float = this.toFloat.toRadians" => Scala,
                    "From degrees.", concat!("0.to", stringify!($kind), ".toRadians") => "0.0";
                "def toDegrees: Float = this.toFloat.toDegrees" => Scala,
                    "From radians.", concat!("0.to", stringify!($kind), ".toDegrees") => "0.0";
                "def isNaN: Boolean = false" => Scala,
                    "Never.", concat!("5.to", stringify!($kind), ".isNaN") => "false";
            },
            lacking: LACKING,
        }
    };
}
use whole;

/// Where the members of `Int` would give another result.
macro_rules! narrow {
    ($name:literal) => {
        table(
            $name,
            members! {
                concat!("def abs: ", $name, " = this.toInt.abs.to", $name) => Scala,
                    "The magnitude.", concat!("(-7).to", $name, ".abs") => "7";
                concat!("def max(that: ", $name, "): ", $name, " = if (this < that) that else this") => Scala,
                    "The greater.", concat!("1.to", $name, ".max(2.to", $name, ")") => "2";
                concat!("def min(that: ", $name, "): ", $name, " = if (that < this) that else this") => Scala,
                    "The lesser.", concat!("1.to", $name, ".min(2.to", $name, ")") => "1";
                concat!("def sign: ", $name, " = this.toInt.sign.to", $name) => Scala,
                    "-1, 0 or 1, in this type.", concat!("(-7).to", $name, ".sign") => "-1";
                concat!("def compare(that: ", $name, "): Int = this - that") => Scala,
                    "The difference.", concat!("1.to", $name, ".compare(3)") => "-2";
                concat!("def compareTo(that: ", $name, "): Int = this - that") => Scala,
                    "The same as `compare`.", concat!("1.to", $name, ".compareTo(3.to", $name, ")") => "-2";
            },
        )
        .lacking(LACKING)
    };
}
use narrow;

macro_rules! limits {
    ($kind:ident, $min:literal, $max:literal) => {
        table(
            concat!("object scala.", stringify!($kind)),
            members! {
                concat!("def MinValue: ", stringify!($kind), " = (", $min, "L).to", stringify!($kind)) => Scala,
                    "The least.", concat!(stringify!($kind), ".MinValue") => $min;
                concat!("def MaxValue: ", stringify!($kind), " = ", $max, "L.to", stringify!($kind)) => Scala,
                    "The greatest.", concat!(stringify!($kind), ".MaxValue") => $max;
            },
        )
    };
}
use limits;

macro_rules! fraction {
    ($kind:ident, $whole:literal) => {
        fraction!($kind, $whole, stringify!($kind))
    };
    ($kind:ident, $whole:literal, $name:expr) => {
        table(
            $name,
            members! {
                concat!("def floor: ", $name) => Body::Op(|| Op::Unary(Unary::Floor, Kind::$kind)),
                    "Rounded down.", concat!("(-2.5).to", $name, ".floor") => "-3.0";
                concat!("def ceil: ", $name) => Body::Op(|| Op::Unary(Unary::Ceil, Kind::$kind)),
                    "Rounded up.", concat!("2.5.to", $name, ".ceil") => "3.0";
                concat!(
                    "def round: ", $whole, " = (if (this - floor >= 0.5) floor + 1 else floor).to", $whole
                ) =>
                    Scala,
                    "The nearest whole number. Halves go up.", concat!("(-2.5).to", $name, ".round") => "-2";
                "def isNaN(): Boolean = this != this" => Scala,
                    "Whether it is not a number.", concat!($name, ".NaN.isNaN") => "true";
                "def isInfinite(): Boolean = isPosInfinity || isNegInfinity" => Scala,
                    "Whether it is infinite.", concat!("(1.to", $name, " / 0).isInfinite") => "true";
                "def isInfinity: Boolean = isInfinite()" => Scala,
                    "The same.", concat!("1.to", $name, ".isInfinity") => "false";
                "def isPosInfinity: Boolean = this == 1.0 / 0.0" => Scala,
                    "Whether it is +∞.", concat!("1.to", $name, ".isPosInfinity") => "false";
                "def isNegInfinity: Boolean = this == -1.0 / 0.0" => Scala,
                    "Whether it is -∞.", concat!("1.to", $name, ".isNegInfinity") => "false";
                "def isFinite: Boolean = abs < 1.0 / 0.0" => Scala,
                    "Whether it is neither infinite nor NaN.", concat!("1.to", $name, ".isFinite") => "true";
                "def isWhole: Boolean = isFinite && floor == this" => Scala,
                    "Whether it has no fraction.", concat!("2.to", $name, ".isWhole") => "true";
                concat!("def toRadians: ", $name, " = math.toRadians(this).to", $name) => Scala,
                    "From degrees.", concat!("0.to", $name, ".toRadians") => "0.0";
                concat!("def toDegrees: ", $name, " = math.toDegrees(this).to", $name) => Scala,
                    "From radians.", concat!("0.to", $name, ".toDegrees") => "0.0";
            },
        )
        .lacking(LACKING)
    };
}
use fraction;

const DOUBLE: Members = table(
    "object scala.Double",
    members! {
        "def MaxValue: Double = 1.7976931348623157E308" => Scala,
            "The greatest finite one.", "Double.MaxValue" => "1.7976931348623157E308";
        "def MinValue: Double = -1.7976931348623157E308" => Scala,
            "The least finite one.", "Double.MinValue" => "-1.7976931348623157E308";
        "def MinPositiveValue: Double = 4.9E-324" => Scala,
            "The least above zero.", "Double.MinPositiveValue" => "4.9E-324";
        "def PositiveInfinity: Double = 1.0 / 0.0" => Scala, "+∞", "Double.PositiveInfinity" => "Infinity";
        "def NegativeInfinity: Double = -1.0 / 0.0" => Scala, "-∞", "Double.NegativeInfinity" => "-Infinity";
        "def NaN: Double = 0.0 / 0.0" => Scala, "Not a number. It equals nothing.", "Double.NaN" => "NaN";
    },
);

const FLOAT: Members = table(
    "object scala.Float",
    members! {
        "def MaxValue: Float = 3.4028235E38f" => Scala, "The greatest finite one.", "Float.MaxValue" => "3.4028235E38";
        "def MinValue: Float = -3.4028235E38f" => Scala, "The least finite one.", "Float.MinValue" => "-3.4028235E38";
        "def MinPositiveValue: Float = 1.4E-45f" => Scala,
            "The least above zero.", "Float.MinPositiveValue" => "1.4E-45";
        "def PositiveInfinity: Float = 1.0f / 0.0f" => Scala, "+∞", "Float.PositiveInfinity" => "Infinity";
        "def NegativeInfinity: Float = -1.0f / 0.0f" => Scala, "-∞", "Float.NegativeInfinity" => "-Infinity";
        "def NaN: Float = 0.0f / 0.0f" => Scala, "Not a number.", "Float.NaN" => "NaN";
    },
);

const BOOLEAN: Members = table(
    "Boolean",
    members! {
        "def compare(that: Boolean): Int" => COMPARE, "False comes first.", "false.compare(true)" => "-1";
        "def compareTo(that: Boolean): Int" => COMPARE, "The same as `compare`.", "true.compareTo(true)" => "0";
        "def <(that: Boolean): Boolean = !this && that" => Scala, "False comes first.", "false < true" => "true";
        "def >(that: Boolean): Boolean = that < this" => Scala, "True comes last.", "false > true" => "false";
        "def booleanValue(): Boolean = this" => Scala, "Itself.", "true.booleanValue" => "true";
    },
);

macro_rules! java_whole {
    ($class:literal, $name:literal, $rust:ty) => {
        java_whole!($class, $name, $rust, concat!("java.lang.", $class))
    };
    ($class:literal, $name:literal, $rust:ty, $path:expr) => {
        Members {
            of: concat!("object ", $path),
            list: members! {
                concat!("def MAX_VALUE: ", $name, " = ", $name, ".MaxValue") => Scala,
                    "The greatest.", concat!($path, ".MAX_VALUE + 1 < 0") => "true";
                concat!("def MIN_VALUE: ", $name, " = ", $name, ".MinValue") => Scala,
                    "The least.", concat!($path, ".MIN_VALUE - 1 > 0") => "true";
                concat!("def parse", $name, "(text: String): ", $name, " = text.to", $name) => Scala,
                    "Reads a number.", concat!($path, ".parse", $name, r#"("12")"#) => "12";
                concat!("def parse", $name, "(text: String, radix: Int): ", $name) =>
                    rust!(|cx, text: &Value, radix: i32| parse::whole_or_throw::<$rust>(cx, text, radix)?),
                    "Reads one in a radix.", concat!($path, ".parse", $name, r#"("ff", 16)"#) => "255";
                concat!("def valueOf(n: ", $name, "): ", $path, " = n") => Scala,
                    "The number.", concat!($path, ".valueOf(7)") => "7";
                concat!("def valueOf(text: String): ", $path, " = text.to", $name) => Scala,
                    "Reads a number.", concat!($path, r#".valueOf("7")"#) => "7";
                concat!(
                    "def valueOf(text: String, radix: Int): ", $path, " = ", $path, ".parse", $name, "(text, radix)"
                ) => Scala,
                    "Reads one in a radix.", concat!($path, r#".valueOf("11", 2)"#) => "3";
                concat!("def toString(n: ", $name, ", radix: Int = 10): String = BigInt(n).toString(radix)") => Scala,
                    "The sign and the digits.", concat!($path, ".toString(-5, 2)") => "-101";
                concat!("def toBinaryString(n: ", $name, "): String = n.toBinaryString") => Scala,
                    "The bits.", concat!($path, ".toBinaryString(5)") => "101";
                concat!("def toOctalString(n: ", $name, "): String = n.toOctalString") => Scala,
                    "In base 8.", concat!($path, ".toOctalString(8)") => "10";
                concat!("def toHexString(n: ", $name, "): String = n.toHexString") => Scala,
                    "In base 16.", concat!($path, ".toHexString(255)") => "ff";
                concat!("def compare(a: ", $name, ", b: ", $name, "): Int") => COMPARE,
                    "-1, 0 or 1.", concat!($path, ".compare(1, 5)") => "-1";
                concat!("def signum(n: ", $name, "): Int = n.signum") => Scala,
                    "-1, 0 or 1.", concat!($path, ".signum(5)") => "1";
                concat!("def max(a: ", $name, ", b: ", $name, "): ", $name, " = a.max(b)") => Scala,
                    "The greater.", concat!($path, ".max(1, 2)") => "2";
                concat!("def min(a: ", $name, ", b: ", $name, "): ", $name, " = a.min(b)") => Scala,
                    "The lesser.", concat!($path, ".min(1, 2)") => "1";
                concat!("def sum(a: ", $name, ", b: ", $name, "): ", $name, " = a + b") => Scala,
                    "The sum.", concat!($path, ".sum(1, 2)") => "3";
                concat!("def hashCode(n: ", $name, "): Int = n.hashCode()") => Scala,
                    "The hash.", concat!($path, ".hashCode(7)") => "7";
                concat!("def bitCount(n: ", $name, "): Int") => rust!(|cx, n: $rust| n.count_ones() as i32),
                    "How many bits are set.", concat!($path, ".bitCount(7)") => "3";
                concat!("def numberOfLeadingZeros(n: ", $name, "): Int") =>
                    rust!(|cx, n: $rust| n.leading_zeros() as i32),
                    "The zeros above the highest set bit.", concat!($path, ".numberOfLeadingZeros(-1)") => "0";
                concat!("def numberOfTrailingZeros(n: ", $name, "): Int") =>
                    rust!(|cx, n: $rust| n.trailing_zeros() as i32),
                    "The zeros below the lowest set bit.", concat!($path, ".numberOfTrailingZeros(8)") => "3";
                concat!("def highestOneBit(n: ", $name, "): ", $name) =>
                    rust!(|cx, n: $rust| n & (<$rust>::MIN.cast_unsigned() >> (n | 1).leading_zeros()).cast_signed()),
                    "Only the highest set bit.", concat!($path, ".highestOneBit(12)") => "8";
                concat!("def lowestOneBit(n: ", $name, "): ", $name, " = n & -n") => Scala,
                    "Only the lowest set bit.", concat!($path, ".lowestOneBit(12)") => "4";
                concat!("def rotateLeft(n: ", $name, ", by: Int): ", $name, " = (n << by) | (n >>> -by)") => Scala,
                    "The bits, turned left.", concat!($path, ".rotateLeft(1, 2)") => "4";
                concat!("def rotateRight(n: ", $name, ", by: Int): ", $name, " = (n >>> by) | (n << -by)") => Scala,
                    "The bits, turned right.", concat!($path, ".rotateRight(4, 2)") => "1";
                concat!("def reverse(n: ", $name, "): ", $name) => rust!(|cx, n: $rust| n.reverse_bits()),
                    "The bits backwards.", concat!($path, ".reverse(1) < 0") => "true";
            },
            lacking: "TYPE getInteger getLong",
        }
    };
}
use java_whole;

macro_rules! java_fraction {
    ($name:literal) => {
        java_fraction!($name, concat!("java.lang.", $name))
    };
    ($name:literal, $path:expr) => {
        Members {
            of: concat!("object ", $path),
            list: members! {
                concat!("def MAX_VALUE: ", $name, " = ", $name, ".MaxValue") => Scala,
                    "The greatest finite one.", concat!($path, ".MAX_VALUE * 2") => "Infinity";
                concat!("def MIN_VALUE: ", $name, " = ", $name, ".MinPositiveValue") => Scala,
                    "The least above zero.", concat!($path, ".MIN_VALUE > 0") => "true";
                concat!("def POSITIVE_INFINITY: ", $name, " = ", $name, ".PositiveInfinity") => Scala,
                    "+∞", concat!($path, ".POSITIVE_INFINITY") => "Infinity";
                concat!("def NEGATIVE_INFINITY: ", $name, " = ", $name, ".NegativeInfinity") => Scala,
                    "-∞", concat!($path, ".NEGATIVE_INFINITY") => "-Infinity";
                concat!("def NaN: ", $name, " = ", $name, ".NaN") => Scala,
                    "Not a number.", concat!($path, ".NaN") => "NaN";
                concat!("def parse", $name, "(text: String): ", $name, " = text.to", $name) => Scala,
                    "Reads a number.", concat!($path, ".parse", $name, r#"("2.5")"#) => "2.5";
                concat!("def valueOf(n: ", $name, "): ", $path, " = n") => Scala,
                    "The number.", concat!($path, ".valueOf(2.5f)") => "2.5";
                concat!("def valueOf(text: String): ", $path, " = text.to", $name) => Scala,
                    "Reads a number.", concat!($path, r#".valueOf("2.5")"#) => "2.5";
                concat!("def toString(n: ", $name, "): String") => TO_STRING,
                    "The digits.", concat!($path, ".toString(2)") => "2.0";
                concat!("def compare(a: ", $name, ", b: ", $name, "): Int") => COMPARE,
                    "-1, 0 or 1. NaN is greatest.", concat!($path, ".compare(1, 5)") => "-1";
                concat!("def hashCode(n: ", $name, "): Int = n.hashCode()") => Scala,
                    "The hash.", concat!($path, ".hashCode(0)") => "0";
                concat!("def isNaN(n: ", $name, "): Boolean = n.isNaN()") => Scala,
                    "Whether it is not a number.", concat!($path, ".isNaN(1)") => "false";
                concat!("def isInfinite(n: ", $name, "): Boolean = n.isInfinite()") => Scala,
                    "Whether it is infinite.", concat!($path, ".isInfinite(1)") => "false";
                concat!("def isFinite(n: ", $name, "): Boolean = n.isFinite") => Scala,
                    "Whether it is neither.", concat!($path, ".isFinite(1)") => "true";
                concat!("def max(a: ", $name, ", b: ", $name, "): ", $name, " = a.max(b)") => Scala,
                    "The greater.", concat!($path, ".max(1, 2)") => "2.0";
                concat!("def min(a: ", $name, ", b: ", $name, "): ", $name, " = a.min(b)") => Scala,
                    "The lesser.", concat!($path, ".min(1, 2)") => "1.0";
                concat!("def sum(a: ", $name, ", b: ", $name, "): ", $name, " = a + b") => Scala,
                    "The sum.", concat!($path, ".sum(1, 2)") => "3.0";
            },
            lacking: "TYPE MAX_EXPONENT MIN_EXPONENT toHexString",
        }
    };
}
use java_fraction;
