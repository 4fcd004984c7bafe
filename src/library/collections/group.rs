//! Dividing a collection into groups.

use super::nested::build_each;
use super::transform::{filter, general};
use crate::library::Body::Scala;
use crate::library::{Members, table};
use crate::runtime::collections::{
    Family, Keyed, Layout, Range, Role, SeqKind, Sequence, each, init, is_empty, known_len, map, push, rebuild, slice,
    stages, with_default_of,
};
use crate::runtime::exception::ILLEGAL_ARGUMENT;
use crate::runtime::{Context, Iter, Result, Value, pull_with};
use crate::{members, rust};

pub const GROUPS: Members = table(
    "Iterable[A]",
    members! {
        "def partition(p: A => Boolean): (This, This)" =>
            rust!(|cx, this: &Value, p: &Value| partition(cx, this, p)?),
            "The elements that pass the test, and those that fail it.",
            "List(1, 2, 3).partition(_ > 1)" => "(List(2, 3),List(1))";
        "def partitionMap[B, C](f: A => Either[B, C]): (CC[B], CC[C]) =
            if (isLazy) {
                val sides = map(f).partition(_.isLeft)
                (sides._1.map(_.swap.toOption.get), sides._2.map(_.toOption.get)).asInstanceOf[(CC[B], CC[C])]
            } else splitBy(a => f(a).fold[(Boolean, Any)](b => (true, b), c => (false, c)))" => Scala,
            "The `Left` results of `f`, and the `Right` ones.",
            "List(1, 2).partitionMap(n => if (n > 1) Left(n) else Right(-n))" => "(List(2),List(-1))";
        "private def splitBy[B, C](f: A => (Boolean, Any)): (CC[B], CC[C])" =>
            rust!(|cx, this: &Value, f: &Value| Value::tuple(divide(cx, this, &general(this), |cx, element| {
                let result = f.apply(cx, [element])?;
                let (is_first, result): super::Pair = result.get(cx)?;
                Ok((is_first.get(cx)?, result.clone()))
            })?));
        "def groupBy[K](f: A => K): Map[K, This]" =>
            rust!(|cx, this: &Value, f: &Value| {
                let is_array = this.as_array().is_some();
                let add = |cx: &mut Context, group: &mut Vec<Value>, element: &Value| push(cx, group, element.clone());
                // The groups of an array or a string go through `toMap`, so few of them make a plain map.
                let layout = if is_array { Layout::Plain } else { Layout::Hashed };
                let groups = by_key(cx, this, f, &layout, add, |cx, group| rebuild(cx, this, group))?;
                if this.as_str().is_some() { map(cx, groups.elements())? } else { groups.into() }
            }),
            "The elements, grouped by a key.", "List(1, 2, 3).groupBy(_ % 2).apply(1)" => "List(1, 3)";
        "def groupMap[K, B](key: A => K)(f: A => B): Map[K, CC[B]]" =>
            rust!(|cx, this: &Value, key: &Value, f: &Value| {
                let family = general(this);
                let add = |cx: &mut Context, group: &mut Vec<Value>, element: &Value| {
                    f.apply(cx, [element]).and_then(|result| push(cx, group, result))
                };
                by_key(cx, this, key, &Layout::Plain, add, |cx, group| family.build(cx, group))?
            }),
            "The results of `f`, grouped by a key.",
            "List(\"ab\", \"ac\").groupMap(_.head)(_.last)" => "Map(a -> List(b, c))";
        "def groupMapReduce[K, B](key: A => K)(f: A => B)(reduce: (B, B) => B): Map[K, B]" =>
            rust!(|cx, this: &Value, key: &Value, f: &Value, reduce: &Value| {
                let add = |cx: &mut Context, total: &mut Option<Value>, element: &Value| {
                    let next = f.apply(cx, [element])?;
                    *total = Some(match total {
                        Some(total) => reduce.apply(cx, [total, &next])?,
                        None => next,
                    });
                    Ok(())
                };
                by_key(cx, this, key, &Layout::Plain, add, |_, total| Ok(total.unwrap_or_default()))?
            }),
            "The results of `f`, combined for each key.",
            "List(\"a\", \"b\", \"a\").groupMapReduce(identity)(_ => 1)(_ + _)" => "Map(a -> 2, b -> 1)";
        "def grouped(size: Int): Iterator[This]" => rust!(|cx, this: &Value, size: i32| groups(cx, this, size)?),
            "Groups of `size` elements. The last may be shorter.",
            "List(1, 2, 3).grouped(2).toList" => "List(List(1, 2), List(3))";
        "def sliding(size: Int, step: Int = 1): Iterator[This]" =>
            rust!(|cx, this: &Value, size: i32, step: i32| windows(cx, this, size, step)?),
            "Windows of `size` elements that start `step` apart.",
            "List(1, 2, 3).sliding(2).toList" => "List(List(1, 2), List(2, 3))";
        "def tails: Iterator[This]" =>
            rust!(|cx, this: &Value| shrinking(this, |cx, rest| slice(cx, rest, 1, usize::MAX))),
            "The collection, then its tail, and so on until it is empty.",
            "List(1, 2).tails.toList" => "List(List(1, 2), List(2), List())";
        "def inits: Iterator[This]" =>
            rust!(|cx, this: &Value| shrinking(this, init)),
            "The collection, then its `init`, and so on until it is empty.",
            "List(1, 2).inits.toList" => "List(List(1, 2), List(1), List())";
    },
);

