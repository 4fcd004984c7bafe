//! Where entries come from: the line editor, or a pipe.

use std::io::{self, IsTerminal};
use std::sync::Arc;

use super::editor::{Advisor, Editor};
use super::link::{Link, Mark};
use super::plain::Plain;
use super::printer::Printer;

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
    Terminal { editor: Box<Editor>, link: Option<Arc<Link>> },
    Plain(Plain),
}

/// Whether the terminal can hold a line editor, or the pane.
pub fn is_capable_terminal() -> bool {
    let dumb = std::env::var("TERM").is_ok_and(|term| matches!(term.as_str(), "dumb" | "emacs" | "cons25"));
    io::stdin().is_terminal() && io::stdout().is_terminal() && !dumb
}

impl Input {
    pub fn open(advisor: Box<dyn Advisor>, printer: Arc<Printer>, link: Option<Arc<Link>>) -> io::Result<Input> {
        if !is_capable_terminal() {
            return Ok(Input::Plain(Plain::new(printer)));
        }
        Ok(Input::Terminal { editor: Box::new(Editor::new(advisor, printer).map_err(io::Error::other)?), link })
    }

    pub fn is_typed(&self) -> bool {
        match self {
            Input::Terminal { .. } => true,
            Input::Plain(plain) => plain.is_typed,
        }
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
            Input::Plain(plain) => plain.read(prompt, reading),
        }
    }
}
