//! A flat tree to Cranelift's instructions.
//!
//! **Registers borrow and frame slots own.** Each operation that yields an owned value has a slot, and storing into it
//! releases what was there. One exit block releases all slots, on return and on throw, so there is no ownership analysis and
//! no unwinding. A callee that throws returns a special tag; the caller then jumps to its handler or its exit.

mod arithmetic;
mod arrays;
mod calls;
mod control;
mod cursor;
mod frame;
mod join;
mod kernel;
mod objects;
mod operand;
mod operations;
mod sequences;
mod sinks;
mod text;

use std::mem;

use cranelift_codegen::ir::{self, AbiParam, Block, BlockArg, InstBuilder, SigRef, Signature, types};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use hashbrown::{HashMap, HashSet};

use super::machine::{self, Effort};
use super::passes::Flat;
use crate::ir::Local;
use crate::runtime::{Code, Entry, Global, Kind, Site, Value};
use control::Scope;
use frame::{Frame, Slot};
pub use kernel::kernel;
use operand::{Operand, Ref};

type Register = ir::Value;
const WORD: ir::Type = types::I64;
const VALUE_SIZE: usize = size_of::<Value>();

/// Emitting gives `None` when control cannot go on, as after a throw. The current block is then complete.
struct Emitter<'a> {
    b: FunctionBuilder<'a>,
    cx: Register,
    frame: Frame,
    /// By the number of parameters.
    signatures: HashMap<usize, SigRef>,
    /// Where a throw goes.
    handler: Block,
    /// Of the operation being emitted.
    site: Site,
    locals: HashMap<u32, Binding>,
    shared: HashSet<u32>,
    scopes: Vec<Scope<'a>>,
    may_track: bool,
    /// Whether the code being emitted can run twice in one frame.
    may_repeat: bool,
    /// Those that a stage has loaded ahead of its loop.
    known_globals: HashMap<Global, Ref>,
    /// The bodies being emitted, one inside another.
    active: Vec<&'a Flat>,
}

#[derive(Clone)]
enum Binding {
    Val(Operand),
    Primitive(Kind, Variable),
    Reference(Slot),
}

pub fn function(name: &str, flat: &Flat, effort: Effort) -> Code {
    let mut unit = Unit::new(4);
    let (mut e, params) = unit.start();
    let (closure, args) = (params[2], params[3]);
    e.may_repeat = false;
    e.check_stack();
    e.bind_captures(flat, closure);
    let arguments = (0..flat.params.len()).map(|index| Operand::Ref(e.load_ref(args, index * VALUE_SIZE))).collect();
    if let Some(result) = e.body(flat, arguments, Kind::Any) {
        let result = e.take(&result);
        e.leave(result);
    }
    e.finish(|_| {});
    // SAFETY: the code has the four parameters and two results of an entry.
    Code(unsafe { mem::transmute::<*const u8, Entry>(machine::load(name, unit.function, effort)) })
}

/// One function under construction.
struct Unit {
    function: ir::Function,
    context: FunctionBuilderContext,
}

/// Everything takes words, the context first, and gives two.
fn signature(call_conv: cranelift_codegen::isa::CallConv, params: usize) -> Signature {
    Signature { params: vec![AbiParam::new(WORD); params], returns: vec![AbiParam::new(WORD); 2], call_conv }
}

impl Unit {
    fn new(params: usize) -> Unit {
        let signature = signature(machine::target().default_call_conv, params);
        Unit {
            function: ir::Function::with_name_signature(Default::default(), signature),
            context: FunctionBuilderContext::new(),
        }
    }

    fn start(&mut self) -> (Emitter<'_>, Vec<Register>) {
        let mut b = FunctionBuilder::new(&mut self.function, &mut self.context);
        let entry = b.create_block();
        b.append_block_params_for_function_params(entry);
        b.switch_to_block(entry);
        let params = b.block_params(entry).to_vec();
        let frame = Frame::open(&mut b, params[0]);
        let emitter = Emitter {
            cx: params[0],
            handler: frame.thrown,
            site: Site::BUILTIN,
            signatures: HashMap::new(),
            locals: HashMap::new(),
            shared: HashSet::new(),
            scopes: Vec::new(),
            may_track: true,
            may_repeat: true,
            known_globals: HashMap::new(),
            active: Vec::new(),
            frame,
            b,
        };
        (emitter, params)
    }
}

impl<'a> Emitter<'a> {
    /// `closure` is the address of an instance of the lambda's class.
    fn bind_captures(&mut self, flat: &Flat, closure: Register) {
        for (index, local) in flat.captures.iter().enumerate() {
            let captured = self.load_field(closure, index, local.kind);
            self.locals.insert(local.id, Binding::Val(captured));
        }
    }

    fn body(&mut self, flat: &'a Flat, arguments: Vec<Operand>, want: Kind) -> Option<Operand> {
        self.shared.extend(&flat.shared);
        flat.params.iter().zip(arguments).for_each(|(param, argument)| self.bind(*param, argument));
        self.active.push(flat);
        let result = self.expr(&flat.expr, want);
        self.active.pop();
        result
    }

