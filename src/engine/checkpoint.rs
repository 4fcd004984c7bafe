//! Checkpoints. A mark does nothing until a job has run; a second job then saves the RDD, and its parents are cut off.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use tempfile::TempDir;

use super::rdd::Lineage;
use super::store::{Chunk, Stream, Tape};
use super::{Application, CLASSIFIED, Dependency, Engine, Job, Operation, Partition, PassThrough, Rdd, Recipe, files};
use crate::events::{Event, RddId, StorageLevel};
use crate::runtime::exception::{ASSERTION, IO};
use crate::runtime::pipeline::{Drain, Pipeline};
use crate::runtime::random::fresh_seed;
use crate::runtime::{Context, Result, Rows, Site, Value};

#[derive(Clone, Default)]
pub enum Checkpoint {
    #[default]
    None,
    /// With the directory that it goes to, or none for a local one.
    Marked(Option<PathBuf>),
    Written(Option<PathBuf>),
}

/// The directory for a program that chooses none.
#[derive(Default)]
pub struct Temporary(Mutex<Option<TempDir>>);

impl Temporary {
    fn path(&self) -> std::io::Result<PathBuf> {
        match &mut *self.0.lock() {
            Some(made) => Ok(made.path().into()),
            none => Ok(none.insert(TempDir::with_prefix("sprk-checkpoints-")?).path().into()),
        }
    }

    pub fn remove(&self) {
        self.0.lock().take();
    }
}

impl Rdd {
    pub fn is_checkpointed(&self) -> bool {
        matches!(*self.checkpoint.lock(), Checkpoint::Written(_))
    }

    /// Whether `checkpoint` or `localCheckpoint` was ever called on it.
    fn is_marked(&self) -> bool {
        !matches!(*self.checkpoint.lock(), Checkpoint::None)
    }

    pub(super) fn is_marked_locally(&self) -> bool {
        matches!(*self.checkpoint.lock(), Checkpoint::Marked(None) | Checkpoint::Written(None))
    }

    pub fn checkpoint_file(&self) -> Option<String> {
        let Checkpoint::Written(Some(directory)) = &*self.checkpoint.lock() else { return None };
        Some(files::uri(directory))
    }
}

/// The marked RDDs to write after a job on this one. Each RDD is visited once in its life, and the search goes no further
/// than a mark.
fn due(rdd: &Arc<Rdd>) -> Vec<Arc<Rdd>> {
    let (mut marked, mut waiting) = (Vec::new(), vec![rdd.clone()]);
    while let Some(rdd) = waiting.pop() {
        if rdd.visited.swap(true, Relaxed) {
            continue;
        }
        if rdd.is_marked() {
            marked.push(rdd);
        } else {
            waiting.extend(rdd.lineage().parents.iter().rev().cloned());
        }
    }
    marked
}

impl Application {
    pub fn set_checkpoint_dir(&self, cx: &Context, path: &str) -> Result<()> {
        let [a, b] = [fresh_seed(), fresh_seed()].map(|bits| format!("{bits:016x}"));
        let unique = format!("{}-{}-{}-{}-{}", &a[..8], &a[8..12], &a[12..], &b[..4], &b[4..]);
        let directory = files::resolve(cx, path)?.join(unique);
        std::fs::create_dir_all(&directory).map_err(|error| files::failure(cx, &directory, error))?;
        *self.checkpoint_dir.lock() = Some(directory);
        Ok(())
    }

    pub fn checkpoint_dir(&self) -> Option<String> {
        self.checkpoint_dir.lock().as_deref().map(files::uri)
    }
}

impl Engine {
    pub fn checkpoint(&self, cx: &Context, rdd: &Rdd) -> Result<()> {
        if !rdd.is_marked() {
            let directory = match &*rdd.application.checkpoint_dir.lock() {
                Some(chosen) => chosen.join(format!("rdd-{}", rdd.number)),
                // All applications share it.
                None => self
                    .checkpoints
                    .path()
                    .map_err(|error| IO.throw(cx, error.to_string()))?
                    .join(format!("rdd-{}", rdd.id)),
            };
            *rdd.checkpoint.lock() = Checkpoint::Marked(Some(directory));
            self.emit(Event::CheckpointMarked { rdd: rdd.id, local: false });
        }
        Ok(())
    }

