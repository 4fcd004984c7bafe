//! A small model of Spark that shares nothing with sprk. It moves real records, and notes the adds of every pass.

use std::collections::{HashMap, HashSet};

pub const ACCUMULATORS: usize = 2;
const EXECUTORS: usize = 2;

pub type Id = usize;

#[derive(Clone, Copy)]
pub enum Kind {
    /// `1 to records`, in slices.
    Numbers {
        records: usize,
        slices: usize,
    },
    /// These three add each record that they are given to an accumulator.
    Increment(Id, usize),
    KeepOdd(Id, usize),
    Repeat(Id, usize),
    Union(Id, Id),
    /// The sum of each pair.
    Cartesian(Id, Id),
    /// Each record goes to the partition that is its remainder.
    Shuffle(Id, usize),
}

#[derive(Default)]
struct State {
    persisted: bool,
    blocks: HashMap<usize, Vec<i64>>,
    /// By partition of the parent.
    shuffled: HashMap<usize, Vec<i64>>,
    marked: bool,
    searched: bool,
    checkpoint: Option<Vec<Vec<i64>>>,
}

#[derive(Default)]
pub struct Model {
    kinds: Vec<Kind>,
    states: Vec<State>,
    pub value: [i64; ACCUMULATORS],
    /// Whether a function that adds was given an empty partition.
    pub met_no_records: bool,
    meant: [i64; ACCUMULATORS],
    /// By accumulator, RDD and partition: the records that the longest pass was given, and their sum.
    longest: HashMap<(usize, Id, usize), (usize, i64)>,
}

/// Takes a record, and says whether it wants more.
type Sink<'a> = &'a mut dyn FnMut(&mut Model, i64) -> bool;

impl Model {
    pub fn once(&self, accumulator: usize) -> i64 {
        let passes = self.longest.iter().filter(|(key, _)| key.0 == accumulator);
        self.meant[accumulator] + passes.map(|(_, (_, sum))| sum).sum::<i64>()
    }

    pub fn add(&mut self, kind: Kind) -> Id {
        self.kinds.push(kind);
        self.states.push(State::default());
        self.kinds.len() - 1
    }

    pub fn partitions(&self, id: Id) -> usize {
        match self.kinds[id] {
            Kind::Numbers { slices: count, .. } | Kind::Shuffle(_, count) => count,
            Kind::Increment(parent, _) | Kind::KeepOdd(parent, _) | Kind::Repeat(parent, _) => self.partitions(parent),
            Kind::Union(left, right) => self.partitions(left) + self.partitions(right),
            Kind::Cartesian(left, right) => self.partitions(left) * self.partitions(right),
        }
    }

    fn parents(&self, id: Id) -> Vec<Id> {
        match self.kinds[id] {
            Kind::Numbers { .. } => vec![],
            Kind::Increment(only, _) | Kind::KeepOdd(only, _) | Kind::Repeat(only, _) | Kind::Shuffle(only, _) => {
                vec![only]
            }
            Kind::Union(left, right) | Kind::Cartesian(left, right) => vec![left, right],
        }
    }

    pub fn persist(&mut self, id: Id, persisted: bool) {
        self.states[id].persisted = persisted;
        self.states[id].blocks.retain(|_, _| persisted);
    }

    pub fn is_persisted(&self, id: Id) -> bool {
        self.states[id].persisted
    }

    pub fn mark(&mut self, id: Id) {
        self.states[id].marked = true;
    }

    pub fn evict(&mut self, id: Id, partition: usize) {
        self.states[id].blocks.remove(&partition);
    }

    pub fn lose(&mut self, executor: usize) {
        for state in &mut self.states {
            state.blocks.retain(|partition, _| partition % EXECUTORS != executor);
            state.shuffled.retain(|partition, _| partition % EXECUTORS != executor);
        }
    }

    pub fn reset(&mut self, accumulator: usize) {
        (self.value[accumulator], self.meant[accumulator]) = (0, 0);
        self.longest.retain(|key, _| key.0 != accumulator);
    }

    /// Gives the number of records.
    pub fn count(&mut self, id: Id) -> usize {
        self.job(id, 0..self.partitions(id), usize::MAX)
    }

    pub fn add_one_for_each(&mut self, id: Id, accumulator: usize) {
        let records = self.count(id) as i64;
        self.value[accumulator] += records;
        self.meant[accumulator] += records;
    }

