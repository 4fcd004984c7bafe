//! The companions that make collections. All of one shape have the same members, so a macro declares them.

use super::buffer::extend;
use super::count;
use super::iterator::iterated;
use super::types::{is_immutable, is_immutable_indexed};
use crate::library::Body::{self, Scala};
use crate::library::{Members, table};
use crate::runtime::collections::{
    Buffer, BufferKind, Builder, Family, Layout, Range, SeqKind, copy_of, elements, stages,
};
use crate::runtime::collections::{Keyed, Role, is_immutable_seq, wrapped_string};
use crate::runtime::{Context, Iter, Result, RustFn, Trace, Value, pull_primitives, pull_with};
use crate::{edit, members, rust};

/// `$name` is the type as the library's signatures spell it, and `$path` as a program can without an import.
macro_rules! sequence {
    // These count in `Int`s, whatever they are given.
    (ints $table:ident, $name:literal, $path:literal, $family:expr) => {
        sequence!(@ |_| false, $table, $name, $path, $family;
            concat!("def range(start: Int, end: Int, step: Int = 1): ", $name, "[Int]") =>
                rust!(|cx, start: &Value, end: &Value, step: &Value| range(cx, start, end, step).and_then(|all| from_range(cx, $family, all))?),
                "From `start` up to `end`, without it.", concat!($path, ".range(1, 6, 2).toList") => "List(1, 3, 5)";
            concat!("def range(start: Long, end: Long, step: Long = 1L): ", $name, "[Long]") =>
                rust!(|cx, start: &Value, end: &Value, step: &Value| range(cx, start, end, step).and_then(|all| from_range(cx, $family, all))?),
                "The same for `Long`s.", concat!($path, ".range(1L, 3L).toList") => "List(1, 2)";
        );
    };
    ($table:ident, $name:literal, $path:literal, $family:expr $(, lacking $lacking:literal)?) => {
        sequence!(keeping |_| false, $table, $name, $path, $family $(, lacking $lacking)?);
    };
    // `from` gives back a collection that passes the test, being of this type already.
    (keeping $keeps:expr, $table:ident, $name:literal, $path:literal, $family:expr $(, lacking $lacking:literal)?) => {
        sequence!(@ $keeps, $table, $name, $path, $family $(, lacking $lacking)?;
            concat!("def range[A](start: A, end: A)(implicit n: Integral[A]): ", $name, "[A] = range(start, end, n.one)") => Scala,
                "From `start` up to `end`, without it.", concat!($path, ".range('a', 'c').toList") => "List(a, b)";
            concat!("def range[A](start: A, end: A, step: A)(implicit n: Integral[A]): ", $name, "[A]") =>
                rust!(|cx, start: &Value, end: &Value, step: &Value, _: &Value| {
                    range(cx, start, end, step).and_then(|all| from(cx, $family, $keeps, &all.into()))?
                }),
                "The same, in steps.", concat!($path, ".range(1, 6, 2).toList") => "List(1, 3, 5)";
        );
    };
    (@ $keeps:expr, $table:ident, $name:literal, $path:literal, $family:expr $(, lacking $lacking:literal)?; $($ranges:tt)*) => {
        pub const $table: Members = table(concat!("object ", $name), members! {
            concat!("def apply[A](elems: A*): ", $name, "[A]") => rust!(|cx, all: &Value| $family.convert(cx, all)?),
                "Of these elements.", concat!($path, "(1, 2).toList") => "List(1, 2)";
            "private def `apply.spread`: Any" => Body::Rust(RustFn::new(|cx, all| $family.build(cx, copy_of(all))));
            concat!("def empty[A]: ", $name, "[A]") => rust!(|cx| $family.build(cx, Vec::new())?),
                "Without elements.", concat!($path, ".empty[Int].size") => "0";
            concat!("def from[A](source: IterableOnce[A]): ", $name, "[A]") =>
                rust!(|cx, all: &Value| from(cx, $family, $keeps, all)?),
                "Of the elements of a collection.", concat!($path, ".from(1 to 2).toList") => "List(1, 2)";
            concat!("def fill[A](n: Int)(elem: => A): ", $name, "[A]") =>
                rust!(|cx, n: i32, f: Value| fill(cx, $family, n, f)?),
                "Computes the expression `n` times.", concat!($path, ".fill(2)(7).toList") => "List(7, 7)";
            concat!("def fill[A](n1: Int, n2: Int)(elem: => A): ", $name, "[", $name, "[A]] =
                fill(n1)(fill(n2)(elem))") => Scala,
                "A table of such results.", concat!($path, ".fill(2, 3)(7).map(_.sum).toList") => "List(21, 21)";
            concat!("def tabulate[A](n: Int)(f: Int => A): ", $name, "[A]") =>
                rust!(|cx, n: i32, f: Value| tabulate(cx, $family, n, f)?),
                "The result of `f` for each position.",
                concat!($path, ".tabulate(3)(i => i * i).toList") => "List(0, 1, 4)";
            concat!("def tabulate[A](n1: Int, n2: Int)(f: (Int, Int) => A): ", $name, "[", $name, "[A]] =
                tabulate(n1)(i => tabulate(n2)(j => f(i, j)))") => Scala,
                "A table of the results for each row and column.",
                concat!($path, ".tabulate(2, 2)(_ + _).map(_.sum).toList") => "List(1, 3)";
            concat!("def tabulate[A](n1: Int, n2: Int, n3: Int)(f: (Int, Int, Int) => A): ", $name, "[", $name, "[", $name,
                "[A]]] = tabulate(n1)(i => tabulate(n2, n3)((j, k) => f(i, j, k)))") => Scala,
                "A cube of them.", concat!($path, ".tabulate(1, 1, 3)(_ + _ + _).flatten.map(_.sum).toList") => "List(3)";
            concat!("def fill[A](n1: Int, n2: Int, n3: Int)(elem: => A): ", $name, "[", $name, "[", $name, "[A]]] =
                fill(n1)(fill(n2, n3)(elem))") => Scala,
                "A cube of the results of an expression.",
                concat!($path, ".fill(1, 1, 3)(2).flatten.map(_.sum).toList") => "List(6)";
            $($ranges)*
            concat!("def iterate[A](start: A, len: Int)(f: A => A): ", $name, "[A]") =>
                rust!(|cx, start: Value, n: i32, f: Value| iterate(cx, $family, n, start, f)?),
                "`start`, then `f` of each element before.",
                concat!($path, ".iterate(1, 3)(_ * 2).toList") => "List(1, 2, 4)";
            concat!("def unfold[A, S](init: S)(f: S => Option[(A, S)]): ", $name, "[A]") =>
                rust!(|cx, state: Value, f: Value| $family.convert(cx, &unfolded(state, f))?),
                "The elements that `f` gives with each next state, until it gives `None`.",
                concat!($path, ".unfold(2)(n => if (n > 0) Some((n, n - 1)) else None).toList") => "List(2, 1)";
            concat!("def concat[A](xss: IterableOnce[A]*): ", $name, "[A] = from(xss.iterator.flatten)") => Scala,
                "The elements of several collections.",
                concat!($path, ".concat(List(1), List(2)).toList") => "List(1, 2)";
            concat!("def newBuilder[A]: mutable.Builder[A, ", $name, "[A]]") => rust!(|cx| Builder::new($family)),
                "A builder of this type.", concat!("(", $path, ".newBuilder[Int] += 1).result().toList") => "List(1)";
        })$(.lacking($lacking))?;
    };
}

sequence!(ints ITERATOR, "Iterator", "Iterator", Family::Iterator);
sequence!(keeping is_immutable, ITERABLE, "Iterable", "Iterable", Family::LIST, lacking "single");
sequence!(LIST, "List", "List", Family::LIST);
sequence!(keeping is_immutable_seq, SEQ, "Seq", "Seq", Family::LIST);
sequence!(keeping is_immutable_seq, ANY_SEQ, "collection.Seq", "scala.collection.Seq", Family::LIST);
sequence!(VECTOR, "Vector", "Vector", Family::VECTOR);
sequence!(keeping is_immutable_indexed, INDEXED_SEQ, "IndexedSeq", "IndexedSeq", Family::VECTOR);
sequence!(ARRAY_SEQ, "immutable.ArraySeq", "collection.immutable.ArraySeq", Family::Seq(SeqKind::ArraySeq),
    lacking "unsafeWrapArray untagged");
sequence!(QUEUE, "immutable.Queue", "collection.immutable.Queue", Family::Seq(SeqKind::Queue));
sequence!(LAZY_LIST, "LazyList", "LazyList", Family::LazyList(false));
sequence!(STREAM, "Stream", "Stream", Family::LazyList(true));
sequence!(ints ARRAY, "Array", "Array", Family::Array);
sequence!(MUTABLE_ITERABLE, "mutable.Iterable", "collection.mutable.Iterable", Family::Buffer(BufferKind::ArrayBuffer));
sequence!(MUTABLE_SEQ, "mutable.Seq", "collection.mutable.Seq", Family::Buffer(BufferKind::ArrayBuffer));
sequence!(
    MUTABLE_INDEXED,
    "mutable.IndexedSeq",
    "collection.mutable.IndexedSeq",
    Family::Buffer(BufferKind::ArrayBuffer)
);
sequence!(BUFFER, "mutable.Buffer", "collection.mutable.Buffer", Family::Buffer(BufferKind::ArrayBuffer));
sequence!(
    ARRAY_BUFFER,
    "mutable.ArrayBuffer",
    "collection.mutable.ArrayBuffer",
    Family::Buffer(BufferKind::ArrayBuffer)
);
sequence!(LIST_BUFFER, "mutable.ListBuffer", "collection.mutable.ListBuffer", Family::Buffer(BufferKind::ListBuffer));
sequence!(ARRAY_DEQUE, "mutable.ArrayDeque", "collection.mutable.ArrayDeque", Family::Buffer(BufferKind::ArrayDeque));
sequence!(MUTABLE_QUEUE, "mutable.Queue", "collection.mutable.Queue", Family::Buffer(BufferKind::Queue));
sequence!(STACK, "mutable.Stack", "collection.mutable.Stack", Family::Buffer(BufferKind::Stack));

/// The same for maps and sets. A layout that is written `Sorted(ord)` takes an implicit ordering of the keys.
macro_rules! keyed {
    ($table:ident, $name:literal, map, $($rest:tt)*) => {
        keyed!(@ $table, $name, Map, "[K, V]", "(K, V)", "[Int, Int]", "1 -> 2" => "List((1,2))", $($rest)*);
    };
    ($table:ident, $name:literal, set, $($rest:tt)*) => {
        keyed!(@ $table, $name, Set, "[K]", "K", "[Int]", "1" => "List(1)", $($rest)*);
    };
    (@ $table:ident, $name:literal, $role:ident, $params:literal, $element:literal, $args:literal,
        $one:literal => $listed:literal, $path:literal, $layout:ident $(($ord:ident))?) => {
        pub const $table: Members = {
            fn family($($ord: Value)?) -> Family {
                Family::$role(Layout::$layout$(($ord))?)
            }
            macro_rules! returns {
                ($type:expr) => { concat!($("(implicit ", stringify!($ord), ": Ordering[K])",)? ": ", $type) };
            }
            const OF: Body = rust!(|cx, all: &Value $(, $ord: Value)?| family($($ord)?).convert(cx, all)?);
            table(concat!("object ", $name), members! {
                concat!("def apply", $params, "(elems: ", $element, "*)", returns!($name), $params) => OF,
                    "Of these elements.", concat!($path, "(", $one, ").toList") => $listed;
                concat!("def from", $params, "(source: IterableOnce[", $element, "])", returns!($name), $params) => OF,
                    "Of the elements of a collection.", concat!($path, ".from(List(", $one, ")).toList") => $listed;
                concat!("def empty", $params, returns!($name), $params) =>
                    rust!(|cx $(, $ord: Value)?| family($($ord)?).build(cx, Vec::new())?),
                    "Without elements.", concat!($path, ".empty", $args, ".size") => "0";
                concat!("def newBuilder", $params, returns!("mutable.Builder["), $element, ", ", $name, $params, "]") =>
                    rust!(|cx $(, $ord: Value)?| Builder::new(family($($ord)?))),
                    "A builder of this type.",
                    concat!($path, ".newBuilder", $args, ".addOne(", $one, ").result().toList") => $listed;
            }).lacking(if matches!(Role::$role, Role::Set) { "concat fill tabulate range iterate unfold" } else { "" })
        };
    };
}

/// `Map(…)` and `Set(…)`, without a sequence of their arguments.
macro_rules! spread {
    ($table:ident, $name:literal, $role:expr) => {
        pub const $table: Members = table(
            $name,
            members! {
                "private def `apply.spread`: Any" => Body::Rust(RustFn::new(|cx, all| {
                    let mut keyed = Keyed::new($role, &Layout::Plain);
                    all.iter().try_for_each(|element| keyed.insert(cx, keyed.entry(cx, element)?))?;
                    Ok(keyed.into())
                }));
            },
        );
    };
}

spread!(SPREAD_MAP, "object Map", Role::Map);
spread!(SPREAD_SET, "object Set", Role::Set);

keyed!(MAP, "Map", map, "Map", Plain);
keyed!(ANY_MAP, "collection.Map", map, "collection.Map", Plain);
keyed!(HASH_MAP, "immutable.HashMap", map, "collection.immutable.HashMap", Hashed);
keyed!(LIST_MAP, "immutable.ListMap", map, "collection.immutable.ListMap", Listed);
keyed!(SORTED_MAP, "immutable.SortedMap", map, "collection.immutable.SortedMap", Sorted(ord));
keyed!(ANY_SORTED_MAP, "collection.SortedMap", map, "collection.SortedMap", Sorted(ord));
keyed!(TREE_MAP, "immutable.TreeMap", map, "collection.immutable.TreeMap", Sorted(ord));
keyed!(MUTABLE_MAP, "mutable.Map", map, "collection.mutable.Map", Mutable);
keyed!(MUTABLE_HASH_MAP, "mutable.HashMap", map, "collection.mutable.HashMap", Mutable);
keyed!(LINKED_MAP, "mutable.LinkedHashMap", map, "collection.mutable.LinkedHashMap", Linked);
keyed!(MUTABLE_SORTED_MAP, "mutable.SortedMap", map, "collection.mutable.SortedMap", MutableSorted(ord));
keyed!(MUTABLE_TREE_MAP, "mutable.TreeMap", map, "collection.mutable.TreeMap", MutableSorted(ord));
keyed!(SET, "Set", set, "Set", Plain);
keyed!(ANY_SET, "collection.Set", set, "collection.Set", Plain);
keyed!(HASH_SET, "immutable.HashSet", set, "collection.immutable.HashSet", Hashed);
keyed!(LIST_SET, "immutable.ListSet", set, "collection.immutable.ListSet", Listed);
keyed!(SORTED_SET, "immutable.SortedSet", set, "collection.immutable.SortedSet", Sorted(ord));
keyed!(ANY_SORTED_SET, "collection.SortedSet", set, "collection.SortedSet", Sorted(ord));
keyed!(TREE_SET, "immutable.TreeSet", set, "collection.immutable.TreeSet", Sorted(ord));
keyed!(MUTABLE_SET, "mutable.Set", set, "collection.mutable.Set", Mutable);
keyed!(MUTABLE_HASH_SET, "mutable.HashSet", set, "collection.mutable.HashSet", Mutable);
keyed!(LINKED_SET, "mutable.LinkedHashSet", set, "collection.mutable.LinkedHashSet", Linked);
keyed!(MUTABLE_SORTED_SET, "mutable.SortedSet", set, "collection.mutable.SortedSet", MutableSorted(ord));
keyed!(MUTABLE_TREE_SET, "mutable.TreeSet", set, "collection.mutable.TreeSet", MutableSorted(ord));

const ADD_ONE: Body = edit!(|cx, this: &Value, element: Value| pending(cx, this)?.push(cx, element)?);
const ADD_ALL: Body = edit!(|cx, this: &Value, more: &Value| extend(cx, pending(cx, this)?, more)?);

pub const BUILDER: Members = table(
    "mutable.Builder[A, C]",
    members! {
        "def +=(elem: A): this.type" => ADD_ONE,
            "Adds an element.", "(List.newBuilder[Int] += 1).result()" => "List(1)";
        "def +=(elem1: A, elem2: A, elems: A*): this.type = addOne(elem1).addOne(elem2).addAll(elems)" => Scala,
            "Adds several.", "(List.newBuilder[Int] += (1, 2)).result()" => "List(1, 2)";
        "def addOne(elem: A): this.type" => ADD_ONE,
            "The same as `+=`.", "List.newBuilder[Int].addOne(1).result()" => "List(1)";
        "def ++=(elems: IterableOnce[A]): this.type" => ADD_ALL,
            "Adds elements.", "(Set.newBuilder[Int] ++= List(1, 1)).result()" => "Set(1)";
        "def addAll(elems: IterableOnce[A]): this.type" => ADD_ALL,
            "The same as `++=`.", "List.newBuilder[Int].addAll(1 to 2).result()" => "List(1, 2)";
        "def result(): C" =>
            rust!(|cx, this: &Builder| elements(cx, &this.elements).and_then(|all| this.family.build(cx, all))?),
            "The collection of what has been added.", "Vector.newBuilder[Int].result()" => "Vector()";
        "def clear(): Unit" => rust!(|cx, this: &Value| pending(cx, this)?.replace_all(cx, Vec::new())?),
            "Forgets what has been added.", "val b = List.newBuilder[Int] += 1; b.clear(); b.result()" => "List()";
        "def sizeHint(size: Int): Unit = ()" => Scala, "Has no effect.", "List.newBuilder[Int].sizeHint(9)" => "()";
    },
)
.lacking("mapResult");

const NEW_ARRAY_BUILDER: Body = rust!(|cx| Builder::new(Family::Array));

pub const ARRAY_BUILDER: Members = table(
    "ArrayBuilder[A]",
    members! {
        "def this(): ArrayBuilder[A]" => NEW_ARRAY_BUILDER,
            "An empty one.", "new collection.mutable.ArrayBuilder.ofInt().result()" => "Array()";
        "def length: Int" => rust!(|cx, this: &Value| pending(cx, this)?.lock().len() as i32),
            "How many elements it has.", "(collection.mutable.ArrayBuilder.make[Int] += 5).length" => "1";
    },
);

pub const ARRAY_BUILDER_COMPANION: Members = table(
    "object ArrayBuilder",
    members! {
        "def make[A: ClassTag]: ArrayBuilder[A]" => NEW_ARRAY_BUILDER,
            "An empty one.", "(collection.mutable.ArrayBuilder.make[Int] += 5).result()" => "Array(5)";
    },
)
.lacking("ofByte ofShort ofChar ofBoolean ofUnit");

fn pending<'a>(cx: &Context, builder: &'a Value) -> Result<&'a Buffer> {
    builder.get::<&Builder>(cx)?.elements.get(cx)
}

/// Of what a function gives for each index. A lazy family calls it as the elements are read.
fn generate<S: Trace + Send + 'static>(
    cx: &mut Context,
    family: Family,
    len: i32,
    mut held: S,
    element_at: impl Fn(&mut Context, &mut S, Value) -> Result<Value> + Send + 'static,
) -> Result<Value> {
    if family.is_lazy() {
        let elements = stages::mapped(pull_primitives(0..len), held, element_at);
        return family.convert(cx, &Iter::of_size(elements, Some(count(len))).into());
    }
    family.tabulate(cx, count(len), |cx, index| element_at(cx, &mut held, (index as i32).into()))
}

