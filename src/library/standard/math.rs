//! `scala.math` and `java.lang.Math`.
//!
//! Where the JVM runs fdlibm, so does this. For `exp`, `log`, `pow` and the like it has routines of its own, which like
//! the system's are almost always correctly rounded.

use super::table;
use crate::ir::{Op, Unary};
use crate::library::Body::{self, Scala};
use crate::library::{Member, Members, Topic};
use crate::runtime::exception::ARITHMETIC;
use crate::runtime::{Context, Kind, Result, fdlibm};
use crate::{members, rust};

pub static TOPIC: Topic = Topic {
    title: "Mathematics",
    types: &[],
    members: &[
        table(
            "object scala.math",
            members! {
                "def Pi: Double = 3.141592653589793" => Scala, "π", "math.Pi" => "3.141592653589793";
                "def signum(x: Int): Int = x.sign" => Scala, "-1, 0 or 1.", "math.signum(-2)" => "-1";
                "def signum(x: Long): Long = x.sign" => Scala, "-1, 0 or 1.", "math.signum(-2L)" => "-1";
                "def round(x: Long): Long = x" => Scala, "Itself.", "math.round(2L)" => "2";
            },
        ),
        Members { of: "object scala.math", list: SHARED, lacking: LACKING },
        table(
            "object java.lang.Math",
            members! {
                "def PI: Double = 3.141592653589793" => Scala, "π", "Math.PI" => "3.141592653589793";
                "def floorMod(x: Long, y: Int): Int = math.floorMod(x, y.toLong).toInt" => Scala,
                    "The remainder, which fits an `Int` as the divisor does.", "Math.floorMod(-7L, 3)" => "2";
            },
        ),
        Members { of: "object java.lang.Math", list: SHARED, lacking: LACKING },
    ],
};

const LACKING: &str =
    "getExponent nextAfter fma multiplyHigh multiplyFull incrementExact decrementExact negateExact absExact";

macro_rules! function {
    ($function:path) => {
        rust!(|cx, x: f64| $function(x))
    };
}

macro_rules! exact {
    ($rust:ty, $checked:ident, $name:literal) => {
        rust!(|cx, a: $rust, b: $rust| fitting(cx, a.$checked(b), $name)?)
    };
}

fn fitting<T>(cx: &Context, result: Option<T>, name: &str) -> Result<T> {
    result.ok_or_else(|| ARITHMETIC.throw(cx, format!("{name} overflow")))
}

/// The JVM takes a short way for a square and a square root. C gives 1 for a base of ±1 and an exponent that is infinite
/// or NaN.
fn pow(base: f64, exponent: f64) -> f64 {
    match exponent {
        2.0 => base * base,
        0.5 if base > 0.0 => base.sqrt(),
        _ if exponent.is_nan() || base.abs() == 1.0 && exponent.is_infinite() => f64::NAN,
        _ => base.powf(exponent),
    }
}

