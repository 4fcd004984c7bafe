//! `Option`. The checker lends it the other members of `Iterable` through `asIterable`.

use super::table;
use crate::ir::Op;
use crate::library::Body::{self, Scala};
use crate::library::{Members, Runtime, Topic, Type};
use crate::runtime::Value;
use crate::runtime::collections::{SeqKind, list};
use crate::{members, rust};

pub static TOPIC: Topic = Topic {
    title: "Option",
    types: &[
        Type::new(
            "scala",
            "sealed abstract class Option[+A] extends IterableOnce[A] with Product with Serializable",
            "A value that may be missing.",
            Runtime::Test(|value| value.is_some() || value.is_none()),
        )
        .rebuilds_as("Iterable"),
        Type::new(
            "scala",
            "final class Some[+A] extends Option[A]",
            "A value that is there.",
            Runtime::Test(Value::is_some),
        )
        .rebuilds_as("Iterable"),
        Type::new(
            "scala",
            "final class None$ extends Option[Nothing]",
            "The type of `None`.",
            Runtime::Test(Value::is_none),
        )
        .rebuilds_as("Iterable"),
    ],
    members: &[NONE, SOME_OBJECT, SOME, OPTION_OBJECT, OPTION, NESTED, PAIRED, TRIPLED],
};

const NONE: Members = table(
    "object scala",
    members! {
        "def None: None$" => Body::Constant(|| Value::NONE), "The missing value.", "None.isEmpty" => "true";
    },
);

const SOME_OBJECT: Members = table(
    "object Some",
    members! {
        "def apply[A](value: A): Some[A]" => Body::Op(|| Op::Some), "A value that is there.", "Some(1)" => "Some(1)";
        "def unapply[A](option: Option[A]): Option[A] = option" => Scala,
            "Matches a value that is there.", "Option(1) match { case Some(n) => n; case None => 0 }" => "1";
    },
);

const SOME: Members = table(
    "Some[A]",
    members! {
        "def value: A = get" => Scala, "The content.", "Some(1).value" => "1";
    },
);

const OPTION_OBJECT: Members = table(
    "object Option",
    members! {
        "def apply[A](x: A): Option[A] = if (x == null) None else Some(x)" => Scala,
            "`None` for null, and otherwise `Some`.", "Option(null)" => "None";
        "def empty[A]: Option[A] = None" => Scala, "`None` of a given type.", "Option.empty[Int]" => "None";
        "def when[A](cond: Boolean)(a: => A): Option[A] = if (cond) Some(a) else None" => Scala,
            "The value if the condition holds.", "Option.when(1 < 2)(3)" => "Some(3)";
        "def unless[A](cond: Boolean)(a: => A): Option[A] = if (cond) None else Some(a)" => Scala,
            "The value unless the condition holds.", "Option.unless(1 < 2)(3)" => "None";
    },
)
.lacking("option2Iterable");

