//! One partition on its way through narrow operations. The engine describes it; it runs as one compiled loop, or lazily as
//! an iterator. Records go through one at a time either way, so side effects keep Spark's order.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::{mem, ptr};

use super::kernel::{Callee, Operator, Plan, Run, Sink, Source};
use super::table::Table;
use super::value::tag;
use super::{Context, Kind, Layout, Pull, Result, Rows, Shape, Value, pull_fn, pull_values};

/// Longer chains are rare, and slow to compile as one loop; their first steps run as iterators.
const MAX_FUSED_STEPS: usize = 48;

/// One iteration over one partition of one RDD.
#[derive(Debug, Default)]
pub struct Pass {
    /// What [`Context::pass`] is while this pass's function runs.
    pub id: u64,
    /// The records that came out of it. A compiled loop writes this when it ends, however it ends.
    pub records: AtomicU64,
    /// Whether it was read to its end.
    pub finished: AtomicBool,
}

pub enum Input {
    /// `Int`s or `Long`s.
    Range {
        kind: Kind,
        start: i64,
        step: i64,
        len: u64,
    },
    Rows(Vec<Arc<Rows>>),
    /// Rows that are made, or read from disk, a piece at a time. The layout must hold them all.
    Pieces(&'static Layout, Pieces),
    Pull(Box<dyn Pull>),
}

/// Gives `None` from the end on.
pub type Pieces = Box<dyn FnMut(&mut Context) -> Result<Option<Arc<Rows>>> + Send>;

/// Takes rows off a sink whenever they weigh `limit` bytes, so that a partition need not fit in memory.
pub struct Drain<'a> {
    pub limit: usize,
    pub take: &'a mut dyn FnMut(&mut Context, Rows) -> Result<()>,
}

pub struct Pipeline {
    input: Input,
    steps: Vec<Step>,
    /// Each with the number of steps before it.
    observers: Vec<(usize, Arc<Pass>)>,
}

struct Step {
    operator: Operator,
    function: Value,
    pass: u64,
}

impl Pipeline {
    pub fn new(input: Input) -> Pipeline {
        Pipeline { input, steps: Vec::new(), observers: Vec::new() }
    }

    /// Adds an operation, whose output the pass observes.
    pub fn then(mut self, operator: Operator, function: Value, pass: Arc<Pass>) -> Pipeline {
        self.steps.push(Step { operator, function, pass: pass.id });
        self.observed(pass)
    }

    /// Has the pass count the records at the pipeline's present end.
    pub fn observed(mut self, pass: Arc<Pass>) -> Pipeline {
        if !self.observers.last().is_some_and(|(_, last)| Arc::ptr_eq(last, &pass)) {
            self.observers.push((self.steps.len(), pass));
        }
        self
    }

    pub fn count(self, cx: &mut Context) -> Result<u64> {
        match &self.input {
            Input::Rows(blocks) if self.steps.is_empty() => {
                Ok(self.skip(blocks.iter().map(|rows| rows.len() as u64).sum()))
            }
            Input::Range { len, .. } if self.steps.is_empty() => Ok(self.skip(*len)),
            _ => self.run(cx, Sink::Discard, &[], Value::NULL, None).map(|(_, count)| count),
        }
    }

    /// Counts records as read that need no work.
    fn skip(&self, records: u64) -> u64 {
        self.observers.iter().for_each(|(_, pass)| pass.report(records, true));
        records
    }

    /// `function`, like those of the other sinks, runs in the pass that the context had at the call.
    pub fn for_each(mut self, cx: &mut Context, function: &Value) -> Result<()> {
        self.steps.push(Step { operator: Operator::Map, function: function.clone(), pass: cx.pass });
        self.count(cx).map(drop)
    }

    /// `foldLeft`; without a zero, `reduceLeftOption`.
    pub fn fold(self, cx: &mut Context, zero: Option<Value>, function: &Value) -> Result<Option<Value>> {
        let sink = Sink::Fold(zero.as_ref().map(Shape::of), callee(function, 2));
        let (run, _) = self.run(cx, sink, &[function], zero.unwrap_or(Value::plain(tag::UNSET)), None)?;
        Ok(Some(run.state).filter(|state| state.code() != tag::UNSET))
    }

    /// With `pairs`, the rows are flat tuples of two even if the records came boxed.
    pub fn store(self, cx: &mut Context, pairs: bool) -> Result<Rows> {
        if let (Input::Rows(blocks), [], false) = (&self.input, &self.steps[..], pairs) {
            let rows = Rows::concat(blocks.iter().map(Arc::as_ref));
            self.skip(rows.len() as u64);
            return Ok(rows);
        }
        self.run(cx, Sink::Store { pairs }, &[], Value::NULL, None).map(|(run, _)| run.rows)
    }

    /// As [`Pipeline::store`], but all of the rows go to the drain.
    pub fn drain(self, cx: &mut Context, pairs: bool, drain: Drain) -> Result<()> {
        self.run(cx, Sink::Store { pairs }, &[], Value::NULL, Some(drain))?.0.finish(cx).map(drop)
    }

