//! Runs inputs on real Spark. The session then runs nothing: it holds the sources, and passes Spark's events on.

use std::collections::HashMap;
use std::io;
use std::sync::atomic::Ordering;

use super::monitor::Subject;
use super::{Desk, Printer, Script, commands};
use crate::diagnostic::{Diagnostic, Severity};
use crate::events::RddId;
use crate::runtime::{Console, Stream, Thrown};
use crate::session::{Command, Effect, Mode, Outcome, Session};
use crate::source::{Sources, Span};
use crate::spark::{Application, Code, Ending, Input, Launch, News, Reply, Request, Speller};

/// The commands that look into the embedded engine, or make it fail.
const EMBEDDED_ONLY: [&str; 6] = ["fail", "slow", "evict", "lose", "order", "plan"];

pub struct Remote {
    launch: Launch,
    /// `None` before the first input, and after Spark has ended.
    application: Option<Application>,
    speller: Speller,
    /// What the variables stand for, as their echoes have shown.
    variables: HashMap<String, Subject>,
}

impl Remote {
    pub fn new(launch: Launch) -> Remote {
        Remote { launch, application: None, speller: Speller::default(), variables: HashMap::new() }
    }

    pub fn master(&self) -> &str {
        &self.launch.master
    }

    /// Starts Spark while the first entry is being typed.
    pub fn warm(&mut self) -> io::Result<()> {
        self.application().map(|application| application.send(&Request::Warm))
    }

    /// The RDD that a variable holds, or that has this id.
    pub fn rdd(&self, name: &str) -> Option<RddId> {
        if let Some(Subject::Rdd(id)) = self.variables.get(name) { Some(*id) } else { name.parse().ok() }
    }

    fn application(&mut self) -> io::Result<&mut Application> {
        let application = self.application.take().map_or_else(|| Application::start(&self.launch), Ok)?;
        Ok(self.application.insert(application))
    }
}

/// Reports the commands of a script that cannot run on real Spark, and says whether there is none.
pub fn suits_real_spark(script: &Script, mode: &Mode, printer: &Printer) -> bool {
    let mut sources = Sources::default();
    let input = Input::new(script.text.clone(), sources.add(&script.name, &script.text));
    refusals(&input, mode).iter().map(|error| printer.report(error, &sources)).count() == 0
}

fn is_compiled_whole(mode: &Mode) -> bool {
    mode.main_args.is_some() && !mode.echo
}

fn refusals(input: &Input, mode: &Mode) -> Vec<Diagnostic> {
    let is_whole = is_compiled_whole(mode);
    let refusal = |index| {
        let command = command(input, index);
        let name = match commands::identify(&command) {
            Ok(found) => found.name,
            Err(error) => return Some(error),
        };
        let hint = if EMBEDDED_ONLY.contains(&name) {
            "it needs sprk's own engine: use a local master, without --spark"
        } else if is_whole && (name == "type" || commands::effect_of(&command) == Ok(Effect::Defines)) {
            "a script is compiled whole there: use it at the prompt, or with --echo"
        } else {
            return None;
        };
        Some(Diagnostic::error(command.span, format!("`:{name}` does not work on real Spark")).with_hint(hint))
    };
    (0..input.commands.len()).filter_map(refusal).collect()
}

fn command(input: &Input, index: usize) -> Command<'_> {
    let range = &input.commands[index];
    Command::new(&input.text[range.clone()], input.span(range))
}

/// One input on its way through Spark.
pub struct Errand<'a> {
    desk: &'a mut Desk,
    session: &'a mut Session,
    input: Input,
    mode: &'a Mode,
}

