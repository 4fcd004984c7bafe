//! Scala's and Java's collections. The immutable ones are read without a lock, and the hashed ones are walked in the
//! order that they have on the JVM.

mod bits;
mod buffer;
mod builder;
mod chains;
mod contract;
mod decimal_range;
mod family;
mod gathering;
mod heap;
mod index;
mod java_entry;
mod keyed;
mod keyed_native;
mod keyed_order;
mod lazy_list;
mod mutable_sorted;
mod parts;
mod range;
mod read;
mod sequence;
mod sort;
mod sorted;
pub mod stages;
pub(super) mod sub_lists;
mod tree;
mod trie;
mod value_set;
mod view;
mod walk;
mod wrapped_array;
mod wrapped_queue;

pub use buffer::{Buffer, BufferKind, Changes, Stamp, changed_while_read, java_hash};
pub use builder::Builder;
pub use decimal_range::DecimalRange;
pub use family::{Family, filtered, fitted, rebuild, rebuild_general, with_default_of};
pub use gathering::Gathering;
pub use heap::Heap;
pub use java_entry::JavaEntry;
pub use keyed::{Entry, Face, Keyed, Layout, Role};
pub use keyed_native::{Blueprint, LiveValues, key_not_found};
pub use lazy_list::LazyList;
pub use mutable_sorted::Bound;
pub use parts::{End, drop_right, head, init, is_empty, last, slice, tail, take_right};
pub use range::Range;
pub use read::*;
pub use sequence::{SeqKind, Sequence};
pub use sort::{permuted, quick_sort, sort, sorted_by, sorted_by_keys, sorted_indices, sorted_with};
pub use view::{LazyView, Stage, Step, value_for};
pub use wrapped_array::{WrappedArray, unwrapped};
pub use wrapped_queue::WrappedQueue;

use super::{Context, Result, RustFn, Value, text};

/// Gathers repeated arguments into the `Seq` that their method sees.
pub const VARARGS: RustFn =
    RustFn::new(|_, elements| Ok(if elements.is_empty() { list(Vec::new()) } else { array_seq(copy_of(elements)) }));

/// Also what `Seq(…)` and `Iterable(…)` make.
pub fn list(elements: Vec<Value>) -> Value {
    SeqKind::List.of(elements)
}

pub fn vector(elements: Vec<Value>) -> Value {
    SeqKind::Vector.of(elements)
}

pub fn array_seq(elements: Vec<Value>) -> Value {
    SeqKind::ArraySeq.of(elements)
}

/// The values of one key after `groupByKey` or `cogroup`.
pub fn compact_buffer(elements: Vec<Value>) -> Value {
    SeqKind::CompactBuffer.of(elements)
}

pub fn wrapped_string(string: &str) -> Value {
    SeqKind::WrappedString.of(text::units(string).map(Value::from).collect())
}

pub fn array_buffer(elements: Vec<Value>) -> Value {
    BufferKind::ArrayBuffer.of(elements)
}

pub fn java_list(changes: Changes, elements: Vec<Value>) -> Value {
    BufferKind::Java.allowing(changes, elements)
}

/// An immutable `Map` of these pairs.
pub fn map(cx: &mut Context, pairs: Vec<Value>) -> Result<Value> {
    Family::Map(Layout::Plain).build(cx, pairs)
}
