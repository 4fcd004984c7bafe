//! What the shell can say of an entry while it is typed: completions, a signature, and whether it would count again.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use rustyline::completion::Pair;

use super::cursor::{self, Place};
use super::editor::Advisor;
use super::pane::Typing;
use super::text::printable;
use super::{Shell, commands, script};
use crate::syntax::KEYWORDS;
use crate::types::{CURSOR, Suggestion};

/// A longer entry was pasted, and is not checked again at every key.
const MAX_ADVISED: usize = 4 << 10;

pub struct ShellAdvisor {
    pub shell: Rc<RefCell<Shell>>,
}

impl ShellAdvisor {
    /// The names that start with `typed` and could follow `before`.
    fn suggestions(&self, before: &str, typed: &str) -> Vec<Suggestion> {
        let entry = self.whole(&format!("{before}{CURSOR}{typed}"));
        unless_faulty(|| self.shell.borrow_mut().session.at_cursor(&entry))
    }

    /// The entry as it would run if its brackets were closed now.
    fn whole(&self, entry: &str) -> String {
        let continued = self.shell.borrow().desk.journal.continued(entry);
        cursor::closed(continued.as_ref().map_or(entry, |(entry, _)| entry))
    }

    fn candidates(&self, before: &str) -> (usize, Vec<String>) {
        match cursor::place(before) {
            Place::Command(start) => (start, commands::all().map(|command| command.name.to_owned()).collect()),
            Place::Argument(name, start) => {
                let argument =
                    commands::all().find(|command| command.name.starts_with(name)).map(|command| command.argument);
                let (offset, candidates) = match argument {
                    Some(argument) if argument.contains("FILE") => paths(&before[start..]),
                    Some("[NAME]") if !before[start..].contains('.') => {
                        (0, commands::help_topics().map(str::to_owned).collect())
                    }
                    _ => self.candidates(&before[start..]),
                };
                (start + offset, candidates)
            }
            Place::String(start) => {
                let (offset, candidates) = paths(&before[start..]);
                (start + offset, candidates)
            }
            Place::Name(start) => {
                let (before, typed) = before.split_at(start);
                let mut names: Vec<_> = self.suggestions(before, typed).into_iter().map(|found| found.name).collect();
                names.retain(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_'));
                if names.is_empty() && !before.trim_end().ends_with('.') {
                    names.extend(KEYWORDS.map(str::to_owned));
                }
                (start, names)
            }
            Place::Elsewhere => (before.len(), Vec::new()),
        }
    }

    /// The signature and summary of the command or method being typed.
    fn signature(&self, before: &str) -> Option<(String, String)> {
        let typed_command = match cursor::place(before) {
            Place::Command(start) => Some(&before[start..]),
            Place::Argument(name, _) => Some(name),
            _ => None,
        };
        if let Some(name) = typed_command {
            let command = only(commands::all().filter(|command| command.name.starts_with(name)))?;
            return Some((command.usage(), command.summary.to_owned()));
        }
        cursor::names_in_play(before).into_iter().find_map(|(start, name)| {
            let selected = before[..start].trim_end().ends_with('.');
            let fitting = self.suggestions(&before[..start], name);
            let found = fitting.first().filter(|first| first.name == name || selected && fitting.len() == 1)?;
            // A variable among the arguments says less than the method that takes them.
            (selected || found.signature.starts_with("def ")).then(|| (found.signature.clone(), found.summary.clone()))
        })
    }

    fn recounts(&self, entry: &str) -> Vec<String> {
        let entry = self.whole(entry);
        let Shell { session, desk } = &mut *self.shell.borrow_mut();
        unless_faulty(|| commands::recounts(desk, session, &entry))
    }
}

/// Advice is not worth the user's session, should half-typed code meet a fault in sprk.
fn unless_faulty<T>(advice: impl FnOnce() -> Vec<T>) -> Vec<T> {
    panic::catch_unwind(AssertUnwindSafe(advice)).unwrap_or_default()
}

impl Advisor for ShellAdvisor {
    fn complete(&self, entry: &str, cursor: usize) -> (usize, Vec<Pair>) {
        let (start, mut candidates) = self.candidates(&entry[..cursor]);
        candidates.retain(|candidate| candidate.starts_with(&entry[start..cursor]));
        candidates.sort_unstable();
        candidates.dedup();
        (
            start,
            candidates.into_iter().map(|text| Pair { display: printable(&text).into(), replacement: text }).collect(),
        )
    }

    fn typed(&self, entry: &str, cursor: usize) {
        if self.shell.borrow().desk.link.is_none() {
            return;
        }
        let mut typing = Typing::default();
        if (1..=MAX_ADVISED).contains(&entry.len()) {
            (typing.signature, typing.summary) = self.signature(&entry[..cursor]).unzip();
            typing.summary.take_if(|summary| summary.is_empty());
            typing.recounts = self.recounts(entry);
        }
        self.shell.borrow().desk.monitor.typing(typing);
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// Where the last part of a path starts, and what its directory holds. Hidden files come only after a dot.
fn paths(typed: &str) -> (usize, Vec<String>) {
    let start = typed.rfind('/').map_or(0, |slash| slash + 1);
    let directory = script::path(if start == 0 { "." } else { &typed[..start] });
    let names = directory.read_dir().into_iter().flatten().flatten().filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        Some(if entry.path().is_dir() { name + "/" } else { name })
    });
    (start, names.filter(|name| !name.starts_with('.') || typed[start..].starts_with('.')).collect())
}
