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
    /// Whether the method is declared to give a type parameter, and may give null for "nothing". Scala's own library
    /// does not, apart from `orNull`.
    pub(super) fn may_give_null(&self, method: MethodId) -> bool {
        let package = |owner: Type| Some(self.declaration(owner.class()?)?.package);
        matches!(self.known_result(method), Some(Type::Param(_)))
            && match self[method].target {
                Target::Library(member, owner) => package(owner) == Some("java.util") || member.name() == "orNull",
                target => matches!(target, Target::Program),
            }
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
