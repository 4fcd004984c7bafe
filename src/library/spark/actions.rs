//! Operations that run jobs.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::least::least;
use super::transformations::of_six;
use crate::engine::files::Output;
use crate::engine::narrow;
use crate::engine::{Engine, FIRST_TAKEN, Job, Rdd, SCALE_UP, SPARK_UNSUPPORTED};
use crate::library::Body::Scala;
use crate::library::Members;
use crate::runtime::exception::{Exception, REFUSAL, SPARK};
use crate::runtime::pipeline::Drain;
use crate::runtime::{Context, Iter, Result, Rows, Thrown, Value, pull_fn, weight_of};
use crate::{members, rust};

/// Merging the results of tasks has failed.
static DRIVER_EXECUTION: Exception = Exception::new("org.apache.spark.SparkDriverExecutionException", &SPARK);

pub const MEMBERS: Members = Members {
    of: "RDD[T]",
    list: members! {
        "def count(): Long" => rust!(|cx, rdd: &Arc<Rdd>| count(cx, Job::new(cx.site(), rdd))? as i64),
            "The number of records.", of_six!("count()") => "6";
        "def collect(): Array[T]" => rust!(|cx, rdd: &Arc<Rdd>| collect_array(cx, Job::new(cx.site(), rdd))?),
            "Brings all the records to the driver.", of_six!("collect()") => "Array(1, 2, 3, 4, 5, 6)";
        "private def collectUnasked(): Array[T]" =>
            rust!(|cx, rdd: &Arc<Rdd>| collect_array(cx, Job::new(cx.site(), rdd).hidden())?);
        "def take(num: Int): Array[T]" => rust!(|cx, rdd: &Arc<Rdd>, wanted: i32| Value::array(take(cx, rdd, wanted)?)),
            "The first records. It computes only as many partitions, and as much of each, as it needs.",
            of_six!("take(2)") => "Array(1, 2)";
        "def first(): T" => rust!(|cx, rdd: &Arc<Rdd>| take(cx, rdd, 1)?.pop().ok_or_else(|| empty(cx))?),
            "The first record.", of_six!("first()") => "1";
        "def isEmpty(): Boolean" => rust!(|cx, rdd: &Arc<Rdd>| take(cx, rdd, 1)?.is_empty()),
            "Whether it has no records. It looks for the first.", of_six!("isEmpty()") => "false";
        "def toLocalIterator: Iterator[T]" => rust!(|cx, rdd: &Arc<Rdd>| local_iterator(cx, rdd)?),
            "The records, fetched with one job for each partition as they are read.", of_six!("toLocalIterator.sum") => "21";
        "def foreach(f: T => Unit): Unit" =>
            rust!(|cx, rdd: &Arc<Rdd>, function: &Value| {
                let job = Job::new(cx.site(), rdd).functions([function.clone()]);
                Engine::of(cx)?.run_job(cx, job, |cx, _, records, functions| records.for_each(cx, &functions[0]))?;
            }),
            "Runs a function on each record, in tasks. Its adds to accumulators count once for each call.",
            "val total = sc.longAccumulator; sc.parallelize(1 to 4).foreach(total.add(_)); total.value" => "10";
        "def foreachPartition(f: Iterator[T] => Unit): Unit = context.runJob(this, f)" => Scala,
            "Runs a function on each partition, in tasks.",
            "val calls = sc.longAccumulator; sc.parallelize(1 to 9, 3).foreachPartition(_ => calls.add(1)); calls.value" => "3";
        "def reduce(f: (T, T) => T): T" =>
            rust!(|cx, rdd: &Arc<Rdd>, function: &Value| {
                aggregate(cx, rdd, None, function, function)?.ok_or_else(|| empty(cx))?
            }),
            "Combines the records two at a time. The function should be associative and commutative.",
            of_six!("reduce(_ * _)") => "720";
        "def fold(zeroValue: T)(op: (T, T) => T): T = aggregate(zeroValue)(op, op)" => Scala,
            "`reduce` from a zero, which is used once in each partition and once more on the driver.",
            of_six!("fold(100)(_ + _)") => "321";
        "def aggregate[U: ClassTag](zeroValue: U)(seqOp: (U, T) => U, combOp: (U, U) => U): U" =>
            rust!(|cx, rdd: &Arc<Rdd>, zero: &Value, within: &Value, between: &Value| {
                aggregate(cx, rdd, Some(zero), within, between)?.unwrap_or_default()
            }),
            "Folds each partition into a copy of the zero, then combines the results into another.",
            of_six!("aggregate((0, 0))((a, n) => (a._1 + n, a._2 + 1), (a, b) => (a._1 + b._1, a._2 + b._2))") => "(21,6)";
        "def treeAggregate[U: ClassTag](zeroValue: U)(seqOp: (U, T) => U, combOp: (U, U) => U, depth: Int = 2): U =
          treeAggregate[U](zeroValue, seqOp, combOp, depth, false)" => Scala,
            "`aggregate`, with shuffles that combine the results of many partitions in rounds.",
            "sc.parallelize(1 to 99, 9).treeAggregate(0L)(_ + _, _ + _)" => "4950";
        r#"def treeAggregate[U: ClassTag](zeroValue: U, seqOp: (U, T) => U, combOp: (U, U) => U, depth: Int,
          finalAggregateOnExecutor: Boolean): U = {
          require(depth >= 1, "Depth must be greater than or equal to 1 but got " + depth + ".")
          var count = getNumPartitions
          if (count == 0) copied(zeroValue)
          else {
            val scale = math.max(math.ceil(math.pow(count, 1.0 / depth)).toInt, 2)
            var partial = folded[U](zeroValue, seqOp)
            while (count > scale + math.ceil(count.toDouble / scale)) {
              count = count / scale
              val groups = count
              partial = partial.mapEach[(Int, U)](index => (result: U) => (index % groups, result))
                .foldByKey(zeroValue, groups)(combOp).values
            }
            if (finalAggregateOnExecutor && count > 1) partial = partial.keyBy(_ => 0).foldByKey(zeroValue, 1)(combOp).values
            partial.fold(copied(zeroValue))(combOp)
          }
        }"# => Scala,
            "The same. A last shuffle may bring the results together in one task.",
            "sc.parallelize(1 to 99, 9).treeAggregate[Int](0, _ + _, _ + _, 2, true)" => "4950";
        r#"def treeReduce(f: (T, T) => T, depth: Int = 2): T = {
          require(depth >= 1, "Depth must be greater than or equal to 1 but got " + depth + ".")
          val both = (a: Option[T], b: Option[T]) => if (a.isEmpty) b else if (b.isEmpty) a else Some(f(a.get, b.get))
          present(reduced(f).treeAggregate[Option[T]](None)(both, both, depth))
        }"# => Scala,
            "`reduce`, with shuffles that combine the results of many partitions in rounds.",
            "sc.parallelize(1 to 99, 9).treeReduce(_ + _)" => "4950";
        "def max()(implicit ord: Ordering[T]): T = reduce((a, b) => if (ord.gteq(a, b)) a else b)" => Scala,
            "The greatest record.", of_six!("max()") => "6";
        "def min()(implicit ord: Ordering[T]): T = reduce((a, b) => if (ord.lteq(a, b)) a else b)" => Scala,
            "The least record.", of_six!("min()") => "1";
        "def takeOrdered(num: Int)(implicit ord: Ordering[T]): Array[T]" =>
            rust!(|cx, rdd: &Arc<Rdd>, wanted: i32, ordering: &Value| Value::array(least(cx, rdd, wanted, ordering)?)),
            "The least records, in order.", of_six!("takeOrdered(2)") => "Array(1, 2)";
        "def top(num: Int)(implicit ord: Ordering[T]): Array[T] = takeOrdered(num)(ord.opposite)" => Scala,
            "The greatest records, from the greatest down.", of_six!("top(2)") => "Array(6, 5)";
        "def countByValue(): collection.Map[T, Long] = marked.countByKey()" => Scala,
            "How often each record occurs.", of_six!("map(_ % 2).countByValue()(1)") => "3";
        "def saveAsTextFile(path: String): Unit" => rust!(|cx, rdd: &Arc<Rdd>, path: &str| save(cx, rdd, path)?),
            "Writes a new folder, with a file for each partition and a line for each record.",
            r#"def save() = sc.range(0, 9).saveAsTextFile("numbers"); sc.range(0, 9).count()"# => "9";
        "def saveAsTextFile(path: String, codec: Class[_]): Unit" =>
            rust!(|cx| Err::<(), _>(REFUSAL.throw(cx, "sprk does not support `saveAsTextFile` with a codec"))?),
            "Refused, as Hadoop's codecs are.", r#"def save(codec: Class[_]) = sc.range(0, 9).saveAsTextFile("a", codec); 1"# => "1";
        "private def present(result: Option[T]): T" =>
            rust!(|cx, _: &Value, result: Option<Value>| result.ok_or_else(|| empty(cx))?);
        "private def hasArrayKeys: Boolean" => rust!(|cx, _: &Value| cx.site().array_keys);
        "private def canChange(zero: Any): Boolean" => rust!(|cx, _: &Value, zero: &Value| zero.is_mutable(cx)?);
        "private def copied[U](zero: U): U" => rust!(|cx, _: &Value, zero: &Value| zero.sent(cx)?);
    },
    lacking: "collectAsync countAsync foreachAsync foreachPartitionAsync saveAsObjectFile takeAsync",
};

