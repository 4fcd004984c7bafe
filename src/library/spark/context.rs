//! `sc`, and any context that a program makes after stopping it.

use std::sync::Arc;

use super::rdd::all_of;
use super::require;
use super::setup::{Conf, Session};
use crate::engine::accumulator::{self, collection_class, double_class, long_class};
use crate::engine::{Application, Engine, Job, Rdd, Unfit, files, narrow};
use crate::library::Body::Scala;
use crate::library::{Members, Runtime, Type, is};
use crate::runtime::exception::{ILLEGAL_ARGUMENT, NULL_POINTER, REFUSAL};
use crate::runtime::{Class, Context, FromValue, Native, Result, Shipping, Value, collections};
use crate::{members, rust};

pub const TYPE: Type = Type::new(
    "org.apache.spark",
    "final class SparkContext",
    "The type of `sc`, which makes RDDs and shared variables.",
    Runtime::Test(is::<SparkContext>),
);

pub const INVALID_INPUT_TYPE: Type = Type::new(
    "org.apache.hadoop.mapred",
    "final class InvalidInputException extends IOException",
    "`textFile` found nothing at a path.",
    Runtime::Class(|| files::INVALID_INPUT.class()),
);

pub const ALREADY_EXISTS_TYPE: Type = Type::new(
    "org.apache.hadoop.mapred",
    "final class FileAlreadyExistsException extends IOException",
    "`saveAsTextFile` never overwrites.",
    Runtime::Class(|| files::ALREADY_EXISTS.class()),
);

const ALL_MARKED: &str = "spark.checkpoint.checkpointAllMarkedAncestors";

const LOG_LEVELS: [&str; 8] = ["ALL", "DEBUG", "ERROR", "WARN", "INFO", "OFF", "FATAL", "TRACE"];

pub struct SparkContext(pub Arc<Application>);

impl Native for SparkContext {
    fn class_name(&self) -> &str {
        "org.apache.spark.SparkContext"
    }

    fn equals(&self, _: &mut Context, other: &Value) -> Result<bool> {
        Ok(other.as_native().is_some_and(|SparkContext(theirs)| Arc::ptr_eq(&self.0, theirs)))
    }

    fn hash(&self, _: &mut Context) -> Result<Option<i32>> {
        Ok(Some(self.0.hash_code()))
    }

    fn shipping(&self) -> Shipping {
        Shipping::Refused
    }

    fn is_interned(&self) -> bool {
        true
    }
}

/// The engine, for a context or a session. Spark sends neither to a task.
pub fn on_driver(cx: &Context) -> Result<Arc<Engine>> {
    let lack = "the SparkContext is null in a task: only the driver can make RDDs and shared variables";
    Engine::of(cx).map_err(|_| NULL_POINTER.throw(cx, lack))
}

/// The receiver of a method that a stopped context refuses.
struct Running<'a>(&'a Application);

impl<'a> FromValue<'a> for Running<'a> {
    fn from_value(cx: &Context, value: &'a Value) -> Result<Running<'a>> {
        let SparkContext(application) = value.get::<&SparkContext>(cx)?;
        application.require_running(cx).map(|()| Running(application))
    }
}

fn built_in(cx: &mut Context, class: &'static Class, name: &Value) -> Result<Value> {
    let accumulator = accumulator::new(class);
    register(cx, &accumulator, name)?;
    Ok(accumulator)
}

fn register(cx: &mut Context, accumulator: &Value, name: &Value) -> Result<()> {
    Engine::of(cx)?.register(cx, cx.site(), accumulator, name.as_str().map(String::from))
}

pub const PREDEFINED: Members = Members {
    of: "object Predef",
    list: members! {
        "def sc: SparkContext" => rust!(|cx| SparkContext(on_driver(cx)?.first.clone())),
            "The context.", "sc.parallelize(1 to 3).count()" => "3";
        "def spark: SparkSession" => rust!(|cx| Session(on_driver(cx)?.first.clone())),
            "The session.", "spark.sparkContext == sc" => "true";
    },
    lacking: "sql",
};

pub const COMPANION: Members = Members {
    of: "object SparkContext",
    list: members! {
        "def getOrCreate(config: SparkConf = null): SparkContext" =>
            rust!(|cx, conf: &Value| SparkContext(Engine::of(cx)?.get_or_create(cx, conf.as_native().map(Conf::all).unwrap_or_default())?)),
            "The running context, or after `stop` a new one.", "org.apache.spark.SparkContext.getOrCreate() == sc" => "true";
    },
    lacking: "jarOfClass jarOfObject",
};

