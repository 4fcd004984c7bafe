//! Asking for memory early, so that the waits for many places overlap.

/// Any address will do.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    // SAFETY: these instructions are hints, which never fault.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
}
