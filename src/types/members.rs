//! The members of a type, and which of them a program may see.

use std::collections::VecDeque;

use super::arguments::Args;
use super::call::{Call, Callee, Mode};
use super::catalog::ModuleId;
use super::operators;
use super::scope::{Place, Symbol};
use super::symbols::{
    Access, ClassId, Fallback, Method, MethodId, Param, ParamList, Passing, Signature, Target, VariableId,
};
use super::ty::{Type, Types, list};
use super::{Checker, Outcome, Typed};
use crate::diagnostic::Diagnostic;
use crate::ir::{Expr, Op};
use crate::runtime::{intern, tuple_class};
use crate::source::Span;

/// The library's implicit conversions, which apply where they are imported.
const VIEWS: [&str; 8] = [
    "infixOrderingOps",
    "orderingToOrdered",
    "mkOrderingOps",
    "infixNumericOps",
    "infixIntegralOps",
    "infixFractionalOps",
    "mkNumericOps",
    "scalaUtilChainingOps",
];

/// What a name selects from a type.
pub enum Member {
    Module(ModuleId),
    /// One that the checker knows by itself.
    Operator,
    Element(usize),
    Variable(VariableId),
    Methods(Vec<Candidate>),
    /// A member of what this method converts the receiver to.
    Converted(&'static str),
}

/// One definition of a name.
#[derive(Clone, Copy)]
pub enum Found {
    Variable(VariableId),
    Method(Candidate),
}

/// A method, and what its owner's type parameters stand for.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub method: MethodId,
    pub from: Types,
    pub to: Types,
    pub receiver: Type,
}

impl Candidate {
    pub fn plain(method: MethodId) -> Candidate {
        Candidate { method, from: &[], to: &[], receiver: Type::ANY }
    }
}

impl Checker {
    pub(super) fn select(&mut self, receiver: Typed, name: &'static str, span: Span) -> Outcome<Callee> {
        let mut member = self.find_member(receiver.ty, name)?;
        if let Some(Member::Variable(id)) = member
            && self.is_parameter_of_another(id, &receiver)
        {
            let inherited = self.definitions(receiver.ty, name)?.split_off(1);
            member = self.without_overridden(inherited)?.or(member);
        }
        if member.is_none()
            && let Some(operand) = self.with_imported_operator(&receiver, name, span)?
        {
            return self.select(operand, name, span);
        }
        match member {
            Some(member) => self.attach(receiver, member, name, span),
            None if let ("unapply", Some(class)) = (name, self.case_class_of(receiver.ty)) => {
                self.case_unapply(class, receiver.ty, span).map(Callee::Value)
            }
            // Anything can be put before a string.
            None if name == "+" => Ok(Callee::Operator(receiver, name, span)),
            None if matches!(name, "tupled" | "curried") && self.case_class_of(receiver.ty).is_some() => {
                let apply = self.select(receiver, "apply", span)?;
                let function = self.method_value(apply, span, Type::Unknown)?;
                self.select(function, name, span)
            }
            None if let Some(variable) = name.strip_suffix("_=")
                && let Some(Member::Variable(id)) = self.find_member(receiver.ty, variable)?
                && self[id].mutable =>
            {
                self.setter_function(id, receiver, span).map(Callee::Value)
            }
            None => Err(self.unknown_member(receiver.ty, name, span)),
        }
    }

    /// A class parameter without `val` hides an inherited member only on `this`.
    fn is_parameter_of_another(&self, id: VariableId, receiver: &Typed) -> bool {
        let is_this = |class| matches!(receiver.code, Expr::Local(local) if local == self.user(class).this);
        self[id].access == Access::Parameter && !self[id].owner.is_some_and(is_this)
    }

    /// Converts the receiver to something that has the member, through one of the [`VIEWS`].
    fn with_imported_operator(&mut self, receiver: &Typed, name: &'static str, span: Span) -> Outcome<Option<Typed>> {
        for view in VIEWS {
            if !self.in_library()
                && let Some(callee) = self.try_lookup(view, span)?
                && let Ok(operand) =
                    self.apply(callee, [Args::typed(vec![receiver.clone()], span)].into(), span, Type::Unknown)
                && self.find_member(operand.ty, name)?.is_some()
            {
                return Ok(Some(operand));
            }
        }
        Ok(None)
    }

