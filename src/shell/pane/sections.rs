//! Draws the pane's tables and lists: accumulators, broadcasts, jobs, records, a replay and the entry being typed.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::layout::Section;
use super::snapshot::{Accumulator, Broadcast, Fault, Job, JobState, Phase, Replay, Sample, Snapshot, Stage, Typing};
use crate::shell::text::{cut, left, right, width, wrap};
use crate::shell::theme;
use crate::words::count;

/// A title, what it is about, and a caption for the right-hand column if there is room.
pub fn heading(title: &str, subject: Option<&str>, caption: &str, columns: usize) -> Line<'static> {
    let mut line = Line::from(Span::styled(cut(title, columns), theme::HEADING));
    if let Some(subject) = subject {
        line.push_span(Span::styled(" · ", theme::FAINT));
        line.push_span(Span::styled(cut(subject, columns.saturating_sub(line.width())), theme::STRONG));
    }
    let room = columns.saturating_sub(line.width());
    if room > width(caption) {
        line.push_span(Span::styled(right(caption, room), theme::FAINT));
    }
    line
}

pub fn placeholder(text: &str, columns: usize) -> Vec<Line<'static>> {
    vec![Line::styled(cut(text, columns), theme::FAINT)]
}

/// A number of bytes, in the units that Spark uses.
pub fn size(bytes: u64) -> String {
    match bytes.max(1).ilog2() as usize / 10 {
        0 => format!("{bytes} B"),
        power => format!("{:.1} {}iB", bytes as f64 / (1u64 << (10 * power)) as f64, &"KMGTPE"[power - 1..power]),
    }
}

pub fn accumulators(accumulators: &[Accumulator], columns: usize) -> Section {
    const TITLE: &str = "Accumulators";
    const MARK: usize = 2;
    let section = |heading, rows| Section { heading, rows, needs: 5, rank: 0, newest_last: false };
    if accumulators.is_empty() {
        return section(heading(TITLE, None, "", columns), placeholder("None yet. Try accumulator(\"seen\")", columns));
    }
    let cells = |row: &Accumulator| [row.value.clone(), row.last.clone(), row.once.clone().unwrap_or_default()];
    let captions = ["value", "last", "once"];
    let shown = if accumulators.iter().any(|row| row.once.is_some()) { 3 } else { 2 };
    let widest = |column: usize| accumulators.iter().map(|row| width(&cells(row)[column])).max().unwrap_or(0);
    let mut widths: Vec<usize> = (0..shown).map(|column| widest(column).max(captions[column].len()) + 2).collect();
    let names = accumulators.iter().map(|row| width(&row.name)).max().unwrap_or(0);
    let room = columns.saturating_sub(MARK + names.min(columns / 3).max(TITLE.len()));
    // A number that is cut says nothing, so a table that does not fit gives each accumulator rows of its own.
    let tabular = widths.iter().sum::<usize>() <= room;
    if !tabular {
        widths.clear();
    }
    let name_width = columns.saturating_sub(MARK + widths.iter().sum::<usize>());

    let mut heading = Line::from(Span::styled(left(TITLE, name_width), theme::HEADING));
    heading
        .extend(captions.iter().zip(&widths).map(|(caption, &room)| Span::styled(right(caption, room), theme::FAINT)));
    let mut rows = Vec::new();
    for accumulator in accumulators {
        let value = if accumulator.fault.is_some() { theme::WRONG } else { theme::STRONG };
        let cells = cells(accumulator).into_iter().zip([value, theme::PLAIN, theme::GOOD]);
        let mut row = Line::from(Span::styled(left(&accumulator.name, name_width), theme::ADDS));
        row.extend(cells.clone().zip(&widths).map(|((cell, style), &room)| Span::styled(right(&cell, room), style)));
        row.push_span(Span::styled(accumulator.fault.map_or("", mark), theme::WRONG));
        rows.push(row);
        let worth_a_row = [
            true,
            !accumulator.last.is_empty(),
            accumulator.once.as_ref().is_some_and(|once| *once != accumulator.value),
        ];
        for (((cell, style), caption), _) in
            cells.zip(captions).zip(worth_a_row).filter(|(_, worth)| *worth && !tabular)
        {
            let caption = Span::styled(format!("  {caption:6}"), theme::FAINT);
            let cell = Span::styled(cut(&cell, columns.saturating_sub(caption.width())), style);
            rows.push(vec![caption, cell].into());
        }
    }
    section(heading, rows)
}

