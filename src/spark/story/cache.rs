//! Works out what was in the cache. A log says how much input each task read, but not where from.

use foldhash::HashMap;

use super::shape::{Block, Shape, Visit};
use crate::events::{DropCause, RddId};
use crate::spark::log::record::Input;

#[derive(Default)]
pub struct Cache {
    /// By RDD and partition.
    blocks: HashMap<RddId, HashMap<usize, Stored>>,
}

struct Stored {
    /// `None` once it is thought to be gone.
    executor: Option<usize>,
    /// The input of the task that computed it, unless that came from the cache. To read the same again is to
    /// compute it again.
    source: Option<Input>,
}

/// What one task did with the cache.
#[derive(Default)]
pub struct Use {
    pub hits: Box<[Block]>,
    /// Blocks that it had to compute although they had been stored, with no word of their loss.
    pub evicted: Vec<Block>,
}

impl Cache {
    pub fn run(&mut self, shape: &Shape, partition: usize, executor: usize, input: Option<Input>) -> Use {
        if !shape.members().iter().any(|member| member.is_persisted) {
            return Use::default();
        }
        let mut visits = shape.walk(partition, |block| self.was_read(block, input));
        let has_input = |visit: &Visit| !visit.is_computed() || visit.member.has_input;
        if input.is_some_and(|input| input != Input::default()) && !visits.iter().any(has_input) {
            // Nothing else explains the input: a failed attempt, or a task that is still running, stored the block.
            visits = shape.walk(partition, |_| true);
        }
        let persisted = visits.iter().filter(|visit| visit.member.is_persisted);
        let mut hits: Box<[Block]> = persisted.clone().filter(|it| !it.is_computed()).map(Visit::block).collect();
        hits.sort_unstable();
        let mut evicted = Vec::new();
        for visit in persisted {
            let blocks = self.blocks.entry(visit.member.id).or_default();
            let stored =
                Stored { executor: Some(executor), source: input.filter(|_| visit.is_computed() && hits.is_empty()) };
            if !visit.is_computed() {
                blocks.entry(visit.partition).or_insert(stored).executor.get_or_insert(executor);
            } else if blocks.insert(visit.partition, stored).is_some_and(|old| old.executor.is_some()) {
                evicted.push(visit.block());
            }
        }
        Use { hits, evicted }
    }

    fn was_read(&self, (rdd, partition): Block, input: Option<Input>) -> bool {
        let Some(stored) = self.blocks.get(&rdd).and_then(|blocks| blocks.get(&partition)) else { return false };
        match (input, stored.source) {
            (Some(input), _) if input == Input::default() => false,
            // This holds also for a block whose executor is gone: it may have had a replica.
            (Some(input), Some(source)) => input != source,
            _ => stored.executor.is_some(),
        }
    }

    pub fn unpersist(&mut self, rdd: RddId) -> Vec<(Block, DropCause)> {
        let held = self.blocks.remove(&rdd).into_iter().flatten().filter(|(_, stored)| stored.executor.is_some());
        held.map(|(partition, _)| ((rdd, partition), DropCause::Unpersisted)).collect()
    }

    pub fn lose(&mut self, executor: usize) -> Vec<(Block, DropCause)> {
        let mut lost = Vec::new();
        for (rdd, blocks) in &mut self.blocks {
            for (partition, stored) in blocks {
                if stored.executor.take_if(|holder| *holder == executor).is_some() {
                    lost.push(((*rdd, *partition), DropCause::ExecutorLost));
                }
            }
        }
        lost
    }
}
