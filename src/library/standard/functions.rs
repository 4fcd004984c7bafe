//! Functions as values, partial or not.

use super::table;
use crate::library::Body::{Rust, Scala, Virtual};
use crate::library::{Members, Runtime, Topic, Type};
use crate::runtime::collections::{is_map, is_seq};
use crate::runtime::partial::{self, Rule};
use crate::runtime::{RustFn, Value};
use crate::{members, rust};

pub static TOPIC: Topic = Topic {
    title: "Functions",
    types: &[Type::new(
        "scala",
        "trait PartialFunction[-A, +B] extends Function1[A, B]",
        "A function that is defined for some arguments only, usually written `{ case … }`.",
        Runtime::Test(|value| partial::is_partial(value) || is_seq(value) || is_map(value)),
    )],
    members: &[
        table(
            "A => B",
            members! {
                "def andThen[C](g: B => C): A => C = (a: A) => g(this(a))" => Scala,
                    "This function, then another.", "((n: Int) => n + 1).andThen(_ * 2)(3)" => "8";
                "def compose[C](g: C => A): C => B = (c: C) => this(g(c))" => Scala,
                    "Another function, then this one.", "((n: Int) => n + 1).compose((n: Int) => n * 2)(3)" => "7";
            },
        ),
        table(
            "A => Option[B]",
            members! {
                "def unlift: PartialFunction[A, B]" => Rust(RustFn::new(|_, parts| Ok(Rule::Unlifted.of(parts)))),
                    "A partial function that is defined where this gives `Some`.",
                    r#"List("1", "x").collect(((s: String) => s.toIntOption).unlift)"# => "List(1)";
            },
        ),
        table(
            "(A, B) => R",
            members! {
                "def tupled: ((A, B)) => R = (t: (A, B)) => this(t._1, t._2)" => Scala,
                    "The function of one pair.", "((a: Int, b: Int) => a + b).tupled((1, 2))" => "3";
                "def curried: A => B => R = (a: A) => (b: B) => this(a, b)" => Scala,
                    "The function of one argument at a time.", "((a: Int, b: Int) => a + b).curried(1)(2)" => "3";
            },
        ),
        table(
            "(A, B, C) => R",
            members! {
                "def tupled: ((A, B, C)) => R = (t: (A, B, C)) => this(t._1, t._2, t._3)" => Scala,
                    "The function of one tuple.", "((a: Int, b: Int, c: Int) => a + b + c).tupled((1, 2, 3))" => "6";
                "def curried: A => B => C => R = (a: A) => (b: B) => (c: C) => this(a, b, c)" => Scala,
                    "The function of one argument at a time.",
                    "((a: Int, b: Int, c: Int) => a + b + c).curried(1)(2)(3)" => "6";
            },
        ),
        table(
            "(A, B, C, D) => R",
            members! {
                "def tupled: ((A, B, C, D)) => R = (t: (A, B, C, D)) => this(t._1, t._2, t._3, t._4)" => Scala,
                    "The function of one tuple.",
                    "((a: Int, b: Int, c: Int, d: Int) => a + d).tupled((1, 2, 3, 4))" => "5";
                "def curried: A => B => C => D => R = (a: A) => (b: B) => (c: C) => (d: D) => this(a, b, c, d)" => Scala,
                    "The function of one argument at a time.",
                    "((a: Int, b: Int, c: Int, d: Int) => a + d).curried(1)(2)(3)(4)" => "5";
            },
        ),
        table(
            "(A, B, C, D, E) => R",
            members! {
                "def tupled: ((A, B, C, D, E)) => R =
                    (t: (A, B, C, D, E)) => this(t._1, t._2, t._3, t._4, t._5)" => Scala,
                    "The function of one tuple.",
                    "((a: Int, b: Int, c: Int, d: Int, e: Int) => e).tupled((1, 2, 3, 4, 5))" => "5";
                "def curried: A => B => C => D => E => R =
                    (a: A) => (b: B) => (c: C) => (d: D) => (e: E) => this(a, b, c, d, e)" => Scala,
                    "The function of one argument at a time.",
                    "((a: Int, b: Int, c: Int, d: Int, e: Int) => e).curried(1)(2)(3)(4)(5)" => "5";
            },
        ),
        table(
            "object scala.Function",
            members! {
                "def const[A, B](x: A)(y: B): A = x" => Scala,
                    "Ignores its second argument.", "List(1, 2).map(Function.const(0))" => "List(0, 0)";
                "def chain[A](fs: Seq[A => A]): A => A = (a: A) => fs.foldLeft(a)((x, f) => f(x))" => Scala,
                    "The functions one after another.", "Function.chain(List[Int => Int](_ + 1, _ * 2))(3)" => "8";
                "def tupled[A, B, R](f: (A, B) => R): ((A, B)) => R = f.tupled" => Scala,
                    "The function of one pair.", "Function.tupled((a: Int, b: Int) => a + b)((1, 2))" => "3";
                "def untupled[A, B, R](f: ((A, B)) => R): (A, B) => R = (a: A, b: B) => f((a, b))" => Scala,
                    "The function of two arguments.", "Function.untupled((t: (Int, Int)) => t._2)(1, 2)" => "2";
                "def uncurried[A, B, R](f: A => B => R): (A, B) => R = (a: A, b: B) => f(a)(b)" => Scala,
                    "The function of two arguments.", "Function.uncurried((a: Int) => (b: Int) => a - b)(3, 2)" => "1";
                "def unlift[A, B](f: A => Option[B]): PartialFunction[A, B] = f.unlift" => Scala,
                    "A partial function that is defined where `f` gives `Some`.",
                    r#"Function.unlift((s: String) => s.toIntOption).isDefinedAt("x")"# => "false";
            },
        ),
        table(
            "object PartialFunction",
            members! {
                "private def fromCases[A, B](cases: (A, Boolean) => Option[B]): PartialFunction[A, B]" =>
                    Rust(RustFn::new(|_, parts| Ok(Rule::Cases.of(parts))));
                "def empty[A, B]: PartialFunction[A, B]" => rust!(|cx| Rule::OrElse.of(&[])),
                    "One that is defined nowhere.", "PartialFunction.empty[Int, Int].isDefinedAt(1)" => "false";
                "def cond[A](x: A)(pf: PartialFunction[A, Boolean]): Boolean = pf.lifted(x).contains(true)" => Scala,
                    "Whether a case matches and gives true.", "PartialFunction.cond(1) { case 2 => true }" => "false";
                "def condOpt[A, B](x: A)(pf: PartialFunction[A, B]): Option[B] = pf.lifted(x)" => Scala,
                    "The result, if a case matches.", "PartialFunction.condOpt(1) { case 1 => 'a' }" => "Some(a)";
            },
        ),
        PARTIAL,
    ],
};

