//! The full-screen host: the shell in the left column, the pane in the right.
//!
//! A line editor draws across the whole of its terminal, so it cannot share one with a pane. The host therefore starts
//! the shell again as a child, on a pseudo-terminal as wide as the left column, and draws what the child writes there.
//! It knows nothing of Spark, and it outlives any crash of the child to put the terminal back.

mod child;
mod console;
mod keys;
mod output;
mod terminal;
mod transcript;
mod view;

use std::io::{self, BufWriter};
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use crossterm::event::{self, Event};
use nix::sys::signal::Signal;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

use self::child::Child;
use self::terminal::Terminal;
use self::view::{Request, View};
use super::pane::Snapshot;

/// The least time between two frames while the child is printing.
const FRAME: Duration = Duration::from_millis(25);

/// How long a child that was told to end may take over it.
const GRACE: Duration = Duration::from_secs(1);

enum Message {
    Input(Event),
    Output(Vec<u8>),
    Snapshot(Box<Snapshot>),
    Signal(i32),
    ChildEnded,
}

pub struct Host {
    view: View,
    child: Child,
    sender: SyncSender<Message>,
    messages: Receiver<Message>,
}

impl Host {
    /// Starts the child, and leaves the terminal as it is.
    pub fn start() -> io::Result<Host> {
        // The bound makes a child that prints faster than the host can read wait for it.
        let (sender, messages) = mpsc::sync_channel(16);
        let mut view = View::new(crossterm::terminal::size()?);
        let child = Child::spawn(view.console_size(), &sender)?;
        view.console.expect_marks(child.mark_prefix());
        Ok(Host { view, child, sender, messages })
    }

    /// Runs the shell beside the pane until it ends, and gives its exit status.
    pub fn run(self) -> io::Result<u8> {
        let Host { mut view, mut child, sender, messages } = self;
        let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
        let mut terminal = Terminal::enter()?;

        forward(&sender, std::iter::from_fn(move || signals.forever().next().map(Message::Signal)));
        let input = std::iter::from_fn(|| event::read().ok().map(Message::Input));
        forward(&sender, input.chain([Message::Signal(SIGHUP)]));

        let ended = panic::catch_unwind(AssertUnwindSafe(|| serve(&mut view, &mut child, &mut terminal, &messages)));
        drop(terminal);
        if !matches!(ended, Ok(Ok(None))) {
            hang_up(&child, &messages);
        }
        let printed = view.console.print(&mut BufWriter::new(io::stdout()));
        match ended.unwrap_or_else(|cause| panic::resume_unwind(cause))? {
            Some(signal) => Ok(128 + signal as u8),
            None => printed.and_then(|()| child.wait()),
        }
    }
}

/// Hands each item to the main loop, from a thread of its own.
fn forward(sender: &SyncSender<Message>, mut items: impl Iterator<Item = Message> + Send + 'static) {
    let sender = sender.clone();
    thread::spawn(move || items.try_for_each(|item| sender.send(item)));
}

/// The main loop. Gives the signal that ended it, if the child did not.
fn serve(
    view: &mut View,
    child: &mut Child,
    terminal: &mut Terminal,
    messages: &Receiver<Message>,
) -> io::Result<Option<i32>> {
    let mut drawn = Instant::now();
    let mut dirty = false;
    // Keys wait here while an entry runs, so that Ctrl-C can pass them and drop them.
    let mut typed = Vec::new();
    loop {
        let patience = match (dirty, view.console.is_editing()) {
            (false, _) => Duration::MAX,
            (true, true) => Duration::ZERO,
            (true, false) => FRAME.saturating_sub(drawn.elapsed()),
        };
        let message = messages.recv_timeout(patience);
        let idle = message.is_err();
        match message {
            Ok(Message::Output(bytes)) => view.console.feed(&bytes),
            Ok(Message::Snapshot(snapshot)) => view.snapshot = *snapshot,
            Ok(Message::Input(event)) => {
                match view.handle(event) {
                    Some(Request::Type(bytes)) => typed.extend(bytes),
                    Some(Request::Interrupt) => {
                        typed.clear();
                        child.signal(Signal::SIGINT);
                    }
                    Some(Request::Suspend) => terminal.suspend()?,
                    Some(Request::Copy(text)) => terminal.copy(&text)?,
                    None => {}
                }
                terminal.capture_mouse(view.wants_mouse())?;
                child.resize(view.console_size())?;
            }
            Ok(Message::Signal(SIGINT)) => child.signal(Signal::SIGINT),
            Ok(Message::Signal(signal)) => return Ok(Some(signal)),
            Ok(Message::ChildEnded) | Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) => {}
        }
        if view.console.is_editing() && !typed.is_empty() {
            child.type_in(std::mem::take(&mut typed));
        }
        dirty = !idle && drawn.elapsed() < FRAME;
        if !dirty {
            terminal.draw(|frame| view.draw(frame))?;
            drawn = Instant::now();
        }
    }
}

/// Ends the child, leaving it time to remove its temporary files.
fn hang_up(child: &Child, messages: &Receiver<Message>) {
    child.signal(Signal::SIGHUP);
    let deadline = Instant::now() + GRACE;
    while let Some(left) = deadline.checked_duration_since(Instant::now()) {
        if let Ok(Message::ChildEnded) = messages.recv_timeout(left) {
            return;
        }
    }
    child.signal(Signal::SIGKILL);
}
