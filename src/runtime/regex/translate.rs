//! Rewrites one of Java's patterns for `fancy_regex`, with Java's messages for the faults that people make.
//!
//! Every flag is resolved here, because the two disagree on each: in Java `\w`, `\d`, `\s` and `(?i)` know only ASCII,
//! five characters end a line, and `$` also matches before the last line's ending.

use std::fmt::Write;

use super::items::{Item, Level};

const LINE_ENDS: &str = r"\n\r\x{85}\x{2028}\x{2029}";
const SPACES: &str = r"\x20\t-\r";
const HORIZONTAL: &str = r"\x20\t\x{a0}\x{1680}\x{180e}\x{2000}-\x{200a}\x{202f}\x{205f}\x{3000}";
const VERTICAL: &str = r"\n-\r\x{85}\x{2028}\x{2029}";

/// The properties that `fancy_regex` lacks, or reads as Unicode's.
const PROPERTIES: [(&str, &str); 20] = [
    ("Lower", "a-z"),
    ("Upper", "A-Z"),
    ("ASCII", r"\x00-\x7f"),
    ("Alpha", "a-zA-Z"),
    ("Digit", "0-9"),
    ("Alnum", "a-zA-Z0-9"),
    ("Punct", r"\x21-\x2f\x3a-\x40\x5b-\x60\x7b-\x7e"),
    ("Graph", r"\x21-\x7e"),
    ("Print", r"\x20-\x7e"),
    ("Blank", r"\x20\t"),
    ("Cntrl", r"\x00-\x1f\x7f"),
    ("XDigit", "0-9a-fA-F"),
    ("Space", SPACES),
    ("javaLowerCase", r"\p{Lowercase}"),
    ("javaUpperCase", r"\p{Uppercase}"),
    ("javaLetter", r"\p{L}"),
    ("javaDigit", r"\p{Nd}"),
    ("javaLetterOrDigit", r"\p{L}\p{Nd}"),
    ("javaWhitespace", r"\t-\r\x1c-\x20\x{1680}\x{2000}-\x{2006}\x{2008}-\x{200a}\x{2028}\x{2029}\x{205f}\x{3000}"),
    ("InCombiningDiacriticalMarks", r"\x{300}-\x{36f}"),
];

/// What some of those mean with the flag `U`.
const UNICODE_PROPERTIES: [(&str, &str); 11] = [
    ("Lower", r"\p{Lowercase}"),
    ("Upper", r"\p{Uppercase}"),
    ("Alpha", r"\p{Alphabetic}"),
    ("Digit", r"\p{Nd}"),
    ("Alnum", r"\p{Alphabetic}\p{Nd}"),
    ("Punct", r"\p{P}"),
    ("Graph", r"[^\p{Z}\p{Cc}\p{Cn}]"),
    ("Print", r"[^\p{Zl}\p{Zp}\p{Cc}\p{Cn}]"),
    ("Blank", r"\p{Zs}\t"),
    ("Cntrl", r"\p{Cc}"),
    ("Space", r"\p{White_Space}"),
];

/// Matches anywhere, but only in `fancy_regex`'s backtracking search. That ends a loop after a round that matched nothing, as
/// Java does. Its other search rejects such a round.
pub const BACKTRACK: &str = "(?=)";

/// `\G`. To `fancy_regex` it is where the search starts.
pub const LAST_END: &str = r"(?:\G)";

/// A description, and the index that it points to.
pub type Fault = (String, isize);

#[derive(Default)]
pub struct Translation {
    pub pattern: String,
    pub groups: usize,
    pub names: Vec<(String, usize)>,
    /// Whether it would differ for a text that ends in a line ending.
    pub minds_last_line: bool,
    /// A part of it that only Java can run.
    pub refused: Option<&'static str>,
    /// False if every match has a character.
    pub may_be_empty: bool,
}

/// Letters of `(?idmsuxU)` that are on.
pub type Flags = Vec<char>;

enum Escape {
    Char(char),
    /// A bracketed class.
    Class(String),
}

struct Translator {
    source: Vec<char>,
    at: usize,
    flags: Flags,
    level: Level,
    /// The levels around that one.
    open: Vec<Level>,
    is_terminated: bool,
    out: Translation,
}

