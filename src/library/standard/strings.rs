//! `String`, with Java's methods and those of Scala's that are not a sequence's, or are too hot to borrow.

use super::table;
use crate::ir::Op;
use crate::library::Body::{self, Scala};
use crate::library::{Members, Runtime, Topic, Type};
use crate::runtime::collections::{array_seq, rebuild, sort, wrapped_string};
use crate::runtime::order::{self, Direction};
use crate::runtime::regex::{self, Extent, Regex};
use crate::runtime::strings::chars::{self, is_whitespace};
use crate::runtime::strings::{self, Charset, Text, format, of_code_point, parse};
use crate::runtime::text::{self, char_of, units};
use crate::runtime::{Array, Context, Result, Value};
use crate::{members, rust};

pub static TOPIC: Topic = Topic {
    title: "Strings",
    types: &[
        Type::new(
            "java.lang",
            "final class String extends CharSequence with Comparable[String] with Serializable",
            "Text, indexed by UTF-16 units. It also has the members of a sequence of `Char`s.",
            Runtime::Test(|value| value.as_str().is_some()),
        )
        .acts_as("IndexedSeq"),
        Type::new(
            "java.lang",
            "sealed trait CharSequence",
            "A string.",
            Runtime::Test(|value| value.as_str().is_some()),
        ),
    ],
    members: &[OBJECT, CHAR_SEQUENCE, JAVA, SEARCHING, PARSING, SCALA, FORMATTING],
};

const OBJECT: Members = Members {
    of: "object String",
    list: members! {
        "private def ofFirst(chars: Array[Char], count: Int): String" =>
            rust!(|cx, chars: Array, count: i32| strings::from_chars(chars, count as usize));
        r#"def valueOf(chars: Array[Char]): String = chars.mkString"# => Scala,
            "The characters joined.", "String.valueOf(Array('a', 'b'))" => "ab";
        "def valueOf(chars: Array[Char], offset: Int, count: Int): String = new String(chars, offset, count)" => Scala,
            "Some of the characters.", "String.valueOf(Array('a', 'b', 'c'), 1, 2)" => "bc";
        r#"def valueOf(x: Any): String = "" + x"# => Scala,
            "What `println` would show.", "String.valueOf(1.0)" => "1.0";
        "def CASE_INSENSITIVE_ORDER: Comparator[String] = Ordering.by((text: String) => text.map(_.toUpper.toLower))" =>
            Scala,
            "Orders strings without regard to case.", r#"String.CASE_INSENSITIVE_ORDER.compare("a", "B")"# => "-1";
        "def format(template: String, args: Any*): String = template.format(args: _*)" => Scala,
            "Fills in `%` specifiers.", r#"String.format("%3d", 7)"# => "  7";
        "def format(locale: Locale, template: String, args: Any*): String = template.format(args: _*)" => Scala,
            "The same, with a locale.", r#"String.format(java.util.Locale.US, "%.1f", 2.0)"# => "2.0";
        "def join(separator: String, parts: String*): String = parts.mkString(separator)" => Scala,
            "Joins strings.", r#"String.join("-", "a", "b")"# => "a-b";
        "def join(separator: String, parts: java.util.Collection[String]): String =
            parts.asScala.mkString(separator)" => Scala,
            "Joins a Java collection.", r#"String.join("-", java.util.Arrays.asList("a", "b"))"# => "a-b";
    },
    lacking: "copyValueOf",
};

const CHAR_SEQUENCE: Members = table(
    "CharSequence",
    members! {
        "def length(): Int" => Body::Op(|| Op::TextLength), "The number of units.", r#""naïve".length"# => "5";
        "def charAt(index: Int): Char" => Body::Op(|| Op::CharAt),
            "One unit.", r#""abc".charAt(1)"# => "b";
    },
);

