//! The lineage of the RDD in focus, as `:export` draws it.

use std::collections::{BTreeMap, BTreeSet};

use super::{Facts, Subject, lineage, tables};
use crate::events::RddId;
use crate::ledger::{Book, Rdd};
use crate::shell::export::{Edge, Graph, Node, Stage};
use crate::shell::pane::{self, Accumulator};

pub fn of(book: &Book, facts: &Facts) -> Option<Graph> {
    let accumulators = tables::accumulators(book, facts);
    let mut graph = Graph { stages: Vec::new(), edges: Vec::new(), accumulators: Vec::new() };
    let mut drawn = Vec::new();
    for (index, rdds) in stages(book, book.lineage.get(facts.focus()?)?).into_iter().enumerate() {
        let mut nodes = Vec::new();
        for rdd in rdds {
            let row = lineage::row(book, facts, rdd);
            let adds = rdd.accumulators.iter().filter_map(|&id| {
                let accumulator = accumulators.iter().find(|accumulator| accumulator.id == id)?;
                if !drawn.contains(&id) {
                    drawn.push(id);
                    graph.accumulators.push(accumulator_label(accumulator));
                }
                drawn.iter().position(|&other| other == id)
            });
            let kept = row.cache.is_some() || row.checkpoint.is_some();
            nodes.push(Node { id: rdd.id, adds: adds.collect(), kept, label: label(facts, rdd, &row) });
            let parents = rdd.parents.iter().filter(|parent| book.lineage.get(parent.rdd).is_some());
            graph.edges.extend(parents.map(|parent| Edge {
                parent: parent.rdd,
                child: rdd.id,
                shuffle: parent.shuffled,
            }));
        }
        graph.stages.push(Stage { title: format!("Stage {index}"), rdds: nodes });
    }
    Some(graph)
}

/// The RDDs of each stage, parents first. One that two stages compute is drawn in the earlier.
fn stages<'a>(book: &'a Book, last: &Rdd) -> Vec<Vec<&'a Rdd>> {
    let lineage = &book.lineage;
    let mut by_end: BTreeMap<RddId, Vec<&Rdd>> = BTreeMap::new();
    let mut pending = vec![last.id];
    while let Some(end) = pending.pop() {
        by_end.entry(end).or_insert_with(|| {
            let mut rdds: Vec<_> =
                lineage.with_narrow_ancestors(end).into_iter().filter_map(|id| lineage.get(id)).collect();
            // Parents are older than their children, apart from the RDD that reads a checkpoint.
            rdds.sort_by_key(|rdd| (!rdd.parents.is_empty(), rdd.id));
            pending.extend(
                rdds.iter().flat_map(|rdd| &rdd.parents).filter(|parent| parent.shuffled).map(|parent| parent.rdd),
            );
            rdds
        });
    }
    let mut placed = BTreeSet::new();
    let stages =
        by_end.into_values().map(|rdds| rdds.into_iter().filter(|rdd| placed.insert(rdd.id)).collect::<Vec<_>>());
    stages.filter(|rdds| !rdds.is_empty()).collect()
}

fn label(facts: &Facts, rdd: &Rdd, row: &pane::Rdd) -> Vec<String> {
    let variable = facts.variables.get(&Subject::Rdd(rdd.id)).map_or(String::new(), |name| format!("{name} = "));
    let mut label = vec![format!("{variable}{}", row.operation), row.class.clone()];
    label.extend((!rdd.computed.is_empty()).then(|| format!("computed {}", pane::counts(&row.computed, 24))));
    label.extend(pane::keeping(row));
    label
}

fn accumulator_label(accumulator: &Accumulator) -> Vec<String> {
    let once =
        accumulator.once.iter().filter(|once| **once != accumulator.value).map(|once| format!("counted once: {once}"));
    [format!("{} = {}", accumulator.name, accumulator.value)].into_iter().chain(once).collect()
}
