//! The mutable sequences, Scala's and Java's: one ring buffer under several names.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::{contract, known_len, out_of_memory, room_for, sub_lists};
use crate::runtime::exception::{ARRAY_INDEX, CONCURRENT_MODIFICATION, INDEX, REFUSAL, UNSUPPORTED};
use crate::runtime::lock::{Guard, Lock};
use crate::runtime::prefetch::{Depth, prefetch_start};
use crate::runtime::{
    Container, Context, Graph, Items, MutableContainer, Native, Pull, Result, Shipping, Structure, Thrown, Trace,
    Value, pull_with,
};

const FIRST_ROOM: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferKind {
    ArrayBuffer,
    ListBuffer,
    ArrayDeque,
    Queue,
    /// Its top is its first element.
    Stack,
    /// An `ArrayList`, or one of the Java lists that have no name.
    Java,
    LinkedList,
    JavaStack,
    JavaDeque,
    /// A Java list after `asScala`.
    Wrapper,
}

/// The changes that a Java collection allows. The limit stays with it through `asScala`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Changes {
    /// None, because it is a part that follows its original, which they would not reach.
    Detached,
    None,
    /// Elements may be replaced, as in `Arrays.asList`.
    Elements,
    All,
}

impl Changes {
    #[inline]
    pub fn require(self, cx: &Context, wanted: Changes) -> Result<()> {
        if self >= wanted { Ok(()) } else { Err(self.refusal(cx)) }
    }

    #[cold]
    fn refusal(self, cx: &Context) -> Thrown {
        let lack = "sprk does not support changing a collection through `subList` or a range of keys; real Spark does";
        if self == Changes::Detached { REFUSAL.throw(cx, lack) } else { UNSUPPORTED.throw(cx, Value::NULL) }
    }
}

pub struct Buffer {
    pub kind: BufferKind,
    pub changes: Changes,
    /// Shared with the buffers that `asScala` and `asJava` give.
    items: Items,
    /// Counts the changes made through it, since Scala's loops notice even those that keep the length.
    edits: AtomicU32,
}

/// How a buffer stood when a loop over it started.
#[derive(Clone, Copy)]
pub struct Stamp {
    len: usize,
    edits: u32,
}

impl BufferKind {
    pub fn of(self, elements: Vec<Value>) -> Value {
        self.allowing(Changes::All, elements)
    }

    pub fn allowing(self, changes: Changes, elements: Vec<Value>) -> Value {
        self.sharing(changes, Arc::new(Lock::new(elements.into()))).into()
    }

    pub fn sharing(self, changes: Changes, items: Items) -> Buffer {
        Buffer { kind: self, changes, items, edits: 0.into() }
    }

    pub fn is_deque(self) -> bool {
        matches!(self, BufferKind::ArrayDeque | BufferKind::Queue | BufferKind::Stack)
    }

    pub fn is_java(self) -> bool {
        self.is_java_list() || self == BufferKind::JavaDeque
    }

    pub fn is_java_list(self) -> bool {
        matches!(self, BufferKind::Java | BufferKind::LinkedList | BufferKind::JavaStack)
    }

    /// The kind of what `filter` or `map` gives.
    pub fn rebuilt(self) -> BufferKind {
        if self == BufferKind::Wrapper { BufferKind::ArrayBuffer } else { self }
    }
}

