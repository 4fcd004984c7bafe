//! Builds the syntax tree from what the grammar matched.

mod comprehension;
mod definition;
mod expression;
mod infix;
mod literal;
mod pattern;
mod types;

use super::Rule;
use super::ast::{CallStyle, Expr, ExprKind, Ident, LambdaParam};
use super::spellings::Origins;
use crate::diagnostic::Diagnostic;
use crate::source::Span;

/// The most operators, calls and generators that one expression may chain. Each is a level of the tree.
const MAX_CHAIN: usize = 25_000;

type Pair<'a> = pest::iterators::Pair<'a, Rule>;
type Built<T> = Result<T, Diagnostic>;

pub(super) struct Builder {
    base: u32,
    origins: Origins,
    /// The `_`s that no enclosing expression has yet turned into parameters.
    placeholders: Vec<LambdaParam>,
    fresh_names: usize,
    /// The links of all the chains that enclose the current phrase.
    links: usize,
}

impl Builder {
    pub fn new(base: u32, origins: Origins) -> Self {
        Self { base, origins, placeholders: Vec::new(), fresh_names: 0, links: 0 }
    }

    fn span(&self, pair: &Pair) -> Span {
        // pest includes the space that it skipped while looking for an optional part.
        let start = pair.as_span().start();
        let written = self.origins.of(start..start + pair.as_str().trim_end_matches([' ', '\n', '\u{0C}']).len());
        Span::new(self.base + written.start as u32, self.base + written.end as u32)
    }

    fn ident(&self, pair: &Pair) -> Ident {
        Ident { text: pair.as_str().trim_end().trim_matches('`').to_owned(), span: self.span(pair) }
    }

    fn path(&self, pair: Pair) -> Vec<Ident> {
        pair.into_inner().map(|name| self.ident(&name)).collect()
    }

    fn fresh(&mut self, stem: &str, span: Span) -> Ident {
        self.fresh_names += 1;
        Ident { text: format!("{stem} {}", self.fresh_names), span }
    }

    /// Builds a phrase that is flat in the grammar and `links` deep in the tree.
    fn chain<T>(&mut self, links: usize, span: Span, build: impl FnOnce(&mut Self) -> Built<T>) -> Built<T> {
        self.links += links;
        if self.links > MAX_CHAIN {
            let message = format!("this expression chains more than {MAX_CHAIN} operations");
            return Err(
                Diagnostic::error(Span::new(span.start, span.start), message).with_hint("split it into several values")
            );
        }
        let built = build(self);
        self.links -= links;
        built
    }
}

/// The parts of a match, taken from left to right.
struct Parts<'a>(pest::iterators::Pairs<'a, Rule>);

impl<'a> Parts<'a> {
    fn of(pair: Pair<'a>) -> Self {
        Self(pair.into_inner())
    }

    /// The next part, which the grammar requires.
    fn required(&mut self) -> Pair<'a> {
        self.0.next().expect("the grammar requires this part")
    }

    fn optional(&mut self, rule: Rule) -> Option<Pair<'a>> {
        if self.0.peek()?.as_rule() == rule { self.0.next() } else { None }
    }

    fn has(&mut self, rule: Rule) -> bool {
        self.optional(rule).is_some()
    }

    /// The part that follows `token`, if that comes next.
    fn after(&mut self, token: Rule) -> Option<Pair<'a>> {
        self.has(token).then(|| self.required())
    }

    fn repeated(&mut self, rule: Rule) -> impl Iterator<Item = Pair<'a>> {
        std::iter::from_fn(move || self.optional(rule))
    }
}

fn name(ident: &Ident) -> Expr {
    Expr { kind: ExprKind::Name(ident.text.clone()), span: ident.span }
}

fn select(receiver: Expr, name: Ident, style: CallStyle) -> Expr {
    Expr { span: receiver.span.to(name.span), kind: ExprKind::Select { receiver: Box::new(receiver), name, style } }
}

fn apply(function: Expr, args: Vec<Expr>, span: Span) -> Expr {
    Expr { kind: ExprKind::Apply { function: Box::new(function), args }, span }
}

fn lambda(params: Vec<LambdaParam>, body: Expr, span: Span) -> Expr {
    Expr { kind: ExprKind::Lambda { params, body: Box::new(body) }, span }
}
