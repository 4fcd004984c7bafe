//! Scala's `Regex`, and Java's `Pattern` and `Matcher`.

use super::table;
use crate::library::Body::{self, Scala};
use crate::library::Runtime::Test;
use crate::library::{Members, Topic, Type, is};
use crate::runtime::collections::list;
use crate::runtime::regex::{self, Extent, Match, Matcher, Regex};
use crate::runtime::strings::Text;
use crate::runtime::{Iter, Value, pull_fn};
use crate::{members, rust};

pub static TOPIC: Topic = Topic {
    title: "Regular expressions",
    types: &[
        Type::new(
            "scala.util.matching",
            "final class Regex extends Serializable",
            "A regex in Java's syntax.",
            Test(is::<Regex>),
        ),
        Type::new(
            "scala.util.matching",
            "final class UnanchoredRegex extends Regex",
            "One whose `case` searches.",
            Test(is::<Regex>),
        ),
        Type::new("scala.util.matching.Regex", "final class Match", "One match and its groups.", Test(is::<Match>)),
        Type::new(
            "scala.util.matching.Regex",
            "final class MatchIterator extends Iterator[String]",
            "The matched strings, which also tells the groups of the latest.",
            Test(|value| value.as_native().is_some_and(Matcher::is_iterator)),
        )
        .rebuilds_as("Iterator"),
        Type::new(
            "java.util.regex",
            "final class Pattern extends Serializable",
            "Java's form of a regex.",
            Test(is::<Regex>),
        ),
        Type::new("java.util.regex", "final class Matcher", "A search in progress.", Test(is::<Matcher>)),
    ],
    members: &[STRING, REGEX_OBJECT, REGEX, MATCH, MATCH_ITERATOR, PATTERN_OBJECT, PATTERN, MATCHER_OBJECT, MATCHER],
};

const NEW: Body = rust!(|cx, pattern: &Value, names: &Value| {
    let names = names.to_vec(cx)?;
    Regex::new(cx, pattern, names)?
});
const COMPILE: Body = rust!(|cx, pattern: &Value| Regex::new(cx, pattern, Vec::new())?);
const SOURCE: Body = rust!(|cx, this: &Regex| &this.written);
const REPLACE_ALL: Body =
    rust!(|cx, this: &Regex, text: Text, replacement: &Value| regex::replace(cx, this, text, replacement, usize::MAX)?);
const QUOTE: Body = rust!(|cx, text: &str| regex::quote(text));
const QUOTE_REPLACEMENT: Body = rust!(|cx, text: &str| regex::quote_replacement(text));
const CURRENT: Body = rust!(|cx, this: &Matcher| this.current(cx)?);

const CURRENT_GROUP: Body = rust!(|cx, this: &Matcher, index: i32| this.current(cx)?.group(cx, index)?);

const STRING: Members = table(
    "String",
    members! {
        "def r: Regex" => COMPILE, "The regex that it spells.", r#""a+".r.matches("aa")"# => "true";
        "def r(names: String*): Regex" => NEW,
            "The same, with names for the groups.",
            r#""(a)(b)".r("x", "y").findFirstMatchIn("ab").get.group("y")"# => "b";
    },
);

const REGEX_OBJECT: Members = Members {
    of: "object Regex",
    list: members! {
        "def quote(text: String): String" => QUOTE,
            "A regex that matches just this text.", r#"util.matching.Regex.quote("a.")"# => r"\Qa.\E";
        "def quoteReplacement(text: String): String" => QUOTE_REPLACEMENT,
            "A replacement that stands for just this text.", r#"util.matching.Regex.quoteReplacement("$1")"# => r"\$1";
    },
    lacking: "Groups MatchData",
};

