//! Recognises each of the other spellings, and writes its modern form.

use std::collections::HashMap;
use std::ops::Range;

use super::Reader;
use super::edits::Edit;
use super::entry::quoted;
use super::scope::{Call, Meaning, bound_in, defined_by, is_log4j, is_logger};
use crate::diagnostic::{Diagnostic, Severity};
use crate::source::Span;
use crate::syntax::ast::{ClassKind, Expr, ExprKind, Literal, Parent, Stmt, StmtKind, TypeKind};
use crate::syntax::walk::Node;
use crate::syntax::{TokenKind, tokens};

const SHORT_FORMS: &str =
    "on real Spark, write `sc.parallelize(…)`, `sc.broadcast(…)` and `sc.longAccumulator(\"name\")`";
const OLD_ACCUMULATOR: &str =
    "since Spark 3, `sc.accumulator(0)` is `sc.longAccumulator` (or `sc.doubleAccumulator`), and `+=` is `add`";
const CASES_OF_TWO: &str =
    "Scala 2.13 cannot type `reduceByKey { case … }`: write `reduceByKey((_, _) match { case … })`";
const ARRAY_OF_OBJECTS: &str = "Scala 2.13 cannot infer the type of this `parallelize(Array(…))`: write `Seq(…)`";

pub(super) fn find(
    reader: &mut Reader,
    text: &str,
    base: u32,
    statements: &[Stmt],
    defined: &dyn Fn(&str) -> bool,
) -> (Vec<Edit>, Vec<Diagnostic>) {
    let mut finder = Finder {
        reader,
        text,
        base,
        defined,
        scope: HashMap::new(),
        owners: Vec::new(),
        package: String::new(),
        edits: Vec::new(),
        logging: Some(Vec::new()),
        notes: Vec::new(),
    };
    finder.package_lines();
    for statement in statements {
        for (name, meaning) in defined_by(statement) {
            let earlier = finder.reader.names.insert(name.to_owned(), meaning);
            finder.reader.replaced.push((name.to_owned(), earlier));
        }
        finder.visit(Node::Stmt(statement));
    }
    finder.edits.extend(finder.logging.into_iter().flatten());
    (finder.edits, finder.notes)
}

struct Finder<'a> {
    reader: &'a mut Reader,
    text: &'a str,
    base: u32,
    defined: &'a dyn Fn(&str) -> bool,
    /// For each local name, what it means in each enclosing scope.
    scope: HashMap<&'a str, Vec<Meaning>>,
    /// The enclosing classes: the name of an object, or `None`.
    owners: Vec<Option<&'a str>>,
    /// Empty, or a path that ends in a dot.
    package: String,
    edits: Vec<Edit>,
    /// The edits that remove log4j. `None` once it turns out to be used for more than setting a level.
    logging: Option<Vec<Edit>>,
    notes: Vec<Diagnostic>,
}

impl<'a> Finder<'a> {
    fn range(&self, span: Span) -> Range<usize> {
        (span.start - self.base) as usize..(span.end - self.base) as usize
    }

    fn replace(&mut self, start: u32, end: u32, text: impl Into<String>) {
        self.edits.push(Edit { range: self.range(Span::new(start, end)), text: text.into() });
    }

    fn note(&mut self, message: &'static str) {
        if self.reader.noted.insert(message) {
            self.notes.push(Diagnostic::new(Severity::Note, message));
        }
    }

    fn meaning(&self, name: &str) -> Option<Meaning> {
        let local = self.scope.get(name).and_then(|meanings| meanings.last());
        local.or(self.reader.names.get(name)).copied().or_else(|| (self.defined)(name).then_some(Meaning::Other))
    }

    fn means(&self, expr: &Expr, meaning: Meaning) -> bool {
        matches!(&expr.kind, ExprKind::Name(name) if self.meaning(name) == Some(meaning))
    }

    /// The parser leaves no trace of a `package` line, so it is found among the tokens.
    fn package_lines(&mut self) {
        if !self.text.contains("package") {
            return;
        }
        let tokens = tokens(self.text);
        let word = |index: usize| tokens.get(index).map_or("", |token| &self.text[token.range.clone()]);
        for first in
            (0..tokens.len()).filter(|&index| tokens[index].kind == TokenKind::Keyword && word(index) == "package")
        {
            let last = (first + 1..).step_by(2).find(|index| word(index + 1) != ".").unwrap_or(first);
            self.package.extend((first + 1..=last).map(word).chain(["."]));
            if word(last + 1) != "{" {
                self.edits.push(Edit { range: tokens[first].range.start..tokens[last].range.end, text: String::new() });
            }
        }
    }

