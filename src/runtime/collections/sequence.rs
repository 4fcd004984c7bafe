//! The immutable sequences. One that is built in bulk is a flat run of values, whatever its kind. A list grows by cells
//! in front of such a run, and a vector turns into a tree when it is first changed.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use super::contract;
use super::tree::Tree;
use crate::runtime::{Container, Context, Native, Pull, Result, Structure, Value, pull_fn};

/// Up to this length, copying is cheaper than sharing.
const SHORT: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeqKind {
    List,
    Vector,
    Queue,
    ArraySeq,
    /// The values of a key after `groupByKey`.
    CompactBuffer,
    /// What `Map.values` gives, and an option becomes: an `Iterable` that is not a `Seq`.
    Values,
    /// A string where a `Seq[Char]` is expected.
    WrappedString,
}

pub struct Sequence {
    pub kind: SeqKind,
    shape: Shape,
}

enum Shape {
    Flat(Vec<Value>, AsTree),
    /// Part of a flat sequence.
    Part(Value, Range<usize>, AsTree),
    Cell {
        head: Value,
        tail: Value,
        len: usize,
    },
    /// The last few elements wait beside the tree, so that most appends do not touch it.
    Tree(Tree<Value>, Vec<Value>),
}

/// Kept, so that many changes to one flat vector pay for one conversion.
type AsTree = OnceLock<Tree<Value>>;

impl SeqKind {
    #[inline]
    pub fn of(self, elements: Vec<Value>) -> Value {
        static NIL: LazyLock<Value> =
            LazyLock::new(|| SeqKind::List.shaped(Shape::Flat(Vec::new(), AsTree::new())).immortal());
        if self == SeqKind::List && elements.is_empty() {
            return NIL.clone();
        }
        self.shaped(Shape::Flat(elements, AsTree::new()))
    }

    #[inline]
    fn shaped(self, shape: Shape) -> Value {
        Sequence { kind: self, shape }.into()
    }

    /// The kind of what `filter` or `take` gives.
    pub fn rebuilt(self) -> SeqKind {
        if matches!(self, SeqKind::CompactBuffer | SeqKind::Values) { SeqKind::List } else { self }
    }
}

