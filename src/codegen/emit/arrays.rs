//! Arrays. The usual case is inline; the runtime does the rest, and throws.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, Block, InstBuilder, types};

use super::operand::register_type;
use super::{Emitter, Operand, Ref, Register, WORD};
use crate::codegen::helpers;
use crate::runtime::heap::STATE_OFFSET;
use crate::runtime::value::tag;
use crate::runtime::{Array, Kind};

fn element_type(kind: Kind) -> ir::Type {
    match kind {
        Kind::Byte => types::I8,
        Kind::Char | Kind::Short => types::I16,
        _ => register_type(kind),
    }
}

impl Emitter<'_> {
    fn length_or(&mut self, array: Ref, otherwise: Block) -> Register {
        let plain = self.plain_tag(array);
        let is_array = self.is(plain, tag::ARRAY.into());
        self.require(is_array, otherwise);
        self.load(WORD, array.bits, Array::LEN_OFFSET)
    }

    /// The address of an inline element of this kind, less the offset of the first.
    fn element_or(&mut self, array: Ref, index: Register, kind: Kind, otherwise: Block) -> Register {
        let (len, index) = (self.length_or(array, otherwise), self.b.ins().uextend(WORD, index));
        let within = self.b.ins().icmp(IntCC::UnsignedLessThan, index, len);
        self.require(within, otherwise);
        let state = self.load(types::I8, array.bits, STATE_OFFSET);
        let inline = self.is(state, kind as u64);
        self.require(inline, otherwise);
        let distance = self.b.ins().imul_imm_u(index, Array::element_size(kind) as i64);
        self.b.ins().iadd(array.bits, distance)
    }

    pub(super) fn array_length(&mut self, array: &Operand) -> Operand {
        let array = self.boxed(array);
        let slow = |e: &mut Self| [e.call_rust(helpers::ARRAY_LENGTH, &[Operand::Ref(array)]).bits];
        let [len] = self.fast_or_slow(|e, otherwise| [e.length_or(array, otherwise)], slow);
        Operand::Scalar(Kind::Int, self.primitive_in(Kind::Int, len))
    }

    pub(super) fn array_get(&mut self, operands: &[Operand], want: Kind) -> Operand {
        let (array, index) = (self.boxed(&operands[0]), self.scalar(&operands[1], Kind::Int));
        let kind = if want.is_primitive() { want } else { Kind::Any };
        let slow = |e: &mut Self| {
            let owned = e.call_rust(helpers::ARRAY_GET, &[Operand::Ref(array), operands[1].clone()]);
            e.accept(owned, kind)
        };
        if kind.is_primitive() {
            let inline = |e: &mut Self, otherwise| {
                let address = e.element_or(array, index, kind, otherwise);
                let element = e.load(element_type(kind), address, Array::ELEMENTS_OFFSET);
                [e.widen(kind, element)]
            };
            let [element] = self.fast_or_slow(inline, |e| [slow(e)].map(|element| e.scalar(&element, kind)));
            return Operand::Scalar(kind, element);
        }
        let wide_index = self.b.ins().uextend(WORD, index);
        let inline = |e: &mut Self, otherwise| {
            let address = e.element_or(array, index, kind, otherwise);
            e.load_ref(address, Array::ELEMENTS_OFFSET).registers()
        };
        let [tag, bits] = self.fast_or_slow(inline, |e| {
            let packed = |e: &mut Self, otherwise| {
                let element = e.call(helpers::packed_element as _, &[array.tag, array.bits, wide_index]);
                e.require(element.tag, otherwise);
                element.registers()
            };
            // Generic loops over vectors of numbers are common enough to spare them the call.
            let double = |e: &mut Self, otherwise| {
                let address = e.element_or(array, index, Kind::Double, otherwise);
                [e.word(tag::DOUBLE.into()), e.load(WORD, address, Array::ELEMENTS_OFFSET)]
            };
            e.fast_or_slow(double, |e| {
                e.fast_or_slow(packed, |e| [slow(e)].map(|element| e.boxed(&element))[0].registers())
            })
        });
        Operand::Ref(Ref::borrowed(tag, bits))
    }

    pub(super) fn array_set(&mut self, operands: &[Operand]) -> Operand {
        let (array, index) = (self.boxed(&operands[0]), self.scalar(&operands[1], Kind::Int));
        let slow = |e: &mut Self| {
            e.call_rust(helpers::ARRAY_SET, &[Operand::Ref(array), operands[1].clone(), operands[2].clone()]);
            []
        };
        let Operand::Scalar(kind, mut element) = operands[2] else {
            slow(self);
            return Operand::Unit;
        };
        let inline = |e: &mut Self, otherwise| {
            let address = e.element_or(array, index, kind, otherwise);
            if element_type(kind) != register_type(kind) {
                element = e.b.ins().ireduce(element_type(kind), element);
            }
            e.store(element, address, Array::ELEMENTS_OFFSET);
            []
        };
        self.fast_or_slow(inline, slow);
        Operand::Unit
    }
}
