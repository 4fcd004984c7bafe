//! Calls: arguments are matched with parameters list by list, and each list settles the type arguments that it mentions.

use std::collections::VecDeque;

use super::arguments::{Arg, ArgValue, Args, Operands};
use super::members::Candidate;
use super::scope::Place;
use super::symbols::{ClassId, MethodId, Param, ParamList, Passing, Signature, Target, VariableId};
use super::ty::Type;
use super::{Checker, Fault, Outcome, Typed, count, fail};
use crate::diagnostic::Diagnostic;
use crate::ir::{Expr, Local, Op};
use crate::runtime::Site;
use crate::source::Span;
use crate::syntax::ast::{self, CallStyle, ExprKind, Pattern, PatternKind};
use crate::words::is_among;

/// What a name or a selection stands for, before any arguments are looked at. The spans are those of the name.
pub enum Callee {
    Value(Typed),
    Variable(VariableId, Option<Typed>, Span),
    Methods(Call),
    Operator(Typed, &'static str, Span),
}

pub struct Call {
    pub receiver: Option<Typed>,
    pub name: &'static str,
    pub span: Span,
    pub candidates: Vec<Candidate>,
    pub type_args: Option<Vec<Type>>,
    pub mode: Mode,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Normal,
    /// Through `super` in this class.
    Super(ClassId),
    /// Through `super` in this trait, whose parent depends on where it is mixed in.
    TraitSuper(ClassId),
    /// A constructor of the library, perhaps inherited, that gives an instance of this class.
    New(ClassId),
    /// A constructor that fills in the receiver. The call has the type of the class, but no value.
    Initialize,
}

impl Call {
    pub fn new(receiver: Option<Typed>, name: &'static str, span: Span, candidates: Vec<Candidate>) -> Call {
        Call { receiver, name, span, candidates, type_args: None, mode: Mode::Normal }
    }
}

/// A candidate with a type argument, given or to be inferred, for each type parameter.
pub struct Instance {
    pub candidate: Candidate,
    pub signature: &'static Signature,
    pub type_args: Vec<Type>,
}

impl Checker {
    /// Any expression that is a name, a selection or an application.
    pub(super) fn application(&mut self, expr: &'static ast::Expr, expected: Type) -> Outcome<Typed> {
        self.applied(expr, expected, false)
    }

    /// `f _` and `f(a) _`
    pub(super) fn application_as_function(&mut self, expr: &'static ast::Expr, expected: Type) -> Outcome<Typed> {
        self.applied(expr, expected, true)
    }

    fn applied(&mut self, expr: &'static ast::Expr, expected: Type, as_function: bool) -> Outcome<Typed> {
        let (mut head, mut lists) = (expr, VecDeque::new());
        while let ExprKind::Apply { function, args } = &head.kind {
            lists.push_front(Args::written(args, head.span));
            head = function;
        }
        let callee = match &head.kind {
            ExprKind::Select { receiver, name, style: CallStyle::PatternFilter } => {
                let collection = self.infer(receiver, Type::Unknown)?;
                if lists.front().is_some_and(|args| self.is_needless_filter(&collection, args)) {
                    return Ok(collection);
                }
                self.select(collection, &name.text, name.span)?
            }
            ExprKind::Select { receiver, name, style: CallStyle::Private } => {
                let receiver = self.infer(receiver, Type::Unknown)?;
                self.at(Place::LIBRARY, |checker| checker.select(receiver, &name.text, name.span))?
            }
            ExprKind::This(None) if !lists.is_empty() && self.is_in_auxiliary_constructor() => {
                let constructor = self.other_constructor(head.span)?;
                return Ok(Typed::new(self.apply(constructor, lists, head.span, Type::Unknown)?.code, Type::UNIT));
            }
            _ => self.callee(head)?,
        };
        match callee {
            Callee::Methods(call) if as_function => self.call(call, &mut lists, head.span, expected, true),
            Callee::Variable(id, ..) if as_function && lists.is_empty() && self[id].by_name => {
                Ok(Typed::function(Vec::new(), &[], self.value(callee, head.span, Type::Unknown)?))
            }
            _ => self.apply(callee, lists, head.span, expected),
        }
    }

