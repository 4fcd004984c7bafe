//! One list of arguments: names, repetition, and the order in which they are evaluated.

use super::call::{Call, Callee, Instance};
use super::symbols::{Param, ParamList, Passing, Target};
use super::ty::Type;
use super::{Checker, Outcome, Typed, count};
use crate::diagnostic::Diagnostic;
use crate::ir::{Body, Expr, Op};

use crate::runtime::collections::VARARGS;
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind};

pub struct Args {
    pub args: Vec<Arg>,
    /// The whole call, up to the end of this list.
    pub span: Span,
}

pub struct Arg {
    /// For `name = value`: the name, and the whole as an assignment.
    pub name: Option<(&'static str, &'static ast::Expr)>,
    pub value: ArgValue,
    /// `xs: _*`
    pub is_splat: bool,
    pub span: Span,
}

/// Each argument is checked once, however many overloads look at it.
pub enum ArgValue {
    Written(&'static ast::Expr),
    Method(Box<Callee>),
    /// `f(a, b)` for a method of one parameter.
    Tuple(Vec<Arg>),
    Typed(Typed),
}

impl Arg {
    pub fn written(expr: &'static ast::Expr) -> Arg {
        let (name, value) = match &expr.kind {
            // In brackets of its own it is an assignment.
            ExprKind::Assign { target, value } if target.span.start == expr.span.start => match &target.kind {
                ExprKind::Name(name) => (Some((name.as_str(), expr)), &**value),
                _ => (None, expr),
            },
            _ => (None, expr),
        };
        let (is_splat, value) =
            if let ExprKind::Splat(values) = &value.kind { (true, &**values) } else { (false, value) };
        Arg { name, value: ArgValue::Written(value), is_splat, span: value.span }
    }

    pub fn new(value: ArgValue, span: Span) -> Arg {
        Arg { name: None, value, is_splat: false, span }
    }

    pub fn take(&mut self) -> ArgValue {
        std::mem::replace(&mut self.value, ArgValue::Tuple(Vec::new()))
    }
}

impl Args {
    pub fn written(args: &'static [ast::Expr], span: Span) -> Args {
        Args { args: args.iter().map(Arg::written).collect(), span }
    }

    pub fn typed(args: Vec<Typed>, span: Span) -> Args {
        Args { args: args.into_iter().map(|arg| Arg::new(ArgValue::Typed(arg), span)).collect(), span }
    }

    pub fn make_tuple(&mut self) {
        let span = self.args.iter().map(|arg| arg.span).reduce(Span::to).unwrap_or(self.span);
        self.args = vec![Arg::new(ArgValue::Tuple(std::mem::take(&mut self.args)), span)];
    }

    /// The position of the parameter that each argument is for.
    pub fn arrange(&self, params: &[Param], method: &str) -> Result<Vec<usize>, Box<Diagnostic>> {
        let error = |span, message: String| Box::new(Diagnostic::error(span, message));
        let repeated = params.len().checked_sub(1).filter(|last| params[*last].passing == Passing::Repeated);
        let mut positions: Vec<usize> = Vec::new();
        let mut in_order = true;
        for (index, arg) in self.args.iter().enumerate() {
            let position = match arg.name {
                Some((name, whole)) => params.iter().position(|param| param.name == name).ok_or_else(|| {
                    let message = format!("`{method}` has no parameter `{name}`");
                    Box::new(error(whole.span, message).with_suggestion(name, params.iter().map(|param| param.name)))
                })?,
                None if !in_order => {
                    return Err(error(
                        arg.span,
                        "an argument without a name cannot follow one that is out of place".into(),
                    ));
                }
                None if index < params.len() => index,
                None => repeated.ok_or_else(|| {
                    let (wanted, given) = (count(params.len(), "argument"), self.args.len());
                    error(arg.span, format!("`{method}` takes {wanted}, but was given {given}"))
                })?,
            };
            in_order &= arg.name.is_none() || position == index;
            if arg.is_splat && (Some(position) != repeated || self.args.len() > params.len()) {
                return Err(error(arg.span, "`: _*` can only give all the values of a repeated parameter".into()));
            }
            if Some(position) != repeated && positions.contains(&position) {
                return Err(error(arg.span, format!("`{}` is given twice", params[position].name)));
            }
            positions.push(position);
        }
        let is_missing = |(position, param): &(usize, &Param)| {
            param.default.is_none() && Some(*position) != repeated && !positions.contains(position)
        };
        match params.iter().enumerate().find(is_missing) {
            Some((_, Param { name: "", .. })) => {
                Err(error(self.span, format!("this function takes {}", count(params.len(), "argument"))))
            }
            Some((_, param)) => Err(error(self.span, format!("`{method}` needs an argument for `{}`", param.name))),
            None => Ok(positions),
        }
    }
}

/// The operands of a call so far, and the statements that have to run before them.
pub struct Operands {
    pub prelude: Vec<Expr>,
    pub receiver: Option<Typed>,
    pub values: Vec<Typed>,
}

impl Operands {
    pub fn new(receiver: Option<Typed>) -> Operands {
        Operands { prelude: Vec::new(), receiver, values: Vec::new() }
    }