const JAVA: Members = Members {
    of: "String",
    list: members! {
        "private def wrapped: IndexedSeq[Char]" => rust!(|cx, this: &str| wrapped_string(this));
        "def this()" => rust!(|cx| ""), "The empty string.", "new String().length" => "0";
        "def this(original: String)" => rust!(|cx, original: Text| original.value),
            "The same text.", r#"new String("a")"# => "a";
        r#"def this(chars: Array[Char], offset: Int, count: Int): String = {
            if (offset < 0 || count < 0 || offset > chars.length - count)
                throw new StringIndexOutOfBoundsException(s"offset $offset, count $count, length ${chars.length}")
            new String(chars.slice(offset, offset + count))
        }"# => Scala,
            "Some of the characters.", "new String(Array('a', 'b', 'c'), 1, 2)" => "bc";
        "def this(chars: Array[Char])" => rust!(|cx, chars: Array| strings::from_chars(chars, chars.len())),
            "The characters joined.", "new String(Array('a', 'b'))" => "ab";
        "def this(bytes: Array[Byte], charset: String = \"UTF-8\")" =>
            rust!(|cx, bytes: Array, charset: &str| Charset::named(cx, charset)?.decode(&bytes_of(cx, bytes)?)),
            "Decodes UTF-8, ISO-8859-1 or US-ASCII.", "new String(Array[Byte](104, 105))" => "hi";
        "def getBytes(charset: String): Array[Byte]" => rust!(|cx, this: &str, charset: &str| {
            byte_array(&Charset::named(cx, charset)?.encode(this))
        }), "Encodes as UTF-8, ISO-8859-1 or US-ASCII.", r#""é".getBytes("UTF-8").length"# => "2";
        "def getBytes(charset: Charset): Array[Byte] = getBytes(charset.toString)" => Scala,
            "The same.", r#""é".getBytes(java.nio.charset.StandardCharsets.UTF_8).length"# => "2";
        "def this(bytes: Array[Byte], charset: Charset): String = new String(bytes, charset.toString)" => Scala,
            "Decodes bytes.", "new String(Array[Byte](104), java.nio.charset.StandardCharsets.UTF_8)" => "h";
        "def getBytes(): Array[Byte] = getBytes(\"UTF-8\")" => Scala,
            "Encodes as UTF-8.", r#""hi".getBytes"# => "Array(104, 105)";
        "def toString(): String" => rust!(|cx, this: Text| this.value), "Itself.", r#""a".toString"# => "a";
        "def intern(): String = this" => Scala, "Itself.", r#""a".intern"# => "a";
        "def length: Int" => Body::Op(|| Op::TextLength), "The number of units.", r#""naïve".length"# => "5";
        "def isEmpty: Boolean" => rust!(|cx, this: &str| this.is_empty()),
            "Whether its length is 0.", r#""".isEmpty"# => "true";
        "def isBlank(): Boolean" => rust!(|cx, this: &str| this.chars().all(is_whitespace)),
            "Whether it holds only whitespace.", r#"" ".isBlank"# => "true";
        "def codePointAt(index: Int): Int" => rust!(|cx, this: Text, index: i32| {
            let pair = [this.char_at(cx, index)?, this.char_at(cx, index + 1).unwrap_or(0)];
            char::decode_utf16(pair).next().and_then(Result::ok).map_or(pair[0].into(), |c| c as i32)
        }), "The code point that starts here.", r#""😀".codePointAt(0)"# => "128512";
        "def codePointCount(begin: Int, end: Int): Int" =>
            rust!(|cx, this: Text, begin: i32, end: i32| {
                this.substring(cx, begin, end)?.get::<&str>(cx)?.chars().count() as i32
            }),
            "The number of code points in a part.", r#""😀".codePointCount(0, 2)"# => "1";
        "def toCharArray(): Array[Char]" =>
            rust!(|cx, this: Text| this.to_array()),
            "The units.", r#""ab".toCharArray"# => "Array(a, b)";
        "def substring(begin: Int, end: Int): String" =>
            rust!(|cx, this: Text, begin: i32, end: i32| this.substring(cx, begin, end)?),
            "A part, which must lie inside.", r#""spark".substring(1, 3)"# => "pa";
        "def substring(begin: Int): String" =>
            rust!(|cx, this: Text, begin: i32| this.substring(cx, begin, this.length())?),
            "The part from here on.", r#""spark".substring(2)"# => "ark";
        "def subSequence(begin: Int, end: Int): CharSequence = substring(begin, end)" => Scala,
            "The same as `substring`.", r#""spark".subSequence(1, 3)"# => "pa";
        "def concat(suffix: String): String = if (suffix.isEmpty) this else this + suffix" => Scala,
            "The same as `+`, except that null throws.", r#""a".concat("b")"# => "ab";
        "def repeat(count: Int): String" => rust!(|cx, this: &str, count: i32| strings::repeat(cx, this, count)?),
            "Several copies.", r#""ab".repeat(2)"# => "abab";
        "def trim(): String" => rust!(|cx, this: Text| this.shortened(strings::trim(this.text))),
            "Without spaces and control characters at the ends.", r#"" a b ".trim"# => "a b";
        "def strip(): String" => rust!(|cx, this: Text| this.shortened(this.text.trim_matches(is_whitespace))),
            "Without Unicode whitespace at the ends.", r#"" a ".strip"# => "a";
        "def stripLeading(): String" => rust!(|cx, this: &str| this.trim_start_matches(is_whitespace)),
            "Without whitespace at the start.", r#"" a ".stripLeading.length"# => "2";
        "def stripTrailing(): String" => rust!(|cx, this: &str| this.trim_end_matches(is_whitespace)),
            "Without whitespace at the end.", r#"" a ".stripTrailing"# => " a";
        r#"def indent(n: Int): String = linesIterator.map { line =>
            if (n >= 0) " " * n + line + "\n" else line.drop(-(n max (line.stripLeading().length - line.length))) + "\n"
        }.mkString"# => Scala,
            "Each line ended, after `n` more spaces or `-n` fewer.", r#""a\nb".indent(2).length"# => "8";
        "def toLowerCase(): String" => rust!(|cx, this: Text| this.to_lower()),
            "In small letters.", r#""Éa".toLowerCase"# => "éa";
        "def toUpperCase(): String" => rust!(|cx, this: Text| this.to_upper()),
            "In capitals.", r#""straße".toUpperCase"# => "STRASSE";
        "def toLowerCase(locale: Locale): String = toLowerCase()" => Scala,
            "In small letters.", r#""A".toLowerCase(java.util.Locale.ROOT)"# => "a";
        "def toUpperCase(locale: Locale): String = toUpperCase()" => Scala,
            "In capitals.", r#""a".toUpperCase(java.util.Locale.ROOT)"# => "A";
        "def compareTo(that: String): Int" => rust!(|cx, this: &str, that: &str| text::difference(this, that)),
            "The difference of the first units that differ, or else of the lengths.", r#""a".compareTo("d")"# => "-3";
        "def compareToIgnoreCase(that: String): Int" =>
            rust!(|cx, this: &str, that: &str| strings::difference_ignoring_case(this, that)),
            "The same, without regard to case.", r#""a".compareToIgnoreCase("B")"# => "-1";
        "def equalsIgnoreCase(that: String): Boolean" => rust!(|cx, this: Text, that: &Value| match that.as_str() {
            Some(other) if this.is_ascii && that.is_ascii() => this.text.eq_ignore_ascii_case(other),
            other => other.is_some_and(|other| strings::difference_ignoring_case(this.text, other) == 0),
        }), "Whether they differ at most in case.", r#""Tea".equalsIgnoreCase("TEA")"# => "true";
        "def contentEquals(that: Any): Boolean = this == that.toString" => Scala,
            "Whether a builder holds this text.", r#""a".contentEquals(new StringBuilder("a"))"# => "true";
    },
    lacking: "chars codePoints lines stripIndent translateEscapes transform getChars codePointBefore \
        offsetByCodePoints describeConstable ! !! #| #> #&& lazyLines",
};

