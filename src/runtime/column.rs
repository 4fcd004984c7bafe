//! One field of some rows, read in place, and the ways to make new rows from such columns.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::equality::{ordered_bits, primitive_hash_code};
use super::prefetch::{LINE, prefetch, prefetch_contents};
use super::shape::value_at;
use super::value::{Raw, tag};
use super::{Class, Context, Kind, Layout, Result, Rows, Shape, Value, murmur, tuple_class};

/// The objects of so many records can be on their way from memory together.
pub(super) const PREFETCHED: usize = 32;

#[derive(Clone, Copy)]
pub struct Column<'a> {
    pub(super) layout: &'static Layout,
    /// Whole rows of `stride` words. In each, a live record of the layout begins at `start`.
    words: &'a [u64],
    stride: usize,
    start: usize,
}

/// Runs the work with the width as a constant, if it is a common one. A row is then copied or compared in a move or two.
#[inline(always)]
pub(super) fn unrolled<T>(width: usize, mut work: impl FnMut(usize) -> T) -> T {
    match width {
        1 => work(1),
        2 => work(2),
        3 => work(3),
        4 => work(4),
        5 => work(5),
        6 => work(6),
        _ => work(width),
    }
}

impl Rows {
    /// The whole records.
    #[inline]
    pub fn column(&self) -> Column<'_> {
        Column { layout: self.layout, words: &self.words, stride: self.layout.width, start: 0 }
    }

    /// The first element of each flat pair.
    pub fn keys(&self) -> Column<'_> {
        self.column().field(0)
    }

    /// The second element of each flat pair.
    pub fn values(&self) -> Column<'_> {
        self.column().field(1)
    }

    /// Rows of a layout that is the columns' side by side. `pick` gives, for a row and a column, the position to copy.
    ///
    /// # Panics
    /// If the layout is another, or a column has no such position.
    #[inline]
    pub fn assembled(
        layout: &'static Layout,
        len: usize,
        columns: &[Column],
        pick: impl Fn(usize, usize) -> usize,
    ) -> Rows {
        assert!(layout.kinds().eq(columns.iter().flat_map(|column| column.layout.kinds())));
        let (mut words, mut start) = (Vec::with_capacity(len * layout.width), 0);
        for (index, column) in columns.iter().enumerate() {
            let rows = &mut words.spare_capacity_mut()[..len * layout.width];
            unrolled(
                column.layout.width,
                #[inline(always)]
                |width| {
                    for (at, row) in rows.chunks_exact_mut(layout.width).enumerate() {
                        row[start..][..width].write_copy_of_slice(column.record(pick(at, index), width));
                    }
                },
            );
            start += column.layout.width;
        }
        // SAFETY: every word was copied from a leaf of the same kind.
        unsafe {
            words.set_len(len * layout.width);
            Rows::copied(layout, words)
        }
    }

    /// Tuples of the records at the same position.
    pub fn zip<const N: usize>(columns: [Column; N]) -> Rows {
        let shape = Shape::Record(tuple_class(N), columns.iter().map(|column| column.shape().clone()).collect());
        Rows::assembled(shape.layout(), columns[0].len(), &columns, |at, _| at)
    }

    /// Pairs of each key and as many of the values as make a row of `rest`, a layout without primitives.
    ///
    /// # Panics
    /// If that is not so, or the numbers do not agree.
    pub fn keyed(keys: Column, rest: &Layout, values: Vec<Value>) -> Rows {
        let each = rest.values.len();
        assert!(rest.width == 2 * each && values.len() == keys.len() * each);
        let layout = Shape::pair(keys.shape().clone(), rest.shape.clone()).layout();
        let (mut words, mut values) = (Vec::with_capacity(keys.len() * layout.width), values.into_iter());
        unrolled(
            keys.layout.width,
            #[inline(always)]
            |width| {
                for key in keys.records(width) {
                    words.extend_from_slice(key);
                    // The counts move with the words.
                    values.by_ref().take(each).map(Value::into_raw).for_each(|it| words.extend([it.tag, it.bits]));
                }
            },
        );
        keys.retain();
        Rows { layout, words }
    }

    /// The records of all the columns, group after group and otherwise in order, and where each group ends.
    ///
    /// # Panics
    /// Unless each column has this layout, and each record a group.
    pub fn grouped(layout: &'static Layout, columns: &[Column], ids: &[u32], groups: usize) -> (Rows, Vec<u32>) {
        assert!(columns.iter().all(|column| column.is_empty() || column.layout == layout));
        assert!(columns.iter().map(Column::len).sum::<usize>() == ids.len() && u32::try_from(ids.len()).is_ok());
        let mut ends = vec![0u32; groups];
        ids.iter().for_each(|&id| ends[id as usize] += 1);
        // From counts to starts. Placing the records then moves each to its end.
        ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let (mut words, mut left) = (Vec::with_capacity(ids.len() * layout.width), ids);
        for column in columns {
            let (room, own) = (words.spare_capacity_mut(), left.split_off(..column.len()).unwrap_or_default());
            unrolled(
                layout.width,
                #[inline(always)]
                |width| {
                    for (record, &id) in column.records(width).zip(own) {
                        let end = &mut ends[id as usize];
                        room[*end as usize * width..][..width].write_copy_of_slice(record);
                        *end += 1;
                    }
                },
            );
        }
        // SAFETY: each group got as many records as it had room for, so every row is the copy of one.
        unsafe {
            words.set_len(ids.len() * layout.width);
            (Rows::copied(layout, words), ends)
        }
    }
}