    pub(super) fn attach(
        &mut self,
        receiver: Typed,
        member: Member,
        name: &'static str,
        span: Span,
    ) -> Outcome<Callee> {
        Ok(match member {
            Member::Module(module) => Callee::Value(Typed::module(module)),
            Member::Operator => Callee::Operator(receiver, name, span),
            Member::Element(index) => Callee::Value(self.element(receiver, index, span)),
            Member::Variable(id) => Callee::Variable(id, Some(receiver), span),
            Member::Methods(candidates) => Callee::Methods(Call::new(Some(receiver), name, span, candidates)),
            Member::Converted(conversion) => {
                let converted = self.send_private(receiver, conversion, Vec::new(), span)?;
                self.select(converted, name, span)?
            }
        })
    }

    pub(super) fn element(&mut self, tuple: Typed, index: usize, span: Span) -> Typed {
        let elements = self.upper_bound(tuple.ty).args();
        Typed::op(
            Op::Field(tuple_class(elements.len()), index),
            vec![tuple.code],
            elements[index].without_wildcard(),
            span,
        )
    }

    pub(super) fn find_member(&mut self, ty: Type, name: &'static str) -> Outcome<Option<Member>> {
        let (ty, bound) = (ty.settled(), self.upper_bound(ty));
        let is_reference_test = matches!(name, "eq" | "ne") && ty.unboxed().is_some();
        if operators::is_operator(bound, name) || is_reference_test || name == "+" && self.is_library(bound, "String") {
            return Ok(Some(Member::Operator));
        }
        let position = name.strip_prefix('_').and_then(|digits| digits.parse::<usize>().ok()?.checked_sub(1));
        if let Some(index) = position.filter(|index| bound.as_tuple().is_some_and(|all| *index < all.len())) {
            return Ok(Some(Member::Element(index)));
        }
        let mut found = self.definitions(ty, name)?;
        found.retain(|found| self.is_accessible(*found));
        // The library means its own private members, whatever a program's class calls its own.
        let is_builtin = |found: &Found| self.identify(*found).1.is_builtin();
        if found.iter().any(|found| is_builtin(found) && self.found_access(*found) == Access::Private) {
            found.retain(is_builtin);
        }
        if let Some(member) = self.without_overridden(found)? {
            return Ok(Some(member));
        }
        let (conversion, converted) = match bound {
            Type::Module(module) => return Ok(module.child(name).map(Member::Module)),
            Type::BYTE | Type::SHORT | Type::CHAR => ("toInt", Type::INT),
            _ if name != "lazyZip"
                && let Some([elements @ .., _]) =
                    self.library_args(bound, "LazyZip2").or_else(|| self.library_args(bound, "LazyZip3")) =>
            {
                ("asIterable", self.library_type("Iterable", &[Type::tuple(elements)])?)
            }
            _ => match self.library_args(bound, "Option") {
                Some(args) if name != "apply" && name != "+" => ("asIterable", self.library_type("Iterable", args)?),
                _ => return Ok(None),
            },
        };
        Ok(self.find_member(converted, name)?.map(|_| Member::Converted(conversion)))
    }

    /// The methods that share a variable's name, as with a builder's `name` and `name(text)`.
    pub(super) fn methods_beside(&mut self, id: VariableId, receiver: Type) -> Outcome<Option<Vec<Candidate>>> {
        let mut found = self.definitions(receiver, self[id].name)?;
        found.retain(|found| {
            let is_programs = |method: &Method| method.has_params() && method.owner.is_some();
            matches!(found, Found::Method(it) if is_programs(&self[it.method])) && self.is_accessible(*found)
        });
        Ok(if let Some(Member::Methods(methods)) = self.without_overridden(found)? { Some(methods) } else { None })
    }

