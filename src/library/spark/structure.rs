//! An RDD's partitions and dependencies, as values.

use std::sync::Arc;

use super::partitioners::to_value;
use super::transformations::of_six;
use crate::engine::{Dependency, Partitioner, Rdd};
use crate::library::{Members, Runtime, Type, is};
use crate::runtime::collections::{array_seq, list};
use crate::runtime::{Context, Native, Result, Value, intern};
use crate::{members, rust};

pub const PARTITION_TYPE: Type = Type::new(
    "org.apache.spark",
    "final class Partition extends Serializable",
    "Stands for one partition of an RDD.",
    Runtime::Test(is::<Partition>),
);

pub const DEPENDENCY_TYPE: Type = Type::new(
    "org.apache.spark",
    "abstract class Dependency[T] extends Serializable",
    "An RDD's link to one of its parents.",
    Runtime::Test(is::<Link>),
);

pub const SHUFFLE_TYPE: Type = Type::new(
    "org.apache.spark",
    "final class ShuffleDependency[K, V, C] extends Dependency[Any]",
    "A link through a shuffle.",
    Runtime::Test(|value| value.as_native().is_some_and(|link: &Link| link.dependency.is_shuffle())),
);

pub const NARROW_TYPE: Type = Type::new(
    "org.apache.spark",
    "abstract class NarrowDependency[T] extends Dependency[T]",
    "A link without a shuffle.",
    Runtime::Test(|value| value.as_native().is_some_and(|link: &Link| !link.dependency.is_shuffle())),
);

pub const ONE_TO_ONE_TYPE: Type = Type::new(
    "org.apache.spark",
    "final class OneToOneDependency[T] extends NarrowDependency[T]",
    "Each partition reads the parent's of the same number.",
    Runtime::Test(|value| value.as_native().is_some_and(|link: &Link| link.class_name() == ONE_TO_ONE)),
);

pub const RANGE_TYPE: Type = Type::new(
    "org.apache.spark",
    "final class RangeDependency[T] extends NarrowDependency[T]",
    "A union's link to one of its parts.",
    Runtime::Test(|value| value.as_native().is_some_and(|link: &Link| link.class_name() == RANGE)),
);

const ONE_TO_ONE: &str = "org.apache.spark.OneToOneDependency";
const RANGE: &str = "org.apache.spark.RangeDependency";

pub fn partitions(cx: &mut Context, rdd: &Arc<Rdd>) -> Result<Value> {
    let indices = 0..rdd.partitions(cx)? as i32;
    Ok(Value::array(indices.map(|index| Partition { rdd: rdd.clone(), index }.into()).collect()))
}

pub fn dependencies(rdd: &Arc<Rdd>) -> Value {
    let link = |(position, dependency)| Link { child: rdd.clone(), position, dependency }.into();
    list(rdd.dependencies().into_iter().enumerate().map(link).collect())
}

struct Partition {
    rdd: Arc<Rdd>,
    index: i32,
}

impl Partition {
    /// The RDD that made it. One that maps its parent's partitions uses those.
    fn maker(&self) -> Arc<Rdd> {
        let parent = |rdd: &Arc<Rdd>| match (rdd.class, &rdd.dependencies()[..]) {
            ("MapPartitionsRDD", [parent]) => Some(parent.rdd().clone()),
            _ => None,
        };
        std::iter::successors(Some(self.rdd.clone()), parent).last().unwrap_or_else(|| self.rdd.clone())
    }
}

impl Native for Partition {
    fn class_name(&self) -> &str {
        let start = match self.maker().class {
            "CoGroupedRDD" | "SubtractedRDD" => "CoGroup",
            "WholeTextFileRDD" => "NewHadoop",
            "ReliableCheckpointRDD" | "LocalCheckpointRDD" => "CheckpointRDD",
            class @ ("ParallelCollectionRDD" | "HadoopRDD" | "UnionRDD" | "CartesianRDD") => {
                class.trim_end_matches("RDD")
            }
            class if class.starts_with("ZippedPartitions") => "ZippedPartitions",
            class => class,
        };
        intern(&format!("org.apache.spark.rdd.{start}Partition"))
    }

