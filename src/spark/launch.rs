//! Submits sprk's driver to Spark. The driver is compiled once for each version of Spark, by Spark's own Scala compiler.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use super::home::Home;
use super::process::Process;
use crate::folders;

const MAIN_CLASS: &str = "org.apache.spark.sprk.Driver";
const JAR: &str = "sprk-driver.jar";

const SOURCES: [(&str, &str); 5] = [
    ("Channel.scala", include_str!("driver/Channel.scala")),
    ("Compiler.scala", include_str!("driver/Compiler.scala")),
    ("Driver.scala", include_str!("driver/Driver.scala")),
    ("Interpreter.scala", include_str!("driver/Interpreter.scala")),
    ("Layout.scala", include_str!("driver/Layout.scala")),
];
const REPL_2_12: &str = include_str!("driver/Repl-2.12.scala");
const REPL_2_13: &str = include_str!("driver/Repl-2.13.scala");

/// Where and how an application is to run.
#[derive(Clone, Debug)]
pub struct Launch {
    pub home: Home,
    pub master: String,
    /// For `spark-submit`, as they are.
    pub options: Vec<String>,
}

impl Launch {
    pub fn shows_log(&self) -> bool {
        self.options.iter().any(|option| option == "--verbose")
    }

    pub(super) fn submit(&self) -> io::Result<Process> {
        let scratch = folders::private()?;
        let jar = self.driver(scratch.path())?;
        let mut command = self.command("spark-submit");
        if self.master.starts_with("local-cluster") {
            command.env("SPARK_HOME", self.home_for_workers(scratch.path())?);
        }
        command.args(["--master", &self.master]).args(&self.options).args(["--class", MAIN_CLASS]);
        command.arg(jar).arg(scratch.path());
        Process::start(command, scratch)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.home.program(program));
        command.env("SPARK_HOME", &self.home.path);
        // Workers cannot tell it from the layout of pyspark.
        command.envs(self.home.versions().map(|(scala, _)| ("SPARK_SCALA_VERSION", scala)));
        command
    }

    /// The workers of `local-cluster` write in their home, so they are given one of links.
    fn home_for_workers(&self, scratch: &Path) -> io::Result<PathBuf> {
        let home = scratch.join("home");
        fs::create_dir(&home)?;
        for entry in self.home.path.read_dir()?.flatten().filter(|entry| entry.file_name() != "work") {
            symlink(entry.path(), home.join(entry.file_name()))?;
        }
        Ok(home)
    }

    /// The driver's jar: in the user's cache, or in `scratch` if that cannot be written.
    fn driver(&self, scratch: &Path) -> io::Result<PathBuf> {
        let (scala, spark) = self.home.versions().unwrap_or_default();
        let mut numbers = spark.split('.').map_while(|number| number.parse::<u32>().ok());
        if numbers.next().zip(numbers.next()).is_some_and(|version| version < (3, 4)) {
            return Err(io::Error::other(format!("sprk runs code on Spark 3.4 or later, and this is {spark}")));
        }
        let repl = ("Repl.scala", if scala == "2.12" { REPL_2_12 } else { REPL_2_13 });
        let sources = [&SOURCES[..], &[repl]].concat();
        let mut hasher = DefaultHasher::new();
        (&sources, &self.home.path).hash(&mut hasher);
        let cached =
            folders::cache().map(|cache| cache.join(format!("spark-{spark}-{:016x}", hasher.finish())).join(JAR));
        if let Some(cached) = cached.as_ref().filter(|jar| jar.is_file()) {
            return Ok(cached.clone());
        }
        let (jar, bytes) = (scratch.join(JAR), self.compile(&sources)?);
        // Another sprk may be looking, so it appears whole or not at all.
        let keep = |jar: &Path| fs::create_dir_all(jar.with_file_name("")).and_then(|()| folders::replace(jar, &bytes));
        cached.filter(|cached| keep(cached).is_ok()).map_or_else(|| keep(&jar).map(|()| jar), Ok)
    }

    fn compile(&self, sources: &[(&str, &str)]) -> io::Result<Vec<u8>> {
        let folder = folders::private()?;
        let jar = folder.path().join(JAR);
        let mut command = self.command("spark-class");
        command.args(["scala.tools.nsc.Main", "-usejavacp", "-nowarn", "-d"]).arg(&jar);
        // A run this short is over before the JVM's optimising compiler would pay.
        command.env("JDK_JAVA_OPTIONS", env::var("JDK_JAVA_OPTIONS").unwrap_or_default() + " -XX:TieredStopAtLevel=1");
        for (name, text) in sources {
            fs::write(folder.path().join(name), text)?;
            command.arg(folder.path().join(name));
        }
        let mut compiler = Process::start(command, folder)?;
        while let Ok(line) = compiler.output.recv() {
            if !line.contains("JDK_JAVA_OPTIONS") {
                compiler.note(line);
            }
        }
        fs::read(jar).map_err(|_| {
            let (home, words) = (self.home.path.display(), compiler.last_words().join("\n"));
            io::Error::other(format!("the Spark in {home} could not compile sprk's driver:\n{words}"))
        })
    }
}
