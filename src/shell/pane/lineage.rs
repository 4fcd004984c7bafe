//! Draws the lineage: `toDebugString`, with how often each partition was computed and what else is known of each RDD.

use ratatui::text::{Line, Span};

use super::layout::Section;
use super::sections::{heading, placeholder, size};
use super::snapshot::{Checkpoint, Computed, Lineage, Rdd};
use crate::shell::text::{cut, right, width};
use crate::shell::theme;

/// The longest call site worth making room for.
const LONGEST_REST: usize = 20;

pub fn section(lineage: Option<&Lineage>, columns: usize) -> Section {
    let (heading, rows) = match lineage {
        Some(lineage) => (title(lineage, columns), rows(lineage, columns)),
        None => (heading("Lineage", None, "", columns), placeholder("No RDD yet. Try parallelize(1 to 9)", columns)),
    };
    Section { heading, rows, needs: 8, rank: 2, newest_last: false }
}

fn title(lineage: &Lineage, columns: usize) -> Line<'static> {
    let title = if lineage.pinned { "Pinned lineage" } else { "Lineage" };
    heading(title, lineage.name.as_deref(), "computed", columns)
}

/// As the pane narrows, it drops the call sites, then moves each RDD's notes below it, then cuts the text.
fn rows(lineage: &Lineage, columns: usize) -> Vec<Line<'static>> {
    let widest = |measure: &dyn Fn(&Rdd) -> usize| lineage.rdds.iter().map(measure).max().unwrap_or(0);
    let counts_room = (columns / 5).max(5);
    let counts_width = widest(&|rdd| width(&counts(&rdd.computed, counts_room)));
    let notes_width = widest(&|rdd| notes(rdd).iter().map(Span::width).sum());
    let short = |rdd: &Rdd| width(&rdd.branch) + width(&rdd.class) + " at ".len() + width(&rdd.operation);
    let text_room = columns.saturating_sub(counts_width + 1);
    let notes_beside = widest(&short) + notes_width <= text_room;
    let notes_width = if notes_beside { notes_width } else { 0 };
    let text_room = text_room - notes_width;
    let with_rest = widest(&|rdd| short(rdd) + width(&rdd.rest).min(LONGEST_REST)) <= text_room;
    let separator = if widest(&short) <= text_room { " at " } else { " " };

    let mut rows = Vec::new();
    for (index, rdd) in lineage.rdds.iter().enumerate() {
        let style = if rdd.skipped { theme::FAINT } else { theme::PLAIN };
        let mut row = fill(
            [
                Span::styled(rdd.branch.clone(), theme::FAINT),
                Span::styled(rdd.class.clone(), style),
                Span::styled(separator, theme::FAINT),
                Span::styled(rdd.operation.clone(), if rdd.skipped { style } else { theme::STRONG }),
                Span::styled(if with_rest { rdd.rest.clone() } else { String::new() }, theme::FAINT),
            ],
            text_room,
        );
        let mut notes = notes(rdd);
        if notes_beside {
            row.extend(fill(std::mem::take(&mut notes), notes_width));
        }
        let again = !rdd.adds.is_empty() && extremes(&rdd.computed).1 > 1;
        let counts = right(&counts(&rdd.computed, counts_room), counts_width + 1);
        row.push(Span::styled(counts, if again { theme::WRONG } else { style }));
        rows.push(row.into());

        // A row of its own for each RDD of a skipped stage would say little: the stage's first row says it.
        let said_above = index > 0 && lineage.rdds[index - 1].skipped;
        notes.retain(|note| !(said_above && note.content == SKIPPED));
        if !notes.is_empty() {
            let lead = Span::styled(format!("{}└", rdd.below), theme::FAINT);
            rows.push(fill([lead].into_iter().chain(notes), columns).into());
        }
    }
    if lineage.goes_on {
        rows.extend(placeholder("… and older RDDs", columns));
    }
    rows
}

/// The spans, cut or padded to exactly `columns`.
fn fill(spans: impl IntoIterator<Item = Span<'static>>, columns: usize) -> Vec<Span<'static>> {
    let mut room = columns;
    let mut filled = Vec::new();
    for span in spans {
        let text = cut(&span.content, room);
        room -= width(&text).min(room);
        filled.push(span.content(text));
    }
    filled.push(" ".repeat(room).into());
    filled
}

const SKIPPED: &str = " skipped";

fn notes(rdd: &Rdd) -> Vec<Span<'static>> {
    let adds = rdd.adds.iter().map(|name| Span::styled(format!(" +{}", cut(name, 20)), theme::ADDS));
    let kept = keeping(rdd).map(|note| Span::styled(format!(" {note}"), theme::GOOD));
    adds.chain(kept).chain(rdd.skipped.then(|| Span::styled(SKIPPED, theme::FAINT))).collect()
}

/// What is cached and what is checkpointed.
pub fn keeping(rdd: &Rdd) -> impl Iterator<Item = String> {
    let cache = rdd.cache.as_ref().map(|cache| match cache.held {
        0 => "to be cached".to_owned(),
        held if held == cache.partitions => format!("cached {}", size(cache.bytes)),
        held => format!("cached {held}/{} {}", cache.partitions, size(cache.bytes)),
    });
    let checkpoint = rdd.checkpoint.map(|checkpoint| match checkpoint {
        Checkpoint::Pending => "to be checkpointed".to_owned(),
        Checkpoint::Written => "checkpointed".to_owned(),
    });
    cache.into_iter().chain(checkpoint)
}

/// `2 2 1`, or `1-2` where that would not fit. A partition that was never computed is a dot.
pub fn counts(computed: &Computed, room: usize) -> String {
    if let Computed::Each(counts) = computed {
        let each: Vec<String> = counts.iter().map(|&n| if n == 0 { "·".to_owned() } else { n.to_string() }).collect();
        if width(&each.join(" ")) <= room {
            return each.join(" ");
        }
    }
    match extremes(computed) {
        (_, 0) => "·".to_owned(),
        (least, most) if least == most => format!("all {most}"),
        (least, most) => format!("{least}-{most}"),
    }
}

fn extremes(computed: &Computed) -> (u32, u32) {
    match computed {
        Computed::Each(counts) => (*counts.iter().min().unwrap_or(&0), *counts.iter().max().unwrap_or(&0)),
        Computed::Between(least, most) => (*least, *most),
    }
}
