//! A file that any number of tasks append to and read from.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use crate::runtime::exception::IO;
use crate::runtime::{Context, Thrown};

pub struct Tape {
    /// A named tape's file, or the directory of a scratch one.
    path: PathBuf,
    /// Only for a scratch tape. The system frees it when it is closed, however the process ends.
    unnamed: Option<OnceLock<File>>,
    end: AtomicU64,
}

impl Tape {
    pub(super) fn scratch(directory: Option<PathBuf>) -> Arc<Tape> {
        let path = directory.unwrap_or_else(std::env::temp_dir);
        Arc::new(Tape { path, unnamed: Some(OnceLock::new()), end: AtomicU64::new(0) })
    }

    /// An empty file that stays. It is open only while it is used, since there may be thousands.
    pub fn create(cx: &Context, path: PathBuf) -> Result<Arc<Tape>, Thrown> {
        let tape = Tape { path, unnamed: None, end: AtomicU64::new(0) };
        File::create(&tape.path).map_err(|error| tape.failure(cx, error))?;
        Ok(Arc::new(tape))
    }

    /// Gives the offset at which the bytes are.
    pub(super) fn append(&self, cx: &Context, bytes: &[u8]) -> Result<u64, Thrown> {
        let offset = self.end.fetch_add(bytes.len() as u64, Relaxed);
        self.with_file(cx, |file| file.write_all_at(bytes, offset)).map(|()| offset)
    }

    pub(super) fn read(&self, cx: &Context, offset: u64, bytes: &mut [u8]) -> Result<(), Thrown> {
        self.with_file(cx, |file| file.read_exact_at(bytes, offset))
    }

    pub(super) fn damaged(&self, cx: &Context) -> Thrown {
        self.failure(cx, io::ErrorKind::UnexpectedEof.into())
    }

    fn failure(&self, cx: &Context, error: io::Error) -> Thrown {
        let what = if self.unnamed.is_some() { "a temporary file in" } else { "the checkpoint file" };
        let problem = match error.kind() {
            io::ErrorKind::UnexpectedEof => "was changed after it was written".into(),
            _ => format!("cannot be used: {error}"),
        };
        IO.throw(cx, format!("{what} {} {problem}", self.path.display()))
    }

    fn with_file(&self, cx: &Context, work: impl FnOnce(&File) -> io::Result<()>) -> Result<(), Thrown> {
        let done = match self.unnamed.as_ref().map(|slot| (slot, slot.get())) {
            None => File::options().read(true).write(true).open(&self.path).and_then(|file| work(&file)),
            Some((_, Some(file))) => work(file),
            Some((slot, None)) => tempfile::tempfile_in(&self.path).and_then(|file| work(slot.get_or_init(|| file))),
        };
        done.map_err(|error| self.failure(cx, error))
    }
}
