//! The codecs that Spark compresses a log with, told apart by their first bytes.

use std::io::{self, BufRead, ErrorKind, Read};

const ZSTD: &[u8] = b"\x28\xb5\x2f\xfd";
const GZIP: &[u8] = b"\x1f\x8b";
const LZ4: &[u8] = b"LZ4Block";
const SNAPPY: &[u8] = b"\x82SNAPPY\0";
const LZF: &[u8] = b"ZV";

/// No writer makes a larger block, so a greater length is damage.
const MAX_BLOCK: usize = 32 << 20;

/// The text of a log. Where the data stops short, reading fails with [`ErrorKind::UnexpectedEof`].
pub fn decode(mut file: impl BufRead + Send + 'static) -> io::Result<Box<dyn Read + Send>> {
    let next: NextBlock = match file.fill_buf()? {
        start if start.starts_with(ZSTD) => return Ok(Box::new(zstd::Decoder::with_buffer(file)?)),
        start if start.starts_with(GZIP) => return Ok(Box::new(flate2::bufread::MultiGzDecoder::new(file))),
        start if start.starts_with(LZ4) => lz4_block,
        start if start.starts_with(SNAPPY) => snappy_block,
        start if start.starts_with(LZF) => lzf_block,
        _ => return Ok(Box::new(file)),
    };
    Ok(Box::new(Blocks { file, next, block: io::Cursor::default() }))
}

type NextBlock = fn(&mut dyn Read) -> io::Result<Vec<u8>>;

/// Java's libraries each frame their blocks in a way of their own, which the Rust crates do not read.
struct Blocks<R> {
    file: R,
    next: NextBlock,
    block: io::Cursor<Vec<u8>>,
}

impl<R: BufRead> Read for Blocks<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.block.fill_buf()?.is_empty() && !self.file.fill_buf()?.is_empty() {
            self.block = io::Cursor::new((self.next)(&mut self.file)?);
        }
        self.block.read(buffer)
    }
}

fn lz4_block(file: &mut dyn Read) -> io::Result<Vec<u8>> {
    const STORED: u8 = 0x10;
    let (magic, [method]) = (array::<8>(file)?, array(file)?);
    let (packed, unpacked) = (u32::from_le_bytes(array(file)?), u32::from_le_bytes(array(file)?) as usize);
    let _checksum = array::<4>(file)?;
    if magic != LZ4 || unpacked > MAX_BLOCK {
        return Err(damaged());
    }
    let data = bytes(file, packed as usize)?;
    if method & 0xf0 == STORED { Ok(data) } else { lz4_flex::block::decompress(&data, unpacked).map_err(|_| damaged()) }
}

fn snappy_block(file: &mut dyn Read) -> io::Result<Vec<u8>> {
    let length = array(file)?;
    if SNAPPY.starts_with(&length) {
        return array::<12>(file).map(|_rest_of_the_header| Vec::new());
    }
    let data = bytes(file, u32::from_be_bytes(length) as usize)?;
    snap::raw::decompress_len(&data).ok().filter(|length| *length <= MAX_BLOCK).ok_or_else(damaged)?;
    snap::raw::Decoder::new().decompress_vec(&data).map_err(|_| damaged())
}

fn lzf_block(file: &mut dyn Read) -> io::Result<Vec<u8>> {
    let (magic, [is_packed]) = (array::<2>(file)?, array(file)?);
    let packed = u16::from_be_bytes(array(file)?).into();
    match is_packed {
        _ if magic != LZF => Err(damaged()),
        0 => bytes(file, packed),
        _ => {
            let unpacked = u16::from_be_bytes(array(file)?).into();
            unpack_lzf(&bytes(file, packed)?, unpacked).ok_or_else(damaged)
        }
    }
}

/// A control byte starts either a run of literal bytes, or a copy of earlier output.
fn unpack_lzf(mut data: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut text = Vec::with_capacity(length);
    let next = |data: &mut &[u8]| data.split_off_first().map(|byte| usize::from(*byte));
    while let Some(control) = next(&mut data) {
        let count = match control >> 5 {
            0 => {
                text.extend(data.split_off(..=control)?);
                continue;
            }
            7 => 9 + next(&mut data)?,
            short => 2 + short,
        };
        let start = text.len().checked_sub(((control & 0x1f) << 8) + next(&mut data)? + 1)?;
        (start..start + count).for_each(|at| text.push(text[at]));
    }
    (text.len() == length).then_some(text)
}

fn array<const N: usize>(file: &mut dyn Read) -> io::Result<[u8; N]> {
    let mut array = [0; N];
    file.read_exact(&mut array).map(|()| array)
}

fn bytes(file: &mut dyn Read, length: usize) -> io::Result<Vec<u8>> {
    if length > MAX_BLOCK {
        return Err(damaged());
    }
    let mut bytes = vec![0; length];
    file.read_exact(&mut bytes).map(|()| bytes)
}

fn damaged() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, "its compressed data is damaged")
}
