//! `Random`, Scala's and Java's. A seed gives the JVM's numbers.

use std::sync::LazyLock;

use super::table;
use crate::library::Body::Scala;
use crate::library::Runtime::Test;
use crate::library::{Members, Topic, Type};
use crate::runtime::collections::rebuild;
use crate::runtime::random::{Bits, Generator, State, fresh_seed};
use crate::runtime::{Context, Native, Result, Value};
use crate::{members, rust};

pub static TOPIC: Topic = Topic {
    title: "Random numbers",
    types: &[
        Type::new(
            "scala.util",
            "final class Random extends Serializable",
            "A generator. Each task gets a copy.",
            Test(|value| is(value, SCALA)),
        ),
        Type::new(
            "java.util",
            "final class Random extends Serializable",
            "Java's generator.",
            Test(|value| is(value, JAVA)),
        ),
    ],
    members: &[
        table("scala.util.Random", constructors!(SCALA, "util.Random")),
        table("scala.util.Random", basic!("new util.Random(1)", this, this)),
        Members { of: "scala.util.Random", list: scala!("new util.Random(1)", this, this), lacking: "self" },
        table("object scala.util.Random", basic!("util.Random.setSeed(1); util.Random", SHARED)),
        Members {
            of: "object scala.util.Random",
            list: scala!("util.Random.setSeed(1); util.Random", SHARED),
            lacking: "self",
        },
        table("java.util.Random", constructors!(JAVA, "java.util.Random")),
        table("java.util.Random", basic!("new java.util.Random(1)", this, this)),
        JAVA_ONLY,
    ],
};

const SCALA: &str = "scala.util.Random";
const JAVA: &str = "java.util.Random";

/// The object `Random`, which the driver and all tasks share.
static SHARED: LazyLock<Generator> = LazyLock::new(|| Generator::new(SCALA, fresh_seed()));

fn is(value: &Value, class_name: &str) -> bool {
    value.as_native::<Generator>().is_some_and(|generator| generator.class_name() == class_name)
}

fn shuffled(cx: &mut Context, generator: &Generator, collection: &Value) -> Result<Value> {
    let mut elements = collection.to_vec(cx)?;
    generator.lock().shuffle(&mut elements);
    rebuild(cx, collection, elements)
}

macro_rules! constructors {
    ($class:expr, $name:literal) => {
        members! {
            "def this(seed: Long)" => rust!(|cx, seed: i64| Generator::new($class, seed)),
                "One that always gives the same numbers.", concat!("new ", $name, "(42).nextInt(100)") => "30";
            "def this()" => rust!(|cx| Generator::new($class, fresh_seed())),
                "One with a seed of its own.", concat!("new ", $name, "().nextInt(1)") => "0";
        }
    };
}
use constructors;

