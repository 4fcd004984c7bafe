//! Finds, among some watched objects, those that only a cycle holds.

use std::collections::VecDeque;
use std::mem;
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;

use crate::runtime::lock::Lock;
use crate::runtime::value::{Raw, tag};
use crate::runtime::{Pull, Value, heap, instance};

/// What has only one reference is traced as a part of its holder, and needs no node, down to this depth.
const MAX_DEPTH: usize = 32;

/// So many values take as long to trace as a node does.
const VALUES_PER_NODE: usize = 16;

/// What holds counts on objects.
pub trait Trace {
    /// Traces each value on which it holds a count, once for each count. A cycle through one that it leaves out is never
    /// freed.
    fn trace(&self, graph: &mut Graph);
}

#[derive(Default)]
pub struct Graph {
    /// The watched objects come first.
    nodes: Vec<Node>,
    watched: usize,
    places: HashMap<usize, u32>,
    /// Those of each node in turn.
    edges: Vec<u32>,
    /// The values traced, objects or not.
    values: usize,
    depth: usize,
}

struct Node {
    holder: Holder,
    end_of_edges: usize,
    /// How many values, objects or not.
    holds: usize,
    /// The references to it that were found, this one included.
    found: usize,
    is_used: bool,
}

#[derive(Clone)]
enum Holder {
    Object(Value),
    /// Storage that several collections share.
    Storage(Arc<dyn Trace>),
}

impl Graph {
    pub(super) fn of(watched: impl Iterator<Item = Value>) -> Graph {
        let mut graph = Graph::default();
        for object in watched {
            graph.place_of(object.bits as usize, || Holder::Object(object));
        }
        graph.watched = graph.nodes.len();
        let mut next = 0;
        while next < graph.nodes.len() {
            let before = graph.values;
            graph.trace_node(next);
            (graph.nodes[next].end_of_edges, graph.nodes[next].holds) = (graph.edges.len(), graph.values - before);
            next += 1;
        }
        // Another thread that reads a shared lazy list passes from cell to cell, and one count could miss it.
        (0..2).for_each(|_| graph.mark_used());
        graph
    }

    /// What it took to trace the objects that are in use, in about the time of one object.
    pub(super) fn work(&self) -> usize {
        self.nodes.iter().filter(|node| node.is_used).map(|node| 1 + node.holds / VALUES_PER_NODE).sum()
    }

    /// None, if another thread changed one of the unused objects meanwhile: the counts then prove nothing.
    pub(super) fn into_garbage(mut self) -> Vec<Value> {
        if !(0..self.nodes.len()).all(|place| self.nodes[place].is_used || self.is_unchanged(place)) {
            return Vec::new();
        }
        let unused = self.nodes.into_iter().take(self.watched).filter(|node| !node.is_used);
        unused.filter_map(|node| if let Holder::Object(object) = node.holder { Some(object) } else { None }).collect()
    }

    fn is_unchanged(&mut self, place: usize) -> bool {
        let end = self.edges.len();
        self.trace_node(place);
        let is_same = self.edges[end..] == *self.edges_of(place);
        self.edges.truncate(end);
        is_same
    }

    fn trace_node(&mut self, place: usize) {
        match self.nodes[place].holder.clone() {
            Holder::Storage(storage) => storage.trace(self),
            Holder::Object(object) => self.trace_parts(&object),
        }
    }

    fn trace_parts(&mut self, object: &Value) {
        if object.code() == tag::SOME | tag::NESTED {
            return instance::nested_content(object).trace(self);
        }
        // SAFETY: it is the same object without the `Some` around it.
        let object = unsafe { Raw { tag: object.tag & !u64::from(tag::SOME), bits: object.bits }.borrowed() };
        if let Some(array) = object.as_array() {
            array.trace(self);
        } else if let Some(native) = object.as_dyn() {
            native.trace(self);
        } else if let Some(instance) = object.as_instance() {
            match instance.frozen_fields() {
                Some(fields) => fields.trace(self),
                None => instance.fields().for_each(|field| field.trace(self)),
            }
        }
    }

