//! The members that the checker knows by itself: arithmetic, logic, equality and conversions between numbers.

use std::collections::VecDeque;

use super::adapt::View;
use super::arguments::{ArgValue, Args};
use super::call::{Call, Callee};
use super::members::{Candidate, Found};
use super::ty::Type;
use super::{Checker, Outcome, Typed, fail, op};
use crate::diagnostic::Diagnostic;
use crate::ir::{Binary, Expr, Local, Op, Unary};
use crate::runtime::collections::is_seq;
use crate::runtime::{Kind, SAME_IF_KNOWN, Site};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind};

/// Those that are words.
pub const NAMED: [&str; 11] = [
    "isInstanceOf",
    "asInstanceOf",
    "eq",
    "ne",
    "toByte",
    "toShort",
    "toChar",
    "toInt",
    "toLong",
    "toFloat",
    "toDouble",
];

pub fn is_operator(ty: Type, name: &str) -> bool {
    match name {
        _ if matches!(ty, Type::Module(_)) => false,
        "==" | "!=" | "isInstanceOf" | "asInstanceOf" => true,
        "eq" | "ne" => !ty.is_primitive(),
        "&&" | "||" | "unary_!" => ty == Type::BOOLEAN,
        "&" | "|" | "^" => ty == Type::BOOLEAN || ty.is_integral(),
        "<<" | ">>" | ">>>" | "unary_~" => ty.is_integral(),
        "unary_-" | "unary_+" => ty.is_numeric(),
        _ => ty.is_numeric() && (binary(name).is_some() || conversion(name).is_some()),
    }
}

fn conversion(name: &str) -> Option<Type> {
    Some(match name {
        "toByte" => Type::BYTE,
        "toShort" => Type::SHORT,
        "toChar" => Type::CHAR,
        "toInt" => Type::INT,
        "toLong" => Type::LONG,
        "toFloat" => Type::FLOAT,
        "toDouble" => Type::DOUBLE,
        _ => return None,
    })
}

fn binary(name: &str) -> Option<Binary> {
    Some(match name {
        "+" => Binary::Add,
        "-" => Binary::Sub,
        "*" => Binary::Mul,
        "/" => Binary::Div,
        "%" => Binary::Rem,
        "&" => Binary::And,
        "|" => Binary::Or,
        "^" => Binary::Xor,
        "<<" => Binary::Shl,
        ">>" => Binary::Shr,
        ">>>" => Binary::UnsignedShr,
        "<" => Binary::Lt,
        "<=" => Binary::Le,
        ">" => Binary::Gt,
        ">=" => Binary::Ge,
        _ => return None,
    })
}

