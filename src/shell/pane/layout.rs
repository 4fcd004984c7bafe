//! Stacks the pane's sections, and shares the rows among them when there are too few.

use ratatui::text::Line;

use super::snapshot::Snapshot;
use super::{lineage, sections};
use crate::shell::theme;

/// A heading and its rows.
pub struct Section {
    pub heading: Line<'static>,
    pub rows: Vec<Line<'static>>,
    /// The rows that it gets before any section of lower `rank` gets one.
    pub needs: usize,
    /// Lower is more important.
    pub rank: u8,
    /// Whether the last rows matter most.
    pub newest_last: bool,
}

/// All that there is to show, for scrolling through.
pub fn whole(snapshot: &Snapshot, width: usize) -> Vec<Line<'static>> {
    let sections = sections(snapshot, width, true);
    let heights: Vec<usize> = sections.iter().map(|section| section.rows.len()).collect();
    stack(sections, &heights, true)
}

/// What matters most, in no more than `height` rows. What is said of the entry being typed sits at the bottom.
pub fn fitted(snapshot: &Snapshot, width: usize, height: usize) -> Vec<Line<'static>> {
    let mut typing = sections::typing(&snapshot.typing, width);
    typing.truncate(height / 3);
    let room = height - typing.len();
    let sections = sections(snapshot, width, false);
    let spaced = sections.iter().map(|section| section.rows.len() + 2).sum::<usize>() <= room;
    let heights = share(&sections, room);
    let mut lines = stack(sections, &heights, spaced);
    lines.resize(room, Line::default());
    lines.extend(typing);
    lines
}

fn sections(snapshot: &Snapshot, width: usize, detailed: bool) -> Vec<Section> {
    let lineage = snapshot.lineage.as_ref();
    let work = match &snapshot.replay {
        Some(replay) => Some(sections::replay(replay, width)),
        None => sections::jobs(&snapshot.jobs, width, detailed),
    };
    let all = [
        Some(lineage::section(lineage, width)),
        Some(sections::accumulators(&snapshot.accumulators, width)),
        sections::broadcasts(&snapshot.broadcasts, width),
        work,
        lineage.and_then(|lineage| lineage.sample.as_ref()).map(|sample| sections::sample(sample, width)),
    ];
    all.into_iter().flatten().collect()
}

/// The rows for each section, beside its heading: first what each needs, then the rest a row at a time.
fn share(sections: &[Section], mut room: usize) -> Vec<usize> {
    let mut heights = vec![0; sections.len()];
    let mut order: Vec<usize> = (0..sections.len()).collect();
    order.sort_by_key(|&index| sections[index].rank);
    for &index in &order {
        let section = &sections[index];
        heights[index] = section.needs.min(section.rows.len()).min(room.saturating_sub(1));
        room -= heights[index] + usize::from(heights[index] > 0);
    }
    while room > 0 {
        order.retain(|&index| (1..sections[index].rows.len()).contains(&heights[index]));
        order.iter().take(room).for_each(|&index| heights[index] += 1);
        room = if order.is_empty() { 0 } else { room.saturating_sub(order.len()) };
    }
    heights
}

fn stack(sections: Vec<Section>, heights: &[usize], spaced: bool) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    for (Section { heading, mut rows, newest_last, .. }, &height) in sections.into_iter().zip(heights) {
        if height == 0 {
            continue;
        }
        if spaced && !lines.is_empty() {
            lines.push(Line::default());
        }
        let left_out = rows.len() - height;
        if newest_last {
            rows.drain(..left_out);
        } else if left_out > 0 {
            rows.truncate(height - 1);
            rows.push(Line::styled(format!("… {} more rows (F3)", left_out + 1), theme::FAINT));
        }
        lines.push(heading);
        lines.extend(rows);
    }
    lines
}
