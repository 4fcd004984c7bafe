"""A PySpark application. Its own accumulator has no name, so the named ones are added to by Counting.scala."""

from pyspark import RDD, SparkContext
from pyspark.serializers import UTF8Deserializer

sc = SparkContext(appName="python")


def counted(name, size, partitions=2):
    return RDD(sc._jvm.Counting.lines(sc._jsc, name, size, partitions), sc, UTF8Deserializer())


plain = counted("two_actions", 10).map(int)
plain.count()
plain.filter(lambda n: n > 4).collect()

kept = counted("cured_by_cache", 10).map(int).cache()
kept.count()
kept.filter(lambda n: n > 4).collect()

totals = counted("before_shuffle", 12).map(lambda n: (int(n) % 3, 1)).reduceByKey(lambda a, b: a + b)
totals.count()
totals.collect()

sc.setCheckpointDir("out/checkpoints")
saved = counted("checkpoint_no_cache", 8).map(int)
saved.checkpoint()
saved.count()
saved.collect()

counted("sort_sampling", 6).sortBy(lambda n: -int(n)).collect()
counted("take_partial", 20, 4).take(3)

unnamed = sc.accumulator(0)
sc.parallelize(range(4), 2).foreach(unnamed.add)
