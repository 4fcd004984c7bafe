//! Typed tree to machine code.

use crate::ir::{Body, Expr, Op};
use crate::runtime::kernel::{Fuser, Kernel, Plan};
use crate::runtime::{self, Code, Function, Uses};

/// Compiles with Cranelift.
pub struct Jit;

impl Fuser for Jit {
    fn fuse(&self, _: &Plan) -> Kernel {
        unimplemented!()
    }
}

impl runtime::Body for Body {
    fn uses(&self, uses: &mut Uses) {
        self.expr.walk(&mut |expr| match expr {
            Expr::Op(Op::Global(global) | Op::SetGlobal(global), ..) => uses.globals.push(*global),
            Expr::Op(Op::Call(function), ..) => uses.functions.push(function),
            Expr::Op(Op::Make(class) | Op::New(class), ..) => uses.classes.push(class),
            _ => {}
        });
    }

    fn compile(&self, _: &'static Function) -> Code {
        unimplemented!()
    }
}
