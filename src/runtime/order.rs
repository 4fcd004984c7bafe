//! `Ordering`s: those that the library builds, and a program's own, which have a `compare` method.

use std::cmp::Ordering;
use std::sync::LazyLock;

use super::{Column, Context, Graph, Kind, Native, Result, Structure, Trace, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Ascending,
    Descending,
}

/// How an ordering is made from its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// [`Value::compare`]. No parts.
    Natural(Direction),
    /// An ordering.
    Reversed,
    /// A function, and the ordering of its results.
    By,
    /// A predicate.
    LessThan,
    /// Orderings, each of which breaks the ties of the one before.
    Chain,
    /// An ordering for each element.
    Tuple,
    /// The ordering of the content.
    Option,
    /// The ordering of the elements of sequences.
    Lexical,
}

struct Order {
    rule: Rule,
    parts: Vec<Value>,
}

impl Rule {
    pub fn of(self, parts: &[Value]) -> Value {
        Order { rule: self, parts: parts.to_vec() }.into()
    }
}

/// Whether the program can tell how often the ordering is asked.
pub fn shows_effects(cx: &Context, ordering: &Value) -> bool {
    match ordering.as_native::<Order>() {
        Some(order) => order.parts.iter().any(|part| shows_effects(cx, part)),
        None => cx.shows_effects(ordering),
    }
}

pub fn natural() -> Value {
    static NATURAL: LazyLock<Value> = LazyLock::new(|| Rule::Natural(Direction::Ascending).of(&[]).immortal());
    NATURAL.clone()
}

/// To Java, null means the natural order.
pub fn of_comparator(comparator: &Value) -> Value {
    if comparator.is_null() { natural() } else { comparator.clone() }
}

pub fn reversed(ordering: &Value) -> Value {
    match ordering.as_native::<Order>() {
        Some(Order { rule: Rule::Natural(Direction::Ascending), .. }) => Rule::Natural(Direction::Descending).of(&[]),
        Some(Order { rule: Rule::Natural(Direction::Descending), .. }) => natural(),
        Some(Order { rule: Rule::Reversed, parts }) => parts[0].clone(),
        _ => Rule::Reversed.of(std::slice::from_ref(ordering)),
    }
}

/// Tells the natural order and its reverse from the rest, so that primitives and strings can be sorted directly.
#[inline]
pub fn direction(ordering: &Value) -> Option<Direction> {
    match ordering.as_native::<Order>()?.rule {
        Rule::Natural(direction) => Some(direction),
        _ => None,
    }
}

pub fn is_ordering(value: &Value) -> bool {
    value.as_native::<Order>().is_some() || value.as_instance().is_some_and(|own| own.class().has_trait("Comparator"))
}

#[inline]
pub fn compare(cx: &mut Context, ordering: &Value, a: &Value, b: &Value) -> Result<Ordering> {
    match ordering.as_native::<Order>() {
        Some(Order { rule: Rule::Natural(Direction::Ascending), .. }) => a.compare(cx, b),
        Some(Order { rule: Rule::Natural(Direction::Descending), .. }) => b.compare(cx, a),
        _ => Ok(difference(cx, ordering, a, b)?.cmp(&0)),
    }
}

/// `lt` or `gt`. Under an order that has no ties, such as `fromLessThan(_ <= _)`, these can both hold.
#[inline]
pub fn lies(cx: &mut Context, ordering: &Value, a: &Value, side: Ordering, b: &Value) -> Result<bool> {
    match ordering.as_native::<Order>() {
        Some(Order { rule: Rule::LessThan, parts }) => parts[0].test(cx, if side.is_lt() { [a, b] } else { [b, a] }),
        _ => Ok(compare(cx, ordering, a, b)? == side),
    }
}

/// [`compare`], for one of some records.
#[inline]
pub fn compare_at(cx: &mut Context, ordering: &Value, all: Column, index: usize, b: &Value) -> Result<Ordering> {
    match direction(ordering) {
        Some(Direction::Ascending) => all.compare(cx, index, b),
        Some(Direction::Descending) => all.compare(cx, index, b).map(Ordering::reverse),
        _ => compare(cx, ordering, &all.get(index), b),
    }
}

