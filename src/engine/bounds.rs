//! The keys at which a `RangePartitioner` cuts, sampled draw for draw as Spark samples them.

use std::sync::Arc;

use super::random::{XorShift, scramble};
use super::sampling::Sampler;
use super::{Engine, Job, Rdd};
use crate::runtime::collections::sorted_indices;
use crate::runtime::order::{self, Direction};
use crate::runtime::pipeline::{Drain, Pipeline};
use crate::runtime::random::{Bits, JavaRandom};
use crate::runtime::{Column, Context, Result, Rows, Shape, Site, Value};

const SAMPLES_PER_PARTITION: f64 = 20.0;
const MAX_SAMPLES: f64 = 1e6;

/// Spark tries up to so many bounds in turn.
const MAX_LINEAR: usize = 128;

pub struct RangeBounds {
    pub(super) ordering: Value,
    /// They rise, whichever way the partitions go.
    keys: Vec<Value>,
    ascending: bool,
}

/// A sampled key, and how many it stands for.
type Candidate = (Value, f32);

impl RangeBounds {
    pub(super) fn sample(
        cx: &mut Context,
        site: Site,
        pairs: &Arc<Rdd>,
        partitions: usize,
        ordering: &Value,
        ascending: bool,
    ) -> Result<RangeBounds> {
        let candidates = if partitions > 1 { candidates(cx, site, pairs, partitions)? } else { Vec::new() };
        Ok(RangeBounds { ascending, ..RangeBounds::among(cx, candidates, partitions, ordering)? })
    }

    /// Bounds that cut the weight of the candidates into even parts.
    pub(super) fn among(cx: &mut Context, candidates: Vec<Candidate>, parts: usize, ordering: &Value) -> Result<Self> {
        let (all, weights): (Vec<Value>, Vec<f32>) = candidates.into_iter().unzip();
        let (sorted, parts) = (sorted_indices(cx, &all, ordering)?, parts.min(all.len()));
        let step = sorted.iter().map(|&at| f64::from(weights[at as usize])).sum::<f64>() / parts as f64;
        let (mut keys, mut sum, mut target) = (Vec::new(), 0.0, step);
        for (key, weight) in sorted.into_iter().map(|at| (&all[at as usize], weights[at as usize])) {
            sum += f64::from(weight);
            if keys.len() + 1 < parts
                && sum >= target
                && keys.last().map_or(Ok(true), |last| order::compare(cx, ordering, key, last).map(|it| it.is_gt()))?
            {
                keys.push(key.clone());
                target += step;
            }
        }
        Ok(RangeBounds { ordering: ordering.clone(), keys, ascending: true })
    }

    pub fn keys(&self) -> &[Value] {
        &self.keys
    }

    pub(super) fn same(&self, cx: &mut Context, other: &RangeBounds) -> Result<bool> {
        let alike = self.ascending == other.ascending && self.keys.len() == other.keys.len();
        self.keys.iter().zip(&other.keys).try_fold(alike, |all, (ours, theirs)| Ok(all && ours.equals(cx, theirs)?))
    }

    pub fn hash_code(&self, cx: &mut Context) -> Result<i32> {
        let mut parts = self.keys.iter().cloned().chain([self.ascending.into()]);
        parts.try_fold(1_i32, |hash, part| Ok(hash.wrapping_mul(31).wrapping_add(part.hash_code(cx)?)))
    }

    pub(super) fn partitions_of(&self, cx: &mut Context, keys: Column, ordering: &Value) -> Result<Vec<u32>> {
        let below = self.count_below(cx, keys, ordering, false)?;
        Ok(if self.ascending { below } else { below.into_iter().map(|it| self.keys.len() as u32 - it).collect() })
    }

