package org.apache.spark.sprk

import java.io.{File, PrintWriter, StringWriter}
import java.nio.charset.StandardCharsets.UTF_8

import scala.tools.nsc.interpreter.Results

/** Runs code statement by statement, in the interpreter that spark-shell uses. */
class Interpreter(classes: File) {
  private val Cause = """(?m)^Caused by: (.*)""".r
  private val Rebinding = """(?s)(va[lr] (.+?) = )\2(\..*)""".r
  private val Rejection = """(?m)^(.+:\d+: |\s*|On line \d+: )error: """.r
  private val Trace = """(?m)^\s+(at |\.\.\. \d+ )""".r

  private val replies = new StringWriter
  private val parser = new Compiler(classes)
  private val repl = {
    sys.props("scala.color") = "false"
    val settings = Compiler.settings("-Yrepl-class-based", "-Yrepl-outdir", classes.getPath)
    settings.embeddedDefaults(Thread.currentThread.getContextClassLoader.getParent)
    Repl(settings, new PrintWriter(replies))
  }
  private lazy val prelude = {
    repl.interpret("@transient val sc = org.apache.spark.sprk.Prelude.context")
    repl.interpret(Prelude.Imports)
  }

  def prepare(): Unit = prelude

  def run(name: String, text: String, rebinds: Boolean, arguments: Option[Seq[String]]): Any = {
    parser.statements(name, text).left.map(Ending.rejected).map { statements =>
      // A class and its companion must be entered together.
      val names = statements.map(_.trees.collect { case definition: parser.global.ImplDef => definition.name.toString })
      val isApart = (Nil :: names).zip(names).map { case (before, own) => own.isEmpty || own != before }
      val starts = statements.map(_.start).zip(isApart).collect { case (start, true) => start }
      val endings = starts.zip(starts.drop(1) :+ text.length).iterator.map { case (start, end) =>
        val statement = text.substring(start, end)
        val ending = interpret(name, text.take(start).count(_ == '\n') + 1, if (rebinds) rebound(statement) else statement)
        val Seq(from, to) = Seq(text.take(start), statement.trim).map(_.getBytes(UTF_8).length).scanLeft(0)(_ + _).tail
        if (ending == Ending.Done) {
          Driver.awaitEvents()
          Channel.reply("Finished", Map("start" -> from, "end" -> to, "echo" -> replies.toString))
        }
        ending
      }
      val call = arguments.flatMap(parser.mainCall(statements.flatMap(_.trees), _))
      (endings ++ call.iterator.map(interpret(name, 1, _))).find(_ != Ending.Done).getOrElse(Ending.Done)
    }.merge
  }

  def typeOf(expression: String): Any = {
    prelude
    replies.getBuffer.setLength(0)
    val found = repl.typeOfExpression(expression, false)
    if (found == repl.global.NoType) return Ending.rejected(Seq(Fault(0, 0, complaint)))
    println(repl.global.exitingTyper(found.toString).replaceAll("""(\$line\d+\.)?\$read\.|\$iw\.|INSTANCE\.""", ""))
    Ending.Done
  }

  /** In `val rows = rows.map(f)`, makes the right side mean the earlier `rows`. */
  private def rebound(statement: String): String = statement match {
    case Rebinding(head, name, chain) =>
      repl.interpret(s"val $$earlier = $name")
      s"$head$$earlier$chain"
    case other => other
  }

  private def interpret(name: String, line: Int, statement: String): Any = {
    replies.getBuffer.setLength(0)
    // The label and the empty lines make errors and call sites read FILE:LINE.
    val result = repl.withLabel(new File(name).getName)(repl.interpret("\n" * (line - 1) + statement))
    if (result == Results.Success) {
      Ending.Done
    } else if (Rejection.findFirstIn(replies.toString).nonEmpty || result == Results.Incomplete) {
      Ending.rejected(Seq(Fault(line, 0, complaint)))
    } else {
      val report = replies.toString
      val first = Trace.findFirstMatchIn(report).fold(report)(_.before.toString).trim
      Ending.failed(first +: Cause.findAllMatchIn(report).map(_.group(1)).toSeq.distinct, Seq(line))
    }
  }

  /** The compiler's first error, without its quotation of the code. */
  private def complaint: String = {
    val lines = replies.toString.linesIterator.dropWhile(!_.contains("error: ")).toList
    val message = lines.drop(1).zip(lines.drop(2) :+ "").takeWhile(_._2.trim != "^").map(_._1).filter(_.trim != "^")
    (lines.take(1).map(_.split("error: ", 2)(1)) ++ message).mkString("\n").trim
  }
}
