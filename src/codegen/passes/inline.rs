//! Expands calls in place. A lambda that the callee only applies is expanded too, which is what turns
//! `for (i <- 0 until n)` into a loop and `mapValues(f)` into one function.

use std::sync::{Arc, LazyLock};

use hashbrown::HashMap;
use parking_lot::Mutex;

use super::{close, constructors, returns, take, then};
use crate::ir::{Body, Expr, Label, Local, Op};
use crate::runtime::{Class, Function, Kind, RustFn, Site};

/// Sizes in nodes: of a program's function as written, of the same once expanded, and of a lambda that is copied.
const SMALL: usize = 80;
pub(super) const SMALL_EXPANDED: usize = 240;
const SMALL_LAMBDA: usize = 40;
const FEW_CLASSES: usize = 4;
/// Of calls expanded inside one another.
const MAX_DEPTH: usize = 64;

pub fn expand(function: &'static Function) -> Body {
    Inliner::default().expand(function)
}

#[derive(Default)]
struct Inliner {
    /// The functions being expanded, which keeps recursive ones as calls.
    active: Vec<&'static Function>,
}

impl Inliner {
    fn expand(&mut self, function: &'static Function) -> Body {
        let mut body = close::closed(function);
        returns::throw_catchable(&mut body.expr);
        self.active.push(function);
        self.visit(&mut body.expr);
        self.active.pop();
        body
    }

    /// The expanded body of a function that is worth copying into its callers.
    fn template(&mut self, function: &'static Function) -> Option<Arc<Body>> {
        type Templates = HashMap<&'static Function, Option<Arc<Body>>>;
        static TEMPLATES: LazyLock<Mutex<Templates>> = LazyLock::new(Mutex::default);
        let written = function.body::<Body>()?;
        if self.active.contains(&function) || self.active.len() > MAX_DEPTH {
            return None;
        }
        if let Some(known) = TEMPLATES.lock().get(function) {
            return known.clone();
        }
        let template = (written.library || fits(&written.expr, SMALL)).then(|| self.expand(function));
        let template = template.filter(|body| body.library || fits(&body.expr, SMALL_EXPANDED)).map(Arc::new);
        TEMPLATES.lock().insert(function, template.clone());
        template
    }

    fn visit(&mut self, expr: &mut Expr) {
        expr.children_mut().iter_mut().for_each(|child| self.visit(child));
        let Expr::Op(op, operands, site) = expr else { return constructors::simplify(expr) };
        *expr = match *op {
            Op::Call(function) if let Some(body) = function.body::<RustFn>() => return *op = Op::Rust(*body),
            Op::Call(function) if let Some(template) = self.template(function) => {
                instantiate(&template, std::mem::take(operands), *site)
            }
            Op::Invoke { name, likely: Some(class) } => self.guess(name, class, std::mem::take(operands), *site),
            Op::Apply if matches!(&operands[0], Expr::Lambda(body) if body.params.len() == operands.len() - 1) => {
                let Expr::Lambda(body) = operands.remove(0) else { return };
                apply(*body, std::mem::take(operands))
            }
            _ => return,
        };
    }

    /// Calls the method directly for each class that the receiver can have so far, if those are few.
    fn guess(&mut self, name: &'static str, declared: &'static Class, operands: Vec<Expr>, site: Site) -> Expr {
        let mut start = Vec::new();
        let operands: Vec<Expr> =
            operands.into_iter().map(|operand| bind(Local::new("", Kind::Any, false), operand, &mut start)).collect();
        let mut call = Expr::Op(Op::Invoke { name, likely: None }, operands.clone(), site);
        for class in declared.concrete_classes(FEW_CLASSES).unwrap_or_else(|| vec![declared]).into_iter().rev() {
            let Some(method) = class.method(name, operands.len()) else { continue };
            let mut direct = Expr::Op(Op::Call(method), operands.clone(), site);
            self.visit(&mut direct);
            call = Expr::branch(Expr::Op(Op::IsExactly(class), operands[..1].to_vec(), site), direct, call);
        }
        then(start, call)
    }
}

pub(super) fn fits(expr: &Expr, nodes: usize) -> bool {
    fn spend(expr: &Expr, budget: usize) -> Option<usize> {
        expr.children().iter().try_fold(budget.checked_sub(1)?, |budget, child| spend(child, budget))
    }
    spend(expr, nodes).is_some()
}

