//! sprk: spark-shell as a native program.

pub mod diagnostic;
pub mod source;
pub mod syntax;