    /// The call of such a method, unless the arguments are for the `apply` of the variable's value.
    pub(super) fn call_beside(
        &mut self,
        id: VariableId,
        receiver: &Typed,
        lists: &mut VecDeque<Args>,
        expected: Type,
        span: Span,
    ) -> Outcome<Option<Call>> {
        let Some(methods) = self.methods_beside(id, receiver.ty)? else { return Ok(None) };
        let (name, ty) = (self[id].name, self.member_variable_type(id, receiver.ty)?);
        if let Some(Member::Methods(own)) = self.find_member(ty, "apply")?.filter(|_| !self.is_library(ty, "String")) {
            let (given, taken) = (self.first_params(&own)?, self.first_params(&methods)?);
            if given.iter().any(|given| taken.iter().any(|taken| self.weakly_conforms(*given, *taken))) {
                let what = "a method with the name of a variable that takes the same arguments";
                return Err(Diagnostic::unsupported(span, what).into());
            }
            let mut both = Call::new(None, name, span, [&methods[..], &own].concat());
            let chosen = self.choose(&mut both, lists, expected, false)?.method;
            if own.iter().any(|apply| apply.method == chosen) {
                return Ok(None);
            }
        }
        Ok(Some(Call::new(Some(receiver.clone()), name, span, methods)))
    }

    fn first_params(&mut self, candidates: &[Candidate]) -> Outcome<Vec<Type>> {
        let mut types = Vec::new();
        for candidate in candidates {
            let first = self.signature(candidate.method)?.params().next();
            types.extend(first.map(|param| self.instantiated(param.ty, candidate, &[], &[])));
        }
        Ok(types)
    }

    fn without_overridden(&mut self, found: Vec<Found>) -> Outcome<Option<Member>> {
        let mut candidates: Vec<Candidate> = Vec::new();
        for definition in found {
            match definition {
                Found::Variable(id) if candidates.iter().all(|it| self[it.method].has_params()) => {
                    return Ok(Some(Member::Variable(id)));
                }
                Found::Variable(_) => {}
                Found::Method(candidate) => {
                    let mut is_overridden = false;
                    for nearer in &candidates {
                        // The library may declare a member twice on purpose: the first that fits wins.
                        let is_programs = !self[nearer.method].span.is_builtin();
                        is_overridden |= is_programs && self.matches(Found::Method(*nearer), definition)?;
                    }
                    candidates.extend((!is_overridden).then_some(candidate));
                }
            }
        }
        Ok((!candidates.is_empty()).then_some(Member::Methods(candidates)))
    }

    /// The types whose members a value has, nearest first.
    pub(super) fn member_sources(&mut self, ty: Type) -> Vec<Type> {
        let args: Vec<Type> = ty.args().iter().map(|arg| arg.without_wildcard()).collect();
        let mut ancestors = self.ancestors(ty.with_args(&args));
        if let Some(collection) = ancestors.first().and_then(|own| self.acts_as(*own)) {
            let mut borrowed = self.ancestors(collection);
            borrowed.retain(|ty| ancestors.iter().all(|own| own.class() != ty.class()));
            let universal = ancestors.len() - 2;
            ancestors.splice(universal..universal, borrowed);
        }
        ancestors
    }

    /// Every definition of a name in a type, nearest first.
    pub(super) fn definitions(&mut self, ty: Type, name: &'static str) -> Outcome<Vec<Found>> {
        if let Some(class) = self.tuple_class_of(ty).filter(|_| name == "apply") {
            return Ok(vec![Found::Method(Candidate::plain(self.built_in_method(class, name)))]);
        }
        if name == "getClass" && ty.unboxed().is_some() {
            return self.definitions(Type::ANY_REF, name);
        }
        if let Type::Module(module) = ty {
            let methods = self.library_methods(module, true, name)?;
            return Ok(methods.into_iter().map(|(method, _)| Found::Method(Candidate::plain(method))).collect());
        }
        let mut found = Vec::new();
        for (index, source) in self.member_sources(ty).into_iter().enumerate() {
            let nearer = found.len();
            self.own_definitions(ty, source, name, &mut found)?;
            // A class with a self type is the last part of the type of its `this`.
            let is_own = index == 0 || matches!(ty, Type::And([.., own]) if own.class() == source.class());
            if !is_own && self.is_programs(source) {
                found.extract_if(nearer.., |found| !self.found_access(*found).is_inherited()).for_each(drop);
            }
        }
        Ok(found)
    }

