//! Records as bytes, for this process to read back. Classes, and the few objects that have no form as bytes, stay in a
//! dictionary in memory.

use crate::runtime::collections::{Buffer, BufferKind, SeqKind, Sequence};
use crate::runtime::value::Raw;
use crate::runtime::{Class, Context, Layout, Result, Rows, Shipping, Value, View};

/// A record that is nested deeper may have a cycle, and stays in the dictionary whole.
const MAX_DEPTH: usize = 48;

const PLAIN: u8 = 0;
const TEXT: u8 = 1;
const KEPT: u8 = 2;
/// This and all above it are positions in [`Dictionary::containers`].
const FIRST_CONTAINER: u8 = 3;

#[derive(Default)]
pub struct Dictionary {
    containers: Vec<Container>,
    kept: Vec<Value>,
}

/// What makes a value out of its parts.
#[derive(Clone, Copy, PartialEq)]
enum Container {
    Some,
    Array,
    Instance(&'static Class),
    Sequence(SeqKind),
    Buffer(BufferKind),
}

impl Container {
    fn of(value: &Value) -> Option<(Container, Vec<Value>)> {
        match value.view() {
            View::Some(content) => Some((Container::Some, vec![content])),
            View::Array(array) => Some((Container::Array, array.to_vec())),
            View::Instance(it) if !it.class().singleton && it.class().shipping != Shipping::Static => {
                Some((Container::Instance(it.class()), it.fields().collect()))
            }
            _ => (value.as_native::<Sequence>().map(|it| (Container::Sequence(it.kind), it.to_vec())))
                .or_else(|| value.as_native::<Buffer>().map(|it| (Container::Buffer(it.kind), it.to_vec()))),
        }
    }

    fn build(self, mut parts: Vec<Value>) -> Option<Value> {
        Some(match self {
            Container::Some => Value::some(parts.pop()?),
            Container::Array => Value::array(parts),
            Container::Instance(class) => Value::instance(class, parts),
            Container::Sequence(kind) => kind.of(parts),
            Container::Buffer(kind) => kind.of(parts),
        })
    }
}

pub fn encode(cx: &mut Context, rows: &Rows, bytes: &mut Vec<u8>) -> Result<Dictionary> {
    let mut writer = Writer { dictionary: Dictionary::default(), bytes };
    for record in rows.iter() {
        let start = writer.bytes.len();
        if writer.value(&record, MAX_DEPTH).is_none() {
            writer.bytes.truncate(start);
            writer.keep(&record);
        }
    }
    for kept in &mut writer.dictionary.kept {
        *kept = kept.copy_if_mutable(cx)?;
    }
    Ok(writer.dictionary)
}

/// `None` if the bytes are not what [`encode`] wrote.
pub fn decode(
    cx: &mut Context,
    dictionary: &Dictionary,
    layout: &'static Layout,
    bytes: &[u8],
) -> Result<Option<Rows>> {
    let kept = dictionary.kept.iter().map(|kept| kept.copy_if_mutable(cx)).collect::<Result<_>>()?;
    let (mut reader, mut rows) = (Reader { containers: &dictionary.containers, kept, bytes }, Rows::new(layout));
    while !reader.bytes.is_empty() {
        let Some(record) = reader.value(MAX_DEPTH) else { return Ok(None) };
        rows.push(&record);
    }
    Ok(Some(rows))
}

struct Writer<'a> {
    dictionary: Dictionary,
    bytes: &'a mut Vec<u8>,
}

impl Writer<'_> {
    fn value(&mut self, value: &Value, depth: usize) -> Option<()> {
        if value.identity().is_none() {
            // Both words, without the zeros at their ends.
            let Raw { tag, bits } = value.raw();
            let used = |word: u64| 8 - word.leading_zeros() as usize / 8;
            self.bytes.extend([PLAIN, (used(tag) << 4 | used(bits)) as u8]);
            self.bytes.extend(&tag.to_le_bytes()[..used(tag)]);
            self.bytes.extend(&bits.to_le_bytes()[..used(bits)]);
        } else if let Some(text) = value.as_str() {
            self.header(TEXT, text.len());
            self.bytes.extend(text.as_bytes());
        } else if let Some((container, parts)) = Container::of(value) {
            let known = &mut self.dictionary.containers;
            let position = known.iter().position(|it| *it == container).unwrap_or_else(|| {
                known.push(container);
                known.len() - 1
            });
            self.header(u8::try_from(position).ok()?.checked_add(FIRST_CONTAINER)?, parts.len());
            parts.iter().try_for_each(|part| self.value(part, depth.checked_sub(1)?))?;
        } else {
            self.keep(value);
        }
        Some(())
    }

    fn keep(&mut self, value: &Value) {
        self.header(KEPT, self.dictionary.kept.len());
        self.dictionary.kept.push(value.clone());
    }

    /// The number goes in groups of seven bits, low ones first.
    fn header(&mut self, form: u8, mut number: usize) {
        self.bytes.push(form);
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }
}

struct Reader<'a> {
    containers: &'a [Container],
    kept: Vec<Value>,
    bytes: &'a [u8],
}

impl Reader<'_> {
    fn value(&mut self, depth: usize) -> Option<Value> {
        let form = *self.bytes.split_off_first()?;
        if form == PLAIN {
            let lengths = *self.bytes.split_off_first()?;
            return Value::from_plain(Raw { tag: self.word(lengths >> 4)?, bits: self.word(lengths & 15)? });
        }
        let number = self.number()?;
        match form {
            TEXT => str::from_utf8(self.bytes.split_off(..number)?).ok().map(Value::from),
            KEPT => self.kept.get(number).cloned(),
            _ => {
                let container = *self.containers.get(usize::from(form - FIRST_CONTAINER))?;
                container.build((0..number).map(|_| self.value(depth.checked_sub(1)?)).collect::<Option<_>>()?)
            }
        }
    }

    fn word(&mut self, len: u8) -> Option<u64> {
        Some(self.bytes.split_off(..usize::from(len))?.iter().rev().fold(0, |word, byte| word << 8 | u64::from(*byte)))
    }

    fn number(&mut self) -> Option<usize> {
        let len = self.bytes.iter().position(|byte| *byte < 0x80)? + 1;
        Some(self.bytes.split_off(..len)?.iter().rev().fold(0, |number, byte| number << 7 | usize::from(byte & 0x7f)))
    }
}
