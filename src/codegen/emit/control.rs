//! Expressions that decide what runs next, and locals.

use std::mem;

use cranelift_codegen::ir::{Block, InstBuilder};

use super::join::Join;
use super::{Binding, Emitter, Operand, arithmetic};
use crate::codegen::helpers;
use crate::ir::{Expr, Label, Local, Op, Unary};
use crate::runtime::Kind;

/// What a `Break` may have to pass.
pub enum Scope<'a> {
    Label {
        label: Label,
        want: Kind,
        join: Join,
    },
    /// `handler` is the one around the whole `try`.
    Finally {
        finalizer: &'a Expr,
        handler: Block,
    },
}

impl<'a> Emitter<'a> {
    /// The result is [coerced](Self::coerce) to `want`.
    pub(super) fn expr(&mut self, expr: &'a Expr, want: Kind) -> Option<Operand> {
        let result = match expr {
            Expr::Const(value) => self.literal(value),
            Expr::Local(local) => self.local(*local, want),
            Expr::Let(local, value) => {
                let value = self.expr(value, local.kind)?;
                self.bind(*local, value);
                Operand::Unit
            }
            Expr::Set(local, value) => {
                let value = self.expr(value, local.kind)?;
                self.assign(*local, &value);
                Operand::Unit
            }
            Expr::Block(all) => {
                let Some((last, first)) = all.split_last() else { return Some(self.coerce(Operand::Unit, want)) };
                first.iter().try_for_each(|statement| self.expr(statement, Kind::Unit).map(drop))?;
                self.expr(last, want)?
            }
            Expr::If(parts) => self.branch(parts, want)?,
            Expr::Label(label, body) => self.label(*label, body, want)?,
            Expr::Break(label, value) => return self.leave_label(*label, value),
            Expr::Loop(body) => {
                let head = self.b.create_block();
                self.jump(head, &[]);
                self.b.switch_to_block(head);
                let outer = mem::replace(&mut self.may_repeat, true);
                let result = self.expr(body, Kind::Unit);
                self.may_repeat = outer;
                result?;
                self.poll();
                self.jump(head, &[]);
                return None;
            }
            Expr::Try(parts, exception) => self.attempt(&parts[0], want, |e| {
                let caught = e.call_rust(helpers::CATCH, &[]);
                let caught = e.accept(caught, Kind::Any);
                e.bind(*exception, caught);
                e.expr(&parts[1], want)
            })?,
            Expr::Op(Op::Landing, parts, _) => self.attempt(&parts[1], want, |e| {
                let key = e.expr(&parts[0], Kind::Any)?;
                let value = e.call_rust(helpers::LAND, &[key]);
                Some(e.accept(value, want))
            })?,
            Expr::Finally(parts) => self.finally(&parts[0], &parts[1], want)?,
            Expr::Op(op, operands, site) => self.operation(*op, operands, *site, want)?,
            Expr::Lambda(_) => unreachable!("lambdas are classes by now"),
        };
        Some(self.coerce(result, want))
    }

    fn local(&mut self, local: Local, want: Kind) -> Operand {
        match self.locals.get(&local.id).cloned() {
            Some(Binding::Val(operand)) => operand,
            Some(Binding::Primitive(kind, variable)) => Operand::Scalar(kind, self.b.use_var(variable)),
            Some(Binding::Reference(slot)) => {
                let value = self.peek(slot);
                self.snapshot(value, want)
            }
            // A local function is called before a `val` that it mentions exists.
            None => self.literal(&local.kind.zero()),
        }
    }

    fn assign(&mut self, local: Local, value: &Operand) {
        match self.locals.get(&local.id).cloned() {
            Some(Binding::Primitive(kind, variable)) => {
                let register = self.scalar(value, kind);
                self.b.def_var(variable, register);
            }
            Some(Binding::Reference(slot)) => {
                let owned = self.take(value);
                self.put(slot, owned);
            }
            _ => panic!("{} is not a variable here", local.name),
        }
    }

    fn branch(&mut self, [condition, then, otherwise]: &'a [Expr; 3], want: Kind) -> Option<Operand> {
        // Cranelift never turns a branch into a conditional move, and data-dependent branches mispredict.
        if let Some(kind) =
            arithmetic::cheap(then).filter(|kind| *kind != Kind::Bool && arithmetic::cheap(otherwise) == Some(*kind))
        {
            let condition = self.expr(condition, Kind::Bool)?;
            let condition = self.scalar(&condition, Kind::Bool);
            if let Some(known) = self.constant(condition) {
                return self.expr(if known != 0 { then } else { otherwise }, want);
            }
            let (then, otherwise) = (self.expr(then, kind)?, self.expr(otherwise, kind)?);
            let (then, otherwise) = (self.scalar(&then, kind), self.scalar(&otherwise, kind));
            return Some(Operand::Scalar(kind, self.b.ins().select(condition, then, otherwise)));
        }
        let (mut join, mut targets) = (Join::default(), [None; 2]);
        self.decide(condition, &mut targets);
        for (target, arm) in targets.into_iter().zip([then, otherwise]) {
            let Some(block) = target else { continue };
            self.b.switch_to_block(block);
            let result = self.expr(arm, want);
            self.arrive(&mut join, result);
        }
        self.meet(join)
    }

