//! Operations that make an RDD from RDDs of any records. Each makes the same hidden RDDs as Spark's, so ids agree.

use std::sync::Arc;

use super::rdd::with_others;
use super::require;
use crate::engine::{Rdd, narrow, wide};
use crate::library::Body::Scala;
use crate::library::Members;
use crate::runtime::kernel::Operator::{Filter, FlatMap, Map};
use crate::runtime::{Value, partial};
use crate::{members, rust};

macro_rules! of_six {
    ($call:literal) => {
        concat!("val rdd = sc.parallelize(1 to 6, 2); rdd.", $call)
    };
}
pub(super) use of_six;

pub const MEMBERS: Members = Members {
    of: "RDD[T]",
    list: members! {
        "def map[U: ClassTag](f: T => U): RDD[U]" => rust!(|cx, rdd: &Arc<Rdd>, f: &Value| narrow::step(cx, cx.site(), rdd, Map, f, false)?),
            "The result of a function for each record.", of_six!("map(_ * 2).take(2)") => "Array(2, 4)";
        "def filter(f: T => Boolean): RDD[T]" =>
            rust!(|cx, rdd: &Arc<Rdd>, f: &Value| narrow::step(cx, cx.site(), rdd, Filter, f, true)?),
            "The records that pass a test.", of_six!("filter(_ > 4).collect()") => "Array(5, 6)";
        "def flatMap[U: ClassTag](f: T => IterableOnce[U]): RDD[U]" =>
            rust!(|cx, rdd: &Arc<Rdd>, f: &Value| narrow::step(cx, cx.site(), rdd, FlatMap, f, false)?),
            "All the elements of a function's result for each record.", of_six!("flatMap(1 to _).count()") => "21";
        "def mapPartitions[U: ClassTag](f: Iterator[T] => Iterator[U], preservesPartitioning: Boolean = false): RDD[U]" =>
            rust!(|cx, rdd: &Arc<Rdd>, f: &Value, keeps: bool| narrow::map_partitions(cx, cx.site(), rdd, f, false, keeps)?),
            "Applies a function to each partition as a whole.", of_six!("mapPartitions(it => Iterator(it.sum)).collect()") => "Array(6, 15)";
        "def mapPartitionsWithIndex[U: ClassTag](f: (Int, Iterator[T]) => Iterator[U], preservesPartitioning: Boolean = false): RDD[U]" =>
            rust!(|cx, rdd: &Arc<Rdd>, f: &Value, keeps: bool| narrow::map_partitions(cx, cx.site(), rdd, f, true, keeps)?),
            "`mapPartitions`, with each partition's number.",
            of_six!("mapPartitionsWithIndex((i, it) => it.map(_ * i)).collect()") => "Array(0, 0, 0, 4, 5, 6)";
        "def glom(): RDD[Array[T]]" =>
            rust!(|cx, rdd: &Arc<Rdd>| narrow::one_record(cx, cx.site(), rdd, &[], |cx, records, _| {
                let all = records.store(cx, false)?;
                Value::tabulated_array(cx, all.len(), |_, at| Ok(all.get(at)))
            })?),
            "Each partition as one array.", of_six!("glom().first()") => "Array(1, 2, 3)";
        "def cartesian[U: ClassTag](other: RDD[U]): RDD[(T, U)] = crossed[U](other, x => y => (x, y))" => Scala,
            "Every pair of a record of each. The other RDD is computed again for each record of this one.",
            of_six!("cartesian(rdd).count()") => "36";
        "def zip[U: ClassTag](other: RDD[U]): RDD[(T, U)]" =>
            rust!(|cx, rdd: &Arc<Rdd>, other: &Arc<Rdd>| narrow::zip(cx, cx.site(), rdd, other)?),
            "Pairs the records at the same position. The partitions must match in number and in size.",
            of_six!("zip(rdd.map(-_)).first()") => "(1,-1)";
        "def collect[U: ClassTag](f: PartialFunction[T, U]): RDD[U] = {
              val attempt = cases(f)
              if (attempt == null) filter(x => f.isDefinedAt(x)).map(x => f(x))
              else filter(x => attempt(x, false).isDefined).map(x => attempt(x, true).getOrElse(throw new MatchError(x)))
            }" => Scala,
            "The results for the records that one of the cases matches.",
            of_six!("collect { case n if n > 4 => -n }.collect()") => "Array(-5, -6)";
        "def keyBy[K](f: T => K): RDD[(K, T)] = map(x => (f(x), x))" => Scala,
            "Pairs each record with a key.", of_six!("keyBy(_ % 2).first()") => "(1,1)";
        "def distinct(numPartitions: Int): RDD[T] =
              if (partitioner.isDefined && numPartitions == getNumPartitions) mapPartitions(it => it.distinct.toList.iterator, true)
              else marked.reduceByKey((a, _) => a, numPartitions).keys" => Scala,
            "The records without repeats, in this many partitions.", of_six!("map(_ / 3).distinct(1).count()") => "3";
        "def distinct(): RDD[T] = distinct(getNumPartitions)" => Scala,
            "The records without repeats.", of_six!("map(_ / 3).distinct().count()") => "3";
        "def repartition(numPartitions: Int): RDD[T] = coalesce(numPartitions, true)" => Scala,
            "Deals the records evenly to this many partitions, through a shuffle.",
            of_six!("repartition(3).glom().map(_.length).collect()") => "Array(2, 2, 2)";
        "def coalesce(numPartitions: Int, shuffle: Boolean = false): RDD[T]" =>
            rust!(|cx, rdd: &Arc<Rdd>, count: i32, shuffle: bool| {
                require(cx, count > 0, || format!("Number of partitions ({count}) must be positive."))?;
                (if shuffle { wide::repartition } else { narrow::coalesce })(cx, cx.site(), rdd, count as usize)?
            }),
            "Joins partitions to leave this many. Only with a shuffle can it make more.",
            of_six!("coalesce(1).getNumPartitions") => "1";
        "def union(other: RDD[T]): RDD[T]" =>
            rust!(|cx, rdd: &Arc<Rdd>, other: &Arc<Rdd>| narrow::union(cx, cx.site(), &[rdd.clone(), other.clone()])?),
            "The partitions of both.", of_six!("union(rdd).count()") => "12";
        "def ++(other: RDD[T]): RDD[T] = union(other)" => Scala,
            "`union`.", of_six!("++(rdd).getNumPartitions") => "4";
        "def sortBy[K: ClassTag](f: T => K, ascending: Boolean = true, numPartitions: Int = getNumPartitions)
              (implicit ord: Ordering[K], ctag: ClassTag[K]): RDD[T] = keyBy(f).sortByKey(ascending, numPartitions)(ord).values" => Scala,
            "Sorts by a key. It runs a job at once, to sample the keys.",
            of_six!("sortBy(n => -n).take(2)") => "Array(6, 5)";
        "def groupBy[K: ClassTag](f: T => K): RDD[(K, Iterable[T])] = groupBy(f, Partitioner.defaultPartitioner(this))" => Scala,
            "Gathers the records that have the same key.",
            of_six!("groupBy(_ % 2).first()._2.toList") => "List(2, 4, 6)";
        "def groupBy[K: ClassTag](f: T => K, numPartitions: Int): RDD[(K, Iterable[T])] =
              groupBy(f, new HashPartitioner(numPartitions))" => Scala,
            "`groupBy`, into this many partitions.", of_six!("groupBy((n: Int) => n % 2, 3).getNumPartitions") => "3";
        "def groupBy[K: ClassTag](f: T => K, p: Partitioner): RDD[(K, Iterable[T])] = keyBy(f).groupByKey(p)" => Scala,
            "`groupBy`, placed by a partitioner.",
            of_six!("groupBy((n: Int) => n % 2, new org.apache.spark.HashPartitioner(3)).count()") => "2";
        "def intersection(other: RDD[T]): RDD[T] = marked.cogroup(other.marked).inBoth" => Scala,
            "The records that are in both, without repeats.",
            of_six!("intersection(rdd.map(_ + 5)).collect()") => "Array(6)";
        "def intersection(other: RDD[T], numPartitions: Int): RDD[T] =
              intersection(other, new HashPartitioner(numPartitions))" => Scala,
            "`intersection`, into this many partitions.", of_six!("intersection(rdd, 3).getNumPartitions") => "3";
        "def intersection(other: RDD[T], partitioner: Partitioner): RDD[T] =
              marked.cogroup(other.marked, partitioner).inBoth" => Scala,
            "`intersection`, placed by a partitioner.",
            of_six!("intersection(rdd, new org.apache.spark.HashPartitioner(3)).count()") => "6";
        "def subtract(other: RDD[T]): RDD[T] = subtract(other, ownPartitioner)" => Scala,
            "The records that are not in the other.", of_six!("subtract(rdd.map(_ + 1)).collect()") => "Array(1)";
        "def subtract(other: RDD[T], numPartitions: Int): RDD[T] =
              subtract(other, new HashPartitioner(numPartitions))" => Scala,
            "`subtract`, into this many partitions.", of_six!("subtract(rdd, 3).getNumPartitions") => "3";
        "def subtract(other: RDD[T], p: Partitioner): RDD[T] =
              marked.subtractByKey(other.marked, if (partitioner == Some(p)) p.ofPairs else p).keys" => Scala,
            "`subtract`, placed by a partitioner.",
            of_six!("subtract(rdd, new org.apache.spark.HashPartitioner(3)).count()") => "0";
        "def zipWithIndex(): RDD[(T, Long)] = indexed(start => numbering(start, 1L))" => Scala,
            "Pairs each record with its position. With several partitions it runs a job at once, to count them.",
            of_six!("zipWithIndex().collect().last") => "(6,5)";
        "def zipWithUniqueId(): RDD[(T, Long)] = {
              val step = getNumPartitions.toLong
              mapEach(partition => numbering(partition.toLong, step))
            }" => Scala,
            "Pairs each record with a number of its own, without running a job.",
            of_six!("zipWithUniqueId().values.collect()") => "Array(0, 2, 4, 1, 3, 5)";
        "def zipPartitions[B, V](rdd2: RDD[B], preservesPartitioning: Boolean = false)
              (f: (Iterator[T], Iterator[B]) => Iterator[V]): RDD[V] = zipped[V](f, preservesPartitioning, rdd2)" =>
            Scala,
            "Applies a function to each two partitions of the same number.",
            of_six!("zipPartitions(rdd)((a, b) => Iterator(a.sum + b.sum)).collect()") => "Array(12, 30)";
        "def zipPartitions[B, C, V](rdd2: RDD[B], rdd3: RDD[C], preservesPartitioning: Boolean = false)
              (f: (Iterator[T], Iterator[B], Iterator[C]) => Iterator[V]): RDD[V] =
              zipped[V](f, preservesPartitioning, rdd2, rdd3)" => Scala,
            "`zipPartitions` of three RDDs.",
            of_six!("zipPartitions(rdd, rdd)((a, b, c) => a ++ b ++ c).count()") => "18";
        "def zipPartitions[B, C, D, V](rdd2: RDD[B], rdd3: RDD[C], rdd4: RDD[D], preservesPartitioning: Boolean = false)
              (f: (Iterator[T], Iterator[B], Iterator[C], Iterator[D]) => Iterator[V]): RDD[V] =
              zipped[V](f, preservesPartitioning, rdd2, rdd3, rdd4)" => Scala,
            "`zipPartitions` of four RDDs.",
            of_six!("zipPartitions(rdd, rdd, rdd)((a, b, c, d) => a ++ b ++ c ++ d).count()") => "24";
        "private def mapInPlace[U](f: T => U): RDD[U]" =>
            rust!(|cx, rdd: &Arc<Rdd>, f: &Value| narrow::step(cx, cx.site(), rdd, Map, f, true)?);
        "private def crossed[U](other: RDD[U], pairing: T => U => (T, U)): RDD[(T, U)]" =>
            rust!(|cx, rdd: &Arc<Rdd>, other: &Arc<Rdd>, pairing: &Value| narrow::cartesian(cx, cx.site(), rdd, other, pairing)?);
        "private def cases[U](f: PartialFunction[T, U]): (T, Boolean) => Option[U]" =>
            rust!(|cx, _: &Value, f: &Value| partial::cases(f).unwrap_or_default());
        "private def mapEach[U](make: Int => T => U): RDD[U]" =>
            rust!(|cx, rdd: &Arc<Rdd>, make: &Value| narrow::map_each(cx, cx.site(), rdd, make)?);
        "private def indexed(numbering: Long => T => (T, Long)): RDD[(T, Long)]" =>
            rust!(|cx, rdd: &Arc<Rdd>, numbering: &Value| narrow::zip_with_index(cx, cx.site(), rdd, numbering)?);
        "private def folded[U](zero: U, op: (U, T) => U): RDD[U]" =>
            rust!(|cx, rdd: &Arc<Rdd>, zero: &Value, op: &Value| {
                narrow::one_record(cx, cx.site(), rdd, &[zero, op], |cx, records, own| {
                    Ok(records.fold(cx, Some(own[0].clone()), &own[1])?.unwrap_or_default())
                })?
            });
        "private def reduced(op: (T, T) => T): RDD[Option[T]]" =>
            rust!(|cx, rdd: &Arc<Rdd>, op: &Value| {
                narrow::one_record(cx, cx.site(), rdd, &[op], |cx, records, own| Ok(records.fold(cx, None, &own[0])?.into()))?
            });
        "private def zipped[V](f: Any, preservesPartitioning: Boolean, others: Any*): RDD[V]" =>
            rust!(|cx, rdd: &Arc<Rdd>, f: &Value, keeps: bool, others: &Value| {
                let (site, all) = (cx.site(), with_others(cx, rdd, others)?);
                narrow::zip_partitions(cx, site, &all, f, keeps)?
            });
        "private def marked: RDD[(T, Boolean)] = map(x => (x, true))" => Scala;
        "private def ownPartitioner: Partitioner = partitioner.getOrElse(new HashPartitioner(getNumPartitions))" => Scala;
        "private def numbering(first: Long, step: Long): T => (T, Long) = {
              var last = first - step
              x => { last += step; (x, last) }
            }" => Scala;
    },
    lacking: "barrier mapPartitionsWithEvaluator pipe withResources zipPartitionsWithEvaluator",
};

pub const COGROUPED: Members = Members {
    of: "RDD[(K, (Iterable[V], Iterable[W]))]",
    list: members! {
        "private def inBoth: RDD[K] = filter(p => p._2._1.nonEmpty && p._2._2.nonEmpty).keys" => Scala;
    },
    lacking: "",
};
