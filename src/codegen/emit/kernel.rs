//! A stage as one loop: its source, its steps with their lambdas expanded, and its sink.

use std::mem::{self, offset_of};

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder};
use cranelift_frontend::Variable;

use super::sinks::Sink;
use super::{Binding, Emitter, Operand, Ref, Register, Unit, VALUE_SIZE, WORD};
use crate::codegen::helpers;
use crate::codegen::machine::{self, Effort};
use crate::codegen::passes::Flat;
use crate::runtime::kernel::{Callee, Kernel, KernelEntry, Operator, Plan, Run, Source};
use crate::runtime::{Context, Kind, Shape, tuple_class};

pub fn kernel(plan: &Plan) -> Kernel {
    // The shape of a sink's state shows only once the code that updates it is emitted. If it is wider than was assumed,
    // the loop is emitted again.
    let mut state = None;
    loop {
        let mut unit = Unit::new(2);
        let (mut e, params) = unit.start();
        let mut stage = Stage { plan, run: params[1], counters: Vec::new() };
        let sink = stage.emit(&mut e, state.take());
        if sink.wider.is_some() {
            state = sink.wider;
            continue;
        }
        e.finish(|e| stage.report_counts(e));
        let code = machine::load("a stage", unit.function, Effort::Full);
        // SAFETY: the code has the two parameters and two results of a kernel.
        let entry = unsafe { mem::transmute::<*const u8, KernelEntry>(code) };
        return Kernel { entry, output: sink.output.layout() };
    }
}

struct Stage<'p> {
    plan: &'p Plan,
    run: Register,
    /// Of the records out of the source, and out of each step. A `map` shares the one before it.
    counters: Vec<Variable>,
}

/// A function of the stage, with what it captured loaded ahead of the loop.
pub struct Step {
    body: Option<(&'static Flat, Vec<Binding>)>,
    function: Ref,
    pass: Option<Register>,
}

impl Stage<'_> {
    fn emit(&mut self, e: &mut Emitter, state: Option<Shape>) -> Sink {
        let operators = self.plan.steps.iter().map(|(operator, _)| Some(*operator));
        for operator in [None].into_iter().chain(operators) {
            let shared = self.counters.last().copied().filter(|_| operator == Some(Operator::Map));
            self.counters.push(shared.unwrap_or_else(|| e.variable_from_zero()));
        }
        let (run, tracks, count) = (self.run, self.plan.tracks_passes, self.plan.steps.len());
        let known = &self.plan.known;
        e.may_track = tracks;
        for (index, &(global, tag)) in known.globals.iter().enumerate() {
            let functions = e.load(WORD, run, offset_of!(Run, functions));
            let loaded = e.load_ref(functions, (known.captures.len() + index) * VALUE_SIZE);
            let value = Ref::borrowed(e.word(tag), loaded.bits);
            e.known_globals.insert(global, value);
        }
        let prepare = |e: &mut Emitter, index: usize, callee| {
            e.prepare(run, index, tracks.then_some(index.min(count)), callee, &known.captures[index])
        };
        let steps: Vec<Step> =
            self.plan.steps.iter().enumerate().map(|(index, (_, callee))| prepare(e, index, *callee)).collect();
        let mut sink = Sink::open(e, run, &self.plan.sink, state, |e, index, callee| prepare(e, count + index, callee));

        let (mut next, done) = (e.b.create_block(), e.b.create_block());
        let first = self.source(e, next, done);
        let last = steps
            .iter()
            .enumerate()
            .try_fold(first, |record, (index, step)| self.step(e, index, step, record, &mut next));
        if last.and_then(|record| sink.add(e, record)).is_some() {
            e.jump(next, &[]);
        }
        if sink.wider.is_none() {
            e.b.switch_to_block(done);
            sink.close(e);
            let unit = e.boxed(&Operand::Unit);
            e.leave(unit);
        }
        sink
    }

    /// Starts the loop at `head`, and gives its record.
    fn source(&self, e: &mut Emitter, head: Block, done: Block) -> Operand {
        let [start, step, len] =
            [offset_of!(Run, start), offset_of!(Run, step), offset_of!(Run, len)].map(|at| e.load(WORD, self.run, at));
        let position = e.b.declare_var(WORD);
        e.b.def_var(position, start);
        e.jump(head, &[]);
        e.b.switch_to_block(head);
        e.poll();

        let advance = |e: &mut Emitter, stride: Register| {
            let (count, here) = (e.b.use_var(self.counters[0]), e.b.use_var(position));
            let more = e.b.ins().icmp(IntCC::UnsignedLessThan, count, len);
            e.require(more, done);
            let following = e.b.ins().iadd(here, stride);
            e.b.def_var(position, following);
            here
        };
        let record = match self.plan.source {
            Source::Range(kind) => {
                let here = advance(e, step);
                Operand::Scalar(kind, e.primitive_in(kind, here))
            }
            Source::Rows(layout) => {
                let stride = e.word(layout.width as u64 * 8);
                let row = advance(e, stride);
                e.load_row(&layout.shape, row, 0)
            }
            Source::Pull => {
                let owned = e.try_call(helpers::next_record as _, &[self.run]);
                Operand::Ref(e.record_or(owned, done))
            }
        };
        e.increment(self.counters[0]);
        record
    }

