//! Asking for memory early, so that the waits for many places overlap.

use super::Value;

/// The bytes that the processor fetches together.
pub const LINE: usize = 64;

/// How many references lie between a collection's object and some of its memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    First,
    Second,
}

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

/// The first few cache lines of what lies there.
#[inline(always)]
pub fn prefetch_start<T: ?Sized>(object: &T) {
    let start = std::ptr::from_ref(object).cast::<u8>();
    // As many whatever its size, since a loop's end would be mispredicted.
    let last = size_of_val(object).saturating_sub(1);
    [0, LINE, 2 * LINE].into_iter().for_each(|offset| prefetch(start.wrapping_add(offset.min(last))));
}

/// Asks for what the collections among some values hold, a level at a time. Their own objects should have been asked for.
pub fn prefetch_contents<'a>(values: impl Iterator<Item = &'a Value> + Clone) {
    for depth in [Depth::First, Depth::Second] {
        let containers = values.clone().filter_map(|value| value.as_dyn()?.as_container());
        containers.for_each(|container| container.prefetch(depth));
    }
}
