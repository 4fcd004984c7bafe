//! `:plan`, and the warning in the pane before an entry adds again.

use std::collections::BTreeSet;

use super::subjects::{accumulator_of, rdd_of};
use super::{Complaint, answer_with};
use crate::engine::Partitioner;
use crate::ledger::Ledger;
use crate::ledger::forecast::{Live, Placement, Plan, Setting};
use crate::runtime::{Value, View};
use crate::session::{Outcome, Session};
use crate::shell::Desk;
use crate::source::Sources;
use crate::syntax::Reader;
use crate::syntax::ast::{ClassKind, Stmt, StmtKind};

pub fn command(desk: &mut Desk, session: &mut Session, expression: &str) -> Result<Outcome, Complaint> {
    session.type_of(expression)?;
    let plan = desk.planner.with_plan(&desk.ledger, session, expression, |plan| plan.describe());
    answer_with(desk, &plan.ok_or(Complaint::Misuse)?)
}

/// Keeps the functions and classes of earlier inputs, which a plan follows calls into.
#[derive(Default)]
pub struct Planner {
    statements: Vec<Stmt>,
    /// The words in them.
    mentioned: BTreeSet<String>,
    inputs_read: usize,
}

impl Planner {
    /// The accumulators that an entry would add to again. Nothing is run.
    pub fn recounts(&mut self, ledger: &Ledger, session: &Session, entry: &str) -> Vec<String> {
        self.with_plan(ledger, session, entry, |plan| plan.recounts()).unwrap_or_default()
    }

    fn with_plan<T>(
        &mut self,
        ledger: &Ledger,
        session: &Session,
        entry: &str,
        read: impl FnOnce(&Plan) -> T,
    ) -> Option<T> {
        self.catch_up(session.sources());
        // This runs at each key, so it looks only at the variables that the entry could reach.
        let names: BTreeSet<_> = words(entry).chain(self.mentioned.iter().map(String::as_str)).collect();
        let variable = |name: &str| Some((name.to_owned(), live(&session.variable(name)?)));
        let variables: Vec<_> = names.into_iter().filter_map(variable).collect();
        let entry = Reader::default().read(entry, 0, &|_| false).ok()?;
        let engine = session.engine();
        let placement = |id| match engine.rdd(id)?.partitioner.as_ref()? {
            Partitioner::Hash(_) => Some(Placement::Hashed),
            _ => Some(Placement::Other),
        };
        let book = ledger.shared();
        let setting = Setting {
            book: &book.lock(),
            sources: session.sources(),
            variables: &variables,
            earlier: &self.statements,
            placement: &placement,
            parallelism: engine.default_parallelism(),
        };
        Some(read(&Plan::new(&setting, &entry.statements)))
    }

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

fn live(value: &Value) -> Live {
    match (rdd_of(value), accumulator_of(value), value.view()) {
        (Some(id), ..) => Live::Rdd(id),
        (_, Some(id), _) => Live::Accumulator(id),
        (.., View::Int(number)) => Live::Int(number.into()),
        _ => Live::Other,
    }
}
