//! Which partition a key belongs to.

use std::sync::Arc;

use super::bounds::RangeBounds;
use super::{CLASSIFIED, Engine, Rdd};
use crate::runtime::exception::{ARITHMETIC, ARRAY_INDEX};
use crate::runtime::{Column, Context, Result, Rows, Site, Value};

#[derive(Clone)]
pub enum Partitioner {
    Hash(usize),
    Range(Arc<RangeBounds>),
    /// An instance of a class of the program's.
    Custom {
        object: Value,
        partitions: usize,
    },
}

impl Partitioner {
    /// Samples the keys of the pairs at once, in a job or two.
    pub fn range(
        cx: &mut Context,
        site: Site,
        pairs: &Arc<Rdd>,
        partitions: usize,
        ordering: &Value,
        ascending: bool,
    ) -> Result<Partitioner> {
        RangeBounds::sample(cx, site, pairs, partitions, ordering, ascending).map(|it| Partitioner::Range(Arc::new(it)))
    }

    /// For an operation on these RDDs that was given none: the largest of theirs, unless it is far too small.
    pub fn default_for(cx: &mut Context, rdds: &[Arc<Rdd>]) -> Result<Partitioner> {
        let most = rdds.iter().try_fold(0, |most, rdd| rdd.partitions(cx).map(|count| count.max(most)))?;
        let default = Engine::of(cx)?.application().parallelism().unwrap_or(most);
        let largest = rdds.iter().rev().filter_map(|rdd| rdd.partitioner.as_ref()).max_by_key(|it| it.partitions());
        let suits = |count: usize| count > 0 && (most < count * 10 || default <= count);
        Ok(largest.filter(|it| suits(it.partitions())).cloned().unwrap_or(Partitioner::Hash(default)))
    }

    pub fn partitions(&self) -> usize {
        match self {
            Partitioner::Hash(partitions) | Partitioner::Custom { partitions, .. } => *partitions,
            Partitioner::Range(bounds) => bounds.keys().len() + 1,
        }
    }

    /// `equals`.
    pub fn same(&self, cx: &mut Context, other: &Partitioner) -> Result<bool> {
        match (self, other) {
            (Partitioner::Hash(ours), Partitioner::Hash(theirs)) => Ok(ours == theirs),
            (Partitioner::Range(ours), Partitioner::Range(theirs)) => ours.same(cx, theirs),
            (Partitioner::Custom { object: ours, .. }, Partitioner::Custom { object, .. }) => ours.equals(cx, object),
            _ => Ok(false),
        }
    }

    /// For keys that are arrays, since equal ones have different hashes.
    pub(super) fn refuse_arrays(&self, cx: &Context, combines: bool) -> Result<()> {
        match self {
            _ if combines => Err(CLASSIFIED.throw(cx, "Cannot use map-side combining with array keys.")),
            Partitioner::Hash(_) => Err(CLASSIFIED.throw(cx, "HashPartitioner cannot partition array keys.")),
            _ => Ok(()),
        }
    }

    pub fn partition_of(&self, cx: &mut Context, key: &Value) -> Result<usize> {
        let keys = Rows::from_values(std::slice::from_ref(key));
        Ok(self.partitions_of(cx, keys.column(), self.function().as_ref())?[0] as usize)
    }

    /// The program's value that it calls, which must be sent to tasks.
    pub(super) fn function(&self) -> Option<Value> {
        match self {
            Partitioner::Hash(_) => None,
            Partitioner::Range(bounds) => Some(bounds.ordering.clone()),
            Partitioner::Custom { object, .. } => Some(object.clone()),
        }
    }

    /// `function` is the caller's copy of [`Partitioner::function`].
    pub(super) fn partitions_of(&self, cx: &mut Context, keys: Column, function: Option<&Value>) -> Result<Vec<u32>> {
        let function = function.unwrap_or(const { &Value::NULL });
        match self {
            Partitioner::Hash(0) => Err(ARITHMETIC.throw(cx, "/ by zero")),
            Partitioner::Hash(count) if count.is_power_of_two() => {
                keys.by_hash_code(cx, |hash| hash as u32 & (*count as u32 - 1))
            }
            Partitioner::Hash(count) => keys.by_hash_code(cx, |hash| hash.rem_euclid(*count as i32) as u32),
            Partitioner::Range(bounds) => bounds.partitions_of(cx, keys, function),
            Partitioner::Custom { partitions, .. } => {
                let ask = |key: Value| match function.invoke(cx, "getPartition", [&key])?.get::<i32>(cx)? {
                    index if (0..*partitions as i32).contains(&index) => Ok(index as u32),
                    index => Err(ARRAY_INDEX.throw(cx, format!("Index {index} out of bounds for length {partitions}"))),
                };
                keys.iter().map(ask).collect()
            }
        }
    }
}
