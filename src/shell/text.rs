//! Makes any text safe for a terminal, and fits it to a number of columns.

use std::borrow::Cow;

use ratatui::style::Style;
use ratatui::text::{Line, Span, StyledGrapheme};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::words::is_obeyed;

/// The text with each character that a terminal would obey, rather than show, replaced by a picture of it.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(is_obeyed) { text.chars().map(picture).collect() } else { text.into() }
}

fn picture(c: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ if is_obeyed(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}

/// The columns that the text takes once it is printable.
pub fn width(text: &str) -> usize {
    printable(text).width()
}

/// Printable text of at most `columns`, ending in an ellipsis if some was left out.
pub fn cut(text: &str, columns: usize) -> String {
    let text = printable(text);
    if text.width() <= columns {
        return text.into_owned();
    }
    let mut used = 1;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used <= columns
    };
    text.chars().take_while(fits).chain((columns > 0).then_some('…')).collect()
}

/// Printable text of exactly `columns`, aligned left.
pub fn left(text: &str, columns: usize) -> String {
    let text = cut(text, columns);
    let gap = columns.saturating_sub(text.width());
    text + &" ".repeat(gap)
}

/// Printable text of exactly `columns`, aligned right.
pub fn right(text: &str, columns: usize) -> String {
    let text = cut(text, columns);
    " ".repeat(columns.saturating_sub(text.width())) + &text
}

/// Adds text to a line, in its last span if that has the same style.
pub fn append(line: &mut Line<'static>, text: &str, style: Style) {
    match line.spans.last_mut() {
        Some(last) if last.style == style => last.content.to_mut().push_str(text),
        _ => line.push_span(Span::styled(text.to_owned(), style)),
    }
}

/// The rows that a line takes in a column. Wrapped between words, they keep its indentation.
pub fn wrap(line: &Line, columns: usize, between_words: bool) -> Vec<Line<'static>> {
    let graphemes: Vec<StyledGrapheme> = line.styled_graphemes(Style::new()).collect();
    let is_space = |grapheme: &StyledGrapheme| grapheme.symbol == " ";
    // A diagnostic's hints start with ` = `.
    let lead = graphemes.iter().take_while(|grapheme| matches!(grapheme.symbol, " " | "=")).count();
    let indent = if between_words && lead <= columns / 2 { lead } else { 0 };
    let mut rest = &graphemes[..];
    let mut rows: Vec<Line> = Vec::new();
    loop {
        let margin = if rows.is_empty() { 0 } else { indent };
        let mut used = margin;
        let overflow = rest.iter().position(|grapheme| {
            used += grapheme.symbol.width();
            used > columns
        });
        let word_fits =
            |from: usize| rest[from..].iter().take_while(|it| !is_space(it)).nth(columns - indent).is_none();
        let (end, next) = match overflow {
            None => (rest.len(), rest.len()),
            Some(edge) => match rest[..=edge].iter().rposition(is_space) {
                Some(space) if between_words && space > indent - margin && word_fits(space + 1) => (space, space + 1),
                _ => (edge.max(1), edge.max(1)),
            },
        };
        let mut row = Line::from(" ".repeat(margin));
        rest[..end].iter().for_each(|grapheme| append(&mut row, grapheme.symbol, grapheme.style));
        rows.push(row);
        rest = &rest[next..];
        if rest.is_empty() {
            return rows;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_become_pictures() {
        assert_eq!(printable("a\x1b[2J\n\u{9b}\u{202e}"), "a␛[2J␊��");
    }

    #[test]
    fn wide_characters_are_never_split() {
        assert_eq!(cut("累加器", 6), "累加器");
        assert_eq!(left("累加器", 4), "累… ");
        assert_eq!(right("累加器", 5), "累加…");
        assert_eq!(cut("累加器", 0), "");
    }
}
