//! What happened, as plain facts. The engine reports them, and so can a reader of a real Spark event log; the ledger and the
//! pane are views of them. Their number grows with tasks, never with records.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use crate::source::Span;

pub type RddId = usize;
pub type JobId = usize;
pub type StageId = usize;
pub type AccumulatorId = usize;
pub type BroadcastId = usize;

/// The same script gives the same events in the same order, apart from [`Event::Progress`].
#[derive(Clone, Debug)]
pub enum Event {
    RddCreated(RddInfo),
    /// For an RDD whose number of partitions was not known when it was made.
    RddPartitioned {
        rdd: RddId,
        partitions: usize,
    },
    RddNamed {
        rdd: RddId,
        name: Option<String>,
    },
    RddPersisted {
        rdd: RddId,
        level: StorageLevel,
    },
    /// Its blocks have been dropped first.
    RddUnpersisted {
        rdd: RddId,
    },
    CheckpointMarked {
        rdd: RddId,
        local: bool,
    },
    /// `parent`, which reads the checkpoint, is now its only parent.
    Checkpointed {
        rdd: RddId,
        parent: RddId,
    },
    /// The program can no longer reach it, so no job will compute it again.
    RddReleased {
        rdd: RddId,
    },

    JobStarted(JobInfo),
    /// A stage of the job that is never started was skipped.
    StageStarted {
        job: JobId,
        stage: StageId,
        /// How many partitions are left to compute.
        tasks: usize,
    },
    /// Every tenth of a second of a long stage.
    Progress {
        job: JobId,
        stage: StageId,
        finished: usize,
    },
    /// In the order in which results are merged.
    TaskEnded(TaskInfo),
    /// One of its stages has ended, well or not.
    StageEnded {
        job: JobId,
    },
    JobEnded {
        job: JobId,
        outcome: JobOutcome,
    },

    /// Sent before the end of the task that stored it.
    BlockStored {
        rdd: RddId,
        partition: usize,
        bytes: u64,
    },
    BlockDropped {
        rdd: RddId,
        partition: usize,
        cause: DropCause,
    },
    /// These partitions of `rdd` must be written again for the shuffle that `reader` reads.
    ShuffleOutputLost {
        reader: RddId,
        rdd: RddId,
        partitions: Vec<usize>,
    },

    AccumulatorRegistered(AccumulatorInfo),
    /// What the driver itself added since the last event about this accumulator, or what it held when it was registered.
    AccumulatorAdded {
        accumulator: AccumulatorId,
        amount: Option<Amount>,
    },
    AccumulatorReset {
        accumulator: AccumulatorId,
    },
    /// The program can no longer reach it. Only a session that makes very many accumulators is told, and only of older ones.
    AccumulatorReleased {
        accumulator: AccumulatorId,
    },
    /// The driver's first read of the value since an RDD was made or a job ended.
    AccumulatorRead {
        accumulator: AccumulatorId,
    },

    BroadcastCreated {
        broadcast: BroadcastId,
        bytes: u64,
    },
    BroadcastDestroyed {
        broadcast: BroadcastId,
    },

    /// All earlier events are withdrawn, and follow again. What is inferred of a running Spark application can change.
    Revised,
}

/// A call in the program.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Site {
    /// `map`
    pub method: String,
    /// `<console>:3`
    pub place: String,
    /// An event log has none.
    pub span: Option<Span>,
}

