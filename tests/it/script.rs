//! Running a script that a test has written.

use std::process::{Command, Output};

pub fn run_script(script: &str, options: &[&str]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("script.sprk"), script).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_sprk"));
    command.arg("run").args(options).arg("script.sprk").current_dir(&folder).output().unwrap()
}
