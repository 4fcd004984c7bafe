//! Every builtin type and method, each declared once.

mod collections;
mod declare;
mod spark;
mod standard;

pub use declare::{Body, Member, Members, Runtime, Topic, Type, hidden, member, table};

pub static TOPICS: &[&Topic] = &[
    &standard::basics::TOPIC,
    &standard::option::TOPIC,
    &standard::outcome::TOPIC,
    &standard::functions::TOPIC,
    &standard::order::TOPIC,
    &standard::exceptions::TOPIC,
    &collections::SHARED,
    &collections::SEQUENCES,
    &collections::ARRAYS,
    &collections::KEYED,
    &collections::MUTABLE,
    &collections::JAVA,
    &spark::CONTEXT,
    &spark::RDDS,
    &spark::PAIRS,
    &spark::SHARED_VARIABLES,
];