#[derive(Clone, Debug, Default)]
pub struct RddInfo {
    pub id: RddId,
    /// The id that the program sees. A new context counts from 0 again.
    pub number: usize,
    /// `MapPartitionsRDD`
    pub class: String,
    /// One call can make several RDDs, which then share a site.
    pub site: Site,
    pub parents: Vec<Parent>,
    pub partitions: Option<usize>,
    /// The accumulators that its own functions can reach.
    pub accumulators: Vec<AccumulatorId>,
    /// Those of them that the functions only carry, in an object of which they use another part.
    pub bystanders: Vec<AccumulatorId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parent {
    pub rdd: RddId,
    pub shuffled: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StorageLevel {
    pub disk: bool,
    pub memory: bool,
    pub off_heap: bool,
    pub deserialized: bool,
    pub replication: u8,
}

impl StorageLevel {
    pub const NONE: Self = Self { disk: false, memory: false, off_heap: false, deserialized: false, replication: 1 };
    pub const MEMORY_ONLY: Self = Self { memory: true, deserialized: true, ..Self::NONE };
    pub const MEMORY_AND_DISK: Self = Self { disk: true, ..Self::MEMORY_ONLY };

    pub fn stores(self) -> bool {
        self.disk || self.memory
    }

    /// As in `toDebugString`: `Memory Deserialized 1x Replicated`.
    pub fn description(self) -> String {
        let disk = if self.disk { "Disk " } else { "" };
        let memory = match (self.memory, self.off_heap) {
            (false, _) => "",
            (true, false) => "Memory ",
            (true, true) => "Memory (off heap) ",
        };
        let form = if self.deserialized { "Deserialized" } else { "Serialized" };
        format!("{disk}{memory}{form} {}x Replicated", self.replication)
    }
}

#[derive(Clone, Debug)]
pub struct JobInfo {
    pub id: JobId,
    pub rdd: RddId,
    pub kind: JobKind,
    /// A checkpoint's job has the site of the action that set it off.
    pub site: Site,
    /// Parents before children; the last gives the result.
    pub stages: Vec<StageInfo>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobKind {
    Action,
    /// One that the program did not ask for: `sortBy` samples, `zipWithIndex` counts.
    Hidden,
    Checkpoint,
}

#[derive(Clone, Debug)]
pub struct StageInfo {
    pub id: StageId,
    /// Its last RDD.
    pub rdd: RddId,
    /// The RDD that reads its shuffle output. The result stage has none.
    pub reader: Option<RddId>,
    pub tasks: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobOutcome {
    Succeeded,
    Failed,
    Cancelled,
}

/// One attempt at one partition of a stage.
#[derive(Clone, Debug)]
pub struct TaskInfo {
    pub job: JobId,
    pub stage: StageId,
    pub partition: usize,
    pub attempt: u32,
    pub executor: usize,
    pub outcome: TaskOutcome,
    /// In the order in which they began, so a child comes before its parents.
    pub passes: Vec<Pass>,
    /// One for each accumulator that it carried, touched or not. They were merged only if it succeeded.
    pub updates: Vec<Update>,
    /// The broadcasts that it carried.
    pub broadcasts: Vec<BroadcastId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TaskOutcome {
    Succeeded,
    /// With the exception, as text.
    Failed(String),
    /// A speculative twin finished first.
    Outrun,
    /// Its job had failed, or was cancelled.
    Killed,
}

/// One iterator over one partition of one RDD.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pass {
    pub rdd: RddId,
    pub partition: usize,
    pub kind: PassKind,
    /// The records that came out of it.
    pub records: u64,
    /// Whether it was read to its end.
    pub finished: bool,
    /// Whether it left a cache block.
    pub stored: bool,
    /// Once a task has finished a pass, all its later ones over that partition are summed in one entry. This counts them.
    pub times: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PassKind {
    Computed,
    /// Combining before the shuffle that the RDD reads. The partition is one of the map side.
    MapSide,
    /// Read from the cache, or from a local checkpoint: none of the RDD's functions ran.
    Cached,
    /// Read from a checkpoint's files.
    Checkpointed,
}

/// What one attempt did to its copy of one accumulator.
#[derive(Clone, Debug)]
pub struct Update {
    pub accumulator: AccumulatorId,
    /// The copy, as the attempt left it.
    pub amount: Amount,
    /// Where the adds were made, in the order of the passes. Empty if there were none.
    pub shares: Vec<Share>,
    /// The driver's value after the merge, if it is a number or comes from a log.
    pub total: Option<Amount>,
}

#[derive(Clone, Debug)]
pub struct Share {
    /// A position in [`TaskInfo::passes`]. `None` is a function given to the action.
    pub pass: Option<usize>,
    /// `None` if a program's own accumulator failed while its adds were being told apart.
    pub amount: Option<Amount>,
    /// The number of calls of `add`.
    pub adds: u64,
}

/// The content of an accumulator, or of a part of one.
#[derive(Clone, Debug)]
pub enum Amount {
    Long(i64),
    Double(f64),
    /// As an event log has it.
    Text(String),
    /// Only the accumulator's [`Probe`] can show or combine it.
    Object(Arc<dyn Any + Send + Sync>),
}

#[derive(Clone, Debug)]
pub struct AccumulatorInfo {
    pub id: AccumulatorId,
    pub name: Option<String>,
    pub kind: AccumulatorKind,
    pub site: Site,
    /// An event log has none.
    pub probe: Option<Arc<dyn Probe>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccumulatorKind {
    Long,
    Double,
    Collection,
    /// A class of the program's.
    Custom,
}

/// Works with an accumulator's amounts in a way that the program cannot observe: on copies, with nothing printed. Each method
/// gives `None` if the program's own code fails. Call it on the driver's thread, as a listener is.
pub trait Probe: Debug + Send + Sync {
    /// The accumulator's present content.
    fn value(&self) -> Option<Amount>;

    /// The parts merged, in this order, into a zeroed copy.
    fn sum(&self, parts: &[Amount]) -> Option<Amount>;

    /// What `println(accumulator.value)` would print for it.
    fn show(&self, amount: &Amount) -> Option<String>;

    /// Whether both have equal values. Two sets can be equal and print differently.
    fn same(&self, a: &Amount, b: &Amount) -> Option<bool>;

    /// Roughly the bytes that it takes.
    fn weight(&self, _amount: &Amount) -> usize {
        0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DropCause {
    Unpersisted,
    /// By `:evict`.
    Evicted,
    /// There was no room for it. It may never have been stored.
    Memory,
    ExecutorLost,
}
