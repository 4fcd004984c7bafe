//! A running Spark application: code goes in; output, events and endings come out.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::RecvTimeoutError;
use std::thread;
use std::time::{Duration, Instant};

use super::launch::Launch;
use super::log::record::Record;
use super::narrator::Narrator;
use super::process::{POLL, Process};
use super::protocol::{EVENT, REPLY, Reply, Request};
use super::story::Story;
use crate::diagnostic::{Diagnostic, Severity};
use crate::events::Event;

/// How often a running job's events are told.
const PACE: Duration = Duration::from_millis(100);

/// Telling takes longer as the story grows, and gets no more than one part in this many of the time.
const THRIFT: u32 = 10;

/// The few lines of Spark's log that explain a long wait, and what they mean.
const WORTH_HEARING: [(&str, &str); 3] = [
    ("Initial job has not accepted any resources", "the cluster has given this application no executor yet"),
    ("Failed to connect to master", "the master does not answer; Spark keeps trying for a minute"),
    ("Dropping event from queue", "Spark is dropping events, so the ledger is incomplete"),
];

pub struct Application {
    process: Process,
    shows_log: bool,
    story: Story,
    narrator: Narrator,
    /// When the events that have come may next be told. The end of a job brings that forward to `affordable`.
    due: Option<Instant>,
    affordable: Instant,
    heard: Vec<&'static str>,
    farewell: Option<Farewell>,
}

enum Farewell {
    Exiting,
    Unstarted(String),
}

pub enum News {
    Reply(Reply),
    /// There are events for [`Application::narrate`].
    Events,
    Remark(Diagnostic),
    /// The flag was set, and has been cleared.
    Interrupt,
    /// The program has ended itself, with this status.
    Exit(i32),
    Died(Diagnostic),
}

impl Application {
    /// It takes requests at once, while Spark starts.
    pub fn start(launch: &Launch) -> io::Result<Application> {
        let ((story, due, heard, farewell), narrator) = (Default::default(), Narrator::revising());
        let (process, shows_log, affordable) = (launch.submit()?, launch.shows_log(), Instant::now());
        Ok(Application { process, shows_log, story, narrator, due, affordable, heard, farewell })
    }

    pub fn send(&self, request: &Request) {
        self.process.send(serde_json::to_string(request).expect("a request is plain data"));
    }

    /// Asks it to end. What it still has to say comes first, and then [`News::Exit`].
    pub fn close(&mut self) {
        self.process.close_input();
    }

    /// Waits for the next thing to happen.
    pub fn next(&mut self, interrupt: &AtomicBool) -> News {
        loop {
            if interrupt.swap(false, Ordering::Relaxed) {
                return News::Interrupt;
            }
            if self.due.is_some_and(|due| due <= Instant::now()) {
                return News::Events;
            }
            // A process that it started may keep its output open, so silence after its end is the end too.
            let status = self.process.status();
            let line = self.process.output.recv_timeout(if status.is_some() { PACE } else { POLL });
            let news = match (line, status) {
                (Ok(line), _) => self.hear(line),
                (Err(_), Some(status)) => Some(self.ending(status)),
                (Err(RecvTimeoutError::Timeout), None) => None,
                (Err(RecvTimeoutError::Disconnected), None) => {
                    thread::sleep(POLL);
                    None
                }
            };
            if let Some(news) = news {
                return news;
            }
        }
    }

    /// Tells the events that have come, and says whether every job has ended.
    pub fn narrate(&mut self, tell: &mut dyn FnMut(Event)) -> bool {
        let started = Instant::now();
        self.narrator.catch_up(&self.story, tell);
        (self.due, self.affordable) = (None, started + started.elapsed() * THRIFT);
        self.story.jobs.values().rev().all(|job| job.has_ended)
    }

    fn hear(&mut self, line: String) -> Option<News> {
        if let Some(record) = line.strip_prefix(EVENT).and_then(Record::parse) {
            let soon = if let Record::JobEnd(_) = record {
                self.affordable
            } else {
                self.affordable.max(Instant::now() + PACE)
            };
            self.due = Some(self.due.map_or(soon, |due| due.min(soon)));
            // A program that stops its context and makes another numbers its jobs and RDDs from 0 again.
            if matches!(record, Record::ApplicationStart(_)) && self.story.has_ended {
                (self.story, self.narrator) = (Story::default(), Narrator::revising());
            }
            self.story.take(record);
            return None;
        }
        match line.strip_prefix(REPLY).and_then(|reply| serde_json::from_str(reply).ok()) {
            Some(Reply::Exiting(())) => _ = self.farewell.get_or_insert(Farewell::Exiting),
            Some(Reply::Unstarted(reason)) => self.farewell = Some(Farewell::Unstarted(reason)),
            Some(reply) => return Some(News::Reply(reply)),
            None if self.shows_log => return Some(News::Reply(Reply::Err(line + "\n"))),
            None => {
                let worth = WORTH_HEARING.iter().find(|(text, _)| line.contains(text) && !self.heard.contains(text));
                self.process.note(line);
                let (text, meaning) = worth?;
                self.heard.push(text);
                return Some(News::Remark(Diagnostic::new(Severity::Warning, *meaning)));
            }
        }
        None
    }

    fn ending(&self, status: std::process::ExitStatus) -> News {
        let (message, hints) = match (&self.farewell, status.code()) {
            (Some(Farewell::Exiting), Some(status)) => return News::Exit(status),
            (Some(Farewell::Unstarted(reason)), _) => (format!("Spark could not start: {reason}"), Vec::new()),
            (_, Some(code)) => (format!("Spark ended with status {code}"), self.process.last_words()),
            (_, None) => (format!("Spark was ended by signal {}", status.signal().unwrap_or(0)), Vec::new()),
        };
        let error = Diagnostic { hints, ..Diagnostic::new(Severity::Error, message) };
        News::Died(if self.shows_log { error } else { error.with_hint("--verbose shows Spark's own log") })
    }
}