    pub(super) fn callee(&mut self, expr: &'static ast::Expr) -> Outcome<Callee> {
        match &expr.kind {
            ExprKind::Name(name) => self.lookup(name, expr.span),
            ExprKind::Select { receiver, name, .. } => {
                if let ExprKind::Super(parent) = &receiver.kind {
                    return self.select_super(
                        parent.as_ref().map(|parent| parent.text.as_str()),
                        &name.text,
                        name.span,
                    );
                }
                let receiver = self.infer(receiver, Type::Unknown)?;
                self.select(receiver, &name.text, name.span)
            }
            ExprKind::TypeApply { function, args } => {
                let mut call = match (self.callee(function)?, &args[..]) {
                    (Callee::Operator(value, name @ ("isInstanceOf" | "asInstanceOf"), _), [ty]) => {
                        let ty = if name == "isInstanceOf" { self.tested_type(ty) } else { self.resolve_type(ty) }?;
                        return self.instance_operator(value, name, ty, expr.span).map(Callee::Value);
                    }
                    (Callee::Methods(call), _) => call,
                    (other, _) => {
                        let value = self.value(other, function.span, Type::Unknown)?;
                        let Callee::Methods(call) = self.select_apply(value, function.span)? else {
                            return fail(expr.span, "this takes no type arguments");
                        };
                        call
                    }
                };
                call.type_args = Some(self.resolve_types(args)?);
                Ok(Callee::Methods(call))
            }
            _ => self.infer(expr, Type::Unknown).map(Callee::Value),
        }
    }

    pub(super) fn select_apply(&mut self, value: Typed, span: Span) -> Outcome<Callee> {
        if self.find_member(value.ty, "apply")?.is_none() && !self.is_lacking(value.ty, "apply") {
            let (shown, object) = (self.show(value.ty), self.object_name(value.ty));
            let error = Diagnostic::error(span, format!("a value of type `{shown}` takes no arguments"));
            return Err(match object {
                Some(name) => Diagnostic::error(span, format!("`{name}` has no `apply` method"))
                    .with_hint(format!("an instance of a class is made with `new {name}(…)`")),
                None if value.ty.as_tuple().is_some() => {
                    error.with_hint("the parts of a tuple are `._1`, `._2` and so on")
                }
                None => error,
            }
            .into());
        }
        self.select(value, "apply", span)
    }

    pub(super) fn object_name(&self, ty: Type) -> Option<&'static str> {
        match ty {
            Type::Module(module) => Some(module.get().name),
            _ => ty
                .class()
                .filter(|id| self[*id].user.as_ref().is_some_and(|user| user.instance.is_some()))
                .map(|id| self[id].name),
        }
    }

    pub(super) fn value(&mut self, callee: Callee, span: Span, expected: Type) -> Outcome<Typed> {
        self.apply(callee, VecDeque::new(), span, expected)
    }

    /// `f _`
    pub(super) fn method_value(&mut self, callee: Callee, span: Span, expected: Type) -> Outcome<Typed> {
        match callee {
            Callee::Methods(call) => self.call(call, &mut VecDeque::new(), span, expected, true),
            other => self.value(other, span, expected),
        }
    }

    /// A call that the checker makes up.
    pub(super) fn send(&mut self, receiver: Typed, name: &'static str, args: Vec<Typed>, span: Span) -> Outcome<Typed> {
        let callee = self.select(receiver, name, span)?;
        let lists = (!args.is_empty()).then(|| Args::typed(args, span));
        self.apply(callee, lists.into_iter().collect(), span, Type::Unknown)
    }

