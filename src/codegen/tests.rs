//! Trees built by hand, for what is hard to reach on purpose from a program.

use std::sync::Arc;

use super::Jit;
use crate::ir::{Binary, Body, Expr, Label, Local, Op};
use crate::runtime::kernel::Operator;
use crate::runtime::pipeline::{Input, Pass, Pipeline};
use crate::runtime::{CONCAT, Console, Context, Function, Kind, Result, Site, Stream, Thrown, Value, tuple_class};

struct Silent;

impl Console for Silent {
    fn write(&self, _: Stream, _: &str) -> Result<()> {
        Ok(())
    }
}

fn context() -> Context {
    Context::driver(Arc::new(Silent), Arc::default(), &Jit)
}

fn op<const N: usize>(op: Op, operands: [Expr; N]) -> Expr {
    Expr::Op(op, operands.into(), Site::BUILTIN)
}

fn int(operator: Binary, left: Expr, right: i32) -> Expr {
    op(Op::Binary(operator, Kind::Int), [left, Expr::constant(right)])
}

fn lambda<const N: usize>(body: impl FnOnce([Expr; N]) -> Expr) -> Expr {
    let params = [(); N].map(|()| Local::new("x", Kind::Any, false));
    Expr::Lambda(Box::new(Body::new(params.into(), body(params.map(Expr::Local)))))
}

fn run(cx: &mut Context, expr: Expr) -> Result<Value> {
    let function = Function::new("test", 0);
    function.define(Body::new(Vec::new(), expr));
    function.call(cx, &[])
}

fn shown(expr: Expr) -> String {
    let cx = &mut context();
    match run(cx, expr) {
        Ok(value) => value.to_text(cx).unwrap(),
        Err(Thrown::Exception(exception)) => exception.to_text(cx).unwrap(),
        Err(other) => format!("{other:?}"),
    }
}

#[test]
fn a_wrong_tree_throws_instead_of_reading_memory() {
    assert_eq!(
        shown(op(Op::Field(tuple_class(2), 1), [Expr::constant(7)])),
        "java.lang.ClassCastException: class java.lang.Integer cannot be cast to class scala.Tuple2 \
         (java.lang.Integer is in module java.base of loader 'bootstrap'; \
         scala.Tuple2 is in unnamed module of loader 'app')"
    );
    assert_eq!(
        shown(int(Binary::Add, op(Op::Rust(CONCAT), [Expr::constant("longer than a short string")]), 1)),
        "java.lang.ClassCastException: class java.lang.String cannot be cast to class java.lang.Integer \
         (java.lang.String and java.lang.Integer are in module java.base of loader 'bootstrap')"
    );
}

#[test]
fn division_never_traps() {
    let divide = |a: i32, b: i32| {
        let divisor = op(Op::Rust(crate::rust_fn!(|cx, n: i32| n)), [Expr::constant(b)]);
        shown(op(Op::Binary(Binary::Div, Kind::Int), [Expr::constant(a), divisor]))
    };
    assert_eq!(divide(i32::MIN, -1), "-2147483648");
    assert_eq!(divide(-7, 2), "-3");
    assert_eq!(divide(1, 0), "java.lang.ArithmeticException: / by zero");
}

#[test]
fn a_break_from_a_lambda_runs_the_finalizer_on_its_way() {
    let (log, exit) = (Local::new("log", Kind::Any, true), Label::fresh());
    let append = |text| Expr::Set(log, Box::new(op(Op::Rust(CONCAT), [Expr::Local(log), Expr::constant(text)])));
    let leaving = lambda(|[]| Expr::Block(vec![append(" in the lambda,"), Expr::Break(exit, Box::new(Expr::UNIT))]));
    let call = op(Op::Rust(crate::rust_fn!(|cx, function: &Value| function.apply(cx, [])?)), [leaving]);
    let guarded = Expr::Finally(Box::new([Expr::Block(vec![call, append(" never")]), append(" finally")]));
    let start = Expr::Let(log, Box::new(Expr::constant("start,")));
    let program = Expr::Block(vec![
        start,
        Expr::Label(exit, Box::new(guarded)),
        op(Op::Some, [op(Op::Some, [Expr::Local(log)])]),
    ]);
    assert_eq!(shown(program), "Some(Some(start, in the lambda, finally))");
}

#[test]
fn a_stage_is_stored_flat_and_widens_its_state_when_it_must() -> Result<()> {
    let cx = &mut context();
    let odd_pairs = lambda(|[n]| {
        let pair = op(Op::Make(tuple_class(2)), [int(Binary::Rem, n.clone(), 3), n.clone()]);
        Expr::branch(int(Binary::Eq, int(Binary::And, n, 1), 1), op(Op::Some, [pair]), Expr::constant(Value::NONE))
    });
    let (odd_pairs, pass) = (run(cx, odd_pairs)?, Pass::new(1));
    let numbers = || Pipeline::new(Input::Range { kind: Kind::Int, start: 1, step: 1, len: 20 });
    let stage = || numbers().then(Operator::FlatMap, odd_pairs.clone(), pass.clone());
    assert_eq!(stage().store(cx, true)?.bytes(), 10 * 16);
    assert_eq!(pass.records.load(std::sync::atomic::Ordering::Relaxed), 10);

    let join = run(cx, lambda(|[a, b]| op(Op::Rust(CONCAT), [a, Expr::constant(" and "), b])))?;
    let combined = Arc::new(stage().combine(cx, None, &join, None)?);
    let folded = Pipeline::new(Input::Rows(vec![combined])).fold(cx, None, &join)?.unwrap_or_default();
    assert_eq!(folded.as_str(), Some("(1,1 and 7 and 13 and 19) and (0,3 and 9 and 15) and (2,5 and 11 and 17)"));

    let spread =
        run(cx, lambda(|[n]| op(Op::Rust(crate::rust_fn!(|cx, n: i32| Value::array(vec![n.into(); 2]))), [n])))?;
    assert_eq!(numbers().then(Operator::FlatMap, spread, Pass::new(2)).count(cx)?, 40);
    Ok(())
}
