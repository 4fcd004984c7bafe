//! Sorting a partition by key. Pairs with equal keys keep their order.

use std::sync::Arc;

use super::buckets::{Scratch, one_by_one};
use super::group::PIECE;
use super::positions;
use crate::engine::bounds::RangeBounds;
use crate::engine::store::Chunk;
use crate::engine::{Operation, Partition};
use crate::runtime::pipeline::{Pieces, Pipeline};
use crate::runtime::{Context, Result, Value};

const SAMPLES_PER_BUCKET: usize = 32;

pub struct Sort;

enum Bucket {
    Unsorted(Vec<Chunk>),
    /// The pairs of one key, which may be more than fit in memory.
    Equal(Vec<Chunk>),
}

impl Operation for Sort {
    fn compute(&self, cx: &mut Context, partition: &Partition) -> Result<Pipeline> {
        let (mut scratch, ordering) = (Scratch::new(cx), partition.functions[0].clone());
        let chunks = scratch.gather(cx, partition)?.concat();
        let shape = Chunk::common_layout(&chunks).shape.clone();
        let buckets = split_by_range(cx, &scratch, chunks, &ordering)?;
        one_by_one(cx, shape, buckets, move |cx, bucket| match bucket {
            Bucket::Equal(chunks) => Ok(Chunk::pieces(chunks)),
            Bucket::Unsorted(chunks) => sorted(cx, &chunks, &ordering),
        })
    }
}

/// Between the buckets of keys that lie between two bounds are those of the bounds themselves.
fn split_by_range(cx: &mut Context, scratch: &Scratch, chunks: Vec<Chunk>, ordering: &Value) -> Result<Vec<Bucket>> {
    let count = scratch.buckets_for(Chunk::total_weight(&chunks));
    if count == 1 {
        return Ok(vec![Bucket::Unsorted(chunks)]);
    }
    let stride = chunks.iter().map(|chunk| chunk.records).sum::<usize>().div_ceil(count * SAMPLES_PER_BUCKET);
    let (mut candidates, mut skip) = (Vec::new(), 0);
    for chunk in &chunks {
        if skip < chunk.records {
            let keys = chunk.load(cx)?.keys(cx)?;
            candidates.extend((skip..keys.len()).step_by(stride).map(|at| (keys.get(at), 1.0)));
        }
        skip = (skip + stride - chunk.records % stride) % stride;
    }
    let bounds = RangeBounds::among(cx, candidates, count, ordering)?;
    let parts = scratch.spread(cx, chunks, 2 * bounds.keys().len() + 1, |cx, keys| {
        let (less, not_greater) =
            (bounds.count_below(cx, keys, ordering, false)?, bounds.count_below(cx, keys, ordering, true)?);
        Ok(less.into_iter().zip(not_greater).map(|(less, not_greater)| less + not_greater).collect())
    })?;
    let bucket = |(at, chunks)| if at % 2 == 0 { Bucket::Unsorted(chunks) } else { Bucket::Equal(chunks) };
    Ok(parts.into_iter().enumerate().map(bucket).collect())
}

fn sorted(cx: &mut Context, chunks: &[Chunk], ordering: &Value) -> Result<Pieces> {
    let pairs = Chunk::concat(cx, chunks)?;
    let keys = pairs.keys(cx)?;
    let positions = positions::in_order(cx, &keys, ordering)?;
    let mut pieces = 0..;
    Ok(Box::new(move |_| {
        let piece = pieces.next().and_then(|piece| positions.chunks(PIECE).nth(piece));
        Ok(piece.map(|positions| Arc::new(pairs.gather(positions))))
    }))
}
