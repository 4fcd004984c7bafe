//! Reads entries without a line editor: from a pipe, a file, or a terminal that cannot move its cursor.

use std::collections::VecDeque;
use std::io::{self, BufRead, ErrorKind, IsTerminal, Read};
use std::sync::Arc;

use super::entry::{Opening, is_clause, is_unfinished, lacks_a_clause, takes_a_clause};
use super::input::{Reading, Reply};
use super::printer::Printer;
use super::script::{cause, check_is_text, not_utf8, with_line_feeds};
use crate::diagnostic::Severity;
use crate::syntax::{MAX_INPUT, inputs_only};

const CONTINUATION: &str = "    | ";

pub struct Plain {
    printer: Arc<Printer>,
    /// Whether a person is typing, who needs a prompt.
    pub is_typed: bool,
    /// Whether the last entry came from a transcript, in which its replies follow it.
    expects_replies: bool,
    /// Lines that have been read, and are not yet part of an entry.
    ahead: VecDeque<Line>,
    lines_read: usize,
}

struct Line {
    text: String,
    /// Its number, if it was not UTF-8.
    damaged: Option<usize>,
}

impl Plain {
    pub fn new(printer: Arc<Printer>) -> Plain {
        let is_typed = io::stdin().is_terminal();
        Plain { printer, is_typed, expects_replies: false, ahead: VecDeque::new(), lines_read: 0 }
    }

    /// An error of the kind `InvalidData` means that the input is no text at all.
    pub fn read(&mut self, prompt: &str, reading: Reading) -> io::Result<Reply> {
        let (mut entry, mut damaged, mut opening) = (String::new(), None, None::<Opening>);
        while let Some(line) = self.next_line(if entry.is_empty() { prompt } else { CONTINUATION })? {
            self.expects_replies &= !line.text.trim().is_empty() && !is_prompted(&line.text);
            if self.expects_replies {
                continue;
            }
            entry += &line.text;
            damaged = damaged.or(line.damaged);
            opening = match (reading, opening.and_then(|opening| opening.after(&line.text))) {
                (Reading::Paste, _) => None,
                (Reading::Code, Some(opening)) => Some(opening),
                (Reading::Code, None) if is_unfinished(&entry) => Some(Opening::of(&entry)),
                (Reading::Code, None) if self.awaits_a_clause(&entry, &line.text)? => None,
                _ => break,
            };
        }
        self.expects_replies = !self.is_typed && is_prompted(&entry);
        Ok(match damaged {
            Some(line) => {
                self.printer.remark(Severity::Error, not_utf8(line));
                Reply::Interrupted
            }
            None if entry.is_empty() => Reply::End,
            None => Reply::Text(entry.trim_end_matches(['\r', '\n']).to_owned()),
        })
    }

    /// It reads ahead only if the entry could go on, since whoever writes the pipe may be waiting for its result.
    fn awaits_a_clause(&mut self, entry: &str, last_line: &str) -> io::Result<bool> {
        if self.is_typed {
            return Ok(!last_line.trim().is_empty() && lacks_a_clause(entry));
        }
        Ok(takes_a_clause(entry) && self.peek()?.is_some_and(|line| is_clause(&line.text)))
    }

    fn next_line(&mut self, prompt: &str) -> io::Result<Option<Line>> {
        if self.is_typed {
            self.printer.prompt(prompt);
        }
        self.peek()?;
        Ok(self.ahead.pop_front())
    }

    fn peek(&mut self) -> io::Result<Option<&Line>> {
        if self.ahead.is_empty() {
            let mut bytes = Vec::new();
            let read = io::stdin().lock().take(MAX_INPUT as u64 + 1).read_until(b'\n', &mut bytes);
            read.map_err(|error| cause(&error)).and_then(|_| check_is_text(&bytes)).map_err(unreadable)?;
            self.lines_read += 1;
            let damaged = str::from_utf8(&bytes).is_err().then_some(self.lines_read);
            let text = with_line_feeds(&String::from_utf8_lossy(&bytes));
            self.ahead.extend(text.split_inclusive('\n').map(|text| Line { text: text.to_owned(), damaged }));
        }
        Ok(self.ahead.front())
    }
}

fn unreadable(cause: String) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, format!("cannot read standard input: {cause}"))
}

/// Whether it starts with a prompt such as `scala>`.
fn is_prompted(text: &str) -> bool {
    text.lines().next().is_some_and(|line| inputs_only(line) != line)
}