/// `is_terminated` is whether the text may end in a line ending. If not, `$` needs no lookahead, which is slow.
pub fn translate(pattern: &str, is_terminated: bool) -> Result<Translation, Fault> {
    let (flags, level, open, out) = Default::default();
    let mut translator = Translator { source: unquoted(pattern), at: 0, flags, level, open, is_terminated, out };
    translator.all().map(|()| translator.out)
}

/// Turns `\Q…\E` into escapes.
fn unquoted(pattern: &str) -> Vec<char> {
    let (mut out, mut rest) = (Vec::new(), pattern.chars());
    while let Some(c) = rest.next() {
        match rest.as_str().strip_prefix('Q').filter(|_| c == '\\') {
            Some(after) => {
                let (quoted, after) = after.split_once(r"\E").unwrap_or((after, ""));
                out.extend(quoted.chars().map(literal).collect::<String>().chars());
                rest = after.chars();
            }
            None => out.extend([c].into_iter().chain(if c == '\\' { rest.next() } else { None })),
        }
    }
    out
}

fn literal(c: char) -> String {
    if c.is_alphabetic() { c.into() } else { format!(r"\x{{{:x}}}", u32::from(c)) }
}

impl Translator {
    fn has(&self, flag: char) -> bool {
        self.flags.contains(&flag)
    }

    fn peek(&self) -> Option<char> {
        self.source.get(self.at).copied()
    }

    fn next(&mut self) -> Option<char> {
        self.peek().inspect(|_| self.at += 1)
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = text.chars().enumerate().all(|(offset, c)| self.source.get(self.at + offset) == Some(&c));
        self.at += if found { text.len() } else { 0 };
        found
    }

    fn take(&mut self, limit: usize, wanted: impl Fn(&char) -> bool) -> String {
        let taken: Vec<char> = self.source[self.at..].iter().copied().take(limit).take_while(wanted).collect();
        self.at += taken.len();
        taken.into_iter().collect()
    }

    fn skip_comments(&mut self) {
        while self.has('x') && self.peek().is_some_and(|c| c.is_ascii_whitespace() || c == '#') {
            if self.next() == Some('#') {
                self.take(usize::MAX, |c| *c != '\n');
            }
        }
    }

    /// Points to the character `offset` from the next.
    fn fail<T>(&self, description: impl Into<String>, offset: isize) -> Result<T, Fault> {
        Err((description.into(), self.at as isize + offset))
    }

    fn refuse(&mut self, part: &'static str) -> String {
        self.out.refused = Some(part);
        String::new()
    }

    fn all(&mut self) -> Result<(), Fault> {
        let mut last: Option<Item> = None;
        loop {
            self.skip_comments();
            let Some(c) = self.next() else { break };
            let is_anchor = "^$".contains(c) || (c == '\\' && self.peek().is_some_and(|it| "bBAzZG".contains(it)));
            let is_reference = c == '\\' && self.peek().is_some_and(|it| it == 'k' || ('1'..='9').contains(&it));
            let mut item = Item { is_solid: !is_anchor && !is_reference, can_take: !is_anchor, ..self.new_item() };
            let piece = match c {
                '*' | '+' | '?' | '{' if let Some(last) = last => self.repeat(c, last)?,
                '*' | '+' | '?' => return self.fail(format!("Dangling meta character '{c}'"), -1),
                '{' => self.quantifier(c).map(|_| String::new())?,
                '(' => self.group()?,
                ')' => {
                    let Some(inner) = self.close() else { return self.fail("Unmatched closing ')'", -2) };
                    (item, self.flags) = (inner.as_item(), inner.outer_flags);
                    ")".into()
                }
                '|' => {
                    self.level.has_empty_alternative |= std::mem::take(&mut self.level.solid_items) == 0;
                    "|".into()
                }
                '[' => self.class().map(|class| self.in_any_case(class))?,
                '.' if self.has('s') => "(?s:.)".into(),
                '.' => format!("[^{}]", self.line_ends()),
                '^' if self.has('m') => format!(r"(?:(?:\A|(?<=[{}])(?!(?<=\r)\n))(?!\z))", self.line_ends()),
                '^' => r"(?:\A)".into(),
                '$' => self.end_of_line(self.has('m')),
                '\\' => self.escape_outside_class()?,
                _ => self.character(c),
            };
            last = Some(item).filter(|_| !"*+?{(|".contains(c)).inspect(|item| self.level.add(*item));
            self.out.pattern.push_str(&piece);
        }
        self.out.may_be_empty = !self.level.as_item().is_solid;
        if self.open.is_empty() { Ok(()) } else { self.fail("Unclosed group", 0) }
    }

