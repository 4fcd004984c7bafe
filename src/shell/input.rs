//! Where entries come from: the line editor, or a pipe.

use std::io::{self, BufRead, IsTerminal};
use std::sync::Arc;

use super::cursor::{ends_in_text, open_brackets};
use super::editor::{Advisor, Editor};
use super::journal::{continues, is_clause};
use super::link::{Link, Mark};
use super::printer::Printer;
use crate::syntax::{Token, TokenKind, inputs_only, is_complete, parse, tokens};

/// What opens a construct, and a clause that it may end with.
const ELSE: (&str, &str) = ("if", "else ()");
const CATCH: (&str, &str) = ("try", "catch { case _ => }");
const FINALLY: (&str, &str) = ("try", "finally ()");

/// What is being read.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Reading {
    /// As many lines as make a whole entry.
    #[default]
    Code,
    /// Lines until Ctrl-D.
    Paste,
    Line,
    Key,
}

pub enum Reply {
    Text(String),
    Interrupted,
    End,
}

pub enum Input {
    Terminal {
        editor: Box<Editor>,
        link: Option<Arc<Link>>,
    },
    /// Anything that is not a terminal able to move its cursor. `prompts` says whether a person is typing all the same.
    Plain {
        printer: Arc<Printer>,
        prompts: bool,
        /// Whether the last entry came from a transcript, in which its replies follow it.
        expects_replies: bool,
        /// A line that was read to see whether it goes on with the entry before.
        ahead: Option<String>,
    },
}

/// Whether the terminal can hold a line editor, or the pane.
pub fn is_capable_terminal() -> bool {
    let dumb = std::env::var("TERM").is_ok_and(|term| matches!(term.as_str(), "dumb" | "emacs" | "cons25"));
    io::stdin().is_terminal() && io::stdout().is_terminal() && !dumb
}

impl Input {
    pub fn open(advisor: Box<dyn Advisor>, printer: Arc<Printer>, link: Option<Arc<Link>>) -> io::Result<Input> {
        if !is_capable_terminal() {
            return Ok(Input::Plain {
                printer,
                prompts: io::stdin().is_terminal(),
                expects_replies: false,
                ahead: None,
            });
        }
        Ok(Input::Terminal { editor: Box::new(Editor::new(advisor, printer).map_err(io::Error::other)?), link })
    }

    pub fn is_typed(&self) -> bool {
        !matches!(self, Input::Plain { prompts: false, .. })
    }

    /// `invitation` is shown, faint, until something is typed.
    pub fn read(&mut self, prompt: &str, reading: Reading, invitation: &'static str) -> io::Result<Reply> {
        match self {
            Input::Terminal { editor, link } => {
                link.iter().try_for_each(|link| link.mark(Mark::Editing))?;
                let reply = editor.read(prompt, reading, invitation).map_err(io::Error::other)?;
                link.iter().try_for_each(|link| link.mark(Mark::Output))?;
                Ok(reply)
            }
            Input::Plain { printer, prompts, expects_replies, ahead } => {
                let prompt = |first| printer.prompt(if first { prompt } else { "    | " });
                let reply = read_plain(reading, *expects_replies, ahead, prompts.then_some(&prompt))?;
                *expects_replies = !*prompts && matches!(&reply, Reply::Text(entry) if is_prompted(entry));
                Ok(reply)
            }
        }
    }
}

/// `prompt` is there if a person is typing.
fn read_plain(
    reading: Reading,
    mut in_replies: bool,
    ahead: &mut Option<String>,
    prompt: Option<&dyn Fn(bool)>,
) -> io::Result<Reply> {
    let mut entry = String::new();
    let mut depth = 0;
    loop {
        prompt.iter().for_each(|prompt| prompt(entry.is_empty()));
        let Some(line) = ahead.take().map_or_else(read_line, |line| Ok(Some(line)))? else {
            return Ok(if entry.is_empty() { Reply::End } else { Reply::Text(entry) });
        };
        in_replies &= !line.trim().is_empty() && !is_prompted(&line);
        if in_replies {
            continue;
        }
        entry += &line;
        // Reading the whole entry again after each line would make a long one quadratic.
        depth = match (reading, depth_after(depth, &line)) {
            (Reading::Paste, _) => continue,
            (Reading::Code, Some(depth)) => depth,
            (Reading::Code, None) if is_unfinished(&entry) => depth_at_end(&entry),
            (Reading::Code, None) if prompt.is_some() && !line.trim().is_empty() && lacks_a_clause(&entry) => 0,
            (Reading::Code, None) if prompt.is_none() && clause_follows(&entry, ahead)? => 0,
            _ => return Ok(Reply::Text(entry.trim_end_matches(['\r', '\n']).to_owned())),
        };
    }
}

