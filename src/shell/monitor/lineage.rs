//! The lineage of the RDD in focus, as the pane shows it.

use foldhash::HashSet;

use super::{Facts, Subject};
use crate::events::{JobInfo, RddId};
use crate::ledger::{self, Book, Rdd};
use crate::shell::pane::{self, Cache, Checkpoint, Computed};

const MAX_RDDS: usize = 200;
const MAX_LISTED_PARTITIONS: usize = 16;

/// The RDD on which the action was called: `sum` and others run their job on one that they make from it.
pub fn acted_on(lineage: &ledger::Lineage, job: &JobInfo) -> RddId {
    // Real Spark names the RDD that `sum` makes after the implicit conversion.
    let is_own = |rdd: &&ledger::Rdd| *rdd.site == job.site || rdd.site.method == "numericRDDToDoubleRDDFunctions";
    let parent = |id: &RddId| Some(lineage.get(*id).filter(is_own)?.parents.first()?.rdd);
    std::iter::successors(Some(job.rdd), parent).last().unwrap_or(job.rdd)
}

/// With the id of each row's RDD.
pub fn of(book: &Book, facts: &Facts) -> Option<(pane::Lineage, Vec<RddId>)> {
    let last = book.lineage.get(facts.focus()?)?;
    let skipped = skipped(book);
    let mut lines = crate::lineage::lines(last.id, |id| {
        let rdd = book.lineage.get(id);
        (rdd.and_then(|rdd| rdd.partitions), rdd.map_or(Vec::new(), |rdd| rdd.parents.clone()))
    });
    let (mut rdds, mut ids) = (Vec::new(), Vec::new());
    for line in lines.by_ref().take(MAX_RDDS) {
        let rdd = book.lineage.get(line.rdd)?;
        rdds.push(pane::Rdd {
            branch: line.prefix,
            below: line.continuation,
            skipped: skipped.contains(&rdd.id),
            ..row(book, facts, rdd)
        });
        ids.push(rdd.id);
    }
    let name = facts.variables.get(&Subject::Rdd(last.id)).cloned();
    let lineage =
        pane::Lineage { name, pinned: facts.pinned.is_some(), rdds, goes_on: lines.next().is_some(), sample: None };
    Some((lineage, ids))
}

pub fn row(book: &Book, facts: &Facts, rdd: &Rdd) -> pane::Rdd {
    let partitions = rdd.partitions.unwrap_or(0);
    let name = rdd.name.as_ref().map_or(String::new(), |name| format!("{name} "));
    let cache = Cache { held: rdd.blocks.len(), partitions, bytes: rdd.blocks.values().sum() };
    pane::Rdd {
        class: format!("{name}{}[{}]", rdd.class, rdd.number),
        operation: rdd.site.method.clone(),
        rest: format!(" at {}", rdd.site.place),
        computed: computed(&rdd.computed, partitions),
        adds: rdd.accumulators.iter().map(|&id| facts.accumulator_name(book, id)).collect(),
        cache: rdd.level.stores().then_some(cache),
        checkpoint: rdd.checkpoint.map(|checkpoint| match checkpoint {
            ledger::Checkpoint::Marked { .. } => Checkpoint::Pending,
            ledger::Checkpoint::Written => Checkpoint::Written,
        }),
        ..pane::Rdd::default()
    }
}

/// `counts` ends at the last partition that was computed.
fn computed(counts: &[u32], partitions: usize) -> Computed {
    if partitions <= MAX_LISTED_PARTITIONS {
        return Computed::Each((0..partitions).map(|partition| counts.get(partition).copied().unwrap_or(0)).collect());
    }
    let least = counts.iter().min().filter(|_| counts.len() == partitions);
    Computed::Between(least.copied().unwrap_or(0), counts.iter().max().copied().unwrap_or(0))
}

/// The RDDs that are only in stages which the last job skipped.
fn skipped(book: &Book) -> HashSet<RddId> {
    let Some(job) = book.jobs.iter().next_back() else { return HashSet::default() };
    let within = |skipped: bool| -> HashSet<RddId> {
        let stages = job.stages_and_skips().filter(|(_, is_skipped)| *is_skipped == skipped);
        stages.flat_map(|(stage, _)| book.lineage.with_narrow_ancestors(stage.info.rdd)).collect()
    };
    &within(true) - &within(false)
}
