//! The `:` commands, each declared once in [`COMMANDS`].

mod faults;
mod help;
mod plan;
mod subjects;
mod why;

pub use self::help::topics as help_topics;
pub use self::plan::{Definitions, recounts};
pub use self::subjects::rdd_of;
use super::remote::Errand;
use super::replay::Moment;
use super::script::{self, Script};
use super::{Desk, export, write_file};
use crate::diagnostic::{Diagnostic, Severity};
use crate::session::{Command, Effect, Mode, Outcome, Session};
use crate::words::is_among;

/// A file that loads itself is stopped at this depth.
const MAX_LOADS: usize = 32;
const HISTORY_SHOWN: usize = 20;

/// What a command leaves for the prompt, which has the keyboard.
pub enum Request {
    Paste,
    Replay(Vec<Moment>),
}

pub struct Description {
    pub name: &'static str,
    /// The argument, in brackets if it may be left out.
    pub argument: &'static str,
    /// A few words, for a small screen.
    gist: &'static str,
    pub summary: &'static str,
    action: Action,
}

type Action = fn(&mut Desk, &mut Session, &str) -> Result<Outcome, Complaint>;

const fn command(
    name: &'static str,
    argument: &'static str,
    [gist, summary]: [&'static str; 2],
    action: Action,
) -> Description {
    Description { name, argument, gist, summary, action }
}

const COMMANDS: &[Description] = &[
    command(
        "help",
        "[NAME]",
        ["explain a command or a method", "List the commands, or explain a method, a type or a command"],
        help::command,
    ),
    command("quit", "", ["leave", "Leave, as Ctrl-D does"], |_, _, _| Ok(Outcome::Exit(0))),
    command("load", "FILE", ["run a file", "Run a file, showing its results"], load),
    command("paste", "[FILE]", ["take many lines at once", "Take lines until Ctrl-D as one entry"], paste),
    command("type", "EXPR", ["show an expression's type", "Show an expression's type, without running it"], type_of),
    command("history", "[COUNT]", ["show the last entries", "Show the last entries"], history),
    command("save", "FILE", ["write a script of this run", "Write what has run as a script"], save),
    command("reset", "", ["forget everything", "Forget every definition, RDD and accumulator"], reset),
    command("show", "[RDD]", ["pin the pane to an RDD", "Pin the pane to an RDD, or let it follow again"], show),
    command("step", "", ["replay the last job", "Replay the last job, one key at a time"], step),
    command("export", "FILE", ["draw the lineage in a file", "Write the lineage as .svg, .dot or .mmd"], export),
    command(
        "why",
        "[ACC]",
        ["explain an accumulator", "List each attempt that added to an accumulator, and what became of its share"],
        why::command,
    ),
    command(
        "plan",
        "EXPR",
        [
            "say what an action would do",
            "Say which stages would run and what would be counted again, without running anything",
        ],
        plan::command,
    ),
    command(
        "fail",
        "RDD P [after N]",
        ["make a task fail once", "Make the next attempt at partition P die after N records, and be retried"],
        faults::fail,
    ),
    command(
        "slow",
        "RDD P",
        ["make a task straggle", "Make the next attempt at partition P lose to a speculative twin"],
        faults::slow,
    ),
    command("evict", "RDD [P]", ["drop cached partitions", "Drop cached partitions"], faults::evict),
    command(
        "lose",
        "E",
        ["kill an executor", "Kill executor E, with its cache blocks and its shuffle output"],
        faults::lose,
    ),
    command(
        "order",
        "partition|reverse|random [SEED]",
        ["choose the order of merging", "Choose the order in which the results of tasks are merged"],
        faults::order,
    ),
];

/// Those that `:save` writes.
const SAVED: &str = "why plan fail slow evict lose order";

/// spark-shell's commands that have no meaning here.
const LACKING: &str =
    "completions cp edit h? implicits imports javap kind line power replay require settings sh silent warnings";

/// Why a command did nothing.
pub enum Complaint {
    Errors(Vec<Diagnostic>),
    /// Its argument does not have the right form.
    Misuse,
}

impl Complaint {
    fn new(message: impl Into<String>, hint: impl Into<String>) -> Complaint {
        vec![Diagnostic::new(Severity::Error, message).with_hint(hint)].into()
    }
}

impl From<String> for Complaint {
    fn from(message: String) -> Complaint {
        vec![Diagnostic::new(Severity::Error, message)].into()
    }
}

impl From<Vec<Diagnostic>> for Complaint {
    fn from(errors: Vec<Diagnostic>) -> Complaint {
        Complaint::Errors(errors)
    }
}

impl Description {
    pub fn usage(&self) -> String {
        format!(":{} {}", self.name, self.argument).trim_end().to_owned()
    }
}

pub fn all() -> impl Iterator<Item = &'static Description> {
    COMMANDS.iter()
}

