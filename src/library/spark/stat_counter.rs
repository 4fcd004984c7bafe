//! `StatCounter`. Its arithmetic is in Spark's order, so that the last digits agree.

use std::sync::LazyLock;

use crate::ir;
use crate::library::Body::{Op, Scala};
use crate::library::{Members, Runtime, Type};
use crate::members;
use crate::runtime::strings::format::format;
use crate::runtime::{Class, Context, Field, Function, Instance, Kind, Result};
use crate::rust_fn;

pub const TYPE: Type = Type::new(
    "org.apache.spark.util",
    "final class StatCounter extends Serializable",
    "The count, mean, variance and range of some numbers.",
    Runtime::Class(class),
);

const COUNT: usize = 0;
const MEAN: usize = 1;
const SQUARES: usize = 2;
const MAX: usize = 3;
const MIN: usize = 4;

fn class() -> &'static Class {
    static CLASS: LazyLock<&Class> = LazyLock::new(|| {
        let mut class = Class::new("org.apache.spark.util.StatCounter");
        class.traits.push("Serializable");
        let numbers = ["mean", "squares", "max", "min"].map(|name| Field::var(name, Kind::Double));
        let class = class.leak().define_fields([Field::var("count", Kind::Long)].into_iter().chain(numbers));
        class.add_method("toString", Function::rust("toString", 1, rust_fn!(|cx, this: Instance| show(cx, this)?)))
    });
    &CLASS
}

fn show(cx: &mut Context, this: Instance) -> Result<String> {
    let variance = this.get(SQUARES).get::<f64>(cx)? / this.get(COUNT).get::<i64>(cx)? as f64;
    let figures = [this.get(COUNT), this.get(MEAN), variance.sqrt().into(), this.get(MAX), this.get(MIN)];
    format(cx, "(count: %d, mean: %f, stdev: %f, max: %f, min: %f)", &figures)?.to_text(cx)
}

macro_rules! of_four {
    ($call:literal) => {
        concat!("sc.parallelize(Seq(1.0, 3.0, 5.0, 7.0)).stats().", $call)
    };
}

pub const MEMBERS: Members = Members {
    of: "StatCounter",
    list: members! {
        "def this() = { setMax(Double.NegativeInfinity); setMin(Double.PositiveInfinity) }" => Scala,
            "A counter of no numbers.", "new org.apache.spark.util.StatCounter().count" => "0";
        "def this(values: IterableOnce[Double]) =
            { setMax(Double.NegativeInfinity); setMin(Double.PositiveInfinity); merge(values); () }" => Scala,
            "A counter of a collection.", "new org.apache.spark.util.StatCounter(List(1.0, 2.0)).count" => "2";
        "def merge(value: Double): StatCounter = {
              val delta = value - mean
              setCount(count + 1)
              setMean(mean + delta / count)
              setSquares(squares + delta * (value - mean))
              widen(value, value)
            }" => Scala,
            "Adds a number to this counter.", of_four!("merge(9.0).mean") => "5.0";
        "def merge(other: StatCounter): StatCounter = {
              val n = count
              val m = other.count
              val delta = other.mean - mean
              if (n == 0) { setMean(other.mean); setSquares(other.squares) }
              else if (m != 0) {
                setMean(
                  if (m * 10 < n) mean + delta * m / (n + m)
                  else if (n * 10 < m) other.mean - delta * n / (n + m)
                  else (mean * n + other.mean * m) / (n + m))
                setSquares(squares + (other.squares + delta * delta * n * m / (n + m)))
              }
              setCount(n + m)
              widen(other.min, other.max)
            }" => Scala,
            "Adds the numbers of another counter to this one.", of_four!("merge(sc.range(0, 6).stats()).count") => "10";
        "def merge(values: IterableOnce[Double]): StatCounter = { values.foreach(x => merge(x)); this }" => Scala,
            "Adds several numbers to this counter.", of_four!("merge(List(0.5, 8.0)).max") => "8.0";
        "def copy(): StatCounter = new StatCounter().merge(this)" => Scala,
            "A counter with the same figures.", of_four!("copy().count") => "4";
        "def count: Long" => Op(|| ir::Op::Field(class(), COUNT)), "How many numbers.", of_four!("count") => "4";
        "def mean: Double" => Op(|| ir::Op::Field(class(), MEAN)), "Their average.", of_four!("mean") => "4.0";
        "def max: Double" => Op(|| ir::Op::Field(class(), MAX)), "The largest.", of_four!("max") => "7.0";
        "def min: Double" => Op(|| ir::Op::Field(class(), MIN)), "The smallest.", of_four!("min") => "1.0";
        "def sum: Double = count * mean" => Scala, "Their total.", of_four!("sum") => "16.0";
        "def variance: Double = squares / count" => Scala,
            "The variance of the numbers as a population.", of_four!("variance") => "5.0";
        "def popVariance: Double = variance" => Scala, "`variance`.", of_four!("popVariance") => "5.0";
        "def sampleVariance: Double = if (count <= 1) Double.NaN else squares / (count - 1)" => Scala,
            "The variance of the numbers as a sample, which divides by one less.",
            of_four!("sampleVariance") => "6.666666666666667";
        "def stdev: Double = math.sqrt(variance)" => Scala,
            "The square root of `variance`.", of_four!("stdev") => "2.23606797749979";
        "def popStdev: Double = stdev" => Scala, "`stdev`.", of_four!("popStdev") => "2.23606797749979";
        "def sampleStdev: Double = math.sqrt(sampleVariance)" => Scala,
            "The square root of `sampleVariance`.", of_four!("sampleStdev") => "2.581988897471611";
        "private def widen(low: Double, high: Double): StatCounter =
              { setMax(math.max(max, high)); setMin(math.min(min, low)); this }" => Scala;
        "private def squares: Double" => Op(|| ir::Op::Field(class(), SQUARES));
        "private def setCount(n: Long): Unit" => Op(|| ir::Op::SetField(class(), COUNT));
        "private def setMean(x: Double): Unit" => Op(|| ir::Op::SetField(class(), MEAN));
        "private def setSquares(x: Double): Unit" => Op(|| ir::Op::SetField(class(), SQUARES));
        "private def setMax(x: Double): Unit" => Op(|| ir::Op::SetField(class(), MAX));
        "private def setMin(x: Double): Unit" => Op(|| ir::Op::SetField(class(), MIN));
    },
    lacking: "",
};

pub const COMPANION: Members = Members {
    of: "object StatCounter",
    list: members! {
        "def apply(values: IterableOnce[Double]): StatCounter = new StatCounter().merge(values)" => Scala,
            "A counter of a collection.", "org.apache.spark.util.StatCounter(List(1.0, 2.0)).mean" => "1.5";
        "def apply(values: Double*): StatCounter = new StatCounter().merge(values)" => Scala,
            "A counter of these numbers.", "org.apache.spark.util.StatCounter(1.0, 2.0).sum" => "3.0";
    },
    lacking: "",
};
