//! Everything that the pane shows at one moment, as plain data of a bounded size.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub lineage: Option<Lineage>,
    pub accumulators: Vec<Accumulator>,
    pub broadcasts: Vec<Broadcast>,
    /// The latest jobs, oldest first.
    pub jobs: Vec<Job>,
    pub typing: Typing,
    /// While a job is replayed, this takes the place of the jobs.
    pub replay: Option<Replay>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lineage {
    /// The variable that holds the RDD.
    pub name: Option<String>,
    pub pinned: bool,
    pub rdds: Vec<Rdd>,
    /// Whether there are more ancestors.
    pub goes_on: bool,
    pub sample: Option<Sample>,
}

/// One line of `toDebugString`, and what is known of its RDD.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rdd {
    /// ` +-(2) `
    pub branch: String,
    /// The tree's lines as they go on beneath the branch.
    pub below: String,
    /// `MapPartitionsRDD[1]`, after the RDD's own name if it has one.
    pub class: String,
    /// `repartition`
    pub operation: String,
    /// ` at <console>:2`
    pub rest: String,
    pub computed: Computed,
    /// The accumulators that computing it adds to.
    pub adds: Vec<String>,
    /// Whether the last job skipped its stage.
    pub skipped: bool,
    pub cache: Option<Cache>,
    pub checkpoint: Option<Checkpoint>,
}

/// How often each partition was computed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Computed {
    Each(Vec<u32>),
    /// There are too many partitions to list.
    Between(u32, u32),
}

impl Default for Computed {
    fn default() -> Computed {
        Computed::Each(Vec::new())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cache {
    pub held: usize,
    pub partitions: usize,
    pub bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Checkpoint {
    Pending,
    Written,
}

/// The first records of an RDD whose partitions are already held.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub of: String,
    pub partitions: Vec<PartitionSample>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartitionSample {
    pub partition: usize,
    pub records: usize,
    pub first: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Accumulator {
    pub id: usize,
    pub name: String,
    pub value: String,
    /// The latest change.
    pub last: String,
    /// The value had each record been counted once.
    pub once: Option<String>,
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Fault {
    TooHigh,
    TooLow,
    Unstable,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Broadcast {
    pub name: String,
    pub bytes: u64,
    /// The tasks that read it, each of which would otherwise have carried a copy.
    pub tasks: usize,
    pub executors: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub id: usize,
    pub action: String,
    pub state: JobState,
    pub stages: Vec<Stage>,
    /// What it added to each accumulator: `seen +100`.
    pub shares: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum JobState {
    Running,
    Succeeded,
    Failed,
    Cancelled,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    pub id: usize,
    pub skipped: bool,
    pub tasks: usize,
    pub done: usize,
    pub failed: usize,
    pub shares: Vec<String>,
}

/// What can be said of the entry being typed, without running it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Typing {
    pub signature: Option<String>,
    pub summary: Option<String>,
    /// The accumulators that it would add to again.
    pub recounts: Vec<String>,
}

/// One moment of a replayed job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    pub title: String,
    pub tasks: Vec<ReplayedTask>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplayedTask {
    pub name: String,
    /// Its own copies of the accumulators: `seen 34`.
    pub copies: String,
    pub phase: Phase,
    pub current: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    Started,
    Added,
    /// It carried no accumulator.
    Finished,
    Merged,
    Dropped,
}