fn empty(cx: &Context) -> Thrown {
    SPARK_UNSUPPORTED.throw(cx, "empty collection")
}

pub fn count(cx: &mut Context, job: Job) -> Result<u64> {
    Ok(Engine::of(cx)?.run_job(cx, job, |cx, _, records, _| records.size(cx))?.into_iter().sum())
}

pub fn collect(cx: &mut Context, job: Job) -> Result<Vec<Value>> {
    Ok(fetch(cx, job)?.iter().flat_map(Rows::iter).collect())
}

fn collect_array(cx: &mut Context, job: Job) -> Result<Value> {
    let parts = fetch(cx, job)?;
    let len = parts.iter().map(Rows::len).sum();
    let mut records = parts.into_iter().flat_map(|rows| (0..rows.len()).map(move |at| rows.get(at)));
    Value::tabulated_array(cx, len, |_, _| Ok(records.next().unwrap_or_default()))
}

/// Tasks count their records against the budget as they go, in pieces of a sixteenth of it.
fn fetch(cx: &mut Context, job: Job) -> Result<Vec<Rows>> {
    let (total, limit) = (AtomicUsize::new(0), cx.shared().memory.budget() / 16);
    let parts = Engine::of(cx)?.run_job(cx, job, |cx, _, records, _| {
        let mut pieces = Vec::new();
        let take = &mut |cx: &mut Context, rows: Rows| {
            let weight = rows.weight() + rows.len() * size_of::<Value>();
            pieces.push(rows);
            cx.require_memory(total.fetch_add(weight, Relaxed) + weight, || "the result of `collect`".into())
        };
        if records.is_stored() {
            records.store(cx, false).and_then(|rows| take(cx, rows))?;
        } else {
            records.drain(cx, false, Drain::new(limit, take))?;
        }
        Rows::send_all(cx, &mut pieces).map(|()| pieces)
    })?;
    Ok(parts.into_iter().flatten().collect())
}