/// The command meant. As in spark-shell, the start of a name will do where only one fits.
pub fn identify(command: &Command) -> Result<&'static Description, Diagnostic> {
    let Command { name, argument, span } = *command;
    let fitting: Vec<_> = all().filter(|known| known.name.starts_with(name)).collect();
    let found = match fitting[..] {
        _ if is_among(LACKING, name) => {
            let error = Diagnostic::error(span, format!("sprk does not support spark-shell's `:{name}`"));
            return Err(error.with_hint(":help lists the commands"));
        }
        [only] => only,
        [] => {
            let error = Diagnostic::error(span, format!("there is no command `:{name}`"));
            return Err(error.with_suggestion(name, all().map(|known| known.name)).with_hint(":help lists them"));
        }
        _ => {
            let names: Vec<_> = fitting.iter().map(|known| format!(":{}", known.name)).collect();
            return Err(Diagnostic::error(span, format!("`:{name}` could be {}", names.join(" or "))));
        }
    };
    let problem = match (found.argument.chars().next(), argument.is_empty()) {
        (None, false) => "takes no argument",
        (Some(first), true) if first != '[' => "needs an argument",
        _ => return Ok(found),
    };
    Err(Diagnostic::error(span, format!("`:{}` {problem}", found.name)).with_hint(format!("usage: {}", found.usage())))
}

/// What a command would do to the names that are defined, if it is one that can run.
pub fn effect_of(command: &Command) -> Result<Effect, Diagnostic> {
    Ok(match identify(command)?.name {
        "load" | "paste" if names_a_file(command.argument) => Effect::Defines,
        _ => Effect::None,
    })
}

/// spark-shell's `:paste -raw` means no more here than `:paste`.
fn names_a_file(argument: &str) -> bool {
    !argument.is_empty() && argument != "-raw"
}

pub fn run(desk: &mut Desk, session: &mut Session, command: &Command) -> Outcome {
    let done =
        identify(command).map_err(|error| vec![error]).and_then(|found| carry_out(found, desk, session, command));
    done.unwrap_or_else(|errors| {
        for error in errors {
            // In a file, the place says which command it was.
            let typed =
                session.sources().location(command.span).is_none_or(|place| place.name == crate::source::CONSOLE);
            let error = if typed || error.span().is_some() { error } else { error.with_label(command.span, "") };
            desk.printer.report(&error, session.sources());
        }
        Outcome::Failed
    })
}

fn carry_out(
    found: &Description,
    desk: &mut Desk,
    session: &mut Session,
    command: &Command,
) -> Result<Outcome, Vec<Diagnostic>> {
    let outcome = (found.action)(desk, session, command.argument).map_err(|complaint| match complaint {
        Complaint::Errors(errors) => errors,
        Complaint::Misuse => {
            let error =
                Diagnostic::new(Severity::Error, format!("`:{}` cannot take `{}`", found.name, command.argument));
            vec![error.with_hint(format!("usage: {}", found.usage()))]
        }
    })?;
    if is_among(SAVED, found.name) {
        desk.journal.record_command(command.span);
    }
    Ok(outcome)
}

fn answer_with(desk: &Desk, answer: &str) -> Result<Outcome, Complaint> {
    if !answer.is_empty() {
        desk.printer.line(answer.trim_end());
    }
    Ok(Outcome::Done)
}

