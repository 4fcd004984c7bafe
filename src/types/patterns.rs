//! Patterns, as a row of steps that test a value and bind its parts.

use super::casts::is_null;
use super::resolve::within_arity;
use super::scope::{Place, ScopeKind};
use super::symbols::{ClassId, ImportId, ParamId, Progress, VariableId};
use super::ty::{Type, list};
use super::{Checker, Outcome, Typed, fail, op};
use crate::diagnostic::Diagnostic;
use crate::ir::{Expr, Label, Local, Op};
use crate::runtime::{MATCH_ERROR, Value};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, Pattern, PatternKind, TypeKind, Variance};

pub struct Matcher {
    pub steps: Vec<Expr>,
    /// What a failed test runs. It does not come back.
    failure: Expr,
    pub can_fail: bool,
    /// The lower and upper bounds that type parameters have once it has matched.
    pub bounds: Vec<(ParamId, (Type, Type))>,
    /// The steps that check the class of a variable.
    checks: Vec<(usize, VariableId)>,
}

impl Matcher {
    pub fn new(failure: Expr) -> Matcher {
        Matcher { steps: Vec::new(), failure, can_fail: false, bounds: Vec::new(), checks: Vec::new() }
    }

    /// For a value that has to match.
    pub(super) fn required(mut value: Typed, span: Span) -> (Matcher, Typed) {
        let mut steps = Vec::new();
        value.keep(&mut steps);
        (Matcher { steps, ..Matcher::new(match_error(value.code.clone(), span)) }, value)
    }

    pub fn require(&mut self, test: Expr) {
        self.can_fail = true;
        self.steps.push(Expr::branch(test, Expr::UNIT, self.failure.clone()));
    }
}

/// The `Throw` is never reached. It tells the code generator that nothing comes back.
pub fn match_error(value: Expr, span: Span) -> Expr {
    op(Op::Throw, [op(Op::Rust(MATCH_ERROR), [value], span)], span)
}

impl Checker {
    /// Declares the pattern's variables in the current scope, and gives the value with the type that a match proves.
    pub(super) fn pattern(
        &mut self,
        pattern: &'static Pattern,
        mut value: Typed,
        matcher: &mut Matcher,
    ) -> Outcome<Typed> {
        let span = pattern.span;
        value.ty = value.ty.settled();
        if !matches!(pattern.kind, PatternKind::Wildcard | PatternKind::Variable(_)) {
            value.keep(&mut matcher.steps);
        } else if !value.ty.is_primitive() {
            // A variable has a check of its own, which may be dropped.
            value = value.erased();
        }
        match &pattern.kind {
            PatternKind::Wildcard => Ok(value),
            PatternKind::Variable(name) => Ok(self.bind_part(name, span, value, matcher)),
            PatternKind::Bind { name, pattern } => {
                let value = self.pattern(pattern, value, matcher)?;
                Ok(self.bind_part(&name.text, name.span, value, matcher))
            }
            PatternKind::Literal(literal) => {
                let literal = self.literal(literal, value.ty)?;
                self.compare(literal, value, span, matcher)
            }
            PatternKind::Stable(expr) => self.stable(expr, value, matcher),
            PatternKind::Typed { pattern, ty: written } => {
                let (ty, known) = (self.tested_type(written)?, value.ty);
                let value = self.narrow_to(value, ty, span, matcher)?;
                if !self.in_library() && !self.conforms(known, ty) {
                    self.doubt_cast(ty);
                }
                self.require_owner(&value, known, written, matcher)?;
                let value = self.with_own_type(value, known);
                self.pattern(pattern, value, matcher)
            }
            PatternKind::Tuple(parts) => self.tuple_pattern(parts, value, span, matcher),
            PatternKind::Extract { extractor, args } => self.extract(extractor, args, value, span, matcher),
            PatternKind::Rest => fail(span, "`_*` can only end the pattern of a sequence"),
            PatternKind::Alternatives(alternatives) => {
                let (matched, mut tries, mut types) = (Label::fresh(), Vec::new(), Vec::new());
                for alternative in alternatives {
                    if let Some((_, span)) = alternative.bindings().first() {
                        return fail(*span, "an alternative of a pattern cannot bind a variable");
                    }
                    let next = Label::fresh();
                    let mut inner = Matcher::new(Expr::Break(next, Box::new(Expr::UNIT)));
                    types.push(self.pattern(alternative, value.clone(), &mut inner)?.ty);
                    inner.steps.push(Expr::Break(matched, Box::new(Expr::constant(true))));
                    tries.push(Expr::Label(next, Box::new(Expr::Block(inner.steps))));
                }
                tries.push(Expr::constant(false));
                matcher.require(Expr::Label(matched, Box::new(Expr::Block(tries))));
                Ok(Typed::new(value.code, self.lub(&types)))
            }
        }
    }

