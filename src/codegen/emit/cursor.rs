//! Going through any collection. Elements that lie side by side are read in place, and a helper fetches the others.

use std::mem::offset_of;
use std::rc::Rc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, StackSlotData, StackSlotKind};

use super::{Emitter, Operand, Ref, Register, VALUE_SIZE, WORD};
use crate::codegen::cursor::{self, Cursor};
use crate::runtime::collections::Sequence;
use crate::runtime::value::tag;

impl Emitter<'_> {
    /// The address of a cursor at the collection's start.
    pub(super) fn open(&mut self, collection: Ref) -> Register {
        let room = StackSlotData::new(StackSlotKind::ExplicitSlot, size_of::<Cursor>() as u32, 3);
        let room = self.b.create_sized_stack_slot(room);
        let cursor = self.b.ins().stack_addr(WORD, room, 0);
        let flat = |e: &mut Self, otherwise| {
            let (start, run) = e.first_run(collection, otherwise);
            let len = e.load(WORD, collection.bits, Sequence::LEN_OFFSET);
            let is_flat = e.b.ins().icmp(IntCC::Equal, run, len);
            e.require(is_flat, otherwise);
            let bytes = e.b.ins().imul_imm_u(len, VALUE_SIZE as i64);
            let (end, unit) = (e.b.ins().iadd(start, bytes), e.word(tag::UNIT.into()));
            e.store(start, cursor, offset_of!(Cursor, start));
            e.store(end, cursor, offset_of!(Cursor, end));
            e.store(unit, cursor, offset_of!(Cursor, rest));
            []
        };
        self.fast_or_slow(flat, |e| {
            let held = e.try_call(cursor::open as _, &[collection.tag, collection.bits, cursor]);
            e.keep(held);
            []
        });
        cursor
    }

    /// Borrows the next element, or goes to `done`. `before_fetching` comes before any of the program's code can run.
    pub(super) fn next_or(
        &mut self,
        collection: Ref,
        cursor: Register,
        done: Block,
        before_fetching: impl FnOnce(&mut Self),
    ) -> Ref {
        let in_place = |e: &mut Self, otherwise| {
            let [start, end] = [offset_of!(Cursor, start), offset_of!(Cursor, end)].map(|at| e.load(WORD, cursor, at));
            let more = e.b.ins().icmp(IntCC::NotEqual, start, end);
            e.require(more, otherwise);
            let following = e.b.ins().iadd_imm_u(start, VALUE_SIZE as i64);
            e.store(following, cursor, offset_of!(Cursor, start));
            e.load_ref(start, 0).registers()
        };
        let [tag, bits] = self.fast_or_slow(in_place, |e| {
            let rest = e.load(WORD, cursor, offset_of!(Cursor, rest));
            let finished = e.is(rest, tag::UNIT.into());
            e.divert(finished, done);
            before_fetching(e);
            let owned = e.try_call(cursor::advance as _, &[collection.tag, collection.bits, cursor]);
            e.record_or(owned, done).registers()
        });
        Ref::borrowed(tag, bits)
    }

    /// The next element as an `Option`.
    pub(super) fn next(&mut self, collection: Ref, cursor: Register) -> Operand {
        let element = |e: &mut Self, done| {
            let element = e.next_or(collection, cursor, done, |_| {});
            [e.truth(true), element.tag, element.bits]
        };
        let [present, tag, bits] = self.fast_or_slow(element, |e| [e.truth(false), e.word(0), e.word(0)]);
        Operand::Maybe(present, Rc::new(Operand::Ref(Ref::borrowed(tag, bits))))
    }

    /// Keeps a record from a helper, or goes to `done` if there are no more.
    pub(super) fn record_or(&mut self, owned: Ref, done: Block) -> Ref {
        let end = self.is(owned.tag, tag::UNSET.into());
        self.divert(end, done);
        self.temporary(owned)
    }
}
