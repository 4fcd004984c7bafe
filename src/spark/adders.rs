//! Infers which RDDs add to each accumulator. A log says only which tasks did.
//!
//! Of the RDDs that a task computed, the adder is taken to be the one that the most adding stages share, and among equals
//! the last. An RDD is cleared if it runs no function of the program's, or if a stage computed all of it and added nothing.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::story::{Block, End, Purpose, Story, Suspicion, Task, Visit};
use crate::events::{AccumulatorId, Amount, RddId, StageId};

#[derive(Default)]
pub struct Adders {
    pairs: BTreeSet<(RddId, AccumulatorId)>,
    /// The least that a whole pass over a partition has added, for the adders that a `take` or a `foreach` computes, or
    /// that stand before another suspect.
    least: HashMap<(AccumulatorId, Block), Amount>,
}

/// How many stages computed an RDD: at all, and in every partition. One that reaches it by two paths is two of `any`.
#[derive(Clone, Copy, Default)]
struct Stages {
    any: u32,
    whole: u32,
}

/// What the tasks of one stage have done so far.
#[derive(Default)]
struct Work {
    computed: HashMap<RddId, usize>,
    /// How many partitions of each RDD were computed by a task that added.
    suspects: HashMap<(RddId, AccumulatorId), usize>,
}

#[derive(Default)]
struct Evidence {
    all: HashMap<RddId, Stages>,
    adding: HashMap<(RddId, AccumulatorId), Stages>,
}

impl Adders {
    pub fn infer(story: &Story) -> Adders {
        let evidence = Evidence::gather(story);
        let is_plain = |task: &&Task| story.stages[&task.stage].purpose != Purpose::Effects;
        let adding = || story.tasks().filter(|task| !task.merges.is_empty());
        let mut adders = Adders::default();
        for task in adding().filter(is_plain) {
            let visits = story.visits(task);
            for accumulator in task.merges.iter().map(|merge| merge.accumulator) {
                let ranks =
                    suspects(story, &visits).filter_map(|visit| evidence.rank(story, visit.member.id, accumulator));
                adders.pairs.extend(ranks.max().map(|(.., rdd)| (rdd, accumulator)));
            }
        }
        let mut wanted = HashSet::default();
        for task in adding() {
            let visits = story.visits(task);
            for accumulator in task.merges.iter().map(|merge| merge.accumulator) {
                let Some(at) = adders.among(&visits, accumulator) else { continue };
                if story.stages[&task.stage].purpose != Purpose::Other
                    || suspects(story, &visits[..at]).next().is_some()
                {
                    wanted.insert((visits[at].member.id, accumulator));
                }
            }
        }
        for task in adding().filter(|task| !wanted.is_empty() && story.stages[&task.stage].purpose == Purpose::Other) {
            let visits = story.visits(task);
            for merge in &task.merges {
                let Some(block) = adders.only_block(&visits, merge.accumulator) else { continue };
                if wanted.contains(&(block.0, merge.accumulator)) {
                    let least = adders.least.entry((merge.accumulator, block)).or_insert_with(|| merge.amount.clone());
                    if size(&merge.amount) < size(least) {
                        *least = merge.amount.clone();
                    }
                }
            }
        }
        adders
    }

    pub fn has_same_rdds(&self, other: &Adders, is_known: impl Fn(RddId) -> bool) -> bool {
        self.pairs.symmetric_difference(&other.pairs).all(|(rdd, _)| !is_known(*rdd))
    }

    pub fn accumulators(&self, rdd: RddId) -> impl Iterator<Item = AccumulatorId> {
        self.pairs.range((rdd, 0)..=(rdd, AccumulatorId::MAX)).map(|(_, accumulator)| *accumulator)
    }

    /// The position of the visit that gets a task's adds: the first to its oldest adder.
    pub fn among(&self, visits: &[Visit], accumulator: AccumulatorId) -> Option<usize> {
        let adding = visits.iter().enumerate().filter(|(_, visit)| self.adds(visit, accumulator));
        adding.min_by_key(|(_, visit)| visit.member.id).map(|(position, _)| position)
    }

    /// What a whole pass is known to add, if the task made just one pass that adds.
    pub fn whole_pass(&self, visits: &[Visit], accumulator: AccumulatorId) -> Option<&Amount> {
        self.least.get(&(accumulator, self.only_block(visits, accumulator)?))
    }

    fn only_block(&self, visits: &[Visit], accumulator: AccumulatorId) -> Option<Block> {
        let mut adding = visits.iter().filter(|visit| self.adds(visit, accumulator));
        adding.next().filter(|_| adding.next().is_none()).map(Visit::block)
    }

    fn adds(&self, visit: &Visit, accumulator: AccumulatorId) -> bool {
        visit.is_computed() && self.pairs.contains(&(visit.member.id, accumulator))
    }
}

/// The visits that ran functions of the program's.
pub fn suspects<'a>(story: &'a Story, visits: &'a [Visit<'a>]) -> impl Iterator<Item = &'a Visit<'a>> {
    visits.iter().filter(|visit| visit.is_computed() && story.rdds[&visit.member.id].suspicion > Suspicion::None)
}

/// A measure by which more adds of one sign are more.
pub fn size(amount: &Amount) -> f64 {
    match amount {
        Amount::Long(number) => (*number as f64).abs(),
        Amount::Double(number) => number.abs(),
        Amount::Text(text) => text.len() as f64,
        Amount::Object(_) => 0.0,
    }
}

impl Evidence {
    fn gather(story: &Story) -> Evidence {
        let mut evidence = Evidence::default();
        if story.totals.is_empty() {
            return evidence;
        }
        let mut tasks: Vec<&Task> = story.tasks().filter(|task| task.end == End::Succeeded).collect();
        tasks.sort_by_key(|task| (task.stage, task.partition));
        for stage in tasks.chunk_by(|a, b| a.stage == b.stage) {
            let mut work = Work::default();
            for repeats in stage.chunk_by(|a, b| a.partition == b.partition) {
                for visit in suspects(story, &story.visits(repeats[0])) {
                    *work.computed.entry(visit.member.id).or_default() += 1;
                    for merge in &repeats[0].merges {
                        *work.suspects.entry((visit.member.id, merge.accumulator)).or_default() += 1;
                    }
                }
            }
            evidence.close(story, stage[0].stage, &work);
        }
        evidence
    }

    fn close(&mut self, story: &Story, stage: StageId, work: &Work) {
        let stops_early = story.stages[&stage].purpose == Purpose::FirstRecords;
        let count = |stages: &mut Stages, rdd: RddId, passes: usize| {
            stages.any += passes.div_ceil(story.rdds[&rdd].partitions.max(1) as usize) as u32;
            stages.whole += u32::from(!stops_early && work.computed[&rdd] >= story.rdds[&rdd].partitions as usize);
        };
        work.computed.iter().for_each(|(rdd, passes)| count(self.all.entry(*rdd).or_default(), *rdd, *passes));
        work.suspects.iter().for_each(|(pair, passes)| count(self.adding.entry(*pair).or_default(), pair.0, *passes));
    }

    /// `None` if the RDD is cleared.
    fn rank(&self, story: &Story, rdd: RddId, accumulator: AccumulatorId) -> Option<(Suspicion, u32, RddId)> {
        let adding = self.adding.get(&(rdd, accumulator))?;
        (adding.whole == self.all.get(&rdd)?.whole).then(|| (story.rdds[&rdd].suspicion, adding.any, rdd))
    }
}