    fn new_item(&self) -> Item {
        Item { start: self.out.pattern.len(), groups_before: self.out.groups, ..Item::default() }
    }

    /// Gives the item's quantifier.
    fn repeat(&mut self, first: char, item: Item) -> Result<String, Fault> {
        let quantifier = self.quantifier(first)?;
        // Other engines read `a++` as `(a+)+`.
        let Some(greedy) = quantifier.strip_suffix('+').filter(|rest| !rest.is_empty()) else {
            return Ok(self.repeated(item, quantifier));
        };
        let rest = self.repeated(item, greedy.into());
        self.out.pattern.insert_str(item.start, "(?>");
        Ok(rest + ")")
    }

    fn repeated(&mut self, item: Item, quantifier: String) -> String {
        let may_be_left_out = ["*", "?", "{0"].iter().any(|start| quantifier.starts_with(start));
        self.level.solid_items -= usize::from(item.is_solid && may_be_left_out);
        self.level.item.is_shy |= may_be_left_out && quantifier[1..].ends_with('?');
        if item.is_solid || item.can_take && quantifier.starts_with('?') {
            return quantifier;
        }
        // What a group holds after these depends on which of its kinds of loop Java picks.
        if self.out.groups > item.groups_before
            && if item.can_take { item.is_shy && quantifier.starts_with('{') } else { may_be_left_out }
        {
            self.refuse("this way to repeat a group that can be empty");
        }
        self.out.pattern.insert_str(item.start, "(?:");
        format!("{BACKTRACK}){quantifier}")
    }

    /// Gives the innermost group's level.
    fn close(&mut self) -> Option<Level> {
        self.open.pop().map(|outer| std::mem::replace(&mut self.level, outer))
    }

