//! `Ordering`, `Ordered` and `Numeric`.

use std::cmp::Ordering::{Greater, Less};

use super::table;
use crate::library::Body::{self, Scala, Virtual};
use crate::library::{Members, Runtime, Topic, Type};
use crate::runtime::order::{self, Rule};
use crate::runtime::{RustFn, Value, numeric};
use crate::{members, rust};

pub static TOPIC: Topic = Topic {
    title: "Ordering and Numeric",
    types: &[
        Type::new("java.util", "trait Comparator[T]", "Java's way to sort.", Runtime::Test(order::is_ordering)),
        Type::new(
            "scala.math",
            "trait Ordering[T] extends Comparator[T] with Serializable",
            "A way to sort.",
            Runtime::Test(order::is_ordering),
        )
        .predefined(),
        Type::new("java.lang", "trait Comparable[T]", "A value with a natural order.", Runtime::Test(is_comparable)),
        Type::new(
            "scala.math",
            "trait Ordered[T] extends Comparable[T]",
            "Gives `<` and the like to a class that defines `compare`.",
            Runtime::Test(is_ordered),
        )
        .predefined(),
        Type::new("scala.math", "sealed trait Numeric[T]", "Arithmetic for generic code.", Runtime::Erased)
            .predefined(),
        Type::new(
            "scala.math",
            "sealed trait Integral[T] extends Numeric[T]",
            "That of whole numbers.",
            Runtime::Erased,
        )
        .predefined(),
        Type::new("scala.math", "sealed trait Fractional[T] extends Numeric[T]", "That of fractions.", Runtime::Erased)
            .predefined(),
    ],
    members: &[
        ORDERING_OBJECT,
        total!("Double"),
        total!("Float"),
        ORDERING,
        COMPARATOR,
        COMPARATOR_OBJECT,
        table(
            "Comparable[T]",
            members! {
                "def compareTo(that: T): Int" => Virtual,
                    "Negative if this comes first, and 0 for a tie.", r#""a".compareTo("c")"# => "-2";
            },
        ),
        ORDERED,
        table(
            "object Numeric",
            members! {
                "def apply[T](implicit num: Numeric[T]): Numeric[T] = num" => Scala,
                    "The arithmetic of a type.", "Numeric[Long].one" => "1";
            },
        ),
        table(
            "object Integral",
            members! {
                "def apply[T](implicit num: Integral[T]): Integral[T] = num" => Scala,
                    "The arithmetic of a type of whole numbers.", "Integral[Long].quot(7, 2)" => "3";
            },
        ),
        table(
            "object Fractional",
            members! {
                "def apply[T](implicit num: Fractional[T]): Fractional[T] = num" => Scala,
                    "The arithmetic of a type of fractions.", "Fractional[Double].div(7, 2)" => "3.5";
            },
        ),
        NUMERIC,
        table(
            "Integral[T]",
            members! {
                "def quot(x: T, y: T): T" => arithmetic!(divide),
                    "The quotient.", "implicitly[Integral[Int]].quot(7, 2)" => "3";
                "def rem(x: T, y: T): T" => arithmetic!(remainder),
                    "The remainder.", "implicitly[Integral[Int]].rem(7, 2)" => "1";
            },
        ),
        table(
            "Fractional[T]",
            members! {
                "def div(x: T, y: T): T" => arithmetic!(divide),
                    "The quotient.", "implicitly[Fractional[Double]].div(7, 2)" => "3.5";
            },
        ),
    ],
};

fn is_ordered(value: &Value) -> bool {
    let natives = ["scala.math.BigInt", "scala.math.BigDecimal", "scala.Enumeration$Val"];
    value.as_instance().is_some_and(|own| own.class().has_trait("Ordered"))
        || value.as_dyn().is_some_and(|native| natives.contains(&native.class_name()))
}

fn is_comparable(value: &Value) -> bool {
    let own = value.as_instance().is_some_and(|own| own.class().has_trait("Comparable"));
    own || is_ordered(value) || value.kind().is_primitive() || value.as_str().is_some()
}

/// The ordering whose parts are the arguments.
macro_rules! made {
    ($rule:ident) => {
        Body::Rust(RustFn::new(|_, parts| Ok(Rule::$rule.of(parts))))
    };
}

macro_rules! arithmetic {
    ($operation:ident) => {
        rust!(|cx, _zero: &Value, x: &Value, y: &Value| numeric::$operation(cx, x, y)?)
    };
}
use arithmetic;

