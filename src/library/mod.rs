//! Every builtin type and method, each declared once.

mod declare;

pub use declare::{Body, Member, Members, Runtime, Topic, Type, hidden, member};

pub static TOPICS: &[&Topic] = &[];
