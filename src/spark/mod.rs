//! Real Spark: handing code to it, and reading its events.
//!
//! ```text
//! an event log, or the driver's listener → records → Story → adders → Narrator → events → ledger
//! ```

mod adders;
mod inspect;
mod log;
mod narrator;
mod story;

pub use self::inspect::Inspection;
