//! Changing sequences in place.

use super::count;
use crate::library::Body::{self, Scala};
use crate::library::{Members, table};
use crate::runtime::collections::{Buffer, BufferKind, elements, out_of_memory, sort, sorted_by, sorted_with};
use crate::runtime::exception::ILLEGAL_ARGUMENT;
use crate::runtime::{Context, Result, Value};
use crate::{edit, members, rust};

pub const ADD_ONE: Body = edit!(|cx, this: &Buffer, element: Value| this.push(cx, element)?);
pub const ADD_ALL: Body = edit!(|cx, this: &Buffer, more: &Value| extend(cx, this, more)?);
pub const PREPEND: Body = edit!(|cx, this: &Buffer, element: Value| this.resize(cx)?.push_front(element));
const PREPEND_ALL: Body =
    edit!(|cx, this: &Buffer, more: &Value| elements(cx, more).and_then(|more| this.splice(cx, 0, 0, more))?);
pub const INSERT: Body =
    rust!(|cx, this: &Buffer, index: i32, element: Value| this.splice(cx, index, 0, vec![element])?);
pub const REMOVE: Body = rust!(|cx, this: &Buffer, index: i32| this.remove(cx, index)?);
const CLEAR: Body = rust!(|cx, this: &Buffer| this.replace_all(cx, Vec::new())?);

pub const SEQ: Members = table(
    "mutable.Seq[A]",
    members! {
        "def update(i: Int, elem: A): Unit" =>
            rust!(|cx, this: &Buffer, index: i32, element: Value| drop(this.set(cx, index, element)?)),
            "Replaces an element.", "val b = collection.mutable.Buffer(1); b(0) = 9; b" => "ArrayBuffer(9)";
        "def clone(): This" => rust!(|cx, this: &Buffer| this.kind.rebuilt().of(this.to_vec())),
            "A separate sequence of the same elements.",
            "val b = collection.mutable.Buffer(1); b.clone().clear(); b" => "ArrayBuffer(1)";
        "def mapInPlace(f: A => A): this.type = become(map(f))" => Scala,
            "Replaces each element with the result of `f`.",
            "collection.mutable.Buffer(1, 2).mapInPlace(_ * 2)" => "ArrayBuffer(2, 4)";
        "def sortInPlace()(implicit ord: Ordering[A]): this.type" =>
            edit!(|cx, this: &Buffer, ord: &Value| rewrite(cx, this, |cx, mut all| sort(cx, &mut all, ord).map(|()| all))?),
            "Sorts the sequence itself.", "collection.mutable.ArrayBuffer(2, 1).sortInPlace()" => "ArrayBuffer(1, 2)";
        "def sortInPlaceBy[B](f: A => B)(implicit ord: Ordering[B]): this.type" =>
            edit!(|cx, this: &Value, f: &Value, ord: &Value| rewrite(cx, this.get(cx)?, |cx, all| sorted_by(cx, this, &all, f, ord))?),
            "Sorts the sequence itself by a key.",
            "collection.mutable.ArrayBuffer(1, 2).sortInPlaceBy(-_)" => "ArrayBuffer(2, 1)";
        "def sortInPlaceWith(lt: (A, A) => Boolean): this.type" =>
            edit!(|cx, this: &Value, lt: &Value| rewrite(cx, this.get(cx)?, |cx, all| sorted_with(cx, this, &all, lt))?),
            "Sorts the sequence itself by a comparison.",
            "collection.mutable.ArrayBuffer(1, 2).sortInPlaceWith(_ > _)" => "ArrayBuffer(2, 1)";
        "private def become(elems: IterableOnce[A]): this.type" =>
            edit!(|cx, this: &Buffer, all: &Value| elements(cx, all).and_then(|all| this.replace_all(cx, all))?);
    },
);

