//! What the command line decides about the engine.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

#[derive(Clone, Debug)]
pub struct Settings {
    pub master: Master,
    pub app_name: String,
    pub conf: BTreeMap<String, String>,
    /// How many executors `:lose` pretends that there are.
    pub executors: usize,
    /// In bytes. By default, half of what the machine has.
    pub memory: Option<usize>,
}

impl Default for Settings {
    fn default() -> Settings {
        let app_name = "Spark shell".into();
        Settings { master: Master::default(), app_name, conf: BTreeMap::new(), executors: 2, memory: None }
    }
}

impl Settings {
    pub(super) fn executor_of(&self, partition: usize) -> usize {
        partition % self.executors.max(1)
    }
}

pub const PARALLELISM: &str = "spark.default.parallelism";
/// How many partitions `take` reads first, and by how much it may multiply them for each further round.
pub const FIRST_TAKEN: &str = "spark.rdd.limit.initialNumPartitions";
pub const SCALE_UP: &str = "spark.rdd.limit.scaleUpFactor";

/// Properties that change what a program gives on Spark, and that sprk lacks, with their defaults.
const LACKED: [(&str, &str); 13] = [
    ("spark.checkpoint.dir", ""),
    ("spark.hadoop.mapred.max.split.size", ""),
    ("spark.hadoop.mapred.min.split.size", "0"),
    ("spark.hadoop.mapred.output.compress", "false"),
    ("spark.hadoop.mapreduce.fileoutputcommitter.marksuccessfuljobs", "true"),
    ("spark.hadoop.mapreduce.input.fileinputformat.split.maxsize", ""),
    ("spark.hadoop.mapreduce.input.fileinputformat.split.minsize", "0"),
    ("spark.hadoop.mapreduce.input.linerecordreader.line.maxlength", ""),
    ("spark.hadoop.mapreduce.output.fileoutputformat.compress", "false"),
    ("spark.hadoop.fs.local.block.size", "33554432"),
    ("spark.hadoop.textinputformat.record.delimiter", ""),
    ("spark.hadoopRDD.ignoreEmptySplits", "true"),
    ("spark.task.cpus", "1"),
];

/// Why a context cannot start with some properties.
pub enum Unfit {
    Lacked(&'static str),
    NotANumber(&'static str, String),
}

impl Unfit {
    pub fn of(conf: &BTreeMap<String, String>) -> Option<Unfit> {
        let lacked = LACKED
            .iter()
            .find(|(key, default)| conf.get(*key).is_some_and(|value| !value.eq_ignore_ascii_case(default)));
        let not_a_number =
            |key| Some(Unfit::NotANumber(key, conf.get(key).filter(|it| it.parse::<u32>().is_err())?.clone()));
        lacked
            .map(|(key, _)| Unfit::Lacked(key))
            .or_else(|| [PARALLELISM, FIRST_TAKEN, SCALE_UP].into_iter().find_map(not_a_number))
    }
}

impl fmt::Display for Unfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Unfit::Lacked(key) => write!(f, "sprk does not support the property `{key}`; real Spark does: add --spark"),
            Unfit::NotANumber(key, value) => {
                write!(f, "Illegal value for config key {key}: For input string: \"{value}\"")
            }
        }
    }
}

/// `local`, `local[N]`, `local[*]` or `local[N,F]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Master {
    text: String,
    /// `None` is one for each core.
    threads: Option<usize>,
    /// How often a task may fail before its job does.
    pub attempts: u32,
    /// Whether someone named it, as nobody did the default.
    pub(super) named: bool,
}

impl Master {
    pub fn threads(&self) -> usize {
        static CORES: std::sync::LazyLock<usize> =
            std::sync::LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        self.threads.unwrap_or_else(|| *CORES)
    }
}

impl Default for Master {
    fn default() -> Master {
        Master { text: "local[*]".into(), threads: None, attempts: 1, named: false }
    }
}

impl fmt::Display for Master {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl FromStr for Master {
    type Err = String;

    fn from_str(text: &str) -> Result<Master, String> {
        let parse = || {
            let inside = if text == "local" { "1" } else { text.strip_prefix("local[")?.strip_suffix(']')? };
            let (threads, attempts) = inside.split_once(',').unwrap_or((inside, "1"));
            let positive = |number: &str| number.trim().parse::<i32>().ok().filter(|number| *number > 0);
            let threads = if threads.trim() == "*" { None } else { Some(positive(threads)? as usize) };
            Some(Master { text: text.into(), threads, attempts: positive(attempts)? as u32, named: true })
        };
        parse().ok_or_else(|| "Use local, local[N], local[*] or local[N,ATTEMPTS]; or spark://HOST:PORT, yarn or k8s://URL for real Spark".into())
    }
}

/// A size as the JVM writes it: `512m`, `2g`. A bare number is in mebibytes.
pub fn parse_bytes(text: &str) -> Result<usize, String> {
    let lower = text.to_ascii_lowercase();
    let (digits, unit) = lower.split_at(lower.find(|c: char| !c.is_ascii_digit()).unwrap_or(lower.len()));
    let shift = match unit {
        "k" | "kb" => Some(10),
        "" | "m" | "mb" => Some(20),
        "g" | "gb" => Some(30),
        "t" | "tb" => Some(40),
        _ => None,
    };
    let bytes = digits.parse::<usize>().ok().zip(shift).and_then(|(number, shift)| number.checked_mul(1 << shift));
    bytes.filter(|bytes| *bytes > 0).ok_or_else(|| "expected a size such as 512m or 2g".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_master_gives_threads_and_attempts() {
        let read = |text: &str| text.parse::<Master>().ok().map(|master| (master.threads, master.attempts));
        assert_eq!(read("local"), Some((Some(1), 1)));
        assert_eq!(read("local[4, 3]"), Some((Some(4), 3)));
        assert_eq!(read("local[*,2]"), Some((None, 2)));
        assert_eq!(["local[0]", "local[2,0]", "local[", "yarn"].map(read), [None; 4]);
    }

    #[test]
    fn a_size_has_a_unit() {
        assert_eq!(["256m", "2G", "3"].map(|text| parse_bytes(text).ok()), [256 << 20, 2 << 30, 3 << 20].map(Some));
        assert!(["", "m", "1.5g", "0m", "99999999999t"].iter().all(|text| parse_bytes(text).is_err()));
    }
}
