//! Spark's execution model on one machine: lazy RDDs, stages cut at shuffles, tasks on a thread pool, caches, checkpoints
//! and shared variables. It reports what it does as [events](crate::events), always on the driver's thread.

pub mod accumulator;
mod application;
mod bounds;
pub mod broadcast;
mod cache;
mod checkpoint;
mod closure;
mod debug_string;
mod faults;
pub mod files;
pub mod hyperloglog;
pub mod narrow;
mod partitioner;
mod placed;
mod poisson;
pub mod random;
mod rdd;
pub mod sampling;
mod scheduler;
mod settings;
mod shuffle;
pub mod slicing;
mod store;
mod twins;
pub mod wide;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

pub use application::Application;
pub use debug_string::size_text;
pub use faults::MergeOrder;
pub use partitioner::Partitioner;
pub use rdd::{Dependency, Operation, Partition, PassThrough, Rdd, Recipe};
pub use scheduler::{Job, Task};
pub use settings::{FIRST_TAKEN, Master, SCALE_UP, Settings, Unfit, parse_bytes};

use crate::events::{self, Event, RddId};
use crate::runtime::exception::{Exception, SPARK, UNSUPPORTED};
use crate::runtime::{Context, Result, Shared, Site, Value};
use crate::source::{Sources, Span};

/// A `SparkException` that has an error condition. From a task, it reaches the driver as it is, without "Job aborted".
pub static CLASSIFIED: Exception = Exception::new("org.apache.spark.SparkException", &SPARK);

/// How the message of a failed job begins.
const ABORTED: &str = "Job aborted due to stage failure: ";

pub static SPARK_UNSUPPORTED: Exception =
    Exception::new("org.apache.spark.SparkUnsupportedOperationException", &UNSUPPORTED);

pub type Listener = Box<dyn FnMut(&Event) + Send>;

pub struct Engine {
    settings: Settings,
    /// That of `sc`.
    pub first: Arc<Application>,
    latest: Mutex<Arc<Application>>,
    /// The folders that `saveAsTextFile` has begun.
    pub saved: Mutex<Vec<(PathBuf, Site)>>,
    /// The files that the program wants removed when it ends.
    pub deleted_on_exit: Mutex<Vec<PathBuf>>,
    shared: Weak<Shared>,
    sources: Arc<Mutex<Sources>>,
    listeners: Mutex<Vec<Listener>>,
    ids: Ids,
    rdds: Mutex<BTreeMap<RddId, Weak<Rdd>>>,
    /// RDDs that have gone since that was last reported.
    released: Arc<Mutex<Vec<RddId>>>,
    persisted: Mutex<BTreeMap<RddId, Arc<Rdd>>>,
    checkpoints: checkpoint::Temporary,
    locations: scheduler::Locations,
    store: Arc<store::Store>,
    faults: Mutex<faults::Faults>,
    accumulators: accumulator::Driver,
}

#[derive(Default)]
struct Ids {
    applications: Counter,
    rdds: Counter,
    jobs: Counter,
    stages: Counter,
    tasks: Counter,
    accumulators: Counter,
    broadcasts: Counter,
}

#[derive(Default)]
struct Counter(AtomicUsize);

impl Counter {
    /// The first of this many new numbers.
    fn take(&self, count: usize) -> usize {
        self.0.fetch_add(count, Relaxed)
    }
}

