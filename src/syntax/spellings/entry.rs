//! The entry point of a whole program.

use std::fmt::Write;

use crate::syntax::ast::{Class, ClassKind, ExprKind, Stmt, StmtKind, TypeKind};
use crate::syntax::walk::Node;

/// The code that starts the first `def main` or `extends App` in `statements`, unless they start it themselves.
pub fn main_call(statements: &[Stmt], args: &[String]) -> Option<String> {
    let owner = main_owner(statements)?;
    let is_app = extends_app(owner);
    let outside = statements.iter().filter(|statement| !matches!(statement.kind, StmtKind::Class(_)));
    let is_called = outside.flat_map(|statement| Node::Stmt(statement).descendants()).any(|node| {
        let Node::Expr(expr) = node else { return false };
        match &expr.kind {
            ExprKind::Select { name, .. } => name.text == "main",
            ExprKind::Name(name) => name == "main" || is_app && *name == owner.name.text,
            _ => false,
        }
    });
    let name = &owner.name.text;
    let receiver = if owner.kind == ClassKind::Object { format!("`{name}`") } else { format!("new `{name}`()") };
    let args: Vec<_> = args.iter().map(|arg| quoted(arg)).collect();
    (!is_called).then(|| format!("{receiver}.main(Array[String]({}))", args.join(", ")))
}

/// The first class or object that has a `def main` or extends `App`.
pub fn main_owner(statements: &[Stmt]) -> Option<&Class> {
    statements.iter().find_map(|statement| match &statement.kind {
        StmtKind::Class(class) if extends_app(class) || class.body.iter().any(is_main) => Some(&**class),
        _ => None,
    })
}

fn extends_app(class: &Class) -> bool {
    class.kind == ClassKind::Object
        && class.parents.iter().any(|parent| {
            matches!(&parent.ty.kind, TypeKind::Named { path, .. } if path.last().is_some_and(|name| name.text == "App"))
        })
}

fn is_main(statement: &Stmt) -> bool {
    matches!(&statement.kind, StmtKind::Def(def)
        if def.name.text == "main" && def.body.is_some() && matches!(&def.param_lists[..], [list] if list.params.len() == 1))
}

/// `text` as a string literal.
pub(super) fn quoted(text: &str) -> String {
    let mut literal = String::from('"');
    for c in text.chars() {
        let _ = match c {
            '"' | '\\' => write!(literal, "\\{c}"),
            _ if c.is_control() => write!(literal, "\\u{:04x}", u32::from(c)),
            _ => write!(literal, "{c}"),
        };
    }
    literal + "\""
}
