//! The stack frame: slots that own values, the way in and the way out, and calls that may throw.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{
    self, AtomicRmwOp, Block, InstBuilder, MemFlagsData, StackSlot, StackSlotData, StackSlotKind, types,
};
use cranelift_frontend::{FunctionBuilder, Variable};
use hashbrown::{HashMap, HashSet};

use super::{Emitter, Operand, Ref, Register, VALUE_SIZE, WORD};
use crate::codegen::{helpers, machine};
use crate::runtime::value::tag;
use crate::runtime::{Context, RustFn, heap};

/// Frames with more slots than this clear and release them in a loop.
const FEW_SLOTS: usize = 8;

/// Each costs time for every block of the function.
const MAX_MIRRORS: usize = 32;

#[derive(Clone, Copy)]
pub struct Slot(usize);

pub struct Frame {
    slots: StackSlot,
    slot_count: usize,
    abandoned: Option<Slot>,
    /// The slot of a `var` is read from registers, so that a loop can tell when it stays the same.
    mirrors: HashMap<usize, [Variable; 2]>,
    /// The arguments of the next call.
    scratch: StackSlot,
    /// Filled last, when the number of slots is known.
    prologue: Block,
    start: Block,
    exit: Block,
    /// The outermost handler.
    pub thrown: Block,
    interrupt: Register,
}

impl Frame {
    pub fn open(b: &mut FunctionBuilder, cx: Register) -> Frame {
        let [slots, scratch] =
            [0, 1].map(|_| b.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 16, 3)));
        let [prologue, start, exit, thrown] = [0; 4].map(|_| b.create_block());
        let interrupt = b.ins().load(WORD, MemFlagsData::trusted(), cx, offset_of!(Context, interrupt) as i32);
        b.ins().jump(prologue, &[]);
        b.switch_to_block(prologue);
        b.ensure_inserted_block();
        b.ins().jump(start, &[]);
        b.set_cold_block(thrown);
        b.append_block_params_for_function_returns(exit);
        b.switch_to_block(start);
        let mirrors = HashMap::new();
        Frame { slots, slot_count: 0, abandoned: None, mirrors, scratch, prologue, start, exit, thrown, interrupt }
    }
}

