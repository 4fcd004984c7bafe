//! Views, which redo their work each time that they are read.

use super::{Family, Keyed, contract, key_not_found, stages};
use crate::runtime::{Context, Native, Pull, Result, Structure, Value};

/// A lazy step: elements in, elements out. The value is its argument, such as the function of `map`.
pub type Stage = fn(&mut Context, Box<dyn Pull>, Value) -> Result<Box<dyn Pull>>;

pub struct LazyView {
    source: Value,
    step: Step,
    argument: Value,
}

#[derive(Clone, Copy)]
pub enum Step {
    Whole,
    Map,
    Stage(Stage),
    /// `withFilter`, after which `map` builds what it would have built from the source.
    Guard,
    MapValues,
    FilterKeys,
    /// `filter` on a view of a map, which stays one.
    FilterEntries,
}

impl LazyView {
    pub fn new(source: &Value, step: Step, argument: &Value) -> LazyView {
        LazyView { source: source.clone(), step, argument: argument.clone() }
    }

    pub(super) fn family(&self) -> Family {
        if let Step::Guard = self.step { Family::of(&self.source) } else { Family::View }
    }

    /// The collection behind it, if that has an element for each of the view's.
    fn base(&self) -> Option<&Value> {
        let mut view = self;
        while let Step::Whole | Step::Map | Step::MapValues = view.step {
            let Some(inner) = view.source.as_native() else { return Some(&view.source) };
            view = inner;
        }
        None
    }

    pub(super) fn known_len(&self) -> Option<usize> {
        self.base().and_then(super::known_len)
    }

    /// For a view of a sequence whose elements can be computed one without the others: its source, and its function.
    pub(super) fn by_position(&self) -> Option<(&Value, Option<&Value>)> {
        self.base().filter(|base| super::is_seq(base) || super::is_indexed(base))?;
        Some((&self.source, matches!(self.step, Step::Map).then_some(&self.argument)))
    }

    /// Part of a mapped view of an indexed sequence, which does not compute the elements that it skips.
    pub(super) fn slice(&self, cx: &mut Context, from: usize, until: usize) -> Result<Option<Value>> {
        if !matches!(self.step, Step::Map) || !self.base().is_some_and(super::is_indexed) {
            return Ok(None);
        }
        cx.poll()?;
        Ok(Some(LazyView::new(&super::slice(cx, &self.source, from, until)?, Step::Map, &self.argument).into()))
    }

    pub fn is_of_map(&self) -> bool {
        match self.step {
            Step::Whole => super::is_map(&self.source),
            Step::Map | Step::Stage(_) | Step::Guard => false,
            _ => true,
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
        Step::Whole | Step::Map | Step::Guard | Step::Stage(_) => Some(value),
    })
}

impl Native for LazyView {
    fn class_name(&self) -> &str {
        if self.is_of_map() { "scala.collection.MapView" } else { "scala.collection.View" }
    }

    fn show(&self, _: &mut Context) -> Result<Option<String>> {
        let mut base = self;
        while let Some(view) = base.source.as_native() {
            base = view;
        }
        let name = match &base.source {
            _ if self.is_of_map() => "MapView",
            source if super::is_indexed(source) => "IndexedSeqView",
            source if super::is_seq(source) => "SeqView",
            _ => "View",
        };
        Ok(Some(format!("{name}(<not computed>)")))
    }

    fn iterate(&self, cx: &mut Context, _: &Value) -> Result<Option<Box<dyn Pull>>> {
        cx.poll()?;
        let (source, argument) = (self.source.iterate(cx)?, self.argument.clone());
        Ok(Some(match self.step {
            Step::Whole => source,
            Step::Map => stages::map(cx, source, argument)?,
            Step::Stage(stage) => stage(cx, source, argument)?,
            Step::Guard | Step::FilterEntries => stages::filter(cx, source, argument)?,
            Step::MapValues => stages::mapped(source, move |cx, pair| {
                let (key, value): (&Value, &Value) = pair.get(cx)?;
                Ok((key, argument.apply(cx, [value])?).into())
            }),
            Step::FilterKeys => stages::sifted(source, move |cx, pair| {
                let (key, _): (&Value, &Value) = pair.get(cx)?;
                Ok(argument.test(cx, [key])?.then_some(pair))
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

    fn for_each_held(&self, visit: &mut dyn FnMut(&Value)) {
        [&self.source, &self.argument].into_iter().for_each(visit);
    }

    fn structure(&self) -> Option<Structure> {
        let rebuild = |cx: &mut Context, like: &Value, parts: Vec<Value>| {
            Ok(LazyView::new(&parts[0], like.get::<&LazyView>(cx)?.step, &parts[1]).into())
        };
        Some(Structure { parts: vec![self.source.clone(), self.argument.clone()], mutable: false, rebuild })
    }
}
