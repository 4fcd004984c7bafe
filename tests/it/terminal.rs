//! Drives the binary through a pseudo-terminal, and reads the screen as a user would.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use tempfile::{TempDir, tempdir};

use crate::binary::SPRK;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(20);

pub const PROJECTOR: (u16, u16) = (80, 24);
pub const WIDE: (u16, u16) = (160, 50);

/// The double count of the README.
pub const DEMO: &str = "val seen = sc.longAccumulator(\"seen\")
val rows = sc.parallelize(1 to 100, 2).repartition(3).map { x => seen.add(1); x }
rows.count()
rows.sum()";

pub const UP: &str = "\x1b[A";
pub const DOWN: &str = "\x1b[B";
pub const RIGHT: &str = "\x1b[C";
pub const LEFT: &str = "\x1b[D";
pub const PAGE_UP: &str = "\x1b[5~";
pub const F2: &str = "\x1bOQ";
pub const F3: &str = "\x1bOR";
pub const CTRL_C: &str = "\x03";
pub const CTRL_D: &str = "\x04";

/// The shell at its first prompt, and the new folder that it runs in.
pub fn shell(size: (u16, u16)) -> (Terminal, TempDir) {
    let home = tempdir().unwrap();
    (Terminal::shell(home.path(), size), home)
}

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    first_modes: String,
    /// How long it waits for something to show.
    pub patience: Duration,
}

impl Terminal {
    /// `home` is the working directory, and holds the history.
    pub fn start(home: &Path, (columns, rows): (u16, u16), arguments: &[&str], variables: &[(&str, &str)]) -> Terminal {
        let pair = native_pty_system().openpty(PtySize { rows, cols: columns, ..PtySize::default() }).unwrap();
        let first_modes = format!("{:?}", pair.master.get_termios());
        let mut command = CommandBuilder::new(SPRK);
        command.args(arguments);
        command.cwd(home);
        command.env("XDG_STATE_HOME", home);
        command.env("TERM", "xterm-256color");
        command.env_remove("NO_COLOR");
        variables.iter().for_each(|(name, value)| command.env(name, value));
        let child = pair.slave.spawn_command(command).unwrap();
        let mut reader = pair.master.try_clone_reader().unwrap();
        let (sender, output) = mpsc::channel();
        thread::spawn(move || {
            let mut chunk = [0; 8192];
            while let Ok(length @ 1..) = reader.read(&mut chunk) {
                sender.send(chunk[..length].to_vec()).ok();
            }
        });
        let parser = vt100::Parser::new(NonZeroU16::new(rows).unwrap(), NonZeroU16::new(columns).unwrap(), 0);
        let keys = pair.master.take_writer().unwrap();
        Terminal { child, master: pair.master, keys, output, parser, first_modes, patience: PATIENCE }
    }

    /// The shell beside the pane, at its first prompt.
    pub fn shell(home: &Path, size: (u16, u16)) -> Terminal {
        let mut terminal = Terminal::start(home, size, &[], &[]);
        terminal.prompts();
        terminal
    }

    /// The cell at which the text first starts, on a row of narrow characters.
    pub fn cell_of(&self, text: &str) -> &vt100::Cell {
        let mut rows = (0..).zip(self.screen().rows(0, u16::MAX));
        let (row, column) = rows.find_map(|(row, line)| Some((row, line.find(text)?))).unwrap();
        self.screen().cell(row, column as u16).unwrap()
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    pub fn press(&mut self, keys: impl AsRef<[u8]>) -> &mut Terminal {
        self.keys.write_all(keys.as_ref()).unwrap();
        self
    }

    /// Types each line and Enter.
    pub fn enter(&mut self, lines: &str) -> &mut Terminal {
        self.press(format!("{}\r", lines.replace('\n', "\r")))
    }

    pub fn paste(&mut self, text: &str) -> &mut Terminal {
        self.press(format!("\x1b[200~{text}\x1b[201~"))
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Terminal {
        self.parser.set_size(NonZeroU16::new(rows).unwrap(), NonZeroU16::new(columns).unwrap());
        self.master.resize(PtySize { rows, cols: columns, ..PtySize::default() }).unwrap();
        self
    }

    pub fn signal(&mut self, signal: Signal) -> &mut Terminal {
        kill(Pid::from_raw(self.child.process_id().unwrap() as i32), signal).unwrap();
        self
    }

    /// The column of the line between the shell and the pane.
    pub fn divider(&self) -> Option<u16> {
        let is_divider =
            |row, column| self.screen().cell(row, column).is_some_and(|cell| matches!(cell.contents(), "│" | "┃"));
        let (rows, columns) = self.screen().size();
        (0..columns.get()).find(|&column| (0..rows.get()).all(|row| is_divider(row, column)))
    }

    /// The shell's column, with single spaces between words.
    pub fn left(&self) -> String {
        self.text(0, self.divider().unwrap_or(u16::MAX))
    }

    /// The pane, with single spaces between words.
    pub fn right(&self) -> String {
        self.divider().map_or(String::new(), |divider| self.text(divider + 1, u16::MAX / 2))
    }

    fn text(&self, start: u16, width: u16) -> String {
        let rows = self.screen().rows(start, width).map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "));
        rows.collect::<Vec<_>>().join("\n").trim_end().to_owned()
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn(&Terminal) -> bool) -> &mut Terminal {
        let deadline = Instant::now() + self.patience;
        while !holds(self) {
            match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(bytes) => self.parser.process(&bytes),
                Err(_) => panic!("never saw {what}:\n{}", self.screen().contents()),
            }
        }
        self
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Terminal {
        self.until(text, |terminal| terminal.left().contains(text))
    }

    #[track_caller]
    pub fn pane_shows(&mut self, text: &str) -> &mut Terminal {
        self.until(text, |terminal| terminal.right().contains(text))
    }

    #[track_caller]
    pub fn prompts(&mut self) -> &mut Terminal {
        self.until("an empty prompt", |terminal| terminal.left().ends_with("sprk>"))
    }

    /// Waits for the end, checks that the terminal is as it was found, and gives the exit status.
    #[track_caller]
    pub fn ends(&mut self) -> u32 {
        while let Ok(bytes) = self.output.recv_timeout(self.patience) {
            self.parser.process(&bytes);
        }
        let screen = self.screen();
        assert!(
            !screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste(),
            "{}",
            screen.contents()
        );
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!(format!("{:?}", self.master.get_termios()), self.first_modes);
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            self.child.kill().ok();
            self.child.wait().ok();
        }
    }
}
