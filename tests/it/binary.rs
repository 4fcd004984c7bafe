//! Runs the binary, and keeps what it printed.

use std::fs;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

pub const SPRK: &str = env!("CARGO_BIN_EXE_sprk");

#[derive(Debug, PartialEq)]
pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let run = command.output().unwrap();
        let [out, err] = [run.stdout, run.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run {
            status: run.status.code().unwrap_or_else(|| panic!("{command:?} ended by {}: {err}", run.status)),
            out,
            err,
        }
    }
}

pub fn sprk(folder: &Path, arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_ref()).and_then(|()| stdin.rewind()).unwrap();
    Run::of(Command::new(SPRK).args(arguments).current_dir(folder).stdin(stdin))
}

pub fn run_script(script: &str, options: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("script.sprk"), script).unwrap();
    sprk(folder.path(), &[&["run"], options, &["script.sprk"]].concat(), "")
}