    /// Goes to the first target if the condition holds, and else to the second. Each is made when something goes there.
    /// `&&`, `||` and `!` thus become jumps, and never values.
    fn decide(&mut self, condition: &'a Expr, targets: &mut [Option<Block>; 2]) {
        match condition {
            Expr::Op(Op::Unbox(Kind::Bool), inner, _) if matches!(inner[0], Expr::If(_) | Expr::Block(_)) => {
                self.decide(&inner[0], targets);
            }
            Expr::Op(Op::Unary(Unary::Not, Kind::Bool), inner, _) => {
                targets.reverse();
                self.decide(&inner[0], targets);
                targets.reverse();
            }
            Expr::Block(all) if let [first @ .., last] = &all[..] => {
                if first.iter().all(|statement| self.expr(statement, Kind::Unit).is_some()) {
                    self.decide(last, targets);
                }
            }
            Expr::If(parts) => {
                let mut arms = [None; 2];
                self.decide(&parts[0], &mut arms);
                for (block, arm) in arms.into_iter().zip(&parts[1..]) {
                    let Some(block) = block else { continue };
                    self.b.switch_to_block(block);
                    self.decide(arm, targets);
                }
            }
            _ => {
                let Some(truth) = self.expr(condition, Kind::Bool) else { return };
                let truth = self.scalar(&truth, Kind::Bool);
                let known = self.constant(truth);
                let mut target = |index: usize| *targets[index].get_or_insert_with(|| self.b.create_block());
                match known {
                    Some(known) => [target(usize::from(known == 0))].map(|block| self.jump(block, &[]))[0],
                    None => {
                        let [yes, no] = [0, 1].map(target);
                        self.b.ins().brif(truth, yes, &[], no, &[]);
                    }
                }
            }
        }
    }

    fn label(&mut self, label: Label, body: &'a Expr, want: Kind) -> Option<Operand> {
        self.scopes.push(Scope::Label { label, want, join: Join::default() });
        let result = self.expr(body, want);
        let Some(Scope::Label { mut join, .. }) = self.scopes.pop() else { unreachable!("scopes nest") };
        self.arrive(&mut join, result);
        self.meet(join)
    }

    fn leave_label(&mut self, target: Label, value: &'a Expr) -> Option<Operand> {
        let wanted = |scope: &Scope| match scope {
            Scope::Label { label, want, .. } if *label == target => Some(*want),
            _ => None,
        };
        let value = self.expr(value, self.scopes.iter().rev().find_map(wanted).expect("a label around the break"))?;

        // Each finalizer on the way runs outside its own `try`.
        let (mut passed, inner_handler, mut value) = (Vec::new(), self.handler, Some(value));
        while let Some(mut scope) = self.scopes.pop() {
            let arrived = wanted(&scope).is_some();
            match &mut scope {
                Scope::Label { join, .. } if arrived => self.arrive(join, value.take()),
                Scope::Finally { finalizer, handler } if value.is_some() => {
                    self.handler = *handler;
                    value = self.expr(finalizer, Kind::Unit).and(value);
                }
                _ => {}
            }
            passed.push(scope);
            if arrived {
                break;
            }
        }
        self.scopes.extend(passed.into_iter().rev());
        self.handler = inner_handler;
        None
    }

    /// Emits the body with a handler of its own.
    fn attempt(
        &mut self,
        body: &'a Expr,
        want: Kind,
        handle: impl FnOnce(&mut Self) -> Option<Operand>,
    ) -> Option<Operand> {
        let (mut join, handler) = (Join::default(), self.cold_block());
        let outer = mem::replace(&mut self.handler, handler);
        let result = self.expr(body, want);
        self.handler = outer;
        self.arrive(&mut join, result);
        self.b.switch_to_block(handler);
        let result = handle(self);
        self.arrive(&mut join, result);
        self.meet(join)
    }

    fn finally(&mut self, body: &'a Expr, finalizer: &'a Expr, want: Kind) -> Option<Operand> {
        self.scopes.push(Scope::Finally { finalizer, handler: self.handler });
        let result = self.attempt(body, want, |e| {
            e.scopes.pop();
            let held = e.call_rust(helpers::CATCH, &[]);
            let held = e.accept(held, Kind::Any);
            e.expr(finalizer, Kind::Unit)?;
            e.throw(helpers::RESUME, &[held]);
            None
        })?;
        self.expr(finalizer, Kind::Unit).and(Some(result))
    }
}
