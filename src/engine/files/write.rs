//! Spark's output folder. It is filled under a hidden name and renamed when it is whole.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::{ALREADY_EXISTS, failure, resolve, uri};
use crate::engine::Engine;
use crate::engine::narrow::Stateful;
use crate::runtime::exception::ILLEGAL_ARGUMENT;
use crate::runtime::pipeline::Pipeline;
use crate::runtime::{Context, Result, Value, text};

const BUFFER: usize = 128 << 10;

pub struct Output {
    target: PathBuf,
    draft: TempDir,
}

impl Output {
    pub fn create(cx: &Context, path: &str) -> Result<Output> {
        let target = resolve(cx, path)?;
        refuse_existing(cx, &target)?;
        Engine::of(cx)?.saved.lock().push((target.clone(), cx.site()));
        let parent = target.parent().unwrap_or(&target);
        let draft = fs::create_dir_all(parent).and_then(|()| TempDir::with_prefix_in("._temporary", parent));
        Ok(Output { draft: draft.map_err(|error| failure(cx, &target, error))?, target })
    }

    /// A later attempt at the same partition replaces the file.
    pub fn write_part(&self, cx: &mut Context, partition: usize, records: Pipeline) -> Result<()> {
        let file = File::create(self.draft.path().join(format!("part-{partition:05}")));
        let file = file.map_err(|error| failure(cx, &self.target, error))?;
        let write = Stateful::function(Part { target: self.target.clone(), file, lines: String::new() }, Part::write);
        records.for_each(cx, &write)?;
        Stateful::<Part>::state(cx, &write)?.flush(cx)
    }

    pub fn commit(&self, cx: &Context) -> Result<()> {
        refuse_existing(cx, &self.target)?;
        let draft = self.draft.path();
        let renamed = File::create(draft.join("_SUCCESS")).and_then(|_| fs::rename(draft, &self.target));
        renamed.map_err(|error| failure(cx, &self.target, error))
    }
}

fn refuse_existing(cx: &Context, target: &Path) -> Result<()> {
    if target.symlink_metadata().is_ok() {
        return Err(ALREADY_EXISTS.throw(cx, format!("Output directory {} already exists", uri(target))));
    }
    Ok(())
}

struct Part {
    target: PathBuf,
    file: File,
    lines: String,
}

impl Part {
    fn write(cx: &mut Context, part: &mut Part, record: &Value) -> Result<Value> {
        if record.is_null() {
            return Err(ILLEGAL_ARGUMENT.throw(cx, "requirement failed: text files do not allow null rows"));
        }
        record.show(cx, &mut part.lines)?;
        part.lines.push('\n');
        if part.lines.len() >= BUFFER {
            part.flush(cx)?;
        }
        Ok(Value::UNIT)
    }

    fn flush(&mut self, cx: &Context) -> Result<()> {
        let written = self.file.write_all(text::printable(&self.lines).as_bytes());
        self.lines.clear();
        written.map_err(|error| failure(cx, &self.target, error))
    }
}