    pub fn take(&mut self, id: Id, wanted: usize) {
        let (mut scanned, mut got) = (0, 0);
        while got < wanted && scanned < self.partitions(id) {
            let round = match (scanned, got) {
                (0, _) => 1,
                (_, 0) => 4 * scanned,
                _ => (3 * (wanted - got) * scanned).div_ceil(2 * got).min(4 * scanned),
            };
            let end = (scanned + round).min(self.partitions(id));
            got += self.job(id, scanned..end, wanted - got);
            scanned = end;
        }
    }

    fn job(&mut self, id: Id, partitions: std::ops::Range<usize>, limit: usize) -> usize {
        self.write_shuffles(id);
        let records = partitions.map(|partition| self.read(id, partition, limit).len()).sum();
        self.write_checkpoints(id);
        records
    }

    fn write_shuffles(&mut self, id: Id) {
        if self.states[id].checkpoint.is_some() || self.states[id].blocks.len() == self.partitions(id) {
            return;
        }
        let Kind::Shuffle(parent, _) = self.kinds[id] else {
            return self.parents(id).into_iter().for_each(|parent| self.write_shuffles(parent));
        };
        let written: HashSet<usize> = self.states[id].shuffled.keys().copied().collect();
        for partition in (0..self.partitions(parent)).filter(|partition| !written.contains(partition)) {
            self.write_shuffles(parent);
            let records = self.read(parent, partition, usize::MAX);
            self.states[id].shuffled.insert(partition, records);
        }
    }

    fn write_checkpoints(&mut self, id: Id) {
        if std::mem::replace(&mut self.states[id].searched, true) {
            return;
        }
        if !self.states[id].marked {
            return self.parents(id).into_iter().for_each(|parent| self.write_checkpoints(parent));
        }
        self.write_shuffles(id);
        let partitions = (0..self.partitions(id)).map(|partition| self.read(id, partition, usize::MAX)).collect();
        self.states[id].checkpoint = Some(partitions);
    }

    fn read(&mut self, id: Id, partition: usize, limit: usize) -> Vec<i64> {
        let mut records = Vec::new();
        self.iterate(id, partition, &mut |_, record| {
            records.push(record);
            records.len() < limit
        });
        records
    }

    fn iterate(&mut self, id: Id, partition: usize, sink: Sink) -> bool {
        if !self.states[id].persisted {
            return self.compute(id, partition, sink);
        }
        if !self.states[id].blocks.contains_key(&partition) {
            let mut records = Vec::new();
            self.compute(id, partition, &mut |_, record| {
                records.push(record);
                true
            });
            self.states[id].blocks.insert(partition, records);
        }
        self.states[id].blocks[&partition].clone().into_iter().all(|record| sink(self, record))
    }

    fn compute(&mut self, id: Id, partition: usize, sink: Sink) -> bool {
        let held: Vec<i64> = match (self.kinds[id], &self.states[id]) {
            (_, State { checkpoint: Some(partitions), .. }) => partitions[partition].clone(),
            (Kind::Numbers { records, slices }, _) => {
                (partition * records / slices..(partition + 1) * records / slices).map(|n| n as i64 + 1).collect()
            }
            (Kind::Shuffle(parent, count), state) => {
                let written = (0..self.partitions(parent)).flat_map(|map| state.shuffled[&map].clone());
                written.filter(|record| *record as usize % count == partition).collect()
            }
            (Kind::Increment(parent, to), _) => return self.pass((to, id, partition), parent, |x| vec![x + 1], sink),
            (Kind::Repeat(parent, to), _) => return self.pass((to, id, partition), parent, |x| vec![x, x], sink),
            (Kind::KeepOdd(parent, to), _) => {
                return self.pass((to, id, partition), parent, |x| vec![x; x as usize % 2], sink);
            }
            (Kind::Union(left, right), _) => {
                let (parent, partition) =
                    partition.checked_sub(self.partitions(left)).map_or((left, partition), |p| (right, p));
                return self.iterate(parent, partition, sink);
            }
            (Kind::Cartesian(left, right), _) => {
                let width = self.partitions(right);
                return self.iterate(left, partition / width, &mut |model, x| {
                    model.iterate(right, partition % width, &mut |model, y| sink(model, x + y))
                });
            }
        };
        held.into_iter().all(|record| sink(self, record))
    }

    fn pass(&mut self, key: (usize, Id, usize), parent: Id, function: fn(i64) -> Vec<i64>, sink: Sink) -> bool {
        let (mut given, mut sum) = (0, 0);
        let wants_more = self.iterate(parent, key.2, &mut |model, record| {
            (given, sum) = (given + 1, sum + record);
            function(record).into_iter().all(|result| sink(model, result))
        });
        self.value[key.0] += sum;
        self.met_no_records |= given == 0;
        let longest = self.longest.entry(key).or_default();
        *longest = (given, sum).max(*longest);
        wants_more
    }
}