fn load(desk: &mut Desk, session: &mut Session, file: &str) -> Result<Outcome, Complaint> {
    if desk.modes.len() > MAX_LOADS {
        return Err(format!("files are loaded more than {MAX_LOADS} deep: does {file} load itself?").into());
    }
    let echo = desk.modes.last().is_some_and(|mode| mode.echo);
    Ok(desk.run(session, &Script::read(&script::path(file))?, &Mode { echo, ..Mode::default() }))
}

fn paste(desk: &mut Desk, session: &mut Session, file: &str) -> Result<Outcome, Complaint> {
    if names_a_file(file) {
        return load(desk, session, file);
    }
    // A file is read whole in any case.
    if desk.is_typed() {
        desk.request = Some(Request::Paste);
    }
    Ok(Outcome::Done)
}

fn type_of(desk: &mut Desk, session: &mut Session, expression: &str) -> Result<Outcome, Complaint> {
    if desk.remote.is_some() {
        return Ok(Errand::type_of(desk, session, expression));
    }
    answer_with(desk, &session.type_of(expression)?)
}

fn history(desk: &mut Desk, _: &mut Session, count: &str) -> Result<Outcome, Complaint> {
    let count = if count.is_empty() { Ok(HISTORY_SHOWN) } else { count.parse() };
    let count = count.map_err(|_| "`:history` takes a number of entries".to_owned())?;
    for (index, entry) in desk.history.iter().enumerate().skip(desk.history.len().saturating_sub(count)) {
        desk.printer.line(&format!("{:4}  {}", index + 1, desk.printer.code(entry).replace('\n', "\n      ")));
    }
    Ok(Outcome::Done)
}

fn save(desk: &mut Desk, session: &mut Session, file: &str) -> Result<Outcome, Complaint> {
    let file = script::path(file);
    write_file(&file, &desk.journal.script(session.sources()))?;
    answer_with(desk, &format!("Saved to {}", file.display()))
}

fn reset(desk: &mut Desk, _: &mut Session, _: &str) -> Result<Outcome, Complaint> {
    if !desk.is_typed() {
        return Err("`:reset` works only at the prompt".to_owned().into());
    }
    desk.wants_reset = true;
    answer_with(desk, "Everything is forgotten.")
}

fn show(desk: &mut Desk, session: &mut Session, expression: &str) -> Result<Outcome, Complaint> {
    let rdd = match &desk.remote {
        _ if expression.is_empty() => None,
        Some(remote) => {
            let known = remote.rdd(expression).filter(|id| desk.ledger.shared().lock().lineage.get(*id).is_some());
            Some(
                known
                    .ok_or_else(|| format!("`{expression}` is not the variable or id of an RDD that a job has used"))?,
            )
        }
        None => Some(subjects::rdd(session, expression)?.id),
    };
    desk.monitor.pin(rdd);
    match desk.link {
        Some(_) => Ok(Outcome::Done),
        None => answer_with(desk, &desk.monitor.as_text(session)),
    }
}

fn step(desk: &mut Desk, _: &mut Session, _: &str) -> Result<Outcome, Complaint> {
    let moments = desk.recorder.moments(&desk.monitor, desk.remote.is_none());
    let moments = moments.ok_or_else(|| "no job has run yet: call an action first".to_owned())?;
    if desk.is_typed() {
        desk.request = Some(Request::Replay(moments));
    } else {
        moments.iter().for_each(|moment| desk.printer.line(&moment.caption));
    }
    Ok(Outcome::Done)
}

fn export(desk: &mut Desk, _: &mut Session, file: &str) -> Result<Outcome, Complaint> {
    let file = script::path(file);
    let write = export::writer(&file).ok_or_else(|| format!("the file's name must end in {}", export::EXTENSIONS))?;
    let graph = desk.monitor.graph().ok_or_else(|| "there is no RDD to export yet".to_owned())?;
    write_file(&file, &write(&graph))?;
    answer_with(desk, &format!("Wrote {}", file.display()))
}