const REGEX: Members = table(
    "Regex",
    members! {
        "def this(regex: String, names: String*)" => NEW,
            "A regex, with names for its groups.", r#"new util.matching.Regex("a+")"# => "a+";
        "def regex: String" => SOURCE, "The pattern as written.", r#""a+".r.regex"# => "a+";
        "def pattern: Pattern = this.asInstanceOf[Pattern]" => Scala,
            "Java's form.", r#""a+".r.pattern.matcher("aa").matches()"# => "true";
        "def unanchored: UnanchoredRegex" =>
            rust!(|cx, this: &Regex| Regex { extent: Extent::Anywhere, ..this.clone() }),
            "One whose `case` and `matches` take a match anywhere.", r#""b".r.unanchored.matches("abc")"# => "true";
        "def anchored: Regex" => rust!(|cx, this: &Regex| Regex { extent: Extent::Whole, ..this.clone() }),
            "One that must match all of a string again.", r#""b".r.unanchored.anchored.matches("abc")"# => "false";
        "def matches(text: String): Boolean" =>
            rust!(|cx, this: &Regex, text: &str| regex::matches(cx, this.pattern.get(cx)?, text, this.extent)?),
            "Whether it matches all of the text.", r#""b".r.matches("abc")"# => "false";
        "def unapplySeq(text: CharSequence): Option[List[String]]" =>
            rust!(|cx, this: &Regex, text: &Value| this.extract(cx, text)?.map(list)),
            "Makes it a pattern that binds its groups.",
            r#"val Pair = "(.)=(.)".r; "a=1" match { case Pair(k, v) => v }"# => "1";
        "def unapplySeq(c: Char): Option[List[Char]] = unapplySeq(c.toString).map(_.flatMap(group => if (group == null) Nil else group.toList))" => Scala,
            "The same, for a character.", r#"val Digit = "([0-9])".r; '7' match { case Digit(d) => d.asDigit }"# => "7";
        "def unapplySeq(found: Match): Option[List[String]]" =>
            rust!(|cx, this: &Regex, found: &Match| found.extracted_by(cx, this)?.map(list)),
            "The same, for a match.",
            r#"val Pair = "(.)=(.)".r; Pair.replaceAllIn("a=1", _ match { case Pair(k, v) => v + k })"# => "1a";
        "def findFirstMatchIn(text: String): Option[Match]" =>
            rust!(|cx, this: &Regex, text: &Value| this.first(cx, text, Extent::Anywhere)?),
            "The first match.", r#""b+".r.findFirstMatchIn("abb").map(_.start)"# => "Some(1)";
        "def findFirstIn(text: String): Option[String] = findFirstMatchIn(text).map(_.matched)" => Scala,
            "The text of the first match.", r#""b+".r.findFirstIn("abb")"# => "Some(bb)";
        "def findPrefixMatchOf(text: String): Option[Match]" =>
            rust!(|cx, this: &Regex, text: &Value| this.first(cx, text, Extent::Prefix)?),
            "A match at the start.", r#""a+".r.findPrefixMatchOf("aab").map(_.end)"# => "Some(2)";
        "def findPrefixOf(text: String): Option[String] = findPrefixMatchOf(text).map(_.matched)" => Scala,
            "The text of a match at the start.", r#""b".r.findPrefixOf("ab")"# => "None";
        "def findAllIn(text: String): MatchIterator" =>
            rust!(|cx, this: &Regex, text: Text| Matcher::new(cx, this, text, true)?),
            "The text of each match.", r#""\\d+".r.findAllIn("1 22").toList"# => "List(1, 22)";
        "def findAllMatchIn(text: String): Iterator[Match] = findAllIn(text).matchData" => Scala,
            "Each match.", r#""\\d+".r.findAllMatchIn("1 22").map(_.start).toList"# => "List(0, 2)";
        "def replaceAllIn(text: String, replacement: String): String" => REPLACE_ALL,
            "Replaces every match. `$1` is the first group.", r#""(\\d)".r.replaceAllIn("a1", "<$1>")"# => "a<1>";
        "def replaceAllIn(text: String, replacer: Match => String): String" => REPLACE_ALL,
            "Replaces every match with a function of it.",
            r#""[a-z]".r.replaceAllIn("a1", m => m.matched.toUpperCase)"# => "A1";
        "def replaceSomeIn(text: String, replacer: Match => Option[String]): String" => REPLACE_ALL,
            "Replaces the matches for which there is `Some`.",
            r#"".".r.replaceSomeIn("ab", m => Map("a" -> "x").get(m.matched))"# => "xb";
        "def replaceFirstIn(text: String, replacement: String): String" =>
            rust!(|cx, this: &Regex, text: Text, replacement: &Value| regex::replace(cx, this, text, replacement, 1)?),
            "Replaces the first match.", r#""a".r.replaceFirstIn("aa", "b")"# => "ba";
        "def split(text: String): Array[String] = text.split(regex)" => Scala,
            "The fields between the matches.", r#"" +".r.split("a  b")"# => "Array(a, b)";
    },
);

