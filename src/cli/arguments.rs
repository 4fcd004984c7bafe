//! The commands and their options.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use clap::{Arg, Args, CommandFactory, Parser, Subcommand, ValueHint};

use super::passed::Passed;
use crate::engine::{Master, Settings, Unfit, parse_bytes};
use crate::shell::{Options, lesson_names};
use crate::spark::{Home, Launch};
use crate::words::is_cluster;

const STATUSES: &str = "Exit status: 0 done, 1 the script failed, 2 it was rejected or the call was wrong, \
                        3 findings (check, --strict) or a difference (verify).";

/// Each of these can only be meant for `run`.
const SCRIPT_FOLLOWS: [&str; 3] = ["-e", "--eval", "--"];

/// spark-shell as a native program, with lineage and accumulators live in a side pane.
///
/// Without a command, it starts the shell.
#[derive(Parser)]
#[command(name = "sprk", version, args_conflicts_with_subcommands = true, after_help = STATUSES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub prompt: Prompt,
    #[command(flatten)]
    pub spark: Spark,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a script. `sprk FILE` does the same
    #[command(override_usage = "sprk run [OPTIONS] FILE [ARG]...\n       sprk run [OPTIONS] -e CODE [ARG]...")]
    Run(Run),
    /// Find errors and accumulator mistakes, without running anything
    Check {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Write the safe fixes into the files
        #[arg(long)]
        fix: bool,
    },
    /// Run a script here and on real Spark, and show what differs
    Verify {
        file: PathBuf,
        /// The arguments of its main
        #[arg(value_name = "ARG", allow_negative_numbers = true)]
        words: Vec<String>,
        #[command(flatten)]
        spark: Spark,
    },
    /// Explain the accumulators of any Spark application, from its event log
    Inspect {
        /// The log: a file, or the folder of a rolling log
        log: PathBuf,
        #[command(flatten)]
        verdict: Verdict,
    },
    /// Step through a lesson; without a name, list them
    Learn {
        /// A lesson's name, or a file of your own
        lesson: Option<String>,
        #[command(flatten)]
        prompt: Prompt,
        #[command(flatten)]
        spark: Spark,
    },
    /// Print a completion script for your own shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Run {
    /// Run this code instead of a file
    #[arg(short = 'e', long = "eval", value_name = "CODE", allow_hyphen_values = true)]
    pub code: Option<String>,
    /// Print each result, as the prompt does
    #[arg(long)]
    pub echo: bool,
    /// The script (- for standard input), then the arguments of its main. Put -- before any that start with a dash
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath, required_unless_present = "code", allow_negative_numbers = true)]
    pub words: Vec<String>,
    #[command(flatten)]
    pub spark: Spark,
}

#[derive(Args)]
pub struct Prompt {
    /// Load a file before the first prompt, as :load does
    #[arg(short = 'i', value_name = "FILE")]
    pub load: Vec<PathBuf>,
    /// The same, before any -i and without showing results
    #[arg(short = 'I', value_name = "FILE")]
    pub preload: Vec<PathBuf>,
    /// Use the whole terminal for the prompt
    #[arg(long)]
    pub no_pane: bool,
    /// The socket of the process that draws this shell beside the pane.
    #[arg(long, hide = true)]
    pub hosted: Option<PathBuf>,
}

#[derive(Args)]
pub struct Spark {
    /// local, local[N], local[*] or local[N,F]: N threads, and F attempts at each task. Any other master, such as
    /// spark://HOST:PORT, yarn or k8s://URL, runs on real Spark [default: local[*]]
    #[arg(long, help_heading = "Spark")]
    master: Option<String>,
    /// Run on real Spark even with a local master. spark-shell's other options, such as --jars, are passed on to it
    #[arg(long = "spark", help_heading = "Spark")]
    real: bool,
    #[command(flatten)]
    passed: Passed,
    /// Set a Spark property
    #[arg(short, long, value_name = "KEY=VALUE", value_parser = property, help_heading = "Spark")]
    conf: Vec<(String, String)>,
    /// The application's name
    #[arg(long, help_heading = "Spark")]
    name: Option<String>,
    /// The memory to work in, such as 512m or 4g
    #[arg(long, value_name = "SIZE", help_heading = "Spark")]
    driver_memory: Option<String>,
    /// How many executors the partitions are spread over, for :lose [default: 2]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Spark")]
    executors: Option<u32>,
    /// Do not warn of accumulators that were counted wrongly
    #[arg(short, long, help_heading = "Ledger")]
    quiet: bool,
    #[command(flatten)]
    pub verdict: Verdict,
}

#[derive(Args)]
pub struct Verdict {
    /// Exit with status 3 if an accumulator was counted wrongly
    #[arg(long, help_heading = "Ledger")]
    pub strict: bool,
    /// Write each accumulator's value, counted-once value and findings as JSON
    #[arg(long, value_name = "FILE", help_heading = "Ledger")]
    pub ledger: Option<PathBuf>,
}

impl Spark {
    pub fn options(&self) -> Result<Options, String> {
        if self.real || self.master().is_some_and(is_cluster) {
            return self.for_real_spark();
        }
        match self.passed.0.first() {
            Some(option) => Err(format!("{option} is for real Spark: add --spark, or name a cluster with --master")),
            None => self.for_embedded(self.master()),
        }
    }