const SEARCHING: Members = table(
    "String",
    members! {
        "def contains(part: CharSequence): Boolean" => rust!(|cx, this: &str, part: &str| strings::contains(this, part)),
            "Whether a string occurs in it.", r#""spark".contains("par")"# => "true";
        "def contains(part: AbstractStringBuilder): Boolean = contains(part.toString())" => Scala,
            "The same, for a builder's text.", r#""spark".contains(new StringBuilder("par"))"# => "true";
        "def contains(c: Char): Boolean" => rust!(|cx, this: Text, c: u16| this.index_of_code(c.into(), 0) >= 0),
            "Whether a character occurs in it.", r#""spark".contains('z')"# => "false";
        "def startsWith(prefix: String): Boolean" => rust!(|cx, this: &str, prefix: &str| this.starts_with(prefix)),
            "Whether it starts so.", r#""spark".startsWith("sp")"# => "true";
        "def startsWith(prefix: String, offset: Int): Boolean =
            offset >= 0 && offset <= length() && drop(offset).startsWith(prefix)" => Scala,
            "Whether the prefix stands at an index.", r#""spark".startsWith("ar", 2)"# => "true";
        "def regionMatches(start: Int, other: String, otherStart: Int, n: Int): Boolean =
        otherStart >= 0 && otherStart <= other.length() - n &&
            startsWith(other.slice(otherStart, otherStart + n), start)" =>
            Scala,
            "Whether two parts are equal.", r#""spark".regionMatches(2, "bar", 1, 2)"# => "true";
    "def regionMatches(ignoreCase: Boolean, start: Int, other: String, otherStart: Int, n: Int): Boolean =
        if (!ignoreCase) regionMatches(start, other, otherStart, n)
        else start >= 0 && start <= length() - n && otherStart >= 0 && otherStart <= other.length() - n &&
            slice(start, start + n).equalsIgnoreCase(other.slice(otherStart, otherStart + n))" => Scala,
            "The same, perhaps in any case.", r#""Spark".regionMatches(true, 0, "sP", 0, 2)"# => "true";
    "def endsWith(suffix: String): Boolean" => rust!(|cx, this: &str, suffix: &str| this.ends_with(suffix)),
            "Whether it ends so.", r#""a.csv".endsWith(".csv")"# => "true";
        "def indexOf(part: String, from: Int = 0): Int" =>
            rust!(|cx, this: Text, part: &str, from: i32| this.index_of(part, from)),
            "Where a string first occurs, or -1.", r#""banana".indexOf("an", 2)"# => "3";
        "def indexOf(c: Int, from: Int = 0): Int" =>
            rust!(|cx, this: Text, c: i32, from: i32| this.index_of_code(c, from)),
            "Where a character first occurs, or -1.", r#""banana".indexOf('n')"# => "2";
        "def lastIndexOf(part: String, from: Int = Int.MaxValue): Int" =>
            rust!(|cx, this: Text, part: &str, from: i32| this.last_index_of(part, from)),
            "Where a string last occurs, or -1.", r#""banana".lastIndexOf("an")"# => "3";
        "def lastIndexOf(c: Int, from: Int = Int.MaxValue): Int" =>
            rust!(|cx, this: Text, c: i32, from: i32| this.last_index_of(&of_code_point(c), from)),
            "Where a character last occurs, or -1.", r#""banana".lastIndexOf('n')"# => "4";
        "def replace(target: String, replacement: String): String" =>
            rust!(|cx, this: Text, target: &str, replacement: &str| this.replace(target, replacement)),
            "Replaces every occurrence of a string.", r#""a.b".replace(".", "-")"# => "a-b";
        "def replace(old: Char, replacement: Char): String" =>
            rust!(|cx, this: Text, old: u16, new: u16| this.replace_unit(old, new)),
            "Replaces every occurrence of a character.", r#""a.b".replace('.', '-')"# => "a-b";
        "def replaceAllLiterally(target: String, replacement: String): String = replace(target, replacement)" => Scala,
            "An older name for `replace`.", r#""a.b".replaceAllLiterally(".", "-")"# => "a-b";
        "def matches(regex: String): Boolean" =>
            rust!(|cx, this: &str, pattern: &str| regex::matches(cx, pattern, this, Extent::Whole)?),
            "Whether a regex matches all of it.", r#""a1".matches("[a-z]\\d")"# => "true";
        "def replaceAll(regex: String, replacement: String): String" =>
            rust!(|cx, this: Text, pattern: &Value, replacement: Text| {
                replace(cx, this, pattern, replacement, usize::MAX)?
            }),
            "Replaces every match. `$1` is the first group.", r#""a1b22".replaceAll("(\\d+)", "<$1>")"# => "a<1>b<22>";
        "def replaceFirst(regex: String, replacement: String): String" =>
            rust!(|cx, this: Text, pattern: &Value, replacement: Text| replace(cx, this, pattern, replacement, 1)?),
            "Replaces the first match.", r#""a1b2".replaceFirst("\\d", "")"# => "ab2";
        "def split(regex: String): Array[String]" =>
            rust!(|cx, this: Text, pattern: &str| regex::split(cx, pattern, this, 0)?),
            "The fields between the matches of a regex, without empty ones at the end.",
            r#""a,,b,".split(",")"# => r#"Array(a, "", b)"#;
        "def split(regex: String, limit: Int): Array[String]" =>
            rust!(|cx, this: Text, pattern: &str, limit: i32| regex::split(cx, pattern, this, limit)?),
            "At most `limit` fields. A negative limit keeps all, even empty ones at the end.",
            r#""a=b=c".split("=", 2)"# => "Array(a, b=c)";
        "def split(separator: Char): Array[String]" =>
            rust!(|cx, this: Text, c: u16| strings::split::literally(this, char_of(c).encode_utf8(&mut [0; 4]), 0)?),
            "The fields between the occurrences of a character.", r#""1.2".split('.')"# => "Array(1, 2)";
        r#"def split(separators: Array[Char]): Array[String] =
            split(separators.map(c => "\\x{" + c.toInt.toHexString + "}").mkString("[", "", "]"))"# => Scala,
            "The fields between any of several characters.", r#""a,b;c".split(Array(',', ';'))"# => "Array(a, b, c)";
    },
);

