//! Combinations, permutations and subsets, in Scala's order.

use crate::runtime::collections::{Family, Keyed, Layout, Role, elements, reserve};
use crate::runtime::{Context, Iter, Result, Value, pull_with};

pub fn combinations(cx: &mut Context, this: &Value, size: i32) -> Result<Iter> {
    let (distinct, ranks) = ranked(cx, this)?;
    let first = ranks.get(..size as usize).map(<[usize]>::to_vec);
    Ok(built(this, distinct, first, move |choice| next_choice(&ranks, choice)))
}

pub fn permutations(cx: &mut Context, this: &Value) -> Result<Iter> {
    let (distinct, ranks) = ranked(cx, this)?;
    Ok(built(this, distinct, Some(ranks), |order| next_order(order)))
}

/// Those of one size, or else of every size from the smallest up.
pub fn subsets(cx: &mut Context, this: &Value, size: Option<i32>) -> Result<Iter> {
    let all = elements(cx, this)?;
    let ranks: Vec<usize> = (0..all.len()).collect();
    let first = ranks.get(..size.unwrap_or(0) as usize).map(<[usize]>::to_vec);
    Ok(built(this, all, first, move |choice| {
        let larger = |choice: &mut Vec<usize>| ranks.get(..choice.len() + 1).map(|first| first.clone_into(choice));
        next_choice(&ranks, choice).or_else(|| size.is_none().then(|| larger(choice))?)
    }))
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

/// `advance` changes the ranks that are picked to the next such, if there are any.
fn built(
    like: &Value,
    distinct: Vec<Value>,
    mut pick: Option<Vec<usize>>,
    mut advance: impl FnMut(&mut Vec<usize>) -> Option<()> + Send + 'static,
) -> Iter {
    let family = Family::of(like);
    Iter::new(pull_with(distinct, move |cx, distinct| {
        let Some(ranks) = &mut pick else { return Ok(None) };
        let mut picked = reserve(cx, ranks.len())?;
        picked.extend(ranks.iter().map(|rank| distinct[*rank].clone()));
        pick.take_if(|ranks| advance(ranks).is_none());
        family.build(cx, picked).map(Some)
    }))
}

/// The next choice of as many from sorted ranks, in dictionary order.
fn next_choice(ranks: &[usize], choice: &mut [usize]) -> Option<()> {
    let size = choice.len();
    let greatest = &ranks[ranks.len() - size..];
    let raised = (0..size).rfind(|&index| choice[index] < greatest[index])?;
    let from = ranks.partition_point(|&rank| rank <= choice[raised]);
    choice[raised..].iter_mut().zip(&ranks[from..]).for_each(|(own, rank)| *own = *rank);
    Some(())
}

fn next_order(order: &mut [usize]) -> Option<()> {
    let raised = order.windows(2).rposition(|pair| pair[0] < pair[1])?;
    order.swap(raised, order.iter().rposition(|&rank| rank > order[raised])?);
    order[raised + 1..].reverse();
    Some(())
}
