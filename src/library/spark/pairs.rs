//! Operations on one RDD of pairs.

use std::sync::Arc;

use super::partitioners::from_value;
use super::rdd::with_others;
use crate::engine::wide::{self, Aggregator, Join};
use crate::engine::{Partitioner, Rdd, narrow};
use crate::library::Body::Scala;
use crate::library::Members;
use crate::runtime::kernel::Operator;
use crate::runtime::{Context, Result, Site, Value};
use crate::{members, rust};

macro_rules! of_pairs {
    ($call:literal) => {
        concat!(r#"val pairs = sc.parallelize(Seq("a" -> 1, "b" -> 2, "a" -> 3), 2); pairs."#, $call)
    };
}
pub(super) use of_pairs;

pub const MEMBERS: Members = Members {
    of: "RDD[(K, V)]",
    list: members! {
        "def keys: RDD[K] = map(p => p._1)" => Scala, "The keys.", of_pairs!("keys.collect()") => "Array(a, b, a)";
        "def values: RDD[V] = map(p => p._2)" => Scala,
            "The values.", of_pairs!("values.collect()") => "Array(1, 2, 3)";
        "def mapValues[U](f: V => U): RDD[(K, U)] = mapInPlace(p => (p._1, f(p._2)))" => Scala,
            "Applies a function to each value. Unlike `map`, it keeps the partitioner.",
            of_pairs!("mapValues(_ * 10).first()") => "(a,10)";
        "def flatMapValues[U](f: V => IterableOnce[U]): RDD[(K, U)]" =>
            rust!(|cx, rdd: &Arc<Rdd>, f: &Value| narrow::step(cx, cx.site(), rdd, Operator::FlatMapValues, f, true)?),
            "Pairs each key with every element of a function's result. It keeps the partitioner.",
            of_pairs!("flatMapValues(1 to _).count()") => "6";
        "def reduceByKey(func: (V, V) => V): RDD[(K, V)] = reduceByKey(Partitioner.defaultPartitioner(this), func)" =>
            Scala,
            "Combines the values of each key, before the shuffle as well as after it.",
            of_pairs!("reduceByKey(_ + _).collect().sorted") => "Array((a,4), (b,2))";
        "def reduceByKey(partitioner: Partitioner, func: (V, V) => V): RDD[(K, V)] =
              combined[V](null, func, func, partitioner, true)" => Scala,
            "`reduceByKey`, placed by a partitioner.",
            of_pairs!("reduceByKey(new org.apache.spark.HashPartitioner(3), _ + _).count()") => "2";
        "def reduceByKey(func: (V, V) => V, numPartitions: Int): RDD[(K, V)] =
              reduceByKey(new HashPartitioner(numPartitions), func)" => Scala,
            "`reduceByKey`, into this many partitions.", of_pairs!("reduceByKey(_ + _, 3).getNumPartitions") => "3";
        "def foldByKey(zeroValue: V)(func: (V, V) => V): RDD[(K, V)] = aggregateByKey(zeroValue)(func, func)" => Scala,
            "`reduceByKey` from a zero, which is used once for each key in each partition.",
            of_pairs!("foldByKey(10)(_ + _).collect().sorted") => "Array((a,24), (b,12))";
        "def foldByKey(zeroValue: V, numPartitions: Int)(func: (V, V) => V): RDD[(K, V)] =
              aggregateByKey(zeroValue, numPartitions)(func, func)" => Scala,
            "`foldByKey`, into this many partitions.", of_pairs!("foldByKey(0, 3)(_ + _).getNumPartitions") => "3";
        "def foldByKey(zeroValue: V, partitioner: Partitioner)(func: (V, V) => V): RDD[(K, V)] =
              aggregateByKey(zeroValue, partitioner)(func, func)" => Scala,
            "`foldByKey`, placed by a partitioner.",
            of_pairs!("foldByKey(0, new org.apache.spark.HashPartitioner(3))(_ + _).count()") => "2";
        "def aggregateByKey[U: ClassTag](zeroValue: U)(seqOp: (U, V) => U, combOp: (U, U) => U): RDD[(K, U)] =
              aggregateByKey(zeroValue, Partitioner.defaultPartitioner(this))(seqOp, combOp)" => Scala,
            "Folds each key's values into a copy of the zero in each partition, then combines those.",
            of_pairs!("aggregateByKey(0.5)(_ + _, _ + _).collect().sorted") => "Array((a,5.0), (b,2.5))";
        "def aggregateByKey[U: ClassTag](zeroValue: U, numPartitions: Int)(seqOp: (U, V) => U, combOp: (U, U) => U): RDD[(K, U)] =
              aggregateByKey(zeroValue, new HashPartitioner(numPartitions))(seqOp, combOp)" => Scala,
            "`aggregateByKey`, into this many partitions.",
            of_pairs!("aggregateByKey(0L, 3)(_ + _, _ + _).getNumPartitions") => "3";
        "def aggregateByKey[U: ClassTag](zeroValue: U, partitioner: Partitioner)
              (seqOp: (U, V) => U, combOp: (U, U) => U): RDD[(K, U)] = {
              val zero = copied(zeroValue)
              val create = if (canChange(zero)) (v: V) => seqOp(copied(zero), v) else (v: V) => seqOp(zero, v)
              combined[U](create, (u: U, v: V) => seqOp(u, v), combOp, partitioner, true)
            }" => Scala,
            "`aggregateByKey`, placed by a partitioner.",
            of_pairs!("aggregateByKey(0L, new org.apache.spark.HashPartitioner(3))(_ + _, _ + _).count()") => "2";
        "def combineByKey[C](createCombiner: V => C, mergeValue: (C, V) => C, mergeCombiners: (C, C) => C): RDD[(K, C)] =
              combined[C](createCombiner, mergeValue, mergeCombiners, Partitioner.defaultPartitioner(this), true)" =>
            Scala,
            "Starts a combiner from each key's first value in a partition, adds the others, then merges the combiners.",
            of_pairs!("combineByKey[Long](_.toLong, _ + _, _ + _).collect().sorted") => "Array((a,4), (b,2))";
        "def combineByKey[C](createCombiner: V => C, mergeValue: (C, V) => C, mergeCombiners: (C, C) => C,
              numPartitions: Int): RDD[(K, C)] =
              combined[C](createCombiner, mergeValue, mergeCombiners, new HashPartitioner(numPartitions), true)" =>
            Scala,
            "`combineByKey`, into this many partitions.",
            of_pairs!("combineByKey[Long]((n: Int) => 1L, (c: Long, n: Int) => c + 1, (a: Long, b: Long) => a + b, 3).count()") => "2";
        "def combineByKey[C](createCombiner: V => C, mergeValue: (C, V) => C, mergeCombiners: (C, C) => C,
              partitioner: Partitioner, mapSideCombine: Boolean = true): RDD[(K, C)] =
              combined[C](createCombiner, mergeValue, mergeCombiners, partitioner, mapSideCombine)" => Scala,
            "`combineByKey`, placed by a partitioner.",
            of_pairs!("combineByKey((n: Int) => n, (c: Int, n: Int) => c + n, (a: Int, b: Int) => a + b, new org.apache.spark.HashPartitioner(1)).first()") => "(a,4)";
        "def combineByKeyWithClassTag[C: ClassTag](createCombiner: V => C, mergeValue: (C, V) => C,
              mergeCombiners: (C, C) => C): RDD[(K, C)] = combineByKey[C](createCombiner, mergeValue, mergeCombiners)" => Scala,
            "`combineByKey`.", of_pairs!("combineByKeyWithClassTag[Long](_.toLong, _ + _, _ + _).count()") => "2";
        "def combineByKeyWithClassTag[C: ClassTag](createCombiner: V => C, mergeValue: (C, V) => C,
              mergeCombiners: (C, C) => C, numPartitions: Int): RDD[(K, C)] =
              combineByKey[C](createCombiner, mergeValue, mergeCombiners, numPartitions)" => Scala,
            "`combineByKey`, into this many partitions.",
            of_pairs!("combineByKeyWithClassTag((n: Int) => n, (c: Int, n: Int) => c + n, (a: Int, b: Int) => a + b, 3).count()") => "2";
        "def combineByKeyWithClassTag[C: ClassTag](createCombiner: V => C, mergeValue: (C, V) => C,
              mergeCombiners: (C, C) => C, partitioner: Partitioner, mapSideCombine: Boolean = true): RDD[(K, C)] =
              combined[C](createCombiner, mergeValue, mergeCombiners, partitioner, mapSideCombine)" => Scala,
            "`combineByKey`, placed by a partitioner.",
            of_pairs!("combineByKeyWithClassTag((n: Int) => n, (c: Int, n: Int) => c + n, (a: Int, b: Int) => a + b, new org.apache.spark.HashPartitioner(1)).first()") => "(a,4)";
        "def groupByKey(): RDD[(K, Iterable[V])] = groupByKey(Partitioner.defaultPartitioner(this))" => Scala,
            "Gathers the values of each key. All of them cross the shuffle.",
            of_pairs!("groupByKey().mapValues(_.toList).collect().sortBy(_._1)") => "Array((a,List(1, 3)), (b,List(2)))";
        "def groupByKey(numPartitions: Int): RDD[(K, Iterable[V])] = groupByKey(new HashPartitioner(numPartitions))" =>
            Scala,
            "`groupByKey`, into this many partitions.", of_pairs!("groupByKey(3).getNumPartitions") => "3";
        "def groupByKey(partitioner: Partitioner): RDD[(K, Iterable[V])]" =>
            rust!(|cx, rdd: &Arc<Rdd>, by: &Value| placed(cx, by, |cx, site, by| wide::group_by_key(cx, site, rdd, by))?),
            "`groupByKey`, placed by a partitioner.", of_pairs!("groupByKey(new org.apache.spark.HashPartitioner(3)).count()") => "2";
        "def partitionBy(partitioner: Partitioner): RDD[(K, V)]" =>
            rust!(|cx, rdd: &Arc<Rdd>, by: &Value| placed(cx, by, |cx, site, by| wide::partition_by(cx, site, rdd, by))?),
            "Places the pairs by a partitioner. Later operations with an equal one need no shuffle.",
            of_pairs!("partitionBy(new org.apache.spark.HashPartitioner(2)).glom().first()") => "Array((b,2))";
        "def sortByKey(ascending: Boolean = true, numPartitions: Int = getNumPartitions)
              (implicit ord: Ordering[K]): RDD[(K, V)] =
              sortedAcross(new RangePartitioner(numPartitions, this, ascending)(ord), if (ascending) ord else ord.opposite)" => Scala,
            "Sorts by key. It runs a job at once, to sample the keys.",
            of_pairs!("sortByKey(false).first()") => "(b,2)";
        "def repartitionAndSortWithinPartitions(partitioner: Partitioner)(implicit ord: Ordering[K]): RDD[(K, V)]" =>
            rust!(|cx, rdd: &Arc<Rdd>, by: &Value, ordering: &Value| {
                placed(cx, by, |cx, site, by| wide::sort_within(cx, site, rdd, by, ordering))?
            }),
            "Places the pairs by a partitioner, and sorts each partition by key.",
            of_pairs!("repartitionAndSortWithinPartitions(new org.apache.spark.HashPartitioner(1)).keys.collect()") => "Array(a, a, b)";
        "def filterByRange(lower: K, upper: K)(implicit ord: Ordering[K]): RDD[(K, V)] =
              pruned(lower, upper).filter(p => ord.gteq(p._1, lower) && ord.lteq(p._1, upper))" => Scala,
            "The pairs whose keys lie between two, both included. Of a sorted RDD it reads only the partitions that can hold them.",
            of_pairs!(r#"sortByKey().filterByRange("b", "c").collect()"#) => "Array((b,2))";
        "def countByKey(): collection.Map[K, Long] = mapValues(_ => 1L).reduceByKey((a, b) => a + b).collect().toMap" =>
            Scala,
            "How many pairs have each key.", of_pairs!(r#"countByKey()("a")"#) => "2";
        "def collectAsMap(): collection.Map[K, V] = collection.mutable.HashMap.empty[K, V] ++= collect()" => Scala,
            "The pairs as a map on the driver, with the last value of each key.",
            of_pairs!(r#"collectAsMap()("a")"#) => "3";
        r#"def reduceByKeyLocally(func: (V, V) => V): collection.Map[K, V] = {
          def add(all: java.util.HashMap[K, V], p: (K, V)) = {
            val old = all.get(p._1)
            all.put(p._1, if (old == null) p._2 else func(old, p._2))
            all
          }
          if (hasArrayKeys) throw new SparkException("reduceByKeyLocally() does not support array keys")
          folded[java.util.HashMap[K, V]](new java.util.HashMap[K, V], (all, p) => add(all, p))
            .reduce((a, b) => { b.asScala.foreach(p => add(a, p)); a }).asScala
        }"# => Scala,
            "`reduceByKey` without a shuffle, into a map on the driver.",
            of_pairs!(r#"reduceByKeyLocally(_ + _)("a")"#) => "4";
        "def lookup(key: K): Seq[V] = partitioner match {
              case Some(placer) =>
                val find = (it: Iterator[(K, V)]) => it.filter(p => p._1 == key).map(p => p._2).toList
                context.runJob(this, find, List(placer.getPartition(key))).head
              case None => filter(p => p._1 == key).values.collect().toSeq
            }" => Scala,
            "The values of one key. With a partitioner it reads one partition only.",
            of_pairs!(r#"lookup("a").toList"#) => "List(1, 3)";
        "private def combined[C](create: V => C, mergeValue: (C, V) => C, mergeCombiners: (C, C) => C,
          partitioner: Partitioner, mapSide: Boolean): RDD[(K, C)]" =>
            rust!(|cx, rdd: &Arc<Rdd>, create: Value, merge_value: Value, merge_combiners: Value, by: &Value, map_side: bool| {
                let create = Some(create).filter(|create| !create.is_null());
                let aggregator = Aggregator { create, merge_value, merge_combiners, map_side };
                placed(cx, by, |cx, site, by| wide::combine_by_key(cx, site, rdd, by, aggregator))?
            });
        "private def sortedAcross(partitioner: Partitioner, ord: Ordering[K]): RDD[(K, V)]" =>
            rust!(|cx, rdd: &Arc<Rdd>, by: &Value, ordering: &Value| {
                placed(cx, by, |cx, site, by| wide::sort_by_key(cx, site, rdd, by, ordering))?
            });
        "private def pruned(lower: K, upper: K): RDD[(K, V)]" =>
            rust!(|cx, rdd: &Arc<Rdd>, lower: &Value, upper: &Value| match (&rdd.partitioner, cx.site()) {
                (Some(by @ Partitioner::Range(_)), site) => {
                    let (lower, upper) = (by.partition_of(cx, lower)?, by.partition_of(cx, upper)?);
                    narrow::prune(cx, site, rdd, lower.min(upper)..lower.max(upper) + 1)?
                }
                _ => rdd.clone(),
            });
        "private def joined[U](other: Any, partitioner: Partitioner, allLeft: Boolean, allRight: Boolean): RDD[(K, U)]" =>
            rust!(|cx, rdd: &Arc<Rdd>, other: &Arc<Rdd>, by: &Value, all_left: bool, all_right: bool| {
                let join = [[Join::Inner, Join::Right], [Join::Left, Join::Full]][usize::from(all_left)][usize::from(all_right)];
                placed(cx, by, |cx, site, by| wide::join(cx, site, rdd, other, by, join))?
            });
        "private def subtracted(other: Any, partitioner: Partitioner): RDD[(K, V)]" =>
            rust!(|cx, rdd: &Arc<Rdd>, other: &Arc<Rdd>, by: &Value| {
                placed(cx, by, |cx, site, by| wide::subtract_by_key(cx, site, rdd, other, by))?
            });
        "private def cogrouped[U](partitioner: Partitioner, others: Any*): RDD[(K, U)]" =>
            rust!(|cx, rdd: &Arc<Rdd>, by: &Value, others: &Value| {
                let all = with_others(cx, rdd, others)?;
                placed(cx, by, |cx, site, by| wide::cogroup(cx, site, &all, by))?
            });
    },
    lacking: "saveAsHadoopDataset saveAsHadoopFile saveAsNewAPIHadoopDataset saveAsNewAPIHadoopFile saveAsSequenceFile",
};

/// Makes an RDD with a partitioner of the program's.
fn placed(
    cx: &mut Context,
    partitioner: &Value,
    make: impl FnOnce(&mut Context, Site, Partitioner) -> Result<Arc<Rdd>>,
) -> Result<Arc<Rdd>> {
    let (site, partitioner) = (cx.site(), from_value(cx, partitioner)?);
    make(cx, site, partitioner)
}