const PARSING: Members = table(
    "String",
    members! {
        "def toInt: Int" => rust!(|cx, this: &Value| parse::whole_or_throw::<i32>(cx, this, 10)?),
            "The number, which may have no space around it.", r#""-42".toInt"# => "-42";
        "def toLong: Long" => rust!(|cx, this: &Value| parse::whole_or_throw::<i64>(cx, this, 10)?),
            "The number.", r#""007".toLong"# => "7";
        "def toShort: Short" => rust!(|cx, this: &Value| parse::narrow_or_throw::<i16>(cx, this, 10)?),
            "The number.", r#""7".toShort"# => "7";
        "def toByte: Byte" => rust!(|cx, this: &Value| parse::narrow_or_throw::<i8>(cx, this, 10)?),
            "The number.", r#""7".toByte"# => "7";
        "def toDouble: Double" => rust!(|cx, this: &Value| parse::fraction_or_throw::<f64>(cx, this)?),
            "The number, which may have space around it.", r#"" 1e3".toDouble"# => "1000.0";
        "def toFloat: Float" => rust!(|cx, this: &Value| parse::fraction_or_throw::<f32>(cx, this)?),
            "The number.", r#"".5".toFloat"# => "0.5";
        "def toBoolean: Boolean" => rust!(|cx, this: &Value| parse::boolean_or_throw(cx, this)?),
            "`true` or `false`, in any case.", r#""True".toBoolean"# => "true";
        "def toIntOption: Option[Int]" => rust!(|cx, this: Text| parse::decimal::<i32>(this)),
            "The number, if it is one.", r#""1x".toIntOption"# => "None";
        "def toLongOption: Option[Long]" => rust!(|cx, this: Text| parse::decimal::<i64>(this)),
            "The number, if it is one.", r#""1".toLongOption"# => "Some(1)";
        "def toShortOption: Option[Short]" => rust!(|cx, this: Text| parse::decimal::<i16>(this)),
            "The number, if it is one.", r#""1".toShortOption"# => "Some(1)";
        "def toByteOption: Option[Byte]" => rust!(|cx, this: Text| parse::decimal::<i8>(this)),
            "The number, if it is one.", r#""200".toByteOption"# => "None";
        "def toDoubleOption: Option[Double]" => rust!(|cx, this: &str| parse::fraction::<f64>(this)),
            "The number, if it is one.", r#""2.5".toDoubleOption"# => "Some(2.5)";
        "def toFloatOption: Option[Float]" => rust!(|cx, this: &str| parse::fraction::<f32>(this)),
            "The number, if it is one.", r#""2.5".toFloatOption"# => "Some(2.5)";
        "def toBooleanOption: Option[Boolean]" => rust!(|cx, this: &str| parse::boolean(this)),
            "The truth value, if it is one.", r#""yes".toBooleanOption"# => "None";
    },
);

