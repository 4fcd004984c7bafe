//! The RDDs that the program can still reach, and what has become of each partition.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use crate::events::{
    AccumulatorId, DropCause, Event, Parent, PassKind, RddId, Site, StageInfo, StorageLevel, TaskInfo, TaskOutcome,
};

/// How many RDDs stay readable after the program has let go of them.
const RELEASED_KEPT: usize = 256;

#[derive(Debug, Default)]
pub struct Lineage {
    rdds: HashMap<RddId, Rdd>,
    /// The latest that the program has let go of, oldest first. The pane still shows them.
    released: VecDeque<RddId>,
}

#[derive(Debug)]
pub struct Rdd {
    pub id: RddId,
    pub number: usize,
    pub class: String,
    pub name: Option<String>,
    pub site: Arc<Site>,
    pub parents: Vec<Parent>,
    pub partitions: Option<usize>,
    /// Those that its functions name, or have added to; and those that they only carry.
    pub accumulators: Vec<AccumulatorId>,
    bystanders: Vec<AccumulatorId>,
    pub level: StorageLevel,
    pub checkpoint: Option<Checkpoint>,
    /// Whether any job has had it in its lineage.
    pub reached: bool,
    /// How often each partition was computed. It ends at the last one that was.
    pub computed: Vec<u32>,
    /// The bytes of each partition that the cache holds.
    pub blocks: BTreeMap<usize, u64>,
    /// Why partitions that were cached no longer are.
    pub(super) lost_blocks: HashMap<usize, DropCause>,
    pub(super) was_unpersisted: bool,
    /// By parent: the state of the shuffle that it reads.
    pub(super) shuffles: HashMap<RddId, Shuffle>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checkpoint {
    Marked { local: bool },
    Written,
}

#[derive(Debug, Default)]
pub(super) struct Shuffle {
    pub written: HashSet<usize>,
    pub lost: HashSet<usize>,
}

impl Rdd {
    /// The accumulators that its functions could add to. One may be listed twice.
    pub(super) fn carried(&self) -> impl Iterator<Item = &AccumulatorId> {
        self.accumulators.iter().chain(&self.bystanders)
    }

    pub fn narrow_parents(&self) -> impl Iterator<Item = RddId> {
        self.parents.iter().filter(|parent| !parent.shuffled).map(|parent| parent.rdd)
    }
}

impl Lineage {
    pub fn get(&self, id: RddId) -> Option<&Rdd> {
        self.rdds.get(&id)
    }

    /// An RDD and those that a task may compute on its behalf.
    pub fn with_narrow_ancestors(&self, last: RddId) -> HashSet<RddId> {
        let (mut found, mut pending) = (HashSet::new(), vec![last]);
        while let Some(id) = pending.pop() {
            if found.insert(id) {
                pending.extend(self.get(id).into_iter().flat_map(Rdd::narrow_parents));
            }
        }
        found
    }

