//! `:plan`, and the warning in the pane before an entry adds again.

use std::collections::BTreeSet;

use super::subjects::{accumulator_of, rdd_of};
use super::{Complaint, answer_with};
use crate::engine::Partitioner;
use crate::ledger::forecast::{Live, Placement, Plan, Setting};
use crate::runtime::{Value, View};
use crate::session::{Outcome, Session};
use crate::shell::Desk;
use crate::shell::journal::words;
use crate::syntax::Reader;
use crate::syntax::ast::{ClassKind, Stmt, StmtKind};

pub fn command(desk: &mut Desk, session: &mut Session, expression: &str) -> Result<Outcome, Complaint> {
    session.type_of(expression)?;
    let plan = with_plan(desk, session, expression, |plan| plan.describe());
    answer_with(desk, &plan.ok_or(Complaint::Misuse)?)
}

/// The accumulators that an entry would add to again. Nothing is run.
pub fn recounts(desk: &mut Desk, session: &Session, entry: &str) -> Vec<String> {
    with_plan(desk, session, entry, |plan| plan.recounts()).unwrap_or_default()
}

fn with_plan<T>(desk: &mut Desk, session: &Session, entry: &str, read: impl FnOnce(&Plan) -> T) -> Option<T> {
    let Desk { definitions, journal, ledger, .. } = desk;
    journal.news(session.sources()).iter().for_each(|(base, code)| definitions.learn(code, *base));
    // This runs at each key, so it looks only at the variables that the entry could reach.
    let names: BTreeSet<_> = words(entry).chain(definitions.mentioned.iter().map(String::as_str)).collect();
    let variable = |name: &str| Some((name.to_owned(), live(&session.variable(name)?)));
    let variables: Vec<_> = names.into_iter().filter_map(variable).collect();
    let entry = Reader::default().read(entry, 0, &|_| false).ok()?;
    let engine = session.engine();
    let placement = |id| match engine.rdd(id)?.partitioner.as_ref()? {
        Partitioner::Hash(_) => Some(Placement::Hashed),
        _ => Some(Placement::Other),
    };
    let parallelism = engine.default_parallelism();
    ledger.report(|reporter| {
        let earlier = &definitions.statements;
        let setting = Setting { reporter, variables: &variables, earlier, placement: &placement, parallelism };
        Some(read(&Plan::new(&setting, &entry.statements)))
    })
}

/// The functions and classes that the session has defined, which a plan follows calls into.
#[derive(Default)]
pub struct Definitions {
    statements: Vec<Stmt>,
    /// The words in them.
    mentioned: BTreeSet<String>,
}

impl Definitions {
    /// Takes in a statement that has run.
    fn learn(&mut self, code: &str, base: u32) {
        let program = Reader::default().read(code, base, &|_| false);
        for statement in program.into_iter().flat_map(|program| program.statements) {
            if is_stateless(&statement) {
                self.mentioned.extend(words(code).map(str::to_owned));
                self.statements.push(statement);
            } else if let StmtKind::Val(val) = &statement.kind {
                for name in val.pattern.names().into_iter().filter(|name| self.mentioned.contains(*name)) {
                    self.statements
                        .retain(|earlier| !matches!(&earlier.kind, StmtKind::Def(def) if def.name.text == name));
                }
            }
        }
    }
}

/// An object with values of its own has made them already, and following it would make them again.
fn is_stateless(statement: &Stmt) -> bool {
    match &statement.kind {
        StmtKind::Class(class) => class.kind != ClassKind::Object || class.body.iter().all(is_stateless),
        kind => matches!(kind, StmtKind::Def(_)),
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
