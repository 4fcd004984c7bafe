//! The side pane: a snapshot of plain data, and how it is drawn at any size.

mod layout;
mod lineage;
mod sections;
mod snapshot;

pub use self::layout::{fitted, whole};
pub use self::lineage::{counts, keeping};
pub use self::sections::progress;
pub use self::snapshot::*;
