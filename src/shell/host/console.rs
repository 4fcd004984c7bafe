//! The left column: the transcript, and below it the entry being edited or the line being printed.

use std::io::{self, Write};
use std::num::NonZeroU16;

use memchr::{memchr_iter, memmem};
use ratatui::layout::{Position, Size};
use ratatui::style::{Color, Modifier, Style};
use ratatui::text::Line;

use super::output::Output;
use super::transcript::{Entry, Kind, Transcript};
use crate::shell::link::Mark;
use crate::shell::text::append;

/// An entry taller than this loses its top rows from the screen, though not from what runs.
const MAX_EDITOR_ROWS: usize = 5000;

#[derive(Default)]
pub struct Console {
    size: Size,
    transcript: Transcript,
    output: Output,
    /// The line editor's screen, between its marks. It grows to hold the whole entry, so the editor never scrolls it.
    editor: Option<vt100::Parser>,
    mark_prefix: Vec<u8>,
    /// Bytes that may be the start of a mark.
    undecided: Vec<u8>,
    /// How many rows the view is above the bottom.
    scroll: usize,
    /// Ctrl-L hides the lines before this one.
    cleared: usize,
    last_input: usize,
}

impl Console {
    pub fn expect_marks(&mut self, prefix: &str) {
        self.mark_prefix = prefix.into();
    }

    pub fn is_editing(&self) -> bool {
        self.editor.is_some()
    }

    pub fn is_scrolled(&self) -> bool {
        self.scroll > 0
    }

    pub fn resize(&mut self, size: Size) {
        self.size = size;
        if let Some(editor) = &mut self.editor {
            editor.set_size(editor.screen().size().0, at_least_one(size.width.into()));
        }
    }

    pub fn scroll_up(&mut self, rows: isize) {
        self.cleared = 0;
        self.scroll = self.scroll.saturating_add_signed(rows);
    }

    pub fn scroll_to_bottom(&mut self) {
        self.scroll = 0;
    }

    pub fn clear(&mut self) {
        self.cleared = self.transcript.end();
    }

    /// The last entry and what it printed.
    pub fn last_exchange(&self) -> String {
        let ending = |entry: &Entry| if entry.kind == Kind::Unfinished { "" } else { "\n" };
        self.transcript.since(self.last_input).map(|entry| format!("{}{}", entry.line, ending(entry))).collect()
    }

    pub fn print(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.switch(Mark::Output);
        self.transcript.print(out)
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        let first_new = self.transcript.end();
        let mut bytes = [&self.undecided, bytes].concat();
        while let Some(at) = memmem::find(&bytes, &self.mark_prefix)
            && let Some(&name) = bytes.get(at + self.mark_prefix.len())
        {
            self.show(&bytes[..at]);
            self.switch(if name == Mark::Editing as u8 { Mark::Editing } else { Mark::Output });
            bytes.drain(..=at + self.mark_prefix.len());
        }
        let undecided = (1..=self.mark_prefix.len()).rfind(|&length| bytes.ends_with(&self.mark_prefix[..length]));
        self.undecided = bytes.split_off(bytes.len() - undecided.unwrap_or(0));
        self.show(&bytes);
        if self.is_scrolled() {
            // What is being read stays where it is.
            let columns = self.size.width.into();
            self.scroll += self.transcript.since(first_new).map(|entry| entry.rows(columns).len()).sum::<usize>();
        }
    }

    fn show(&mut self, bytes: &[u8]) {
        let Some(editor) = &mut self.editor else { return self.output.feed(bytes, &mut self.transcript) };
        let (rows, columns) = editor.screen().size();
        let widest = bytes.len() + 8 * memchr_iter(b'\t', bytes).count();
        let added = memchr_iter(b'\n', bytes).count() + widest / usize::from(columns.get() - 1).max(1);
        let needed = (usize::from(editor.screen().cursor_position().0) + added + 2).min(MAX_EDITOR_ROWS);
        if needed > rows.get().into() {
            editor.set_size(at_least_one(needed), columns);
        }
        editor.process(bytes);
    }

    fn switch(&mut self, mark: Mark) {
        self.output.finish(&mut self.transcript);
        if let Some(editor) = self.editor.take() {
            self.last_input = self.transcript.end();
            for line in logical_lines(editor.screen()) {
                self.transcript.push(Entry { line, kind: Kind::Input });
            }
        }
        if mark == Mark::Editing {
            self.editor = Some(vt100::Parser::new(at_least_one(2), at_least_one(self.size.width.into()), 0));
        }
    }

    /// The rows to draw, from the top, and the cursor's place among them if it is in view.
    pub fn rows(&mut self) -> (Vec<Line<'static>>, Option<Position>) {
        let (columns, height) = (usize::from(self.size.width), usize::from(self.size.height));
        // Rows are gathered from the bottom up, and only as many as the view can reach.
        let (mut rows, cursor_row, cursor_column) = match &self.editor {
            Some(editor) => {
                let screen = editor.screen();
                let (row, column) = screen.cursor_position();
                let last = used_rows(screen).saturating_sub(1).clamp(row, row + self.size.height.saturating_sub(1));
                let rows = (0..=last).rev().take(self.scroll + height).map(|row| editor_row(screen, row));
                (rows.collect(), usize::from(last - row), column)
            }
            None => {
                let rows: Vec<_> = self.output.open_line().rows(columns).into_iter().rev().collect();
                let column = rows[0].width() as u16;
                (rows, 0, column)
            }
        };
        let earlier = self.transcript.since(self.cleared).rev().flat_map(|entry| entry.rows(columns).into_iter().rev());
        rows.extend(earlier.take((self.scroll + height).saturating_sub(rows.len())));
        self.scroll = self.scroll.min(rows.len().saturating_sub(height));
        let rows: Vec<_> = rows.into_iter().skip(self.scroll).take(height).rev().collect();
        let cursor = cursor_row.checked_sub(self.scroll).and_then(|up| rows.len().checked_sub(up + 1));
        let column = cursor_column.min(self.size.width.saturating_sub(1));
        (rows, cursor.map(|row| Position::new(column, row as u16)))
    }
}