fn mark(fault: Fault) -> &'static str {
    match fault {
        Fault::TooHigh => " ▲",
        Fault::TooLow => " ▼",
        Fault::Unstable => " ~",
    }
}

pub fn broadcasts(broadcasts: &[Broadcast], columns: usize) -> Option<Section> {
    let row = |broadcast: &Broadcast| {
        let (name, size) = (Span::raw(broadcast.name.clone()), size(broadcast.bytes));
        match broadcast.tasks.saturating_sub(broadcast.executors) {
            0 => apart(name, size.into(), columns),
            1 => apart(name, format!("{size}, 1 copy saved").into(), columns),
            saved => apart(name, format!("{size}, {saved} copies saved").into(), columns),
        }
    };
    let heading = heading("Broadcasts", None, "one copy per executor", columns);
    let rows: Vec<_> = broadcasts.iter().map(row).collect();
    (!rows.is_empty()).then_some(Section { heading, rows, needs: 1, rank: 4, newest_last: true })
}

/// One span at each edge. The right one may take up to two thirds of the row from the left one.
fn apart(first: Span<'static>, last: Span<'static>, columns: usize) -> Line<'static> {
    let room = columns.saturating_sub(width(&first.content) + 1).max(columns * 2 / 3);
    let end = cut(&last.content, room);
    let start = left(&first.content, columns.saturating_sub(width(&end) + 1)) + " ";
    vec![first.content(start), last.content(end)].into()
}

/// Each job has a row. The latest, or each one if `detailed`, also has a row for each stage.
pub fn jobs(jobs: &[Job], columns: usize, detailed: bool) -> Option<Section> {
    let latest = jobs.last()?;
    let lead = |job: &Job| format!("{} {}", job.id, job.action);
    let lead_width = jobs.iter().map(|job| width(&lead(job))).max().unwrap_or(0).min(columns / 2);
    let shares_width = jobs.iter().map(|job| width(&job.shares.join(", "))).max().unwrap_or(0);
    let wordy = lead_width + "  2 stages, 1 skipped, 10 tasks ".len() + shares_width <= columns;
    let mut rows = Vec::new();
    for job in jobs {
        let (summary, style) = summary(job, wordy);
        let mut row = Line::from(left(&lead(job), lead_width) + "  ");
        let room = columns.saturating_sub(row.width());
        let shares = Span::styled(cut(&job.shares.join(", "), room.saturating_sub(width(&summary) + 1)), theme::ADDS);
        row.extend(apart(Span::styled(summary, style), shares, room).spans);
        rows.push(row);
        if detailed || job.id == latest.id {
            let (skipped, run): (Vec<_>, Vec<_>) = job.stages.iter().partition(|stage| stage.skipped);
            let ids: Vec<_> = skipped.iter().map(|stage| stage.id.to_string()).collect();
            let stages = if ids.len() == 1 { "stage" } else { "stages" };
            if !ids.is_empty() {
                let ids = cut(&ids.join(", "), columns / 2);
                rows.extend(placeholder(&format!("  {stages} {ids}: skipped"), columns));
            }
            rows.extend(run.into_iter().map(|stage| stage_row(stage, job.state, columns)));
        }
    }
    let needs = 2 + latest.stages.len().min(3);
    Some(Section { heading: heading("Jobs", None, "", columns), rows, needs, rank: 1, newest_last: true })
}

fn summary(job: &Job, wordy: bool) -> (String, Style) {
    let skipped = job.stages.iter().filter(|stage| stage.skipped).count();
    let stages = count(job.stages.len() - skipped, "stage");
    let tasks = count(job.stages.iter().map(|stage| stage.done).sum::<usize>(), "task");
    match job.state {
        JobState::Running => ("running".to_owned(), theme::ACCENT),
        JobState::Failed => ("failed".to_owned(), theme::WRONG),
        JobState::Cancelled => ("cancelled".to_owned(), theme::WRONG),
        JobState::Succeeded if !wordy => (stages, theme::FAINT),
        JobState::Succeeded if skipped > 0 => (format!("{stages}, {skipped} skipped, {tasks}"), theme::FAINT),
        JobState::Succeeded => (format!("{stages}, {tasks}"), theme::FAINT),
    }
}

