//! The RDDs and accumulators that values hold, and that arguments name.

use std::sync::Arc;

use super::Complaint;
use crate::engine::{Rdd, accumulator};
use crate::events::{AccumulatorId, RddId};
use crate::runtime::Value;
use crate::session::Session;

pub fn rdd_of(value: &Value) -> Option<RddId> {
    value.as_native::<Arc<Rdd>>().map(|rdd| rdd.id)
}

pub fn accumulator_of(value: &Value) -> Option<AccumulatorId> {
    accumulator::registration(value).map(|registration| registration.id)
}

/// The argument is an expression, or an id.
pub fn rdd(session: &mut Session, expression: &str) -> Result<Arc<Rdd>, Complaint> {
    let found = match expression.parse() {
        Ok(number) => session.engine().rdd_numbered(number),
        Err(_) => session.evaluate(expression)?.as_native::<Arc<Rdd>>().cloned(),
    };
    found.ok_or_else(|| {
        Complaint::new(format!("`{expression}` is not an RDD"), "give the variable that holds one, or its id")
    })
}