/// `$new` is code for a generator with the seed 1, and `$generator` is the one that a body uses.
macro_rules! basic {
    ($new:literal, $generator:expr $(, $this:ident)?) => {
        members! {
            "def setSeed(seed: Long): Unit" =>
                rust!(|cx $(, $this: &Generator)?, seed: i64| *$generator.lock() = State::new(seed)),
                "Starts the sequence of a seed.", concat!($new, ".setSeed(2)") => "()";
            "def nextInt(n: Int): Int" =>
                rust!(|cx $(, $this: &Generator)?, bound: i32| $generator.lock().below(cx, bound)?),
                "From 0 up to the bound.", concat!($new, ".nextInt(100)") => "85";
            "def nextInt(): Int" => rust!(|cx $(, $this: &Generator)?| $generator.lock().next_int()),
                "Any `Int`.", concat!($new, ".nextInt()") => "-1155869325";
            "def nextLong(): Long" => rust!(|cx $(, $this: &Generator)?| $generator.lock().next_long()),
                "Any `Long`.", concat!($new, ".nextLong()") => "-4964420948893066024";
            "def nextBoolean(): Boolean" => rust!(|cx $(, $this: &Generator)?| $generator.lock().next(1) != 0),
                "A toss of a coin.", concat!($new, ".nextBoolean()") => "true";
            "def nextDouble(): Double" => rust!(|cx $(, $this: &Generator)?| $generator.lock().next_double()),
                "From 0 up to 1.", concat!($new, ".nextDouble()") => "0.7308781907032909";
            "def nextFloat(): Float" => rust!(|cx $(, $this: &Generator)?| $generator.lock().next_float()),
                "From 0 up to 1.", concat!($new, ".nextFloat()") => "0.7308782";
            "def nextBytes(bytes: Array[Byte]): Unit = {
                var bits = 0
                for (i <- bytes.indices) { bits = if (i % 4 == 0) nextInt() else bits >> 8; bytes(i) = bits.toByte }
            }" => Scala,
                "Fills an array.", concat!("val b = new Array[Byte](2); locally { ", $new, ".nextBytes(b) }; b") => "Array(115, -43)";
            "def nextGaussian(): Double" => rust!(|cx $(, $this: &Generator)?| $generator.lock().next_gaussian()),
                "Normal, with mean 0 and deviation 1.", concat!($new, ".nextGaussian()") => "1.561581040188955";
        }
    };
}
use basic;

macro_rules! scala {
    ($new:literal, $generator:expr $(, $this:ident)?) => {
        members! {
            "private def longBelow(bound: Long): Long" =>
                rust!(|cx $(, $this: &Generator)?, bound: i64| $generator.lock().long_below(bound));
            r#"def nextLong(bound: Long): Long =
                { require(bound > 0, "n must be positive"); longBelow(bound) }"# => Scala,
                "From 0 up to the bound.", concat!($new, ".nextLong(10000000000L)") => "4624970313";
            r#"def between(minInclusive: Int, maxExclusive: Int): Int = {
                require(minInclusive < maxExclusive, "Invalid bounds")
                if (maxExclusive - minInclusive >= 0) nextInt(maxExclusive - minInclusive) + minInclusive
                else { var n = nextInt(); while (n < minInclusive || n >= maxExclusive) n = nextInt(); n }
            }"# => Scala, "From the one up to the other.", concat!($new, ".between(10, 20)") => "15";
            r#"def between(minInclusive: Long, maxExclusive: Long): Long = {
                require(minInclusive < maxExclusive, "Invalid bounds")
                if (maxExclusive - minInclusive >= 0) longBelow(maxExclusive - minInclusive) + minInclusive
                else { var n = nextLong(); while (n < minInclusive || n >= maxExclusive) n = nextLong(); n }
            }"# => Scala, "From the one up to the other.", concat!($new, ".between(10L, 20L)") => "15";
            r#"def between(minInclusive: Float, maxExclusive: Float): Float = {
                require(minInclusive < maxExclusive, "Invalid bounds")
                val n = nextFloat() * (maxExclusive - minInclusive) + minInclusive
                if (n < maxExclusive) n else math.nextDown(maxExclusive)
            }"# => Scala, "From the one up to the other.", concat!($new, ".between(1f, 2f)") => "1.7308781";
            r#"def between(minInclusive: Double, maxExclusive: Double): Double = {
                require(minInclusive < maxExclusive, "Invalid bounds")
                val n = nextDouble() * (maxExclusive - minInclusive) + minInclusive
                if (n < maxExclusive) n else math.nextDown(maxExclusive)
            }"# => Scala, "From the one up to the other.", concat!($new, ".between(1.0, 2.0)") => "1.7308781907032909";
            "def nextBytes(n: Int): Array[Byte] = { val bytes = new Array[Byte](n.max(0)); nextBytes(bytes); bytes }" => Scala,
                "So many bytes.", concat!($new, ".nextBytes(2)") => "Array(115, -43)";
            "def nextPrintableChar(): Char = (nextInt(94) + 33).toChar" => Scala,
                "A visible ASCII character.", concat!($new, ".nextPrintableChar()") => "\\";
            "def nextString(length: Int): String =
                (0 until length).map(_ => (nextInt(0xD7FF) + 1).toChar).mkString" => Scala,
                "Characters of any script.", concat!($new, ".nextString(3).length") => "3";
            r#"def alphanumeric: LazyList[Char] =
                LazyList.continually(nextInt(62))
                    .map(n => "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789".charAt(n))"# =>
                Scala,
                "Endless ASCII letters and digits.", concat!($new, ".alphanumeric.take(5).mkString") => "NAvZu";
            "def shuffle(range: Range): IndexedSeq[Int] = shuffle[IndexedSeq[Int]](range.toVector)" => Scala,
                "The numbers in a random order.", concat!($new, ".shuffle(1 to 4)") => "Vector(4, 1, 2, 3)";
            "def shuffle[A](array: Array[A]): collection.Seq[A] = shuffle[IndexedSeq[A]](array.toIndexedSeq)" => Scala,
                "The elements in a random order.",
                concat!($new, ".shuffle(Array(1, 2, 3, 4))") => "ArraySeq(4, 1, 2, 3)";
            "def shuffle[C <: IterableOnce[Any]](elements: C): C" =>
                rust!(|cx $(, $this: &Generator)?, elements: &Value| shuffled(cx, &$generator, elements)?),
                "The elements in a random order.", concat!($new, ".shuffle(List(1, 2, 3, 4))") => "List(4, 1, 2, 3)";
        }
    };
}
use scala;

