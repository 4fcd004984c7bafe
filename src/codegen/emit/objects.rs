//! Instances and options: making, testing, comparing and taking apart.

use std::mem::offset_of;
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, types};

use super::{Emitter, Operand, Ref, Register, VALUE_SIZE, WORD};
use crate::codegen::helpers;
use crate::ir::Binary;
use crate::runtime::collections::{Range, Sequence, list};
use crate::runtime::heap::{self, HEADER_SIZE, Header};
use crate::runtime::pool::{self, Shelf};
use crate::runtime::value::tag;
use crate::runtime::{CONTESTED, Class, Context, Kind, Shape, instance};

/// Of a record or an option that is kept in registers. Without a limit, nesting could double the size at each step.
const MAX_PARTS: usize = 32;

fn field_offset(index: usize) -> usize {
    HEADER_SIZE + index * VALUE_SIZE
}

impl Emitter<'_> {
    pub(super) fn make(&mut self, class: &'static Class, mut fields: Vec<Operand>) -> Operand {
        fields.extend(class.fields()[fields.len()..].iter().map(|field| self.literal(&field.kind.zero())));
        self.in_registers_if(Shape::flattens(class) || class == Range::class(), Operand::Record(class, fields.into()))
    }

    pub(super) fn some(&mut self, content: Operand) -> Operand {
        let present = self.truth(true);
        self.in_registers_if(true, Operand::Maybe(present, Rc::new(content)))
    }

    fn in_registers_if(&mut self, allowed: bool, operand: Operand) -> Operand {
        if allowed && operand.size() <= MAX_PARTS { operand } else { Operand::Ref(self.boxed(&operand)) }
    }

    /// The result is owned.
    pub(super) fn allocate(&mut self, class: &'static Class, fields: &[Operand]) -> Ref {
        let object = self.new_object(fields.len());
        for (index, field) in fields.iter().enumerate() {
            let owned = self.take(field);
            self.store_ref(owned, object, field_offset(index));
        }
        let tag = self.word(class.tag() | u64::from(tag::COUNTED));
        if class.may_cycle() {
            self.call(helpers::watch as _, &[self.cx, tag, object]);
        }
        Ref::borrowed(tag, object)
    }

    /// An instance of which only the header is written.
    fn new_object(&mut self, fields: usize) -> Register {
        let afresh = |e: &mut Self| [e.word(fields as u64)].map(|count| e.call(helpers::allocate as _, &[count]).tag);
        let Some(shelf) = pool::shelf_for(instance::size(fields)) else { return afresh(self)[0] };
        let [first, room] =
            [offset_of!(Shelf, first), offset_of!(Shelf, room)].map(|at| shelf * size_of::<Shelf>() + at);
        let kept = |e: &mut Self, empty| {
            let shelves = e.load(WORD, e.cx, offset_of!(Context, shelves));
            let object = e.load(WORD, shelves, first);
            e.require(object, empty);
            let (next, spare) = (e.load(WORD, object, pool::LINK_OFFSET), e.load(WORD, shelves, room));
            let (spare, header) = (e.b.ins().iadd_imm_u(spare, 1), e.word(Header::of_instance(fields)));
            e.store(next, shelves, first);
            e.store(spare, shelves, room);
            e.store(header, object, 0);
            if cfg!(debug_assertions) {
                let one = e.word(1);
                e.call(heap::note_live as _, &[one]);
            }
            [object]
        };
        self.fast_or_slow(kept, afresh)[0]
    }

    /// Whether or not the value is counted.
    pub(super) fn has_tag(&mut self, value: Ref, tag: u64) -> Register {
        let plain = self.plain_tag(value);
        self.is(plain, tag)
    }

    /// The tag without the bit that says whether the value is counted.
    fn plain_tag(&mut self, value: Ref) -> Register {
        self.b.ins().band_imm_s(value.tag, !i64::from(tag::COUNTED))
    }

    pub(super) fn known_class(&mut self, value: Ref) -> Option<&'static Class> {
        let known = self.constant(value.tag).filter(|known| *known as u8 & !tag::COUNTED == tag::INSTANCE)?;
        // SAFETY: the tag of an instance holds the address of its class, and classes are never freed.
        Some(unsafe { &*((known as u64 >> 8) as *const Class) })
    }

    fn has_class(&mut self, value: Ref, class: &'static Class) -> Register {
        if let Some(known) = self.constant(value.tag) {
            return self.truth(known as u64 & !u64::from(tag::COUNTED) == class.tag());
        }
        self.has_tag(value, class.tag())
    }

    pub(super) fn is_instance(&mut self, operand: &Operand, class: &'static Class, exactly: bool) -> Register {
        match *operand {
            Operand::Record(own, _) => self.truth(if exactly { own == class } else { own.descends_from(class) }),
            Operand::Ref(value) if !exactly && let Some(own) = self.known_class(value) => {
                self.truth(own.descends_from(class))
            }
            Operand::Ref(value) if exactly || class.is_tuple() => self.has_class(value, class),
            Operand::Ref(value) => self.descends_from(value, class),
            _ => self.truth(false),
        }
    }

    /// The address of an instance's class. Any other value goes to `otherwise`.
    pub(super) fn class_of(&mut self, value: Ref, otherwise: Block) -> Register {
        let code = self.b.ins().band_imm_u(value.tag, i64::from(!tag::COUNTED));
        let is_instance = self.is(code, tag::INSTANCE.into());
        self.require(is_instance, otherwise);
        self.b.ins().ushr_imm_u(value.tag, 8)
    }

    fn descends_from(&mut self, value: Ref, class: &'static Class) -> Register {
        let address = self.address(class);
        let is_leaf = !class.is_extended.load(Relaxed);
        let seated = |e: &mut Self, otherwise| {
            if is_leaf {
                let is_extended = e.load(types::I8, address, offset_of!(Class, is_extended));
                e.divert(is_extended, otherwise);
                return [e.has_class(value, class)];
            }
            let own = e.class_of(value, otherwise);
            let seated = e.load(WORD, own, offset_of!(Class, ancestors) + class.seat * size_of::<usize>());
            let contested = e.is(seated, CONTESTED as u64);
            e.divert(contested, otherwise);
            [e.b.ins().icmp(IntCC::Equal, seated, address)]
        };
        self.fast_or_slow(seated, |e| {
            let answer = e.call(helpers::is_instance as _, &[value.tag, value.bits, address]).tag;
            [e.is(answer, 1)]
        })[0]
    }

    /// Throws unless the operand is an instance of the class.
    fn cast(&mut self, operand: &Operand, class: &'static Class) -> Ref {
        let value = self.boxed(operand);
        let exact = self.has_class(value, class);
        if !self.known_class(value).is_some_and(|own| own.descends_from(class)) {
            let (otherwise, done) = (self.cold_block(), self.b.create_block());
            self.b.ins().brif(exact, done, &[], otherwise, &[]);
            self.b.switch_to_block(otherwise);
            if class.is_extended.load(Relaxed) {
                let descends = self.descends_from(value, class);
                self.divert(descends, done);
            }
            let address = self.address(class);
            self.try_call(helpers::cast as _, &[value.tag, value.bits, address]);
            self.jump(if class.is_tuple() { self.handler } else { done }, &[]);
            self.b.switch_to_block(done);
        }
        value
    }

    pub(super) fn load_field(&mut self, object: Register, index: usize, kind: Kind) -> Operand {
        match kind {
            Kind::Any => Operand::Ref(self.load_ref(object, field_offset(index))),
            _ => self.load_scalar(kind, object, field_offset(index) + 8),
        }
    }

    pub(super) fn field(&mut self, operand: &Operand, class: &'static Class, index: usize, want: Kind) -> Operand {
        if let Operand::Record(own, fields) = operand
            && own.descends_from(class)
        {
            return fields[index].clone();
        }
        let (object, field) = (self.cast(operand, class), &class.fields()[index]);
        if !field.is_guarded() {
            return self.load_field(object.bits, index, field.kind);
        }
        let index = self.word(index as u64);
        let owned = self.call(helpers::get_field as _, &[object.tag, object.bits, index]);
        self.accept(owned, want)
    }

    pub(super) fn set_field(
        &mut self,
        operand: &Operand,
        class: &'static Class,
        index: usize,
        value: &Operand,
    ) -> Operand {
        let (object, field) = (self.cast(operand, class), &class.fields()[index]);
        let owned = self.take(value);
        if field.is_guarded() {
            let index = self.word(index as u64);
            self.call(helpers::set_field as _, &[object.tag, object.bits, index, owned.tag, owned.bits]);
        } else if field.kind.is_primitive() {
            self.store(owned.bits, object.bits, field_offset(index) + 8);
        } else {
            // A constructor is writing over null. Anything else that was there may be borrowed, so it is never released.
            self.store_ref(owned, object.bits, field_offset(index));
        }
        Operand::Unit
    }

    pub(super) fn is_some(&mut self, operand: &Operand) -> Register {
        match operand {
            Operand::Maybe(present, _) => *present,
            Operand::Ref(value) if let Some(known) = self.constant(value.tag) => {
                self.truth(known as u8 & tag::SOME != 0)
            }
            Operand::Ref(value) => {
                let bit = self.b.ins().band_imm_u(value.tag, i64::from(tag::SOME));
                self.b.ins().icmp_imm_u(IntCC::NotEqual, bit, 0)
            }
            _ => self.truth(false),
        }
    }

    pub(super) fn some_value(&mut self, operand: &Operand) -> Operand {
        if let Operand::Maybe(_, content) = operand {
            return Operand::clone(content);
        }
        let value = self.boxed(operand);
        let direct = |e: &mut Self, nested| {
            let is_nested = e.has_tag(value, (tag::SOME | tag::NESTED).into());
            e.divert(is_nested, nested);
            [e.b.ins().band_imm_s(value.tag, !i64::from(tag::SOME)), value.bits]
        };
        let [tag, bits] = self.fast_or_slow(direct, |e| e.load_ref(value.bits, field_offset(0)).registers());
        Operand::Ref(Ref::borrowed(tag, bits))
    }

    pub(super) fn same(&mut self, a: &Operand, b: &Operand) -> Register {
        for (first, second) in [(a, b), (b, a)] {
            let Operand::Ref(literal) = second else { continue };
            match (first, self.constant(literal.tag).map(|tag| tag as u8)) {
                (Operand::Maybe(present, _), Some(tag::NONE)) => {
                    return self.unary(crate::ir::Unary::Not, Kind::Bool, *present);
                }
                (Operand::Ref(value), Some(code @ (tag::NULL | tag::NONE))) => return self.is(value.tag, code.into()),
                (_, Some(tag::NULL | tag::NONE)) => return self.truth(false),
                _ => {}
            }
        }
        let (a, b) = (self.boxed(a), self.boxed(b));
        self.same_words(a, b)
    }

    fn same_words(&mut self, a: Ref, b: Ref) -> Register {
        let (a_tag, b_tag) = (self.plain_tag(a), self.plain_tag(b));
        let (tags, bits) = (self.b.ins().bxor(a_tag, b_tag), self.b.ins().bxor(a.bits, b.bits));
        let difference = self.b.ins().bor(tags, bits);
        self.is(difference, 0)
    }

    pub(super) fn equals(&mut self, a: &Operand, b: &Operand) -> Register {
        if let (Operand::Scalar(kind, a), Operand::Scalar(other, b)) = (a, b)
            && kind == other
        {
            let equal = self.binary(Binary::Eq, *kind, *a, *b);
            return self.scalar(&equal, Kind::Bool);
        }
        let (a, b) = (self.boxed(a), self.boxed(b));
        let in_general = |e: &mut Self| {
            let answer = e.call_rust(helpers::EQUALS, &[Operand::Ref(a), Operand::Ref(b)]);
            [e.primitive_in(Kind::Bool, answer.bits)]
        };
        let nil = Some(list(Vec::new()).bits as i64);
        if let Some(&(other, nil)) = [(a, b), (b, a)].iter().find(|(_, literal)| self.constant(literal.bits) == nil)
            && self.constant(nil.tag) == Some(Sequence::tag() as i64)
        {
            return self.fast_or_slow(|e, otherwise| [e.is_nil(other, nil, otherwise)], in_general)[0];
        }
        // Unless one is an object, or they may be numbers that are equal in different forms, the words decide.
        let by_words = |e: &mut Self, otherwise| {
            let either = e.b.ins().bor(a.tag, b.tag);
            let kinds = e.b.ins().band_imm_u(either, i64::from(tag::HEAP | tag::SOME | tag::SHORT_STR));
            let text = e.is(kinds, tag::SHORT_STR.into());
            let (same_tag, low) = (
                e.b.ins().icmp(IntCC::Equal, a.tag, b.tag),
                e.b.ins().icmp_imm_u(IntCC::UnsignedLessThanOrEqual, either, i64::from(tag::LONG)),
            );
            let whole = e.b.ins().band(same_tag, low);
            let decided = e.b.ins().bor(text, whole);
            e.require(decided, otherwise);
            [e.same_words(a, b)]
        };
        self.fast_or_slow(by_words, in_general)[0]
    }
}
