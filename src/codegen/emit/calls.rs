//! Calls of compiled code: a known function, a method by name, a function value.

use std::mem::offset_of;

use cranelift_codegen::ir::{InstBuilder, MemFlagsData, StackSlotData, StackSlotKind};

use super::{Emitter, Operand, Ref, Register, VALUE_SIZE, WORD};
use crate::codegen::helpers::{self, Dispatch};
use crate::codegen::passes::Flat;
use crate::ir::Expr;
use crate::runtime::{Class, Function, Kind, RustFn, Site};

/// Of lambdas expanded inside one another.
const MAX_NESTING: usize = 3;

impl<'a> Emitter<'a> {
    /// Stores each operand as soon as it is known. Holding those of a long literal in registers takes quadratic time.
    pub(super) fn call_with_many(
        &mut self,
        body: RustFn,
        operands: &'a [Expr],
        site: Site,
        want: Kind,
    ) -> Option<Operand> {
        let room = StackSlotData::new(StackSlotKind::ExplicitSlot, (operands.len() * VALUE_SIZE) as u32, 3);
        let room = self.b.create_sized_stack_slot(room);
        for (index, operand) in operands.iter().enumerate() {
            let operand = self.expr(operand, Kind::Any)?;
            let (value, address) = (self.boxed(&operand), self.b.ins().stack_addr(WORD, room, 0));
            self.store_ref(value, address, index * VALUE_SIZE);
        }
        self.site = site;
        let arguments = [self.b.ins().stack_addr(WORD, room, 0), self.word(operands.len() as u64)];
        let owned = self.try_call(body.0 as _, &arguments);
        Some(self.accept(owned, want))
    }

    pub(super) fn call_function(&mut self, function: &'static Function, operands: &[Operand], want: Kind) -> Operand {
        assert_eq!(operands.len(), function.arity, "the number of arguments of {}", function.name);
        let (arguments, function) = (self.arguments(operands), self.address(function));
        let owned = self.enter(function, function, arguments);
        self.accept(owned, want)
    }

    pub(super) fn invoke(&mut self, name: &'static str, operands: &[Operand], want: Kind) -> Operand {
        let dispatch = Dispatch { name, arity: operands.len(), known: Default::default() };
        let (dispatch, arguments) = (self.address(Box::leak(Box::new(dispatch))), self.arguments(operands));
        let compiled = |e: &mut Self, otherwise| {
            let receiver = e.load_ref(arguments, 0);
            let class = e.class_of(receiver, otherwise);
            let method = e.call(helpers::find_method as _, &[dispatch, class]).tag;
            e.require(method, otherwise);
            e.enter(method, method, arguments).registers()
        };
        let [tag, bits] = self.fast_or_slow(compiled, |e| {
            let count = e.word(operands.len() as u64);
            match RustFn::of_any(name, operands.len()) {
                Some(method) => e.try_call(method.0 as _, &[arguments, count]).registers(),
                None => e.try_call(helpers::invoke as _, &[dispatch, arguments]).registers(),
            }
        });
        self.accept(Ref::borrowed(tag, bits), want)
    }

    /// The first operand is the function. A small lambda whose class is known, as it is for those that a stage's functions
    /// captured, is expanded in place.
    pub(super) fn apply(&mut self, operands: &[Operand], want: Kind) -> Option<Operand> {
        if let Operand::Ref(function) = operands[0]
            && let Some(flat) = self.known_class(function).and_then(|class| class.code?.body::<Flat>())
            && flat.params.len() == operands.len() - 1
            && flat.is_small()
            && self.active.len() < MAX_NESTING
            && !self.active.iter().any(|outer| std::ptr::eq(*outer, flat))
        {
            // What it captured has the names that it had where the lambda was made, which may be here.
            let outer = std::mem::take(&mut self.locals);
            self.bind_captures(flat, function.bits);
            let result = self.body(flat, operands[1..].to_vec(), want);
            self.locals = outer;
            return result;
        }
        Some(self.call_value(operands, want))
    }

    fn call_value(&mut self, operands: &[Operand], want: Kind) -> Operand {
        let boxed: Vec<Operand> = operands.iter().map(|operand| Operand::Ref(self.boxed(operand))).collect();
        let lambda = |e: &mut Self, otherwise| {
            let function = e.boxed(&boxed[0]);
            let class = e.class_of(function, otherwise);
            let code = e.load(WORD, class, offset_of!(Class, code));
            e.require(code, otherwise);
            let arity = e.load(WORD, code, offset_of!(Function, arity));
            let fits = e.is(arity, boxed.len() as u64 - 1);
            e.require(fits, otherwise);
            let arguments = e.arguments(&boxed[1..]);
            e.enter(code, function.bits, arguments).registers()
        };
        let [tag, bits] = self.fast_or_slow(lambda, |e| e.call_rust(helpers::APPLY, &boxed).registers());
        self.accept(Ref::borrowed(tag, bits), want)
    }

    /// The result is owned.
    fn enter(&mut self, function: Register, closure: Register, arguments: Register) -> Ref {
        const { assert!(offset_of!(Function, entry) == 0) };
        self.note_site();
        let entry = self.b.ins().atomic_load(WORD, MemFlagsData::trusted(), function);
        let result = self.call_address(entry, &[self.cx, function, closure, arguments]);
        self.pass_on_throw(result)
    }
}
