//! `:why`, `:plan`, and the commands that inject faults.

use std::collections::BTreeSet;
use std::str::FromStr;
use std::sync::Arc;

use super::Ledger;
use super::forecast::{Live, Placement, Plan, Setting};
use super::wording::count;
use crate::diagnostic::{Diagnostic, Severity};
use crate::engine::{self, MergeOrder, Partitioner, accumulator};
use crate::events::{AccumulatorId, RddId};
use crate::runtime::{Value, View};
use crate::session::{Command, Session};
use crate::source::Sources;
use crate::syntax::Reader;
use crate::syntax::ast::{ClassKind, Stmt, StmtKind};

/// What a command prints, or why it could not be carried out.
type Answer<T = String> = Result<T, Vec<Diagnostic>>;

pub struct Description {
    pub name: &'static str,
    pub argument: &'static str,
    pub summary: &'static str,
    run: fn(&mut Ledger, &mut Session, &str) -> Answer<Option<String>>,
}

/// Each gives `None` for arguments that do not have its form.
pub const COMMANDS: [Description; 7] = [
    Description {
        name: "why",
        argument: "[ACC]",
        summary: "List each attempt that added to an accumulator, and what became of its share",
        run: why,
    },
    Description {
        name: "plan",
        argument: "EXPR",
        summary: "Say which stages would run and what would be counted again, without running anything",
        run: plan,
    },
    Description {
        name: "fail",
        argument: "RDD P [after N]",
        summary: "Make the next attempt at partition P die after N records, and be retried",
        run: fail,
    },
    Description {
        name: "slow",
        argument: "RDD P",
        summary: "Make the next attempt at partition P lose to a speculative twin",
        run: slow,
    },
    Description { name: "evict", argument: "RDD [P]", summary: "Drop cached partitions", run: evict },
    Description {
        name: "lose",
        argument: "E",
        summary: "Kill executor E, with its cache blocks and its shuffle output",
        run: lose,
    },
    Description {
        name: "order",
        argument: "partition|reverse|random [SEED]",
        summary: "Choose the order in which the results of tasks are merged",
        run: order,
    },
];

/// The functions and classes of earlier inputs, which a plan follows calls into.
#[derive(Default)]
pub struct Definitions {
    statements: Vec<Stmt>,
    /// The words in them.
    mentioned: BTreeSet<String>,
    inputs_read: usize,
}

impl Definitions {
    fn catch_up(&mut self, sources: &Sources) {
        for (base, text) in sources.inputs().skip(self.inputs_read) {
            self.inputs_read += 1;
            let program = Reader::default().read(text, base, &|_| false);
            for statement in program.into_iter().flat_map(|program| program.statements).filter(is_stateless) {
                self.mentioned.extend(words(sources.text(statement.span).unwrap_or_default()).map(str::to_owned));
                self.statements.push(statement);
            }
        }
    }
}