const SCALA: Members = table(
    "String",
    members! {
        "def apply(index: Int): Char = charAt(index)" => Scala, "One unit.", r#""abc"(0)"# => "a";
        "def size: Int = length()" => Scala, "The number of units.", r#""abc".size"# => "3";
        "def nonEmpty: Boolean = !isEmpty()" => Scala, "Whether it has any.", r#""abc".nonEmpty"# => "true";
        r#"def head: Char =
            if (isEmpty()) throw new NoSuchElementException("head of empty String") else charAt(0)"# => Scala,
            "The first unit.", r#""abc".head"# => "a";
        r#"def last: Char =
            if (isEmpty()) throw new NoSuchElementException("last of empty String") else charAt(length() - 1)"# =>
            Scala,
            "The last unit.", r#""abc".last"# => "c";
        r#"def tail: String =
            if (isEmpty()) throw new UnsupportedOperationException("tail of empty String") else drop(1)"# => Scala,
            "All but the first.", r#""abc".tail"# => "bc";
        r#"def init: String =
            if (isEmpty()) throw new UnsupportedOperationException("init of empty String") else dropRight(1)"# => Scala,
            "All but the last.", r#""abc".init"# => "ab";
        "def slice(from: Int, until: Int): String" =>
            rust!(|cx, this: Text, from: i32, until: i32| this.slice(from, until)),
            "A part, cut to fit.", r#""spark".slice(3, 9)"# => "rk";
        "def take(n: Int): String = slice(0, n)" => Scala, "The first `n` units.", r#""spark".take(2)"# => "sp";
        "def drop(n: Int): String = slice(n, Int.MaxValue)" => Scala,
            "All but the first `n`.", r#""spark".drop(2)"# => "ark";
        "def takeRight(n: Int): String = drop(length() - n.max(0))" => Scala,
            "The last `n` units.", r#""spark".takeRight(2)"# => "rk";
        "def dropRight(n: Int): String = take(length() - n.max(0))" => Scala,
            "All but the last `n`.", r#""spark".dropRight(2)"# => "spa";
        "def reverse: String" => rust!(|cx, this: Text| this.reversed()),
            "Backwards.", r#""abc".reverse"# => "cba";
        "def *(n: Int): String = repeat(n.max(0))" => Scala, "Several copies.", r#""=" * 3"# => "===";
        "def ++(suffix: String): String = this + suffix" => Scala, "The same as `+`.", r#""a" ++ "b""# => "ab";
        "def concat(suffix: IterableOnce[Char]): String = this ++ suffix" => Scala,
            "The same as `++`.", r#""a".concat(Some('b'))"# => "ab";
        "def ++(suffix: IterableOnce[Char]): String = this + suffix.iterator.mkString" => Scala,
            "With those characters at the end.", r#""a" ++ Some('b')"# => "ab";
        "def :++(suffix: String): String = this + suffix" => Scala, "The same as `+`.", r#""a" :++ "b""# => "ab";
        "def appendedAll(suffix: String): String = this + suffix" => Scala,
            "The same as `+`.", r#""a".appendedAll("b")"# => "ab";
        "def ++:(prefix: String): String = prefix + this" => Scala, "With a text at the start.", r#""a" ++: "b""# => "ab";
        "def prependedAll(prefix: String): String = prefix + this" => Scala,
            "The same as `++:`.", r#""b".prependedAll("a")"# => "ab";
        "def appended(c: Char): String = this + c" => Scala, "The same as `:+`.", r#""a".appended('b')"# => "ab";
        "def prepended(c: Char): String = c +: this" => Scala, "The same as `+:`.", r#""b".prepended('a')"# => "ab";
        "def :+(c: Char): String = this + c" => Scala, "With a character at the end.", r#""a" :+ 'b'"# => "ab";
        r#"def +:(c: Char): String = "" + c + this"# => Scala,
            "With a character at the start.", r#"'a' +: "b""# => "ab";
        "def padTo(len: Int, elem: Char): String = this + elem.toString * (len.max(0) - length())" => Scala,
            "Filled at the end to a length.", r#""a".padTo(3, '.')"# => "a..";
        "def partitionMap(f: Char => Either[Char, Char]): (String, String) =
            { val sides = toList.partitionMap(f); (sides._1.mkString, sides._2.mkString) }" => Scala,
            "The `Left` results of `f`, and the `Right` ones.",
            r#""aB".partitionMap(c => if (c.isUpper) Left(c) else Right(c))"# => "(B,a)";
        "def patch(from: Int, other: IterableOnce[Char], replaced: Int): String =
            take(from) + other.iterator.mkString + drop(from).drop(replaced)" => Scala,
            "With a part replaced.", r#""spark".patch(1, "h", 1)"# => "shark";
        "def updated(index: Int, elem: Char): String =
            { val b = new StringBuilder(this); b(index) = elem; b.toString }" => Scala,
            "With one unit replaced.", r#""spark".updated(1, 'h')"# => "shark";
        "def map(f: Char => Char): String = {
            val n = length(); val chars = new Array[Char](n); var i = 0
            while (i < n) { chars(i) = f(charAt(i)); i += 1 }
            new String(chars)
        }" => Scala,
            "Transforms each character.", r#""ab".map(_.toUpper)"# => "AB";
        "def map[B](f: Char => B): IndexedSeq[B]" => rust!(|cx, this: &str, f: &Value| {
        array_seq(units(this).map(|unit| f.apply(cx, [&unit.into()])).collect::<Result<_>>()?)
    }), "Transforms each character to something else.", r#""ab".map(_.toInt)"# => "ArraySeq(97, 98)";
    "def flatMap(f: Char => String): String" => rust!(|cx, this: &str, f: &Value| mapped(cx, this, f)?),
            "Replaces each character with a string.", r#""ab".flatMap(c => s"$c$c")"# => "aabb";
        "def collect(pf: PartialFunction[Char, Char]): String = wrapped.collect(pf).mkString" => Scala,
            "Transforms the characters that a case matches.",
            r#""a1".collect { case c if c.isLetter => c.toUpper }"# => "A";
        "def foreach[U](f: Char => U): Unit =
            { val n = length(); var i = 0; while (i < n) { f(charAt(i)); i += 1 } }" => Scala,
            "Runs a function on each character.", r#""ab".foreach(print)"# => "ab()";
        "def count(p: Char => Boolean): Int = { var n = 0; foreach(c => if (p(c)) n += 1); n }" => Scala,
            "How many characters pass.", r#""a1b".count(_.isLetter)"# => "2";
        "private def passing(p: Char => Boolean): Int =
            { val n = length(); var i = 0; while (i < n && p(charAt(i))) i += 1; i }" => Scala;
        "def forall(p: Char => Boolean): Boolean = passing(p) == length()" => Scala,
            "Whether all characters pass.", r#""12".forall(_.isDigit)"# => "true";
        "def filter(p: Char => Boolean): String = {
            val chars = new Array[Char](length()); var n = 0
            foreach(c => if (p(c)) { chars(n) = c; n += 1 })
            if (n == chars.length) this else String.ofFirst(chars, n)
        }" => Scala, "The characters that pass.", r#""a1b".filter(_.isLetter)"# => "ab";
        "def filterNot(p: Char => Boolean): String = filter(c => !p(c))" => Scala,
            "The characters that fail.", r#""a1b".filterNot(_.isLetter)"# => "1";
        "def indexWhere(p: Char => Boolean, from: Int = 0): Int = {
            val n = length(); var i = from
            while (i < n && !p(charAt(i))) i += 1
            if (i < n) i else -1
        }" => Scala, "The position of the first character that passes, or -1.", r#""a1".indexWhere(_.isDigit)"# => "1";
        "def takeWhile(p: Char => Boolean): String = take(passing(p))" => Scala,
            "The start that passes.", r#""ab1c".takeWhile(_.isLetter)"# => "ab";
        "def dropWhile(p: Char => Boolean): String = drop(passing(p))" => Scala,
            "All but the start that passes.", r#""ab1c".dropWhile(_.isLetter)"# => "1c";
        "def span(p: Char => Boolean): (String, String) = splitAt(passing(p))" => Scala,
            "Both.", r#""ab1c".span(_.isLetter)"# => "(ab,1c)";
        "def splitAt(n: Int): (String, String) = (take(n), drop(n))" => Scala,
            "The first `n` units, and the rest.", r#""spark".splitAt(2)"# => "(sp,ark)";
        "def sorted(implicit ord: Ordering[Char]): String" =>
            rust!(|cx, this: Text, ord: &Value| sorted(cx, this, ord)?),
            "The characters in order.", r#""pear".sorted"# => "aepr";
        "def exists(p: Char => Boolean): Boolean = !forall(c => !p(c))" => Scala,
            "Whether any character passes.", r#""ab".exists(_.isDigit)"# => "false";
        "def capitalize: String" =>
            rust!(|cx, this: &Value| match this.as_str().and_then(|text| Some((text, units(text).next()?))) {
                Some((text, first)) if this.is_ascii() => {
                    strings::ascii(text.len(), |bytes| {
                        bytes.copy_from_slice(text.as_bytes());
                        bytes[0] = (first as u8).to_ascii_uppercase();
                    })
                }
                Some((text, first)) => {
                    text::from_units([chars::to_upper(first)].into_iter().chain(units(text).skip(1))).into()
                }
                None => this.clone(),
            }),
            "With a capital at the start.", r#""pear".capitalize"# => "Pear";
        "def stripPrefix(prefix: String): String" =>
            rust!(|cx, this: Text, prefix: &str| this.shortened(this.text.strip_prefix(prefix).unwrap_or(this.text))),
            "Without this start, if it has it.", r#""@tag".stripPrefix("@")"# => "tag";
        "def stripSuffix(suffix: String): String" =>
            rust!(|cx, this: Text, suffix: &str| this.shortened(this.text.strip_suffix(suffix).unwrap_or(this.text))),
            "Without this end, if it has it.", r#""a.csv".stripSuffix(".csv")"# => "a";
        "def stripLineEnd: String" => rust!(|cx, this: &str| strings::strip_line_end(this)),
            "Without one line ending.", r#""a\n".stripLineEnd"# => "a";
        "def stripMargin: String = stripMargin('|')" => Scala,
            "Each line from after its `|`.", r#""  |a".stripMargin"# => "a";
        "def stripMargin(marginChar: Char): String" =>
            rust!(|cx, this: &str, margin: u16| strings::strip_margin(this, char_of(margin))),
            "The same, with another mark.", r#""  >a".stripMargin('>')"# => "a";
        "private def endedLines: Array[String]" =>
            rust!(|cx, this: &str| Value::array(strings::lines(this).map(Value::from).collect()));
        "def linesWithSeparators: Iterator[String] = endedLines.iterator" => Scala,
            "The lines with their endings.", r#""a\nb".linesWithSeparators.map(_.length).toList"# => "List(2, 1)";
        "def linesIterator: Iterator[String] = linesWithSeparators.map(_.stripLineEnd)" => Scala,
            "The lines.", r#""a\nb\n".linesIterator.toList"# => "List(a, b)";
        "def compare(that: String): Int = compareTo(that)" => Scala,
            "The same as `compareTo`.", r#""b".compare("a")"# => "1";
        "def <(that: String): Boolean" => rust!(|cx, this: &str, that: &str| text::compare(this, that).is_lt()),
            "Whether it sorts first. Capitals come before small letters.", r#""Zoo" < "apple""# => "true";
        "def >(that: String): Boolean = that < this" => Scala, "Whether it sorts last.", r#""b" > "a""# => "true";
        "def <=(that: String): Boolean = !(that < this)" => Scala,
            "Whether it does not sort last.", r#""a" <= "a""# => "true";
        "def >=(that: String): Boolean = !(this < that)" => Scala,
            "Whether it does not sort first.", r#""a" >= "b""# => "false";
        "def format(args: Any*): String" => rust!(|cx, this: &str, args: &Value| {
            let args = args.to_vec(cx)?;
            format::format(cx, this, &args)?
        }),
            "Fills in `%` specifiers as Java does, except `%t` and `%a`.",
            r#""%-4s|%,.1f".format("a", 1234.56)"# => "a   |1,234.6";
        "def formatLocal(locale: Locale, args: Any*): String = format(args: _*)" => Scala,
            "The same, with a locale.", r#""%.1f".formatLocal(java.util.Locale.US, 2.0)"# => "2.0";
        "def union(that: String): Seq[Char] = (this + that).toSeq" => Scala,
            "The characters of both.", r#""ab".union("c")"# => "abc";
        "def formatted(args: Any*): String = format(args: _*)" => Scala,
            "The same as `format`.", r#""%s!".formatted("a")"# => "a!";
    },
);

