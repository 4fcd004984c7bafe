//! The reader of event logs and the ledger behind it, on logs that Spark wrote.

use std::fs;
use std::path::Path;

use fancy_regex::Regex;
use sprk::spark::Inspection;

use super::{Dice, fuzz};
use crate::inspect::{log, text_of};

const VALUES: &str = r#"0 1 2 3 7 -1 20000 2147483647 4294967295 9223372036854775807 18446744073709551615 1e99 null true false [] {}
    "" "0" "-9223372036854775808" "1.5" "NaN" "[]" "[é]" "[" "é" "\u001b[2J" "Resubmitted" "FetchFailed" "CartesianRDD""#;

/// A field that the reader looks at, and its value.
const FIELD: &str = r#""(?:(?:Job|Stage|RDD|Partition|Executor|Stage Attempt) ID|Parent IDs|ID|Index|Attempt|Number of (?:Tasks|Partitions)|(?:Stage )?Name|Callsite|Update|Value|Reason|Result|Event|Task Type|Use \w+|\w+ Read)":\[?([\w-]+|"[^"]*")"#;

/// The events that the reader looks at, from the start of a job on.
fn excerpt<'a>(lines: &'a [String], dice: &mut Dice) -> Vec<&'a str> {
    let start = dice.below(lines.len());
    let start = lines[..start].iter().rposition(|line| line.contains("SparkListenerJobStart")).unwrap_or(0);
    lines[start..].iter().take(10 + dice.below(60)).map(String::as_str).collect()
}

/// Events are lost, repeated or out of order, or say what cannot be.
fn falsify(logs: &[Vec<String>], field: &Regex, dice: &mut Dice) -> String {
    let [mut lines, other] = [(); 2].map(|()| excerpt(dice.pick(logs).as_slice(), dice));
    (0..dice.below(3)).for_each(|_| dice.splice(&mut lines, &other, 4));
    let mut lines: Vec<_> = lines.into_iter().map(str::to_owned).collect();
    let values: Vec<_> = VALUES.split_whitespace().collect();
    for _ in 0..dice.below(8).min(lines.len()) {
        let at = dice.below(lines.len());
        let line = &mut lines[at];
        let places: Vec<_> = field.captures_iter(&**line).map(|it| it.unwrap().get(1).unwrap().range()).collect();
        if !places.is_empty() {
            let own = line[dice.pick(&places).clone()].to_owned();
            let value = if dice.below(4) == 0 { &*own } else { dice.pick(&values) };
            line.replace_range(dice.pick(&places).clone(), value);
        }
    }
    lines.concat()
}

fn corrupt(files: &[Vec<u8>], dice: &mut Dice) -> Vec<u8> {
    let file = dice.pick(files);
    let mut bytes = file[..dice.below(file.len().min(20_000))].to_vec();
    let spare: Vec<_> = (0..=u8::MAX).collect();
    (0..=dice.below(3)).for_each(|_| dice.splice(&mut bytes, &spare, 4));
    bytes
}

#[test]
fn the_log_reader_reports_or_explains() {
    let is_read = |line: &&str| !line.contains("TaskStart") && !line.contains("EnvironmentUpdate");
    let lines = |name| text_of(name).split_inclusive('\n').filter(is_read).map(str::to_owned).collect();
    let logs = ["kinds.zstd", "lost.zstd", "python.zstd", "spark-3.5.zstd"].map(lines);
    let files = ["zstd", "lz4", "snappy", "lzf"].map(|codec| fs::read(log(&format!("kinds.{codec}"))).unwrap());
    let field = Regex::new(FIELD).unwrap();
    let make = move |dice: &mut Dice| match dice.below(8) {
        0 => corrupt(&files, dice),
        1 => corrupt(&[falsify(&logs, &field, dice).into()], dice),
        2 => falsify(&logs, &field, dice).replace("Partition ID", "Unknown").into(),
        _ => falsify(&logs, &field, dice).into(),
    };
    let accepts = |file: &Path| {
        let Ok(inspection) = Inspection::of(file) else { return false };
        assert!(!inspection.report().contains('\x1b'));
        serde_json::from_str::<serde_json::Value>(&inspection.json()).unwrap();
        true
    };
    fuzz("log", 300, make, move || accepts);
}
