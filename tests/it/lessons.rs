//! The lessons: that their numbers are true, and how they are played.

use std::fs;

use tempfile::tempdir;

use crate::binary::sprk;
use crate::support::{entries, root};
use crate::terminal::{CTRL_C, CTRL_D, PROJECTOR, Terminal};

#[test]
fn every_stated_number_is_what_the_run_gives() {
    let home = tempdir().unwrap();
    let list = sprk(home.path(), &["learn"], "").out;
    // `no-unregister` does not compile, which is its point.
    assert_eq!(list.lines().count() + 1, entries(&root().join("examples")).count());
    for name in list.lines().filter_map(|line| line.split(' ').next()) {
        let script = fs::read_to_string(root().join(format!("examples/{name}.sprk"))).unwrap();
        let run = sprk(home.path(), &["learn", name], "");
        assert_eq!(run.status, 0, "{name}: {}", run.err);
        let answers: Vec<_> = script.lines().filter_map(|line| line.strip_prefix("// ask: ")).collect();
        assert!(!answers.is_empty() && answers.iter().all(|answer| run.out.contains(answer)), "{name}: {}", run.out);
    }
}

#[test]
fn each_example_without_commands_prints_what_spark_printed() {
    let home = tempdir().unwrap();
    for script in entries(&root().join("examples")).filter(|path| !fs::read_to_string(path).unwrap().contains("\n:")) {
        let recorded = root().join("tests/examples").join(script.file_name().unwrap()).with_extension("out");
        let run = sprk(home.path(), &["run", "--master", "local[2]", script.to_str().unwrap()], "");
        let printed = if run.status == 2 { "!! rejected\n" } else { &run.out };
        assert_eq!(printed, fs::read_to_string(recorded).unwrap(), "{}: {}", script.display(), run.err);
    }
}

#[test]
fn a_lesson_asks_runs_and_takes_the_learners_code() {
    let home = tempdir().unwrap();
    let mut terminal = Terminal::start(home.path(), PROJECTOR, &["learn", "two-actions"], &[]);
    terminal.shows("What will seen.value be?").enter("100").shows("Right: seen.value is 100.").pane_shows("seen 100");
    terminal.enter("rows.getNumPartitions").shows("Int = 3").enter("").shows("Step 2 of 4");
    terminal.enter("seen.value + 1").shows("Long = 101").enter("100").shows("seen.value is 200, not 100.");
    terminal.pane_shows("seen 200 +100 100 ▲").shows("Enter to go on");
    assert_eq!(terminal.press(CTRL_D).ends(), 0);
}

#[test]
fn a_teachers_file_is_played_and_its_numbers_are_checked() {
    let home = tempdir().unwrap();
    fs::write(home.path().join("mine.sprk"), "// Mine\n\n// Some sums.\nval n = 1 + 1\n// ask: n is 3\n").unwrap();
    let run = sprk(home.path(), &["learn", "mine.sprk"], "2\n");
    assert!(run.out.contains("Some sums.") && run.out.contains("Right: n is 2."), "{}", run.out);
    assert_eq!((run.status, run.err.as_str()), (1, "note: the lesson expects n to be 3\n"));
    assert!(sprk(home.path(), &["learn", "lazyness"], "").err.contains("did you mean `laziness`?"));
}

#[test]
fn an_answer_that_never_comes_can_be_interrupted() {
    let home = tempdir().unwrap();
    let lesson = "def stuck = { println(\"loop\" + \"ing\"); while (true) {}; 1 }\n// ask: stuck is 1\n";
    fs::write(home.path().join("mine.sprk"), lesson).unwrap();
    let mut terminal = Terminal::start(home.path(), PROJECTOR, &["learn", "mine.sprk"], &[]);
    terminal.shows("guess>").enter("").shows("looping").press(CTRL_C).shows("interrupted").shows("The end.");
}
