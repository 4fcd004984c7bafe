//! The line editor: rustyline, taught Scala's brackets, indentation and completion.

mod highlight;
mod history;
mod indent;

use std::borrow::Cow;
use std::cell::Cell;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use rustyline::completion::{Completer, Pair};
use rustyline::config::{BellStyle, ColorMode, CompletionType, Config};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter, HistoryHinter};
use rustyline::history::FileHistory;
use rustyline::validate::Validator;
use rustyline::{
    Cmd, ConditionalEventHandler, Context, Event, EventContext, EventHandler, KeyCode, KeyEvent, Modifiers,
};

pub use self::highlight::highlight;
use super::entry::wants_more;
use super::input::{Reading, Reply};
use super::printer::Printer;
use super::theme::{self, paint};
use crate::diagnostic::Severity;

const HISTORY_ENTRIES: usize = 2000;

/// What the editor asks of the shell as the user types.
pub trait Advisor {
    /// Where the word at the cursor starts, and what it could become.
    fn complete(&self, entry: &str, cursor: usize) -> (usize, Vec<Pair>);
    /// The entry has changed.
    fn typed(&self, entry: &str, cursor: usize);
}

pub struct Editor {
    editor: rustyline::Editor<Helper, FileHistory>,
    keys: Arc<Mutex<Keys>>,
    history: Option<PathBuf>,
    printer: Arc<Printer>,
}

/// What the key handler and the helper tell each other.
#[derive(Default)]
struct Keys {
    reading: Reading,
    /// The key that ended a read in `Reading::Key`.
    pressed: Option<KeyEvent>,
    /// A closing bracket with the indentation that it should have, and where that starts.
    closing: Option<(usize, String)>,
}

impl Editor {
    pub fn new(advisor: Box<dyn Advisor>, printer: Arc<Printer>) -> rustyline::Result<Editor> {
        let config = Config::builder()
            .max_history_size(HISTORY_ENTRIES)?
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true)
            .completion_prompt_limit(200)
            .bell_style(BellStyle::None)
            // The theme heeds NO_COLOR itself, and keeps the styles that are not colours.
            .color_mode(ColorMode::Forced)
            .build();
        let keys = Arc::<Mutex<Keys>>::default();
        let mut editor = rustyline::Editor::with_config(config)?;
        editor.set_helper(Some(Helper { advisor, keys: keys.clone(), invitation: "", finished: Cell::new(false) }));
        editor.bind_sequence(Event::Any, EventHandler::Conditional(Box::new(Handler(keys.clone()))));
        let mut editor = Editor { editor, keys, history: None, printer };
        editor.keep_history(|editor| {
            let file = editor.history.insert(history::file()?);
            editor.editor.load_history(file)
        });
        Ok(editor)
    }

    /// `invitation` is shown, faint, until something is typed.
    pub fn read(&mut self, prompt: &str, reading: Reading, invitation: &'static str) -> rustyline::Result<Reply> {
        *self.keys.lock() = Keys { reading, ..Keys::default() };
        if let Some(helper) = self.editor.helper_mut() {
            helper.invitation = invitation;
        }
        let style = if reading == Reading::Key { theme::PLAIN } else { theme::HEADING };
        let text = match self.editor.readline(&(prompt, paint(prompt, style))) {
            Ok(text) => text,
            Err(ReadlineError::Interrupted) => return Ok(Reply::Interrupted),
            Err(ReadlineError::Eof) => return Ok(Reply::End),
            Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::InvalidData => {
                self.printer.remark(Severity::Error, "the terminal sent text that is not UTF-8");
                return Ok(Reply::Interrupted);
            }
            Err(error) => return Err(error),
        };
        if reading == Reading::Code && !text.trim().is_empty() {
            // Written before the entry runs, so that it survives whatever the entry does.
            self.editor.add_history_entry(text.trim_end())?;
            self.keep_history(|editor| {
                editor.history.as_ref().map_or(Ok(()), |file| editor.editor.append_history(file))
            });
        }
        Ok(Reply::Text(match self.keys.lock().pressed {
            Some(KeyEvent(KeyCode::Char(c), _)) => c.to_string(),
            Some(KeyEvent(KeyCode::Left | KeyCode::Up | KeyCode::Backspace, _)) => "b".to_owned(),
            Some(KeyEvent(KeyCode::Esc, _)) => "q".to_owned(),
            _ => indent::without_margin(&text),
        }))
    }

    /// The shell works without a history file, so a failure is said once and the file is then left alone.
    fn keep_history(&mut self, step: impl FnOnce(&mut Editor) -> rustyline::Result<()>) {
        if let Err(error) = step(self) {
            let place = self.history.take().map(|file| format!(" in {}", file.display())).unwrap_or_default();
            self.printer.remark(Severity::Warning, format!("history will not be kept{place}: {error}"));
        }
    }
}

