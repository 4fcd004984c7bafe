//! What belongs to one `SparkContext`. A program may stop the one that it starts with and make another, which has its own
//! master and settings, and numbers its RDDs from 0.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::settings::PARALLELISM;
use super::{Counter, Engine, Master, Unfit};
use crate::events::RddId;
use crate::runtime::exception::{ILLEGAL_STATE, NUMBER_FORMAT, OUT_OF_MEMORY, REFUSAL, SPARK};
use crate::runtime::{Context, Result, STACK_SIZE, Value, text};
use crate::words::is_cluster;

/// `local[N]` gets its threads, but each reserves a large stack.
const MAX_THREADS: usize = 256;

pub(super) const ID: &str = "spark.app.id";

type Properties = BTreeMap<String, String>;

pub struct Application {
    conf: Properties,
    master: Master,
    /// The one that the program named while this was running, if that counts.
    proposed_master: OnceLock<Master>,
    /// What the program has set through `spark.conf`. It changes nothing about how jobs run.
    pub session_conf: Mutex<Properties>,
    /// Those of `setLocalProperty`.
    pub properties: Mutex<BTreeMap<String, Value>>,
    rdds: Counter,
    /// That of `setCheckpointDir`.
    pub(super) checkpoint_dir: Mutex<Option<PathBuf>>,
    /// From the first job until it is stopped.
    pool: Mutex<Option<Arc<rayon::ThreadPool>>>,
    stopped: AtomicBool,
}

impl Application {
    pub(super) fn new(master: Master, conf: Properties) -> Arc<Application> {
        Arc::new(Application {
            conf,
            master,
            proposed_master: OnceLock::new(),
            session_conf: Mutex::default(),
            properties: Mutex::default(),
            rdds: Counter::default(),
            checkpoint_dir: Mutex::default(),
            pool: Mutex::default(),
            stopped: AtomicBool::new(false),
        })
    }

    /// The same on every run.
    pub fn hash_code(&self) -> i32 {
        text::hash(&self.conf[ID])
    }

    pub fn master(&self) -> &Master {
        self.proposed_master.get().unwrap_or(&self.master)
    }

    pub fn conf(&self) -> Properties {
        self.conf.clone().into_iter().chain([("spark.master".into(), self.master().to_string())]).collect()
    }

    /// `spark.default.parallelism`, if it is set.
    pub fn parallelism(&self) -> Option<usize> {
        self.number(PARALLELISM)
    }

    pub fn number(&self, property: &str) -> Option<usize> {
        self.conf.get(property)?.parse().ok()
    }

    pub fn default_parallelism(&self) -> usize {
        self.parallelism().unwrap_or_else(|| self.master().threads())
    }

    /// One of its [properties](Application::properties), or null.
    pub fn property(&self, key: &str) -> Value {
        self.properties.lock().get(key).cloned().unwrap_or_default()
    }

    pub(super) fn pool(&self, cx: &Context) -> Result<Arc<rayon::ThreadPool>> {
        if let Some(pool) = self.pool.lock().clone() {
            return Ok(pool);
        }
        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(self.master().threads().min(MAX_THREADS))
            .stack_size(STACK_SIZE)
            .thread_name(|index| format!("Executor task launch worker-{index}"));
        let pool =
            threads.build().map_err(|error| OUT_OF_MEMORY.throw(cx, format!("unable to create a thread: {error}")))?;
        Ok(self.pool.lock().insert(Arc::new(pool)).clone())
    }

    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
        self.pool.lock().take();
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    pub fn require_running(&self, cx: &Context) -> Result<()> {
        if self.is_stopped() {
            return Err(ILLEGAL_STATE.throw(cx, "Cannot call methods on a stopped SparkContext."));
        }
        Ok(())
    }
}

impl Engine {
    /// The latest, which is the only one that can be running.
    pub fn application(&self) -> Arc<Application> {
        self.latest.lock().clone()
    }

    /// The id and the [number](super::Rdd::number) of the first of so many new RDDs.
    pub(super) fn take_rdd_ids(&self, application: &Application, count: usize) -> (RddId, usize) {
        (self.ids.rdds.take(count), application.rdds.take(count))
    }

    /// The running application, or else a new one. One that is running takes only a master from `conf`: the first that is
    /// named, unless the command line named one or there is already an RDD. A cluster is left to the command line.
    pub fn get_or_create(&self, cx: &Context, conf: Properties) -> Result<Arc<Application>> {
        let (latest, master) = (self.application(), conf.get("spark.master").and_then(|text| text.parse().ok()));
        if !latest.is_stopped() {
            if let Some(master) = master.filter(|_| !latest.master.named && latest.rdds.take(0) == 0) {
                latest.proposed_master.get_or_init(|| master);
            }
            return Ok(latest);
        }
        if let Some(text) = conf.get("spark.master").filter(|text| master.is_none() && !is_cluster(text)) {
            return Err(SPARK.throw(cx, format!("Could not parse Master URL: '{text}'")));
        }
        if let Some(unfit) = Unfit::of(&conf) {
            let exception = if let Unfit::Lacked(_) = unfit { &REFUSAL } else { &NUMBER_FORMAT };
            return Err(exception.throw(cx, unfit.to_string()));
        }
        // Until now, the pane could still show what the stopped one had kept.
        self.persisted().iter().for_each(|rdd| self.unpersist(rdd));
        let id = (ID.into(), format!("local-{}", self.ids.applications.take(1) + 1));
        let conf = self.first.conf.clone().into_iter().chain(conf).chain([id]).collect();
        let new = Application::new(master.unwrap_or_else(|| self.first.master().clone()), conf);
        *self.latest.lock() = new.clone();
        Ok(new)
    }
}
