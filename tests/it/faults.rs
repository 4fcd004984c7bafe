//! Disks that fill up, files that are damaged, and output that has nowhere to go.

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::tempdir;

use crate::binary::{Run, SPRK, sprk};
use crate::support::files_under;
use crate::terminal::{CTRL_D, DEMO, Terminal, UP, WIDE};

/// Runs a line of `sh`, in which `$0` is sprk and `$1` is `code`, where no file can grow past 512 bytes.
fn on_a_full_disk(folder: &Path, line: &str, code: &str) -> Run {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("ulimit -f 1; {line}"), SPRK, code]);
    Run::of(command.current_dir(folder).env("TMPDIR", folder))
}

#[test]
fn a_job_that_fills_the_disk_fails_and_leaves_no_files_and_the_shell_goes_on() {
    let jobs = [
        "rows.repartition(2).count()",
        "rows.sortBy(-_).count()",
        "rows.persist(org.apache.spark.storage.StorageLevel.DISK_ONLY).count()",
        "sc.setCheckpointDir(\"kept\"); rows.checkpoint(); rows.count()",
        "rows.saveAsTextFile(\"saved\")",
    ];
    for job in jobs {
        let (folder, entries) = (tempdir().unwrap(), format!("val rows = sc.range(0, 400000, 1, 2)\n{job}\nrows.id"));
        let run = on_a_full_disk(folder.path(), r#"echo "$1" | "$0" --driver-memory 4m"#, &entries);
        assert!(run.err.contains("IOException") && run.err.contains("File too large"), "{job}: {}", run.err);
        assert!(run.out.ends_with(": Int = 1\n") && files_under(folder.path()).is_empty(), "{job}: {}", run.out);
    }
}

#[test]
fn a_file_that_cannot_be_written_whole_stays_as_it_was() {
    let (folder, script) = (tempdir().unwrap(), format!("{DEMO}\nprintln(\"{}\")\n", "-".repeat(600)));
    fs::write(folder.path().join("job.sprk"), &script).unwrap();
    let lines = [
        r#""$0" check --fix job.sprk"#,
        r#""$0" run -e "$1" --ledger job.sprk"#,
        r#""$0" run -e "$1
:save job.sprk""#,
        r#""$0" run -e "$1
:export new.svg""#,
    ];
    for line in lines {
        let run = on_a_full_disk(folder.path(), line, &script);
        assert!(run.status == 1 && run.err.contains(": file too large"), "{line}: {}", run.err);
        assert_eq!(fs::read_to_string(folder.path().join("job.sprk")).unwrap(), script);
        assert_eq!(files_under(folder.path()).len(), 1);
    }
}

#[test]
fn output_that_does_not_fit_is_said_once_and_fails_the_run() {
    let lines = [r#""$0" run -e "$1""#, r#""$0" learn"#, r#""$0" completions bash"#, r#"yes :help | "$0""#];
    for line in lines {
        let run =
            on_a_full_disk(tempdir().unwrap().path(), &format!("{line} >out"), "sc.range(0, 999).foreach(println)");
        assert_eq!((run.status, run.err.matches("cannot write the output").count()), (1, 1), "{line}: {}", run.err);
    }
}

#[test]
fn a_closed_pipe_ends_the_shell_even_if_only_commands_print() {
    let run = on_a_full_disk(tempdir().unwrap().path(), r#"yes :help | "$0" | head -n 1"#, "");
    assert!(run.out.starts_with(":help") && !run.err.contains("error"), "{}", run.err);
}

/// Enters `setup`, which prints a line with `at:`, and does the harm. Gives the errors of the `rows.count()` that follows.
fn after_harm(setup: &str, harm: impl FnOnce(u32, &str) -> io::Result<()>) -> String {
    let mut command = Command::new(SPRK);
    let mut shell = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut input = shell.stdin.take().unwrap();
    writeln!(input, "val rows = sc.range(0, 99)\n{setup}").unwrap();
    let mut output = BufReader::new(shell.stdout.take().unwrap()).lines().map(Result::unwrap);
    harm(shell.id(), &output.find_map(|line| line.strip_prefix("at:").map(str::to_owned)).unwrap()).unwrap();
    writeln!(input, "rows.count()\nrows.id").unwrap();
    drop(input);
    assert!(output.last().unwrap().ends_with(": Int = 1"));
    String::from_utf8(shell.wait_with_output().unwrap().stderr).unwrap()
}

fn overwrite(file: &Path) -> io::Result<()> {
    fs::write(file, vec![1; fs::read(file)?.len()])
}

#[test]
fn a_checkpoint_that_was_deleted_or_changed_is_named_and_the_shell_goes_on() {
    let errors = |harm: fn(&Path) -> io::Result<()>| {
        let setup = r#"rows.checkpoint(); rows.count(); println(rows.getCheckpointFile.get.replace("file:", "at:"))"#;
        after_harm(setup, |_, folder| harm(&Path::new(folder).join("part-00000")))
    };
    assert!(errors(|file| fs::remove_file(file)).contains("part-00000 cannot be used: No such file"));
    assert!(errors(|file| fs::write(file, "short")).contains("part-00000 was changed after it was written"));
    assert!(errors(overwrite).contains("part-00000 was changed after it was written"));
}

#[test]
#[cfg(target_os = "linux")]
fn so_is_a_temporary_file_that_was_changed() {
    let setup = r#"rows.persist(org.apache.spark.storage.StorageLevel.DISK_ONLY).count(); println("at:")"#;
    let errors = after_harm(setup, |shell, _| {
        // It has no name, and can be reached only as a file that the shell has open.
        let is_nameless =
            |open: &std::path::PathBuf| open.read_link().is_ok_and(|it| it.to_string_lossy().ends_with("(deleted)"));
        crate::support::entries(Path::new(&format!("/proc/{shell}/fd")))
            .filter(is_nameless)
            .try_for_each(|file| overwrite(&file))
    });
    assert!(errors.contains("a temporary file in") && errors.contains("was changed after"), "{errors}");
}

#[test]
fn a_gzip_file_that_is_cut_off_is_named() {
    let (folder, mut whole) = (tempdir().unwrap(), flate2::write::GzEncoder::new(Vec::new(), Default::default()));
    (0..999).for_each(|n| writeln!(whole, "{n}").unwrap());
    let whole = whole.finish().unwrap();
    for bytes in [&whole[..whole.len() / 2], &whole[..whole.len() - 1], b"plain text, by another name\n"] {
        fs::write(folder.path().join("a.gz"), bytes).unwrap();
        let run = sprk(folder.path(), &["run", "-e", "println(sc.textFile(\"a.gz\").count())"], "");
        assert!(run.status == 1 && run.err.contains("a.gz: it is cut off, damaged or not gzip"), "{}", run.err);
    }
}

#[test]
fn the_prompt_works_with_nowhere_to_keep_its_history_or_its_socket() {
    let home = tempdir().unwrap();
    fs::write(home.path().join("sprk"), "").unwrap();
    let mut terminal = Terminal::start(home.path(), WIDE, &[], &[("TMPDIR", "missing")]);
    terminal.shows("there will be no pane").shows("history will not be kept").prompts();
    terminal.enter("6 * 7").shows("res0: Int = 42").prompts().press(UP).enter("").shows("res1: Int = 42");
    assert_eq!(terminal.prompts().press(CTRL_D).ends(), 0);
}
