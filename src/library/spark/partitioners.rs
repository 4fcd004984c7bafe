//! What decides the partition of a key.

use std::sync::Arc;

use super::pairs::of_pairs;
use super::rdd::with_others;
use super::require;
use crate::engine::{Partitioner, Rdd};
use crate::library::Body::Virtual;
use crate::library::{Members, Runtime, Type};
use crate::runtime::{Context, Native, Result, Structure, Value};
use crate::{members, rust};

pub const TYPE: Type = Type::new(
    "org.apache.spark",
    "trait Partitioner extends Serializable",
    "Gives each key a partition. A program's own defines `numPartitions` and `getPartition`.",
    Runtime::Test(|value| {
        value.as_native::<Partitioner>().is_some()
            || value.as_instance().is_some_and(|own| own.class().has_trait("Partitioner"))
    }),
);

pub const HASH_TYPE: Type = Type::new(
    "org.apache.spark",
    "final class HashPartitioner extends Partitioner",
    "Places a key by its `hashCode`.",
    Runtime::Test(|value| matches!(value.as_native(), Some(Partitioner::Hash(_)))),
);

pub const RANGE_TYPE: Type = Type::new(
    "org.apache.spark",
    "final class RangePartitioner[K, V] extends Partitioner",
    "Places keys in order, between bounds that come from a sample.",
    Runtime::Test(|value| matches!(value.as_native(), Some(Partitioner::Range(_)))),
);

impl Native for Partitioner {
    fn class_name(&self) -> &str {
        match self {
            Partitioner::Hash(_) => "org.apache.spark.HashPartitioner",
            _ => "org.apache.spark.RangePartitioner",
        }
    }

    fn equals(&self, cx: &mut Context, other: &Value) -> Result<bool> {
        other.as_native().map_or(Ok(false), |other| self.same(cx, other))
    }

    fn hash(&self, cx: &mut Context) -> Result<Option<i32>> {
        Ok(Some(if let Partitioner::Range(bounds) = self { bounds.hash_code(cx)? } else { self.partitions() as i32 }))
    }

    fn invoke(&self, cx: &mut Context, _: &Value, name: &str, args: &[Value]) -> Result<Option<Value>> {
        Ok(match (name, args) {
            ("numPartitions", []) => Some((self.partitions() as i32).into()),
            ("getPartition", [key]) => Some((self.partition_of(cx, key)? as i32).into()),
            _ => None,
        })
    }
}

pub fn to_value(partitioner: &Partitioner) -> Value {
    match partitioner {
        Partitioner::Custom { object, .. } => object.clone(),
        built_in => built_in.clone().into(),
    }
}

pub fn from_value(cx: &mut Context, value: &Value) -> Result<Partitioner> {
    if let Some(built_in) = value.as_native::<Partitioner>() {
        return Ok(built_in.clone());
    }
    let partitions = not_negative(value.invoke(cx, "numPartitions", [])?.get(cx)?, cx)?;
    Ok(Partitioner::Custom { object: value.clone(), partitions })
}

fn not_negative(partitions: i32, cx: &Context) -> Result<usize> {
    require(cx, partitions >= 0, || format!("Number of partitions ({partitions}) cannot be negative."))?;
    Ok(partitions as usize)
}

/// Places a key that is itself a pair as another partitioner places its first element.
struct OfPairs(Value);

impl Native for OfPairs {
    fn class_name(&self) -> &str {
        "org.apache.spark.Partitioner"
    }

    fn invoke(&self, cx: &mut Context, _: &Value, name: &str, args: &[Value]) -> Result<Option<Value>> {
        match args {
            [key] => self.0.invoke(cx, name, [key.get::<(&Value, &Value)>(cx)?.0]).map(Some),
            _ => self.0.invoke_slice(cx, name, args).map(Some),
        }
    }

    fn structure(&self) -> Option<Structure> {
        Some(Structure {
            parts: vec![self.0.clone()],
            mutable: false,
            rebuild: |_, _, parts| Ok(OfPairs(parts[0].clone()).into()),
        })
    }
}

pub const MEMBERS: Members = Members {
    of: "Partitioner",
    list: members! {
        "def numPartitions: Int" => Virtual,
            "How many partitions it makes.", "new org.apache.spark.HashPartitioner(3).numPartitions" => "3";
        "def getPartition(key: Any): Int" => Virtual,
            "The partition of a key, counted from 0.", "new org.apache.spark.HashPartitioner(3).getPartition(-1)" => "2";
        "private def ofPairs: Partitioner" => rust!(|cx, this: Value| OfPairs(this));
    },
    lacking: "",
};

pub const COMPANION: Members = Members {
    of: "object Partitioner",
    list: members! {
        "def defaultPartitioner(rdd: Any, others: Any*): Partitioner" =>
            rust!(|cx, first: &Arc<Rdd>, others: &Value| {
                let all = with_others(cx, first, others)?;
                to_value(&Partitioner::default_for(cx, &all)?)
            }),
            "What an operation on these RDDs uses when it is given none: the largest of theirs, or else hashing.",
            "org.apache.spark.Partitioner.defaultPartitioner(sc.range(0, 9, 1, 3)).numPartitions" => "3";
    },
    lacking: "",
};

pub const HASH: Members = Members {
    of: "HashPartitioner",
    list: members! {
        "def this(partitions: Int): HashPartitioner" => rust!(|cx, count: i32| Partitioner::Hash(not_negative(count, cx)?)),
            "One that makes this many partitions.", "new org.apache.spark.HashPartitioner(3).getPartition(7)" => "1";
    },
    lacking: "",
};

pub const RANGE: Members = Members {
    of: "RangePartitioner[K, V]",
    list: members! {
        "def this(partitions: Int, rdd: RDD[(K, V)], ascending: Boolean = true)(implicit ord: Ordering[K]): RangePartitioner[K, V]" =>
            rust!(|cx, count: i32, rdd: &Arc<Rdd>, ascending: bool, ordering: &Value| {
                require(cx, count >= 0, || format!("Number of partitions cannot be negative but found {count}."))?;
                Partitioner::range(cx, cx.site(), rdd, count as usize, ordering, ascending)?
            }),
            "One that divides an RDD's keys about evenly. It runs a job at once, to sample them.",
            of_pairs!(r#"id; new org.apache.spark.RangePartitioner(2, pairs).getPartition("z")"#) => "1";
    },
    lacking: "",
};
