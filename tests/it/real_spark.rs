//! sprk on real Spark, on loopback. Run these with `source tests/spark/env; cargo test --test it real_spark -- --ignored
//! --test-threads 1`. A JVM is slow to start, so each test makes the most of one.

use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tempfile::{TempDir, tempdir};

use crate::binary::{Run, SPRK, sprk};
use crate::conformance::masked;
use crate::inspect::{BASICS, log, rows};
use crate::submit::await_end;
use crate::support::{Case, cases, entries, scratch};
use crate::terminal::{CTRL_C, CTRL_D, Terminal, WIDE};

fn script(name: &str) -> String {
    log("../scripts").join(name).to_str().unwrap().to_owned()
}

/// The cases as one script, and what Spark printed for them. `between` runs before each.
fn joined(cases: &[Case], between: impl Fn(&Case) -> String) -> (String, Vec<String>) {
    let expected = cases.iter().map(|case| fs::read_to_string(case.path.with_extension("out")).unwrap());
    let scripts = cases.iter().map(|case| format!("{}\n{}\n", between(case), case.source));
    (scripts.collect(), masked(&expected.collect::<String>(), false))
}

/// A whole program, a transcript, and a script that leaves its checkpoint folder to sprk.
fn needs_a_run_of_its_own(case: &Case) -> bool {
    let has = |text| case.source.contains(text);
    has("def main") || has("scala>") || has(".checkpoint") && !has("setCheckpointDir")
}

#[test]
#[ignore = "needs Spark"]
fn the_core_and_older_cases_print_what_spark_shell_does() {
    let (cases, whole): (Vec<_>, Vec<_>) =
        (cases("core").into_iter().chain(cases("older"))).partition(|case| !needs_a_run_of_its_own(case));
    // A new context numbers its RDDs from 0.
    let fresh = |case: &Case| {
        let conf = format!("new org.apache.spark.SparkConf().setMaster(\"{}\")", case.master());
        format!("sc.stop()\nval sc = org.apache.spark.SparkContext.getOrCreate({conf})")
    };
    let mut runs = vec![joined(&cases, fresh)];
    runs.extend(whole.chunks(1).map(|case| joined(case, |_| String::new())));
    for (text, expected) in runs {
        let folder = scratch();
        fs::write(folder.path().join("cases.sprk"), text).unwrap();
        let run = sprk(folder.path(), &["run", "--spark", "--master", "local[2]", "cases.sprk"], "");
        assert_eq!((run.status, masked(&run.out, false)), (0, expected), "{}", run.err);
    }
}

#[test]
#[ignore = "needs Spark"]
fn the_ledger_is_kept_and_the_programs_own_event_log_too() {
    let (folder, basics) = (tempdir().unwrap(), log("scripts/basics.scala"));
    fs::create_dir(folder.path().join("logs")).unwrap();
    let mut arguments = vec!["run", "--spark", "--master", "local[2,3]", "--strict", "--ledger", "live.json"];
    arguments.extend([
        "--conf",
        "spark.eventLog.enabled=true",
        "--conf",
        "spark.eventLog.dir=logs",
        basics.to_str().unwrap(),
    ]);
    let run = sprk(folder.path(), &arguments, "");
    assert!(run.status == 3 && run.err.contains("two_actions is 20; counted once it is 10 (inferred)"), "{}", run.err);
    assert_eq!(rows(&folder.path().join("live.json")), BASICS);

    let own = entries(&folder.path().join("logs")).next().unwrap();
    let run = sprk(folder.path(), &["inspect", own.to_str().unwrap(), "--ledger", "logged.json"], "");
    assert_eq!((rows(&folder.path().join("logged.json")), &*run.err), (BASICS.map(String::from).to_vec(), ""));
}

