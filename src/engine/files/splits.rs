//! How files are cut into partitions.

use std::ops::Range;
use std::sync::Arc;

use super::InputFile;

/// The block size of Hadoop's local file system.
const MAX_SPLIT: u64 = 32 << 20;

/// A split may be this much larger than the others, to spare a tiny last one.
const SLACK: f64 = 1.1;

pub struct Split {
    pub file: Arc<InputFile>,
    pub bytes: Range<u64>,
}

/// For `textFile`.
pub fn by_bytes(files: &[Arc<InputFile>], min_partitions: usize) -> Vec<Split> {
    let total: u64 = files.iter().map(|file| file.len).sum();
    let size = (total / min_partitions.max(1) as u64).clamp(1, MAX_SPLIT);
    let mut splits = Vec::new();
    for file in files.iter().filter(|file| file.len > 0) {
        let mut start = 0;
        while !file.is_gzip() && (file.len - start) as f64 / size as f64 > SLACK {
            splits.push(Split { file: file.clone(), bytes: start..start + size });
            start += size;
        }
        splits.push(Split { file: file.clone(), bytes: start..file.len });
    }
    splits
}

/// For `wholeTextFiles`: a partition takes files until it has its share of the bytes.
pub fn by_files(files: &[Arc<InputFile>], min_partitions: usize) -> Vec<Vec<Arc<InputFile>>> {
    let share = files.iter().map(|file| file.len).sum::<u64>().div_ceil(min_partitions.max(1) as u64);
    let mut bytes = 0;
    let groups = files.split_inclusive(|file| {
        bytes += file.len;
        let full = bytes >= share;
        if full {
            bytes = 0;
        }
        full
    });
    groups.map(<[_]>::to_vec).collect()
}
