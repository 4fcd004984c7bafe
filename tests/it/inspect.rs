//! `sprk inspect` on logs that real Spark wrote. `tests/spark/logs/README.md` describes them.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::tempdir;

use crate::binary::{Run, sprk};
use crate::support::root;

pub const BASICS: [&str; 9] = [
    "two_actions 20 10 second-action",
    "cured_by_cache 10 10",
    "before_shuffle 12 12",
    "checkpoint_no_cache 16 8 checkpoint",
    "sort_sampling 12 6 hidden-job",
    "take_partial 3 3 partial",
    "foreach_twice 30 30",
    "two_pipelines 7 7",
    "task_retry 10 10",
];

const LOST: [&str; 4] = [
    "cache_lost 30 20 executor-lost",
    "map_stage_rerun 60 40 executor-lost",
    "in_action 4 4",
    "map_task_resubmitted 30 18 executor-lost",
];

const KINDS: [&str; 17] = [
    "double 8.0 4.0 second-action",
    "collection [w, w, w, w] [w, w] second-action",
    "custom **************** null second-action",
    "maximum 8 null",
    "reset_between 8 8",
    "driver_adds 1116 1108 second-action",
    "count_then_foreach 16 8 second-action",
    "take_then_count 10 8 second-action",
    "take_everything 8 8",
    "two_children 16 16",
    "self_union 16 8 shared-parent",
    "coalesced 16 8 second-action",
    "two_shuffles 16 8 shared-parent",
    "one_partition_adds 1 1",
    "unpersisted_file 16 8 evicted",
    "zip_with_index 8 8",
    "dataset 8 8",
];

pub fn log(name: &str) -> PathBuf {
    root().join("tests/spark/logs").join(name)
}

pub fn text_of(name: &str) -> String {
    String::from_utf8(zstd::decode_all(&fs::read(log(name)).unwrap()[..]).unwrap()).unwrap()
}

/// For each accumulator in a ledger file: its name, its value, its counted-once value and its causes.
pub fn rows(ledger: &Path) -> Vec<String> {
    let ledger: Value = serde_json::from_slice(&fs::read(ledger).unwrap()).unwrap();
    let row = |entry: &Value| {
        assert_eq!(entry["inferred"], true);
        let causes = entry["findings"].as_array().unwrap().iter().map(|finding| &finding["cause"]);
        let cells = ["name", "value", "once"].map(|field| &entry[field]).into_iter().chain(causes);
        cells.map(|cell| cell.as_str().unwrap_or("null")).collect::<Vec<_>>().join(" ")
    };
    ledger["accumulators"].as_array().unwrap().iter().map(row).collect()
}

fn inspect(log: &Path) -> (Run, Vec<String>) {
    let folder = tempdir().unwrap();
    let run = sprk(folder.path(), &["inspect", log.to_str().unwrap(), "--ledger", "ledger.json"], "");
    assert_eq!(run.status, 0, "{}", run.err);
    (run, rows(&folder.path().join("ledger.json")))
}

fn inspect_bytes(bytes: impl AsRef<[u8]>) -> (Run, Vec<String>) {
    let folder = tempdir().unwrap();
    let log = folder.path().join("app.inprogress");
    fs::write(&log, bytes).unwrap();
    inspect(&log)
}

#[test]
fn the_common_mistakes_are_found_in_spark_3_and_4_and_from_python() {
    assert_eq!(inspect(&log("basics")).1, BASICS);
    assert_eq!(inspect(&log("spark-3.5.zstd")).1, BASICS);
    // Python's sortBy runs two jobs of its own, and its take is handed a whole partition.
    let python = [&BASICS[..4], &["sort_sampling 18 6 hidden-job", "take_partial 5 5 partial"]].concat();
    assert_eq!(inspect(&log("python.zstd")).1, python);
}

#[test]
fn lost_executors_are_found() {
    let (run, rows) = inspect(&log("lost.zstd"));
    assert_eq!(rows, LOST);
    assert!(run.out.contains("cache_lost is 30; counted once it is 20 (inferred)."), "{}", run.out);
    assert!(run.out.contains("2      3      2    +10  count at executor-lost.scala:25"), "{}", run.out);
    assert_eq!(run.err, "");
}

#[test]
fn every_codec_gives_the_same_ledger() {
    for codec in ["zstd", "lz4", "snappy", "lzf"] {
        assert_eq!(inspect(&log(&format!("kinds.{codec}"))).1, KINDS, "{codec}");
    }
    assert_eq!(inspect_bytes(text_of("kinds.zstd")).1, KINDS);
}

