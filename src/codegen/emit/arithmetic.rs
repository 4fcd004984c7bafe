//! Arithmetic as the JVM does it.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{InstBuilder, types};

use super::operand::register_type;
use super::{Emitter, Operand, Register};
use crate::codegen::helpers;
use crate::ir::{Binary, Expr, Op, Unary};
use crate::runtime::Kind;

fn is_float(kind: Kind) -> bool {
    matches!(kind, Kind::Float | Kind::Double)
}

fn comparison(operator: Binary) -> Option<(IntCC, FloatCC)> {
    Some(match operator {
        Binary::Eq => (IntCC::Equal, FloatCC::Equal),
        Binary::Lt => (IntCC::SignedLessThan, FloatCC::LessThan),
        Binary::Le => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
        Binary::Gt => (IntCC::SignedGreaterThan, FloatCC::GreaterThan),
        Binary::Ge => (IntCC::SignedGreaterThanOrEqual, FloatCC::GreaterThanOrEqual),
        _ => return None,
    })
}

/// The kind of a small integer expression that has no effect and cannot throw.
pub fn cheap(expr: &Expr) -> Option<Kind> {
    fn within(expr: &Expr, depth: usize) -> Option<Kind> {
        let all_are =
            |operands: &[Expr], kind| depth > 0 && operands.iter().all(|it| within(it, depth - 1) == Some(kind));
        let positive = |divisor: &Expr| match divisor {
            Expr::Op(Op::Convert(Kind::Int, Kind::Long), inner, _) => {
                matches!(&inner[0], Expr::Const(n) if n.bits as i64 > 0)
            }
            _ => matches!(divisor, Expr::Const(n) if n.bits as i64 > 0),
        };
        match expr {
            Expr::Const(value) => Some(value.kind()),
            Expr::Local(local) => Some(local.kind),
            Expr::Op(Op::Binary(Binary::Div | Binary::Rem, _), operands, _) if !positive(&operands[1]) => None,
            Expr::Op(Op::Binary(operator, kind), operands, _) if comparison(*operator).is_none() => {
                all_are(operands, *kind).then_some(*kind)
            }
            Expr::Op(Op::Unary(_, kind) | Op::Unbox(kind), operands, _) => all_are(operands, *kind).then_some(*kind),
            Expr::Op(Op::Convert(from, to), operands, _) => all_are(operands, *from).then_some(*to),
            _ => None,
        }
        .filter(|kind| kind.is_primitive() && !is_float(*kind))
    }
    within(expr, 3)
}