    /// For the embedded engine, and for real Spark.
    pub fn both(&self) -> Result<[Options; 2], String> {
        if self.verdict.strict || self.verdict.ledger.is_some() {
            return Err("verify keeps no ledger: use --strict and --ledger with run".to_owned());
        }
        // Real Spark is running before the code can name a master, so here too the code must not decide.
        let master = self.master().filter(|master| !is_cluster(master)).unwrap_or("local[*]");
        Ok([self.for_embedded(Some(master))?, self.for_real_spark()?])
    }

    fn master(&self) -> Option<&str> {
        self.given(&self.master, "spark.master")
    }

    /// An option wins over the property that says the same.
    fn given<'a>(&'a self, option: &'a Option<String>, key: &str) -> Option<&'a str> {
        option.as_deref().or_else(|| self.conf.iter().rfind(|(known, _)| known == key).map(|(_, value)| value.as_str()))
    }

    fn for_embedded(&self, master: Option<&str>) -> Result<Options, String> {
        let default = Settings::default();
        let memory = self.given(&self.driver_memory, "spark.driver.memory");
        let memory = memory.map(|text| parse_bytes(text).map_err(|advice| format!("the memory is {text}: {advice}")));
        let settings = Settings {
            master: master.map(local_master).transpose()?.unwrap_or(default.master),
            app_name: self.given(&self.name, "spark.app.name").map_or(default.app_name, str::to_owned),
            executors: self.executors.map_or(default.executors, |count| count as usize),
            memory: memory.transpose()?,
            conf: self.conf.iter().cloned().collect(),
        };
        if let Some(unfit) = Unfit::of(&settings.conf) {
            return Err(unfit.to_string());
        }
        Ok(Options { settings, launch: None, quiet: self.quiet, hosted: None })
    }

    fn for_real_spark(&self) -> Result<Options, String> {
        let master = self.master().unwrap_or("local[*]");
        if !is_cluster(master) {
            local_master(master)?;
        }
        let mode = self.passed.0.windows(2).rfind(|pair| pair[0] == "--deploy-mode").map(|pair| pair[1].clone());
        if self.given(&mode, "spark.submit.deployMode").is_some_and(|mode| mode != "client") {
            return Err("the driver must run beside sprk, as for spark-shell: use --deploy-mode client".to_owned());
        }
        let own = [("--name", &self.name), ("--driver-memory", &self.driver_memory)];
        let own = own.into_iter().filter_map(|(option, value)| Some([option.to_owned(), value.clone()?]));
        let conf = self.conf.iter().map(|(key, value)| ["--conf".to_owned(), format!("{key}={value}")]);
        let options = own.chain(conf).flatten().chain(self.passed.0.iter().cloned()).collect();
        let launch = Some(Launch { home: Home::find()?, master: master.to_owned(), options });
        Ok(Options { settings: Settings::default(), launch, quiet: self.quiet, hosted: None })
    }
}

fn local_master(text: &str) -> Result<Master, String> {
    text.parse().map_err(|advice| format!("cannot use the master {text}. {advice}"))
}

fn property(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE, such as spark.default.parallelism=4")?;
    if key == "spark.default.parallelism" && !value.parse::<i32>().is_ok_and(|count| count > 0) {
        return Err("expected a positive number of partitions");
    }
    Ok((key.to_owned(), value.to_owned()))
}

/// The script that makes a shell complete sprk's commands, options and lessons.
pub fn completions(shell: clap_complete::Shell) -> String {
    // Only here are the lessons all that `learn` takes, since it plays files too.
    let with_lessons = |learn: clap::Command| {
        learn.mut_arg("lesson", |lesson| lesson.value_parser(PossibleValuesParser::new(lesson_names())))
    };
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut Arguments::command().mut_subcommand("learn", with_lessons),
        "sprk",
        &mut script,
    );
    String::from_utf8_lossy(&script).into_owned()
}

/// Puts the command first, as clap needs it. `sprk FILE ARG...`, which is what a `#!` line runs, is
/// `sprk run -- FILE ARG...`; and as for `spark-submit`, options may come before the file or the command.
pub fn with_command_first(mut words: Vec<OsString>) -> Vec<OsString> {
    let sprk = Arguments::command();
    let takes_a_value = |word: &OsString| {
        let is_named = |option: &&Arg| {
            let (long, short) =
                (option.get_long().map(|it| format!("--{it}")), option.get_short().map(|it| format!("-{it}")));
            long.into_iter().chain(short).any(|name| *word == *name)
        };
        sprk.get_arguments().find(is_named).is_some_and(|option| option.get_action().takes_values())
    };
    let announces_a_script = |word: &OsString| SCRIPT_FOLLOWS.iter().any(|sign| word == sign);
    let is_option = |word: &OsString| word.as_encoded_bytes().starts_with(b"-") && !announces_a_script(word);
    let mut first = 1;
    while let Some(option) = words.get(first).filter(|word| is_option(word)) {
        first += 1 + usize::from(takes_a_value(option));
    }
    let Some(word) = words.get(first) else { return words };
    let path = Path::new(word);
    if sprk.find_subcommand(word).is_some() {
        words[1..=first].rotate_right(1);
    } else if announces_a_script(word) {
        words.insert(1, "run".into());
    } else if word != "help" && (path.exists() || path.extension().is_some() || path.components().count() > 1) {
        words.insert(first, "--".into());
        words.insert(1, "run".into());
    }
    words
}
