//! sprk: spark-shell as a native program.

pub mod cli;
pub mod codegen;
pub mod diagnostic;
pub mod engine;
pub mod events;
pub mod ir;
pub mod ledger;
pub mod library;
pub mod lineage;
pub mod runtime;
pub mod session;
pub mod shell;
pub mod source;
pub mod spark;
pub mod syntax;
pub mod types;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