    fn equals(&self, _: &mut Context, other: &Value) -> Result<bool> {
        let same = |other: &Partition| Arc::ptr_eq(&self.maker(), &other.maker()) && self.index == other.index;
        Ok(other.as_native().is_some_and(same))
    }

    fn hash(&self, _: &mut Context) -> Result<Option<i32>> {
        let maker = self.maker();
        let factor: i32 = match maker.class {
            "ParallelCollectionRDD" => 41,
            "HadoopRDD" | "WholeTextFileRDD" => 31,
            _ => 0,
        };
        Ok(Some(factor.wrapping_mul(factor + maker.number as i32).wrapping_add(self.index)))
    }
}

/// A dependency, and where it is among those of its child.
struct Link {
    child: Arc<Rdd>,
    position: usize,
    dependency: Dependency,
}

impl Native for Link {
    fn class_name(&self) -> &str {
        match self.child.class {
            _ if self.dependency.is_shuffle() => "org.apache.spark.ShuffleDependency",
            "UnionRDD" => RANGE,
            "PartitionPruningRDD" => "org.apache.spark.rdd.PruneDependency",
            class @ ("CoalescedRDD" | "CartesianRDD") => {
                intern(&format!("org.apache.spark.rdd.{class}$$anon${}", self.position + 1))
            }
            _ => ONE_TO_ONE,
        }
    }

    fn equals(&self, _: &mut Context, other: &Value) -> Result<bool> {
        let place = |link: &Link| (link.child.id, link.position, link.dependency.rdd().id);
        Ok(other.as_native().is_some_and(|other| place(self) == place(other)))
    }

    fn hash(&self, _: &mut Context) -> Result<Option<i32>> {
        Ok(Some((self.child.id * 31 + self.position) as i32))
    }
}

pub const PARTITION: Members = Members {
    of: "Partition",
    list: members! {
        "def index: Int" => rust!(|cx, partition: &Partition| partition.index),
            "Its number.", of_six!("partitions.map(_.index)") => "Array(0, 1)";
    },
    lacking: "",
};

pub const DEPENDENCY: Members = Members {
    of: "Dependency[T]",
    list: members! {
        "def rdd: RDD[T]" => rust!(|cx, link: &Link| link.dependency.rdd().clone()),
            "The parent.", of_six!("map(_ + 1).dependencies.head.rdd.id == rdd.id") => "true";
    },
    lacking: "",
};

pub const SHUFFLE: Members = Members {
    of: "ShuffleDependency[K, V, C]",
    list: members! {
        "def partitioner: Partitioner" =>
            rust!(|cx, link: &Link| to_value(link.child.partitioner.as_ref().unwrap_or(&Partitioner::Hash(link.child.known_partitions())))),
            "What places the records.",
            of_six!("groupBy(_ % 2).dependencies.collect { case d: org.apache.spark.ShuffleDependency[_, _, _] => d.partitioner.numPartitions }") => "List(2)";
    },
    lacking: "aggregator keyOrdering mapSideCombine serializer shuffleHandle shuffleId",
};

pub const NARROW: Members = Members {
    of: "NarrowDependency[T]",
    list: members! {
        "def getParents(partitionId: Int): Seq[Int]" =>
            rust!(|cx, link: &Link, partition: i32| {
                let inputs = link.child.inputs(cx, partition)?.into_iter().filter(|(parent, _)| *parent == link.position);
                let family = if link.child.class == "CoalescedRDD" { array_seq } else { list };
                family(inputs.map(|(_, index)| (index as i32).into()).collect())
            }),
            "The partitions of the parent that this one reads.",
            of_six!("map(-_).dependencies.collect { case d: org.apache.spark.NarrowDependency[_] => d.getParents(1) }") => "List(List(1))";
    },
    lacking: "",
};
