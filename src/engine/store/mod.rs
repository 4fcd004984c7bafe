//! Where records wait between tasks: in memory while the budget allows, and on disk beyond it.
//!
//! Half of the budget is for the cache and a quarter for shuffle output. The rest is shared by the running tasks.

mod chunk;
mod codec;
mod tape;

use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

pub use chunk::Chunk;
pub use tape::Tape;

use super::Settings;

/// For a machine that does not say how much memory it has.
const FALLBACK_MEMORY: usize = 8 << 30;

pub struct Store {
    settings: Settings,
    budget: OnceLock<usize>,
    shuffle_bytes: AtomicUsize,
}

/// Memory set aside for shuffle output, until this is dropped.
pub struct Lease {
    store: Arc<Store>,
    bytes: usize,
}

impl Store {
    pub fn new(settings: &Settings) -> Arc<Store> {
        Arc::new(Store { settings: settings.clone(), budget: OnceLock::new(), shuffle_bytes: AtomicUsize::new(0) })
    }

    fn budget(&self) -> usize {
        *self.budget.get_or_init(|| self.settings.memory.unwrap_or_else(|| machine_memory() / 2))
    }

    pub fn cache_limit(&self) -> usize {
        self.budget() / 2
    }

    /// How many bytes of records one task may sort, group or combine at once. The work takes a few times as much.
    pub fn task_limit(&self) -> usize {
        (self.budget() / 8 / self.settings.master.threads()).max(1 << 16)
    }

    /// The size of the chunks in which a partition is stored: small enough to stay in the processor's cache when read back.
    pub fn piece_limit(&self) -> usize {
        self.task_limit().min(1 << 20)
    }

    pub fn lease(self: &Arc<Store>, bytes: usize) -> Option<Lease> {
        let limit = self.budget() / 4;
        self.shuffle_bytes.fetch_update(Relaxed, Relaxed, |used| Some(used + bytes).filter(|it| *it <= limit)).ok()?;
        Some(Lease { store: self.clone(), bytes })
    }

    /// A file without a name, which is made when it is first written.
    pub fn scratch(&self) -> Arc<Tape> {
        Tape::scratch(self.settings.conf.get("spark.local.dir").map(PathBuf::from))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.store.shuffle_bytes.fetch_sub(self.bytes, Relaxed);
    }
}

/// The machine's memory, or its container's if that is less.
fn machine_memory() -> usize {
    let read = |path| std::fs::read_to_string(path).ok();
    let number = |text: &str| text.split_whitespace().find_map(|word| word.parse::<usize>().ok());
    let installed = read("/proc/meminfo").and_then(|text| number(&text)).map(|kibibytes| kibibytes << 10);
    let limits = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
    let limits = limits.into_iter().filter_map(|path| number(&read(path)?));
    limits.fold(installed.unwrap_or(FALLBACK_MEMORY), usize::min)
}