impl Buffer {
    /// Release it before running the program's code.
    #[inline]
    pub fn lock(&self) -> Guard<'_, VecDeque<Value>> {
        self.items.lock()
    }

    pub(in crate::runtime) fn items(&self) -> &Items {
        &self.items
    }

    /// The same elements, changing together, under another name.
    pub fn seen_as(&self, kind: BufferKind) -> Buffer {
        kind.sharing(self.changes, self.items.clone())
    }

    pub fn read_only(&self) -> Buffer {
        Buffer { changes: Changes::None, ..self.seen_as(self.kind) }
    }

    /// Java's `subList`, for positions that it has.
    pub fn part(&self, from: usize, until: usize) -> Buffer {
        let items = Arc::new(Lock::new(self.lock().iter().take(until).skip(from).cloned().collect()));
        sub_lists::link(&items, &self.items, from);
        BufferKind::Java.sharing(Changes::Detached, items)
    }

    /// As [`Buffer::lock`], to add or remove elements.
    #[inline]
    pub fn resize(&self, cx: &Context) -> Result<Guard<'_, VecDeque<Value>>> {
        self.edit(cx, Changes::All)
    }

    #[inline]
    fn edit(&self, cx: &Context, change: Changes) -> Result<Guard<'_, VecDeque<Value>>> {
        self.changes.require(cx, change)?;
        self.edits.store(self.edits.load(Relaxed).wrapping_add(1), Relaxed);
        Ok(self.lock())
    }

    #[inline]
    pub fn stamp(&self) -> Stamp {
        Stamp { len: self.lock().len(), edits: self.edits.load(Relaxed) }
    }

    pub fn to_vec(&self) -> Vec<Value> {
        let items = self.lock();
        let mut all = room_for(items.len());
        <[_; 2]>::from(items.as_slices()).into_iter().for_each(|part| all.extend_from_slice(part));
        all
    }

    /// The next element of a loop.
    #[inline(always)]
    pub fn step(&self, cx: &Context, index: usize, start: Stamp) -> Result<Option<Value>> {
        let items = self.lock();
        if items.len() == start.len && self.edits.load(Relaxed) == start.edits {
            return Ok(items.get(index).cloned());
        }
        let (element, is_resized) = (items.get(index).cloned(), items.len() != start.len);
        drop(items);
        self.step_after_change(cx, element, index, start.len, is_resized)
    }

    #[cold]
    fn step_after_change(
        &self,
        cx: &Context,
        element: Option<Value>,
        index: usize,
        len: usize,
        is_resized: bool,
    ) -> Result<Option<Value>> {
        match self.kind {
            _ if index > len || len == 0 => Ok(None),
            BufferKind::ArrayBuffer | BufferKind::ListBuffer => Err(changed_while_read(cx)),
            kind if is_resized && (kind.is_java() || kind == BufferKind::Wrapper) => {
                Err(CONCURRENT_MODIFICATION.throw(cx, Value::NULL))
            }
            _ if index == len => Ok(None),
            _ => element.map(Some).ok_or_else(|| self.out_of_bounds(cx, index as i32)),
        }
    }

    #[inline]
    pub fn push(&self, cx: &Context, element: Value) -> Result<()> {
        let mut items = self.resize(cx)?;
        if items.len() == items.capacity() {
            items.try_reserve(FIRST_ROOM).map_err(|_| out_of_memory(cx))?;
        }
        items.push_back(element);
        Ok(())
    }

    pub fn replace_all(&self, cx: &Context, elements: Vec<Value>) -> Result<()> {
        let change = if elements.len() == self.lock().len() { Changes::Elements } else { Changes::All };
        let positions = 0..elements.len();
        *self.edit(cx, change)? = elements.into();
        sub_lists::replaced(&self.items, positions);
        Ok(())
    }

    pub fn set(&self, cx: &Context, index: i32, element: Value) -> Result<Value> {
        let at = index as usize;
        let old = self.edit(cx, Changes::Elements)?.get_mut(at).map(|slot| std::mem::replace(slot, element));
        old.inspect(|_| sub_lists::replaced(&self.items, at..at + 1)).ok_or_else(|| self.out_of_bounds(cx, index))
    }

    pub fn remove(&self, cx: &Context, index: i32) -> Result<Value> {
        let removed = self.resize(cx)?.remove(index as usize);
        removed.ok_or_else(|| self.out_of_bounds(cx, index))
    }

    /// Replaces `count` elements, which must exist, with others.
    pub fn splice(&self, cx: &Context, index: i32, count: usize, elements: Vec<Value>) -> Result<()> {
        let mut items = self.resize(cx)?;
        let Some(from) = usize::try_from(index).ok().filter(|from| from + count <= items.len()) else {
            drop(items);
            return Err(self.no_room(cx, index, count));
        };
        items.drain(from..from + count);
        // Rotating moves the shorter side, so work at either end is cheap.
        items.rotate_left(from);
        let moved = from + elements.len();
        items.extend(elements);
        items.rotate_right(moved);
        Ok(())
    }

    #[cold]
    fn no_room(&self, cx: &Context, index: i32, count: usize) -> Thrown {
        let (len, end) = (self.lock().len() as i32, index.saturating_add(count as i32));
        match self.kind {
            BufferKind::Java | BufferKind::Wrapper if count == 0 => {
                INDEX.throw(cx, format!("Index: {index}, Size: {len}"))
            }
            BufferKind::JavaStack if count == 0 && index > 0 => ARRAY_INDEX.throw(cx, format!("{index} > {len}")),
            BufferKind::ListBuffer if count > 0 => {
                INDEX.throw(cx, format!("{index} to {end} is out of bounds (min 0, max {})", len - 1))
            }
            kind if count == 0 && kind.is_deque() => super::out_of_bounds(cx, index, len as usize + 1),
            kind if index >= 0 && (count > 0 || kind == BufferKind::ArrayBuffer) => self.out_of_bounds(cx, end - 1),
            _ => self.out_of_bounds(cx, index),
        }
    }

    pub fn out_of_bounds(&self, cx: &Context, index: i32) -> Thrown {
        let len = self.lock().len();
        match self.kind {
            BufferKind::Java | BufferKind::Wrapper => {
                // One of a fixed length lets its array complain.
                let class = if self.changes == Changes::Elements { &ARRAY_INDEX } else { &INDEX };
                class.throw(cx, format!("Index {index} out of bounds for length {len}"))
            }
            BufferKind::LinkedList => INDEX.throw(cx, format!("Index: {index}, Size: {len}")),
            BufferKind::JavaStack => ARRAY_INDEX.throw(cx, format!("Array index out of range: {index}")),
            _ => super::out_of_bounds(cx, index, len),
        }
    }

    fn name(&self) -> &'static str {
        match self.kind {
            BufferKind::Java => "java.util.ArrayList",
            BufferKind::LinkedList => "java.util.LinkedList",
            BufferKind::JavaStack => "java.util.Stack",
            BufferKind::JavaDeque => "java.util.ArrayDeque",
            BufferKind::ArrayBuffer => "scala.collection.mutable.ArrayBuffer",
            BufferKind::ListBuffer => "scala.collection.mutable.ListBuffer",
            BufferKind::ArrayDeque => "scala.collection.mutable.ArrayDeque",
            BufferKind::Queue => "scala.collection.mutable.Queue",
            BufferKind::Stack => "scala.collection.mutable.Stack",
            BufferKind::Wrapper => "scala.collection.mutable.Buffer",
        }
    }
}

