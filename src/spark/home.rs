//! Finds an installed Spark.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const INSTALL: &str = "python3 -m pip install pyspark";

/// Prints where pyspark is, without importing it, and without looking in the current folder.
const FIND_PYSPARK: &str = "import sys, importlib.util as u; sys.path = list(filter(None, sys.path)); \
                            print(u.find_spec('pyspark').submodule_search_locations[0])";

#[derive(Clone, Debug)]
pub struct Home {
    pub path: PathBuf,
}

impl Home {
    /// By `SPARK_HOME`, then `PATH`, then an installed pyspark.
    pub fn find() -> Result<Home, String> {
        if let Some(path) = env::var_os("SPARK_HOME").filter(|path| !path.is_empty()).map(PathBuf::from) {
            let wrong = || {
                let path = path.display();
                format!(
                    "SPARK_HOME is {path}, which has no bin/spark-submit. Correct it, or unset it and run: {INSTALL}"
                )
            };
            return Home::at(&path).ok_or_else(wrong);
        }
        let submit = env::split_paths(&env::var_os("PATH").unwrap_or_default())
            .find_map(|folder| folder.join("spark-submit").canonicalize().ok());
        let above = submit.as_deref().and_then(|submit| submit.ancestors().nth(2)).and_then(Home::at);
        // pip puts its launcher in the folder of the Python that has the package.
        let beside = submit.map(|submit| submit.with_file_name("python3"));
        let pythons =
            [beside, env::var_os("PYSPARK_PYTHON").map(PathBuf::from), Some("python3".into()), Some("python".into())];
        let packaged = || pythons.iter().flatten().find_map(|python| Home::of_pyspark(python));
        let home = above.clone().filter(|home| home.path.join("jars").is_dir()).or_else(packaged).or(above);
        home.ok_or_else(|| {
            format!("this needs Apache Spark, which is not in SPARK_HOME, on PATH or in Python. It needs Java 17 or later. Install it with: {INSTALL}")
        })
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.path.join("bin").join(name)
    }

    /// The versions of Scala and of Spark, as in `spark-core_2.13-4.3.0.jar`.
    pub fn versions(&self) -> Option<(String, String)> {
        self.path.join("jars").read_dir().ok()?.flatten().find_map(|jar| {
            let name = jar.file_name().into_string().ok()?;
            let (scala, spark) = name.strip_prefix("spark-core_")?.strip_suffix(".jar")?.split_once('-')?;
            Some((scala.to_owned(), spark.to_owned()))
        })
    }

    fn at(path: &Path) -> Option<Home> {
        Some(Home { path: std::path::absolute(path).ok()? }).filter(|home| home.program("spark-submit").is_file())
    }

    fn of_pyspark(python: &Path) -> Option<Home> {
        let output = Command::new(python).args(["-c", FIND_PYSPARK]).stdin(Stdio::null()).output().ok()?;
        Home::at(Path::new(str::from_utf8(&output.stdout).ok().filter(|_| output.status.success())?.trim_end()))
    }
}
