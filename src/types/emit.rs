//! The code for a call whose method and operands are settled.

use super::arrays::undeclared;
use super::call::Mode;
use super::casts::is_null;
use super::symbols::{ClassId, MethodId, Target};
use super::ty::Type;
use super::{Checker, Fault, Outcome, Typed, fail};

use crate::ir::{Expr, Local, Op};
use crate::library::{self, Member, Runtime};
use crate::runtime::{Class, Kind, Site, Value, intern, tuple_class};
use crate::rust_fn;
use crate::syntax::ast::Modifier;

impl Checker {
    pub(super) fn emit(
        &mut self,
        method: MethodId,
        mode: Mode,
        mut receiver: Option<Typed>,
        mut args: Vec<Typed>,
        ty: Type,
        site: Site,
    ) -> Outcome<Typed> {
        let start = match &mut receiver {
            Some(receiver) if mode == Mode::Normal => self.null_test(method, receiver, &mut args, site),
            _ => Vec::new(),
        };
        let receiver_type = receiver.as_ref().map_or(Type::ANY, |receiver| receiver.ty);
        let mut operands: Vec<Expr> = args.into_iter().map(|arg| arg.code).collect();
        let (op, takes_receiver) = match (self[method].target, mode) {
            (Target::Constructor(class) | Target::Copy(class), Mode::Normal) => {
                return self
                    .construct(class, method, receiver, operands, site)
                    .map(|made| Typed::new(made, ty).after(start));
            }
            (Target::Library(Member { body: library::Body::Constant(value), .. }, _), _) => {
                return Ok(Typed::new(Expr::constant(value()), ty));
            }
            (Target::Library(member, _), Mode::New(class)) if self.takes_receiver(method) => {
                let op = self.library_op(method, member, receiver_type)?;
                let runtime = self.runtime_class(class).ok_or(Fault::REPORTED)?;
                return Ok(Typed::new(
                    initialized(runtime, Local::new("instance", Kind::Any, false), Vec::new(), op, operands, site),
                    ty,
                ));
            }
            (target, Mode::TraitSuper(class)) => {
                let (name, arity) = (self.dispatch_name(method)?, operands.len() + 1);
                let last = match target {
                    Target::Library(member, _) if !matches!(member.body, library::Body::Virtual) => {
                        Some(self.super_op(class, method, member, arity)?)
                    }
                    _ => None,
                };
                self.user_mut(class).super_calls.push((name, arity, last));
                (Op::Invoke { name: super_name(class, name), likely: None }, true)
            }
            (Target::Library(member, _), Mode::Super(class)) => {
                (self.super_op(class, method, member, operands.len() + 1)?, true)
            }
            (Target::Library(member, _), _) => {
                (self.library_op(method, member, receiver_type)?, self.takes_receiver(method))
            }
            (Target::Tuple, _) => {
                let tuple = Expr::Op(Op::Make(tuple_class(operands.len())), operands, site);
                return Ok(Typed::new(tuple, ty)
                    .after(receiver.filter(|_| site.method == "copy").map(|it| it.code).into_iter().collect()));
            }
            (Target::Apply, _) => (Op::Apply, true),
            (_, _) => (self.program_op(method, mode, receiver_type)?, self.takes_receiver(method)),
        };
        if takes_receiver {
            let receiver = receiver.ok_or(Fault::REPORTED)?;
            let is_chained = matches!(self[method].target, Target::Library(_, owner) if owner.args().len() == 1)
                && self.known_result(method) != Some(Type::Receiver);
            let receiver = match site.method {
                "getClass" | "toString" => self.declare_array(receiver, site.span).code,
                _ if is_chained => undeclared(receiver.code),
                _ => receiver.code,
            };
            operands.insert(0, receiver);
        }
        let code = match (self[method].target, mode) {
            (Target::Library(..), Mode::Normal) => self.library_call(method, op, receiver_type, operands, ty, site)?,
            _ => Expr::Op(op, operands, site),
        };
        let ty = ty.without_wildcard();
        let mut value = Typed::new(Typed::new(code, ty).after(start).code.with_kind(ty.kind(), site), ty);
        value = self.declare_result(method, value, site.span);
        if matches!(self.known_result(method), Some(Type::Param(_))) {
            value = self.verified(value, site.span);
        }
        Ok(if self.may_give_null(method) { value.perhaps_null() } else { value })
    }

