//! From the checker's tree to one without lambdas or free variables, in three steps:
//!
//! 1. [`close`] makes what local functions and local classes borrow from around them explicit.
//! 2. [`inline`] expands library code and small functions in place, with the lambdas passed to them, and
//!    [`constructors`] that only fill in fields.
//! 3. [`lambdas`] turns the lambdas that remain into classes, and [`returns`] makes a `return` from one throw.

mod cells;
mod close;
mod constructors;
mod inline;
mod lambdas;
mod returns;

use std::mem;

use hashbrown::{HashMap, HashSet};

use crate::ir::{Body, Expr, Local, Op};
use crate::runtime::{Function, Site};

/// A body that is ready to emit.
pub struct Flat {
    /// For a lambda: the locals that its object holds, field by field.
    pub captures: Vec<Local>,
    pub params: Vec<Local>,
    pub expr: Expr,
    /// The locals that are passed on whole more than once. A case class in one is allocated at once, to keep its identity.
    pub shared: HashSet<u32>,
}

pub fn flatten(function: &'static Function) -> Flat {
    let Body { params, mut expr, .. } = inline::expand(function);
    lambdas::lift(&mut expr);
    Flat::new(Vec::new(), params, expr)
}

impl Flat {
    fn new(captures: Vec<Local>, params: Vec<Local>, expr: Expr) -> Flat {
        let mut sharing = Sharing::default();
        sharing.visit(&expr, 0);
        Flat { captures, params, expr, shared: sharing.shared }
    }

    /// Whether it is worth copying into a caller.
    pub fn is_small(&self) -> bool {
        inline::fits(&self.expr, inline::SMALL_EXPANDED)
    }
}

#[derive(Default)]
struct Sharing {
    /// How many loops lie around each local's `Let`.
    loops: HashMap<u32, usize>,
    passed: HashSet<u32>,
    shared: HashSet<u32>,
}

impl Sharing {
    fn visit(&mut self, expr: &Expr, loops: usize) {
        match expr {
            Expr::Op(Op::Field(..) | Op::IsInstance(_) | Op::IsExactly(_), operands, _)
                if matches!(operands[..], [Expr::Local(_)]) =>
            {
                return;
            }
            Expr::Op(Op::Same, operands, _) if matches!(operands[..], [Expr::Local(_), Expr::Const(_)]) => return,
            Expr::Let(local, _) => drop(self.loops.insert(local.id, loops)),
            Expr::Local(local)
                if !self.passed.insert(local.id) || loops > self.loops.get(&local.id).map_or(0, |n| *n) =>
            {
                self.shared.insert(local.id);
            }
            _ => {}
        }
        let loops = loops + usize::from(matches!(expr, Expr::Loop(_)));
        expr.children().iter().for_each(|child| self.visit(child, loops));
    }
}

fn op(op: Op, operands: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::Op(op, operands.into_iter().collect(), Site::BUILTIN)
}

fn take(expr: &mut Expr) -> Expr {
    mem::replace(expr, Expr::UNIT)
}

fn then(mut first: Vec<Expr>, last: Expr) -> Expr {
    if first.is_empty() {
        return last;
    }
    first.push(last);
    Expr::Block(first)
}

/// The locals that a body declares, and those that it mentions without declaring, in order of declaration.
fn locals(params: &[Local], expr: &Expr) -> (HashSet<u32>, Vec<Local>) {
    let mut declared: HashSet<u32> = params.iter().map(|param| param.id).collect();
    let mut free = Vec::new();
    expr.walk(&mut |expr| match expr {
        Expr::Local(local) | Expr::Set(local, _) => free.push(*local),
        Expr::Let(local, _) | Expr::Try(_, local) => drop(declared.insert(local.id)),
        Expr::Lambda(body) => declared.extend(body.params.iter().map(|param| param.id)),
        _ => {}
    });
    free.retain(|local| !declared.contains(&local.id));
    (declared, distinct(free))
}

fn distinct(mut locals: Vec<Local>) -> Vec<Local> {
    locals.sort_by_key(|local| local.id);
    locals.dedup_by_key(|local| local.id);
    locals
}
