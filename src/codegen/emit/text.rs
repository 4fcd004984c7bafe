//! The length and the characters of a string. ASCII is inline; the runtime does the rest, and throws.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, types};

use super::{Emitter, Operand, Ref, Register, WORD};
use crate::codegen::helpers;
use crate::runtime::Kind;
use crate::runtime::heap::{HEADER_SIZE, STATE_OFFSET};
use crate::runtime::text::{BYTES_OFFSET, HIGH_BITS};
use crate::runtime::value::tag;

impl Emitter<'_> {
    pub(super) fn text_length(&mut self, text: &Operand) -> Operand {
        let text = self.boxed(text);
        let slow = |e: &mut Self| [e.call_rust(helpers::TEXT_LENGTH, &[Operand::Ref(text)]).bits];
        let [len] = self.fast_or_slow(|e, otherwise| [e.ascii_or(text, otherwise, |_, len, _| len)], slow);
        Operand::Scalar(Kind::Int, self.primitive_in(Kind::Int, len))
    }

    pub(super) fn char_at(&mut self, operands: &[Operand]) -> Operand {
        let (text, index) = (self.boxed(&operands[0]), self.scalar(&operands[1], Kind::Int));
        let inline = |e: &mut Self, otherwise| {
            [e.ascii_or(text, otherwise, |e, len, is_short| {
                let index = e.b.ins().uextend(WORD, index);
                let within = e.b.ins().icmp(IntCC::UnsignedLessThan, index, len);
                e.require(within, otherwise);
                if !is_short {
                    let address = e.b.ins().iadd(text.bits, index);
                    let byte = e.load(types::I8, address, BYTES_OFFSET);
                    return e.b.ins().uextend(WORD, byte);
                }
                // The bytes follow the tag byte through both words. A shift takes its count modulo 64.
                let in_tag = e.b.ins().icmp_imm_u(IntCC::UnsignedLessThan, index, 7);
                let (word, place) = (e.b.ins().select(in_tag, text.tag, text.bits), e.b.ins().iadd_imm_u(index, 1));
                let shift = e.b.ins().ishl_imm_u(place, 3);
                let shifted = e.b.ins().ushr(word, shift);
                e.b.ins().band_imm_u(shifted, 0xFF)
            })]
        };
        let slow = |e: &mut Self| [e.call_rust(helpers::CHAR_AT, &[Operand::Ref(text), operands[1].clone()]).bits];
        let [unit] = self.fast_or_slow(inline, slow);
        Operand::Scalar(Kind::Char, self.primitive_in(Kind::Char, unit))
    }

    /// Emits `read` for a short ASCII string and for a long one, given its length. All else goes to `otherwise`.
    fn ascii_or(
        &mut self,
        text: Ref,
        otherwise: Block,
        read: impl Fn(&mut Self, Register, bool) -> Register,
    ) -> Register {
        let (long, done) = (self.b.create_block(), self.b.create_block());
        let form = self.b.ins().band_imm_u(text.tag, 0xF0);
        let is_short = self.is(form, tag::SHORT_STR.into());
        self.require(is_short, long);
        let both = self.b.ins().bor(text.tag, text.bits);
        let beyond_ascii = self.b.ins().band_imm_s(both, HIGH_BITS as i64);
        self.divert(beyond_ascii, otherwise);
        let len = self.b.ins().band_imm_u(text.tag, 0x0F);
        let result = read(self, len, true);
        self.jump(done, &[result]);

        self.b.switch_to_block(long);
        let plain = self.plain_tag(text);
        let is_long = self.is(plain, tag::STR.into());
        self.require(is_long, otherwise);
        let is_ascii = self.load(types::I8, text.bits, STATE_OFFSET);
        self.require(is_ascii, otherwise);
        let len = self.load(WORD, text.bits, HEADER_SIZE);
        let result = read(self, len, false);
        self.jump(done, &[result]);

        self.b.switch_to_block(done);
        self.b.append_block_param(done, WORD)
    }
}
