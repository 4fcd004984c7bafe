//! Turns each lambda into an instance of a class of its own, whose fields are what it captures.

use hashbrown::{HashMap, HashSet};

use super::{Flat, cells, locals, op, returns, take};
use crate::ir::{Body, Expr, Op};
use crate::runtime::{Class, Field, Function, Value};

pub fn lift(expr: &mut Expr) {
    returns::throw_all(expr);
    let mut captures = Captures::default();
    captures.visit(expr, 0);
    cells::rewrite(expr, &captures.captured);
    convert(expr);
}

/// Finds the `var`s that are used from inside a lambda.
#[derive(Default)]
struct Captures {
    /// How many lambdas lie around each `var`.
    vars: HashMap<u32, usize>,
    captured: HashSet<u32>,
}

impl Captures {
    fn visit(&mut self, expr: &Expr, depth: usize) {
        match expr {
            Expr::Let(local, _) if local.mutable => drop(self.vars.insert(local.id, depth)),
            Expr::Local(local) | Expr::Set(local, _) if self.vars.get(&local.id).is_some_and(|own| *own < depth) => {
                self.captured.insert(local.id);
            }
            _ => {}
        }
        let depth = depth + usize::from(matches!(expr, Expr::Lambda(_)));
        expr.children().iter().for_each(|child| self.visit(child, depth));
    }
}

fn convert(expr: &mut Expr) {
    expr.children_mut().iter_mut().for_each(convert);
    let Expr::Lambda(body) = expr else { return };
    let Body { params, expr: inner, .. } = &mut **body;
    let (_, captures) = locals(params, inner);

    let code = Function::new("lambda", params.len());
    code.define(Flat::new(captures.clone(), params.clone(), take(inner)));
    let mut class = Class::new("$Lambda");
    class.code = Some(code);
    let class = class.leak().define_fields(captures.iter().map(|local| Field::val(local.name, local.kind)));
    *expr = match &captures[..] {
        [] => Expr::constant(Value::instance(class, [])),
        _ => op(Op::Make(class), captures.into_iter().map(Expr::Local)),
    };
}
