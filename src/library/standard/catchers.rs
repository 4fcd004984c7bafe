//! `scala.util.control.Exception`: `try` as a value.

use std::iter::successors;

use super::classes::ClassName;
use super::table;
use crate::library::Body::Scala;
use crate::library::Runtime::Test;
use crate::library::{ClassTag, Topic, Type, is};
use crate::runtime::collections::elements;
use crate::runtime::exception::{CONTROL, INTERRUPTED, REFUSAL, is_fatal};
use crate::runtime::{Context, Graph, Instance, Native, Result, Shipping, Trace, Value};
use crate::{members, rust};

pub static TOPIC: Topic = Topic {
    title: "Catchers",
    types: &[Type::new("scala.util.control.Exception", "final class Catch[+T]", "Catches exceptions.", Test(is::<Catch>))],
    members: &[
        table("object scala.util.control.Exception", members! {
            "def allCatch[T]: Catch[T]" => rust!(|cx| Catch::Everything),
                "Catches all but jumps and interruptions.", r#"util.control.Exception.allCatch.opt("x".toInt)"# => "None";
            "def nonFatalCatch[T]: Catch[T]" => rust!(|cx| Catch::NonFatal),
                "Catches what `Try` does.", "util.control.Exception.nonFatalCatch.opt(1 / 0)" => "None";
            "def catching[T](exceptions: Class[_]*): Catch[T]" => rust!(|cx, all: &Value| {
                Catch::Classes(elements(cx, all)?.iter().map(|class| class.get::<&ClassName>(cx).cloned()).collect::<Result<_>>()?)
            }), "Catches those of these classes, apart from jumps and interruptions.",
                "util.control.Exception.catching(classOf[ArithmeticException]).opt(1 / 0)" => "None";
            "def catching[T](cases: PartialFunction[Throwable, T]): Catch[T]" => rust!(|cx, cases: Value| Catch::Cases(cases)),
                "Likewise, those that have a case.",
                "val all: PartialFunction[Throwable, Int] = { case _ => 0 }; util.control.Exception.catching(all).opt(1 / 0)" => "None";
        })
        .lacking(
            "allCatcher catchingPromiscuously failAsValue failing handling ignoring mkCatcher \
            mkThrowableCatcher noCatch nonFatalCatcher nothingCatcher shouldRethrow ultimately unwrapping",
        ),
        table("Catch[T]", members! {
            "private def takes(e: Throwable): Boolean" => rust!(|cx, this: &Catch, e: &Value| this.takes(cx, e)?);
            "def withTry[U >: T](body: => U): Try[U] = try Success(body) catch { case e: Throwable if takes(e) => Failure(e) }" =>
                Scala,
                "The result or the exception.", "util.control.Exception.allCatch.withTry(1)" => "Success(1)";
            "def opt[U >: T](body: => U): Option[U] = withTry[U](body).toOption" => Scala,
                "The result, if there is one.", "util.control.Exception.allCatch.opt(1)" => "Some(1)";
            "def either[U >: T](body: => U): Either[Throwable, U] = withTry[U](body).toEither" => Scala,
                "The exception or the result.", "util.control.Exception.allCatch.either(1)" => "Right(1)";
        })
        .lacking("andFinally apply desc fin or pf rethrow toEither toOption toTry withApply withDesc"),
    ],
};

enum Catch {
    Everything,
    NonFatal,
    Classes(Vec<ClassName>),
    Cases(Value),
}

impl Catch {
    /// A refusal must pass, or the program would go on as if its data were bad.
    fn takes(&self, cx: &mut Context, exception: &Value) -> Result<bool> {
        if [&CONTROL, &INTERRUPTED, &REFUSAL].iter().any(|it| exception.is_instance_of(it.class())) {
            return Ok(false);
        }
        let classes = match self {
            Catch::Everything => return Ok(true),
            Catch::NonFatal => return Ok(!is_fatal(exception)),
            Catch::Cases(cases) => return cases.invoke(cx, "isDefinedAt", [exception])?.get(cx),
            Catch::Classes(classes) => classes,
        };
        for class in classes {
            let is_of_it = match &class.tag {
                Some(tag) => ClassTag::MATCHES.call(cx, &[tag.clone().into(), exception.clone()])?.get(cx)?,
                None => successors(exception.as_instance().map(Instance::class), |own| own.parent)
                    .any(|own| own.name == class.name),
            };
            if is_of_it {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Native for Catch {
    fn class_name(&self) -> &str {
        "scala.util.control.Exception$Catch"
    }

    fn show(&self, _: &mut Context) -> Result<Option<String>> {
        let caught = match self {
            Catch::Everything => vec!["<everything>"],
            Catch::NonFatal => vec!["<non-fatal>"],
            Catch::Cases(_) => Vec::new(),
            Catch::Classes(classes) => classes.iter().map(|class| class.name.as_str()).collect(),
        };
        Ok(Some(format!("Catch({})", caught.join(", "))))
    }

    fn shipping(&self) -> Shipping {
        Shipping::Refused
    }

    fn trace(&self, graph: &mut Graph) {
        if let Catch::Cases(cases) = self {
            cases.trace(graph);
        }
    }
}