pub const BUFFER: Members = table(
    "mutable.Buffer[A]",
    members! {
        "def +=(elem: A): this.type" => ADD_ONE,
            "Adds an element at the end.", "collection.mutable.Buffer(1) += 2" => "ArrayBuffer(1, 2)";
        "def +=(elem1: A, elem2: A, elems: A*): this.type = addOne(elem1).addOne(elem2).addAll(elems)" => Scala,
            "Adds several elements at the end.", "collection.mutable.Buffer(1) += (2, 3)" => "ArrayBuffer(1, 2, 3)";
        "def addOne(elem: A): this.type" => ADD_ONE,
            "The same as `+=`.", "collection.mutable.Buffer(1).addOne(2)" => "ArrayBuffer(1, 2)";
        "def append(elem: A): this.type" => ADD_ONE,
            "The same as `+=`.", "collection.mutable.Buffer(1).append(2)" => "ArrayBuffer(1, 2)";
        "def append(elems: A*): this.type" => ADD_ALL,
            "Adds several elements at the end.", "collection.mutable.Buffer(1).append(2, 3)" => "ArrayBuffer(1, 2, 3)";
        "def ++=(elems: IterableOnce[A]): this.type" => ADD_ALL,
            "Adds elements at the end.", "collection.mutable.Buffer(1) ++= List(2, 3)" => "ArrayBuffer(1, 2, 3)";
        "def addAll(elems: IterableOnce[A]): this.type" => ADD_ALL,
            "The same as `++=`.", "collection.mutable.Buffer(1).addAll(List(2))" => "ArrayBuffer(1, 2)";
        "def appendAll(elems: IterableOnce[A]): this.type" => ADD_ALL,
            "The same as `++=`.", "collection.mutable.Buffer(1).appendAll(List(2))" => "ArrayBuffer(1, 2)";
        "def prepend(elem: A): this.type" => PREPEND,
            "Adds an element at the front.", "collection.mutable.Buffer(1).prepend(0)" => "ArrayBuffer(0, 1)";
        "def +=:(elem: A): this.type" => PREPEND,
            "The same as `prepend`.", "0 +=: collection.mutable.Buffer(1)" => "ArrayBuffer(0, 1)";
        "def prepend(elem1: A, elem2: A, elems: A*): this.type = prependAll(elem1 +: elem2 +: elems)" => Scala,
            "Adds several elements at the front.", "collection.mutable.Buffer(3).prepend(1, 2)" => "ArrayBuffer(1, 2, 3)";
        "def prependAll(elems: IterableOnce[A]): this.type" => PREPEND_ALL,
            "Adds elements at the front.",
            "collection.mutable.Buffer(3).prependAll(List(1, 2))" => "ArrayBuffer(1, 2, 3)";
        "def ++=:(elems: IterableOnce[A]): this.type" => PREPEND_ALL,
            "The same as `prependAll`.", "List(0) ++=: collection.mutable.Buffer(1)" => "ArrayBuffer(0, 1)";
        "def insert(idx: Int, elem: A): Unit" => INSERT,
            "Adds an element at a position.",
            "val b = collection.mutable.Buffer(1, 3); b.insert(1, 2); b" => "ArrayBuffer(1, 2, 3)";
        "def insertAll(idx: Int, elems: IterableOnce[A]): Unit" =>
            rust!(|cx, this: &Buffer, index: i32, more: &Value| elements(cx, more)
                .and_then(|more| this.splice(cx, index, 0, more))?),
            "Adds elements at a position.",
            "val b = collection.mutable.Buffer(3); b.insertAll(0, 1 to 2); b" => "ArrayBuffer(1, 2, 3)";
        "def remove(idx: Int): A" => REMOVE,
            "Removes the element at a position, and gives it.", "collection.mutable.Buffer(5, 6).remove(0)" => "5";
        "def remove(idx: Int, count: Int): Unit" =>
            rust!(|cx, this: &Buffer, index: i32, n: i32| match n {
                ..0 => return Err(ILLEGAL_ARGUMENT.throw(cx, format!("removing negative number of elements: {n}"))),
                0 => (),
                _ if this.kind.is_deque() => {
                    let room = this.lock().len().saturating_sub(count(index));
                    this.splice(cx, index, count(n).min(room.max(1)), Vec::new())?
                }
                _ => this.splice(cx, index, count(n), Vec::new())?,
            }),
            "Removes `count` elements from a position on.",
            "val b = collection.mutable.Buffer(1, 2, 3); b.remove(0, 2); b" => "ArrayBuffer(3)";
        "def -=(elem: A): this.type = subtractOne(elem)" => Scala,
            "Removes the first equal element.", "collection.mutable.Buffer(1, 2, 1) -= 1" => "ArrayBuffer(2, 1)";
        "def -=(elem1: A, elem2: A, elems: A*): this.type = subtractOne(elem1).subtractOne(elem2).subtractAll(elems)" => Scala,
            "Removes several.", "collection.mutable.Buffer(1, 2, 1) -= (1, 2)" => "ArrayBuffer(1)";
        "def subtractOne(elem: A): this.type = { val i = indexOf(elem); if (i >= 0) remove(i); this }" => Scala,
            "The same as `-=`.", "collection.mutable.Buffer(1, 2).subtractOne(1)" => "ArrayBuffer(2)";
        "def --=(elems: IterableOnce[A]): this.type = become(diff(elems))" => Scala,
            "Removes one equal element for each of those.",
            "collection.mutable.Buffer(1, 2, 1) --= List(1, 2)" => "ArrayBuffer(1)";
        "def subtractAll(elems: IterableOnce[A]): this.type = become(diff(elems))" => Scala,
            "The same as `--=`.", "collection.mutable.Buffer(1, 2).subtractAll(List(1))" => "ArrayBuffer(2)";
        "def sizeHint(size: Int): Unit = ()" => Scala,
            "Has no effect.", "collection.mutable.ArrayBuffer(1).sizeHint(9)" => "()";
        "def clear(): Unit" => CLEAR,
            "Removes every element.", "val b = collection.mutable.Buffer(1); b.clear(); b" => "ArrayBuffer()";
        "def dropInPlace(n: Int): this.type = { remove(0, n.max(0).min(length)); this }" => Scala,
            "Removes the first `n` elements.", "collection.mutable.Buffer(1, 2).dropInPlace(1)" => "ArrayBuffer(2)";
        "def dropRightInPlace(n: Int): this.type = takeInPlace(length - n.max(0))" => Scala,
            "Removes the last `n` elements.", "collection.mutable.Buffer(1, 2).dropRightInPlace(1)" => "ArrayBuffer(1)";
        "def takeInPlace(n: Int): this.type = {
            val kept = n.max(0).min(length)
            remove(kept, length - kept)
            this
        }" => Scala,
            "Keeps the first `n` elements.", "collection.mutable.Buffer(1, 2).takeInPlace(1)" => "ArrayBuffer(1)";
        "def takeRightInPlace(n: Int): this.type = dropInPlace(length - n.max(0))" => Scala,
            "Keeps the last `n` elements.", "collection.mutable.Buffer(1, 2).takeRightInPlace(1)" => "ArrayBuffer(2)";
        "def trimStart(n: Int): Unit = dropInPlace(n)" => Scala,
            "An older name of `dropInPlace`.",
            "val b = collection.mutable.Buffer(1, 2); b.trimStart(1); b" => "ArrayBuffer(2)";
        "def trimEnd(n: Int): Unit = dropRightInPlace(n)" => Scala,
            "An older name of `dropRightInPlace`.",
            "val b = collection.mutable.Buffer(1, 2); b.trimEnd(1); b" => "ArrayBuffer(1)";
        "def sliceInPlace(start: Int, end: Int): this.type = takeInPlace(end).dropInPlace(start)" => Scala,
            "Keeps the elements from one position up to another.",
            "collection.mutable.Buffer(1, 2, 3).sliceInPlace(1, 2)" => "ArrayBuffer(2)";
        "def dropWhileInPlace(p: A => Boolean): this.type = dropInPlace(segmentLength(p))" => Scala,
            "Removes the elements before the first that fails the test.",
            "collection.mutable.Buffer(1, 5, 2).dropWhileInPlace(_ < 3)" => "ArrayBuffer(5, 2)";
        "def takeWhileInPlace(p: A => Boolean): this.type = takeInPlace(segmentLength(p))" => Scala,
            "Keeps the elements before the first that fails the test.",
            "collection.mutable.Buffer(1, 5, 2).takeWhileInPlace(_ < 3)" => "ArrayBuffer(1)";
        "def filterInPlace(p: A => Boolean): this.type = become(filter(p))" => Scala,
            "Keeps the elements that pass the test.",
            "collection.mutable.ArrayBuffer(1, 2).filterInPlace(_ > 1)" => "ArrayBuffer(2)";
        "def flatMapInPlace(f: A => IterableOnce[A]): this.type = become(flatMap(f))" => Scala,
            "Replaces each element with those that `f` gives.",
            "collection.mutable.ArrayBuffer(2).flatMapInPlace(1 to _)" => "ArrayBuffer(1, 2)";
        "def patchInPlace(from: Int, patch: IterableOnce[A], replaced: Int): this.type =
            become(this.patch(from, patch, replaced))" => Scala,
            "Replaces some elements with others.",
            "collection.mutable.Buffer(1, 2).patchInPlace(0, List(9), 1)" => "ArrayBuffer(9, 2)";
        "def padToInPlace(len: Int, elem: A): this.type = { while (length < len) addOne(elem); this }" => Scala,
            "Fills up at the end to a length.",
            "collection.mutable.Buffer(1).padToInPlace(2, 0)" => "ArrayBuffer(1, 0)";
    },
);

