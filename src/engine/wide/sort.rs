//! Sorting a partition by key. Pairs with equal keys keep their order.

use std::sync::Arc;

use super::buckets::{Scratch, one_by_one};
use super::digits::{self, Bands};
use super::group::PIECE;
use crate::engine::bounds::RangeBounds;
use crate::engine::store::Chunk;
use crate::engine::{Operation, Partition};
use crate::runtime::collections::sorted_indices;
use crate::runtime::order::{Direction, direction};
use crate::runtime::pipeline::{Input, Pieces, Pipeline};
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
        let layout = Chunk::common_layout(&chunks);
        let buckets = split_by_range(cx, &scratch, chunks, &ordering)?;
        if let [Bucket::Unsorted(chunks)] = &buckets[..] {
            let (len, pieces) = sorted(cx, chunks, &ordering)?;
            return Ok(Pipeline::new(Input::Pieces(layout, len, pieces)));
        }
        one_by_one(cx, layout.shape.clone(), buckets, move |cx, bucket| match bucket {
            Bucket::Equal(chunks) => Ok(Chunk::pieces(chunks)),
            Bucket::Unsorted(chunks) => sorted(cx, &chunks, &ordering).map(|(_, pieces)| pieces),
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
            let pairs = chunk.load(cx)?;
            candidates.extend((skip..pairs.len()).step_by(stride).map(|at| (pairs.keys().get(at), 1.0)));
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

/// With the number of the pairs, if sorting them runs none of the program's code. It then waits until they are read.
fn sorted(cx: &mut Context, chunks: &[Chunk], ordering: &Value) -> Result<(Option<u64>, Pieces)> {
    let all = Chunk::load_alike(cx, chunks)?;
    if let Some(direction) = direction(ordering).filter(|_| all.iter().all(|pairs| digits::suits(pairs.keys()))) {
        let len = all.iter().map(|pairs| pairs.len() as u64).sum();
        return Ok((Some(len), by_digits(all, direction == Direction::Descending)));
    }
    let pairs = Rows::concat(all.iter().map(Arc::as_ref));
    let mut positions = sorted_indices(cx, &pairs.keys().iter().collect::<Vec<_>>(), ordering)?.into_iter();
    Ok((None, Box::new(move |_| Ok(next_piece(&pairs, &mut positions)))))
}

fn by_digits(mut all: Vec<Arc<Rows>>, descending: bool) -> Pieces {
    let (mut bands, mut positions) = (None, Vec::new().into_iter());
    Box::new(move |cx| {
        cx.poll()?;
        let bands = bands.get_or_insert_with(|| {
            Bands::of(&std::mem::take(&mut all).iter().map(|it| it.column()).collect::<Vec<_>>(), descending)
        });
        if positions.len() == 0 {
            positions = bands.next_band().into_iter();
        }
        Ok(next_piece(&bands.pairs, &mut positions))
    })
}

fn next_piece(pairs: &Rows, positions: &mut std::vec::IntoIter<u32>) -> Option<Arc<Rows>> {
    let count = positions.len().min(PIECE);
    let piece = pairs.column().gather(&positions.as_slice()[..count]);
    positions.nth(count.checked_sub(1)?);
    Some(Arc::new(piece))
}