    pub(super) fn apply(
        &mut self,
        mut callee: Callee,
        mut lists: VecDeque<Args>,
        mut span: Span,
        expected: Type,
    ) -> Outcome<Typed> {
        loop {
            let spans: Vec<Span> = lists.iter().map(|args| args.span).collect();
            let is_apply = matches!(&callee, Callee::Methods(call) if call.name == "apply");
            let value = match callee {
                Callee::Value(value) => value,
                Callee::Variable(id, Some(receiver), name_span)
                    if (!lists.is_empty() || expected.as_function().is_some())
                        && let Some(call) = self.call_beside(id, &receiver, &mut lists, expected, name_span)? =>
                {
                    self.call(call, &mut lists, span, expected, false)?
                }
                Callee::Variable(id, receiver, span) => self.read(id, receiver, span)?,
                Callee::Methods(call) if call.name == "+" && self.is_joined_to_text(&call, &mut lists, expected)? => {
                    self.operator(call.receiver.unwrap_or(Typed::UNIT), call.name, call.span, &mut lists)?
                }
                Callee::Methods(call) => {
                    let call = self.with_decided_receiver(call, &mut lists, expected)?;
                    self.call(call, &mut lists, span, expected, false)?
                }
                Callee::Operator(receiver, name, span)
                    if lists.is_empty()
                        && let Some(([input], _)) = expected.as_function()
                        && input.is_known() =>
                {
                    self.operator_function(receiver, name, *input, span)?
                }
                Callee::Operator(receiver, name, name_span) => self.operator(receiver, name, name_span, &mut lists)?,
            };
            if lists.is_empty() {
                return Ok(value);
            }
            match spans[..spans.len() - lists.len()].last() {
                Some(last) => span = *last,
                None if is_apply => return fail(span, "this `apply` takes no arguments"),
                None => {}
            }
            callee = self.select_apply(value, span).map_err(|fault| self.refusal_in(&mut lists).unwrap_or(fault))?;
        }
    }

    /// A list too many may be an implicit one that sprk lacks, along with what is passed in it.
    fn refusal_in(&mut self, lists: &mut VecDeque<Args>) -> Option<Fault> {
        let [arg] = &mut lists.front_mut()?.args[..] else { return None };
        let is_path = matches!(
            arg.value,
            ArgValue::Written(ast::Expr { kind: ExprKind::Select { .. } | ExprKind::Apply { .. }, .. })
        );
        is_path.then(|| self.argument(arg, Type::Unknown).err())?
    }

    /// The type of an empty collection is decided by what is added, in `Map() ++ pairs`, and by what is expected, in
    /// `Map().withDefaultValue(0)`.
    fn with_decided_receiver(&mut self, call: Call, lists: &mut VecDeque<Args>, expected: Type) -> Outcome<Call> {
        let (Some(receiver), Some([arg])) = (&call.receiver, lists.front_mut().map(|args| &mut args.args[..])) else {
            return Ok(call);
        };
        let Type::Class(class, [Type::Undecided, ..]) = receiver.ty else { return Ok(call) };
        let own = self.own_type(class);
        let (found, wanted) = match call.name {
            "withDefault" | "withDefaultValue" if expected.is_known() && !expected.args().is_empty() => (own, expected),
            "+" | "+=" | "++" | "++=" => {
                let value = self.argument(arg, Type::Unknown)?;
                let is_many = call.name.starts_with("++");
                let added = if is_many { value.ty } else { self.library_type("Iterable", &[value.ty])? };
                arg.value = ArgValue::Typed(value);
                let Some(elements) = self.library_args(own, "IterableOnce") else { return Ok(call) };
                (added, self.library_type("IterableOnce", elements)?)
            }
            _ => return Ok(call),
        };
        let args = self.solve_for(own.args(), Type::NOTHING, |checker, vars| {
            checker.conforms(found.substitute(own.args(), vars), wanted.substitute(own.args(), vars))
        });
        let Some(args) = args else { return Ok(call) };
        match self.select(Typed::new(receiver.code.clone(), own.with_args(&args)), call.name, call.span)? {
            Callee::Methods(decided) => Ok(decided),
            _ => Ok(call),
        }
    }

