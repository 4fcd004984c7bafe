//! Each thread keeps the small blocks that it freed last, by size. Most objects die young, so a new one usually takes the
//! block of the last, in a few instructions that compiled code has inline.

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::ptr;

use super::Value;

/// The sizes of blocks are multiples of this.
const STEP: usize = 16;
const LARGEST: usize = 256;

/// Blocks of each size. With none, a memory checker sees every object end.
const KEPT: usize = if option_env!("SPRK_MEMCHECK").is_some() { 0 } else { 256 };

/// Where a free block has the address of the next. Its first word stays as it was, with a count of zero.
pub(crate) const LINK_OFFSET: usize = 8;

#[repr(C)]
pub(crate) struct Shelf {
    pub first: Cell<*mut u8>,
    /// How many more blocks it takes.
    pub room: Cell<usize>,
}

thread_local! {
    static SHELVES: [Shelf; LARGEST / STEP] =
        const { [const { Shelf { first: Cell::new(ptr::null_mut()), room: Cell::new(0) } }; _] };
}

/// Starts keeping blocks on this thread, and gives its first shelf.
pub(crate) fn open() -> *const Shelf {
    struct Opened;
    impl Drop for Opened {
        fn drop(&mut self) {
            for size in (STEP..=LARGEST).step_by(STEP) {
                while let Some(block) = pop(size) {
                    // SAFETY: `take` made the block with this layout.
                    unsafe { alloc::dealloc(block, layout(size)) }
                }
            }
            set_room(0);
        }
    }
    fn set_room(room: usize) {
        SHELVES.with(|shelves| shelves.iter().for_each(|shelf| shelf.room.set(room)));
    }
    thread_local!(static OPENED: Opened = {
        set_room(KEPT);
        Opened
    });
    OPENED.with(|_| SHELVES.with(|shelves| shelves.as_ptr()))
}

/// The shelf for blocks of this size, if they are kept.
#[inline]
pub(crate) fn shelf_for(size: usize) -> Option<usize> {
    (1..=LARGEST).contains(&size).then(|| (size - 1) / STEP)
}

#[inline]
pub(super) fn layout(size: usize) -> Layout {
    // SAFETY: sizes come from objects that fit in memory, far below `isize::MAX`.
    unsafe { Layout::from_size_align_unchecked(size.next_multiple_of(STEP), 8) }
}

#[inline(always)]
fn pop(size: usize) -> Option<*mut u8> {
    // SAFETY: the shelves last as long as the thread, and each block on one holds the address of the next.
    unsafe {
        let shelf = &*SHELVES.with(|shelves| shelves.as_ptr()).add(shelf_for(size)?);
        let block = Some(shelf.first.get()).filter(|block| !block.is_null())?;
        shelf.first.set(block.add(LINK_OFFSET).cast::<*mut u8>().read());
        shelf.room.set(shelf.room.get() + 1);
        Some(block)
    }
}

/// A block that is aligned for words. The size must not be zero.
#[inline(always)]
pub(super) fn take(size: usize) -> *mut u8 {
    // If it could unwind, the object would be put together on the stack first, and copying it from there stalls.
    #[inline(never)]
    extern "C" fn fresh(size: usize) -> *mut u8 {
        assert!(size > 0);
        // SAFETY: the size is not zero.
        let block = unsafe { alloc::alloc(layout(size)) };
        if block.is_null() { alloc::handle_alloc_error(layout(size)) } else { block }
    }
    pop(size).unwrap_or_else(|| fresh(size))
}

/// # Safety
/// The block must have the [`layout`] of this size, and must not be used again.
#[inline(always)]
pub(super) unsafe fn give(block: *mut u8, size: usize) {
    // SAFETY: the shelves last as long as the thread, and every block has room for a link.
    unsafe {
        match shelf_for(size).map(|index| &*SHELVES.with(|shelves| shelves.as_ptr()).add(index)) {
            Some(shelf) if shelf.room.get() > 0 => {
                block.add(LINK_OFFSET).cast::<*mut u8>().write(shelf.first.replace(block));
                shelf.room.set(shelf.room.get() - 1);
            }
            _ => alloc::dealloc(block, layout(size)),
        }
    }
}

/// An empty vector with exactly this capacity, if a block for it is at hand.
#[inline(always)]
pub(super) fn spare_values(capacity: usize) -> Option<Vec<Value>> {
    const { assert!(size_of::<Value>() == STEP && align_of::<Value>() == 8) };
    // SAFETY: the block came from the allocator with the layout of that many values.
    pop(capacity.checked_mul(STEP)?).map(|block| unsafe { Vec::from_raw_parts(block.cast(), 0, capacity) })
}

/// Drops a vector, and keeps its block.
#[inline(always)]
pub(super) fn retire(values: Vec<Value>) {
    let mut values = ManuallyDrop::new(values);
    values.clear();
    if values.capacity() > 0 {
        // SAFETY: the vector is forgotten, and its block has the layout of its size.
        unsafe { give(values.as_mut_ptr().cast(), values.capacity() * STEP) }
    }
}