fn read_line() -> io::Result<Option<String>> {
    let mut line = Vec::new();
    io::stdin().lock().read_until(b'\n', &mut line)?;
    Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).into()))
}

/// Reads a line ahead only if the entry could go on, since whoever writes the pipe may be waiting for its result.
fn clause_follows(entry: &str, ahead: &mut Option<String>) -> io::Result<bool> {
    if takes(entry, ELSE) || takes(entry, FINALLY) {
        *ahead = read_line()?;
    }
    Ok(ahead.as_deref().is_some_and(is_clause))
}

/// Whether it is complete, but hardly meant so: a `try` alone, or a value that is an `if` without an `else`.
fn lacks_a_clause(entry: &str) -> bool {
    takes(entry, CATCH) || matches!(entry.split_whitespace().next(), Some("val" | "var")) && takes(entry, ELSE)
}

fn takes(entry: &str, (opener, clause): (&str, &str)) -> bool {
    entry.contains(opener) && parse(&format!("{entry}\n{clause}"), 0).is_ok()
}

/// Whether it starts with a prompt such as `scala>`.
fn is_prompted(text: &str) -> bool {
    text.lines().next().is_some_and(|line| inputs_only(line) != line)
}

/// The brackets that are open, or 0 inside a string or a comment.
fn depth_at_end(entry: &str) -> usize {
    if ends_in_text(entry) { 0 } else { open_brackets(&tokens(entry)).len() }
}

/// The brackets that are open after one more line, if it is plain that the outermost stays open.
fn depth_after(depth: usize, line: &str) -> Option<usize> {
    let step = |depth: usize, token: &Token| match token.kind {
        TokenKind::Open => Some(depth + 1),
        TokenKind::Close => Some(depth - 1).filter(|&depth| depth > 0),
        TokenKind::UnclosedComment | TokenKind::UnclosedLongString | TokenKind::UnclosedString | TokenKind::Command => {
            None
        }
        _ => Some(depth),
    };
    (depth > 0 && !line.contains("\"\"\"")).then(|| tokens(line).iter().try_fold(depth, step))?
}

/// Whether Enter should start another line. Two blank lines give up, as in Scala's own prompt.
pub fn wants_more(entry: &str) -> bool {
    let blank_lines = entry.rsplit('\n').take_while(|line| line.trim().is_empty()).count();
    if is_unfinished(entry) {
        blank_lines < 2 || ends_in_text(entry)
    } else {
        blank_lines == 0 && lacks_a_clause(entry)
    }
}

fn is_unfinished(entry: &str) -> bool {
    let start = match entry.trim_start() {
        _ if continues(entry) => "last",
        clause if is_clause(clause) && clause.starts_with("else") => "if (last) last ",
        clause if is_clause(clause) => "try last ",
        _ => "",
    };
    !is_complete(&format!("{start}{entry}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_passed_over_only_while_it_is_inside_brackets() {
        assert_eq!(depth_after(1, "f(\")\") {\n"), Some(2));
        assert_eq!([depth_after(1, "} else {\n"), depth_after(1, "/* }\n"), depth_after(0, "f(\n")], [None; 3]);
    }

    #[test]
    fn an_open_entry_wants_more_until_two_blank_lines() {
        assert!(wants_more("f(") && wants_more("  .map { x =>") && wants_more("f(\n  "));
        assert!(!wants_more("f(1)") && !wants_more(".count()") && !wants_more("f(\n\n  "));
        assert!(wants_more("\"\"\"a\n\n\n"));
    }
}
