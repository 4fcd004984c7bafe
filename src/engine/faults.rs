//! Faults on demand. They act on the real scheduler, and always in the same way.

use std::sync::Arc;

use super::{Dependency, Engine, Rdd};
use crate::events::{DropCause, Event, RddId, StageId};
use crate::runtime::random::{Bits, JavaRandom};

#[derive(Default)]
pub struct Faults {
    pub pending: Vec<Fault>,
    pub order: MergeOrder,
}

/// What happens to the next attempt that reads a partition.
#[derive(Clone, Copy)]
pub struct Fault {
    pub rdd: RddId,
    pub partition: usize,
    pub harm: Harm,
}

#[derive(Clone, Copy)]
pub enum Harm {
    Fail { after: u64 },
    Slow,
}

/// The order in which a stage's tasks are merged into the accumulators.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MergeOrder {
    #[default]
    Partition,
    Reverse,
    /// With a seed.
    Random(i64),
}

impl MergeOrder {
    pub(super) fn arrange<T>(self, tasks: &mut [T], stage: StageId) {
        match self {
            MergeOrder::Partition => {}
            MergeOrder::Reverse => tasks.reverse(),
            MergeOrder::Random(seed) => {
                // Near seeds give this generator the same first draws.
                let seed = seed.wrapping_mul(31).wrapping_add(stage as i64).wrapping_mul(0x2545_F491_4F6C_DD1D);
                JavaRandom::new(seed).shuffle(tasks);
            }
        }
    }
}

impl Engine {
    /// The next attempt at the partition dies after this many of its records, and is retried whatever the master.
    pub fn fail(&self, rdd: &Rdd, partition: usize, after: u64) {
        self.faults.lock().pending.push(Fault { rdd: rdd.id, partition, harm: Harm::Fail { after } });
    }

    /// The next attempt at the partition loses to a speculative twin.
    pub fn slow(&self, rdd: &Rdd, partition: usize) {
        self.faults.lock().pending.push(Fault { rdd: rdd.id, partition, harm: Harm::Slow });
    }

    /// Drops one cached partition, or all. Gives how many there were.
    pub fn evict(&self, rdd: &Rdd, partition: Option<usize>) -> usize {
        self.drop_blocks(rdd, DropCause::Evicted, |held| partition.is_none_or(|partition| partition == held))
    }

    /// The executor dies with its cache blocks and its shuffle output. A block with a replica elsewhere survives.
    pub fn lose(&self, executor: usize) {
        let is_lost = |partition| self.settings.executor_of(partition) == executor;
        let rdds: Vec<Arc<Rdd>> = self.rdds.lock().values().filter_map(|rdd| rdd.upgrade()).collect();
        for rdd in rdds {
            if rdd.level().replication == 1 || self.settings.executors == 1 {
                self.drop_blocks(&rdd, DropCause::ExecutorLost, is_lost);
            }
            for dependency in rdd.dependencies() {
                let Dependency::Shuffle(shuffle) = dependency else { continue };
                let partitions = shuffle.drop_output(is_lost);
                if !partitions.is_empty() {
                    self.emit(Event::ShuffleOutputLost { reader: rdd.id, rdd: shuffle.parent.id, partitions });
                }
            }
        }
    }

    pub fn set_merge_order(&self, order: MergeOrder) {
        self.faults.lock().order = order;
    }
}
