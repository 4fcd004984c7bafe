//! Turns each lambda into an instance of a class of its own, whose fields are what it captures.

use hashbrown::{HashMap, HashSet};

use super::{Flat, cells, locals, op, take};
use crate::codegen::helpers::{FRESH_KEY, LEAVE};
use crate::ir::{Body, Expr, Label, Local, Op};
use crate::runtime::{Class, Field, Function, Kind, Value};

pub fn lift(expr: &mut Expr) {
    let mut crossings = Crossings::default();
    crossings.visit(expr, 0);
    cells::rewrite(expr, &crossings.captured_vars);
    convert(expr);
}

/// Finds the `var`s and the labels that are used from inside a lambda, and turns such a `Break` into a throw.
#[derive(Default)]
struct Crossings {
    /// How many lambdas lie around each `var` and each label.
    vars: HashMap<u32, usize>,
    labels: HashMap<Label, usize>,
    captured_vars: HashSet<u32>,
    /// What tells one run of the label from another in a recursion.
    keys: HashMap<Label, Local>,
}

impl Crossings {
    fn visit(&mut self, expr: &mut Expr, depth: usize) {
        match expr {
            Expr::Let(local, _) if local.mutable => drop(self.vars.insert(local.id, depth)),
            Expr::Label(label, _) => drop(self.labels.insert(*label, depth)),
            Expr::Local(local) | Expr::Set(local, _) if self.vars.get(&local.id).is_some_and(|own| *own < depth) => {
                self.captured_vars.insert(local.id);
            }
            _ => {}
        }
        let inner = depth + usize::from(matches!(expr, Expr::Lambda(_)));
        expr.children_mut().iter_mut().for_each(|child| self.visit(child, inner));
        match expr {
            Expr::Break(label, value) if self.labels.get(label).is_some_and(|own| *own < depth) => {
                let key = *self.keys.entry(*label).or_insert_with(|| Local::new("return", Kind::Long, false));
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
