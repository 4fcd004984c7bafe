//! What the prompt prints for each statement, and the `resN` that keeps the value of an expression.

use super::imports::import_text;
use super::members::{Candidate, Member};
use super::scope::Symbol;
use super::symbols::{Definition, Source, Storage, Variable, VariableId};
use super::ty::Type;
use super::{Checker, Outcome, op};
use crate::ir::{Expr, Op};
use crate::runtime::{Global, intern};
use crate::syntax::ast::{self, ClassKind, ExprKind, Literal, Modifier, PatternKind, Stmt, StmtKind};

/// What the prompt prints once a statement has run.
pub enum Echo {
    /// `prefix` is what stands before ` = `, such as `val total: Long`.
    Value {
        prefix: String,
        name: &'static str,
        global: Global,
    },
    Line(String),
}

impl Checker {
    pub(super) fn result(&mut self, expr: &'static ast::Expr) -> Outcome<(Vec<Expr>, Vec<Echo>)> {
        let value = self.infer(expr, Type::Unknown)?;
        if let ExprKind::Assign { target, .. } | ExprKind::OpAssign { target, .. } = &expr.kind {
            return Ok((vec![value.code], vec![Echo::Line(format!("// mutated {}", target_text(target)))]));
        }
        let name = intern(&format!("res{}", self.input.results.len()));
        self.input.results.push(self.place.position);
        let (global, ty) = (Global::new(name, false), value.ty.settled());
        let mut echo = Vec::new();
        if ty != Type::UNIT {
            let variable = Variable::new(name, expr.span, Source::Given, Storage::Global(global));
            let variable = self.add(Variable { ty: Some(ty), ..variable });
            self.bind(self.place, name, Symbol::Variable(variable));
            let shown = self.same_object(expr, ty).map(|name| format!("{name}.type"));
            let shown = shown.or_else(|| self.in_enumeration(expr, ty));
            echo.extend(self.echo_variable(variable, shown));
        }
        Ok((vec![op(Op::SetGlobal(global), [value.code], expr.span)], echo))
    }

    /// The `val` at the start of a chain of methods that each give `this.type`, as in `rows.cache()`.
    fn same_object(&mut self, expr: &'static ast::Expr, ty: Type) -> Option<&'static str> {
        let (receiver, method) = match &expr.kind {
            ExprKind::Apply { function, .. } => return self.same_object(function, ty),
            ExprKind::Select { receiver, name, .. } => (receiver, name),
            ExprKind::OpAssign { target, operator, .. } => (target, operator),
            _ => return None,
        };
        let Member::Methods(candidates) = self.find_member(ty, &method.text).ok()?? else { return None };
        self.signature(candidates.first()?.method).ok()?.result.filter(|result| *result == Type::Receiver)?;
        let ExprKind::Name(name) = &receiver.kind else { return self.same_object(receiver, ty) };
        let Symbol::Variable(id) = self.latest(name)? else { return None };
        (!self[id].mutable && self[id].ty == Some(ty)).then_some(name)
    }

    /// All enumerations share one `Value` type here. Scala names it after the object, as in `Day.Value`.
    fn in_enumeration(&mut self, expr: &ast::Expr, ty: Type) -> Option<String> {
        match &expr.kind {
            ExprKind::Apply { function: start, .. } | ExprKind::Select { receiver: start, .. } => {
                self.in_enumeration(start, ty)
            }
            ExprKind::Name(name) => {
                let Symbol::Variable(id) = self.latest(name)? else { return None };
                self.library_args(self[id].ty?, "Enumeration")?;
                Some(self.show_in_full(ty).replace("scala.Enumeration.", &format!("{name}.")))
            }
            _ => None,
        }
    }

    pub(super) fn echo(&mut self, statement: &'static Stmt, definition: Definition) -> Vec<Echo> {
        let line = match (&statement.kind, definition) {
            (StmtKind::Val(val), _) if val.modifiers.has(Modifier::Private) => return Vec::new(),
            (StmtKind::Val(val), Definition::Value(id)) => {
                let written = val.ty.as_ref().filter(|_| matches!(val.pattern.kind, PatternKind::Variable(_)));
                let variables = self[id].variables.clone().into_iter();
                let echo = |variable: VariableId| {
                    let shown = written.zip(self[variable].ty).map(|(written, ty)| self.show_written(written, ty));
                    self.echo_variable(variable, shown)
                };
                return variables.filter_map(echo).collect();
            }
            (_, Definition::Method(id)) if self[id].has(Modifier::Private) => return Vec::new(),
            (_, Definition::Method(id)) => self.show_method(&Candidate::plain(id), true),
            (StmtKind::Class(class), _) => match class.kind {
                ClassKind::Class => format!("class {}", class.name.text),
                ClassKind::Trait => format!("trait {}", class.name.text),
                ClassKind::Object => format!("object {}", class.name.text),
            },
            (StmtKind::TypeAlias(alias), _) => format!("type {}", alias.name.text),
            (StmtKind::Import(import), _) => {
                format!("import {}", import_text(import))
            }
            _ => return Vec::new(),
        };
        vec![Echo::Line(line)]
    }

    fn echo_variable(&mut self, id: VariableId, shown: Option<String>) -> Option<Echo> {
        let Variable { name, ty, mutable, .. } = self[id];
        let ty = shown.or_else(|| Some(self.show_in_full(ty?)))?;
        let prefix = format!("{} {name}: {ty}", if mutable { "var" } else { "val" });
        Some(match self.global_of(id) {
            Some(global) => Echo::Value { prefix, name, global },
            None => Echo::Line(format!("lazy {prefix} // unevaluated")),
        })
    }
}

/// The left side of an assignment, as the prompt repeats it.
fn target_text(target: &ast::Expr) -> String {
    match &target.kind {
        ExprKind::Name(name) => name.clone(),
        ExprKind::Select { receiver, name, .. } => format!("{}.{}", target_text(receiver), name.text),
        ExprKind::Apply { function, args } => {
            format!("{}({})", target_text(function), args.iter().map(target_text).collect::<Vec<_>>().join(", "))
        }
        ExprKind::OpAssign { target, .. } => target_text(target),
        ExprKind::Literal(Literal::Int(number)) => number.to_string(),
        ExprKind::Literal(Literal::String(text)) => format!("{text:?}"),
        _ => "…".into(),
    }
}
