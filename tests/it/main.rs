//! Tests that use sprk from outside, as people do. They share one binary, which keeps linking short.

mod command_line;
mod conformance;
mod reference;
mod ledger;
mod lessons;
mod memory;
mod pane;
mod prompt;
#[path = "../support/mod.rs"]
mod support;
mod terminal;
