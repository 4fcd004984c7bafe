//! The file that keeps entries between runs.

use std::borrow::Cow;
use std::fs::{DirBuilder, OpenOptions};
use std::io::{self, Read};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::PathBuf;

use crate::folders;

/// Makes the file if need be, so that two shells only ever add to it. Only its owner can read it.
pub fn file() -> io::Result<PathBuf> {
    let directory = folders::state().ok_or_else(|| io::Error::other("there is no home directory"))?;
    DirBuilder::new().recursive(true).mode(0o700).create(&directory)?;
    let file = directory.join("history");
    let mut bytes = Vec::new();
    OpenOptions::new().read(true).create(true).append(true).mode(0o600).open(&file)?.read_to_end(&mut bytes)?;
    // A write that was cut off inside a character would make the editor refuse the whole file, for ever.
    if let Cow::Owned(mended) = String::from_utf8_lossy(&bytes) {
        folders::replace(&file, mended.as_bytes())?;
    }
    Ok(file)
}