    /// Moves the operands into locals, so that they can be used again, or later.
    pub fn keep(&mut self) {
        for operand in self.receiver.iter_mut().chain(&mut self.values) {
            operand.keep(&mut self.prelude);
        }
    }

    /// The statements that evaluate the operands so far.
    pub fn evaluate_now(&mut self) -> Vec<Expr> {
        self.keep();
        std::mem::take(&mut self.prelude)
    }
}

impl Checker {
    /// An argument, converted to the expected type if it can be.
    pub(super) fn argument(&mut self, arg: &mut Arg, expected: Type) -> Outcome<Typed> {
        let value = match arg.take() {
            ArgValue::Written(expr) => self.infer(expr, if arg.is_splat { Type::Unknown } else { expected })?,
            ArgValue::Method(callee) => self.value(*callee, arg.span, expected)?,
            ArgValue::Tuple(elements) => self.tuple(elements, expected, arg.span)?,
            ArgValue::Typed(value) => value,
        };
        if arg.is_splat && self.library_args(value.ty, "Seq").is_none() {
            return self.send(value, "toSeq", Vec::new(), arg.span);
        }
        self.convert(value, expected, arg.span)
    }

    /// A Java method gets the very array that is spread, where a Scala method gets a copy.
    fn share_with_java(&mut self, instance: &Instance, arg: &mut Arg) -> Outcome<()> {
        let target = self[instance.candidate.method].target;
        if let (Target::Library(_, Type::Module(object)), &ArgValue::Written(expr)) = (target, &arg.value)
            && object.path().starts_with("java.")
        {
            let mut value = self.infer(expr, Type::Unknown)?;
            if let Some(element) = self.library_args(value.ty, "Array").filter(|args| !args[0].is_primitive()) {
                let shared = self.send_private(value, "shared", Vec::new(), arg.span)?;
                value = Typed::new(shared.code, self.library_type("Seq", element)?);
            }
            arg.value = ArgValue::Typed(value);
        }
        Ok(())
    }

    /// The type that each argument has to have.
    pub(super) fn formals(
        &mut self,
        instance: &Instance,
        params: &[Param],
        args: &Args,
        positions: &[usize],
    ) -> Outcome<Vec<Type>> {
        let types: Vec<Type> = params.iter().map(|param| self.formal(instance, param.ty)).collect();
        let formal = |(arg, position): (&Arg, &usize)| match arg.is_splat {
            true => self.library_type("Seq", &[types[*position]]),
            false => Ok(types[*position]),
        };
        args.args.iter().zip(positions).map(formal).collect()
    }

