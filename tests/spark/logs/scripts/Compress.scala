package org.apache.spark

import java.nio.file.{Files, Paths}
import java.util.regex.Pattern

/** Compress IN OUT...: copies a log without the details of the machine, in the codec that each name ends with. */
object Compress {
  private val folders = Seq("user.dir", "user.home", "java.io.tmpdir").map(sys.props).map(Pattern.quote).mkString("|")

  def main(files: Array[String]): Unit = for (target <- files.tail) {
    val codec = io.CompressionCodec.createCodec(new SparkConf, target.split('.').last)
    val output = codec.compressedContinuousOutputStream(Files.newOutputStream(Paths.get(target)))
    for (line <- Files.readString(Paths.get(files.head)).linesIterator if !line.contains("EnvironmentUpdate")) {
      val scrubbed = line.replaceAll(folders, "").replaceAll("\"User\":\"[^\"]*", "\"User\":\"user")
      output.write((scrubbed + "\n").getBytes("UTF-8"))
      if (line.contains("SparkListenerJobEnd")) output.flush()
    }
    output.close()
  }
}
