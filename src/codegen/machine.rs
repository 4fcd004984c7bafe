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

static MACHINE: LazyLock<Mutex<Machine>> = LazyLock::new(|| {
    let verify = if cfg!(debug_assertions) { "true" } else { "false" };
    let flags = [
        ("opt_level", "speed"),
        ("unwind_info", "false"),
        ("preserve_frame_pointers", "true"),
        ("enable_verifier", verify),
    ];
    let builder = JITBuilder::with_flags(&flags, default_libcall_names()).expect("Cranelift supports this processor");
    let module = JITModule::new(builder);
    Mutex::new(Machine { context: module.make_context(), module })
});

pub fn target() -> TargetFrontendConfig {
    MACHINE.lock().module.target_config()
}

/// The address of the function's code. All its calls are indirect, so it needs no linking.
pub fn load(name: &str, function: ir::Function) -> *const u8 {
    let Machine { module, context } = &mut *MACHINE.lock();
    context.clear();
    context.func = function;
    let id = module.declare_anonymous_function(&context.func.signature).expect("it has no name to clash");
    if let Err(error) = module.define_function(id, context) {
        panic!("{name} did not compile: {error:?}");
    }
    module.finalize_definitions().expect("memory can be made executable");
    module.get_finalized_function(id)
}