fn at_least_one(count: usize) -> NonZeroU16 {
    NonZeroU16::new(count as u16).unwrap_or(NonZeroU16::MIN)
}

fn cells(screen: &vt100::Screen, row: u16) -> impl DoubleEndedIterator<Item = &vt100::Cell> {
    (0..screen.size().1.get()).filter_map(move |column| screen.cell(row, column))
}

fn used_rows(screen: &vt100::Screen) -> u16 {
    (0..screen.size().0.get()).rfind(|&row| cells(screen, row).any(vt100::Cell::has_contents)).map_or(0, |row| row + 1)
}

fn editor_row(screen: &vt100::Screen, row: u16) -> Line<'static> {
    let mut line = Line::default();
    append_row(&mut line, screen, row);
    line
}

/// Adds the row up to its last written cell, and gives the number of columns that it left empty.
fn append_row(line: &mut Line<'static>, screen: &vt100::Screen, row: u16) -> usize {
    let empty =
        cells(screen, row).rev().take_while(|cell| !cell.has_contents() && !cell.is_wide_continuation()).count();
    let written = cells(screen, row).take(usize::from(screen.size().1.get()) - empty);
    for cell in written.filter(|cell| !cell.is_wide_continuation()) {
        append(line, if cell.has_contents() { cell.contents() } else { " " }, style(cell));
    }
    empty
}

/// The editor's rows, joined again where they were wrapped.
fn logical_lines(screen: &vt100::Screen) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    let mut line = Line::default();
    let rows = used_rows(screen);
    for row in 0..rows {
        let empty = append_row(&mut line, screen, row);
        // A wide character that found one column left moves to the next row without marking this one.
        let pushed_down = empty == 1 && screen.cell(row + 1, 0).is_some_and(vt100::Cell::is_wide);
        if row + 1 == rows || !(screen.row_wrapped(row) || pushed_down) {
            lines.push(std::mem::take(&mut line));
        }
    }
    lines
}

fn style(cell: &vt100::Cell) -> Style {
    let colour = |colour| match colour {
        vt100::Color::Default => None,
        vt100::Color::Idx(index) => Some(Color::Indexed(index)),
        vt100::Color::Rgb(red, green, blue) => Some(Color::Rgb(red, green, blue)),
    };
    let mut style = Style { fg: colour(cell.fgcolor()), bg: colour(cell.bgcolor()), ..Style::new() };
    style.add_modifier.set(Modifier::BOLD, cell.bold());
    style.add_modifier.set(Modifier::DIM, cell.dim());
    style.add_modifier.set(Modifier::ITALIC, cell.italic());
    style.add_modifier.set(Modifier::UNDERLINED, cell.underline());
    style.add_modifier.set(Modifier::REVERSED, cell.inverse());
    style
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `<A` and `<C` stand for the marks. The bytes arrive one at a time.
    fn console(width: u16, height: u16, written: &str) -> Console {
        let mut console = Console::default();
        console.expect_marks("\x1b]nonce;");
        console.resize(Size::new(width, height));
        written.replace('<', "\x1b]nonce;").bytes().for_each(|byte| console.feed(&[byte]));
        console
    }

    fn rows(console: &mut Console) -> Vec<String> {
        console.rows().0.iter().map(Line::to_string).collect()
    }

    #[test]
    fn output_without_a_final_newline_survives_the_next_prompt() {
        let mut console = console(10, 5, "<A> print\r\n<Chi<A\r\x1b[K> ");
        assert_eq!(rows(&mut console), ["> print", "hi", "> "]);
        assert_eq!(console.rows().1, Some(Position::new(2, 2)));
    }

    #[test]
    fn finished_input_is_wrapped_again_at_a_new_width() {
        let mut console = console(6, 5, "<A> abcdefghi累加\r\n<C");
        console.resize(Size::new(20, 5));
        assert_eq!(rows(&mut console), ["> abcdefghi累加", ""]);
    }

    #[test]
    fn the_view_follows_the_cursor_through_a_tall_entry() {
        let entry: Vec<String> = (0..200).map(|n| n.to_string()).collect();
        let mut console = console(10, 3, &format!("<A{}\x1b[150A", entry.join("\r\n")));
        assert_eq!(rows(&mut console), ["49", "50", "51"]);
    }

    #[test]
    fn a_scrolled_view_stays_put_while_output_arrives() {
        let mut console = console(10, 2, "1\r\n2\r\n3\r\n");
        console.scroll_up(100);
        assert_eq!(rows(&mut console), ["1", "2"]);
        console.feed(b"4\r\n5\r\n");
        assert_eq!(rows(&mut console), ["1", "2"]);
    }

    #[test]
    fn printed_text_cannot_imitate_a_mark() {
        assert!(!console(10, 2, "\x1b]133;A\x07\x1b]other;A\x1b[?2004h").is_editing());
    }
}
