//! The recorded cases in `tests/cases`, as every test binary reads them.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

/// A script, beside which is what Apache Spark printed for it.
pub struct Case {
    pub path: PathBuf,
    pub source: String,
}

impl Case {
    pub fn master(&self) -> &str {
        self.source.lines().find_map(|line| line.strip_prefix("// master: ")).map_or("local[2]", str::trim)
    }

    pub fn echoes(&self) -> bool {
        self.source.lines().any(|line| line.trim_end() == "// echo")
    }
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn cases_root() -> PathBuf {
    root().join("tests/cases")
}

/// The scripts under a folder, by name.
pub fn cases(folder: impl AsRef<Path>) -> Vec<Case> {
    let mut paths = files_under(&cases_root().join(folder));
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "sprk"));
    paths.sort();
    paths.into_iter().map(|path| Case { source: fs::read_to_string(&path).unwrap(), path }).collect()
}

pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

pub fn files_under(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() { entries(path).flat_map(|entry| files_under(&entry)).collect() } else { vec![path.to_owned()] }
}

/// A folder to run in, with a copy of the `data` that cases read.
pub fn scratch() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    copy(&cases_root().join("data"), &folder.path().join("data"));
    folder
}

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir(to).unwrap();
        entries(from).for_each(|entry| copy(&entry, &to.join(entry.file_name().unwrap())));
    } else {
        fs::copy(from, to).unwrap();
    }
}
