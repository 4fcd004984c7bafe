//! What the prompt prints for each statement, and the `resN` that keeps the value of an expression.

use super::call::Callee;
use super::imports::import_text;
use super::members::{Candidate, Member};
use super::scope::{Place, Symbol};
use super::symbols::{Definition, Source, Storage, Variable, VariableId};
use super::ty::Type;
use super::{Checker, Outcome, op};
use crate::ir::{Expr, Op};
use crate::runtime::{Global, Value, View, decimal, intern};
use crate::syntax::ast::{
    self, ClassKind, ExprKind, Initial, Literal, Modifier, PatternKind, Stmt, StmtKind, TypeKind,
};

/// What the prompt prints once a statement has run.
pub enum Echo {
    /// `prefix` is what stands before ` = `, such as `val total: Long`.
    Value {
        prefix: String,
        name: &'static str,
        global: Global,
        /// Whether the type goes on with the value, as `Int(3)` does.
        is_constant: bool,
    },
    Line(String),
}

impl Checker {
    /// Of several expressions on a line, only the last has a result.
    pub(super) fn result(&mut self, expr: &'static ast::Expr, ends_line: bool) -> Outcome<(Vec<Expr>, Vec<Echo>)> {
        let value = self.infer(expr, Type::Unknown)?;
        if let ExprKind::Assign { target, .. } | ExprKind::OpAssign { target, .. } = &expr.kind {
            return Ok((vec![value.code], vec![Echo::Line(format!("// mutated {}", target_text(target)))]));
        }
        if !ends_line {
            return Ok((vec![value.erased().code], Vec::new()));
        }
        let name = intern(&format!("res{}", self.input.results.len()));
        self.input.results.push(self.place.position);
        let (global, ty) = (Global::new(name, false), value.ty.settled());
        let mut echo = Vec::new();
        if ty != Type::UNIT {
            let variable = Variable::new(name, expr.span, Source::Given, Storage::Global(global));
            let variable = self.add(Variable { ty: Some(ty), ..variable });
            self.bind(self.place, name, Symbol::Variable(variable));
            let shown = self.same_object(expr, ty).or_else(|| self.spelling(expr, ty));
            echo.extend(self.echo_variable(variable, shown));
        }
        Ok((vec![op(Op::SetGlobal(global), [value.code], expr.span)], echo))
    }

    /// The `.type` of the `val` at the start of a chain of methods that each give `this.type`, as in `rows.cache()`.
    fn same_object(&mut self, expr: &'static ast::Expr, ty: Type) -> Option<String> {
        let (receiver, method) = match &expr.kind {
            ExprKind::Apply { function, .. } => return self.same_object(function, ty),
            ExprKind::Select { receiver, name, .. } => (receiver, name),
            ExprKind::OpAssign { target, operator, .. } => (target, operator),
            _ => return None,
        };
        let Member::Methods(candidates) = self.find_member(ty, &method.text).ok()?? else { return None };
        self.signature(candidates.first()?.method).ok()?.result.filter(|result| *result == Type::Receiver)?;
        match self.stable_type(receiver) {
            Some(own) => (own == ty).then(|| format!("{}.type", target_text(receiver))),
            None => self.same_object(receiver, ty),
        }
    }

    /// The type of a path of `val`s, objects and parts of tuples.
    fn stable_type(&mut self, expr: &'static ast::Expr) -> Option<Type> {
        match &expr.kind {
            ExprKind::Name(_) => {}
            ExprKind::Select { receiver, .. } => _ = self.stable_type(receiver)?,
            _ => return None,
        }
        match self.callee(expr).ok()? {
            Callee::Variable(id, ..) if self[id].mutable => None,
            Callee::Variable(id, Some(receiver), _) => self.member_variable_type(id, receiver.ty).ok(),
            Callee::Variable(id, ..) => self[id].ty,
            Callee::Value(value) => Some(value.ty),
            _ => None,
        }
    }