    fn line_ends(&self) -> &'static str {
        if self.has('d') { r"\n" } else { LINE_ENDS }
    }

    fn end_of_line(&mut self, of_any_line: bool) -> String {
        self.out.minds_last_line |= !of_any_line;
        let ends = self.line_ends();
        let not_inside_one = if self.has('d') { "" } else { r"(?!(?<=\r)\n)" };
        match (of_any_line, self.is_terminated) {
            (true, _) => format!(r"(?:(?=[{ends}]|\z){not_inside_one})"),
            (false, true) if self.has('d') => r"(?:(?=\n?\z))".into(),
            (false, true) => format!(r"(?:(?=(?:\r\n|[{ends}])?\z){not_inside_one})"),
            (false, false) => r"(?:\z)".into(),
        }
    }

    fn quantifier(&mut self, first: char) -> Result<String, Fault> {
        let mut out = String::from(first);
        if first == '{' {
            let Ok(least) = self.take(9, char::is_ascii_digit).parse::<u32>() else {
                return self.fail("Illegal repetition", 0);
            };
            let most = self.eat(",").then(|| self.take(9, char::is_ascii_digit));
            if !self.eat("}") {
                return self.fail("Unclosed counted closure", 0);
            }
            if most.as_ref().is_some_and(|most| most.parse().is_ok_and(|most: u32| most < least)) {
                return self.fail("Illegal repetition range", -1);
            }
            let _ = write!(out, "{least}{}}}", most.map(|most| format!(",{most}")).unwrap_or_default());
        }
        Ok(out + &self.take(1, |c| matches!(c, '?' | '+')))
    }

    fn group(&mut self) -> Result<String, Fault> {
        let level = Level { item: self.new_item(), outer_flags: self.flags.clone(), ..Level::default() };
        self.open.push(std::mem::replace(&mut self.level, level));
        if let Some(start) = ["?:", "?=", "?!", "?>", "?<=", "?<!"].into_iter().find(|start| self.eat(start)) {
            self.level.is_lookaround = start.ends_with(['=', '!']);
            return Ok(format!("({start}"));
        }
        if self.eat("?<") {
            let name = self.group_name()?;
            if self.out.names.iter().any(|(earlier, _)| *earlier == name) {
                return self.fail(format!("Named capturing group <{name}> is already defined"), -1);
            }
            self.out.names.push((name, self.out.groups + 1));
        } else if self.eat("?") {
            return self.inline_flags();
        }
        self.out.groups += 1;
        Ok("(".into())
    }

    fn group_name(&mut self) -> Result<String, Fault> {
        if !self.peek().is_some_and(|c| c.is_ascii_alphabetic()) {
            return self.fail("capturing group name does not start with a Latin letter", 0);
        }
        let name = self.take(usize::MAX, char::is_ascii_alphanumeric);
        if self.eat(">") { Ok(name) } else { self.fail("named capturing group is missing trailing '>'", 0) }
    }

    fn inline_flags(&mut self) -> Result<String, Fault> {
        let letters = self.take(usize::MAX, |c| "idmsuxU-".contains(*c));
        let (on, off) = letters.split_once('-').unwrap_or((&letters, ""));
        self.flags.extend(on.chars());
        self.flags.retain(|flag| !off.contains(*flag));
        if self.eat(")") {
            self.close();
            Ok(String::new())
        } else if self.eat(":") {
            Ok("(?:".into())
        } else {
            self.fail("Unknown inline modifier", 0)
        }
    }

    fn in_any_case(&self, piece: String) -> String {
        if self.has('i') && (self.has('u') || self.has('U')) { format!("(?i:{piece})") } else { piece }
    }

    fn character(&self, c: char) -> String {
        self.in_any_case(if self.has('i') { format!("[{}]", self.range(c, c)) } else { literal(c) })
    }

    /// For the inside of a class.
    fn range(&self, first: char, last: char) -> String {
        let mut out = format!("{}-{}", literal(first), literal(last));
        for (low, high) in [('a', 'z'), ('A', 'Z')].map(|(low, high)| (first.max(low), last.min(high))) {
            if self.has('i') && low <= high {
                out.extend([char::from(low as u8 ^ 0x20), '-', char::from(high as u8 ^ 0x20)]);
            }
        }
        out
    }

    /// After the `[`.
    fn class(&mut self) -> Result<String, Fault> {
        let mut out = String::from(if self.eat("^") { "[^" } else { "[" });
        let empty = out.len();
        loop {
            self.skip_comments();
            let item = match self.next() {
                None => return self.fail("Unclosed character class", -1),
                Some(']') if out.len() > empty => return Ok(out + "]"),
                Some('[') => Escape::Class(self.class()?),
                Some('&') if self.eat("&") => {
                    // Java ignores an intersection that lacks a side.
                    let lacks_side = out.len() == empty || self.source.get(self.at) == Some(&']');
                    Escape::Class(if lacks_side { "" } else { "&&" }.into())
                }
                Some('\\') => self.escape()?,
                Some(c) => Escape::Char(c),
            };
            out += &match item {
                Escape::Class(class) => class,
                Escape::Char(first) => self.end_of_range(first).map(|last| self.range(first, last))?,
            };
        }
    }

    fn end_of_range(&mut self, first: char) -> Result<char, Fault> {
        if matches!(self.source.get(self.at + 1), Some('[' | ']')) || !self.eat("-") {
            return Ok(first);
        }
        let last = match self.next() {
            Some('\\') => self.escape()?,
            Some(c) => Escape::Char(c),
            None => return self.fail("Illegal character range", 0),
        };
        match last {
            Escape::Char(last) if last >= first => Ok(last),
            _ => self.fail("Illegal character range", -1),
        }
    }

    /// After the backslash.
    fn escape_outside_class(&mut self) -> Result<String, Fault> {
        let group = match self.next() {
            Some(c @ ('b' | 'B' | 'A' | 'z')) => return Ok(format!(r"(?:\{c})")),
            Some('G') => return Ok(LAST_END.into()),
            Some('X' | 'N') => return Ok(self.refuse(r"`\X` and `\N`")),
            Some('Z') => return Ok(self.end_of_line(false)),
            Some('R') => return Ok(format!(r"(?:\r\n|[{VERTICAL}])")),
            Some(digit @ '1'..='9') => {
                let (first, groups) = (digit as usize - '0' as usize, self.out.groups);
                let second =
                    self.take(1, |c| c.to_digit(10).is_some_and(|second| first * 10 + second as usize <= groups));
                second.parse().map_or(first, |second: usize| first * 10 + second)
            }
            Some('k') if self.eat("<") => {
                let name = self.group_name()?;
                let Some((_, group)) = self.out.names.iter().find(|(known, _)| *known == name) else {
                    return self.fail(format!("named capturing group <{name}> does not exist"), -1);
                };
                *group
            }
            other => {
                self.at -= usize::from(other.is_some());
                return Ok(match self.escape()? {
                    Escape::Char(c) => self.character(c),
                    Escape::Class(class) => class,
                });
            }
        };
        Ok(format!(r"(?{}:\{group})", if self.has('i') { "i" } else { "" }))
    }

    /// After the backslash.
    fn escape(&mut self) -> Result<Escape, Fault> {
        let Some(c) = self.next() else { return self.fail("Unexpected internal error", 0) };
        let class = |inside: &str| Ok(Escape::Class(format!("[{}{inside}]", if c.is_uppercase() { "^" } else { "" })));
        Ok(Escape::Char(match c {
            'd' | 'D' | 'w' | 'W' | 's' | 'S' if self.has('U') => {
                return class(&format!(r"\{}", c.to_ascii_lowercase()));
            }
            'd' | 'D' => return class("0-9"),
            'w' | 'W' => return class("a-zA-Z0-9_"),
            's' | 'S' => return class(SPACES),
            'h' | 'H' => return class(HORIZONTAL),
            'v' | 'V' => return class(VERTICAL),
            'p' | 'P' => return class(&self.property()?),
            't' => '\t',
            'n' => '\n',
            'r' => '\r',
            'f' => '\x0c',
            'a' => '\x07',
            'e' => '\x1b',
            'c' if self.peek().is_some() => char::from(self.next().unwrap_or_default() as u8 ^ 64),
            '0' => {
                let digits = if self.peek() < Some('4') { 3 } else { 2 };
                self.code(8, 1..=digits, "Illegal octal escape sequence")?
            }
            'x' if self.eat("{") => {
                let c = self.code(16, 1..=6, "Illegal hexadecimal escape sequence")?;
                if self.eat("}") { c } else { self.fail("Unclosed hexadecimal escape sequence", 0)? }
            }
            'x' => self.code(16, 2..=2, "Illegal hexadecimal escape sequence")?,
            'u' => self.code(16, 4..=4, "Illegal Unicode escape sequence")?,
            _ if c.is_ascii_alphanumeric() => return self.fail("Illegal/unsupported escape sequence", -1),
            _ => c,
        }))
    }

    fn code(&mut self, radix: u32, length: std::ops::RangeInclusive<usize>, fault: &str) -> Result<char, Fault> {
        let digits = self.take(*length.end(), |c| c.is_digit(radix));
        match u32::from_str_radix(&digits, radix).ok().filter(|_| length.contains(&digits.len())) {
            Some(high @ 0xD800..0xDC00) if self.eat(r"\u") => {
                let low = u16::from_str_radix(&self.take(4, char::is_ascii_hexdigit), 16).unwrap_or(0);
                Ok(crate::runtime::text::from_units([high as u16, low]).chars().next().unwrap_or_default())
            }
            Some(code) => Ok(crate::runtime::strings::of_code_point(code as i32).chars().next().unwrap_or_default()),
            None => self.fail(fault, 0),
        }
    }

    /// After the `\p`. It gives the inside of a class.
    fn property(&mut self) -> Result<String, Fault> {
        let is_braced = self.eat("{");
        let name = self.take(if is_braced { usize::MAX } else { 1 }, |c| *c != '}');
        if is_braced && !self.eat("}") {
            return self.fail("Unclosed character family", 0);
        }
        let is_cased = matches!(&*name, "Lower" | "Upper");
        if self.has('i') && is_cased && !self.has('U') {
            return Ok("a-zA-Z".into());
        }
        if self.has('i') && (is_cased || matches!(&*name, "Lu" | "Ll" | "Lt")) {
            return Ok(r"\p{LC}".into());
        }
        let mut known = UNICODE_PROPERTIES.iter().filter(|_| self.has('U')).chain(&PROPERTIES);
        if let Some((_, inside)) = known.find(|(known, _)| *known == name) {
            return Ok((*inside).into());
        }
        let property = format!(r"\p{{{}}}", name.strip_prefix("Is").unwrap_or(&name));
        match fancy_regex::Regex::new(&property) {
            Ok(_) => Ok(property),
            Err(_) if name.starts_with("In") => Ok(self.refuse("blocks of Unicode")),
            Err(_) => self.fail(format!("Unknown character property name {{{name}}}"), -1),
        }
    }
}
