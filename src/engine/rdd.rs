//! An RDD is its parents, and a way to compute a partition from theirs.

use std::any::Any;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::cache::Cache;
use super::checkpoint::Checkpoint;
use super::shuffle::Shuffle;
use super::{Application, Engine, Partitioner, Task, closure};
use crate::events::{self, AccumulatorId, Event, Parent, RddId, RddInfo};
use crate::runtime::exception::{ILLEGAL_ARGUMENT, REFUSAL};
use crate::runtime::kernel::Operator;
use crate::runtime::pipeline::{Handover, Input, Pass, Pipeline};
use crate::runtime::{Context, Graph, Pull, Result, Site, Trace, Value};

/// Each partition is a task, with its own events.
const MAX_PARTITIONS: usize = 1_000_000;

/// Computing a partition, and freeing an RDD, take stack for each ancestor.
const MAX_DEPTH: usize = 15_000;

/// What one kind of RDD does. The defaults suit one that maps each partition of its parents to one of its own.
pub trait Operation: Any + Send + Sync {
    /// Runs in a task. It should describe the work and leave the records to the pipeline.
    fn compute(&self, cx: &mut Context, partition: &Partition) -> Result<Pipeline>;

    /// How many partitions it has, given how many its parents have. `None` if only [`Operation::prepare`] can tell.
    fn partitions(&self, parents: &[usize]) -> Option<usize> {
        parents.first().copied()
    }

    /// Runs on the driver when the partitions are first needed, after it has for the parents, and again if it failed.
    fn prepare(&self, _cx: &mut Context, _parents: &[Arc<Rdd>]) -> Result<()> {
        Ok(())
    }

    /// The first records of a partition that it holds without computing anything, and how many there are in all.
    fn held(&self, _partition: usize, _records: usize) -> Option<(Vec<Value>, usize)> {
        None
    }

    /// What computing a partition reads: the position of a parent, and a partition of it. Shuffled parents are ignored.
    fn inputs(&self, parents: &[Arc<Rdd>], partition: usize) -> Vec<(usize, usize)> {
        (0..parents.len()).map(|parent| (parent, partition)).collect()
    }
}

/// Passes on the records of its only parent.
pub struct PassThrough;

impl Operation for PassThrough {
    fn compute(&self, cx: &mut Context, partition: &Partition) -> Result<Pipeline> {
        partition.input(cx)
    }
}

/// What an RDD is made from.
pub struct Recipe {
    /// `MapPartitionsRDD`
    pub class: &'static str,
    pub dependencies: Vec<Dependency>,
    /// All of the program's values that the operation uses. Each task gets its own copies.
    pub functions: Vec<Value>,
    pub partitioner: Option<Partitioner>,
    pub operation: Arc<dyn Operation>,
}

impl Recipe {
    /// With narrow dependencies, no functions and no partitioner.
    pub fn new(class: &'static str, parents: &[Arc<Rdd>], operation: impl Operation) -> Recipe {
        let dependencies = parents.iter().cloned().map(Dependency::Narrow).collect();
        Recipe { class, dependencies, functions: Vec::new(), partitioner: None, operation: Arc::new(operation) }
    }

    pub fn functions(self, functions: impl IntoIterator<Item = Value>) -> Recipe {
        Recipe { functions: functions.into_iter().collect(), ..self }
    }

    pub fn partitioner(self, partitioner: Option<Partitioner>) -> Recipe {
        Recipe { partitioner, ..self }
    }
}

#[derive(Clone)]
pub enum Dependency {
    Narrow(Arc<Rdd>),
    Shuffle(Arc<Shuffle>),
}

impl Dependency {
    pub fn rdd(&self) -> &Arc<Rdd> {
        match self {
            Dependency::Narrow(rdd) => rdd,
            Dependency::Shuffle(shuffle) => &shuffle.parent,
        }
    }

    pub fn is_shuffle(&self) -> bool {
        matches!(self, Dependency::Shuffle(_))
    }
}

impl From<&Dependency> for Parent {
    fn from(dependency: &Dependency) -> Parent {
        Parent { rdd: dependency.rdd().id, shuffled: dependency.is_shuffle() }
    }
}

pub struct Rdd {
    pub id: RddId,
    /// The id that the program sees, which counts only in its application.
    pub number: usize,
    pub application: Arc<Application>,
    pub class: &'static str,
    pub site: events::Site,
    pub partitioner: Option<Partitioner>,
    pub(super) functions: Vec<Value>,
    /// Those that its functions reached when it was made.
    pub(super) accumulators: Vec<AccumulatorId>,
    pub(super) lineage: Mutex<Arc<Lineage>>,
    pub(super) cache: Mutex<Cache>,
    pub(super) checkpoint: Mutex<Checkpoint>,
    /// Whether the search for checkpoint marks that follows each job has been here.
    pub(super) visited: AtomicBool,
    /// The length of its longest chain of ancestors, with itself.
    depth: AtomicUsize,
    name: Mutex<Option<String>>,
    partitions: OnceLock<usize>,
    prepared: OnceLock<usize>,
    released: Arc<Mutex<Vec<RddId>>>,
}

