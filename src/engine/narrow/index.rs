//! `zipWithIndex`, and the job with which it finds where each partition starts.

use std::slice::from_ref;
use std::sync::{Arc, OnceLock};

use super::create;
use super::steps::Step;
use crate::engine::{Engine, Job, Operation, Partition, Rdd, Recipe};
use crate::runtime::kernel::Operator;
use crate::runtime::pipeline::Pipeline;
use crate::runtime::{Context, Result, Site, Value};

struct Indexed {
    starts: Arc<OnceLock<Vec<i64>>>,
}

impl Operation for Indexed {
    fn compute(&self, cx: &mut Context, partition: &Partition) -> Result<Pipeline> {
        let numbering = partition.functions[0].apply(cx, [&self.starts.wait()[partition.index].into()])?;
        Ok(partition.then(partition.input(cx)?.of_unknown_size(), Operator::Map, &numbering))
    }
}

/// `numbering` takes a partition's first index, and gives the function that pairs its records with theirs.
pub fn zip_with_index(cx: &mut Context, site: Site, parent: &Arc<Rdd>, numbering: &Value) -> Result<Arc<Rdd>> {
    let counted = Arc::new(OnceLock::new());
    let recipe = Recipe::new("ZippedWithIndexRDD", from_ref(parent), Indexed { starts: counted.clone() });
    // It takes its id before any checkpoint that the count writes.
    let rdd = create(cx, site, recipe.functions([numbering.clone()]))?;
    let starts = starts(cx, site, parent)?;
    counted.get_or_init(|| starts);
    Ok(rdd)
}

fn starts(cx: &mut Context, site: Site, parent: &Arc<Rdd>) -> Result<Vec<i64>> {
    let partitions = parent.partitions(cx)?;
    if partitions <= 1 {
        return Ok(vec![0]);
    }
    // A `map` keeps the number of records, so Spark counts above it, even if it is marked for a checkpoint.
    let mut counted = parent.clone();
    while !counted.level().stores() && counted.operation::<Step>().is_some_and(|step| step.0 == Operator::Map) {
        counted = counted.dependencies()[0].rdd().clone();
    }
    if let Some(indexed) = counted.operation::<Indexed>() {
        return Ok(indexed.starts.wait().clone());
    }
    let job = Job::new(site, &counted).partitions((0..partitions - 1).collect()).hidden();
    let counts = Engine::of(cx)?.run_job(cx, job, |cx, _, records, _| records.size(cx))?;
    let mut total = 0;
    let later = counts.into_iter().map(|count| {
        total += count as i64;
        total
    });
    Ok([0].into_iter().chain(later).collect())
}