const OPTION: Members = table(
    "Option[A]",
    members! {
        "private def content: A" => Body::Op(|| Op::SomeValue);
        "private def asIterable: Iterable[A]" =>
            rust!(|cx, this: &Value| this.some_value().map_or_else(|| list(Vec::new()), |only| SeqKind::Values.of(vec![only])));
        "def toIterable: Iterable[A] = asIterable" => Scala,
            "The value, if any, as a collection.", "Some(1).toIterable" => "Iterable(1)";
        "def take(n: Int): Iterable[A] = if (n > 0) asIterable else Nil" => Scala,
            "The same, unless `n` is 0.", "Some(1).take(0)" => "List()";
        "def knownSize: Int = if (isDefined) 1 else 0" => Scala, "1 or 0.", "Some(5).knownSize" => "1";
        "def isDefined: Boolean" => Body::Op(|| Op::IsDefined), "Whether there is a value.", "Some(1).isDefined" => "true";
        "def nonEmpty: Boolean" => Body::Op(|| Op::IsDefined), "Whether there is a value.", "Some(1).nonEmpty" => "true";
        "def isEmpty: Boolean = !isDefined" => Scala, "Whether it is `None`.", "Some(1).isEmpty" => "false";
        r#"def get: A = if (isDefined) content else throw new NoSuchElementException("None.get")"# => Scala,
            "The value, which must be there.", "Some(1).get" => "1";
        "def getOrElse[B >: A](default: => B): B = if (isDefined) content else default" => Scala,
            "The value, or a default.", "None.getOrElse(0)" => "0";
        "def orElse[B >: A](alternative: => Option[B]): Option[B] = if (isDefined) this else alternative" => Scala,
            "This option, or another if it is empty.", "None.orElse(Some(2))" => "Some(2)";
        "def orNull[A1 >: A]: A1 = if (isDefined) content else null.asInstanceOf[A1]" => Scala,
            "The value, or null.", "Option.empty[String].orNull" => "null";
        "def map[B](f: A => B): Option[B] = if (isDefined) Some(f(content)) else None" => Scala,
            "Transforms the value.", "Some(1).map(_ + 1)" => "Some(2)";
        "def flatMap[B](f: A => Option[B]): Option[B] = if (isDefined) f(content) else None" => Scala,
            "Transforms the value to another option.", r#"Some("x").flatMap(_.toIntOption)"# => "None";
        "def filter(p: A => Boolean): Option[A] = if (isDefined && p(content)) this else None" => Scala,
            "Keeps a value that passes.", "Some(1).filter(_ > 1)" => "None";
        "def filterNot(p: A => Boolean): Option[A] = if (isDefined && !p(content)) this else None" => Scala,
            "Keeps a value that fails.", "Some(1).filterNot(_ > 1)" => "Some(1)";
        "def withFilter(p: A => Boolean): Option[A] = filter(p)" => Scala,
            "Serves the guards of a `for`.", "for (n <- Some(2) if n > 1) yield n" => "Some(2)";
        "def collect[B](pf: PartialFunction[A, B]): Option[B] = if (isDefined) pf.lifted(content) else None" => Scala,
            "Transforms a value that a case matches.", "Some(1).collect { case 1 => 'a' }" => "Some(a)";
        "def fold[B](ifEmpty: => B)(f: A => B): B = if (isDefined) f(content) else ifEmpty" => Scala,
            "The transformed value, or a default.", "Some(2).fold(0)(_ * 10)" => "20";
        "def foreach[U](f: A => U): Unit = if (isDefined) { f(content); () }" => Scala,
            "Runs a function on the value.", "Some(1).foreach(print)" => "1()";
        "def exists(p: A => Boolean): Boolean = isDefined && p(content)" => Scala,
            "Whether there is a value that passes.", "Some(1).exists(_ > 0)" => "true";
        "def forall(p: A => Boolean): Boolean = !isDefined || p(content)" => Scala,
            "Whether there is no value that fails.", "Option.empty[Int].forall(_ > 0)" => "true";
        "def contains(element: Any): Boolean = isDefined && content == element" => Scala,
            "Whether the value is this one.", "Some(1).contains(1)" => "true";
        "def zip[A1 >: A, B](that: Option[B]): Option[(A1, B)] = flatMap(a => that.map(b => (a, b)))" => Scala,
            "Both values, if both are there.", "Some(1).zip(Some(2))" => "Some((1,2))";
        "def toList: List[A] = if (isDefined) List(content) else Nil" => Scala,
            "A list of one element or none.", "Some(1).toList" => "List(1)";
        "def toRight[X](left: => X): Either[X, A] = if (isDefined) Right(content) else Left(left)" => Scala,
            "The value as a `Right`, or else a `Left`.", "None.toRight(0)" => "Left(0)";
        "def toLeft[X](right: => X): Either[A, X] = if (isDefined) Left(content) else Right(right)" => Scala,
            "The value as a `Left`, or else a `Right`.", "Some(1).toLeft(0)" => "Left(1)";
    },
)
.lacking("toJava toJavaPrimitive");

const NESTED: Members = table(
    "Option[Option[A]]",
    members! {
        "def flatten[B >: A]: Option[B] = if (isDefined) content else None" => Scala,
            "The inner option.", "Some(Some(1)).flatten" => "Some(1)";
    },
);

const PAIRED: Members = table(
    "Option[(A, B)]",
    members! {
        "def unzip: (Option[A], Option[B]) = (map(_._1), map(_._2))" => Scala,
            "An option for each half.", "Some((1, 2)).unzip" => "(Some(1),Some(2))";
    },
);

const TRIPLED: Members = table(
    "Option[(A, B, C)]",
    members! {
        "def unzip3: (Option[A], Option[B], Option[C]) = (map(_._1), map(_._2), map(_._3))" => Scala,
            "An option for each third.", "Some((1, 2, 3)).unzip3" => "(Some(1),Some(2),Some(3))";
    },
);