    pub(super) fn instantiate(&mut self, candidate: Candidate, call: &Call) -> Outcome<Instance> {
        let signature = self.signature(candidate.method)?;
        let params = signature.type_params;
        let type_args = match &call.type_args {
            None => self.fresh_vars(params, |checker, bound| checker.instantiated(bound, &candidate, &[], &[])),
            Some(given) if given.len() != params.len() => {
                return fail(call.span, format!("`{}` takes {}", call.name, count(params.len(), "type argument")));
            }
            Some(given) => {
                for (param, arg) in params.iter().zip(given) {
                    let Type::Param(id) = *param else { continue };
                    let (lower, upper) = self.declared_bounds(id);
                    let [lower, upper] =
                        [lower, upper].map(|bound| self.instantiated(bound, &candidate, params, given));
                    if !self.conforms(lower, *arg) || !self.conforms(*arg, upper) {
                        let [arg, lower, upper] = [*arg, lower, upper].map(|ty| self.show(ty));
                        return fail(
                            call.span,
                            format!("the type argument `{arg}` is not between `{lower}` and `{upper}`"),
                        );
                    }
                }
                given.clone()
            }
        };
        Ok(Instance { candidate, signature, type_args })
    }

    pub(super) fn formal(&mut self, instance: &Instance, ty: Type) -> Type {
        self.instantiated(ty, &instance.candidate, instance.signature.type_params, &instance.type_args)
    }

    /// Lets the expected type guide inference, and tells whether the result can have that type at all.
    pub(super) fn expect_result(&mut self, instance: &Instance, result: Type, expected: Type) -> bool {
        match (expected, result) {
            (Type::ANY, Type::Var(var)) => self.expect_any(var),
            (Type::ANY | Type::UNIT, _) => {}
            _ => {
                let is_function =
                    matches!(expected.as_function(), Some(([_], _))) || self.is_library(expected, "PartialFunction");
                let applied = is_function.then(|| self.applied_types(result)).flatten();
                let result = applied.map_or(result, |types| expected.with_args(&types));
                return self.attempt(&instance.type_args, |checker| checker.conforms(result, expected));
            }
        }
        true
    }