    fn visit(&mut self, node: Node<'a>) {
        if self.logging_setup(node) {
            return;
        }
        let owners = self.owners.len();
        match node {
            Node::Stmt(statement) => self.statement(statement),
            Node::Expr(expr) => self.expression(expr),
            Node::Case(_) => {}
        }
        let bound = bound_in(node);
        for &(name, meaning) in &bound {
            self.scope.entry(name).or_default().push(meaning);
        }
        node.children().into_iter().for_each(|child| self.visit(child));
        for (name, _) in bound {
            self.scope.entry(name).or_default().pop();
        }
        self.owners.truncate(owners);
    }

    /// Removes what only serves to quieten log4j.
    fn logging_setup(&mut self, node: Node) -> bool {
        let is_a_logger =
            |expr: &Expr| is_logger(expr) && self.meaning("Logger").is_none() || self.means(expr, Meaning::Logger);
        let sets_level = |expr: &Expr| {
            Call::of(expr).is_some_and(|call| match call.method {
                "setLevel" => call.receiver.is_some_and(is_a_logger),
                "setRootLevel" => call.receiver_name() == Some("Configurator"),
                _ => false,
            })
        };
        let (span, text) = match node {
            Node::Stmt(Stmt { kind, span, .. }) => match kind {
                StmtKind::Import(import) if is_log4j(import) => (*span, ""),
                StmtKind::Expr(expr) if sets_level(expr) => (*span, ""),
                StmtKind::Val(_) if matches!(node.children()[..], [Node::Expr(value)] if is_a_logger(value)) => {
                    (*span, "")
                }
                _ => return false,
            },
            Node::Expr(expr) if sets_level(expr) => (expr.span, "()"),
            Node::Expr(expr) if is_a_logger(expr) => {
                self.logging = None;
                return false;
            }
            _ => return false,
        };
        let range = self.range(span);
        if let Some(edits) = &mut self.logging {
            edits.push(Edit { range, text: text.into() });
        }
        true
    }

    fn statement(&mut self, statement: &'a Stmt) {
        match &statement.kind {
            StmtKind::Class(class) => self.owners.push((class.kind == ClassKind::Object).then_some(&class.name.text)),
            // The parser gives `def f() { … }` a result type that takes up no text.
            StmtKind::Def(def) if def.result.as_ref().is_some_and(|ty| ty.span.start == ty.span.end) => {
                if let Some(list) = def.param_lists.last() {
                    self.replace(list.span.end, list.span.end, ": Unit =");
                }
            }
            _ => {}
        }
    }

