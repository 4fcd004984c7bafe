//! Runs two calls in a row as one. Where the library declares a private `` `map.sum` ``, `xs.map(f).sum` calls that
//! with the operands of both, and the collection in between is never built.

use foldhash::HashSet;

use super::members::Found;
use super::symbols::{MethodId, Target};
use super::ty::Type;
use super::{Checker, Outcome};
use crate::ir::{Body, Expr, Op};
use crate::library::{self, Member};
use crate::runtime::{Function, Kind, RustFn, intern};

/// The methods with which a chain can start.
const STARTS: [&str; 4] = ["map", "withFilter", "zip", "zipWithIndex"];

impl Checker {
    /// The method that stands for a call of `name` and the call that makes its receiver, if there is one. The
    /// operands are then changed to its own.
    pub(super) fn chained(
        &mut self,
        name: &str,
        receiver: Type,
        operands: &mut Vec<Expr>,
        result: Kind,
    ) -> Outcome<Option<MethodId>> {
        let Some((Expr::Op(op, earlier, site), later)) = operands.split_first_mut() else { return Ok(None) };
        let start = match *op {
            Op::Rust(body) if STARTS.contains(&site.method) && self.has_body(receiver, site.method, body)? => {
                site.method
            }
            Op::Call(chain) if is_library(chain) && chain.name.contains('.') => chain.name,
            _ => return Ok(None),
        };
        // The later operands would now come before the first call, so they must do nothing. `zip` would have read
        // all its elements before the function ran, so that must have no way to change them.
        let can_come_first = |operand: &Expr| match operand {
            Expr::Lambda(function) => !start.starts_with("zip") || is_isolated(function),
            operand => matches!(operand, Expr::Const(_)),
        };
        if !later.iter().all(can_come_first) {
            return Ok(None);
        }
        for found in self.definitions(receiver, intern(&format!("{start}.{name}")))? {
            if let Found::Method(chain) = found
                && self[chain.method].span.is_builtin()
                && self.signature(chain.method)?.result.is_some_and(|ty| ty.kind() == result)
            {
                let earlier = std::mem::take(earlier);
                operands.splice(..1, earlier);
                return Ok(Some(chain.method));
            }
        }
        Ok(None)
    }

    /// Whether a call is of the collection's own method, and not of another type's that gives such a collection.
    fn has_body(&mut self, collection: Type, name: &'static str, body: RustFn) -> Outcome<bool> {
        Ok(self.definitions(collection, name)?.iter().any(|found| {
            matches!(found, Found::Method(own)
                if matches!(self[own.method].target, Target::Library(Member { body: library::Body::Rust(own), .. }, _)
                    if std::ptr::fn_addr_eq(own.0, body.0)))
        }))
    }
}

fn is_library(function: &Function) -> bool {
    function.body::<Body>().is_some_and(|body| body.library)
}

/// Whether a function reaches no object but its arguments, and calls none of the program's code.
fn is_isolated(function: &Body) -> bool {
    let mut own: HashSet<u32> = function.params.iter().map(|param| param.id).collect();
    let (mut isolated, mut unboxing) = (true, false);
    function.expr.walk(&mut |expr| {
        match expr {
            Expr::Let(local, _) | Expr::Try(_, local) => drop(own.insert(local.id)),
            Expr::Lambda(inner) => own.extend(inner.params.iter().map(|param| param.id)),
            Expr::Local(local) => isolated &= local.kind != Kind::Any || own.contains(&local.id),
            Expr::Op(Op::Global(_), ..) => isolated &= unboxing,
            Expr::Op(Op::Call(callee), ..) => isolated &= is_library(callee),
            Expr::Op(Op::Invoke { .. } | Op::Apply, ..) => isolated = false,
            _ => {}
        }
        unboxing = matches!(expr, Expr::Op(Op::Unbox(_), ..));
    });
    isolated
}
