//! `StringBuilder`, Scala's and Java's, and `StringBuffer`.

use super::table;
use crate::library::Body::{self, Scala};
use crate::library::Runtime::Test;
use crate::library::{Member, Members, Topic, Type};
use crate::runtime::strings::builder::Builder;
use crate::runtime::{Native, Value};
use crate::{edit, members, rust};

pub static TOPIC: Topic = Topic {
    title: "String builders",
    types: &[
        Type::new(
            "java.lang",
            "sealed trait AbstractStringBuilder extends Serializable",
            "What the three builders share.",
            Test(|value| value.as_native::<Builder>().is_some()),
        ),
        Type::new(
            "scala.collection.mutable",
            "final class StringBuilder extends mutable.IndexedSeq[Char] with AbstractStringBuilder",
            "Text that grows in place.",
            Test(|value| is(value, Builder::SCALA)),
        )
        .predefined(),
        Type::new(
            "java.lang",
            "final class StringBuilder extends AbstractStringBuilder",
            "Java's.",
            Test(|value| is(value, JAVA)),
        ),
        Type::new(
            "java.lang",
            "final class StringBuffer extends AbstractStringBuilder",
            "Java's older one.",
            Test(|value| is(value, BUFFER)),
        ),
    ],
    members: &[
        SHARED,
        table(
            "object mutable.StringBuilder",
            members! {
                "def newBuilder: StringBuilder = new StringBuilder()" => Scala,
                    "An empty one.", "StringBuilder.newBuilder.length" => "0";
            },
        ),
        table("mutable.StringBuilder", constructors!(Builder::SCALA, "StringBuilder")),
        SCALA,
        table(
            "IterableOnce[A]",
            members! {
                r#"def addString(b: StringBuilder, sep: String = ""): StringBuilder =
                    b.append(mkString(sep))"# => Scala,
                    "Appends the elements to a builder.", r#"List(1, 2).addString(new StringBuilder, "+")"# => "1+2";
                "def addString(b: StringBuilder, start: String, sep: String, end: String): StringBuilder =
                    b.append(mkString(start, sep, end))" => Scala,
                    "The same, between two ends.",
                    r#"List(1, 2).addString(new StringBuilder, "[", "+", "]")"# => "[1+2]";
            },
        ),
        table("java.lang.StringBuilder", constructors!(JAVA, "java.lang.StringBuilder")),
        table("java.lang.StringBuilder", JAVA_ONLY),
        table("StringBuffer", constructors!(BUFFER, "StringBuffer")),
        table("StringBuffer", JAVA_ONLY),
    ],
};

const JAVA: &str = "java.lang.StringBuilder";
const BUFFER: &str = "java.lang.StringBuffer";

fn is(value: &Value, class_name: &str) -> bool {
    value.as_native::<Builder>().is_some_and(|builder| builder.class_name() == class_name)
}

macro_rules! constructors {
    ($class:expr, $name:literal) => {
        members! {
            "def this(text: String = \"\")" => rust!(|cx, text: &str| Builder::new($class, text)),
                "One that starts with a text.", concat!("new ", $name, "(\"a\")") => "a";
            "def this(capacity: Int)" => rust!(|cx| Builder::new($class, "")),
                "An empty one.", concat!("new ", $name, "(16).length") => "0";
        }
    };
}
use constructors;

const SHARED: Members = Members {
    of: "AbstractStringBuilder",
    list: members! {
        "def toString(): String" => rust!(|cx, this: &Builder| this.to_value()),
            "The text.", r#"new StringBuilder("a").toString"# => "a";
        "def length(): Int" => rust!(|cx, this: &Builder| this.lock().len() as i32),
            "The number of units.", r#"new StringBuilder("ab").length"# => "2";
        "def isEmpty(): Boolean = length() == 0" => Scala,
            "Whether it has none.", "new StringBuilder().isEmpty" => "true";
        // Scala has an overload for each number, so `if (c) 1 else 2.0` widens. It would not where `Any` is expected.
        "def append[T](x: T): this.type" => edit!(|cx, this: &Builder, x: &Value| this.append(cx, x)?),
            "Adds a value's text at the end.", r#"new StringBuilder("a").append(1).append('b')"# => "a1b";
        "def insert[T](offset: Int, x: T): this.type" =>
            edit!(|cx, this: &Builder, offset: i32, x: &Value| x.to_text(cx).and_then(|x| this.insert(cx, offset, &x))?),
            "Adds a value's text before an index.", r#"new StringBuilder("ac").insert(1, "b")"# => "abc";
        "def replace(start: Int, end: Int, text: String): this.type" =>
            edit!(|cx, this: &Builder, start: i32, end: i32, text: &str| this.replace(cx, start, end, text)?),
            "Replaces a part.", r#"new StringBuilder("abc").replace(0, 2, "x")"# => "xc";
        "def delete(start: Int, end: Int): this.type" =>
            edit!(|cx, this: &Builder, start: i32, end: i32| this.replace(cx, start, end, "")?),
            "Removes a part.", r#"new StringBuilder("abc").delete(0, 2)"# => "c";
        "def deleteCharAt(index: Int): this.type" =>
            edit!(|cx, this: &Builder, index: i32| this.at(cx, index, Vec::remove)?),
            "Removes one unit.", r#"new StringBuilder("abc").deleteCharAt(1)"# => "ac";
        "def charAt(index: Int): Char" =>
            rust!(|cx, this: &Builder, index: i32| this.at(cx, index, |all, at| all[at])?),
            "One unit.", r#"new StringBuilder("abc").charAt(1)"# => "b";
        "def setLength(length: Int): Unit" => rust!(|cx, this: &Builder, length: i32| this.set_length(cx, length)?),
            "Cuts it, or fills it with zeros.", r#"val b = new StringBuilder("ab"); b.setLength(1); b"# => "a";
        "def substring(start: Int, end: Int): String" =>
            rust!(|cx, this: &Builder, start: i32, end: i32| this.substring(cx, start, end)?),
            "A part.", r#"new StringBuilder("abc").substring(1, 2)"# => "b";
        "def substring(start: Int): String = substring(start, length())" => Scala,
            "The part from here on.", r#"new StringBuilder("abc").substring(1)"# => "bc";
        "def indexOf(part: String, from: Int = 0): Int = toString().indexOf(part, from)" => Scala,
            "Where a string first occurs, or -1.", r#"new StringBuilder("aba").indexOf("a")"# => "0";
        "def lastIndexOf(part: String, from: Int = Int.MaxValue): Int = toString().lastIndexOf(part, from)" => Scala,
            "Where a string last occurs, or -1.", r#"new StringBuilder("aba").lastIndexOf("a")"# => "2";
    },
    lacking: "capacity ensureCapacity trimToSize appendCodePoint codePointAt getChars subSequence chars",
};

