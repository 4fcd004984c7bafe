//! Where entries come from: the line editor, or a pipe.

use std::io::{self, BufRead, IsTerminal};
use std::sync::Arc;

use super::editor::{Advisor, Editor};
use super::entry::{depth_after, depth_at_end, is_clause, is_unfinished, lacks_a_clause, takes_a_clause};
use super::link::{Link, Mark};
use super::printer::Printer;
use crate::syntax::inputs_only;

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
    if takes_a_clause(entry) {
        *ahead = read_line()?;
    }
    Ok(ahead.as_deref().is_some_and(is_clause))
}

/// Whether it starts with a prompt such as `scala>`.
fn is_prompted(text: &str) -> bool {
    text.lines().next().is_some_and(|line| inputs_only(line) != line)
}