#[test]
#[ignore = "needs Spark"]
fn scala_beyond_sprk_runs_and_an_exception_is_placed() {
    let run =
        sprk(tempdir().unwrap().path(), &["run", "--spark", "--master", "local[2]", "-q", &script("beyond.sprk")], "");
    assert_eq!((run.status, &*run.out), (1, "é😀 7 2 4\n10\nann! 12\nbo! 11\ntrue\n"), "{}", run.err);
    assert!(run.err.starts_with("on standard error\nerror: org.apache.spark.SparkException"), "{}", run.err);
    assert!(
        run.err.contains("beyond.sprk:32") && run.err.contains("caused by java.lang.ArithmeticException"),
        "{}",
        run.err
    );
}

#[test]
#[ignore = "needs Spark"]
fn a_script_that_does_not_compile_does_not_start() {
    let run = sprk(tempdir().unwrap().path(), &["run", "--spark", "-e", "println(1)\nval n: Int = \"one\""], "");
    assert!(run.status == 2 && run.out.is_empty() && run.err.contains("<code>:2:14"), "{}", run.err);
}

#[test]
#[ignore = "needs Spark"]
fn verify_passes_over_open_orders_and_keeps_the_runs_files_apart() {
    let folder = tempdir().unwrap();
    let run = sprk(folder.path(), &["verify", "--master", "local[2]", &script("saves.sprk")], "");
    assert!(run.status == 0 && run.out.contains("2 files saved, status 4"), "{}{}", run.out, run.err);
    assert_eq!(entries(folder.path()).count(), 0);
}

#[test]
#[ignore = "needs Spark"]
fn the_prompt_and_the_pane_follow_real_spark() {
    let home = tempdir().unwrap();
    let mut terminal = Terminal::start(home.path(), WIDE, &["--spark", "--master", "local[2]"], &[]);
    terminal.patience = Duration::from_secs(120);
    terminal.prompts().enter("val counter = sc.longAccumulator(\"seen\")").shows("val counter").prompts();
    terminal.enter("val rows = sc.parallelize(1 to 100, 2).repartition(3)").shows("MapPartitionsRDD[4]").prompts();
    terminal.enter(".map { x => counter.add(1); x }").shows("MapPartitionsRDD[5]").prompts();
    terminal.enter("rows.count()").shows("val res0: Long = 100").pane_shows("seen 100 +100 100").prompts();
    terminal.enter("rows.sum()").shows("counted once it is 100").pane_shows("seen 200 +100 100 ▲");
    terminal
        .pane_shows("Lineage · rows")
        .pane_shows("+seen 2 2 2")
        .pane_shows("1 sum 1 stage, 1 skipped, 3 tasks seen +100");
    terminal.prompts().enter(":why counter").shows("second-action").prompts();
    terminal.enter("rows.nonsense").shows("value nonsense is not a member").prompts();
    terminal.enter(":evict rows").shows("does not work on real Spark").prompts();
    // One task, so that no other prints after the prompt is back.
    terminal.enter("sc.range(0, 1, 1, 1).foreach { _ => println(\"as\" + \"leep\"); Thread.sleep(60000) }");
    terminal.shows("asleep");
    terminal.press(CTRL_C).shows("interrupted").prompts();
    terminal.enter(":type rows.first()").shows("\nInt").prompts().press("rows.partiti\t").shows("partitioner");
    // The line editor drops keys that it reads together with Ctrl-C, so the prompt must be the one that follows it.
    assert_eq!(terminal.press(CTRL_C).prompts().press(CTRL_D).ends(), 0);
}

