//! Questions that the prompt asks about code that it does not run.

use super::call::Callee;
use super::symbols::Target;
use super::ty::Type;
use super::{Checker, Outcome};
use crate::diagnostic::Diagnostic;
use crate::library::Member;
use crate::runtime::intern;
use crate::source::Span;
use crate::syntax::ast;

/// One meaning of a name.
pub struct Signature {
    /// Such as `def take(num: Int): Array[String]`, in terms of the receiver's type.
    pub text: String,
    /// Its help, if it is a builtin.
    pub member: Option<&'static Member>,
}

impl Checker {
    /// The type of an expression, as the prompt echoes it.
    pub fn type_of(&mut self, expr: &ast::Expr) -> Result<String, Vec<Diagnostic>> {
        let expr = keep(expr);
        self.aside(|checker| checker.infer(expr, Type::Unknown).map(|value| checker.show_in_full(value.ty)))
    }

    /// The names that may follow `receiver.`, or without one, those in scope. They are sorted.
    pub fn members(&mut self, receiver: Option<&ast::Expr>) -> Vec<&'static str> {
        let names = self.aside(|checker| {
            let Some(receiver) = receiver else {
                return Ok([checker.names_in_scope(false), checker.names_in_scope(true)].concat());
            };
            let ty = checker.infer(keep(receiver), Type::Unknown)?.ty;
            let mut names = checker.member_names(ty);
            names.retain(|name| checker.has_name(ty, name).unwrap_or(false));
            Ok(names)
        });
        let mut names = names.unwrap_or_default();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// What `receiver.name`, or `name` alone, can mean.
    pub fn signatures(&mut self, receiver: Option<&ast::Expr>, name: &str) -> Vec<Signature> {
        let name = intern(name);
        let signatures = self.aside(|checker| {
            let callee = match receiver {
                Some(receiver) => {
                    let receiver = checker.infer(keep(receiver), Type::Unknown)?;
                    checker.select(receiver, name, Span::BUILTIN)?
                }
                None => checker.lookup(name, Span::BUILTIN)?,
            };
            checker.describe(callee, name)
        });
        signatures.unwrap_or_default()
    }

    fn describe(&mut self, callee: Callee, name: &str) -> Outcome<Vec<Signature>> {
        let Callee::Methods(call) = callee else {
            let keyword = if matches!(callee, Callee::Variable(id, ..) if self[id].mutable) { "var" } else { "val" };
            let ty = self.value(callee, Span::BUILTIN, Type::Unknown)?.ty;
            return Ok(vec![Signature { text: format!("{keyword} {name}: {}", self.show(ty)), member: None }]);
        };
        let mut signatures: Vec<Signature> = Vec::new();
        for candidate in &call.candidates {
            let text = self.show_method(candidate, false);
            let member =
                if let Target::Library(member, _) = self[candidate.method].target { Some(member) } else { None };
            if signatures.iter().all(|known| known.text != text) {
                signatures.push(Signature { text, member });
            }
        }
        Ok(signatures)
    }

    fn aside<T>(&mut self, work: impl FnOnce(&mut Checker) -> Outcome<T>) -> Result<T, Vec<Diagnostic>> {
        let outcome = self.at(self.next_place(), work);
        let result = self.report(outcome);
        self.end()?;
        result.ok_or_else(Vec::new)
    }
}

/// Symbols point into the tree, and are never freed.
fn keep(expr: &ast::Expr) -> &'static ast::Expr {
    Box::leak(Box::new(expr.clone()))
}
