//! The contract between a [`Pipeline`](super::pipeline::Pipeline) and the code generator, which makes it one loop.

use super::exception::OUT_OF_MEMORY;
use super::table::Table;
use super::value::Raw;
use super::{Class, Context, Kind, Layout, Pull, Result, Rows, Shape, Value};

pub trait Fuser: Send + Sync {
    /// The same plan gives the same kernel, compiled once.
    fn fuse(&self, plan: &Plan) -> Kernel;
}

/// The class of a lambda, whose body is then expanded in the loop; `None` for any other function value.
pub type Callee = Option<&'static Class>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Plan {
    pub source: Source,
    pub steps: Vec<(Operator, Callee)>,
    pub sink: Sink,
    /// Whether to keep [`Context::pass`] up to date.
    pub tracks_passes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Range(Kind),
    Rows(&'static Layout),
    Pull,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Map,
    Filter,
    FlatMap,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sink {
    Discard,
    /// The shape is that of the zero, if there is one.
    Fold(Option<Shape>, Callee),
    Store {
        pairs: bool,
    },
    /// By key. Without `create`, the first value of a key is its combiner.
    Combine {
        create: Option<Callee>,
        merge: Callee,
    },
}

/// Gives `()` or [`Raw::THROWN`].
pub(crate) type KernelEntry = unsafe extern "C" fn(&mut Context, *mut Run) -> Raw;

#[derive(Clone, Copy)]
pub struct Kernel {
    pub(crate) entry: KernelEntry,
    /// Of the rows that it stores or combines.
    pub(crate) output: &'static Layout,
}

/// One call of a kernel. Generated code reads the fields by offset.
#[repr(C)]
pub(crate) struct Run {
    /// A range's first element, or the address of the first row.
    pub start: i64,
    pub step: i64,
    pub len: u64,
    /// The function of each step, then those of the sink.
    pub functions: *const Value,
    /// The pass of each step, then that of the sink.
    pub passes: *const u64,
    /// Records out of the source, then out of each step. The kernel adds to them however it ends.
    pub counts: *mut u64,
    /// A fold's state, or `UNSET` before the first record of a fold without a zero.
    pub state: Value,
    /// The spare capacity of `rows`.
    pub cursor: *mut u64,
    pub limit: *mut u64,
    pub pull: Option<Box<dyn Pull>>,
    pub rows: Rows,
    pub table: Option<Table>,
}

impl Run {
    /// Takes in the rows that the kernel wrote, and makes room for this many more.
    pub fn reserve(&mut self, cx: &Context, rows: usize) -> Result<()> {
        let (width, words) = (self.rows.layout.width, &mut self.rows.words);
        if !self.cursor.is_null() {
            // SAFETY: the kernel moves the cursor only past whole rows that it wrote, within the capacity.
            unsafe { words.set_len(self.cursor.offset_from_unsigned(words.as_ptr())) };
        }
        words
            .try_reserve(rows * width)
            .map_err(|_| OUT_OF_MEMORY.throw(cx, "a partition grew past the memory available"))?;
        self.cursor = words.as_mut_ptr().wrapping_add(words.len());
        self.limit = words.as_mut_ptr().wrapping_add(words.capacity() / width * width);
        Ok(())
    }
}