    /// For each key, how many bounds are less than it; with `or_equal`, not greater.
    pub(super) fn count_below(
        &self,
        cx: &mut Context,
        keys: Column,
        ordering: &Value,
        or_equal: bool,
    ) -> Result<Vec<u32>> {
        let bounds = Rows::from_values(&self.keys);
        if let (Some(direction), Shape::Scalar(_)) = (order::direction(ordering), keys.shape())
            && bounds.layout() == keys.layout()
        {
            let flip = if direction == Direction::Descending { u64::MAX } else { 0 };
            let [bounds, keys] = [bounds.column(), keys].map(|all| {
                let mut words = Vec::new();
                all.sort_words(0..all.len() as u32, flip, &mut words);
                words
            });
            let count = |key: u64| bounds.partition_point(|bound| *bound < key);
            let equal = |key: u64, below: usize| usize::from(or_equal && bounds.get(below) == Some(&key));
            return Ok(keys.iter().map(|&key| (key, count(key))).map(|(key, n)| (n + equal(key, n)) as u32).collect());
        }
        let one_by_one = self.keys.len() <= MAX_LINEAR && order::shows_effects(cx, ordering);
        let mut counts = Vec::with_capacity(keys.len());
        for at in 0..keys.len() {
            let (mut low, mut high) = (0, self.keys.len());
            while low < high {
                let middle = if one_by_one { low } else { low.midpoint(high) };
                let side = order::compare_at(cx, ordering, keys, at, &self.keys[middle])?;
                if side.is_gt() || (or_equal && side.is_eq()) { low = middle + 1 } else { high = middle }
            }
            counts.push(low as u32);
        }
        Ok(counts)
    }
}

fn candidates(cx: &mut Context, site: Site, pairs: &Arc<Rdd>, partitions: usize) -> Result<Vec<Candidate>> {
    let engine = Engine::of(cx)?;
    let wanted = (SAMPLES_PER_PARTITION * partitions as f64).min(MAX_SAMPLES);
    let size = (3.0 * wanted / pairs.partitions(cx)? as f64).ceil() as usize;
    // Spark samples through RDDs of its own, and takes the seed from the id of the first.
    let (shift, limit) = (engine.take_rdd_ids(&pairs.application, 2).1 as i32, engine.store.piece_limit());
    let sketches = engine.run_job(cx, Job::new(site, pairs).hidden(), |cx, partition, records, _| {
        let mut random = XorShift::new(scramble(partition as i32 ^ shift << 16).into());
        let (mut kept, mut count) = (Vec::new(), 0u64);
        for_each_key(cx, records, limit, |keys, at| {
            count += 1;
            if kept.len() < size {
                kept.push(keys.get(at));
            } else if let Some(slot) = kept.get_mut((random.next_double() * count as f64) as i64 as usize) {
                *slot = keys.get(at);
            }
        })?;
        Ok((kept, count))
    })?;

    let fraction = (wanted / sketches.iter().map(|(_, count)| *count).sum::<u64>().max(1) as f64).min(1.0);
    let (mut candidates, mut crowded) = (Vec::new(), Vec::new());
    for (partition, (kept, count)) in sketches.into_iter().enumerate() {
        if fraction * count as f64 > size as f64 {
            crowded.push(partition);
        } else {
            let weight = (count as f64 / kept.len() as f64) as f32;
            candidates.extend(kept.into_iter().map(|key| (key, weight)));
        }
    }
    if !crowded.is_empty() {
        engine.take_rdd_ids(&pairs.application, 3);
        let mut random = JavaRandom::new(scramble(-(pairs.number as i32) - 1).into());
        let seeds: Vec<i64> = crowded.iter().map(|_| random.next_long()).collect();
        let job = Job::new(site, pairs).partitions(crowded.clone()).hidden();
        let samples = engine.run_job(cx, job, |cx, partition, records, _| {
            let mut sampler = Sampler::new(false, fraction, seeds[crowded.partition_point(|it| *it < partition)]);
            let mut kept = Vec::new();
            for_each_key(cx, records, limit, |keys, at| kept.extend((sampler.copies() > 0).then(|| keys.get(at))))?;
            Ok(kept)
        })?;
        candidates.extend(samples.into_iter().flatten().map(|key| (key, (1.0 / fraction) as f32)));
    }
    Ok(candidates)
}

/// Gives each key's place, so that only those that are kept need be made into values.
fn for_each_key(cx: &mut Context, pairs: Pipeline, limit: usize, mut visit: impl FnMut(Column, usize)) -> Result<()> {
    let take = &mut |_: &mut Context, rows: Rows| {
        let keys = rows.keys();
        (0..keys.len()).for_each(|at| visit(keys, at));
        Ok(())
    };
    pairs.drain(cx, true, Drain::new(limit, take))
}
