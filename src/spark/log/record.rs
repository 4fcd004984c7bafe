//! The lines of an event log, as far as they bear on accumulators. Spark 3 and 4 write the same fields.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::events::{AccumulatorId, JobId, RddId, StageId, StorageLevel};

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
    pub fn parse(line: &'a str) -> serde_json::Result<Record<'a>> {
        #[derive(Deserialize)]
        struct Tagged<'a> {
            #[serde(rename = "Event")]
            name: &'a str,
        }
        use serde_json::from_str as read;

        // Spark writes the name first, so most lines are passed over without being parsed.
        let name = match line.strip_prefix(r#"{"Event":""#).and_then(|rest| rest.split_once('"')) {
            Some((name, _)) => name,
            None => read::<Tagged>(line)?.name,
        };
        Ok(match name.strip_prefix("SparkListener").unwrap_or_default() {
            "LogStart" => Record::LogStart(read(line)?),
            "ApplicationStart" => Record::ApplicationStart(read(line)?),
            "ApplicationEnd" => Record::ApplicationEnd,
            "JobStart" => Record::JobStart(read(line)?),
            "JobEnd" => Record::JobEnd(read(line)?),
            "StageSubmitted" => Record::StageSubmitted(read::<StageEvent>(line)?.status),
            "StageCompleted" => Record::StageCompleted(read::<StageEvent>(line)?.status),
            "TaskEnd" => Record::TaskEnd(read(line)?),
            "UnpersistRDD" => Record::Unpersist(read(line)?),
            "ExecutorRemoved" => Record::ExecutorRemoved(read(line)?),
            _ => Record::Other,
        })
    }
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
    #[serde(rename = "Number of Tasks")]
    pub tasks: usize,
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
    #[serde(rename = "Number of Partitions")]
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

#[derive(Deserialize)]
struct StageEvent {
    #[serde(rename = "Stage Info")]
    status: StageStatus,
}

#[derive(Deserialize)]
pub struct StageStatus {
    #[serde(rename = "Stage ID")]
    pub id: StageId,
    #[serde(rename = "Stage Attempt ID", default)]
    pub attempt: u32,
    #[serde(rename = "Number of Tasks")]
    pub tasks: u32,
    #[serde(rename = "Failure Reason")]
    pub failure: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
pub struct TaskEnd<'a> {
    #[serde(rename = "Stage ID")]
    pub stage: StageId,
    #[serde(rename = "Task Type", default)]
    pub kind: &'a str,
    #[serde(rename = "Task End Reason", borrow)]
    pub end: EndReason<'a>,
    #[serde(rename = "Task Info", borrow)]
    pub info: TaskInfo<'a>,
    #[serde(rename = "Task Metrics")]
    pub metrics: Option<Metrics>,
}

#[derive(Deserialize)]
pub struct EndReason<'a> {
    #[serde(rename = "Reason")]
    pub name: &'a str,
}

#[derive(Deserialize)]
pub struct TaskInfo<'a> {
    /// Its place among the tasks of one attempt at the stage.
    #[serde(rename = "Index")]
    pub index: u32,
    /// Since Spark 3.3. It is -1 in a log that was rewritten from an older one.
    #[serde(rename = "Partition ID")]
    pub partition: Option<i32>,
    #[serde(rename = "Attempt", default)]
    pub attempt: u32,
    #[serde(rename = "Executor ID", borrow)]
    pub executor: Cow<'a, str>,
    #[serde(rename = "Accumulables", borrow, default)]
    pub accumulables: Vec<Accumulable<'a>>,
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
    #[serde(rename = "Internal", default)]
    internal: bool,
    /// Only the metrics of Spark SQL have any.
    #[serde(rename = "Metadata")]
    metadata: Option<serde::de::IgnoredAny>,
}

impl Accumulable<'_> {
    /// For one of the program's own: its name, the task's copy, and the driver's value after the merge.
    pub fn texts(&self) -> Option<[String; 3]> {
        if self.internal || self.metadata.is_some() {
            return None;
        }
        let text = |raw: &RawValue| serde_json::from_str(raw.get()).unwrap_or_else(|_| raw.get().to_owned());
        Some([self.name?, self.update?, self.value?].map(text))
    }
}

#[derive(Deserialize)]
pub struct Metrics {
    #[serde(rename = "Input Metrics", default)]
    pub input: Input,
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