const NATURAL: Body = rust!(|cx| order::natural());

macro_rules! total {
    ($type:literal) => {
        table(
            concat!("object scala.math.Ordering.", $type),
            members! {
                concat!("def TotalOrdering: Ordering[", $type, "]") => NATURAL,
                    "The implicit one: ascending, with NaN last.",
                    concat!("Ordering.", $type, ".TotalOrdering.lt(1, 2)") => "true";
            },
        )
        .lacking("IeeeOrdering")
    };
}
use total;

const ORDERING_OBJECT: Members = Members {
    of: "object Ordering",
    list: members! {
        "private def natural[T]: Ordering[T]" => NATURAL;
        "def apply[T](implicit ord: Ordering[T]): Ordering[T] = ord" => Scala,
            "The implicit order of a type.", "List(1, 2).sorted(Ordering[Int].reverse)" => "List(2, 1)";
        "def by[T, S](f: T => S)(implicit ord: Ordering[S]): Ordering[T]" => made!(By),
            "Orders by a key.", r#"List("bb", "c").min(Ordering.by((s: String) => s.length))"# => "c";
        "def fromLessThan[T](cmp: (T, T) => Boolean): Ordering[T]" => made!(LessThan),
            "Orders by a test of which comes first.",
            "List(1, 2).sorted(Ordering.fromLessThan[Int](_ > _))" => "List(2, 1)";
        "def comparatorToOrdering[T](comparator: Comparator[T]): Ordering[T]" =>
            rust!(|cx, comparator: &Value| order::of_comparator(comparator)),
            "The order of a Java comparator.",
            "Ordering.comparatorToOrdering(Ordering.Int.reversed()).lt(1, 2)" => "false";
        "def Int: Ordering[Int]" => NATURAL, "Ascending.", "Ordering.Int.compare(1, 2)" => "-1";
        "def Long: Ordering[Long]" => NATURAL, "Ascending.", "Ordering.Long.compare(1, 2)" => "-1";
        "def Short: Ordering[Short]" => NATURAL, "Ascending.", "Ordering.Short.lt(1, 2)" => "true";
        "def Byte: Ordering[Byte]" => NATURAL, "Ascending.", "Ordering.Byte.lt(1, 2)" => "true";
        "def Char: Ordering[Char]" => NATURAL, "Ascending.", "Ordering.Char.lt('a', 'B')" => "false";
        "def Boolean: Ordering[Boolean]" => NATURAL, "False first.", "Ordering.Boolean.lt(false, true)" => "true";
        "def BigInt: Ordering[BigInt]" => NATURAL, "Ascending.", "Ordering.BigInt.max(1, 2)" => "2";
        "def BigDecimal: Ordering[BigDecimal]" => NATURAL, "Ascending.", "Ordering.BigDecimal.max(1, 2)" => "2";
        "def String: Ordering[String]" => NATURAL, "By UTF-16 units.", r#"Ordering.String.min("a", "B")"# => "B";
        "def Option[T](implicit ord: Ordering[T]): Ordering[Option[T]]" => made!(Option),
            "`None` first.", "Ordering.Option[Int].min(Some(1), None)" => "None";
        "def Iterable[T](implicit ord: Ordering[T]): Ordering[Iterable[T]]" => made!(Lexical),
            "As in a dictionary.", "Ordering.Iterable[Int].min(List(2), List(1, 3))" => "List(1, 3)";
        "def Tuple2[A, B](implicit a: Ordering[A], b: Ordering[B]): Ordering[(A, B)]" => made!(Tuple),
            "By each element in turn.",
            "List((1, 1), (1, 2)).min(Ordering.Tuple2(Ordering.Int, Ordering.Int.reverse))" => "(1,2)";
        "def Tuple3[A, B, C](implicit a: Ordering[A], b: Ordering[B], c: Ordering[C]): Ordering[(A, B, C)]" =>
            made!(Tuple),
            "By each element in turn.", "Ordering.Tuple3[Int, Int, Int].lt((1, 2, 3), (1, 2, 4))" => "true";
        "def Tuple4[A, B, C, D](implicit a: Ordering[A], b: Ordering[B], c: Ordering[C], d: Ordering[D]):
            Ordering[(A, B, C, D)]" => made!(Tuple),
            "By each element in turn.", "Ordering.Tuple4[Int, Int, Int, Int].lt((1, 2, 3, 4), (2, 0, 0, 0))" => "true";
        "private def Tuple5[A, B, C, D, E](implicit a: Ordering[A], b: Ordering[B], c: Ordering[C], d: Ordering[D],
            e: Ordering[E]): Ordering[(A, B, C, D, E)]" => made!(Tuple);
        "private def Tuple6[A, B, C, D, E, F](implicit a: Ordering[A], b: Ordering[B], c: Ordering[C], d: Ordering[D],
            e: Ordering[E], f: Ordering[F]): Ordering[(A, B, C, D, E, F)]" => made!(Tuple);
        "private def Tuple7[A, B, C, D, E, F, G](implicit a: Ordering[A], b: Ordering[B], c: Ordering[C],
            d: Ordering[D], e: Ordering[E], f: Ordering[F], g: Ordering[G]): Ordering[(A, B, C, D, E, F, G)]" =>
            made!(Tuple);
        "private def Tuple8[A, B, C, D, E, F, G, H](implicit a: Ordering[A], b: Ordering[B], c: Ordering[C],
            d: Ordering[D], e: Ordering[E], f: Ordering[F], g: Ordering[G], h: Ordering[H]): Ordering[(A, B, C, D, E, F, G, H)]" =>
            made!(Tuple);
        "private def Tuple9[A, B, C, D, E, F, G, H, I](implicit a: Ordering[A], b: Ordering[B], c: Ordering[C],
            d: Ordering[D], e: Ordering[E], f: Ordering[F], g: Ordering[G], h: Ordering[H], i: Ordering[I]):
            Ordering[(A, B, C, D, E, F, G, H, I)]" =>
            made!(Tuple);
    },
    lacking: "Symbol Unit ordered Tuple5 Tuple6 Tuple7 Tuple8 Tuple9",
};

