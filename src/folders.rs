//! Where sprk keeps its own files, and how it replaces one.

use std::env;
use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempDir};

/// For the history.
pub fn state() -> Option<PathBuf> {
    under("XDG_STATE_HOME", ".local/state")
}

/// For what can be made again.
pub fn cache() -> Option<PathBuf> {
    under("XDG_CACHE_HOME", ".cache")
}

fn under(variable: &str, in_home: &str) -> Option<PathBuf> {
    let chosen = env::var_os(variable).map(PathBuf::from).filter(|folder| folder.is_absolute());
    Some(chosen.or_else(|| Some(env::home_dir()?.join(in_home)))?.join("sprk"))
}

/// A temporary folder that only its owner can enter, with a name that cannot be guessed.
pub fn private() -> io::Result<TempDir> {
    tempfile::Builder::new().prefix("sprk-").rand_bytes(12).permissions(Permissions::from_mode(0o700)).tempdir()
}

/// The file changes all at once or not at all, and keeps its permissions.
pub fn replace(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = NamedTempFile::new_in(file.parent().unwrap_or(file))?;
    draft.as_file_mut().write_all(bytes)?;
    if let Ok(old) = fs::metadata(file) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok(draft.persist(file).map(drop)?)
}