#[test]
#[ignore = "needs Spark"]
fn spark_ends_by_itself_when_sprk_is_killed() {
    let folder = tempdir().unwrap();
    let mut sprk = Command::new(SPRK);
    sprk.args(["run", "--spark", "-e", "println(ProcessHandle.current.pid); while (true) {}"])
        .env("TMPDIR", folder.path());
    let mut sprk = sprk.stdout(Stdio::piped()).spawn().unwrap();
    let driver = BufReader::new(sprk.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    sprk.kill().and_then(|()| sprk.wait()).unwrap();
    await_end(driver.parse().unwrap());
    assert_eq!(entries(folder.path()).count(), 0);
}

/// A standalone master and two workers, each a process of its own.
struct Cluster {
    url: String,
    daemons: Vec<Child>,
    folder: TempDir,
}

impl Cluster {
    fn start() -> Cluster {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let url = format!("spark://{address}");
        let mut cluster = Cluster { url: url.clone(), daemons: Vec::new(), folder: tempdir().unwrap() };
        cluster.spawn("master.Master", &["--port", &address.port().to_string()]);
        let listens = (0..600).any(|_| {
            thread::sleep(Duration::from_millis(100));
            TcpStream::connect(address).is_ok()
        });
        assert!(listens, "the master did not start");
        for work in ["first", "second"] {
            cluster.spawn("worker.Worker", &["--cores", "1", "--memory", "1g", "--work-dir", work, &url]);
        }
        cluster
    }

    fn spawn(&mut self, class: &str, arguments: &[&str]) {
        let home = PathBuf::from(env::var_os("SPARK_HOME").expect("source tests/spark/env first"));
        let mut command = Command::new(home.join("bin/spark-class"));
        command
            .arg(format!("org.apache.spark.deploy.{class}"))
            .args(["--host", "127.0.0.1", "--webui-port", "0"])
            .args(arguments);
        command.env("SPARK_LOCAL_IP", "127.0.0.1").env("SPARK_SCALA_VERSION", "2.13");
        command.env("SPARK_DAEMON_JAVA_OPTS", "-Dspark.master.rest.enabled=false -XX:TieredStopAtLevel=1");
        self.daemons
            .push(command.current_dir(&self.folder).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    }

    fn run(&self, folder: &Path, script: &str) -> Run {
        let mut arguments = vec!["run", "--master", &self.url, "--ledger", "ledger.json", "cases.sprk"];
        let settings = [
            "spark.ui.enabled=false",
            "spark.driver.host=127.0.0.1",
            "spark.default.parallelism=2",
            "spark.shuffle.io.maxRetries=0",
            "spark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1",
        ];
        arguments.extend(settings.into_iter().flat_map(|setting| ["--conf", setting]));
        fs::write(folder.join("cases.sprk"), script).unwrap();
        sprk(folder, &arguments, "")
    }
}

impl Drop for Cluster {
    /// A worker that is asked to end takes its executors with it.
    fn drop(&mut self) {
        for daemon in self.daemons.iter_mut().rev() {
            kill(Pid::from_raw(daemon.id() as i32), Signal::SIGTERM).ok();
            daemon.wait().ok();
        }
    }
}

#[test]
#[ignore = "needs Spark"]
fn a_standalone_cluster_runs_cases_and_the_ledger_explains_a_killed_executor() {
    let names = ["two_actions_count_twice", "broadcast_lookup_join", "cache_stops_the_recount", "spark_1_accumulator"];
    let mut sample: Vec<_> = cases("core").into_iter().chain(cases("older")).collect();
    sample.retain(|case| names.iter().any(|name| case.path.ends_with(format!("{name}.sprk"))));
    assert_eq!(sample.len(), names.len());
    let (text, mut expected) = joined(&sample, |_| String::new());
    expected.push("2 groups, counted too often: true".into());

    let folder = scratch();
    let run = Cluster::start().run(folder.path(), &(text + &fs::read_to_string(script("crash.sprk")).unwrap()));
    assert_eq!((run.status, masked(&run.out, false)), (0, expected), "{}", run.err);
    let ledger = rows(&folder.path().join("ledger.json"));
    let crashed = ledger.last().unwrap();
    assert!(crashed.starts_with("crashed ") && crashed.ends_with(" 40 executor-lost"), "{ledger:?}");
}