pub const ARRAY_BUFFER: Members = table(
    "mutable.ArrayBuffer[A]",
    members! {
        "def this(initialSize: Int = 16): mutable.ArrayBuffer[A]" => rust!(|cx| BufferKind::ArrayBuffer.of(Vec::new())),
            "An empty buffer.", "new collection.mutable.ArrayBuffer[Int]" => "ArrayBuffer()";
    },
);

pub const LIST_BUFFER: Members = table(
    "mutable.ListBuffer[A]",
    members! {
        "def this(): mutable.ListBuffer[A]" => rust!(|cx| BufferKind::ListBuffer.of(Vec::new())),
            "An empty buffer.", "new collection.mutable.ListBuffer[Int]" => "ListBuffer()";
        "def result(): List[A]" => super::iterable::TO_LIST,
            "The elements as a list.", "collection.mutable.ListBuffer(1).result()" => "List(1)";
        "def prependToList(xs: List[A]): List[A] = toList ::: xs" => Scala,
            "The elements, then those of a list.",
            "collection.mutable.ListBuffer(1).prependToList(List(2))" => "List(1, 2)";
    },
);

fn rewrite(
    cx: &mut Context,
    buffer: &Buffer,
    change: impl FnOnce(&mut Context, Vec<Value>) -> Result<Vec<Value>>,
) -> Result<()> {
    change(cx, buffer.to_vec()).and_then(|all| buffer.replace_all(cx, all))
}

pub fn extend(cx: &mut Context, buffer: &Buffer, more: &Value) -> Result<()> {
    let more = elements(cx, more)?;
    let mut items = buffer.resize(cx)?;
    items.try_reserve(more.len()).map_err(|_| out_of_memory(cx))?;
    items.extend(more);
    Ok(())
}
