//! Values, strings, collections and numbers as the JVM has them, and what compiled code needs around it.
//!
//! Everything that is exported is safe to use from any thread, whatever the program does.

mod array;
pub mod big;
mod class;
pub mod collections;
mod context;
mod convert;
pub mod decimal;
mod equality;
pub mod exception;
pub mod fdlibm;
mod function;
pub(crate) mod heap;
pub(crate) mod instance;
mod iter;
pub mod kernel;
mod lock;
mod memory;
pub mod murmur;
mod native;
pub mod numeric;
pub mod order;
pub mod outcome;
mod parcel;
pub mod partial;
pub mod pipeline;
pub mod random;
pub mod regex;
mod rows;
mod shape;
mod show;
pub mod strings;
pub(crate) mod table;
pub mod text;
pub(crate) mod value;
mod weight;

pub use array::Array;
pub(crate) use class::CONTESTED;
pub use class::{Class, Field, Shipping, intern, tuple_class};
pub use context::{Console, Context, Global, PassSum, PassSums, STACK_SIZE, Shared, Site, Stream};
pub use convert::FromValue;
pub use exception::{MATCH_ERROR, Result, Thrown};
pub use function::{Body, Code, Function, RustFn, Uses};
pub(crate) use function::{Entry, bug, guarded};
pub use heap::live_objects;
pub use instance::Instance;
pub use iter::{Iter, Pull, pull_fn, pull_values};
pub use native::{Native, Structure};
pub use parcel::{Packer, Parcel, Unpacked};
pub use rows::Rows;
pub use shape::{Layout, Shape};
pub use show::CONCAT;
pub use table::Groups;
pub use value::{Kind, Value, View};
pub use weight::weight_of;
