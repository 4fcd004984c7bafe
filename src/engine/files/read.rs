//! Reading text: a split's lines a block at a time, or a file whole.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::mem;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use flate2::read::MultiGzDecoder;
use memchr::memrchr2;

use super::{InputFile, Split, failure};
use crate::runtime::strings::Charset;
use crate::runtime::strings::split::{BLOCK as WINDOW, places_of};
use crate::runtime::{Context, Pull, Result, Stream, Thrown, Value};

const BLOCK: u64 = 128 << 10;

/// The lines that start inside a split or right at its end. They end at LF, CR or both.
pub struct Lines {
    file: Arc<InputFile>,
    reader: Box<dyn Read + Send>,
    /// Whole lines, checked as UTF-8 all at once.
    block: String,
    is_ascii: bool,
    position: usize,
    /// Where the search for line ends has got to, and a bit for each that it found in the window before there.
    searched: usize,
    ends: u64,
    /// The bytes read after the block's last line.
    rest: Vec<u8>,
    at_file_start: bool,
}

impl Lines {
    pub fn open(cx: &Context, split: &Split) -> Result<Lines> {
        let Split { file, bytes } = split;
        let open = || -> io::Result<Box<dyn Read + Send>> {
            if file.is_gzip() {
                return file.open();
            }
            let mut handle = File::open(&file.path)?;
            let start = if bytes.start == 0 { 0 } else { line_end(&mut handle, bytes.start)? };
            let end = line_end(&mut handle, bytes.end)?;
            handle.seek(SeekFrom::Start(start))?;
            Ok(Box::new(handle.take(end.saturating_sub(start))))
        };
        let reader = open().map_err(|error| failure(cx, &file.path, error))?;
        let at_file_start = bytes.start == 0;
        let (file, block, rest) = (file.clone(), String::new(), Vec::new());
        Ok(Lines { file, reader, block, is_ascii: false, position: 0, searched: 0, ends: 0, rest, at_file_start })
    }

    /// Where the line at the position ends.
    #[inline]
    fn next_end(&mut self) -> usize {
        loop {
            while self.ends != 0 {
                let end = self.searched - WINDOW + self.ends.trailing_zeros() as usize;
                self.ends &= self.ends - 1;
                if end >= self.position {
                    return end;
                }
            }
            if self.searched >= self.block.len() {
                return self.block.len();
            }
            self.ends = places_of(*b"\n\r", self.block.as_bytes(), self.searched);
            self.searched += WINDOW;
        }
    }

    /// Whether there was another block.
    #[cold]
    fn refill(&mut self, cx: &mut Context) -> Result<bool> {
        let mut bytes = mem::take(&mut self.block).into_bytes();
        bytes.clear();
        bytes.append(&mut self.rest);
        let end = loop {
            cx.poll()?;
            let searched = bytes.len().saturating_sub(1);
            bytes.reserve(BLOCK as usize);
            let read = self.reader.by_ref().take(BLOCK).read_to_end(&mut bytes);
            if read.map_err(|error| self.file.failure(cx, error))? < BLOCK as usize {
                break bytes.len();
            }
            // The last byte is left out: it could be the CR of a CRLF.
            if let Some(found) = memrchr2(b'\n', b'\r', &bytes[searched..bytes.len() - 1]) {
                break searched + found + ending_len(&bytes[searched + found..]);
            }
        };
        self.rest.extend(bytes.drain(end..));
        self.block = self.file.decode(cx, bytes)?;
        (self.is_ascii, self.searched, self.ends) = (self.block.is_ascii(), 0, 0);
        let marked = mem::take(&mut self.at_file_start) && self.block.starts_with('\u{feff}');
        self.position = if marked { '\u{feff}'.len_utf8() } else { 0 };
        Ok(self.position < self.block.len())
    }
}

impl Pull for Lines {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Value>> {
        if self.position >= self.block.len() && !self.refill(cx)? {
            return Ok(None);
        }
        let (start, end) = (self.position, self.next_end());
        self.position = end + ending_len(&self.block.as_bytes()[end..]);
        let line = &self.block[start..end];
        Ok(Some(if self.is_ascii { Value::of_ascii(line.as_bytes()) } else { line.into() }))
    }
}

fn ending_len(bytes: &[u8]) -> usize {
    if bytes.starts_with(b"\r\n") { 2 } else { 1 }
}

/// Where the line ends that holds this byte.
fn line_end(file: &mut File, mut position: u64) -> io::Result<u64> {
    file.seek(SeekFrom::Start(position))?;
    let mut bytes = BufReader::new(file).bytes();
    while let Some(byte) = bytes.next().transpose()? {
        position += 1;
        match byte {
            b'\n' => break,
            b'\r' => return Ok(position + u64::from(bytes.next().transpose()? == Some(b'\n'))),
            _ => {}
        }
    }
    Ok(position)
}

impl InputFile {
    fn open(&self) -> io::Result<Box<dyn Read + Send>> {
        let file = File::open(&self.path)?;
        Ok(if self.is_gzip() { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) })
    }

    fn failure(&self, cx: &Context, error: io::Error) -> Thrown {
        let is_damaged = self.is_gzip() && error.raw_os_error().is_none();
        let damage = |error| io::Error::other(format!("it is cut off, damaged or not gzip at all ({error})"));
        failure(cx, &self.path, if is_damaged { damage(error) } else { error })
    }

    pub fn read_whole(&self, cx: &Context) -> Result<String> {
        let mut bytes = Vec::new();
        let read = self.open().and_then(|mut reader| reader.read_to_end(&mut bytes));
        read.map_err(|error| self.failure(cx, error))?;
        self.decode(cx, bytes)
    }

    fn decode(&self, cx: &Context, bytes: Vec<u8>) -> Result<String> {
        String::from_utf8(bytes).or_else(|error| {
            if !self.warned.swap(true, Ordering::Relaxed) {
                let path = self.path.display().to_string();
                let effect = "as in Spark, its bad bytes are read as U+FFFD";
                cx.print(Stream::Err, &format!("warning: {path:?} is not valid UTF-8; {effect}\n"))?;
            }
            Ok(Charset::Utf8.decode(error.as_bytes()))
        })
    }
}
