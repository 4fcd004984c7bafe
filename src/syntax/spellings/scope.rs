//! What the other spellings need to know about names, which is far less than their types.

use crate::syntax::ast::{Expr, ExprKind, Import, Initial, Literal, ParamList, PatternKind, Selector, Stmt, StmtKind};
use crate::syntax::walk::Node;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Meaning {
    OldAccumulator,
    Logger,
    Other,
}

/// The names that `node` defines for the code inside it.
pub(super) fn bound_in(node: Node<'_>) -> Vec<(&str, Meaning)> {
    match node {
        Node::Case(case) => plain(case.pattern.names()).collect(),
        Node::Stmt(statement) => match &statement.kind {
            StmtKind::Def(def) => params(&def.param_lists).collect(),
            StmtKind::Class(class) => {
                params(&class.param_lists).chain(class.body.iter().flat_map(defined_by)).collect()
            }
            _ => Vec::new(),
        },
        Node::Expr(expr) => match &expr.kind {
            ExprKind::Lambda { params, .. } => plain(params.iter().map(|param| param.name.text.as_str())).collect(),
            ExprKind::Block(body) | ExprKind::New { body: Some(body), .. } => {
                body.iter().flat_map(defined_by).collect()
            }
            _ => Vec::new(),
        },
    }
}

/// The names that `statement` defines for the code around it.
pub(super) fn defined_by(statement: &Stmt) -> Vec<(&str, Meaning)> {
    match &statement.kind {
        StmtKind::Val(val) => match (&val.pattern.kind, &val.value) {
            (PatternKind::Variable(name), Initial::Value(value)) => vec![(name, meaning_of(value))],
            _ => plain(val.pattern.names()).collect(),
        },
        StmtKind::Def(def) => vec![(&def.name.text, Meaning::Other)],
        StmtKind::Class(class) => vec![(&class.name.text, Meaning::Other)],
        StmtKind::Import(import) if !is_log4j(import) => {
            plain(import.selectors.iter().filter_map(|selector| match selector {
                Selector::Name { name, rename } => Some(rename.as_ref().unwrap_or(name).text.as_str()),
                _ => None,
            }))
            .collect()
        }
        _ => Vec::new(),
    }
}

fn plain<'a>(names: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = (&'a str, Meaning)> {
    names.into_iter().map(|name| (name, Meaning::Other))
}

fn params(lists: &[ParamList]) -> impl Iterator<Item = (&str, Meaning)> {
    plain(lists.iter().flat_map(|list| &list.params).map(|param| param.name.text.as_str()))
}

fn meaning_of(value: &Expr) -> Meaning {
    match Call::of(value) {
        Some(call) if call.old_accumulator().is_some() => Meaning::OldAccumulator,
        _ if is_logger(value) => Meaning::Logger,
        _ => Meaning::Other,
    }
}

pub(super) fn is_log4j(import: &Import) -> bool {
    import.path.iter().any(|name| name.text == "log4j")
}

/// `Logger.getLogger(…)` and its like.
pub(super) fn is_logger(expr: &Expr) -> bool {
    Call::of(expr).is_some_and(|call| {
        matches!(call.method, "getLogger" | "getRootLogger")
            && matches!(call.receiver_name(), Some("Logger" | "LogManager"))
    })
}

/// `receiver.method[T](args)`, where all but the method may be left out.
pub(super) struct Call<'a> {
    pub receiver: Option<&'a Expr>,
    pub method: &'a str,
    /// The `Name` or `Select`.
    pub callee: &'a Expr,
    pub args: &'a [Expr],
}

impl<'a> Call<'a> {
    pub fn of(expr: &'a Expr) -> Option<Call<'a>> {
        let (function, args) = match &expr.kind {
            ExprKind::Apply { function, args } => (&**function, &args[..]),
            _ => (expr, &[][..]),
        };
        let callee = if let ExprKind::TypeApply { function, .. } = &function.kind { function } else { function };
        match &callee.kind {
            ExprKind::Name(method) => Some(Call { receiver: None, method, callee, args }),
            ExprKind::Select { receiver, name, .. } => {
                Some(Call { receiver: Some(receiver), method: &name.text, callee, args })
            }
            _ => None,
        }
    }

    /// The last name of the receiver's path.
    pub fn receiver_name(&self) -> Option<&'a str> {
        Some(Call::of(self.receiver?)?.method)
    }

    /// For `sc.accumulator(0)`: the method that has replaced it, and whether it starts from zero.
    pub fn old_accumulator(&self) -> Option<(&'static str, bool)> {
        let on_context = self.receiver.is_none()
            || self
                .receiver_name()
                .is_some_and(|name| name.ends_with("sc") || name.ends_with("Context") || name == "context");
        match self.args {
            [initial] | [initial, _] if on_context && self.method == "accumulator" => match initial.kind {
                ExprKind::Literal(Literal::Int(start)) => Some(("longAccumulator", start == 0)),
                ExprKind::Literal(Literal::Long(start)) => Some(("longAccumulator", start == 0)),
                ExprKind::Literal(Literal::Float(start)) => Some(("doubleAccumulator", start == 0.0)),
                ExprKind::Literal(Literal::Double(start)) => Some(("doubleAccumulator", start == 0.0)),
                _ => None,
            },
            _ => None,
        }
    }
}