    pub(super) fn pass_arguments(
        &mut self,
        call: &Call,
        instance: &Instance,
        list: &'static ParamList,
        mut args: Args,
        is_last: bool,
        operands: &mut Operands,
    ) -> Outcome<()> {
        let positions = match args.arrange(&list.params, call.name) {
            Ok(positions) => positions,
            Err(error) => return Err(error.with_hint(self.show_method(&instance.candidate, false)).into()),
        };
        let mut formals = self.formals(instance, &list.params, &args, &positions)?;
        if let Some(arg) = args.args.last_mut().filter(|arg| arg.is_splat) {
            self.share_with_java(instance, arg)?;
        }
        let values = self.check_arguments(instance, list, &mut args, &formals)?;
        let omitted = list.params.iter().enumerate().filter(|(position, _)| !positions.contains(position));
        let omitted: Vec<(usize, &'static Param)> = omitted.filter(|(_, param)| param.default.is_some()).collect();
        let mut defaults = Vec::new();
        for (_, param) in &omitted {
            let (value, formal) =
                (self.default_argument(call, instance, param, operands, args.span)?, self.formal(instance, param.ty));
            self.attempt(&instance.type_args, |checker| checker.weakly_conforms(value.ty, formal));
            defaults.push(value);
            formals.push(formal);
        }
        let is_mentioned = |var: &&Type| is_last || formals.iter().any(|formal| formal.contains(&|part| part == **var));
        // As in Scala, a `B >: A` that only a later list mentions is `A` by then.
        let is_due = |var: &&Type| is_mentioned(var) || self.has_lower_bound(**var);
        let vars: Vec<Type> = instance.type_args.iter().filter(is_due).copied().collect();
        self.solve(&vars, is_last);

        // Defaults are evaluated after all that is written.
        let is_computed_early = |((position, _), value): (&(usize, _), &Typed)| {
            Some(position) < positions.last() && !matches!(value.code, Expr::Const(_))
        };
        let is_reordered = !positions.is_sorted() || omitted.iter().zip(&defaults).any(is_computed_early);
        if is_reordered {
            operands.keep();
        }
        let mut passed: Vec<Vec<Typed>> = vec![Vec::new(); list.params.len()];
        for (((value, arg), formal), position) in values.into_iter().zip(&args.args).zip(&formals).zip(positions) {
            let mut value = self.adapt(value, self.approximate(*formal), arg.span)?;
            if list.params[position].passing == Passing::Value && matches!(list.params[position].ty, Type::Param(_)) {
                value = value.erased();
            }
            if is_reordered && list.params[position].passing != Passing::ByName {
                value.keep(&mut operands.prelude);
            }
            passed[position].push(value);
        }
        for (((position, _), value), formal) in omitted.iter().zip(defaults).zip(&formals[args.args.len()..]) {
            let wanted = self.solved(*formal);
            passed[*position].push(if value.ty.widens_to(wanted) { value.converted(wanted, args.span) } else { value });
        }
        let has_splat = args.args.iter().any(|arg| arg.is_splat);
        operands
            .values
            .extend(list.params.iter().zip(passed).map(|(param, values)| operand(param, values, has_splat, args.span)));
        Ok(())
    }

    /// Checks each argument, which gives bounds to the type arguments.
    fn check_arguments(
        &mut self,
        instance: &Instance,
        list: &ParamList,
        args: &mut Args,
        formals: &[Type],
    ) -> Outcome<Vec<Typed>> {
        let mut values = Vec::new();
        for ((arg, formal), expected) in
            args.args.iter_mut().zip(formals).zip(self.expectations(&instance.type_args, formals))
        {
            let value = self.argument(arg, expected)?;
            if !self.attempt(&instance.type_args, |checker| checker.weakly_conforms(value.ty, *formal)) {
                let holds_them =
                    matches!(self.library_args(value.ty, "Seq"), Some([element]) if self.conforms(*element, expected));
                let fault = self.mismatch(value.ty, expected, arg.span);
                let hint = |error: Diagnostic| error.with_hint("to pass its elements, write `: _*` after it");
                return Err(if list.is_repeated() && holds_them { fault.amend(hint) } else { fault });
            }
            values.push(value);
        }
        Ok(values)
    }
}

/// What a parameter gets for the values that are meant for it. Only a repeated one has other than one.
fn operand(param: &Param, mut values: Vec<Typed>, has_splat: bool, span: Span) -> Typed {
    match param.passing {
        Passing::Repeated if !has_splat => {
            Typed::op(Op::Rust(VARARGS), values.into_iter().map(|value| value.code).collect(), Type::ANY, span)
        }
        Passing::ByName => Typed::new(Expr::Lambda(Box::new(Body::new(Vec::new(), values.remove(0).code))), Type::ANY),
        _ => values.remove(0),
    }
}
