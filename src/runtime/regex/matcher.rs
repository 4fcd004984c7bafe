//! The values that programs hold: a pattern, a match, and a search in progress.

use parking_lot::Mutex;

use super::{Extent, Groups, Start, after, compiled, parts};
use crate::runtime::exception::{ARRAY_INDEX, ILLEGAL_ARGUMENT, ILLEGAL_STATE, INDEX, NO_SUCH_ELEMENT};
use crate::runtime::strings::Text;
use crate::runtime::{Context, Native, Pull, Result, Shipping, Value};

/// Scala's `Regex` and Java's `Pattern`.
#[derive(Clone)]
pub struct Regex {
    pub pattern: Value,
    /// The pattern before flags were put into it.
    pub written: Value,
    /// What it must match when used in a `case`.
    pub extent: Extent,
    /// Names for the groups, beside those in the pattern.
    pub names: Vec<Value>,
}

#[derive(Clone)]
pub struct Match {
    regex: Regex,
    pub source: Value,
    groups: Groups,
}

impl Regex {
    pub fn new(cx: &Context, pattern: &Value, names: Vec<Value>) -> Result<Regex> {
        compiled(cx, pattern.get(cx)?)?;
        Ok(Regex { pattern: pattern.clone(), written: pattern.clone(), extent: Extent::Whole, names })
    }

    /// With the bits of Java's `Pattern`.
    pub fn with_flags(cx: &Context, pattern: &Value, bits: i32) -> Result<Regex> {
        const FLAGS: [(i32, char); 7] = [(1, 'd'), (2, 'i'), (4, 'x'), (8, 'm'), (32, 's'), (64, 'u'), (256, 'U')];
        const LITERAL: i32 = 16;
        let flags: String = FLAGS.iter().filter(|(bit, _)| bits & bit != 0).map(|(_, flag)| flag).collect();
        let body: &str = pattern.get(cx)?;
        let body = if bits & LITERAL == 0 { body.into() } else { super::quote(body) };
        Ok(Regex { written: pattern.clone(), ..Regex::new(cx, &format!("(?{flags}){body}").into(), Vec::new())? })
    }

    pub fn first(&self, cx: &Context, source: &Value, extent: Extent) -> Result<Option<Match>> {
        self.find(cx, source, Start::default(), extent)
    }

    fn find(&self, cx: &Context, source: &Value, from: Start, extent: Extent) -> Result<Option<Match>> {
        let groups = compiled(cx, self.pattern.get(cx)?)?.captures(cx, source.get(cx)?, from, extent)?;
        Ok(groups.map(|groups| Match { regex: self.clone(), source: source.clone(), groups }))
    }

    /// The groups that a `case` binds.
    #[inline]
    pub fn extract(&self, cx: &Context, source: &Value) -> Result<Option<Vec<Value>>> {
        let Some(text) = Text::of(source) else { return Ok(None) };
        compiled(cx, self.pattern.get(cx)?)?.subgroups(cx, text, self.extent)
    }

    pub fn group_count(&self, cx: &Context) -> Result<i32> {
        Ok(compiled(cx, self.pattern.get(cx)?)?.translation.groups as i32)
    }

    fn group_named(&self, cx: &Context, name: &str) -> Result<Option<i32>> {
        let given = self.names.iter().position(|own| own.as_str() == Some(name)).map(|index| index + 1);
        let compiled = compiled(cx, self.pattern.get(cx)?)?;
        let inline = compiled.translation.names.iter().find(|(own, _)| own == name).map(|(_, group)| *group);
        Ok(given.or(inline).map(|group| group as i32))
    }
}

impl Match {
    fn text(&self) -> &str {
        self.source.as_str().unwrap_or_default()
    }

    fn whole(&self) -> std::ops::Range<usize> {
        self.groups[0].clone().unwrap_or_default()
    }

    fn bytes(&self, cx: &Context, group: i32) -> Result<Option<std::ops::Range<usize>>> {
        self.groups.get(group as usize).cloned().ok_or_else(|| INDEX.throw(cx, format!("No group {group}")))
    }

    /// Scala's `Match` keeps its groups in an array, and so has another exception than Java's for one that it lacks.
    pub fn checked(&self, cx: &Context, group: i32) -> Result<i32> {
        let fault = || ARRAY_INDEX.throw(cx, format!("Index {group} out of bounds for length {}", self.groups.len()));
        self.groups.get(group as usize).map(|_| group).ok_or_else(fault)
    }

    /// Null for a group that took no part.
    pub fn group(&self, cx: &Context, group: i32) -> Result<Value> {
        Ok(self.bytes(cx, group)?.map_or(Value::NULL, |bytes| self.text()[bytes].into()))
    }

