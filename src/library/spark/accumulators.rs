//! `AccumulatorV2` and the built-in accumulators. Adding to a numeric one compiles to two additions in place.

use std::sync::Arc;

use crate::engine::accumulator::{
    self, ADDS, CONTENT, Registration, TRACKED, base_class, collection_class, double_class, long_class,
};
use crate::ir::Op::{Field, SetField};
use crate::library::Body::{Op, Scala, Virtual};
use crate::library::{Members, Runtime, Type};
use crate::runtime::exception::ILLEGAL_STATE;
use crate::runtime::{Context, Result, Value};
use crate::{members, rust};

const PACKAGE: &str = "org.apache.spark.util";

pub const BASE_TYPE: Type = Type::new(
    PACKAGE,
    "abstract class AccumulatorV2[IN, OUT] extends Serializable",
    "A variable that tasks add to and the driver reads. Each task adds to a zeroed copy, which is merged when it succeeds.",
    Runtime::Class(base_class),
);

pub const LONG_TYPE: Type = Type::new(
    PACKAGE,
    "final class LongAccumulator extends AccumulatorV2[Long, Long]",
    "A sum of whole numbers.",
    Runtime::Class(long_class),
);

pub const DOUBLE_TYPE: Type = Type::new(
    PACKAGE,
    "final class DoubleAccumulator extends AccumulatorV2[Double, Double]",
    "A sum of `Double`s.",
    Runtime::Class(double_class),
);

pub const COLLECTION_TYPE: Type = Type::new(
    PACKAGE,
    "final class CollectionAccumulator[T] extends AccumulatorV2[T, java.util.List[T]]",
    "A list of everything that was added.",
    Runtime::Class(collection_class),
);

macro_rules! of_hits {
    ($code:literal) => {
        concat!(r#"val hits = sc.longAccumulator("hits"); hits.add(2); hits.add(5); "#, $code)
    };
}

pub const BASE: Members = Members {
    of: "AccumulatorV2[I, O]",
    list: members! {
        "def add(v: I): Unit" => Virtual, "Takes in one input.", of_hits!("hits.value") => "7";
        "def value: O" => Virtual,
            "On the driver, the total so far. In a task, only what that task has added.", of_hits!("hits.value") => "7";
        "def merge(other: AccumulatorV2[I, O]): Unit" => Virtual,
            "Takes in the content of another. The driver does this with the copy of each task that succeeds.",
            of_hits!("hits.merge(hits.copy()); hits.value") => "14";
        "def reset(): Unit" => Virtual, "Makes it zero.", of_hits!("hits.reset(); hits.value") => "0";
        "def isZero: Boolean" => Virtual, "Whether it is as `reset` leaves it.", of_hits!("hits.isZero") => "false";
        "def copy(): AccumulatorV2[I, O]" => Virtual,
            "An unregistered one with the same content.", of_hits!("hits.copy().value") => "7";
        "def copyAndReset(): AccumulatorV2[I, O]" => Virtual,
            "A zeroed copy, which is what tasks get.", of_hits!("hits.copyAndReset().value") => "0";
        "def isRegistered: Boolean" => rust!(|cx, this: &Value| accumulator::registration(this).is_some()),
            "Whether tasks may capture it.", of_hits!("hits.copy().isRegistered") => "false";
        "def id: Long" => rust!(|cx, this: &Value| registered(cx, this)?.id as i64),
            "Its number.", of_hits!("sc.longAccumulator.id - hits.id") => "1";
        "def name: Option[String]" => rust!(|cx, this: &Value| registered(cx, this)?.name.clone()),
            "The name that it was registered with.", of_hits!("hits.name") => "Some(hits)";
        // The checker puts these three at the start of a program's own `add`, `reset` and `value`; before `beforeAdd`, it
        // leaves `add` if the accumulator is `tracked` and `noteAdd` says so.
        "private def beforeAdd(): Unit = setAdds(adds + 1L)" => Scala;
        "private def beforeReset(): Unit" => rust!(|cx, this: &Value| accumulator::before_reset(cx, this));
        "private def beforeValue(): Unit" => rust!(|cx, this: &Value| accumulator::before_value(cx, this));
        "private def noteAdd(v: I): Boolean" => rust!(|cx, this: &Value, value: &Value| accumulator::note_add(cx, this, value)?);
        "private def tracked: Boolean = if (mayTrack) isTracked else false" => Scala;
        "private def mayTrack: Boolean" => Op(|| crate::ir::Op::MayTrack);
        "private def isTracked: Boolean" => Op(|| Field(base_class(), TRACKED));
        "private def adds: Long" => Op(|| Field(base_class(), ADDS));
        "private def setAdds(n: Long): Unit" => Op(|| SetField(base_class(), ADDS));
    },
    lacking: "",
};

fn registered(cx: &Context, this: &Value) -> Result<Arc<Registration>> {
    let missing = "The metadata of this accumulator has not been assigned yet.";
    accumulator::registration(this).ok_or_else(|| ILLEGAL_STATE.throw(cx, missing))
}

macro_rules! numeric {
    ($number:ident, $class:ident, $total:literal) => {
        numeric!(
            @ stringify!($number), concat!(stringify!($number), "Accumulator"), Kind::$number, $class, $total,
            concat!("val total = new org.apache.spark.util.", stringify!($number), "Accumulator; total.add(2); total.add(5); ")
        )
    };
    (@ $number:expr, $name:expr, $kind:expr, $class:ident, $total:literal, $start:expr) => {
        Members {
            of: $name,
            list: members! {
                "def this() = ()" => Scala, "An unregistered one.", concat!($start, "total.isRegistered") => "false";
                concat!("def add(v: ", $number, "): Unit =
                  if (!tracked) { beforeAdd(); setContent(content + v) }
                  else if (noteAdd(v)) { beforeAdd(); setContent(content + v) }") => Scala,
                    "Adds a number.", concat!($start, "total.value") => $total;
                concat!("def sum: ", $number, " = value") => Scala, "`value`.", concat!($start, "total.sum") => $total;
                "def count: Long = { beforeValue(); adds }" => Scala,
                    "How many numbers were added.", concat!($start, "total.count") => "2";
                "def avg: Double = sum.toDouble / count" => Scala, "Their mean.", concat!($start, "total.avg") => "3.5";
                concat!("def copy(): ", $name) => Virtual,
                    "An unregistered one with the same content.", concat!($start, "total.copy().count") => "2";
                concat!("private def content: ", $number) => Op(|| Field($class(), CONTENT));
                concat!("private def setContent(n: ", $number, "): Unit") => Op(|| SetField($class(), CONTENT));
            },
            lacking: "",
        }
    };
}

pub const LONG: Members = numeric!(Long, long_class, "7");
pub const DOUBLE: Members = numeric!(Double, double_class, "7.0");

pub const COLLECTION: Members = Members {
    of: "CollectionAccumulator[T]",
    list: members! {
        "def this() = reset()" => Scala,
            "An unregistered one.", "new org.apache.spark.util.CollectionAccumulator[Int].value" => "[]";
        "def copy(): CollectionAccumulator[T]" => Virtual,
            "An unregistered one with the same content.",
            "val seen = sc.collectionAccumulator[Int]; seen.add(4); seen.copy().value" => "[4]";
    },
    lacking: "",
};
