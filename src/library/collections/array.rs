//! Arrays, which borrow most of their methods from sequences.

use super::count;
use super::fold::FOREACH;
use super::iterable::TO_ARRAY;
use super::transform::{FLAT_MAP, MAP, WITH_FILTER, flat_map, map};
use crate::ir::Op;
use crate::library::Body::{self, Scala};
use crate::library::{ClassTag, Members, table};
use crate::runtime::collections::{Family, WrappedArray, array_seq, quick_sort, sort, sorted_by, sorted_with};
use crate::runtime::exception::ARRAY_INDEX;
use crate::runtime::{Array, Context, Kind, Result, Value};
use crate::{members, rust};

pub const ARRAY: Members = table(
    "Array[A]",
    members! {
        "def this(length: Int)(implicit tag: ClassTag[A]): Array[A]" =>
            rust!(|cx, len: i32, tag: &Value| of_tag(cx, len, tag)?),
            "An array of zeros, `false`s or nulls.", "new Array[Int](2)" => "Array(0, 0)";
        "def apply(i: Int): A" => Body::Op(|| Op::ArrayGet),
            "The element at a position, counting from 0.", "Array(5, 6).apply(1)" => "6";
        "def update(i: Int, x: A): Unit" => Body::Op(|| Op::ArraySet(Kind::Any)),
            "Replaces an element.", "val a = Array(5, 6); a(0) = 9; a" => "Array(9, 6)";
        "def length: Int" => Body::Op(|| Op::ArrayLength), "The number of elements.", "Array(5, 6).length" => "2";
        "def size: Int" => Body::Op(|| Op::ArrayLength), "The same as `length`.", "Array(5, 6).size" => "2";
        "def indices: Range = 0 until length" => Scala,
            "The positions of the elements.", "Array(5, 6).indices" => "Range 0 until 2";
        "def withFilter(p: A => Boolean): ArrayOps.WithFilter[A]" => WITH_FILTER,
            "The guard of a `for`: tests each element just before it is used.",
            "for (n <- Array(1, 2) if n > 1) yield n" => "Array(2)";
        "def clone(): Array[A]" => TO_ARRAY,
            "A new array of the same elements.", "Array(1, 2).clone()" => "Array(1, 2)";
        "def tapEach[U](f: A => U): collection.IndexedSeq[A] = shared.tapEach(f)" => Scala,
            "The same elements as a sequence, with `f` run on each.", "Array(1, 2).tapEach(print)" => "12ArraySeq(1, 2)";
        "def mapInPlace(f: A => A): Array[A] = { for (i <- indices) update(i, f(apply(i))); this }" => Scala,
            "Replaces each element with the result of `f`.", "Array(1, 2).mapInPlace(_ * 2)" => "Array(2, 4)";
        "def sortInPlace()(implicit ord: Ordering[A]): collection.Seq[A]" =>
            rust!(|cx, this: &Value, ord: &Value| rewrite(cx, this, |cx, mut all| sort(cx, &mut all, ord)
                .map(|()| all))?),
            "Sorts the array itself.", "val a = Array(2, 1); a.sortInPlace(); a" => "Array(1, 2)";
        "def sortInPlaceBy[B](f: A => B)(implicit ord: Ordering[B]): collection.Seq[A]" =>
            rust!(|cx, this: &Value, f: &Value, ord: &Value| rewrite(cx, this, |cx, all| sorted_by(cx, this, &all, f, ord))?),
            "Sorts the array itself by a key.", "val a = Array(1, 2); a.sortInPlaceBy(-_); a" => "Array(2, 1)";
        "def sortInPlaceWith(lt: (A, A) => Boolean): collection.Seq[A]" =>
            rust!(|cx, this: &Value, lt: &Value| rewrite(cx, this, |cx, all| sorted_with(cx, this, &all, lt))?),
            "Sorts the array itself by a comparison.",
            "val a = Array(1, 2); a.sortInPlaceWith(_ > _); a" => "Array(2, 1)";
        "private def wrapped: IndexedSeq[A]" => rust!(|cx, this: Array| array_seq(this.to_vec()));
        "private def shared: collection.IndexedSeq[A]" => rust!(|cx, this: Value| WrappedArray(this));
    },
)
.lacking("deep");