    fn place_of(&mut self, address: usize, holder: impl FnOnce() -> Holder) -> u32 {
        *self.places.entry(address).or_insert_with(|| {
            self.nodes.push(Node { holder: holder(), end_of_edges: 0, holds: 0, found: 1, is_used: false });
            self.nodes.len() as u32 - 1
        })
    }

    fn add_edge(&mut self, address: usize, holder: impl FnOnce() -> Holder) {
        let place = self.place_of(address, holder);
        self.nodes[place as usize].found += 1;
        self.edges.push(place);
    }

    fn edges_of(&self, place: usize) -> &[u32] {
        let start = place.checked_sub(1).map_or(0, |before| self.nodes[before].end_of_edges);
        &self.edges[start..self.nodes[place].end_of_edges]
    }

    /// An object whose count is more than the references found to it is in use, and so is what it reaches.
    fn mark_used(&mut self) {
        let is_held_outside = |node: &Node| match &node.holder {
            _ if node.is_used => false,
            Holder::Object(object) => heap::count(object) as usize != node.found,
            Holder::Storage(storage) => Arc::strong_count(storage) != node.found,
        };
        let mut waiting: Vec<u32> =
            (0..).zip(&self.nodes).filter(|(_, node)| is_held_outside(node)).map(|(at, _)| at).collect();
        while let Some(place) = waiting.pop().map(|place| place as usize) {
            if !mem::replace(&mut self.nodes[place].is_used, true) {
                waiting.extend(self.edges_of(place));
            }
        }
    }
}

impl Trace for Value {
    #[inline]
    fn trace(&self, graph: &mut Graph) {
        graph.values += 1;
        if !self.is_counted() || self.as_str().is_some() {
            return;
        }
        if self.is_unique() && graph.depth < MAX_DEPTH {
            (graph.depth, graph.values) = (graph.depth + 1, graph.values + VALUES_PER_NODE / 4);
            graph.trace_parts(self);
            graph.depth -= 1;
        } else {
            graph.add_edge(self.bits as usize, || Holder::Object(self.clone()));
        }
    }
}

impl<T: Trace + 'static> Trace for Arc<T> {
    fn trace(&self, graph: &mut Graph) {
        match Arc::strong_count(self) {
            1 => T::trace(self, graph),
            _ => graph.add_edge(Arc::as_ptr(self) as usize, || Holder::Storage(self.clone())),
        }
    }
}

/// One that is locked is in use.
impl<T: Trace> Trace for Lock<T> {
    fn trace(&self, graph: &mut Graph) {
        self.try_lock().inspect(|content| content.trace(graph));
    }
}

impl<T: Trace> Trace for OnceLock<T> {
    fn trace(&self, graph: &mut Graph) {
        self.get().inspect(|content| content.trace(graph));
    }
}

impl<T: Trace> Trace for Box<T> {
    fn trace(&self, graph: &mut Graph) {
        T::trace(self, graph);
    }
}

impl Trace for Box<dyn Pull> {
    fn trace(&self, graph: &mut Graph) {
        self.as_ref().trace(graph);
    }
}

impl<T: Trace> Trace for std::vec::IntoIter<T> {
    fn trace(&self, graph: &mut Graph) {
        self.as_slice().trace(graph);
    }
}

macro_rules! containers {
    ($($container:ty),*) => {$(
        impl<T: Trace> Trace for $container {
            fn trace(&self, graph: &mut Graph) {
                self.iter().for_each(|part| part.trace(graph));
            }
        }
    )*};
}

containers!([T], Vec<T>, VecDeque<T>, Option<T>);

impl Trace for () {
    fn trace(&self, _: &mut Graph) {}
}

impl<A: Trace, B: Trace> Trace for (A, B) {
    fn trace(&self, graph: &mut Graph) {
        self.0.trace(graph);
        self.1.trace(graph);
    }
}
