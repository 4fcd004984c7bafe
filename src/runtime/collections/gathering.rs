//! The results of a loop such as that of `map`, which compiled code appends in place.

use std::cell::UnsafeCell;
use std::mem::{self, offset_of};

use super::{push, reserve};
use crate::runtime::native::Descriptor;
use crate::runtime::{Context, Native, Result, Value};

/// Only the library's own loops have one, each for itself.
#[repr(C)]
pub struct Gathering(UnsafeCell<Room>);

#[repr(C)]
struct Room {
    /// The spare capacity of `elements`. Their length lags behind it.
    cursor: *mut Value,
    limit: *mut Value,
    elements: Vec<Value>,
}

// SAFETY: it never leaves the frame that made it.
unsafe impl Send for Gathering {}
// SAFETY: the same.
unsafe impl Sync for Gathering {}

static DESCRIPTOR: Descriptor<Gathering> = Descriptor::new();

impl Gathering {
    pub(crate) const CURSOR_OFFSET: usize = Descriptor::<Gathering>::CONTENT_OFFSET + offset_of!(Room, cursor);
    pub(crate) const LIMIT_OFFSET: usize = Descriptor::<Gathering>::CONTENT_OFFSET + offset_of!(Room, limit);

    pub(crate) fn tag() -> u64 {
        DESCRIPTOR.tag()
    }

    #[inline(always)]
    pub fn with_room(cx: &Context, len: usize) -> Result<Value> {
        Ok(DESCRIPTOR.make(Gathering(Room::of(reserve(cx, len)?).into())))
    }

    pub fn push(&self, cx: &Context, element: Value) -> Result<()> {
        let mut elements = self.take();
        push(cx, &mut elements, element)?;
        // SAFETY: one thread has it, and no reference to its content outlives a method.
        unsafe { *self.0.get() = Room::of(elements) };
        Ok(())
    }

    /// Leaves it empty.
    #[inline(always)]
    pub fn take(&self) -> Vec<Value> {
        // SAFETY: as in `push`. Compiled code has written every element before the cursor.
        unsafe {
            let Room { cursor, mut elements, .. } = mem::replace(&mut *self.0.get(), Room::of(Vec::new()));
            elements.set_len(cursor.offset_from_unsigned(elements.as_ptr()));
            elements
        }
    }
}

impl Room {
    #[inline]
    fn of(mut elements: Vec<Value>) -> Room {
        let spare = elements.spare_capacity_mut().as_mut_ptr_range();
        Room { cursor: spare.start.cast(), limit: spare.end.cast(), elements }
    }
}

impl Drop for Gathering {
    #[inline]
    fn drop(&mut self) {
        self.take();
    }
}

impl Native for Gathering {
    fn class_name(&self) -> &str {
        "scala.collection.mutable.Builder"
    }
}
