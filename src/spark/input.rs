//! An input on its way to real Spark, and the way back from Spark's errors to its text.

use std::ops::Range;

use super::protocol::Fault;
use crate::diagnostic::{Diagnostic, Severity};
use crate::source::Span;
use crate::syntax::{self, TokenKind};

/// A task's failure quotes a whole stack trace, of which the first lines say all.
const TRACE: [&str; 2] = ["\n\tat ", "\n\nDriver stacktrace:"];

pub struct Input {
    /// In today's spelling, line for line.
    pub text: String,
    /// The offset of its first byte among the sources.
    pub base: u32,
    /// Where its `:` commands are.
    pub commands: Vec<Range<usize>>,
}

impl Input {
    pub fn new(text: String, base: u32) -> Input {
        let commands = syntax::tokens(&text).into_iter().filter(|token| token.kind == TokenKind::Command);
        Input { commands: commands.map(|token| token.range).collect(), text, base }
    }

    pub fn span(&self, range: &Range<usize>) -> Span {
        Span::new(self.base + range.start as u32, self.base + range.end as u32)
    }

    /// Whether it checkpoints without saying where.
    pub fn lacks_checkpoint_folder(&self) -> bool {
        self.text.contains(".checkpoint") && !self.text.contains("setCheckpointDir")
    }

    /// The whole text, with a call back to sprk in place of each command.
    pub fn with_callbacks(&self) -> String {
        let mut text = self.text.clone();
        for (index, command) in self.commands.iter().enumerate().rev() {
            text.replace_range(command.clone(), &format!(";_root_.org.apache.spark.sprk.Driver.command({index});"));
        }
        text
    }

    /// The code before the command of this number, or after the last. Blanks keep it in its place.
    pub fn part(&self, index: usize) -> String {
        let start = index.checked_sub(1).map_or(0, |earlier| self.commands[earlier].end);
        let end = self.commands.get(index).map_or(self.text.len(), |command| command.start);
        let blanks = self.text[..start].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
        blanks.collect::<String>() + &self.text[start..end]
    }

    pub fn rejection(&self, fault: &Fault) -> Diagnostic {
        let mut lines = fault.message.lines();
        let headline = lines.next().unwrap_or("Spark's compiler rejects this").trim_end_matches(';');
        let mut error = Diagnostic::new(Severity::Error, headline);
        error.hints.extend(lines.map(|line| line.trim().to_owned()));
        self.place(fault.line, fault.column).into_iter().fold(error, |error, place| error.with_label(place, ""))
    }

    pub fn failure(&self, causes: &[String], lines: &[usize]) -> Diagnostic {
        let mut texts = causes.iter().map(|cause| {
            TRACE.iter().fold(cause.as_str(), |text, trace| text.split_once(trace).map_or(text, |(before, _)| before))
        });
        let mut error = Diagnostic::new(Severity::Error, texts.next().unwrap_or_default());
        error.hints.extend(texts.map(|text| format!("caused by {text}")));
        let mut places = lines.iter().filter_map(|line| self.place(*line, 0));
        match (places.next(), places.next_back()) {
            (Some(origin), Some(surfaced)) if origin != surfaced => {
                error.with_label(origin, "it was thrown here").with_label(surfaced, "and came out here")
            }
            (Some(origin), _) => error.with_label(origin, ""),
            (None, _) => error,
        }
    }

    /// One character, which the JVM counts in UTF-16 units, or all the line's code for column 0.
    fn place(&self, line: usize, column: usize) -> Option<Span> {
        let mut lines = self.text.split('\n');
        let start: usize = lines.by_ref().take(line.checked_sub(1)?).map(|line| line.len() + 1).sum();
        let code = lines.next()?.trim_end();
        let mut units = 0;
        let at_column = code.char_indices().find(|(_, character)| {
            units += character.len_utf16();
            column > 0 && units >= column
        });
        let whole = code.len() - code.trim_start().len()..code.len();
        let Range { start: from, end } = at_column.map_or(whole, |(at, character)| at..at + character.len_utf8());
        Some(self.span(&(start + from..start + end)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_code_between_commands_stays_where_it_is() {
        let input = Input::new("val é = 1\n:why\né + 1\n".into(), 0);
        assert_eq!(input.part(0), "val é = 1\n");
        assert_eq!(input.part(1), "          \n    \né + 1\n");
    }

    #[test]
    fn a_column_counts_as_the_jvm_does() {
        let input = Input::new("1\n  \"😀\" + x\n".into(), 10);
        assert_eq!(input.place(2, 10), Some(Span::new(23, 24)));
        assert_eq!(input.place(2, 0), Some(Span::new(14, 24)));
        assert_eq!(input.place(9, 1), None);
    }
}
