//! The commands, options and exit statuses, and the shell behind a pipe.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tempfile::tempdir;

use crate::binary::{SPRK, sprk};
use crate::support::entries;
use crate::terminal::DEMO;

#[test]
fn the_status_says_how_a_script_ended() {
    let folder = tempdir().unwrap();
    let run = |arguments: &[&str]| {
        let run = sprk(folder.path(), &[&["run"], arguments].concat(), "");
        (run.status, run.out)
    };
    assert_eq!(run(&["-e", "println(1)"]), (0, "1\n".into()));
    assert_eq!(run(&["--echo", "-e", "-1"]), (0, "val res0: Int = -1\n".into()));
    assert_eq!(run(&["-e", "println(1); List[Int]().head"]), (1, "1\n".into()));
    assert_eq!(run(&["-e", "println(1); nonsense"]), (2, "".into()));
    assert_eq!(run(&["-e", "println(1)\n:nonsense"]), (2, "".into()));
    assert_eq!(run(&["-e", DEMO]), (0, "".into()));
    assert_eq!(run(&["--strict", "-e", DEMO]), (3, "".into()));
    for wrong in [&[][..], &["missing.sprk"], &["--master", "local[0]", "-e", "1"], &["--conf", "a", "-e", "1"]] {
        assert_eq!(run(wrong), (2, "".into()));
    }
}

#[test]
fn options_reach_the_context_and_arguments_reach_main() {
    let folder = tempdir().unwrap();
    let body = "println(Seq(sc.master, sc.appName, sc.defaultParallelism) ++ args)";
    let script = format!("#!/usr/bin/env sprk\nobject Job {{ def main(args: Array[String]): Unit = {body} }}");
    fs::write(folder.path().join("job"), script).unwrap();
    let options = ["--master", "local[3]", "--name", "n", "--conf", "spark.default.parallelism=5"];
    let run = sprk(folder.path(), &[&["run", "job", "a", "-1"], &options[..]].concat(), "");
    assert_eq!(run.out, "List(local[3], n, 5, a, -1)\n");
    assert!(sprk(folder.path(), &["job", "--echo"], "").out.ends_with(", --echo)\n"));
}

#[test]
fn a_property_that_would_change_the_result_is_refused_by_name() {
    let (folder, key) = (tempdir().unwrap(), "spark.hadoop.textinputformat.record.delimiter");
    let given = sprk(folder.path(), &["run", "--conf", &format!("{key}=;"), "-e", "println(1)"], "");
    let code = format!(r#"sc.stop(); new org.apache.spark.SparkContext(sc.getConf.set("{key}", ";")); println(1)"#);
    for (run, status) in [(given, 2), (sprk(folder.path(), &["run", "-e", &code], ""), 1)] {
        assert_eq!((run.status, run.out.as_str()), (status, ""));
        assert!(run.err.contains(&format!("sprk does not support the property `{key}`")), "{}", run.err);
    }
    assert_eq!(sprk(folder.path(), &["run", "--conf", "spark.task.cpus=1", "-e", "println(1)"], "").out, "1\n");
}

#[test]
fn warnings_go_to_standard_error_unless_it_is_quiet() {
    let folder = tempdir().unwrap();
    assert!(sprk(folder.path(), &["run", "-e", DEMO], "").err.contains("200"));
    assert_eq!(sprk(folder.path(), &["run", "--quiet", "--ledger", "a.json", "-e", DEMO], "").err, "");
    assert!(fs::read_to_string(folder.path().join("a.json")).unwrap().contains("second-action"));
}

#[test]
fn a_file_that_cannot_be_read_is_explained() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("latin.sprk"), b"1\n\"caf\xe9\"").unwrap();
    fs::write(folder.path().join("self.sprk"), ":load self.sprk").unwrap();
    let error = |file| sprk(folder.path(), &["run", file], "").err;
    assert_eq!(error("none.sprk"), "error: cannot read none.sprk: no such file or directory\n");
    assert_eq!(error("latin.sprk"), "error: cannot read latin.sprk: line 2 is not UTF-8; save the file as UTF-8\n");
    assert!(error("self.sprk").contains("does self.sprk load itself?"));
}

