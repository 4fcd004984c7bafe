//! Pipelines that run one after another as the input of a later one. Each becomes a compiled loop of its own, with the later
//! steps at its end.

use super::{Drain, Input, Pipeline};
use crate::runtime::{Context, Pull, Result, Rows, pull_fn, pull_values};

/// Starts the next pipeline, once the one before it has ended. Gives `None` from the end on.
pub type Chain = Box<dyn FnMut(&mut Context) -> Result<Option<Pipeline>> + Send>;

impl Pipeline {
    /// Does the work for each pipeline of a chain, or for this one if it has another input.
    pub(super) fn each_link(
        self,
        cx: &mut Context,
        work: &mut dyn FnMut(&mut Context, Pipeline) -> Result<()>,
    ) -> Result<()> {
        let Pipeline { input: Input::Chain(mut next), steps, observers } = self else { return work(cx, self) };
        let report = |finished| observers.iter().for_each(|(_, pass)| pass.report(0, finished));
        while let Some(mut link) = next(cx)? {
            cx.poll()?;
            link.observers.extend(observers.iter().map(|(before, pass)| (link.steps.len() + before, pass.clone())));
            link.steps.extend(steps.iter().cloned());
            link.each_link(cx, work)?;
            report(false);
        }
        report(true);
        Ok(())
    }

    /// Gathers what the links store, so that the drain gets pieces of the size that it asked for.
    pub(super) fn drain_links(self, cx: &mut Context, pairs: bool, Drain { limit, take }: Drain) -> Result<()> {
        let (mut held, mut weight) = (Vec::new(), 0);
        let gather = &mut |cx: &mut Context, rows: Rows| {
            weight += rows.weight();
            held.push(rows);
            if weight < limit {
                return Ok(());
            }
            weight = 0;
            take(cx, joined(std::mem::take(&mut held)))
        };
        self.each_link(cx, &mut |cx, link| link.drain(cx, pairs, Drain { limit, take: gather }))?;
        take(cx, joined(held))
    }
}

pub(super) fn joined(mut pieces: Vec<Rows>) -> Rows {
    if pieces.len() == 1 { pieces.swap_remove(0) } else { Rows::concat(pieces.iter()) }
}

pub(super) fn pull(mut next: Chain) -> Box<dyn Pull> {
    let mut current = pull_values([]);
    pull_fn(move |cx| {
        loop {
            if let Some(record) = current.next(cx)? {
                return Ok(Some(record));
            }
            let Some(link) = next(cx)? else { return Ok(None) };
            current = link.into_pull();
        }
    })
}