const JAVA_ONLY: Members = Members {
    of: "java.util.Random",
    list: members! {
        "private def intBelow(span: Long): Long" =>
            rust!(|cx, this: &Generator, span: i64| this.lock().java_int_below(span));
        "private def longBelow(span: Long): Long" =>
            rust!(|cx, this: &Generator, span: i64| this.lock().java_long_below(span));
        r#"private def checkRange(isValid: Boolean): Unit =
            if (!isValid) throw new IllegalArgumentException("bound must be greater than origin")"# => Scala;
        "def nextInt(origin: Int, bound: Int): Int = {
            checkRange(origin < bound)
            if (bound - origin > 0) (intBelow(bound - origin) + origin).toInt
            else { var n = nextInt(); while (n < origin || n >= bound) n = nextInt(); n }
        }" => Scala, "From the origin up to the bound.", "new java.util.Random(1).nextInt(10, 20)" => "15";
        r#"def nextLong(bound: Long): Long =
            if (bound > 0) longBelow(bound) else throw new IllegalArgumentException("bound must be positive")"# =>
            Scala,
            "From 0 up to the bound.", "new java.util.Random(1).nextLong(100)" => "96";
        "def nextLong(origin: Long, bound: Long): Long = {
            checkRange(origin < bound)
            if (bound - origin > 0) longBelow(bound - origin) + origin
            else { var n = nextLong(); while (n < origin || n >= bound) n = nextLong(); n }
        }" => Scala, "From the origin up to the bound.", "new java.util.Random(1).nextLong(10, 20)" => "16";
        "def nextDouble(origin: Double, bound: Double): Double =
            { checkRange(origin < bound); (nextDouble() * (bound - origin) + origin).min(math.nextDown(bound)) }" =>
            Scala,
            "From the origin up to the bound.", "new java.util.Random(1).nextDouble(1, 2)" => "1.7308781907032909";
        r#"def nextDouble(bound: Double): Double =
            if (bound > 0 && bound.isFinite) nextDouble(0.0, bound)
            else throw new IllegalArgumentException("bound must be finite and positive")"# => Scala,
            "From 0 up to the bound.", "new java.util.Random(1).nextDouble(2)" => "1.4617563814065817";
    },
    lacking: "ints longs doubles nextExponential",
};
