//! sprk: spark-shell as a native program.

pub mod cli;
#[allow(unsafe_code, reason = "it makes and calls machine code")]
pub mod codegen;
pub mod diagnostic;
pub mod engine;
pub mod events;
mod folders;
pub mod ir;
pub mod ledger;
pub mod library;
pub mod lineage;
#[allow(unsafe_code, reason = "it lays values out for machine code")]
pub mod runtime;
pub mod session;
pub mod shell;
pub mod source;
pub mod spark;
pub mod syntax;
pub mod types;
mod words;