/// Something that can stand for the argument any number of times.
fn bind(param: Local, argument: Expr, start: &mut Vec<Expr>) -> Expr {
    let accepts = |kind| !param.mutable && (param.kind == Kind::Any || param.kind == kind);
    match &argument {
        Expr::Const(value) if accepts(value.kind()) => argument,
        Expr::Local(local) if !local.mutable && accepts(local.kind) => argument,
        _ => {
            start.push(Expr::Let(param, Box::new(argument)));
            Expr::Local(param)
        }
    }
}

fn apply(lambda: Body, arguments: Vec<Expr>) -> Expr {
    let lets = lambda.params.into_iter().zip(arguments).map(|(param, argument)| Expr::Let(param, Box::new(argument)));
    then(lets.collect(), lambda.expr)
}

fn instantiate(template: &Body, arguments: Vec<Expr>, site: Site) -> Expr {
    assert_eq!(template.params.len(), arguments.len(), "the number of arguments at {site:?}");
    let mut copier = Copier { site: template.library.then_some(site), ..Copier::default() };
    let mut start = Vec::new();
    for (param, argument) in template.params.iter().zip(arguments) {
        match argument {
            Expr::Lambda(lambda)
                if let Some(uses) = applications(&template.expr, *param, lambda.params.len())
                    && (uses <= 1 || fits(&lambda.expr, SMALL_LAMBDA)) =>
            {
                copier.lambdas.insert(param.id, (Expr::Lambda(lambda), uses));
            }
            argument => drop(copier.locals.insert(param.id, bind(param.fresh(), argument, &mut start))),
        }
    }
    let mut expr = template.expr.clone();
    copier.visit(&mut expr);
    then(start, expr)
}

/// How often a parameter is applied, if that is its only use.
fn applications(expr: &Expr, param: Local, arity: usize) -> Option<usize> {
    let (mut mentions, mut applications) = (0, 0);
    expr.walk(&mut |expr| match expr {
        Expr::Local(local) if *local == param => mentions += 1,
        Expr::Op(Op::Apply, operands, _) if operands.len() == arity + 1 => {
            applications += usize::from(matches!(operands[0], Expr::Local(local) if local == param));
        }
        _ => {}
    });
    (mentions == applications).then_some(applications)
}

/// Gives a copy of some code locals and labels of its own, and puts arguments in.
#[derive(Default)]
struct Copier {
    site: Option<Site>,
    locals: HashMap<u32, Expr>,
    labels: HashMap<Label, Label>,
    /// Each with the number of applications that are still to come.
    lambdas: HashMap<u32, (Expr, usize)>,
}

impl Copier {
    fn declare(&mut self, local: &mut Local) {
        let id = local.id;
        *local = local.fresh();
        self.locals.insert(id, Expr::Local(*local));
    }

    fn visit(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Local(local) if let Some(replacement) = self.locals.get(&local.id) => {
                return *expr = replacement.clone();
            }
            Expr::Set(local, _) if let Some(Expr::Local(renamed)) = self.locals.get(&local.id) => *local = *renamed,
            Expr::Let(local, _) | Expr::Try(_, local) => self.declare(local),
            Expr::Lambda(body) => body.params.iter_mut().for_each(|param| self.declare(param)),
            Expr::Label(label, _) => *label = *self.labels.entry(*label).insert(Label::fresh()).get(),
            Expr::Break(label, _) => *label = self.labels.get(label).copied().unwrap_or(*label),
            Expr::Op(_, _, site) => *site = self.site.unwrap_or(*site),
            _ => {}
        }
        expr.children_mut().iter_mut().for_each(|child| self.visit(child));
        if let Expr::Op(Op::Apply, operands, _) = expr
            && let Expr::Local(function) = operands[0]
            && let Some(Expr::Lambda(lambda)) = self.next_use(function)
        {
            *expr = apply(*lambda, operands.split_off(1));
        }
    }

    /// The last use takes the lambda itself, so that nested lambdas are not copied once for each level.
    fn next_use(&mut self, function: Local) -> Option<Expr> {
        let (lambda, uses) = self.lambdas.get_mut(&function.id)?;
        *uses -= 1;
        if *uses == 0 {
            return Some(take(lambda));
        }
        let mut copy = lambda.clone();
        Copier::default().visit(&mut copy);
        Some(copy)
    }
}
