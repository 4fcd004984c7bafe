//! The full account of one accumulator: every attempt that added to it, and what became of its share.

use super::account::Account;
use super::history::{Entry, Line};
use super::report::Reporter;
use super::wording::{action, brief, columns, count, transformation};
use crate::events::{JobKind, TaskOutcome};
use crate::source::Sources;

type Row = [String; 7];

impl Reporter<'_> {
    pub fn why(&self, account: &Account) -> String {
        let mut lines = vec![self.summary(account)];
        let (forgotten, merged) = &account.history.forgotten;
        if *forgotten > 0 {
            lines.push(format!(
                "\nNot listed: {} before these, which merged {}.",
                count(*forgotten, "attempt"),
                merged.signed()
            ));
        }
        if account.history.lines.is_empty() {
            lines.push(format!(
                "Nothing has been added to it{}.",
                if account.resets > 0 { " since its reset" } else { "" }
            ));
        } else {
            lines.push(format!("\n{}", table(account, self.sources)));
        }
        lines.extend(self.verdicts(account).into_iter().map(|verdict| format!("\n{verdict}")));
        lines.join("\n")
    }

    /// Its value, and the counted-once value.
    pub fn summary(&self, account: &Account) -> String {
        let standing = account.standing(&self.book.lineage);
        match (standing.findings.iter().find(|finding| finding.cause.changes_once()), &standing.value) {
            (Some(finding), _) => self.headline(account, &standing, finding.cause),
            (None, Some(value)) => format!("{} is {}; nothing in it was counted twice.", account.label(), brief(value)),
            (None, None) => format!("Nothing in {} was counted twice.", account.label()),
        }
    }

    /// Each finding, as a paragraph.
    pub fn verdicts(&self, account: &Account) -> Vec<String> {
        let findings = account.standing(&self.book.lineage).findings;
        let paragraphs = findings.iter().map(|finding| {
            let size = finding.size().map(|size| format!(", {size}")).unwrap_or_default();
            format!("{}{size}:\n  {}\n  {}", finding.cause.name(), finding.reason(self.sources), self.advice(finding))
        });
        let mut paragraphs: Vec<String> = paragraphs.collect();
        paragraphs.dedup();
        paragraphs
    }
}

fn table(account: &Account, sources: &Sources) -> String {
    let heading = ["job", "stage", "task", "attempt", "share", "added in", "fate"].map(String::from);
    let (mut rows, mut titles, mut job) = (vec![heading], vec![None], None);
    for line in &account.history.lines {
        let title = match line {
            Line::Driver(tally) => {
                rows.push(["", "", "", "", &tally.signed(), "the driver", "counted"].map(String::from));
                None
            }
            Line::Task(entry) => {
                rows.extend(entry_rows(account, entry, sources));
                (job.replace(entry.job.id) != Some(entry.job.id)).then(|| title(entry))
            }
        };
        titles.push(title);
        titles.resize(rows.len(), None);
    }
    let rows = columns(&rows, 0..5).into_iter().zip(titles);
    let lines = rows.flat_map(|(row, title)| title.into_iter().chain([format!("  {row}")]));
    lines.collect::<Vec<_>>().join("\n")
}

fn title(entry: &Entry) -> String {
    match entry.job.kind {
        JobKind::Action => action(&entry.job.site),
        JobKind::Hidden => format!("the job inside {}", action(&entry.job.site)),
        JobKind::Checkpoint => format!("the checkpoint after {}", action(&entry.job.site)),
    }
}

fn entry_rows(account: &Account, entry: &Entry, sources: &Sources) -> Vec<Row> {
    let copy = entry.copy.as_ref().filter(|_| entry.items.len() == 1).and_then(|copy| account.measure.show(copy));
    let rows = entry.items.iter().map(|item| {
        let place = item.site.as_ref().map_or("the action".into(), |site| transformation(site, sources));
        let fate = match (&entry.outcome, item.again) {
            (TaskOutcome::Succeeded, None) => "merged".into(),
            (TaskOutcome::Succeeded, Some(cause)) => format!("merged again: {}", cause.name()),
            (TaskOutcome::Failed(_), _) => "dropped: the attempt failed".into(),
            (TaskOutcome::Outrun, _) => "dropped: its twin finished first".into(),
            (TaskOutcome::Killed, _) => "dropped: its job had ended".into(),
        };
        let [job, stage, task] = [entry.job.id, entry.stage, entry.partition].map(|number| number.to_string());
        let share = copy.as_deref().map_or_else(|| item.tally.signed(), brief);
        [job, stage, task, entry.attempt.to_string(), share, place, fate]
    });
    rows.collect()
}