fn take(cx: &mut Context, rdd: &Arc<Rdd>, wanted: i32) -> Result<Vec<Value>> {
    let (site, engine, wanted) = (cx.site(), Engine::of(cx)?, wanted.max(0) as usize);
    let first_round = rdd.application.number(FIRST_TAKEN).unwrap_or(1).max(1);
    let scale_up = rdd.application.number(SCALE_UP).unwrap_or(4).max(2);
    let (mut found, mut scanned) = (Vec::new(), 0);
    while found.len() < wanted && scanned < rdd.partitions(cx)? {
        let left = wanted - found.len();
        let round = match found.len() {
            _ if scanned == 0 => first_round,
            0 => scanned * scale_up,
            got => ((1.5 * left as f64 * scanned as f64 / got as f64).ceil() as usize).min(scanned * scale_up),
        };
        let end = rdd.known_partitions().min(scanned + round);
        let parts =
            engine.run_job(cx, Job::new(site, rdd).partitions((scanned..end).collect()), |cx, _, records, _| {
                let (mut records, mut first) = (records.into_pull(), Vec::new());
                while first.len() < left
                    && let Some(record) = records.next(cx)?
                {
                    first.push(record);
                    if first.len().is_power_of_two() {
                        cx.require_memory(weight_of(&first), || "the result of `take`".into())?;
                    }
                }
                Rows::from_values(&first).sent(cx)
            })?;
        found.extend(parts.iter().flat_map(Rows::iter).take(left));
        cx.require_memory(weight_of(&found), || "the result of `take`".into())?;
        scanned = end;
    }
    Ok(found)
}