    /// `next` is where the following record comes from. A `flatMap` changes it for the steps after it.
    fn step(&self, e: &mut Emitter, index: usize, step: &Step, record: Operand, next: &mut Block) -> Option<Operand> {
        let result = match self.plan.steps[index].0 {
            Operator::Map => {
                let unused =
                    index + 1 == self.plan.steps.len() && self.plan.sink == crate::runtime::kernel::Sink::Discard;
                return e.run_step(step, vec![record], if unused { Kind::Unit } else { Kind::Any });
            }
            Operator::Filter => {
                let keep = e.run_step(step, vec![record.lent()], Kind::Bool)?;
                let keep = e.scalar(&keep, Kind::Bool);
                e.require(keep, *next);
                record
            }
            Operator::FlatMap => Stage::flatten(e, step, record, next)?,
            Operator::FlatMapValues => {
                let [key, value] = e.pair_parts(&record.lent());
                let element = Stage::flatten(e, step, value, next)?;
                e.make(tuple_class(2), vec![key.lent(), element])
            }
        };
        e.increment(self.counters[index + 1]);
        Some(result)
    }

    /// Each element of what the step gives for the record.
    fn flatten(e: &mut Emitter, step: &Step, record: Operand, next: &mut Block) -> Option<Operand> {
        Some(match e.run_step(step, vec![record], Kind::Any)? {
            Operand::Maybe(present, content) => {
                e.require(present, *next);
                Operand::clone(&content)
            }
            collection => e.each_element(step, &collection, next),
        })
    }

    fn report_counts(&self, e: &mut Emitter) {
        let counts = e.load(WORD, self.run, offset_of!(Run, counts));
        for (index, counter) in self.counters.iter().enumerate() {
            let (before, more) = (e.load(WORD, counts, index * 8), e.b.use_var(*counter));
            let total = e.b.ins().iadd(before, more);
            e.store(total, counts, index * 8);
        }
    }
}

impl Emitter<'_> {
    pub(super) fn variable_from_zero(&mut self) -> Variable {
        let (variable, zero) = (self.b.declare_var(WORD), self.word(0));
        self.b.def_var(variable, zero);
        variable
    }

    fn increment(&mut self, counter: Variable) {
        let count = self.b.use_var(counter);
        let count = self.b.ins().iadd_imm_u(count, 1);
        self.b.def_var(counter, count);
    }

    fn prepare(
        &mut self,
        run: Register,
        index: usize,
        pass: Option<usize>,
        callee: Callee,
        tags: &[Option<u64>],
    ) -> Step {
        let functions = self.load(WORD, run, offset_of!(Run, functions));
        let function = self.load_ref(functions, index * VALUE_SIZE);
        let pass = pass.map(|index| {
            let passes = self.load(WORD, run, offset_of!(Run, passes));
            self.load(WORD, passes, index * 8)
        });
        let body = callee.and_then(|class| class.code?.body::<Flat>()).map(|flat| {
            self.bind_captures(flat, function.bits);
            for (local, tag) in flat.captures.iter().zip(tags) {
                if let (Binding::Val(Operand::Ref(loaded)), Some(tag)) = (self.locals[&local.id].clone(), tag) {
                    let value = Ref::borrowed(self.word(*tag), loaded.bits);
                    self.locals.insert(local.id, Binding::Val(Operand::Ref(value)));
                }
            }
            (flat, flat.captures.iter().map(|local| self.locals[&local.id].clone()).collect())
        });
        Step { body, function, pass }
    }

    fn enter_pass(&mut self, step: &Step) {
        if let Some(pass) = step.pass {
            self.store(pass, self.cx, offset_of!(Context, pass));
        }
    }

    pub(super) fn run_step(&mut self, step: &Step, mut arguments: Vec<Operand>, want: Kind) -> Option<Operand> {
        self.enter_pass(step);
        if let Some((flat, captured)) = &step.body {
            self.locals.extend(flat.captures.iter().map(|local| local.id).zip(captured.iter().cloned()));
            return self.body(flat, arguments, want);
        }
        arguments.insert(0, Operand::Ref(step.function));
        self.apply(&arguments, want)
    }

    /// Starts an inner loop, which goes to `next` at its end and is `next` from here on.
    fn each_element(&mut self, step: &Step, collection: &Operand, next: &mut Block) -> Operand {
        let collection = self.boxed(collection);
        let cursor = self.open(collection);
        let outer = mem::replace(next, self.b.create_block());
        self.jump(*next, &[]);
        self.b.switch_to_block(*next);
        Operand::Ref(self.next_or(collection, cursor, outer, |e| e.enter_pass(step)))
    }
}
