//! Follows the orders that Spark leaves open through a script, to the calls that print or save.
//!
//! It goes by names, not types. Parameters and local values are told apart by their declarations; methods and fields of one
//! name are taken for one.

use std::collections::HashMap;

use super::methods::{self, Open};
use crate::syntax::ast::{Case, Expr, ExprKind, Initial, ParamList, Pattern, PatternKind, Stmt, StmtKind};
use crate::syntax::walk::Node;

bitflags::bitflags! {
    /// What may differ in the text of one call.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Leeway: u8 {
        /// The order in which it is called, or in which it saves records.
        const TURNS = 1;
        /// The order of the items in the text.
        const ITEMS = 2;
        const ROUNDING = 4;
    }
}

/// The leeway of each call that prints or saves, by the offset of its name.
#[derive(Default)]
pub struct Openness(HashMap<u32, Leeway>);

impl Openness {
    pub fn of(statements: &[Stmt]) -> Openness {
        let mut flow = Flow { has_grown: true, ..Flow::default() };
        while std::mem::take(&mut flow.has_grown) {
            flow.members(statements);
        }
        Openness(flow.calls)
    }

    /// A call that is not in the script, such as one in a file that it loads, may be like any that is.
    pub fn at(&self, offset: u32) -> Leeway {
        self.0.get(&offset).copied().unwrap_or_else(|| self.0.values().copied().collect())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder<'a> {
    /// Declared at this offset.
    Local(&'a str, u32),
    Member(&'a str),
    /// What is passed to the method or class of this name.
    Arguments(&'a str),
    /// The loops in which it is called.
    Callers(&'a str),
}

#[derive(Default)]
struct Flow<'a> {
    known: HashMap<Holder<'a>, Open>,
    has_grown: bool,
    locals: Vec<(&'a str, u32)>,
    /// Of the collections whose loops the code is in.
    loops: Open,
    calls: HashMap<u32, Leeway>,
}

impl<'a> Flow<'a> {
    fn members(&mut self, statements: &'a [Stmt]) -> Open {
        statements.iter().map(|statement| self.statement(statement, false)).collect()
    }

    fn statement(&mut self, statement: &'a Stmt, is_local: bool) -> Open {
        match &statement.kind {
            StmtKind::Expr(expr) => return self.expr(expr),
            StmtKind::Val(val) => {
                let value = match (&val.value, &val.pattern.kind) {
                    (Initial::Value(function), PatternKind::Variable(name)) if is_function(function) => {
                        let given = self.get(Holder::Arguments(name));
                        self.nested(self.get(Holder::Callers(name)), |flow| flow.argument(function, given))
                    }
                    (Initial::Value(value), PatternKind::Variable(_)) => self.expr(value),
                    (Initial::Value(value), _) => self.expr(value).loosened(),
                    (Initial::Zero | Initial::Abstract, _) => Open::empty(),
                };
                match is_local {
                    true => self.bind(&val.pattern, value),
                    false => val.pattern.names().into_iter().for_each(|name| self.grow(Holder::Member(name), value)),
                }
            }
            StmtKind::Def(def) => self.define(&def.name.text, &def.param_lists, |flow| flow.all(&def.body)),
            StmtKind::Class(class) => self.define(&class.name.text, &class.param_lists, |flow| {
                flow.members(&class.body);
                class.parents.iter().map(|parent| flow.named(parent.name())).collect()
            }),
            StmtKind::TypeAlias(_) | StmtKind::AbstractType(_) | StmtKind::Import(_) | StmtKind::Command(_) => {}
        }
        Open::empty()
    }

    fn define(&mut self, name: &'a str, lists: &'a [ParamList], body: impl FnOnce(&mut Self) -> Open) {
        let result = self.nested(self.get(Holder::Callers(name)), |flow| {
            for param in lists.iter().flat_map(|list| &list.params) {
                flow.declare(&param.name.text, param.name.span.start, flow.get(Holder::Arguments(name)));
            }
            body(flow)
        });
        self.grow(Holder::Member(name), result);
    }

    fn expr(&mut self, expr: &'a Expr) -> Open {
        match &expr.kind {
            ExprKind::Name(_) | ExprKind::Select { .. } | ExprKind::Apply { .. } | ExprKind::TypeApply { .. } => {
                self.call(expr, Open::empty())
            }
            ExprKind::Lambda { .. } | ExprKind::Cases(_) => self.argument(expr, Open::empty()),
            ExprKind::Assign { target, value } => self.assign(target, std::slice::from_ref(value)),
            ExprKind::OpAssign { target, args, .. } => self.assign(target, args),
            ExprKind::Block(statements) => self.nested(Open::empty(), |flow| {
                statements.iter().fold(Open::empty(), |_, statement| flow.statement(statement, true))
            }),
            ExprKind::Match { value, cases } => {
                let value = self.expr(value);
                self.cases(cases, value)
            }
            ExprKind::While { condition, body } | ExprKind::DoWhile { body, condition } => {
                let condition = self.expr(condition);
                self.nested(condition, |flow| flow.expr(body))
            }
            ExprKind::New { parents, body } => {
                self.members(body.as_deref().unwrap_or_default());
                parents.iter().fold(Open::empty(), |open, parent| {
                    let name = parent.name();
                    let arguments = self.all(parent.arg_lists.iter().flatten());
                    self.grow(Holder::Arguments(name), arguments);
                    open | self.named(name) | arguments.wrapped()
                })
            }
            kind => {
                let parts = Node::Expr(expr).children().into_iter().fold(Open::empty(), |open, child| match child {
                    Node::Expr(expr) => open | self.expr(expr),
                    Node::Stmt(statement) => open | self.statement(statement, true),
                    Node::Case(case) => open | self.cases(std::slice::from_ref(case), Open::empty()),
                });
                if matches!(kind, ExprKind::Tuple(_) | ExprKind::Interpolation(_)) { parts.wrapped() } else { parts }
            }
        }
    }

    /// A name or a selection, with all its lists of arguments. `passed` is what a caller gives it besides.
    fn call(&mut self, mut callee: &'a Expr, passed: Open) -> Open {
        let mut args = Vec::new();
        while let ExprKind::Apply { function, .. } | ExprKind::TypeApply { function, .. } = &callee.kind {
            if let ExprKind::Apply { args: list, .. } = &callee.kind {
                args.extend(list);
            }
            callee = function;
        }
        let (receiver, name, offset) = match &callee.kind {
            ExprKind::Name(name) => (None, name.as_str(), callee.span.start),
            ExprKind::Select { receiver, name, .. } => (Some(&**receiver), name.text.as_str(), name.span.start),
            _ => return self.expr(callee) | self.all(args),
        };
        let subject = receiver.map_or(Open::empty(), |receiver| self.expr(receiver));
        let given = self.nested(subject, |flow| {
            args.iter().fold(passed, |open, argument| open | flow.argument(argument, subject.element()))
        });
        self.grow(Holder::Arguments(name), given);
        self.grow(Holder::Callers(name), self.loops);
        if name.starts_with("print") {
            self.calls.insert(offset, leeway(self.loops, given));
        } else if name == "saveAsTextFile" {
            self.calls.insert(offset, leeway(subject, subject.element()));
        }
        let Some(receiver) = receiver else {
            let named = self.named(name) | given;
            return if args.is_empty() { named } else { named.loosened() };
        };
        if methods::changes_its_receiver(name) {
            self.change(receiver, given);
        }
        self.get(Holder::Member(name)) | methods::result(name, &args, subject | given)
    }

    /// An argument, which may be a function that is handed `element`.
    fn argument(&mut self, argument: &'a Expr, element: Open) -> Open {
        match &argument.kind {
            ExprKind::Lambda { params, body } => self.nested(Open::empty(), |flow| {
                params.iter().for_each(|param| flow.declare(&param.name.text, param.name.span.start, element));
                flow.expr(body).wrapped()
            }),
            ExprKind::Cases(cases) => self.cases(cases, element).wrapped(),
            ExprKind::Name(_) | ExprKind::Select { .. } => self.call(argument, element),
            _ => self.expr(argument),
        }
    }

    fn cases(&mut self, cases: &'a [Case], value: Open) -> Open {
        cases.iter().fold(Open::empty(), |open, case| {
            open | self.nested(Open::empty(), |flow| {
                flow.bind(&case.pattern, value);
                flow.all(&case.guard);
                flow.expr(&case.body)
            })
        })
    }

    fn assign(&mut self, target: &'a Expr, values: &'a [Expr]) -> Open {
        let value = self.all(values);
        self.change(target, value);
        value
    }

    /// What is built up in a loop takes on the order of that loop.
    fn change(&mut self, target: &'a Expr, value: Open) {
        let order = self.loops.implies(Open::ELEMENTS, Open::ORDER);
        match &target.kind {
            ExprKind::Name(name) => self.grow(self.holder(name), value | order),
            ExprKind::Select { name, .. } => self.grow(Holder::Member(&name.text), value | order),
            ExprKind::Apply { function, .. } => self.change(function, (value | order).wrapped()),
            _ => {}
        }
    }

    fn all(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Open {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    /// A scope, inside a loop over a collection.
    fn nested(&mut self, collection: Open, work: impl FnOnce(&mut Self) -> Open) -> Open {
        let (locals, loops) = (self.locals.len(), self.loops);
        self.loops |= collection;
        let result = work(self);
        self.locals.truncate(locals);
        self.loops = loops;
        result
    }

    fn bind(&mut self, pattern: &'a Pattern, value: Open) {
        let value = if matches!(pattern.kind, PatternKind::Variable(_)) { value } else { value.loosened() };
        pattern.names().into_iter().for_each(|name| self.declare(name, pattern.span.start, value));
    }

    fn declare(&mut self, name: &'a str, offset: u32, value: Open) {
        self.locals.push((name, offset));
        self.grow(Holder::Local(name, offset), value);
    }

    fn holder(&self, name: &'a str) -> Holder<'a> {
        let local = self.locals.iter().rfind(|(local, _)| *local == name);
        local.map_or(Holder::Member(name), |(_, offset)| Holder::Local(name, *offset))
    }

    fn named(&self, name: &'a str) -> Open {
        let holder = self.holder(name);
        self.known.get(&holder).copied().unwrap_or_else(|| methods::source(name))
    }

    fn get(&self, holder: Holder) -> Open {
        self.known.get(&holder).copied().unwrap_or_default()
    }

    fn grow(&mut self, holder: Holder<'a>, more: Open) {
        let open = self.known.entry(holder).or_default();
        self.has_grown |= *open | more != *open;
        *open |= more;
    }
}

/// Of a call that writes `text` once for each element of `turns`.
fn leeway(turns: Open, text: Open) -> Leeway {
    let mut leeway = Leeway::empty();
    leeway.set(Leeway::TURNS, turns.contains(Open::ELEMENTS));
    leeway.set(Leeway::ITEMS, text.intersects(Open::ELEMENTS | Open::INSIDE));
    leeway.set(Leeway::ROUNDING, text.contains(Open::ROUNDING));
    leeway
}

fn is_function(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Lambda { .. } | ExprKind::Cases(_))
}
