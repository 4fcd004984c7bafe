//! The first records of an RDD, from the partitions that are held already.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use foldhash::HashSet;

use crate::engine::accumulator;
use crate::events::RddId;
use crate::runtime::Value;
use crate::session::{self, Session};
use crate::shell::pane::PartitionSample;
use crate::shell::text::cut;

const PARTITIONS: usize = 16;
const RECORDS: usize = 8;
const WIDTH: usize = 60;
/// A record's own `toString` may never end, and the prompt waits for it.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Sampler {
    /// The RDDs whose records took too long to show. They are not tried again.
    slow: HashSet<RddId>,
}

impl Sampler {
    /// `None` if no partition is held. Only an idle engine can be asked.
    pub fn sample(&mut self, session: &mut Session, id: RddId) -> Option<Vec<PartitionSample>> {
        let rdd = session.engine().rdd(id).filter(|_| !self.slow.contains(&id))?;
        // A record's own `toString` may print, or change a variable.
        let cx = &mut accumulator::sandbox(session.context().shared());
        let held = rdd.held(cx, PARTITIONS, RECORDS).ok().filter(|held| !held.is_empty())?;
        let mut show = |record: &Value| {
            let text = record.copy_if_mutable(cx).and_then(|record| session::show(cx, &record));
            text.map_or("?".into(), |text| cut(&text, WIDTH))
        };
        let samples = held.iter().map(|held| PartitionSample {
            partition: held.partition,
            records: held.records,
            first: held.first.iter().map(&mut show).collect(),
        });
        let samples = in_time(&session.interrupt(), || samples.collect());
        if samples.is_none() {
            self.slow.insert(id);
        }
        samples
    }
}

/// `None` if the work had to be interrupted.
fn in_time<T>(interrupt: &AtomicBool, work: impl FnOnce() -> T) -> Option<T> {
    thread::scope(|scope| {
        let (working, ended) = mpsc::channel::<()>();
        let alarm = scope.spawn(move || {
            let is_late = ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout);
            interrupt.fetch_or(is_late, Ordering::Relaxed);
            is_late
        });
        let result = work();
        drop(working);
        let is_late = alarm.join().unwrap_or(true);
        interrupt.fetch_and(!is_late, Ordering::Relaxed);
        (!is_late).then_some(result)
    })
}
