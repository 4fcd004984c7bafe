//! Views, which redo their work each time that they are read.

use super::{Buffer, BufferKind, Family, Keyed, contract, key_not_found, lookup, stages};
use crate::runtime::{Context, Graph, Native, Pull, Result, Structure, Trace, Value, pull_primitives};

/// A lazy step: elements in, elements out. The value is its argument, such as the function of `map`.
pub type Stage = fn(&mut Context, Box<dyn Pull>, Value) -> Result<Box<dyn Pull>>;

pub struct LazyView {
    source: Value,
    step: Step,
    argument: Value,
    access: Access,
}

#[derive(Clone, Copy)]
pub enum Step {
    Whole,
    Map,
    /// From one position up to another.
    Part(usize, usize),
    Reversed,
    Stage(Stage),
    /// A stage after which a view of a sequence is still one.
    InOrder(Stage),
    /// `withFilter`, after which `map` builds what it would have built from the source.
    Guard,
    MapValues,
    FilterKeys,
    /// `filter` on a view of a map, which stays one.
    FilterEntries,
}

/// Which of Scala's kinds of view it is.
#[derive(Clone, Copy, PartialEq)]
enum Access {
    Plain,
    Seq,
    Indexed,
    Map,
}

impl Access {
    fn of(source: &Value) -> Access {
        match source.as_native::<LazyView>() {
            Some(view) => view.access,
            None if super::is_indexed(source) || source.as_str().is_some() => Access::Indexed,
            None if super::is_seq(source) => Access::Seq,
            None if super::is_map(source) => Access::Map,
            None => Access::Plain,
        }
    }
}

impl LazyView {
    pub fn new(source: &Value, step: Step, argument: &Value) -> LazyView {
        let access = match (step, Access::of(source)) {
            (Step::MapValues | Step::FilterKeys | Step::FilterEntries, _) | (Step::Whole, Access::Map) => Access::Map,
            (Step::Stage(_) | Step::Guard, _) | (_, Access::Map) => Access::Plain,
            (Step::Part(1.., ..usize::MAX), Access::Seq) => Access::Plain,
            (_, kept) => kept,
        };
        LazyView { source: source.clone(), step, argument: argument.clone(), access }
    }

    pub(super) fn family(&self) -> Family {
        if let Step::Guard = self.step { Family::of(&self.source) } else { Family::View }
    }

    pub fn is_of_map(&self) -> bool {
        self.access == Access::Map
    }

    pub(super) fn is_indexed(&self) -> bool {
        self.access == Access::Indexed
    }

    /// Itself and the views behind it, as far as each has an element for each of the one before.
    fn layers(&self) -> impl Iterator<Item = &LazyView> {
        let is_one_for_one = |view: &&LazyView| {
            matches!(view.step, Step::Whole | Step::Map | Step::MapValues | Step::Reversed | Step::Part(..))
        };
        std::iter::successors(Some(self), |view| view.source.as_native()).take_while(is_one_for_one)
    }

    /// The collection behind the layers, unless other views lie between.
    pub(super) fn base(&self) -> Option<&Value> {
        self.layers().last().map(|view| &view.source).filter(|base| base.as_native::<LazyView>().is_none())
    }

    /// The collection behind it, if each element has the same position there.
    pub(super) fn whole(&self) -> Option<&Value> {
        self.base().filter(|_| self.layers().all(|view| matches!(view.step, Step::Whole | Step::Map)))
    }

    /// Scala counts a view of a set by reading it.
    pub(super) fn known_len(&self) -> Option<usize> {
        let whole = self.base().filter(|base| Access::of(base) != Access::Plain).and_then(super::known_len)?;
        let (start, end) = self.layers().fold((0, usize::MAX), |(start, end): (usize, usize), view| match view.step {
            Step::Part(from, until) => (start.saturating_add(from), end.saturating_add(from).min(until)),
            _ => (start, end),
        });
        Some(whole.min(end).saturating_sub(start))
    }

    /// Whether an element can be computed without the others.
    pub(super) fn is_by_position(&self) -> bool {
        match self.step {
            Step::Whole | Step::Map => matches!(self.access, Access::Seq | Access::Indexed),
            Step::Part(..) | Step::Reversed => self.is_indexed() && self.base().is_some(),
            _ => false,
        }
    }

    /// For a view that [is by position](Self::is_by_position).
    pub(super) fn get(&self, cx: &mut Context, index: usize) -> Result<Option<Value>> {
        cx.poll()?;
        let place = match self.step {
            Step::Part(from, until) => Some(from + index).filter(|place| *place < until),
            Step::Reversed => self.known_len().and_then(|len| len.checked_sub(index + 1)),
            _ => Some(index),
        };
        let found = match (place, self.source.as_native::<LazyView>()) {
            (None, _) => None,
            (Some(place), Some(inner)) if inner.is_by_position() => inner.get(cx, place)?,
            (Some(place), _) => lookup(cx, &self.source, place.try_into().unwrap_or(-1))?,
        };
        match (found, self.step) {
            (Some(element), Step::Map) => self.argument.apply(cx, [&element]).map(Some),
            (found, _) => Ok(found),
        }
    }
}

