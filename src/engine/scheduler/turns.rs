//! Tasks run in any order, but take their turns in the order of their partitions: to print, and to be committed.

use std::sync::Arc;

use parking_lot::{Condvar, Mutex};

use crate::runtime::{Console, Origin, Result, Stream, Thrown};

/// A task that has this much to print waits for its turn.
const MAX_HELD_OUTPUT: usize = 8 << 20;

pub struct Turns {
    console: Arc<dyn Console>,
    state: Mutex<State>,
    moved: Condvar,
}

struct State {
    /// The first task that has not been committed.
    current: usize,
    stopped: bool,
    /// The memory of the cache blocks that later tasks hold.
    held_blocks: usize,
    held_output: Vec<Output>,
}

#[derive(Default)]
struct Output {
    runs: Vec<(Origin, Stream, String)>,
    bytes: usize,
}

impl Turns {
    pub fn new(console: Arc<dyn Console>, tasks: usize) -> Arc<Turns> {
        let held_output = std::iter::repeat_with(Output::default).take(tasks).collect();
        let state = Mutex::new(State { current: 0, stopped: false, held_blocks: 0, held_output });
        Arc::new(Turns { console, state, moved: Condvar::new() })
    }

    /// Waits until `needed` tasks are committed, and the blocks of those that are not leave room. False if the stage stopped.
    pub fn wait_to_start(&self, task: usize, needed: usize, block_limit: usize) -> bool {
        let mut state = self.state.lock();
        self.moved.wait_while(&mut state, |state| {
            !state.stopped && (state.current < needed || (state.current < task && state.held_blocks > block_limit))
        });
        !state.stopped
    }

    pub fn hold_blocks(&self, bytes: usize) {
        self.state.lock().held_blocks += bytes;
    }

    /// Ends the current task's turn, and prints what the next has held back.
    pub fn advance(&self, released_blocks: usize) -> Result<()> {
        let mut state = self.state.lock();
        state.current += 1;
        state.held_blocks -= released_blocks;
        self.moved.notify_all();
        let current = state.current;
        let output = state.held_output.get_mut(current).map(std::mem::take).unwrap_or_default();
        output.runs.iter().try_for_each(|(origin, stream, text)| self.console.write_from(*origin, *stream, text))
    }

    /// No later task gets a turn.
    pub fn stop(&self) {
        self.state.lock().stopped = true;
        self.moved.notify_all();
    }

    pub fn console(self: &Arc<Turns>, task: usize) -> Arc<dyn Console> {
        Arc::new(TaskConsole { turns: self.clone(), task })
    }
}

struct TaskConsole {
    turns: Arc<Turns>,
    task: usize,
}

impl Console for TaskConsole {
    fn write(&self, stream: Stream, text: &str) -> Result<()> {
        self.write_from(Origin::SHELL, stream, text)
    }

    fn write_from(&self, origin: Origin, stream: Stream, text: &str) -> Result<()> {
        let mut state = self.turns.state.lock();
        self.turns.moved.wait_while(&mut state, |it| !it.stopped && it.held_output[self.task].bytes > MAX_HELD_OUTPUT);
        if state.stopped {
            return Err(Thrown::Interrupted);
        }
        if state.current == self.task {
            drop(state);
            return self.turns.console.write_from(origin, stream, text);
        }
        let output = &mut state.held_output[self.task];
        output.bytes += text.len();
        match output.runs.last_mut() {
            Some((from, to, run)) if (*from, *to) == (origin, stream) => run.push_str(text),
            _ => output.runs.push((origin, stream, text.into())),
        }
        Ok(())
    }
}
