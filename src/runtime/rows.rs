//! Records stored flat, and the bulk operations from which the engine builds shuffles, sorts and joins.

use std::borrow::Cow;
use std::mem;
use std::ops::Range;

use super::equality::{ordered_bits, primitive_hash_code};
use super::exception::class_cast;
use super::shape::value_at;
use super::value::Raw;
use super::{Class, Context, Kind, Layout, Result, Shape, Value, murmur, tuple_class};

/// Row after row of one [`Layout`]. It owns a count on every value in them.
#[derive(Debug)]
pub struct Rows {
    pub(super) layout: &'static Layout,
    pub(super) words: Vec<u64>,
}

impl Rows {
    pub fn new(layout: &'static Layout) -> Rows {
        Rows { layout, words: Vec::new() }
    }

    fn with_capacity(layout: &'static Layout, rows: usize) -> Rows {
        Rows { layout, words: Vec::with_capacity(rows * layout.width) }
    }

    /// As flat as all of the values allow.
    pub fn from_values(values: &[Value]) -> Rows {
        let mut shape = values.first().map_or(Shape::Value, Shape::of);
        for value in values {
            if !shape.holds(value) {
                shape = shape.widen(&Shape::of(value));
            }
        }
        let mut rows = Rows::with_capacity(shape.layout(), values.len());
        values.iter().for_each(|value| rows.push(value));
        rows
    }

    /// Widens the layout if it cannot hold the value.
    pub fn push(&mut self, value: &Value) {
        if !self.shape().holds(value) {
            *self = self.widened(self.shape().widen(&Shape::of(value)).layout());
        }
        self.layout.shape.write(value, &mut self.words);
    }

    /// The layout must hold every row.
    fn widened(&self, layout: &'static Layout) -> Rows {
        let mut rows = Rows::with_capacity(layout, self.len());
        self.iter().for_each(|value| rows.push(&value));
        rows
    }