/// An example about `half`.
macro_rules! half {
    ($code:literal) => {
        concat!("val half: PartialFunction[Int, Int] = { case n if n % 2 == 0 => n / 2 }; ", $code)
    };
}

const PARTIAL: Members = Members {
    of: "PartialFunction[A, B]",
    list: members! {
        "private def lifted(x: A): Option[B]" => rust!(|cx, this: &Value, x: &Value| partial::lifted(cx, this, x)?);
        "def isDefinedAt(x: A): Boolean" => Virtual, "Whether a case matches.", half!("half.isDefinedAt(3)") => "false";
        "def lift: A => Option[B] = (x: A) => lifted(x)" => Scala,
            "The function that gives `None` where this is not defined.", half!("half.lift(4)") => "Some(2)";
        "def unapply(x: A): Option[B] = lifted(x)" => Scala,
            "Makes it a pattern.", half!("4 match { case half(n) => n }") => "2";
        "def applyOrElse[C >: B](x: A, default: A => C): C = lifted(x).getOrElse[C](default(x))" => Scala,
            "The result, or that of another function.", half!("half.applyOrElse(3, (n: Int) => -n)") => "-3";
        "def orElse[A1 <: A, B1 >: B](that: PartialFunction[A1, B1]): PartialFunction[A1, B1]" =>
            Rust(RustFn::new(|_, parts| Ok(Rule::OrElse.of(parts)))),
            "Falls back on another.", half!("half.orElse[Int, Int] { case n => 0 }(3)") => "0";
        "def andThen[C](k: B => C): PartialFunction[A, C]" => Rust(RustFn::new(|_, parts| Ok(Rule::AndThen.of(parts)))),
            "This function, then another.", half!("half.andThen(_ + 1).lift(4)") => "Some(3)";
    },
    lacking: "runWith elementWise",
};
