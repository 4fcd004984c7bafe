//! Sending functions to tasks. Spark serialises them twice: as a check when they are passed in, and when their stage starts.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;

use super::{Engine, accumulator, broadcast};
use crate::events::AccumulatorId;
use crate::runtime::exception::{EXCEPTION, RETURN_IN_CLOSURE, SPARK};
use crate::runtime::{Context, Instance, Packer, Parcel, Result, Shipping, Thrown, Value};

struct SharedVariables<'a> {
    engine: &'a Engine,
    /// Whether an object was met that tasks share with the driver, and that is therefore not looked into.
    met_static: Cell<bool>,
}

/// The accumulators that some functions can reach.
pub struct Reach {
    pub accumulators: Vec<AccumulatorId>,
    /// Those of them that the functions carry without naming them.
    pub bystanders: Vec<AccumulatorId>,
}

impl Packer for SharedVariables<'_> {
    fn follows(&self, object: &Value) -> bool {
        let class = object.as_instance().map(Instance::class);
        self.met_static
            .update(|met| met || class.is_some_and(|class| class.singleton && class.shipping == Shipping::Static));
        object.is_instance_of(accumulator::base_class()) || object.is_instance_of(broadcast::class())
    }

    fn replace(&mut self, cx: &mut Context, object: &Value) -> Result<Value> {
        if object.is_instance_of(broadcast::class()) {
            return broadcast::require_valid(cx, object).map(|()| object.clone());
        }
        self.engine.accumulators.copy_for_tasks(cx, object)
    }
}

pub fn check(cx: &mut Context, engine: &Engine, functions: &[Value]) -> Result<Reach> {
    let mut packer = SharedVariables { engine, met_static: Cell::default() };
    let checked = Parcel::check(cx, functions, &packer).and_then(|followed| {
        followed.iter().try_for_each(|object| packer.replace(cx, object).map(drop))?;
        let mut accumulators = ids(&followed);
        let may_add = packer.met_static.get() || !accumulators.is_empty();
        let named = if may_add { ids(&accumulator::mentioned(cx, functions)) } else { Vec::new() };
        let bystanders = accumulators.iter().copied().filter(|id| !named.contains(id)).collect();
        for id in named {
            if !accumulators.contains(&id) {
                engine.accumulators.in_static_objects.store(true, Relaxed);
                accumulators.push(id);
            }
        }
        Ok(Reach { accumulators, bystanders })
    });
    checked.map_err(|thrown| match thrown {
        Thrown::Exception(cause)
            if cause.is_instance_of(EXCEPTION.class()) && !cause.is_instance_of(RETURN_IN_CLOSURE.class()) =>
        {
            SPARK.throw_caused(cx, "Task not serializable", *cause)
        }
        other => other,
    })
}

/// The parcel's roots begin with the functions. An accumulator in a static object goes along as a further root, so that
/// each task has a copy to [add to in its place](accumulator::note_add).
pub fn pack(cx: &mut Context, engine: &Engine, functions: &[Value]) -> Result<Parcel> {
    let mut roots = functions.to_vec();
    if engine.accumulators.in_static_objects.load(Relaxed) {
        roots.extend(accumulator::mentioned(cx, functions));
    }
    Parcel::pack(cx, &roots, &mut SharedVariables { engine, met_static: Cell::default() })
}

fn ids(objects: &[Value]) -> Vec<AccumulatorId> {
    objects.iter().filter_map(accumulator::registration).map(|registration| registration.id).collect()
}