impl Engine {
    /// Makes the engine of a driver. Threads and files come later, when a job needs them.
    pub fn start(cx: &Context, settings: Settings) -> Arc<Engine> {
        let memory = &cx.shared().memory;
        settings.memory.inspect(|bytes| memory.set_budget(*bytes));
        let own = [("spark.app.name".into(), settings.app_name.clone()), (application::ID.into(), "local-0".into())];
        let first = Application::new(settings.master.clone(), settings.conf.clone().into_iter().chain(own).collect());
        let engine = Arc::new(Engine {
            store: store::Store::new(&settings, memory.budget()),
            settings,
            deleted_on_exit: Mutex::default(),
            saved: Mutex::default(),
            latest: Mutex::new(first.clone()),
            first,
            shared: Arc::downgrade(cx.shared()),
            sources: Arc::default(),
            listeners: Mutex::default(),
            ids: Ids::default(),
            rdds: Mutex::default(),
            released: Arc::default(),
            persisted: Mutex::default(),
            checkpoints: checkpoint::Temporary::default(),
            locations: scheduler::Locations::default(),
            faults: Mutex::default(),
            accumulators: accumulator::Driver::default(),
        });
        cx.shared().set_host(engine.clone());
        engine
    }

    /// A [property](Application::property) of the latest application. A task may ask too.
    pub fn property(cx: &Context, key: &str) -> Value {
        let engine = cx.shared().host::<Arc<Engine>>();
        engine.map(|engine| engine.application().property(key)).unwrap_or_default()
    }

    /// The engine, for code that runs on the driver. In a task it throws.
    pub fn of(cx: &Context) -> Result<Arc<Engine>> {
        let engine = cx.shared().host::<Arc<Engine>>().filter(|_| cx.task.is_none());
        engine.cloned().ok_or_else(|| {
            let advice =
                "(1) An RDD is transformed, or an action is run, inside another, though only the driver can do either";
            CLASSIFIED
                .throw(cx, format!("This RDD lacks a SparkContext. It could happen in the following cases:\n{advice}."))
        })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// A listener must not call the engine.
    pub fn subscribe(&self, listener: Listener) {
        self.listeners.lock().push(listener);
    }

    /// Give it every input, in order, so that it can say where a call is.
    pub fn add_source(&self, name: &str, text: &str) {
        self.sources.lock().add(name, text);
    }

    /// The inputs that the spans of its events point into. A listener may lock them.
    pub fn sources(&self) -> Arc<Mutex<Sources>> {
        self.sources.clone()
    }

    /// Reports what the driver has done by itself since the last event. Call it after each statement.
    pub fn settle(&self) {
        self.accumulators.report_adds(self);
        let mut released = std::mem::take(&mut *self.released.lock());
        released.sort_unstable();
        for rdd in released {
            self.rdds.lock().remove(&rdd);
            self.emit(Event::RddReleased { rdd });
        }
    }

    /// The latest RDD that has this [number](Rdd::number).
    pub fn rdd_numbered(&self, number: usize) -> Option<Arc<Rdd>> {
        let all: Vec<Arc<Rdd>> = self.rdds.lock().values().filter_map(Weak::upgrade).collect();
        all.into_iter().rfind(|rdd| rdd.number == number)
    }

    /// The RDD with this id, unless the program can no longer reach it.
    pub fn rdd(&self, id: RddId) -> Option<Arc<Rdd>> {
        self.rdds.lock().get(&id)?.upgrade()
    }

    /// Deletes its temporary files, whatever still refers to them. No job may run afterwards.
    pub fn shut_down(&self) {
        self.application().stop();
        self.checkpoints.remove();
        self.deleted_on_exit.lock().drain(..).rev().for_each(|path| _ = files::remove(&path));
        self.persisted.lock().clear();
        self.listeners.lock().clear();
    }

    /// Tells the listeners. A shell on real Spark passes that application's events on through it.
    pub fn emit(&self, event: Event) {
        self.listeners.lock().iter_mut().for_each(|listener| listener(&event));
    }

    fn describe(&self, site: Site) -> events::Site {
        let sources = self.sources.lock();
        let location = sources.location(Span::new(site.name_at, site.name_at));
        let place = location.map_or("<unknown>:0".into(), |location| {
            format!("{}:{}", location.name.rsplit('/').next().unwrap_or_default(), location.line)
        });
        let method = if site.method == "++" { "$plus$plus" } else { site.method };
        events::Site { method: method.into(), place, span: location.map(|_| site.span) }
    }
}