struct Handler(Arc<Mutex<Keys>>);

impl ConditionalEventHandler for Handler {
    fn handle(&self, event: &Event, _: rustyline::RepeatCount, _: bool, context: &EventContext) -> Option<Cmd> {
        let key = *event.get(0)?;
        let mut keys = self.0.lock();
        let (entry, before) = (context.line(), &context.line()[..context.pos()]);
        let enter =
            matches!(key, KeyEvent(KeyCode::Enter, Modifiers::NONE) | KeyEvent(KeyCode::Char('J'), Modifiers::CTRL));
        match (keys.reading, key) {
            (Reading::Key, KeyEvent(code, Modifiers::NONE)) if code != KeyCode::BracketedPasteStart => {
                keys.pressed = Some(key);
                Some(Cmd::AcceptLine)
            }
            (Reading::Paste, _) if enter => Some(Cmd::Newline),
            (Reading::Paste, KeyEvent(KeyCode::Char('D'), Modifiers::CTRL)) => Some(Cmd::AcceptLine),
            (Reading::Code, _) if (enter && wants_more(entry)) || key == KeyEvent(KeyCode::Enter, Modifiers::ALT) => {
                Some(Cmd::Insert(1, indent::new_line(before)))
            }
            (Reading::Code, KeyEvent(KeyCode::Char(bracket @ (')' | ']' | '}')), Modifiers::NONE)) => {
                // Completion is the one command of rustyline's that replaces text and leaves the cursor after it.
                let (start, indentation) = indent::before_closing(before)?;
                keys.closing = Some((start, format!("{indentation}{bracket}")));
                Some(Cmd::Complete)
            }
            _ => None,
        }
    }
}

struct Helper {
    advisor: Box<dyn Advisor>,
    keys: Arc<Mutex<Keys>>,
    invitation: &'static str,
    /// Whether the entry is being drawn for the last time.
    finished: Cell<bool>,
}

impl Helper {
    fn reading(&self) -> Reading {
        self.keys.lock().reading
    }
}

impl rustyline::Helper for Helper {}

impl Validator for Helper {}

impl Completer for Helper {
    type Candidate = Pair;

    fn complete(&self, entry: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        let only = |start, text: String| (start, vec![Pair { display: text.clone(), replacement: text }]);
        let closing = self.keys.lock().closing.take();
        let starts_line = entry[..cursor].rsplit_once('\n').is_some_and(|(_, line)| line.trim().is_empty());
        Ok(match closing {
            Some((start, text)) => only(start, text),
            None if starts_line || self.reading() != Reading::Code => only(cursor, "  ".to_owned()),
            None => self.advisor.complete(entry, cursor),
        })
    }
}

enum Suggestion {
    /// The rest of an earlier entry, of which the first line is shown.
    History(String),
    Invitation(&'static str),
}

impl Hint for Suggestion {
    fn display(&self) -> &str {
        match self {
            Suggestion::History(rest) => rest.split(char::is_control).next().unwrap_or_default(),
            Suggestion::Invitation(text) => text,
        }
    }

    fn completion(&self) -> Option<&str> {
        match self {
            Suggestion::History(rest) => Some(rest),
            Suggestion::Invitation(_) => None,
        }
    }
}

impl Hinter for Helper {
    type Hint = Suggestion;

    fn hint(&self, entry: &str, cursor: usize, context: &Context) -> Option<Suggestion> {
        let code = self.reading() == Reading::Code;
        if code {
            self.advisor.typed(entry, cursor);
        }
        if entry.is_empty() {
            return Some(Suggestion::Invitation(self.invitation));
        }
        HistoryHinter::new().hint(entry, cursor, context).filter(|_| code).map(Suggestion::History)
    }
}

impl Highlighter for Helper {
    fn highlight<'l>(&self, entry: &'l str, cursor: usize) -> Cow<'l, str> {
        match self.reading() {
            Reading::Code | Reading::Paste => highlight(entry, (!self.finished.get()).then_some(cursor)).into(),
            Reading::Line | Reading::Key => super::text::printable(entry),
        }
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        paint(hint, theme::FAINT).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        self.finished.set(kind == CmdKind::ForcedRefresh);
        true
    }
}