/// An example about a match `m`.
macro_rules! found {
    ($code:literal) => {
        concat!(r#"val m = "(?<key>\\w+)=(\\d+)".r.findFirstMatchIn("<n=42>").get; "#, $code)
    };
}

const MATCH: Members = table(
    "Match",
    members! {
        "def matched: String = group(0)" => Scala, "The matched text.", found!("m.matched") => "n=42";
        "def group(index: Int): String" => rust!(|cx, this: &Match, index: i32| this.group(cx, this.checked(cx, index)?)?),
            "A group's text, or null if it took no part.", found!("m.group(2)") => "42";
        "def group(name: String): String" => rust!(|cx, this: &Match, name: &str| this.named(cx, name)?),
            "A named group's text.", found!(r#"m.group("key")"#) => "n";
        "def subgroups: List[String]" => rust!(|cx, this: &Match| list(this.subgroups())),
            "The text of each group.", found!("m.subgroups") => "List(n, 42)";
        "def groupCount: Int" => rust!(|cx, this: &Match| this.group_count()),
            "The number of groups.", found!("m.groupCount") => "2";
        "def start: Int = start(0)" => Scala, "Where it starts.", found!("m.start") => "1";
        "def end: Int = end(0)" => Scala, "The index after it.", found!("m.end") => "5";
        "def start(index: Int): Int" => rust!(|cx, this: &Match, index: i32| this.span(cx, this.checked(cx, index)?)?[0]),
            "Where a group starts, or -1.", found!("m.start(2)") => "3";
        "def end(index: Int): Int" => rust!(|cx, this: &Match, index: i32| this.span(cx, this.checked(cx, index)?)?[1]),
            "The index after a group, or -1.", found!("m.end(1)") => "2";
        "private def text: String" => rust!(|cx, this: &Match| this.source.get::<&str>(cx)?);
        "def source: CharSequence = text" => Scala, "The text that was searched.", found!("m.source") => "<n=42>";
        "def before: CharSequence = text.take(start(0))" => Scala, "The text before it.", found!("m.before") => "<";
        "def after: CharSequence = text.drop(end(0))" => Scala, "The text after it.", found!("m.after") => ">";
    },
);

const MATCH_ITERATOR: Members = table(
    "MatchIterator",
    members! {
        "private def current: Match" => CURRENT;
        "def matchData: Iterator[Match]" => rust!(|cx, this: Value| {
            Iter::new(pull_fn(move |cx| this.get::<&Matcher>(cx)?.advance(cx, |found| found.clone().into())))
        }), "The remaining matches.", r#""a(.)".r.findAllIn("abac").matchData.map(_.group(1)).toList"# => "List(b, c)";
        "def group(index: Int): String" => CURRENT_GROUP,
            "A group of the latest match.", r#""a(.)".r.findAllIn("ab").group(1)"# => "b";
        "def group(name: String): String = current.group(name)" => Scala,
            "A named group of the latest match.",
            r#"val all = "a(?<x>.)".r.findAllIn("ab"); all.next(); all.group("x")"# => "b";
        "def subgroups: List[String] = current.subgroups" => Scala,
            "Its groups.", r#""a(.)".r.findAllIn("ab").subgroups"# => "List(b)";
        "def start: Int = current.start(0)" => Scala, "Where it starts.", r#""b".r.findAllIn("ab").start"# => "1";
        "def end: Int = current.end(0)" => Scala, "The index after it.", r#""b".r.findAllIn("ab").end"# => "2";
    },
);

/// An example about Java's `Pattern`.
macro_rules! java {
    ($($code:literal),*) => {
        concat!("import java.util.regex._; ", $($code),*)
    };
}

const PATTERN_OBJECT: Members = Members {
    of: "object Pattern",
    list: members! {
        "def compile(regex: String): Pattern" => COMPILE, "A regex.", java!(r#"Pattern.compile("a+")"#) => "a+";
        "def compile(regex: String, flags: Int): Pattern" =>
            rust!(|cx, pattern: &Value, flags: i32| Regex::with_flags(cx, pattern, flags)?),
            "A regex with flags.",
            java!(r#"Pattern.compile("a", Pattern.CASE_INSENSITIVE).matcher("A").matches()"#) => "true";
        "def matches(regex: String, text: String): Boolean = text.matches(regex)" => Scala,
            "Whether it matches all of the text.", java!(r#"Pattern.matches("a+", "aa")"#) => "true";
        "def quote(text: String): String" => QUOTE,
            "A regex that matches just this text.", java!(r#"Pattern.quote("|")"#) => r"\Q|\E";
        "def UNIX_LINES: Int = 1" => Scala, "`(?d)`", java!("Pattern.UNIX_LINES") => "1";
        "def CASE_INSENSITIVE: Int = 2" => Scala, "`(?i)`", java!("Pattern.CASE_INSENSITIVE") => "2";
        "def COMMENTS: Int = 4" => Scala, "`(?x)`", java!("Pattern.COMMENTS") => "4";
        "def MULTILINE: Int = 8" => Scala, "`(?m)`", java!("Pattern.MULTILINE") => "8";
        "def LITERAL: Int = 16" => Scala, "No character is special.", java!("Pattern.LITERAL") => "16";
        "def DOTALL: Int = 32" => Scala, "`(?s)`", java!("Pattern.DOTALL") => "32";
        "def UNICODE_CASE: Int = 64" => Scala, "`(?u)`", java!("Pattern.UNICODE_CASE") => "64";
        "def UNICODE_CHARACTER_CLASS: Int = 256" => Scala, "`(?U)`", java!("Pattern.UNICODE_CHARACTER_CLASS") => "256";
    },
    lacking: "CANON_EQ",
};

const PATTERN: Members = Members {
    of: "Pattern",
    list: members! {
        "def pattern(): String = toString()" => Scala, "The pattern as written.", r#""a+".r.pattern.pattern"# => "a+";
        "def matcher(text: String): Matcher" => rust!(|cx, this: &Regex, text: Text| Matcher::new(cx, this, text, false)?),
            "Starts a search.", r#""b".r.pattern.matcher("ab").find()"# => "true";
        "def split(text: String, limit: Int = 0): Array[String]" =>
            rust!(|cx, this: &Regex, text: Text, limit: i32| regex::split(cx, this.pattern.get(cx)?, text, limit)?),
            "The fields between the matches.", r#"",".r.pattern.split("a,b")"# => "Array(a, b)";
    },
    lacking: "flags splitAsStream asPredicate asMatchPredicate",
};

const MATCHER_OBJECT: Members = table(
    "object Matcher",
    members! {
        "def quoteReplacement(text: String): String" => QUOTE_REPLACEMENT,
            "A replacement that stands for just this text.", java!(r#"Matcher.quoteReplacement("$")"#) => r"\$";
    },
);

/// An example about a matcher `m`.
macro_rules! matcher {
    ($code:literal) => {
        concat!(r#"val m = "(?<n>\\d)x".r.pattern.matcher("1x 2x"); "#, $code)
    };
}

const MATCHER: Members = Members {
    of: "Matcher",
    list: members! {
        "private def current: Match" => CURRENT;
        "def find(): Boolean" => rust!(|cx, this: &Matcher| this.search(cx, Extent::Anywhere)?),
            "Goes on to the next match.", matcher!("m.find()") => "true";
        "def matches(): Boolean" => rust!(|cx, this: &Matcher| this.search(cx, Extent::Whole)?),
            "Matches all of the text.", matcher!("m.matches()") => "false";
        "def lookingAt(): Boolean" => rust!(|cx, this: &Matcher| this.search(cx, Extent::Prefix)?),
            "Matches at the start.", matcher!("m.lookingAt()") => "true";
        "def reset(): Matcher" => rust!(|cx, this: &Value| { this.get::<&Matcher>(cx)?.reset(); this }),
            "Goes back to the start.", matcher!("m.find(); m.reset().find(); m.group()") => "1x";
        "def group(): String = group(0)" => Scala, "The matched text.", matcher!("m.find(); m.group()") => "1x";
        "def group(index: Int): String" => CURRENT_GROUP,
            "A group's text.", matcher!("m.find(); m.group(1)") => "1";
        "def group(name: String): String = current.group(name)" => Scala,
            "A named group's text.", matcher!(r#"m.find(); m.group("n")"#) => "1";
        "def groupCount(): Int" => rust!(|cx, this: &Matcher| this.regex.group_count(cx)?),
            "The number of groups.", matcher!("m.groupCount") => "1";
        "def start(): Int = start(0)" => Scala, "Where the match starts.", matcher!("m.find(); m.start") => "0";
        "def end(): Int = end(0)" => Scala, "The index after it.", matcher!("m.find(); m.end") => "2";
        "def start(index: Int): Int" => rust!(|cx, this: &Matcher, index: i32| this.current(cx)?.span(cx, index)?[0]),
            "Where a group starts.", matcher!("m.find(); m.start(1)") => "0";
        "def end(index: Int): Int" => rust!(|cx, this: &Matcher, index: i32| this.current(cx)?.span(cx, index)?[1]),
            "The index after a group.", matcher!("m.find(); m.end(1)") => "1";
        "def replaceAll(replacement: String): String" =>
            rust!(|cx, this: &Matcher, with: &Value| {
                regex::replace(cx, &this.regex, this.source.get(cx)?, with, usize::MAX)?
            }),
            "The text with every match replaced.", matcher!(r#"m.replaceAll("$1")"#) => "1 2";
        "def replaceFirst(replacement: String): String" =>
            rust!(|cx, this: &Matcher, with: &Value| regex::replace(cx, &this.regex, this.source.get(cx)?, with, 1)?),
            "The text with the first match replaced.", matcher!(r#"m.replaceFirst("$1")"#) => "1 2x";
    },
    lacking: "appendReplacement appendTail region results toMatchResult hitEnd pattern usePattern regionStart \
        regionEnd requireEnd useAnchoringBounds useTransparentBounds",
};
