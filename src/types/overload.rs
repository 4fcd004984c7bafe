//! The choice among methods of one name: by the shape of the arguments, then by their types.

use std::collections::VecDeque;

use super::arguments::{Arg, ArgValue, Args};
use super::call::{Call, Callee, Instance};
use super::members::Candidate;
use super::symbols::{Param, ParamList, Signature};
use super::ty::{MAX_ARITY, Type};
use super::{Checker, Fault, Outcome, Typed};
use crate::diagnostic::Diagnostic;
use crate::ir::Expr;
use crate::syntax::ast::ExprKind;

/// The most alternatives that a message lists.
const LISTED: usize = 6;

/// A candidate that the arguments have not ruled out yet.
struct Trial {
    instance: Instance,
    list: &'static ParamList,
    /// For each argument: its parameter, and the type that it has to have.
    positions: Vec<usize>,
    formals: Vec<Type>,
    /// Whether an argument, or a string that it gives, needs an implicit conversion.
    converts: bool,
    /// Whether it is a method of the program that the arguments do not fill.
    needs_defaults: bool,
    /// Whether its result can have the expected type, or be converted to it.
    may_be_expected: bool,
}

/// A candidate's first list, and the parameter there for each argument.
type Fit = (Candidate, &'static ParamList, Vec<usize>);

impl Checker {
    pub(super) fn choose(
        &mut self,
        call: &mut Call,
        lists: &mut VecDeque<Args>,
        expected: Type,
        as_function: bool,
    ) -> Outcome<Candidate> {
        let mut all = Vec::new();
        for candidate in &call.candidates {
            all.push((*candidate, self.signature(candidate.method)?));
        }
        let takes_type_args = |count: usize| call.type_args.as_ref().is_none_or(|args| args.len() == count);
        if all.iter().any(|(_, signature)| takes_type_args(signature.type_params.len())) {
            all.retain(|(_, signature)| takes_type_args(signature.type_params.len()));
        }
        let bare = all.iter().find(|(_, signature)| signature.explicit().is_empty()).map(|(candidate, _)| *candidate);
        let expected = if lists.len() > 1 { Type::Unknown } else { expected };
        // Scala has one `#::` for each type of tail, so the expected type has to reach the head.
        let gives_expected = |signature: &Signature| signature.result.and_then(Type::class) == expected.class();
        if let Some((candidate, _)) = all.iter().find(|(_, signature)| call.name == "#::" && gives_expected(signature))
        {
            return Ok(*candidate);
        }

        let mut probe;
        let (args, expected) = match (lists.front_mut(), expected.as_function()) {
            (Some(args), _) => (args, expected),
            (None, Some((params, result))) if bare.is_none() && all.len() > 1 => {
                probe = Args::typed(params.iter().map(|ty| Typed::new(Expr::UNIT, *ty)).collect(), call.span);
                (&mut probe, result)
            }
            (None, _) => {
                let takes_none = |(_, signature): &&(_, &Signature)| {
                    signature.lists.first().is_some_and(|list| list.params.is_empty() != as_function)
                };
                return Ok(bare.or(all.iter().find(takes_none).map(|(candidate, _)| *candidate)).unwrap_or(all[0].0));
            }
        };

        let with_lists: Vec<_> =
            all.iter().filter_map(|(candidate, signature)| Some((*candidate, signature.explicit().first()?))).collect();
        self.find_assignments(&all, args)?;
        let fits = fitting(&with_lists, call.name, args);
        match (&fits[..], &with_lists[..], bare) {
            ([(only, ..)], ..) | ([], [(only, _)], None) => return Ok(*only),
            ([], _, Some(bare)) => return Ok(bare),
            ([], ..) => return Err(self.no_overload(call, format!("no `{}` takes these arguments", call.name), args)),
            _ => {}
        }
        // Written type arguments rule out the candidates whose bounds they break.
        let mut trials: Vec<_> = fits.into_iter().map(|fit| self.trial(call, fit, args, expected)).collect();
        if trials.iter().any(Result::is_ok) {
            trials.retain(Result::is_ok);
        }
        let mut trials = trials.into_iter().collect::<Outcome<Vec<_>>>()?;
        // With the others gone, the expected type reaches the arguments, as in `val n: Option[Long] = Some(1).map(_ + 1)`.
        let is_function = |arg: &Arg| matches!(arg.value, ArgValue::Written(expr) if matches!(expr.kind, ExprKind::Lambda { .. } | ExprKind::Cases(_)));
        let is_guided =
            args.args.iter().any(is_function) || !expected.args().is_empty() && expected.unboxed().is_none();
        if is_guided && trials.iter().any(|trial| trial.may_be_expected) {
            trials.retain(|trial| trial.may_be_expected);
        }
        self.narrow(call, &mut trials, args)?;
        let least = trials.iter().map(|trial| (trial.converts, trial.needs_defaults)).min();
        trials.retain(|trial| Some((trial.converts, trial.needs_defaults)) == least);
        Ok(self.most_specific(&trials))
    }

    /// `name = value` assigns to a `var` if no candidate has a parameter of that name.
    fn find_assignments(&mut self, all: &[(Candidate, &Signature)], args: &mut Args) -> Outcome<()> {
        for arg in &mut args.args {
            let Some((name, whole)) = arg.name else { continue };
            let is_param = all.iter().any(|(_, signature)| signature.params().any(|param| param.name == name));
            if !is_param
                && matches!(self.try_lookup(name, whole.span)?, Some(Callee::Variable(id, ..)) if self[id].mutable)
            {
                *arg = Arg::new(ArgValue::Written(whole), whole.span);
            }
        }
        Ok(())
    }

    fn trial(&mut self, call: &Call, (candidate, list, positions): Fit, args: &Args, expected: Type) -> Outcome<Trial> {
        let instance = self.instantiate(candidate, call)?;
        let (mut may_be_expected, mut converts) = (true, false);
        if let Some(result) = instance.signature.result.filter(|_| instance.signature.explicit().len() == 1) {
            let result = self.formal(&instance, result);
            if !self.expect_result(&instance, result, expected) {
                may_be_expected = self.view(self.approximate(result), expected).is_some();
                // A string's `map` is overloaded in Scala too, which prefers a result that needs no conversion.
                converts = self.is_library(result, "String");
            }
        }
        let formals = self.formals(&instance, &list.params, args, &positions)?;
        let is_left_out =
            |(position, param): (usize, &Param)| param.default.is_some() && !positions.contains(&position);
        let needs_defaults =
            !self[candidate.method].span.is_builtin() && list.params.iter().enumerate().any(is_left_out);
        Ok(Trial { instance, list, positions, formals, converts, needs_defaults, may_be_expected })
    }

    /// Checks arguments until one candidate is left. Functions come last, when their parameter types are best known.
    fn narrow(&mut self, call: &Call, trials: &mut Vec<Trial>, args: &mut Args) -> Outcome<()> {
        let mut order: Vec<(bool, usize)> = Vec::new();
        for (index, arg) in args.args.iter_mut().enumerate() {
            if let ArgValue::Written(expr) = arg.value
                && matches!(expr.kind, ExprKind::Name(_) | ExprKind::Select { .. })
            {
                arg.value = ArgValue::Method(Box::new(self.callee(expr)?));
            }
            let arity = match &arg.value {
                ArgValue::Written(expr) => match &expr.kind {
                    ExprKind::Lambda { params, .. } => Some(Some(params.len())),
                    ExprKind::Cases(_) => Some(None),
                    _ => None,
                },
                ArgValue::Method(callee) => self.needs_arguments(callee)?.then_some(None),
                _ => None,
            };
            let is_typed = has_typed_params(arg);
            if let Some(arity) = arity {
                let fits = |checker: &Checker, trial: &Trial| match trial.formals[index].as_function() {
                    Some((params, _)) => arity.is_none_or(|arity| arity == params.len()),
                    None if is_typed => {
                        matches!(trial.formals[index], Type::ANY | Type::ANY_REF) && checker.is_programs_method(trial)
                    }
                    None => arity.is_none() && checker.is_library(trial.formals[index], "PartialFunction"),
                };
                if trials.iter().any(|trial| fits(self, trial)) {
                    trials.retain(|trial| fits(self, trial));
                } else if arity.is_some() {
                    self.prefer_single_methods(trials, index)?;
                }
                // Cases are a partial function wherever a program takes one.
                let is_cases = matches!(arg.value, ArgValue::Written(expr) if matches!(expr.kind, ExprKind::Cases(_)));
                let is_partial = |trial: &Trial| {
                    self.is_library(trial.formals[index], "PartialFunction") && self.is_programs_method(trial)
                };
                if is_cases && trials.iter().any(is_partial) {
                    trials.retain(is_partial);
                }
            }
            order.push((arity.is_some(), index));
        }
        order.sort();

        for (is_function, index) in order {
            let guess = |trial: &Trial| self.expectations(&trial.instance.type_args, &trial.formals[index..=index])[0];
            let guesses: Vec<Type> = trials.iter().map(guess).collect();
            let expected = guesses.iter().copied().reduce(Type::common).unwrap_or(Type::Unknown);
            let inputs = |ty: Type| ty.args().split_last().map(|(_, inputs)| inputs);
            if trials.len() == 1
                || is_function && inputs(expected) != inputs(guesses[0]) && !has_typed_params(&args.args[index])
            {
                trials.truncate(1);
                break;
            }
            let value = self.argument(&mut args.args[index], expected)?;
            let found = value.ty;
            args.args[index].value = ArgValue::Typed(value);
            trials.retain_mut(|trial| self.accepts(trial, index, found));
            if trials.is_empty() && guesses.iter().all(|guess| *guess == expected) {
                return Err(self.mismatch(found, expected, args.args[index].span));
            }
            if trials.is_empty() {
                let message = format!("no `{}` takes an argument of type `{}` here", call.name, self.show(found));
                return Err(self.no_overload(call, message, args));
            }
        }
        Ok(())
    }

    /// For a function literal that no candidate takes as a function.
    fn prefer_single_methods(&mut self, trials: &mut Vec<Trial>, index: usize) -> Outcome<()> {
        let mut takes = Vec::new();
        for trial in trials.iter() {
            let formal = self.expectations(&trial.instance.type_args, &trial.formals[index..=index])[0];
            takes.push(self.single_method(formal)?.is_some());
        }
        if takes.contains(&true) {
            let mut takes = takes.into_iter();
            trials.retain(|_| takes.next() == Some(true));
        }
        Ok(())
    }

    /// Whether a trial can take a value of this type as one of its arguments.
    fn accepts(&mut self, trial: &mut Trial, index: usize, found: Type) -> bool {
        let formal = trial.formals[index];
        if self.attempt(&trial.instance.type_args, |checker| checker.weakly_conforms(found, formal)) {
            let boxes = found.is_primitive() && (formal.unboxed().is_some() || self.is_library(formal, "Number"));
            let unboxes = found.unboxed().is_some() && formal.is_primitive();
            trial.converts |= unboxes || boxes && self.is_programs_method(trial);
            return true;
        }
        // In Scala, sequences, sets and maps are functions without any conversion.
        let wants_function = formal.as_function().is_some() || self.is_library(formal, "PartialFunction");
        let is_function = wants_function && self.library_args(found, "Iterable").is_some();
        trial.converts |= !(is_function && self.is_programs_method(trial));
        self.view(found, formal).is_some()
    }

    fn is_programs_method(&self, trial: &Trial) -> bool {
        !self[trial.instance.candidate.method].span.is_builtin()
    }

    /// The library lists its overloads in order of preference. A program's are weighed against each other, as Scala does.
    fn most_specific(&mut self, trials: &[Trial]) -> Candidate {
        let is_programs = self.is_programs_method(&trials[0]);
        let mut is_best = |trial: &&Trial| {
            trials
                .iter()
                .all(|other| std::ptr::eq(*trial, other) || self.weight(trial, other) > self.weight(other, trial))
        };
        trials.iter().find(|trial| is_programs && is_best(trial)).unwrap_or(&trials[0]).instance.candidate
    }

    /// One point if `other` could take the parameters of `own`, and one if `own` is declared in a subclass.
    fn weight(&mut self, own: &Trial, other: &Trial) -> usize {
        let (params, candidate) = (other.instance.signature.type_params, &other.instance.candidate);
        let vars = self.fresh_vars(params, |checker, bound| checker.instantiated(bound, candidate, &[], &[]));
        let takes_them = own.positions.iter().zip(&other.positions).all(|(given, taken)| {
            let given = self.instantiated(own.list.params[*given].ty, &own.instance.candidate, &[], &[]);
            let taken = self.instantiated(other.list.params[*taken].ty, candidate, params, &vars);
            self.weakly_conforms(given, taken) || self.view(given, taken).is_some()
        });
        let is_as_specific = takes_them && (other.list.is_repeated() || !own.list.is_repeated());
        let is_derived = match [own, other].map(|trial| self[trial.instance.candidate.method].owner) {
            [Some(own), Some(other)] => own != other && self.extends(own, other),
            [own, other] => own.is_some() && other.is_none(),
        };
        usize::from(is_as_specific) + usize::from(is_derived)
    }

    fn no_overload(&mut self, call: &Call, message: String, args: &Args) -> Fault {
        let span = args.args.iter().map(|arg| arg.span).reduce(crate::source::Span::to).unwrap_or(args.span);
        let mut error = Diagnostic::error(span, message);
        for candidate in call.candidates.iter().take(LISTED) {
            let signature = self.show_method(candidate, false);
            if !error.hints.contains(&signature) {
                error.hints.push(signature);
            }
        }
        error.into()
    }
}

/// The candidates whose first list has room for the arguments. If none has, they may be one tuple, and
/// `Right()` is `Right(())`.
fn fitting(candidates: &[(Candidate, &'static ParamList)], name: &str, args: &mut Args) -> Vec<Fit> {
    let arranged = |args: &Args| -> Vec<Fit> {
        let fit = |&(candidate, list): &(Candidate, &'static ParamList)| {
            Some((candidate, list, args.arrange(&list.params, name).ok()?))
        };
        candidates.iter().filter_map(fit).collect()
    };
    let fits = arranged(args);
    let is_plain =
        (2..=MAX_ARITY).contains(&args.args.len()) && args.args.iter().all(|arg| arg.name.is_none() && !arg.is_splat);
    let could_be_unit = |ty: Type| matches!(ty, Type::UNIT | Type::ANY | Type::Param(_));
    let takes_unit = |list: &ParamList| matches!(list.params[..], [only] if could_be_unit(only.ty));
    if fits.is_empty()
        && args.args.is_empty()
        && matches!(candidates, [(_, list)] if takes_unit(list))
        && name == "apply"
    {
        *args = Args::typed(vec![Typed::UNIT], args.span);
        return arranged(args);
    }
    let could_be_tuple = |ty: Type| ty.as_tuple().is_some() || matches!(ty, Type::Param(_) | Type::ANY | Type::ANY_REF);
    if fits.is_empty()
        && is_plain
        && candidates.iter().any(|(_, list)| matches!(list.params[..], [only] if could_be_tuple(only.ty)))
    {
        args.make_tuple();
        return arranged(args);
    }
    fits
}

fn has_typed_params(arg: &Arg) -> bool {
    let ArgValue::Written(expr) = arg.value else { return false };
    matches!(&expr.kind, ExprKind::Lambda { params, .. } if params.iter().all(|param| param.ty.is_some()))
}
