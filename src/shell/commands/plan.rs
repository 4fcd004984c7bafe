//! `:plan`, and the warning in the pane before an entry adds again.

use std::collections::{BTreeMap, BTreeSet};

use super::subjects::{accumulator_of, rdd_of};
use super::{Complaint, answer_with};
use crate::engine::Partitioner;
use crate::ledger::forecast::{Definition, Live, Placement, Plan, Setting, changed_names};
use crate::runtime::View;
use crate::session::{Outcome, Session};
use crate::shell::Desk;
use crate::shell::journal::words;
use crate::source::Span;
use crate::syntax::Reader;
use crate::syntax::ast::{Binding, ClassKind, ExprKind, Initial, Stmt, StmtKind};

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
    let names: BTreeSet<_> = words(entry).chain(definitions.mentioned.keys().map(String::as_str)).collect();
    let variable = |name: &str| Some((name.to_owned(), definitions.live(session, name)?));
    let variables: Vec<_> = names.into_iter().filter_map(variable).collect();
    let entry = Reader::default().read(entry, 0, &|_| false).ok()?;
    let engine = session.engine();
    let placement = |id| match engine.rdd(id)?.partitioner.as_ref()? {
        Partitioner::Hash(_) => Some(Placement::Hashed),
        _ => Some(Placement::Other),
    };
    let changed_now: Vec<_> = entry.statements.iter().flat_map(changed_names).collect();
    let has_changed = |code: Span| {
        let is_changed = |name| changed_now.contains(&name) || definitions.changed.get(name) > Some(&code.end);
        // The ledger knows what has become of an accumulator.
        let is_accumulator = |name| session.variable(name).is_some_and(|value| accumulator_of(&value).is_some());
        words(session.sources().text(code).unwrap_or_default()).any(|name| is_changed(name) && !is_accumulator(name))
    };
    let parallelism = engine.application().default_parallelism();
    ledger.report(|reporter| {
        let (earlier, placement, has_changed) = (&definitions.list, &placement, &has_changed);
        let setting = Setting { reporter, variables: &variables, earlier, placement, has_changed, parallelism };
        Some(read(&Plan::new(&setting, &entry.statements)))
    })
}

/// The functions and classes that the session has defined, which a plan follows calls into.
#[derive(Default)]
pub struct Definitions {
    list: Vec<Definition>,
    /// The words in them, each with the positions of those that use its present meaning.
    mentioned: BTreeMap<String, Vec<usize>>,
    /// The names of all statements so far, and whether the latest to define each is in the list.
    followed: BTreeMap<String, bool>,
    /// Where each name, or something that its definition uses, was last changed.
    changed: BTreeMap<String, u32>,
    /// An import from one of the session's own values may bring in any name.
    has_own_imports: bool,
}

impl Definitions {
    /// Takes in a statement that has run.
    fn learn(&mut self, code: &str, base: u32) {
        let program = Reader::default().read(code, base, &|_| false);
        for statement in program.into_iter().flat_map(|program| program.statements) {
            if let StmtKind::Import(import) = &statement.kind {
                self.has_own_imports |= self.followed.contains_key(&import.path[0].text);
            }
            self.note_changes(&statement);
            let is_followed = is_stateless(&statement);
            for name in defined_by(&statement) {
                // A class leaves the object of its name as it is.
                let is_class = matches!(&statement.kind, StmtKind::Class(class) if class.kind != ClassKind::Object);
                let is_followed = is_followed && !(is_class && self.followed.get(name) == Some(&false));
                // A name that is new may be one that a definition in the same input looked ahead to.
                if self.followed.insert(name.into(), is_followed).is_some() {
                    let users = self.mentioned.get_mut(name).map(std::mem::take);
                    users.into_iter().flatten().for_each(|user| self.list[user].outdated.push(name.into()));
                }
            }
            if is_followed {
                for word in words(code).collect::<BTreeSet<_>>() {
                    self.mentioned.entry(word.into()).or_default().push(self.list.len());
                }
                self.list.push(Definition { statement, outdated: Vec::new() });
            }
        }
    }

    fn note_changes(&mut self, statement: &Stmt) {
        // A method may be called at any later time.
        let is_deferred = matches!(statement.kind, StmtKind::Def(_) | StmtKind::Class(_));
        let place = if is_deferred { u32::MAX } else { statement.span.start };
        let mut pending = changed_names(statement);
        while let Some(name) = pending.pop() {
            if self.changed.get(name) < Some(&place) {
                self.changed.insert(name.into(), place);
                let users = self.mentioned.get(name).into_iter().flatten();
                pending.extend(users.flat_map(|user| defined_by(&self.list[*user].statement)));
            }
        }
    }

    /// `None` for a name of the library's, or one that a plan follows.
    fn live(&self, session: &Session, name: &str) -> Option<Live> {
        // Only types could tell which of several methods is called.
        if *self.followed.get(name).unwrap_or(&false) && !session.is_overloaded(name) {
            return None;
        }
        let Some(value) = session.variable(name) else {
            return (self.has_own_imports || session.defines(name)).then_some(Live::Other);
        };
        Some(match (rdd_of(&value), accumulator_of(&value), value.view()) {
            (Some(id), ..) => Live::Rdd(id),
            (_, Some(id), _) => Live::Accumulator(id),
            (.., View::Int(number)) => Live::Int(number.into()),
            _ if session.holds_only_data(name) => Live::Data,
            _ => Live::Other,
        })
    }
}

fn defined_by(statement: &Stmt) -> Vec<&str> {
    match &statement.kind {
        StmtKind::Val(val) => val.pattern.names(),
        StmtKind::Def(def) => vec![&def.name.text],
        StmtKind::Class(class) => vec![&class.name.text],
        _ => Vec::new(),
    }
}

/// An object with values of its own has made them already, and following it would make them again.
fn is_stateless(statement: &Stmt) -> bool {
    match &statement.kind {
        StmtKind::Class(class) => class.kind != ClassKind::Object || class.body.iter().all(is_stateless),
        StmtKind::Val(val) if let Initial::Value(value) = &val.value => {
            val.binding != Binding::Var && matches!(value.kind, ExprKind::Lambda { .. } | ExprKind::Cases(_))
        }
        kind => matches!(kind, StmtKind::Def(_)),
    }
}
