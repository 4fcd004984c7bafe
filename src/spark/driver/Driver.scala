package org.apache.spark.sprk

import java.io.File
import java.net.URLClassLoader
import java.util.concurrent.LinkedBlockingQueue

import scala.util.Try

import com.fasterxml.jackson.databind.JsonNode
import org.apache.spark.internal.Logging
import org.apache.spark.sql.SparkSession
import org.apache.spark.util.{ShutdownHookManager, Utils}
import org.apache.spark.{SparkConf, SparkContext}

/** What sprk submits to Spark: it runs the code that sprk sends, and ends when sprk does. */
object Driver extends Logging {
  /** The compiler recurses over the whole of a script. */
  private val StackSize = 64L << 20

  private val requests = new LinkedBlockingQueue[JsonNode]
  private var scratch: File = _
  private var worker: Thread = _

  /** How often the request that sprk waits for has been cancelled, and whether its code has begun to run. */
  private var cancels = 0
  private var isRunning = false

  private def classes = new File(scratch, "classes")
  private lazy val interpreter = new Interpreter(classes)

  /** The argument is a private folder. */
  def main(arguments: Array[String]): Unit = {
    scratch = new File(arguments(0))
    classes.mkdir()
    ShutdownHookManager.addShutdownHook(ShutdownHookManager.TEMP_DIR_SHUTDOWN_PRIORITY) { () =>
      Channel.reply("Exiting", null)
      Utils.deleteRecursively(scratch)
    }
    // The log keeps the streams that it finds now.
    initializeLogIfNecessary(isInterpreter = true, silent = true)
    Channel.captureStreams()
    worker = new Thread(null, () => work(), "driver", StackSize)
    // Every thread of Spark's inherits this loader, and needs it to read the results of tasks.
    worker.setContextClassLoader(new URLClassLoader(Array(classes.toURI.toURL), Utils.getContextOrSparkClassLoader))
    worker.start()
    Iterator.continually(Channel.receive()).takeWhile(_.nonEmpty).flatten.foreach { request =>
      if (request.get("do").asText == "Cancel") cancel() else submit(request)
    }
    sys.exit(0)
  }

  lazy val context: SparkContext = {
    // As properties, these also reach any context that the program makes later.
    val settings = sys.props
    settings("spark.repl.class.outputDir") = classes.getPath
    val listeners = settings.get("spark.extraListeners").filter(_.trim.nonEmpty).toSeq :+ classOf[Forwarder].getName
    settings("spark.extraListeners") = listeners.mkString(",")
    if (settings.get("spark.app.name").contains(getClass.getName.stripSuffix("$"))) {
      settings("spark.app.name") = "Spark shell"
    }
    if (isOnOneMachine) settings.getOrElseUpdate("spark.ui.enabled", "false")
    if (Utils.classIsLoadable("org.apache.hadoop.hive.conf.HiveConf")) {
      settings.getOrElseUpdate("spark.sql.catalogImplementation", "hive")
    }
    try SparkContext.getOrCreate(new SparkConf)
    catch {
      case failure: Exception =>
        Channel.reply("Unstarted", Utils.exceptionString(failure).linesIterator.next())
        sys.exit(1)
    }
  }

  /** Stands where a script has a `:` command, which sprk carries out. */
  def command(index: Int): Unit = {
    awaitEvents()
    Channel.reply("Command", index)
    requests.take()
  }

  private def isOnOneMachine = sys.props.get("spark.master").forall(_.startsWith("local"))

  private def work(): Unit = try {
    while (true) {
      val request = requests.take()
      val ending =
        try carryOut(request)
        catch { case thrown: Throwable => Ending.thrown(thrown, request.path("name").asText) }
      awaitEvents()
      if (request.get("do").asText != "Warm") Channel.reply("Ended", if (synchronized(cancels > 0)) "Interrupted" else ending)
    }
  } finally sys.exit(1)

  private def carryOut(request: JsonNode): Any = {
    val Seq(name, text) = Seq("name", "text").map(request.path(_).asText)
    val arguments = Option(request.get("arguments")).filter(_.isArray).map { all =>
      (0 until all.size).map(all.get(_).asText)
    }
    def prepare(): Unit = if (request.path("checkpoints").asBoolean && isOnOneMachine && context.getCheckpointDir.isEmpty) {
      context.setCheckpointDir(new File(scratch, "checkpoints").toURI.toString)
    }
    request.get("do").asText match {
      case "Script" =>
        // On a cluster, a script that does not compile should not wait for resources, or take any.
        if (isOnOneMachine) startContext()
        new Compiler(classes).compile(name, text, arguments).left.map(Ending.rejected).map { run =>
          context
          prepare()
          cancellable { run(); Ending.Done }
        }.merge
      case "Statements" =>
        context
        prepare()
        interpreter.prepare()
        cancellable(interpreter.run(name, text, request.get("rebinds").asBoolean, arguments))
      case "Type" => interpreter.typeOf(text)
      case "Warm" =>
        startContext()
        interpreter.prepare()
    }
  }

  private def submit(request: JsonNode): Unit = {
    if (request.get("do").asText != "Resume") synchronized { cancels = 0 }
    requests.put(request)
  }

  /** Only the program's code is interrupted, never the start of the context or of the interpreter. */
  private def cancellable(code: => Any): Any =
    try if (synchronized { isRunning = cancels == 0; isRunning }) code
    finally synchronized { isRunning = false; Thread.interrupted() }

  private def startContext(): Unit = new Thread(() => { context; () }, "context").start()

  def awaitEvents(): Unit = SparkContext.getActive.foreach(active => Try(active.listenerBus.waitUntilEmpty()))

  /** Code that neither waits nor runs a job takes no notice of the first cancel. */
  private def cancel(): Unit = synchronized {
    cancels += 1
    if (isRunning && cancels == 1) {
      SparkContext.getActive.foreach(active => Try(active.cancelAllJobs()))
      worker.interrupt()
    } else if (cancels > 1 && !(isRunning && Try(classOf[Thread].getMethod("stop").invoke(worker)).isSuccess)) {
      new Thread(() => sys.exit(130)).start()
    }
  }
}

/** The names that spark-shell defines. */
object Prelude {
  def context: SparkContext = Driver.context
  lazy val spark: SparkSession = SparkSession.builder().sparkContext(context).getOrCreate()

  val Imports: String =
    "import org.apache.spark.SparkContext._, org.apache.spark.sprk.Prelude.spark, spark.implicits._, spark.sql, " +
      "org.apache.spark.sql.functions._"
}

/** A mistake in the code. The line and the column count from 1, and are 0 where it has no place. */
case class Fault(line: Int, column: Int, message: String)

/** How a request ended, as protocol.rs reads it. */
object Ending {
  val Done = "Done"
  private val MaxCauses = 8

  def rejected(faults: Seq[Fault]): Any = Map("Rejected" -> faults)

  /** The causes come outermost first, and the lines innermost first. */
  def failed(causes: Seq[String], lines: Seq[Int]): Any = Map("Failed" -> Map("causes" -> causes, "lines" -> lines))

  def thrown(thrown: Throwable, name: String): Any = {
    val chain = Iterator.iterate(thrown)(_.getCause).takeWhile(_ != null).take(MaxCauses).toList
    val file = new File(name).getName
    val lines = chain.reverse.flatMap(_.getStackTrace.find(_.getFileName == file)).map(_.getLineNumber)
    failed(chain.map(cause => Try(cause.toString).getOrElse(cause.getClass.getName)), lines)
  }
}
