//! A `return` from inside a lambda throws, as in Scala. It stays a jump where the lambda is expanded in place and no
//! `catch` of the program's could tell.

use hashbrown::HashMap;

use super::{op, take};
use crate::codegen::helpers::{FRESH_KEY, LEAVE};
use crate::ir::{Body, Expr, Label, Local, Op};
use crate::runtime::Kind;
use crate::runtime::exception::RETURN_VARIABLE;

/// Before lambdas are expanded: changes those that pass a `try`, or a call that may have one.
pub fn throw_catchable(expr: &mut Expr) {
    Returns::default().visit(expr, Depth::default());
}

pub fn throw_all(expr: &mut Expr) {
    Returns { all: true, ..Returns::default() }.visit(expr, Depth::default());
}

/// What lies around a place.
#[derive(Clone, Copy, Default)]
struct Depth {
    lambdas: usize,
    catchers: usize,
}

#[derive(Default)]
struct Returns {
    all: bool,
    labels: HashMap<Label, Depth>,
    /// What tells one run of the label from another in a recursion.
    keys: HashMap<Label, Local>,
}

impl Returns {
    fn visit(&mut self, expr: &mut Expr, depth: Depth) {
        let mut inner = depth;
        match expr {
            Expr::Label(label, _) => drop(self.labels.insert(*label, depth)),
            Expr::Lambda(_) => inner.lambdas += 1,
            Expr::Try(..) | Expr::Op(Op::Invoke { .. }, ..) => inner.catchers += 1,
            Expr::Op(Op::Call(function), ..) if function.body::<Body>().is_some_and(|body| !body.library) => {
                inner.catchers += 1
            }
            _ => {}
        }
        expr.children_mut().iter_mut().for_each(|child| self.visit(child, inner));
        let throws = |own: &Depth| own.lambdas < depth.lambdas && (self.all || own.catchers < depth.catchers);
        match expr {
            Expr::Break(label, value) if self.labels.get(label).is_some_and(throws) => {
                let key = *self.keys.entry(*label).or_insert_with(|| Local::new(RETURN_VARIABLE, Kind::Long, false));
                *expr = op(Op::Rust(LEAVE), [Expr::Local(key), take(value)]);
            }
            Expr::Label(label, _) if let Some(key) = self.keys.remove(label) => {
                let landing = op(Op::Landing, [Expr::Local(key), take(expr)]);
                *expr = Expr::Block(vec![Expr::Let(key, Box::new(op(Op::Rust(FRESH_KEY), []))), landing]);
            }
            _ => {}
        }
    }
}
