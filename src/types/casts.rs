//! Asking a value for its type while the program runs. As on the JVM, type arguments are erased.

use super::ty::Type;
use super::{Checker, Outcome, Typed, fail, op};
use crate::diagnostic::Diagnostic;
use crate::ir::{Binary, Expr, Local, Op};
use crate::library::Runtime;
use crate::runtime::collections::{is_map, is_seq, is_set};
use crate::runtime::exception::class_cast;
use crate::runtime::partial::is_partial;
use crate::runtime::{Kind, Native, RustFn, Value, tuple_class};
use crate::rust_fn;
use crate::source::Span;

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
        if ty.kind().is_primitive() {
            return Ok(Typed::op(Op::Unbox(ty.kind()), vec![value.code], ty, span));
        }
        // The library casts only what it knows, and to types that its callers decide.
        if self.in_library() || self.conforms(value.ty, ty) || ty.class().is_none() {
            return Ok(Typed::new(value.code, ty));
        }
        value.keep(&mut start);
        if let Ok(test) = self.is_instance(&value, ty, span) {
            let name = Expr::constant(self.jvm_name(ty));
            let error = op(Op::Rust(CAST_ERROR), [value.code.clone(), name], span);
            start.push(Expr::branch(
                test,
                Expr::UNIT,
                Expr::branch(is_null(value.code.clone(), span), Expr::UNIT, error),
            ));
        }
        Ok(Typed::new(value.code, ty).after(start))
    }

    fn jvm_name(&mut self, ty: Type) -> String {
        let Some(class) = ty.class() else { return self.show(ty) };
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
                return Ok(tests
                    .into_iter()
                    .rfold(Expr::constant(true), |rest, test| Expr::branch(test, rest, Expr::constant(false))));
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
            _ if self.is_library(ty, "Some") => return Ok(op(Op::IsSome, [code], span)),
            Type::Class(_, [element @ Type::Class(..)]) if is_array && *element != Type::ANY => {
                return self.is_array_of(code, *element, span);
            }
            Type::Class(class, _) if let Some(class) = self.runtime_class(class) => {
                return Ok(op(Op::IsInstance(class), [code], span));
            }
            _ => match ty.class().and_then(|class| self.declaration(class)) {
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

    /// An array does not know the type that it was made with, so its first element has to tell.
    fn is_array_of(&mut self, array: Expr, element: Type, span: Span) -> Outcome<Expr> {
        let local = Local::new("first", Kind::Any, false);
        let fits =
            self.is_instance(&Typed::new(Expr::Local(local), Type::ANY), element, span).unwrap_or(Expr::constant(true));
        let fits = Expr::branch(is_null(Expr::Local(local), span), Expr::constant(!element.is_primitive()), fits);
        let first = Expr::Let(local, Box::new(op(Op::ArrayGet, [array.clone(), Expr::constant(0)], span)));
        let is_empty = op(
            Op::Binary(Binary::Eq, Kind::Int),
            [op(Op::ArrayLength, [array.clone()], span), Expr::constant(0)],
            span,
        );
        let holds = Expr::branch(is_empty, Expr::constant(true), Expr::Block(vec![first, fits]));
        let any = self.library_type("Array", &[Type::ANY])?;
        Ok(Expr::branch(self.is_instance(&Typed::new(array, Type::ANY), any, span)?, holds, Expr::constant(false)))
    }
}

fn is_null(value: Expr, span: Span) -> Expr {
    op(Op::Same, [value, Expr::Const(Value::NULL)], span)
}