#[test]
fn where_once_is_unknown_the_repeated_tasks_are_named() {
    let report = inspect(&log("kinds.zstd")).0.out;
    assert!(report.contains("Repeated tasks: stage 1, partitions 0, 1."), "{report}");
}

#[test]
fn partitions_are_worked_out_where_an_older_spark_does_not_log_them() {
    for (name, expected) in [("spark-3.5.zstd", &BASICS[..]), ("kinds.zstd", &KINDS)] {
        assert_eq!(inspect_bytes(text_of(name).replace("\"Partition ID\"", "\"Unknown\"")).1, expected);
    }
    assert_eq!(inspect_bytes(text_of("lost.zstd").replace("\"Partition ID\"", "\"Unknown\"")).1, LOST);
}

#[test]
fn a_log_that_is_cut_off_anywhere_is_read_as_far_as_it_goes() {
    for codec in ["zstd", "lz4", "snappy", "lzf"] {
        let bytes = fs::read(log(&format!("kinds.{codec}"))).unwrap();
        for length in [0, bytes.len() / 3, bytes.len() / 2 + 1] {
            let (run, rows) = inspect_bytes(&bytes[..length]);
            assert_eq!(rows.first().map(String::as_str), (length > 0).then_some(KINDS[0]));
            assert_eq!(run.err.trim(), "note: the log stops before the application's end: this is how it stood");
        }
    }
}

#[test]
fn a_job_that_is_still_running_is_no_finding() {
    let text = text_of("spark-3.5.zstd");
    let first_task = text.find("{\"Event\":\"SparkListenerTaskEnd\"").unwrap();
    let end = first_task + text[first_task..].find('\n').unwrap();
    assert_eq!(inspect_bytes(&text[..end]).1, ["two_actions 5 5"]);
}

#[test]
fn a_rolling_log_is_read_in_the_order_of_its_numbers() {
    let (folder, text) = (tempdir().unwrap(), text_of("lost.zstd"));
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    for (index, lines) in lines.chunks(lines.len() / 12).enumerate() {
        fs::write(folder.path().join(format!("events_{}_app", index + 1)), lines.concat()).unwrap();
    }
    assert_eq!(inspect(folder.path()).1, LOST);
    fs::remove_file(folder.path().join("events_1_app")).unwrap();
    assert!(inspect(folder.path()).0.err.contains("Spark has removed the first part of this log"));
}

#[test]
fn a_damaged_line_is_left_out_with_a_note() {
    let (run, rows) = inspect_bytes(text_of("lost.zstd").replacen('\n', "\n{\"Event\":\"SparkListenerJobEnd\",\n", 1));
    assert_eq!(rows, LOST);
    assert!(run.err.contains("left out: 1 line"), "{}", run.err);
}

#[test]
fn tasks_count_even_if_their_job_was_lost_or_has_an_impossible_size() {
    let text = text_of("lost.zstd");
    let huge = text.replace("\"Number of Partitions\":4", "\"Number of Partitions\":4000000000");
    for text in [text.replace("SparkListenerJobStart", "Dropped"), huge] {
        assert!(inspect_bytes(text).1[1].starts_with("map_stage_rerun 60 "));
    }
}

#[test]
fn escape_codes_in_call_sites_do_not_reach_the_terminal() {
    let report = inspect_bytes(text_of("lost.zstd").replace(" at executor-", "\\u001b at \\u001b[2J")).0.out;
    assert!(report.contains("[2Jlost.scala") && !report.contains('\x1b'), "{report}");
}

#[test]
fn strict_fails_only_on_findings() {
    let (folder, text) = (tempdir().unwrap(), text_of("lost.zstd"));
    fs::write(folder.path().join("clean"), &text[..text.find("\"Job ID\":1").unwrap()]).unwrap();
    let status = |log: &str| sprk(folder.path(), &["inspect", "--strict", log], "").status;
    assert_eq!((status("clean"), status(log("lost.zstd").to_str().unwrap())), (0, 3));
}

#[test]
fn what_is_no_log_is_refused_with_the_reason() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("notes"), "some\ntext\n").unwrap();
    fs::write(folder.path().join("damaged"), [&b"LZ4Block"[..], &[0xff; 64]].concat()).unwrap();
    let reasons = [
        ("missing", "no such file"),
        ("notes", "it is not a Spark event log"),
        ("damaged", "its compressed data is damaged"),
        (".", "name one log, such as ./notes"),
    ];
    for (log, reason) in reasons {
        let run = sprk(folder.path(), &["inspect", log], "");
        assert!(run.status == 2 && run.err.contains(reason), "{}", run.err);
    }
}
