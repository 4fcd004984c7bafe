//! What every value has, and what is in scope everywhere.

use super::class_tags::{CLASS_TAG, ClassTag};
use super::table;
use crate::ir::Op;
use crate::library::Body::{self, Scala, Virtual};
use crate::library::{Members, Runtime, Topic, Type};
use crate::runtime::collections::{SeqKind, Sequence};
use crate::runtime::exception::{INDEX, class_cast};
use crate::runtime::{Context, Result, Shipping, Stream, Value};
use crate::{members, rust};

pub static TOPIC: Topic = Topic {
    title: "Basics",
    types: &[
        Type::new("java.lang", "type Object = AnyRef", "Java's name for `AnyRef`.", Runtime::Erased),
        Type::new(
            "java.io",
            "trait Serializable",
            "Lets a task capture a class's instances.",
            Runtime::Test(is_serializable),
        )
        .predefined(),
        Type::new(
            "scala",
            "trait Product",
            "A tuple, or an instance of a case class.",
            Runtime::Test(|value| product(value).is_some()),
        ),
        Type::new("java.lang", "trait AutoCloseable", "Something to close after use.", Runtime::Test(is_closeable)),
        Type::new("java.io", "trait Closeable extends AutoCloseable", "The same.", Runtime::Test(is_closeable)),
        Type::new("scala", "trait App", "Makes the body of an object a program.", Runtime::Erased),
        Type::new(
            "scala.reflect",
            "trait ClassTag[T]",
            "Lets generic code make arrays.",
            Runtime::Test(crate::library::is::<ClassTag>),
        ),
    ],
    members: &[ANY, ANY_REF, ARROW, PREDEF, APP, CLOSEABLE, PRODUCT, PAIR, TRIPLE, REFLECT, CLASS_TAG],
};

const ANY: Members = Members {
    of: "Any",
    list: members! {
        "def toString(): String" => Virtual, "The text that `println` shows.", "(1, 2.0).toString" => "(1,2.0)";
        "def hashCode(): Int" => Virtual, "The JVM's hash, which decides a key's partition.", r#""a".hashCode"# => "97";
        "def equals(that: Any): Boolean" => Virtual,
            "Like `==`, but numbers of different types differ.", "1.equals(1L)" => "false";
        "def ## : Int" => rust!(|cx, this: &Value| this.hash(cx)?),
            "A hash that agrees with `==`, and is 0 for null.", "1.0.##" => "1";
    },
    lacking: "wait notify notifyAll clone finalize",
};

const ANY_REF: Members = table(
    "AnyRef",
    members! {
        "def eq(that: AnyRef): Boolean" => Body::Op(|| Op::Same),
            "Whether both are the same object.", "Array(1) eq Array(1)" => "false";
        "def ne(that: AnyRef): Boolean = !(this eq that)" => Scala,
            "Whether they are different objects.", "Array(1) ne Array(1)" => "true";
        "def synchronized[B](body: => B): B = if (this == null) throw new NullPointerException else body" => Scala,
            "Runs the body. Tasks work on copies, so none waits for another.",
            r#""lock".synchronized { 1 + 1 }"# => "2";
    },
);

const ARROW: Members = table(
    "A",
    members! {
        "def ->[B](value: B): (A, B) = (this, value)" => Scala, "A pair.", "1 -> 2" => "(1,2)";
        "def →[B](value: B): (A, B) = (this, value)" => Scala, "A pair.", "1 → 2" => "(1,2)";
        "def ensuring(condition: A => Boolean): A = { assert(condition(this)); this }" => Scala,
            "This value, once it has passed an assertion.", "3.ensuring(_ > 0)" => "3";
        "def ensuring(condition: A => Boolean, message: => Any): A =
            { assert(condition(this), message); this }" => Scala,
            "The same, with a message.", r#"3.ensuring(_ > 0, "negative")"# => "3";
        "def ensuring(condition: Boolean): A = { assert(condition); this }" => Scala,
            "The same, for a plain condition.", "3.ensuring(true)" => "3";
        "def ensuring(condition: Boolean, message: => Any): A = { assert(condition, message); this }" => Scala,
            "The same, with a message.", r#"3.ensuring(true, "false")"# => "3";
        "def formatted(template: String): String = template.format(this)" => Scala,
            "Fills in one `%` specifier.", r#"2.5.formatted("%.2f")"# => "2.50";
    },
);