    fn expression(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::New { body: Some(_), .. } => self.owners.push(None),
            ExprKind::New { parents, .. } => parents.iter().for_each(|parent| self.new_context(expr.span, parent)),
            ExprKind::OpAssign { target, operator, args }
                if operator.text == "+=" && self.means(target, Meaning::OldAccumulator) =>
            {
                if let [amount] = &args[..] {
                    self.replace(target.span.end, amount.span.start, ".add(");
                    self.replace(amount.span.end, amount.span.end, ")");
                }
            }
            ExprKind::Select { receiver, name, .. } => self.class_name(receiver, &name.text, name.span.end),
            ExprKind::Apply { .. } => Call::of(expr).into_iter().for_each(|call| {
                self.cases_of_two(&call);
                self.call(&call);
            }),
            _ => {}
        }
    }

    fn call(&mut self, call: &Call) {
        if !matches!(call.method, "parallelize" | "makeRDD" | "broadcast" | "accumulator") {
            return;
        }
        let name = self.name_span(call);
        if call.receiver.is_none() && (call.method == "makeRDD" || self.meaning(call.method).is_some()) {
            return;
        }
        // One that does not start from zero becomes a `match`, which needs brackets wherever a call does not.
        if let Some((_, false)) = call.old_accumulator() {
            let start = call.receiver.map_or(name, |receiver| receiver.span).start;
            self.replace(start, start, "(");
        }
        if call.receiver.is_none() {
            self.note(SHORT_FORMS);
            self.replace(name.start, name.start, "sc.");
        }
        match (call.method, call.old_accumulator(), call.args) {
            (_, Some((method, from_zero)), [initial, rest @ ..]) => {
                self.note(OLD_ACCUMULATOR);
                let label = rest.first().map(|label| format!("({})", &self.text[self.range(label.span)]));
                let mut modern = format!("{method}{}", label.unwrap_or_default());
                if !from_zero {
                    modern += &format!(" match {{ case a => a.add({}); a }})", &self.text[self.range(initial.span)]);
                }
                let last = self.range(rest.first().unwrap_or(initial).span).end;
                let end = self.text[last..].find(')').map_or(last, |length| last + length + 1);
                self.replace(name.start, self.base + end as u32, modern);
            }
            ("accumulator", ..) if call.receiver.is_none() => {
                self.replace(name.start, name.end, "longAccumulator");
            }
            ("parallelize" | "makeRDD", _, [data, ..]) => self.array_argument(data),
            _ => {}
        }
    }

    /// The method's name, without any brackets that the callee's span includes.
    fn name_span(&self, call: &Call) -> Span {
        if let ExprKind::Select { name, .. } = &call.callee.kind {
            return name.span;
        }
        let written = &self.text[self.range(call.callee.span)];
        let start = call.callee.span.start + written.find(call.method).unwrap_or_default() as u32;
        Span::new(start, start + call.method.len() as u32)
    }

    fn array_argument(&mut self, data: &Expr) {
        let Some(array) = Call::of(data).filter(|call| call.receiver.is_none() && call.method == "Array") else {
            return;
        };
        let is_object =
            |element: &Expr| matches!(element.kind, ExprKind::Literal(Literal::String(_)) | ExprKind::Tuple(_));
        if array.args.first().is_some_and(is_object) {
            self.note(ARRAY_OF_OBJECTS);
            let name = self.name_span(&array);
            self.replace(name.start, name.end, "Seq");
        }
    }

    fn cases_of_two(&mut self, call: &Call) {
        if let ("reduceByKey", [Expr { kind: ExprKind::Cases(_), span }]) = (call.method, call.args) {
            self.note(CASES_OF_TWO);
            let gap = Span::new(call.callee.span.end, span.start);
            if self.text[self.range(gap)].contains('(') {
                return self.replace(span.start, span.start, "(_, _) match ");
            }
            self.replace(gap.start, gap.end, "((_, _) match ");
            self.replace(span.end, span.end, ")");
        }
    }

    /// A context is already running, unless the program has stopped it.
    fn new_context(&mut self, whole: Span, parent: &Parent) {
        let TypeKind::Named { path, .. } = &parent.ty.kind else { return };
        if path.last().is_none_or(|name| name.text != "SparkContext") {
            return;
        }
        let new = whole.start + self.text[self.range(whole)].find("new").unwrap_or_default() as u32;
        self.replace(new, parent.ty.span.start, "");
        let name_end = parent.ty.span.end;
        match parent.arg_lists.first().map(Vec::as_slice) {
            None => self.replace(name_end, name_end, ".getOrCreate()"),
            Some([] | [_]) => self.replace(name_end, name_end, ".getOrCreate"),
            Some([master, application, ..]) => {
                self.replace(name_end, master.span.start, ".getOrCreate(new org.apache.spark.SparkConf().setMaster(");
                self.replace(master.span.end, application.span.start, ").setAppName(");
                self.replace(application.span.end, parent.span.end, "))");
            }
        }
    }

    /// `getClass.getName` in an object depends on the `package` line, which is about to go.
    fn class_name(&mut self, receiver: &Expr, method: &str, end: u32) {
        let Some(class) = Call::of(receiver).filter(|call| call.method == "getClass" && method == "getName") else {
            return;
        };
        let of_this = class.receiver.is_none_or(|this| this.kind == ExprKind::This(None));
        let path: Option<Vec<_>> = self.owners.iter().copied().collect();
        if let Some(path) = path.filter(|path| of_this && !path.is_empty() && !self.package.is_empty()) {
            let start = receiver.span.start;
            let end = end + if self.text[self.range(Span::new(end, end)).end..].starts_with("()") { 2 } else { 0 };
            self.replace(start, end, quoted(&format!("{}{}$", self.package, path.join("$"))));
        }
    }
}
