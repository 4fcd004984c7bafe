//! Methods of collections whose elements are tuples, or collections themselves.

use super::transform::general;
use crate::library::Body;
use crate::library::{Members, table};
use crate::runtime::collections::{Family, Layout, each, elements, push, stages};
use crate::runtime::exception::{ARRAY_INDEX, ILLEGAL_ARGUMENT, class_cast};
use crate::runtime::{Context, Result, Value};
use crate::{members, rust};

pub const PAIRS: Members = table(
    "IterableOnce[(K, V)]",
    members! {
        "def toMap[K1 >: K, V1 >: V]: Map[K1, V1]" =>
            rust!(|cx, this: &Value| Family::Map(Layout::Plain).convert(cx, this)?),
            "Pairs as an immutable map. The last pair for a key wins.",
            "List(1 -> \"a\", 1 -> \"b\").toMap" => "Map(1 -> b)";
    },
);

pub const UNZIP: Members = table(
    "Iterable[(A, B)]",
    members! {
        "def unzip: (CC[A], CC[B])" => rust!(|cx, this: &Value| unzip(cx, this, &general(this), 2)?),
            "The first halves of the pairs, and the second halves.",
            "List(1 -> \"a\", 2 -> \"b\").unzip" => "(List(1, 2),List(a, b))";
    },
);

pub const UNZIP_BY: Members = table(
    "Iterable[A]",
    members! {
        "def unzip[B, C](f: A => (B, C)): (CC[B], CC[C])" => rust!(|cx, this: &Value, f: &Value| {
            let pairs = super::transform::map(cx, this, &Some(general(this)).filter(Family::is_lazy).unwrap_or(Family::LIST), f)?;
            unzip(cx, &pairs, &general(this), 2)?
        }),
            "The first halves of what `f` gives, and the second halves.",
            "List(1, 2).unzip(n => (n, -n))" => "(List(1, 2),List(-1, -2))";
    },
);

pub const UNZIP3: Members = table(
    "Iterable[(A, B, C)]",
    members! {
        "def unzip3: (CC[A], CC[B], CC[C])" => rust!(|cx, this: &Value| unzip(cx, this, &general(this), 3)?),
            "One collection for each third of the triples.", "List((1, 2, 3)).unzip3" => "(List(1),List(2),List(3))";
    },
);

const FLATTEN: Body = rust!(|cx, this: &Value| match general(this) {
    family if family.is_lazy() => family.staged(cx, this, stages::flatten, &Value::NULL)?,
    family => {
        let mut all = Vec::new();
        each(cx, this, |cx, inner| each(cx, inner, |cx, element| push(cx, &mut all, element.clone())))?;
        family.build(cx, all)?
    }
});
const TRANSPOSE: Body = rust!(|cx, this: &Value| transpose(cx, this)?);

pub const COLLECTIONS: Members = table(
    "IterableOnce[IterableOnce[A]]",
    members! {
        "def flatten[B >: A]: CC[B]" => FLATTEN,
            "The elements of the elements.", "List(List(1), List(2, 3)).flatten" => "List(1, 2, 3)";
        "def transpose: CC[CC[A]]" => TRANSPOSE,
            "Rows as columns.", "List(List(1, 2), List(3, 4)).transpose" => "List(List(1, 3), List(2, 4))";
    },
);

pub const ARRAYS: Members = table(
    "IterableOnce[Array[A]]",
    members! {
        "def flatten: CC[A]" => FLATTEN,
            "The elements of the arrays.", "Array(Array(1), Array(2, 3)).flatten" => "Array(1, 2, 3)";
        "def transpose: CC[CC[A]]" => TRANSPOSE,
            "Rows as columns.", "Array(Array(1, 2), Array(3, 4)).transpose" => "Array(Array(1, 3), Array(2, 4))";
    },
);

pub const OPTIONS: Members = table(
    "IterableOnce[Option[A]]",
    members! {
        "def flatten: CC[A]" => FLATTEN,
            "The values that are present.", "List(Some(1), None, Some(2)).flatten" => "List(1, 2)";
    },
);

pub const STRINGS: Members = table(
    "IterableOnce[String]",
    members! {
        "def flatten: CC[Char]" => FLATTEN,
            "The characters of the strings.", "List(\"ab\", \"c\").flatten" => "List(a, b, c)";
        "def transpose: CC[CC[Char]]" => TRANSPOSE,
            "The characters, column by column.", "List(\"ab\", \"cd\").transpose" => "List(List(a, c), List(b, d))";
    },
);

fn unzip(cx: &mut Context, this: &Value, family: &Family, arity: usize) -> Result<Value> {
    if family.is_lazy() {
        let column = |index| family.staged(cx, this, stages::field, &Value::from(index));
        return (0..arity as i32).map(column).collect::<Result<Vec<_>>>().map(Value::tuple);
    }
    let mut columns = vec![Vec::new(); arity];
    each(cx, this, |cx, element| {
        let fields = element.as_tuple().ok_or_else(|| class_cast(cx, element, &format!("scala.Tuple{arity}")))?;
        columns.iter_mut().zip(fields).try_for_each(|(column, field)| push(cx, column, field.clone()))
    })?;
    build_each(cx, family, columns).map(Value::tuple)
}

fn transpose(cx: &mut Context, this: &Value) -> Result<Value> {
    let mut columns: Option<Vec<Vec<Value>>> = None;
    each(cx, this, |cx, row| {
        let row = elements(cx, row)?;
        let columns = columns.get_or_insert_with(|| vec![Vec::new(); row.len()]);
        if this.as_array().is_some() {
            // The rows of an array may be shorter than the first.
            if row.len() > columns.len() {
                let len = columns.len();
                return Err(ARRAY_INDEX.throw(cx, format!("Index {len} out of bounds for length {len}")));
            }
        } else if columns.len() != row.len() {
            return Err(ILLEGAL_ARGUMENT.throw(cx, "transpose requires all collections have the same size"));
        }
        columns.iter_mut().zip(row).try_for_each(|(column, element)| push(cx, column, element))
    })?;
    let family = general(this);
    let columns = build_each(cx, &family, columns.unwrap_or_default())?;
    family.build(cx, columns)
}

pub fn build_each(
    cx: &mut Context,
    family: &Family,
    groups: impl IntoIterator<Item = Vec<Value>>,
) -> Result<Vec<Value>> {
    groups.into_iter().map(|group| family.build(cx, group)).collect()
}
