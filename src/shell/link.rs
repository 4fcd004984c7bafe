//! How the shell speaks to the host that draws it: marks among its output, and pane snapshots over a socket.

use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;

use nix::sys::termios::{InputFlags, LocalFlags, SetArg, tcgetattr, tcsetattr};

use super::pane::Snapshot;

/// What the bytes after a mark are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    /// The line editor's drawing.
    Editing = b'A' as isize,
    /// What an entry prints.
    Output = b'C' as isize,
}

/// The text that opens each mark; one byte that names the mark follows it.
/// It holds the random name of the socket's directory, so printed data cannot imitate it.
pub fn mark_prefix(socket: &Path) -> String {
    let nonce = socket.parent().and_then(Path::file_name).unwrap_or_default();
    format!("\x1b]{};", nonce.display())
}

/// The snapshots that arrive at the host's end, until the shell is gone.
pub fn snapshots(socket: UnixStream) -> impl Iterator<Item = Snapshot> {
    BufReader::new(socket).lines().map_while(|line| serde_json::from_str(&line.ok()?).ok())
}

/// The shell's end.
pub struct Link {
    socket: UnixStream,
    mark_prefix: String,
}

impl Link {
    pub fn connect(socket: &Path) -> io::Result<Link> {
        // Keys typed ahead must not echo into a job's output, and Ctrl-C must not discard that output.
        let mut modes = tcgetattr(io::stdin())?;
        modes.local_flags.insert(LocalFlags::NOFLSH);
        modes.local_flags.remove(LocalFlags::ECHO | LocalFlags::ICANON);
        modes.input_flags.remove(InputFlags::ICRNL | InputFlags::IXON);
        tcsetattr(io::stdin(), SetArg::TCSANOW, &modes)?;
        Ok(Link { socket: UnixStream::connect(socket)?, mark_prefix: mark_prefix(socket) })
    }

    pub fn mark(&self, mark: Mark) -> io::Result<()> {
        let mut out = io::stdout().lock();
        write!(out, "{}{}", self.mark_prefix, char::from(mark as u8))?;
        out.flush()
    }

    pub fn send(&self, snapshot: &Snapshot) -> io::Result<()> {
        let mut line = serde_json::to_vec(snapshot)?;
        line.push(b'\n');
        (&self.socket).write_all(&line)
    }
}
