//! Which fields and collections can close a cycle of references, judging by their types. The runtime watches those.

use super::Checker;
use super::symbols::{ClassId, VariableId};
use super::ty::Type;
use crate::ir::{Expr, Op};
use crate::runtime::{RustFn, Value};
use crate::rust_fn;

const WATCH: RustFn = rust_fn!(|cx, made: &Value| {
    cx.shared().cycles.watch(made);
    made
});

/// Their values can hold functions, whatever their elements are.
const LAZY: [&str; 6] = ["Iterator", "LazyList", "Stream", "View", "PartialFunction", "Ordering"];

impl Checker {
    /// A parameter is older than its instance, so it can lead back to it only by changing later.
    pub(super) fn closes_cycle(&self, field: VariableId, is_mutable: bool) -> bool {
        let Some(ty) = self[field].ty else { return true };
        let is_late = is_mutable || self[field].argument.is_none() || self.mentions_container(ty);
        is_late && !self.is_finite(ty, &mut Vec::new())
    }

    /// A call of the library, which has its result watched if that may be a new collection that can come to hold itself.
    /// Arrays and lazy lists see to that themselves.
    pub(super) fn watching(&self, call: Expr, result: Type) -> Expr {
        match call {
            Expr::Op(Op::Rust(_) | Op::Call(_), _, site)
                if !self.in_library()
                    && site.method != "withFilter"
                    && self.is_mutable_collection(result)
                    && !self.is_finite(result, &mut Vec::new()) =>
            {
                Expr::Op(Op::Rust(WATCH), vec![call], site)
            }
            _ => call,
        }
    }

    /// Whether its values can hold only values of simpler types.
    fn is_finite(&self, ty: Type, around: &mut Vec<ClassId>) -> bool {
        let Type::Class(class, args) = ty else { return false };
        if [Type::ANY, Type::ANY_REF].contains(&ty) || ty.as_function().is_some() || around.contains(&class) {
            return false;
        }
        let Some(user) = &self[class].user else {
            let is_lazy = self.declaration(class).is_some_and(|it| LAZY.iter().any(|name| it.name().ends_with(name)));
            return !is_lazy && args.iter().all(|arg| self.is_finite(*arg, around));
        };
        around.push(class);
        let mut holds_less = |field: &VariableId| self[*field].ty.is_some_and(|ty| self.is_finite(ty, around));
        let is_finite = user.is_case() && user.is_static && user.variables.iter().all(&mut holds_less);
        around.pop();
        is_finite
    }

    fn mentions_container(&self, ty: Type) -> bool {
        self.is_mutable_collection(ty)
            || self.is_library(ty, "Array")
            || ty.args().iter().any(|arg| self.mentions_container(*arg))
    }

    fn is_mutable_collection(&self, ty: Type) -> bool {
        let declaration = ty.class().and_then(|class| self.declaration(class));
        declaration.is_some_and(|it| ["scala.collection.mutable", "java.util"].contains(&it.package))
    }
}