    /// Takes as many of `lists` as the method has. With too few, or if `as_function`, it gives a function of the rest.
    fn call(
        &mut self,
        mut call: Call,
        lists: &mut VecDeque<Args>,
        mut span: Span,
        mut expected: Type,
        as_function: bool,
    ) -> Outcome<Typed> {
        let candidate = self.choose(&mut call, lists, expected, as_function)?;
        let instance = self.instantiate(candidate, &call)?;
        let (signature, method) = (instance.signature, candidate.method);
        let result = self.result_type(method, call.span)?;
        let result = self.formal(&instance, result);
        let explicit = signature.explicit().len();
        // Java's methods, and those that override them, may be written with or without `()`.
        let is_lenient = self[method].span.is_builtin() || self[method].has(ast::Modifier::Override);
        if explicit == 0
            && is_lenient
            && result.as_function().is_none()
            && let Some(args) = lists.pop_front_if(|args| args.args.is_empty())
        {
            if call.name == "toSet" {
                let error = Diagnostic::error(args.span, "`toSet()` asks whether the set holds `()`");
                return Err(error.with_hint("write `toSet`, without brackets").into());
            }
            span = args.span;
        }
        let passes_evidence =
            lists.len() > explicit && signature.lists.get(explicit).is_some_and(|list| self.is_passable(list));
        let written = explicit + usize::from(passes_evidence);
        if lists.len() > written {
            expected = Type::Unknown;
        }

        let mut operands = Operands::new(self.take_receiver(&mut call, method));
        let mut functions: Vec<(Vec<Expr>, Vec<Local>, Vec<Type>)> = Vec::new();
        for (index, list) in signature.lists[..written].iter().enumerate() {
            let wants_thunk = as_function
                || expected.as_function().is_some_and(|(params, _)| params.is_empty())
                    && result.as_function().is_none();
            // The library writes as defaults what Scala and Java have as overloads.
            let is_optional = self[method].span.is_builtin() && list.params.iter().all(|param| param.default.is_some());
            let args = match lists.pop_front() {
                Some(args) => args,
                None if list.params.is_empty() && !wants_thunk => Args::typed(Vec::new(), span),
                None if is_optional && !as_function && expected.as_function().is_none() => {
                    Args::typed(Vec::new(), span)
                }
                None if as_function || !functions.is_empty() || expected.as_function().is_some() => {
                    let (types, rest) = self.function_params(&instance, list, expected, span)?;
                    let locals: Vec<Local> = types.iter().map(|ty| Local::new("argument", ty.kind(), false)).collect();
                    let args = locals.iter().zip(&types).map(|(local, ty)| Typed::new(Expr::Local(*local), *ty));
                    let mut args = Args::typed(args.collect(), span);
                    if self.takes_sequence(list, call.name, expected) {
                        args.args.last_mut().into_iter().for_each(|last| last.is_splat = true);
                    }
                    expected = rest;
                    functions.push((operands.evaluate_now(), locals, types));
                    args
                }
                None => {
                    let error = Diagnostic::error(call.span, format!("`{}` needs its arguments", call.name));
                    return Err(error.with_hint(self.show_method(&candidate, false)).into());
                }
            };
            span = args.span;
            if index + 1 == written {
                self.expect_result(&instance, result, expected);
            }
            self.pass_arguments(&call, &instance, list, args, index + 1 == written, &mut operands)?;
        }
        if written == 0 {
            self.expect_result(&instance, result, expected);
            self.solve(&instance.type_args, true);
        }
        self.pass_evidence(&instance, written, &call, &mut operands)?;
        self.doubt_type_args(&instance);
        let array_keys = self.has_array_keys(&instance, call.name);
        let site = Site { name_at: call.span.start, array_keys, ..Site::new(span, call.name) };
        let value = self.emit(method, call.mode, operands.receiver, operands.values, self.solved(result), site)?;
        let mut value = value.after(operands.prelude);
        if as_function && written == 0 {
            functions.push((Vec::new(), Vec::new(), Vec::new()));
        }
        if !functions.is_empty() {
            value = self.convert(value, expected, span)?;
        }
        for (prelude, locals, types) in functions.into_iter().rev() {
            value = Typed::function(locals, &types, value).after(prelude);
        }
        Ok(value)
    }

    /// A constructor has no use for the companion that it is called on, but may need the instance around that.
    fn take_receiver(&mut self, call: &mut Call, method: MethodId) -> Option<Typed> {
        let receiver = call.receiver.take()?;
        match (self[method].target, call.mode) {
            (Target::Constructor(class), Mode::Normal) if self.case_class_of(receiver.ty) == Some(class) => {
                self.outer_of_companion(class, receiver, call.span)
            }
            _ => Some(receiver),
        }
    }

    /// Supplies the implicit lists, which follow the `written` ones.
    fn pass_evidence(
        &mut self,
        instance: &Instance,
        written: usize,
        call: &Call,
        operands: &mut Operands,
    ) -> Outcome<()> {
        let hint = |error: Diagnostic| error.with_hint(format!("`{}` needs it", call.name));
        for param in instance.signature.lists[written..].iter().flat_map(|list| &list.params) {
            let ty = self.formal(instance, param.ty);
            operands
                .values
                .push(self.evidence(self.solved(ty).settled(), call.span).map_err(|fault| fault.amend(hint))?);
        }
        self.require_class_tags(instance, call.span)
    }

    /// The library asks for a `ClassTag` in places where Scala has one at hand, so arguments there are for the result.
    fn is_passable(&self, list: &ParamList) -> bool {
        self.in_library()
            || list.params.iter().any(|param| !param.span.is_builtin() || !self.is_library(param.ty, "ClassTag"))
    }

