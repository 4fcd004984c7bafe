//! What one task attempt means for the accounts: which of its passes count, and what made them necessary.

use std::sync::Arc;

use hashbrown::HashMap;

use super::jobs::JobName;
use super::lineage::Lineage;
use crate::events::{DropCause, Pass, PassKind, RddId, StageInfo, TaskInfo, TaskOutcome};

pub struct Attempt<'a> {
    pub task: &'a TaskInfo,
    pub job: &'a Arc<JobName>,
    pub lineage: &'a Lineage,
    stage: Option<&'a StageInfo>,
    /// One for each of the task's passes.
    circumstances: Vec<Circumstances>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Circumstances {
    /// What it gave went into a cache block: its own, or that of a later RDD.
    pub sheltered: bool,
    /// It was run to replace something that is gone.
    pub loss: Option<Loss>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    ShuffleOutput,
    Block(DropCause),
}

impl Loss {
    pub fn is_of_an_executor(self) -> bool {
        matches!(self, Loss::ShuffleOutput | Loss::Block(DropCause::ExecutorLost))
    }
}

impl<'a> Attempt<'a> {
    pub fn new(task: &'a TaskInfo, job: &'a Arc<JobName>, stage: Option<&'a StageInfo>, lineage: &'a Lineage) -> Self {
        let rewrites = stage.is_some_and(|stage| lineage.is_output_lost(stage, task.partition));
        let base = Circumstances { sheltered: false, loss: rewrites.then_some(Loss::ShuffleOutput) };

        // A child comes before its parents, so each pass hands its circumstances up to the next pass of each parent.
        let mut handed: HashMap<RddId, Circumstances> = HashMap::new();
        let mut judge = |pass: &Pass| {
            let Some(rdd) = lineage.get(pass.rdd).filter(|_| pass.kind == PassKind::Computed) else { return base };
            let from_child = handed.get(&pass.rdd).copied().unwrap_or(base);
            let own = rdd.lost_blocks.get(&pass.partition).map(|cause| Loss::Block(*cause));
            let losses = [own, from_child.loss].into_iter().flatten();
            let loss = losses.min_by_key(|loss| !loss.is_of_an_executor());
            let circumstances = Circumstances { sheltered: pass.stored || from_child.sheltered, loss };
            if circumstances.sheltered || loss.is_some() || !handed.is_empty() {
                handed.extend(rdd.narrow_parents().map(|parent| (parent, circumstances)));
            }
            circumstances
        };
        let circumstances = task.passes.iter().map(&mut judge).collect();
        Attempt { task, job, lineage, stage, circumstances }
    }

    /// Whether the driver took its updates.
    pub fn is_merged(&self) -> bool {
        self.task.outcome == TaskOutcome::Succeeded
    }

    pub fn writes_a_shuffle(&self) -> bool {
        self.stage.is_some_and(|stage| stage.reader.is_some())
    }

    pub fn circumstances(&self, pass: usize) -> Circumstances {
        self.circumstances[pass]
    }

    /// Whether the functions of a pass saw all their input. They can without all their output being read, as when
    /// `mapPartitions` goes through its records first, or a shuffle combines them.
    pub fn saw_everything(&self, index: usize) -> bool {
        let pass = &self.task.passes[index];
        let Some(rdd) = self.lineage.get(pass.rdd).filter(|_| !pass.finished) else { return pass.finished };
        let was_drained = |parent: RddId| {
            let input = self.task.passes[index + 1..].iter().find(|input| input.rdd == parent);
            // A partition that is being cached is computed whole, however little of it is then read.
            input.is_some_and(|input| input.finished && (!input.stored || input.records == pass.records))
        };
        !rdd.parents.is_empty() && rdd.narrow_parents().all(was_drained)
    }
}