impl Checker {
    pub(super) fn operator(
        &mut self,
        receiver: Typed,
        name: &'static str,
        span: Span,
        lists: &mut VecDeque<Args>,
    ) -> Outcome<Typed> {
        let (is_boxed, left) = (receiver.ty.unboxed().is_some(), self.as_primitive(receiver));
        if let Some(ty) = conversion(name) {
            let code = if is_boxed { left.code.with_kind(left.ty.kind(), Site::new(span, name)) } else { left.code };
            return Ok(Typed::new(code, left.ty).converted(ty, span));
        }
        if let Some(sign) = name.strip_prefix("unary_") {
            return Ok(left.prefixed(sign, span));
        }
        if name.ends_with("InstanceOf") {
            return fail(span, format!("`{name}` needs a type, as in `{name}[String]`"));
        }
        let Some(mut args) = lists.pop_front().filter(|args| !args.args.is_empty()) else {
            return fail(span, format!("`{name}` needs a right side"));
        };
        if args.args.len() > 1 {
            args.make_tuple();
        }
        let (arg, whole) = (&mut args.args[0], args.span);
        let is_text = name == "+" && self.is_library(left.ty, "String");
        let right = self.argument(arg, if is_text { Type::ANY } else { Type::Unknown })?;
        if matches!(name, "==" | "!=") {
            return self.compare_values(left, name, right, is_boxed, whole);
        }
        let right = if matches!(name, "eq" | "ne") { right } else { self.as_primitive(right) };
        match name {
            "eq" | "ne" => {
                let left = if is_boxed { Typed::new(left.code, left.ty.boxed()) } else { left };
                let test = if self.library_args(left.ty, "RDD").is_some() {
                    // Several handles may stand for one RDD, and only they are equal.
                    Op::Equals
                } else if self.in_library() || self.has_sure_identity(&left) || self.has_sure_identity(&right) {
                    Op::Same
                } else {
                    self.sees_identity = true;
                    Op::Rust(SAME_IF_KNOWN)
                };
                let same = Typed::op(test, vec![left.code, right.code], Type::BOOLEAN, whole);
                Ok(if name == "eq" { same } else { same.negated(whole) })
            }
            "+" if self.is_library(right.ty, "String")
                || self.is_library(left.ty, "String")
                || left.ty == Type::NULL =>
            {
                let left = if left.ty.is_numeric() { left.never_null(span) } else { left };
                self.concatenate(vec![left, right], whole)
            }
            "+" if !left.ty.is_numeric() => Err(self.unknown_member(left.ty, name, span)),
            _ if left.ty == Type::BOOLEAN => {
                let right = self.adapt(right, Type::BOOLEAN, arg.span)?.code;
                let code = match binary(name) {
                    Some(binary) => op(Op::Binary(binary, Kind::Bool), [left.code, right], whole),
                    None if name == "&&" => Expr::branch(left.code, right, Expr::constant(false)),
                    None => Expr::branch(left.code, Expr::constant(true), right),
                };
                Ok(Typed::new(code, Type::BOOLEAN))
            }
            _ => self.arithmetic(left, name, right, arg.span, whole),
        }
    }

    /// Whether `+` is given a string that the receiver's own `+` cannot take, as in `counts + " in all"`. The argument
    /// is checked here, with what that method would expect of it.
    pub(super) fn is_joined_to_text(&mut self, call: &Call, lists: &mut VecDeque<Args>, result: Type) -> Outcome<bool> {
        let result = if lists.len() > 1 { Type::Unknown } else { result };
        let (Some(receiver), Some([arg])) = (&call.receiver, lists.front_mut().map(|args| &mut args.args[..])) else {
            return Ok(false);
        };
        let (ArgValue::Written(expr), string) = (&arg.value, self.string()?) else { return Ok(false) };
        let is_function = matches!(expr.kind, ExprKind::Lambda { .. } | ExprKind::Cases(_));
        let has_branches = matches!(
            expr.kind,
            ExprKind::If { .. } | ExprKind::Match { .. } | ExprKind::Try { .. } | ExprKind::Block(_)
        );
        if is_function || arg.is_splat || receiver.ty.args().first() == Some(&Type::Undecided) {
            return Ok(false);
        }
        let mut guesses = Vec::new();
        for candidate in &call.candidates {
            let instance = self.instantiate(*candidate, call)?;
            let Some([param]) = instance.signature.lists.first().map(|list| &list.params[..]) else { continue };
            let formal = self.formal(&instance, param.ty);
            let takes_text = self.attempt(&instance.type_args, |checker| checker.conforms(string, formal));
            if takes_text || formal.as_function().is_some() || self.view(string, formal).is_some() {
                return Ok(false);
            }
            if let Some(own) = self.known_result(candidate.method) {
                let own = self.formal(&instance, own);
                self.expect_result(&instance, own, result);
            }
            guesses.extend(self.expectations(&instance.type_args, &[formal]));
        }
        let (expr, expected) = (*expr, guesses.into_iter().reduce(Type::common).unwrap_or(Type::Unknown));
        let value = match has_branches && expected.is_known() {
            true => self.branches_or_text(expr, expected)?,
            false => self.argument(arg, expected)?,
        };
        let is_text = value.ty == string;
        arg.value = ArgValue::Typed(value);
        Ok(is_text)
    }

