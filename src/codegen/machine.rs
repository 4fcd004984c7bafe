//! Cranelift's instructions to executable memory, which is never freed.

use std::sync::LazyLock;

use cranelift_codegen::ir;
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};
use parking_lot::Mutex;

struct Machine {
    module: JITModule,
    /// Kept for its buffers.
    context: cranelift_codegen::Context,
}

/// How hard Cranelift tries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// For code that runs once, where compiling takes longer than running.
    Quick,
    Full,
}

/// Beyond this many blocks, optimising takes time and memory that grow with the square of the function's size.
const MAX_OPTIMISED_BLOCKS: usize = 4000;

static QUICK: LazyLock<Mutex<Machine>> = LazyLock::new(|| Machine::start("none", "single_pass"));
static FULL: LazyLock<Mutex<Machine>> = LazyLock::new(|| Machine::start("speed", "backtracking"));

impl Machine {
    fn start(level: &str, allocator: &str) -> Mutex<Machine> {
        let flags = [
            ("opt_level", level),
            ("regalloc_algorithm", allocator),
            ("unwind_info", "false"),
            ("preserve_frame_pointers", "true"),
            ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ];
        let builder = JITBuilder::with_flags(&flags, default_libcall_names());
        let module = JITModule::new(builder.expect("Cranelift supports this processor"));
        Mutex::new(Machine { context: module.make_context(), module })
    }
}

pub fn target() -> TargetFrontendConfig {
    QUICK.lock().module.target_config()
}

/// The address of the function's code. All its calls are indirect, so it needs no linking.
pub fn load(name: &str, function: ir::Function, effort: Effort) -> *const u8 {
    let is_quick = effort == Effort::Quick || function.dfg.num_blocks() > MAX_OPTIMISED_BLOCKS;
    let Machine { module, context } = &mut *if is_quick { QUICK.lock() } else { FULL.lock() };
    context.clear();
    context.func = function;
    let id = module.declare_anonymous_function(&context.func.signature).expect("it has no name to clash");
    if let Err(error) = module.define_function(id, context) {
        panic!("{name} did not compile: {error:?}");
    }
    module.finalize_definitions().expect("memory can be made executable");
    module.get_finalized_function(id)
}