fn stage_row(stage: &Stage, job: JobState, columns: usize) -> Line<'static> {
    let mut row = Line::from(Span::styled(format!("  stage {}: ", stage.id), theme::FAINT));
    let state = match stage.failed {
        0 if stage.done == stage.tasks && job != JobState::Running => count(stage.tasks, "task"),
        0 => format!("{}/{}", stage.done, stage.tasks),
        failed => format!("{}/{}, {failed} failed", stage.done, stage.tasks),
    };
    if job == JobState::Running {
        row.extend(bar(stage, columns / 4));
    }
    let room = columns.saturating_sub(row.width());
    let shares = Span::styled(cut(&stage.shares.join(", "), room.saturating_sub(width(&state) + 1)), theme::ADDS);
    row.extend(apart(Span::styled(state, theme::FAINT), shares, room).spans);
    row
}

fn bar(stage: &Stage, columns: usize) -> [Span<'static>; 2] {
    let filled = (columns * stage.done / stage.tasks.max(1)).min(columns);
    [Span::styled("━".repeat(filled), theme::ACCENT), Span::styled("┄".repeat(columns - filled) + " ", theme::FAINT)]
}

/// The running stage on one line, for where there is no pane.
pub fn progress(snapshot: &Snapshot, columns: usize) -> Option<Line<'static>> {
    let job = snapshot.jobs.last().filter(|job| job.state == JobState::Running)?;
    let stage = job.stages.iter().find(|stage| !stage.skipped && stage.done < stage.tasks)?;
    let label = cut(&format!("{}: stage {} ", job.action, stage.id), columns / 2);
    let count = cut(&format!("{}/{} tasks", stage.done, stage.tasks), columns - columns / 2);
    let room = columns.saturating_sub(width(&label) + width(&count) + 1);
    let bar = bar(stage, room.min(30)).into_iter().filter(|_| room > 0);
    Some([label.into()].into_iter().chain(bar).chain([count.into()]).collect())
}

pub fn sample(sample: &Sample, columns: usize) -> Section {
    let rows = sample.partitions.iter().map(|partition| {
        let mut row = Line::from(Span::styled(format!("{} ", partition.partition), theme::FAINT));
        let count = Span::styled(partition.records.to_string(), theme::FAINT);
        let more = if partition.records > partition.first.len() { ", …" } else { "" };
        let records = Span::raw(partition.first.join(", ") + more);
        row.extend(apart(records, count, columns.saturating_sub(row.width())).spans);
        row
    });
    let heading = heading("Partitions", Some(&sample.of), "records", columns);
    Section { heading, rows: rows.collect(), needs: 3, rank: 5, newest_last: false }
}

pub fn replay(replay: &Replay, columns: usize) -> Section {
    let name_width = replay.tasks.iter().map(|task| width(&task.name)).max().unwrap_or(0);
    let rows = replay.tasks.iter().map(|task| {
        let (phase, style) = match task.phase {
            Phase::Started => ("zeroed ", theme::ACCENT),
            Phase::Added => ("adding ", theme::ACCENT),
            Phase::Finished => ("ended  ", theme::FAINT),
            Phase::Merged => ("merged ", theme::GOOD),
            Phase::Dropped => ("dropped", theme::WRONG),
        };
        let (pointer, emphasis) = if task.current { ("▶ ", theme::STRONG) } else { ("  ", theme::PLAIN) };
        let mut row = Line::from(Span::styled(format!("{pointer}{} ", left(&task.name, name_width)), emphasis));
        row.push_span(Span::styled(phase, style));
        row.push_span(Span::styled(right(&task.copies, columns.saturating_sub(row.width())), theme::ADDS));
        row
    });
    let heading = heading("Replay", Some(&replay.title), "own copy", columns);
    let rows = if replay.tasks.is_empty() { placeholder("No task has started", columns) } else { rows.collect() };
    Section { heading, rows, needs: 6, rank: 1, newest_last: true }
}

pub fn typing(typing: &Typing, columns: usize) -> Vec<Line<'static>> {
    let recount = (!typing.recounts.is_empty()).then(|| format!("▲ would add to {} again", typing.recounts.join(", ")));
    let parts = [(&recount, theme::WRONG), (&typing.signature, theme::ACCENT), (&typing.summary, theme::PLAIN)];
    let lines =
        parts.into_iter().filter_map(|(text, style)| Some(Span::styled(cut(text.as_ref()?, 3 * columns), style)));
    lines.flat_map(|span| wrap(&span.into(), columns, true)).collect()
}
