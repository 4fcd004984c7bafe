//! The process's own standard output and standard error as a console.

use std::io::{self, ErrorKind, Write};
use std::sync::OnceLock;

use crate::runtime::{Console, Result, Stream, Thrown};

static LOSS: OnceLock<u8> = OnceLock::new();

pub struct Stdio;

impl Stdio {
    /// The status to end with, once a stream has refused some text.
    pub fn loss() -> Option<u8> {
        LOSS.get().copied()
    }
}

impl Console for Stdio {
    fn write(&self, stream: Stream, text: &str) -> Result<()> {
        let written = match stream {
            Stream::Out => send(io::stdout().lock(), text),
            Stream::Err => send(io::stderr().lock(), text),
        };
        written.map_err(|error| Thrown::Exit((*LOSS.get_or_init(|| explain(&error))).into()))
    }
}

fn explain(error: &io::Error) -> u8 {
    // The reader has seen enough, as `head` does.
    if error.kind() == ErrorKind::BrokenPipe {
        return 0;
    }
    send(io::stderr().lock(), &format!("error: cannot write the output: {error}\n")).ok();
    1
}

fn send(mut stream: impl Write, text: &str) -> io::Result<()> {
    stream.write_all(text.as_bytes())?;
    stream.flush()
}
