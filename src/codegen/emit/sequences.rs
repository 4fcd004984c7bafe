//! Reading an immutable sequence, and gathering the elements of a new collection. The runtime does all other cases.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, types};

use super::{Emitter, Operand, Ref, Register, VALUE_SIZE, WORD};
use crate::codegen::helpers;
use crate::ir::Query;
use crate::runtime::collections::{Gathering, Sequence};
use crate::runtime::{Kind, RustFn};

impl Emitter<'_> {
    fn require_tag(&mut self, value: Ref, tag: u64, otherwise: Block) {
        let matches = self.has_tag(value, tag);
        self.require(matches, otherwise);
    }

    pub(super) fn query(&mut self, query: Query, in_general: RustFn, operands: &[Operand]) -> Operand {
        let sequence = self.boxed(&operands[0]);
        let number = operands.get(1).map(|number| self.scalar(number, Kind::Int));
        let operands: Vec<Operand> =
            [Operand::Ref(sequence)].into_iter().chain(number.map(|it| Operand::Scalar(Kind::Int, it))).collect();
        let number = number.map(|number| self.b.ins().sextend(WORD, number)).unwrap_or_else(|| self.word(0));
        if let Query::Element = query {
            let [tag, bits] = self.fast_or_slow(
                |e, otherwise| e.element_at(sequence, number, otherwise).registers(),
                |e| {
                    let owned = e.call_rust(in_general, &operands);
                    e.temporary(owned).registers()
                },
            );
            return Operand::Ref(Ref::borrowed(tag, bits));
        }
        let kind = if let Query::IsEmpty = query { Kind::Bool } else { Kind::Int };
        let inline = |e: &mut Self, otherwise| {
            e.require_tag(sequence, Sequence::tag(), otherwise);
            let len = e.load(WORD, sequence.bits, Sequence::LEN_OFFSET);
            [match query {
                Query::IsEmpty => e.is(len, 0),
                Query::SizeCompare => {
                    let [more, fewer] = [IntCC::SignedGreaterThan, IntCC::SignedLessThan]
                        .map(|condition| e.b.ins().icmp(condition, len, number));
                    let sign = e.b.ins().isub(more, fewer);
                    e.b.ins().sextend(types::I32, sign)
                }
                _ => e.primitive_in(Kind::Int, len),
            }]
        };
        let slow = |e: &mut Self| [e.call_rust(in_general, &operands).bits].map(|bits| e.primitive_in(kind, bits));
        Operand::Scalar(kind, self.fast_or_slow(inline, slow)[0])
    }

    /// Another empty sequence may or may not equal `Nil`, and goes to `otherwise`.
    pub(super) fn is_nil(&mut self, sequence: Ref, nil: Ref, otherwise: Block) -> Register {
        self.require_tag(sequence, Sequence::tag(), otherwise);
        let len = self.load(WORD, sequence.bits, Sequence::LEN_OFFSET);
        let (is_nil, is_empty) = (self.b.ins().icmp(IntCC::Equal, sequence.bits, nil.bits), self.is(len, 0));
        let is_other_empty = self.b.ins().bxor(is_nil, is_empty);
        self.divert(is_other_empty, otherwise);
        is_nil
    }

    fn element_at(&mut self, sequence: Ref, index: Register, otherwise: Block) -> Ref {
        let (start, run) = self.first_run(sequence, otherwise);
        self.require_below(index, run, otherwise);
        let distance = self.b.ins().imul_imm_u(index, VALUE_SIZE as i64);
        let address = self.b.ins().iadd(start, distance);
        self.load_ref(address, 0)
    }

    /// The address and the number of the first elements of a sequence that lie side by side.
    pub(super) fn first_run(&mut self, sequence: Ref, otherwise: Block) -> (Register, Register) {
        self.require_tag(sequence, Sequence::tag(), otherwise);
        (self.load(WORD, sequence.bits, Sequence::START_OFFSET), self.load(WORD, sequence.bits, Sequence::RUN_OFFSET))
    }

    pub(super) fn gather(&mut self, gathering: &Operand, element: &Operand) -> Operand {
        let gathering = self.boxed(gathering);
        let inline = |e: &mut Self, otherwise| {
            e.require_tag(gathering, Gathering::tag(), otherwise);
            let [cursor, limit] =
                [Gathering::CURSOR_OFFSET, Gathering::LIMIT_OFFSET].map(|at| e.load(WORD, gathering.bits, at));
            let room = e.b.ins().icmp(IntCC::NotEqual, cursor, limit);
            e.require(room, otherwise);
            let owned = e.take(element);
            e.store_ref(owned, cursor, 0);
            let following = e.b.ins().iadd_imm_u(cursor, VALUE_SIZE as i64);
            e.store(following, gathering.bits, Gathering::CURSOR_OFFSET);
            []
        };
        self.fast_or_slow(inline, |e| {
            e.call_rust(helpers::GATHER, &[Operand::Ref(gathering), element.clone()]);
            []
        });
        Operand::Unit
    }
}