    /// Takes in an event about an RDD, a block or a shuffle.
    pub(super) fn record(&mut self, event: &Event) {
        match event {
            Event::RddCreated(info) => {
                let rdd = Rdd {
                    id: info.id,
                    number: info.number,
                    class: info.class.clone(),
                    name: None,
                    site: Arc::new(info.site.clone()),
                    parents: info.parents.clone(),
                    partitions: info.partitions,
                    accumulators: info
                        .accumulators
                        .iter()
                        .copied()
                        .filter(|id| !info.bystanders.contains(id))
                        .collect(),
                    bystanders: info.bystanders.clone(),
                    level: StorageLevel::NONE,
                    checkpoint: None,
                    reached: false,
                    computed: Vec::new(),
                    blocks: BTreeMap::new(),
                    lost_blocks: HashMap::new(),
                    was_unpersisted: false,
                    shuffles: HashMap::new(),
                };
                self.rdds.insert(info.id, rdd);
            }
            Event::RddPartitioned { rdd, partitions } => self.change(*rdd, |rdd| rdd.partitions = Some(*partitions)),
            Event::RddNamed { rdd, name } => self.change(*rdd, |rdd| rdd.name = name.clone()),
            Event::RddPersisted { rdd, level } => self.change(*rdd, |rdd| rdd.level = *level),
            Event::RddUnpersisted { rdd } => {
                self.change(*rdd, |rdd| (rdd.level, rdd.was_unpersisted) = (StorageLevel::NONE, true))
            }
            Event::CheckpointMarked { rdd, local } => {
                self.change(*rdd, |rdd| _ = rdd.checkpoint.get_or_insert(Checkpoint::Marked { local: *local }))
            }
            Event::Checkpointed { rdd, parent } => self.change(*rdd, |rdd| {
                rdd.checkpoint = Some(Checkpoint::Written);
                rdd.parents = vec![Parent { rdd: *parent, shuffled: false }];
            }),
            Event::BlockStored { rdd, partition, bytes } => {
                self.change(*rdd, |rdd| _ = rdd.blocks.insert(*partition, *bytes))
            }
            Event::BlockDropped { rdd, partition, cause } => self.change(*rdd, |rdd| {
                rdd.blocks.remove(partition);
                rdd.lost_blocks.insert(*partition, *cause);
            }),
            Event::ShuffleOutputLost { reader, rdd, partitions } => self.change(*reader, |reader| {
                let shuffle = reader.shuffles.entry(*rdd).or_default();
                partitions.iter().for_each(|partition| _ = shuffle.written.remove(partition));
                shuffle.lost.extend(partitions);
            }),
            Event::RddReleased { rdd } => {
                self.released.push_back(*rdd);
                if self.released.len() > RELEASED_KEPT {
                    self.released.pop_front().map(|oldest| self.rdds.remove(&oldest));
                }
            }
            _ => {}
        }
    }

    /// Marks an RDD and all its ancestors as reached, and tells of each that was not.
    pub(super) fn reach(&mut self, last: RddId, mut newly: impl FnMut(&Rdd)) {
        let mut pending = vec![last];
        while let Some(id) = pending.pop() {
            if let Some(rdd) = self.rdds.get_mut(&id).filter(|rdd| !rdd.reached) {
                rdd.reached = true;
                pending.extend(rdd.parents.iter().map(|parent| parent.rdd));
                newly(rdd);
            }
        }
    }

    /// An RDD can add to an accumulator that its functions were not known to reach: a log tells only afterwards.
    pub(super) fn note_adders(&mut self, task: &TaskInfo) {
        for update in &task.updates {
            for pass in update.shares.iter().filter_map(|share| task.passes.get(share.pass?)) {
                self.change(pass.rdd, |rdd| {
                    if !rdd.accumulators.contains(&update.accumulator) {
                        rdd.accumulators.push(update.accumulator);
                    }
                });
            }
        }
    }

    /// Counts a task's passes, and forgets the losses that it made good.
    pub(super) fn finish_task(&mut self, task: &TaskInfo, stage: Option<&StageInfo>) {
        for pass in task.passes.iter().filter(|pass| pass.kind == PassKind::Computed) {
            self.change(pass.rdd, |rdd| {
                if rdd.computed.len() <= pass.partition {
                    rdd.computed.resize(pass.partition + 1, 0);
                }
                let times = &mut rdd.computed[pass.partition];
                *times = times.saturating_add(pass.times.try_into().unwrap_or(u32::MAX));
                if pass.stored && rdd.blocks.contains_key(&pass.partition) {
                    rdd.lost_blocks.remove(&pass.partition);
                }
            });
        }
        if task.outcome == TaskOutcome::Succeeded
            && let Some(StageInfo { rdd, reader: Some(reader), .. }) = stage
        {
            self.change(*reader, |reader| {
                let shuffle = reader.shuffles.entry(*rdd).or_default();
                shuffle.written.insert(task.partition);
                shuffle.lost.remove(&task.partition);
            });
        }
    }

    /// Whether this partition of a stage was written once, and lost.
    pub(super) fn is_output_lost(&self, stage: &StageInfo, partition: usize) -> bool {
        let shuffle = stage.reader.and_then(|reader| self.get(reader)?.shuffles.get(&stage.rdd));
        shuffle.is_some_and(|shuffle| shuffle.lost.contains(&partition))
    }

    fn change(&mut self, id: RddId, change: impl FnOnce(&mut Rdd)) {
        self.rdds.get_mut(&id).map(change);
    }
}
