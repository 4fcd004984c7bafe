//! Follows a session's events, and keeps the pane, or without one the line of progress, up to date.

mod budget;
mod graph;
mod lineage;
mod sample;
mod tables;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::{HashMap, HashSet};
use parking_lot::Mutex;
use ratatui::text::Text;

use self::budget::{Budget, Need};
use self::sample::Sampler;
use super::export::Graph;
use super::link::Link;
use super::pane::{self, Sample, Snapshot, Typing};
use super::printer::{self, Printer};
use crate::engine::{accumulator, broadcast};
use crate::events::{AccumulatorId, BroadcastId, Event, JobKind, RddId};
use crate::ledger::{Book, Ledger};
use crate::runtime::Stream;
use crate::session::Session;
use crate::shell::commands::rdd_of;
use crate::types::{Echo, Statement};

/// A shorter job shows no line of progress.
const PATIENCE: Duration = Duration::from_millis(400);

pub struct Monitor {
    display: Arc<Mutex<Display>>,
    /// It runs the program's code, during which the display must be free to hear events.
    sampler: Mutex<Sampler>,
}

/// Where the state of the session is shown.
struct Display {
    book: Arc<Mutex<Book>>,
    printer: Arc<Printer>,
    link: Option<Arc<Link>>,
    facts: Facts,
    /// What the pane shows.
    shown: Snapshot,
    budget: Budget,
    job_started: Instant,
}

/// What the pane needs and the ledger does not keep.
#[derive(Default)]
struct Facts {
    /// The RDD last defined or acted on.
    latest: Option<RddId>,
    pinned: Option<RddId>,
    variables: HashMap<Subject, String>,
    broadcasts: BTreeMap<BroadcastId, Broadcast>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    Rdd(RddId),
    Accumulator(AccumulatorId),
    Broadcast(BroadcastId),
}

#[derive(Default)]
struct Broadcast {
    bytes: u64,
    tasks: usize,
    executors: HashSet<usize>,
}

impl Monitor {
    /// The ledger must be attached first, so that it has seen each event before the monitor does.
    pub fn attach(session: &mut Session, ledger: &Ledger, printer: Arc<Printer>, link: Option<Arc<Link>>) -> Monitor {
        let display = Arc::new(Mutex::new(Display {
            book: ledger.shared(),
            printer,
            link,
            facts: Facts::default(),
            shown: Snapshot::default(),
            budget: Budget::default(),
            job_started: Instant::now(),
        }));
        let listener = display.clone();
        session.engine().subscribe(Box::new(move |event| listener.lock().hear(event)));
        Monitor { display, sampler: Mutex::default() }
    }

    /// Learns the variables that a statement has defined.
    pub fn name_results(&self, session: &mut Session, statement: &Statement) {
        let mut display = self.display.lock();
        for echo in &statement.echo {
            let Echo::Value { name, global, .. } = echo else { continue };
            let value = session.context().global(*global);
            let rdd = rdd_of(&value);
            display.facts.latest = rdd.or(display.facts.latest);
            let accumulator =
                accumulator::registration(&value).map(|registration| Subject::Accumulator(registration.id));
            let broadcast = broadcast::id(session.context(), &value).map(Subject::Broadcast);
            if let Some(subject) = rdd.map(Subject::Rdd).or(accumulator).or(broadcast) {
                display.facts.name(subject, name);
            }
        }
        display.update_if_affordable(Need::Routine);
    }

    pub fn name(&self, subject: Subject, variable: &str) {
        self.display.lock().facts.name(subject, variable);
    }

    /// Brings the pane up to date, with a sample of the records, which only an idle engine can give.
    pub fn refresh(&self, session: &mut Session) {
        if self.display.lock().link.is_some() {
            let snapshot = self.full_snapshot(session);
            self.display.lock().show(snapshot);
        }
    }

    /// The pane as lines of text, for a shell that has none.
    pub fn as_text(&self, session: &mut Session) -> String {
        let lines = pane::whole(&self.full_snapshot(session), printer::text_width());
        Text::from(lines).iter().map(|line| line.to_string().trim_end().to_owned() + "\n").collect()
    }

    pub fn pin(&self, rdd: Option<RddId>) {
        self.display.lock().facts.pinned = rdd;
    }

    pub fn typing(&self, typing: Typing) {
        self.change(|snapshot| snapshot.typing = typing);
    }

    /// Changes what the pane shows, until it is next brought up to date.
    pub fn change(&self, change: impl FnOnce(&mut Snapshot)) {
        let mut display = self.display.lock();
        let mut snapshot = display.shown.clone();
        change(&mut snapshot);
        display.show(snapshot);
    }

    pub fn graph(&self) -> Option<Graph> {
        let display = self.display.lock();
        graph::of(&display.book.lock(), &display.facts)
    }

    pub fn accumulator_name(&self, id: AccumulatorId) -> String {
        let display = self.display.lock();
        display.facts.accumulator_name(&display.book.lock(), id)
    }