static SHARED: &[Member] = members! {
    "def E: Double = 2.718281828459045" => Scala, "The base of natural logarithms.", "math.E" => "2.718281828459045";
    "def abs(x: Int): Int = x.abs" => Scala, "The magnitude.", "math.abs(-2)" => "2";
    "def abs(x: Long): Long = x.abs" => Scala, "The magnitude.", "math.abs(-2L)" => "2";
    "def abs(x: Float): Float = x.abs" => Scala, "The magnitude.", "math.abs(-2f)" => "2.0";
    "def abs(x: Double): Double = x.abs" => Scala, "The magnitude.", "math.abs(-2.5)" => "2.5";
    "def max(x: Int, y: Int): Int = x.max(y)" => Scala, "The greater.", "math.max(1, 2)" => "2";
    "def max(x: Long, y: Long): Long = x.max(y)" => Scala, "The greater.", "math.max(1L, 2)" => "2";
    "def max(x: Float, y: Float): Float = x.max(y)" => Scala, "The greater.", "math.max(1f, 2)" => "2.0";
    "def max(x: Double, y: Double): Double = x.max(y)" => Scala,
        "The greater, or NaN if either is.", "math.max(1.5, 2)" => "2.0";
    "def min(x: Int, y: Int): Int = x.min(y)" => Scala, "The lesser.", "math.min(1, 2)" => "1";
    "def min(x: Long, y: Long): Long = x.min(y)" => Scala, "The lesser.", "math.min(1L, 2)" => "1";
    "def min(x: Float, y: Float): Float = x.min(y)" => Scala, "The lesser.", "math.min(1f, 2)" => "1.0";
    "def min(x: Double, y: Double): Double = x.min(y)" => Scala,
        "The lesser, or NaN if either is.", "math.min(1.5, 2)" => "1.5";
    "def signum(x: Float): Float = x.sign" => Scala, "-1, 0 or 1.", "math.signum(-2f)" => "-1.0";
    "def signum(x: Double): Double = x.sign" => Scala, "-1, 0 or 1.", "math.signum(-2.5)" => "-1.0";
    "def floor(x: Double): Double = x.floor" => Scala, "Rounded down.", "math.floor(-2.1)" => "-3.0";
    "def ceil(x: Double): Double = x.ceil" => Scala, "Rounded up.", "math.ceil(2.1)" => "3.0";
    "def rint(x: Double): Double" => function!(f64::round_ties_even),
        "The nearest whole number. Halves go to the even one.", "math.rint(2.5)" => "2.0";
    "def round(x: Float): Int = x.round" => Scala, "The nearest whole number. Halves go up.", "math.round(2.5f)" => "3";
    "def round(x: Double): Long = x.round" => Scala,
        "The nearest whole number. Halves go up.", "math.round(-2.5)" => "-2";
    "def sqrt(x: Double): Double" => Body::Op(|| Op::Unary(Unary::Sqrt, Kind::Double)),
        "The square root.", "math.sqrt(16)" => "4.0";
    "def cbrt(x: Double): Double" => function!(fdlibm::cbrt), "The cube root.", "math.cbrt(27)" => "3.0";
    "def pow(x: Double, y: Double): Double" => rust!(|cx, base: f64, exponent: f64| pow(base, exponent)),
        "A power.", "math.pow(2, 10)" => "1024.0";
    "def hypot(x: Double, y: Double): Double" => rust!(|cx, x: f64, y: f64| fdlibm::hypot(x, y)),
        "The length of a vector.", "math.hypot(3, 4)" => "5.0";
    "def exp(x: Double): Double" => function!(f64::exp), "A power of e.", "math.exp(0)" => "1.0";
    "def expm1(x: Double): Double" => function!(libm::expm1),
        "`exp(x) - 1`, accurate near 0.", "math.expm1(1e-20)" => "1.0E-20";
    "def log(x: Double): Double" => function!(f64::ln), "The natural logarithm.", "math.log(math.E)" => "1.0";
    "def log10(x: Double): Double" => function!(libm::log10), "The logarithm to base 10.", "math.log10(1000)" => "3.0";
    "def log1p(x: Double): Double" => function!(fdlibm::log1p),
        "`log(1 + x)`, accurate near 0.", "math.log1p(1e-20)" => "1.0E-20";
    "def sin(x: Double): Double" => function!(f64::sin), "The sine.", "math.sin(math.Pi / 2)" => "1.0";
    "def cos(x: Double): Double" => function!(f64::cos), "The cosine.", "math.cos(0)" => "1.0";
    "def tan(x: Double): Double" => function!(f64::tan), "The tangent.", "math.tan(0)" => "0.0";
    "def asin(x: Double): Double" => function!(libm::asin), "The inverse sine.", "math.asin(1)" => "1.5707963267948966";
    "def acos(x: Double): Double" => function!(libm::acos), "The inverse cosine.", "math.acos(1)" => "0.0";
    "def atan(x: Double): Double" => function!(libm::atan),
        "The inverse tangent.", "math.atan(1)" => "0.7853981633974483";
    "def atan2(y: Double, x: Double): Double" => rust!(|cx, y: f64, x: f64| libm::atan2(y, x)),
        "The angle of a point.", "math.atan2(0, -1)" => "3.141592653589793";
    "def sinh(x: Double): Double" => function!(fdlibm::sinh), "The hyperbolic sine.", "math.sinh(0)" => "0.0";
    "def cosh(x: Double): Double" => function!(fdlibm::cosh), "The hyperbolic cosine.", "math.cosh(0)" => "1.0";
    "def tanh(x: Double): Double" => function!(fdlibm::tanh), "The hyperbolic tangent.", "math.tanh(0)" => "0.0";
    "def toRadians(degrees: Double): Double = degrees * 0.017453292519943295" => Scala,
        "From degrees.", "math.toRadians(180)" => "3.141592653589793";
    "def toDegrees(radians: Double): Double = radians * 57.29577951308232" => Scala,
        "From radians.", "math.toDegrees(math.Pi)" => "180.0";
    "def random(): Double = scala.util.Random.nextDouble()" => Scala,
        "A number from 0 up to 1.", "math.random() < 1" => "true";
    "def floorDiv(x: Int, y: Int): Int = if ((x ^ y) < 0 && x % y != 0) x / y - 1 else x / y" => Scala,
        "The quotient, rounded down.", "math.floorDiv(-7, 2)" => "-4";
    "def floorDiv(x: Long, y: Long): Long = if ((x ^ y) < 0 && x % y != 0) x / y - 1 else x / y" => Scala,
        "The quotient, rounded down.", "math.floorDiv(-7L, 2L)" => "-4";
    "def floorMod(x: Int, y: Int): Int =
        { val rest = x % y; if ((rest ^ y) < 0 && rest != 0) rest + y else rest }" => Scala,
        "The remainder, with the sign of the divisor.", "math.floorMod(-7, 3)" => "2";
    "def floorMod(x: Long, y: Long): Long =
        { val rest = x % y; if ((rest ^ y) < 0 && rest != 0) rest + y else rest }" => Scala,
        "The remainder, with the sign of the divisor.", "math.floorMod(-7L, 3L)" => "2";
    "def addExact(a: Int, b: Int): Int" => exact!(i32, checked_add, "integer"),
        "The sum, unless it overflows.", "math.addExact(1, 2)" => "3";
    "def addExact(a: Long, b: Long): Long" => exact!(i64, checked_add, "long"),
        "The sum, unless it overflows.", "math.addExact(1L, 2L)" => "3";
    "def subtractExact(a: Int, b: Int): Int" => exact!(i32, checked_sub, "integer"),
        "The difference, unless it overflows.", "math.subtractExact(1, 2)" => "-1";
    "def subtractExact(a: Long, b: Long): Long" => exact!(i64, checked_sub, "long"),
        "The difference, unless it overflows.", "math.subtractExact(1L, 2L)" => "-1";
    "def multiplyExact(a: Int, b: Int): Int" => exact!(i32, checked_mul, "integer"),
        "The product, unless it overflows.", "math.multiplyExact(3, 2)" => "6";
    "def multiplyExact(a: Long, b: Long): Long" => exact!(i64, checked_mul, "long"),
        "The product, unless it overflows.", "math.multiplyExact(3L, 2L)" => "6";
    "def toIntExact(x: Long): Int" => rust!(|cx, x: i64| fitting(cx, i32::try_from(x).ok(), "integer")?),
        "The number, if an `Int` holds it.", "math.toIntExact(7L)" => "7";
    "def copySign(magnitude: Float, sign: Float): Float" =>
        rust!(|cx, magnitude: f32, sign: f32| magnitude.copysign(sign)),
        "One `Float` with the sign of another.", "math.copySign(0.1f, -1f)" => "-0.1";
    "def copySign(magnitude: Double, sign: Double): Double" =>
        rust!(|cx, magnitude: f64, sign: f64| magnitude.copysign(sign)),
        "One number with the sign of another.", "math.copySign(2.0, -1.0)" => "-2.0";
    "def nextUp(x: Float): Float" => rust!(|cx, x: f32| x.next_up()),
        "The next greater `Float`.", "math.nextUp(1f)" => "1.0000001";
    "def nextDown(x: Float): Float" => rust!(|cx, x: f32| x.next_down()),
        "The next lesser `Float`.", "math.nextDown(1f)" => "0.99999994";
    "def ulp(x: Float): Float" => rust!(|cx, x: f32| match x.abs() {
        f32::MAX => f32::MAX - f32::MAX.next_down(),
        f32::INFINITY => f32::INFINITY,
        x => x.next_up() - x,
    }), "The gap to the next `Float` away from zero.", "math.ulp(1f)" => "1.1920929E-7";
    "def nextUp(x: Double): Double" => function!(f64::next_up),
        "The next greater number.", "math.nextUp(1.0)" => "1.0000000000000002";
    "def nextDown(x: Double): Double" => function!(f64::next_down),
        "The next lesser number.", "math.nextDown(1.0)" => "0.9999999999999999";
    "def ulp(x: Double): Double" => rust!(|cx, x: f64| match x.abs() {
        f64::INFINITY => f64::INFINITY,
        f64::MAX => f64::MAX - f64::MAX.next_down(),
        x => x.next_up() - x,
    }), "The gap to the next number away from zero.", "math.ulp(1.0)" => "2.220446049250313E-16";
    "def scalb(x: Float, twos: Int): Float" => rust!(|cx, x: f32, twos: i32| libm::scalbnf(x, twos)),
        "Times a power of 2.", "math.scalb(1.1f, 2)" => "4.4";
    "def scalb(x: Double, twos: Int): Double" => rust!(|cx, x: f64, twos: i32| libm::scalbn(x, twos)),
        "Times a power of 2.", "math.scalb(3.0, 2)" => "12.0";
    "def IEEEremainder(a: Double, b: Double): Double" => rust!(|cx, a: f64, b: f64| libm::remainder(a, b)),
        "The distance from the nearest multiple.", "math.IEEEremainder(5, 3)" => "-1.0";
};
