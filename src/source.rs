//! The text of every input of a session, and spans into it.

use std::sync::OnceLock;

use codespan_reporting::files::{Files, SimpleFile};

/// The name of an input typed at the prompt.
pub const CONSOLE: &str = "<console>";

/// A range of bytes. All inputs share one offset space, so a span alone identifies file, line and column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// Offsets from here up belong to the declarations of the builtin library, which no input holds.
    pub const BUILTIN_BASE: u32 = 0xF000_0000;

    /// For code that has no place in the user's text.
    pub const BUILTIN: Span = Span::new(Self::BUILTIN_BASE, Self::BUILTIN_BASE);

    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    /// The smallest span that covers both.
    pub fn to(self, other: Span) -> Span {
        Span::new(self.start.min(other.start), self.end.max(other.end))
    }

    pub fn contains(self, other: Span) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub fn is_builtin(self) -> bool {
        self.start >= Self::BUILTIN_BASE
    }
}

/// Where a span starts. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    pub name: &'a str,
    pub line: usize,
    pub column: usize,
    /// The whole line, without its line end.
    pub line_text: &'a str,
}

/// Every input so far, in the order in which they came.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    inputs: Vec<Input>,
}

#[derive(Clone, Debug)]
pub(crate) struct Input {
    pub base: u32,
    pub file: SimpleFile<String, String>,
    /// The text as diagnostics quote it, made for the first of them.
    pub printable: OnceLock<String>,
}

impl Input {
    fn end(&self) -> u32 {
        self.base + self.file.source().len() as u32
    }
}

impl Sources {
    /// Keeps an input and returns the offset of its first byte.
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<String>) -> u32 {
        // The gap of one gives the end of each input an offset of its own.
        let base = self.inputs.last().map_or(0, |last| last.end() + 1);
        self.inputs.push(Input { base, file: SimpleFile::new(name.into(), text.into()), printable: OnceLock::new() });
        base
    }

    /// `None` for a builtin span.
    pub fn location(&self, span: Span) -> Option<Location<'_>> {
        let Input { base, file, .. } = &self.inputs[self.index_of(span)?];
        let offset = (span.start - base) as usize;
        let location = file.location((), offset).ok()?;
        let line_text =
            file.source()[file.line_range((), location.line_number - 1).ok()?].trim_end_matches(['\r', '\n']);
        Some(Location { name: file.name(), line: location.line_number, column: location.column_number, line_text })
    }

    /// The text under a span; `None` for a builtin span.
    pub fn text(&self, span: Span) -> Option<&str> {
        let Input { base, file, .. } = &self.inputs[self.index_of(span)?];
        file.source().get((span.start - base) as usize..(span.end - base) as usize)
    }

    /// The span of the whole input that holds `span`.
    pub fn input_span(&self, span: Span) -> Option<Span> {
        let input = &self.inputs[self.index_of(span)?];
        Some(Span::new(input.base, input.end()))
    }

    pub(crate) fn index_of(&self, span: Span) -> Option<usize> {
        let index = self.inputs.partition_point(|input| input.base <= span.start).checked_sub(1)?;
        (span.start <= self.inputs[index].end()).then_some(index)
    }

    pub(crate) fn input(&self, index: usize) -> &Input {
        &self.inputs[index]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_alone_finds_its_input_line_and_column() {
        let mut sources = Sources::default();
        sources.add("first.sprk", "val a = 1\n");
        let base = sources.add(CONSOLE, "1\r\nval é = b\r\n");
        let span = Span::new(base + 12, base + 13);
        assert_eq!(sources.text(span), Some("b"));
        assert_eq!(
            sources.location(span),
            Some(Location { name: CONSOLE, line: 2, column: 9, line_text: "val é = b" })
        );
        assert_eq!(sources.location(Span::BUILTIN), None);
    }
}