/// The part of an RDD that a checkpoint replaces.
pub(super) struct Lineage {
    pub dependencies: Vec<Dependency>,
    pub parents: Vec<Arc<Rdd>>,
    pub operation: Arc<dyn Operation>,
}

/// A function may refer to an object that holds its RDD.
impl Trace for Rdd {
    fn trace(&self, graph: &mut Graph) {
        self.functions.trace(graph);
        self.lineage.try_lock().inspect(|lineage| lineage.trace(graph));
    }
}

impl Trace for Lineage {
    fn trace(&self, graph: &mut Graph) {
        self.parents.trace(graph);
        for dependency in &self.dependencies {
            match dependency {
                Dependency::Narrow(rdd) => rdd.trace(graph),
                Dependency::Shuffle(shuffle) => shuffle.trace(graph),
            }
        }
    }
}

impl Lineage {
    pub fn new(dependencies: Vec<Dependency>, operation: Arc<dyn Operation>) -> Arc<Lineage> {
        let parents = dependencies.iter().map(|dependency| dependency.rdd().clone()).collect();
        Arc::new(Lineage { dependencies, parents, operation })
    }

    /// The partitions of narrow parents that computing this one reads.
    pub fn inputs(&self, partition: usize) -> impl Iterator<Item = (&Arc<Rdd>, usize)> {
        let inputs = self.operation.inputs(&self.parents, partition).into_iter();
        inputs
            .filter(|(parent, _)| !self.dependencies[*parent].is_shuffle())
            .map(|(parent, partition)| (&self.parents[parent], partition))
    }

    fn depth(&self) -> usize {
        1 + self.parents.iter().map(|parent| parent.depth.load(Relaxed)).max().unwrap_or(0)
    }

    fn partitions(&self, cx: &Context) -> Result<Option<usize>> {
        let known = |dependency: &Dependency| match dependency {
            Dependency::Narrow(rdd) => rdd.partitions.get().copied(),
            Dependency::Shuffle(shuffle) => Some(shuffle.reducers()),
        };
        let parents = self.dependencies.iter().map(known).collect::<Option<Vec<_>>>();
        match parents.and_then(|parents| self.operation.partitions(&parents)) {
            Some(count) if count > MAX_PARTITIONS => {
                Err(REFUSAL.throw(cx, format!("sprk allows {MAX_PARTITIONS} partitions in an RDD, not {count}")))
            }
            count => Ok(count),
        }
    }
}

impl Engine {
    /// Throws, as Spark does, if the functions could not be sent to a task.
    pub fn create(&self, cx: &mut Context, site: Site, recipe: Recipe) -> Result<Arc<Rdd>> {
        let site = self.describe(site);
        let closure::Reach { accumulators, bystanders } = closure::check(cx, self, &recipe.functions)?;
        self.settle();
        let lineage = Lineage::new(recipe.dependencies, recipe.operation);
        let (partitions, depth) = (lineage.partitions(cx)?, lineage.depth());
        if depth > MAX_DEPTH {
            let cure = "`checkpoint()` followed by an action cuts it short";
            return Err(REFUSAL.throw(cx, format!("sprk allows a lineage {MAX_DEPTH} RDDs deep; {cure}")));
        }
        let applications = lineage.parents.iter().map(|parent| &parent.application);
        let application = applications.min_by_key(|it| it.is_stopped()).map_or_else(|| self.application(), Arc::clone);
        let (id, number) = self.take_rdd_ids(&application, 1);
        let info = RddInfo {
            id,
            number,
            class: recipe.class.into(),
            site: site.clone(),
            parents: lineage.dependencies.iter().map(Parent::from).collect(),
            partitions,
            accumulators: accumulators.clone(),
            bystanders,
        };
        let rdd = Arc::new(Rdd {
            id,
            number,
            application,
            class: recipe.class,
            site,
            partitioner: recipe.partitioner,
            functions: recipe.functions,
            accumulators,
            lineage: Mutex::new(lineage),
            cache: Mutex::default(),
            checkpoint: Mutex::default(),
            visited: AtomicBool::new(false),
            depth: depth.into(),
            name: Mutex::default(),
            partitions: info.partitions.map_or_else(OnceLock::new, OnceLock::from),
            prepared: OnceLock::new(),
            released: self.released.clone(),
        });
        for dependency in &rdd.lineage().dependencies {
            if let Dependency::Shuffle(shuffle) = dependency {
                shuffle.set_reader(&rdd);
            }
        }
        self.rdds.lock().insert(rdd.id, Arc::downgrade(&rdd));
        self.accumulators.note_change();
        self.emit(Event::RddCreated(info));
        Ok(rdd)
    }

    /// After a checkpoint has cut the lineage of this RDD, and so of its descendants, which all have greater ids.
    pub(super) fn measure_depths(&self, cut: RddId) {
        let later: Vec<Arc<Rdd>> = self.rdds.lock().range(cut..).filter_map(|(_, rdd)| rdd.upgrade()).collect();
        later.iter().for_each(|rdd| rdd.depth.store(rdd.lineage().depth(), Relaxed));
    }

