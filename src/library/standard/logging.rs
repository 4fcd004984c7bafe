//! The loggers of log4j and SLF4J. Warnings and errors go to standard error, as they do in spark-shell.

use super::table;
use crate::library::Body::Scala;
use crate::library::Runtime::Erased;
use crate::library::{Member, Members, Topic, Type};
use crate::runtime::{Context, Native, Result, Shipping, Value};
use crate::{members, rust};

pub static TOPIC: Topic = Topic {
    title: "Logging",
    types: &[
        Type::new("org.apache.log4j", "final class Logger", "As in Spark, a task cannot capture one.", Erased),
        Type::new("org.apache.log4j", "final class Level", "How much to log.", Erased),
        Type::new("org.slf4j", "sealed trait Logger", "One that fills in each `{}` of a message.", Erased),
    ],
    members: &[
        table("log4j.Logger", LOGGER).lacking("getLevel log addAppender"),
        table("slf4j.Logger", LOGGER),
        table("object org.apache.log4j.Logger", LOG4J),
        table("object org.apache.log4j.LogManager", LOG4J),
        SLF4J,
        LEVELS,
    ],
};

macro_rules! logger {
    (shown: $($shown:literal),*; dropped: $($dropped:literal),*) => { members! {
        "def getName(): String" => rust!(|cx, this: &Logger| this.name.as_str()),
            "Its name.", r#"org.apache.log4j.Logger.getLogger("a").getName"# => "a";
        "def setLevel(level: Level): Unit = ()" => Scala,
            "Has no effect.", "import org.apache.log4j._; LogManager.getRootLogger.setLevel(Level.OFF)" => "()";
        r#"private def write(level: String, message: Any, args: Seq[Any]): Unit = {
            val parts = ("" + message).split("\\{\\}", args.length + 1)
            val filled = parts.head + parts.tail.zip(args).map(p => "" + p._2 + p._1).mkString
            System.err.println((s"$level ${getName()}: $filled" +: args.drop(parts.length - 1)).mkString("\n"))
        }"# => Scala;
        $(
            concat!("def ", $shown, "(message: Any, args: Any*): Unit =
                write(\"", $shown, "\".toUpperCase, message, args)") => Scala,
                "Prints on standard error.",
                concat!("if (1 > 2) org.slf4j.LoggerFactory.getLogger(\"a\").", $shown, "(\"no\")") => "()";
        )*
        $(
            concat!("def ", $dropped, "(message: Any, args: Any*): Unit = ()") => Scala,
                "Prints nothing.", concat!("org.slf4j.LoggerFactory.getLogger(\"a\").", $dropped, "(\"no\")") => "()";
        )*
    }};
}

const LOGGER: &[Member] = logger!(shown: "warn", "error", "fatal"; dropped: "trace", "debug", "info");

const LOG4J: &[Member] = members! {
    "def getLogger(nameOrClass: Any): log4j.Logger" =>
        rust!(|cx, name: &Value| Logger::new(cx, name, "org.apache.log4j.Logger")?),
        "The logger of that name.", r#"org.apache.log4j.Logger.getLogger("".getClass).getName"# => "java.lang.String";
    "def getRootLogger(): log4j.Logger = getLogger(\"root\")" => Scala,
        "The one above all others.", "org.apache.log4j.Logger.getRootLogger.getName" => "root";
};

const SLF4J: Members = table(
    "object org.slf4j.LoggerFactory",
    members! {
        "def getLogger(nameOrClass: Any): slf4j.Logger" =>
            rust!(|cx, name: &Value| Logger::new(cx, name, SERIALIZABLE)?),
            "The logger of that name.", r#"org.slf4j.LoggerFactory.getLogger("a").getName"# => "a";
    },
);

macro_rules! levels {
    ($($name:literal),*) => { members! {$(
        concat!("def ", $name, ": Level") => rust!(|cx| $name),
            "A level.", concat!("org.apache.log4j.Level.", $name) => $name;
    )*}};
}

const LEVELS: Members =
    table("object org.apache.log4j.Level", levels!("ALL", "TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL", "OFF"));

const SERIALIZABLE: &str = "org.apache.logging.slf4j.Log4jLogger";

struct Logger {
    name: String,
    class: &'static str,
}

impl Logger {
    fn new(cx: &mut Context, name_or_class: &Value, class: &'static str) -> Result<Logger> {
        Ok(Logger { name: name_or_class.to_text(cx)?.trim_start_matches("class ").into(), class })
    }
}

impl Native for Logger {
    fn class_name(&self) -> &str {
        self.class
    }

    fn shipping(&self) -> Shipping {
        if self.class == SERIALIZABLE { Shipping::Copied } else { Shipping::Refused }
    }
}
