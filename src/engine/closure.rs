//! Sending functions to tasks. Spark serialises them twice: as a check when they are passed in, and when their stage starts.

use super::{Engine, accumulator, broadcast};
use crate::events::AccumulatorId;
use crate::runtime::exception::{EXCEPTION, SPARK};
use crate::runtime::{Context, Packer, Parcel, Result, Thrown, Value};

struct SharedVariables<'a>(&'a Engine);

impl Packer for SharedVariables<'_> {
    fn follows(&self, object: &Value) -> bool {
        object.is_instance_of(accumulator::base_class()) || object.is_instance_of(broadcast::class())
    }

    fn replace(&mut self, cx: &mut Context, object: &Value) -> Result<Value> {
        if object.is_instance_of(broadcast::class()) {
            return broadcast::require_valid(cx, object).map(|()| object.clone());
        }
        self.0.accumulators.copy_for_tasks(cx, object)
    }
}

/// Gives the accumulators that the functions reach.
pub fn check(cx: &mut Context, engine: &Engine, functions: &[Value]) -> Result<Vec<AccumulatorId>> {
    let mut packer = SharedVariables(engine);
    let checked = Parcel::check(cx, functions, &packer).and_then(|followed| {
        followed.iter().try_for_each(|object| packer.replace(cx, object).map(drop))?;
        Ok(followed.iter().filter_map(accumulator::registration).map(|registration| registration.id).collect())
    });
    checked.map_err(|thrown| match thrown {
        Thrown::Exception(cause) if cause.is_instance_of(EXCEPTION.class()) => {
            SPARK.throw_caused(cx, "Task not serializable", *cause)
        }
        other => other,
    })
}

pub fn pack(cx: &mut Context, engine: &Engine, functions: &[Value]) -> Result<Parcel> {
    Parcel::pack(cx, functions, &mut SharedVariables(engine))
}
