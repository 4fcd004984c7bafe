//! `val`, `var` and `lazy val`: where each is kept, its type, and the code that reads and writes it.

use super::members::Found;
use super::patterns::Matcher;
use super::scope::{ScopeKind, Symbol};
use super::symbols::{Access, Passing, Progress, Source, Storage, ValueDefinition, ValueId, Variable, VariableId};
use super::ty::Type;
use super::{Checker, Fault, Outcome, Typed, fail, op};
use crate::diagnostic::Diagnostic;
use crate::ir::{Body, Expr, Local, Op};
use crate::runtime::{Function, Global, Kind, Site, intern};
use crate::source::Span;
use crate::syntax::ast::{self, Initial, Modifier, PatternKind};

impl Checker {
    pub(super) fn enter_value(&mut self, syntax: &'static ast::Val, span: Span) -> ValueId {
        let (place, owner, modifiers) = (self.place, self.owner(), &syntax.modifiers);
        let (variables, code) = (Vec::new(), Vec::new());
        let id = self.add(ValueDefinition { syntax, span, place, variables, progress: Progress::Waiting, code });
        let (is_lazy, mutable) = (modifiers.has(Modifier::Lazy), syntax.binding == ast::Binding::Var);
        if !is_lazy && self[place.scope].kind == ScopeKind::Block {
            self[place.scope].values.push(place.position);
        }
        for (name, span) in syntax.pattern.bindings() {
            let variable = |checker: &mut Checker, name, source| {
                let storage = match syntax.value {
                    Initial::Abstract => Storage::Abstract,
                    _ => checker.storage(name, mutable, is_lazy, modifiers.has_annotation("transient")),
                };
                let (access, modifiers) = (checker.access(modifiers), Some(modifiers));
                checker.add_variable(Variable {
                    mutable,
                    owner,
                    access,
                    modifiers,
                    ..Variable::new(name, span, source, storage)
                })
            };
            let own = variable(self, name, Source::Value(id));
            if is_lazy {
                let flag = variable(self, intern(&format!("{name} computed")), Source::Given);
                (self[flag].ty, self[flag].access) = (Some(Type::BOOLEAN), Access::Private);
                self[own].computed = Some(flag);
                self[own].getter = Some(Function::new(name, usize::from(owner.is_some())));
            }
            self[id].variables.push(own);
            self.define_term(name, span, Symbol::Variable(own), modifiers.has(Modifier::Implicit));
        }
        id
    }

    pub(super) fn add_variable(&mut self, variable: Variable) -> VariableId {
        let owner = variable.owner;
        let id = self.add(variable);
        if let Some(class) = owner {
            self.user_mut(class).variables.push(id);
        }
        id
    }

    /// Where a variable that is defined here is kept. A deferred one is filled at its first use.
    pub(super) fn storage(&self, name: &str, mutable: bool, is_deferred: bool, transient: bool) -> Storage {
        match self[self.place.scope].kind {
            ScopeKind::Top if transient => Storage::Global(Global::new(name, mutable || is_deferred).transient()),
            ScopeKind::Top => Storage::Global(Global::new(name, mutable || is_deferred)),
            ScopeKind::Class(_) => Storage::Field,
            _ if is_deferred => Storage::Local(Local::new(name, Kind::Any, true)),
            _ => Storage::Pending,
        }
    }

    pub(super) fn variable_type(&mut self, id: VariableId) -> Outcome<Type> {
        if let Some(ty) = self[id].ty {
            return Ok(ty);
        }
        let ty = match self[id].source {
            Source::Given => return Err(Fault::REPORTED),
            Source::Object(class) => self.own_type(class),
            Source::Parameter(class, index) => {
                let signature = self.signature(self.user(class).constructors[0])?;
                let param = signature.params().nth(index).ok_or(Fault::REPORTED)?;
                if param.passing == Passing::Repeated { self.library_type("Seq", &[param.ty])? } else { param.ty }
            }
            Source::Value(value) => match (self[value].syntax, self[value].progress) {
                (ast::Val { ty: Some(ty), pattern: ast::Pattern { kind: PatternKind::Variable(_), .. }, .. }, _) => {
                    self.at(self[value].place, |checker| checker.resolve_type(ty))?
                }
                (_, Progress::Running) => return Err(self.recursive_value(id)),
                _ => return self.check_value(value).and_then(|()| self[id].ty.ok_or(Fault::REPORTED)),
            },
        };
        self.set_type(id, ty);
        Ok(ty)
    }