    fn full_snapshot(&self, session: &mut Session) -> Snapshot {
        let (mut snapshot, rdds) = self.display.lock().snapshot();
        if let Some(lineage) = &mut snapshot.lineage {
            lineage.sample = rdds.into_iter().find_map(|rdd| self.sample(session, rdd));
        }
        snapshot
    }

    fn sample(&self, session: &mut Session, id: RddId) -> Option<Sample> {
        let partitions = self.sampler.lock().sample(session, id)?;
        let display = self.display.lock();
        let variable = display.facts.variables.get(&Subject::Rdd(id));
        let number = session.engine().rdd(id).map_or(id, |rdd| rdd.number);
        Some(Sample { of: variable.map_or_else(|| format!("RDD {number}"), String::clone), partitions })
    }
}

impl Display {
    fn hear(&mut self, event: &Event) {
        self.facts.record(event, &self.book);
        match event {
            Event::JobEnded { .. } if self.link.is_some() => self.update_if_affordable(Need::Urgent),
            Event::Progress { .. } if self.link.is_some() => self.update_if_affordable(Need::Routine),
            Event::JobStarted(_) => self.job_started = Instant::now(),
            Event::JobEnded { .. } => self.printer.progress(None),
            Event::Progress { .. } if self.job_started.elapsed() > PATIENCE && printer::is_styled(Stream::Err) => {
                let snapshot = Snapshot { jobs: tables::jobs(&self.book.lock(), &self.facts), ..Snapshot::default() };
                self.printer
                    .progress(printer::terminal_width().and_then(|columns| pane::progress(&snapshot, columns - 1)));
            }
            _ => {}
        }
    }

    fn update_if_affordable(&mut self, need: Need) {
        if self.link.is_some()
            && let Some(started) = self.budget.begin(need)
        {
            let (snapshot, _) = self.snapshot();
            self.show(snapshot);
            self.budget.end(started);
        }
    }

    /// With the RDDs of its lineage.
    fn snapshot(&self) -> (Snapshot, Vec<RddId>) {
        let (book, facts) = (&*self.book.lock(), &self.facts);
        let (lineage, rdds) = lineage::of(book, facts).unzip();
        let snapshot = Snapshot {
            lineage,
            accumulators: tables::accumulators(book, facts),
            broadcasts: tables::broadcasts(facts),
            jobs: tables::jobs(book, facts),
            ..Snapshot::default()
        };
        (snapshot, rdds.unwrap_or_default())
    }

    /// If the host has gone, a signal is about to say so.
    fn show(&mut self, snapshot: Snapshot) {
        if let Some(link) = self.link.as_ref().filter(|_| snapshot != self.shown) {
            link.send(&snapshot).ok();
            self.shown = snapshot;
        }
    }
}

impl Facts {
    fn record(&mut self, event: &Event, book: &Mutex<Book>) {
        match event {
            // A checkpoint's job and its RDD are only side effects of an action.
            Event::RddCreated(info) if !info.class.ends_with("CheckpointRDD") => self.latest = Some(info.id),
            Event::RddPersisted { rdd, .. } | Event::RddUnpersisted { rdd } | Event::CheckpointMarked { rdd, .. } => {
                self.latest = Some(*rdd)
            }
            Event::JobStarted(job) if job.kind != JobKind::Checkpoint => {
                self.latest = Some(lineage::acted_on(&book.lock().lineage, job))
            }
            Event::RddReleased { rdd } => drop(self.variables.remove(&Subject::Rdd(*rdd))),
            Event::AccumulatorReleased { accumulator } => {
                drop(self.variables.remove(&Subject::Accumulator(*accumulator)))
            }
            Event::BroadcastCreated { broadcast, bytes } => {
                self.broadcasts.insert(*broadcast, Broadcast { bytes: *bytes, ..Broadcast::default() });
                if self.broadcasts.len() > tables::MAX_ROWS {
                    self.broadcasts.pop_first();
                }
            }
            Event::BroadcastDestroyed { broadcast } => drop(self.broadcasts.remove(broadcast)),
            Event::TaskEnded(task) => {
                for id in &task.broadcasts {
                    if let Some(broadcast) = self.broadcasts.get_mut(id) {
                        broadcast.tasks += 1;
                        broadcast.executors.insert(task.executor);
                    }
                }
            }
            _ => {}
        }
    }

    fn name(&mut self, subject: Subject, variable: &str) {
        let known = self.variables.entry(subject).or_default();
        if known.is_empty() || !super::journal::is_result_name(variable) {
            *known = variable.to_owned();
        }
    }

    fn focus(&self) -> Option<RddId> {
        self.pinned.or(self.latest)
    }

    /// Its own name, or else its variable's.
    fn accumulator_name(&self, book: &Book, id: AccumulatorId) -> String {
        let account = book.accounts.get(&id);
        let variable = self.variables.get(&Subject::Accumulator(id)).or(account.and_then(|it| it.variable.as_ref()));
        account.and_then(|it| it.name.as_ref()).or(variable).map_or_else(|| format!("#{id}"), String::clone)
    }
}
