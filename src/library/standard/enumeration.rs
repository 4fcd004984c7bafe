//! `Enumeration`. Scala finds the names of the values by reflection; here the checker announces each through `named`.

use std::cmp::Ordering;
use std::sync::{LazyLock, OnceLock};

use super::table;
use crate::library::Body::Scala;
use crate::library::{Members, Runtime, Topic, Type, is};
use crate::runtime::collections::{Keyed, LazyView, Step};
use crate::runtime::exception::{ASSERTION, NO_SUCH_ELEMENT};
use crate::runtime::{Class, Context, Field, Function, Instance, Kind, Native, Result, Value, order};
use crate::{members, rust, rust_fn};

pub static TOPIC: Topic = Topic {
    title: "Enumerations",
    types: &[
        Type::new(
            "scala",
            "abstract class Enumeration extends Serializable",
            "A fixed set of named values.",
            Runtime::Class(class),
        ),
        Type::new(
            "scala.Enumeration",
            "final class Value extends Ordered[Enumeration.Value] with Serializable",
            "One value of an enumeration.",
            Runtime::Test(is::<Constant>),
        ),
        Type::new(
            "scala.Enumeration",
            "final class ValueSet extends immutable.SortedSet[Enumeration.Value]",
            "Values of an enumeration, in the order of their ids.",
            Runtime::Test(|it| it.as_native().and_then(Keyed::enumeration).is_some()),
        ),
        Type::new("scala.Enumeration", "final class ValueSets", "What `ValueSet` names, to make one.", Runtime::Erased),
    ],
    members: &[ENUMERATION, VALUE, VALUE_SET, VALUE_SETS],
};

macro_rules! with_days {
    ($code:literal) => {
        concat!("object Day extends Enumeration { val Mon, Tue = Value }; ", $code)
    };
}

const ENUMERATION: Members = table(
    "Enumeration",
    members! {
        "def this(initial: Int = 0)" => rust!(|cx, this: Instance, initial: Value| this.set(NEXT_ID, initial)),
            "Numbers the values from `initial`.", "object E extends Enumeration(1) { val A = Value }; E.A.id" => "1";
        "private def named(value: Enumeration.Value, name: String): Enumeration.Value" =>
            rust!(|cx, this: Instance, value: &Value, name: &str| {
                if let Some(own) = value.as_native::<Constant>().filter(|own| own.owner == this.class()) {
                    own.name.get_or_init(|| name.into());
                }
                value
            });
        "private def nextId: Int" => rust!(|cx, this: Instance| this.get(NEXT_ID));
        "def Value: Enumeration.Value = Value(nextId, null)" => Scala,
            "A new value, named after its `val`.", with_days!("Day.Tue") => "Tue";
        "def Value(i: Int, name: String = null): Enumeration.Value" =>
            rust!(|cx, this: Instance, id: i32, name: Value| add(cx, this, id, name)?),
            "A new value with this id.", "object E extends Enumeration { val A = Value(5) }; E.A.id" => "5";
        "def Value(name: String): Enumeration.Value = Value(nextId, name)" => Scala,
            "A new value with this name.", r#"object E extends Enumeration { val A = Value("a") }; E.A"# => "a";
        "private def owns(value: Enumeration.Value): Boolean" =>
            rust!(|cx, this: Instance, value: &Constant| value.owner == this.class());
        "def values: Enumeration.ValueSet" => rust!(|cx, this: Instance| all(this)),
            "All the values.", with_days!("Day.values") => "Day.ValueSet(Mon, Tue)";
        "def ValueSet: Enumeration.ValueSets" => rust!(|cx, this: Instance| Keyed::value_set(this.class())),
            "Makes sets of values.", with_days!("Day.ValueSet(Day.Tue)") => "Day.ValueSet(Tue)";
        "def maxId: Int = values.foldLeft(0)((top, value) => top.max(value.id + 1))" => Scala,
            "One more than the highest id.", with_days!("Day.maxId") => "2";
        "def apply(x: Int): Enumeration.Value" =>
            rust!(|cx, this: Instance, id: i32| find(cx, this, |it| it.id == id, format!("key not found: {id}"))?),
            "The value with this id.", with_days!("Day(1)") => "Tue";
        "def withName(s: String): Enumeration.Value" =>
            rust!(|cx, this: Instance, name: &str| {
                find(cx, this, |it| it.name.get().is_some_and(|own| own == name), format!("No value found for '{name}'"))?
            }),
            "The value with this name.", with_days!(r#"Day.withName("Mon").id"#) => "0";
    },
)
.lacking("Val ValueOrdering nextName");

const VALUE: Members = table(
    "Enumeration.Value",
    members! {
        "def id: Int" => rust!(|cx, this: &Constant| this.id), "Its number.", with_days!("Day.Tue.id") => "1";
        "private def none: Enumeration.ValueSet" => rust!(|cx, this: &Constant| Keyed::value_set(this.owner));
        "def +(that: Enumeration.Value): Enumeration.ValueSet = none + this + that" => Scala,
            "The set of both.", with_days!("Day.Tue + Day.Mon") => "Day.ValueSet(Mon, Tue)";
    },
);

/// It is the enumeration's empty set.
const VALUE_SETS: Members = table(
    "Enumeration.ValueSets",
    members! {
        "def empty: Enumeration.ValueSet" => rust!(|cx, this: Value| this),
            "The set of no values.", with_days!("Day.ValueSet.empty") => "Day.ValueSet()";
        "def apply(values: Enumeration.Value*): Enumeration.ValueSet = empty ++ values" => Scala,
            "The set of these.", with_days!("Day.ValueSet(Day.Tue, Day.Mon)") => "Day.ValueSet(Mon, Tue)";
    },
)
.lacking("fromBitMask fromSpecific newBuilder");

const VALUE_SET: Members = table(
    "Enumeration.ValueSet",
    members! {
        "def ordering: Ordering[Enumeration.Value]" => rust!(|cx, _: &Keyed| order::natural()),
            "By id.", with_days!("Day.values.ordering.lt(Day.Mon, Day.Tue)") => "true";
        "def map(f: Enumeration.Value => Enumeration.Value): This = empty ++ iterator.map(f)" => Scala,
            "The set of the results. Those of another type make a sorted set.",
            with_days!("Day.values.map(_ => Day.Mon)") => "Day.ValueSet(Mon)";
        "def flatMap(f: Enumeration.Value => IterableOnce[Enumeration.Value]): This = empty ++ iterator.flatMap(f)" => Scala,
            "Likewise, of all that `f` gives.", with_days!("Day.values.flatMap(List(_))") => "Day.ValueSet(Mon, Tue)";
        "def withFilter(p: Enumeration.Value => Boolean): CC[Enumeration.Value]" =>
            rust!(|cx, this: &Value, p: &Value| LazyView::new(this, Step::Guard, p)),
            "The guard of a `for`, which then yields a sorted set.",
            with_days!("for (d <- Day.values if d.id > 0) yield d.id") => "TreeSet(1)";
    },
)
.lacking("toBitMask");

const VALUES: usize = 0;
const NEXT_ID: usize = 1;

fn class() -> &'static Class {
    static CLASS: LazyLock<&Class> = LazyLock::new(|| {
        let fields = [Field::var("values", Kind::Any), Field::var("nextId", Kind::Int)];
        let name = rust_fn!(|cx, this: Instance| this.class().simple_name());
        let class = Class::new("scala.Enumeration").leak().define_fields(fields);
        class.add_method("toString", Function::rust("toString", 1, name))
    });
    &CLASS
}

