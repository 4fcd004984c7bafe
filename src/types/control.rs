//! `if`, `while`, `match` and `try`.

use super::patterns::{Matcher, match_error};
use super::scope::ScopeKind;
use super::ty::Type;
use super::{Checker, Outcome, Typed, op};
use crate::ir::{Expr, Label, Local, Op};
use crate::runtime::Kind;
use crate::source::Span;
use crate::syntax::ast::{self, Case};

/// A case whose `steps` leave `next` unless it matches.
pub struct Arm {
    steps: Vec<Expr>,
    /// Absent if the steps never leave.
    next: Option<Label>,
    pub body: Typed,
}

impl Checker {
    pub(super) fn conditional(
        &mut self,
        condition: &'static ast::Expr,
        then: &'static ast::Expr,
        otherwise: Option<&'static ast::Expr>,
        expected: Type,
    ) -> Outcome<Typed> {
        let test = self.expr(condition, Type::BOOLEAN)?.code;
        let mut then = self.branch(then, expected)?;
        let mut otherwise = match otherwise {
            Some(otherwise) => self.branch(otherwise, expected)?,
            None if self.conforms(Type::UNIT, expected) => Typed::UNIT,
            None => {
                let fault = self.mismatch(Type::UNIT, expected, condition.span);
                return Err(fault.amend(|error| error.with_label(condition.span, "this `if` has no `else`")));
            }
        };
        let ty = self.unite([&mut then, &mut otherwise], expected, condition.span);
        Ok(Typed::new(Expr::branch(test, then.code, otherwise.code), ty))
    }

    /// The type of a value that comes from any of the branches. Numbers widen unless a type is expected.
    pub(super) fn unite<'a>(
        &mut self,
        branches: impl IntoIterator<Item = &'a mut Typed>,
        expected: Type,
        span: Span,
    ) -> Type {
        let branches: Vec<&mut Typed> = branches.into_iter().collect();
        let types: Vec<Type> = branches.iter().map(|branch| branch.ty).collect();
        if expected.is_known() {
            let joined = self.lub(&types);
            return if self.conforms(joined, expected) { joined } else { expected };
        }
        let mut joined = self.weak_lub(&types);
        // An array or a string passes for an `IterableOnce`, but what it shares with `Nil` does not.
        if self.is_library(expected, "IterableOnce") && !self.conforms(joined, expected) {
            let iterated: Vec<Type> =
                types.iter().map(|ty| self.as_iterable_once(*ty, expected).unwrap_or(*ty)).collect();
            let all = self.lub(&iterated);
            joined = expected.class().and_then(|class| self.base_type(all, class)).unwrap_or(joined);
        }
        for branch in branches {
            *branch = match std::mem::replace(branch, Typed::UNIT) {
                value if value.ty.widens_to(joined) => value.converted(joined, span),
                value if joined == Type::ANY => value.erased(),
                value => value,
            };
        }
        joined
    }

    pub(super) fn repetition(
        &mut self,
        condition: &'static ast::Expr,
        body: &'static ast::Expr,
        tests_first: bool,
    ) -> Outcome<Typed> {
        let end = Label::fresh();
        let test =
            Expr::branch(self.expr(condition, Type::BOOLEAN)?.code, Expr::UNIT, Expr::Break(end, Box::new(Expr::UNIT)));
        let body = self.expr(body, Type::UNIT)?.code;
        let round = if tests_first { vec![test, body] } else { vec![body, test] };
        Ok(Typed::new(Expr::Label(end, Box::new(Expr::Loop(Box::new(Expr::Block(round))))), Type::UNIT))
    }

    pub(super) fn matching(
        &mut self,
        mut value: Typed,
        cases: &'static [Case],
        expected: Type,
        span: Span,
    ) -> Outcome<Typed> {
        let mut start = Vec::new();
        value.keep(&mut start);
        let mut arms = self.arms(&value, cases, expected)?;
        let ty = self.unite(arms.iter_mut().map(|arm| &mut arm.body), expected, span);
        Ok(Typed::new(first_match(arms, match_error(value.code, span)), ty).after(start))
    }

    pub(super) fn arms(&mut self, value: &Typed, cases: &'static [Case], expected: Type) -> Outcome<Vec<Arm>> {
        let arm = |case: &'static Case| {
            self.nested(ScopeKind::Plain, |checker| {
                let next = Label::fresh();
                let mut matcher = Matcher::new(Expr::Break(next, Box::new(Expr::UNIT)));
                checker.pattern(&case.pattern, value.clone(), &mut matcher)?;
                if let Some(guard) = &case.guard {
                    matcher.require(checker.expr(guard, Type::BOOLEAN)?.code);
                }
                let body = checker.with_bounds(&matcher.bounds, |checker| checker.branch(&case.body, expected))?;
                checker.drop_unread_checks(&mut matcher);
                Ok(Arm { steps: matcher.steps, next: matcher.can_fail.then_some(next), body })
            })
        };
        cases.iter().map(arm).collect()
    }

    pub(super) fn catching(
        &mut self,
        body: &'static ast::Expr,
        cases: &'static [Case],
        finally: Option<&'static ast::Expr>,
        expected: Type,
        span: Span,
    ) -> Outcome<Typed> {
        let mut value = self.branch(body, expected)?;
        if !cases.is_empty() {
            let caught = Local::new("exception", Kind::Any, false);
            let exception = Typed::new(Expr::Local(caught), self.library_type("Throwable", &[])?);
            let mut arms = self.arms(&exception, cases, expected)?;
            let ty = self.unite(arms.iter_mut().map(|arm| &mut arm.body).chain([&mut value]), expected, span);
            let handler = first_match(arms, op(Op::Throw, [exception.code], span));
            value = Typed::new(Expr::Try(Box::new([value.code, handler]), caught), ty);
        }
        if let Some(finally) = finally {
            value.code = Expr::Finally(Box::new([value.code, self.expr(finally, Type::UNIT)?.code]));
        }
        Ok(value)
    }
}

/// The body of the first arm that matches.
pub fn first_match(arms: Vec<Arm>, mut otherwise: Expr) -> Expr {
    let (done, mut tries) = (Label::fresh(), Vec::new());
    for Arm { mut steps, next, body } in arms {
        let Some(next) = next else {
            otherwise = body.after(steps).code;
            break;
        };
        steps.push(Expr::Break(done, Box::new(body.code)));
        tries.push(Expr::Label(next, Box::new(Expr::Block(steps))));
    }
    if tries.is_empty() {
        return otherwise;
    }
    tries.push(otherwise);
    Expr::Label(done, Box::new(Expr::Block(tries)))
}
