package org.apache.spark.sprk

import java.io.PrintWriter

import scala.tools.nsc.Settings
import scala.tools.nsc.interpreter.IMain
import scala.tools.nsc.interpreter.shell.{ReplReporterImpl, ShellConfig}

object Repl {
  def apply(settings: Settings, replies: PrintWriter): IMain =
    new IMain(settings, new ReplReporterImpl(ShellConfig(settings), settings, replies))
}