impl Container for Buffer {
    fn all(&self, test: &mut dyn FnMut(&Value) -> bool) -> bool {
        self.lock().iter().all(|element| element.identity().is_none() || test(element))
    }

    fn prefetch(&self, depth: Depth) {
        match depth {
            Depth::First => prefetch_start(&*self.items),
            Depth::Second => self.items.try_lock().iter().for_each(|items| prefetch_start(items.as_slices().0)),
        }
    }

    fn as_mutable(&self) -> Option<&dyn MutableContainer> {
        Some(self)
    }
}

impl MutableContainer for Buffer {
    fn is_aliased(&self) -> bool {
        Arc::strong_count(&self.items) > 1
    }

    fn separate(&self) -> Value {
        self.kind.allowing(self.changes, self.to_vec())
    }

    fn content(&self) -> Option<usize> {
        Some(Arc::as_ptr(&self.items) as usize)
    }

    fn joined_to(&self, other: &Value) -> Option<Value> {
        let items = other.as_native().map(Buffer::items).or_else(|| other.as_array()?.items())?;
        Some(self.kind.sharing(self.changes, items.clone()).into())
    }
}

impl Native for Buffer {
    fn class_name(&self) -> &str {
        self.name()
    }

    fn show(&self, cx: &mut Context) -> Result<Option<String>> {
        let start = format!("{}(", self.name().rsplit('.').next().unwrap_or_default());
        let frame = if self.kind.is_java() { ["[", ", ", "]"] } else { [&start, ", ", ")"] };
        contract::show(cx, self.to_vec(), frame).map(Some)
    }

    fn equals(&self, cx: &mut Context, other: &Value) -> Result<bool> {
        if known_len(other).is_some_and(|len| len != self.lock().len()) {
            return Ok(false);
        }
        let elements = self.to_vec();
        if !self.kind.is_java() {
            return contract::equals_seq(cx, elements.len(), elements.iter(), other);
        }
        let Some(other) =
            other.as_native().filter(|other: &&Buffer| self.kind.is_java_list() && other.kind.is_java_list())
        else {
            return Ok(false);
        };
        for (ours, theirs) in elements.iter().zip(other.to_vec()) {
            if !ours.java_equals(cx, &theirs)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn hash(&self, cx: &mut Context) -> Result<Option<i32>> {
        let elements = self.to_vec();
        if !self.kind.is_java() {
            return contract::seq_hash(cx, elements.iter()).map(Some);
        }
        self.kind.is_java_list().then(|| java_hash(cx, &elements)).transpose()
    }

    fn iterate(&self, _: &mut Context, this: &Value) -> Result<Option<Box<dyn Pull>>> {
        let (start, mut index) = (self.stamp(), 0);
        Ok(Some(pull_with(this.clone(), move |cx, this| {
            index += 1;
            this.get::<&Buffer>(cx)?.step(cx, index - 1, start)
        })))
    }

    fn invoke(&self, cx: &mut Context, this: &Value, name: &str, args: &[Value]) -> Result<Option<Value>> {
        contract::invoke_seq(cx, this, name, args)
    }

    fn shipping(&self) -> Shipping {
        if self.changes == Changes::Detached { Shipping::Refused } else { Shipping::Copied }
    }

    fn as_container(&self) -> Option<&dyn Container> {
        (self.changes != Changes::Detached).then_some(self)
    }

    fn trace(&self, graph: &mut Graph) {
        self.items.trace(graph);
    }

    fn structure(&self) -> Option<Structure> {
        let rebuild = |cx: &mut Context, like: &Value, parts| {
            like.get(cx).map(|like: &Buffer| like.kind.allowing(like.changes, parts))
        };
        Some(Structure { parts: self.to_vec(), mutable: true, rebuild })
    }
}

#[cold]
pub fn changed_while_read(cx: &Context) -> Thrown {
    CONCURRENT_MODIFICATION.throw(cx, "mutation occurred during iteration")
}

/// The hash of a Java list, and `Arrays.hashCode`.
pub fn java_hash(cx: &mut Context, elements: &[Value]) -> Result<i32> {
    elements.iter().try_fold(1_i32, |hash, element| Ok(hash.wrapping_mul(31).wrapping_add(element.hash_code(cx)?)))
}
