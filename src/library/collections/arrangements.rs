//! Combinations, permutations and subsets, in Scala's order.

use crate::runtime::collections::{Family, Keyed, Layout, Role, elements};
use crate::runtime::{Context, Iter, Result, Value, pull_fn};

pub fn combinations(cx: &mut Context, this: &Value, size: i32) -> Result<Iter> {
    let (distinct, ranks) = ranked(cx, this)?;
    let sizes = usize::try_from(size).ok().into_iter();
    Ok(built(this, distinct, sizes.flat_map(move |size| choices(ranks.clone(), size))))
}

pub fn permutations(cx: &mut Context, this: &Value) -> Result<Iter> {
    let (distinct, ranks) = ranked(cx, this)?;
    Ok(built(this, distinct, std::iter::successors(Some(ranks), |order| next_order(order))))
}

/// Those of one size, or else of every size from the smallest up.
pub fn subsets(cx: &mut Context, this: &Value, size: Option<i32>) -> Result<Iter> {
    let all = elements(cx, this)?;
    let len = all.len();
    let sizes = (0..=len).filter(move |candidate| size.is_none_or(|size| size as usize == *candidate));
    Ok(built(this, all, sizes.flat_map(move |size| choices((0..len).collect(), size))))
}

/// The distinct elements in order of first appearance, and the place among them of each element, sorted.
fn ranked(cx: &mut Context, this: &Value) -> Result<(Vec<Value>, Vec<usize>)> {
    let (places, mut ranks) = (Keyed::new(Role::Set, &Layout::Linked), Vec::new());
    for element in elements(cx, this)? {
        let rank = places.get(cx, &element)?.unwrap_or_else(|| (places.len() as i32).into());
        ranks.push(rank.get::<i32>(cx)? as usize);
        places.put(cx, (element, rank))?;
    }
    ranks.sort_unstable();
    Ok((places.elements(), ranks))
}

fn built(like: &Value, distinct: Vec<Value>, mut picks: impl Iterator<Item = Vec<usize>> + Send + 'static) -> Iter {
    let family = Family::of(like);
    Iter::new(pull_fn(move |cx| {
        picks
            .next()
            .map(|pick| family.build(cx, pick.into_iter().map(|rank| distinct[rank].clone()).collect()))
            .transpose()
    }))
}

/// The different choices of `size` from sorted ranks, in dictionary order.
fn choices(ranks: Vec<usize>, size: usize) -> impl Iterator<Item = Vec<usize>> {
    std::iter::successors(ranks.get(..size).map(<[usize]>::to_vec), move |choice| {
        let greatest = &ranks[ranks.len() - size..];
        let raised = (0..size).rfind(|&index| choice[index] < greatest[index])?;
        let from = ranks.partition_point(|&rank| rank <= choice[raised]);
        Some([&choice[..raised], &ranks[from..from + size - raised]].concat())
    })
}

fn next_order(order: &[usize]) -> Option<Vec<usize>> {
    let raised = order.windows(2).rposition(|pair| pair[0] < pair[1])?;
    let mut next = order.to_vec();
    next.swap(raised, order.iter().rposition(|&rank| rank > order[raised])?);
    next[raised + 1..].reverse();
    Some(next)
}