    /// A branch that lacks the expected type is an error at once, so, as in Scala, a string takes a second attempt.
    fn branches_or_text(&mut self, expr: &'static ast::Expr, expected: Type) -> Outcome<Typed> {
        let address = std::ptr::from_ref(expr).addr();
        if self.input.second_attempts.contains(&address) {
            return self.infer(expr, Type::Unknown);
        }
        let (string, warnings) = (self.string()?, self.input.warnings.len());
        self.expr(expr, expected).or_else(|fault| {
            self.input.second_attempts.insert(address);
            self.input.warnings.truncate(warnings);
            self.infer(expr, Type::Unknown).ok().filter(|value| value.ty == string).ok_or(fault)
        })
    }

    /// `==` or `!=`. `is_boxed` says that the left side was Java's box of its primitive.
    fn compare_values(
        &mut self,
        mut left: Typed,
        name: &'static str,
        right: Typed,
        is_boxed: bool,
        span: Span,
    ) -> Outcome<Typed> {
        if let Some(overloads) = self.overloads_for(left.ty, name, right.ty)? {
            let call = Callee::Methods(Call::new(Some(left), name, span, overloads));
            return self.apply(call, [Args::typed(vec![right], span)].into(), span, Type::Unknown);
        }
        if is_boxed || right.ty.unboxed().is_some() {
            // A box that is null equals no number.
            left.ty = Type::ANY;
        }
        let right = self.as_primitive(right);
        self.warn_if_never_equal(left.ty, right.ty, span);
        let equal = self.equality(left, right, span);
        Ok(if name == "==" { equal } else { equal.negated(span) })
    }

    /// A class's own methods named `==` or `!=` that take such an argument, if it has any.
    fn overloads_for(&mut self, receiver: Type, name: &'static str, argument: Type) -> Outcome<Option<Vec<Candidate>>> {
        if !self.is_programs(receiver) && !self.is_library(receiver, "SizeCompareOps") {
            return Ok(None);
        }
        let mut overloads = Vec::new();
        for found in self.definitions(receiver, name)? {
            if let Found::Method(candidate) = found
                && let Some(param) = self.signature(candidate.method)?.params().next()
            {
                let wanted = self.instantiated(param.ty, &candidate, &[], &[]);
                overloads.extend(self.weakly_conforms(argument, wanted).then_some(candidate));
            }
        }
        Ok((!overloads.is_empty()).then_some(overloads))
    }

    /// `1 +` as a function.
    pub(super) fn operator_function(
        &mut self,
        mut receiver: Typed,
        name: &'static str,
        input: Type,
        span: Span,
    ) -> Outcome<Typed> {
        let (mut start, right) = (Vec::new(), Local::new("right", input.kind(), false));
        receiver.keep(&mut start);
        let mut lists = [Args::typed(vec![Typed::new(Expr::Local(right), input)], span)].into();
        let value = self.operator(receiver, name, span, &mut lists)?;
        Ok(if lists.is_empty() { Typed::function(vec![right], &[input], value) } else { value }.after(start))
    }

    /// A value whose type is only bounded by a primitive is used as one.
    fn as_primitive(&mut self, value: Typed) -> Typed {
        let bound = self.upper_bound(value.ty);
        if bound.is_primitive() || self.is_library(bound, "String") { Typed::new(value.code, bound) } else { value }
    }

