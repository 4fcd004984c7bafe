//! The RDDs of one stage, and which of their partitions a task computes.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use crate::events::{PassKind, RddId};
use crate::spark::log::record::Rdd;

/// A partition of an RDD.
pub type Block = (RddId, usize);

/// The stage's own RDD comes first.
#[derive(Default)]
pub struct Shape(Box<[Member]>);

pub struct Member {
    pub id: RddId,
    pub partitions: usize,
    pub is_persisted: bool,
    /// Whether it reads files, or anything else that counts as a task's input.
    pub has_input: bool,
    is_checkpointed: bool,
    /// The positions of its narrow parents.
    parents: Box<[u32]>,
    layout: Layout,
}

/// How its partitions are made of those of its parents.
#[derive(Clone, Copy)]
enum Layout {
    /// Each takes an equal run of every parent's: one for `map` and `zip`, several for `coalesce`.
    Runs,
    Union,
    Cartesian,
}

pub struct Visit<'a> {
    pub member: &'a Member,
    pub partition: usize,
    pub kind: PassKind,
}

impl Visit<'_> {
    pub fn block(&self) -> Block {
        (self.member.id, self.partition)
    }

    pub fn is_computed(&self) -> bool {
        self.kind == PassKind::Computed
    }
}

pub fn is_checkpoint(rdd: &Rdd) -> bool {
    rdd.name == "ReliableCheckpointRDD" || rdd.name == "LocalCheckpointRDD"
}

impl Shape {
    pub fn of(rdds: &[Rdd]) -> Shape {
        let positions: HashMap<RddId, u32> = rdds.iter().zip(0..).map(|(rdd, at)| (rdd.id, at)).collect();
        let member = |rdd: &Rdd| {
            let parents: Box<[u32]> = rdd.parents.iter().filter_map(|id| positions.get(id).copied()).collect();
            let sizes = parents.iter().map(|at| u64::from(rdds[*at as usize].partitions));
            let layout = match parents.len() {
                2 if rdd.name == "CartesianRDD" || rdd.site.starts_with("cartesian ") => Layout::Cartesian,
                2.. if sizes.sum::<u64>() == u64::from(rdd.partitions) => Layout::Union,
                _ => Layout::Runs,
            };
            Member {
                id: rdd.id,
                partitions: rdd.partitions as usize,
                is_persisted: rdd.level.stores(),
                has_input: rdd.parents.is_empty() && rdd.name != "ParallelCollectionRDD",
                is_checkpointed: matches!(*parents, [only] if is_checkpoint(&rdds[only as usize])),
                parents,
                layout,
            }
        };
        Shape(rdds.iter().map(member).collect())
    }

    pub fn members(&self) -> &[Member] {
        &self.0
    }

    /// What a task reads, children before their parents, given the blocks that it finds in the cache.
    pub fn walk(&self, partition: usize, mut is_cached: impl FnMut(Block) -> bool) -> Vec<Visit<'_>> {
        let (mut visits, mut seen) = (Vec::with_capacity(self.0.len()), HashSet::default());
        // A chain only ever has one visit to make, which then needs no list.
        let (mut next, mut pending) = (self.0.first().map(|last| (last, partition)), Vec::new());
        while let Some((member, partition)) = next.take().or_else(|| pending.pop()) {
            // A chain needs no record of where it has been, until it is longer than the stage.
            if (!pending.is_empty() || !seen.is_empty() || visits.len() > self.0.len())
                && !seen.insert((member.id, partition))
            {
                continue;
            }
            let kind = match member {
                Member { is_persisted: true, .. } if is_cached((member.id, partition)) => PassKind::Cached,
                Member { is_checkpointed: true, .. } => PassKind::Checkpointed,
                _ => PassKind::Computed,
            };
            visits.push(Visit { member, partition, kind });
            if kind == PassKind::Computed {
                let mut before = 0;
                for (position, parent) in member.parents.iter().map(|at| &self.0[*at as usize]).enumerate() {
                    let inputs = self.inputs(member, partition, position, before).rev();
                    pending.extend(inputs.filter_map(|input| next.replace((parent, input))));
                    before += parent.partitions;
                }
            }
        }
        visits
    }

    /// The partitions that one of `member`'s takes from a parent. The earlier parents have `before` in all.
    fn inputs(&self, member: &Member, partition: usize, parent: usize, before: usize) -> Range<usize> {
        let size = |parent: usize| self.0[member.parents[parent] as usize].partitions;
        let one = |partition: usize| partition..(partition + 1).min(size(parent));
        match member.layout {
            Layout::Union => partition.checked_sub(before).map_or(0..0, one),
            Layout::Cartesian if parent == 0 => one(partition / size(1).max(1)),
            Layout::Cartesian => one(partition % size(1).max(1)),
            Layout::Runs if partition >= member.partitions => 0..0,
            Layout::Runs => {
                partition * size(parent) / member.partitions..(partition + 1) * size(parent) / member.partitions
            }
        }
    }
}
