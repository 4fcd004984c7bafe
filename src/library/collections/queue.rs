//! Queues and stacks.

use super::buffer::{ADD_ALL, ADD_ONE, PREPEND};
use super::iterable::HEAD;
use crate::library::Body::{self, Scala};
use crate::library::{Members, table};
use crate::runtime::collections::{Buffer, BufferKind, Family, Heap, array_seq, elements};
use crate::runtime::exception::NO_SUCH_ELEMENT;
use crate::runtime::{Context, Result, Value};
use crate::{edit, members, rust};

const REMOVE_HEAD: Body = rust!(|cx, this: &Buffer| present(cx, this.lock().pop_front())?);

pub const DEQUE: Members = table(
    "mutable.ArrayDeque[A]",
    members! {
        "def this(initialSize: Int = 16): mutable.ArrayDeque[A]" => rust!(|cx| BufferKind::ArrayDeque.of(Vec::new())),
            "An empty deque.", "new collection.mutable.ArrayDeque[Int]" => "ArrayDeque()";
        "def removeHead(): A" => REMOVE_HEAD,
            "Removes the first element, and gives it.", "collection.mutable.ArrayDeque(1, 2).removeHead()" => "1";
        "def removeLast(): A" => rust!(|cx, this: &Buffer| present(cx, this.lock().pop_back())?),
            "Removes the last element, and gives it.", "collection.mutable.ArrayDeque(1, 2).removeLast()" => "2";
        "def removeHeadOption(): Option[A]" => rust!(|cx, this: &Buffer| this.lock().pop_front()),
            "Removes the first element, if there is one.",
            "collection.mutable.ArrayDeque(1).removeHeadOption()" => "Some(1)";
        "def removeLastOption(): Option[A]" => rust!(|cx, this: &Buffer| this.lock().pop_back()),
            "Removes the last element, if there is one.",
            "collection.mutable.ArrayDeque[Int]().removeLastOption()" => "None";
        "def removeAll(): Seq[A] = removeHeadWhile(_ => true)" => Scala,
            "Removes every element, and gives them.", "collection.mutable.ArrayDeque(1, 2).removeAll()" => "List(1, 2)";
        "def removeHeadWhile(p: A => Boolean): Seq[A] = List.fill(segmentLength(p))(removeHead())" => Scala,
            "Removes the first elements that pass the test, and gives them.",
            "collection.mutable.ArrayDeque(1, 5).removeHeadWhile(_ < 3)" => "List(1)";
        "def removeFirst(p: A => Boolean): Option[A] = {
            val i = indexWhere(p)
            if (i < 0) None else Some(remove(i))
        }" => Scala,
            "Removes the first element that passes the test, and gives it.",
            "collection.mutable.ArrayDeque(1, 5).removeFirst(_ > 3)" => "Some(5)";
    },
);

pub const QUEUE: Members = table(
    "mutable.Queue[A]",
    members! {
        "def this(initialSize: Int = 16): mutable.Queue[A]" => rust!(|cx| BufferKind::Queue.of(Vec::new())),
            "An empty queue.", "new collection.mutable.Queue[Int]" => "Queue()";
        "def enqueue(elem: A): this.type" => ADD_ONE,
            "Adds an element at the end.", "collection.mutable.Queue(1).enqueue(2)" => "Queue(1, 2)";
        "def enqueue(elems: A*): this.type" => ADD_ALL,
            "Adds several elements at the end.", "collection.mutable.Queue(1).enqueue(2, 3)" => "Queue(1, 2, 3)";
        "def enqueueAll(elems: IterableOnce[A]): this.type" => ADD_ALL,
            "Adds elements at the end.", "collection.mutable.Queue(1).enqueueAll(List(2))" => "Queue(1, 2)";
        "def dequeue(): A" => REMOVE_HEAD,
            "Removes the first element, and gives it.", "collection.mutable.Queue(1, 2).dequeue()" => "1";
        "def dequeueFirst(p: A => Boolean): Option[A] = removeFirst(p)" => Scala,
            "Removes the first element that passes the test, and gives it.",
            "collection.mutable.Queue(1, 2).dequeueFirst(_ > 1)" => "Some(2)";
        "def dequeueWhile(p: A => Boolean): collection.Seq[A] = removeHeadWhile(p)" => Scala,
            "Removes the first elements that pass the test, and gives them.",
            "collection.mutable.Queue(1, 2).dequeueWhile(_ < 2)" => "List(1)";
        "def dequeueAll(p: A => Boolean): Seq[A] = {
            val sides = partition(p)
            become(sides._2)
            sides._1.toList
        }" => Scala,
            "Removes all elements that pass the test, and gives them.",
            "collection.mutable.Queue(1, 2, 3).dequeueAll(_ != 2)" => "List(1, 3)";
        "def front: A" => HEAD, "The first element.", "collection.mutable.Queue(1, 2).front" => "1";
    },
);

