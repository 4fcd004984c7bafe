//! `=`, and `+=` with its kin.

use super::arguments::{Arg, ArgValue, Args};
use super::call::{Call, Callee};
use super::symbols::{Source, VariableId};
use super::ty::Type;
use super::variables::setter_name;
use super::{Checker, Fault, Outcome, Typed, fail};
use crate::diagnostic::Diagnostic;
use crate::ir::{Expr, Local};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, Ident};

/// What can be assigned to.
enum Destination {
    Variable(VariableId, Option<Typed>),
    /// A setter or an `update`, with the arguments that come before the value.
    Method(Callee, Vec<Typed>),
}

impl Checker {
    pub(super) fn assign(
        &mut self,
        target: &'static ast::Expr,
        value: &'static ast::Expr,
        span: Span,
    ) -> Outcome<Typed> {
        let callee = self.callee(target).map_err(|fault| match &target.kind {
            ExprKind::Name(name) => {
                fault.amend(|error| error.with_hint(format!("to define it, write `val {name} = …`")))
            }
            _ => fault,
        })?;
        let destination = self.destination(&callee, target)?.ok_or_else(|| self.immutable(&callee, target.span))?;
        self.write(destination, Arg::new(ArgValue::Written(value), value.span), span)
    }

    fn destination(&mut self, callee: &Callee, target: &ast::Expr) -> Outcome<Option<Destination>> {
        let (receiver, name) = match callee {
            Callee::Variable(id, receiver, _) if self[*id].mutable => {
                return Ok(Some(Destination::Variable(*id, receiver.clone())));
            }
            Callee::Variable(id, receiver, _) => (receiver, self[*id].name),
            Callee::Methods(call) => (&call.receiver, call.name),
            _ => return Ok(None),
        };
        let (Some(receiver), setter) = (receiver, setter_name(name)) else { return Ok(None) };
        let Some(member) = self.find_member(receiver.ty, setter)? else { return Ok(None) };
        Ok(Some(Destination::Method(self.attach(receiver.clone(), member, setter, target.span)?, Vec::new())))
    }

    fn write(&mut self, destination: Destination, mut value: Arg, span: Span) -> Outcome<Typed> {
        match destination {
            Destination::Variable(id, receiver) => {
                let ty = match &receiver {
                    Some(receiver) => self.member_variable_type(id, receiver.ty)?,
                    None => self.variable_type(id)?,
                };
                let typed = self.argument(&mut value, ty)?;
                let code = self.adapt(typed, ty, value.span)?.code;
                Ok(Typed::new(self.store(id, receiver.map(|receiver| receiver.code), code, span), Type::UNIT))
            }
            Destination::Method(method, first) => {
                let mut args = Args::typed(first, span);
                args.args.push(value);
                self.apply(method, [args].into(), span, Type::Unknown)
            }
        }
    }

    /// `receiver.name_=` for a `var`, which has no such method here.
    pub(super) fn setter_function(&mut self, id: VariableId, mut receiver: Typed, span: Span) -> Outcome<Typed> {
        let (ty, mut start) = (self.member_variable_type(id, receiver.ty)?, Vec::new());
        receiver.keep(&mut start);
        let value = Local::new("value", ty.kind(), false);
        let store = self.store(id, Some(receiver.code), Expr::Local(value), span);
        Ok(Typed::function(vec![value], &[ty], Typed::new(store, Type::UNIT)).after(start))
    }

    fn immutable(&self, callee: &Callee, span: Span) -> Fault {
        let id = match callee {
            Callee::Variable(id, ..) => id,
            Callee::Methods(Call { name: name @ ("sc" | "spark"), .. }) => {
                let error = Diagnostic::error(span, format!("`{name}` is ready to use, and cannot be assigned to"));
                return error.with_hint("this looks like PySpark, and sprk runs Scala, as spark-shell does").into();
            }
            _ => return Diagnostic::error(span, "this cannot be assigned to").into(),
        };
        let variable = &self[*id];
        let error = Diagnostic::error(span, format!("`{}` is a `val`, so it cannot be assigned to", variable.name));
        match variable.source {
            Source::Value(_) | Source::Parameter(..) => {
                error.with_label(variable.span, "declare it with `var` to change it")
            }
            _ => error,
        }
        .into()
    }

    /// `target += args` calls `+=` if there is one, and is otherwise `target = target + args`.
    pub(super) fn assign_with(
        &mut self,
        target: &'static ast::Expr,
        operator: &'static Ident,
        args: &'static [ast::Expr],
        span: Span,
    ) -> Outcome<Typed> {
        let mut start = Vec::new();
        let (current, destination) = match &target.kind {
            ExprKind::Apply { function, args: indices } => self.indexed(function, indices, target.span, &mut start)?,
            _ => {
                let mut callee = self.callee(target)?;
                if let Callee::Variable(_, Some(receiver), _) | Callee::Methods(Call { receiver: Some(receiver), .. }) =
                    &mut callee
                {
                    receiver.keep(&mut start);
                }
                let destination =
                    self.destination(&callee, target)?.ok_or_else(|| self.immutable(&callee, target.span));
                (self.value(callee, target.span, Type::Unknown)?, destination)
            }
        };
        let (name, lists) = (operator.text.as_str(), [Args::written(args, span)].into());
        let plain = &name[..name.len() - 1];
        let calls = self.find_member(current.ty, name)?.is_some()
            || destination.is_err()
                && (self.is_lacking(current.ty, name) || self.find_member(current.ty, plain)?.is_none());
        if calls {
            let method = self.select(current, name, operator.span)?;
            return Ok(self.apply(method, lists, span, Type::Unknown)?.after(start));
        }
        let (destination, expected) = (destination?, current.ty);
        let method = self.select(current, plain, operator.span)?;
        let value = self.apply(method, lists, span, expected)?;
        Ok(self.write(destination, Arg::new(ArgValue::Typed(value), span), span)?.after(start))
    }

    /// The value of `function(indices)`, and the `update` that replaces it.
    fn indexed(
        &mut self,
        function: &'static ast::Expr,
        indices: &'static [ast::Expr],
        span: Span,
        start: &mut Vec<Expr>,
    ) -> Outcome<(Typed, Outcome<Destination>)> {
        let callee = self.callee(function)?;
        if self.needs_arguments(&callee)? || indices.is_empty() {
            let value = self.apply(callee, [Args::written(indices, span)].into(), function.span, Type::Unknown)?;
            return Ok((value, fail(span, "the result of a method cannot be assigned to")));
        }
        let mut collection = self.value(callee, function.span, Type::Unknown)?;
        collection.keep(start);
        let mut values = Vec::new();
        for index in indices {
            let mut value = self.infer(index, Type::Unknown)?;
            value.keep(start);
            values.push(value);
        }
        let apply = self.select_apply(collection.clone(), function.span)?;
        let current = self.apply(apply, [Args::typed(values.clone(), span)].into(), span, Type::Unknown)?;
        Ok((current, self.select(collection, "update", span).map(|update| Destination::Method(update, values))))
    }
}
