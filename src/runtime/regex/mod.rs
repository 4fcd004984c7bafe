//! Java's regular expressions. A value holds only its pattern: each thread compiles that for itself, so tasks share no
//! state, and `text.split(pattern)` in a loop costs one lookup.

mod items;
mod matcher;
mod simple;
mod translate;

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;

pub use matcher::{Match, Matcher, Regex, replace};

use self::simple::{Program, Slots, UNSET};
use self::translate::{BACKTRACK, LAST_END};
use super::collections::room_for;
use super::exception::{PATTERN_SYNTAX, REFUSAL, STACK_OVERFLOW};
use super::strings::{Text, split};
use super::{Context, Result, Value, text};

/// Past this many patterns, a thread forgets those that it has.
const CACHED: usize = 512;

/// The search cannot be interrupted, so one that backtracks more than this is given up.
const MAX_BACKTRACKING: usize = 200_000_000;

/// The bytes of each group that took part, the whole match first.
type Groups = Vec<Option<Range<usize>>>;

/// Where in the text a match must lie.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Anywhere,
    Prefix,
    Whole,
}

/// Where a search starts.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Start {
    byte: usize,
    /// Whether the last match was empty, and so ended a character earlier.
    is_past_end: bool,
}

struct Compiled {
    source: String,
    translation: translate::Translation,
    simple: Option<Program>,
    minds_last_end: bool,
    /// For each extent, whether the text ends in a line ending, and whether the search starts past `\G`.
    variants: [[[OnceCell<Variant>; 2]; 2]; 3],
}

struct Variant {
    exact: fancy_regex::Regex,
    /// Without the [`BACKTRACK`]s, if there are any. It tells in linear time that there is no match.
    quick: Option<fancy_regex::Regex>,
}

fn compiled(cx: &Context, pattern: &str) -> Result<Rc<Compiled>> {
    thread_local!(static CACHE: RefCell<HashMap<String, Rc<Compiled>>> = RefCell::default());
    CACHE.with_borrow_mut(|cache| {
        if let Some(found) = cache.get(pattern) {
            return Ok(found.clone());
        }
        if cache.len() >= CACHED {
            cache.clear();
        }
        let translation = translated(cx, pattern, false)?;
        if let Some(part) = translation.refused {
            return Err(REFUSAL.throw(cx, format!("sprk cannot run the regex `{pattern}`: it lacks {part}")));
        }
        let simple = Program::compile(&translation.pattern);
        let minds_last_end = translation.pattern.contains(LAST_END);
        let new =
            Compiled { source: pattern.into(), translation, simple, minds_last_end, variants: Default::default() };
        Ok(cache.entry(pattern.into()).or_insert(Rc::new(new)).clone())
    })
}

fn translated(cx: &Context, pattern: &str, is_terminated: bool) -> Result<translate::Translation> {
    translate::translate(pattern, is_terminated).map_err(|(description, index)| {
        let message = match usize::try_from(index) {
            Ok(index) if index < pattern.chars().count() => {
                format!("{description} near index {index}\n{pattern}\n{}^", " ".repeat(index))
            }
            Ok(index) => format!("{description} near index {index}\n{pattern}"),
            Err(_) => format!("{description}\n{pattern}"),
        };
        PATTERN_SYNTAX.throw(cx, message)
    })
}