    fn recursive_value(&self, id: VariableId) -> Fault {
        let Variable { name, span, .. } = self[id];
        let error = Diagnostic::error(span, format!("`{name}` is defined in terms of itself"));
        error
            .with_hint(format!(
                "give the new value another name, or, if it is meant to be recursive, a type: `{name}: …`"
            ))
            .into()
    }

    fn set_type(&mut self, id: VariableId, ty: Type) {
        let variable = &mut self[id];
        variable.ty = Some(ty);
        if let Storage::Pending = variable.storage {
            variable.storage = Storage::Local(Local::new(variable.name, ty.kind(), variable.mutable));
        }
    }

    pub(super) fn check_value(&mut self, id: ValueId) -> Outcome<()> {
        match self[id].progress {
            Progress::Waiting => self[id].progress = Progress::Running,
            Progress::Failed => return Err(Fault::REPORTED),
            _ => return Ok(()),
        }
        let code = self.at(self[id].place, |checker| checker.value_code(id));
        self[id].progress = if code.is_ok() { Progress::Done(()) } else { Progress::Failed };
        self[id].code = if self[id].span.is_builtin() { code? } else { self.report(code).ok_or(Fault::REPORTED)? };
        Ok(())
    }

    fn value_code(&mut self, id: ValueId) -> Outcome<Vec<Expr>> {
        let ValueDefinition { syntax, span, .. } = self[id];
        let declared = syntax.ty.as_ref().map(|ty| self.resolve_type(ty)).transpose()?;
        let this = self.owner().map(|class| Expr::Local(self.user(class).this));
        let lone =
            self[id].variables.first().copied().filter(|_| matches!(syntax.pattern.kind, PatternKind::Variable(_)));
        let is_lazy = syntax.modifiers.has(Modifier::Lazy);
        let value = match (&syntax.value, declared) {
            (Initial::Abstract, _) if this.is_some() => return Ok(Vec::new()),
            (Initial::Abstract, _) | (Initial::Zero, None) => return fail(span, "this needs a value"),
            // A field starts as its zero, and keeps what a parent's constructor has put in it.
            (Initial::Zero, Some(_)) if this.is_some() => return Ok(Vec::new()),
            (Initial::Zero, Some(ty)) => Typed::new(Expr::constant(ty.kind().zero()), ty),
            (Initial::Value(expr), _) => {
                let inherited = lone.map(|own| self.inherited_type(Found::Variable(own))).transpose()?.flatten();
                let expected = declared.or(inherited).unwrap_or(Type::Unknown);
                let check = |checker: &mut Checker| checker.expr(expr, expected);
                let value = if is_lazy { self.nested(ScopeKind::Deferred, check) } else { check(self) }?;
                let keeps_inherited = syntax.binding == ast::Binding::Var;
                Typed::new(value.code, declared.or(inherited.filter(|_| keeps_inherited)).unwrap_or(value.ty.settled()))
            }
        };
        if let Some(variable) = lone {
            self.set_type(variable, value.ty);
            if is_lazy {
                let value = self.named(variable, value)?;
                self.define_lazy(variable, this, value);
                return Ok(Vec::new());
            }
            if syntax.modifiers.has(Modifier::Final) && declared.is_none() && !self[variable].mutable {
                self[variable].constant = value.as_constant();
            }
            return self.initialize(variable, this, value);
        }
        if is_lazy {
            return Err(Diagnostic::unsupported(syntax.pattern.span, "a `lazy val` that binds no name").into());
        }
        self.destructure(id, this, value)
    }

