//! One input: its top-level statements, what the prompt echoes for each, and taking them back.

use std::cell::OnceCell;

use super::members::{Candidate, Member};
use super::resolve::dotted;
use super::scope::{Place, Symbol};
use super::symbols::{Definition, Source, Storage, Variable, VariableId};
use super::ty::Type;
use super::{Checker, Outcome, Suggestion, op};
use crate::diagnostic::Diagnostic;
use crate::ir::{Body, Expr, Op};
use crate::runtime::{Function, Global, intern};
use crate::source::Span;
use crate::syntax::ast::{self, ClassKind, ExprKind, PatternKind, Selector, Stmt, StmtKind, TypeKind};

/// Checking stops at the statement that brings an input to this many.
const MAX_ERRORS: usize = 20;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Keep the value of each top-level expression as `resN`.
    pub name_results: bool,
    /// In `val rows = rows.map(f)`, the right side means the earlier `rows`.
    pub rebinds: bool,
}

pub struct Checked {
    /// One for each statement of the input.
    pub statements: Vec<Statement>,
    pub warnings: Vec<Diagnostic>,
}

pub struct Statement {
    pub span: Span,
    /// Takes no arguments. Absent if the statement only defines something.
    pub run: Option<&'static Function>,
    pub echo: Vec<Echo>,
}

/// What the prompt prints once a statement has run.
pub enum Echo {
    /// `prefix` is what stands before ` = `, such as `val total: Long`.
    Value {
        prefix: String,
        name: &'static str,
        global: Global,
        ty: String,
    },
    Line(String),
}

/// The latest input.
#[derive(Default)]
pub(super) struct Input {
    statements: &'static [Stmt],
    /// The position of its first statement among those of all inputs.
    pub first: usize,
    pub rebinds: bool,
    /// The top-level names that it has bound.
    pub names: Vec<&'static str>,
    pub warnings: Vec<Diagnostic>,
    pub suggestions: Vec<Suggestion>,
    /// The position of each expression so far that was given a `resN`.
    results: Vec<usize>,
    has_main: OnceCell<bool>,
}

impl Input {
    /// Whether it is a whole program, written to be compiled and not to be typed in.
    pub fn has_main(&self) -> bool {
        let is_main = |member: &Stmt| matches!(&member.kind, StmtKind::Def(def) if def.name.text == "main");
        let is_app =
            |parent: &ast::Parent| matches!(&parent.ty.kind, TypeKind::Named { path, .. } if path[0].text == "App");
        *self.has_main.get_or_init(|| self.statements.iter().any(|statement| {
            matches!(&statement.kind, StmtKind::Class(class) if class.body.iter().any(is_main) || class.parents.iter().any(is_app))
        }))
    }

    pub fn defines_code(&self, position: usize) -> bool {
        let statement = position.checked_sub(self.first).and_then(|index| self.statements.get(index));
        statement.is_some_and(|statement| matches!(statement.kind, StmtKind::Def(_) | StmtKind::Class(_)))
    }
}

impl Checker {
    /// Defines what the statements define, unless any of them has an error.
    pub fn check(&mut self, statements: &[Stmt], options: Options) -> Result<Checked, Vec<Diagnostic>> {
        let statements = &*statements.to_vec().leak();
        let start = self.begin(statements, options.rebinds);
        let definitions = self.enter_all(start, statements);
        let mut checked = Vec::new();
        for (index, (statement, definition)) in statements.iter().zip(definitions).enumerate() {
            let place = start.at(start.position + index);
            let outcome = self.at(place, |checker| checker.top_level(statement, definition, options));
            checked.extend(self.report(outcome));
            if self.errors.len() >= MAX_ERRORS {
                break;
            }
        }
        self.end().inspect_err(|_| self.rollback(0))?;
        Ok(Checked { statements: checked, warnings: std::mem::take(&mut self.input.warnings) })
    }

    /// Starts an input, and gives the place of its first statement.
    pub(super) fn begin(&mut self, statements: &'static [Stmt], rebinds: bool) -> Place {
        let first = self.next_place().position;
        let results = std::mem::take(&mut self.input.results);
        self.input = Input { statements, first, rebinds, results, ..Input::default() };
        Place::TOP.at(first)
    }

    /// A place that sees everything defined so far.
    pub(super) fn next_place(&self) -> Place {
        Place::TOP.at(self.input.first + self.input.statements.len() + 1)
    }

    pub(super) fn end(&mut self) -> Result<(), Vec<Diagnostic>> {
        self.finish_classes();
        self.vars.clear();
        let mut errors = std::mem::take(&mut self.errors);
        errors.sort_by_key(Diagnostic::span);
        errors.dedup();
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }

