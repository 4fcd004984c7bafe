//! A constructor that only fills in fields becomes a plain [`Op::Make`], which writes each field once and takes no lock.

use super::{op, take, then};
use crate::ir::{Expr, Local, Op};
use crate::runtime::Class;

/// Changes a block that makes an instance, runs its expanded constructor and gives it, if nothing else sees the instance.
pub fn simplify(expr: &mut Expr) {
    let Expr::Block(all) = &*expr else { return };
    let [Expr::Let(instance, new), steps @ .., Expr::Local(result)] = &all[..] else { return };
    let (Expr::Op(Op::New(class), ..), true) = (&**new, instance == result) else { return };
    let mut filling =
        Filling { instance: *instance, class, fields: vec![None; class.fields().len()], code: Vec::new() };
    if steps.iter().all(|step| filling.add(step.clone())) {
        let zeros = class.fields().iter().map(|field| Expr::Const(field.kind.zero()));
        let fields = filling.fields.iter().zip(zeros).map(|(local, zero)| local.map_or(zero, Expr::Local));
        *expr = then(filling.code, op(Op::Make(filling.class), fields));
    }
}

struct Filling {
    instance: Local,
    class: &'static Class,
    /// What each field holds by now.
    fields: Vec<Option<Local>>,
    code: Vec<Expr>,
}

impl Filling {
    fn is_instance(&self, expr: &Expr) -> bool {
        matches!(expr, Expr::Local(local) if *local == self.instance)
    }

    /// False if the step needs the instance itself.
    fn add(&mut self, mut step: Expr) -> bool {
        match step {
            Expr::Block(steps) => steps.into_iter().all(|step| self.add(step)),
            Expr::Op(Op::SetField(_, index), ref mut operands, _) if self.is_instance(&operands[0]) => {
                let (mut value, field) =
                    (take(&mut operands[1]), Local::new("", self.class.fields()[index].kind, false));
                let is_apart = self.read_fields(&mut value);
                self.fields[index] = Some(field);
                self.code.push(Expr::Let(field, Box::new(value)));
                is_apart
            }
            _ => {
                let is_apart = self.read_fields(&mut step);
                self.code.push(step);
                is_apart
            }
        }
    }

    /// Replaces each reading of a field. A function may run later, and must see the field as it is then.
    fn read_fields(&self, expr: &mut Expr) -> bool {
        match expr {
            Expr::Op(Op::Field(_, index), operands, _) if self.is_instance(&operands[0]) => {
                self.fields[*index].map(|field| *expr = Expr::Local(field)).is_some()
            }
            Expr::Lambda(_) => {
                let mut is_apart = true;
                expr.walk(&mut |part| is_apart &= !self.is_instance(part));
                is_apart
            }
            _ => !self.is_instance(expr) && expr.children_mut().iter_mut().all(|child| self.read_fields(child)),
        }
    }
}
