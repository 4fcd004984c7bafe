//! All that the shell and its programs print, and the line of progress that must give way to it.

use std::io::{self, IsTerminal};

use parking_lot::Mutex;
use ratatui::style::Style;
use ratatui::text::Line;

use super::ansi::styled;
use super::excerpt;
use super::text::{printable, wrap};
use super::theme::{self, paint};
use crate::diagnostic::{Diagnostic, Severity};
use crate::runtime::{self, Console, Origin, Stream};
use crate::session::Stdio;
use crate::source::Sources;

const TEXT_WIDTH: usize = 100;
const ERASE_LINE: &str = "\r\x1b[K";

#[derive(Default)]
pub struct Printer {
    row: Mutex<Row>,
    kept: Option<Mutex<Kept>>,
}

/// What was kept instead of printed.
#[derive(Default)]
pub struct Kept {
    pub output: Vec<(Origin, String)>,
    pub errors: String,
}

/// What the terminal's last row holds.
#[derive(Clone, Copy, Default, PartialEq)]
enum Row {
    #[default]
    Nothing,
    Text,
    Progress,
}

impl Console for Printer {
    fn write(&self, stream: Stream, text: &str) -> runtime::Result<()> {
        self.write_from(Origin::SHELL, stream, text)
    }

    fn write_from(&self, origin: Origin, stream: Stream, text: &str) -> runtime::Result<()> {
        if let Some(kept) = &self.kept {
            match stream {
                Stream::Out => kept.lock().output.push((origin, text.to_owned())),
                Stream::Err => kept.lock().errors.push_str(text),
            }
            return Ok(());
        }
        let mut row = self.row.lock();
        if *row == Row::Progress {
            Stdio.write(Stream::Err, ERASE_LINE)?;
        }
        *row = match text.chars().last() {
            Some('\n') => Row::Nothing,
            None if *row != Row::Text => Row::Nothing,
            _ => Row::Text,
        };
        Stdio.write(stream, text)
    }
}

impl Printer {
    pub fn keeping() -> Printer {
        Printer { kept: Some(Mutex::default()), ..Printer::default() }
    }

    pub fn kept(&self) -> Kept {
        self.kept.as_ref().map(|kept| std::mem::take(&mut *kept.lock())).unwrap_or_default()
    }

    /// Prints a line of a command's answer or of a lesson.
    pub fn line(&self, text: &str) {
        self.send(Stream::Out, &format!("{text}\n"));
    }

    /// The text, made printable, in a style if standard output can show one.
    pub fn styled(&self, text: &str, style: Style) -> String {
        let text = printable(text);
        if is_styled(Stream::Out) { paint(&text, style) } else { text.into_owned() }
    }

    /// Running text, indented, and wrapped between words to the terminal's width.
    pub fn paragraph(&self, text: &str, indent: usize) -> String {
        let columns = text_width().max(2 * indent);
        let rows = wrap(&Line::from(printable(text)), columns - indent, true);
        rows.iter().map(|row| format!("{:indent$}{row}", "")).collect::<Vec<_>>().join("\n")
    }

    pub fn code(&self, code: &str) -> String {
        if is_styled(Stream::Out) { super::editor::highlight(code, None) } else { code.to_owned() }
    }

    pub fn prompt(&self, prompt: &str) {
        self.send(Stream::Err, prompt);
    }

    pub fn report(&self, diagnostic: &Diagnostic, sources: &Sources) {
        let is_styled = is_styled(Stream::Err);
        let mut text = diagnostic.render(sources, self.kept.is_none() && is_styled && theme::wants_colour());
        if let Some(columns) = terminal_width().filter(|_| is_styled) {
            text = excerpt::fold(&text, columns).iter().map(|line| painted(line) + "\n").collect();
        }
        self.finish_row();
        self.send(Stream::Err, &text);
    }

    /// Reports something that has no place in any input.
    pub fn remark(&self, severity: Severity, message: impl Into<String>) {
        self.report(&Diagnostic::new(severity, message), &Sources::default());
    }

    /// Draws over the last progress, or erases it. A row that a program has started is left alone.
    pub fn progress(&self, line: Option<Line>) {
        let mut row = self.row.lock();
        if self.kept.is_some() || *row == Row::Text || *row == Row::Nothing && line.is_none() {
            return;
        }
        *row = if line.is_some() { Row::Progress } else { Row::Nothing };
        let painted = line.as_ref().map_or(String::new(), painted);
        Stdio.write(Stream::Err, &format!("{ERASE_LINE}{painted}")).ok();
    }

    /// Ends a row that a program left open on the terminal, before a prompt or a message.
    pub fn finish_row(&self) {
        if *self.row.lock() == Row::Text && io::stdout().is_terminal() {
            self.send(Stream::Out, "\n");
        }
    }

    /// [`Stdio::loss`] remembers a failure.
    fn send(&self, stream: Stream, text: &str) {
        self.write(stream, text).ok();
    }
}

fn painted(line: &Line) -> String {
    line.iter().map(|span| paint(&span.content, span.style)).collect()
}

/// The columns that text should keep within.
pub fn text_width() -> usize {
    terminal_width().filter(|_| is_styled(Stream::Out)).map_or(TEXT_WIDTH, |columns| columns.min(TEXT_WIDTH))
}

pub fn terminal_width() -> Option<usize> {
    terminal_size().map(|(columns, _)| columns)
}

/// Whether the text is taller than the terminal that it is printed to.
pub fn overflows(text: &str) -> bool {
    terminal_size().filter(|_| is_styled(Stream::Out)).is_some_and(|(columns, rows)| {
        text.lines().map(|line| wrap(&styled(line.as_bytes(), &mut Style::new()), columns, true).len()).sum::<usize>()
            > rows
    })
}

fn terminal_size() -> Option<(usize, usize)> {
    let size = crossterm::terminal::window_size().ok().filter(|size| size.columns > 0)?;
    Some((size.columns.into(), size.rows.into()))
}

/// Whether the stream is a terminal that obeys escape codes.
pub fn is_styled(stream: Stream) -> bool {
    let terminal = match stream {
        Stream::Out => io::stdout().is_terminal(),
        Stream::Err => io::stderr().is_terminal(),
    };
    terminal && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}