/// What `compare` itself returns, which for strings and characters is more than a sign.
fn difference(cx: &mut Context, ordering: &Value, a: &Value, b: &Value) -> Result<i32> {
    match ordering.as_native::<Order>() {
        Some(order) => order.difference(cx, a, b),
        None => ordering.invoke(cx, "compare", [a, b])?.get(cx),
    }
}

/// `compareTo`.
#[inline]
pub fn natural_difference(cx: &mut Context, a: &Value, b: &Value) -> Result<i32> {
    Ok(match (a.kind(), a.as_str().zip(b.as_str())) {
        (_, Some((a, b))) => super::text::difference(a, b),
        (Kind::Char | Kind::Byte | Kind::Short, _) if a.tag == b.tag => a.bits as i32 - b.bits as i32,
        _ if let Some((ours, theirs)) = a.as_tuple().zip(b.as_tuple()) => {
            let mut differences = ours.iter().zip(theirs).map(|(a, b)| natural_difference(cx, a, b));
            differences.find(|found| !matches!(found, Ok(0))).unwrap_or(Ok(0))?
        }
        _ if let Some((a, b)) = a.some_value().zip(b.some_value()) => natural_difference(cx, &a, &b)?,
        _ if let Some(difference) = a.own_difference(cx, b)? => difference,
        _ => a.compare(cx, b)? as i32,
    })
}

impl Order {
    fn difference(&self, cx: &mut Context, a: &Value, b: &Value) -> Result<i32> {
        let parts = &self.parts[..];
        match self.rule {
            Rule::Natural(Direction::Ascending) => natural_difference(cx, a, b),
            Rule::Natural(Direction::Descending) => natural_difference(cx, b, a),
            Rule::Reversed => difference(cx, &parts[0], b, a),
            Rule::By => {
                let (a, b) = (parts[0].apply(cx, [a])?, parts[0].apply(cx, [b])?);
                difference(cx, &parts[1], &a, &b)
            }
            Rule::LessThan if parts[0].test(cx, [a, b])? => Ok(-1),
            Rule::LessThan => Ok(parts[0].test(cx, [b, a])?.into()),
            Rule::Chain => {
                cx.poll()?;
                first_difference(cx, parts.iter().map(|part| (part, a, b)))
            }
            Rule::Tuple => {
                let elements = a.as_tuple().unwrap_or_default().iter().zip(b.as_tuple().unwrap_or_default());
                first_difference(cx, parts.iter().zip(elements).map(|(part, (a, b))| (part, a, b)))
            }
            Rule::Option | Rule::Lexical => {
                let (a, b) = (a.to_vec(cx)?, b.to_vec(cx)?);
                let found = first_difference(cx, a.iter().zip(&b).map(|(a, b)| (&parts[0], a, b)))?;
                Ok(if found == 0 { a.len().cmp(&b.len()) as i32 } else { found })
            }
        }
    }
}

fn first_difference<'a>(
    cx: &mut Context,
    comparisons: impl Iterator<Item = (&'a Value, &'a Value, &'a Value)>,
) -> Result<i32> {
    let mut differences = comparisons.map(|(ordering, a, b)| difference(cx, ordering, a, b));
    differences.find(|found| !matches!(found, Ok(0))).unwrap_or(Ok(0))
}

impl Native for Order {
    fn class_name(&self) -> &str {
        "scala.math.Ordering"
    }

    fn equals(&self, _: &mut Context, other: &Value) -> Result<bool> {
        Ok(matches!(self.rule, Rule::Natural(own) if direction(other) == Some(own)))
    }

    fn hash(&self, _: &mut Context) -> Result<Option<i32>> {
        Ok(if let Rule::Natural(direction) = self.rule { Some(direction as i32) } else { None })
    }

    fn invoke(&self, cx: &mut Context, _: &Value, name: &str, args: &[Value]) -> Result<Option<Value>> {
        let ("compare", [a, b]) = (name, args) else { return Ok(None) };
        Ok(Some(self.difference(cx, a, b)?.into()))
    }

    fn trace(&self, graph: &mut Graph) {
        self.parts.trace(graph);
    }

    fn structure(&self) -> Option<Structure> {
        Some(Structure {
            parts: self.parts.clone(),
            mutable: false,
            rebuild: |cx, original, parts| Ok(original.get::<&Order>(cx)?.rule.of(&parts)),
        })
    }
}
