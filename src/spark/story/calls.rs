//! What the name of one of Spark's methods says about the RDD or the job that it made.

use crate::events::{JobKind, Site};
use crate::words::is_among;

/// The methods and classes whose RDDs run no function of the program's.
const PLUMBING: &str = "parallelize makeRDD range emptyRDD textFile wholeTextFiles binaryFiles binaryRecords hadoopFile \
    hadoopRDD newAPIHadoopFile newAPIHadoopRDD sequenceFile objectFile checkpoint union coalesce repartition cartesian \
    zip zipWithIndex zipWithUniqueId glom sample randomSplit keys values distinct subtract subtractByKey intersection \
    join leftOuterJoin rightOuterJoin fullOuterJoin cogroup groupWith groupByKey partitionBy sortByKey \
    repartitionAndSortWithinPartitions RangePartitioner saveAsTextFile saveAsObjectFile ParallelCollectionRDD \
    ShuffledRowRDD numericRDDToDoubleRDDFunctions";

/// A Python function cannot reach an accumulator that has a name.
const PYTHON: &str = "PythonRDD PairwiseRDD";

/// The methods whose functions combine or order records, and seldom count them.
const COMBINING: &str = "reduceByKey foldByKey aggregateByKey combineByKey combineByKeyWithClassTag groupBy sortBy \
    treeAggregate treeReduce top takeOrdered countByKey countByValue sum stats mean histogram";

const SAMPLING: &str = "sortBy sortByKey zipWithIndex RangePartitioner";
const STOPPING_EARLY: &str = "take first isEmpty head show showString";

/// How likely it is that an RDD's own functions add to an accumulator.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Suspicion {
    None,
    Slight,
    Strong,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// `foreach`, which is there for its effects.
    Effects,
    /// `take`, which may leave records unread.
    FirstRecords,
    Other,
}

/// From `map at job.scala:16`. A program may set any other text.
pub fn site(text: &str) -> Site {
    let (method, place) = text.split_once(" at ").unwrap_or(("call", text));
    Site { method: method.to_owned(), place: place.to_owned(), span: None }
}

/// `operator` is the method that Spark was in, and `method` the one in the call site.
pub fn suspicion(class: &str, operator: &str, method: &str) -> Suspicion {
    if [class, operator, method].iter().any(|name| is_among(PLUMBING, name)) || is_among(PYTHON, class) {
        Suspicion::None
    } else if is_among(COMBINING, operator) || is_among(COMBINING, method) {
        Suspicion::Slight
    } else {
        Suspicion::Strong
    }
}

/// `scope` is the method that Spark was in. For a Python program, only the call site has the method that it called.
pub fn job(site: &Site, scope: &str) -> (JobKind, Purpose) {
    let is = |names| is_among(names, scope) || is_among(names, &site.method);
    let is_python_take = site.method == "runJob" && site.place.starts_with("PythonRDD");
    match scope {
        "checkpoint" => (JobKind::Checkpoint, Purpose::Other),
        _ if is(SAMPLING) => (JobKind::Hidden, Purpose::Other),
        _ if is(STOPPING_EARLY) || is_python_take => (JobKind::Action, Purpose::FirstRecords),
        _ if is("foreach foreachPartition foreachAsync foreachPartitionAsync") => (JobKind::Action, Purpose::Effects),
        _ => (JobKind::Action, Purpose::Other),
    }
}
