//! `Broadcast`. Reading its value compiles to a test and a load.

use crate::engine::Engine;
use crate::engine::broadcast::{DESTROYED, ID, VALUE, class, require_valid};
use crate::ir::Op::Field;
use crate::library::Body::{Op, Scala};
use crate::library::{Members, Runtime, Type};
use crate::runtime::Value;
use crate::{members, rust};

pub const TYPE: Type = Type::new(
    "org.apache.spark.broadcast",
    "final class Broadcast[T] extends Serializable",
    "A value that all tasks share, instead of each getting a copy.",
    Runtime::Class(class),
);

pub const MEMBERS: Members = Members {
    of: "Broadcast[T]",
    list: members! {
        "def value: T = { if (destroyed) requireValid(); content }" => Scala, "The value.", "sc.broadcast(7).value" => "7";
        "def id: Long" => Op(|| Field(class(), ID)),
            "Its number.", "val first = sc.broadcast(7); sc.broadcast(8).id - first.id" => "1";
        "def unpersist(blocking: Boolean = false): Unit = requireValid()" => Scala,
            "Drops the executors' copies. The next task to need the value fetches it again.",
            "val seven = sc.broadcast(7); seven.unpersist(); seven.value" => "7";
        "def destroy(): Unit" => rust!(|cx, this: &Value| Engine::of(cx)?.destroy_broadcast(cx, cx.site(), this)?),
            "Drops the value for good. Any later use throws.",
            "val seven = sc.broadcast(7); seven.destroy(); scala.util.Try(seven.value).isFailure" => "true";
        "private def content: T" => Op(|| Field(class(), VALUE));
        "private def destroyed: Boolean" => Op(|| Field(class(), DESTROYED));
        "private def requireValid(): Unit" => rust!(|cx, this: &Value| require_valid(cx, this)?);
    },
    lacking: "",
};
