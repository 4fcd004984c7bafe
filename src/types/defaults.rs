//! Default arguments. Each is a function of the receiver and the earlier lists, which an override inherits or replaces.

use super::arguments::Operands;
use super::builtins::faulty;
use super::call::{Call, Instance, Mode};
use super::members::{Candidate, Found};
use super::scope::ScopeKind;
use super::symbols::{DefaultValue, Fallback, MethodId, Param, ParamList, Signature, Target};
use super::ty::Type;
use super::{Checker, Fault, Outcome, Typed};
use crate::ir::{Body, Expr, Op};
use crate::runtime::{Function, intern};
use crate::source::Span;

impl Checker {
    /// The signature of a method, with the defaults of those that it overrides.
    pub(super) fn with_inherited_defaults(
        &mut self,
        id: MethodId,
        own: &'static Signature,
    ) -> Outcome<&'static Signature> {
        if !matches!(self[id].target, Target::Program) || own.params().all(|param| param.default.is_some()) {
            return Ok(own);
        }
        let mut completed: Option<Signature> = None;
        for other in self.overridden(Found::Method(Candidate::plain(id)))? {
            let Found::Method(Candidate { method, .. }) = other else { continue };
            for (index, param) in self.signature(method)?.params().enumerate() {
                if let (Some(Fallback::Written(_)), Target::Program) = (param.default, self[method].target) {
                    let lists = &mut completed.get_or_insert_with(|| own.clone()).lists;
                    if let Some(heir) = lists.iter_mut().flat_map(|list| &mut list.params).nth(index) {
                        heir.default.get_or_insert(Fallback::Inherited(method, param));
                    }
                }
            }
        }
        Ok(completed.map_or(own, |completed| Box::leak(Box::new(completed))))
    }

    /// What stands for an argument that a call leaves out.
    pub(super) fn default_argument(
        &mut self,
        call: &Call,
        instance: &Instance,
        param: &'static Param,
        operands: &mut Operands,
        span: Span,
    ) -> Outcome<Typed> {
        let method = instance.candidate.method;
        let (author, written) = match param.default {
            Some(Fallback::Member(member)) => {
                operands.keep();
                return self.read(member, operands.receiver.clone(), span);
            }
            Some(Fallback::Element(index)) => {
                operands.keep();
                return Ok(self.element(operands.receiver.clone().ok_or(Fault::REPORTED)?, index, span));
            }
            Some(Fallback::Inherited(author, written)) => (author, written),
            _ => (method, param),
        };
        // Scala keeps the defaults of a constructor in the companion.
        if let Target::Constructor(class) = self[method].target
            && let Some(companion) = self.user(class).companion
        {
            operands.prelude.extend(self.start_object(companion, span));
        }
        let DefaultValue { function, ty, constant } = self.default_value(author, written)?;
        let is_open =
            call.mode == Mode::Normal && matches!(self[method].target, Target::Program) && self.is_overridable(method);
        if let Some(constant) = constant.filter(|_| !is_open) {
            return Ok(Typed::new(Expr::Const(constant), ty));
        }
        operands.keep();
        let receiver = match (self[method].target, call.mode) {
            (Target::Constructor(class), Mode::Initialize) => self.outer_instance(class, None, span)?,
            (Target::Constructor(_), _) => operands.receiver.clone(),
            _ => operands.receiver.clone().filter(|_| self.default_takes_receiver(method)),
        };
        let operation = match receiver.as_ref().filter(|_| is_open) {
            Some(receiver) => {
                Op::Invoke { name: self.default_name(author, written)?, likely: self.likely_class(receiver.ty) }
            }
            None => Op::Call(function),
        };
        let is_generic = |ty: Type| ty.contains(&|part| instance.signature.type_params.contains(&part));
        // An override's default may have any type that the parameter allows.
        let is_exact = author == method && (!is_open || is_generic(param.ty));
        let ty = self.instantiated(if is_exact { ty } else { param.ty }, &instance.candidate, &[], &[]);
        let inputs = receiver.iter().chain(&operands.values).map(|operand| operand.code.clone()).collect();
        Ok(Typed::op(operation, inputs, if is_generic(ty) { Type::Unknown } else { ty }, span))
    }

    fn default_takes_receiver(&self, method: MethodId) -> bool {
        self.takes_receiver(method)
            && self[method].name != "this"
            && !matches!(self[method].target, Target::Constructor(_))
    }

    /// The name by which a default is found on an instance. It is the same in each override.
    fn default_name(&mut self, method: MethodId, param: &Param) -> Outcome<&'static str> {
        let index = self.signature(method)?.params().take_while(|earlier| earlier.name != param.name).count();
        Ok(intern(&format!("{} default {index}", self.dispatch_name(method)?)))
    }

    /// The default that is written for a parameter of this very method.
    pub(super) fn default_value(&mut self, method: MethodId, param: &'static Param) -> Outcome<DefaultValue> {
        if let Some((_, value)) = self[method].defaults.iter().find(|(name, _)| *name == param.name) {
            return Ok(value.clone());
        }
        let (Some(Fallback::Written(expr)), signature) = (param.default, self.signature(method)?) else {
            return Err(Fault::REPORTED);
        };
        let earlier = signature.lists.iter().take_while(|list| list.params.iter().all(|own| own.name != param.name));
        let earlier: Vec<&ParamList> = earlier.collect();
        let has_receiver = self.default_takes_receiver(method);
        let outer = if let Target::Constructor(class) = self[method].target { self.outer_class(class) } else { None };
        let arity =
            usize::from(has_receiver || outer.is_some()) + earlier.iter().map(|list| list.params.len()).sum::<usize>();
        let function = Function::new(param.name, arity);
        // A default may call its own method.
        let slot = self[method].defaults.len();
        self[method].defaults.push((param.name, DefaultValue { function, ty: param.ty, constant: None }));

        let unknowns = vec![Type::Unknown; signature.type_params.len()];
        let checked = self.in_method(method, has_receiver, &earlier, ScopeKind::Deferred, |checker| {
            checker.expr(expr, param.ty.substitute(signature.type_params, &unknowns))
        });
        let (mut params, value) = checked.map_err(|fault| match self[method].target {
            Target::Library(member, _) => faulty(member.signature, fault),
            _ => fault,
        })?;
        let constant = if let Expr::Const(constant) = &value.code { Some(constant.clone()) } else { None };
        self[method].defaults[slot].1 = DefaultValue { function, ty: value.ty, constant };

        params.splice(0..0, outer.map(|outer| self.user(outer).this));
        let owner = self[method].owner.filter(|_| has_receiver);
        let body = Body { library: expr.span.is_builtin(), ..Body::new(params, value.code) };
        self.define_function(function, owner.or(outer), body);
        if let Some(class) = owner.filter(|_| self[method].access.is_inherited()) {
            self.layout(class).class.add_method(self.default_name(method, param)?, function);
        }
        Ok(self[method].defaults[slot].1.clone())
    }
}
