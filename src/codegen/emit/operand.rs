//! What an expression yields while it is being compiled, and conversions between its forms.

use std::rc::Rc;

use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData, types};

use super::{Emitter, Register, Slot, WORD};
use crate::codegen::helpers;
use crate::runtime::value::tag;
use crate::runtime::{Class, Kind, Shape, Value};

#[derive(Clone)]
pub enum Operand {
    Unit,
    Scalar(Kind, Register),
    Ref(Ref),
    /// A tuple, a case class or a range that has not been allocated, and may never be.
    Record(&'static Class, Rc<[Operand]>),
    /// An `Option` in registers: whether it is a `Some`, and then its content.
    Maybe(Register, Rc<Operand>),
}

/// A [`Value`] in two registers.
#[derive(Clone, Copy)]
pub struct Ref {
    pub tag: Register,
    pub bits: Register,
    /// Set if this is the only use of what a slot holds, so that the count can move instead of being raised.
    pub owner: Option<Slot>,
}

impl Ref {
    pub fn borrowed(tag: Register, bits: Register) -> Ref {
        Ref { tag, bits, owner: None }
    }
}

impl Operand {
    /// The same, for any number of uses.
    pub fn lent(&self) -> Operand {
        match self {
            Operand::Ref(value) => Operand::Ref(Ref { owner: None, ..*value }),
            Operand::Record(class, fields) => Operand::Record(class, fields.iter().map(Operand::lent).collect()),
            Operand::Maybe(present, content) => Operand::Maybe(*present, Rc::new(content.lent())),
            _ => self.clone(),
        }
    }

    /// How it is best stored.
    pub fn shape(&self) -> Shape {
        match self {
            Operand::Unit => Shape::Scalar(Kind::Unit),
            Operand::Scalar(kind, _) => Shape::Scalar(*kind),
            Operand::Record(class, fields) if Shape::flattens(class) => {
                Shape::Record(class, fields.iter().map(Operand::shape).collect())
            }
            _ => Shape::Value,
        }
    }

    /// The number of its parts.
    pub fn size(&self) -> usize {
        match self {
            Operand::Record(_, fields) => fields.iter().map(Operand::size).sum(),
            Operand::Maybe(_, content) => 1 + content.size(),
            _ => 1,
        }
    }
}

pub fn register_type(kind: Kind) -> ir::Type {
    match kind {
        Kind::Bool => types::I8,
        Kind::Char | Kind::Byte | Kind::Short | Kind::Int => types::I32,
        Kind::Float => types::F32,
        Kind::Double => types::F64,
        Kind::Long | Kind::Any | Kind::Unit => WORD,
    }
}

impl Emitter<'_> {
    pub(super) fn literal(&mut self, value: &Value) -> Operand {
        let register = match value.kind() {
            Kind::Unit => return Operand::Unit,
            Kind::Any => {
                let lasting = value.clone().immortal().raw();
                return Operand::Ref(Ref::borrowed(self.word(lasting.tag), self.word(lasting.bits)));
            }
            Kind::Float => self.b.ins().f32const(f32::from_bits(value.bits as u32)),
            Kind::Double => self.b.ins().f64const(f64::from_bits(value.bits)),
            Kind::Long => self.word(value.bits),
            kind => self.b.ins().iconst(register_type(kind), i64::from(value.bits as u32)),
        };
        Operand::Scalar(value.kind(), register)
    }

    pub(super) fn truth(&mut self, truth: bool) -> Register {
        self.b.ins().iconst(types::I8, i64::from(truth))
    }

    /// A primitive as the payload of a value, or a word of a row.
    pub(super) fn payload(&mut self, kind: Kind, register: Register) -> Register {
        match kind {
            Kind::Bool => self.b.ins().uextend(WORD, register),
            Kind::Char | Kind::Byte | Kind::Short | Kind::Int => self.b.ins().sextend(WORD, register),
            Kind::Float => {
                let bits = self.b.ins().bitcast(types::I32, MemFlagsData::new(), register);
                self.b.ins().uextend(WORD, bits)
            }
            Kind::Double => self.b.ins().bitcast(WORD, MemFlagsData::new(), register),
            Kind::Long | Kind::Any | Kind::Unit => register,
        }
    }

    /// Reads a payload, whose low bytes are the primitive.
    pub(super) fn load_scalar(&mut self, kind: Kind, base: Register, offset: usize) -> Operand {
        match kind {
            Kind::Unit => Operand::Unit,
            _ => Operand::Scalar(kind, self.load(register_type(kind), base, offset)),
        }
    }

