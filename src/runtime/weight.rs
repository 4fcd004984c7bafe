//! Estimates of the memory that values take. They look at a fixed sample, so they are cheap and the same on every run.

use super::{Rows, Value, View};

/// How many objects one estimate may visit.
const VISITS: usize = 256;
const SAMPLE: usize = 16;
const OBJECT_HEADER: usize = 16;

impl Value {
    /// Roughly the bytes of the value and of all that it holds.
    pub fn weight(&self) -> usize {
        size_of::<Value>() + beyond(self, &mut { VISITS }, false)
    }
}

impl Rows {
    /// Roughly the bytes of the rows and of all that they hold.
    pub fn weight(&self) -> usize {
        if self.layout.values.is_empty() {
            return self.bytes();
        }
        self.bytes()
            + estimate(self.len(), |index| self.objects_of(index).map(|it| beyond(it, &mut { VISITS }, false)).sum())
    }
}

/// Roughly the bytes of the values and of all that they hold.
pub fn weight_of(values: &[Value]) -> usize {
    estimate(values.len(), |index| values[index].weight())
}

/// The total of `len` weights, from a few that are evenly spread.
fn estimate(len: usize, mut weight: impl FnMut(usize) -> usize) -> usize {
    let taken = len.min(SAMPLE);
    let total: usize = (0..taken).map(|index| weight(index * len / taken)).fold(0, usize::saturating_add);
    (total / taken.max(1)).saturating_mul(len).min(usize::MAX >> 20)
}

/// The bytes outside the value's own two words. Each lap of a cycle would multiply the estimate, so fields that can close
/// one are followed only once.
fn beyond(value: &Value, visits: &mut usize, may_be_in_cycle: bool) -> usize {
    if value.identity().is_none() || *visits == 0 {
        return 0;
    }
    *visits -= 1;
    let is_watched = value.as_instance().is_some_and(|instance| instance.class().may_cycle());
    let mut parts = |len, part: &dyn Fn(usize) -> Value| {
        estimate(len, |at| size_of::<Value>() + beyond(&part(at), visits, may_be_in_cycle || is_watched))
    };
    let content = match value.view() {
        View::Str(text) => text.len(),
        View::Some(content) => parts(1, &|_| content.clone()),
        View::Instance(instance) => parts(instance.fields().len(), &|at| {
            if may_be_in_cycle && instance.class().fields()[at].closes { Value::NULL } else { instance.get(at) }
        }),
        View::Array(array) if array.kind().is_primitive() => array.len() * 8,
        View::Array(array) => parts(array.len(), &|at| array.get(at).unwrap_or_default()),
        View::Native(native) => {
            let structure = native.as_slice().is_none().then(|| native.structure()).flatten();
            let all = native.as_slice().or(structure.as_ref().map(|it| &it.parts[..])).unwrap_or_default();
            native.size() + parts(all.len(), &|at| all[at].clone())
        }
        _ => 0,
    };
    OBJECT_HEADER + content
}