    /// Initializes the variables of a `val` from the parts of its value.
    fn destructure(&mut self, id: ValueId, this: Option<Expr>, value: Typed) -> Outcome<Vec<Expr>> {
        let ValueDefinition { syntax, span, .. } = self[id];
        let variables = self[id].variables.clone();
        let (matcher, parts) = self.nested(ScopeKind::Plain, |checker| {
            let (mut matcher, value) = Matcher::required(value, span);
            checker.pattern(&syntax.pattern, value, &mut matcher)?;
            let mut parts = Vec::new();
            for variable in &variables {
                let part = checker.lookup(checker[*variable].name, span)?;
                parts.push(checker.value(part, span, Type::Unknown)?);
            }
            Outcome::Ok((matcher, parts))
        })?;
        let mut code = matcher.steps;
        for (variable, part) in variables.into_iter().zip(parts) {
            self.set_type(variable, part.ty);
            code.extend(self.initialize(variable, this.clone(), part)?);
        }
        Ok(code)
    }

    fn define_lazy(&mut self, id: VariableId, this: Option<Expr>, value: Expr) {
        let Variable { getter: Some(getter), computed: Some(flag), owner, span, .. } = self[id] else { return };
        let compute =
            [(id, value), (flag, Expr::constant(true))].map(|(id, value)| self.store(id, this.clone(), value, span));
        let is_computed = op(Op::Unbox(Kind::Bool), [self.load(flag, this.clone(), span)], span);
        let code = vec![Expr::branch(is_computed, Expr::UNIT, Expr::Block(compute.into())), self.load(id, this, span)];
        let params = owner.map(|class| self.user(class).this).into_iter().collect();
        self.define_function(getter, owner, Body::new(params, Expr::Block(code)));
    }

    /// Gives a variable its first value. A `val` of a class is read straight from its field, so one that overrides it
    /// fills that field too.
    fn initialize(&mut self, id: VariableId, this: Option<Expr>, value: Typed) -> Outcome<Vec<Expr>> {
        let (span, value) = (self[id].span, self.named(id, value)?);
        if let Storage::Local(local) = self[id].storage {
            return Ok(vec![Expr::Let(local, Box::new(value))]);
        }
        let store = match self[id].owner.filter(|_| self.may_be_replaced(id)) {
            Some(class) => {
                let (name, likely) = (setter_name(self.slot_name(id)), Some(self.layout(class).class));
                op(Op::Invoke { name, likely }, this.clone().into_iter().chain([value]), span)
            }
            None => self.store(id, this.clone(), value, span),
        };
        let overridden = self.overridden_fields(id)?;
        Ok([store]
            .into_iter()
            .chain(overridden.into_iter().map(|other| self.copy_field(id, other, this.clone())))
            .collect())
    }

    /// Whether it is a `val` in the body of a class that a subclass may override. Its own value is then dropped, so it
    /// is stored through a method that the subclass can replace.
    pub(super) fn may_be_replaced(&self, id: VariableId) -> bool {
        let Variable {
            owner: Some(class),
            storage: Storage::Field,
            source: Source::Value(_),
            mutable: false,
            getter: None,
            access,
            ..
        } = self[id]
        else {
            return false;
        };
        let user = self.user(class);
        access.is_inherited() && !user.is_final() && !user.is_trait()
    }

    pub(super) fn overridden_fields(&mut self, id: VariableId) -> Outcome<Vec<VariableId>> {
        let overridden = self.overridden(Found::Variable(id))?;
        let field = |found| match found {
            Found::Variable(other) if matches!(self[other].storage, Storage::Field) => Some(other),
            _ => None,
        };
        Ok(overridden.into_iter().filter_map(field).collect())
    }

    pub(super) fn copy_field(&mut self, from: VariableId, to: VariableId, this: Option<Expr>) -> Expr {
        let value = self.load(from, this.clone(), self[from].span);
        self.store(to, this, value, self[from].span)
    }

