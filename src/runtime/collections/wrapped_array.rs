//! An array where a collection that may change is expected. It shows later changes of the array.

use super::contract;
use crate::runtime::{Array, Context, Graph, Native, Pull, Result, Structure, Trace, Value};

pub struct WrappedArray(pub Value);

/// The array inside, if the collection is a wrapped one.
#[inline]
pub fn unwrapped(collection: &Value) -> Option<&Value> {
    collection.as_native().map(|WrappedArray(array)| array)
}

impl Native for WrappedArray {
    fn class_name(&self) -> &str {
        "scala.collection.mutable.ArraySeq"
    }

    fn show(&self, cx: &mut Context) -> Result<Option<String>> {
        contract::show(cx, self.0.get::<Array>(cx)?.iter(), ["ArraySeq(", ", ", ")"]).map(Some)
    }

    fn equals(&self, cx: &mut Context, other: &Value) -> Result<bool> {
        let array: Array = self.0.get(cx)?;
        contract::equals_seq(cx, array.len(), array.iter(), other)
    }

    fn hash(&self, cx: &mut Context) -> Result<Option<i32>> {
        contract::seq_hash(cx, self.0.get::<Array>(cx)?.iter()).map(Some)
    }

    fn iterate(&self, cx: &mut Context, _: &Value) -> Result<Option<Box<dyn Pull>>> {
        self.0.iterate(cx).map(Some)
    }

    fn invoke(&self, cx: &mut Context, this: &Value, name: &str, args: &[Value]) -> Result<Option<Value>> {
        contract::invoke_seq(cx, this, name, args)
    }

    fn trace(&self, graph: &mut Graph) {
        self.0.trace(graph);
    }

    fn structure(&self) -> Option<Structure> {
        let rebuild = |_: &mut Context, _: &Value, mut parts: Vec<Value>| Ok(WrappedArray(parts.remove(0)).into());
        Some(Structure { parts: vec![self.0.clone()], mutable: false, rebuild })
    }
}