pub const STACK: Members = table(
    "mutable.Stack[A]",
    members! {
        "def this(initialSize: Int = 16): mutable.Stack[A]" => rust!(|cx| BufferKind::Stack.of(Vec::new())),
            "An empty stack.", "new collection.mutable.Stack[Int]" => "Stack()";
        "def push(elem: A): this.type" => PREPEND,
            "Adds an element on top.", "collection.mutable.Stack(1).push(2)" => "Stack(2, 1)";
        "def push(elem1: A, elem2: A, elems: A*): this.type = push(elem1).push(elem2).pushAll(elems)" => Scala,
            "Adds several elements, the last on top.", "collection.mutable.Stack(1).push(2, 3)" => "Stack(3, 2, 1)";
        "def pushAll(elems: IterableOnce[A]): this.type = prependAll(elems.toList.reverse)" => Scala,
            "Adds elements, the last on top.", "collection.mutable.Stack(1).pushAll(2 to 3)" => "Stack(3, 2, 1)";
        "def pop(): A" => REMOVE_HEAD,
            "Removes the top element, and gives it.", "collection.mutable.Stack(1, 2).pop()" => "1";
        "def popAll(): collection.Seq[A] = removeAll()" => Scala,
            "Removes every element, and gives them from the top down.",
            "collection.mutable.Stack(1, 2).popAll()" => "List(1, 2)";
        "def popWhile(p: A => Boolean): collection.Seq[A] = removeHeadWhile(p)" => Scala,
            "Removes the top elements that pass the test, and gives them.",
            "collection.mutable.Stack(1, 2).popWhile(_ < 2)" => "List(1)";
        "def top: A" => HEAD, "The top element.", "collection.mutable.Stack(1, 2).top" => "1";
    },
);

const NEW_HEAP: Body = rust!(|cx, ord: &Value| Heap::new(cx, ord, Vec::new())?);
const HEAP_OF: Body = rust!(|cx, all: &Value, ord: Value| Family::Heap(ord).convert(cx, all)?);
const HEAP_ADD: Body = edit!(|cx, this: &Heap, element: Value| this.add(cx, element)?);
const HEAP_ADD_ALL: Body =
    edit!(|cx, this: &Heap, more: &Value| elements(cx, more).and_then(|more| this.add_all(cx, more))?);