const ORDERING: Members = Members {
    of: "Ordering[T]",
    list: members! {
        "private def sign(x: T, y: T): Int" =>
            rust!(|cx, this: &Value, x: &Value, y: &Value| order::compare(cx, this, x, y)? as i32);
        "def compare(x: T, y: T): Int" => Virtual,
            "Negative if `x` comes first, and 0 for a tie.", "Ordering.Int.compare(2, 1)" => "1";
        "def lt(x: T, y: T): Boolean" =>
            rust!(|cx, this: &Value, x: &Value, y: &Value| order::lies(cx, this, x, Less, y)?),
            "Whether `x` comes first.", "Ordering.Int.lt(1, 2)" => "true";
        "def lteq(x: T, y: T): Boolean = !gt(x, y)" => Scala,
            "Whether `x` is not last.", "Ordering.Int.lteq(1, 1)" => "true";
        "def gt(x: T, y: T): Boolean" =>
            rust!(|cx, this: &Value, x: &Value, y: &Value| order::lies(cx, this, x, Greater, y)?),
            "Whether `x` comes last.", "Ordering.Int.gt(1, 2)" => "false";
        "def gteq(x: T, y: T): Boolean = !lt(x, y)" => Scala,
            "Whether `x` is not first.", "Ordering.Int.gteq(1, 2)" => "false";
        "def equiv(x: T, y: T): Boolean = sign(x, y) == 0" => Scala,
            "Whether they tie.", "Ordering.Int.equiv(1, 1)" => "true";
        "def max(x: T, y: T): T = if (gteq(x, y)) x else y" => Scala, "The later one.", "Ordering.Int.max(1, 2)" => "2";
        "def min(x: T, y: T): T = if (lteq(x, y)) x else y" => Scala,
            "The earlier one.", "Ordering.Int.min(1, 2)" => "1";
        "def reverse: Ordering[T]" => rust!(|cx, this: &Value| order::reversed(this)),
            "The opposite order.", "Ordering.Int.reverse.min(1, 2)" => "2";
        // For the library's own calls, which otherwise pass over a program's override.
        "private def opposite: Ordering[T]" => rust!(|cx, this: &Value| {
            let own = this.as_instance().and_then(|own| own.class().method("reverse", 1));
            if own.is_some() { this.invoke(cx, "reverse", [])? } else { order::reversed(this) }
        });
        "def on[U](f: U => T): Ordering[U] = Ordering.by[U, T](f)(this)" => Scala,
            "Orders by a key.", "Ordering.Int.on[Int](_ % 3).min(2, 3)" => "3";
        "def orElse(other: Ordering[T]): Ordering[T]" => made!(Chain),
            "Breaks ties with another order.", "Ordering.by[Int, Int](_ % 2).orElse(Ordering.Int).min(4, 2)" => "2";
        "def orElseBy[S](f: T => S)(implicit ord: Ordering[S]): Ordering[T] = orElse(ord.on[T](f))" => Scala,
            "Breaks ties by a key.", "Ordering.by[Int, Int](_ % 2).orElseBy(n => -n).min(2, 4)" => "4";
    },
    lacking: "tryCompare isReverseOf",
};

