//! What whole programs begin with: `SparkConf` and `SparkSession.builder`. Both lead to the running context, if there
//! is one.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::context::{SparkContext, on_driver};
use crate::engine::{Application, Engine};
use crate::library::Body::Scala;
use crate::library::{Members, Runtime, Type, is};
use crate::members;
use crate::runtime::exception::NO_SUCH_ELEMENT;
use crate::runtime::{Context, Native, Result, Structure, Value};
use crate::rust;

pub const CONF_TYPE: Type = Type::new(
    "org.apache.spark",
    "final class SparkConf extends Serializable",
    "Settings, as pairs of strings.",
    Runtime::Test(is::<Conf>),
);

pub const SESSION_TYPE: Type = Type::new(
    "org.apache.spark.sql",
    "final class SparkSession extends Serializable",
    "The type of `spark`. sprk has it as a way to the `SparkContext`.",
    Runtime::Test(is::<Session>),
);

pub const BUILDER_TYPE: Type = Type::new(
    "org.apache.spark.sql.SparkSession",
    "final class Builder",
    "Gathers settings for `getOrCreate`.",
    Runtime::Erased,
);

pub const RUNTIME_CONFIG_TYPE: Type =
    Type::new("org.apache.spark.sql", "final class RuntimeConfig", "The type of `spark.conf`.", Runtime::Erased);

#[derive(Default)]
pub struct Conf(Mutex<BTreeMap<String, String>>);

impl Conf {
    pub fn of(settings: BTreeMap<String, String>) -> Conf {
        Conf(Mutex::new(settings))
    }

    pub fn all(&self) -> BTreeMap<String, String> {
        self.0.lock().clone()
    }

    pub fn get(&self, key: &str) -> Option<String> {
        self.0.lock().get(key).cloned()
    }
}

impl Native for Conf {
    fn class_name(&self) -> &str {
        "org.apache.spark.SparkConf"
    }

    fn structure(&self) -> Option<Structure> {
        let rebuild = |cx: &mut Context, this: &Value, _| Ok(Conf::of(this.get::<&Conf>(cx)?.all()).into());
        Some(Structure { parts: Vec::new(), mutable: true, rebuild })
    }
}

pub struct Session(pub Arc<Application>);

impl Native for Session {
    fn class_name(&self) -> &str {
        "org.apache.spark.sql.classic.SparkSession"
    }

    fn equals(&self, _: &mut Context, other: &Value) -> Result<bool> {
        Ok(other.as_native().is_some_and(|Session(theirs)| Arc::ptr_eq(&self.0, theirs)))
    }

    fn hash(&self, _: &mut Context) -> Result<Option<i32>> {
        Ok(Some(self.0.hash_code()))
    }

    fn is_interned(&self) -> bool {
        true
    }
}

