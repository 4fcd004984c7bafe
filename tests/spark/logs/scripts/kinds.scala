// What is harder to infer from a log: other kinds of accumulator, the driver's doings, and lineages that fork.
import org.apache.spark.util.AccumulatorV2

class Fold[T](zero: T, plus: (T, T) => T) extends AccumulatorV2[T, T] {
  var value = zero
  def isZero = value == zero
  def copy() = { val other = new Fold(zero, plus); other.value = value; other }
  def reset() = value = zero
  def add(more: T) = value = plus(value, more)
  def merge(other: AccumulatorV2[T, T]) = add(other.value)
}
def numbers = sc.parallelize(1 to 8, 2)

val (halves, words) = (sc.doubleAccumulator("double"), sc.collectionAccumulator[String]("collection"))
val (stars, highest) = (new Fold[String]("", _ + _), new Fold[Int](0, _ max _))
sc.register(stars, "custom")
sc.register(highest, "maximum")
val all = numbers.map { n => halves.add(0.5); if (n % 4 == 0) words.add("w"); stars.add("*"); highest.add(n); n }
all.count()
all.count()

val afresh = sc.longAccumulator("reset_between")
val again = numbers.map { n => afresh.add(1); n }
again.count()
afresh.reset()
again.count()

val topped = sc.longAccumulator("driver_adds")
val more = numbers.map { n => topped.add(1); n }
topped.add(100)
more.count()
topped.add(1000)
more.count()

val printed = sc.longAccumulator("count_then_foreach")
val shown = numbers.map { n => printed.add(1); n }
shown.count()
shown.foreach(_ => ())

val peeked = sc.longAccumulator("take_then_count")
val glanced = numbers.map { n => peeked.add(1); n }
glanced.take(2)
glanced.count()

val drained = sc.longAccumulator("take_everything")
numbers.map { n => drained.add(1); n }.take(100)

val siblings = sc.longAccumulator("two_children")
val parent = numbers.map(_ + 1)
parent.count()
parent.map { n => siblings.add(1); n }.count()
parent.filter { n => siblings.add(1); true }.count()

val doubled = sc.longAccumulator("self_union")
val half = numbers.map { n => doubled.add(1); n }
half.union(half).count()

val gathered = sc.longAccumulator("coalesced")
val spread = numbers.map { n => gathered.add(1); n }
spread.count()
spread.coalesce(1).count()

val joined = sc.longAccumulator("two_shuffles")
val pairs = numbers.map { n => joined.add(1); (n % 2, n) }
pairs.reduceByKey(_ + _).join(pairs.groupByKey()).count()

val rare = sc.longAccumulator("one_partition_adds")
numbers.filter { n => if (n == 1) rare.add(1); true }.count()

numbers.saveAsTextFile("out/numbers")
val dropped = sc.longAccumulator("unpersisted_file")
val lines = sc.textFile("out/numbers").map { line => dropped.add(1); line }.cache()
lines.count()
lines.map(_.length).count()
lines.unpersist(blocking = true)
lines.count()

val indexed = sc.longAccumulator("zip_with_index")
numbers.map { n => indexed.add(1); n }.zipWithIndex().count()

val rows = sc.longAccumulator("dataset")
spark.range(0, 8, 1, 2).map { n => rows.add(1); n.toLong }.groupBy($"value" % 2).count().collect()
