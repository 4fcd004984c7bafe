//! Work that is larger than the memory budget, and files that go wrong.

use tempfile::tempdir;

use crate::binary::{Run, sprk};

fn within(budget: &str, script: &str) -> Run {
    sprk(tempdir().unwrap().path(), &["run", "--master", "local[2]", "--driver-memory", budget, "-e", script], "")
}

/// Each line compares an RDD's answer with that of the collections on the driver.
fn assert_all_true(script: &str, lines: usize) {
    // Four mebibytes leave a task 256 KiB, a tenth of one partition here.
    for budget in ["4m", "1g"] {
        let run = within(budget, script);
        assert_eq!((run.out.as_str(), run.err.as_str()), ("true\n".repeat(lines).as_str(), ""), "within {budget}");
    }
}

const PAIRS: &str = r#"
def pair(n: Int) = (n * 7919 % 10007, n)
def named(n: Int) = ("a key that is too long to be inline " + n % 997, List(n))
val pairs = sc.parallelize(1 to 120000, 3).map(pair)
val texts = sc.parallelize(1 to 12000, 3).map(named)
def digest[T](all: Iterable[T]) = all.map(_.hashCode.toLong).sum
def digested[T](all: org.apache.spark.rdd.RDD[T]) = all.map(_.hashCode.toLong).fold(0L)(_ + _)
"#;

#[test]
fn sorting_is_stable_on_disk_even_when_one_key_fills_a_partition() {
    let script = "
def inOrder[T](all: Iterator[T]) = all.foldLeft(0L)((sum, next) => sum * 31 + next.hashCode)
def sorted[T](all: org.apache.spark.rdd.RDD[T]) = all.coalesce(1).mapPartitions(it => Iterator(inOrder(it))).first()
val wanted = inOrder(texts.collect().sortBy(_._1).iterator)
println(sorted(texts.sortByKey(true, 1)) == wanted)
println(sorted(pairs.keys.sortBy(n => n, false, 2)) == inOrder(pairs.keys.collect().sorted.reverseIterator))
val numbers = sc.parallelize(1 to 120000, 3)
println(sorted(numbers.sortBy(_ % 2, true, 1)) == inOrder((2 to 120000 by 2).iterator ++ (1 to 120000 by 2)))";
    assert_all_true(&format!("{PAIRS}{script}"), 3);
}

#[test]
fn grouping_combining_and_joining_give_the_same_on_disk() {
    let script = "
def total = (1 to 120000).iterator.map(n => pair(n)._1.toLong * n).sum
println(pairs.groupByKey(1).map { case (k, all) => all.map(k.toLong * _).sum }.reduce(_ + _) == total)
println(pairs.groupByKey(2).filter { case (_, all) => all.toList == all.toList.sorted }.count() == 10007)
println(pairs.map(_.swap).union(pairs.map(_.swap)).reduceByKey(_ + _, 1).map(p => p._1.toLong * p._2).reduce(_ + _) == 2 * total)
println(digested(texts.reduceByKey(_ ++ _, 1)) == digest(texts.collect().groupMapReduce(_._1)(_._2)(_ ++ _).toList))
val few = sc.parallelize(5000 until 15000, 2).keyBy(n => n)
val matched = pairs.filter(_._1 >= 5000).count()
println(pairs.join(few, 1).filter { case (k, (n, m)) => k == m && pair(n)._1 == k }.count() == matched)
println(pairs.fullOuterJoin(few, 2).count() == 120000 + 15000 - 10007)
println(pairs.subtractByKey(few, 1).count() == 120000 - matched)
println(pairs.cogroup(few, 1).values.map(p => p._1.size + p._2.size).reduce(_ + _) == 130000)";
    assert_all_true(&format!("{PAIRS}{script}"), 8);
}

#[test]
fn a_cache_that_does_not_fit_is_recomputed_unless_it_may_use_the_disk() {
    let script = |level: &str| {
        format!(
            r#"val seen = sc.longAccumulator("seen")
            val rows = sc.range(0, 400000, 1, 4).map {{ n => seen.add(1); n }}
            rows.persist(org.apache.spark.storage.StorageLevel.{level})
            println(s"${{rows.count()}} ${{rows.max()}} ${{seen.value}}")"#
        )
    };
    // Two of the four partitions fit in the half of the budget that the cache has.
    let dropped = within("4m", &script("MEMORY_ONLY"));
    assert_eq!(dropped.out, "400000 399999 600000\n");
    assert!(dropped.err.contains("counted once it is 400000"), "{}", dropped.err);
    assert_eq!(within("4m", &script("MEMORY_AND_DISK")).out, "400000 399999 400000\n");
}

#[test]
fn the_cache_pushes_out_what_was_used_longest_ago() {
    let script = "
        val Seq(a, b, c) = Seq.fill(3)(sc.longAccumulator)
        val Seq(x, y, z) = Seq(a, b, c).map(seen => sc.range(0, 100000, 1, 1).map { n => seen.add(1); n }.cache())
        Seq(x, y, x, z, x, y).foreach(_.count())
        println(Seq(a, b, c).map(_.value / 100000))";
    assert_eq!(within("4m", script).out, "List(1, 2, 1)\n");
}

