//! The lines of an event log, as far as they bear on accumulators. Spark 3 and 4 write the same fields.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::memmem::{self, Finder};
use serde::de::{Error, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::events::{AccumulatorId, JobId, RddId, StageId, StorageLevel};

/// Far beyond any real stage. A larger number is damage, and must not size a table.
const MAX_PARTITIONS: u32 = 1 << 24;

/// A searcher for the key, with its quotes and colon. To make one takes longer than to use it.
macro_rules! key {
    ($name:literal) => {{
        static KEY: LazyLock<Finder> = LazyLock::new(|| Finder::new(concat!('"', $name, "\":")));
        &*KEY
    }};
}

pub enum Record<'a> {
    LogStart(LogStart),
    ApplicationStart(ApplicationStart),
    ApplicationEnd,
    JobStart(JobStart<'a>),
    JobEnd(JobEnd<'a>),
    StageSubmitted(StageStatus),
    StageCompleted(StageStatus),
    TaskEnd(TaskEnd<'a>),
    Unpersist(Unpersist),
    ExecutorRemoved(ExecutorRemoved),
    Other,
}

impl<'a> Record<'a> {
    /// `None` if the line is not an event.
    pub fn parse(line: &'a str) -> Option<Record<'a>> {
        fn whole<'a, T: Deserialize<'a>>(line: &'a str) -> Option<T> {
            serde_json::from_str(line).ok()
        }
        let name: &str =
            field(line, key!("Event")).filter(|_| line.starts_with('{') && line.trim_end().ends_with('}'))?;
        Some(match name.strip_prefix("SparkListener").unwrap_or_default() {
            "LogStart" => Record::LogStart(whole(line)?),
            "ApplicationStart" => Record::ApplicationStart(whole(line)?),
            "ApplicationEnd" => Record::ApplicationEnd,
            "JobStart" => Record::JobStart(whole(line)?),
            "JobEnd" => Record::JobEnd(whole(line)?),
            "StageSubmitted" => Record::StageSubmitted(StageStatus::pick(line)?),
            "StageCompleted" => Record::StageCompleted(StageStatus::pick(line)?),
            "TaskEnd" => Record::TaskEnd(TaskEnd::pick(line)?),
            "UnpersistRDD" => Record::Unpersist(whole(line)?),
            "ExecutorRemoved" => Record::ExecutorRemoved(whole(line)?),
            _ => Record::Other,
        })
    }
}

/// The text after the first such key.
///
/// Most of a log is the metrics of tasks and stages, and to search past them is many times faster than to parse them. It is
/// safe, because a quote inside a JSON string is escaped.
fn after<'a>(text: &'a str, key: &Finder) -> Option<&'a str> {
    Some(&text[key.find(text.as_bytes())? + key.needle().len()..])
}

fn field<'a, T: Deserialize<'a>>(text: &'a str, key: &Finder) -> Option<T> {
    leading(after(text, key)?)
}

fn leading<'a, T: Deserialize<'a>>(text: &'a str) -> Option<T> {
    T::deserialize(&mut serde_json::Deserializer::from_str(text)).ok()
}

fn count<'a, D: Deserializer<'a>>(from: D) -> Result<u32, D::Error> {
    plausible(u32::deserialize(from)?).ok_or_else(|| D::Error::custom("too many partitions"))
}

fn plausible(partitions: u32) -> Option<u32> {
    (partitions <= MAX_PARTITIONS).then_some(partitions)
}

#[derive(Deserialize)]
pub struct LogStart {
    #[serde(rename = "Spark Version")]
    pub version: String,
}

#[derive(Deserialize)]
pub struct ApplicationStart {
    #[serde(rename = "App Name")]
    pub name: String,
}

#[derive(Deserialize)]
pub struct JobStart<'a> {
    #[serde(rename = "Job ID")]
    pub id: JobId,
    #[serde(rename = "Stage Infos", borrow)]
    pub stages: Vec<Stage<'a>>,
    #[serde(rename = "Properties", default)]
    pub properties: Properties,
}

#[derive(Default, Deserialize)]
pub struct Properties {
    /// The call that the job belongs to, as JSON.
    #[serde(rename = "spark.rdd.scope")]
    pub scope: Option<String>,
}

#[derive(Deserialize)]
pub struct Stage<'a> {
    #[serde(rename = "Stage ID")]
    pub id: StageId,
    /// The call site: `count at job.scala:17`.
    #[serde(rename = "Stage Name", borrow)]
    pub name: Cow<'a, str>,
    #[serde(rename = "Number of Tasks", deserialize_with = "count")]
    pub tasks: u32,
    /// Its own RDD, and then every narrow ancestor.
    #[serde(rename = "RDD Info", borrow)]
    pub rdds: Vec<Rdd<'a>>,
    #[serde(rename = "Parent IDs", default)]
    pub parents: Vec<StageId>,
}

