//! A generic member gives an object, which Scala unboxes only where it needs a primitive. So `javaMap.get(missing)` is
//! 0 in a sum, but null when it is printed, compared with null or passed on to other generic code.

use super::symbols::{MethodId, Target};
use super::ty::Type;
use super::{Checker, Typed};
use crate::ir::{Expr, Op};
use crate::runtime::Site;

/// Marks the site of an unboxing that may be left out. Others stay, since they keep records flat in shuffles.
const MAY_BE_NULL: &str = "a generic value";

impl Checker {
    /// Whether the method is declared to give a type parameter, and is of a sort that gives null for "nothing".
    pub(super) fn may_give_null(&self, method: MethodId) -> bool {
        let is_javas = |owner: Type| {
            owner.class().and_then(|class| self.declaration(class)).is_some_and(|ty| ty.package == "java.util")
        };
        matches!(self.known_result(method), Some(Type::Param(_)))
            && matches!(self[method].target, Target::Library(_, owner) if is_javas(owner))
    }
}

impl Typed {
    pub(super) fn perhaps_null(mut self) -> Typed {
        if let Expr::Op(Op::Unbox(_), _, site) = &mut self.code {
            site.method = MAY_BE_NULL;
        }
        self
    }

    /// The value for a place that holds any object.
    pub(super) fn erased(self) -> Typed {
        match self.code {
            Expr::Op(Op::Unbox(_), mut operands, Site { method: MAY_BE_NULL, .. }) => {
                Typed::new(operands.remove(0), self.ty)
            }
            _ => self,
        }
    }
}