    pub fn named(&self, cx: &Context, name: &str) -> Result<Value> {
        let missing = || ILLEGAL_ARGUMENT.throw(cx, format!("No group with name <{name}>"));
        self.group(cx, self.regex.group_named(cx, name)?.ok_or_else(missing)?)
    }

    pub fn subgroups(&self) -> Vec<Value> {
        Text::of(&self.source).map(|text| parts(text, self.groups[1..].iter().cloned())).unwrap_or_default()
    }

    /// The groups that a `case` of a regex binds in this match.
    pub fn extracted_by(&self, cx: &Context, regex: &Regex) -> Result<Option<Vec<Value>>> {
        if self.regex.pattern.as_str() == regex.pattern.as_str() {
            return Ok(Some(self.subgroups()));
        }
        regex.extract(cx, &self.group(cx, 0)?)
    }

    pub fn group_count(&self) -> i32 {
        self.groups.len() as i32 - 1
    }

    /// The start and the end, both -1 for a group that took no part.
    pub fn span(&self, cx: &Context, group: i32) -> Result<[i32; 2]> {
        let text: Text = self.source.get(cx)?;
        Ok(self.bytes(cx, group)?.map_or([-1; 2], |bytes| [bytes.start, bytes.end].map(|byte| text.position(byte))))
    }

    /// Appends a replacement, in which `$1` and `${name}` are groups and a backslash escapes.
    fn expand(&self, cx: &Context, replacement: &str, out: &mut String) -> Result<()> {
        let mut rest = replacement.chars();
        while let Some(c) = rest.next() {
            match c {
                '\\' => out
                    .push(rest.next().ok_or_else(|| ILLEGAL_ARGUMENT.throw(cx, "character to be escaped is missing"))?),
                '$' => {
                    let (group, after) = self.reference(cx, rest.as_str())?;
                    out.push_str(&self.text()[self.bytes(cx, group)?.unwrap_or_default()]);
                    rest = after.chars();
                }
                _ => out.push(c),
            }
        }
        Ok(())
    }

    /// The group that follows a `$`, and the text after it. A number takes as many digits as name a group.
    fn reference<'a>(&self, cx: &Context, text: &'a str) -> Result<(i32, &'a str)> {
        let fault = |message: &str| ILLEGAL_ARGUMENT.throw(cx, message);
        if let Some(named) = text.strip_prefix('{') {
            let (name, rest) =
                named.split_once('}').ok_or_else(|| fault("named capturing group is missing trailing '}'"))?;
            return Ok((
                self.regex.group_named(cx, name)?.ok_or_else(|| fault(&format!("No group with name {{{name}}}")))?,
                rest,
            ));
        }
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        let mut numbers = (1..=digits).rev().filter_map(|length| Some((text[..length].parse().ok()?, length)));
        match numbers.find(|(group, length)| *length == 1 || *group <= self.group_count()) {
            Some((group, length)) => Ok((group, &text[length..])),
            None if text.is_empty() => Err(fault("Illegal group reference: group index is missing")),
            None => Err(fault("Illegal group reference")),
        }
    }
}

/// Replaces up to `limit` matches. The replacement is a string, or a function of a `Match` that gives a string or an
/// `Option` of one.
pub fn replace(cx: &mut Context, regex: &Regex, text: Text, replacement: &Value, limit: usize) -> Result<Value> {
    let compiled = compiled(cx, regex.pattern.get(cx)?)?;
    let halved = compiled.halved(cx, text)?;
    let text = halved.as_ref().and_then(Text::of).unwrap_or(text);
    let plain = replacement.as_str().filter(|replacement| !replacement.contains(['$', '\\']));
    let (mut out, mut copied, mut from) = (String::with_capacity(text.text.len()), 0, Start::default());
    for _ in 0..limit {
        let (whole, found) = match plain {
            Some(_) => (compiled.find(cx, text.text, from)?, None),
            None => regex.find(cx, text.value, from, Extent::Anywhere)?.map(|found| (found.whole(), found)).unzip(),
        };
        let Some(whole) = whole else { break };
        out.push_str(&text.text[copied..whole.start]);
        (copied, from) = (whole.end, after(text.text, &whole));
        match (found, replacement.as_str()) {
            (None, plain) => out.push_str(plain.unwrap_or_default()),
            (Some(found), Some(replacement)) => found.expand(cx, replacement, &mut out)?,
            (Some(found), None) => match replacement.apply(cx, [&found.clone().into()])? {
                chosen if chosen.is_none() => copied = whole.start,
                chosen => found.expand(cx, chosen.some_value().unwrap_or(chosen).get(cx)?, &mut out)?,
            },
        }
    }
    Ok(if from.byte == 0 { text.value.clone() } else { (out + &text.text[copied..]).into() })
}