    /// Pairs of each key and its combiner, in the order in which the keys first came. `merge` takes a combiner and a value.
    /// Without `create`, a key's first value is its combiner. A drain takes all of the pairs, and may get a key many times.
    pub fn combine(
        self,
        cx: &mut Context,
        create: Option<&Value>,
        merge: &Value,
        drain: Option<Drain>,
    ) -> Result<Rows> {
        let sink = Sink::Combine { create: create.map(|create| callee(create, 1)), merge: callee(merge, 2) };
        self.run(cx, sink, &[merge, create.unwrap_or(merge)], Value::NULL, drain)?.0.finish(cx)
    }

    /// Computes each record only when it is asked for.
    pub fn into_pull(self) -> Box<dyn Pull> {
        let mut left = match &self.input {
            Input::Range { len, .. } => Some(*len),
            Input::Rows(blocks) => Some(blocks.iter().map(|rows| rows.len() as u64).sum()),
            Input::Pieces(..) | Input::Pull(_) => None,
        };
        let mut pull = match self.input {
            Input::Pull(pull) => pull,
            Input::Range { kind, start, step, len } => pull_values(
                (0..len).map(move |n| Value::scalar(kind, start.wrapping_add(step.wrapping_mul(n as i64)) as u64)),
            ),
            Input::Rows(blocks) => pull_values(blocks.into_iter().flat_map(records)),
            Input::Pieces(_, mut pieces) => {
                let mut current = None;
                pull_fn(move |cx| {
                    loop {
                        if let Some(record) = current.as_mut().and_then(Iterator::next) {
                            return Ok(Some(record));
                        }
                        let Some(rows) = pieces(cx)? else { return Ok(None) };
                        current = Some(records(rows));
                    }
                })
            }
        };
        let mut observers = self.observers.into_iter().peekable();
        let mut steps = self.steps.into_iter();
        for position in 0.. {
            while let Some((_, pass)) = observers.next_if(|(before, _)| *before == position) {
                pull = Box::new(Observed { source: pull, pass, left });
            }
            let Some(step) = steps.next() else { break };
            left = left.filter(|_| step.operator == Operator::Map);
            pull = Box::new(Lazy { source: pull, step, inner: None });
        }
        pull
    }

    fn shortened(mut self) -> Pipeline {
        let Some(excess @ 1..) = self.steps.len().checked_sub(MAX_FUSED_STEPS) else { return self };
        let steps = self.steps.split_off(excess);
        let observers = self.observers.split_off(self.observers.partition_point(|(before, _)| *before <= excess));
        let observers = observers.into_iter().map(|(before, pass)| (before - excess, pass)).collect();
        Pipeline { input: Input::Pull(self.into_pull()), steps, observers }
    }

    /// Gives the sink's state and the number of records that reached it.
    fn run<'a>(
        self,
        cx: &mut Context,
        sink: Sink,
        sink_functions: &[&Value],
        state: Value,
        drain: Option<Drain<'a>>,
    ) -> Result<(Run<'a>, u64)> {
        let Pipeline { mut input, steps, observers } = self.shortened();
        let (source, known_len, pull) = match &mut input {
            Input::Range { kind, len, .. } => (Source::Range(*kind), *len as usize, None),
            Input::Rows(blocks) => {
                let layout = Rows::common_layout(blocks.iter().map(Arc::as_ref));
                (Source::Rows(layout), blocks.iter().map(|rows| rows.len()).sum(), None)
            }
            Input::Pieces(layout, _) => (Source::Rows(layout), 0, None),
            Input::Pull(pull) => (Source::Pull, 0, Some(mem::replace(pull, pull_values([])))),
        };
        let operations = steps.iter().map(|step| (step.operator, callee(&step.function, 1))).collect();
        let plan = Plan { source, steps: operations, sink, tracks_passes: cx.tracks_passes };
        let kernel = cx.shared().fuser.fuse(&plan);

        let functions: Vec<Value> =
            steps.iter().map(|step| &step.function).chain(sink_functions.iter().copied()).cloned().collect();
        let passes: Vec<u64> = steps.iter().map(|step| step.pass).chain([cx.pass]).collect();
        let mut counts = vec![0; steps.len() + 1];
        let mut run = Run {
            start: 0,
            step: 0,
            len: 0,
            functions: functions.as_ptr(),
            passes: passes.as_ptr(),
            counts: counts.as_mut_ptr(),
            state,
            cursor: ptr::null_mut(),
            limit: ptr::null_mut(),
            pull,
            rows: Rows::new(kernel.output),
            table: None,
            drain,
            weigh_at: 0,
        };
        match (&plan.sink, &kernel.output.shape) {
            (Sink::Combine { .. }, Shape::Record(_, pair)) => {
                run.table = Some(Table::new(pair[0].layout(), kernel.output))
            }
            (Sink::Store { .. }, _) if steps.iter().all(|step| step.operator == Operator::Map) => {
                // The size is known, but not that the job will get there, nor what its objects will weigh.
                let most = match &run.drain {
                    None => 1 << 24,
                    Some(drain) if kernel.output.values.is_empty() => drain.limit.div_ceil(kernel.output.width * 8),
                    Some(_) => 0,
                };
                run.reserve(cx, known_len.min(most))?;
            }
            _ => {}
        }
        let outcome = input.feed(cx, source, |cx, piece| {
            (run.start, run.step, run.len) = piece;
            // SAFETY: the run is laid out as the plan says, and everything that it points to outlives the call.
            let thrown = unsafe { (kernel.entry)(cx, &mut run) }.tag == u64::from(tag::THROWN);
            if thrown { Err(cx.take_pending()) } else { Ok(()) }
        });
        run.reserve(cx, 0)?;
        cx.pass = passes[steps.len()];
        observers.iter().for_each(|(before, pass)| pass.report(counts[*before], outcome.is_ok()));
        outcome.map(|()| (run, counts[steps.len()]))
    }
}