    /// The same records in a layout that holds them.
    pub fn in_layout(&self, layout: &'static Layout) -> Cow<'_, Rows> {
        if self.layout == layout { Cow::Borrowed(self) } else { Cow::Owned(self.widened(layout)) }
    }

    /// The flattest layout that holds the records of all.
    pub fn common_layout<'a>(all: impl IntoIterator<Item = &'a Rows>) -> &'static Layout {
        Layout::common(all.into_iter().map(|rows| (rows.layout, rows.len())))
    }

    /// The same records, all in one layout.
    pub fn unify<'a>(all: impl IntoIterator<Item = &'a Rows>) -> Vec<Cow<'a, Rows>> {
        let all: Vec<&Rows> = all.into_iter().collect();
        let common = Rows::common_layout(all.iter().copied());
        all.into_iter().map(|rows| rows.in_layout(common)).collect()
    }

    pub fn concat<'a>(all: impl IntoIterator<Item = &'a Rows>) -> Rows {
        let all = Rows::unify(all);
        let layout = all.first().map_or_else(|| Shape::Value.layout(), |rows| rows.layout);
        let mut words = Vec::with_capacity(all.iter().map(|rows| rows.words.len()).sum());
        all.iter().for_each(|rows| words.extend_from_slice(&rows.words));
        // SAFETY: the words were copied from rows of this layout.
        unsafe { Rows::copied(layout, words) }
    }

    /// # Safety
    /// The words must be copies of live rows of this layout, without counts of their own.
    unsafe fn copied(layout: &'static Layout, words: Vec<u64>) -> Rows {
        // SAFETY: the caller's promise.
        unsafe { layout.retain(&words) };
        Rows { layout, words }
    }

    pub fn layout(&self) -> &'static Layout {
        self.layout
    }

    pub fn shape(&self) -> &'static Shape {
        &self.layout.shape
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.words.len() / self.layout.width
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Without the objects that the rows point to.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    pub fn shrink_to_fit(&mut self) {
        self.words.shrink_to_fit();
    }

    #[inline]
    pub(super) fn row(&self, index: usize) -> &[u64] {
        &self.words[index * self.layout.width..][..self.layout.width]
    }

    /// # Panics
    /// If there is no such row.
    #[inline]
    pub fn get(&self, index: usize) -> Value {
        // SAFETY: every row has the layout's shape.
        unsafe { self.shape().read(&mut self.row(index)) }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Value> + '_ {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Every part of a row that is on the heap.
    pub fn objects(&self) -> impl Iterator<Item = &Value> {
        (0..if self.layout.values.is_empty() { 0 } else { self.len() }).flat_map(|index| self.objects_of(index))
    }

    #[inline]
    pub(super) fn objects_of(&self, index: usize) -> impl Iterator<Item = &Value> {
        let row = self.row(index);
        // SAFETY: the layout says where the values are.
        self.layout.values.iter().map(|&at| unsafe { value_at(row, at) }).filter(|value| value.identity().is_some())
    }

    /// Every part of a row that is not a primitive.
    pub(super) fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let layout = self.layout;
        self.words.chunks_exact_mut(layout.width).flat_map(move |row| {
            let row = row.as_mut_ptr();
            // SAFETY: the layout says where the values are, and no two overlap.
            layout.values.iter().map(move |&at| unsafe { &mut *row.add(at).cast::<Value>() })
        })
    }

    /// The bytes of the rows, if they are nothing but that: no part of them is on the heap.
    pub fn plain_bytes(&self) -> Option<&[u8]> {
        // SAFETY: words are bytes.
        self.objects().next().is_none().then(|| unsafe { self.words.align_to::<u8>().1 })
    }

    /// The inverse of [`Rows::plain_bytes`]: `fill` writes the bytes. `None` if they are not such rows.
    pub fn from_plain_bytes<E>(
        layout: &'static Layout,
        rows: usize,
        fill: impl FnOnce(&mut [u8]) -> Result<(), E>,
    ) -> Result<Option<Rows>, E> {
        let mut words = vec![0u64; rows * layout.width];
        // SAFETY: any bytes are words.
        fill(unsafe { words.align_to_mut::<u8>().1 })?;
        let valid = |row: &[u64]| layout.values.iter().all(|&at| Raw { tag: row[at], bits: row[at + 1] }.is_plain());
        Ok((layout.values.is_empty() || words.chunks_exact(layout.width).all(valid)).then(|| Rows { layout, words }))
    }

    pub fn slice(&self, range: Range<usize>) -> Rows {
        let width = self.layout.width;
        // SAFETY: whole rows are copied.
        unsafe { Rows::copied(self.layout, self.words[range.start * width..range.end * width].to_vec()) }
    }

    /// The rows at these positions, in this order.
    pub fn gather(&self, positions: &[u32]) -> Rows {
        let width = self.layout.width;
        let words = copy_rows(width, positions.iter().map(|&at| &self.words[at as usize * width..]));
        // SAFETY: whole rows are copied.
        unsafe { Rows::copied(self.layout, words) }
    }

    /// Moves each row, in order, to the part that `target` gives for its position. `target` is asked twice for each.
    pub fn scatter(mut self, parts: usize, target: impl Fn(usize) -> usize) -> Vec<Rows> {
        let mut sizes = vec![0; parts];
        (0..self.len()).for_each(|index| sizes[target(index)] += 1);
        let mut all: Vec<Rows> = sizes.into_iter().map(|size| Rows::with_capacity(self.layout, size)).collect();
        // The counts move with the words.
        let words = mem::take(&mut self.words);
        words
            .chunks_exact(self.layout.width)
            .enumerate()
            .for_each(|(index, row)| copy_row(row, &mut all[target(index)].words));
        all
    }

    /// Moves row `i` to part `(first + i) % parts`.
    pub fn deal(mut self, parts: usize, first: usize) -> Vec<Rows> {
        // The counts move with the words.
        let (width, words) = (self.layout.width, mem::take(&mut self.words));
        let part = |part: usize| {
            let rows = words.chunks_exact(width).skip((part + parts - first % parts) % parts).step_by(parts);
            Rows { layout: self.layout, words: copy_rows(width, rows) }
        };
        (0..parts).map(part).collect()
    }

    /// The first element of each pair.
    pub fn keys(&self, cx: &Context) -> Result<Rows> {
        self.side(cx, 0)
    }

    /// The second element of each pair.
    pub fn values(&self, cx: &Context) -> Result<Rows> {
        self.side(cx, 1)
    }

    fn side(&self, cx: &Context, side: usize) -> Result<Rows> {
        match self.shape() {
            Shape::Record(class, fields) if *class == tuple_class(2) => Ok(self.column(fields, side)),
            _ => {
                let side = |pair: Value| match pair.as_tuple() {
                    Some(fields @ [_, _]) => Ok(fields[side].clone()),
                    _ => Err(class_cast(cx, &pair, "scala.Tuple2")),
                };
                Ok(Rows::from_values(&self.iter().map(side).collect::<Result<Vec<_>>>()?))
            }
        }
    }

    /// The rows of each element, if the rows are flat tuples.
    pub fn columns(&self) -> Option<Vec<Rows>> {
        let Shape::Record(class, fields) = self.shape() else { return None };
        class.is_tuple().then(|| (0..fields.len()).map(|index| self.column(fields, index)).collect())
    }

    /// `fields` are those of its own shape.
    fn column(&self, fields: &[Shape], index: usize) -> Rows {
        let (layout, start) = (fields[index].layout(), fields[..index].iter().map(Shape::width).sum::<usize>());
        let rows = self.words.chunks_exact(self.layout.width);
        let words = copy_rows(layout.width, rows.map(|row| &row[start..]));
        // SAFETY: these are the words of one field of each row.
        unsafe { Rows::copied(layout, words) }
    }

    /// Tuples of the rows at the same position.
    ///
    /// # Panics
    /// If the columns differ in length.
    pub fn zip<const N: usize>(mut columns: [Rows; N]) -> Rows {
        let len = columns[0].len();
        assert!(columns.iter().all(|column| column.len() == len));
        let layout =
            Shape::Record(tuple_class(N), columns.iter().map(|column| column.shape().clone()).collect()).layout();
        let (mut words, mut start) = (vec![0; len * layout.width], 0);
        for column in &mut columns {
            // The counts move with the words.
            let moved = mem::take(&mut column.words);
            for at in 0..column.layout.width {
                let rows = words.chunks_exact_mut(layout.width).zip(moved.chunks_exact(column.layout.width));
                rows.for_each(|(row, field)| row[start + at] = field[at]);
            }
            start += column.layout.width;
        }
        Rows { layout, words }
    }

    /// The `hashCode` of each row.
    pub fn hash_codes(&self, cx: &mut Context) -> Result<Vec<i32>> {
        let rows = self.words.chunks_exact(self.layout.width);
        // SAFETY: every row has the layout's shape.
        match self.shape() {
            Shape::Scalar(kind) => Ok(self.words.iter().map(|&bits| primitive_hash_code(*kind, bits)).collect()),
            Shape::Value => rows.map(|row| unsafe { value_at(row, 0) }.hash_code(cx)).collect(),
            Shape::Record(class, fields) => {
                rows.map(|mut row| unsafe { hash_record(cx, class, fields, &mut row) }).collect()
            }
        }
    }

    /// If the rows are primitives, a word for each that sorts as it does.
    pub fn sort_words(&self) -> Option<Vec<u64>> {
        match *self.shape() {
            Shape::Scalar(kind @ (Kind::Float | Kind::Double)) => {
                Some(self.words.iter().map(|&bits| ordered_bits(kind, bits)).collect())
            }
            Shape::Scalar(_) => Some(self.words.iter().map(|&bits| ordered_bits(Kind::Long, bits)).collect()),
            _ => None,
        }
    }
}

