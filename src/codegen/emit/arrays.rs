//! Arrays. The usual case is inline; the runtime does the rest, and throws.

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
    /// Zero for what is not an array. It needs no branch, so a loop works it out once.
    fn known_length(&mut self, array: Ref) -> Register {
        let object = self.object_or_zeros(array, tag::ARRAY);
        self.load_fixed(WORD, object, Array::LEN_OFFSET)
    }

    /// The index as a word, and how the array holds its elements now.
    fn place_or(&mut self, array: Ref, index: Register, otherwise: Block) -> (Register, Register) {
        let (len, index) = (self.known_length(array), self.b.ins().uextend(WORD, index));
        self.require_below(index, len, otherwise);
        (index, self.load(types::I8, array.bits, STATE_OFFSET))
    }

    /// The address of an inline element of this kind, less the offset of the first.
    fn element_or(
        &mut self,
        array: Ref,
        (index, state): (Register, Register),
        kind: Kind,
        otherwise: Block,
    ) -> Register {
        let inline = self.is(state, kind as u64);
        self.require(inline, otherwise);
        let distance = self.b.ins().imul_imm_u(index, Array::element_size(kind) as i64);
        self.b.ins().iadd(array.bits, distance)
    }

    pub(super) fn is_array(&mut self, operand: &Operand) -> Register {
        let value = self.boxed(operand);
        self.has_tag(value, tag::ARRAY.into())
    }

    pub(super) fn array_length(&mut self, array: &Operand) -> Operand {
        let array = self.boxed(array);
        let inline = |e: &mut Self, otherwise| {
            let len = e.known_length(array);
            e.require(len, otherwise);
            [len]
        };
        let [len] = self.fast_or_slow(inline, |e| [e.call_rust(helpers::ARRAY_LENGTH, &[Operand::Ref(array)]).bits]);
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
                let place = e.place_or(array, index, otherwise);
                let address = e.element_or(array, place, kind, otherwise);
                let element = e.load(element_type(kind), address, Array::ELEMENTS_OFFSET);
                [e.widen(kind, element)]
            };
            let [element] = self.fast_or_slow(inline, |e| [slow(e)].map(|element| e.scalar(&element, kind)));
            return Operand::Scalar(kind, element);
        }
        // Generic code meets arrays of every kind. The commonest need no call.
        let inline = |e: &mut Self, otherwise| {
            let (place, done) = (e.place_or(array, index, otherwise), e.b.create_block());
            for kind in [Kind::Any, Kind::Double, Kind::Int, Kind::Long] {
                let next = e.b.create_block();
                let address = e.element_or(array, place, kind, next);
                let element = match kind {
                    Kind::Any => e.load_ref(address, Array::ELEMENTS_OFFSET),
                    Kind::Int => [e.load_scalar(kind, address, Array::ELEMENTS_OFFSET)].map(|it| e.boxed(&it))[0],
                    _ => Ref::borrowed(e.word(kind as u64), e.load(WORD, address, Array::ELEMENTS_OFFSET)),
                };
                e.jump(done, &element.registers());
                e.b.switch_to_block(next);
            }
            e.jump(otherwise, &[]);
            e.b.switch_to_block(done);
            [WORD; 2].map(|ty| e.b.append_block_param(done, ty))
        };
        let [tag, bits] = self.fast_or_slow(inline, |e| [slow(e)].map(|element| e.boxed(&element))[0].registers());
        Operand::Ref(Ref::borrowed(tag, bits))
    }

    pub(super) fn array_set(&mut self, operands: &[Operand]) -> Operand {
        if let Operand::Scalar(..) = operands[2] {
            return self.array_init(operands);
        }
        self.call_rust(helpers::ARRAY_SET, operands);
        Operand::Unit
    }

    /// A reference is stored over whatever is there, which must be null.
    pub(super) fn array_init(&mut self, operands: &[Operand]) -> Operand {
        let (array, index) = (self.boxed(&operands[0]), self.scalar(&operands[1], Kind::Int));
        let inline = |e: &mut Self, otherwise| {
            let place = e.place_or(array, index, otherwise);
            if let Operand::Scalar(kind, mut element) = operands[2] {
                let address = e.element_or(array, place, kind, otherwise);
                if element_type(kind) != register_type(kind) {
                    element = e.b.ins().ireduce(element_type(kind), element);
                }
                e.store(element, address, Array::ELEMENTS_OFFSET);
            } else {
                let address = e.element_or(array, place, Kind::Any, otherwise);
                let owned = e.take(&operands[2]);
                e.store_ref(owned, address, Array::ELEMENTS_OFFSET);
            }
            []
        };
        self.fast_or_slow(inline, |e| {
            e.call_rust(helpers::ARRAY_SET, &[Operand::Ref(array), operands[1].clone(), operands[2].clone()]);
            []
        });
        Operand::Unit
    }
}
