//! Broadcast variables. As in Spark's local mode, every task sees the driver's own object.

use std::sync::LazyLock;

use super::Engine;
use crate::events::{BroadcastId, Event};
use crate::runtime::exception::SPARK;
use crate::runtime::{Class, Context, Field, Function, Instance, Kind, Result, Shipping, Site, Value};
use crate::rust_fn;

/// The field of the value. It never changes, so compiled code reads it without touching a count that threads share.
pub const VALUE: usize = 0;
/// A `Long`.
pub const ID: usize = 1;
/// A `Boolean`. If it is set, call [`require_valid`] instead of reading the value.
pub const DESTROYED: usize = 2;
const DESTROYED_AT: usize = 3;

pub fn class() -> &'static Class {
    static CLASS: LazyLock<&'static Class> = LazyLock::new(|| {
        let mut class = Class::new("org.apache.spark.broadcast.TorrentBroadcast");
        class.traits.push("Serializable");
        class.shipping = Shipping::Static;
        let fields = [
            Field::val("value", Kind::Any),
            Field::val("id", Kind::Long),
            Field::var("destroyed", Kind::Bool),
            Field::var("destroyedAt", Kind::Any),
        ];
        let to_string = rust_fn!(|cx, this: Instance| format!("Broadcast({})", this.get(ID).to_text(cx)?));
        class.leak().define_fields(fields).add_method("toString", Function::rust("toString", 1, to_string))
    });
    *CLASS
}

/// `None` for anything but a broadcast.
pub fn id(cx: &Context, value: &Value) -> Option<BroadcastId> {
    let broadcast = value.as_instance().filter(|instance| instance.class() == class())?;
    broadcast.get(ID).get::<i64>(cx).ok().map(|id| id as usize)
}

pub fn require_valid(cx: &mut Context, broadcast: &Value) -> Result<()> {
    let fields: Instance = broadcast.get(cx)?;
    if !fields.get(DESTROYED).get::<bool>(cx)? {
        return Ok(());
    }
    let (name, site) = (broadcast.to_text(cx)?, fields.get(DESTROYED_AT).to_text(cx)?);
    let message = format!("Attempted to use {name} after it was destroyed ({site}) ");
    Err(SPARK.throw(cx, format!("[INTERNAL_ERROR_BROADCAST] {message} SQLSTATE: XX000")))
}

impl Engine {
    pub fn broadcast(&self, cx: &mut Context, value: &Value) -> Result<Value> {
        value.check_serializable(cx)?;
        let (broadcast, bytes) = (self.ids.broadcasts.take(1), value.weight() as u64);
        self.emit(Event::BroadcastCreated { broadcast, bytes });
        Ok(Value::instance(class(), [value.clone(), (broadcast as i64).into(), false.into(), Value::NULL]))
    }

    pub fn destroy_broadcast(&self, cx: &mut Context, site: Site, broadcast: &Value) -> Result<()> {
        require_valid(cx, broadcast)?;
        let (fields, site) = (broadcast.get::<Instance>(cx)?, self.describe(site));
        fields.set(DESTROYED, true.into());
        fields.set(DESTROYED_AT, format!("{} at {}", site.method, site.place).into());
        self.emit(Event::BroadcastDestroyed { broadcast: fields.get(ID).get::<i64>(cx)? as usize });
        Ok(())
    }
}