fn fill(cx: &mut Context, family: Family, len: i32, element: Value) -> Result<Value> {
    generate(cx, family, len, element, |cx, element, _| element.apply(cx, []))
}

fn tabulate(cx: &mut Context, family: Family, len: i32, f: Value) -> Result<Value> {
    generate(cx, family, len, f, |cx, f, index| f.apply(cx, [&index]))
}

fn iterate(cx: &mut Context, family: Family, len: i32, start: Value, f: Value) -> Result<Value> {
    generate(cx, family, len, iterated(start, f), |cx, elements, _| elements.next(cx).map(Option::unwrap_or_default))
}

fn from(cx: &mut Context, family: Family, keeps: fn(&Value) -> bool, source: &Value) -> Result<Value> {
    let source = source.as_str().map_or_else(|| source.clone(), wrapped_string);
    if keeps(&source) { Ok(source) } else { family.convert(cx, &source) }
}

fn range(cx: &Context, start: &Value, end: &Value, step: &Value) -> Result<Range> {
    Range::between(cx, start, end, false)?.by(cx, step)
}

fn from_range(cx: &mut Context, family: Family, range: Range) -> Result<Value> {
    match family {
        // Unlike that of a range, it cannot be serialised.
        Family::Iterator => Ok(Iter::of_size(range.pull(), Some(range.len())).into()),
        _ => family.convert(cx, &range.into()),
    }
}

fn unfolded(state: Value, f: Value) -> Value {
    let source = pull_with((Some(state), f), |cx, (state, f)| {
        let Some(step) =
            state.take().map(|state| f.apply(cx, [&state])).transpose()?.and_then(|step| step.some_value())
        else {
            return Ok(None);
        };
        let (element, next): super::Pair = step.get(cx)?;
        *state = Some(next.clone());
        Ok(Some(element.clone()))
    });
    Iter::new(source).into()
}