pub const COMPANION: Members = table(
    "object Array",
    members! {
        "def ofDim[A](n1: Int)(implicit tag: ClassTag[A]): Array[A] = new Array[A](n1)" => Scala,
            "An array of zeros, `false`s or nulls.", "Array.ofDim[Int](2)" => "Array(0, 0)";
        "def ofDim[A](n1: Int, n2: Int)(implicit tag: ClassTag[A]): Array[Array[A]] =
            Array.fill(n1)(new Array[A](n2))" => Scala,
            "A table of them.", "Array.ofDim[Int](2, 1)" => "Array(Array(0), Array(0))";
        "def ofDim[A](n1: Int, n2: Int, n3: Int)(implicit tag: ClassTag[A]): Array[Array[Array[A]]] =
            Array.fill(n1, n2)(new Array[A](n3))" => Scala,
            "A cube of them.", "Array.ofDim[Int](1, 1, 2)" => "Array(Array(Array(0, 0)))";
        "def copy(src: AnyRef, srcPos: Int, dest: AnyRef, destPos: Int, length: Int): Unit" => COPY,
            "Copies elements from one array to another.",
            "val a = Array(0, 0); Array.copy(Array(7), 0, a, 1, 1); a" => "Array(0, 7)";
        "def copyOf[A](original: Array[A], newLength: Int)(implicit tag: ClassTag[A]): Array[A]" => COPY_OF,
            "A copy that is cut or filled up to a length.", "Array.copyOf(Array(1), 2)" => "Array(1, 0)";
        "def emptyIntArray: Array[Int] = empty[Int]" => Scala, "An empty one.", "Array.emptyIntArray.length" => "0";
        "def emptyLongArray: Array[Long] = empty[Long]" => Scala, "The same.", "Array.emptyLongArray.length" => "0";
        "def emptyDoubleArray: Array[Double] = empty[Double]" => Scala,
            "The same.", "Array.emptyDoubleArray.length" => "0";
        "def emptyByteArray: Array[Byte] = empty[Byte]" => Scala, "The same.", "Array.emptyByteArray.length" => "0";
    },
)
.lacking("equals copyAs emptyObjectArray emptyShortArray emptyFloatArray emptyCharArray emptyBooleanArray");

pub const SYSTEM: Members = table(
    "object java.lang.System",
    members! {
        "def arraycopy(src: AnyRef, srcPos: Int, dest: AnyRef, destPos: Int, length: Int): Unit" => COPY,
            "Copies elements from one array to another.",
            "val a = Array(0, 0); System.arraycopy(Array(7), 0, a, 1, 1); a" => "Array(0, 7)";
    },
);

pub const SORTING: Members = table(
    "object scala.util.Sorting",
    members! {
        "def quickSort[A](a: Array[A])(implicit ord: Ordering[A]): Unit" =>
            rust!(|cx, a: &Value, ord: &Value| drop(rewrite(cx, a, |cx, mut all| quick_sort(cx, &mut all, ord).map(|()| all))?)),
            "Sorts the array itself. Equal elements may change places.", "val a = Array(2, 1); scala.util.Sorting.quickSort(a); a" => "Array(1, 2)";
        "def stableSort[A](a: Array[A])(implicit ord: Ordering[A]): Unit = a.sortInPlace()(ord)" => Scala,
            "The same, and they keep their places.", "val a = Array(2, 1); scala.util.Sorting.stableSort(a); a" => "Array(1, 2)";
        "def stableSort[A](a: Array[A], lt: (A, A) => Boolean): Unit = a.sortInPlaceWith(lt)" => Scala,
            "Sorts the array itself by a comparison.",
            "val a = Array(1, 2); scala.util.Sorting.stableSort(a, (x: Int, y: Int) => x > y); a" => "Array(2, 1)";
    },
);

const COPY: Body = rust!(|cx, source: Array, from: i32, target: Array, to: i32, len: i32| {
    for (name, array, start) in [("source", source, from), ("destination", target, to)] {
        if start < 0 || len < 0 || count(start) + count(len) > array.len() {
            let end = i64::from(start) + i64::from(len);
            return Err(ARRAY_INDEX
                .throw(cx, format!("arraycopy: last {name} index {end} out of bounds for length {}", array.len())));
        }
    }
    store(target, count(to), (count(from)..).take(count(len)).filter_map(|index| source.get(index)).collect());
});