    pub fn set_name(&self, rdd: &Rdd, name: Option<String>) {
        rdd.name.lock().clone_from(&name);
        self.emit(Event::RddNamed { rdd: rdd.id, name });
    }
}

impl Rdd {
    pub fn name(&self) -> Option<String> {
        self.name.lock().clone()
    }

    pub fn dependencies(&self) -> Vec<Dependency> {
        self.lineage().dependencies.clone()
    }

    /// Its operation, if that is a `T`. A checkpoint replaces it.
    pub fn operation<T: Operation>(&self) -> Option<Arc<T>> {
        (self.lineage().operation.clone() as Arc<dyn Any + Send + Sync>).downcast().ok()
    }

    pub(super) fn lineage(&self) -> Arc<Lineage> {
        self.lineage.lock().clone()
    }

    /// The number of partitions. The first call settles them, which may list files.
    pub fn partitions(&self, cx: &mut Context) -> Result<usize> {
        if let Some(count) = self.prepared.get() {
            return Ok(*count);
        }
        cx.poll()?;
        let lineage = self.lineage();
        for dependency in &lineage.dependencies {
            if let Dependency::Narrow(parent) = dependency {
                parent.partitions(cx)?;
            }
        }
        lineage.operation.prepare(cx, &lineage.parents)?;
        let count = lineage.partitions(cx)?.expect("a prepared operation knows its partitions");
        if self.partitions.set(count).is_ok() {
            Engine::of(cx)?.emit(Event::RddPartitioned { rdd: self.id, partitions: count });
        }
        Ok(*self.prepared.get_or_init(|| count))
    }

    /// The number of partitions, or 0 if that is not known yet. It is known for every RDD that a job uses.
    pub fn known_partitions(&self) -> usize {
        self.partitions.get().copied().unwrap_or(0)
    }

    /// As [`Operation::inputs`].
    pub fn inputs(&self, cx: &mut Context, partition: i32) -> Result<Vec<(usize, usize)>> {
        let (count, lineage) = (self.partitions(cx)?, self.lineage());
        match usize::try_from(partition).ok().filter(|index| *index < count) {
            Some(index) => Ok(lineage.operation.inputs(&lineage.parents, index)),
            None => Err(ILLEGAL_ARGUMENT.throw(cx, format!("there is no partition {partition} among {count}"))),
        }
    }

    /// Starts a pass over a partition, from the cache if it is there. Only a task can.
    pub fn iterate(self: &Arc<Rdd>, cx: &mut Context, partition: usize) -> Result<Pipeline> {
        cx.poll()?;
        Task::current(cx).expect("only tasks compute partitions").iterate(cx, self, partition)
    }

    /// `toString`: `MapPartitionsRDD[1] at map at <console>:1`.
    pub fn label(&self) -> String {
        let name = self.name().map_or_else(String::new, |name| name + " ");
        format!("{name}{}[{}] at {} at {}", self.class, self.number, self.site.method, self.site.place)
    }
}

impl Drop for Rdd {
    fn drop(&mut self) {
        self.released.lock().push(self.id);
    }
}

/// One pass over one partition, as its [`Operation`] sees it.
pub struct Partition<'a> {
    pub index: usize,
    pub parents: &'a [Arc<Rdd>],
    /// This task's copies of [`Recipe::functions`].
    pub functions: &'a [Value],
    pub(super) dependencies: &'a [Dependency],
    pub(super) pass: &'a Arc<Pass>,
}

impl Partition<'_> {
    /// The same partition of the first parent.
    pub fn input(&self, cx: &mut Context) -> Result<Pipeline> {
        self.parents[0].iterate(cx, self.index)
    }

    /// Adds a step, whose adds to accumulators belong to this pass.
    pub fn then(&self, pipeline: Pipeline, operator: Operator, function: &Value) -> Pipeline {
        pipeline.then(operator, function.clone(), self.pass.clone())
    }

    /// Makes an iterator the partition's records. The adds made while it is read belong to this pass.
    pub fn pull(&self, source: Box<dyn Pull>) -> Pipeline {
        Pipeline::new(Input::Pull(Box::new(InPass { source, pass: self.pass.id })))
    }

    /// As [`Partition::pull`], for an iterator that the program returned.
    pub fn returned(&self, cx: &mut Context, iterator: &Value) -> Result<Pipeline> {
        let mut records = iterator.iterate(cx)?;
        Ok(records.hand_over(cx, Handover::Final).unwrap_or_else(|| self.pull(records)))
    }
}

struct InPass {
    source: Box<dyn Pull>,
    pass: u64,
}

impl Pull for InPass {
    fn known_size(&self) -> Option<usize> {
        self.source.known_size()
    }

    fn next(&mut self, cx: &mut Context) -> Result<Option<Value>> {
        cx.in_pass(self.pass, |cx| self.source.next(cx))
    }

    fn has_next(&mut self, cx: &mut Context) -> Result<Option<bool>> {
        cx.in_pass(self.pass, |cx| self.source.has_next(cx))
    }
}
