//! The life of an accumulator: registered on the driver, copied and zeroed for each task, and merged back when one succeeds.

mod classes;
mod mentions;
mod probe;
mod shares;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use parking_lot::Mutex;

use classes::REGISTRATION;
pub use classes::{ADDS, CONTENT, TRACKED, base_class, collection_class, double_class, long_class, new};
pub(super) use mentions::mentioned;
pub use probe::sandbox;
use probe::{Original, amount};
use shares::Tally;
pub(super) use shares::{Copies, Sources};

use super::{Engine, Task};
use crate::events::{AccumulatorId, AccumulatorInfo, AccumulatorKind, Amount, Event, Probe};
use crate::runtime::exception::{ASSERTION, ILLEGAL_STATE, UNSUPPORTED};
use crate::runtime::{Context, Instance, Native, Result, Shipping, Site, Value};

/// This many of the newest accumulators are reported on, whether or not the program can still reach them.
const KEPT: usize = 2000;

/// What an accumulator and all of its copies in tasks have in common.
pub struct Registration {
    pub id: AccumulatorId,
    pub name: Option<String>,
    /// The identity of the driver's own object.
    original: Option<usize>,
    /// The driver's adds that have not been reported.
    unreported: Mutex<Option<Tally>>,
    /// The [`Driver::changes`] at the last read that was reported.
    read_at: AtomicUsize,
}

struct Registered(Arc<Registration>);

impl Native for Registered {
    fn class_name(&self) -> &str {
        "org.apache.spark.util.AccumulatorMetadata"
    }

    fn shipping(&self) -> Shipping {
        Shipping::Static
    }
}

/// `None` for an accumulator that is not registered, and for anything else.
pub fn registration(accumulator: &Value) -> Option<Arc<Registration>> {
    let fields = accumulator.as_instance().filter(|_| accumulator.is_instance_of(base_class()))?;
    Some(fields.get(REGISTRATION).as_native::<Registered>()?.0.clone())
}

/// The driver's side of all accumulators.
#[derive(Default)]
pub(super) struct Driver {
    /// Those with unreported adds.
    added_to: Mutex<Vec<Arc<Registration>>>,
    /// Set while the engine calls an accumulator's methods: what they do is then not the program's own doing.
    calling: AtomicBool,
    /// How many RDDs were made and jobs ended.
    changes: AtomicUsize,
    registered: Mutex<Originals>,
    /// Set once a task's function has reached one through a static object.
    pub in_static_objects: AtomicBool,
}

#[derive(Default)]
struct Originals {
    /// Oldest first.
    originals: Vec<(AccumulatorId, Arc<Original>)>,
    /// How many were left when some were last released.
    left: usize,
}

impl Engine {
    pub fn register(&self, cx: &mut Context, site: Site, accumulator: &Value, name: Option<String>) -> Result<()> {
        let fields: Instance = accumulator.get(cx)?;
        if registration(accumulator).is_some() {
            return Err(ILLEGAL_STATE.throw(cx, "Cannot register an Accumulator twice."));
        }
        let (id, kind) = (self.ids.accumulators.take(1), classes::kind(fields));
        let registration = Registration {
            id,
            name: name.clone(),
            original: accumulator.identity(),
            unreported: Mutex::default(),
            read_at: AtomicUsize::new(usize::MAX),
        };
        fields.set(REGISTRATION, Registered(Arc::new(registration)).into());
        fields.set(TRACKED, true.into());

        let probe = Arc::new(Original::new(self.shared.clone(), accumulator.clone()));
        self.release_accumulators();
        self.accumulators.registered.lock().originals.push((id, probe.clone()));
        let held = (!probe::is_zero(cx, accumulator)).then(|| probe.value());
        let (site, probe) = (self.describe(site), Some(probe as Arc<dyn Probe>));
        self.emit(Event::AccumulatorRegistered(AccumulatorInfo { id, name, kind, site, probe }));
        if let Some(amount) = held {
            self.emit(Event::AccumulatorAdded { accumulator: id, amount });
        }
        Ok(())
    }

    /// Lets go of older accumulators that the program has let go of, each time their number has doubled.
    fn release_accumulators(&self) {
        let Originals { originals, left } = &mut *self.accumulators.registered.lock();
        if originals.len() < 2 * KEPT.max(*left) {
            return;
        }
        self.settle();
        for (accumulator, _) in originals.extract_if(..originals.len() - KEPT, |(_, original)| original.is_abandoned())
        {
            self.emit(Event::AccumulatorReleased { accumulator });
        }
        *left = originals.len();
    }
}