fn all(enumeration: Instance) -> Value {
    Some(enumeration.get(VALUES))
        .filter(|values| !values.is_null())
        .unwrap_or_else(|| Keyed::value_set(enumeration.class()).into())
}

fn add(cx: &mut Context, enumeration: Instance, id: i32, name: Value) -> Result<Value> {
    let name = name.as_str().map(String::from).map_or_else(OnceLock::new, OnceLock::from);
    let (value, earlier) = (Value::from(Constant { owner: enumeration.class(), id, name }), all(enumeration));
    let earlier: &Keyed = earlier.get(cx)?;
    if earlier.contains(cx, &value)? {
        return Err(ASSERTION.throw(cx, format!("assertion failed: Duplicate id: {id}")));
    }
    enumeration.set(VALUES, earlier.with(cx, &value, &Value::UNIT)?);
    enumeration.set(NEXT_ID, id.wrapping_add(1).into());
    Ok(value)
}

fn find(cx: &mut Context, enumeration: Instance, test: impl Fn(&Constant) -> bool, otherwise: String) -> Result<Value> {
    let found =
        all(enumeration).get::<&Keyed>(cx)?.elements().into_iter().find(|value| value.as_native().is_some_and(&test));
    found.ok_or_else(|| NO_SUCH_ELEMENT.throw(cx, otherwise))
}

struct Constant {
    owner: &'static Class,
    id: i32,
    name: OnceLock<String>,
}

impl Native for Constant {
    fn class_name(&self) -> &str {
        "scala.Enumeration$Val"
    }

    fn show(&self, _: &mut Context) -> Result<Option<String>> {
        Ok(Some(self.name.get().cloned().unwrap_or_else(|| format!("<Invalid enum: no field for #{}>", self.id))))
    }

    fn equals(&self, _: &mut Context, other: &Value) -> Result<bool> {
        Ok(other.as_native::<Constant>().is_some_and(|other| (self.owner, self.id) == (other.owner, other.id)))
    }

    fn hash(&self, _: &mut Context) -> Result<Option<i32>> {
        Ok(Some(self.id))
    }

    fn compare(&self, _: &mut Context, other: &Value) -> Result<Option<Ordering>> {
        Ok(other.as_native::<Constant>().map(|other| self.id.cmp(&other.id)))
    }
}
