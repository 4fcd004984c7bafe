//! `:why`: finds the accumulator that is meant, and has the ledger give its account.

use super::subjects::accumulator_of;
use super::{Complaint, answer_with};
use crate::diagnostic::{Diagnostic, Severity};
use crate::session::{Outcome, Session};
use crate::shell::Desk;

pub fn command(desk: &mut Desk, session: &mut Session, argument: &str) -> Result<Outcome, Complaint> {
    let held = session.variable(argument).as_ref().and_then(accumulator_of);
    let name = argument.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(argument);
    // A field, such as `metrics.seen`.
    let is_path = argument.contains('.') && argument.chars().all(|c| c.is_alphanumeric() || "._".contains(c));
    let is_named = desk.ledger.shared().lock().find(name).is_some();
    let held = held.or_else(|| accumulator_of(&(is_path && !is_named).then(|| session.evaluate(argument))?.ok()?));
    let answer = desk.ledger.report(|reporter| {
        let accounts = &reporter.book.accounts;
        let found = held.and_then(|id| accounts.get(&id)).or_else(|| reporter.book.find(name));
        match found {
            Some(account) => Ok(reporter.why(account)),
            None if accounts.is_empty() => {
                Err(Complaint::new("there are no accumulators yet", "make one with sc.longAccumulator(\"name\")"))
            }
            None if argument.is_empty() => {
                Ok(accounts.values().map(|account| reporter.why(account)).collect::<Vec<_>>().join("\n\n"))
            }
            None => {
                let missing = Diagnostic::new(Severity::Error, format!("there is no accumulator `{argument}`"));
                let missing = missing.with_suggestion(name, accounts.values().filter_map(|it| it.name.as_deref()));
                Err(vec![missing.with_hint("give its variable, its name or its id")].into())
            }
        }
    });
    answer_with(desk, &answer?)
}