impl<'a> Column<'a> {
    pub fn layout(&self) -> &'static Layout {
        self.layout
    }

    pub fn shape(&self) -> &'static Shape {
        &self.layout.shape
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.words.len() / self.stride
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// # Panics
    /// If there are records, and they are not flat ones with this field.
    pub fn field(self, index: usize) -> Column<'a> {
        if self.is_empty() && index >= self.layout.fields.len() {
            return self;
        }
        let before: usize = self.layout.fields[..index].iter().map(|field| field.width).sum();
        Column { layout: self.layout.fields[index], start: self.start + before, ..self }
    }

    pub fn part(self, range: Range<usize>) -> Column<'a> {
        Column { words: &self.words[range.start * self.stride..range.end * self.stride], ..self }
    }

    /// Parts of at most this many records.
    pub fn parts(self, most: usize) -> impl Iterator<Item = Column<'a>> {
        self.words.chunks(most * self.stride).map(move |words| Column { words, ..self })
    }

    /// Asks for the memory of the objects in the records. Gives whether there are any.
    #[inline]
    pub fn prefetch(&self) -> bool {
        let mut tags = 0;
        for &at in &self.layout.values {
            for row in self.words.chunks_exact(self.stride) {
                let (tag, bits) = (row[self.start + at], row[self.start + at + 1]);
                prefetch_object(tag, bits, row);
                tags |= tag;
            }
        }
        tags as u8 & tag::HEAP != 0
    }

    /// As [`Column::prefetch`], and for what the collections among the objects hold.
    #[inline]
    pub(super) fn prefetch_deeply(&self) -> bool {
        self.prefetch() && {
            // SAFETY: the layout says where the values are.
            let values = |record| self.layout.values.iter().map(move |&at| unsafe { value_at(record, at) });
            prefetch_contents(self.records(self.layout.width).flat_map(values));
            true
        }
    }

    /// Visits the parts of the records that have a count. Their objects lie anywhere, so many are asked for at once.
    #[inline]
    pub(super) fn for_each_counted(self, prefetch: impl Fn(&Self) -> bool, mut visit: impl FnMut(Raw)) {
        let rows = if self.layout.values.is_empty() { self.part(0..0) } else { self };
        for record in rows.parts(PREFETCHED).filter(prefetch).flat_map(|part| part.records(self.layout.width)) {
            for &at in self.layout.values.iter().filter(|at| record[**at] as u8 & tag::COUNTED != 0) {
                visit(Raw { tag: record[at], bits: record[at + 1] });
            }
        }
    }

    /// Adds a count to each part, for a copy of the words.
    pub(super) fn retain(self) {
        // SAFETY: the records are live.
        self.for_each_counted(Column::prefetch, |part| std::mem::forget(Value::clone(&*unsafe { part.borrowed() })));
    }

    /// The address of the first record, if they lie side by side as a kernel reads them.
    pub(super) fn address(&self) -> Option<i64> {
        (self.stride == self.layout.width).then_some(self.words.as_ptr() as i64)
    }

    /// `width` is the layout's.
    #[inline(always)]
    pub(super) fn record(&self, index: usize, width: usize) -> &'a [u64] {
        &self.words[index * self.stride + self.start..][..width]
    }

    /// `width` is the layout's.
    #[inline(always)]
    pub(super) fn records(self, width: usize) -> impl ExactSizeIterator<Item = &'a [u64]> + Clone {
        self.words.chunks_exact(self.stride).map(move |row| &row[self.start..][..width])
    }

    /// # Panics
    /// If there is no such record.
    #[inline]
    pub fn get(&self, index: usize) -> Value {
        // SAFETY: every record has the layout's shape.
        unsafe { self.layout.read(self.record(index, self.layout.width)) }
    }

    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Value> + 'a {
        // SAFETY: likewise.
        self.records(self.layout.width).map(move |record| unsafe { self.layout.read(record) })
    }

    /// The record, if the column is not a flat one.
    #[inline]
    pub fn boxed(&self, index: usize) -> Option<&'a Value> {
        // SAFETY: the shape says that it is a value.
        matches!(self.shape(), Shape::Value).then(|| unsafe { value_at(self.record(index, 2), 0) })
    }

    /// Appends a word for each of these records that sorts as it does, with the bits of `flip` flipped.
    ///
    /// # Panics
    /// Unless the records are primitives.
    #[inline]
    pub fn sort_words(self, positions: impl Iterator<Item = u32>, flip: u64, words: &mut Vec<u64>) {
        let all = positions.map(move |at| self.words[at as usize * self.stride + self.start]);
        match *self.shape() {
            Shape::Scalar(kind @ (Kind::Float | Kind::Double)) => {
                words.extend(all.map(|it| ordered_bits(kind, it) ^ flip))
            }
            Shape::Scalar(_) => words.extend(all.map(|bits| ordered_bits(Kind::Long, bits) ^ flip)),
            _ => panic!("only primitives sort as words"),
        }
    }

    /// [`Value::compare`] of a record with a value. A flat tuple is not made for it.
    #[inline]
    pub fn compare(&self, cx: &mut Context, index: usize, other: &Value) -> Result<std::cmp::Ordering> {
        match self.shape() {
            // SAFETY: every record has the layout's shape.
            Shape::Record(..) => unsafe {
                compare_record(cx, self.layout, self.record(index, self.layout.width), other)
            },
            _ => self.get(index).compare(cx, other),
        }
    }

    /// The records at these positions, in this order.
    pub fn gather(self, positions: &[u32]) -> Rows {
        Rows::assembled(self.layout, positions.len(), &[self], |at, _| positions[at] as usize)
    }

    /// What `part` makes of the `hashCode` of each record.
    #[inline]
    pub fn by_hash_code(self, cx: &mut Context, part: impl Fn(i32) -> u32) -> Result<Vec<u32>> {
        let class = match *self.shape() {
            Shape::Scalar(kind) => {
                return Ok(self.records(1).map(|record| part(primitive_hash_code(kind, record[0]))).collect());
            }
            Shape::Value => None,
            Shape::Record(class, _) => Some(class),
        };
        let mut parts = Vec::with_capacity(self.len());
        for record in self.records(self.layout.width) {
            // SAFETY: every record has the layout's shape.
            parts.push(part(match class {
                None => unsafe { value_at(record, 0) }.hash_code(cx)?,
                Some(class) => unsafe { hash_record(cx, class, self.layout, record)? },
            }));
        }
        Ok(parts)
    }

    /// The same records in this layout, or in the flattest wider one that holds them all.
    pub fn fitted(self, mut layout: &'static Layout) -> Rows {
        loop {
            let (mut words, mut made) = (Vec::with_capacity(self.len() * layout.width), Vec::new());
            let mut records = self.records(self.layout.width);
            // SAFETY: every record has the layout's shape.
            match records.position(|record| !unsafe { layout.copy(self.layout, record, &mut words, &mut made) }) {
                Some(misfit) => layout = layout.shape.widen(&Shape::of(&self.get(misfit))).layout(),
                // SAFETY: the words are parts of the records, or of what is in `made`.
                None => return unsafe { Rows::copied(layout, words) },
            }
        }
    }

    /// A layout in which primitives, tuples and case classes that came boxed lie flat too, as far as the first record tells.
    pub fn flattest(self) -> &'static Layout {
        let flattens = |value: &Value| {
            value.kind() != Kind::Any || value.as_instance().is_some_and(|it| Shape::flattens(it.class()))
        };
        // SAFETY: the layout says where the values are.
        let is_boxed = |record| self.layout.values.iter().any(|&at| flattens(unsafe { value_at(record, at) }));
        match self.records(self.layout.width).next() {
            Some(first) if is_boxed(first) => Shape::of(&self.get(0)).layout(),
            _ => self.layout,
        }
    }
}

