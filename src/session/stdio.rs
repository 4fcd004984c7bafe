//! The process's own standard output and standard error as a console.

use std::io::{self, ErrorKind, Write};

use crate::runtime::{Console, Result, Stream, Thrown};

pub struct Stdio;

impl Console for Stdio {
    fn write(&self, stream: Stream, text: &str) -> Result<()> {
        let written = match stream {
            Stream::Out => send(io::stdout().lock(), text),
            Stream::Err => send(io::stderr().lock(), text),
        };
        written.map_err(|error| {
            // The reader has seen enough, as `head` does.
            if error.kind() == ErrorKind::BrokenPipe {
                return Thrown::Exit(0);
            }
            send(io::stderr().lock(), &format!("error: cannot write the output: {error}\n")).ok();
            Thrown::Exit(1)
        })
    }
}

fn send(mut stream: impl Write, text: &str) -> io::Result<()> {
    stream.write_all(text.as_bytes())?;
    stream.flush()
}
