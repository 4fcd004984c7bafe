//! Folds a diagnostic to a narrow terminal, so that each mark stays under the code that it points at.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::ansi::styled;
use super::text::{append, wrap};

const GUTTER: char = '│';

/// A line of an excerpt, split after its gutter.
struct Row {
    gutter: Line<'static>,
    rest: Line<'static>,
}

impl Row {
    fn of(line: &Line) -> Option<Row> {
        let text = line.to_string();
        let (number, _) = text.split_once(GUTTER)?;
        let (gutter, rest) = split(line, number.len() + 2);
        number.chars().all(|c| c == ' ' || c.is_ascii_digit()).then_some(Row { gutter, rest })
    }

    fn is_code(&self) -> bool {
        self.gutter.to_string().contains(|c: char| c.is_ascii_digit())
    }

    /// The columns up to the end of its last mark, if it starts with marks.
    fn marked(&self) -> Option<usize> {
        let text = self.rest.to_string();
        let marks = text[..text.find(|c| !" ^-".contains(c)).unwrap_or(text.len())].trim_end();
        (!self.is_code() && !marks.is_empty()).then_some(marks.len())
    }
}

/// `rendered` may hold colours.
pub fn fold(rendered: &str, columns: usize) -> Vec<Line<'static>> {
    let mut style = Style::new();
    let mut lines = rendered.lines().map(|line| styled(line.as_bytes(), &mut style)).peekable();
    let mut folded = Vec::new();
    while let Some(line) = lines.next() {
        let code = Row::of(&line).filter(|row| row.is_code() && row.gutter.width() < columns / 2);
        let marks = lines.peek().and_then(|next| Some((Row::of(next)?, next.width().max(line.width()) > columns)));
        match (code, marks) {
            (Some(code), Some((marks, true))) if let Some(marked) = marks.marked() => {
                folded.extend(interleave(&code, &marks, marked, columns));
                lines.next();
            }
            _ => folded.extend(wrap(&line, columns, true)),
        }
    }
    folded
}

fn interleave(code: &Row, marks: &Row, marked: usize, columns: usize) -> Vec<Line<'static>> {
    let room = columns - code.gutter.width();
    let behind = |gutter: &Line<'static>, row: Line<'static>| gutter.iter().cloned().chain(row).collect::<Line>();
    let (mut pending, label) = split(&marks.rest, marked);
    let mut rows = Vec::new();
    let mut pieces = wrap(&code.rest, room, false).into_iter().peekable();
    while let Some(piece) = pieces.next() {
        // A mark can stand one past the end of the code.
        let (under, later) = split(&pending, if pieces.peek().is_some() { piece.width() } else { marked });
        rows.push(behind(if rows.is_empty() { &code.gutter } else { &marks.gutter }, piece));
        if !under.to_string().trim().is_empty() {
            rows.push(behind(&marks.gutter, under));
        }
        pending = later;
    }
    if label.width() > 1 {
        rows.extend(wrap(&split(&label, 1).1, room, true).into_iter().map(|row| behind(&marks.gutter, row)));
    }
    rows
}

/// The first `count` characters, and the others.
fn split(line: &Line, count: usize) -> (Line<'static>, Line<'static>) {
    let mut halves = [Line::default(), Line::default()];
    let characters = line.iter().flat_map(|Span { content, style }| content.chars().map(move |c| (c, *style)));
    for (index, (c, style)) in characters.enumerate() {
        append(&mut halves[usize::from(index >= count)], c.encode_utf8(&mut [0; 4]), style);
    }
    halves.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_stay_under_their_code() {
        let rendered = "1 │ first.second.third.fourth\n  │              ^^^^^ not here\n";
        let rows: Vec<_> = fold(rendered, 14).iter().map(Line::to_string).collect();
        assert_eq!(rows, ["1 │ first.seco", "  │ nd.third.f", "  │    ^^^^^", "  │ ourth", "  │ not here"]);
    }
}
