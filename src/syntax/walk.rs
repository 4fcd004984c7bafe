//! One way to visit every part of a syntax tree.

use super::ast::{Case, Expr, ExprKind, Initial, ParamList, Parent, Part, Pattern, PatternKind, Stmt, StmtKind};
use crate::source::Span;

/// A part of the tree that can hold code.
#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    Stmt(&'a Stmt),
    Expr(&'a Expr),
    Case(&'a Case),
}

impl<'a> Node<'a> {
    /// The nodes directly inside this one, in the order in which they run.
    pub fn children(self) -> Vec<Node<'a>> {
        match self {
            Node::Stmt(statement) => statement_children(statement),
            Node::Expr(expr) => expression_children(expr),
            Node::Case(case) => expressions(case.guard.iter().chain([&case.body])).collect(),
        }
    }

    /// This node and all inside it, each before its children.
    pub fn descendants(self) -> impl Iterator<Item = Node<'a>> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.children().into_iter().rev());
            Some(node)
        })
    }
}

impl Pattern {
    /// The names that a match defines, from left to right.
    pub fn names(&self) -> Vec<&str> {
        self.bindings().into_iter().map(|(name, _)| name).collect()
    }

    /// The same, with their places.
    pub fn bindings(&self) -> Vec<(&str, Span)> {
        let (mut names, mut pending) = (Vec::new(), vec![self]);
        while let Some(pattern) = pending.pop() {
            match &pattern.kind {
                PatternKind::Variable(name) => names.push((name.as_str(), pattern.span)),
                PatternKind::Bind { name, pattern } => {
                    names.push((&name.text, name.span));
                    pending.push(pattern);
                }
                PatternKind::Typed { pattern, .. } => pending.push(pattern),
                PatternKind::Tuple(parts) | PatternKind::Extract { args: parts, .. } => {
                    pending.extend(parts.iter().rev())
                }
                _ => {}
            }
        }
        names
    }
}

fn expressions<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> impl Iterator<Item = Node<'a>> {
    exprs.into_iter().map(Node::Expr)
}

fn defaults(lists: &[ParamList]) -> impl Iterator<Item = Node<'_>> {
    expressions(lists.iter().flat_map(|list| &list.params).flat_map(|param| &param.default))
}

fn parent_args(parents: &[Parent]) -> impl Iterator<Item = Node<'_>> {
    expressions(parents.iter().flat_map(|parent| &parent.arg_lists).flatten())
}

fn statement_children(statement: &Stmt) -> Vec<Node<'_>> {
    match &statement.kind {
        StmtKind::Expr(expr) => vec![Node::Expr(expr)],
        StmtKind::Val(val) => match &val.value {
            Initial::Value(value) => vec![Node::Expr(value)],
            Initial::Zero | Initial::Abstract => Vec::new(),
        },
        StmtKind::Def(def) => defaults(&def.param_lists).chain(expressions(&def.body)).collect(),
        StmtKind::Class(class) => defaults(&class.param_lists)
            .chain(parent_args(&class.parents))
            .chain(class.body.iter().map(Node::Stmt))
            .collect(),
        StmtKind::TypeAlias(_) | StmtKind::AbstractType(_) | StmtKind::Import(_) | StmtKind::Command(_) => Vec::new(),
    }
}

fn expression_children(expr: &Expr) -> Vec<Node<'_>> {
    match &expr.kind {
        ExprKind::Literal(_) | ExprKind::Name(_) | ExprKind::This(_) | ExprKind::Super(_) => Vec::new(),
        ExprKind::Interpolation(parts) => expressions(parts.iter().filter_map(|part| match part {
            Part::Value { value, .. } => Some(value),
            Part::Text(_) => None,
        }))
        .collect(),
        ExprKind::Select { receiver: only, .. }
        | ExprKind::TypeApply { function: only, .. }
        | ExprKind::Lambda { body: only, .. }
        | ExprKind::Ascription { value: only, .. }
        | ExprKind::MethodValue(only)
        | ExprKind::Splat(only)
        | ExprKind::Throw(only) => vec![Node::Expr(only)],
        ExprKind::Apply { function: first, args } | ExprKind::OpAssign { target: first, args, .. } => {
            expressions([&**first].into_iter().chain(args)).collect()
        }
        ExprKind::Assign { target: first, value: second }
        | ExprKind::While { condition: first, body: second }
        | ExprKind::DoWhile { body: first, condition: second } => vec![Node::Expr(first), Node::Expr(second)],
        ExprKind::Tuple(elements) => expressions(elements).collect(),
        ExprKind::Cases(cases) => cases.iter().map(Node::Case).collect(),
        ExprKind::New { parents, body } => parent_args(parents).chain(body.iter().flatten().map(Node::Stmt)).collect(),
        ExprKind::Block(statements) => statements.iter().map(Node::Stmt).collect(),
        ExprKind::If { condition, then, otherwise } => {
            expressions([&**condition, then].into_iter().chain(otherwise.as_deref())).collect()
        }
        ExprKind::Match { value, cases } => expressions([&**value]).chain(cases.iter().map(Node::Case)).collect(),
        ExprKind::Try { body, cases, finally } => {
            expressions([&**body]).chain(cases.iter().map(Node::Case)).chain(expressions(finally.as_deref())).collect()
        }
        ExprKind::Return(value) => expressions(value.as_deref()).collect(),
    }
}