    /// Forgets what the latest input defined, but for its first `kept` statements.
    pub fn rollback(&mut self, kept: usize) {
        let end = self.input.first + kept;
        self.input.results.truncate(self.input.results.partition_point(|position| *position < end));
        let names = self.input.names.clone();
        let top = &mut self[Place::TOP.scope];
        for name in names {
            for definitions in [top.terms.get_mut(name), top.types.get_mut(name)].into_iter().flatten() {
                definitions.truncate(definitions.partition_point(|(position, _)| *position < end));
            }
        }
        top.imports.forget_from(end);
        top.implicits.retain(|(position, _)| *position < end);
    }

    fn latest(&self, name: &str) -> Option<Symbol> {
        Some(self[Place::TOP.scope].terms.get(name)?.last()?.1)
    }

    /// Whether an input has defined this value, method or object.
    pub fn defines(&self, name: &str) -> bool {
        self.latest(name).is_some()
    }

    /// Where the top-level `val` or `var` of this name is kept.
    pub fn global(&self, name: &str) -> Option<Global> {
        let Symbol::Variable(id) = self.latest(name)? else { return None };
        self.global_of(id).filter(|_| !matches!(self[id].source, Source::Object(_)))
    }

    fn global_of(&self, id: VariableId) -> Option<Global> {
        match self[id].storage {
            Storage::Global(global) if self[id].getter.is_none() => Some(global),
            _ => None,
        }
    }

    fn top_level(&mut self, statement: &'static Stmt, definition: Definition, options: Options) -> Outcome<Statement> {
        let (code, echo) = match &statement.kind {
            StmtKind::Command(_) => (Vec::new(), Vec::new()),
            StmtKind::Expr(expr) if options.name_results => self.result(expr)?,
            _ => (self.statement(statement, definition)?, self.echo(statement, definition)),
        };
        let run = (!code.is_empty()).then(|| {
            let function = Function::new("statement", 0);
            function.define(Body { runs_once: true, ..Body::new(Vec::new(), Expr::Block(code)) });
            function
        });
        Ok(Statement { span: statement.span, run, echo })
    }

    fn result(&mut self, expr: &'static ast::Expr) -> Outcome<(Vec<Expr>, Vec<Echo>)> {
        let value = self.infer(expr, Type::Unknown)?;
        if let ExprKind::Assign { target, .. } | ExprKind::OpAssign { target, .. } = &expr.kind
            && let (ExprKind::Name(name), Expr::Op(Op::SetGlobal(_), ..)) = (&target.kind, &value.code)
        {
            return Ok((vec![value.code], vec![Echo::Line(format!("// mutated {name}"))]));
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

    fn echo(&mut self, statement: &'static Stmt, definition: Definition) -> Vec<Echo> {
        let line = match (&statement.kind, definition) {
            (StmtKind::Val(val), Definition::Value(id)) => {
                let written = val.ty.as_ref().filter(|_| matches!(val.pattern.kind, PatternKind::Variable(_)));
                let variables = self[id].variables.clone().into_iter();
                let echo = |variable: VariableId| {
                    let shown = written.zip(self[variable].ty).map(|(written, ty)| self.show_written(written, ty));
                    self.echo_variable(variable, shown)
                };
                return variables.filter_map(echo).collect();
            }
            (_, Definition::Method(id)) => self.show_method(&Candidate::plain(id), true),
            (StmtKind::Class(class), _) => match class.kind {
                ClassKind::Class => format!("class {}", class.name.text),
                ClassKind::Trait => format!("trait {}", class.name.text),
                ClassKind::Object => format!("object {}", class.name.text),
            },
            (StmtKind::TypeAlias(alias), _) => format!("type {}", alias.name.text),
            (StmtKind::Import(import), _) => {
                format!("import {}.{}", dotted(&import.path), selectors(&import.selectors))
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
            Some(global) => Echo::Value { prefix, name, global, ty },
            None => Echo::Line(format!("lazy {prefix} // unevaluated")),
        })
    }
}

fn selectors(selectors: &[Selector]) -> String {
    let show = |selector: &Selector| match selector {
        Selector::Name { name, rename: None } => name.text.clone(),
        Selector::Name { name, rename: Some(rename) } => format!("{}=>{}", name.text, rename.text),
        Selector::Hide(name) => format!("{}=>_", name.text),
        Selector::Wildcard(_) => "_".into(),
    };
    match selectors {
        [only @ (Selector::Name { rename: None, .. } | Selector::Wildcard(_))] => show(only),
        _ => format!("{{{}}}", selectors.iter().map(show).collect::<Vec<_>>().join(", ")),
    }
}
