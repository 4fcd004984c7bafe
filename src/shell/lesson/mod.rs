//! Lessons: commented scripts that are played a step at a time.

mod format;
mod play;

use std::path::Path;

pub use self::format::Lesson;
pub use self::play::play;
use super::Script;
use crate::diagnostic::did_you_mean;

macro_rules! examples {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../../../examples/", $name, ".sprk")))),*] };
}

/// Names and scripts, in the order of a course.
const LESSONS: &[(&str, &str)] = examples![
    "laziness",
    "kinds",
    "value-in-task",
    "two-actions",
    "run-again",
    "skipped-stage",
    "checkpoint",
    "two-paths",
    "hidden-jobs",
    "discarded-map",
    "retries",
    "too-low",
    "average",
    "big-numbers",
    "order",
    "flood",
    "aggregate",
    "broadcast",
    "broadcast-join",
];

pub fn names() -> impl Iterator<Item = &'static str> {
    LESSONS.iter().map(|(name, _)| *name)
}

/// A line for each lesson: its name and its title.
pub fn list() -> String {
    let line = |(name, script): &(&str, &str)| format!("{name:16}{}", Lesson::parse(name, script).title);
    LESSONS.iter().map(line).collect::<Vec<_>>().join("\n")
}

impl Lesson {
    /// The built-in lesson of that name, or else the one in that file.
    pub fn find(name: &str) -> Result<Lesson, String> {
        if let Some((_, script)) = LESSONS.iter().find(|(known, _)| *known == name) {
            return Ok(Lesson::parse(name, script));
        }
        if name.contains(['.', '/']) || Path::new(name).exists() {
            return Script::read(Path::new(name)).map(|script| Lesson::parse(name, &script.text));
        }
        Err(match did_you_mean(name, names()) {
            Some(meant) => format!("there is no lesson `{name}`; did you mean `{meant}`?"),
            None => format!("there is no lesson `{name}`; `sprk learn` lists them"),
        })
    }

    fn next(&self) -> Option<&'static str> {
        names().skip_while(|name| *name != self.name).nth(1)
    }
}