fn local_iterator(cx: &mut Context, rdd: &Arc<Rdd>) -> Result<Iter> {
    let rdd = rdd.clone();
    let (mut partitions, mut fetched) = (0..rdd.partitions(cx)?, Vec::new().into_iter());
    Ok(Iter::new(pull_fn(move |cx| {
        while fetched.len() == 0
            && let Some(partition) = partitions.next()
        {
            // Spark names the job after the method that reads the iterator.
            fetched = collect(cx, Job::new(cx.site(), &rdd).partitions(vec![partition]))?.into_iter();
        }
        Ok(fetched.next())
    })))
}

/// `None` if there is neither a zero nor a record.
fn aggregate(
    cx: &mut Context,
    rdd: &Arc<Rdd>,
    zero: Option<&Value>,
    within: &Value,
    between: &Value,
) -> Result<Option<Value>> {
    let job = Job::new(cx.site(), rdd).functions([within].into_iter().chain(zero).cloned());
    let mut total = zero.map(|zero| zero.sent(cx)).transpose()?;
    let parts = Engine::of(cx)?.run_job(cx, job, |cx, _, records, functions| {
        records.fold(cx, functions.get(1).cloned(), &functions[0])?.map(|result| result.sent(cx)).transpose()
    })?;
    let on_driver = |cx: &Context, thrown| wrapped(cx, &DRIVER_EXECUTION, thrown, "Execution error".into());
    for part in parts.into_iter().flatten() {
        total = Some(match total {
            Some(total) => between.apply(cx, [&total, &part]).map_err(|thrown| on_driver(cx, thrown))?,
            None => part,
        });
    }
    Ok(total)
}

fn save(cx: &mut Context, rdd: &Arc<Rdd>, path: &str) -> Result<()> {
    let site = cx.site();
    let lines = narrow::pass_through(cx, site, rdd)?;
    let output = Output::create(cx, path)?;
    let job = Job::new(site, &lines);
    let written = Engine::of(cx)?.run_job(cx, job, |cx, partition, records, _| {
        let problem = || format!("[TASK_WRITE_FAILED] Task failed while writing rows to {path}. SQLSTATE: 58030");
        output.write_part(cx, partition, records).map_err(|thrown| wrapped(cx, &SPARK, thrown, problem()))
    });
    written.map_err(|thrown| wrapped(cx, &SPARK, thrown, "Job aborted.".into()))?;
    output.commit(cx)
}

fn wrapped(cx: &Context, class: &Exception, thrown: Thrown, message: String) -> Thrown {
    match thrown {
        Thrown::Exception(cause) => class.throw_caused(cx, message, Value::clone(&cause)),
        other => other,
    }
}