macro_rules! of_conf {
    ($call:literal) => {
        concat!(r#"new org.apache.spark.SparkConf().set("size", "3")."#, $call)
    };
}

pub const CONF: Members = Members {
    of: "SparkConf",
    list: members! {
        "def this(loadDefaults: Boolean = true): SparkConf" =>
            rust!(|cx, defaults: bool| if defaults { Conf::of(Engine::of(cx)?.first.conf()) } else { Conf::default() }),
            "Settings that start as those of the command line, or empty.",
            "new org.apache.spark.SparkConf(false).getAll.length" => "0";
        "def set(key: String, value: String): SparkConf" =>
            rust!(|cx, this: &Value, key: &str, value: &str| {
                this.get::<&Conf>(cx)?.0.lock().insert(key.into(), value.into());
                this
            }),
            "Sets a value.", of_conf!(r#"get("size")"#) => "3";
        r#"def setAppName(name: String): SparkConf = set("spark.app.name", name)"# => Scala,
            "Sets the application's name.", of_conf!(r#"setAppName("tides").get("spark.app.name")"#) => "tides";
        r#"def setMaster(master: String): SparkConf = set("spark.master", master)"# => Scala,
            "Names a master. A running context takes a local one, unless `--master` was given or an RDD exists.",
            of_conf!(r#"setMaster("local").get("spark.master")"#) => "local";
        "def setIfMissing(key: String, value: String): SparkConf = if (contains(key)) this else set(key, value)" =>
            Scala,
            "Sets a value unless there is one.", of_conf!(r#"setIfMissing("size", "4").get("size")"#) => "3";
        "def setAll(settings: Iterable[(String, String)]): SparkConf = { settings.foreach(s => set(s._1, s._2)); this }" =>
            Scala,
            "Sets several values.", of_conf!(r#"setAll(Map("size" -> "4")).get("size")"#) => "4";
        "def remove(key: String): SparkConf" =>
            rust!(|cx, this: &Value, key: &str| {
                this.get::<&Conf>(cx)?.0.lock().remove(key);
                this
            }),
            "Removes a setting.", of_conf!(r#"remove("size").contains("size")"#) => "false";
        "def getOption(key: String): Option[String]" => rust!(|cx, conf: &Conf, key: &str| conf.get(key)),
            "A value, if it is set.", of_conf!(r#"getOption("colour")"#) => "None";
        "def get(key: String): String" =>
            rust!(|cx, conf: &Conf, key: &str| conf.get(key).ok_or_else(|| NO_SUCH_ELEMENT.throw(cx, key))?),
            "A value that must be set.", of_conf!(r#"get("size")"#) => "3";
        "def get(key: String, defaultValue: String): String = getOption(key).getOrElse(defaultValue)" => Scala,
            "A value, or the default.", of_conf!(r#"get("colour", "red")"#) => "red";
        "def getInt(key: String, defaultValue: Int): Int = parsed(key, defaultValue)(_.toInt)" => Scala,
            "A value as an `Int`, or the default.", of_conf!(r#"getInt("size", 1)"#) => "3";
        "def getLong(key: String, defaultValue: Long): Long = parsed(key, defaultValue)(_.toLong)" => Scala,
            "A value as a `Long`, or the default.", of_conf!(r#"getLong("size", 1)"#) => "3";
        "def getDouble(key: String, defaultValue: Double): Double = parsed(key, defaultValue)(_.toDouble)" =>
            Scala,
            "A value as a `Double`, or the default.", of_conf!(r#"getDouble("size", 1)"#) => "3.0";
        "def getBoolean(key: String, defaultValue: Boolean): Boolean = parsed(key, defaultValue)(_.toBoolean)" =>
            Scala,
            "A value as a `Boolean`, or the default.", of_conf!(r#"getBoolean("loud", false)"#) => "false";
        r#"private def parsed[A](key: String, default: A)(parse: String => A): A =
            try getOption(key).fold(default)(parse) catch {
                case e: IllegalArgumentException =>
                    val message = "Illegal value for config key " + key + ": " + e.getMessage
                    if (e.isInstanceOf[NumberFormatException]) throw new NumberFormatException(message)
                    else throw new IllegalArgumentException(message, e)
            }"# => Scala;
        "def contains(key: String): Boolean = getOption(key).isDefined" => Scala,
            "Whether a value is set.", of_conf!(r#"contains("size")"#) => "true";
        "def getAll: Array[(String, String)]" =>
            rust!(|cx, conf: &Conf| Value::array(conf.0.lock().clone().into_iter().map(Value::from).collect())),
            "Every setting, in the order of the keys.", of_conf!("getAll.head") => "(size,3)";
        r#"def toDebugString: String = getAll.map(s => s._1 + "=" + s._2).mkString("\n")"# => Scala,
            "Every setting, one on a line.", of_conf!("toDebugString.take(6)") => "size=3";
    },
    lacking: "getAllWithPrefix getAppId getAvroSchema getExecutorEnv getSizeAsBytes getSizeAsGb getSizeAsKb \
              getSizeAsMb getTimeAsMs getTimeAsSeconds registerAvroSchemas registerKryoClasses setExecutorEnv setJars \
              setSparkHome",
};

macro_rules! built {
    ($call:literal, $read:literal) => {
        concat!("org.apache.spark.sql.SparkSession.builder()", $call, ".getOrCreate()", $read)
    };
}

pub const SESSION_COMPANION: Members = Members {
    of: "object SparkSession",
    list: members! {
        "def builder(): SparkSession.Builder = new SparkConf(false).asInstanceOf[SparkSession.Builder]" => Scala,
            "Starts the settings of a session.", built!("", " == spark") => "true";
        r#"def active: SparkSession =
              getActiveSession.getOrElse(throw new IllegalStateException("No active or default Spark session found"))"# => Scala,
            "The running session.", "org.apache.spark.sql.SparkSession.active == spark" => "true";
        "def getActiveSession: Option[SparkSession]" =>
            rust!(|cx| Engine::of(cx).ok().map(|it| it.application()).filter(|it| !it.is_stopped()).map(Session)),
            "The running session, if there is one.",
            "org.apache.spark.sql.SparkSession.getActiveSession.isDefined" => "true";
    },
    lacking: "clearActiveSession clearDefaultSession getDefaultSession setActiveSession setDefaultSession",
};

pub const BUILDER: Members = Members {
    of: "SparkSession.Builder",
    list: members! {
        r#"def appName(name: String): SparkSession.Builder = config("spark.app.name", name)"# => Scala,
            "Sets the application's name.", built!(r#".appName("tides")"#, r#".conf.get("spark.app.name")"#) => "tides";
        r#"def master(master: String): SparkSession.Builder = config("spark.master", master)"# => Scala,
            "Names a master. A running context takes a local one, unless `--master` was given or an RDD exists.",
            built!(r#".master("yarn")"#, ".sparkContext.isLocal") => "true";
        r#"def config(key: String, value: Any): SparkSession.Builder =
              { this.asInstanceOf[SparkConf].set(key, "" + value); this }"# => Scala,
            "Sets a value.", built!(r#".config("size", 3)"#, r#".conf.get("size")"#) => "3";
        "def config(conf: SparkConf): SparkSession.Builder = { conf.getAll.foreach(s => config(s._1, s._2)); this }" =>
            Scala,
            "Sets all the values of a `SparkConf`.",
            built!(r#".config(sc.getConf.set("size", "4"))"#, r#".conf.get("size")"#) => "4";
        "def getOrCreate(): SparkSession" =>
            rust!(|cx, conf: &Conf| {
                let application = Engine::of(cx)?.get_or_create(cx, conf.all())?;
                application.session_conf.lock().extend(conf.all());
                Session(application)
            }),
            "The running session, or after `stop` a new one.", built!("", ".version") => "4.3.0";
    },
    lacking: "enableHiveSupport remote withExtensions",
};

pub const SESSION: Members = Members {
    of: "SparkSession",
    list: members! {
        "def sparkContext: SparkContext" => rust!(|cx, this: &Session| on_driver(cx).map(|_| SparkContext(this.0.clone()))?),
            "Its context.", "spark.sparkContext == sc" => "true";
        "def version: String = sparkContext.version" => Scala,
            "The version of Spark that sprk follows.", "spark.version" => "4.3.0";
        "def conf: RuntimeConfig = this.asInstanceOf[RuntimeConfig]" => Scala,
            "The session's settings.", r#"spark.conf.get("spark.master").take(5)"# => "local";
        "def stop(): Unit = sparkContext.stop()" => Scala,
            "Stops the context.", "def finish() = spark.stop(); sc.isStopped" => "false";
        "def close(): Unit = sparkContext.stop()" => Scala, "`stop`.", "def finish() = spark.close(); sc.isStopped" => "false";
        r#"def time[T](f: => T): T = {
              val start = System.nanoTime()
              val result = f
              println("Time taken: " + (System.nanoTime() - start) / 1000000 + " ms")
              result
            }"# => Scala,
            "Runs some code, and prints how long it took.",
            "def timed() = spark.time(sc.range(0, 9).count()); 1" => "1";
    },
    lacking: "addArtifact catalog createDataFrame createDataset emptyDataFrame emptyDataset experimental implicits \
              listenerManager newSession range read readStream sessionState sharedState sql sqlContext streams table \
              tvf udf",
};

pub const RUNTIME_CONFIG: Members = Members {
    of: "RuntimeConfig",
    list: members! {
        "def set(key: String, value: Any): Unit" =>
            rust!(|cx, this: &Session, key: &str, value: &Value| {
                let value = value.to_text(cx)?;
                this.0.session_conf.lock().insert(key.into(), value);
            }),
            "Sets a value.", r#"spark.conf.set("size", 3); spark.conf.get("size")"# => "3";
        "def get(key: String): String = all.get(key)" => Scala,
            "A value that must be set.", r#"spark.conf.get("spark.master").take(5)"# => "local";
        "def get(key: String, default: String): String = all.get(key, default)" => Scala,
            "A value, or the default.", r#"spark.conf.get("colour", "red")"# => "red";
        "def getOption(key: String): Option[String] = all.getOption(key)" => Scala,
            "A value, if it is set.", r#"spark.conf.getOption("colour")"# => "None";
        "def getAll: Map[String, String] = all.getAll.toMap" => Scala,
            "Every setting.", r#"spark.conf.getAll.contains("spark.master")"# => "true";
        "private def all: SparkConf" =>
            rust!(|cx, this: &Session| {
                let defaults = [("spark.sql.shuffle.partitions".into(), "200".into())];
                Conf::of(defaults.into_iter().chain(this.0.conf()).chain(this.0.session_conf.lock().clone()).collect())
            });
    },
    lacking: "isModifiable unset",
};