impl Emitter<'_> {
    /// Returns an owned value.
    pub(super) fn leave(&mut self, result: Ref) {
        self.jump(self.frame.exit, &[result.tag, result.bits]);
    }

    /// `at_exit` emits what is done on every way out.
    pub(super) fn finish(mut self, at_exit: impl FnOnce(&mut Self)) {
        let count = self.frame.slot_count;
        self.frame.mirrors.clear();
        self.b.func.sized_stack_slots[self.frame.slots].size = (count * VALUE_SIZE) as u32;

        self.b.switch_to_block(self.frame.thrown);
        let thrown = self.word(tag::THROWN.into());
        self.leave(Ref::borrowed(thrown, thrown));

        self.b.switch_to_block(self.frame.exit);
        let result = self.b.block_params(self.frame.exit).to_vec();
        at_exit(&mut self);
        self.for_all_slots(helpers::release_slots as _, |e, slot| {
            let held = e.peek(slot);
            e.release(held);
        });
        self.b.ins().return_(&result);

        if count > 0 {
            let clear = self.b.create_block();
            let jump = self.b.func.layout.last_inst(self.frame.prologue).expect("the prologue's jump");
            self.b.change_jump_destination(jump, self.frame.start, clear);
            self.b.insert_block_after(clear, self.frame.prologue);
            self.b.switch_to_block(clear);
            self.for_all_slots(helpers::clear_slots as _, Self::empty);
            self.jump(self.frame.start, &[]);
        }
        self.b.seal_all_blocks();
        spread_cold(self.b.func);
        self.b.finalize(machine::target());
    }

    fn for_all_slots(&mut self, in_a_loop: *const (), mut each: impl FnMut(&mut Self, Slot)) {
        if self.frame.slot_count <= FEW_SLOTS {
            (0..self.frame.slot_count).for_each(|index| each(self, Slot(index)));
        } else {
            let arguments = [self.slot_address(Slot(0)), self.word(self.frame.slot_count as u64)];
            self.call(in_a_loop, &arguments);
        }
    }

    pub(super) fn new_slot(&mut self) -> Slot {
        self.frame.slot_count += 1;
        Slot(self.frame.slot_count - 1)
    }

    fn slot_address(&mut self, slot: Slot) -> Register {
        self.b.ins().stack_addr(WORD, self.frame.slots, (slot.0 * VALUE_SIZE) as i32)
    }

    /// Borrows what a slot holds.
    pub(super) fn peek(&mut self, slot: Slot) -> Ref {
        if let Some(&[tag, bits]) = self.frame.mirrors.get(&slot.0) {
            return Ref::borrowed(self.b.use_var(tag), self.b.use_var(bits));
        }
        let address = self.slot_address(slot);
        self.load_ref(address, 0)
    }

    /// Forgets what a slot holds.
    pub(super) fn empty(&mut self, slot: Slot) {
        let (address, null) = (self.slot_address(slot), self.word(0));
        self.store(null, address, 0);
    }

    pub(super) fn put(&mut self, slot: Slot, owned: Ref) {
        let address = self.slot_address(slot);
        self.replace(address, 0, owned);
        if let Some(&[tag, bits]) = self.frame.mirrors.get(&slot.0) {
            self.b.def_var(tag, owned.tag);
            self.b.def_var(bits, owned.bits);
        }
    }

    /// Stores an owned value over another.
    pub(super) fn replace(&mut self, base: Register, offset: usize, owned: Ref) {
        let old = self.load_ref(base, offset);
        self.store_ref(owned, base, offset);
        self.release(old);
    }

    /// As `put`, for a slot that is filled at most once on any way through the code.
    pub(super) fn fill(&mut self, slot: Slot, owned: Ref) {
        let address = self.slot_address(slot);
        if self.may_repeat { self.replace(address, 0, owned) } else { self.store_ref(owned, address, 0) }
    }

    pub(super) fn keep(&mut self, owned: Ref) -> Slot {
        let slot = self.new_slot();
        self.fill(slot, owned);
        slot
    }

    pub(super) fn keep_variable(&mut self, owned: Ref) -> Slot {
        let slot = self.new_slot();
        if self.frame.mirrors.len() < MAX_MIRRORS {
            self.frame.mirrors.insert(slot.0, [WORD; 2].map(|ty| self.b.declare_var(ty)));
        }
        self.put(slot, owned);
        slot
    }

    /// Has the frame release an owned value later. All such values share a slot.
    pub(super) fn abandon(&mut self, owned: Ref) {
        let slot = self.frame.abandoned.unwrap_or_else(|| self.new_slot());
        self.frame.abandoned = Some(slot);
        self.put(slot, owned);
    }

    /// Gives an owned value a slot, from which its one user may take it.
    pub(super) fn temporary(&mut self, owned: Ref) -> Ref {
        Ref { owner: Some(self.keep(owned)), ..owned }
    }

    pub(super) fn is_uncounted(&self, value: Ref) -> bool {
        self.constant(value.tag).is_some_and(|tag| tag as u8 & tag::COUNTED == 0)
    }

    fn if_counted(&mut self, value: Ref, work: impl FnOnce(&mut Self)) {
        if !self.is_uncounted(value) {
            let (counted, done) = (self.b.ins().band_imm_u(value.tag, i64::from(tag::COUNTED)), self.b.create_block());
            self.require(counted, done);
            work(self);
            self.jump(done, &[]);
            self.b.switch_to_block(done);
        }
    }

    pub(super) fn retain(&mut self, value: Ref) {
        self.if_counted(value, |e| {
            let one = e.b.ins().iconst(types::I32, 1);
            e.b.ins().atomic_rmw(types::I32, MemFlagsData::trusted(), AtomicRmwOp::Add, value.bits, one);
        });
    }

    pub(super) fn release(&mut self, owned: Ref) {
        self.if_counted(owned, |e| {
            e.call(heap::release_outermost as _, &[owned.tag, owned.bits]);
        });
    }

    /// Room for the words of the next call.
    pub(super) fn scratch(&mut self, bytes: usize) -> Register {
        let size = &mut self.b.func.sized_stack_slots[self.frame.scratch].size;
        *size = (*size).max(bytes as u32);
        self.b.ins().stack_addr(WORD, self.frame.scratch, 0)
    }

    /// Lays values out for a call, and gives their address.
    pub(super) fn arguments(&mut self, operands: &[Operand]) -> Register {
        let values: Vec<Ref> = operands.iter().map(|operand| self.boxed(operand)).collect();
        let scratch = self.scratch(values.len() * VALUE_SIZE);
        values.into_iter().enumerate().for_each(|(index, value)| self.store_ref(value, scratch, index * VALUE_SIZE));
        scratch
    }

    /// Tells whatever is called next where the program is.
    pub(super) fn note_site(&mut self) {
        if !self.site.span.is_builtin() {
            let site = self.address(Box::leak(Box::new(self.site)));
            self.store(site, self.cx, offset_of!(Context, site));
        }
    }

    /// Calls a helper that takes the context first and may throw. The result is owned.
    pub(super) fn try_call(&mut self, helper: *const (), arguments: &[Register]) -> Ref {
        self.note_site();
        let result = self.call(helper, &[&[self.cx], arguments].concat());
        self.pass_on_throw(result)
    }

    pub(super) fn pass_on_throw(&mut self, result: Ref) -> Ref {
        let thrown = self.is(result.tag, tag::THROWN.into());
        self.divert(thrown, self.handler);
        result
    }

    pub(super) fn call_rust(&mut self, body: RustFn, operands: &[Operand]) -> Ref {
        let arguments = [self.arguments(operands), self.word(operands.len() as u64)];
        self.try_call(body.0 as _, &arguments)
    }

    /// Calls a builtin that always throws.
    pub(super) fn throw(&mut self, body: RustFn, operands: &[Operand]) {
        self.call_rust(body, operands);
        self.jump(self.handler, &[]);
    }

    /// Stops on Ctrl-C. Every loop has one of these, and every function a [`Self::check_stack`].
    pub(super) fn poll(&mut self) {
        self.check(None);
    }

    pub(super) fn check_stack(&mut self) {
        let (position, limit) =
            (self.b.ins().get_stack_pointer(WORD), self.load(WORD, self.cx, offset_of!(Context, stack_limit)));
        let full = self.b.ins().icmp(IntCC::UnsignedLessThan, position, limit);
        self.check(Some(full));
    }

    fn check(&mut self, stack_full: Option<Register>) {
        // A plain load would be moved out of the loop.
        let interrupted = self.b.ins().atomic_load(types::I8, MemFlagsData::trusted(), self.frame.interrupt);
        let stop = stack_full.map_or(interrupted, |full| self.b.ins().bor(full, interrupted));
        // Not coming back keeps the call from costing the loop its registers.
        self.throw_if(stop, helpers::STOP);
    }

    pub(super) fn throw_if(&mut self, condition: Register, body: RustFn) {
        let (throwing, next) = (self.cold_block(), self.b.create_block());
        self.b.ins().brif(condition, throwing, &[], next, &[]);
        self.b.switch_to_block(throwing);
        self.throw(body, &[]);
        self.b.switch_to_block(next);
    }
}

/// Marks every block cold that only cold blocks lead to, which moves it out of the hot path's way.
fn spread_cold(function: &mut ir::Function) {
    let (mut warm, mut waiting) = (HashSet::new(), Vec::from_iter(function.layout.entry_block()));
    while let Some(block) = waiting.pop() {
        if !function.layout.is_cold(block) && warm.insert(block) {
            waiting.extend(function.block_successors(block));
        }
    }
    let cold: Vec<Block> = function.layout.blocks().filter(|block| !warm.contains(block)).collect();
    cold.into_iter().for_each(|block| function.layout.set_cold(block));
}
