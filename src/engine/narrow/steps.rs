//! Operations that make each partition from the same partition of one parent.

use std::slice::from_ref;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};

use super::{MAP_PARTITIONS, create};
use crate::engine::{Operation, Partition, Partitioner, PassThrough, Rdd, Recipe};
use crate::runtime::kernel::Operator;
use crate::runtime::pipeline::Pipeline;
use crate::runtime::{Context, Iter, Native, Result, Site, Value, pull_values};

/// `map`, `filter` or `flatMap`, fused into the stage's loop.
pub(super) struct Step(pub Operator);

impl Operation for Step {
    fn compute(&self, cx: &mut Context, partition: &Partition) -> Result<Pipeline> {
        Ok(partition.then(partition.input(cx)?, self.0, &partition.functions[0]))
    }
}

pub fn step(
    cx: &mut Context,
    site: Site,
    parent: &Arc<Rdd>,
    operator: Operator,
    function: &Value,
    keeps_partitioner: bool,
) -> Result<Arc<Rdd>> {
    let recipe = if operator == Operator::Map && keeps_partitioner {
        // Not a `Step`, since `zipWithIndex` looks through a `map` but not through `mapValues`.
        each_partition(parent, |cx, partition| Step(Operator::Map).compute(cx, partition))
    } else {
        Recipe::new(MAP_PARTITIONS, from_ref(parent), Step(operator))
    };
    create(cx, site, recipe.functions([function.clone()]).partitioner(kept(parent, keeps_partitioner)))
}

pub(super) fn kept(parent: &Rdd, keeps_partitioner: bool) -> Option<Partitioner> {
    parent.partitioner.clone().filter(|_| keeps_partitioner)
}

/// A `MapPartitionsRDD` that computes a partition this way.
pub fn each_partition(
    parent: &Arc<Rdd>,
    compute: impl Fn(&mut Context, &Partition) -> Result<Pipeline> + Send + Sync + 'static,
) -> Recipe {
    struct Computed<F>(F);
    impl<F: Fn(&mut Context, &Partition) -> Result<Pipeline> + Send + Sync + 'static> Operation for Computed<F> {
        fn compute(&self, cx: &mut Context, partition: &Partition) -> Result<Pipeline> {
            self.0(cx, partition)
        }
    }
    Recipe::new(MAP_PARTITIONS, from_ref(parent), Computed(compute))
}

/// Stands for an RDD of Spark's whose work is done elsewhere.
pub fn pass_through(cx: &mut Context, site: Site, parent: &Arc<Rdd>) -> Result<Arc<Rdd>> {
    create(cx, site, Recipe::new(MAP_PARTITIONS, from_ref(parent), PassThrough))
}

/// `map` with a function of each partition's own, which `make` gives for its number.
pub fn map_each(cx: &mut Context, site: Site, parent: &Arc<Rdd>, make: &Value) -> Result<Arc<Rdd>> {
    let recipe = each_partition(parent, |cx, partition| {
        let function = partition.functions[0].apply(cx, [&(partition.index as i32).into()])?;
        Ok(partition.then(partition.input(cx)?.of_unknown_size(), Operator::Map, &function))
    });
    create(cx, site, recipe.functions([make.clone()]))
}

/// `function` takes a partition's iterator, after its number if `numbered`.
pub fn map_partitions(
    cx: &mut Context,
    site: Site,
    parent: &Arc<Rdd>,
    function: &Value,
    numbered: bool,
    keeps_partitioner: bool,
) -> Result<Arc<Rdd>> {
    let recipe = each_partition(parent, move |cx, partition| {
        let args = [(partition.index as i32).into(), partition.input(cx)?.into_iterator()];
        let records = partition.functions[0].apply_slice(cx, &args[usize::from(!numbered)..])?;
        partition.returned(cx, &records)
    });
    create(cx, site, recipe.functions([function.clone()]).partitioner(kept(parent, keeps_partitioner)))
}

/// Sums up each partition in one record. `summary` gets the partition and the task's copies of the functions.
pub fn one_record(
    cx: &mut Context,
    site: Site,
    parent: &Arc<Rdd>,
    functions: &[&Value],
    summary: impl Fn(&mut Context, Pipeline, &[Value]) -> Result<Value> + Send + Sync + 'static,
) -> Result<Arc<Rdd>> {
    let recipe = each_partition(parent, move |cx, partition| {
        let input = partition.input(cx)?;
        let record = summary(cx, input, partition.functions)?;
        partition.returned(cx, &Iter::of_size(pull_values([record]), Some(1)).into())
    });
    create(cx, site, recipe.functions(functions.iter().copied().cloned()))
}

/// A function of one record, written in Rust, that can be a step of a compiled loop.
pub struct Stateful<S> {
    state: Mutex<S>,
    apply: fn(&mut Context, &mut S, &Value) -> Result<Value>,
}

impl<S: Send + 'static> Stateful<S> {
    pub fn function(state: S, apply: fn(&mut Context, &mut S, &Value) -> Result<Value>) -> Value {
        Stateful { state: Mutex::new(state), apply }.into()
    }

    pub fn state<'a>(cx: &Context, function: &'a Value) -> Result<MutexGuard<'a, S>> {
        Ok(function.get::<&Stateful<S>>(cx)?.state.lock())
    }
}

impl<S: Send + 'static> Native for Stateful<S> {
    fn class_name(&self) -> &str {
        "scala.Function1"
    }

    fn invoke(&self, cx: &mut Context, _: &Value, _: &str, args: &[Value]) -> Result<Option<Value>> {
        // The program never sees this function, so nothing that it runs can ask for the lock.
        args.first().map(|record| (self.apply)(cx, &mut self.state.lock(), record)).transpose()
    }
}
