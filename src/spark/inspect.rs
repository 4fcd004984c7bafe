//! `sprk inspect`: the ledger of any Spark application, from its event log.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::io;
use std::path::Path;

use super::log::{self, Flaws};
use super::narrator::Narrator;
use super::story::{Story, adds};
use crate::events::{AccumulatorId, AccumulatorKind, JobKind, StageId};
use crate::ledger::{Account, Book, Reporter, Tally, brief, columns};
use crate::source::Sources;
use crate::words::count;

/// Of a longer list of stages, half this many are shown from each end.
const STAGES_SHOWN: usize = 24;

pub struct Inspection {
    story: Story,
    flaws: Flaws,
    book: Book,
    sources: Sources,
}

/// What one stage merged into one accumulator.
#[derive(Default)]
struct StageShare {
    tasks: usize,
    tally: Tally,
    follows_reset: bool,
}

impl Inspection {
    pub fn of(log: &Path) -> io::Result<Inspection> {
        let (mut story, mut book) = (Story::default(), Book::default());
        let flaws = log::read(log, |record| story.take(record))?;
        if !story.totals.is_empty() {
            Narrator::tell_whole(&story, &mut |event| drop(book.record(&event)));
        }
        Ok(Inspection { story, flaws, book, sources: Sources::default() })
    }

    pub fn has_findings(&self) -> bool {
        self.book.has_findings()
    }

    pub fn json(&self) -> String {
        self.reporter().json()
    }

    /// Why the report may not be the whole truth.
    pub fn caveats(&self) -> Vec<String> {
        let Flaws { bad_lines, lacks_start } = self.flaws;
        let caveats = [
            (bad_lines > 0).then(|| format!("left out: {} that Spark would not write", count(bad_lines, "line"))),
            lacks_start.then(|| "Spark has removed the first part of this log, so repeats of that are not seen".into()),
            (!self.story.has_ended).then(|| "the log stops before the application's end: this is how it stood".into()),
        ];
        caveats.into_iter().flatten().collect()
    }

    pub fn report(&self) -> String {
        let story = &self.story;
        let name = story.application.as_deref().map_or("An application".into(), brief);
        let version =
            story.version.as_deref().map(|version| format!(" on Spark {}", brief(version))).unwrap_or_default();
        let (jobs, tasks) = (count(story.jobs.len(), "job"), count(story.tasks().count(), "task"));
        let mut report = format!("{name}{version}: {jobs}, {tasks}.\n\n");
        if story.totals.is_empty() {
            return report
                + "No task has added to a named accumulator. Spark logs no others, and those of Python and R have no names.";
        }
        report += &self.overview();
        let shares = self.shares();
        for account in self.book.accounts.values() {
            let _ = write!(report, "\n\n{}\n{}", self.reporter().summary(account), self.stages(account, &shares));
            self.reporter().verdicts(account).iter().for_each(|verdict| _ = write!(report, "\n{verdict}"));
        }
        report
    }

    fn reporter(&self) -> Reporter<'_> {
        Reporter { book: &self.book, sources: &self.sources, inferred: true }
    }

    fn overview(&self) -> String {
        let mut rows = vec![["accumulator", "value", "once (inferred)", "cause"].map(String::from)];
        for (account, standing) in self.book.standings() {
            let mut causes: Vec<_> = standing.findings.iter().map(|finding| finding.cause).collect();
            causes.sort_unstable();
            causes.dedup();
            let causes: Vec<_> = causes.into_iter().map(|cause| cause.name()).collect();
            let [value, once] = [standing.value, standing.once].map(|text| text.as_deref().map_or("?".into(), brief));
            rows.push([
                account.label(),
                value,
                once,
                if causes.is_empty() { "clean".into() } else { causes.join(", ") },
            ]);
        }
        columns(&rows, 1..3, "  ").join("\n")
    }

    fn shares(&self) -> BTreeMap<(AccumulatorId, StageId), StageShare> {
        let mut shares = BTreeMap::<_, StageShare>::new();
        for task in self.story.tasks() {
            for merge in &task.merges {
                let share = shares.entry((merge.accumulator, task.stage)).or_default();
                share.tasks += 1;
                share.tally.add(&Tally::of(adds(&merge.amount), Some(&merge.amount)));
                share.follows_reset |= merge.follows_reset;
            }
        }
        shares
    }

    fn stages(&self, account: &Account, shares: &BTreeMap<(AccumulatorId, StageId), StageShare>) -> String {
        let is_sum = self.story.totals[&account.id].kind() != AccumulatorKind::Custom;
        let row = |((_, id), share): (&(_, StageId), &StageShare)| {
            let stage = &self.story.stages[id];
            let remark = match self.story.jobs[&stage.job].kind {
                JobKind::Checkpoint => ", writing a checkpoint",
                _ if share.follows_reset => ", after a reset",
                _ => "",
            };
            let place = brief(&format!("{} at {}", stage.site.method, stage.site.place)) + remark;
            let amount = if is_sum { share.tally.signed() } else { "?".into() };
            [stage.job.to_string(), id.to_string(), share.tasks.to_string(), amount, place]
        };
        let own = shares.range((account.id, 0)..=(account.id, StageId::MAX));
        let hidden = own.clone().count().saturating_sub(STAGES_SHOWN);
        let mut rows = vec![["job", "stage", "tasks", "share", "call"].map(String::from)];
        rows.extend(own.clone().take(STAGES_SHOWN / 2).map(row));
        if hidden > 0 {
            rows.push(["", "…", "", "", &format!("{} more", count(hidden, "stage"))].map(String::from));
        }
        rows.extend(own.skip(STAGES_SHOWN / 2 + hidden).map(row));
        columns(&rows, 0..4, "  ").iter().map(|line| format!("  {line}")).collect::<Vec<_>>().join("\n")
    }
}
