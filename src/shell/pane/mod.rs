//! The side pane: a snapshot of plain data, and how it is drawn at any size.

mod layout;
mod lineage;
mod sections;
mod snapshot;

pub use self::layout::{fitted, whole};
pub use self::sections::{progress, size};
pub use self::snapshot::*;
