//! An RDD as a value: what it says about itself, and how it is kept.

use std::sync::Arc;

use super::context::SparkContext;
use super::structure::{dependencies, partitions};
use super::transformations::of_six;
use crate::engine::{Engine, Rdd};
use crate::events::StorageLevel;
use crate::library::Body::Scala;
use crate::library::{Members, Runtime, Type, is, table};
use crate::runtime::{Context, Graph, Native, Result, Trace, Value, intern};
use crate::{members, rust};

pub const TYPE: Type = Type::new(
    "org.apache.spark.rdd",
    "final class RDD[T] extends Serializable",
    "Records in partitions, and the way to compute them. Nothing runs until an action asks for them.",
    Runtime::Test(is::<Arc<Rdd>>),
);

impl Native for Arc<Rdd> {
    fn class_name(&self) -> &str {
        intern(&format!("org.apache.spark.rdd.{}", self.class))
    }

    fn show(&self, _: &mut Context) -> Result<Option<String>> {
        Ok(Some(self.label()))
    }

    fn equals(&self, _: &mut Context, other: &Value) -> Result<bool> {
        Ok(other.as_native().is_some_and(|other| Arc::ptr_eq(self, other)))
    }

    fn hash(&self, _: &mut Context) -> Result<Option<i32>> {
        Ok(Some(self.id as i32))
    }

    fn trace(&self, graph: &mut Graph) {
        Trace::trace(self, graph);
    }
}

/// The receiver, and the RDDs of a repeated parameter.
pub fn with_others(cx: &mut Context, first: &Arc<Rdd>, others: &Value) -> Result<Vec<Arc<Rdd>>> {
    Ok([vec![first.clone()], all_of(cx, others)?].concat())
}

pub fn all_of(cx: &mut Context, rdds: &Value) -> Result<Vec<Arc<Rdd>>> {
    rdds.to_vec(cx)?.iter().map(|rdd| rdd.get::<&Arc<Rdd>>(cx).cloned()).collect()
}

pub const COMPANION: Members = table("object RDD", &[]).lacking(
    "doubleRDDToDoubleRDDFunctions numericRDDToDoubleRDDFunctions rddToAsyncRDDActions rddToOrderedRDDFunctions \
     rddToPairRDDFunctions rddToSequenceFileRDDFunctions",
);

pub const MEMBERS: Members = Members {
    of: "RDD[T]",
    list: members! {
        "def cache(): this.type = persist()" => Scala,
            "Keeps each partition in memory once it has been computed.", of_six!("cache().getStorageLevel.useMemory") => "true";
        "def persist(newLevel: StorageLevel = StorageLevel.MEMORY_ONLY): this.type" =>
            rust!(|cx, this: &Value, level: &StorageLevel| {
                Engine::of(cx)?.persist(cx, this.get(cx)?, *level)?;
                this
            }),
            "Keeps each partition once it has been computed. The level cannot change without `unpersist`.",
            of_six!("persist(org.apache.spark.storage.StorageLevel.DISK_ONLY).getStorageLevel.useDisk") => "true";
        "def unpersist(blocking: Boolean = false): this.type" =>
            rust!(|cx, this: &Value, _: bool| {
                Engine::of(cx)?.unpersist(this.get::<&Arc<Rdd>>(cx)?);
                this
            }),
            "Drops the kept partitions, and keeps no more.", of_six!("cache().unpersist().getStorageLevel.useMemory") => "false";
        "def getStorageLevel: StorageLevel" => rust!(|cx, rdd: &Arc<Rdd>| rdd.level()),
            "How its partitions are kept.", of_six!("getStorageLevel") => "StorageLevel(1 replicas)";
        "def checkpoint(): Unit" => rust!(|cx, rdd: &Arc<Rdd>| Engine::of(cx)?.checkpoint(cx, rdd)?),
            "After its first job, a second one saves it to files, which replace its lineage. Cache it, or it is computed twice.",
            of_six!("checkpoint(); rdd.count(); rdd.isCheckpointed") => "true";
        "def localCheckpoint(): this.type" =>
            rust!(|cx, this: &Value| {
                Engine::of(cx)?.local_checkpoint(this.get(cx)?);
                this
            }),
            "Persists it, and after its first job replaces its lineage with the kept partitions.",
            of_six!("localCheckpoint().count(); rdd.isCheckpointed") => "true";
        "def isCheckpointed: Boolean" => rust!(|cx, rdd: &Arc<Rdd>| rdd.is_checkpointed()),
            "Whether a checkpoint has replaced its lineage.", of_six!("checkpoint(); rdd.isCheckpointed") => "false";
        "def getCheckpointFile: Option[String]" => rust!(|cx, rdd: &Arc<Rdd>| rdd.checkpoint_file()),
            "The folder of its checkpoint, once that is written.", of_six!("getCheckpointFile") => "None";
        "def toDebugString: String" => rust!(|cx, rdd: &Arc<Rdd>| rdd.debug_string(cx)?),
            "Its lineage, with a step to the right at each shuffle.", of_six!("toDebugString.take(12)") => "(2) Parallel";
        "def id: Int" => rust!(|cx, rdd: &Arc<Rdd>| rdd.number as i32),
            "Its number, in order of creation.", of_six!("map(_ + 1).id - rdd.id") => "1";
        "def name: String" => rust!(|cx, rdd: &Arc<Rdd>| rdd.name().map_or(Value::NULL, Value::from)),
            "Its name, or null.", of_six!("name") => "null";
        "def setName(name: String): this.type" =>
            rust!(|cx, this: &Value, name: &Value| {
                Engine::of(cx)?.set_name(this.get::<&Arc<Rdd>>(cx)?, name.as_str().map(String::from));
                this
            }),
            "Names it in the lineage.", of_six!(r#"setName("six").name"#) => "six";
        "def name_=(name: String): Unit = setName(name)" => Scala, "`setName`.", of_six!(r#"name = "six"; rdd.name"#) => "six";
        "def getNumPartitions: Int" => rust!(|cx, rdd: &Arc<Rdd>| rdd.partitions(cx)? as i32),
            "How many partitions it has.", of_six!("getNumPartitions") => "2";
        "def partitions: Array[Partition]" => rust!(|cx, rdd: &Arc<Rdd>| partitions(cx, rdd)?),
            "Its partitions.", of_six!("partitions.length") => "2";
        "def partitioner: Option[Partitioner]" =>
            rust!(|cx, rdd: &Arc<Rdd>| rdd.partitioner.as_ref().map(super::partitioners::to_value)),
            "What placed its keys, if that is known.", of_six!("groupBy(_ % 2).partitioner.isDefined") => "true";
        "def dependencies: Seq[Dependency[_]]" => rust!(|cx, rdd: &Arc<Rdd>| dependencies(rdd)),
            "Its links to its parents.", of_six!("union(rdd).dependencies.length") => "2";
        "def sparkContext: SparkContext" => rust!(|cx, rdd: &Arc<Rdd>| Engine::of(cx).map(|_| SparkContext(rdd.application.clone()))?),
            "The context that made it.", of_six!("sparkContext == sc") => "true";
        "def context: SparkContext = sparkContext" => Scala, "The same.", of_six!("context == sc") => "true";
    },
    lacking: "cleanShuffleDependencies compute getResourceProfile iterator preferredLocations toDF toDS toJavaRDD",
};
