//! Running an accumulator's methods where the program cannot notice: on copies, with copies of the globals, and no console.

use std::fmt;
use std::sync::{Arc, Weak};

use super::classes::{self, CONTENT};
use crate::events::{AccumulatorKind, Amount, Probe};
use crate::runtime::{Console, Context, Instance, Result, Shared, Stream, Value, View};

struct Sandbox;

impl Console for Sandbox {
    fn write(&self, _: Stream, _: &str) -> Result<()> {
        Ok(())
    }
}

pub fn sandbox(shared: &Arc<Shared>) -> Context {
    let sandbox = Arc::new(Sandbox);
    let mut cx = Context::for_task(shared.clone(), sandbox.clone());
    cx.task = Some(sandbox);
    cx
}

pub fn is_custom(accumulator: &Value) -> bool {
    accumulator.as_instance().is_some_and(|fields| classes::kind(fields) == AccumulatorKind::Custom)
}

/// The accumulator must not change afterwards.
pub fn amount(accumulator: Value) -> Amount {
    let content = accumulator.as_instance().filter(|_| !is_custom(&accumulator)).map(|fields| fields.get(CONTENT));
    match content.as_ref().map(Value::view) {
        Some(View::Long(sum)) => Amount::Long(sum),
        Some(View::Double(sum)) => Amount::Double(sum),
        _ => Amount::Object(Arc::new(accumulator)),
    }
}

/// A copy on which the program's methods may do anything. The methods of a built-in one are known to leave it alone.
pub fn expendable(cx: &mut Context, accumulator: &Value) -> Result<Value> {
    if is_custom(accumulator) { accumulator.copy_if_mutable(cx) } else { Ok(accumulator.clone()) }
}

pub fn is_zero(cx: &Context, accumulator: &Value) -> bool {
    let cx = &mut sandbox(cx.shared());
    expendable(cx, accumulator).and_then(|copy| copy.invoke(cx, "isZero", [])?.get(cx)).unwrap_or(true)
}

pub fn zero_of(shared: &Arc<Shared>, accumulator: &Value) -> Option<Value> {
    let cx = &mut sandbox(shared);
    expendable(cx, accumulator).and_then(|copy| copy.invoke(cx, "copyAndReset", [])).ok()
}

/// The driver's own accumulator.
pub struct Original {
    shared: Weak<Shared>,
    accumulator: Value,
}

impl Original {
    pub fn new(shared: Weak<Shared>, accumulator: Value) -> Original {
        Original { shared, accumulator }
    }

    /// Whether the program has let go of it.
    pub fn is_abandoned(&self) -> bool {
        self.accumulator.as_instance().is_some_and(Instance::is_unshared)
    }

    fn run<T>(&self, work: impl FnOnce(&mut Context) -> Result<T>) -> Option<T> {
        work(&mut sandbox(&self.shared.upgrade()?)).ok()
    }

    /// An accumulator that holds the amount.
    fn holder(&self, cx: &mut Context, amount: &Amount) -> Result<Value> {
        let number: Value = match amount {
            Amount::Long(sum) => (*sum).into(),
            Amount::Double(sum) => (*sum).into(),
            Amount::Text(text) => text.as_str().into(),
            Amount::Object(object) => return expendable(cx, object.downcast_ref().unwrap_or(&Value::NULL)),
        };
        let holder = classes::new(self.accumulator.get::<Instance>(cx)?.class());
        classes::add(cx, holder.get(cx)?, &number).map(|()| holder)
    }

    fn read(&self, cx: &mut Context, amount: &Amount) -> Result<Value> {
        self.holder(cx, amount)?.invoke(cx, "value", [])
    }
}

impl Probe for Original {
    fn value(&self) -> Option<Amount> {
        self.run(|cx| self.accumulator.copy_if_mutable(cx)).map(amount)
    }

    fn sum(&self, parts: &[Amount]) -> Option<Amount> {
        let total = zero_of(&self.shared.upgrade()?, &self.accumulator)?;
        self.run(|cx| {
            for part in parts {
                let part = self.holder(cx, part)?;
                total.invoke(cx, "merge", [&part])?;
            }
            Ok(amount(total))
        })
    }

    fn show(&self, amount: &Amount) -> Option<String> {
        self.run(|cx| self.read(cx, amount)?.to_text(cx))
    }

    fn weight(&self, amount: &Amount) -> usize {
        let Amount::Object(object) = amount else { return 0 };
        object.downcast_ref().map_or(0, Value::weight)
    }

    fn same(&self, a: &Amount, b: &Amount) -> Option<bool> {
        self.run(|cx| {
            let (a, b) = (self.read(cx, a)?, self.read(cx, b)?);
            alike(cx, &a, &b)
        })
    }
}

/// `==`, except that arrays, and objects of classes without `equals`, are compared by what they hold.
fn alike(cx: &mut Context, a: &Value, b: &Value) -> Result<bool> {
    cx.poll()?;
    if a.same(b) || a.equals(cx, b)? {
        return Ok(true);
    }
    let (ours, theirs): (Vec<Value>, Vec<Value>) = match (a.view(), b.view()) {
        (View::Array(a), View::Array(b)) => (a.to_vec(), b.to_vec()),
        (View::Some(a), View::Some(b)) => (vec![a], vec![b]),
        (View::Instance(a), View::Instance(b)) if a.class() == b.class() && !a.class().defines_equality() => {
            (a.fields().collect(), b.fields().collect())
        }
        (View::Native(_), View::Native(_)) => return Ok(a.to_text(cx)? == b.to_text(cx)?),
        _ => return Ok(false),
    };
    ours.iter().zip(&theirs).try_fold(ours.len() == theirs.len(), |all, (a, b)| Ok(all && alike(cx, a, b)?))
}

impl fmt::Debug for Original {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.accumulator.fmt(f)
    }
}
