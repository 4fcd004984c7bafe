//! RDDs that draw lots for their parent's records.

use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;

use super::{Stateful, create, each_partition};
use crate::engine::poisson::Poisson;
use crate::engine::random::XorShift;
use crate::engine::sampling::Sampler;
use crate::engine::{Partition, Rdd, Recipe};
use crate::runtime::collections::array_seq;
use crate::runtime::exception::{Exception, ILLEGAL_ARGUMENT};
use crate::runtime::kernel::Operator;
use crate::runtime::pipeline::{Input, Pipeline};
use crate::runtime::random::{Bits, JavaRandom};
use crate::runtime::{Context, Result, Site, Value};

/// `sieve` makes a filter from a function that draws the lots of 64 records at a time, lowest bit first.
pub fn sample(
    cx: &mut Context,
    site: Site,
    parent: &Arc<Rdd>,
    with_replacement: bool,
    fraction: f64,
    seed: i64,
    sieve: &Value,
) -> Result<Arc<Rdd>> {
    let seeds = OnceLock::<Vec<i64>>::new();
    let recipe = each_partition(parent, move |cx, partition| {
        if with_replacement && fraction == 0.0 {
            // Spark opens the partition, and reads nothing of it.
            return partition.input(cx).map(|_| Pipeline::new(Input::Rows(Vec::new())));
        }
        let seeds = seeds.get_or_init(|| {
            let mut random = JavaRandom::new(seed);
            (0..partition.parents[0].known_partitions()).map(|_| random.next_long()).collect()
        });
        drawn(cx, partition, Sampler::new(with_replacement, fraction, seeds[partition.index]), with_replacement)
    });
    create(
        cx,
        site,
        Recipe { class: "PartitionwiseSampledRDD", ..recipe }
            .functions([sieve.clone()])
            .partitioner(parent.partitioner.clone()),
    )
}

/// One part of a `randomSplit`: the records whose lots fall from `low` up to `high`.
pub fn random_band(
    cx: &mut Context,
    site: Site,
    parent: &Arc<Rdd>,
    low: f64,
    high: f64,
    seed: i64,
    sieve: &Value,
) -> Result<Arc<Rdd>> {
    let recipe = each_partition(parent, move |cx, partition| {
        let random = XorShift::new(seed.wrapping_add(partition.index as i64));
        drawn(cx, partition, Sampler::Band { random, low, high }, false)
    });
    create(cx, site, recipe.functions([sieve.clone()]).partitioner(parent.partitioner.clone()))
}

fn drawn(cx: &mut Context, partition: &Partition, sampler: Sampler, with_replacement: bool) -> Result<Pipeline> {
    let (operator, function) = if with_replacement {
        (Operator::FlatMap, Stateful::function(sampler, |_, sampler, record| Ok(repeated(record, sampler.copies()))))
    } else {
        let lots = Stateful::function(sampler, |_, sampler, _| {
            Ok((0..i64::BITS).fold(0, |lots, bit| lots | i64::from(sampler.copies()) << bit).into())
        });
        (Operator::Filter, partition.functions[0].apply(cx, [&lots])?)
    };
    Ok(partition.then(partition.input(cx)?, operator, &function))
}

fn repeated(record: &Value, copies: u32) -> Value {
    match copies {
        0 => Value::NONE,
        1 => Value::some(record),
        _ => array_seq(vec![record.clone(); copies as usize]),
    }
}

/// Spark draws with replacement from a Poisson distribution, whose mean cannot be 0.
static NOT_POSITIVE: Exception =
    Exception::new("org.apache.commons.math3.exception.NotStrictlyPositiveException", &ILLEGAL_ARGUMENT);

struct Strata {
    fractions: Value,
    seed: i64,
    /// Without replacement there is one generator. With it, there is one for each fraction.
    uniform: Option<XorShift>,
    poissons: HashMap<u64, Poisson>,
}

impl Strata {
    fn draw(cx: &mut Context, strata: &mut Strata, pair: &Value) -> Result<Value> {
        let (key, _) = pair.get::<(&Value, &Value)>(cx)?;
        let fraction: f64 = strata.fractions.apply(cx, [key])?.get(cx)?;
        let copies = match &mut strata.uniform {
            Some(uniform) => (uniform.next_double() < fraction).into(),
            None if fraction <= 0.0 => return Err(NOT_POSITIVE.throw(cx, "mean (0)")),
            None => strata
                .poissons
                .entry(fraction.to_bits())
                .or_insert_with(|| Poisson::new(fraction, strata.seed))
                .sample(),
        };
        Ok(repeated(pair, copies))
    }
}

/// `fractions` is a map from each key to its fraction.
pub fn sample_by_key(
    cx: &mut Context,
    site: Site,
    parent: &Arc<Rdd>,
    with_replacement: bool,
    fractions: &Value,
    seed: i64,
) -> Result<Arc<Rdd>> {
    let recipe = each_partition(parent, move |cx, partition| {
        let seed = seed.wrapping_add(partition.index as i64);
        let uniform = (!with_replacement).then(|| XorShift::new(seed));
        let strata = Strata { fractions: partition.functions[0].clone(), seed, uniform, poissons: HashMap::new() };
        Ok(partition.then(partition.input(cx)?, Operator::FlatMap, &Stateful::function(strata, Strata::draw)))
    });
    create(cx, site, recipe.functions([fractions.clone()]).partitioner(parent.partitioner.clone()))
}
