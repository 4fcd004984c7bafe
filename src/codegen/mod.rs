//! Typed tree to machine code.
//!
//! A function is compiled at its first call, and a stage when its first task runs. [`passes`] simplify the tree, and
//! [`emit`] turns it into Cranelift's instructions.

mod cursor;
mod emit;
mod helpers;
mod machine;
mod passes;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use hashbrown::HashMap;
use parking_lot::Mutex;

use crate::ir::{Body, Expr, Op};
use crate::runtime::kernel::{Fuser, Kernel, Plan};
use crate::runtime::{self, Code, Context, Function, MATCH_ERROR, Uses, Value};
use machine::Effort;
use passes::Flat;

/// Fuses stages with Cranelift.
pub struct Jit;

impl Fuser for Jit {
    fn fuse(&self, plan: &Plan) -> Kernel {
        static KERNELS: LazyLock<Mutex<HashMap<Plan, Kernel>>> = LazyLock::new(Mutex::default);
        let mut kernels = KERNELS.lock();
        kernels.get(plan).copied().unwrap_or_else(|| *kernels.entry(plan.clone()).or_insert(emit::kernel(plan)))
    }

    fn is_pure(&self, cx: &Context, function: &Value) -> bool {
        is_pure(cx, function, &mut { PURITY_REACH })
    }
}

/// The most lambdas that are looked into for one answer.
const PURITY_REACH: usize = 16;

fn is_pure(cx: &Context, function: &Value, reach: &mut usize) -> bool {
    let (Some(flat), Some(lambda), 1..) =
        (function.lambda().and_then(|it| it.body::<Flat>()), function.as_instance(), *reach)
    else {
        return false;
    };
    *reach -= 1;
    let known = |callee: &Expr| match callee {
        Expr::Const(value) => Some(value.clone()),
        Expr::Local(local) => flat.captures.iter().position(|it| it == local).map(|at| lambda.get(at)),
        Expr::Op(Op::Global(global), ..) => Some(cx.global(*global)),
        _ => None,
    };
    let mut pure = true;
    flat.expr.walk(&mut |expr| {
        pure &= match expr {
            Expr::Op(Op::Field(class, index), ..) => !class.fields()[*index].mutable,
            Expr::Op(Op::Global(global), ..) => !global.mutable,
            Expr::Op(Op::Rust(body), ..) => std::ptr::fn_addr_eq(body.0, MATCH_ERROR.0),
            Expr::Op(Op::Apply, operands, _) => known(&operands[0]).is_some_and(|callee| is_pure(cx, &callee, reach)),
            Expr::Op(Op::Binary(..) | Op::Unary(..) | Op::Convert(..) | Op::Unbox(_) | Op::Same, ..) => true,
            Expr::Op(Op::IsInstance(_) | Op::Make(_) | Op::Some | Op::IsSome | Op::SomeValue, ..) => true,
            Expr::Op(Op::TextLength | Op::CharAt, ..) => true,
            Expr::Op(..) => false,
            _ => true,
        };
    });
    pure
}

impl runtime::Body for Body {
    fn uses(&self, uses: &mut Uses) {
        add_uses(&self.expr, uses);
    }

    fn compile(&self, function: &'static Function) -> Code {
        let (flat, mut repeats) = (passes::flatten(function), !self.runs_once);
        flat.expr.walk(&mut |expr| repeats |= matches!(expr, Expr::Loop(_)));
        emit::function(function.name, &flat, if repeats { Effort::Full } else { Effort::Quick })
    }
}

impl runtime::Body for Flat {
    fn uses(&self, uses: &mut Uses) {
        add_uses(&self.expr, uses);
    }

    fn compile(&self, function: &'static Function) -> Code {
        emit::function(function.name, self, Effort::Full)
    }
}

fn add_uses(expr: &Expr, uses: &mut Uses) {
    expr.walk(&mut |expr| match expr {
        Expr::Op(Op::Global(global) | Op::SetGlobal(global), ..) => uses.globals.push(*global),
        Expr::Op(Op::Call(function), ..) => uses.functions.push(function),
        Expr::Op(Op::Make(class) | Op::New(class), ..) => uses.classes.push(class),
        Expr::Op(Op::Field(class, index), ..) => {
            uses.members.extend(class.fields().get(*index).map(|field| field.name))
        }
        Expr::Op(Op::Invoke { name, .. }, ..) => uses.members.push(name),
        Expr::Const(lambda) => uses.functions.extend(lambda.lambda()),
        _ => {}
    });
}
