import org.apache.spark.api.java.{JavaRDD, JavaSparkContext}

/** For python.py: numbers as text, counted in a new accumulator of this name. */
object Counting {
  def lines(context: JavaSparkContext, name: String, size: Int, partitions: Int): JavaRDD[String] = {
    val seen = context.sc.longAccumulator(name)
    context.sc.parallelize(1 to size, partitions).map { n => seen.add(1); n.toString }.toJavaRDD()
  }
}
