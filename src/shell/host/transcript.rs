//! What the shell has shown so far, as styled lines that are wrapped only when they are drawn.

use std::collections::VecDeque;
use std::io::{self, Write};

use ratatui::backend::IntoCrossterm;
use ratatui::text::{Line, Span};

use crate::shell::text::wrap;

/// The oldest lines are forgotten beyond either of these.
const MAX_LINES: usize = 20_000;
const MAX_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Typed text. It wraps at the edge, as it did in the editor.
    Input,
    /// A printed line. It wraps between words.
    Output,
    /// A piece of a very long printed line, which goes on in the next.
    Unfinished,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub line: Line<'static>,
    pub kind: Kind,
}

#[derive(Default)]
pub struct Transcript {
    entries: VecDeque<Entry>,
    bytes: usize,
    forgotten: usize,
}

impl Transcript {
    pub fn push(&mut self, entry: Entry) {
        self.bytes += entry.bytes();
        self.entries.push_back(entry);
        while self.entries.len() > MAX_LINES || self.bytes > MAX_BYTES {
            self.bytes -= self.entries.pop_front().map_or(0, |oldest| oldest.bytes());
            self.forgotten += 1;
        }
    }

    /// How many lines were ever pushed: the number of the next.
    pub fn end(&self) -> usize {
        self.forgotten + self.entries.len()
    }

    pub fn since(&self, number: usize) -> impl DoubleEndedIterator<Item = &Entry> {
        self.entries.range(number.saturating_sub(self.forgotten)..)
    }

    /// Writes the lines unwrapped, for the terminal's own scrollback.
    pub fn print(&self, out: &mut impl Write) -> io::Result<()> {
        if self.forgotten > 0 {
            writeln!(out, "({} earlier lines are not kept)", self.forgotten)?;
        }
        for entry in &self.entries {
            for span in &entry.line.spans {
                write!(out, "{}", span.style.into_crossterm().apply(&span.content))?;
            }
            if entry.kind != Kind::Unfinished {
                writeln!(out)?;
            }
        }
        out.flush()
    }
}

impl Entry {
    fn bytes(&self) -> usize {
        self.line.spans.iter().map(|span| span.content.len() + size_of::<Span>()).sum()
    }

    pub fn rows(&self, columns: usize) -> Vec<Line<'static>> {
        wrap(&self.line, columns, self.kind != Kind::Input)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &'static str, kind: Kind, columns: usize) -> Vec<String> {
        Entry { line: text.into(), kind }.rows(columns).iter().map(Line::to_string).collect()
    }

    #[test]
    fn output_wraps_between_words_and_input_at_the_edge() {
        assert_eq!(rows("counted once it", Kind::Output, 10), ["counted", "once it"]);
        assert_eq!(rows("counted once it", Kind::Input, 10), ["counted on", "ce it"]);
        assert_eq!(rows(" = counted once", Kind::Output, 10), [" = counted", "   once"]);
        assert_eq!(rows("累加器", Kind::Output, 5), ["累加", "器"]);
        assert_eq!(rows("累加", Kind::Output, 1), ["累", "加"]);
        assert_eq!(rows("", Kind::Output, 5), [""]);
    }

    #[test]
    fn the_oldest_lines_are_forgotten() {
        let mut transcript = Transcript::default();
        for n in 0..MAX_LINES + 5 {
            transcript.push(Entry { line: n.to_string().into(), kind: Kind::Output });
        }
        assert_eq!(transcript.end(), MAX_LINES + 5);
        assert_eq!(transcript.since(0).next().unwrap().line.to_string(), "5");
    }
}