const PREDEF: Members = Members {
    of: "object Predef",
    list: members! {
        "def println(x: Any): Unit" => rust!(|cx, x: &Value| print(cx, Stream::Out, x, "\n")?),
            "Prints a line.", "println(1, 2); 3" => "(1,2)\n3";
        "def println(): Unit" => rust!(|cx| cx.print(Stream::Out, "\n")?),
            "Ends the line.", "print(1); println(); 2" => "1\n2";
        "def print(x: Any): Unit" => rust!(|cx, x: &Value| print(cx, Stream::Out, x, "")?),
            "Prints without ending the line.", "print(1); 2" => "12";
        r#"def require(condition: Boolean): Unit =
            if (!condition) throw new IllegalArgumentException("requirement failed")"# => Scala,
            "Throws `IllegalArgumentException` unless the condition holds.", "require(1 < 2)" => "()";
        r#"def require(condition: Boolean, message: => Any): Unit =
            if (!condition) throw new IllegalArgumentException("requirement failed: " + message)"# => Scala,
            "The same, with a message.",
            r#"util.Try(require(false, "no")).failed.get.getMessage"# => "requirement failed: no";
        r#"def assert(condition: Boolean): Unit =
            if (!condition) throw new AssertionError("assertion failed")"# => Scala,
            "Throws `AssertionError` unless the condition holds.", "assert(1 < 2)" => "()";
        r#"def assert(condition: Boolean, message: => Any): Unit =
            if (!condition) throw new AssertionError("assertion failed: " + message)"# => Scala,
            "The same, with a message.",
            r#"util.Try(assert(false, "no")).failed.get.getMessage"# => "assertion failed: no";
        r#"def assume(condition: Boolean): Unit =
            if (!condition) throw new AssertionError("assumption failed")"# => Scala,
            "Like `assert`.", "assume(1 < 2)" => "()";
        r#"def assume(condition: Boolean, message: => Any): Unit =
            if (!condition) throw new AssertionError("assumption failed: " + message)"# => Scala,
            "The same, with a message.", r#"assume(1 < 2, "no")"# => "()";
        r#"def ??? : Nothing = throw new NotImplementedError()"# => Scala,
            "Stands for code that is not written yet.", "util.Try(???).isFailure" => "true";
        "def identity[A](x: A): A = x" => Scala, "Its argument.", "List(1, 2).map(identity)" => "List(1, 2)";
        "def locally[A](x: A): A = x" => Scala, "Marks a block as a statement.", "locally { val n = 2; n * n }" => "4";
        "def implicitly[A](implicit value: A): A = value" => Scala,
            "The implicit value of a type.", "implicitly[Ordering[Int]].max(1, 2)" => "2";
    },
    lacking: "valueOf",
};

const APP: Members = table(
    "App",
    members! {
        "def main(args: Array[String]): Unit" => Virtual,
            "Runs the object's body.", "object A extends App { print(1) }; A.main(Array())" => "1()";
        "def args: Array[String]" => Virtual,
            "The arguments of `main`.", r#"object A extends App { print(args(0)) }; A.main(Array("a"))"# => "a()";
    },
);

const CLOSEABLE: Members = table(
    "AutoCloseable",
    members! {
        "def close(): Unit" => Virtual,
            "Gives up what it holds.",
            "class C extends AutoCloseable { def close() = print(1) }; new C().close()" => "1()";
    },
);

const REFLECT: Members = table(
    "object scala.reflect",
    members! {
        "def classTag[T](implicit ctag: ClassTag[T]): ClassTag[T] = ctag" => Scala,
            "The evidence for a type, to pass by hand.",
            "sc.range(0, 3).sortBy(n => n)(Ordering.Long.reverse, scala.reflect.classTag[Long]).first()" => "2";
    },
);