impl Compiled {
    #[inline]
    fn is_terminated(&self, text: &str) -> bool {
        self.translation.minds_last_line && text.ends_with(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'])
    }

    /// Whether there is a match, if the simple search can tell.
    #[inline]
    fn search_simply(&self, text: &str, from: usize, extent: Extent, slots: &mut Slots) -> Option<bool> {
        let program = self.simple.as_ref().filter(|_| !self.is_terminated(text))?;
        let last_start = if extent == Extent::Anywhere { text.len() } else { from };
        program.search(text, from..=last_start, extent == Extent::Whole, slots).ok()
    }

    /// The regex to search with from this byte on.
    fn variant(&self, cx: &Context, text: &str, from: Start, extent: Extent) -> Result<&fancy_regex::Regex> {
        let (is_terminated, is_past_end) = (self.is_terminated(text), from.is_past_end && self.minds_last_end);
        let cell = &self.variants[extent as usize][usize::from(is_terminated)][usize::from(is_past_end)];
        let Variant { exact, quick } = match cell.get() {
            Some(variant) => variant,
            None => self.build(cx, is_terminated, is_past_end, extent).map(|variant| cell.get_or_init(|| variant))?,
        };
        Ok(quick.as_ref().filter(|quick| matches!(quick.find_from_pos(text, from.byte), Ok(None))).unwrap_or(exact))
    }

    fn build(&self, cx: &Context, is_terminated: bool, is_past_end: bool, extent: Extent) -> Result<Variant> {
        let pattern = translated(cx, &self.source, is_terminated)?.pattern;
        let pattern = if is_past_end { pattern.replace(LAST_END, r"(?:(?=(?s:.)\G))") } else { pattern };
        let pattern = match extent {
            Extent::Anywhere => pattern,
            Extent::Prefix => format!(r"\A(?:{pattern})"),
            Extent::Whole => format!(r"\A(?:{pattern})\z"),
        };
        let build = |pattern: &str| fancy_regex::RegexBuilder::new(pattern).backtrack_limit(MAX_BACKTRACKING).build();
        let refusal = |error| REFUSAL.throw(cx, format!("sprk cannot run the regex `{}`: {error}", self.source));
        let quick = pattern.contains(BACKTRACK).then(|| build(&pattern.replace(BACKTRACK, "")).ok()).flatten();
        Ok(Variant { exact: build(&pattern).map_err(refusal)?, quick })
    }

    #[inline(always)]
    fn find(&self, cx: &Context, text: &str, from: Start) -> Result<Option<Range<usize>>> {
        let run = self.simple.as_ref().and_then(|program| program.find_run(text.as_bytes(), from.byte));
        run.map_or_else(|| self.find_any(cx, text, from), Ok)
    }

    fn find_any(&self, cx: &Context, text: &str, from: Start) -> Result<Option<Range<usize>>> {
        if from.byte > text.len() {
            return Ok(None);
        }
        let mut slots = [UNSET; _];
        if let Some(found) = self.search_simply(text, from.byte, Extent::Anywhere, &mut slots) {
            return Ok(found.then(|| slots[0]..slots[1]));
        }
        let found = self.variant(cx, text, from, Extent::Anywhere)?.find_from_pos(text, from.byte);
        Ok(searched(cx, found)?.map(|found| found.range()))
    }

    /// After an empty match Java moves on by one UTF-16 unit, so the next can lie inside a surrogate pair. This gives the text
    /// with those pairs in halves, if there are any.
    #[inline]
    fn halved(&self, cx: &Context, text: Text) -> Result<Option<Value>> {
        let has_pairs = self.translation.may_be_empty && !text.is_ascii && text.text.bytes().any(|byte| byte >= 0xF0);
        // Looking behind, Java reads the pair whole, and so finds nothing that ends inside it.
        if has_pairs && !self.source.contains("(?<=") { self.halve_pairs(cx, text.text.into()) } else { Ok(None) }
    }

    #[cold]
    fn halve_pairs(&self, cx: &Context, mut text: String) -> Result<Option<Value>> {
        let (mut from, len) = (Start::default(), text.len());
        while let Some(found) = self.find(cx, &text, from)? {
            from = after(&text, &found);
            let Some(passed) = text.get(found.end..from.byte).map(String::from) else { break };
            if let [high, low] = text::units(&passed).map(text::char_of).collect::<Vec<_>>()[..] {
                text.replace_range(found.end..from.byte, &String::from_iter([high, low]));
                // Each half takes as many bytes as the pair did.
                if self.find(cx, &text, from)?.is_none_or(|next| next.start != from.byte) {
                    text.replace_range(found.end..from.byte + low.len_utf8(), &passed);
                }
            }
        }
        Ok((text.len() > len).then(|| text::unjoined(&text)))
    }

    /// The groups of a match, as strings.
    #[inline]
    fn subgroups(&self, cx: &Context, text: Text, extent: Extent) -> Result<Option<Vec<Value>>> {
        let mut slots = [UNSET; _];
        Ok(match self.search_simply(text.text, 0, extent, &mut slots) {
            Some(found) => {
                found.then(|| parts(text, (1..self.translation.groups + 1).map(|group| span(&slots, group))))
            }
            None => self
                .captures(cx, text.text, Start::default(), extent)?
                .map(|groups| parts(text, groups[1..].iter().cloned())),
        })
    }

    fn captures(&self, cx: &Context, text: &str, from: Start, extent: Extent) -> Result<Option<Groups>> {
        if self.translation.groups == 0 && extent == Extent::Anywhere || from.byte > text.len() {
            return Ok(self.find(cx, text, from)?.map(|whole| vec![Some(whole)]));
        }
        let mut slots = [UNSET; _];
        if let Some(found) = self.search_simply(text, from.byte, extent, &mut slots) {
            return Ok(found.then(|| (0..=self.translation.groups).map(|group| span(&slots, group)).collect()));
        }
        let found = searched(cx, self.variant(cx, text, from, extent)?.captures_from_pos(text, from.byte))?;
        Ok(found.map(|groups| (0..=self.translation.groups).map(|index| Some(groups.get(index)?.range())).collect()))
    }
}

#[inline]
fn span(slots: &Slots, group: usize) -> Option<Range<usize>> {
    slots.get(2 * group).filter(|start| **start != UNSET).map(|start| *start..slots[2 * group + 1])
}

/// Null stands for a group that took no part.
#[inline]
fn parts(text: Text, groups: impl ExactSizeIterator<Item = Option<Range<usize>>>) -> Vec<Value> {
    let mut all = room_for(groups.len());
    all.extend(groups.map(|bytes| bytes.map_or(Value::NULL, |bytes| text.part(bytes))));
    all
}

fn searched<T>(cx: &Context, result: fancy_regex::Result<T>) -> Result<T> {
    result.map_err(|_| STACK_OVERFLOW.throw(cx, "the regex backtracks too much"))
}

/// Where the search goes on. Unlike Rust, Java allows an empty match right after one that is not.
#[inline]
fn after(text: &str, found: &Range<usize>) -> Start {
    let step = if found.is_empty() { text[found.end..].chars().next().map_or(1, char::len_utf8) } else { 0 };
    Start { byte: found.end + step, is_past_end: found.is_empty() }
}

pub fn matches(cx: &Context, pattern: &str, text: &str, extent: Extent) -> Result<bool> {
    let compiled = compiled(cx, pattern)?;
    match compiled.search_simply(text, 0, extent, &mut [UNSET; _]) {
        Some(found) => Ok(found),
        None => searched(cx, compiled.variant(cx, text, Start::default(), extent)?.is_match(text)),
    }
}

/// `String.split`.
#[inline]
pub fn split(cx: &Context, pattern: &str, text: Text, limit: i32) -> Result<Value> {
    if let Some(separator) = as_literal(pattern) {
        return split::literally(text, separator, limit);
    }
    let (compiled, mut from) = (compiled(cx, pattern)?, Start::default());
    let halved = compiled.halved(cx, text)?;
    let text = halved.as_ref().and_then(Text::of).unwrap_or(text);
    split::fields(text, limit, |_| {
        let found = compiled.find(cx, text.text, from)?;
        from = found.as_ref().map_or(from, |found| after(text.text, found));
        Ok(found)
    })
}

/// The text that a pattern stands for, if it has no operator.
#[inline]
fn as_literal(pattern: &str) -> Option<&str> {
    const OPERATORS: u128 = {
        let (mut bits, mut rest) = (0, b".$|()[{^?*+\\".as_slice());
        while let [operator, others @ ..] = rest {
            (bits, rest) = (bits | 1 << *operator, others);
        }
        bits
    };
    let is_plain = |byte: &u8| OPERATORS.checked_shr((*byte).into()).unwrap_or(0) & 1 == 0;
    match pattern.as_bytes() {
        [b'\\', b't'] => Some("\t"),
        [b'\\', escaped] if !escaped.is_ascii_alphanumeric() => Some(&pattern[1..]),
        bytes => (!bytes.is_empty() && bytes.iter().all(is_plain)).then_some(pattern),
    }
}

/// `Pattern.quote`.
pub fn quote(text: &str) -> String {
    format!(r"\Q{}\E", text.replace(r"\E", r"\E\\E\Q"))
}

pub fn quote_replacement(text: &str) -> String {
    text.replace('\\', r"\\").replace('$', r"\$")
}
