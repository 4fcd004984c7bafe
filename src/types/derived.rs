//! Methods that Scala gives a class for what it extends. Those of case classes are the runtime's.

use super::members::Found;
use super::symbols::{ClassId, UserClass};
use super::ty::Type;
use super::{Checker, Outcome, Typed, fail, op};
use crate::ir::{Body, Expr, Local, Op};
use crate::runtime::{Function, Kind};

impl Checker {
    /// A class that extends a function type prints as `<function1>`, unless the program says otherwise.
    pub(super) fn derive_function_text(&mut self, class: ClassId) -> Outcome<()> {
        let Some((params, _)) = self.class_ancestors(class).iter().find_map(|ancestor| ancestor.as_function()) else {
            return Ok(());
        };
        let is_builtin = |checker: &Checker, found: &Found| checker.identify(*found).1.is_builtin();
        if !self.user(class).is_trait()
            && self.definitions(self.own_type(class), "toString")?.iter().all(|it| is_builtin(self, it))
        {
            let text = Expr::constant(format!("<function{}>", params.len()));
            self.add_derived(class, "toString", vec![self.user(class).this], text);
        }
        Ok(())
    }

    /// A class that extends `AnyVal` is allocated like any other, but equals and hashes as its one field does.
    pub(super) fn derive_equality(&mut self, class: ClassId) -> Outcome<()> {
        if !self.class_ancestors(class).contains(&Type::ANY_VAL) {
            return Ok(());
        }
        let UserClass { this, span, .. } = *self.user(class);
        let [field] = self.user(class).params[..] else {
            return fail(span, "a class that extends `AnyVal` needs exactly one `val` parameter");
        };
        let (runtime, ty) = (self.layout(class).class, self.own_type(class));
        let other = Local::new("other", Kind::Any, false);
        let own = self.read(field, Some(Typed::new(Expr::Local(this), ty)), span)?;
        let others = self.read(field, Some(Typed::new(Expr::Local(other), ty)), span)?;

        let hash = self.send(own.clone(), "hashCode", Vec::new(), span)?.code;
        let is_alike = op(Op::IsInstance(runtime), [Expr::Local(other)], span);
        let equals = Expr::branch(is_alike, self.equality(own, others, span).code, Expr::constant(false));
        self.add_derived(class, "hashCode", vec![this], hash);
        self.add_derived(class, "equals", vec![this, other], equals);
        Ok(())
    }

    fn add_derived(&mut self, class: ClassId, name: &str, params: Vec<Local>, code: Expr) {
        let function = Function::new(name, params.len());
        function.define(Body::new(params, code));
        self.layout(class).class.add_method(name, function);
    }
}
