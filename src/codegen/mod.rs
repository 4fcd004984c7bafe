//! Typed tree to machine code.
//!
//! A function is compiled at its first call, and a stage when its first task runs. [`passes`] simplify the tree, and
//! [`emit`] turns it into Cranelift's instructions.

mod cursor;
mod effects;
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
use crate::runtime::{self, Code, Context, Function, Uses, Value};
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
        effects::is_pure(cx, function)
    }

    fn shows_effects(&self, cx: &Context, function: &Value) -> bool {
        effects::shows_effects(cx, function)
    }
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