#[test]
fn what_outgrows_the_budget_is_named() {
    let cases = [
        ("sc.range(0, 9000000, 1, 90).collect()", "the result of `collect`"),
        ("sc.range(0, 2000000000L).map(_.toString * 9).collect()", "the result of `collect`"),
        ("sc.range(0, 2000000000L).take(2000000000)", "the result of `take`"),
        ("sc.range(0, 9000000, 1, 1).filter(_ >= 0).glom().count()", "a partition that is held whole"),
        ("new Array[Long](9000000)", "an array of 9000000 elements"),
        ("Iterator.from(0).toList", "collection"),
        (
            "val all = sc.collectionAccumulator[Long]; sc.range(0, 9000000, 1, 90).foreach(all.add(_))",
            "a collection accumulator",
        ),
    ];
    let endless = cfg!(target_os = "linux")
        .then_some(("var all = List[Any](); while (true) all ::= new Array[Long](99)", "data"));
    for (script, what) in cases.into_iter().chain(endless) {
        let run = within("16m", script);
        assert!(
            run.status == 1 && run.err.contains("OutOfMemoryError") && run.err.contains(what),
            "{script}: {}",
            run.err
        );
    }
}

#[test]
fn many_partitions_and_many_paths_cost_no_more_than_their_number() {
    let script = "
        println(sc.parallelize(1 to 10, 20000).repartition(20000).count())
        var twice = sc.parallelize(1 to 10, 2)
        for (_ <- 1 to 40) twice = twice.zip(twice).map(_._1).cache()
        println(twice.coalesce(1).count())
        twice.repartition(Int.MaxValue)";
    let run = within("1g", script);
    assert_eq!((run.status, run.out.as_str()), (1, "10\n10\n"));
    assert!(run.err.contains("1000000 partitions"), "{}", run.err);
}

#[test]
fn a_lineage_has_a_limit_that_a_checkpoint_resets() {
    let script = "
        var rdd = sc.parallelize(1 to 10)
        for (_ <- 1 to 1000) rdd = rdd.map(_ + 1)
        rdd.checkpoint()
        rdd = rdd.map(_ + 1)
        rdd.count()
        for (_ <- 1 to 14990) rdd = rdd.map(_ + 1)
        println(rdd.first())
        for (_ <- 1 to 10) rdd = rdd.map(_ + 1)";
    let run = within("1g", script);
    assert_eq!((run.status, run.out.as_str()), (1, "15992\n"), "{}", run.err);
    assert!(run.err.contains("a lineage 15000 RDDs deep"), "{}", run.err);
}

#[test]
fn a_number_that_would_take_minutes_is_refused() {
    for script in ["BigInt(2).pow(2000000000)", "BigInt(1) << 40000000", r#"BigDecimal("1e90000000").toBigInt"#] {
        let run = within("1g", script);
        assert!(run.status == 1 && run.err.contains("ten million digits"), "{script}: {}", run.err);
    }
}

#[test]
fn a_directory_that_cannot_take_temporary_files_is_named() {
    let script = "sc.range(0, 400000).repartition(2).count()";
    let arguments = ["run", "--driver-memory", "4m", "--conf", "spark.local.dir=missing", "-e", script];
    let run = sprk(tempdir().unwrap().path(), &arguments, "");
    assert!(run.status == 1 && run.err.contains("a temporary file in missing cannot be used"), "{}", run.err);
}

#[test]
fn maps_sets_and_big_numbers_come_back_from_disk_as_they_were() {
    let script = r#"
import scala.collection.{immutable, mutable}
case class Key(n: Int)
def make(n: Int): Seq[Any] = {
  val (keys, java8) = (0 to n % 30, new java.util.HashMap[Int, String])
  keys.take(11).foreach(k => java8.put(k * 99, "v" + k))
  val shrunk = mutable.Set(0 to 99: _*).filterInPlace(_ % 37 == n % 37)
  Seq(keys.map(k => Key(k) -> Set(k, n)).toMap, keys.toSet, java8, shrunk, mutable.LinkedHashMap(n -> 1, -n -> 2),
    immutable.TreeSet(keys: _*)(Ordering[Int].reverse) + 7, immutable.ListMap(2 -> n, 1 -> n), Map(1 -> n).keySet,
    BigInt(-n).pow(n % 30), new java.math.BigInteger("" + n), BigDecimal(n) / 7, new java.math.BigDecimal(n + ".50"))
}
def stored[T](all: org.apache.spark.rdd.RDD[T]) = all.persist(org.apache.spark.storage.StorageLevel.DISK_ONLY)
val back = stored(sc.parallelize(0 until 300, 2).map(n => (n, make(n))))
println(back.count() == back.filter { case (n, all) => all == make(n) && all.toString == make(n).toString }.count())
println(stored(sc.makeRDD(1 to 9).map(n => Map(n -> 1).withDefault(_ * n))).map(_(10)).sum() == 450)
println(stored(sc.makeRDD(Seq(BigDecimal(1)))).map(_ / 3).first() == BigDecimal(1) / 3)"#;
    assert_all_true(script, 3);
}

#[test]
#[cfg(target_os = "linux")]
fn records_of_maps_and_big_numbers_may_outgrow_the_budget() {
    // Held in memory, they would take the process past its limit.
    let script = "
        val rows = sc.parallelize(1 to 3000, 30).map(n => Map(n -> Set(BigInt(n) << 800000)))
        println(rows.repartition(4).map(_.values.head.head >> 800000).reduce(_ + _))";
    let run = within("8m", script);
    assert_eq!(run.out, "4501500\n", "{}", run.err);
}

#[test]
fn large_mutable_records_are_not_kept_once_they_are_on_disk() {
    let script = "
case class Block(data: Array[Double])
def blocks = sc.parallelize(1 to 400, 1).map(i => (i, new Array[Double](125000)))
println(blocks.partitionBy(new org.apache.spark.HashPartitioner(2)).count())
println(blocks.mapValues(Block(_)).partitionBy(new org.apache.spark.HashPartitioner(2)).count())
println(blocks.mapValues(Block(_)).persist(org.apache.spark.storage.StorageLevel.DISK_ONLY).count())";
    let run = within("64m", script);
    assert_eq!((run.out.as_str(), run.err.as_str()), ("400\n400\n400\n", ""));
}