pub const PRIORITY: Members = table(
    "mutable.PriorityQueue[A]",
    members! {
        "def this()(implicit ord: Ordering[A]): mutable.PriorityQueue[A]" => NEW_HEAP,
            "An empty queue.", "new collection.mutable.PriorityQueue[Int]" => "PriorityQueue()";
        "def enqueue(elem: A): Unit = addOne(elem)" => Scala,
            "Adds an element.", "val q = collection.mutable.PriorityQueue(1); q.enqueue(5); q.head" => "5";
        "def enqueue(elems: A*): Unit = addAll(elems)" => Scala,
            "Adds elements.", "val q = collection.mutable.PriorityQueue(1); q.enqueue(5, 3); q.head" => "5";
        "def +=(elem: A): this.type" => HEAP_ADD,
            "Adds an element.", "(collection.mutable.PriorityQueue(1) += 5).head" => "5";
        "def +=(elem1: A, elem2: A, elems: A*): this.type = addOne(elem1).addOne(elem2).addAll(elems)" => Scala,
            "Adds several.", "(collection.mutable.PriorityQueue(1) += (5, 7)).head" => "7";
        "def addOne(elem: A): this.type" => HEAP_ADD,
            "The same as `+=`.", "collection.mutable.PriorityQueue(1).addOne(5).head" => "5";
        "def ++=(elems: IterableOnce[A]): this.type" => HEAP_ADD_ALL,
            "Adds elements.", "(collection.mutable.PriorityQueue(1) ++= List(5, 3)).head" => "5";
        "def addAll(elems: IterableOnce[A]): this.type" => HEAP_ADD_ALL,
            "The same as `++=`.", "collection.mutable.PriorityQueue(1).addAll(List(5)).head" => "5";
        "def ++(elems: IterableOnce[A]): mutable.PriorityQueue[A] = clone().addAll(elems)" => Scala,
            "A separate queue, with those elements too.",
            "collection.mutable.PriorityQueue(1) ++ List(2)" => "PriorityQueue(2, 1)";
        "def dequeue(): A" =>
            rust!(|cx, this: &Heap| this
                .pop(cx)?
                .ok_or_else(|| NO_SUCH_ELEMENT.throw(cx, "no element to remove from heap"))?),
            "Removes the greatest element, and gives it.", "collection.mutable.PriorityQueue(1, 5, 3).dequeue()" => "5";
        "def dequeueAll: Seq[A]" =>
            rust!(|cx, this: &Heap| array_seq(std::iter::from_fn(|| this.pop(cx).transpose()).collect::<Result<_>>()?)),
            "Removes every element, and gives them from the greatest down.",
            "collection.mutable.PriorityQueue(1, 5, 3).dequeueAll" => "ArraySeq(5, 3, 1)";
        "def length: Int" => super::fold::SIZE,
            "The number of elements.", "collection.mutable.PriorityQueue(1, 5).length" => "2";
        "def ord: Ordering[A]" => rust!(|cx, this: &Heap| &this.ordering),
            "The order of the elements.", "collection.mutable.PriorityQueue(1).ord.lt(1, 2)" => "true";
        "def reverse: mutable.PriorityQueue[A] = mutable.PriorityQueue.from(toList.reverse)(ord.reverse)" => Scala,
            "The same elements, least first.", "collection.mutable.PriorityQueue(1, 5).reverse.head" => "1";
        "def clear(): Unit" => rust!(|cx, this: &Heap| this.clear()),
            "Removes every element.", "val q = collection.mutable.PriorityQueue(1); q.clear(); q" => "PriorityQueue()";
        "def clone(): mutable.PriorityQueue[A] = mutable.PriorityQueue.from(this)(ord)" => Scala,
            "A separate queue of the same elements.",
            "val q = collection.mutable.PriorityQueue(1); q.clone().clear(); q" => "PriorityQueue(1)";
        "def toQueue: mutable.Queue[A] = mutable.Queue.from(this)" => Scala,
            "The elements, in no useful order, as a plain queue.",
            "collection.mutable.PriorityQueue(1).toQueue" => "Queue(1)";
    },
)
.lacking("reverseIterator mapInPlace");

pub const PRIORITY_COMPANION: Members = table(
    "object mutable.PriorityQueue",
    members! {
        "def apply[A](elems: A*)(implicit ord: Ordering[A]): mutable.PriorityQueue[A]" => HEAP_OF,
            "Of these elements.", "collection.mutable.PriorityQueue(1, 5)(Ordering[Int].reverse).head" => "1";
        "def from[A](source: IterableOnce[A])(implicit ord: Ordering[A]): mutable.PriorityQueue[A]" => HEAP_OF,
            "Of the elements of a collection.", "collection.mutable.PriorityQueue.from(1 to 3).head" => "3";
        "def empty[A](implicit ord: Ordering[A]): mutable.PriorityQueue[A]" => NEW_HEAP,
            "Without elements.", "collection.mutable.PriorityQueue.empty[Int].size" => "0";
    },
)
.lacking("newBuilder fill tabulate iterate unfold");

pub const IMMUTABLE: Members = table(
    "immutable.Queue[A]",
    members! {
        "def enqueue[B >: A](elem: B): immutable.Queue[B] = appended(elem)" => Scala,
            "With one more element at the end.", "collection.immutable.Queue(1).enqueue(2)" => "Queue(1, 2)";
        "def enqueueAll[B >: A](elems: IterableOnce[B]): immutable.Queue[B] = appendedAll(elems)" => Scala,
            "With more elements at the end.", "collection.immutable.Queue(1).enqueueAll(List(2))" => "Queue(1, 2)";
        "def dequeue: (A, immutable.Queue[A]) =
            dequeueOption.getOrElse(throw new NoSuchElementException(\"dequeue on empty queue\"))" => Scala,
            "The first element, and the rest.", "collection.immutable.Queue(1, 2).dequeue" => "(1,Queue(2))";
        "def dequeueOption: Option[(A, immutable.Queue[A])] = if (isEmpty) None else Some((head, tail))" => Scala,
            "The first element and the rest, if there is one.",
            "collection.immutable.Queue[Int]().dequeueOption" => "None";
        "def front: A" => HEAD, "The first element.", "collection.immutable.Queue(1, 2).front" => "1";
    },
);

fn present(cx: &Context, removed: Option<Value>) -> Result<Value> {
    removed.ok_or_else(|| NO_SUCH_ELEMENT.throw(cx, "empty collection"))
}
