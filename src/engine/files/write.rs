//! Spark's output folder. It is filled under a hidden name and renamed when it is whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::{ALREADY_EXISTS, failure, resolve, uri};
use crate::runtime::{Context, Pull, Result, text};

pub struct Output {
    target: PathBuf,
    draft: TempDir,
}

impl Output {
    pub fn create(cx: &Context, path: &str) -> Result<Output> {
        let target = resolve(cx, path)?;
        refuse_existing(cx, &target)?;
        let parent = target.parent().unwrap_or(&target);
        let draft = fs::create_dir_all(parent).and_then(|()| TempDir::with_prefix_in("._temporary", parent));
        Ok(Output { draft: draft.map_err(|error| failure(cx, &target, error))?, target })
    }

    /// A later attempt at the same partition replaces the file.
    pub fn write_part(&self, cx: &mut Context, partition: usize, mut records: Box<dyn Pull>) -> Result<()> {
        let failed = |cx: &Context, error: io::Error| failure(cx, &self.target, error);
        let file = File::create(self.draft.path().join(format!("part-{partition:05}")));
        let mut writer = BufWriter::with_capacity(128 << 10, file.map_err(|error| failed(cx, error))?);
        let mut line = String::new();
        records.for_each(cx, |cx, record| {
            line.clear();
            record.show(cx, &mut line)?;
            line.push('\n');
            writer.write_all(text::printable(&line).as_bytes()).map_err(|error| failed(cx, error))
        })?;
        writer.flush().map_err(|error| failed(cx, error))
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
