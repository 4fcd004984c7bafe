//! The shell as a child process on a pseudo-terminal.

use std::env;
use std::fs;
use std::io::{self, Read, Write};
use std::os::unix::net::UnixListener;
use std::sync::mpsc::{self, Sender, SyncSender};
use std::thread;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use portable_pty::{CommandBuilder, MasterPty, PtySize, native_pty_system};
use ratatui::layout::Size;
use tempfile::TempDir;

use super::{Message, forward};
use crate::folders;
use crate::shell::link;

pub struct Child {
    process: Box<dyn portable_pty::Child + Send + Sync>,
    terminal: Box<dyn MasterPty + Send>,
    keys: Sender<Vec<u8>>,
    size: Size,
    mark_prefix: String,
    /// Holds the socket, where only its owner can reach it.
    _directory: TempDir,
}

impl Child {
    /// Starts this program again with the same arguments. What it writes arrives through `sender`.
    pub fn spawn(size: Size, sender: &SyncSender<Message>) -> io::Result<Child> {
        let directory = folders::private()?;
        let socket = directory.path().join("pane");
        let listener = UnixListener::bind(&socket)?;

        let mut command = CommandBuilder::new(env::current_exe()?);
        command.args(env::args_os().skip(1));
        command.args(["--hosted".as_ref(), socket.as_os_str()]);
        command.cwd(env::current_dir()?);
        // The line editor would measure text by that terminal's rules, but it draws on the host's.
        command.env_remove("TERM_PROGRAM");

        let pair = native_pty_system().openpty(pty_size(size)).map_err(io::Error::other)?;
        let process = pair.slave.spawn_command(command).map_err(io::Error::other)?;
        // Reading ends only when every copy of the other side is closed.
        drop(pair.slave);

        let mut reader = pair.master.try_clone_reader().map_err(io::Error::other)?;
        let output = std::iter::from_fn(move || {
            let mut chunk = [0; 8192];
            let length = reader.read(&mut chunk).ok().filter(|&length| length > 0)?;
            Some(Message::Output(chunk[..length].to_vec()))
        });
        forward(sender, output.chain([Message::ChildEnded]));
        // The socket's name is needed only once, and a host that is killed later then leaves nothing behind.
        let folder = directory.path().to_owned();
        let accept = move || listener.accept().inspect(|_| drop(fs::remove_dir_all(folder)));
        let connection = std::iter::once_with(accept).flatten();
        let snapshots = connection.flat_map(|(socket, _)| link::snapshots(socket));
        forward(sender, snapshots.map(|snapshot| Message::Snapshot(Box::new(snapshot))));

        // A long paste blocks its writer until the child has read it, and the host must go on reading meanwhile.
        let mut writer = pair.master.take_writer().map_err(io::Error::other)?;
        let (keys, typed) = mpsc::channel::<Vec<u8>>();
        thread::spawn(move || typed.iter().try_for_each(|bytes| writer.write_all(&bytes)));

        let mark_prefix = link::mark_prefix(&socket);
        Ok(Child { process, terminal: pair.master, keys, size, mark_prefix, _directory: directory })
    }

    pub fn mark_prefix(&self) -> &str {
        &self.mark_prefix
    }

    /// Like `signal`, this does nothing to a child that has just ended: the main loop is about to hear of that.
    pub fn type_in(&self, bytes: Vec<u8>) {
        self.keys.send(bytes).ok();
    }

    pub fn signal(&self, signal: Signal) {
        if let Some(id) = self.process.process_id() {
            kill(Pid::from_raw(id as i32), signal).ok();
        }
    }

    pub fn resize(&mut self, size: Size) -> io::Result<()> {
        if std::mem::replace(&mut self.size, size) == size {
            return Ok(());
        }
        self.terminal.resize(pty_size(size)).map_err(io::Error::other)
    }

    pub fn wait(&mut self) -> io::Result<u8> {
        let status = self.process.wait()?;
        match status.signal() {
            Some(signal) => Err(io::Error::other(format!("the shell was ended by a signal: {signal}"))),
            None => Ok(status.exit_code() as u8),
        }
    }
}

fn pty_size(size: Size) -> PtySize {
    PtySize { rows: size.height, cols: size.width, ..PtySize::default() }
}