const FORMATTING: Members = table(
    "object Predef",
    members! {
        "private def formatted(specifier: String, value: Any): String" =>
            rust!(|cx, specifier: &str, value: Value| format::interpolate(cx, specifier, &[value])?);
        "def printf(template: String, args: Any*): Unit = print(template.format(args: _*))" => Scala,
            "Prints with `%` specifiers filled in.", r#"printf("%.1f%n", 0.25)"# => "0.3\n()";
    },
);

pub fn byte_array(bytes: &[u8]) -> Value {
    Value::packed_array(bytes.iter().map(|byte| byte.cast_signed()))
}

pub fn bytes_of(cx: &Context, array: Array) -> Result<Vec<u8>> {
    array.iter().map(|element| element.get(cx).map(i8::cast_unsigned)).collect()
}

fn replace(cx: &mut Context, text: Text, pattern: &Value, replacement: Text, limit: usize) -> Result<Value> {
    regex::replace(cx, &Regex::new(cx, pattern, Vec::new())?, text, replacement.value, limit)
}

fn sorted(cx: &mut Context, text: Text, ordering: &Value) -> Result<Value> {
    if order::direction(ordering) == Some(Direction::Ascending) {
        return Ok(text.sorted());
    }
    let mut chars = text.value.to_vec(cx)?;
    sort(cx, &mut chars, ordering)?;
    rebuild(cx, text.value, chars)
}

fn mapped(cx: &mut Context, text: &str, function: &Value) -> Result<String> {
    let mut out = String::with_capacity(text.len());
    units(text).try_for_each(|unit| function.apply(cx, [&unit.into()])?.show(cx, &mut out))?;
    Ok(out)
}
