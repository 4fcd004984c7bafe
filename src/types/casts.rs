//! Asking a value for its type while the program runs. As on the JVM, type arguments are erased.

use super::arrays::without_serial;
use super::ty::{BASIC_CLASSES, Type};
use super::{Checker, Outcome, Typed, fail, op};
use crate::diagnostic::Diagnostic;
use crate::ir::{Body, Expr, Local, Op};
use crate::library::{ClassTag, Runtime};
use crate::runtime::collections::{is_map, is_seq, is_set};
use crate::runtime::exception::class_cast;
use crate::runtime::partial::is_partial;
use crate::runtime::{Kind, Native, RustFn, Value, intern, tuple_class};
use crate::rust_fn;
use crate::source::Span;
use crate::syntax::ast::{self, TypeKind};

/// A test that no one operation of the code generator makes.
enum Test {
    Kind(Kind),
    Function(usize),
    /// A type of the library, which a class of the program may also extend.
    Library(Option<fn(&Value) -> bool>, &'static str),
}

impl Native for Test {
    fn class_name(&self) -> &str {
        "java.lang.Class"
    }
}

const RUN_TEST: RustFn = rust_fn!(|cx, test: &Test, value: &Value| {
    let has_trait = |name: &str| value.as_instance().is_some_and(|instance| instance.class().has_trait(name));
    match *test {
        Test::Kind(kind) => value.kind() == kind,
        Test::Function(arity) => {
            value.lambda().is_some_and(|code| code.arity == arity)
                || arity == 1 && (is_seq(value) || is_map(value) || is_set(value) || is_partial(value))
                || has_trait(&format!("Function{arity}"))
        }
        Test::Library(test, name) => test.is_some_and(|test| test(value)) || has_trait(name),
    }
});

const CAST_ERROR: RustFn = RustFn::new(|cx, args| Err(class_cast(cx, &args[0], args[1].as_str().unwrap_or_default())));

impl Checker {
    pub(super) fn instance_operator(&mut self, mut value: Typed, name: &str, ty: Type, span: Span) -> Outcome<Typed> {
        let mut start = Vec::new();
        if name == "isInstanceOf" {
            value.keep(&mut start);
            return Ok(Typed::new(self.is_instance(&value, ty, span)?, Type::BOOLEAN).after(start));
        }
        if value.ty.is_numeric() && ty.is_numeric() {
            return Ok(value.converted(ty, span));
        }
        if ty == Type::UNIT {
            return Ok(Typed::UNIT.after(vec![value.code]));
        }
        if ty.kind().is_primitive() {
            return Ok(Typed::op(Op::Unbox(ty.kind()), vec![value.code], ty, span));
        }
        if value.ty == Type::NULL {
            return self.zero_for_null(Typed::new(value.code, ty), span);
        }
        // The library casts only what it knows, and to types that its callers decide.
        if self.in_library() || self.conforms(value.ty, ty) {
            return Ok(Typed::new(value.code, ty));
        }
        self.doubt_cast(ty);
        if ty.class().is_some() {
            value.keep(&mut start);
            start.push(self.class_check(&value, ty, span));
        }
        Ok(Typed::new(value.code, ty).after(start))
    }

    /// Throws unless a value, whose code may be repeated, is null or has the class of a type that can be tested for.
    pub(super) fn class_check(&mut self, value: &Typed, ty: Type, span: Span) -> Expr {
        let test = self.array_test(value, ty, true, span).transpose();
        let Ok(test) = test.unwrap_or_else(|| self.is_instance(value, ty, span)) else { return Expr::UNIT };
        let error = op(Op::Rust(CAST_ERROR), [value.code.clone(), Expr::constant(self.jvm_name(ty))], span);
        Expr::branch(test, Expr::UNIT, Expr::branch(is_null(value.code.clone(), span), Expr::UNIT, error))
    }

    pub(super) fn class_tag(&mut self, subject: Type, span: Span) -> Expr {
        let name = match subject {
            Type::ANY_REF => Some("Object"),
            Type::Class(class, _) if class.0 < BASIC_CLASSES.len() => Some(self[class].name),
            _ => None,
        };
        let descriptor = match subject {
            Type::NOTHING | Type::NULL => name.map(|name| format!("Lscala.runtime.{name}$;")),
            _ => self.descriptors(subject).map(|mut names| names.swap_remove(0)),
        };
        let descriptor = descriptor.as_deref().map(intern);
        let tag = Expr::constant(ClassTag { kind: subject.kind(), name, descriptor, test: Value::NULL });
        let value = Local::new("value", Kind::Any, false);
        if !subject.is_primitive()
            && !self.in_library()
            && let Ok(test) = self.is_instance(&Typed::new(Expr::Local(value), Type::ANY), subject, span)
        {
            let test = Expr::Lambda(Box::new(Body::new(vec![value], test)));
            return op(Op::Rust(ClassTag::WITH_TEST), [tag, test], span);
        }
        tag
    }

    /// The test of a pattern, which unlike `isInstanceOf` asks the `ClassTag` of a type parameter.
    pub(super) fn matches_type(&mut self, value: &Typed, ty: Type, span: Span) -> Outcome<Expr> {
        if matches!(ty, Type::Param(_)) && !self.in_library() && !self.conforms(value.ty, ty) {
            let tag = self.library_type("ClassTag", &[ty])?;
            if let Some(tag) = self.implicit_value(tag, span)? {
                return Ok(Typed::op(
                    Op::Rust(ClassTag::MATCHES),
                    vec![tag.code, value.code.clone()],
                    Type::BOOLEAN,
                    span,
                )
                .code);
            }
        }
        self.is_instance(value, ty, span)
    }