    /// A call of the library, which may turn to an override or take a quicker way than `op`.
    fn library_call(
        &mut self,
        method: MethodId,
        op: Op,
        receiver: Type,
        mut operands: Vec<Expr>,
        ty: Type,
        site: Site,
    ) -> Outcome<Expr> {
        let Target::Library(member, owner) = self[method].target else { return Err(Fault::REPORTED) };
        let receiver = if self.takes_receiver(method) { receiver } else { owner };
        if operands.len() > usize::from(self.takes_receiver(method)) {
            self.note_hidden_code(member.name(), ty);
        }
        self.watch_operands(member.name(), owner, receiver, ty, &mut operands);
        if let Some(code) = self.dispatched(method, receiver, &mut operands, site)? {
            return Ok(code);
        }
        let quicker = self.shortcut(member, owner, receiver, &mut operands, ty.kind())?;
        Ok(Expr::Op(quicker.unwrap_or(op), operands, site))
    }

    /// A call that looks up no method has to test its receiver itself, once it has its arguments.
    fn null_test(&self, method: MethodId, receiver: &mut Typed, args: &mut [Typed], site: Site) -> Vec<Expr> {
        let is_this = |class| matches!(receiver.code, Expr::Local(local) if local == self.user(class).this);
        let is_direct = match self[method].target {
            Target::Program => !self.is_overridable(method),
            Target::Copy(_) => true,
            Target::Library(..) if self.in_library() => false,
            Target::Library(member, _) if receiver.ty.unboxed().is_some() => {
                member.name().ends_with("Value")
                    || matches!(member.name(), "toString" | "compareTo" | "isNaN" | "isInfinite")
            }
            // These two do not read a collection. Scala wraps an array or a string first, null or not.
            Target::Library(member, _) if matches!(member.name(), "toSeq" | "view") => {
                !["Array", "String"].iter().any(|it| self.is_library(receiver.ty, it))
            }
            Target::Library(_, owner) => {
                owner.as_function().is_some()
                    || ["Try", "Either", "Ordering"].iter().any(|it| self.is_library(owner, it))
            }
            _ => false,
        };
        if !is_direct || self.object_name(receiver.ty).is_some() || self.enclosing_classes().any(is_this) {
            return Vec::new();
        }
        let mut code = Vec::new();
        receiver.keep(&mut code);
        args.iter_mut().filter(|arg| !matches!(arg.code, Expr::Lambda(_))).for_each(|arg| arg.keep(&mut code));
        let throw = Expr::Op(Op::Throw, vec![Expr::Const(Value::NULL)], site);
        code.push(Expr::branch(is_null(receiver.code.clone(), site.span), throw, Expr::UNIT));
        code
    }

    pub(super) fn library_op(&mut self, method: MethodId, member: &'static Member, receiver: Type) -> Outcome<Op> {
        self.sees_identity |= member.name() == "identityHashCode";
        Ok(match member.body {
            library::Body::Rust(body) => Op::Rust(body),
            library::Body::Op(op) => match op() {
                Op::ArraySet(_) => Op::ArraySet(receiver.args().first().map_or(Kind::Any, |element| element.kind())),
                op => op,
            },
            library::Body::Constant(_) => unreachable!("a constant is a literal, not an operation"),
            library::Body::Virtual => Op::Invoke { name: member.name(), likely: self.likely_class(receiver) },
            library::Body::Scala => {
                self.check_method(method)?;
                Op::Call(self[method].function.ok_or(Fault::REPORTED)?)
            }
        })
    }

    /// A later input may extend any class that is not final, so only such a class's methods are known here.
    fn program_op(&mut self, method: MethodId, mode: Mode, receiver: Type) -> Outcome<Op> {
        let is_fixed = mode != Mode::Normal || !self.is_overridable(method);
        match self[method].function.filter(|_| is_fixed) {
            Some(function) => Ok(Op::Call(function)),
            None => Ok(Op::Invoke { name: self.dispatch_name(method)?, likely: self.likely_class(receiver) }),
        }
    }