    pub(super) fn read(&mut self, id: VariableId, receiver: Option<Typed>, span: Span) -> Outcome<Typed> {
        let ty = match &receiver {
            Some(receiver) => self.member_variable_type(id, receiver.ty)?,
            None => self.variable_type(id)?,
        };
        let is_path = |receiver: &Typed| {
            matches!(
                receiver.code,
                Expr::Local(Local { mutable: false, .. }) | Expr::Op(Op::Global(Global { mutable: false, .. }), ..)
            ) || self.object_name(receiver.ty).is_some()
        };
        if let Some(constant) = self[id].constant.clone().filter(|_| receiver.as_ref().is_none_or(is_path)) {
            return Ok(Typed::new(constant, ty));
        }
        self[id].is_read = true;
        let Variable { name, owner, getter, storage, access, by_name, source, .. } = self[id];
        let may_be_null = matches!((source, self[id].ty), (Source::Value(_), Some(Type::Param(_))))
            && !self.has_primitive_field(id, receiver.as_ref())?;
        let receiver = receiver.filter(|_| matches!(storage, Storage::Field | Storage::Abstract));
        let is_open = owner.is_some_and(|owner| {
            let user = self.user(owner);
            access.is_inherited() && (user.is_trait() || getter.is_some() && !user.is_final())
        });
        let mut code = match (receiver, getter) {
            (Some(receiver), _)
                if is_open && !matches!(source, Source::Object(_)) || matches!(storage, Storage::Abstract) =>
            {
                op(Op::Invoke { name, likely: self.likely_class(receiver.ty) }, [receiver.code], span)
            }
            (receiver, Some(getter)) => op(Op::Call(getter), receiver.map(|receiver| receiver.code), span),
            (receiver, None) => self.load(id, receiver.map(|receiver| receiver.code), span),
        };
        if let Source::Object(class) = source {
            code = Typed::new(code, ty).after(self.start_outer_objects(class, span)).code;
        }
        if by_name {
            code = op(Op::Apply, [code], span);
        }
        let has_kind = matches!(code, Expr::Local(local) if local.kind == ty.kind());
        let value = Typed::new(if has_kind { code } else { code.with_kind(ty.kind(), Site::new(span, name)) }, ty);
        match (source, storage) {
            _ if may_be_null => Ok(value.perhaps_null()),
            (Source::Value(_), Storage::Field | Storage::Abstract | Storage::Global(_)) => {
                self.zero_for_null(value, span)
            }
            _ => Ok(value),
        }
    }

    /// A trait's generic variable gets its field in the class that mixes it in, with the type that it has there.
    fn has_primitive_field(&mut self, id: VariableId, receiver: Option<&Typed>) -> Outcome<bool> {
        let Some(owner) = self[id].owner.filter(|owner| self.user(*owner).is_trait()) else { return Ok(false) };
        let Some(receiver) = receiver else { return Ok(false) };
        let mut classes: Vec<_> = self.ancestors(receiver.ty).iter().filter_map(|ty| ty.class()).collect();
        classes.retain(|class| self[*class].user.as_ref().is_some_and(|user| !user.is_trait()));
        match classes.into_iter().rfind(|class| self.extends(*class, owner)) {
            Some(class) => Ok(self.member_variable_type(id, self.own_type(class))?.is_primitive()),
            None => Ok(false),
        }
    }

    /// What a variable's own place holds.
    pub(super) fn load(&mut self, id: VariableId, receiver: Option<Expr>, span: Span) -> Expr {
        match self[id].storage {
            Storage::Local(local) => Expr::Local(local),
            Storage::Global(global) => op(Op::Global(global), [], span),
            _ => op(self.field_reader(id), receiver, span),
        }
    }

    pub(super) fn field_reader(&mut self, id: VariableId) -> Op {
        match self.field_of(id) {
            Some((class, index)) => Op::Field(class, index),
            None => Op::Invoke { name: self.slot_name(id), likely: None },
        }
    }

    pub(super) fn store(&mut self, id: VariableId, receiver: Option<Expr>, value: Expr, span: Span) -> Expr {
        let operation = match self[id].storage {
            Storage::Local(local) => return Expr::Set(local, Box::new(value)),
            Storage::Global(global) => return op(Op::SetGlobal(global), [value], span),
            Storage::Abstract => Op::Invoke { name: setter_name(self[id].name), likely: None },
            _ => match self.field_of(id) {
                Some((class, index)) => Op::SetField(class, index),
                None => Op::Invoke { name: setter_name(self.slot_name(id)), likely: None },
            },
        };
        op(operation, receiver.into_iter().chain([value]), span)
    }

    /// The method that reads a trait's variable from whichever field a class gives it.
    pub(super) fn slot_name(&self, id: VariableId) -> &'static str {
        intern(&format!("{} {}", self[id].name, id.0))
    }
}

pub(super) fn setter_name(name: &str) -> &'static str {
    intern(&format!("{name}_="))
}
