//! What a job would do, worked out without running anything.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashSet;

use super::graph;
use crate::engine::{Engine, Rdd, checkpoint};
use crate::events::{JobKind, Plan, PlannedStage, RddId};
use crate::runtime::{Context, Result};

/// A lineage in which each step reads the last twice has too many paths to list.
const MAX_PASSES: usize = 1 << 20;

/// What the jobs planned so far would leave behind.
#[derive(Default)]
struct Forecast {
    blocks: HashSet<(RddId, usize)>,
    shuffles: HashSet<usize>,
    passes: usize,
}

impl Engine {
    /// The job of an action on these partitions, or on all, and then those of the checkpoints that it would set off.
    pub fn plan(&self, cx: &mut Context, rdd: &Arc<Rdd>, partitions: Option<Vec<usize>>) -> Result<Vec<Plan>> {
        let total = rdd.partitions(cx)?;
        graph::all_shuffles(rdd).iter().try_for_each(|shuffle| shuffle.parent.partitions(cx).map(drop))?;
        let mut partitions = partitions.unwrap_or_else(|| (0..total).collect());
        partitions.retain(|partition| *partition < total);
        let mut forecast = Forecast::default();
        let mut plans = vec![forecast.job(rdd, JobKind::Action, partitions)];
        for marked in checkpoint::due(rdd, false) {
            let is_needed = |partition: &usize| !marked.is_marked_locally() || !forecast.has_block(&marked, *partition);
            let partitions: Vec<usize> = (0..marked.known_partitions()).filter(is_needed).collect();
            if !partitions.is_empty() {
                plans.push(forecast.job(&marked, JobKind::Checkpoint, partitions));
            }
        }
        Ok(plans)
    }
}

impl Forecast {
    fn has_block(&self, rdd: &Rdd, partition: usize) -> bool {
        rdd.is_cached(partition) || self.blocks.contains(&(rdd.id, partition))
    }

    fn job(&mut self, rdd: &Arc<Rdd>, kind: JobKind, partitions: Vec<usize>) -> Plan {
        let is_cached = |rdd: &Rdd| rdd.level().stores() && (0..rdd.known_partitions()).all(|it| self.has_block(rdd, it));
        let (mut needed, mut waiting) = (HashSet::new(), graph::needed_shuffles(rdd, &is_cached));
        while let Some(shuffle) = waiting.pop() {
            if !shuffle.is_written() && !self.shuffles.contains(&shuffle.id) && needed.insert(shuffle.id) {
                waiting.extend(graph::needed_shuffles(&shuffle.parent, &is_cached));
            }
        }
        let mut stages = Vec::new();
        for shuffle in graph::all_shuffles(rdd) {
            let partitions = if needed.contains(&shuffle.id) { shuffle.missing() } else { Vec::new() };
            let tasks = shuffle.parent.known_partitions();
            stages.push(self.stage(&shuffle.parent, Some(shuffle.reader().rdd), tasks, partitions));
        }
        self.shuffles.extend(needed);
        stages.push(self.stage(rdd, None, partitions.len(), partitions));
        Plan { rdd: rdd.id, kind, stages }
    }

    fn stage(&mut self, last: &Arc<Rdd>, reader: Option<RddId>, tasks: usize, partitions: Vec<usize>) -> PlannedStage {
        let mut computes: BTreeMap<RddId, Vec<usize>> = BTreeMap::new();
        for &partition in &partitions {
            graph::follow(last, partition, |rdd, partition| {
                if self.passes >= MAX_PASSES || self.has_block(rdd, partition) {
                    return false;
                }
                self.passes += 1;
                self.blocks.extend(rdd.level().stores().then_some((rdd.id, partition)));
                if !rdd.is_checkpointed() {
                    computes.entry(rdd.id).or_default().push(partition);
                }
                !rdd.is_checkpointed()
            });
        }
        PlannedStage { rdd: last.id, reader, tasks, partitions, computes: computes.into_iter().collect() }
    }
}
