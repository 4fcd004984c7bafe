//! Reads and writes the user's files, with messages that name the cause.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::folders;
use crate::source::CONSOLE;
use crate::syntax::MAX_INPUT;

/// Code, and the name that errors give for it.
pub struct Script {
    pub name: String,
    pub text: String,
}

impl Script {
    pub fn typed(text: impl Into<String>) -> Script {
        Script { name: CONSOLE.to_owned(), text: text.into() }
    }

    /// The file `-` is standard input.
    pub fn read(file: &Path) -> Result<Script, String> {
        let (name, source): (_, io::Result<Box<dyn Read>>) = match file.to_str() {
            Some("-") => ("<stdin>".to_owned(), Ok(Box::new(io::stdin()))),
            _ => (file.display().to_string(), fs::File::open(file).map(|file| Box::new(file) as _)),
        };
        let mut bytes = Vec::new();
        let read = source.and_then(|source| source.take(MAX_INPUT as u64 + 1).read_to_end(&mut bytes));
        let text = read.map_err(|error| cause(&error)).and_then(|_| decode(&bytes));
        Ok(Script { text: text.map_err(|cause| format!("cannot read {name}: {cause}"))?, name })
    }
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    check_is_text(bytes)?;
    str::from_utf8(bytes)
        .map(with_line_feeds)
        .map_err(|error| not_utf8(1 + memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count()))
}

/// Refuses what cannot be read as code, whichever part is taken.
pub(super) fn check_is_text(bytes: &[u8]) -> Result<(), String> {
    match bytes {
        _ if bytes.len() > MAX_INPUT => Err(format!("a script may not be larger than {} MiB", MAX_INPUT >> 20)),
        // A byte-order mark, or two ASCII characters of two bytes each.
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => {
            Err("it is UTF-16; save it as UTF-8".to_owned())
        }
        _ => Ok(()),
    }
}

pub(super) fn not_utf8(line: usize) -> String {
    format!("line {line} is not UTF-8; save the file as UTF-8")
}

/// Classic Mac OS ended lines with a carriage return alone.
pub(super) fn with_line_feeds(text: &str) -> String {
    if text.contains('\n') { text.to_owned() } else { text.replace('\r', "\n") }
}

/// A failure leaves the file as it was.
pub fn write_file(file: &Path, text: &str) -> Result<(), String> {
    let written = match fs::metadata(file) {
        Ok(old) if old.is_file() => replace(file, text),
        Ok(_) => fs::write(file, text),
        Err(_) => fs::write(file, text).inspect_err(|_| _ = fs::remove_file(file)),
    };
    written.map_err(|error| format!("cannot write {}: {}", file.display(), cause(&error)))
}

fn replace(file: &Path, text: &str) -> io::Result<()> {
    // A file that may not be written may not be replaced either.
    fs::File::options().write(true).open(file)?;
    match folders::replace(&file.canonicalize()?, text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => fs::write(file, text),
        replaced => replaced,
    }
}

/// A command's argument as a path. It may be quoted, and `~/` is the home directory.
pub fn path(argument: &str) -> PathBuf {
    let unquoted = ['"', '\''].into_iter().find_map(|quote| argument.strip_prefix(quote)?.strip_suffix(quote));
    let path = unquoted.unwrap_or(argument);
    path.strip_prefix("~/").and_then(|rest| Some(env::home_dir()?.join(rest))).unwrap_or_else(|| path.into())
}

/// An error in the words that follow a colon.
pub fn cause(error: &io::Error) -> String {
    let message = error.to_string();
    message.split_once(" (os error").map_or(message.clone(), |(words, _)| words.to_lowercase())
}
