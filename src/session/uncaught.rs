//! The report of an exception that nothing caught.

use crate::diagnostic::{Diagnostic, Severity};
use crate::runtime::exception::{self, CAUSE, STACK_OVERFLOW};
use crate::runtime::{Context, Thrown, Value};
use crate::source::Span;

/// A chain of causes can be a loop.
const MAX_CAUSES: usize = 8;

/// Why `statement` ended early.
pub(super) fn explain(cx: &mut Context, thrown: &Thrown, statement: Span) -> Diagnostic {
    match thrown {
        Thrown::Exception(exception) if exception.is_instance_of(exception::return_class()) => {
            Diagnostic::error(statement, "`return` was run after its method had ended")
        }
        Thrown::Exception(exception) => report(cx, exception, statement),
        Thrown::Interrupted => Diagnostic::interrupted(),
        Thrown::Exit(_) | Thrown::Killed => Diagnostic::error(statement, "the program was stopped"),
    }
}

fn report(cx: &mut Context, exception: &Value, statement: Span) -> Diagnostic {
    let cause = |exception: &Value| Some(exception.as_instance()?.get(CAUSE)).filter(|cause| !cause.is_null());
    let chain: Vec<_> = std::iter::successors(Some(exception.clone()), cause).take(MAX_CAUSES).collect();
    let root = chain.last().unwrap_or(exception);
    let mut texts = chain.iter().map(|exception| exception.to_text(cx).unwrap_or_else(|_| exception.class_name()));
    let mut report = Diagnostic::new(Severity::Error, texts.next().unwrap_or_default());
    report.hints.extend(texts.map(|text| format!("caused by {text}")));

    let surfaced = exception::place(exception).unwrap_or(statement);
    let origin = chain.iter().rev().find_map(exception::place).unwrap_or(surfaced);
    report = if origin == surfaced {
        report.with_label(origin, "")
    } else {
        let name = root.class_name();
        let name = name.rsplit('.').next().unwrap_or_default();
        report.with_label(origin, format!("{name} was thrown here")).with_label(surfaced, "and came out here")
    };
    if !statement.contains(origin) && !statement.contains(surfaced) {
        report = report.with_label(Span::new(statement.start, statement.start), "while this statement ran");
    }
    if root.is_instance_of(STACK_OVERFLOW.class()) {
        report = report.with_hint("a method keeps calling itself: check that its recursion ends");
    }
    report
}