pub const MEMBERS: Members = Members {
    of: "SparkContext",
    list: members! {
        "def parallelize[T: ClassTag](seq: collection.Seq[T], numSlices: Int = defaultParallelism): RDD[T]" =>
            rust!(|cx, _: Running, elements: &Value, slices: i32| narrow::parallelize(cx, cx.site(), elements, slices)?),
            "An RDD of a collection, cut into even slices.", "sc.parallelize(1 to 5, 2).glom().first()" => "Array(1, 2)";
        "def makeRDD[T: ClassTag](seq: collection.Seq[(T, collection.Seq[String])]): RDD[T] =
          parallelize(seq.map(p => p._1), seq.size.max(1))" => Scala,
            "A partition for each first element. Spark reads the second as the hosts that it prefers.",
            r#"sc.makeRDD(List(4 -> List("left"), 2 -> List("right"))).collect()"# => "Array(4, 2)";
        "def makeRDD[T: ClassTag](seq: collection.Seq[T], numSlices: Int = defaultParallelism): RDD[T] = parallelize(seq, numSlices)" => Scala,
            "`parallelize`.", "sc.makeRDD(List(4, 2)).count()" => "2";
        "def range(start: Long, end: Long, step: Long = 1L, numSlices: Int = defaultParallelism): RDD[Long]" =>
            rust!(|cx, _: Running, start: i64, end: i64, step: i64, slices: i32| {
                narrow::range(cx, cx.site(), start, end, step, slices)?
            }),
            "An RDD of the numbers from `start` up to, but without, `end`.", "sc.range(0, 9, 4).collect()" => "Array(0, 4, 8)";
        "def emptyRDD[T: ClassTag]: RDD[T]" => rust!(|cx, _: Running| narrow::empty(cx, cx.site())?),
            "An RDD without partitions.", "sc.emptyRDD[Int].getNumPartitions" => "0";
        "def union[T](rdds: collection.Seq[RDD[T]]): RDD[T]" =>
            rust!(|cx, _: &SparkContext, rdds: &Value| {
                let (site, rdds) = (cx.site(), all_of(cx, rdds)?);
                narrow::union(cx, site, &rdds)?
            }),
            "The partitions of all these RDDs.", "sc.union(List(sc.range(0, 2), sc.range(0, 3))).count()" => "5";
        "def union[T](first: RDD[T], rest: RDD[T]*): RDD[T] = union(first +: rest)" => Scala,
            "The partitions of all these RDDs.", "sc.union(sc.range(0, 2), sc.range(0, 3)).count()" => "5";
        "def textFile(path: String, minPartitions: Int = defaultMinPartitions): RDD[String]" =>
            rust!(|cx, _: Running, paths: &str, least: i32| narrow::text_file(cx, cx.site(), paths, least)?),
            "The lines of a file, a folder, a glob, or several of these with commas between. Gzip is unpacked.",
            r#"sc.textFile("logs/*.gz").name"# => "logs/*.gz";
        "def wholeTextFiles(path: String, minPartitions: Int = defaultMinPartitions): RDD[(String, String)]" =>
            rust!(|cx, _: Running, paths: &str, least: i32| {
                narrow::whole_text_files(cx, cx.site(), paths, least)?
            }),
            "The address and the whole text of each file.", r#"sc.wholeTextFiles("notes").name"# => "notes";

        "def longAccumulator: LongAccumulator = longAccumulator(null)" => Scala,
            "One without a name.", "sc.longAccumulator.name" => "None";
        "def longAccumulator(name: String): LongAccumulator" =>
            rust!(|cx, _: &SparkContext, name: &Value| built_in(cx, long_class(), name)?),
            "A registered sum of whole numbers.", r#"sc.longAccumulator("seen").value"# => "0";
        "def doubleAccumulator: DoubleAccumulator = doubleAccumulator(null)" => Scala,
            "One without a name.", "sc.doubleAccumulator.name" => "None";
        "def doubleAccumulator(name: String): DoubleAccumulator" =>
            rust!(|cx, _: &SparkContext, name: &Value| built_in(cx, double_class(), name)?),
            "A registered sum of `Double`s.", r#"sc.doubleAccumulator("litres").value"# => "0.0";
        "def collectionAccumulator[T]: CollectionAccumulator[T] = collectionAccumulator[T](null)" => Scala,
            "One without a name.", "sc.collectionAccumulator[Int].name" => "None";
        "def collectionAccumulator[T](name: String): CollectionAccumulator[T]" =>
            rust!(|cx, _: &SparkContext, name: &Value| built_in(cx, collection_class(), name)?),
            "A registered list.", r#"sc.collectionAccumulator[String]("bad").value"# => "[]";
        "def register[I, O](acc: AccumulatorV2[I, O], name: String = null): Unit" =>
            rust!(|cx, _: &SparkContext, accumulator: &Value, name: &Value| register(cx, accumulator, name)?),
            "Lets tasks capture an accumulator. It can be done once, and not undone.",
            r#"val own = new org.apache.spark.util.LongAccumulator; sc.register(own, "own"); own.name"# => "Some(own)";
        "def broadcast[T: ClassTag](value: T): Broadcast[T]" =>
            rust!(|cx, _: Running, value: &Value| {
                let cure = "Can not directly broadcast RDDs; instead, call collect() and broadcast the result.";
                require(cx, value.as_native::<Arc<Rdd>>().is_none(), || cure.into())?;
                Engine::of(cx)?.broadcast(cx, value)?
            }),
            "Shares a value with all tasks.", "sc.broadcast(Set(1, 2)).value.size" => "2";

        "def runJob[T, U](rdd: RDD[T], func: Iterator[T] => U): Array[U] = runJob(rdd, func, 0 until rdd.getNumPartitions)" => Scala,
            "The result of a function for each partition.",
            "sc.runJob(sc.parallelize(1 to 4, 2), (it: Iterator[Int]) => it.sum)" => "Array(3, 7)";
        "def runJob[T, U](rdd: RDD[T], func: Iterator[T] => U, partitions: collection.Seq[Int]): Array[U]" =>
            rust!(|cx, _: &SparkContext, rdd: &Arc<Rdd>, function: &Value, chosen: &Value| run_job(cx, rdd, function, chosen)?),
            "The result of a function for each of these partitions.",
            "sc.runJob(sc.parallelize(1 to 4, 2), (it: Iterator[Int]) => it.sum, Seq(1))" => "Array(7)";
        "def runJob[T, U](rdd: RDD[T], func: (TaskContext, Iterator[T]) => U): Array[U] =
            runJob(rdd, (it: Iterator[T]) => func(TaskContext.get(), it))" => Scala,
            "The result of a function for each task and its partition.",
            "sc.runJob(sc.range(0, 4, 1, 2), (t: org.apache.spark.TaskContext, it: Iterator[Long]) => t.partitionId)" => "Array(0, 1)";
        "def setCheckpointDir(directory: String): Unit" =>
            rust!(|cx, this: &SparkContext, path: &str| this.0.set_checkpoint_dir(cx, path)?),
            "Where checkpoints go. Without it, sprk uses a temporary folder.",
            r#"def prepare() = sc.setCheckpointDir("checkpoints"); sc.getCheckpointDir"# => "None";
        "def getCheckpointDir: Option[String]" => rust!(|cx, this: &SparkContext| this.0.checkpoint_dir()),
            "The folder of this context's checkpoints.", "sc.getCheckpointDir" => "None";
        "def getPersistentRDDs: collection.Map[Int, RDD[_]]" =>
            rust!(|cx, _: &SparkContext| {
                let persisted = Engine::of(cx)?.persisted().into_iter();
                collections::map(cx, persisted.map(|rdd| (rdd.number as i32, rdd).into()).collect())?
            }),
            "The persisted RDDs, by id.", "val kept = sc.range(0, 9).cache(); sc.getPersistentRDDs.contains(kept.id)" => "true";

        "def getRDDStorageInfo: Array[RDDInfo]" => rust!(|cx, _: &SparkContext| super::storage::infos(cx)?),
            "What is in the cache.", "sc.range(0, 9).cache().count(); sc.getRDDStorageInfo.nonEmpty" => "true";

        "def defaultParallelism: Int" => rust!(|cx, this: Running| this.0.default_parallelism() as i32),
            "How many slices `parallelize` makes: the master's threads, or `spark.default.parallelism`.",
            "sc.range(0, 9).getNumPartitions == sc.defaultParallelism" => "true";
        "def defaultMinPartitions: Int = math.min(defaultParallelism, 2)" => Scala,
            "How many partitions `textFile` aims for.", "sc.defaultMinPartitions <= 2" => "true";
        "def getConf: SparkConf" => rust!(|cx, this: &SparkContext| Conf::of(this.0.conf())),
            "A copy of the settings.", r#"sc.getConf.contains("spark.master")"# => "true";
        r#"def master: String = getConf.get("spark.master")"# => Scala, "Where work runs.", "sc.master.take(5)" => "local";
        r#"def appName: String = getConf.get("spark.app.name")"# => Scala, "The application's name.", "sc.appName" => "Spark shell";
        r#"def applicationId: String = getConf.get("spark.app.id")"# => Scala, "The application's id.", "sc.applicationId.take(6)" => "local-";
        r#"def deployMode: String = "client""# => Scala, "Where the driver runs.", "sc.deployMode" => "client";
        "def isLocal: Boolean = true" => Scala, "Whether work runs on this machine.", "sc.isLocal" => "true";
        r#"def version: String = "4.3.0""# => Scala, "The version of Spark that sprk follows.", "sc.version" => "4.3.0";
        "def uiWebUrl: Option[String] = None" => Scala, "sprk has its pane instead of a web page.", "sc.uiWebUrl" => "None";
        "def setLogLevel(logLevel: String): Unit" =>
            rust!(|cx, _: &SparkContext, level: &str| {
                let known = LOG_LEVELS.contains(&level.to_uppercase().as_str());
                require(cx, known, || format!("Supplied level {level} did not match one of: {}", LOG_LEVELS.join(",")))?
            }),
            "Checks the level. sprk writes no log.", r#"sc.setLogLevel("warn")"# => "()";
        r#"def setJobDescription(value: String): Unit = setLocalProperty("spark.job.description", value)"# => Scala,
            "Sets the property that labels jobs on Spark's web page.", r#"sc.setJobDescription("load")"# => "()";
        r#"def setJobGroup(groupId: String, description: String, interruptOnCancel: Boolean = false): Unit =
          setGroup(groupId, description, interruptOnCancel.toString)"# => Scala,
            "Sets the properties that group jobs on Spark's web page.", r#"sc.setJobGroup("etl", "load")"# => "()";
        "def clearJobGroup(): Unit = setGroup(null, null, null)" => Scala, "Undoes `setJobGroup`.", "sc.clearJobGroup()" => "()";
        r#"private def setGroup(id: String, description: String, interrupts: String): Unit = {
          setJobDescription(description)
          setLocalProperty("spark.jobGroup.id", id)
          setLocalProperty("spark.job.interruptOnCancel", interrupts)
        }"# => Scala;
        "def setLocalProperty(key: String, value: String): Unit" =>
            rust!(|cx, this: &SparkContext, key: &str, value: Value| {
                if key == ALL_MARKED && value.as_str() == Some("true") {
                    return Err(REFUSAL.throw(cx, Unfit::Lacked(ALL_MARKED).to_string()));
                }
                this.0.properties.lock().insert(key.into(), value);
            }),
            "Sets a property that tasks can read. Null removes it.", r#"sc.setLocalProperty("pool", "a")"# => "()";
        "def getLocalProperty(key: String): String" => rust!(|cx, this: &SparkContext, key: &str| this.0.property(key)),
            "A property, or null.", r#"sc.setLocalProperty("pool", "a"); sc.getLocalProperty("pool")"# => "a";
        "def stop(): Unit" => rust!(|cx, this: &SparkContext| this.0.stop()),
            "Refuses further work. A new context can then be made.", "def finish() = sc.stop(); sc.isStopped" => "false";
        "def isStopped: Boolean" => rust!(|cx, this: &SparkContext| this.0.is_stopped()),
            "Whether it has been stopped.", "sc.isStopped" => "false";
    },
    lacking: "addArchive addFile addJar addJobTag addSparkListener applicationAttemptId binaryFiles binaryRecords \
        cancelAllJobs cancelJob cancelJobGroup cancelStage clearCallSite files getExecutorMemoryStatus \
        getSchedulingMode hadoopConfiguration hadoopFile hadoopRDD jars killExecutor listFiles listJars \
        newAPIHadoopFile newAPIHadoopRDD objectFile removeSparkListener requestExecutors resources runApproximateJob \
        sequenceFile setCallSite sparkUser startTime statusTracker submitJob killTaskAttempt killExecutors \
        requestTotalExecutors cancelJobsWithTag cancelJobGroupAndFutureJobs addJobTags removeJobTag removeJobTags \
        getJobTags clearJobTags setInterruptOnCancel getAllPools getPoolForName archives listArchives \
        getReadOnlyConf",
};

fn run_job(cx: &mut Context, rdd: &Arc<Rdd>, function: &Value, chosen: &Value) -> Result<Value> {
    let (site, total) = (cx.site(), rdd.partitions(cx)?);
    let chosen = chosen.to_vec(cx)?.into_iter().map(|partition| {
        let partition: i32 = partition.get(cx)?;
        usize::try_from(partition).ok().filter(|index| *index < total).ok_or_else(|| {
            let problem = format!("Attempting to access a non-existent partition: {partition}");
            ILLEGAL_ARGUMENT.throw(cx, format!("{problem}. Total number of partitions: {total}"))
        })
    });
    let job = Job::new(site, rdd).partitions(chosen.collect::<Result<_>>()?).functions([function.clone()]);
    let results = Engine::of(cx)?
        .run_job(cx, job, |cx, _, records, functions| functions[0].apply(cx, [&records.into_iterator()])?.sent(cx))?;
    Ok(Value::array(results))
}
