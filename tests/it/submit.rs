//! How sprk finds, starts and stops Spark. A shell script stands in for Spark, so these need only Rust.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tempfile::{TempDir, tempdir};

use crate::binary::{Run, SPRK};
use crate::support::entries;

const COMPILER: &str = r#"while [ "$1" != -d ]; do shift; done; echo jar >"$2"; echo compiled >>compilations"#;

/// Answers one request, and ends when its input does.
const OBLIGING: &str = r#"read -r request; printf '%s\n' "$request" >request
echo 'a line of the log' >&2
printf '%s\n' '@reply {"Out":"1\n"}' '@reply {"Ended":"Done"}'
read -r request; echo '@reply {"Exiting":null}'"#;

/// Starts a process of its own, prints both ids, and waits.
const LINGERING: &str = r#"sleep 600 & printf '@reply {"Out":"%s %s\\n"}\n' $$ $!; wait"#;

pub struct Mock(TempDir);

impl Mock {
    pub fn new(submit: &str) -> Mock {
        let mock = Mock(tempdir().unwrap());
        ["spark/bin", "spark/jars", "tmp", "path"].iter().for_each(|it| fs::create_dir_all(mock.path(it)).unwrap());
        fs::write(mock.path("spark/jars/spark-core_2.13-4.0.0.jar"), "").unwrap();
        mock.program("spark/bin/spark-class", COMPILER);
        mock.program("spark/bin/spark-submit", &format!("printf '%s\\n' \"$@\" >arguments\n{submit}"));
        mock
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Another process writes it: one that this process had open could not be run while other tests fork.
    fn program(&self, name: &str, script: &str) {
        let write = r#"printf '#!/bin/sh\nPATH=/usr/bin:/bin\n%s\n' "$1" >"$0"; chmod +x "$0""#;
        assert!(Command::new("sh").args(["-c", write]).arg(self.path(name)).arg(script).status().unwrap().success());
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    fn sprk(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(SPRK);
        command.args(arguments).current_dir(&self.0).stdin(Stdio::null()).env_remove("PYSPARK_PYTHON");
        let places = [("SPARK_HOME", "spark"), ("XDG_CACHE_HOME", "cache"), ("TMPDIR", "tmp"), ("PATH", "path")];
        command.envs(places.map(|(variable, name)| (variable, self.path(name))));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.sprk(arguments))
    }

    fn is_tidy(&self) -> bool {
        entries(&self.path("tmp")).count() == 0
    }
}

/// A process that nothing has waited for yet has ended all the same.
fn is_alive(id: i32) -> bool {
    let state = fs::read_to_string(Path::new("/proc").join(id.to_string()).join("stat")).unwrap_or_default();
    kill(Pid::from_raw(id), None).is_ok() && !state.contains(") Z ")
}

pub fn await_end(id: i32) {
    let ends = (0..1200).any(|_| {
        thread::sleep(Duration::from_millis(50));
        !is_alive(id)
    });
    assert!(ends, "process {id} was left running");
}

#[test]
fn options_reach_spark_submit_as_separate_arguments() {
    let mock = Mock::new(OBLIGING);
    let options =
        ["--name", "a b", "--conf", "k=x y; $z", "--driver-java-options", "-Da=1 -Db", "--num-executors", "3"];
    for master in ["yarn", "k8s://https://127.0.0.1:1", "spark://127.0.0.1:1"] {
        let run = mock.run(&[&["run", "--master", master, "-e", "println(1)"], &options[..]].concat());
        assert_eq!((run.status, &*run.out, &*run.err), (0, "1\n", ""));
        let expected = [&["--master", master], &options[..], &["--class"]].concat().join("\n");
        assert!(mock.read("arguments").starts_with(&expected), "{}", mock.read("arguments"));
    }
    assert_eq!(mock.read("compilations"), "compiled\n");
    assert!(mock.is_tidy());
}

#[test]
fn only_the_command_line_sends_work_to_spark() {
    let mock = Mock::new(OBLIGING);
    assert_eq!(mock.run(&["run", "--master", "local[2]", "-e", "println(2)"]).out, "2\n");
    assert_eq!(mock.read("arguments"), "");
    let run = mock.run(&["run", "--spark", "--verbose", "-e", "parallelize(1 to 2)"]);
    assert!(mock.read("arguments").starts_with("--master\nlocal[*]\n") && run.err.contains("a line of the log"));
    assert!(mock.read("request").contains(r#""text":"sc.parallelize(1 to 2)""#));
}

#[test]
fn what_real_spark_cannot_do_is_refused_by_name_before_it_starts() {
    let mock = Mock::new(OBLIGING);
    fs::write(mock.path("faults.sprk"), "println(1)\n:lose 0\n").unwrap();
    let refusals: [(&[&str], _); 7] = [
        (&["run", "--spark", "faults.sprk"], "`:lose` does not work on real Spark"),
        (&["verify", "faults.sprk"], "faults.sprk:2"),
        (&["run", "--spark", "-e", ":load other.sprk"], "`:load` does not work"),
        (&["run", "--master", "yarn", "--deploy-mode", "cluster", "-e", "1"], "--deploy-mode client"),
        (&["run", "--jars", "a.jar", "-e", "1"], "--jars is for real Spark"),
        (&["run", "--spark", "--master", "yarm", "-e", "1"], "cannot use the master yarm"),
        (&["learn", "--spark", "two-actions"], "lessons run on sprk's own engine"),
    ];
    for (arguments, reason) in refusals {
        let run = mock.run(arguments);
        assert!(run.status == 2 && run.out.is_empty() && run.err.contains(reason), "{}", run.err);
    }
    assert_eq!(mock.read("arguments"), "");
}

#[test]
fn spark_is_found_on_the_path_or_in_python_or_its_installation_is_explained() {
    let mock = Mock::new(OBLIGING);
    let run = || Run::of(mock.sprk(&["run", "--spark", "-e", "1"]).env_remove("SPARK_HOME"));
    assert!(run().status == 2 && run().err.contains("python3 -m pip install pyspark"));
    mock.program("path/python3", &format!("echo {}", mock.path("spark").display()));
    assert_eq!(run().out, "1\n");
    fs::remove_file(mock.path("path/python3")).unwrap();
    symlink(mock.path("spark/bin/spark-submit"), mock.path("path/spark-submit")).unwrap();
    assert_eq!(run().out, "1\n");
    let wrong = Run::of(mock.sprk(&["run", "--spark", "-e", "1"]).env("SPARK_HOME", mock.path("tmp")));
    assert!(wrong.status == 2 && wrong.err.contains("which has no bin/spark-submit"));
}

#[test]
fn a_spark_that_fails_is_quoted() {
    let run = Mock::new("echo 'Error: no such queue' >&2; exit 7").run(&["run", "--master", "yarn", "-e", "1"]);
    assert!(run.status == 1 && run.err.contains("Spark ended with status 7") && run.err.contains("no such queue"));
}

#[test]
fn no_process_and_no_file_outlasts_a_signal_or_the_death_of_the_driver() {
    let endings = [(true, Signal::SIGINT, 130), (true, Signal::SIGTERM, 143), (false, Signal::SIGKILL, 1)];
    for (is_for_sprk, signal, status) in endings {
        let mock = Mock::new(LINGERING);
        let mut sprk = mock.sprk(&["run", "--spark", "-e", "1"]);
        let mut sprk = sprk.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let line = BufReader::new(sprk.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let ids: Vec<i32> = line.split(' ').map(|id| id.parse().unwrap()).collect();
        let modes: Vec<_> =
            entries(&mock.path("tmp")).map(|it| it.metadata().unwrap().permissions().mode() & 0o777).collect();
        assert_eq!(modes, [0o700]);

        kill(Pid::from_raw(if is_for_sprk { sprk.id() as i32 } else { ids[0] }), signal).unwrap();
        assert_eq!(sprk.wait().unwrap().code(), Some(status));
        ids.into_iter().for_each(await_end);
        assert!(mock.is_tidy());
    }
}