    pub(super) fn own_definitions(
        &mut self,
        receiver: Type,
        source: Type,
        name: &'static str,
        found: &mut Vec<Found>,
    ) -> Outcome<()> {
        let Type::Class(class, args) = source else { return Ok(()) };
        let args = list(&args.iter().map(|arg| arg.without_wildcard()).collect::<Vec<_>>());
        let from = self[class].params;
        let of_class = |method| Found::Method(Candidate { method, from, to: args, receiver });
        if let Some(user) = &self[class].user {
            let own = self[user.scope].terms.get(name).into_iter().flatten();
            found.extend(own.filter_map(|(_, symbol)| match *symbol {
                Symbol::Variable(id) => Some(Found::Variable(id)),
                // `copy` has type parameters of its own, which it shares with its class.
                Symbol::Method(id) if matches!(self[id].target, Target::Copy(_)) => {
                    Some(Found::Method(self.within_outer(id, class, args)))
                }
                Symbol::Method(id) => Some(of_class(id)),
                _ => None,
            }));
        }
        if name == "apply" && source.as_function().is_some() {
            found.push(of_class(self.built_in_method(class, name)));
        }
        if name == "copy" && source.as_tuple().is_some() {
            found.push(Found::Method(Candidate::plain(self.built_in_method(class, name))));
        }
        let Some(module) = self[class].module else { return Ok(()) };
        for (method, owner) in self.library_methods(module, false, name)? {
            let seen = if source == Type::ANY { receiver } else { source.with_args(args) };
            let to = match owner.ty {
                Type::Param(_) => Some(vec![seen]),
                _ if owner.ty.args() == owner.variables && args.len() == owner.variables.len() => Some(args.to_vec()),
                _ => self.solve_for(owner.variables, Type::NOTHING, |checker, vars| {
                    checker.conforms(seen, owner.ty.substitute(owner.variables, vars))
                }),
            };
            found.extend(
                to.map(|to| Found::Method(Candidate { method, from: owner.variables, to: list(&to), receiver })),
            );
        }
        Ok(())
    }

    /// A method that infers the declared type arguments of its class, and takes those of the outer class from `args`.
    pub(super) fn within_outer(&self, method: MethodId, class: ClassId, args: Types) -> Candidate {
        let [from, to] = [self[class].params, args].map(|types| self.split_outer(class, types).1);
        Candidate { from, to, ..Candidate::plain(method) }
    }

    pub(super) fn tuple_class_of(&self, companion: Type) -> Option<ClassId> {
        let Type::Module(module) = companion else { return None };
        module.built_in().map(ClassId).filter(|class| self.own_type(*class).as_tuple().is_some())
    }

    /// The `apply` of a function type or of the companion of a tuple, or the `copy` of a tuple.
    pub(super) fn built_in_method(&mut self, class: ClassId, name: &'static str) -> MethodId {
        if let Some(method) = self.built_in_methods.get(&(class, name)) {
            return *method;
        }
        let own = self.own_type(class);
        let (target, type_params, (inputs, result)) = match own.as_function() {
            Some(function) => (Target::Apply, &[][..], function),
            None => (Target::Tuple, own.args(), (own.args(), own)),
        };
        let param = |(index, ty): (usize, &Type)| Param {
            name: if type_params.is_empty() { "" } else { intern(&format!("_{}", index + 1)) },
            span: Span::BUILTIN,
            ty: *ty,
            passing: Passing::Value,
            default: (name == "copy").then_some(Fallback::Element(index)),
        };
        let lists = vec![ParamList { implicit: false, params: inputs.iter().enumerate().map(param).collect() }];
        let signature = Signature { type_params, lists, result: Some(result), place: Place::LIBRARY };
        let signature = Some(&*Box::leak(Box::new(signature)));
        let method = self.add(Method { signature, ..Method::new(name, Span::BUILTIN, Place::LIBRARY, target) });
        self.built_in_methods.insert((class, name), method);
        method
    }

    pub(super) fn is_accessible(&mut self, found: Found) -> bool {
        let (access, (.., owner)) = (self.found_access(found), self.identify(found));
        let Some(owner) = owner.filter(|_| access != Access::Public) else {
            return access == Access::Public || self.in_library();
        };
        let enclosing: Vec<ClassId> = self.enclosing_classes().collect();
        enclosing.into_iter().any(|class| {
            class == owner
                || access != Access::Parameter && self.user(class).companion == Some(owner)
                || access == Access::Protected && self.extends(class, owner)
        })
    }

