//! Where `.cache()` can be inserted after a call.

use crate::source::{Sources, Span};
use crate::syntax::ast::{CallStyle, Expr, ExprKind, Ident};
use crate::syntax::walk::Node;
use crate::syntax::{self, Reader, TokenKind};

const CACHE: &str = ".cache()";

/// Text to insert before an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fix {
    pub at: Span,
    pub insert: &'static str,
}

/// Why no insertion is safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The call's own job reads an RDD that the program cannot name.
    KeyFunction,
    Infix,
    For,
    OtherLevel,
    Unpersisted,
    /// There is no text to insert it in, or it is not known what else is done with the RDD.
    Unknown,
}

/// What to do about a double count that a cache cures.
pub fn advice(method: &str, fix: Result<Fix, Obstacle>) -> String {
    match fix {
        Ok(fix) => format!("Add {} after the {method}.", fix.insert),
        Err(Obstacle::KeyFunction) => {
            format!("No cache can go inside {method}: compute the keys in a map, cache that, and sort it.")
        }
        Err(Obstacle::Infix) => format!("The {method} is an infix call: write it with a dot, then add {CACHE}."),
        Err(Obstacle::For) => format!("It is part of a `for`: put that in brackets, then add {CACHE}."),
        Err(Obstacle::OtherLevel) => {
            format!("It is persisted later at another level: move that call to just after the {method}.")
        }
        Err(Obstacle::Unpersisted) => format!("Add {CACHE} after the {method}, and unpersist after the last action."),
        Err(Obstacle::Unknown) => format!("Cache the result of the {method}."),
    }
}

/// A call of a method, taken apart.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub whole: &'a Expr,
    pub receiver: &'a Expr,
    pub name: &'a Ident,
    pub style: CallStyle,
}

impl<'a> Call<'a> {
    pub fn of(whole: &'a Expr) -> Option<Call<'a>> {
        let mut part = whole;
        loop {
            match &part.kind {
                ExprKind::Apply { function, .. } | ExprKind::TypeApply { function, .. } => part = function,
                ExprKind::Select { receiver, name, style } => {
                    return Some(Call { whole, receiver, name, style: *style });
                }
                _ => return None,
            }
        }
    }

    pub fn caching_fix(&self, sources: &Sources) -> Result<Fix, Obstacle> {
        match self.style {
            _ if self.name.text == "sortBy" => return Err(Obstacle::KeyFunction),
            CallStyle::Dotted => {}
            CallStyle::Operator => return Err(Obstacle::Infix),
            CallStyle::Synthetic | CallStyle::PatternFilter | CallStyle::Private => return Err(Obstacle::For),
        }
        let end = self.end(sources);
        Ok(Fix { at: Span::new(end, end), insert: CACHE })
    }

    /// The span of `f { a.map(g) }`'s argument includes the braces, and the call ends inside them.
    fn end(&self, sources: &Sources) -> u32 {
        let span = self.whole.span;
        let text = sources.text(span).unwrap_or_default();
        let tokens: Vec<_> =
            syntax::tokens(text).into_iter().filter(|token| token.kind != TokenKind::Comment).collect();
        let before = self.receiver.span.start.saturating_sub(span.start) as usize;
        let brackets = tokens.iter().take_while(|token| token.range.start < before).count();
        let last = tokens.iter().rev().filter(|token| &text[token.range.clone()] != ";").nth(brackets);
        last.map_or(span.end, |token| span.start + token.range.end as u32)
    }
}

/// The fix for the call of `method` at `span`.
pub fn caching_fix(sources: &Sources, span: Span, method: &str) -> Result<Fix, Obstacle> {
    with_call(sources, span, method, |call| call.caching_fix(sources)).unwrap_or(Err(Obstacle::Unknown))
}

/// The text of that call, from the name of its method on.
pub fn code_of_call<'a>(sources: &'a Sources, span: Span, method: &str) -> Option<&'a str> {
    let end =
        |call: Call| (call.style == CallStyle::Dotted).then(|| Span::new(call.name.span.start, call.end(sources)));
    sources.text(with_call(sources, span, method, end)??)
}

/// Finds a call by parsing its input again.
fn with_call<T>(sources: &Sources, span: Span, method: &str, read: impl FnOnce(Call) -> T) -> Option<T> {
    let input = sources.input_span(span)?;
    let text = sources.text(input)?;
    let program = Reader::default().read(text, input.start, &|_| false).ok()?;
    let nodes = program.statements.iter().flat_map(|statement| Node::Stmt(statement).descendants());
    let calls = nodes.filter_map(|node| match node {
        Node::Expr(expr) if expr.span.contains(span) => Call::of(expr),
        _ => None,
    });
    // Each list of arguments makes a call of its own, and the outermost comes first.
    let mut found: Option<Call> = None;
    for call in calls.filter(|call| call.name.text == method) {
        let is_at_span = span.contains(call.name.span) || call.style != CallStyle::Dotted;
        if is_at_span && found.as_ref().is_none_or(|outer| !std::ptr::eq(outer.name, call.name)) {
            found = Some(call);
        }
    }
    found.map(read)
}

/// `text`, whose first byte has the offset `base`, with the fixes inserted.
pub fn apply(text: &str, base: u32, fixes: impl IntoIterator<Item = Fix>) -> String {
    let mut fixes: Vec<Fix> = fixes.into_iter().collect();
    fixes.sort_unstable();
    fixes.dedup();
    let mut text = text.to_string();
    fixes.iter().rev().for_each(|fix| text.insert_str((fix.at.start - base) as usize, fix.insert));
    text
}
