//! Reads an event log as a stream: one file or a rolling folder, in any codec, finished or still growing.

mod codec;
pub mod record;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use rayon::prelude::*;
use serde::de::IgnoredAny;

use self::record::Record;

/// How much text is parsed at a time, while the next is decompressed.
const BATCH: usize = 1 << 19;
/// They go round between the two threads: clearing a new one would take half as long as filling it.
const BUFFERS: usize = 4;
const LINES_PER_THREAD: usize = 32;

/// A longer line is not an event. The limit keeps a file of another kind from filling the memory.
const MAX_LINE: usize = 128 << 20;

/// What was wrong with a log that could be read nonetheless.
#[derive(Default)]
pub struct Flaws {
    /// The lines that are not events, apart from a last one that is still being written.
    pub bad_lines: usize,
    /// Spark has compacted or removed the first files of a rolling log.
    pub lacks_start: bool,
}

/// Gives each record to `take`, in order.
pub fn read(log: &Path, mut take: impl FnMut(Record)) -> io::Result<Flaws> {
    let (files, lacks_start) = if log.is_dir() { rolled_files(log)? } else { (vec![log.to_owned()], false) };
    let (mut flaws, mut events) = (Flaws { bad_lines: 0, lacks_start }, 0);
    thread::scope(|scope| {
        let ((sender, batches), (returner, buffers)) = (mpsc::channel(), mpsc::channel());
        (0..BUFFERS).for_each(|_| _ = returner.send(Vec::new()));
        let reader = scope.spawn(move || files.iter().try_for_each(|file| send_batches(file, &buffers, &sender)));
        for Batch { buffer, length } in batches {
            let bytes = &buffer[..length];
            let text = simdutf8::basic::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed);
            let ends = memchr::memchr_iter(b'\n', text.as_bytes());
            let mut start = 0;
            let mut lines: Vec<_> = ends.map(|end| &text[std::mem::replace(&mut start, end + 1)..end]).collect();
            // A last line without its end is still being written, unless it is whole.
            let rest = &text[start..];
            lines.extend((!rest.starts_with('{') || serde_json::from_str::<IgnoredAny>(rest).is_ok()).then_some(rest));
            lines.retain(|line| !line.trim().is_empty());
            let records: Vec<_> =
                lines.par_iter().with_min_len(LINES_PER_THREAD).map(|line| Record::parse(line)).collect();
            let good = records.into_iter().flatten().map(&mut take).count();
            flaws.bad_lines += lines.len() - good;
            events += good;
            if events == 0 && flaws.bad_lines > 0 {
                break;
            }
            returner.send(buffer).ok();
        }
        drop(returner);
        reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;
    // A log that has only just been opened is empty.
    let is_new = flaws.bad_lines == 0 && (log.is_dir() || log.extension().is_some_and(|it| it == "inprogress"));
    if events == 0 && !is_new {
        return Err(io::Error::other("it is not a Spark event log"));
    }
    Ok(flaws)
}

/// The files `events_N_APP` of a folder in the order of N, and whether earlier events are gone.
fn rolled_files(folder: &Path) -> io::Result<(Vec<PathBuf>, bool)> {
    let (mut files, mut others) = (Vec::new(), Vec::new());
    for entry in folder.read_dir()? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        match name.strip_prefix("events_").and_then(|rest| rest.split('_').next()?.parse::<u64>().ok()) {
            Some(index) => files.push((index, name.ends_with(".compact"), folder.join(name))),
            None if name.starts_with('.') => {}
            None => others.push(name),
        }
    }
    files.sort();
    // A compacted file stands for all those before it.
    files.drain(..files.iter().rposition(|(_, is_compacted, _)| *is_compacted).unwrap_or(0));
    let Some((first, is_compacted, _)) = files.first() else {
        let example =
            others.iter().max().map(|name| format!("; name one log, such as {}", folder.join(name).display()));
        return Err(io::Error::other(format!("the folder has no events_N files{}", example.unwrap_or_default())));
    };
    let lacks_start = *first > 1 || *is_compacted;
    Ok((files.into_iter().map(|(.., path)| path).collect(), lacks_start))
}

/// Whole lines, at the start of a buffer. Only a file's last can end without a line break.
struct Batch {
    buffer: Vec<u8>,
    length: usize,
}

fn send_batches(file: &Path, buffers: &Receiver<Vec<u8>>, batches: &Sender<Batch>) -> io::Result<()> {
    let mut text = codec::decode(BufReader::with_capacity(BATCH / 4, File::open(file)?))?;
    let mut rest = Vec::new();
    for mut buffer in buffers {
        buffer.resize(BATCH.max(rest.len()), 0);
        buffer.shrink_to_fit();
        buffer[..rest.len()].copy_from_slice(&rest);
        let mut filled = rest.len();
        let end = loop {
            let searched = filled;
            filled += fill(&mut text, &mut buffer[filled..])?;
            match memchr::memrchr(b'\n', &buffer[searched..filled]) {
                _ if filled < buffer.len() => break None,
                Some(end) => break Some(searched + end + 1),
                None if filled > MAX_LINE => {
                    return Err(io::Error::other(format!("it has a line of more than {} MiB", MAX_LINE >> 20)));
                }
                None => buffer.resize(filled + BATCH, 0),
            }
        };
        let length = end.unwrap_or(filled);
        buffer[length..filled].clone_into(&mut rest);
        if batches.send(Batch { buffer, length }).is_err() || end.is_none() {
            break;
        }
    }
    Ok(())
}

/// Leaves room only where the text ends, or stops short.
fn fill(text: &mut dyn Read, buffer: &mut [u8]) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() {
        match text.read(&mut buffer[filled..]) {
            Ok(0) => break,
            Ok(length) => filled += length,
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => break,
            Err(error) => return Err(error),
        }
    }
    Ok(filled)
}