fn of_tag(cx: &mut Context, length: i32, tag: &Value) -> Result<Value> {
    Value::filled_array(cx, length, &tag.as_native::<ClassTag>().map_or(Kind::Any, |tag| tag.kind).zero())
}

pub const COPY_OF: Body = rust!(|cx, original: Array, len: i32, tag: &Value| {
    let copy = of_tag(cx, len, tag)?;
    store(copy.get(cx)?, 0, original.iter().take(count(len)).collect());
    copy
});

pub const GUARDED: Members = table(
    "ArrayOps.WithFilter[A]",
    members! {
        "def foreach[U](f: A => U): Unit" => FOREACH,
            "Runs `f` on each element that passes.", "var t = 0; for (n <- Array(1, 2) if n > 1) t += n; t" => "2";
        // Written in Scala, so that it is not taken for an array's `map` at the start of a chain.
        "private def mapped[B](f: A => B): Array[B]" => MAP;
        "def map[B](f: A => B): Array[B] = mapped(f)" => Scala,
            "The result of `f` for each element that passes.",
            "for (n <- Array(1, 2) if n > 1) yield -n" => "Array(-2)";
        "def flatMap[B](f: A => IterableOnce[B]): Array[B]" => FLAT_MAP,
            "The elements that `f` gives for each that passes.",
            "for (n <- Array(1, 2) if n > 1; m <- 1 to n) yield m" => "Array(1, 2)";
        "def withFilter(p: A => Boolean): ArrayOps.WithFilter[A]" => WITH_FILTER,
            "A further guard.", "for (n <- Array(1, 2, 3) if n > 1 if n < 3) yield n" => "Array(2)";
    },
);

pub const STRING: Members = table(
    "String",
    members! {
        "def withFilter(p: Char => Boolean): StringOps.WithFilter" => WITH_FILTER,
            "The guard of a `for`: tests each character just before it is used.",
            "for (c <- \"a-b\" if c != '-') yield c" => "ab";
    },
);

pub const GUARDED_STRING: Members = table(
    "StringOps.WithFilter",
    members! {
        "def foreach[U](f: Char => U): Unit" => FOREACH,
            "Runs `f` on each character that passes.", "var n = 0; for (c <- \"a-b\" if c != '-') n += 1; n" => "2";
        "def map(f: Char => Char): String" => rust!(|cx, this: &Value, f: &Value| map(cx, this, &Family::String, f)?),
            "The string of the results.", "for (c <- \"a-b\" if c != '-') yield c.toUpper" => "AB";
        "def map[B](f: Char => B): IndexedSeq[B]" => MAP,
            "The result of `f` for each character that passes.",
            "for (c <- \"a-b\" if c != '-') yield c.toInt" => "Vector(97, 98)";
        "def flatMap(f: Char => String): String" =>
            rust!(|cx, this: &Value, f: &Value| flat_map(cx, this, &Family::String, f)?),
            "The strings that `f` gives, joined.", "for (c <- \"a-\" if c != '-'; d <- \"xy\") yield d" => "xy";
        "def flatMap[B](f: Char => IterableOnce[B]): IndexedSeq[B]" => FLAT_MAP,
            "The elements that `f` gives for each character that passes.",
            "for (c <- \"a-\" if c != '-'; n <- 1 to 2) yield n" => "Vector(1, 2)";
        "def withFilter(p: Char => Boolean): StringOps.WithFilter" => WITH_FILTER,
            "A further guard.", "for (c <- \"abc\" if c > 'a' if c < 'c') yield c" => "b";
    },
);

fn store(array: Array, start: usize, elements: Vec<Value>) {
    for (index, element) in (start..).zip(elements) {
        array.set(index, element);
    }
}

/// Gives the array as a sequence.
pub fn rewrite(
    cx: &mut Context,
    this: &Value,
    change: impl FnOnce(&mut Context, Vec<Value>) -> Result<Vec<Value>>,
) -> Result<Value> {
    let array: Array = this.get(cx)?;
    store(array, 0, change(cx, array.to_vec())?);
    Ok(WrappedArray(this.clone()).into())
}