/// Everything in the code that could be a name.
fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').chain(code.split('`').skip(1).step_by(2))
}

/// An object with values of its own has made them already, and following it would make them again.
fn is_stateless(statement: &Stmt) -> bool {
    match &statement.kind {
        StmtKind::Class(class) => class.kind != ClassKind::Object || class.body.iter().all(is_stateless),
        kind => matches!(kind, StmtKind::Def(_)),
    }
}

impl Ledger {
    /// `None` if the command is not one of [`COMMANDS`].
    pub fn command(&mut self, session: &mut Session, command: &Command) -> Option<Answer> {
        let Description { name, argument, run, .. } = COMMANDS.iter().find(|known| known.name == command.name)?;
        let misuse =
            || error(format!("`:{name}` cannot take `{}`", command.argument), format!("usage: :{name} {argument}"));
        Some(run(self, session, command.argument).and_then(|answer| answer.ok_or_else(misuse)))
    }

    /// The accumulators that an entry would add to again. Nothing is run.
    pub fn recounts(&mut self, session: &mut Session, entry: &str) -> Vec<String> {
        self.with_plan(session, entry, |plan| plan.recounts()).unwrap_or_default()
    }

    fn with_plan<T>(&mut self, session: &mut Session, entry: &str, read: impl FnOnce(&Plan) -> T) -> Option<T> {
        self.definitions.catch_up(session.sources());
        // This runs at each key, so it looks only at the variables that the entry could reach.
        let names: BTreeSet<_> = words(entry).chain(self.definitions.mentioned.iter().map(String::as_str)).collect();
        let variable = |name: &str| Some((name.to_owned(), live(&session.variable(name)?)));
        let variables: Vec<_> = names.into_iter().filter_map(variable).collect();
        let entry = Reader::default().read(entry, 0, &|_| false).ok()?;
        let engine = session.engine();
        let placement = |id| match engine.rdd(id)?.partitioner.as_ref()? {
            Partitioner::Hash(_) => Some(Placement::Hashed),
            _ => Some(Placement::Other),
        };
        let setting = Setting {
            book: &self.keeper.book.lock(),
            sources: session.sources(),
            variables: &variables,
            earlier: &self.definitions.statements,
            placement: &placement,
            parallelism: engine.default_parallelism(),
        };
        Some(read(&Plan::new(&setting, &entry.statements)))
    }
}

fn live(value: &Value) -> Live {
    match (rdd_of(value), accumulator_of(value), value.view()) {
        (Some(id), ..) => Live::Rdd(id),
        (_, Some(id), _) => Live::Accumulator(id),
        (.., View::Int(number)) => Live::Int(number.into()),
        _ => Live::Other,
    }
}

pub fn rdd_of(value: &Value) -> Option<RddId> {
    value.as_native::<Arc<engine::Rdd>>().map(|rdd| rdd.id)
}

fn accumulator_of(value: &Value) -> Option<AccumulatorId> {
    accumulator::registration(value).map(|registration| registration.id)
}

/// The RDD that a command's argument means: an expression, or an id.
pub fn rdd_named(session: &mut Session, expression: &str) -> Answer<RddId> {
    rdd(session, expression).map(|rdd| rdd.id)
}

fn rdd(session: &mut Session, expression: &str) -> Answer<Arc<engine::Rdd>> {
    let found = match expression.parse() {
        Ok(id) => session.engine().rdd(id),
        Err(_) => session.evaluate(expression)?.as_native::<Arc<engine::Rdd>>().cloned(),
    };
    found.ok_or_else(|| error(format!("`{expression}` is not an RDD"), "give the variable that holds one, or its id"))
}

fn error(message: String, hint: impl Into<String>) -> Vec<Diagnostic> {
    vec![Diagnostic::new(Severity::Error, message).with_hint(hint)]
}

fn why(ledger: &mut Ledger, session: &mut Session, argument: &str) -> Answer<Option<String>> {
    let held = session.variable(argument).as_ref().and_then(accumulator_of);
    let name = argument.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(argument);
    // A field, such as `metrics.seen`.
    let is_path = argument.contains('.') && argument.chars().all(|c| c.is_alphanumeric() || "._".contains(c));
    let is_named = ledger.keeper.book.lock().find(name).is_some();
    let held = held.or_else(|| accumulator_of(&(is_path && !is_named).then(|| session.evaluate(argument))?.ok()?));
    ledger.keeper.report(|reporter| {
        let accounts = &reporter.book.accounts;
        let found = held.and_then(|id| accounts.get(&id)).or_else(|| reporter.book.find(name));
        match found {
            Some(account) => Ok(Some(reporter.why(account))),
            None if accounts.is_empty() => {
                Err(error("there are no accumulators yet".into(), "make one with sc.longAccumulator(\"name\")"))
            }
            None if argument.is_empty() => {
                Ok(Some(accounts.values().map(|account| reporter.why(account)).collect::<Vec<_>>().join("\n\n")))
            }
            None => {
                let missing = Diagnostic::new(Severity::Error, format!("there is no accumulator `{argument}`"));
                let missing = missing.with_suggestion(name, accounts.values().filter_map(|it| it.name.as_deref()));
                Err(vec![missing.with_hint("give its variable, its name or its id")])
            }
        }
    })
}

fn plan(ledger: &mut Ledger, session: &mut Session, argument: &str) -> Answer<Option<String>> {
    session.type_of(argument)?;
    Ok(ledger.with_plan(session, argument, |plan| plan.describe()))
}

/// Splits off a last word that is a number.
fn last_number<N: FromStr>(text: &str) -> Option<(&str, N)> {
    let (before, word) = text.rsplit_once(char::is_whitespace)?;
    Some((before.trim_end(), word.parse().ok()?))
}

fn partition_of(session: &mut Session, expression: &str, partition: usize) -> Answer<Arc<engine::Rdd>> {
    let rdd = rdd(session, expression)?;
    let unknown = |_| error(format!("the partitions of `{expression}` cannot be listed"), "an action on it says why");
    match rdd.partitions(session.context()).map_err(unknown)? {
        partitions if partition < partitions => Ok(rdd),
        partitions => {
            let hint = format!("it has {}, numbered from 0", count(partitions, "partition"));
            Err(error(format!("`{expression}` has no partition {partition}"), hint))
        }
    }
}

fn fail(_: &mut Ledger, session: &mut Session, argument: &str) -> Answer<Option<String>> {
    let with_count = last_number(argument).and_then(|(before, after)| Some((before.strip_suffix(" after")?, after)));
    let (target, after) = with_count.unwrap_or((argument, 1));
    let Some((expression, partition)) = last_number(target.trim_end()) else { return Ok(None) };
    let rdd = partition_of(session, expression, partition)?;
    session.engine().fail(&rdd, partition, after);
    Ok(Some(String::new()))
}

fn slow(_: &mut Ledger, session: &mut Session, argument: &str) -> Answer<Option<String>> {
    let Some((expression, partition)) = last_number(argument) else { return Ok(None) };
    let rdd = partition_of(session, expression, partition)?;
    session.engine().slow(&rdd, partition);
    Ok(Some(String::new()))
}

fn evict(ledger: &mut Ledger, session: &mut Session, argument: &str) -> Answer<Option<String>> {
    let (expression, partition) = last_number(argument).map_or((argument, None), |(rdd, number)| (rdd, Some(number)));
    let rdd = match partition {
        Some(partition) => partition_of(session, expression, partition)?,
        None => rdd(session, expression)?,
    };
    if session.engine().evict(&rdd, partition) == 0 {
        let what = partition.map_or("no partition".into(), |partition| format!("partition {partition}"));
        let verb = if partition.is_some() { "is not" } else { "is" };
        let note = Diagnostic::new(Severity::Note, format!("{what} of `{expression}` {verb} in the cache"));
        ledger.keeper.speak(|_, _| vec![note]);
    }
    Ok(Some(String::new()))
}

fn lose(_: &mut Ledger, session: &mut Session, argument: &str) -> Answer<Option<String>> {
    let Ok(executor) = argument.parse::<usize>() else { return Ok(None) };
    let executors = session.engine().settings().executors;
    if executor >= executors {
        let hint = format!("they are numbered from 0 to {}; --executors changes how many there are", executors - 1);
        return Err(error(format!("there is no executor {executor}"), hint));
    }
    session.engine().lose(executor);
    Ok(Some(String::new()))
}

fn order(_: &mut Ledger, session: &mut Session, argument: &str) -> Answer<Option<String>> {
    let order = match argument.split_whitespace().collect::<Vec<_>>()[..] {
        ["partition"] => MergeOrder::Partition,
        ["reverse"] => MergeOrder::Reverse,
        ["random"] => MergeOrder::Random(0),
        ["random", seed] if let Ok(seed) = seed.parse() => MergeOrder::Random(seed),
        _ => return Ok(None),
    };
    session.engine().set_merge_order(order);
    Ok(Some(String::new()))
}