/// The value for a key in a map, or in a view of one.
#[inline(always)]
pub fn value_for(cx: &mut Context, map: &Value, key: &Value) -> Result<Option<Value>> {
    match map.as_native::<Keyed>() {
        Some(map) => map.get(cx, key),
        None => value_in_view(cx, map.get(cx)?, key),
    }
}

fn value_in_view(cx: &mut Context, view: &LazyView, key: &Value) -> Result<Option<Value>> {
    cx.poll()?;
    let Some(value) = value_for(cx, &view.source, key)? else { return Ok(None) };
    Ok(match view.step {
        Step::MapValues => Some(view.argument.apply(cx, [&value])?),
        Step::FilterKeys => view.argument.test(cx, [key])?.then_some(value),
        Step::FilterEntries => view.argument.test(cx, [&(key, &value).into()])?.then_some(value),
        _ => Some(value),
    })
}

impl Native for LazyView {
    fn class_name(&self) -> &str {
        if self.is_of_map() { "scala.collection.MapView" } else { "scala.collection.View" }
    }

    fn show(&self, cx: &mut Context) -> Result<Option<String>> {
        let is_whole = matches!(self.step, Step::Whole);
        let is_array_buffer = |buffer: &Buffer| buffer.kind == BufferKind::ArrayBuffer;
        let name = match self.access {
            _ if is_whole && let Some(text) = self.source.as_str() => return Ok(Some(format!("StringView({text})"))),
            _ if is_whole && let Some(array) = self.source.as_array() => {
                return contract::show(cx, array.iter(), ["ArrayView(", ", ", ")"]).map(Some);
            }
            _ if is_whole && self.source.as_native().is_some_and(is_array_buffer) => "ArrayBufferView",
            Access::Map => "MapView",
            Access::Indexed => "IndexedSeqView",
            Access::Seq => "SeqView",
            Access::Plain => "View",
        };
        Ok(Some(format!("{name}(<not computed>)")))
    }

    fn iterate(&self, cx: &mut Context, this: &Value) -> Result<Option<Box<dyn Pull>>> {
        cx.poll()?;
        if matches!(self.step, Step::Part(..) | Step::Reversed) && self.is_by_position() {
            let indices = pull_primitives(0..self.known_len().unwrap_or(0) as i32);
            return Ok(Some(stages::mapped(indices, this.clone(), |cx, this, index| {
                let element = this.get::<&LazyView>(cx)?.get(cx, index.get::<i32>(cx)? as usize)?;
                element.ok_or_else(|| super::changed_while_read(cx))
            })));
        }
        let (source, argument) = (self.source.iterate(cx)?, self.argument.clone());
        Ok(Some(match self.step {
            Step::Whole => source,
            Step::Map => stages::map(cx, source, argument)?,
            Step::Part(from, until) => stages::sliced(source, from, until.saturating_sub(from)),
            Step::Reversed => stages::reverse(cx, source, argument)?,
            Step::Stage(stage) | Step::InOrder(stage) => stage(cx, source, argument)?,
            Step::Guard | Step::FilterEntries => stages::filter(cx, source, argument)?,
            Step::MapValues => stages::mapped(source, argument, |cx, f, pair| {
                let (key, value): (&Value, &Value) = pair.get(cx)?;
                Ok((key, f.apply(cx, [value])?).into())
            }),
            Step::FilterKeys => stages::sifted(source, argument, |cx, p, pair| {
                let (key, _): (&Value, &Value) = pair.get(cx)?;
                Ok(p.test(cx, [key])?.then_some(pair))
            }),
        }))
    }

    fn invoke(&self, cx: &mut Context, this: &Value, name: &str, args: &[Value]) -> Result<Option<Value>> {
        match (name, args) {
            ("apply", [key]) if self.is_of_map() => {
                value_in_view(cx, self, key)?.map(Some).ok_or_else(|| key_not_found(cx, key))
            }
            _ => contract::invoke_seq(cx, this, name, args),
        }
    }

    fn trace(&self, graph: &mut Graph) {
        self.source.trace(graph);
        self.argument.trace(graph);
    }

    fn structure(&self) -> Option<Structure> {
        let rebuild = |cx: &mut Context, like: &Value, parts: Vec<Value>| {
            Ok(LazyView::new(&parts[0], like.get::<&LazyView>(cx)?.step, &parts[1]).into())
        };
        Some(Structure { parts: vec![self.source.clone(), self.argument.clone()], mutable: false, rebuild })
    }
}
