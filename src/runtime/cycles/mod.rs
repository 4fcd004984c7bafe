//! Frees objects that refer only to one another, which counting alone never does.
//!
//! A cycle is closed by a change, so it runs through something that can change: an instance whose class has a field that
//! [can close one](super::Field::closes), a mutable collection whose elements could lead back to it, the changed content of
//! an array, or a cell of a lazy list. Those objects are watched, without being kept alive. When many have gathered, or
//! some time has passed, all that they reach is traced. Those that nothing outside holds are emptied, and counting frees
//! the rest.
//!
//! A task looks only from the objects that it made. It leaves those that outlive it to the driver, which looks while no
//! task runs.

mod graph;

use std::cell::RefCell;
use std::mem;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;

pub use graph::{Graph, Trace};

use super::value::Raw;
use super::{Value, heap, instance, native};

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

/// Does nothing unless the value is the only reference to an instance or a native object, which is then new.
pub(crate) fn watch(object: &Value) {
    if heap::mark_watched(object) {
        WATCHED.with_borrow_mut(|watched| {
            watched.objects.push(object.raw());
            watched.sweep_if_due();
        });
    }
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
    pub fn watch(&self, object: &Value) {
        watch(object);
        self.collect_if_due();
    }

    /// A new object that shares the content of another may outlive it, so it is watched if that one is.
    pub fn alias(&self, original: &Value, alias: impl Into<Value>) -> Value {
        let alias = alias.into();
        if heap::is_watched(original) {
            self.watch(&alias);
        }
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
    objects.retain(|object| !unsafe { heap::free_if_ended(*object) });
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
