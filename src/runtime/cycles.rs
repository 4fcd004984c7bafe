//! Frees objects that refer only to one another, which counting alone never does.
//!
//! A cycle is closed by a change, so it runs through an instance whose class has a field that [can close
//! one](super::Field::closes). Those instances are watched, without being kept alive. When many have gathered, all that
//! they reach is visited. An object whose count is more than the references found to it is in use, and so is what it
//! reaches. The other watched ones are emptied, and counting frees the rest.
//!
//! A task looks only from the instances that it made. It leaves those that outlive it to the driver, which looks while no
//! task runs.

use std::cell::RefCell;
use std::mem;
use std::sync::atomic::{AtomicUsize, Ordering};

use hashbrown::HashMap;
use parking_lot::Mutex;

use super::value::{Raw, tag};
use super::{Value, heap, instance};

/// Watched instances before the first look.
const FEWEST: usize = 32;

struct Watched {
    instances: Vec<Raw>,
    /// How many make it time to forget those that are gone.
    sweep_at: usize,
    /// How many make it time to look. It grows with the work of the last look, so that the cost stays linear.
    look_at: usize,
    /// Those that run on this thread, one inside another.
    tasks: usize,
}

thread_local! {
    static WATCHED: RefCell<Watched> =
        const { RefCell::new(Watched { instances: Vec::new(), sweep_at: FEWEST, look_at: FEWEST, tasks: 0 }) };
}

/// What the threads of one program have in common.
#[derive(Default)]
pub struct Cycles {
    left: Mutex<Vec<Raw>>,
    tasks: AtomicUsize,
}

/// The instance must be new.
pub(crate) fn watch(instance: &Value) {
    heap::mark_watched(instance);
    WATCHED.with_borrow_mut(|watched| watched.instances.push(instance.raw()));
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
        Graph::of(&left).into_garbage().iter().for_each(instance::empty);
        sweep(&mut left);
    }

    fn leave_watched(&self) {
        let mut instances = WATCHED.with_borrow_mut(|watched| mem::take(&mut watched.instances));
        sweep(&mut instances);
        if !instances.is_empty() {
            self.left.lock().append(&mut instances);
        }
    }

    /// After each job.
    pub fn adopt(&self) {
        if self.tasks.load(Ordering::Acquire) == 0 {
            WATCHED.with_borrow_mut(|watched| watched.instances.append(&mut self.left.lock()));
            self.collect_if_due();
        }
    }

    pub(crate) fn collect_if_due(&self) {
        let garbage = WATCHED.with_borrow_mut(|watched| {
            if watched.instances.len() < watched.sweep_at {
                return Vec::new();
            }
            sweep(&mut watched.instances);
            let is_safe = watched.tasks > 0 || self.tasks.load(Ordering::Acquire) == 0;
            let mut garbage = Vec::new();
            if is_safe && watched.instances.len() >= watched.look_at {
                let graph = Graph::of(&watched.instances);
                watched.look_at = FEWEST
                    + graph.nodes.iter().filter(|node| node.is_used).map(|node| 3 + node.holds / 8).sum::<usize>();
                garbage = graph.into_garbage();
            }
            watched.sweep_at = FEWEST + 2 * (watched.instances.len() - garbage.len());
            garbage
        });
        garbage.iter().for_each(instance::empty);
    }
}

fn sweep(instances: &mut Vec<Raw>) {
    // SAFETY: each was marked by `watch`, is in one list, and leaves it when its block is freed.
    instances.retain(|instance| !unsafe { heap::free_if_ended(*instance) });
}

#[derive(Default)]
struct Graph {
    /// The watched instances come first.
    nodes: Vec<Node>,
    watched: usize,
    places: HashMap<u64, u32>,
    /// Those of each node in turn.
    edges: Vec<u32>,
}

struct Node {
    value: Value,
    first_edge: usize,
    /// How many values, objects or not.
    holds: usize,
    /// The references to it that were found, this one included.
    found: u32,
    is_used: bool,
}

impl Graph {
    fn of(watched: &[Raw]) -> Graph {
        let mut graph = Graph::default();
        // SAFETY: the block of a watched instance stays until it is swept.
        for instance in watched.iter().filter_map(|instance| unsafe { heap::revive(*instance) }) {
            graph.place_of(&instance);
        }
        graph.watched = graph.nodes.len();
        let mut next = 0;
        while let Some(node) = graph.nodes.get_mut(next) {
            node.first_edge = graph.edges.len();
            node.value.clone().for_each_held(&mut |held| {
                graph.nodes[next].holds += 1;
                if held.is_counted() && held.as_str().is_none() {
                    let place = graph.place_of(held);
                    graph.nodes[place as usize].found += 1;
                    graph.edges.push(place);
                }
            });
            next += 1;
        }
        // Only a program with a data race can move a reference meanwhile. Counting twice keeps even that one whole.
        (0..2).for_each(|_| graph.mark_used());
        graph
    }

    fn place_of(&mut self, value: &Value) -> u32 {
        *self.places.entry(value.bits).or_insert_with(|| {
            self.nodes.push(Node { value: value.clone(), first_edge: 0, holds: 0, found: 1, is_used: false });
            self.nodes.len() as u32 - 1
        })
    }

    fn mark_used(&mut self) {
        let is_held_outside = |node: &Node| !node.is_used && heap::count(&node.value) != node.found;
        let mut waiting: Vec<u32> =
            (0..).zip(&self.nodes).filter(|(_, node)| is_held_outside(node)).map(|(at, _)| at).collect();
        while let Some(place) = waiting.pop().map(|place| place as usize) {
            if !mem::replace(&mut self.nodes[place].is_used, true) {
                let end = self.nodes.get(place + 1).map_or(self.edges.len(), |next| next.first_edge);
                waiting.extend(&self.edges[self.nodes[place].first_edge..end]);
            }
        }
    }

    fn into_garbage(self) -> Vec<Value> {
        self.nodes.into_iter().take(self.watched).filter(|node| !node.is_used).map(|node| node.value).collect()
    }
}

impl Value {
    /// Visits values on which the object holds a count, once for each count. It may leave some out.
    fn for_each_held(mut self, visit: &mut dyn FnMut(&Value)) {
        self.tag &= !u64::from(tag::SOME);
        if let Some(array) = self.as_array() {
            array.for_each_held(visit);
        } else if let Some(native) = self.as_dyn() {
            native.for_each_held(visit);
        } else if let Some(instance) = self.as_instance() {
            instance.fields().for_each(|field| visit(&field));
        }
    }
}
