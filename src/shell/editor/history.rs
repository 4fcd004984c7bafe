//! The file that keeps entries between runs.

use std::fs::{DirBuilder, OpenOptions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::PathBuf;

use crate::folders;

/// Makes the file if need be, so that two shells only ever add to it. Only its owner can read it.
pub fn file() -> io::Result<PathBuf> {
    let directory = folders::state().ok_or_else(|| io::Error::other("there is no home directory"))?;
    DirBuilder::new().recursive(true).mode(0o700).create(&directory)?;
    let file = directory.join("history");
    OpenOptions::new().create(true).append(true).mode(0o600).open(&file)?;
    Ok(file)
}