    pub fn local_checkpoint(&self, rdd: &Arc<Rdd>) {
        let level = Some(rdd.level()).filter(|level| level.stores()).unwrap_or(StorageLevel::MEMORY_ONLY);
        self.set_level(rdd, StorageLevel { disk: true, ..level });
        if !rdd.is_checkpointed() {
            *rdd.checkpoint.lock() = Checkpoint::Marked(None);
            self.emit(Event::CheckpointMarked { rdd: rdd.id, local: true });
        }
    }

    pub(super) fn write_checkpoints(&self, cx: &mut Context, site: Site, last: &Arc<Rdd>) -> Result<()> {
        for rdd in due(last) {
            let Checkpoint::Marked(directory) = rdd.checkpoint.lock().clone() else { continue };
            let job = Job::new(site, &rdd).for_checkpoint();
            let recipe = match &directory {
                Some(directory) => Recipe::new("ReliableCheckpointRDD", &[], self.write_files(cx, job, directory)?),
                None => Recipe::new("LocalCheckpointRDD", &[], self.fill_cache(cx, job, &rdd)?),
            };
            let parent = self.create(cx, site, recipe.partitioner(rdd.partitioner.clone()))?;
            let event = Event::Checkpointed { rdd: rdd.id, parent: parent.id };
            *rdd.lineage.lock() = Lineage::new(vec![Dependency::Narrow(parent)], Arc::new(PassThrough));
            *rdd.checkpoint.lock() = Checkpoint::Written(directory);
            self.measure_depths(rdd.id);
            self.emit(event);
        }
        Ok(())
    }

    fn write_files(&self, cx: &mut Context, job: Job, directory: &Path) -> Result<Files> {
        std::fs::create_dir_all(directory).map_err(|error| files::failure(cx, directory, error))?;
        let write = |cx: &mut Context, partition: usize, records: Pipeline, _: &[Value]| {
            let (tape, mut chunks) = (Tape::create(cx, directory.join(format!("part-{partition:05}")))?, Vec::new());
            let stream = Stream { pairs: false, shuffled: false, by_type: false, buffered: false };
            let take = &mut |cx: &mut Context, rows: Rows| {
                chunks.push_mut(Chunk::sealed(cx, rows, stream)?).move_to(cx, &tape)
            };
            stream.write(cx, records, Drain::new(self.store.piece_limit(), take))?;
            Ok(chunks)
        };
        self.run_stages(cx, job, &write).map(Files).inspect_err(|_| _ = std::fs::remove_dir_all(directory))
    }

    fn fill_cache(&self, cx: &mut Context, job: Job, rdd: &Rdd) -> Result<Missing> {
        if !rdd.level().disk {
            let level = "Storage level StorageLevel(1 replicas)";
            let problem = format!("assumption failed: {level} is not appropriate for local checkpointing");
            return Err(ASSERTION.throw(cx, problem));
        }
        let partitions = rdd.partitions(cx)?;
        let missing: Vec<usize> = (0..partitions).filter(|partition| !rdd.is_cached(*partition)).collect();
        if !missing.is_empty() {
            self.run_stages(cx, job.partitions(missing), &|cx: &mut Context, _, records: Pipeline, _: &[Value]| {
                records.count(cx)
            })?;
        }
        Ok(Missing { rdd: rdd.number, partitions })
    }
}

/// The partitions of a reliable checkpoint.
struct Files(Vec<Vec<Chunk>>);

impl Operation for Files {
    fn partitions(&self, _: &[usize]) -> Option<usize> {
        Some(self.0.len())
    }

    fn compute(&self, _: &mut Context, partition: &Partition) -> Result<Pipeline> {
        Ok(Chunk::pipeline(self.0[partition.index].clone()))
    }
}

/// Stands behind a local checkpoint, and is reached only when a block of it has gone.
struct Missing {
    rdd: RddId,
    partitions: usize,
}

impl Operation for Missing {
    fn partitions(&self, _: &[usize]) -> Option<usize> {
        Some(self.partitions)
    }

    fn compute(&self, cx: &mut Context, partition: &Partition) -> Result<Pipeline> {
        let message = format!(
            "[CHECKPOINT_RDD_BLOCK_ID_NOT_FOUND] Checkpoint block rdd_{}_{} not found! Its executor was lost, or the RDD \
             was unpersisted. `checkpoint()` is slower than `localCheckpoint()`, and survives both.",
            self.rdd, partition.index
        );
        Err(CLASSIFIED.throw(cx, message))
    }
}