const SET_CHAR: Body = rust!(|cx, this: &Builder, index: i32, c: u16| this.at(cx, index, |all, at| all[at] = c)?);

static JAVA_ONLY: &[Member] = members! {
    "def append(chars: Array[Char]): this.type = append(new String(chars))" => Scala,
        "Adds characters at the end.", "new StringBuffer().append(Array('a', 'b'))" => "ab";
    "def append(chars: Array[Char], offset: Int, len: Int): this.type = append(new String(chars, offset, len))" => Scala,
        "Adds some of the characters.", "new StringBuffer().append(Array('a', 'b', 'c'), 1, 1)" => "b";
    "def append(text: CharSequence, start: Int, end: Int): this.type = append(text.toString.substring(start, end))" => Scala,
        "Adds a part of a text.", r#"new StringBuffer().append("abc", 1, 2)"# => "b";
    "def insert(offset: Int, chars: Array[Char]): this.type = insert(offset, new String(chars))" => Scala,
        "Adds characters before an index.", r#"new StringBuffer("b").insert(0, Array('a'))"# => "ab";
    "def insert(offset: Int, text: CharSequence, start: Int, end: Int): this.type =
        insert(offset, text.toString.substring(start, end))" => Scala,
        "Adds part of a text before an index.", r#"new StringBuffer("x").insert(0, "abc", 1, 2)"# => "bx";
    "def setCharAt(index: Int, c: Char): Unit" => SET_CHAR,
        "Replaces one unit.", r#"val b = new StringBuffer("ab"); b.setCharAt(0, 'x'); b"# => "xb";
    "def reverse(): this.type" => edit!(|cx, this: &Builder| this.reverse()),
        "Turns it backwards in place.", r#"new StringBuffer("ab").reverse()"# => "ba";
};

const SCALA: Members = Members {
    of: "mutable.StringBuilder",
    list: members! {
        "def result(): String = toString()" => Scala, "The text.", r#"new StringBuilder("a").result()"# => "a";
        "def apply(index: Int): Char = charAt(index)" => Scala,
            "One unit.", r#"new StringBuilder("ab").apply(1)"# => "b";
        "def setCharAt(index: Int, c: Char): StringBuilder = { update(index, c); this }" => Scala,
            "Replaces one unit.", r#"new StringBuilder("ab").setCharAt(0, 'x')"# => "xb";
        "def update(index: Int, c: Char): Unit" => SET_CHAR,
            "Replaces one unit.", r#"val b = new StringBuilder("ab"); b(0) = 'x'; b"# => "xb";
        "def size: Int = length()" => Scala, "The number of units.", r#"new StringBuilder("ab").size"# => "2";
        "def isEmpty: Boolean = length() == 0" => Scala,
            "Whether it has none.", "new StringBuilder().isEmpty" => "true";
        "def nonEmpty: Boolean = length() > 0" => Scala,
            "Whether it has any.", "new StringBuilder().nonEmpty" => "false";
        r#"def last: Char =
            if (isEmpty) throw new NoSuchElementException("last of empty IndexedSeq") else charAt(length() - 1)"# => Scala,
            "The last unit.", r#"new StringBuilder("ab").last"# => "b";
        "def +=(c: Char): this.type = append(c)" => Scala, "Adds a character.", "new StringBuilder() += 'a'" => "a";
        "def addOne(c: Char): this.type = append(c)" => Scala,
            "The same as `+=`.", "new StringBuilder().addOne('a')" => "a";
        "def ++=(text: String): this.type = append(text)" => Scala,
            "Adds a string.", r#"new StringBuilder() ++= "ab""# => "ab";
        "def ++=(chars: IterableOnce[Char]): this.type = addAll(chars)" => Scala,
            "Adds characters.", "new StringBuilder() ++= List('a', 'b')" => "ab";
        "def addAll(chars: IterableOnce[Char]): this.type = append(chars.iterator.mkString)" => Scala,
            "The same as `++=`.", r#"new StringBuilder().addAll("ab")"# => "ab";
        "def appendAll(chars: IterableOnce[Char]): StringBuilder = addAll(chars)" => Scala,
            "The same as `++=`.", r#"new StringBuilder().appendAll("ab")"# => "ab";
        "def clone(): StringBuilder = new StringBuilder(toString())" => Scala,
            "Another with the same text.", r#"new StringBuilder("a").clone()"# => "a";
        "def clear(): Unit = setLength(0)" => Scala,
            "Empties it.", r#"val b = new StringBuilder("a"); b.clear(); b.length"# => "0";
    },
    lacking: "toCharArray insertAll reverseInPlace reverseContents underlying mapResult",
};