    /// The type as the program wrote it, with its aliases, if the expression hands such a type on unchanged.
    fn spelling(&mut self, expr: &'static ast::Expr, ty: Type) -> Option<String> {
        let (head, is_call) = match &expr.kind {
            ExprKind::Apply { function, .. } => (&**function, true),
            ExprKind::Ascription { ty: written, .. } => return self.spelled(self.place, written, ty),
            ExprKind::New { parents, body: None } => return self.spelled_arguments(&parents.first()?.ty, ty),
            _ => (expr, false),
        };
        match &head.kind {
            ExprKind::Apply { .. } => self.spelling(head, ty),
            ExprKind::TypeApply { args, .. } => self.show_with_arguments(args, ty),
            ExprKind::Name(_) | ExprKind::Select { .. } if is_path(head) => match self.callee(head).ok()? {
                Callee::Variable(id, ..) if !is_call => self.variable_spelling(id, ty),
                Callee::Methods(call) if let [Candidate { method, .. }] = call.candidates[..] => {
                    let (written, place) = (self[method].syntax?.result.as_ref()?, self.signature(method).ok()?.place);
                    self.spelled(place, written, ty).filter(|_| !written.span.is_builtin())
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn variable_spelling(&mut self, id: VariableId, ty: Type) -> Option<String> {
        match self[id].source {
            Source::Parameter(class, index) => {
                let param = self.user(class).syntax.param_lists.iter().flat_map(|list| &list.params).nth(index)?;
                self.spelled(self.header(class), &param.ty, ty)
            }
            Source::Value(value) if matches!(self[value].syntax.pattern.kind, PatternKind::Variable(_)) => {
                match &self[value].syntax.ty {
                    Some(written) => self.spelled(self[value].place, written, ty),
                    None => self[id].spelling.clone(),
                }
            }
            _ => self[id].spelling.clone(),
        }
    }

    /// A type that is written at a place, if it means `ty` there.
    fn spelled(&mut self, place: Place, written: &'static ast::Type, ty: Type) -> Option<String> {
        self.at(place, |checker| (checker.resolve_type(written).ok()? == ty).then(|| checker.show_written(written, ty)))
    }

    fn spelled_arguments(&mut self, written: &'static ast::Type, ty: Type) -> Option<String> {
        let TypeKind::Named { args, .. } = &written.kind else { return None };
        self.show_with_arguments(args, ty)
    }

    pub(super) fn echo(&mut self, statement: &'static Stmt, definition: Definition) -> Vec<Echo> {
        let line = match (&statement.kind, definition) {
            (StmtKind::Val(val), _) if val.modifiers.has(Modifier::Private) => return Vec::new(),
            (StmtKind::Val(val), Definition::Value(id)) => {
                let variables = self[id].variables.clone().into_iter();
                let echo = |variable: VariableId| {
                    let ty = self[variable].ty.filter(|_| matches!(val.pattern.kind, PatternKind::Variable(_)));
                    let shown = ty.and_then(|ty| match (&val.ty, &val.value) {
                        (Some(written), _) => Some(self.show_written(written, ty)),
                        (_, Initial::Value(expr)) if val.binding == ast::Binding::Var => {
                            self.spelling(expr, ty).filter(|text| !text.ends_with(".type"))
                        }
                        (_, Initial::Value(expr)) => self.same_object(expr, ty).or_else(|| self.spelling(expr, ty)),
                        _ => None,
                    });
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
        self[id].spelling = shown.clone().filter(|_| self[id].constant.is_none());
        let ty = shown.or_else(|| Some(self.show_in_full(ty?)))?;
        let prefix = format!("{} {name}: {ty}", if mutable { "var" } else { "val" });
        Some(match self.global_of(id) {
            Some(global) => Echo::Value { prefix, name, global, is_constant: self[id].constant.is_some() },
            None => Echo::Line(format!("lazy {prefix} // unevaluated")),
        })
    }
}

/// Whether it is names with dots between, which can be checked again at no cost.
fn is_path(expr: &ast::Expr) -> bool {
    match &expr.kind {
        ExprKind::Select { receiver, .. } => is_path(receiver),
        kind => matches!(kind, ExprKind::Name(_)),
    }
}

/// A constant as it stands after its type, such as the `(3)` of `Int(3)`.
pub fn constant_text(value: &Value) -> String {
    let mut text = String::new();
    match value.view() {
        View::Str(string) => text = format!("\"{}\"", string.chars().map(escaped).collect::<String>()),
        View::Char(unit) => text = format!("'{}'", escaped(char::from_u32(unit.into()).unwrap_or('?'))),
        View::Int(number) => text = number.to_string(),
        View::Long(number) => text = format!("{number}L"),
        View::Float(number) => decimal::write_float(&mut text, number),
        View::Double(number) => decimal::write_double(&mut text, number),
        View::Bool(truth) => text = truth.to_string(),
        _ => return text,
    }
    format!("({text})")
}

fn escaped(c: char) -> String {
    match c {
        '\u{8}' => "\\b".into(),
        '\u{c}' => "\\f".into(),
        '\t' | '\n' | '\r' | '"' | '\'' | '\\' => c.escape_default().to_string(),
        _ if c.is_control() => format!("\\u{:04X}", c as u32),
        _ => c.into(),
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