impl Driver {
    /// What serialising an accumulator gives.
    pub fn copy_for_tasks(&self, cx: &mut Context, original: &Value) -> Result<Value> {
        let Some(registration) = registration(original) else {
            return Err(UNSUPPORTED.throw(cx, "Accumulator must be registered before send to executor"));
        };
        let copy = self.call(|| {
            let copy = original.invoke(cx, "copyAndReset", [])?;
            if !copy.invoke(cx, "isZero", [])?.get::<bool>(cx)? {
                return Err(ASSERTION.throw(cx, "assertion failed: copyAndReset must return a zero value copy"));
            }
            // A `copy` may share its parts with the original, or even be the original.
            copy.copy_if_mutable(cx)
        })?;
        let fields: Instance = copy.get(cx)?;
        fields.set(REGISTRATION, Registered(registration).into());
        fields.set(TRACKED, false.into());
        fields.set(ADDS, 0i64.into());
        Ok(copy)
    }

    /// Gives the new total, if it is a number.
    pub fn merge(&self, cx: &mut Context, original: &Value, copy: &Value) -> Result<Option<Amount>> {
        self.call(|| original.invoke(cx, "merge", [copy]))?;
        let is_number = matches!(classes::kind(original.get(cx)?), AccumulatorKind::Long | AccumulatorKind::Double);
        Ok(is_number.then(|| amount(original.clone())))
    }

    fn call<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = self.calling.swap(true, Relaxed);
        let result = work();
        self.calling.store(outer, Relaxed);
        result
    }

    pub fn note_change(&self) {
        self.changes.fetch_add(1, Relaxed);
    }

    pub fn report_adds(&self, engine: &Engine) {
        for registration in std::mem::take(&mut *self.added_to.lock()) {
            let tally = registration.unreported.lock().take();
            if let Some(tally) = tally {
                engine.emit(Event::AccumulatorAdded { accumulator: registration.id, amount: tally.amount() });
            }
        }
    }
}

/// If the program itself is calling a method of a registered accumulator, on the driver.
fn on_driver(cx: &Context, accumulator: &Value) -> Option<(Arc<Engine>, Arc<Registration>)> {
    let engine = cx.shared().host::<Arc<Engine>>().filter(|_| cx.task.is_none())?;
    let registration = registration(accumulator).filter(|it| it.original == accumulator.identity())?;
    (!engine.accumulators.calling.load(Relaxed)).then(|| (engine.clone(), registration))
}

/// Call it at the start of `add` if [`TRACKED`] is set. It keeps a second count of the add, by who made it.
///
/// Gives whether `add` is to go on. Through a static object, a task reaches the driver's own accumulator, where its adds would
/// race with those of other tasks. They go to the task's copy instead.
pub fn note_add(cx: &mut Context, accumulator: &Value, value: &Value) -> Result<bool> {
    if shares::note_number(cx, accumulator, value)? {
        return Ok(true);
    }
    if let Some(task) = cx.task.as_ref().and_then(|task| task.downcast_ref::<Task>()) {
        return match task.accumulators.note_add(cx, accumulator, value)? {
            Some(copy) => copy.invoke(cx, "add", [value]).map(|_| false),
            None => Ok(true),
        };
    }
    let Some((engine, registration)) = on_driver(cx, accumulator) else { return Ok(true) };
    let mut unreported = registration.unreported.lock();
    let tally = unreported.get_or_insert_with(|| {
        engine.accumulators.added_to.lock().push(registration.clone());
        Tally::new(probe::zero_of(cx.shared(), accumulator))
    });
    tally.add(cx, value).map(|()| true)
}

/// For a built-in accumulator into which the program itself has merged another, of which `merged` gives a copy.
fn note_merge(cx: &Context, accumulator: &Value, merged: impl FnOnce() -> Result<Value>) -> Result<()> {
    if let Some((engine, registration)) = on_driver(cx, accumulator) {
        engine.settle();
        engine.emit(Event::AccumulatorAdded { accumulator: registration.id, amount: Some(amount(merged()?)) });
    }
    Ok(())
}

/// Call it at the start of `reset`.
pub fn before_reset(cx: &Context, accumulator: &Value) {
    if let Some((engine, registration)) = on_driver(cx, accumulator) {
        engine.settle();
        engine.emit(Event::AccumulatorReset { accumulator: registration.id });
    }
}

/// Call it at the start of `value`.
pub fn before_value(cx: &Context, accumulator: &Value) {
    if let Some((engine, registration)) = on_driver(cx, accumulator) {
        let changes = engine.accumulators.changes.load(Relaxed);
        if registration.read_at.swap(changes, Relaxed) != changes {
            engine.settle();
            engine.emit(Event::AccumulatorRead { accumulator: registration.id });
        }
    }
}
