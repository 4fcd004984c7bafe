//! What `newBuilder` gives.

use super::{Family, array_buffer};
use crate::runtime::{Context, Graph, Native, Result, Structure, Trace, Value};

pub struct Builder {
    pub family: Family,
    /// A [`Buffer`](super::Buffer) of what has been added.
    pub elements: Value,
}

impl Builder {
    pub fn new(family: Family) -> Builder {
        Builder { family, elements: array_buffer(Vec::new()) }
    }
}

impl Native for Builder {
    fn class_name(&self) -> &str {
        "scala.collection.mutable.Builder"
    }

    fn trace(&self, graph: &mut Graph) {
        self.elements.trace(graph);
    }

    fn structure(&self) -> Option<Structure> {
        fn rebuild(cx: &mut Context, like: &Value, mut parts: Vec<Value>) -> Result<Value> {
            Ok(Builder { family: like.get::<&Builder>(cx)?.family.clone(), elements: parts.remove(0) }.into())
        }
        Some(Structure { parts: vec![self.elements.clone()], mutable: true, rebuild })
    }
}