    /// A type that a value is tested for. That of `x.type` is known only as the class of `x`.
    pub(super) fn tested_type(&mut self, written: &'static ast::Type) -> Outcome<Type> {
        let ty = self.resolve_type(written).map_err(|fault| match type_variable(written) {
            Some(span) => Diagnostic::unsupported(span, "a type variable in a pattern").with_hint("write `_`").into(),
            None => fault,
        })?;
        let is_object =
            self.object_name(ty).is_some() || ty.class().is_some_and(|class| self[class].name.ends_with('$'));
        if matches!(written.kind, TypeKind::Singleton(_)) && !is_object {
            return Err(Diagnostic::unsupported(written.span, "testing a value for the `.type` of another").into());
        }
        Ok(ty)
    }

    pub(super) fn jvm_name(&mut self, ty: Type) -> String {
        let Some(class) = ty.class() else { return self.show(ty) };
        if self.is_library(ty, "Array")
            && let Some(names) = self.descriptors(ty)
        {
            return without_serial(&names[0]);
        }
        match (self.runtime_class(class), self[class].module) {
            (None, Some(module)) => module.path(),
            (class, _) => class.map(|class| class.name.into()).unwrap_or_default(),
        }
    }

    /// Whether a value, whose code may be repeated, is of a type. Null is of none.
    pub(super) fn is_instance(&mut self, value: &Typed, ty: Type, span: Span) -> Outcome<Expr> {
        let (ty, code) = (self.upper_bound(ty), value.code.clone());
        let erased = ty.with_args(&vec![Type::Unknown; ty.args().len()]);
        let is_array = self.is_library(ty, "Array");
        let test = match ty {
            Type::And(parts) => {
                let tests =
                    parts.iter().map(|part| self.is_instance(value, *part, span)).collect::<Outcome<Vec<_>>>()?;
                return Ok(all_hold(tests));
            }
            Type::NOTHING | Type::NULL | Type::ANY_VAL | Type::Module(_) => {
                return fail(span, format!("`{}` cannot be tested for", self.show(ty)));
            }
            _ if value.ty.is_primitive() && value.ty == ty => return Ok(Expr::constant(true)),
            _ if ty.is_primitive() => Test::Kind(ty.kind()),
            _ if ty == Type::ANY_REF || self.conforms(value.ty, if is_array { ty } else { erased }) => {
                return Ok(Typed::new(is_null(code, span), Type::BOOLEAN).negated(span).code);
            }
            _ if let Some(elements) = ty.as_tuple() => {
                return Ok(op(Op::IsInstance(tuple_class(elements.len())), [code], span));
            }
            _ if let Some((params, _)) = ty.as_function() => Test::Function(params.len()),
            _ if self.is_library(ty, "String") => return Ok(op(Op::IsText, [code], span)),
            _ if self.is_library(ty, "Some") => return Ok(op(Op::IsSome, [code], span)),
            _ if let Some(test) = self.array_test(value, ty, false, span)? => return Ok(test),
            Type::Class(class, _) if let Some(class) = self.runtime_class(class) => {
                return Ok(op(Op::IsInstance(class), [code], span));
            }
            _ => match ty.class().and_then(|class| self.declaration(class)) {
                Some(declared) if let (Runtime::Test(test), "IterableOnce") = (&declared.runtime, declared.name()) => {
                    let test = Expr::constant(Test::Library(Some(*test), declared.name()));
                    let is_collection = Typed::op(Op::Rust(RUN_TEST), vec![test, code.clone()], Type::BOOLEAN, span);
                    let is_none = op(Op::Same, [code.clone(), Expr::Const(Value::NONE)], span);
                    return Ok(any_holds(vec![is_collection.code, op(Op::IsSome, [code], span), is_none]));
                }
                Some(declared) if let Runtime::Test(test) = declared.runtime => {
                    Test::Library(Some(test), declared.name())
                }
                Some(declared) if self.is_programs(value.ty) => Test::Library(None, declared.name()),
                _ => {
                    return Err(
                        Diagnostic::unsupported(span, format!("testing a value for `{}`", self.show(ty))).into()
                    );
                }
            },
        };
        Ok(Typed::op(Op::Rust(RUN_TEST), vec![Expr::constant(test), code], Type::BOOLEAN, span).code)
    }
}

/// The `t` of `case xs: List[t]`.
fn type_variable(written: &ast::Type) -> Option<Span> {
    let TypeKind::Named { args, .. } = &written.kind else { return None };
    let is_letter = |name: &str| name.len() == 1 && name.starts_with(char::is_lowercase);
    let is_variable = |arg: &&ast::Type| matches!(&arg.kind, TypeKind::Named { path, .. } if matches!(&path[..], [name] if is_letter(&name.text)));
    args.iter().find(is_variable).map(|arg| arg.span)
}

pub fn all_hold(tests: Vec<Expr>) -> Expr {
    tests.into_iter().rfold(Expr::constant(true), |rest, test| Expr::branch(test, rest, Expr::constant(false)))
}

pub fn any_holds(tests: Vec<Expr>) -> Expr {
    tests.into_iter().rfold(Expr::constant(false), |rest, test| Expr::branch(test, Expr::constant(true), rest))
}

pub fn is_null(value: Expr, span: Span) -> Expr {
    op(Op::Same, [value, Expr::Const(Value::NULL)], span)
}
