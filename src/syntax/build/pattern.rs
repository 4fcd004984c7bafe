//! Patterns.

use super::{Builder, Built, Pair, Parts, name, select};
use crate::diagnostic::Diagnostic;
use crate::syntax::Rule;
use crate::syntax::ast::{CallStyle, Expr, ExprKind, Ident, Literal, Part, Pattern, PatternKind};

impl Builder {
    pub(super) fn pattern(&mut self, pair: Pair) -> Built<Pattern> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::pattern | Rule::patterns => {
                let is_tuple = pair.as_rule() == Rule::patterns;
                let mut patterns = self.patterns(pair)?;
                match patterns.len() {
                    0 => PatternKind::Literal(Literal::Unit),
                    1 => patterns.remove(0).kind,
                    _ if is_tuple => PatternKind::Tuple(patterns),
                    _ => PatternKind::Alternatives(patterns),
                }
            }
            Rule::typed_pattern => {
                let mut parts = Parts::of(pair);
                let pattern = self.pattern(parts.required())?;
                let Some(ty) = parts.after(Rule::COLON) else { return Ok(pattern) };
                PatternKind::Typed { pattern: Box::new(as_variable(pattern)), ty: self.ty(ty)? }
            }
            Rule::bound_pattern => {
                let mut parts = Parts::of(pair);
                let bound = parts.optional(Rule::name).map(|name| self.ident(&name));
                parts.has(Rule::AT);
                let pattern = self.chain(parts.0.len() / 2, span, |builder| {
                    builder.operators(&mut parts, Self::pattern, Self::infix_pattern)
                })?;
                let Some(name) = bound else { return Ok(pattern) };
                PatternKind::Bind { name, pattern: Box::new(pattern) }
            }
            Rule::extractor => self.extractor(pair)?,
            Rule::UNDERSCORE => PatternKind::Wildcard,
            Rule::REST => PatternKind::Rest,
            Rule::interpolation => self.glob(pair)?,
            _ => PatternKind::Literal(self.literal(&pair)?),
        };
        Ok(Pattern { kind, span })
    }

    /// The pattern of a `val` or a generator, where a lone name is always a new one.
    pub(super) fn defining_pattern(&mut self, pair: Pair) -> Built<Pattern> {
        self.pattern(pair).map(as_variable)
    }

    fn patterns(&mut self, pair: Pair) -> Built<Vec<Pattern>> {
        pair.into_inner().filter(|part| part.as_rule() != Rule::BAR).map(|part| self.pattern(part)).collect()
    }

    fn infix_pattern(&mut self, left: Pattern, operator: Ident, right: Pattern) -> Pattern {
        let span = left.span.to(right.span);
        Pattern { kind: PatternKind::Extract { extractor: name(&operator), args: vec![left, right] }, span }
    }

    /// `s"$key=$value"` is a regular expression in which each name takes as little as it can.
    fn glob(&mut self, pair: Pair) -> Built<PatternKind> {
        let span = self.span(&pair);
        if !pair.as_str().starts_with("s\"") {
            return Err(Diagnostic::error(span, "only `s\"…\"` can be a pattern"));
        }
        let (mut regex, mut args) = (String::from("(?s)"), Vec::new());
        for part in self.interpolation(pair)? {
            match part {
                Part::Text(text) => regex += &format!("\\Q{}\\E", text.replace("\\E", "\\E\\\\E\\Q")),
                Part::Value { value: Expr { kind: ExprKind::Name(name), span }, .. } => {
                    regex += "(.*?)";
                    let kind = if name == "_" { PatternKind::Wildcard } else { PatternKind::Variable(name) };
                    args.push(Pattern { kind, span });
                }
                Part::Value { value, .. } => {
                    return Err(Diagnostic::unsupported(value.span, "patterns other than names inside `s\"…\"`"));
                }
            }
        }
        let regex = Expr { kind: ExprKind::Literal(Literal::String(regex)), span };
        Ok(PatternKind::Extract { extractor: select(regex, Ident { text: "r".into(), span }, CallStyle::Dotted), args })
    }

    fn extractor(&mut self, pair: Pair) -> Built<PatternKind> {
        let mut parts = Parts::of(pair);
        let path = parts.required();
        let is_variable = path.as_str().starts_with(|first: char| first.is_lowercase() || first == '_');
        let span = self.span(&path);
        let mut names = Parts::of(path);
        let first = names.required();
        let root = match first.as_rule() {
            Rule::THIS => Expr { kind: ExprKind::This(None), span: self.span(&first) },
            _ => name(&self.ident(&first)),
        };
        let value = self.chain(names.0.len(), span, |builder| {
            Ok(names.0.fold(root, |value, member| select(value, builder.ident(&member), CallStyle::Dotted)))
        })?;
        Ok(match (parts.optional(Rule::patterns), value) {
            (Some(args), extractor) => PatternKind::Extract { extractor, args: self.patterns(args)? },
            (None, Expr { kind: ExprKind::Name(name), .. }) if is_variable => PatternKind::Variable(name),
            (None, value) => PatternKind::Stable(value),
        })
    }
}

fn as_variable(pattern: Pattern) -> Pattern {
    match pattern.kind {
        PatternKind::Stable(Expr { kind: ExprKind::Name(name), .. }) => {
            Pattern { kind: PatternKind::Variable(name), span: pattern.span }
        }
        _ => pattern,
    }
}
