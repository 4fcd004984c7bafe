//! `sprk run` prints what Apache Spark printed. `tests/cases/README.md` describes the cases.

use std::fs;
use std::sync::LazyLock;

use fancy_regex::{Captures, Regex};

use crate::binary::sprk;
use crate::support::{Case, cases, scratch};

macro_rules! folders {
    ($($folder:ident)*) => {
        const FOLDERS: &[&str] = &[$(stringify!($folder)),*];
        $(
            #[test]
            fn $folder() {
                check_folder(stringify!($folder));
            }
        )*
    };
}

folders!(accumulators collections core engine files language library lineage older partitioning programs rdd repl reports);

#[test]
fn no_folder_of_cases_is_left_out() {
    assert_eq!(FOLDERS.iter().map(|folder| cases(folder).len()).sum::<usize>(), cases("").len());
}

fn check_folder(folder: &str) {
    let cases = cases(folder);
    assert!(!cases.is_empty());
    let faults = cases.iter().filter_map(|case| Some(format!("{}: {}", case.path.display(), check(case).err()?)));
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{} of {} failed\n\n{}", faults.len(), cases.len(), faults.join("\n\n"));
}

fn check(case: &Case) -> Result<(), String> {
    let mut expected = masked(&fs::read_to_string(case.path.with_extension("out")).unwrap(), case.echoes());
    let failure = expected.pop_if(|line| line.starts_with("!! ")).map(|line| line[3..].to_owned());

    let folder = scratch();
    let mut arguments = vec!["run", "--master", case.master(), case.path.to_str().unwrap()];
    arguments.extend(case.echoes().then_some("--echo"));
    let run = sprk(folder.path(), &arguments, "");

    let (status, named) = match failure.as_deref() {
        None => (0, String::new()),
        Some("rejected") => (2, format!("{}:", case.path.display())),
        Some(exception) => (1, exception.to_owned()),
    };
    if run.status != status || !run.err.contains(&named) {
        return Err(format!(
            "expected status {status} and {named:?} on standard error, but got {}\n{}",
            run.status, run.err
        ));
    }
    let printed = masked(&run.out, case.echoes());
    match (0..expected.len().max(printed.len())).find(|&line| expected.get(line) != printed.get(line)) {
        Some(line) if status != 2 => {
            Err(format!("line {}\n  spark: {:?}\n  sprk:  {:?}", line + 1, expected.get(line), printed.get(line)))
        }
        _ => Ok(()),
    }
}

/// The lines, without what depends on the JVM or on how the case was recorded.
pub fn masked(text: &str, echo: bool) -> Vec<String> {
    static MASKS: LazyLock<[(Regex, &str); 4]> = LazyLock::new(|| {
        [
            (r" at (?:<console>|\S+\.sprk):\d+", " at SITE"),
            (r"(MemorySize|DiskSize): [\d.]+ \w+", "$1: SIZE"),
            (r"\(id: \d+,", "(id: ID,"),
            (r"Broadcast\(\d+\)", "Broadcast(ID)"),
        ]
        .map(|(pattern, mask)| (Regex::new(pattern).unwrap(), mask))
    });
    static ECHOED_TYPE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)^va[lr] \w+: .*? =").unwrap());
    static PACKAGE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b(?:[a-z]\w*\.)+(?=[A-Z])").unwrap());

    let mut text = MASKS.iter().fold(text.to_owned(), |text, (pattern, mask)| pattern.replace_all(&text, *mask).into());
    if echo {
        text = ECHOED_TYPE
            .replace_all(&text, |found: &Captures<str>| PACKAGE.replace_all(&found[0], "").into_owned())
            .into();
    }
    text.lines().map(str::to_owned).collect()
}
