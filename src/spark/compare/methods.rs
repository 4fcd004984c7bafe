//! What each method of Spark's or Scala's does to an open order.

use crate::syntax::ast::{Expr, ExprKind, PatternKind};
use crate::words::is_among;

/// They give one element for each key, in the order of a hash table.
const BY_KEY: &str = "reduceByKey reduceByKeyLocally groupByKey aggregateByKey combineByKey foldByKey countByKey groupBy \
    groupWith cogroup countByValue collectAsMap toMap groupMap groupMapReduce Map HashMap wholeTextFiles";
const HASHING: &str = "distinct subtract subtractByKey intersection join leftOuterJoin rightOuterJoin fullOuterJoin toSet \
    Set HashSet getPersistentRDDs";
/// They merge the results of tasks as those finish.
const MERGING: &str = "reduce fold aggregate treeReduce treeAggregate collectionAccumulator CollectionAccumulator \
    AccumulatorV2";
const SUMMING: &str = "doubleAccumulator DoubleAccumulator sum mean stats stdev variance sampleStdev sampleVariance";
/// Their results do not depend on any order.
const COUNTING: &str = "count size length isEmpty nonEmpty contains exists forall getNumPartitions partitions partitioner \
    toDebugString";
/// What follows them may have a key twice.
const REKEYING: &str = "map keyBy values keys union ++ cartesian zip zipWithIndex";
/// They keep the elements' order and keys. Any other method may take an element out, or flatten them.
const KEEPING: &str = "collect toSeq toList toArray toVector iterator toLocalIterator view filter withFilter mapValues cache \
    persist take reverse";
/// They make one text or one group of several elements.
const GATHERING: &str = "mkString toString glom grouped sliding foldLeft foldRight reduceLeft reduceRight";
const CHANGING: &str =
    "add addOne addAll append appendAll prepend insert update put push enqueue getOrElseUpdate merge";

bitflags::bitflags! {
    /// What is open about a value.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Open: u8 {
        /// The order of its elements.
        const ELEMENTS = 1;
        /// Sorting by key would leave ties, which stay as open as they were.
        const TIES = 2;
        /// An order inside an element, or inside a text.
        const INSIDE = 4;
        /// The last digits of a double, which depend on the order of a sum.
        const ROUNDING = 8;
        const ORDER = Self::ELEMENTS.bits() | Self::TIES.bits() | Self::ROUNDING.bits();
    }
}

impl Open {
    /// Of one of its elements.
    pub fn element(self) -> Open {
        if self.contains(Open::INSIDE) { Open::all() } else { self & Open::ROUNDING }
    }

    /// Of something that has it as a part.
    pub fn wrapped(self) -> Open {
        self & Open::ROUNDING | self.implies(Open::ELEMENTS | Open::INSIDE, Open::INSIDE)
    }

    /// Of itself or any part of it.
    pub fn loosened(self) -> Open {
        self | self.element() | self.implies(Open::ELEMENTS, Open::TIES)
    }

    pub fn implies(self, any: Open, then: Open) -> Open {
        if self.intersects(any) { then } else { Open::empty() }
    }
}

/// What a method or a class leaves open by itself.
pub fn source(name: &str) -> Open {
    match name {
        _ if is_among(BY_KEY, name) => Open::ORDER - Open::TIES,
        _ if is_among(HASHING, name) || is_among(MERGING, name) => Open::ORDER,
        _ if is_among(SUMMING, name) => Open::ROUNDING,
        _ => Open::empty(),
    }
}

/// `input` is what is open about the receiver and the arguments.
pub fn result(name: &str, args: &[&Expr], input: Open) -> Open {
    let (sorts_by_all, sorts_by_key) = match (name, args) {
        ("sorted", []) | ("top" | "takeOrdered", [_]) => (true, true),
        ("sortBy", [key, ..]) => (is_identity(key), has_the_key(key)),
        _ => (false, name == "sortByKey"),
    };
    match name {
        _ if is_among(COUNTING, name) => Open::empty(),
        _ if sorts_by_all || sorts_by_key && !input.contains(Open::TIES) => input - Open::ELEMENTS - Open::TIES,
        _ if is_among(KEEPING, name) => input,
        _ if is_among(REKEYING, name) => input | input.implies(Open::ELEMENTS, Open::TIES),
        _ if is_among(GATHERING, name) => input.loosened() | input.wrapped(),
        _ if is_among(BY_KEY, name) => input.wrapped() | source(name),
        _ => input.loosened() | source(name),
    }
}

pub fn changes_its_receiver(name: &str) -> bool {
    is_among(CHANGING, name)
}

/// Whether a function gives its argument as it is.
fn is_identity(function: &Expr) -> bool {
    match &function.kind {
        ExprKind::Name(name) => name == "identity",
        ExprKind::Lambda { params, body } => params.iter().any(|param| is_name(body, &param.name.text)),
        _ => false,
    }
}

/// Whether a function of a pair gives its key, or a tuple with the key in it.
fn has_the_key(function: &Expr) -> bool {
    let gives = |body: &Expr, is_key: &dyn Fn(&Expr) -> bool| match &body.kind {
        ExprKind::Tuple(parts) => parts.iter().any(is_key),
        _ => is_key(body),
    };
    match &function.kind {
        ExprKind::Lambda { params, body } => gives(body, &|part| {
            matches!(&part.kind, ExprKind::Select { receiver, name, .. }
                if name.text == "_1" && params.iter().any(|param| is_name(receiver, &param.name.text)))
        }),
        ExprKind::Cases(cases) => cases.iter().all(|case| {
            let PatternKind::Tuple(parts) = &case.pattern.kind else { return false };
            matches!(&parts[0].kind, PatternKind::Variable(key) if gives(&case.body, &|part| is_name(part, key)))
        }),
        _ => false,
    }
}

fn is_name(expr: &Expr, wanted: &str) -> bool {
    matches!(&expr.kind, ExprKind::Name(name) if name == wanted)
}
