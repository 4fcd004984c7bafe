//! Methods that Scala gives a class for what it extends. Those of case classes are the runtime's.

use super::casts::{all_hold, any_holds, is_null};
use super::symbols::{ClassId, UserClass};
use super::ty::Type;
use super::{Checker, Outcome, Typed, fail, op};
use crate::diagnostic::Diagnostic;
use crate::ir::{Body, Expr, Local, Op};
use crate::runtime::{Function, Kind, Site};
use crate::source::Span;

impl Checker {
    /// A function prints as `<function1>` and a collection as its elements, unless the program says otherwise.
    pub(super) fn derive_text(&mut self, class: ClassId) -> Outcome<()> {
        let UserClass { this, span, .. } = *self.user(class);
        if self.user(class).is_trait() || self.defines_own(class, "toString")? {
            return Ok(());
        }
        for ancestor in self.class_ancestors(class) {
            let text = match ancestor.as_function() {
                Some((params, _)) => Expr::constant(format!("<function{}>", params.len())),
                None if !self.is_programs(*ancestor)
                    && let Some(variant) = self.inherited_variant("toString", *ancestor)? =>
                {
                    op(variant, [Expr::Local(this)], span)
                }
                None => continue,
            };
            self.add_derived(class, "toString", vec![this], text);
            break;
        }
        Ok(())
    }

    /// Whether the program gives the class a member of this name, perhaps by inheritance.
    fn defines_own(&mut self, class: ClassId, name: &'static str) -> Outcome<bool> {
        Ok(self.definitions(self.own_type(class), name)?.iter().any(|found| !self.identify(*found).1.is_builtin()))
    }

    /// A class that extends `AnyVal` is allocated like any other, but equals and hashes as its one field does.
    /// Inner case classes and case objects are equal only within one outer instance.
    pub(super) fn derive_equality(&mut self, class: ClassId) -> Outcome<()> {
        let UserClass { this, span, instance, is_static, .. } = *self.user(class);
        let ancestors = self.class_ancestors(class);
        let is_case = |ty: &Type| ty.class().and_then(|it| self[it].user.as_ref()).is_some_and(|user| user.is_case());
        let is_derived = ancestors.iter().any(is_case) && !self.defines_own(class, "equals")?;
        if is_derived && self.defines_own(class, "canEqual")? {
            return Err(Diagnostic::unsupported(span, "a `canEqual` for the `equals` of a case class").into());
        }
        let (ty, other) = (self.own_type(class), Local::new("other", Kind::Any, false));
        let both = [this, other].map(|local| Typed::new(Expr::Local(local), ty));
        let mut tests = vec![op(Op::IsInstance(self.layout(class).class), [Expr::Local(other)], span)];
        if ancestors.contains(&Type::ANY_VAL) {
            let [field] = self.user(class).params[..] else {
                return fail(span, "a class that extends `AnyVal` needs exactly one `val` parameter");
            };
            let own = self.read(field, Some(both[0].clone()), span)?;
            let hash = self.send(own, "hashCode", Vec::new(), span)?.code;
            self.add_derived(class, "hashCode", vec![this], hash);
        } else if !is_derived || !self.user(class).is_case() {
            return Ok(());
        } else if instance.is_some() && !is_static {
            tests.push(op(Op::Same, [this, other].map(Expr::Local), span));
        } else if let Some(outer) = self.tested_outer(class) {
            tests.push(op(Op::Same, both.clone().map(|it| self.outer_of(class, outer, it.code, span)), span));
        } else {
            return Ok(());
        }
        for index in 0..self.signature(self.user(class).constructors[0])?.lists[0].params.len() {
            let [own, others] = both.clone().map(|it| self.read(self.user(class).params[index], Some(it), span));
            tests.push(self.equality(own?, others?, span).code);
        }
        // A case class equals itself even if a field, such as NaN, does not.
        let is_same = is_derived.then(|| op(Op::Same, [this, other].map(Expr::Local), span));
        let is_equal = any_holds(is_same.into_iter().chain([all_hold(tests)]).collect());
        self.add_derived(class, "equals", vec![this, other], is_equal);
        Ok(())
    }

    /// A value of a class that extends `AnyVal` is its field on the JVM, so one that was never set holds a zero.
    pub(super) fn zero_for_null(&mut self, mut value: Typed, span: Span) -> Outcome<Typed> {
        let Some(class) = value.ty.class().filter(|_| self.is_programs(value.ty)) else { return Ok(value) };
        let [field] = self.user(class).params[..] else { return Ok(value) };
        if !self.class_ancestors(class).contains(&Type::ANY_VAL) {
            return Ok(value);
        }
        let zero = vec![Expr::constant(self.variable_type(field)?.kind().zero())];
        let made = self.construct(class, self.user(class).constructors[0], None, zero, Site::new(span, "new"))?;
        let mut start = Vec::new();
        value.keep(&mut start);
        Ok(Typed::new(Expr::branch(is_null(value.code.clone(), span), made, value.code), value.ty).after(start))
    }

    fn add_derived(&mut self, class: ClassId, name: &str, params: Vec<Local>, code: Expr) {
        let function = Function::new(name, params.len());
        function.define(Body::new(params, code));
        self.layout(class).class.add_method(name, function);
    }
}
