//! What the shell can say of an entry while it is typed: completions, a signature, and whether it would count again.

use std::cell::RefCell;
use std::rc::Rc;

use rustyline::completion::Pair;

use super::cursor::{self, Place};
use super::editor::Advisor;
use super::pane::Typing;
use super::text::printable;
use super::{Shell, commands, script};
use crate::ledger;
use crate::syntax::{KEYWORDS, is_complete};
use crate::types::{CURSOR, Suggestion};

/// A longer entry was pasted, and is not checked again at every key.
const MAX_ADVISED: usize = 4 << 10;

pub struct ShellAdvisor {
    shell: Rc<RefCell<Shell>>,
    /// The checker's last answers, by the text before the name. They hold until something runs.
    answers: Vec<(String, Rc<[Suggestion]>)>,
}

impl ShellAdvisor {
    pub fn new(shell: Rc<RefCell<Shell>>) -> ShellAdvisor {
        ShellAdvisor { shell, answers: Vec::new() }
    }

    /// The names that could follow `before`.
    fn suggestions(&mut self, before: &str) -> Rc<[Suggestion]> {
        if let Some((_, answer)) = self.answers.iter().find(|(asked, _)| asked == before) {
            return answer.clone();
        }
        let mut shell = self.shell.borrow_mut();
        let entry = shell.desk.journal.continued(before).map_or(before.to_owned(), |(entry, _)| entry);
        let answer: Rc<[_]> = shell.session.at_cursor(&cursor::closed(&format!("{entry}{CURSOR}"))).into();
        self.answers.push((before.to_owned(), answer.clone()));
        answer
    }

    fn candidates(&mut self, before: &str) -> (usize, Vec<String>) {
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
                let mut names: Vec<_> =
                    self.suggestions(&before[..start]).iter().map(|found| found.name.to_string()).collect();
                names.retain(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_'));
                if !before[..start].trim_end().ends_with('.')
                    && !names.iter().any(|name| name.starts_with(&before[start..]))
                {
                    names.extend(KEYWORDS.map(str::to_owned));
                }
                (start, names)
            }
            Place::Elsewhere => (before.len(), Vec::new()),
        }
    }

    /// The signature and summary of the command or method being typed.
    fn signature(&mut self, before: &str) -> Option<(String, String)> {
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
            let suggestions = self.suggestions(&before[..start]);
            let fitting = || suggestions.iter().filter(|found| found.name.starts_with(name));
            let exact = fitting().find(|found| found.name == name);
            let found = exact.or_else(|| {
                fitting().next().filter(|first| selected && fitting().all(|other| other.name == first.name))
            })?;
            // A variable among the arguments says less than the method that takes them.
            (selected || !found.summary.is_empty() || found.signature.contains('('))
                .then(|| (found.signature.to_string(), found.summary.to_string()))
        })
    }

    fn recounts(&mut self, entry: &str) -> Vec<String> {
        let mut shell = self.shell.borrow_mut();
        let entry = shell.desk.journal.continued(entry).map_or(entry.to_owned(), |(entry, _)| entry);
        let entry = cursor::closed(&entry);
        let Shell { session, desk } = &mut *shell;
        if is_complete(&entry) { desk.ledger.recounts(session, &entry) } else { Vec::new() }
    }
}

impl Advisor for ShellAdvisor {
    fn complete(&mut self, entry: &str, cursor: usize) -> (usize, Vec<Pair>) {
        let (start, mut candidates) = self.candidates(&entry[..cursor]);
        candidates.retain(|candidate| candidate.starts_with(&entry[start..cursor]));
        candidates.sort_unstable();
        candidates.dedup();
        (
            start,
            candidates.into_iter().map(|text| Pair { display: printable(&text).into(), replacement: text }).collect(),
        )
    }

    fn typed(&mut self, entry: &str, cursor: usize) {
        if entry.is_empty() {
            self.answers.clear();
        }
        if self.shell.borrow().desk.link.is_none() {
            return;
        }
        let mut typing = Typing::default();
        if (1..=MAX_ADVISED).contains(&entry.len()) {
            (typing.signature, typing.summary) = self.signature(&entry[..cursor]).unzip();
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