/// Java's `Matcher`, and Scala's `MatchIterator`, whose elements are the matched strings.
pub struct Matcher {
    pub regex: Regex,
    pub source: Value,
    is_iterator: bool,
    state: Mutex<Search>,
}

#[derive(Default)]
struct Search {
    from: Start,
    last: Option<Match>,
    /// `hasNext` has found `last`, and `next` has not yet given it.
    is_ahead: bool,
}

impl Matcher {
    pub fn new(cx: &Context, regex: &Regex, text: Text, is_iterator: bool) -> Result<Matcher> {
        let halved = if text.is_ascii { None } else { compiled(cx, regex.pattern.get(cx)?)?.halved(cx, text)? };
        let source = halved.unwrap_or_else(|| text.value.clone());
        Ok(Matcher { regex: regex.clone(), source, is_iterator, state: Mutex::default() })
    }

    pub fn is_iterator(&self) -> bool {
        self.is_iterator
    }

    pub fn reset(&self) {
        *self.state.lock() = Search::default();
    }

    /// `find`, `lookingAt` or `matches`.
    pub fn search(&self, cx: &Context, extent: Extent) -> Result<bool> {
        self.search_from(cx, &mut self.state.lock(), extent)
    }

    fn search_from(&self, cx: &Context, state: &mut Search, extent: Extent) -> Result<bool> {
        state.last = self.regex.find(
            cx,
            &self.source,
            if extent == Extent::Anywhere { state.from } else { Start::default() },
            extent,
        )?;
        state.from = state.last.as_ref().map_or(state.from, |found| after(found.text(), &found.whole()));
        Ok(state.last.is_some())
    }

    fn has_next(&self, cx: &Context) -> Result<bool> {
        let mut state = self.state.lock();
        state.is_ahead = state.is_ahead || self.search_from(cx, &mut state, Extent::Anywhere)?;
        Ok(state.is_ahead)
    }

    /// Goes on to the next match, and reads it.
    pub fn advance(&self, cx: &Context, read: impl Fn(&Match) -> Value) -> Result<Option<Value>> {
        let mut state = self.state.lock();
        if !std::mem::take(&mut state.is_ahead) {
            self.search_from(cx, &mut state, Extent::Anywhere)?;
        }
        Ok(state.last.as_ref().map(read))
    }

    /// The latest match. An iterator that has not begun looks for its first.
    pub fn current(&self, cx: &Context) -> Result<Match> {
        if self.is_iterator && self.state.lock().from.byte == 0 {
            self.has_next(cx)?;
        }
        let message = || if self.is_iterator { Value::NULL } else { "No match found".into() };
        self.state.lock().last.clone().ok_or_else(|| ILLEGAL_STATE.throw(cx, message()))
    }
}

impl Native for Regex {
    fn class_name(&self) -> &str {
        "scala.util.matching.Regex"
    }

    fn show(&self, _: &mut Context) -> Result<Option<String>> {
        Ok(self.written.as_str().map(str::to_owned))
    }
}

impl Native for Match {
    fn class_name(&self) -> &str {
        "scala.util.matching.Regex$Match"
    }

    fn show(&self, _: &mut Context) -> Result<Option<String>> {
        Ok(Some(self.text()[self.whole()].into()))
    }

    fn shipping(&self) -> Shipping {
        Shipping::Refused
    }
}

struct Strings(Value);

impl Pull for Strings {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Value>> {
        self.0.get::<&Matcher>(cx)?.advance(cx, |found| found.text()[found.whole()].into())
    }

    fn has_next(&mut self, cx: &mut Context) -> Result<Option<bool>> {
        self.0.get::<&Matcher>(cx)?.has_next(cx).map(Some)
    }
}

impl Native for Matcher {
    fn class_name(&self) -> &str {
        if self.is_iterator { "scala.util.matching.Regex$MatchIterator" } else { "java.util.regex.Matcher" }
    }

    fn show(&self, _: &mut Context) -> Result<Option<String>> {
        Ok(self.is_iterator.then(|| "<iterator>".into()))
    }

    fn iterate(&self, _: &mut Context, this: &Value) -> Result<Option<Box<dyn Pull>>> {
        Ok(Some(Box::new(Strings(this.clone()))))
    }

    fn invoke(&self, cx: &mut Context, this: &Value, name: &str, _: &[Value]) -> Result<Option<Value>> {
        Ok(Some(match name {
            "hasNext" => self.has_next(cx)?.into(),
            "next" => Strings(this.clone()).next(cx)?.ok_or_else(|| NO_SUCH_ELEMENT.throw(cx, Value::NULL))?,
            _ => return Ok(None),
        }))
    }

    fn shipping(&self) -> Shipping {
        Shipping::Refused
    }
}