impl Errand<'_> {
    pub fn run(desk: &mut Desk, session: &mut Session, script: &Script, mode: &Mode) -> Outcome {
        let Some(remote) = &mut desk.remote else { return Outcome::Done };
        session.interrupt().store(false, Ordering::Relaxed);
        let text = remote.speller.modern(&script.text);
        let input = Input::new(text.clone(), session.add_source(&script.name, &text));
        let mut errand = Errand { desk, session, input, mode };
        let refusals = refusals(&errand.input, mode);
        if !refusals.is_empty() {
            return errand.report(refusals, Outcome::Rejected);
        }
        if is_compiled_whole(mode) { errand.run_whole(&script.name) } else { errand.interpret(&script.name) }
    }

    pub fn type_of(desk: &mut Desk, session: &mut Session, text: &str) -> Outcome {
        let input = Input::new(String::new(), 0);
        Errand { desk, session, input, mode: &Mode::default() }.ask(&Request::Type { text })
    }

    /// Ends the application in good order, so that it finishes its own event log.
    pub fn close(desk: &mut Desk, session: &mut Session) {
        if let Some(application) = desk.remote.as_mut().and_then(|remote| remote.application.as_mut()) {
            application.close();
            Errand { desk, session, input: Input::new(String::new(), 0), mode: &Mode::default() }.follow();
        }
    }

    fn run_whole(&mut self, name: &str) -> Outcome {
        let (text, mode) = (self.input.with_callbacks(), self.mode);
        let (arguments, checkpoints) = (mode.main_args.as_deref(), self.input.lacks_checkpoint_folder());
        self.ask(&Request::Script(Code { name, text: &text, arguments, checkpoints, rebinds: false }))
    }

    fn interpret(&mut self, name: &str) -> Outcome {
        let (last, mode) = (self.input.commands.len(), self.mode);
        for index in 0..=last {
            let text = &self.input.part(index);
            let arguments = mode.main_args.as_deref().filter(|_| index == last);
            let code = Code {
                name,
                text,
                arguments,
                checkpoints: self.input.lacks_checkpoint_folder(),
                rebinds: mode.rebinds,
            };
            let mut outcome = if text.trim().is_empty() { Outcome::Done } else { self.ask(&Request::Statements(code)) };
            if outcome == Outcome::Done && index < last {
                outcome = self.command(index);
            }
            if outcome != Outcome::Done {
                return outcome;
            }
        }
        Outcome::Done
    }

    fn command(&mut self, index: usize) -> Outcome {
        let command = command(&self.input, index);
        let variable = self.desk.remote.as_ref().and_then(|remote| remote.variables.get(command.argument));
        let id = variable.and_then(|it| if let Subject::Accumulator(id) = it { Some(id.to_string()) } else { None });
        let argument = id.as_deref().filter(|_| "why".starts_with(command.name)).unwrap_or(command.argument);
        commands::run(self.desk, self.session, &Command { argument, ..command })
    }

    fn ask(&mut self, request: &Request) -> Outcome {
        let Some(remote) = &mut self.desk.remote else { return Outcome::Done };
        match remote.application() {
            Ok(application) => application.send(request),
            Err(error) => return self.report([Diagnostic::new(Severity::Error, error.to_string())], self.loss()),
        }
        self.follow()
    }

    /// Deals with all that Spark says, until the request has ended.
    fn follow(&mut self) -> Outcome {
        let interrupt = self.session.interrupt();
        while let Some(application) = self.application() {
            let outcome = match application.next(&interrupt) {
                News::Reply(reply) => self.hear(reply),
                News::Events => {
                    self.narrate(false);
                    None
                }
                News::Remark(remark) => {
                    self.desk.printer.report(&remark, self.session.sources());
                    None
                }
                News::Interrupt if self.desk.watch.is_attended() => {
                    self.application().iter().for_each(|application| application.send(&Request::Cancel));
                    None
                }
                News::Interrupt => Some(self.abandon(Some(Diagnostic::interrupted()), Outcome::Interrupted)),
                // The code would not be cancelled, and took the JVM with it.
                News::Exit(130) if self.desk.watch.is_attended() => {
                    Some(self.abandon(Some(Diagnostic::interrupted()), Outcome::Interrupted))
                }
                News::Exit(status) => Some(self.abandon(None, Outcome::Exit(status))),
                News::Died(error) => Some(self.abandon(Some(error), self.loss())),
            };
            if let Some(outcome) = outcome {
                return outcome;
            }
        }
        Outcome::Failed
    }

    fn hear(&mut self, reply: Reply) -> Option<Outcome> {
        let printed = match reply {
            Reply::Out(text) => self.desk.printer.write(Stream::Out, &text),
            Reply::Err(text) => self.desk.printer.write(Stream::Err, &text),
            Reply::Finished { start, end, echo } => {
                self.finish(self.input.span(&(start as usize..end as usize)), &echo);
                self.desk.printer.write(Stream::Out, if self.mode.echo { &echo } else { "" })
            }
            Reply::Command(index) if index < self.input.commands.len() => {
                self.narrate(true);
                let outcome = self.command(index);
                if outcome != Outcome::Done {
                    return Some(self.abandon(None, outcome));
                }
                self.application()?.send(&Request::Resume);
                Ok(())
            }
            Reply::Ended(ending) => return Some(self.end(ending)),
            Reply::Command(_) | Reply::Unstarted(_) | Reply::Exiting(()) => Ok(()),
        };
        match printed {
            Err(Thrown::Exit(status)) => Some(self.abandon(None, Outcome::Exit(status as i32))),
            _ => None,
        }
    }

    fn end(&mut self, ending: Ending) -> Outcome {
        self.narrate(true);
        match ending {
            Ending::Done => Outcome::Done,
            Ending::Interrupted => self.report([Diagnostic::interrupted()], Outcome::Interrupted),
            Ending::Rejected(faults) => {
                self.report(faults.iter().map(|fault| self.input.rejection(fault)), Outcome::Rejected)
            }
            Ending::Failed { causes, lines } => self.report([self.input.failure(&causes, &lines)], Outcome::Failed),
        }
    }

    /// Learns from a statement's echo what it has defined.
    fn finish(&mut self, span: Span, echo: &str) {
        let definitions: Vec<_> = echo.lines().filter_map(definition).collect();
        let result = if let [(name, _)] = definitions[..] { Some(name) } else { None };
        self.desk.journal.record(span, result, self.session.sources(), self.mode.rebinds);
        let code = self.session.sources().text(span).unwrap_or_default().to_owned();
        self.session.assume(&code, self.mode);
        let Some(remote) = &mut self.desk.remote else { return };
        for (name, subject) in definitions {
            remote.variables.remove(name);
            remote.variables.extend(subject.map(|subject| (name.to_owned(), subject)));
            subject.into_iter().for_each(|subject| self.desk.monitor.name(subject, name));
        }
    }

    /// The ledger speaks only between jobs, when the values are whole, unless the code has come to a stop.
    fn narrate(&mut self, has_stopped: bool) {
        let engine = self.session.engine().clone();
        let is_idle =
            self.application().is_some_and(|application| application.narrate(&mut |event| engine.emit(event)));
        if is_idle || has_stopped {
            self.desk.ledger.after_statement();
        }
    }

    /// Only a person can make use of a shell whose Spark has gone.
    fn loss(&self) -> Outcome {
        if self.desk.watch.is_attended() { Outcome::Failed } else { Outcome::Exit(Outcome::Failed.status().into()) }
    }

    /// Stops Spark, if it has not stopped.
    fn abandon(&mut self, error: Option<Diagnostic>, outcome: Outcome) -> Outcome {
        self.narrate(true);
        let is_attended = self.desk.watch.is_attended();
        let lost = "Spark has ended, with all that was defined; the next entry starts it again";
        self.report(error.map(|error| if is_attended { error.with_hint(lost) } else { error }), outcome);
        self.desk.remote = self.desk.options.launch.clone().map(Remote::new);
        outcome
    }

    fn application(&mut self) -> Option<&mut Application> {
        self.desk.remote.as_mut()?.application.as_mut()
    }

    fn report(&self, errors: impl IntoIterator<Item = Diagnostic>, outcome: Outcome) -> Outcome {
        errors.into_iter().for_each(|error| self.desk.printer.report(&error, self.session.sources()));
        outcome
    }
}

/// The name in an echo such as `val rows: RDD[Int] = MapPartitionsRDD[1] at map at <console>:1`, and what it stands for.
fn definition(echo: &str) -> Option<(&str, Option<Subject>)> {
    let (name, rest) = echo.strip_prefix("val ").or(echo.strip_prefix("var ")).unwrap_or(echo).split_once(": ")?;
    let (ty, value) = rest.split_once(" =").filter(|_| !name.contains(' '))?;
    let number = |before, after| value.split_once(before)?.1.split_once(after)?.0.parse().ok();
    let rdd = number("RDD[", "]").filter(|_| ty.starts_with("org.apache.spark.rdd.")).map(Subject::Rdd);
    Some((name, rdd.or(number("(id: ", ", name: ").map(Subject::Accumulator))))
}