const COMPARATOR: Members = table(
    "Comparator[T]",
    members! {
        "def compare(x: T, y: T): Int" => Virtual,
            "Negative if `x` comes first, and 0 for a tie.", "Ordering.Int.reversed().compare(2, 1)" => "-1";
        "def reversed(): Comparator[T]" => rust!(|cx, this: &Value| order::reversed(this)),
            "The opposite order.", "Ordering.Int.reversed().compare(1, 2)" => "1";
        "def thenComparing(other: Comparator[T]): Comparator[T]" => made!(Chain),
            "Breaks ties with another order.",
            "Ordering.by[Int, Int](_ % 2).thenComparing(Ordering.Int).compare(4, 2)" => "1";
    },
)
.lacking("thenComparingInt thenComparingLong thenComparingDouble");

macro_rules! comparators {
    ($($type:literal),*) => { members! {
        "def naturalOrder[T](): Comparator[T]" => NATURAL,
            "Ascending.", "java.util.Comparator.naturalOrder[Int]().compare(1, 2)" => "-1";
        "def reverseOrder[T](): Comparator[T] = naturalOrder[T]().reversed()" => Scala,
            "Descending.", "java.util.Comparator.reverseOrder[Int]().compare(1, 2)" => "1";
        "def comparing[T, S](key: T => S): Comparator[T] = Ordering.natural[S].on[T](key)" => Scala,
            "Orders by a key.", "java.util.Comparator.comparing((n: Int) => -n).compare(1, 2)" => "1";
        $(
            concat!("def comparing", $type, "[T](key: T => ", $type, "): Comparator[T] =
                comparing[T, ", $type, "](key)") => Scala,
                "The same.", concat!("java.util.Comparator.comparing", $type, "[Int](n => -n).compare(1, 2)") => "1";
        )*
    }};
}

const COMPARATOR_OBJECT: Members =
    table("object java.util.Comparator", comparators!("Int", "Long", "Double")).lacking("nullsFirst nullsLast");

const ORDERED: Members = table(
    "Ordered[T]",
    members! {
        "def compare(that: T): Int" => Virtual,
            "Negative if this comes first, and 0 for a tie.", "BigInt(1).compare(BigInt(2))" => "-1";
        "def compareTo(that: T): Int = compare(that)" => Scala,
            "The same as `compare`.", "BigInt(1).compareTo(BigInt(1))" => "0";
        "def <(that: T): Boolean = compare(that) < 0" => Scala, "Whether this comes first.", "BigInt(1) < 2" => "true";
        "def <=(that: T): Boolean = compare(that) <= 0" => Scala,
            "Whether this is not last.", "BigInt(1) <= 2" => "true";
        "def >(that: T): Boolean = compare(that) > 0" => Scala, "Whether this comes last.", "BigInt(1) > 2" => "false";
        "def >=(that: T): Boolean = compare(that) >= 0" => Scala,
            "Whether this is not first.", "BigInt(1) >= 2" => "false";
    },
);

const NUMERIC: Members = Members {
    of: "Numeric[T]",
    list: members! {
        "def zero: T = this.asInstanceOf[T]" => Scala, "0.", "Numeric[Double].zero" => "0.0";
        "def one: T = fromInt(1)" => Scala, "1.", "Numeric[Double].one" => "1.0";
        "def fromInt(x: Int): T" => rust!(|cx, zero: &Value, x: i32| numeric::from_int(cx, zero, x)?),
            "An `Int` in this type.", "Numeric[Double].fromInt(2)" => "2.0";
        "def plus(x: T, y: T): T" => arithmetic!(plus), "The sum.", "Numeric[Int].plus(1, 2)" => "3";
        "def minus(x: T, y: T): T" => arithmetic!(minus), "The difference.", "Numeric[Int].minus(1, 2)" => "-1";
        "def times(x: T, y: T): T" => arithmetic!(times), "The product.", "Numeric[Int].times(3, 2)" => "6";
        "def negate(x: T): T = times(x, fromInt(-1))" => Scala, "The opposite.", "Numeric[Int].negate(1)" => "-1";
        // Adding zero turns -0.0 into 0.0.
        "def abs(x: T): T = if (lt(x, zero)) negate(x) else if (isFraction) plus(x, zero) else x" => Scala,
            "The magnitude.", "Numeric[Int].abs(-1)" => "1";
        // NaN and -0.0 are their own signs.
        "def sign(x: T): T = if (lt(x, zero)) fromInt(-1) else if (gt(x, zero)) one else if (isFraction) x else zero"
            => Scala,
            "-1, 0 or 1, in this type.", "Numeric[Double].sign(-3)" => "-1.0";
        "def signum(x: T): Int = toInt(sign(x))" => Scala, "The same as an `Int`.", "Numeric[Double].signum(-3)" => "-1";
        "def parseString(str: String): Option[T] = ((zero: Any) match {
            case _: Int => str.toIntOption
            case _: Long => str.toLongOption
            case _: Double => str.toDoubleOption
            case _: Float => str.toFloatOption
            case _: Short => str.toShortOption
            case _: Byte => str.toByteOption
            case _: Char => Try(str.toInt.toChar).toOption
            case _: BigInt => Try(BigInt(str)).toOption
            case _ => Try(BigDecimal(str)).toOption
        }).asInstanceOf[Option[T]]" => Scala,
            "The number that a text spells, if any.", r#"Numeric[Double].parseString("2")"# => "Some(2.0)";
        "def toInt(x: T): Int" => rust!(|cx, _zero: &Value, x: &Value| numeric::to_int(cx, x)?),
            "As an `Int`.", "Numeric[Double].toInt(2.5)" => "2";
        "def toLong(x: T): Long" => rust!(|cx, _zero: &Value, x: &Value| numeric::to_long(cx, x)?),
            "As a `Long`.", "Numeric[Double].toLong(2.5)" => "2";
        "def toDouble(x: T): Double" => rust!(|cx, _zero: &Value, x: &Value| numeric::to_double(cx, x)?),
            "As a `Double`.", "Numeric[Int].toDouble(2)" => "2.0";
        "def toFloat(x: T): Float = toDouble(x).toFloat" => Scala, "As a `Float`.", "Numeric[Int].toFloat(2)" => "2.0";
        "def compare(x: T, y: T): Int" => rust!(|cx, _zero: &Value, x: &Value, y: &Value| order::natural_difference(cx, x, y)?),
            "Negative if `x` is less, and 0 if they are equal.", "Numeric[Int].compare(1, 2)" => "-1";
        // As for the operators, NaN is neither less nor greater than anything, and the zeros are equal.
        "def lt(x: T, y: T): Boolean = if (isFraction) toDouble(x) < toDouble(y) else compare(x, y) < 0" => Scala,
            "`x < y`", "Numeric[Int].lt(1, 2)" => "true";
        "def lteq(x: T, y: T): Boolean = if (isFraction) toDouble(x) <= toDouble(y) else compare(x, y) <= 0" => Scala,
            "`x <= y`", "Numeric[Int].lteq(1, 2)" => "true";
        "def gt(x: T, y: T): Boolean = lt(y, x)" => Scala, "`x > y`", "Numeric[Int].gt(1, 2)" => "false";
        "def gteq(x: T, y: T): Boolean = lteq(y, x)" => Scala, "`x >= y`", "Numeric[Int].gteq(1, 2)" => "false";
        "def max(x: T, y: T): T = if (compare(x, y) >= 0) x else y" => Scala,
            "The greater.", "Numeric[Int].max(1, 2)" => "2";
        "def min(x: T, y: T): T = if (isFraction && toDouble(x).isNaN || compare(x, y) <= 0 && lteq(y, y)) x else y"
            => Scala,
            "The lesser.", "Numeric[Int].min(1, 2)" => "1";
        "private def isFraction: Boolean = zero.isInstanceOf[Double] || zero.isInstanceOf[Float]" => Scala;
    },
    lacking: "reverse equiv on",
};
