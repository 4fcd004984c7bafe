//! Spark's API. Most operations are written in Scala over a few that the engine has, as Spark's own are.

mod accumulators;
mod actions;
mod approximate;
mod broadcast;
mod context;
mod estimates;
mod joins;
mod least;
mod numeric;
mod pairs;
mod partitioners;
mod rdd;
mod sampling;
mod setup;
mod stat_counter;
mod storage;
mod structure;
mod task;
mod transformations;

use crate::library::{Body, Member, Topic, member};
use crate::runtime::exception::ILLEGAL_ARGUMENT;
use crate::runtime::{Context, Result};

pub static CONTEXT: Topic = Topic {
    title: "The context",
    types: &[
        context::TYPE,
        context::INVALID_INPUT_TYPE,
        context::ALREADY_EXISTS_TYPE,
        setup::CONF_TYPE,
        setup::SESSION_TYPE,
        setup::BUILDER_TYPE,
        setup::RUNTIME_CONFIG_TYPE,
        task::TYPE,
    ],
    members: &[
        context::PREDEFINED,
        context::MEMBERS,
        context::COMPANION,
        setup::CONF,
        setup::SESSION,
        setup::SESSION_COMPANION,
        setup::BUILDER,
        setup::RUNTIME_CONFIG,
        task::MEMBERS,
        task::COMPANION,
    ],
};

pub static SHARED_VARIABLES: Topic = Topic {
    title: "Accumulators and broadcasts",
    types: &[
        accumulators::BASE_TYPE,
        accumulators::LONG_TYPE,
        accumulators::DOUBLE_TYPE,
        accumulators::COLLECTION_TYPE,
        broadcast::TYPE,
    ],
    members: &[
        accumulators::BASE,
        accumulators::LONG,
        accumulators::DOUBLE,
        accumulators::COLLECTION,
        broadcast::MEMBERS,
    ],
};

pub static RDDS: Topic = Topic {
    title: "RDDs",
    types: &[
        rdd::TYPE,
        structure::PARTITION_TYPE,
        structure::DEPENDENCY_TYPE,
        structure::SHUFFLE_TYPE,
        structure::NARROW_TYPE,
        structure::ONE_TO_ONE_TYPE,
        structure::RANGE_TYPE,
        storage::TYPE,
        storage::INFO_TYPE,
        stat_counter::TYPE,
        approximate::RESULT_TYPE,
        approximate::BOUNDED_TYPE,
    ],
    members: &[
        transformations::MEMBERS,
        transformations::COGROUPED,
        sampling::MEMBERS,
        actions::MEMBERS,
        estimates::MEMBERS,
        approximate::MEMBERS,
        numeric::MEMBERS,
        numeric::DOUBLES,
        rdd::MEMBERS,
        rdd::COMPANION,
        structure::PARTITION,
        structure::DEPENDENCY,
        structure::SHUFFLE,
        structure::NARROW,
        storage::COMPANION,
        storage::MEMBERS,
        storage::INFO,
        stat_counter::MEMBERS,
        stat_counter::COMPANION,
        approximate::RESULT,
        approximate::BOUNDED,
    ],
};

pub static PAIRS: Topic = Topic {
    title: "RDDs of pairs",
    types: &[partitioners::TYPE, partitioners::HASH_TYPE, partitioners::RANGE_TYPE],
    members: &[
        pairs::MEMBERS,
        sampling::BY_KEY,
        estimates::BY_KEY,
        approximate::BY_KEY,
        joins::JOIN,
        joins::LEFT_OUTER_JOIN,
        joins::RIGHT_OUTER_JOIN,
        joins::FULL_OUTER_JOIN,
        joins::SUBTRACT_BY_KEY,
        joins::COGROUP_TWO,
        joins::COGROUP_THREE,
        joins::COGROUP_FOUR,
        joins::GROUP_WITH,
        partitioners::MEMBERS,
        partitioners::COMPANION,
        partitioners::HASH,
        partitioners::RANGE,
    ],
};

/// Scala's `require`.
fn require(cx: &Context, holds: bool, message: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(ILLEGAL_ARGUMENT.throw(cx, format!("requirement failed: {}", message()))) }
}

/// A member with a Scala body, for tables that macros make.
const fn scala(definition: &'static str, summary: &'static str, example: (&'static str, &'static str)) -> Member {
    member(definition, summary, example, Body::Scala)
}