fn partition(cx: &mut Context, this: &Value, p: &Value) -> Result<Value> {
    let family = Family::of(this);
    if family.is_lazy() {
        return Ok((filter(cx, this, p, true)?, filter(cx, this, p, false)?).into());
    }
    let sides = divide(cx, this, &family, |cx, element| Ok((p.test(cx, [element])?, element.clone())))?;
    Ok(Value::tuple(sides.into_iter().map(|side| with_default_of(this, side))))
}

/// The function says whether its result belongs in the first of two collections.
fn divide(
    cx: &mut Context,
    this: &Value,
    family: &Family,
    mut sort: impl FnMut(&mut Context, &Value) -> Result<(bool, Value)>,
) -> Result<Vec<Value>> {
    let mut sides = [Vec::new(), Vec::new()];
    each(cx, this, |cx, element| {
        let (is_first, result) = sort(cx, element)?;
        push(cx, &mut sides[usize::from(!is_first)], result)
    })?;
    build_each(cx, family, sides)
}

/// Scala gathers groups in a mutable map, whose order a small result keeps.
fn by_key<G: Default>(
    cx: &mut Context,
    this: &Value,
    key: &Value,
    layout: &Layout,
    mut add: impl FnMut(&mut Context, &mut G, &Value) -> Result<()>,
    finish: impl Fn(&mut Context, G) -> Result<Value>,
) -> Result<Keyed> {
    let (places, mut groups) = (Keyed::new(Role::Map, &Layout::Mutable), Vec::<G>::new());
    each(cx, this, |cx, element| {
        let key = key.apply(cx, [element])?;
        let place = match places.get(cx, &key)? {
            Some(place) => place.get::<i32>(cx)? as usize,
            None => {
                places.put(cx, (key, (groups.len() as i32).into()))?;
                groups.push(G::default());
                groups.len() - 1
            }
        };
        add(cx, &mut groups[place], element)
    })?;
    let mut result = Keyed::new(Role::Map, layout);
    for (key, place) in places.entries() {
        let group = std::mem::take(&mut groups[place.get::<i32>(cx)? as usize]);
        let group = finish(cx, group)?;
        result.insert(cx, (key, group))?;
    }
    Ok(result)
}

fn groups(cx: &mut Context, this: &Value, size: i32) -> Result<Iter> {
    let is_numeric = Range::of(this).is_some_and(|range| range.is_numeric);
    let source = if is_numeric { Family::Iterator.convert(cx, this)? } else { this.clone() };
    windows(cx, &source, size, size)
}

/// An iterator's windows are `ArraySeq`s; a collection's are of its own type.
pub fn windows(cx: &mut Context, this: &Value, size: i32, step: i32) -> Result<Iter> {
    if size < 1 || step < 1 {
        let message = format!("requirement failed: size={size} and step={step}, but both must be positive");
        return Err(ILLEGAL_ARGUMENT.throw(cx, message));
    }
    let (size, step) = (size as usize, step as usize);
    let is_sliced = |sequence: &Sequence| sequence.flat().is_some() && sequence.kind == sequence.kind.rebuilt();
    let slices_quickly = Range::of_ints(this).is_some() || this.is_ascii() || this.as_native().is_some_and(is_sliced);
    if let Some(len) = known_len(this).filter(|_| slices_quickly) {
        // A window must hold something that the one before did not.
        let mut starts = (0..len).step_by(step);
        let is_new = move |from: &usize| *from == 0 || from - step + size < len;
        let windows = pull_with(this.clone(), move |cx, whole| {
            starts.next().filter(is_new).map(|from| slice(cx, whole, from, from + size)).transpose()
        });
        return Ok(Iter::of_groups(windows, size));
    }
    let family = match Family::of(this) {
        Family::Iterator => Family::Seq(SeqKind::ArraySeq),
        // Not being a list, it takes its iterator's windows as they are.
        _ if this.as_instance().is_some()
            || this.as_native::<Sequence>().is_some_and(|it| it.kind != it.kind.rebuilt()) =>
        {
            Family::Seq(SeqKind::ArraySeq)
        }
        family => family,
    };
    let mut windows = stages::sliding(this.iterate(cx)?, size, step, family);
    if this.as_native().is_some_and(|map: &Keyed| map.default.is_some()) {
        windows = stages::mapped(windows, this.clone(), |_, map, window| Ok(with_default_of(map, window)));
    }
    Ok(Iter::of_groups(windows, size))
}

/// The collection, and each that `shorten` makes from the one before, until one is empty.
fn shrinking(this: &Value, shorten: fn(&mut Context, &Value) -> Result<Value>) -> Iter {
    let mut is_first = true;
    Iter::new(pull_with(Some(this.clone()), move |cx, rest| {
        if !std::mem::take(&mut is_first) {
            *rest = match rest.take() {
                Some(before) if !is_empty(cx, &before)? => Some(shorten(cx, &before)?),
                _ => None,
            };
        }
        Ok(rest.clone())
    }))
}
