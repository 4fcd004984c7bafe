//! The statements that have run: what a leading dot continues, and what `:save` writes.

use std::collections::HashSet;

use super::entry::{continues, is_clause};
use crate::source::{Sources, Span};
use crate::syntax::ast::{CallStyle, Expr, ExprKind, Initial, StmtKind};
use crate::syntax::{self, TokenKind, tokens};
use crate::types::{Echo, Statement};

#[derive(Default)]
pub struct Journal {
    steps: Vec<Step>,
    /// How many of them [`Journal::news`] has given.
    told: usize,
    draft: Option<Draft>,
}

/// The latest definition, if it has no value to continue: a method, or one that was rejected, perhaps because its
/// declared type fits only the whole chain. A leading dot or `else` makes it again, longer.
struct Draft {
    code: String,
    rejected: bool,
}

struct Step {
    span: Span,
    result: Option<Named>,
    /// Whether it stands for a leading dot after the step before.
    rebinds: bool,
}

/// The name that a statement's value got.
struct Named {
    name: String,
    /// `val` or `var`, if the statement itself gave the name.
    keyword: Option<&'static str>,
}

impl Named {
    /// `None` for a name inside a pattern, which does not stand for the whole value.
    fn of(name: &str, code: &str) -> Option<Named> {
        let keyword = ["val", "var"].into_iter().find(|&keyword| code.split_whitespace().next() == Some(keyword));
        let whole = match keyword {
            Some(keyword) => code[keyword.len()..].split([':', '=']).next()?.trim().trim_matches('`') == name,
            None => is_result_name(name),
        };
        let name = if code.contains(&format!("`{name}`")) { format!("`{name}`") } else { name.to_owned() };
        whole.then_some(Named { name, keyword })
    }
}

/// Everything in the code that could be a name.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').chain(code.split('`').skip(1).step_by(2))
}

/// `res0`, `res1` and so on.
pub fn is_result_name(name: &str) -> bool {
    name.strip_prefix("res").is_some_and(|number| number.parse::<usize>().is_ok())
}

impl Journal {
    pub fn record_command(&mut self, span: Span) {
        self.draft = None;
        self.steps.push(Step { span, result: None, rebinds: false });
    }

    pub fn record_statement(&mut self, statement: &Statement, sources: &Sources, rebinds: bool) {
        let name = if let [Echo::Value { name, .. }] = &statement.echo[..] { Some(&**name) } else { None };
        self.record(statement.span, name, sources, rebinds);
    }

    /// `name` is that of the statement's only result.
    pub fn record(&mut self, span: Span, name: Option<&str>, sources: &Sources, rebinds: bool) {
        let code = sources.text(span).unwrap_or_default();
        let result = name.and_then(|name| Named::of(name, code));
        if self.draft.take().is_some_and(|draft| !draft.rejected && code.starts_with(&format!("{}\n", draft.code))) {
            self.steps.pop();
            self.told = self.told.min(self.steps.len());
        }
        self.draft = code.starts_with("def ").then(|| Draft { code: code.to_owned(), rejected: false });
        self.steps.push(Step { span, result, rebinds });
    }

    /// `code` is what was made of the entry.
    pub fn record_rejection(&mut self, entry: &str, code: &str) {
        let is_definition = matches!(entry.split_whitespace().next(), Some("val" | "var" | "def"));
        if is_definition || continues(entry) && self.draft.as_ref().is_some_and(|draft| draft.rejected) {
            self.draft = Some(Draft { code: code.to_owned(), rejected: true });
        }
    }

    /// An entry that goes on with a draft or the last result, with that put before it; and whether that binds its name again.
    pub fn continued(&self, entry: &str) -> Option<(String, bool)> {
        if let Some(draft) = self.draft.as_ref().filter(|_| continues(entry) || is_clause(entry)) {
            return Some((format!("{}\n  {}", draft.code, entry.trim_start()), false));
        }
        let chain = continues(entry).then(|| entry.trim_start())?;
        if let Some(Named { name, keyword: Some(keyword) }) = &self.steps.last()?.result {
            return Some((format!("{keyword} {name} = {name}{chain}"), true));
        }
        self.steps.iter().rev().find_map(|step| Some((step.result.as_ref()?.name.clone() + chain, false)))
    }