    pub(super) fn is_overridable(&self, method: MethodId) -> bool {
        let method = &self[method];
        method.owner.is_some_and(|owner| !self.user(owner).is_final())
            && method.access.is_inherited()
            && !method.has(Modifier::Final)
            && !method.is_tailrec()
    }

    pub(super) fn likely_class(&mut self, receiver: Type) -> Option<&'static Class> {
        let class = receiver.class().filter(|class| self[*class].user.is_some())?;
        self.runtime_class(class)
    }

    /// What `super.name` runs where the library's member would look at the receiver's class again.
    pub(super) fn inherited_op(&mut self, class: ClassId, name: &str, arity: usize) -> Option<Op> {
        let ancestors = self.class_ancestors(class);
        let parent = ancestors.iter().find_map(|ancestor| self.library_runtime_class(*ancestor));
        let inherited = parent.and_then(|parent| parent.method(name, arity)).map(Op::Call);
        inherited.or(match name {
            "equals" => Some(Op::Same),
            "hashCode" => Some(Op::Rust(rust_fn!(|cx, this: &Value| this.identity_hash()))),
            "toString" => Some(Op::Rust(rust_fn!(|cx, this: &Value| {
                let mut text = String::new();
                this.show_identity(cx, &mut text)?;
                text
            }))),
            _ => None,
        })
    }

    pub(super) fn library_runtime_class(&self, ty: Type) -> Option<&'static Class> {
        match self.declaration(ty.class()?)?.runtime {
            Runtime::Class(class) => Some(class()),
            _ => None,
        }
    }

    pub(super) fn runtime_class(&mut self, class: ClassId) -> Option<&'static Class> {
        match self[class].user {
            Some(_) => Some(self.layout(class).class),
            None => self.library_runtime_class(self.own_type(class)),
        }
    }

    /// A new instance of a class of the program. The receiver is what `copy` copies, or else the outer instance.
    pub(super) fn construct(
        &mut self,
        class: ClassId,
        constructor: MethodId,
        mut receiver: Option<Typed>,
        mut operands: Vec<Expr>,
        site: Site,
    ) -> Outcome<Expr> {
        if self.user(class).is_abstract() {
            return fail(site.span, format!("`{}` is abstract, so it cannot be made", self[class].name));
        }
        let mut code = self.start_outer_objects(class, site.span);
        receiver.iter_mut().for_each(|receiver| receiver.keep(&mut code));
        let receiver = receiver.map(|receiver| receiver.code);
        let environments = match self[constructor].target {
            Target::Copy(_) => self.copied_environments(class, receiver, site.span),
            _ => self.new_environments(class, receiver, site.span)?,
        };
        let (layout, is_primary) = (self.layout(class), self[constructor].syntax.is_none());
        let made = if layout.is_plain && is_primary {
            operands.extend(environments.into_iter().map(|(_, environment)| environment));
            Expr::Op(Op::Make(layout.class), operands, site)
        } else {
            let constructor = if is_primary { self.user(class).constructors[0] } else { constructor };
            let function = self[constructor].function.ok_or(Fault::REPORTED)?;
            let instance = Local::new("instance", Kind::Any, false);
            let stores = self.store_environments(instance, environments, site.span);
            initialized(layout.class, instance, stores, Op::Call(function), operands, site)
        };
        Ok(Typed::new(made, Type::ANY).after(code).code)
    }
}

fn initialized(
    class: &'static Class,
    instance: Local,
    stores: Vec<Expr>,
    constructor: Op,
    mut operands: Vec<Expr>,
    site: Site,
) -> Expr {
    let mut code = vec![Expr::Let(instance, Box::new(Expr::Op(Op::New(class), Vec::new(), site)))];
    operands.insert(0, Expr::Local(instance));
    code.extend(stores.into_iter().chain([Expr::Op(constructor, operands, site), Expr::Local(instance)]));
    Expr::Block(code)
}

/// The method that a trait's `super.name` calls. Each class that mixes the trait in defines it.
pub(super) fn super_name(class: ClassId, name: &str) -> &'static str {
    intern(&format!("super {} {name}", class.0))
}