    pub(super) fn bind_part(&mut self, name: &'static str, span: Span, value: Typed, matcher: &mut Matcher) -> Typed {
        let local = Local::new(name, value.ty.settled().kind(), false);
        let variable = self.declare(local, span, value.ty.settled());
        matcher.steps.push(Expr::Let(local, Box::new(value.code)));
        if let Some(check) = self.generic_check(local, value.ty, span) {
            matcher.checks.push((matcher.steps.len(), variable));
            matcher.steps.push(check);
        }
        Typed::new(Expr::Local(local), value.ty)
    }

    /// Scala casts only the variables that the guard or the body reads.
    pub(super) fn drop_unread_checks(&self, matcher: &mut Matcher) {
        for (step, _) in matcher.checks.iter().filter(|(_, variable)| !self[*variable].is_read) {
            matcher.steps[*step] = Expr::UNIT;
        }
    }

    fn stable(&mut self, expr: &'static ast::Expr, value: Typed, matcher: &mut Matcher) -> Outcome<Typed> {
        let (other, span) = (self.infer(expr, Type::Unknown)?, expr.span);
        let test = match self.builtin_name(expr) {
            Some("None") => op(Op::Same, [value.code.clone(), Expr::Const(Value::NONE)], span),
            Some("Nil") if self.library_args(value.ty, "Seq").is_some() => {
                let is_empty = self.send(value.clone(), "isEmpty", Vec::new(), span)?.code;
                Expr::branch(is_null(value.code.clone(), span), Expr::constant(false), is_empty)
            }
            _ => return self.compare(other, value, span, matcher),
        };
        self.require_possible(value.ty, other.ty, span)?;
        matcher.require(test);
        Ok(value)
    }

