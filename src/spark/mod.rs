//! Real Spark: handing code to it, and reading its events.
//!
//! ```text
//! Input → Application → spark-submit → driver/*.scala
//!                                          ↓ its listener
//!                          an event log → records → Story → Adders → Narrator → events → ledger
//! ```

mod adders;
mod application;
mod compare;
mod home;
mod input;
mod inspect;
mod launch;
mod log;
mod narrator;
mod process;
mod protocol;
mod speller;
mod story;

pub use self::application::{Application, News};
pub use self::compare::{Likeness, Openness};
pub use self::home::Home;
pub use self::input::Input;
pub use self::inspect::Inspection;
pub use self::launch::Launch;
pub use self::process::stop_all;
pub use self::protocol::{Code, Ending, Reply, Request};
pub use self::speller::Speller;
