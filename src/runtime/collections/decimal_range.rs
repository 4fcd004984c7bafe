//! A range of `BigDecimal`s: its elements, which are made at once, and the way that it prints.

use crate::runtime::{Context, Native, Pull, Result, Value};

pub struct DecimalRange {
    pub shown: String,
    /// A vector.
    pub elements: Value,
}

impl Native for DecimalRange {
    fn class_name(&self) -> &str {
        "scala.collection.immutable.NumericRange"
    }

    fn show(&self, _: &mut Context) -> Result<Option<String>> {
        Ok(Some(self.shown.clone()))
    }

    fn equals(&self, cx: &mut Context, other: &Value) -> Result<bool> {
        self.elements.equals(cx, other)
    }

    fn hash(&self, cx: &mut Context) -> Result<Option<i32>> {
        self.elements.hash(cx).map(Some)
    }

    fn iterate(&self, cx: &mut Context, _: &Value) -> Result<Option<Box<dyn Pull>>> {
        self.elements.iterate(cx).map(Some)
    }

    fn invoke(&self, cx: &mut Context, _: &Value, name: &str, args: &[Value]) -> Result<Option<Value>> {
        super::contract::invoke_seq(cx, &self.elements, name, args)
    }
}