/// # Safety
/// As for [`Shape::read`].
unsafe fn hash_record(cx: &mut Context, class: &Class, fields: &[Shape], words: &mut &[u64]) -> Result<i32> {
    // SAFETY: a record is its fields in order.
    let hashes = fields.iter().map(|field| match field {
        Shape::Record(class, fields) => unsafe { hash_record(cx, class, fields, words) },
        leaf => unsafe { leaf.read(words) }.hash(cx),
    });
    murmur::product(class.name_hash, hashes)
}

/// The first `width` words of each.
#[inline]
fn copy_rows<'a>(width: usize, rows: impl Iterator<Item = &'a [u64]>) -> Vec<u64> {
    fn fixed<'a, const N: usize>(rows: impl Iterator<Item = &'a [u64]>) -> Vec<u64> {
        rows.map(|row| *row.first_chunk::<N>().expect("a whole row")).collect::<Vec<_>>().into_flattened()
    }
    match width {
        1 => fixed::<1>(rows),
        2 => fixed::<2>(rows),
        3 => fixed::<3>(rows),
        4 => fixed::<4>(rows),
        _ => rows.flat_map(|row| &row[..width]).copied().collect(),
    }
}

/// For the common widths, a move or two instead of a call of `memcpy`.
#[inline(always)]
fn copy_row(from: &[u64], to: &mut Vec<u64>) {
    match *from {
        [a] => to.push(a),
        [a, b] => to.extend([a, b]),
        [a, b, c] => to.extend([a, b, c]),
        [a, b, c, d] => to.extend([a, b, c, d]),
        _ => to.extend_from_slice(from),
    }
}

impl Clone for Rows {
    fn clone(&self) -> Rows {
        self.slice(0..self.len())
    }
}

impl Drop for Rows {
    fn drop(&mut self) {
        if !self.layout.values.is_empty() {
            for row in self.words.chunks_exact(self.layout.width) {
                // SAFETY: the rows own these values, and are not used again.
                self.layout
                    .values
                    .iter()
                    .for_each(|&at| drop(unsafe { Raw { tag: row[at], bits: row[at + 1] }.owned() }));
            }
        }
    }
}
