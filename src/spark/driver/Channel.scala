package org.apache.spark.sprk

import java.io.{BufferedReader, FileDescriptor, FileOutputStream, InputStreamReader, OutputStream, PrintStream}
import java.nio.charset.StandardCharsets.UTF_8

import com.fasterxml.jackson.databind.{JsonNode, ObjectMapper}
import com.fasterxml.jackson.module.scala.DefaultScalaModule
import org.apache.spark.SparkFirehoseListener
import org.apache.spark.scheduler._
import org.apache.spark.util.JsonProtocol

/** The line to sprk: requests on standard input, and replies on standard output. See protocol.rs. */
object Channel {
  private val json = new ObjectMapper().registerModule(DefaultScalaModule)
  private val requests = new BufferedReader(new InputStreamReader(System.in, UTF_8))
  private val replies = new FileOutputStream(FileDescriptor.out)

  /** `None` once sprk has gone. */
  def receive(): Option[JsonNode] = Option(requests.readLine()).map(json.readTree)

  def reply(kind: String, content: Any): Unit = send("@reply", json.writeValueAsString(Map(kind -> content)))

  /** The JVM writes to the same stream, and may have left a line open. */
  def send(mark: String, text: String): Unit = synchronized {
    try replies.write(s"\n$mark $text\n".getBytes(UTF_8))
    catch { case _: java.io.IOException => () }
  }

  /** Makes all that the program prints into replies. */
  def captureStreams(): Unit = {
    System.setIn(new java.io.ByteArrayInputStream(Array.emptyByteArray))
    System.setOut(new PrintStream(new Printed("Out"), true, "UTF-8"))
    System.setErr(new PrintStream(new Printed("Err"), true, "UTF-8"))
    redirectConsole("outVar", System.out)
    redirectConsole("errVar", System.err)
  }

  /** `Console.withOut` would miss the threads that are already running. */
  private def redirectConsole(name: String, stream: PrintStream): Unit = {
    def field(owner: AnyRef, name: String) = {
      val field = owner.getClass.getDeclaredFields.filter(_.getName.endsWith(name)).head
      field.setAccessible(true)
      field
    }
    val variable = field(Console, name).get(Console)
    field(variable, "tl").set(variable, new InheritableThreadLocal[PrintStream] { override def initialValue = stream })
  }

  private class Printed(kind: String) extends OutputStream {
    private val decoder = UTF_8.newDecoder.onMalformedInput(java.nio.charset.CodingErrorAction.REPLACE)

    /** The start of a character whose other bytes are still to come. */
    private var rest = Array.emptyByteArray

    override def write(byte: Int): Unit = write(Array(byte.toByte), 0, 1)

    override def write(bytes: Array[Byte], start: Int, length: Int): Unit = synchronized {
      val input = java.nio.ByteBuffer.wrap(rest ++ java.util.Arrays.copyOfRange(bytes, start, start + length))
      val text = java.nio.CharBuffer.allocate(input.remaining)
      decoder.decode(input, text, false)
      rest = input.array.takeRight(input.remaining)
      reply(kind, new String(text.array, 0, text.position()))
    }
  }
}

/** Sends sprk the lines that an event log would have, so that the program's own log is left as it is set. */
class Forwarder extends SparkFirehoseListener {
  override def onEvent(event: SparkListenerEvent): Unit = event match {
    case _: SparkListenerJobStart | _: SparkListenerJobEnd | _: SparkListenerStageSubmitted |
        _: SparkListenerStageCompleted | _: SparkListenerTaskEnd | _: SparkListenerUnpersistRDD |
        _: SparkListenerExecutorRemoved | _: SparkListenerApplicationStart | _: SparkListenerApplicationEnd =>
      Channel.send("@event", JsonProtocol.sparkEventToJsonString(event))
    case _ => ()
  }
}
