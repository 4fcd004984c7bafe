//! A `var` that another function can reach lives in a cell on the heap.

use std::sync::OnceLock;

use hashbrown::HashSet;

use super::{op, take};
use crate::ir::{Expr, Local, Op};
use crate::runtime::{Class, Field, Kind};

/// What another function is given for a local: its cell if it is a `var`, and otherwise the local itself.
pub fn handle(local: Local) -> Local {
    if local.mutable { Local { kind: Kind::Any, mutable: false, ..local } } else { local }
}

/// Moves the `var`s with these ids into cells.
pub fn rewrite(expr: &mut Expr, ids: &HashSet<u32>) {
    if ids.is_empty() {
        return;
    }
    expr.children_mut().iter_mut().for_each(|child| rewrite(child, ids));
    let chosen = |local: &Local| local.mutable && ids.contains(&local.id);
    *expr = match expr {
        Expr::Local(local) if chosen(local) => op(Op::Field(class(local.kind), 0), [Expr::Local(handle(*local))]),
        Expr::Set(local, value) if chosen(local) => {
            op(Op::SetField(class(local.kind), 0), [Expr::Local(handle(*local)), take(value)])
        }
        Expr::Let(local, value) if chosen(local) => {
            Expr::Let(handle(*local), Box::new(op(Op::Make(class(local.kind)), [take(value)])))
        }
        _ => return,
    };
}

fn class(kind: Kind) -> &'static Class {
    static CLASSES: [OnceLock<&Class>; Kind::Double as usize + 1] = [const { OnceLock::new() }; _];
    let field = Field { closes: kind == Kind::Any, ..Field::var("", kind) };
    CLASSES[kind as usize].get_or_init(|| Class::new("scala.runtime.ObjectRef").leak().define_fields([field]))
}