#[derive(Deserialize)]
pub struct Rdd<'a> {
    #[serde(rename = "RDD ID")]
    pub id: RddId,
    /// Its class, unless it was given a name.
    #[serde(rename = "Name", borrow)]
    pub name: Cow<'a, str>,
    #[serde(rename = "Callsite", borrow, default)]
    pub site: Cow<'a, str>,
    #[serde(rename = "Scope", borrow)]
    pub scope: Option<&'a RawValue>,
    #[serde(rename = "Parent IDs", default)]
    pub parents: Vec<RddId>,
    #[serde(rename = "Storage Level", with = "Level")]
    pub level: StorageLevel,
    #[serde(rename = "Number of Partitions", deserialize_with = "count")]
    pub partitions: u32,
}

impl Rdd<'_> {
    /// The method that made it, whatever call site the program has set.
    pub fn operator(&self) -> Option<String> {
        scope_name(&serde_json::from_str::<String>(self.scope?.get()).ok()?)
    }
}

pub fn scope_name(scope: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct Scope {
        name: String,
    }
    serde_json::from_str::<Scope>(scope).ok().map(|scope| scope.name)
}

#[derive(Deserialize)]
#[serde(remote = "StorageLevel")]
struct Level {
    #[serde(rename = "Use Disk")]
    disk: bool,
    #[serde(rename = "Use Memory")]
    memory: bool,
    #[serde(rename = "Use Off Heap", default)]
    off_heap: bool,
    #[serde(rename = "Deserialized")]
    deserialized: bool,
    #[serde(rename = "Replication")]
    replication: u8,
}

#[derive(Deserialize)]
pub struct JobEnd<'a> {
    #[serde(rename = "Job ID")]
    pub id: JobId,
    #[serde(rename = "Job Result", borrow)]
    pub result: JobResult<'a>,
}

#[derive(Deserialize)]
pub struct JobResult<'a> {
    #[serde(rename = "Result")]
    pub name: &'a str,
}

pub struct StageStatus {
    pub id: StageId,
    pub attempt: u32,
    pub tasks: u32,
}

impl StageStatus {
    fn pick(line: &str) -> Option<StageStatus> {
        Some(StageStatus {
            id: field(line, key!("Stage ID"))?,
            attempt: field(line, key!("Stage Attempt ID")).unwrap_or(0),
            tasks: field(line, key!("Number of Tasks"))?,
        })
    }
}

pub struct TaskEnd<'a> {
    pub stage: StageId,
    pub writes_a_shuffle: bool,
    pub reason: &'a str,
    /// Its place among the tasks of one attempt at the stage.
    pub index: u32,
    /// Logged since Spark 3.3.
    pub partition: Option<u32>,
    pub attempt: u32,
    pub executor: String,
    /// Those that are not Spark's own.
    pub accumulables: Vec<Accumulable<'a>>,
    pub input: Option<Input>,
}

impl<'a> TaskEnd<'a> {
    fn pick(line: &'a str) -> Option<TaskEnd<'a>> {
        let info = after(line, key!("Task Info"))?;
        let internal = key!("Internal");
        let is_false = |at: &usize| info[at + internal.needle().len()..].trim_start().starts_with('f');
        let external = internal.find_iter(info.as_bytes()).filter(is_false);
        let entries = external.map(|at| leading(&info[memmem::rfind(&info.as_bytes()[..at], br#"{"ID":"#)?..]));
        Some(TaskEnd {
            stage: field(line, key!("Stage ID"))?,
            writes_a_shuffle: field(line, key!("Task Type")) == Some("ShuffleMapTask"),
            reason: field(line, key!("Reason"))?,
            index: field(info, key!("Index")).and_then(plausible)?,
            partition: field(info, key!("Partition ID")).and_then(plausible),
            attempt: field(info, key!("Attempt")).unwrap_or(0),
            executor: field(info, key!("Executor ID"))?,
            accumulables: entries.collect::<Option<_>>()?,
            input: field(info, key!("Input Metrics")),
        })
    }
}

#[derive(Deserialize)]
pub struct Accumulable<'a> {
    #[serde(rename = "ID")]
    pub id: AccumulatorId,
    #[serde(rename = "Name", borrow)]
    name: Option<&'a RawValue>,
    #[serde(rename = "Update", borrow)]
    update: Option<&'a RawValue>,
    #[serde(rename = "Value", borrow)]
    value: Option<&'a RawValue>,
    /// Only the metrics of Spark SQL have any.
    #[serde(rename = "Metadata")]
    metadata: Option<IgnoredAny>,
}

impl Accumulable<'_> {
    /// For one of the program's own: its name, the task's copy, and the driver's value after the merge.
    pub fn texts(&self) -> Option<[String; 3]> {
        if self.metadata.is_some() {
            return None;
        }
        let text = |raw: &RawValue| serde_json::from_str(raw.get()).unwrap_or_else(|_| raw.get().to_owned());
        Some([self.name?, self.update?, self.value?].map(text))
    }
}

/// What a task read from files and from the cache.
#[derive(Clone, Copy, Default, Deserialize, PartialEq, Eq)]
pub struct Input {
    #[serde(rename = "Bytes Read", default)]
    bytes: i64,
    #[serde(rename = "Records Read", default)]
    records: i64,
}

#[derive(Deserialize)]
pub struct Unpersist {
    #[serde(rename = "RDD ID")]
    pub rdd: RddId,
}

#[derive(Deserialize)]
pub struct ExecutorRemoved {
    #[serde(rename = "Executor ID")]
    pub executor: String,
}
