//! Making a value fit the type that is expected of it, as Scala's implicit conversions do.

use super::catalog::CATALOG;
use super::scope::Place;
use super::ty::Type;
use super::{Checker, Fault, Outcome, Typed};
use crate::diagnostic::Diagnostic;
use crate::ir::{Expr, Op};
use crate::source::Span;

pub enum View {
    /// Through this method of the value, to this type.
    Method(&'static str, Type),
    /// Through `apply` of this companion.
    Big(&'static str),
    /// To the function that calls its `apply`.
    Function,
}

impl Checker {
    pub(super) fn adapt(&mut self, value: Typed, expected: Type, span: Span) -> Outcome<Typed> {
        let value = self.convert(value, expected, span)?;
        if self.conforms(value.ty, expected) { Ok(value) } else { Err(self.mismatch(value.ty, expected, span)) }
    }

    /// Gives the value back as it is if it fits already, or if nothing would help.
    pub(super) fn convert(&mut self, value: Typed, expected: Type, span: Span) -> Outcome<Typed> {
        if let Type::Module(module) = value.ty
            && (matches!(expected, Type::ANY | Type::ANY_REF)
                || module.get().name == "Random" && self.is_library(expected, "scala.util.Random"))
        {
            return Err(Diagnostic::unsupported(span, format!("`{}` as a value", module.path())).into());
        }
        if expected.is_primitive() && value.ty.unboxed() == Some(expected) {
            return Ok(Typed::op(Op::Unbox(expected.kind()), vec![value.code], expected, span));
        }
        if self.conforms(value.ty, expected) {
            let is_forgotten = matches!(expected, Type::ANY | Type::ANY_REF)
                || expected.args().iter().any(|it| matches!(it, Type::Wildcard(_)));
            let value = if is_forgotten { self.declare_array(value, span) } else { value };
            return Ok(if expected == Type::ANY { value.erased() } else { value });
        }
        if let Some(narrowed) = value.narrowed_constant(expected) {
            return Ok(narrowed);
        }
        if expected == Type::UNIT {
            return Ok(Typed::new(Expr::Block(vec![value.erased().code, Expr::UNIT]), Type::UNIT));
        }
        let bound = self.upper_bound(value.ty);
        let expected = expected.unboxed().unwrap_or(expected);
        if bound.widens_to(expected) {
            return Ok(Typed::new(value.code, bound).converted(expected, span));
        }
        match self.view(value.ty, expected) {
            None => Ok(value),
            Some(View::Method(name, ty)) => {
                let converted = self.send_private(value, name, Vec::new(), span)?;
                Ok(Typed::new(converted.code, ty))
            }
            Some(View::Big(name)) => self.send_to(name, "apply", vec![value], span),
            Some(View::Function) => {
                let apply = self.select(value, "apply", span)?;
                self.value(apply, span, expected)
            }
        }
    }

    /// Calls a member, perhaps private, of an object of the library.
    pub(super) fn send_to(&mut self, object: &str, name: &'static str, args: Vec<Typed>, span: Span) -> Outcome<Typed> {
        let Some(module) = CATALOG.find(object) else {
            return super::fail(span, format!("the library has no `{object}`"));
        };
        self.send_private(Typed::module(module), name, args, span)
    }

    pub(super) fn send_private(
        &mut self,
        receiver: Typed,
        name: &'static str,
        args: Vec<Typed>,
        span: Span,
    ) -> Outcome<Typed> {
        self.at(Place::LIBRARY, |checker| checker.send(receiver, name, args, span))
    }

    pub(super) fn view(&mut self, found: Type, wanted: Type) -> Option<View> {
        let (found, wanted) = (self.upper_bound(found), self.shallow(wanted));
        if wanted.as_function().is_some() {
            let is_collection = self.acts_as(found).is_some() || self.library_args(found, "Iterable").is_some();
            let is_function = is_collection
                || self.library_args(found, "PartialFunction").is_some()
                || self.case_class_of(found).is_some();
            return (is_function && self.find_member(found, "apply").ok()?.is_some()).then_some(View::Function);
        }
        if self.is_library(wanted, "PartialFunction") {
            let indexed = self.library_args(found, "collection.Seq").map(|args| vec![Type::INT, args[0]]);
            let args = indexed.or_else(|| self.library_args(found, "collection.Map").map(<[Type]>::to_vec))?;
            let partial = self.library_type("PartialFunction", &args).ok()?;
            return self.conforms(partial, wanted).then_some(View::Method("unchanged", partial));
        }
        if let Some(collection) = self.acts_as(found) {
            // An array is copied only for a type that cannot change.
            if let Some(args) = self.library_args(found, "Array")
                && let Ok(shared) = self.library_type("collection.IndexedSeq", args)
                && self.conforms(shared, wanted)
            {
                return Some(View::Method("shared", shared));
            }
            return self.conforms(collection, wanted).then_some(View::Method("wrapped", collection));
        }
        if let Some(args) = self.library_args(found, "Option") {
            let iterable = self.library_type("Iterable", args).ok()?;
            return self.conforms(iterable, wanted).then_some(View::Method("asIterable", iterable));
        }
        if self.is_library(wanted, "BigInt") {
            return (found.is_integral() || self.is_library(found, "BigInteger")).then_some(View::Big("BigInt"));
        }
        let is_decimal = found.is_numeric() || self.is_library(found, "java.math.BigDecimal");
        (is_decimal && self.is_library(wanted, "BigDecimal")).then_some(View::Big("BigDecimal"))
    }

    /// The input and the result of the function that a collection is in Scala, and converts to here.
    pub(super) fn applied_types(&mut self, collection: Type) -> Option<[Type; 2]> {
        collection.class()?;
        if let Some(&[key, value]) = self.library_args(collection, "collection.Map") {
            return Some([key, value]);
        }
        let indexed = self.library_args(collection, "collection.Seq").map(|args| [Type::INT, args[0]]);
        indexed.or_else(|| Some([self.library_args(collection, "collection.Set")?[0], Type::BOOLEAN]))
    }

    pub(super) fn mismatch(&mut self, found: Type, expected: Type, span: Span) -> Fault {
        if self.is_library(found, "Array")
            && ["mutable.Seq", "mutable.IndexedSeq"].iter().any(|name| self.is_library(expected, name))
        {
            return Diagnostic::unsupported(span, format!("an array as a `{}`", self.show(expected))).into();
        }
        let [mut has, mut wants] = [found, expected].map(|ty| self.show(ty));
        if has == wants {
            [has, wants] = [found, expected].map(|ty| self.show_in_full(ty));
        }
        let error = Diagnostic::error(span, format!("expected `{wants}`, but this is `{has}`"));
        if has == wants {
            return error
                .with_hint("the class was defined again, and this value belongs to the other definition")
                .into();
        }
        self.with_conversion_hint(error, found, expected).into()
    }

    pub(super) fn with_conversion_hint(&mut self, error: Diagnostic, found: Type, expected: Type) -> Diagnostic {
        let (is_text, wants) = (self.is_library(found, "String"), self.show(expected));
        let holds = |checker: &mut Checker, ty, other| matches!(checker.library_args(ty, "Option"), Some([content]) if checker.conforms(*content, other));
        let hint = match expected {
            _ if expected.is_numeric() && (is_text || found.is_numeric()) => format!("convert it with `.to{wants}`"),
            _ if found.is_primitive() && found != Type::UNIT && self.is_library(expected, "String") => {
                "convert it with `.toString`".into()
            }
            _ if expected == Type::NOTHING || matches!(wants.as_str(), "None.type" | "Nil.type") => {
                "an empty `Nil`, `None` or `Map()` may need its type written, as in `List.empty[Int]`".into()
            }
            _ if holds(self, found, expected) => "take the value out with `.getOrElse(…)`".into(),
            _ if holds(self, expected, found) => "wrap it in `Some(…)`".into(),
            _ => return error,
        };
        error.with_hint(hint)
    }
}

impl Typed {
    /// A number as another kind of number.
    pub(super) fn converted(self, ty: Type, span: Span) -> Typed {
        match self.ty == ty {
            true => self,
            false => Typed::op(Op::Convert(self.ty.kind(), ty.kind()), vec![self.code], ty, span),
        }
    }
}