    /// As a function, a method takes a `Seq` for its repeated parameter. But some of the library's stand for Scala's
    /// overloads of one element too, as `append` does.
    fn takes_sequence(&self, list: &ParamList, method: &str, expected: Type) -> bool {
        let is_overloaded = || list.params[0].span.is_builtin() && is_among("append enqueue of", method);
        list.is_repeated() && !(expected.as_function().is_some() && is_overloaded())
    }

    /// The parameter types and the expected result of the function that stands for a method's missing list.
    fn function_params(
        &mut self,
        instance: &Instance,
        list: &ParamList,
        expected: Type,
        span: Span,
    ) -> Outcome<(Vec<Type>, Type)> {
        super::resolve::within_arity(&list.params, span)?;

        let is_optional = |param: &Param| param.span.is_builtin() && param.default.is_some();
        let takes = |arity: usize| list.params.get(arity..).is_some_and(|rest| rest.iter().all(is_optional));
        let takes_sequence = self.takes_sequence(list, self[instance.candidate.method].name, expected);
        let takes_any = list.is_repeated() && !takes_sequence;
        let function = expected.as_function().filter(|(params, _)| takes_any || takes(params.len()));
        let mut fits = |params: &[Type]| {
            params.iter().all(|param| param.is_known())
                && (!takes_sequence || params.last().is_some_and(|last| self.library_args(*last, "Seq").is_some()))
        };
        if let Some((params, result)) = function.filter(|(params, _)| fits(params)) {
            return Ok((params.iter().map(|param| param.settled()).collect(), result));
        }
        let mut types = Vec::new();
        for param in &list.params {
            if param.passing == Passing::ByName {
                return Err(Diagnostic::unsupported(span, "a function value with a by-name parameter").into());
            }
            let ty = self.formal(instance, param.ty);
            let ty = self.approximate(ty).substitute(&[Type::Unknown], &[Type::NOTHING]);
            let is_sequence = param.passing == Passing::Repeated && takes_sequence;
            types.push(if is_sequence { self.library_type("Seq", &[ty])? } else { ty });
        }
        Ok((types, function.map_or(Type::Unknown, |(_, result)| result)))
    }

    /// Whether the callee is a method that cannot be called without arguments.
    pub(super) fn needs_arguments(&mut self, callee: &Callee) -> Outcome<bool> {
        let Callee::Methods(call) = callee else { return Ok(false) };
        for candidate in &call.candidates {
            if self.signature(candidate.method)?.explicit().iter().all(|list| list.params.is_empty()) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the pattern before a `<-` only names the halves of pairs, and these cannot be null.
    fn is_needless_filter(&mut self, collection: &Typed, args: &Args) -> bool {
        let [Arg { value: ArgValue::Written(ast::Expr { kind: ExprKind::Cases(cases), .. }), .. }] = &args.args[..]
        else {
            return false;
        };
        let is_name = |part: &Pattern| matches!(part.kind, PatternKind::Wildcard | PatternKind::Variable(_));
        let is_zipped =
            matches!(collection.code, Expr::Op(Op::Rust(_), _, Site { method: "zip" | "zipWithIndex", .. }));
        matches!(&cases[0].pattern.kind, PatternKind::Tuple(parts) if parts.len() == 2 && parts.iter().all(is_name))
            && (self.library_args(collection.ty, "collection.Map").is_some()
                || is_zipped && self.library_args(collection.ty, "RDD").is_none())
    }

    /// Whether the first operand of the method is its receiver.
    pub(super) fn takes_receiver(&self, method: MethodId) -> bool {
        match self[method].target {
            Target::Library(_, owner) if self[method].name == "this" => self.library_runtime_class(owner).is_some(),
            Target::Library(_, owner) => !matches!(owner, Type::Module(_)),
            Target::Program => self[method].owner.is_some(),
            Target::Constructor(_) | Target::Copy(_) | Target::Apply => true,
            Target::Tuple => false,
        }
    }
}
