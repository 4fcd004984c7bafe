//! Sorting a partition by key. Pairs with equal keys keep their order.

use std::sync::Arc;

use super::buckets::{Scratch, one_by_one};
use super::group::PIECE;
use crate::engine::bounds::{RangeBounds, sort_words};
use crate::engine::store::Chunk;
use crate::engine::{Operation, Partition};
use crate::runtime::collections::sorted_indices;
use crate::runtime::pipeline::{Pieces, Pipeline};
use crate::runtime::{Context, Result, Rows, Value};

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
        let (less, not_greater) = (bounds.count_below(cx, keys, ordering, false)?, bounds.count_below(cx, keys, ordering, true)?);
        Ok(less.into_iter().zip(not_greater).map(|(less, not_greater)| less + not_greater).collect())
    })?;
    let bucket = |(at, chunks)| if at % 2 == 0 { Bucket::Unsorted(chunks) } else { Bucket::Equal(chunks) };
    Ok(parts.into_iter().enumerate().map(bucket).collect())
}

fn sorted(cx: &mut Context, chunks: &[Chunk], ordering: &Value) -> Result<Pieces> {
    let pairs = Chunk::concat(cx, chunks)?;
    let keys: Rows = pairs.keys(cx)?;
    let positions = match sort_words(&keys, ordering) {
        Some(words) => positions_by_word(words),
        None => sorted_indices(cx, &keys.iter().collect::<Vec<_>>(), ordering)?,
    };
    let mut pieces = 0..;
    Ok(Box::new(move |_| {
        let piece = pieces.next().and_then(|piece| positions.chunks(PIECE).nth(piece));
        Ok(piece.map(|positions| Arc::new(pairs.gather(positions))))
    }))
}

fn positions_by_word(mut words: Vec<u64>) -> Vec<u32> {
    let (low, high) = words.iter().fold((u64::MAX, 0), |(low, high), word| (low.min(*word), high.max(*word)));
    // Each word makes room for its position. Where that costs it low bits, the ties are settled afterwards.
    let position_bits = usize::BITS - words.len().leading_zeros();
    let lost = position_bits.saturating_sub(high.saturating_sub(low).leading_zeros());
    let whole = if lost > 0 { words.clone() } else { Vec::new() };
    words.iter_mut().zip(0..).for_each(|(word, position)| *word = (*word - low) >> lost << position_bits | position);
    words.sort_unstable();
    let position = |word: &u64| (word & ((1 << position_bits) - 1)) as u32;
    if lost > 0 {
        for ties in words.chunk_by_mut(|a, b| a >> position_bits == b >> position_bits) {
            ties.sort_by_key(|word| whole[position(word) as usize]);
        }
    }
    words.iter().map(position).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_sort_stably_even_when_they_differ_only_in_bits_that_positions_displace() {
        assert_eq!(positions_by_word(vec![7, 3, 7, 1]), [3, 1, 0, 2]);
        assert_eq!(positions_by_word(vec![u64::MAX, 2, u64::MAX - 1, 1, 0, 1]), [4, 3, 5, 1, 2, 0]);
        assert!(positions_by_word(Vec::new()).is_empty());
    }
}