    fn bind(&mut self, local: Local, value: Operand) {
        let value = self.coerce(value, local.kind);
        let binding = match value {
            Operand::Scalar(kind, register) if local.mutable && local.kind == kind => {
                let variable = self.b.declare_var(operand::register_type(kind));
                self.b.def_var(variable, register);
                Binding::Primitive(kind, variable)
            }
            _ if local.mutable => {
                let owned = self.take(&value);
                Binding::Reference(self.keep_variable(owned))
            }
            Operand::Record(class, _) if !class.is_tuple() && self.shared.contains(&local.id) => {
                Binding::Val(Operand::Ref(self.boxed(&value)).lent())
            }
            _ => Binding::Val(value.lent()),
        };
        self.locals.insert(local.id, binding);
    }

    fn word(&mut self, word: u64) -> Register {
        self.b.ins().iconst(WORD, word as i64)
    }

    fn address<T>(&mut self, lasting: &'static T) -> Register {
        self.word(std::ptr::from_ref(lasting) as u64)
    }

    /// The value of a register that is a literal integer.
    fn constant(&self, register: Register) -> Option<i64> {
        let flow = &self.b.func.dfg;
        match flow.insts[flow.value_def(register).inst()?] {
            ir::InstructionData::UnaryImm { opcode: ir::Opcode::Iconst, imm } => Some(imm.bits()),
            _ => None,
        }
    }

    fn load(&mut self, ty: ir::Type, base: Register, offset: usize) -> Register {
        self.b.ins().load(ty, ir::MemFlagsData::trusted(), base, offset as i32)
    }

    /// Loads what never changes, from an address that is valid wherever it is known. The load can leave a loop.
    fn load_fixed(&mut self, ty: ir::Type, base: Register, offset: usize) -> Register {
        self.b.ins().load(ty, ir::MemFlagsData::trusted().with_readonly().with_can_move(), base, offset as i32)
    }

    /// The address of the value's object if it has this tag, and else of zeros.
    fn object_or_zeros(&mut self, value: Ref, tag: u8) -> Register {
        static ZEROS: [u64; 2] = [0; 2];
        let (matches, zeros) = (self.has_tag(value, tag.into()), self.address(&ZEROS));
        self.b.ins().select(matches, value.bits, zeros)
    }

    fn store(&mut self, register: Register, base: Register, offset: usize) {
        self.b.ins().store(ir::MemFlagsData::trusted(), register, base, offset as i32);
    }

    fn load_ref(&mut self, base: Register, offset: usize) -> Ref {
        Ref::borrowed(self.load(WORD, base, offset), self.load(WORD, base, offset + 8))
    }

    fn store_ref(&mut self, value: Ref, base: Register, offset: usize) {
        self.store(value.tag, base, offset);
        self.store(value.bits, base, offset + 8);
    }

    fn is(&mut self, register: Register, number: u64) -> Register {
        self.b.ins().icmp_imm_u(ir::condcodes::IntCC::Equal, register, number as i64)
    }

    fn jump(&mut self, block: Block, arguments: &[Register]) {
        let arguments: Vec<BlockArg> = arguments.iter().copied().map(BlockArg::from).collect();
        self.b.ins().jump(block, &arguments);
    }

    fn cold_block(&mut self) -> Block {
        let block = self.b.create_block();
        self.b.set_cold_block(block);
        block
    }

    /// Goes on if the condition is not zero, and to `otherwise` if it is.
    fn require(&mut self, condition: Register, otherwise: Block) {
        let next = self.b.create_block();
        self.b.ins().brif(condition, next, &[], otherwise, &[]);
        self.b.switch_to_block(next);
    }

    fn require_below(&mut self, index: Register, len: Register, otherwise: Block) {
        let within = self.b.ins().icmp(ir::condcodes::IntCC::UnsignedLessThan, index, len);
        self.require(within, otherwise);
    }

    /// Goes to `target` if the condition is not zero, and on if it is.
    fn divert(&mut self, condition: Register, target: Block) {
        let next = self.b.create_block();
        self.b.ins().brif(condition, target, &[], next, &[]);
        self.b.switch_to_block(next);
    }

    /// Gives the registers of `fast`, or those of `slow` if `fast` went to the cold block that it is given.
    fn fast_or_slow<const N: usize>(
        &mut self,
        fast: impl FnOnce(&mut Self, Block) -> [Register; N],
        slow: impl FnOnce(&mut Self) -> [Register; N],
    ) -> [Register; N] {
        let (cold, done) = (self.cold_block(), self.b.create_block());
        let registers = fast(self, cold);
        self.jump(done, &registers);
        let results = registers.map(|register| self.b.append_block_param(done, self.b.func.dfg.value_type(register)));
        self.b.switch_to_block(cold);
        let registers = slow(self);
        self.jump(done, &registers);
        self.b.switch_to_block(done);
        results
    }

    fn call_address(&mut self, code: Register, arguments: &[Register]) -> Ref {
        let call_conv = self.b.func.signature.call_conv;
        let import = || self.b.import_signature(signature(call_conv, arguments.len()));
        let signature = *self.signatures.entry(arguments.len()).or_insert_with(import);
        let call = self.b.ins().call_indirect(signature, code, arguments);
        let results = self.b.inst_results(call);
        Ref::borrowed(results[0], results[1])
    }

    /// Calls one of the [`helpers`](super::helpers). Results that it does not have are rubbish.
    fn call(&mut self, helper: *const (), arguments: &[Register]) -> Ref {
        let code = self.word(helper as u64);
        self.call_address(code, arguments)
    }
}