    /// The statements that have run since this was last asked: the offset and the code of each.
    pub fn news(&mut self, sources: &Sources) -> Vec<(u32, String)> {
        let told = std::mem::replace(&mut self.told, self.steps.len());
        self.steps[told..].iter().map(|step| (step.span.start, written(step.span, sources))).collect()
    }

    /// A script that does what the statements did. A script names no results, so those in use get a `val`.
    pub fn script(&self, sources: &Sources) -> String {
        let codes: Vec<String> = self.steps.iter().map(|step| written(step.span, sources)).collect();
        let mentioned: HashSet<&str> = codes.iter().flat_map(|code| words(code)).collect();
        let mut statements: Vec<String> = Vec::new();
        for (step, code) in self.steps.iter().zip(&codes) {
            let chained = statements.last().filter(|_| step.rebinds).and_then(|earlier| chain(earlier, code));
            if chained.is_some() {
                statements.pop();
            }
            statements.push(match (chained, &step.result) {
                (Some(chained), _) => chained,
                (_, Some(Named { name, keyword: None })) if mentioned.contains(name.as_str()) => {
                    format!("val {name} = {code}")
                }
                // A block would be read as an argument of the line before.
                _ if code.starts_with('{') => format!("\n{code}"),
                _ => code.clone(),
            });
        }
        statements.into_iter().map(|statement| statement + "\n").collect()
    }
}

/// The text of a statement, without the margin of a pasted transcript.
fn written(span: Span, sources: &Sources) -> String {
    let text = sources.text(span).unwrap_or_default();
    match sources.input_span(span).filter(|_| text.contains('\n') && text.contains('|')) {
        Some(input) => {
            let code = syntax::inputs_only(sources.text(input).unwrap_or_default());
            code[(span.start - input.start) as usize..][..text.len()].to_owned()
        }
        None => text.to_owned(),
    }
}

/// Joins `val a = b` and `val a = a.c` as `val a = b.c`.
fn chain(earlier: &str, later: &str) -> Option<String> {
    let statements = syntax::parse(earlier, 0).ok()?;
    let StmtKind::Val(definition) = &statements.first()?.kind else { return None };
    let text = |span: Span| &earlier[span.start as usize..span.end as usize];
    let Initial::Value(value) = &definition.value else { return None };
    let receiver = match &definition.ty {
        Some(ty) => format!("(({}): {})", text(value.span), text(ty.span)),
        None if takes_a_dot(value) => text(value.span).to_owned(),
        None => format!("({})", text(value.span)),
    };
    let tokens = tokens(later);
    let dot =
        tokens.iter().position(|token| token.kind == TokenKind::Punctuation && &later[token.range.clone()] == ".")?;
    let head = &later[..tokens[dot.checked_sub(1)?].range.start];
    Some(format!("{head}{receiver}\n  {}", &later[tokens[dot].range.start..]))
}

fn takes_a_dot(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Apply { function, .. } | ExprKind::TypeApply { function, .. } => takes_a_dot(function),
        ExprKind::Select { style, .. } => *style == CallStyle::Dotted,
        ExprKind::Name(_) | ExprKind::Literal(_) => true,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_keeps_the_meaning_of_its_first_line() {
        let chained = |earlier| chain(earlier, "val a = a.map(f)").unwrap();
        assert_eq!(chained("val a = b.c(1)"), "val a = b.c(1)\n  .map(f)");
        assert_eq!(chained("val a = 1 to 3"), "val a = (1 to 3)\n  .map(f)");
        assert_eq!(chained("val a: Seq[Long] = Seq(1)"), "val a = ((Seq(1)): Seq[Long])\n  .map(f)");
    }
}