    pub(super) fn primitive_in(&mut self, kind: Kind, bits: Register) -> Register {
        match kind {
            Kind::Float => {
                let bits = self.b.ins().ireduce(types::I32, bits);
                self.b.ins().bitcast(types::F32, MemFlagsData::new(), bits)
            }
            Kind::Double => self.b.ins().bitcast(types::F64, MemFlagsData::new(), bits),
            Kind::Long | Kind::Any | Kind::Unit => bits,
            _ => self.b.ins().ireduce(register_type(kind), bits),
        }
    }

    /// `Any` takes every form, and `Unit` drops the value.
    pub(super) fn coerce(&mut self, operand: Operand, kind: Kind) -> Operand {
        match kind {
            Kind::Any => operand,
            Kind::Unit => Operand::Unit,
            _ => Operand::Scalar(kind, self.scalar(&operand, kind)),
        }
    }

    pub(super) fn scalar(&mut self, operand: &Operand, kind: Kind) -> Register {
        match operand {
            Operand::Scalar(own, register) if *own == kind => *register,
            _ => {
                let value = self.boxed(operand);
                self.unbox(value, kind, |_| {})
            }
        }
    }

    /// `before_failing` runs if the value is not of the kind.
    fn unbox(&mut self, value: Ref, kind: Kind, before_failing: impl FnOnce(&mut Self)) -> Register {
        // Null passes too: its payload is zero.
        let (failing, done) = (self.cold_block(), self.b.create_block());
        let matches = self.is(value.tag, kind as u64);
        self.b.ins().brif(matches, done, &[], failing, &[]);
        self.b.switch_to_block(failing);
        self.require(value.tag, done);
        before_failing(self);
        let kind_word = self.word(kind as u64);
        self.try_call(helpers::bad_unbox as _, &[value.tag, value.bits, kind_word]);
        self.jump(self.handler, &[]);
        self.b.switch_to_block(done);
        self.primitive_in(kind, value.bits)
    }

    /// The result of a call. Only a value that is wanted whole needs a slot.
    pub(super) fn accept(&mut self, owned: Ref, want: Kind) -> Operand {
        match want {
            Kind::Any => Operand::Ref(self.temporary(owned)),
            Kind::Unit => {
                self.release(owned);
                Operand::Unit
            }
            _ => Operand::Scalar(want, self.unbox(owned, want, |e| e.abandon(owned))),
        }
    }

    /// A copy of a value that its holder may replace.
    pub(super) fn snapshot(&mut self, value: Ref, want: Kind) -> Operand {
        if want != Kind::Any {
            return self.coerce(Operand::Ref(value), want);
        }
        self.retain(value);
        Operand::Ref(self.temporary(value))
    }

    /// The operand as a value that the frame keeps alive.
    pub(super) fn boxed(&mut self, operand: &Operand) -> Ref {
        match operand {
            Operand::Ref(value) => *value,
            Operand::Unit => Ref::borrowed(self.word(tag::UNIT.into()), self.word(0)),
            Operand::Scalar(kind, register) => Ref::borrowed(self.word(*kind as u64), self.payload(*kind, *register)),
            Operand::Record(..) | Operand::Maybe(..) => {
                let owned = self.take(operand);
                self.temporary(owned)
            }
        }
    }

    /// The operand as a value with a count that the caller must hand on before anything can throw.
    pub(super) fn take(&mut self, operand: &Operand) -> Ref {
        match operand {
            Operand::Record(class, fields) => self.allocate(class, fields),
            Operand::Maybe(present, content) => self.take_option(*present, content),
            _ => {
                let value = self.boxed(operand);
                match value.owner {
                    Some(slot) => self.empty(slot),
                    None => self.retain(value),
                }
                Ref { owner: None, ..value }
            }
        }
    }

    fn take_option(&mut self, present: Register, content: &Operand) -> Ref {
        let some = |e: &mut Self, absent| {
            e.require(present, absent);
            let owned = e.take(content);
            let plain = |e: &mut Self, nested| {
                let already = e.b.ins().band_imm_u(owned.tag, i64::from(tag::SOME));
                e.divert(already, nested);
                [e.b.ins().bor_imm_u(owned.tag, i64::from(tag::SOME)), owned.bits]
            };
            e.fast_or_slow(plain, |e| e.call(helpers::some as _, &[owned.tag, owned.bits]).registers())
        };
        let [tag, bits] = self.fast_or_slow(some, |e| [e.word(tag::NONE.into()), e.word(0)]);
        Ref::borrowed(tag, bits)
    }
}

impl Ref {
    pub fn registers(self) -> [Register; 2] {
        [self.tag, self.bits]
    }
}
