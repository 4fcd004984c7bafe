//! Frees objects that refer only to one another, which counting alone never does.
//!
//! A cycle is closed by a change, so it runs through something that can change: an instance whose class has a field that
//! [can close one](super::Field::closes), a mutable collection whose elements could lead back to it, the changed content of
//! an array, or a cell of a lazy list. A function that a collection holds unseen stands in for the instance. Those objects are watched, without being kept alive. When many have gathered, or
//! some time has passed, all that they reach is traced. Those that nothing outside holds are emptied, and counting frees
//! the rest.
//!
//! A task looks only from the objects that it made or changed. It leaves those that outlive it to the driver, which looks while no
//! task runs.

mod graph;

use std::cell::RefCell;
use std::mem;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;

pub use graph::{Graph, Trace};

use super::value::{Raw, tag};
use super::{Native, Value, heap, instance, native};

/// Watched objects before the first look.
const FEWEST: usize = 32;

/// The [work](Graph::work) of looking that each tick pays for: a few percent of its time.
const WORK_PER_TICK: usize = 20_000;

/// A few cycles can hold much memory, so time brings a look as their number does.
static TICKS: AtomicUsize = AtomicUsize::new(0);

struct Watched {
    objects: Vec<Raw>,
    /// How many make it time to forget those that are gone.
    sweep_at: usize,
    /// How many that are not gone make it time to look. It grows with the work of the last look, so that the cost stays
    /// linear.
    look_at: usize,
    /// The tick that makes it time, however few they are.
    look_by: usize,
    is_crowded: bool,
    /// Those that run on this thread, one inside another.
    tasks: usize,
}

thread_local! {
    static WATCHED: RefCell<Watched> = const {
        RefCell::new(Watched {
            objects: Vec::new(),
            sweep_at: FEWEST,
            look_at: FEWEST,
            look_by: 1,
            is_crowded: false,
            tasks: 0,
        })
    };
}

/// What the threads of one program have in common.
#[derive(Default)]
pub struct Cycles {
    left: Mutex<Vec<Raw>>,
    tasks: AtomicUsize,
}

/// Does nothing, and gives false, unless it is an instance or a native object that is not watched yet.
#[inline]
pub(crate) fn watch(object: &Value) -> bool {
    let is_new = heap::mark_watched(object);
    if is_new {
        WATCHED.with_borrow_mut(|watched| {
            watched.objects.push(object.raw());
            watched.sweep_if_due();
        });
    }
    is_new
}

/// Called some twenty times a second while a program runs.
pub(super) fn tick() {
    TICKS.fetch_add(1, Ordering::Relaxed);
}

impl Cycles {
    pub(super) fn start_task(&self) {
        self.tasks.fetch_add(1, Ordering::AcqRel);
        self.leave_watched();
        WATCHED.with_borrow_mut(|watched| watched.tasks += 1);
    }

    pub(super) fn end_task(&self) {
        self.leave_watched();
        WATCHED.with_borrow_mut(|watched| watched.tasks -= 1);
        self.tasks.fetch_sub(1, Ordering::AcqRel);
    }

    /// When the program is over.
    pub(super) fn collect_all(&self) {
        self.leave_watched();
        let mut left = mem::take(&mut *self.left.lock());
        empty(graph_of(&left).into_garbage());
        sweep(&mut left);
    }

    fn leave_watched(&self) {
        let mut objects = WATCHED.with_borrow_mut(|watched| {
            (watched.sweep_at, watched.is_crowded) = (FEWEST, false);
            mem::take(&mut watched.objects)
        });
        sweep(&mut objects);
        if !objects.is_empty() {
            self.left.lock().append(&mut objects);
        }
    }

    /// After each job.
    pub fn adopt(&self) {
        if self.tasks.load(Ordering::Acquire) == 0 {
            WATCHED.with_borrow_mut(|watched| {
                watched.objects.append(&mut self.left.lock());
                watched.sweep_if_due();
            });
            self.collect_if_due();
        }
    }

    /// As [`watch`], and then looks if it is time.
    #[inline]
    pub fn watch(&self, object: &Value) {
        if watch(object) {
            self.collect_if_due();
        }
    }

    /// A new object that shares the content of a mutable collection, and may outlive it in a cycle.
    pub fn alias(&self, alias: impl Into<Value>) -> Value {
        let alias = alias.into();
        self.watch(&alias);
        alias
    }

    #[inline]
    pub(crate) fn collect_if_due(&self) {
        if WATCHED.with_borrow(|watched| watched.is_crowded || watched.look_by <= TICKS.load(Ordering::Relaxed)) {
            self.collect();
        }
    }

    #[cold]
    fn collect(&self) {
        if WATCHED.with_borrow(|watched| watched.tasks == 0) && self.tasks.load(Ordering::Acquire) > 0 {
            return;
        }
        let graph = WATCHED.with_borrow(|watched| graph_of(&watched.objects));
        let work = graph.work();
        empty(graph.into_garbage());
        WATCHED.with_borrow_mut(|watched| {
            watched.sweep();
            watched.look_at = FEWEST + watched.objects.len() + 2 * work;
            watched.look_by = TICKS.load(Ordering::Relaxed) + 1 + work / WORK_PER_TICK;
            watched.is_crowded = false;
        });
    }
}

impl Watched {
    #[inline]
    fn sweep_if_due(&mut self) {
        if self.objects.len() >= self.sweep_at {
            self.sweep();
            self.is_crowded = self.objects.len() >= self.look_at;
        }
    }

    fn sweep(&mut self) {
        sweep(&mut self.objects);
        self.sweep_at = FEWEST + 2 * self.objects.len();
    }
}

fn sweep(objects: &mut Vec<Raw>) {
    // SAFETY: each was marked by `watch`, is in one list, and leaves it when its block is freed.
    objects.retain(|&object| unsafe { !heap::free_if_ended(object) && !forget_if_settled(object) });
}

/// # Safety
/// The block of the watched object must not have been freed.
unsafe fn forget_if_settled(object: Raw) -> bool {
    // SAFETY: the caller's promise.
    let native = if object.tag as u8 & !tag::COUNTED == tag::NATIVE { unsafe { heap::revive(object) } } else { None };
    native.filter(|native| native.as_dyn().is_some_and(Native::is_settled)).inspect(heap::unmark_watched).is_some()
}

fn graph_of(watched: &[Raw]) -> Graph {
    // SAFETY: the block of a watched object stays until it is swept.
    Graph::of(watched.iter().filter_map(|object| unsafe { heap::revive(*object) }))
}

fn empty(garbage: Vec<Value>) {
    for object in &garbage {
        match object.as_instance() {
            Some(instance) => instance::empty(instance),
            // SAFETY: it is watched, so it is native, and only other garbage refers to it.
            None => unsafe { native::empty(object.raw()) },
        }
    }
}