    /// The name, if it is a lone one that the program has not given a meaning of its own.
    pub(super) fn builtin_name(&self, expr: &'static ast::Expr) -> Option<&'static str> {
        let ExprKind::Name(name) = &expr.kind else { return None };
        let is_defined = |place: Place| self[place.scope].terms.get(name.as_str()).is_some_and(|all| !all.is_empty());
        let is_imported = |place: Place| {
            let is_programs = |(id, ..): &(ImportId, &str, bool)| matches!(&self[*id].prefix, Progress::Done(Some(prefix)) if self.declares(prefix.ty, name));
            self.imports_of(place, None, name).iter().any(is_programs)
        };
        (!self.outwards().any(|place| is_defined(place) || is_imported(place))).then_some(name)
    }

    fn declares(&self, ty: Type, name: &str) -> bool {
        ty.class()
            .and_then(|class| self[class].user.as_ref())
            .is_some_and(|user| self[user.scope].terms.contains_key(name))
    }

    fn compare(&mut self, other: Typed, value: Typed, span: Span, matcher: &mut Matcher) -> Outcome<Typed> {
        let are_numbers = other.ty.is_numeric() && (value.ty.is_numeric() || self.view(other.ty, value.ty).is_some());
        if !are_numbers {
            self.require_possible(value.ty, other.ty, span)?;
        }
        matcher.require(self.equality(other, value.clone(), span).code);
        Ok(value)
    }

    pub(super) fn tuple_pattern(
        &mut self,
        parts: &'static [Pattern],
        value: Typed,
        span: Span,
        matcher: &mut Matcher,
    ) -> Outcome<Typed> {
        let any = Type::tuple(&vec![Type::ANY; within_arity(parts, span)?.len()]);
        let is_tuple = self.upper_bound(value.ty).class() == any.class();
        let ty = if is_tuple { value.ty } else { any };
        let value = self.narrow_to(value, ty, span, matcher)?;
        for (index, part) in parts.iter().enumerate() {
            let element = self.element(value.clone(), index, span);
            self.pattern(part, element, matcher)?;
        }
        Ok(value)
    }

    /// Tests that the value is of a type.
    pub(super) fn narrow_to(&mut self, value: Typed, ty: Type, span: Span, matcher: &mut Matcher) -> Outcome<Typed> {
        self.require_possible(value.ty, ty, span)?;
        if !(ty.is_primitive() && value.ty == ty) {
            let test = self.matches_type(&value, ty, span)?;
            matcher.require(test);
        }
        matcher.bounds.extend(self.implied_bounds(value.ty, ty));
        // `case xs: List[_]` loses nothing of what is known about the elements.
        let is_vague = ty.args().iter().any(|arg| matches!(arg, Type::Wildcard(_))) && self.conforms(value.ty, ty);
        let ty = if is_vague { value.ty } else { self.with_known_args(ty, value.ty) };
        Ok(Typed::new(value.code, ty))
    }

    /// An `Option[Int]` that is a `Some[_]` is a `Some[Int]`.
    fn with_known_args(&mut self, ty: Type, known: Type) -> Type {
        let (Type::Class(class, args), Type::Class(base, known)) = (ty, self.upper_bound(known)) else { return ty };
        let Some(inherited) = self.base_type(self.own_type(class), base) else { return ty };
        let (own, others) = (self.variances(class), self.variances(base));
        let known_arg = |(index, (arg, param)): (usize, (&Type, &Type))| {
            let place = inherited
                .args()
                .iter()
                .position(|it| it == param)
                .filter(|_| matches!(arg, Type::Wildcard([Type::ANY])));
            match place.map(|place| (own[index], others[place], known[place])) {
                Some((Variance::Covariant, _, known) | (_, Variance::Invariant, known)) => known,
                Some((Variance::Invariant, Variance::Covariant, known)) => {
                    Type::Wildcard(list(&[known.without_wildcard()]))
                }
                _ => *arg,
            }
        };
        ty.with_args(&args.iter().zip(self[class].params).enumerate().map(known_arg).collect::<Vec<_>>())
    }

    /// A value that turns out to have a trait of the program keeps the members of its own type.
    fn with_own_type(&mut self, value: Typed, known: Type) -> Typed {
        match (known, value.ty) {
            (Type::Class(own, _), Type::Class(found, _))
                if self.is_programs(known)
                    && self.is_programs(value.ty)
                    && !self.extends(found, own)
                    && !self.extends(own, found) =>
            {
                Typed::new(value.code, Type::And(list(&[known, value.ty])))
            }
            _ => value,
        }
    }

    /// Tests that an instance of an inner class, or a value of an enumeration, has the owner that its type names.
    fn require_owner(
        &mut self,
        value: &Typed,
        known: Type,
        written: &'static ast::Type,
        matcher: &mut Matcher,
    ) -> Outcome<()> {
        let (TypeKind::Named { path, .. }, Type::Class(class, args)) = (&written.kind, value.ty) else { return Ok(()) };
        if self.is_projection(written)? {
            return Ok(());
        }
        let span = written.span;
        let refusal = || Diagnostic::unsupported(span, "testing a value for an inner class by this name");
        if self.is_library(value.ty, "Enumeration.Value") {
            let holder = args.first().and_then(|object| object.class()).or(self.library_class("Enumeration"));
            let owner = match holder.ok_or_else(refusal)? {
                object if !args.is_empty() && self.is_static_object(object) => self.this_of(object),
                holder => self.instance_around(holder, written)?.ok_or_else(refusal)?,
            };
            matcher.require(self.send_private(owner, "owns", vec![value.clone()], span)?.code);
        } else if let Some(outer) = self.outer_to_test(class, known, path.len() > 1) {
            let wanted = self.instance_around(outer, written)?.ok_or_else(refusal)?;
            matcher.require(op(Op::Same, [self.outer_of(class, outer, value.code.clone(), span), wanted.code], span));
        }
        Ok(())
    }

    /// The outer class, if a pattern for `class` has to test its instance. An inner class that is named alone belongs
    /// to the same instance as the other inner classes in sight.
    pub(super) fn outer_to_test(&mut self, class: ClassId, known: Type, is_qualified: bool) -> Option<ClassId> {
        let known = self.upper_bound(known).class().filter(|known| !self.noted.projected.contains(known));
        let known = known.and_then(|known| Some(self[self[known].user.as_ref()?.place.scope].kind));
        self.tested_outer(class).filter(|outer| is_qualified || known != Some(ScopeKind::Class(*outer)))
    }

    /// What it says about `T` that an `Expr[T]` turns out to be a `Number`, which extends `Expr[Int]`.
    fn implied_bounds(&mut self, known: Type, found: Type) -> Vec<(ParamId, (Type, Type))> {
        let (Type::Class(class, args), true) = (known, self.is_programs(found) && found.class() != known.class())
        else {
            return Vec::new();
        };
        let actual = self.base_type(found, class).map(Type::args).unwrap_or_default();
        let mut implied = Vec::new();
        for ((arg, actual), variance) in args.iter().zip(actual).zip(self.variances(class)) {
            let is_vague =
                *actual == Type::ANY || actual.contains(&|part| matches!(part, Type::Param(_) | Type::Wildcard(_)));
            let (Type::Param(param), false) = (*arg, is_vague) else { continue };
            let (lower, upper) = self.bounds(param);
            implied.push((
                param,
                match variance {
                    Variance::Invariant => (*actual, *actual),
                    Variance::Covariant if *actual == Type::NOTHING => continue,
                    Variance::Covariant => (*actual, upper),
                    Variance::Contravariant => (lower, *actual),
                },
            ));
        }
        implied
    }

    /// A class with the type arguments that an instance must have if it is also a `known`.
    pub(super) fn refined(&mut self, class: ClassId, known: Type) -> Type {
        if let Some(base) = self.base_type(known, class) {
            return base;
        }
        let (own, params, known) = (self.own_type(class), self[class].params, self.upper_bound(known));
        let args = self.solve_for(params, Type::ANY, |checker, vars| checker.conforms(own.with_args(vars), known));
        own.with_args(&args.unwrap_or_else(|| vec![Type::ANY; params.len()]))
    }

    /// Scala rejects a pattern that no value of the type could match.
    fn require_possible(&mut self, known: Type, wanted: Type, span: Span) -> Outcome<()> {
        let (Type::Class(a, _), Type::Class(b, _)) = (self.upper_bound(known), self.upper_bound(wanted)) else {
            return Ok(());
        };
        let is_bottom = |ty| matches!(ty, Type::NOTHING | Type::NULL);
        let could_mix = |open: ClassId, other: ClassId| self.is_trait(open) && !self.is_closed(other);
        if could_mix(a, b)
            || could_mix(b, a)
            || is_bottom(known)
            || is_bottom(wanted) && !known.is_primitive()
            || self.extends(a, b)
            || self.extends(b, a)
        {
            return Ok(());
        }
        // An `AnyRef` may be a boxed number.
        if known == Type::ANY_REF {
            return Ok(());
        }
        let (known, wanted) = (self.show(known), self.show(wanted));
        fail(span, format!("this pattern is for `{wanted}`, but the value is `{known}`"))
    }
}
