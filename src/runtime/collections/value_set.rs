//! The `ValueSet` of an enumeration: a sorted set whose ordering knows the enumeration, and so stays with what `filter`
//! and its like make.

use super::keyed::Store;
use super::{Keyed, Layout, Role};
use crate::runtime::{Class, Context, Native, Result, Value};

struct ValueOrder(&'static Class);

impl Native for ValueOrder {
    fn class_name(&self) -> &str {
        "scala.Enumeration$ValueOrdering$"
    }

    fn invoke(&self, cx: &mut Context, _: &Value, name: &str, args: &[Value]) -> Result<Option<Value>> {
        let ("compare", [a, b]) = (name, args) else { return Ok(None) };
        Ok(Some((a.compare(cx, b)? as i32).into()))
    }
}

impl Keyed {
    /// An empty one.
    pub fn value_set(enumeration: &'static Class) -> Keyed {
        Keyed::new(Role::Set, &Layout::Sorted(ValueOrder(enumeration).into()))
    }

    /// Whose `ValueSet` it is, if it is one.
    pub fn enumeration(&self) -> Option<&'static Class> {
        let (Store::Sorted(sorted), Role::Set) = (&self.store, self.role) else { return None };
        sorted.ordering.as_native().map(|ValueOrder(owner)| *owner)
    }
}
