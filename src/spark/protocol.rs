//! What sprk and its driver say to each other, a line of JSON at a time. The other end is `driver/Channel.scala`.

use serde::{Deserialize, Serialize};

pub const REPLY: &str = "@reply ";
pub const EVENT: &str = "@event ";

#[derive(Serialize)]
#[serde(tag = "do")]
pub enum Request<'a> {
    /// Compile the code whole, and run it.
    Script(Code<'a>),
    /// Interpret it statement by statement. What it defines stays defined.
    Statements(Code<'a>),
    Type {
        text: &'a str,
    },
    /// Start the context and the interpreter. It has no ending.
    Warm,
    /// Go on after a [`Reply::Command`].
    Resume,
    Cancel,
}

#[derive(Serialize)]
pub struct Code<'a> {
    pub name: &'a str,
    pub text: &'a str,
    /// Call its `main` with these, unless it does so itself.
    pub arguments: Option<&'a [String]>,
    /// It needs a checkpoint folder, and sets none.
    pub checkpoints: bool,
    /// In `val rows = rows.map(f)`, the right side means the earlier `rows`.
    pub rebinds: bool,
}

#[derive(Deserialize)]
pub enum Reply {
    Out(String),
    Err(String),
    /// An interpreted statement has run. Its place is in bytes.
    Finished {
        start: u32,
        end: u32,
        echo: String,
    },
    /// A script has come to the command of this number, and waits.
    Command(usize),
    Ended(Ending),
    /// Spark could not start, for this reason.
    Unstarted(String),
    /// The JVM is ending in good order.
    Exiting(()),
}

#[derive(Deserialize)]
pub enum Ending {
    Done,
    Interrupted,
    Rejected(Vec<Fault>),
    /// The causes come outermost first, and the lines where they were thrown innermost first.
    Failed {
        causes: Vec<String>,
        lines: Vec<usize>,
    },
}

/// The line and the column count from 1, and are 0 where they are unknown.
#[derive(Deserialize)]
pub struct Fault {
    pub line: usize,
    pub column: usize,
    pub message: String,
}
