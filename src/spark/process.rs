//! A JVM that sprk has started. It never outlives sprk, nor do the processes that it starts, nor its files.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;
use parking_lot::Mutex;
use tempfile::TempDir;

/// How long Spark is given to let go of its executors.
const GRACE: Duration = Duration::from_secs(15);
pub const POLL: Duration = Duration::from_millis(25);

/// A program that prints faster than sprk can is held back.
const LINES_AHEAD: usize = 1024;
const LOG_KEPT: usize = 200;

static STARTED: Mutex<Vec<Weak<Running>>> = Mutex::new(Vec::new());

pub struct Process {
    running: Arc<Running>,
    /// It is written on a thread of its own, because a JVM reads nothing while it starts.
    input: Option<Sender<String>>,
    /// The lines of both its streams.
    pub output: Receiver<String>,
    log: VecDeque<String>,
}

/// `None` once it has been stopped.
struct Running(Mutex<Option<(Child, TempDir)>>);

/// Stops every process that is still running. A signal's handler calls it.
pub fn stop_all() {
    STARTED.lock().drain(..).filter_map(|running| running.upgrade()).for_each(|running| running.stop());
}

impl Process {
    /// `scratch` is removed when the process has been stopped.
    pub fn start(mut command: Command, scratch: TempDir) -> io::Result<Process> {
        // In a group of its own, it is spared the terminal's Ctrl-C, and can be ended with all that it has started.
        command.process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut started = STARTED.lock();
        let mut child = command.spawn()?;
        let (lines, output) = mpsc::sync_channel(LINES_AHEAD);
        let streams: [Option<Box<dyn Read + Send>>; 2] =
            [child.stdout.take().map(|it| Box::new(it) as _), child.stderr.take().map(|it| Box::new(it) as _)];
        for (stream, lines) in streams.into_iter().flatten().zip([lines.clone(), lines]) {
            let read = BufReader::new(stream).split(b'\n').map_while(Result::ok).filter(|line| !line.is_empty());
            thread::spawn(move || {
                read.map(|line| String::from_utf8_lossy(&line).into()).try_for_each(|it| lines.send(it))
            });
        }
        let (input, requests) = mpsc::channel::<String>();
        if let Some(mut stdin) = child.stdin.take() {
            thread::spawn(move || requests.iter().try_for_each(|line| stdin.write_all((line + "\n").as_bytes())));
        }
        let running = Arc::new(Running(Mutex::new(Some((child, scratch)))));
        started.push(Arc::downgrade(&running));
        Ok(Process { running, input: Some(input), output, log: VecDeque::new() })
    }

    /// A process that has ended takes no input, which is found out from its output.
    pub fn send(&self, line: String) {
        self.input.iter().for_each(|input| _ = input.send(line.clone()));
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// `None` while it runs.
    pub fn status(&self) -> Option<ExitStatus> {
        self.running.0.lock().as_mut()?.0.try_wait().ok()?
    }

    /// Keeps a line that may explain a later failure.
    pub fn note(&mut self, line: String) {
        if self.log.len() == LOG_KEPT {
            self.log.pop_front();
        }
        self.log.push_back(line);
    }

    /// The last few lines of its log, without stack traces and routine.
    pub fn last_words(&self) -> Vec<String> {
        let is_routine = |line: &str| line.starts_with(char::is_whitespace) || line.contains(" INFO ");
        let mut lines: Vec<_> = self.log.iter().rev().filter(|line| !is_routine(line)).take(5).cloned().collect();
        lines.reverse();
        lines
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Nothing reads any more, so it must not be held back.
        self.output = mpsc::sync_channel(0).1;
        self.running.stop();
    }
}

impl Running {
    fn stop(&self) {
        let mut running = self.0.lock();
        let Some((mut child, _scratch)) = running.take() else { return };
        let (id, deadline) = (Pid::from_raw(child.id() as i32), Instant::now() + GRACE);
        let mut runs = || matches!(child.try_wait(), Ok(None));
        // Sending fails only if there is nothing left to stop.
        if runs() {
            kill(id, Signal::SIGTERM).ok();
        }
        while runs() && Instant::now() < deadline {
            thread::sleep(POLL);
        }
        killpg(id, Signal::SIGKILL).ok();
        child.wait().ok();
    }
}