impl Input {
    /// Calls a kernel for each piece, with the start, step and length of a [`Run`].
    fn feed(
        self,
        cx: &mut Context,
        source: Source,
        mut kernel: impl FnMut(&mut Context, (i64, i64, u64)) -> Result<()>,
    ) -> Result<()> {
        let mut pieces: Pieces = match self {
            Input::Range { start, step, len, .. } => return kernel(cx, (start, step, len)),
            Input::Pull(_) => return kernel(cx, (0, 0, 0)),
            Input::Pieces(_, pieces) => pieces,
            Input::Rows(blocks) => {
                let mut blocks = blocks.into_iter();
                Box::new(move |_| Ok(blocks.next()))
            }
        };
        while let (Some(rows), Source::Rows(layout)) = (pieces(cx)?, source) {
            let rows = rows.in_layout(layout);
            assert!(rows.layout == layout, "the layout of an input holds all of its rows");
            kernel(cx, (rows.words.as_ptr() as i64, 0, rows.len() as u64))?;
        }
        Ok(())
    }
}

fn records(rows: Arc<Rows>) -> impl Iterator<Item = Value> {
    (0..rows.len()).map(move |n| rows.get(n))
}

fn callee(function: &Value, arity: usize) -> Callee {
    function
        .as_instance()
        .map(|instance| instance.class())
        .filter(|class| class.code.is_some_and(|code| code.arity == arity))
}

impl Pass {
    pub fn new(id: u64) -> Arc<Pass> {
        Arc::new(Pass { id, ..Pass::default() })
    }

    #[inline]
    fn report(&self, more: u64, finished: bool) {
        // Only its own task writes a pass.
        self.records.store(self.records.load(Relaxed) + more, Relaxed);
        self.finished.store(finished, Relaxed);
    }
}

struct Observed {
    source: Box<dyn Pull>,
    pass: Arc<Pass>,
    /// The records to come, if that is known. The pass is then finished with the last, whether or not more are asked for.
    left: Option<u64>,
}

impl Pull for Observed {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Value>> {
        let next = self.source.next(cx)?;
        self.left = self.left.map(|left| left.saturating_sub(1));
        self.pass.report(next.is_some().into(), next.is_none() || self.left == Some(0));
        Ok(next)
    }

    fn has_next(&mut self, cx: &mut Context) -> Result<Option<bool>> {
        let known = self.source.has_next(cx)?;
        self.pass.report(0, known == Some(false));
        Ok(known)
    }
}

struct Lazy {
    source: Box<dyn Pull>,
    step: Step,
    /// What is left of a `flatMap`'s last result.
    inner: Option<Box<dyn Pull>>,
}

impl Context {
    /// Runs some work on behalf of a pass.
    #[inline]
    pub fn in_pass<T>(&mut self, pass: u64, work: impl FnOnce(&mut Context) -> T) -> T {
        let outer = mem::replace(&mut self.pass, pass);
        let result = work(self);
        self.pass = outer;
        result
    }
}

impl Pull for Lazy {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Value>> {
        let Step { operator, function, pass } = &self.step;
        loop {
            cx.poll()?;
            if let Some(inner) = &mut self.inner
                && let Some(record) = cx.in_pass(*pass, |cx| inner.next(cx))?
            {
                return Ok(Some(record));
            }
            let Some(record) = self.source.next(cx)? else { return Ok(None) };
            let result = cx.in_pass(*pass, |cx| function.apply(cx, [&record]))?;
            match operator {
                Operator::Map => return Ok(Some(result)),
                Operator::Filter if result.get(cx)? => return Ok(Some(record)),
                Operator::Filter => {}
                Operator::FlatMap => self.inner = Some(result.iterate(cx)?),
            }
        }
    }

    fn has_next(&mut self, cx: &mut Context) -> Result<Option<bool>> {
        if self.step.operator == Operator::Map { self.source.has_next(cx) } else { Ok(None) }
    }
}
