//! Walks through a lineage. None recurses, since a loop in the program can make one very deep.

use std::sync::Arc;

use hashbrown::HashSet;

use crate::engine::shuffle::Shuffle;
use crate::engine::{Dependency, Rdd};

/// The RDD and its ancestors within its stage, each once. The walk does not go past one that `stops` it.
pub fn stage_rdds(rdd: &Arc<Rdd>, stops: fn(&Rdd) -> bool) -> Vec<Arc<Rdd>> {
    let (mut found, mut seen, mut waiting) = (Vec::new(), HashSet::new(), vec![rdd.clone()]);
    while let Some(rdd) = waiting.pop() {
        if seen.insert(rdd.id) && !stops(&rdd) {
            let lineage = rdd.lineage();
            waiting.extend(lineage.dependencies.iter().rev().filter(|it| !it.is_shuffle()).map(|it| it.rdd().clone()));
            found.push(rdd);
        }
    }
    found
}

/// The shuffles that the RDD's stage reads, other than for an RDD that is cached in full, oldest first.
pub fn needed_shuffles(rdd: &Arc<Rdd>) -> Vec<Arc<Shuffle>> {
    let shuffle = |dependency| match dependency {
        Dependency::Shuffle(shuffle) => Some(shuffle),
        Dependency::Narrow(_) => None,
    };
    let rdds = stage_rdds(rdd, Rdd::is_fully_cached);
    let mut shuffles: Vec<_> = rdds.iter().flat_map(|rdd| rdd.dependencies()).filter_map(shuffle).collect();
    shuffles.sort_by_key(|shuffle| shuffle.id);
    shuffles
}

/// Every shuffle behind the RDD, oldest first, and so each after those that it depends on.
pub fn all_shuffles(rdd: &Arc<Rdd>) -> Vec<Arc<Shuffle>> {
    let (mut shuffles, mut seen, mut waiting) = (Vec::new(), HashSet::new(), vec![rdd.clone()]);
    while let Some(rdd) = waiting.pop() {
        for dependency in &rdd.lineage().dependencies {
            if let Dependency::Shuffle(shuffle) = dependency {
                shuffles.push(shuffle.clone());
            }
            if seen.insert(dependency.rdd().id) {
                waiting.push(dependency.rdd().clone());
            }
        }
    }
    shuffles.sort_by_key(|shuffle| shuffle.id);
    shuffles
}

/// Visits the partitions that a task would read, children first. `visit` says whether to go on to a partition's inputs.
pub fn follow(rdd: &Arc<Rdd>, partition: usize, mut visit: impl FnMut(&Arc<Rdd>, usize) -> bool) {
    let mut waiting = vec![(rdd.clone(), partition)];
    while let Some((rdd, partition)) = waiting.pop() {
        if visit(&rdd, partition) {
            waiting.extend(rdd.lineage().inputs(partition).map(|(parent, partition)| (parent.clone(), partition)));
        }
    }
}
