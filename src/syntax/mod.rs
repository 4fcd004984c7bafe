//! Text to tree, "is this input complete?", and the other spellings that tutorials contain.
//!
//! ```text
//! scan (tokens) → layout (line ends, brackets) → grammar/sprk.pest → build (the tree)
//! ```

pub mod ast;
mod build;
mod explain;
mod layout;
mod scan;
mod spellings;
pub mod walk;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::Pairs;

use self::build::Builder;

use self::explain::Explainer;
use self::grammar::{Grammar, Rule};
use self::layout::Fault;

pub use self::scan::{KEYWORDS, Token, TokenKind, tokens};
use self::spellings::Origins;
pub use self::spellings::{Reader, inputs_only, main_call, main_owner};
use crate::diagnostic::Diagnostic;
use crate::source::Span;

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/sprk.pest"]
    pub struct Grammar;
}

/// The size of the largest input, in bytes.
pub const MAX_INPUT: usize = 16 << 20;

/// Code nested deeper than this is parsed on a stack of its own, whatever thread asks.
const SHALLOW_NESTING: usize = 16;
const STACK_PER_LEVEL: usize = 256 << 10;

/// One input, parsed. Every span points into the text as the user wrote it.
#[derive(Clone, Debug)]
pub struct Program {
    pub statements: Vec<ast::Stmt>,
    /// One line for each older form that today's Spark would refuse.
    pub notes: Vec<Diagnostic>,
    /// The input in today's spelling, line for line.
    pub modern_text: String,
}

/// Parses `text`, whose first byte has the offset `base`.
pub fn parse(text: &str, base: u32) -> Result<Vec<ast::Stmt>, Diagnostic> {
    read(text, base, |pairs| Builder::new(base, Origins::default()).statements(pairs))
        .map_err(|failure| failure.diagnostic)
}

/// Parses a declaration of the builtin library.
pub fn parse_builtin(text: &str) -> Result<Vec<ast::Stmt>, Diagnostic> {
    parse(text, Span::BUILTIN_BASE)
}

/// False if `text` stops in the middle of something, so that the prompt should ask for another line.
pub fn is_complete(text: &str) -> bool {
    !read(&inputs_only(text), 0, |_| Ok(())).is_err_and(|failure| failure.unfinished)
}

struct Failure {
    diagnostic: Diagnostic,
    /// Whether more text could mend it.
    unfinished: bool,
}

fn read<T: Send>(
    text: &str,
    base: u32,
    build: impl FnOnce(Pairs<Rule>) -> Result<T, Diagnostic> + Send,
) -> Result<T, Failure> {
    if text.len() > MAX_INPUT {
        let message = format!("the input is larger than {} MiB", MAX_INPUT >> 20);
        return Err(Failure { diagnostic: Diagnostic::error(Span::new(base, base), message), unfinished: false });
    }
    let tokens = tokens(text);
    let explainer = Explainer { text, base, tokens: &tokens };
    let layout = layout::layout(text, &tokens).map_err(|fault| {
        let unfinished = match &fault {
            Fault::Unclosed { found, .. } => found.is_none(),
            Fault::Token(token) => matches!(token.kind, TokenKind::UnclosedComment | TokenKind::UnclosedLongString),
            Fault::Unopened(_) | Fault::TooDeep(_) => false,
        };
        Failure { diagnostic: explainer.fault(&fault), unfinished }
    })?;
    let run = || match Grammar::parse(Rule::program, &layout.text) {
        Ok(pairs) => build(pairs).map_err(|diagnostic| {
            let place = diagnostic.span().map(|span| text.floor_char_boundary((span.start - base) as usize));
            let foreign = place.and_then(|at| explainer.foreign(at));
            Failure { diagnostic: foreign.unwrap_or(diagnostic), unfinished: false }
        }),
        Err(error) => {
            let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
            let expected = match &error.variant {
                ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
                ErrorVariant::CustomError { .. } => &[],
            };
            let unfinished = at == layout.text.len() && explainer.foreign(at).is_none();
            Err(Failure { diagnostic: explainer.mismatch(at, expected), unfinished })
        }
    };
    if layout.nesting <= SHALLOW_NESTING {
        return run();
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(layout.nesting * STACK_PER_LEVEL).spawn_scoped(scope, run);
        thread.expect("a thread can be started").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