    /// Replaces `this.type`, `This`, `CC` and abstract types.
    pub(super) fn seen_from(&mut self, ty: Type, receiver: Type) -> Type {
        ty.map(&mut |part| match part {
            Type::Receiver => Some(receiver),
            Type::Param(param) if self[param].is_member => self.defined_type(param, receiver),
            Type::Class(_, []) if self.is_of_enumeration(part) => Some(self.in_enumeration(part, receiver)),
            Type::This => Some(self.rebuilt(receiver, None)),
            Type::Rebuilt(args) => {
                let args: Vec<Type> = args.iter().map(|arg| self.seen_from(*arg, receiver)).collect();
                Some(self.rebuilt(receiver, Some(list(&args))))
            }
            _ => None,
        })
    }

    /// A type from a method's signature, with arguments for the method's type parameters and for its owner's.
    pub(super) fn instantiated(&mut self, ty: Type, candidate: &Candidate, params: Types, args: &[Type]) -> Type {
        let ty = ty.substitute(&[params, candidate.from].concat(), &[args, candidate.to].concat());
        self.seen_from(ty, candidate.receiver)
    }

    /// The type of a variable as a member of `receiver`.
    pub(super) fn member_variable_type(&mut self, id: VariableId, receiver: Type) -> Outcome<Type> {
        let ty = self.variable_type(id)?;
        let Some(owner) = self[id].owner else { return Ok(ty) };
        let args = self.base_type(receiver.settled(), owner).map(Type::args).unwrap_or_default();
        let ty = ty.substitute(self[owner].params, &args.iter().map(|arg| arg.without_wildcard()).collect::<Vec<_>>());
        Ok(self.seen_from(ty, receiver))
    }

    /// Whether two definitions take the same arguments, so that one overrides the other.
    pub(super) fn matches(&mut self, a: Found, b: Found) -> Outcome<bool> {
        let type_params = if let Found::Method(a) = a { self.signature(a.method)?.type_params } else { &[] };
        let [a, b] = [a, b].map(|found| -> Outcome<Vec<Type>> {
            let Found::Method(candidate) = found else { return Ok(Vec::new()) };
            let signature = self.signature(candidate.method)?;
            let params = signature.explicit().iter().flat_map(|list| &list.params);
            let shared = signature.type_params.len().min(type_params.len());
            let (own, others) = (&signature.type_params[..shared], &type_params[..shared]);
            let declared = |param: &Param| {
                let ty = self.instantiated(param.ty, &candidate, own, others);
                if param.passing == Passing::Repeated { self.library_type("Seq", &[ty]) } else { Ok(ty) }
            };
            params.map(declared).collect()
        });
        let (a, b) = (a?, b?);
        let is_same = |(a, b): (Type, Type)| a.is_primitive() == b.is_primitive() && self.is_same(a, b);
        Ok(a.len() == b.len() && a.into_iter().zip(b).all(is_same))
    }

    /// `super.name`
    pub(super) fn select_super(&mut self, parent: Option<&str>, name: &'static str, span: Span) -> Outcome<Callee> {
        let Some(class) = self.enclosing_classes().next() else { return super::fail(span, "`super` needs a class") };
        let this = self.this_of(class);
        let is_chosen = |checker: &Checker, ty: &Type| ty.class().is_some_and(|id| parent == Some(checker[id].name));
        let ancestors = self.ancestors(this.ty).split_off(1);
        let chosen = ancestors.iter().find(|ty| is_chosen(self, ty)).copied();
        let mut found = Vec::new();
        for source in chosen.map_or(ancestors, |parent| self.ancestors(parent)) {
            self.own_definitions(this.ty, source, name, &mut found)?;
        }
        let is_trait = self.user(class).is_trait() && chosen.is_none();
        found.retain(|found| self.is_accessible(*found) && (is_trait || !self.is_abstract(*found)));
        match self.without_overridden(found)? {
            Some(Member::Methods(candidates)) => {
                let mode = if is_trait { Mode::TraitSuper(class) } else { Mode::Super(class) };
                Ok(Callee::Methods(Call { mode, ..Call::new(Some(this), name, span, candidates) }))
            }
            _ => super::fail(span, format!("no parent of `{}` has a method `{name}` with a body", self[class].name)),
        }
    }
}
