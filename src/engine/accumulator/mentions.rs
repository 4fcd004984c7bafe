//! Which accumulators some functions name, as opposed to merely carry.
//!
//! A closure that uses one method of an object takes along all of the object, with any accumulators in it. This follows only
//! the methods that are called and the fields that are read.

use hashbrown::HashSet;

use super::registration;
use crate::runtime::{Class, Context, Function, Shipping, Value, View};

/// The library calls these on the program's objects.
const CALLED_BY_THE_LIBRARY: [&str; 9] =
    ["apply", "compare", "compareTo", "equals", "getPartition", "hasNext", "hashCode", "next", "toString"];

/// Larger collections are taken to be data.
const MAX_ITEMS: usize = 4096;

#[derive(Default)]
struct Search {
    found: Vec<Value>,
    values: Vec<Value>,
    functions: Vec<&'static Function>,
    seen_values: HashSet<usize>,
    seen_functions: HashSet<&'static Function>,
    seen_classes: HashSet<&'static Class>,
    /// The names of the fields and methods that the code so far uses.
    names: HashSet<&'static str>,
    /// Fields and methods that it does not use yet.
    idle_fields: Vec<(&'static str, Value)>,
    idle_methods: Vec<(&'static str, &'static Function)>,
    /// Keeps visited objects alive, so that no address in `seen_values` is used again.
    visited: Vec<Value>,
}

pub fn mentioned(cx: &Context, functions: &[Value]) -> Vec<Value> {
    let mut search = Search { values: functions.to_vec(), ..Search::default() };
    while !search.values.is_empty() || !search.functions.is_empty() {
        while let Some(value) = search.values.pop() {
            search.value(value);
        }
        while let Some(function) = search.functions.pop() {
            search.function(cx, function);
        }
        let Search { names, values, functions, idle_fields, idle_methods, .. } = &mut search;
        values.extend(idle_fields.extract_if(.., |(name, _)| names.contains(name)).map(|(_, value)| value));
        let is_called = |name: &&str| names.contains(name) || CALLED_BY_THE_LIBRARY.contains(name);
        functions.extend(idle_methods.extract_if(.., |(name, _)| is_called(name)).map(|(_, method)| method));
    }
    search.found
}

impl Search {
    fn value(&mut self, value: Value) {
        if let Some(content) = value.some_value() {
            return self.values.push(content);
        }
        if value.as_str().is_some() || !value.identity().is_some_and(|identity| self.seen_values.insert(identity)) {
            return;
        }
        match value.view() {
            _ if registration(&value).is_some() => self.found.push(value.clone()),
            // A broadcast.
            View::Instance(instance)
                if instance.class().shipping == Shipping::Static && !instance.class().singleton => {}
            View::Instance(instance) => {
                let class = instance.class();
                self.class(class);
                for (field, part) in class.fields().iter().zip(instance.fields()) {
                    if class.code.is_some() || class.is_tuple() || field.name.is_empty() {
                        self.values.push(part);
                    } else if part.identity().is_some() && part.as_str().is_none() {
                        self.idle_fields.push((field.name, part));
                    }
                }
            }
            View::Array(array) if !array.kind().is_primitive() && array.len() <= MAX_ITEMS => {
                self.values.extend(array.to_vec())
            }
            View::Native(native) if native.size() <= MAX_ITEMS * size_of::<Value>() => {
                self.values.extend(native.structure().into_iter().flat_map(|structure| structure.parts))
            }
            _ => {}
        }
        self.visited.push(value);
    }

    fn class(&mut self, class: &'static Class) {
        if self.seen_classes.insert(class) {
            self.functions.extend(class.code);
            self.idle_methods.extend(class.methods());
            class.supers().for_each(|class| self.class(class));
        }
    }

    fn function(&mut self, cx: &Context, function: &'static Function) {
        if self.seen_functions.insert(function) {
            let uses = function.uses();
            self.functions.extend(&uses.functions);
            self.values.extend(uses.globals.iter().map(|global| cx.global(*global)));
            self.names.extend(&uses.members);
            uses.classes.iter().for_each(|class| self.class(class));
        }
    }
}
