//! The commands that inject faults into the engine.

use std::str::FromStr;
use std::sync::Arc;

use super::Complaint;
use super::subjects::rdd;
use crate::diagnostic::Severity;
use crate::engine::{MergeOrder, Rdd};
use crate::session::{Outcome, Session};
use crate::shell::Desk;
use crate::words::count;

pub fn fail(_: &mut Desk, session: &mut Session, argument: &str) -> Result<Outcome, Complaint> {
    let with_count = last_number(argument).and_then(|(before, after)| Some((before.strip_suffix(" after")?, after)));
    let (target, after) = with_count.unwrap_or((argument, 1));
    let Some((expression, partition)) = last_number(target.trim_end()) else { return Err(Complaint::Misuse) };
    let rdd = partition_of(session, expression, partition)?;
    session.engine().fail(&rdd, partition, after);
    Ok(Outcome::Done)
}

pub fn slow(_: &mut Desk, session: &mut Session, argument: &str) -> Result<Outcome, Complaint> {
    let Some((expression, partition)) = last_number(argument) else { return Err(Complaint::Misuse) };
    let rdd = partition_of(session, expression, partition)?;
    session.engine().slow(&rdd, partition);
    Ok(Outcome::Done)
}

pub fn evict(desk: &mut Desk, session: &mut Session, argument: &str) -> Result<Outcome, Complaint> {
    let (expression, partition) = last_number(argument).map_or((argument, None), |(rdd, number)| (rdd, Some(number)));
    let rdd = match partition {
        Some(partition) => partition_of(session, expression, partition)?,
        None => rdd(session, expression)?,
    };
    if session.engine().evict(&rdd, partition) == 0 && !desk.options.quiet {
        let what = partition.map_or("no partition".into(), |partition| format!("partition {partition}"));
        let verb = if partition.is_some() { "is not" } else { "is" };
        desk.printer.remark(Severity::Note, format!("{what} of `{expression}` {verb} in the cache"));
    }
    Ok(Outcome::Done)
}

pub fn lose(_: &mut Desk, session: &mut Session, argument: &str) -> Result<Outcome, Complaint> {
    let Ok(executor) = argument.parse::<usize>() else { return Err(Complaint::Misuse) };
    let executors = session.engine().settings().executors;
    if executor >= executors {
        let hint = format!("they are numbered from 0 to {}; --executors changes how many there are", executors - 1);
        return Err(Complaint::new(format!("there is no executor {executor}"), hint));
    }
    session.engine().lose(executor);
    Ok(Outcome::Done)
}

pub fn order(_: &mut Desk, session: &mut Session, argument: &str) -> Result<Outcome, Complaint> {
    let order = match argument.split_whitespace().collect::<Vec<_>>()[..] {
        ["partition"] => MergeOrder::Partition,
        ["reverse"] => MergeOrder::Reverse,
        ["random"] => MergeOrder::Random(0),
        ["random", seed] if let Ok(seed) = seed.parse() => MergeOrder::Random(seed),
        _ => return Err(Complaint::Misuse),
    };
    session.engine().set_merge_order(order);
    Ok(Outcome::Done)
}

/// Splits off a last word that is a number.
fn last_number<N: FromStr>(text: &str) -> Option<(&str, N)> {
    let (before, word) = text.rsplit_once(char::is_whitespace)?;
    Some((before.trim_end(), word.parse().ok()?))
}

fn partition_of(session: &mut Session, expression: &str, partition: usize) -> Result<Arc<Rdd>, Complaint> {
    let rdd = rdd(session, expression)?;
    let unknown =
        |_| Complaint::new(format!("the partitions of `{expression}` cannot be listed"), "an action on it says why");
    match rdd.partitions(session.context()).map_err(unknown)? {
        partitions if partition < partitions => Ok(rdd),
        partitions => {
            let hint = format!("it has {}, numbered from 0", count(partitions, "partition"));
            Err(Complaint::new(format!("`{expression}` has no partition {partition}"), hint))
        }
    }
}