/// For the two words of a value. If it has no object, the row serves instead, which spares a branch.
#[inline(always)]
pub(super) fn prefetch_object(tag: u64, bits: u64, row: &[u64]) {
    let object = select_unpredictable(tag as u8 & tag::HEAP != 0, bits as *const u8, row.as_ptr().cast());
    prefetch(object);
    prefetch(object.wrapping_add(LINE));
}

/// # Safety
/// The words must be a live record in the layout, which is that of the class.
unsafe fn hash_record(cx: &mut Context, class: &Class, layout: &Layout, words: &[u64]) -> Result<i32> {
    // SAFETY: a record is its fields in order.
    let hashes = layout.fields_of(words).map(|(field, words)| match field.shape {
        Shape::Scalar(kind) => Value::scalar(kind, words[0]).hash(cx),
        Shape::Value => unsafe { value_at(words, 0) }.hash(cx),
        Shape::Record(class, _) => unsafe { hash_record(cx, class, field, words) },
    });
    murmur::product(class.name_hash, hashes)
}

/// # Safety
/// The words must be a live record in the layout.
unsafe fn compare_record(
    cx: &mut Context,
    layout: &Layout,
    words: &[u64],
    other: &Value,
) -> Result<std::cmp::Ordering> {
    let is_tuple = matches!(layout.shape, Shape::Record(class, _) if class.is_tuple());
    // SAFETY: the caller's promise, and a record is its fields in order.
    unsafe {
        let Some(theirs) = other.as_tuple().filter(|_| is_tuple) else { return layout.read(words).compare(cx, other) };
        for ((field, words), theirs) in layout.fields_of(words).zip(theirs) {
            let order = match field.shape {
                Shape::Scalar(kind) => Value::scalar(kind, words[0]).compare(cx, theirs)?,
                Shape::Value => value_at(words, 0).compare(cx, theirs)?,
                Shape::Record(..) => compare_record(cx, field, words, theirs)?,
            };
            if order.is_ne() {
                return Ok(order);
            }
        }
    }
    Ok(std::cmp::Ordering::Equal)
}