#[test]
fn behind_a_pipe_the_shell_prints_only_results_and_goes_on_after_errors() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("first.sprk"), "val a = 1").unwrap();
    fs::write(folder.path().join("second.sprk"), "val b = a + 1").unwrap();
    let slow = "sc.parallelize(1 to 1).foreach(_ => Thread.sleep(700))";
    let input = format!("val c = List(a,\n  b)\n  .sum\nnonsense\n{slow}\n:type c\nc");
    let run = sprk(folder.path(), &["-i", "second.sprk", "-I", "first.sprk"], &input);
    assert_eq!(run.out, "val b: Int = 2\nval c: List[Int] = List(1, 2)\nval c: Int = 3\nInt\nval res1: Int = 3\n");
    assert!(run.status == 0 && run.err.contains("nonsense") && !run.err.contains(['\x1b', '\r']), "{}", run.err);
}

#[test]
fn a_signal_ends_a_script_and_leaves_no_temporary_files() {
    let code = "val r = sc.parallelize(1 to 9); r.checkpoint(); r.count(); println(\"ready\"); while (true) {}";
    for (signal, status) in
        [(Signal::SIGHUP, 129), (Signal::SIGINT, 130), (Signal::SIGQUIT, 131), (Signal::SIGTERM, 143)]
    {
        let folder = tempdir().unwrap();
        let mut command = Command::new(SPRK);
        command.args(["run", "-e", code]).env("TMPDIR", folder.path()).stdin(Stdio::null());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        let before = entries(folder.path()).count();
        kill(Pid::from_raw(child.id() as i32), signal).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(status));
        assert!(before > 0 && entries(folder.path()).count() == 0);
    }
}

#[test]
fn a_script_runs_however_it_was_saved() {
    let folder = tempdir().unwrap();
    let plain = "val a = 1\nval b = List(a)\n  .map(_ + 1)\nprintln(b)\n";
    let marked = format!("\u{feff}#!/usr/bin/env sprk\n{}", plain.trim_end());
    let spaces = ["\t", "\u{a0}", "\u{3000}"].map(|space| plain.replace(' ', space));
    for script in [marked, plain.replace('\n', "\r\n"), plain.replace('\n', "\r")].iter().chain(&spaces) {
        fs::write(folder.path().join("my job.sprk"), script).unwrap();
        assert_eq!(sprk(folder.path(), &["my job.sprk"], "").out, "List(2)\n", "{script:?}");
        assert!(sprk(folder.path(), &[], script).out.ends_with("= List(2)\nList(2)\n"), "{script:?} behind a pipe");
    }
    let causes = [
        ("println(“a”)", "curly"),
        ("List（1）", "full-width"),
        ("rows.map(lambda x: x + 1)", "Python"),
        ("n = 1", "`val n"),
    ];
    for (script, cause) in causes {
        let run = sprk(folder.path(), &["run", "-"], script);
        assert!(run.status == 2 && run.err.contains(cause), "{}", run.err);
    }
}