const PRODUCT: Members = table(
    "Product",
    members! {
        "def productArity: Int" => rust!(|cx, this: &Value| fields(cx, this)?.len() as i32),
            "The number of fields.", "(1, 2, 3).productArity" => "3";
        "def productElement(n: Int): Any" => rust!(|cx, this: &Value, n: i32| field(cx, this, n)?.1),
            "A field, counting from 0.", "(7, 8).productElement(1)" => "8";
        "def productElementName(n: Int): String" => rust!(|cx, this: &Value, n: i32| field(cx, this, n)?.0),
            "A field's name.", "(7, 8).productElementName(1)" => "_2";
        "def productIterator: Iterator[Any] = (0 until productArity).iterator.map(n => productElement(n))" => Scala,
            "The fields.", "(7, 8).productIterator.toList" => "List(7, 8)";
        "def productElementNames: Iterator[String] =
            (0 until productArity).iterator.map(n => productElementName(n))" => Scala,
            "The names of the fields.", "(7, 8).productElementNames.toList" => "List(_1, _2)";
        "def productPrefix: String" => rust!(|cx, this: &Value| product(this).map_or("", |(name, _)| name)),
            "The name of the class.", "(7, 8).productPrefix" => "Tuple2";
    },
)
.lacking("canEqual");

const PAIR: Members = table(
    "(A, B)",
    members! {
        "def swap: (B, A) = (this._2, this._1)" => Scala, "The pair the other way round.", "(1, 'a').swap" => "(a,1)";
    "def copy(_1: A = this._1, _2: B = this._2): (A, B) = (_1, _2)" => Scala,
        "With an element replaced.", "(1, 2).copy(_2 = 5)" => "(1,5)";
    },
)
.lacking("zipped invert");

const TRIPLE: Members = table(
    "(A, B, C)",
    members! {
        "def copy(_1: A = this._1, _2: B = this._2, _3: C = this._3): (A, B, C) = (_1, _2, _3)" => Scala,
            "With an element replaced.", "(1, 2, 3).copy(_2 = 5)" => "(1,5,3)";
    },
)
.lacking("zipped invert");

pub(super) fn print(cx: &mut Context, stream: Stream, value: &Value, end: &str) -> Result<()> {
    let site = cx.site();
    let text = value.to_text(cx)? + end;
    cx.print_at(site, stream, &text)
}

fn is_closeable(value: &Value) -> bool {
    value.as_instance().is_some_and(|own| ["AutoCloseable", "Closeable"].iter().any(|name| own.class().has_trait(name)))
}

fn is_serializable(value: &Value) -> bool {
    let is_refused = |shipping| shipping == Shipping::Refused;
    match (value.as_instance(), value.as_dyn()) {
        (Some(instance), _) => !is_refused(instance.class().shipping),
        (_, Some(native)) => !is_refused(native.shipping()),
        _ => !value.is_null(),
    }
}

type Fields = Vec<(&'static str, Value)>;

/// The name and the fields of an instance of a case class.
fn product(value: &Value) -> Option<(&'static str, Fields)> {
    if let Some(content) = value.some_value() {
        return Some(("Some", vec![("value", content)]));
    }
    if let Some(list) = value.as_native::<Sequence>().filter(|sequence| sequence.kind == SeqKind::List) {
        let Some(head) = list.get(0) else { return Some(("Nil", Vec::new())) };
        return Some(("::", vec![("head", head.clone()), ("next", list.slice(value, 1, list.len()))]));
    }
    let Some(instance) = value.as_instance() else { return value.is_none().then(|| ("None", Vec::new())) };
    let (case, range) = instance.class().case_fields()?;
    Some((case.simple_name(), range.map(|index| (case.fields()[index].name, instance.get(index))).collect()))
}

fn fields(cx: &Context, value: &Value) -> Result<Fields> {
    Ok(product(value).ok_or_else(|| class_cast(cx, value, "scala.Product"))?.1)
}

fn field(cx: &Context, value: &Value, index: i32) -> Result<(&'static str, Value)> {
    let all = fields(cx, value)?;
    all.get(index as usize).cloned().ok_or_else(|| match value.as_tuple() {
        Some(_) => INDEX.throw(cx, format!("{index} is out of bounds (min 0, max {})", all.len() - 1)),
        None => INDEX.throw(cx, index.to_string()),
    })
}
