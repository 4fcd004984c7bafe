//! A function that calls itself last becomes a loop, as it does in Scala.

use std::mem;

use crate::ir::{Body, Expr, Label, Local, Op};
use crate::runtime::Function;
use crate::source::Span;

pub fn to_loop(function: &'static Function, mut body: Body) -> Body {
    let mut finder = Finder { function, exits: Vec::new(), calls: Vec::new() };
    finder.visit(&mut body.expr, true);
    let calls = finder.calls;
    if calls.is_empty() {
        return body;
    }
    let changes = |index: usize, param: &Local| {
        calls.iter().any(|call| !matches!(call.children()[index], Expr::Local(local) if local == *param))
    };
    // Each round gets the parameters anew, because a lambda may keep them.
    let next =
        |(index, param): (usize, &Local)| changes(index, param).then(|| Local { mutable: true, ..param.fresh() });
    let next: Vec<Option<Local>> = body.params.iter().enumerate().map(next).collect();
    let (again, exit) = (Label::fresh(), Label::fresh());
    for call in calls {
        let operands = call.children_mut().iter_mut().map(|operand| mem::replace(operand, Expr::UNIT));
        let sets = next.iter().zip(operands).filter_map(|(next, operand)| Some(Expr::Set((*next)?, Box::new(operand))));
        *call = Expr::Block(sets.chain([Expr::Break(again, Box::new(Expr::UNIT))]).collect());
    }
    let (mut start, mut round) = (Vec::new(), Vec::new());
    for (param, next) in body.params.iter_mut().zip(next) {
        let Some(next) = next else { continue };
        round.push(Expr::Let(mem::replace(param, param.fresh()), Box::new(Expr::Local(next))));
        start.push(Expr::Let(next, Box::new(Expr::Local(*param))));
    }
    round.push(Expr::Break(exit, Box::new(body.expr)));
    let rounds = Expr::Loop(Box::new(Expr::Label(again, Box::new(Expr::Block(round)))));
    start.push(Expr::Label(exit, Box::new(rounds)));
    Body { expr: Expr::Block(start), ..body }
}

/// Where the code calls the function.
pub fn first_call(function: &'static Function, code: &Expr) -> Option<Span> {
    let mut found = None;
    code.walk(&mut |expr| match expr {
        Expr::Op(Op::Call(callee), _, site) if *callee == function => _ = found.get_or_insert(site.span),
        _ => {}
    });
    found
}

struct Finder<'a> {
    function: &'static Function,
    /// The labels whose value is the function's.
    exits: Vec<Label>,
    calls: Vec<&'a mut Expr>,
}

impl<'a> Finder<'a> {
    fn visit(&mut self, expr: &'a mut Expr, is_last: bool) {
        if is_last && matches!(expr, Expr::Op(Op::Call(callee), ..) if *callee == self.function) {
            return self.calls.push(expr);
        }
        match expr {
            Expr::Op(Op::Unbox(_), operands, _) => self.visit(&mut operands[0], is_last),
            Expr::Block(statements) => {
                let length = statements.len();
                for (index, statement) in statements.iter_mut().enumerate() {
                    self.visit(statement, is_last && index + 1 == length);
                }
            }
            Expr::If(parts) => parts[1..].iter_mut().for_each(|branch| self.visit(branch, is_last)),
            Expr::Label(label, body) => {
                self.exits.extend(is_last.then_some(*label));
                self.visit(body, is_last);
            }
            Expr::Break(label, value) => self.visit(value, self.exits.contains(label)),
            Expr::Loop(body) | Expr::Let(_, body) => self.visit(body, false),
            Expr::Try(parts, _) => self.visit(&mut parts[1], is_last),
            _ => {}
        }
    }
}