impl Sequence {
    #[inline]
    pub fn len(&self) -> usize {
        match &self.shape {
            Shape::Flat(elements, _) => elements.len(),
            Shape::Part(_, range, _) => range.len(),
            Shape::Cell { len, .. } => *len,
            Shape::Tree(tree, last) => tree.len() + last.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn flat(&self) -> Option<&[Value]> {
        match &self.shape {
            Shape::Flat(elements, _) => Some(elements),
            Shape::Part(whole, range, _) => match &whole.as_native::<Sequence>()?.shape {
                Shape::Flat(elements, _) => elements.get(range.clone()),
                _ => None,
            },
            _ => None,
        }
    }

    /// Skips up to `count` list cells, and gives what follows them with the rest of the count.
    fn after_cells<'a>(&'a self, mut this: &'a Value, mut count: usize) -> (&'a Sequence, &'a Value, usize) {
        let mut rest = self;
        while count > 0
            && let Some((tail, sequence)) = rest.tail_of_cell()
        {
            (rest, this, count) = (sequence, tail, count - 1);
        }
        (rest, this, count)
    }

    #[inline]
    fn tail_of_cell(&self) -> Option<(&Value, &Sequence)> {
        let Shape::Cell { tail, .. } = &self.shape else { return None };
        Some((tail, tail.as_native()?))
    }

    /// Some elements from `index` on, without crossing a cell or a leaf.
    #[inline]
    fn run(&self, index: usize) -> &[Value] {
        let (elements, index) = match &self.shape {
            Shape::Cell { head, .. } => (std::slice::from_ref(head), index),
            Shape::Tree(tree, _) if index < tree.len() => return tree.run(index),
            Shape::Tree(tree, last) => (&last[..], index - tree.len()),
            _ => (self.flat().unwrap_or_default(), index),
        };
        elements.get(index..).unwrap_or_default()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&Value> {
        let (rest, _, index) = self.after_cells(const { &Value::NULL }, index);
        rest.run(index).first()
    }

    /// The elements, in runs that lie side by side.
    pub fn runs(&self) -> impl Iterator<Item = &[Value]> {
        let (mut rest, mut index) = (self, 0);
        std::iter::from_fn(move || {
            let run = rest.run(index);
            match rest.tail_of_cell() {
                Some((_, tail)) => rest = tail,
                None => index += run.len(),
            }
            (!run.is_empty()).then_some(run)
        })
    }

    pub fn to_vec(&self) -> Vec<Value> {
        if let Some(flat) = self.flat() {
            return flat.to_vec();
        }
        let mut all = Vec::with_capacity(self.len());
        self.runs().for_each(|run| all.extend_from_slice(run));
        all
    }

    fn pull(this: &Value) -> Box<dyn Pull> {
        let (mut rest, mut index) = (this.clone(), 0);
        pull_fn(move |cx| {
            let sequence: &Sequence = rest.get(cx)?;
            let element = sequence.run(index).first().cloned();
            match sequence.tail_of_cell() {
                Some((tail, _)) => rest = tail.clone(),
                None => index += 1,
            }
            Ok(element)
        })
    }

    /// `this` is the value that holds the sequence. Long results share its elements.
    pub fn slice(&self, this: &Value, from: usize, until: usize) -> Value {
        let kind = self.kind.rebuilt();
        let count = until.min(self.len()).saturating_sub(from);
        let (rest, this, from) = self.after_cells(this, from);
        let part = |whole: &Value, from| kind.shaped(Shape::Part(whole.clone(), from..from + count, AsTree::new()));
        match &rest.shape {
            _ if count == 0 => kind.of(Vec::new()),
            _ if count == rest.len() && kind == rest.kind => this.clone(),
            Shape::Cell { .. } => kind.of(rest.runs().flatten().take(count).cloned().collect()),
            Shape::Tree(..) => kind.shaped(Shape::Tree(rest.tree().slice(from, from + count), Vec::new())),
            // A few elements must not keep many alive.
            _ if count < rest.len() / SHORT => kind.of(rest.run(from)[..count].to_vec()),
            Shape::Flat(..) => part(this, from),
            Shape::Part(whole, range, _) => part(whole, range.start + from),
        }
    }

    /// The same elements as another kind, sharing them if they lie side by side.
    pub fn seen_as(&self, this: &Value, kind: SeqKind) -> Value {
        match &self.shape {
            _ if self.kind == kind => this.clone(),
            Shape::Flat(elements, _) if !elements.is_empty() => {
                kind.shaped(Shape::Part(this.clone(), 0..elements.len(), AsTree::new()))
            }
            _ => kind.of(self.to_vec()),
        }
    }

    fn tree(&self) -> Tree<Value> {
        match &self.shape {
            Shape::Flat(_, tree) | Shape::Part(_, _, tree) => tree.get_or_init(|| Tree::new(self.run(0))).clone(),
            Shape::Cell { .. } => Tree::new(&self.to_vec()),
            Shape::Tree(tree, last) => {
                let mut tree = tree.clone();
                last.iter().for_each(|element| tree.insert(usize::MAX, element.clone()));
                tree
            }
        }
    }

    /// Whether a change of this many elements is best made in a tree.
    fn changes_in_tree(&self, changed: usize) -> bool {
        matches!(self.kind, SeqKind::Vector | SeqKind::Queue) && self.len() > SHORT && changed < self.len() / 4
    }

    /// `head :: this`
    #[inline]
    pub fn cons(&self, this: &Value, head: Value) -> Value {
        SeqKind::List.shaped(Shape::Cell { head, tail: this.clone(), len: self.len() + 1 })
    }

    /// `None` if nothing can be shared with the result, as for the next two.
    pub fn prepended(&self, cx: &Context, this: &Value, elements: &[Value]) -> Result<Option<Value>> {
        if self.kind == SeqKind::List && elements.len() <= self.len() + 1 {
            let cons = |list: Value, head: &Value| Ok(list.get::<&Sequence>(cx)?.cons(&list, head.clone()));
            return elements.iter().rev().try_fold(this.clone(), cons).map(Some);
        }
        Ok(self.changes_in_tree(elements.len()).then(|| {
            let mut tree = self.tree();
            elements.iter().rev().for_each(|element| tree.insert(0, element.clone()));
            self.kind.shaped(Shape::Tree(tree, Vec::new()))
        }))
    }

    pub fn appended(&self, elements: &[Value]) -> Option<Value> {
        self.changes_in_tree(elements.len()).then(|| {
            self.kind.shaped(match &self.shape {
                Shape::Tree(tree, last) if last.len() < SHORT => Shape::Tree(tree.clone(), [last, elements].concat()),
                _ => Shape::Tree(self.tree(), elements.to_vec()),
            })
        })
    }

    pub fn updated(&self, index: usize, element: &Value) -> Option<Value> {
        let mut tree = self.changes_in_tree(1).then(|| self.tree())?;
        *tree.get_mut(index)? = element.clone();
        Some(self.kind.shaped(Shape::Tree(tree, Vec::new())))
    }
}

impl Container for Sequence {
    fn all(&self, test: &mut dyn FnMut(&Value) -> bool) -> bool {
        self.runs().flatten().all(|element| element.identity().is_none() || test(element))
    }
}

impl Native for Sequence {
    fn class_name(&self) -> &str {
        match self.kind {
            SeqKind::List if self.is_empty() => "scala.collection.immutable.Nil$",
            SeqKind::List => "scala.collection.immutable.$colon$colon",
            SeqKind::Vector if self.is_empty() => "scala.collection.immutable.Vector0$",
            SeqKind::Vector if self.len() <= 32 => "scala.collection.immutable.Vector1",
            SeqKind::Vector => "scala.collection.immutable.Vector2",
            SeqKind::Queue => "scala.collection.immutable.Queue",
            SeqKind::ArraySeq => "scala.collection.immutable.ArraySeq",
            SeqKind::CompactBuffer => "org.apache.spark.util.collection.CompactBuffer",
            SeqKind::Values => "scala.collection.Iterable",
            SeqKind::WrappedString => "scala.collection.immutable.WrappedString",
        }
    }

    fn show(&self, cx: &mut Context) -> Result<Option<String>> {
        let frame = match self.kind {
            SeqKind::List => ["List(", ", ", ")"],
            SeqKind::Vector => ["Vector(", ", ", ")"],
            SeqKind::Queue => ["Queue(", ", ", ")"],
            SeqKind::ArraySeq => ["ArraySeq(", ", ", ")"],
            SeqKind::CompactBuffer => ["Seq(", ", ", ")"],
            SeqKind::Values => ["Iterable(", ", ", ")"],
            SeqKind::WrappedString => [""; 3],
        };
        contract::show(cx, self.runs().flatten(), frame).map(Some)
    }

    fn equals(&self, cx: &mut Context, other: &Value) -> Result<bool> {
        Ok(self.kind != SeqKind::Values && contract::equals_seq(cx, self.len(), self.runs().flatten(), other)?)
    }

    fn hash(&self, cx: &mut Context) -> Result<Option<i32>> {
        (self.kind != SeqKind::Values).then(|| contract::seq_hash(cx, self.runs().flatten())).transpose()
    }

    fn iterate(&self, _: &mut Context, this: &Value) -> Result<Option<Box<dyn Pull>>> {
        Ok(Some(Sequence::pull(this)))
    }

    fn as_slice(&self) -> Option<&[Value]> {
        self.flat()
    }

    fn invoke(&self, cx: &mut Context, this: &Value, name: &str, args: &[Value]) -> Result<Option<Value>> {
        contract::invoke_seq(cx, this, name, args)
    }

    fn as_container(&self) -> Option<&dyn Container> {
        Some(self)
    }

    fn structure(&self) -> Option<Structure> {
        let rebuild = |cx: &mut Context, like: &Value, parts| Ok(like.get::<&Sequence>(cx)?.kind.of(parts));
        Some(Structure { parts: self.to_vec(), mutable: false, rebuild })
    }
}
