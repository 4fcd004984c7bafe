//! Where ways meet. Their operands stay in registers as far as all of them have the same form.

use std::rc::Rc;

use cranelift_codegen::ir::Block;

use super::{Emitter, Operand, Ref, Register, Slot, WORD, operand};
use crate::runtime::value::tag;
use crate::runtime::{Class, Kind};

/// The ways that have come so far. Each waits in an empty block until the common form is known.
#[derive(Default)]
pub struct Join {
    ways: Vec<(Block, Operand)>,
}

enum Form {
    Unit,
    Scalar(Kind),
    /// With a slot if every way has a count to hand on.
    Ref(Option<Slot>),
    Record(&'static Class, Vec<Form>),
    Maybe(Box<Form>),
}

impl Emitter<'_> {
    pub(super) fn arrive(&mut self, join: &mut Join, operand: Option<Operand>) {
        if let Some(operand) = operand {
            let block = self.b.create_block();
            self.jump(block, &[]);
            join.ways.push((block, operand));
        }
    }

    pub(super) fn meet(&mut self, mut join: Join) -> Option<Operand> {
        if join.ways.len() <= 1 {
            let (block, operand) = join.ways.pop()?;
            self.b.switch_to_block(block);
            return Some(operand);
        }
        let form = self.common_form(&join.ways.iter().map(|(_, operand)| operand).collect::<Vec<_>>());
        let done = self.b.create_block();
        let result = self.parameters(done, &form);
        for (block, operand) in &join.ways {
            self.b.switch_to_block(*block);
            let mut registers = Vec::new();
            self.spread(Some(operand), &form, &mut registers);
            self.jump(done, &registers);
        }
        self.b.switch_to_block(done);
        Some(result)
    }

    fn is_none(&self, operand: &Operand) -> bool {
        matches!(operand, Operand::Ref(value) if self.constant(value.tag) == Some(tag::NONE.into()))
    }

    fn common_form(&mut self, all: &[&Operand]) -> Form {
        let contents: Vec<&Operand> = all
            .iter()
            .filter_map(|it| if let Operand::Maybe(_, content) = it { Some(&**content) } else { None })
            .collect();
        match all[0] {
            Operand::Unit if all.iter().all(|it| matches!(it, Operand::Unit)) => Form::Unit,
            Operand::Scalar(kind, _) if all.iter().all(|it| matches!(it, Operand::Scalar(own, _) if own == kind)) => {
                Form::Scalar(*kind)
            }
            Operand::Record(class, fields) if let Some(records) = records_of(class, all) => {
                let column = |index| records.iter().map(|fields: &&[Operand]| &fields[index]).collect::<Vec<_>>();
                Form::Record(class, (0..fields.len()).map(|index| self.common_form(&column(index))).collect())
            }
            _ if !contents.is_empty()
                && contents.len() + all.iter().filter(|it| self.is_none(it)).count() == all.len() =>
            {
                Form::Maybe(Box::new(self.common_form(&contents)))
            }
            _ => {
                let borrows = |it: &&Operand| matches!(it, Operand::Ref(value) if value.owner.is_none() && !self.is_uncounted(*value));
                let owns = |it: &&Operand| {
                    matches!(it, Operand::Ref(Ref { owner: Some(_), .. }) | Operand::Record(..) | Operand::Maybe(..))
                };
                Form::Ref((all.iter().any(owns) && !all.iter().any(borrows)).then(|| self.new_slot()))
            }
        }
    }

    fn parameters(&mut self, block: Block, form: &Form) -> Operand {
        let mut parameter = |ty| self.b.append_block_param(block, ty);
        match form {
            Form::Unit => Operand::Unit,
            Form::Scalar(kind) => Operand::Scalar(*kind, parameter(operand::register_type(*kind))),
            Form::Ref(owner) => Operand::Ref(Ref { tag: parameter(WORD), bits: parameter(WORD), owner: *owner }),
            Form::Record(class, fields) => {
                Operand::Record(class, fields.iter().map(|field| self.parameters(block, field)).collect())
            }
            Form::Maybe(content) => {
                Operand::Maybe(parameter(operand::register_type(Kind::Bool)), Rc::new(self.parameters(block, content)))
            }
        }
    }

    /// Without an operand, as for the content of a `None`, the registers are zeros.
    fn spread(&mut self, operand: Option<&Operand>, form: &Form, registers: &mut Vec<Register>) {
        match (form, operand) {
            (Form::Unit, _) => {}
            (Form::Scalar(kind), _) => {
                let operand = operand.cloned().unwrap_or_else(|| self.literal(&kind.zero()));
                registers.push(self.scalar(&operand, *kind));
            }
            (Form::Ref(Some(slot)), Some(operand)) => {
                let owned = self.take(operand);
                self.fill(*slot, owned);
                registers.extend(owned.registers());
            }
            (Form::Ref(None), Some(operand)) => registers.extend(self.boxed(operand).registers()),
            (Form::Ref(_), None) => registers.extend([self.word(0); 2]),
            (Form::Record(_, forms), Some(Operand::Record(_, fields))) => {
                forms.iter().zip(fields.iter()).for_each(|(form, field)| self.spread(Some(field), form, registers));
            }
            (Form::Record(_, forms), _) => forms.iter().for_each(|form| self.spread(None, form, registers)),
            (Form::Maybe(form), Some(Operand::Maybe(present, content))) => {
                registers.push(*present);
                self.spread(Some(content), form, registers);
            }
            (Form::Maybe(form), _) => {
                registers.push(self.truth(false));
                self.spread(None, form, registers);
            }
        }
    }
}

/// The fields of each, if all are records of the class.
fn records_of<'o>(class: &Class, all: &[&'o Operand]) -> Option<Vec<&'o [Operand]>> {
    let fields = |operand: &&'o Operand| match operand {
        Operand::Record(own, fields) if *own == class => Some(&fields[..]),
        _ => None,
    };
    all.iter().map(fields).collect()
}
