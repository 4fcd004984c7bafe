//! Ctrl-C stops the running entry; a signal to end leaves no temporary files and no changed terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::thread;

use nix::sys::termios::{SetArg, Termios, tcgetattr, tcsetattr};
use parking_lot::Mutex;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::engine::Engine;
use crate::session::Session;
use crate::spark;

#[derive(Default)]
pub struct Watch {
    interrupt: Mutex<Arc<AtomicBool>>,
    engine: Mutex<Weak<Engine>>,
    running: AtomicBool,
    attended: AtomicBool,
}

impl Watch {
    pub fn start() -> io::Result<Arc<Watch>> {
        let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
        let modes = tcgetattr(io::stdin()).ok();
        let watch = Arc::new(Watch::default());
        let watcher = watch.clone();
        thread::spawn(move || {
            if let Some(signal) = signals.forever().find(|&signal| !watcher.survives(signal)) {
                watcher.clean_up();
                if let Some(modes) = modes.filter(|_| watcher.is_attended()) {
                    restore(&modes);
                }
                signal_hook::low_level::exit(128 + signal);
            }
        });
        Ok(watch)
    }

    /// Makes this the session that signals act on.
    pub fn guard(&self, session: &Session) {
        self.clean_up();
        *self.interrupt.lock() = session.interrupt();
        *self.engine.lock() = Arc::downgrade(session.engine());
    }

    pub fn set_running(&self, running: bool) {
        self.running.store(running, Ordering::Relaxed);
    }

    /// A person is typing, whom Ctrl-C must never cost the shell.
    pub fn set_attended(&self) {
        self.attended.store(true, Ordering::Relaxed);
    }

    pub fn is_attended(&self) -> bool {
        self.attended.load(Ordering::Relaxed)
    }

    /// Removes the session's temporary files, and stops real Spark.
    fn clean_up(&self) {
        if let Some(engine) = self.engine.lock().upgrade() {
            engine.shut_down();
        }
        spark::stop_all();
    }

    /// At a prompt, Ctrl-C and Ctrl-\ stop whatever code runs, also for the pane or a lesson. Elsewhere Ctrl-C stops the
    /// running input, and ends the process if there is none or it takes no notice.
    fn survives(&self, signal: i32) -> bool {
        // It gives whether the last one is still unanswered.
        let interrupt = || self.interrupt.lock().swap(true, Ordering::Relaxed);
        match signal {
            SIGINT | SIGQUIT if self.is_attended() => {
                interrupt();
                true
            }
            SIGINT => self.running.load(Ordering::Relaxed) && !interrupt(),
            _ => false,
        }
    }
}

/// Undoes what the line editor has set. Failures mean that the terminal is gone.
fn restore(modes: &Termios) {
    if tcgetattr(io::stdin()).is_ok_and(|now| now != *modes) {
        tcsetattr(io::stdin(), SetArg::TCSANOW, modes).ok();
        if io::stdout().is_terminal() {
            io::stdout().write_all(b"\x1b[?2004l\n").ok();
        }
    }
}
