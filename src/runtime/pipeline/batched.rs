//! Combining by key a batch at a time. Looking up many keys together hides the wait for memory, which is most of the cost
//! in a large table. It runs the combining functions late, so they must be pure.

use super::{Drain, Pipeline, callee};
use crate::runtime::kernel::{Known, Plan, Run, Sink, Source};
use crate::runtime::table::Table;
use crate::runtime::value::{Raw, tag};
use crate::runtime::{Context, Result, Rows, Shape, Value};

/// Small enough to stay in the processor's nearest caches.
const BATCH_BYTES: usize = 16 << 10;

struct Combiner<'a> {
    sink: Sink,
    functions: Vec<Value>,
    known: Known,
    table: Option<Table>,
    located: Vec<Raw>,
    drain: Drain<'a>,
}

impl Pipeline {
    pub(super) fn combine_in_batches(
        self,
        cx: &mut Context,
        create: Option<&Value>,
        merge: &Value,
        drain: Drain,
    ) -> Result<()> {
        let sink = Sink::Combine { create: create.map(|it| callee(it, 1)), merge: callee(merge, 2), located: true };
        let mut functions = vec![merge.clone(), create.unwrap_or(merge).clone()];
        let known = Known::of(cx, &mut functions);
        let mut combiner = Combiner { sink, functions, known, table: None, located: Vec::new(), drain };
        self.drain(cx, true, Drain { limit: BATCH_BYTES, take: &mut |cx, pairs| combiner.add(cx, &pairs) })?;
        combiner.flush(cx)
    }
}

impl Combiner<'_> {
    fn add(&mut self, cx: &mut Context, pairs: &Rows) -> Result<()> {
        let (source, sink, known) = (Source::Rows(pairs.layout), self.sink.clone(), self.known.clone());
        let kernel = cx.shared().fuser.fuse(&Plan { source, steps: Vec::new(), sink, tracks_passes: false, known });
        let (Shape::Record(_, parts), false) = (&kernel.output.shape, pairs.is_empty()) else { return Ok(()) };
        if self
            .table
            .as_mut()
            .is_some_and(|table| table.rows.layout != kernel.output || table.outweighs(self.drain.limit))
        {
            self.flush(cx)?;
        }
        let table = self.table.get_or_insert_with(|| Table::new(parts[0].layout(), kernel.output));
        self.located.clear();
        table.find_all(cx, pairs, |position, new| {
            self.located.push(Raw { tag: u64::from(if new { tag::BOOL } else { tag::LONG }), bits: position as u64 });
        })?;
        self.located.iter_mut().for_each(|row| row.bits = table.row_pointer(row.bits as usize) as u64);

        let mut counts = [0];
        let mut run = Run::new(kernel, &self.functions, &[], &mut counts, None);
        (run.start, run.len, run.located) = (pairs.words.as_ptr() as i64, pairs.len() as u64, self.located.as_ptr());
        // SAFETY: there is a row for each pair, in a table that no longer grows, and all of it outlives the call.
        unsafe { run.call(cx, kernel) }
    }

    fn flush(&mut self, cx: &mut Context) -> Result<()> {
        self.table.take().map_or(Ok(()), |table| (self.drain.take)(cx, table.rows))
    }
}
