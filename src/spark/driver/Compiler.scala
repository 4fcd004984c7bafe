package org.apache.spark.sprk

import java.io.File
import java.lang.reflect.InvocationTargetException
import java.net.URLClassLoader

import scala.collection.mutable
import scala.reflect.internal.util.BatchSourceFile
import scala.tools.nsc.reporters.StoreReporter
import scala.tools.nsc.{Global, Settings}

object Compiler {
  /** It sees Spark, and the jars that `--jars` and `--packages` added. */
  def settings(options: String*): Settings = {
    val loaders = Iterator.iterate(Thread.currentThread.getContextClassLoader)(_.getParent).takeWhile(_ != null)
    val urls = loaders.collect { case loader: URLClassLoader => loader.getURLs }.flatMap(_.iterator)
    val jars = urls.filter(_.getProtocol == "file").map(url => new File(url.toURI)).filter(_.isFile)
    val settings = new Settings
    settings.processArguments(List("-usejavacp", "-nowarn") ++ options, true)
    settings.classpath.value = jars.mkString(File.pathSeparator)
    settings
  }
}

/** Compiles a script whole, to the folder from which Spark serves classes to its executors. */
class Compiler(classes: File) {
  private val reporter = new StoreReporter
  val global = new Global(Compiler.settings("-d", classes.getPath), reporter)
  import global._

  private val run = new Run

  /** The trees of one statement, and its offset. `val (a, b) = pair` has several. */
  case class Statement(start: Int, trees: List[Tree])

  def compile(name: String, text: String, arguments: Option[Seq[String]]): Either[Seq[Fault], () => Unit] = {
    val unit = unitOf(name, text)
    parse(unit).flatMap { statements =>
      val trees = statements.flatMap(_.trees)
      val call = arguments.flatMap(mainCall(trees, _)).toList.flatMap(own)
      unit.body = atPos(unit.position(0).focus)(new Layout[global.type](global).program(trees ++ call, own))
      run.compileUnits(List(unit), run.parserPhase)
      unlessFaulty { () =>
        val script = Thread.currentThread.getContextClassLoader.loadClass(Layout.Script)
        try script.getMethod(Layout.Run).invoke(null)
        catch { case wrapped: InvocationTargetException => throw wrapped.getCause }
        ()
      }
    }
  }

  def statements(name: String, text: String): Either[Seq[Fault], List[Statement]] = parse(unitOf(name, text))

  /** The code that starts the first `def main` or `extends App`, unless the script starts it itself. */
  def mainCall(trees: List[Tree], arguments: Seq[String]): Option[String] = {
    val owner = trees.collectFirst { case owner: ImplDef if new Layout[global.type](global).isProgram(owner) => owner }
    def isCalled(owner: ImplDef) = trees.filterNot(_.isInstanceOf[ImplDef]).exists(_.exists {
      case reference: RefTree => reference.name.toString == "main"
      case _ => false
    })
    owner.filterNot(isCalled).map { owner =>
      val receiver = if (owner.isInstanceOf[ModuleDef]) s"`${owner.name.decoded}`" else s"new `${owner.name.decoded}`()"
      s"$receiver.main(Array[String](${arguments.map(Constant(_).escapedStringValue).mkString(", ")}))"
    }
  }

  private def unitOf(name: String, text: String) = new CompilationUnit(new BatchSourceFile(new File(name).getName, text))

  private def parse(unit: CompilationUnit): Either[Seq[Fault], List[Statement]] = {
    reporter.reset()
    val found = mutable.ListBuffer.empty[Statement]
    newUnitParser(unit).parseRule { parser =>
      parser.statSeq {
        case token if parser.templateStat.isDefinedAt(token) =>
          found += Statement(parser.in.offset, parser.templateStat(token))
          Nil
      }
    }
    unlessFaulty(found.toList)
  }

  /** Code of ours, which has no place in the script. */
  private def own(code: String): List[Tree] = {
    val trees = newUnitParser(code).parseStats()
    trees.foreach(_.foreach(tree => if (tree.canHaveAttrs) tree.setPos(NoPosition)))
    trees
  }

  private def unlessFaulty[T](result: => T): Either[Seq[Fault], T] = {
    val faults = reporter.infos.toList.filter(_.severity == reporter.ERROR).map { info =>
      if (!info.pos.isDefined) Fault(0, 0, info.msg)
      else Fault(info.pos.line, info.pos.point - info.pos.source.lineToOffset(info.pos.line - 1) + 1, info.msg)
    }
    if (faults.isEmpty) Right(result) else Left(faults)
  }
}