impl Emitter<'_> {
    pub(super) fn binary(&mut self, operator: Binary, kind: Kind, a: Register, b: Register) -> Operand {
        if let (Binary::Lt, Kind::Int, Some(a), Some(b)) = (operator, kind, self.constant(a), self.constant(b)) {
            // The direction of a range is nearly always known, and decides what its loop looks like.
            return Operand::Scalar(Kind::Bool, self.truth((a as i32) < b as i32));
        }
        if let Some((integers, floats)) = comparison(operator) {
            let truth =
                if is_float(kind) { self.b.ins().fcmp(floats, a, b) } else { self.b.ins().icmp(integers, a, b) };
            return Operand::Scalar(Kind::Bool, truth);
        }
        let ins = self.b.ins();
        let result = match (operator, is_float(kind)) {
            (Binary::Add, true) => ins.fadd(a, b),
            (Binary::Sub, true) => ins.fsub(a, b),
            (Binary::Mul, true) => ins.fmul(a, b),
            (Binary::Div, true) => ins.fdiv(a, b),
            (Binary::Min, true) => ins.fmin(a, b),
            (Binary::Max, true) => ins.fmax(a, b),
            (Binary::Rem, true) => self.float_remainder(kind, a, b),
            (Binary::Add, _) => ins.iadd(a, b),
            (Binary::Sub, _) => ins.isub(a, b),
            (Binary::Mul, _) => ins.imul(a, b),
            (Binary::Min, _) => ins.smin(a, b),
            (Binary::Max, _) => ins.smax(a, b),
            (Binary::And, _) => ins.band(a, b),
            (Binary::Or, _) => ins.bor(a, b),
            (Binary::Xor, _) => ins.bxor(a, b),
            (Binary::Shl, _) => ins.ishl(a, b),
            (Binary::Shr, _) => ins.sshr(a, b),
            (Binary::UnsignedShr, _) => ins.ushr(a, b),
            _ => self.divide(operator, kind, a, b),
        };
        Operand::Scalar(kind, result)
    }

    fn float_remainder(&mut self, kind: Kind, a: Register, b: Register) -> Register {
        let arguments = [a, b].map(|register| {
            let wide = self.convert(kind, Kind::Double, register);
            self.payload(Kind::Double, wide)
        });
        let bits = self.call(helpers::remainder as _, &arguments).tag;
        let wide = self.primitive_in(Kind::Double, bits);
        self.convert(Kind::Double, kind, wide)
    }

    /// The processor traps on a zero divisor, and on the smallest number over -1.
    fn divide(&mut self, operator: Binary, kind: Kind, a: Register, b: Register) -> Register {
        let plainly = |e: &mut Self| if operator == Binary::Div { e.b.ins().sdiv(a, b) } else { e.b.ins().srem(a, b) };
        if self.constant(b).is_some_and(|divisor| divisor != 0 && divisor as i32 != -1) {
            return plainly(self);
        }
        let ordinary = |e: &mut Self, special| {
            let next = e.b.ins().iadd_imm_s(b, 1);
            let safe = e.b.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, next, 1);
            e.require(safe, special);
            [plainly(e)]
        };
        self.fast_or_slow(ordinary, |e| {
            let zero = e.is(b, 0);
            e.throw_if(zero, helpers::DIVIDE_BY_ZERO);
            [if operator == Binary::Div { e.b.ins().ineg(a) } else { e.b.ins().iconst(register_type(kind), 0) }]
        })[0]
    }

    pub(super) fn unary(&mut self, operator: Unary, kind: Kind, a: Register) -> Register {
        if let (Kind::Bool, Some(known)) = (kind, self.constant(a)) {
            return self.truth(known == 0);
        }
        let ins = self.b.ins();
        match operator {
            Unary::Not if kind == Kind::Bool => self.is(a, 0),
            Unary::Not => ins.bnot(a),
            Unary::Neg if is_float(kind) => ins.fneg(a),
            Unary::Neg => ins.ineg(a),
            Unary::Abs if is_float(kind) => ins.fabs(a),
            Unary::Abs => ins.iabs(a),
            Unary::Sqrt => ins.sqrt(a),
            Unary::Floor => ins.floor(a),
            Unary::Ceil => ins.ceil(a),
        }
    }

    pub(super) fn convert(&mut self, from: Kind, to: Kind, a: Register) -> Register {
        let (ty, known) = (register_type(to), self.constant(a));
        let ins = self.b.ins();
        match (from, to) {
            _ if from == to => a,
            (Kind::Float, Kind::Double) => ins.fpromote(ty, a),
            (Kind::Double, Kind::Float) => ins.fdemote(ty, a),
            (_, Kind::Float | Kind::Double) => ins.fcvt_from_sint(ty, a),
            (Kind::Float | Kind::Double, Kind::Int | Kind::Long) => ins.fcvt_to_sint_sat(ty, a),
            (Kind::Long, Kind::Int) => ins.ireduce(ty, a),
            (_, Kind::Long) if let Some(known) = known => ins.iconst(ty, i64::from(known as i32)),
            (_, Kind::Long) => ins.sextend(ty, a),
            (_, Kind::Int) => a,
            _ => {
                let int = self.convert(from, Kind::Int, a);
                let narrow = self.b.ins().ireduce(if to == Kind::Byte { types::I8 } else { types::I16 }, int);
                self.widen(to, narrow)
            }
        }
    }

    /// A `Byte`, `Short` or `Char` from its own width to that of its register.
    pub(super) fn widen(&mut self, kind: Kind, narrow: Register) -> Register {
        match kind {
            Kind::Char => self.b.ins().uextend(types::I32, narrow),
            Kind::Byte | Kind::Short => self.b.ins().sextend(types::I32, narrow),
            _ => narrow,
        }
    }
}
