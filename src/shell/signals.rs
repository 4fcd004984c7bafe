//! Ctrl-C stops the running entry; a signal to end leaves no temporary files and no changed terminal.

use std::io::{self, IsTerminal, Write};
use std::thread;

use nix::sys::termios::{SetArg, tcgetattr, tcsetattr};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

/// Calls `interrupt` at each Ctrl-C, and `clean_up` before a signal ends the process.
pub fn watch(interrupt: impl Fn() + Send + 'static, clean_up: impl Fn() + Send + 'static) -> io::Result<()> {
    let mut signals = Signals::new([SIGHUP, SIGINT, SIGTERM])?;
    let modes = tcgetattr(io::stdin()).ok();
    thread::spawn(move || {
        for signal in &mut signals {
            if signal == SIGINT {
                interrupt();
                continue;
            }
            clean_up();
            // Only the line editor changes the modes. Failures mean that the terminal is gone.
            if let Some(modes) = modes.as_ref().filter(|&modes| tcgetattr(io::stdin()).is_ok_and(|now| now != *modes)) {
                tcsetattr(io::stdin(), SetArg::TCSANOW, modes).ok();
                if io::stdout().is_terminal() {
                    io::stdout().write_all(b"\x1b[?2004l\n").ok();
                }
            }
            signal_hook::low_level::emulate_default_handler(signal).ok();
        }
    });
    Ok(())
}