#[test]
fn a_closed_pipe_ends_a_script_quietly() {
    let mut command = Command::new(SPRK);
    command.args(["run", "-e", "while (true) println(1)"]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    let run = child.wait_with_output().unwrap();
    assert_eq!((run.status.code(), run.stderr), (Some(0), Vec::new()));
}

#[test]
fn completions_know_the_options_and_the_lessons() {
    let script = sprk(tempdir().unwrap().path(), &["completions", "bash"], "").out;
    assert!(script.contains("--driver-memory") && script.contains("two-actions"));
}

#[test]
fn a_piped_transcript_runs_without_its_replies() {
    let transcript =
        "scala> val a = List(1,\n     | 2)\nval a: List[Int] = List(9)\nscala> a.sum\nres0: Int = (\n\na.size\n";
    let run = sprk(tempdir().unwrap().path(), &[], transcript);
    assert_eq!(run.out, "val a: List[Int] = List(1, 2)\nval res0: Int = 3\nval res1: Int = 2\n", "{}", run.err);
}

#[test]
fn a_master_in_the_code_counts_unless_the_command_line_names_one() {
    let folder = tempdir().unwrap();
    let threads = |master: &str, options: &[&str]| {
        let code = format!(r#"println(new org.apache.spark.SparkContext("{master}", "tides").defaultParallelism)"#);
        sprk(folder.path(), &[&["run", "-e", &code], options].concat(), "").out
    };
    assert_eq!(threads("local[37]", &[]), "37\n");
    assert_eq!(threads("local[37]", &["--master", "local[3]"]), "3\n");
    assert_eq!(threads("yarn", &[]), threads("local[*]", &[]));
}

#[test]
fn an_old_accumulator_with_a_first_value_can_be_used_at_once() {
    let code = "println(sc.accumulator(5).value + accumulator(2.5, \"b\").value)";
    assert_eq!(sprk(tempdir().unwrap().path(), &["run", "-e", code], "").out, "7.5\n");
}

#[test]
fn behind_a_pipe_what_is_not_utf_8_is_refused_and_never_guessed_at() {
    let folder = tempdir().unwrap();
    let run = sprk(folder.path(), &[], b"val a = 1\nprintln(\n\"caf\xe9\"\n)\nprintln(a)");
    assert_eq!((&*run.out, &*run.err), ("val a: Int = 1\n1\n", "error: line 3 is not UTF-8; save the file as UTF-8\n"));
    for (input, cause) in
        [(&b"\xff\xfe1\0\n\0"[..], "UTF-16"), (b"1\0+\0", "UTF-16"), (&vec![b'1'; 17 << 20], "16 MiB")]
    {
        for arguments in [&[][..], &["run", "-"]] {
            let run = sprk(folder.path(), arguments, input);
            assert!(run.status == 2 && run.err.lines().count() == 1 && run.err.contains(cause), "{}", run.err);
        }
    }
}

#[test]
fn options_may_come_before_the_file_or_the_command() {
    let folder = tempdir().unwrap();
    let code = "println(sc.master)";
    fs::write(folder.path().join("job"), code).unwrap();
    for rest in [&["job"][..], &["-q", "job", "--echo"], &["--", "job"], &["run", "job"], &["-e", code]] {
        let run = sprk(folder.path(), &[&["--master", "local[3]"], rest].concat(), "");
        assert_eq!(run.out, "local[3]\n", "{rest:?}: {}", run.err);
    }
    assert_eq!(sprk(folder.path(), &["-I", "job", "--master=local[4]"], "1").out, "local[4]\nval res0: Int = 1\n");
    assert!(sprk(folder.path(), &["./missing"], "").err.contains("no such file"));
}

#[test]
fn what_follows_any_command_that_loads_a_file_may_use_its_names() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("first.sprk"), "val a = 7").unwrap();
    for command in [":load", ":loa", ":paste"] {
        let script = format!("{command} first.sprk\nprintln(a)");
        assert_eq!(sprk(folder.path(), &["run", "-"], &script).out, "7\n");
        let check = sprk(folder.path(), &["check", "-"], &script);
        assert!(check.status == 0 && check.err.starts_with("note: what follows this is not checked"), "{}", check.err);
    }
}

#[test]
fn the_ledger_is_never_written_over_the_script() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("job.sprk"), "println(1)").unwrap();
    assert_eq!(sprk(folder.path(), &["run", "--ledger", "./job.sprk", "job.sprk"], "").status, 2);
    assert_eq!(fs::read_to_string(folder.path().join("job.sprk")).unwrap(), "println(1)");
}
