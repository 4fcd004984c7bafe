//! spark-shell's options that only real Spark has a use for. They go to `spark-submit` as they are.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, Error, FromArgMatches};

const WITH_VALUE: [&str; 21] = [
    "archives",
    "deploy-mode",
    "driver-class-path",
    "driver-cores",
    "driver-java-options",
    "driver-library-path",
    "exclude-packages",
    "executor-cores",
    "executor-memory",
    "extra-properties-file",
    "files",
    "jars",
    "keytab",
    "num-executors",
    "packages",
    "principal",
    "properties-file",
    "proxy-user",
    "queue",
    "repositories",
    "total-executor-cores",
];
const FLAGS: [&str; 2] = ["load-spark-defaults", "verbose"];

pub struct Passed(pub Vec<String>);

impl Args for Passed {
    fn augment_args(command: Command) -> Command {
        let option = |name| Arg::new(name).long(name).hide(true);
        let with_value = WITH_VALUE.map(|name| option(name).action(ArgAction::Append).allow_hyphen_values(true));
        command.args(with_value).args(FLAGS.map(|name| option(name).action(ArgAction::SetTrue)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Passed::augment_args(command)
    }
}

impl FromArgMatches for Passed {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Passed, Error> {
        let pairs = WITH_VALUE.iter().flat_map(|name| {
            matches
                .get_many::<String>(name)
                .into_iter()
                .flatten()
                .flat_map(move |value| [format!("--{name}"), value.clone()])
        });
        let flags = FLAGS.iter().filter(|name| matches.get_flag(name)).map(|name| format!("--{name}"));
        Ok(Passed(pairs.chain(flags).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Passed::from_arg_matches(matches).map(|passed| *self = passed)
    }
}
