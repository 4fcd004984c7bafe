//! Text to tree, "is this input complete?", and the other spellings that tutorials contain.

pub mod ast;

use crate::diagnostic::Diagnostic;

/// One input, parsed. Every span points into the text as the user wrote it.
#[derive(Clone, Debug)]
pub struct Program {
    pub statements: Vec<ast::Stmt>,
    /// One line for each older form that today's Spark would refuse.
    pub notes: Vec<Diagnostic>,
    /// The input in today's spelling, line for line.
    pub modern_text: String,
}
