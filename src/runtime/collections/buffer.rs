//! The mutable sequences, Scala's and Java's: one ring buffer under several names.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{contract, out_of_memory, room_for};
use crate::runtime::exception::{ARRAY_INDEX, Exception, INDEX, REFUSAL, RUNTIME, UNSUPPORTED};
use crate::runtime::lock::{Guard, Lock};
use crate::runtime::prefetch::{Depth, prefetch_start};
use crate::runtime::{Container, Context, MutableContainer, Native, Pull, Result, Structure, Thrown, Value, pull_fn};

pub static CONCURRENT_MODIFICATION: Exception = Exception::new("java.util.ConcurrentModificationException", &RUNTIME);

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
    /// None, because it is a copy where Java has a view, and they would not reach the original.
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
        let lack = "sprk does not support changing a collection through `subList` or `entrySet`; real Spark does";
        if self == Changes::Detached { REFUSAL.throw(cx, lack) } else { UNSUPPORTED.throw(cx, Value::NULL) }
    }
}

pub struct Buffer {
    pub kind: BufferKind,
    pub changes: Changes,
    /// Shared with the buffers that `asScala` and `asJava` give.
    items: Arc<Lock<VecDeque<Value>>>,
}

impl BufferKind {
    pub fn of(self, elements: Vec<Value>) -> Value {
        self.allowing(Changes::All, elements)
    }

    pub fn allowing(self, changes: Changes, elements: Vec<Value>) -> Value {
        Buffer { kind: self, changes, items: Arc::new(Lock::new(elements.into())) }.into()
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

    /// The same elements, changing together, under another name.
    pub fn seen_as(&self, kind: BufferKind) -> Buffer {
        Buffer { kind, changes: self.changes, items: self.items.clone() }
    }

    pub fn read_only(&self) -> Buffer {
        Buffer { changes: Changes::None, ..self.seen_as(self.kind) }
    }

    /// As [`Buffer::lock`], to add or remove elements.
    #[inline]
    pub fn resize(&self, cx: &Context) -> Result<Guard<'_, VecDeque<Value>>> {
        self.changes.require(cx, Changes::All).map(|()| self.lock())
    }

    pub fn to_vec(&self) -> Vec<Value> {
        let items = self.lock();
        let mut all = room_for(items.len());
        <[_; 2]>::from(items.as_slices()).into_iter().for_each(|part| all.extend_from_slice(part));
        all
    }

    /// The next element of a loop that started when there were `len`.
    #[inline(always)]
    pub fn step(&self, cx: &Context, index: usize, len: usize) -> Result<Option<Value>> {
        let items = self.lock();
        match self.kind {
            _ if items.len() == len || index > len => {}
            BufferKind::ArrayBuffer | BufferKind::ListBuffer => {
                return Err(CONCURRENT_MODIFICATION.throw(cx, "mutation occurred during iteration"));
            }
            kind if kind.is_java() || kind == BufferKind::Wrapper => {
                return Err(CONCURRENT_MODIFICATION.throw(cx, Value::NULL));
            }
            _ => {}
        }
        Ok(items.get(index).filter(|_| index < len).cloned())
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
        let mut items = self.lock();
        self.changes.require(cx, if elements.len() == items.len() { Changes::Elements } else { Changes::All })?;
        *items = elements.into();
        Ok(())
    }

    pub fn set(&self, cx: &Context, index: i32, element: Value) -> Result<Value> {
        self.changes.require(cx, Changes::Elements)?;
        let old = self.lock().get_mut(index as usize).map(|slot| std::mem::replace(slot, element));
        old.ok_or_else(|| self.out_of_bounds(cx, index))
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
            return Err(self.out_of_bounds(cx, if index < 0 { index } else { index.saturating_add(count as i32 - 1) }));
        };
        items.drain(from..from + count);
        // Rotating moves the shorter side, so work at either end is cheap.
        items.rotate_left(from);
        let moved = from + elements.len();
        items.extend(elements);
        items.rotate_right(moved);
        Ok(())
    }

    pub fn out_of_bounds(&self, cx: &Context, index: i32) -> Thrown {
        let len = self.lock().len();
        match self.kind {
            BufferKind::Java | BufferKind::Wrapper => {
                INDEX.throw(cx, format!("Index {index} out of bounds for length {len}"))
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
        self.kind.of(self.to_vec())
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
        let elements = self.to_vec();
        if !self.kind.is_java() {
            return contract::equals_seq(cx, elements.len(), elements.iter(), other);
        }
        let is_java =
            self.kind.is_java_list() && other.as_native().is_some_and(|other: &Buffer| other.kind.is_java_list());
        Ok(is_java && contract::same_elements(cx, elements.iter(), other)?)
    }

    fn hash(&self, cx: &mut Context) -> Result<Option<i32>> {
        let elements = self.to_vec();
        if !self.kind.is_java() {
            return contract::seq_hash(cx, elements.iter()).map(Some);
        }
        self.kind.is_java_list().then(|| java_hash(cx, &elements)).transpose()
    }

    fn iterate(&self, _: &mut Context, _: &Value) -> Result<Option<Box<dyn Pull>>> {
        let (buffer, len, mut index) = (self.seen_as(self.kind), self.lock().len(), 0);
        Ok(Some(pull_fn(move |cx| {
            index += 1;
            buffer.step(cx, index - 1, len)
        })))
    }

    fn invoke(&self, cx: &mut Context, this: &Value, name: &str, args: &[Value]) -> Result<Option<Value>> {
        contract::invoke_seq(cx, this, name, args)
    }

    fn as_container(&self) -> Option<&dyn Container> {
        Some(self)
    }

    fn for_each_held(&self, visit: &mut dyn FnMut(&Value)) {
        if let (1, Some(items)) = (Arc::strong_count(&self.items), self.items.try_lock()) {
            items.iter().for_each(visit);
        }
    }

    fn structure(&self) -> Option<Structure> {
        let rebuild = |cx: &mut Context, like: &Value, parts| {
            like.get(cx).map(|like: &Buffer| like.kind.allowing(like.changes, parts))
        };
        Some(Structure { parts: self.to_vec(), mutable: true, rebuild })
    }
}

/// The hash of a Java list, and `Arrays.hashCode`.
pub fn java_hash(cx: &mut Context, elements: &[Value]) -> Result<i32> {
    elements.iter().try_fold(1_i32, |hash, element| Ok(hash.wrapping_mul(31).wrapping_add(element.hash_code(cx)?)))
}
