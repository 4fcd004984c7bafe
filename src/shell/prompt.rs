//! The loop that reads an entry and runs it.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use super::advisor::ShellAdvisor;
use super::commands::Request;
use super::entry::is_clause;
use super::input::{Input, Reading, Reply};
use super::lesson::{self, Lesson};
use super::remote::Remote;
use super::{Desk, Script, Shell, replay, theme};
use crate::session::{Mode, Outcome, Stdio};

pub const PROMPT: &str = "sprk> ";

/// A shell with someone at it. The editor's advisor borrows the shell while an entry is being typed.
pub struct Prompt {
    pub shell: Rc<RefCell<Shell>>,
    pub input: Input,
}

/// What came of one prompt.
pub enum Turn {
    Blank,
    Ran,
    /// Nothing more can be read.
    End,
    Exit(i32),
}

/// Runs the scripts, plays the lesson, and then takes entries until there are no more.
pub fn converse(shell: Shell, scripts: &[(Script, Mode)], lesson: Option<Lesson>) -> io::Result<(Shell, Outcome)> {
    let (printer, link) = (shell.desk.printer.clone(), shell.desk.link.clone());
    let shell = Rc::new(RefCell::new(shell));
    let input = Input::open(Box::new(ShellAdvisor { shell: shell.clone() }), printer, link)?;
    let outcome = Prompt { shell: shell.clone(), input }.converse(scripts, lesson)?;
    Ok((Rc::into_inner(shell).expect("the prompt and its editor are gone").into_inner(), outcome))
}

impl Prompt {
    fn converse(&mut self, scripts: &[(Script, Mode)], lesson: Option<Lesson>) -> io::Result<Outcome> {
        if self.input.is_typed() {
            self.shell.borrow().desk.watch.set_attended();
            if lesson.is_none() {
                self.greet();
            }
            self.shell.borrow_mut().desk.remote.iter_mut().try_for_each(Remote::warm)?;
        }
        for (script, mode) in scripts {
            if let exit @ Outcome::Exit(_) = self.shell.borrow_mut().run(script, mode) {
                return Ok(exit);
            }
        }
        if let Some(lesson) = lesson
            && let Some(outcome) = lesson::play(self, &lesson)?
        {
            return Ok(outcome);
        }
        loop {
            match self.turn("")? {
                Turn::Blank | Turn::Ran if Stdio::loss().is_some() => return Ok(Outcome::Done),
                Turn::Blank | Turn::Ran => {}
                Turn::End => return Ok(Outcome::Done),
                Turn::Exit(status) => return Ok(Outcome::Exit(status)),
            }
        }
    }

    fn greet(&self) {
        let Desk { printer, remote, .. } = &self.shell.borrow().desk;
        let state = remote.as_ref().map_or("sc is ready".into(), |it| format!("Spark is starting on {}", it.master()));
        printer.line(&printer.styled(&format!("sprk {}. {state}; try :help", env!("CARGO_PKG_VERSION")), theme::FAINT));
    }

    /// Reads one entry and runs it.
    pub fn turn(&mut self, invitation: &'static str) -> io::Result<Turn> {
        match self.read(PROMPT, Reading::Code, invitation)? {
            Reply::Text(entry) if entry.trim().is_empty() => Ok(Turn::Blank),
            Reply::Text(entry) => self.enter(&entry),
            Reply::Interrupted => Ok(Turn::Ran),
            Reply::End => Ok(Turn::End),
        }
    }

    pub fn read(&mut self, prompt: &str, reading: Reading, invitation: &'static str) -> io::Result<Reply> {
        if self.input.is_typed() {
            self.shell.borrow().desk.printer.finish_row();
        }
        self.input.read(prompt, reading, invitation)
    }

    /// Runs an entry, and then whatever its commands need the keyboard for.
    pub fn enter(&mut self, entry: &str) -> io::Result<Turn> {
        let outcome = self.shell.borrow_mut().enter(entry);
        let request = self.shell.borrow_mut().desk.request.take();
        match (outcome, request) {
            (Outcome::Exit(status), _) => return Ok(Turn::Exit(status)),
            (_, Some(Request::Paste)) => {
                if let Reply::Text(entry) = self.read("", Reading::Paste, "Paste, then press Ctrl-D to run it")? {
                    return self.enter(&entry);
                }
            }
            (_, Some(Request::Replay(moments))) => replay::step_through(self, &moments)?,
            (_, None) => {}
        }
        Ok(Turn::Ran)
    }
}

/// What a rejected entry may have been meant to do.
pub fn advice(entry: &str) -> Option<&'static str> {
    match entry.trim_start().split([' ', '(', '{']).next()? {
        "exit" | "quit" | "help" => Some(":help lists the commands, and :quit leaves"),
        _ if is_clause(entry) => Some("the line before has run already: end it with Alt-Enter to go on with it"),
        _ => None,
    }
}