    fn arithmetic(
        &mut self,
        left: Typed,
        name: &'static str,
        mut right: Typed,
        place: Span,
        span: Span,
    ) -> Outcome<Typed> {
        if let Some(View::Big(big)) = self.view(left.ty, right.ty) {
            let left = self.send_to(big, "apply", vec![left], span)?;
            return self.send(left, name, vec![right], span);
        }
        if matches!(right.ty, Type::NOTHING | Type::Undecided) {
            right.ty = left.ty;
        }
        let is_bitwise = !is_operator(Type::DOUBLE, name);
        let Some(binary) =
            binary(name).filter(|_| if is_bitwise { right.ty.is_integral() } else { right.ty.is_numeric() })
        else {
            let (wanted, shown) = (if is_bitwise { "a whole number" } else { "a number" }, self.show(right.ty));
            let error = Diagnostic::error(
                place,
                format!("`{name}` on `{}` needs {wanted}, but this is `{shown}`", self.show(left.ty)),
            );
            return Err(self.with_conversion_hint(error, right.ty, left.ty).into());
        };
        let (ty, right_type) = match binary {
            Binary::Shl | Binary::Shr | Binary::UnsignedShr => (left.ty.wider(Type::INT), Type::INT),
            _ => [left.ty.wider(right.ty).wider(Type::INT); 2].into(),
        };
        let operands = vec![left.converted(ty, span).code, right.converted(right_type, span).code];
        let compares = matches!(binary, Binary::Lt | Binary::Le | Binary::Gt | Binary::Ge);
        Ok(Typed::op(Op::Binary(binary, ty.kind()), operands, if compares { Type::BOOLEAN } else { ty }, span))
    }

    /// Whether it is copied exactly where the JVM copies it: always, or never.
    fn has_sure_identity(&self, value: &Typed) -> bool {
        let user = value.ty.class().and_then(|class| self[class].user.as_ref());
        value.ty == Type::NULL
            || self.is_library(value.ty, "Array")
            || matches!(&value.code, Expr::Const(constant) if constant.as_str().is_none() && (constant.as_dyn().is_none() || is_seq(constant)))
            || user.is_some_and(|class| class.instance.is_some() || !class.is_case() && !class.is_abstract())
    }

    fn warn_if_never_equal(&mut self, left: Type, right: Type, span: Span) {
        let is_simple = |ty: Type| ty.is_primitive() || self.is_library(ty, "String");
        if is_simple(left) && is_simple(right) && left != right && !(left.is_numeric() && right.is_numeric()) {
            let message =
                format!("a value of type `{}` never equals one of type `{}`", self.show(left), self.show(right));
            self.input.warnings.push(Diagnostic::warning(span, message));
        }
    }

    /// Scala's `==`.
    pub(super) fn equality(&mut self, mut left: Typed, mut right: Typed, span: Span) -> Typed {
        let operation = if left.ty.is_numeric() && right.ty.is_numeric() {
            let ty = left.ty.wider(right.ty).wider(Type::INT);
            (left, right) = (left.converted(ty, span), right.converted(ty, span));
            Op::Binary(Binary::Eq, ty.kind())
        } else if left.ty == Type::BOOLEAN && right.ty == Type::BOOLEAN {
            Op::Binary(Binary::Eq, Kind::Bool)
        } else {
            (left, right) = (left.erased(), right.erased());
            if left.ty == Type::NULL || right.ty == Type::NULL { Op::Same } else { Op::Equals }
        };
        Typed::op(operation, vec![left.code, right.code], Type::BOOLEAN, span)
    }
}

impl Typed {
    /// `+x`, `-x`, `!x` or `~x`.
    fn prefixed(self, sign: &str, span: Span) -> Typed {
        let ty = if self.ty == Type::BOOLEAN { self.ty } else { self.ty.wider(Type::INT) };
        let (value, unary) = (self.converted(ty, span), if sign == "-" { Unary::Neg } else { Unary::Not });
        if sign == "+" { value } else { Typed::op(Op::Unary(unary, ty.kind()), vec![value.code], ty, span) }
    }

    pub(super) fn negated(self, span: Span) -> Typed {
        Typed::op(Op::Unary(Unary::Not, Kind::Bool), vec![self.code], Type::BOOLEAN, span)
    }
}
