//! Changes to a text, and the way back from a place in the changed text to the place that the user wrote.

use std::ops::Range;

pub(super) struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

/// For each edit in order, the bytes that it took out of the old text and those that it put into the new one.
#[derive(Clone, Default)]
pub(in crate::syntax) struct Origins(Vec<(Range<usize>, Range<usize>)>);

/// Applies the edits, and keeps every line on its line. An edit inside another one is dropped.
pub(super) fn apply(text: &str, mut edits: Vec<Edit>) -> (String, Origins) {
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
    let (mut changed, mut origins, mut copied) = (String::new(), Vec::new(), 0);
    for Edit { range, text: replacement } in edits {
        if range.start < copied {
            continue;
        }
        changed.push_str(&text[copied..range.start]);
        let start = changed.len();
        changed.push_str(&replacement);
        changed.extend(text[range.clone()].matches('\n'));
        copied = range.end;
        origins.push((range, start..changed.len()));
    }
    (changed + &text[copied..], Origins(origins))
}

impl Origins {
    /// Text that an edit put in stands for all that it took out.
    pub fn of(&self, range: Range<usize>) -> Range<usize> {
        let last_before = |offset: usize| self.0[..self.0.partition_point(|(_, new)| new.start < offset)].last();
        let start = match last_before(range.start + 1) {
            Some((old, new)) if range.start < new.end => old.start,
            Some((old, new)) => old.end + (range.start - new.end),
            None => range.start,
        };
        let end = last_before(range.end).map_or(range.end, |(old, new)| old.end + range.end.saturating_sub(new.end));
        start..end.max(start)
    }
}
