//! The lock of mutable collections and iterators, which are nearly always used by one thread.
//!
//! Unlocking is a plain store, so a use costs one atomic operation instead of a mutex's two.

use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::lock_api::{self, GuardNoSend, RawMutex};

/// Hold it only briefly, or else never wait for it: a waiting thread spins.
pub type Lock<T> = lock_api::Mutex<Flag, T>;
pub type Guard<'a, T> = lock_api::MutexGuard<'a, Flag, T>;

pub struct Flag(AtomicBool);

// SAFETY: only the thread whose swap found the flag clear holds the lock, until it clears the flag again.
unsafe impl RawMutex for Flag {
    const INIT: Flag = Flag(AtomicBool::new(false));
    type GuardMarker = GuardNoSend;

    #[inline]
    fn lock(&self) {
        while !self.try_lock() {
            std::thread::yield_now();
        }
    }

    #[inline]
    fn try_lock(&self) -> bool {
        !self.0.swap(true, Ordering::Acquire)
    }

    #[inline]
    fn is_locked(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    #[inline]
    unsafe fn unlock(&self) {
        self.0.store(false, Ordering::Release);
    }
}
