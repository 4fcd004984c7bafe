//! Local text files, found, split, read and written as Hadoop does it for Spark.

mod paths;
mod read;
mod splits;
mod write;

use std::io;
use std::path::Path;

pub use paths::{InputFile, list, resolve, uri};
pub use read::Lines;
pub use splits::{Split, by_bytes, by_files};
pub use write::Output;

use crate::runtime::exception::{Exception, IO};
use crate::runtime::{Context, Thrown};

pub static INVALID_INPUT: Exception = Exception::new("org.apache.hadoop.mapred.InvalidInputException", &IO);
/// The same, from the newer of Hadoop's two APIs, which `wholeTextFiles` uses.
pub static INVALID_WHOLE_INPUT: Exception =
    Exception::new("org.apache.hadoop.mapreduce.lib.input.InvalidInputException", &IO);
pub static ALREADY_EXISTS: Exception = Exception::new("org.apache.hadoop.mapred.FileAlreadyExistsException", &IO);

pub(super) fn failure(cx: &Context, path: &Path, error: io::Error) -> Thrown {
    IO.throw(cx, format!("{}: {error}", uri(path)))
}

/// Removes a file or an empty folder.
pub fn remove(path: &Path) -> io::Result<()> {
    if path.symlink_metadata()?.is_dir() { std::fs::remove_dir(path) } else { std::fs::remove_file(path) }
}
