//! Types, as small values that can be copied.

use std::sync::LazyLock;

use foldhash::HashSet;
use parking_lot::Mutex;

use super::catalog::ModuleId;
use super::symbols::{ClassId, ParamId};
use crate::runtime::Kind;

pub type Types = &'static [Type];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// Primitives, tuples and functions are classes too.
    Class(ClassId, Types),
    Param(ParamId),
    /// A package or an object of the library.
    Module(ModuleId),
    /// `A with B`
    And(Types),
    /// The type argument `_ <: T`. It holds `T` alone.
    Wildcard(Types),
    /// A type argument that is being inferred.
    Var(usize),
    /// A part of an expected type about which nothing is expected.
    Unknown,
    /// The element type of `Set()`: `Nothing`, unless it meets a better one before it is given a name.
    Undecided,
    /// In a library signature: `this.type`, `This` and `CC[…]`.
    Receiver,
    This,
    Rebuilt(Types),
}

/// The most elements of a tuple, and the most parameters of a function.
pub const MAX_ARITY: usize = 22;

/// The classes that the checker knows by itself, in the order of their ids. Tuples and functions follow.
pub const BASIC_CLASSES: [&str; 14] = [
    "Any", "AnyVal", "AnyRef", "Nothing", "Null", "Unit", "Boolean", "Byte", "Short", "Char", "Int", "Long", "Float",
    "Double",
];

const FIRST_TUPLE: usize = BASIC_CLASSES.len();
const FIRST_FUNCTION: usize = FIRST_TUPLE + MAX_ARITY;

/// Keeps one copy of each list of types.
pub fn list(types: &[Type]) -> Types {
    static LISTS: LazyLock<Mutex<HashSet<Types>>> = LazyLock::new(Mutex::default);
    if types.is_empty() {
        return &[];
    }
    let mut lists = LISTS.lock();
    lists.get(types).copied().unwrap_or_else(|| {
        let kept: Types = types.to_vec().leak();
        lists.insert(kept);
        kept
    })
}

impl Type {
    pub const ANY: Type = Type::basic(0);
    pub const ANY_VAL: Type = Type::basic(1);
    pub const ANY_REF: Type = Type::basic(2);
    pub const NOTHING: Type = Type::basic(3);
    pub const NULL: Type = Type::basic(4);
    pub const UNIT: Type = Type::basic(5);
    pub const BOOLEAN: Type = Type::basic(6);
    pub const BYTE: Type = Type::basic(7);
    pub const SHORT: Type = Type::basic(8);
    pub const CHAR: Type = Type::basic(9);
    pub const INT: Type = Type::basic(10);
    pub const LONG: Type = Type::basic(11);
    pub const FLOAT: Type = Type::basic(12);
    pub const DOUBLE: Type = Type::basic(13);

    const fn basic(index: usize) -> Type {
        Type::Class(ClassId(index), &[])
    }

    pub fn tuple(elements: &[Type]) -> Type {
        Type::Class(ClassId(FIRST_TUPLE + elements.len() - 1), list(elements))
    }

    pub fn function(params: &[Type], result: Type) -> Type {
        Type::Class(ClassId(FIRST_FUNCTION + params.len()), list(&[params, &[result]].concat()))
    }

    pub fn class(self) -> Option<ClassId> {
        match self {
            Type::Class(class, _) => Some(class),
            _ => None,
        }
    }

    /// The types directly inside this one.
    pub fn args(self) -> Types {
        match self {
            Type::Class(_, args) | Type::And(args) | Type::Wildcard(args) | Type::Rebuilt(args) => args,
            _ => &[],
        }
    }

    pub fn as_tuple(self) -> Option<Types> {
        (FIRST_TUPLE..FIRST_FUNCTION).contains(&self.class()?.0).then(|| self.args())
    }

    /// The parameters and the result.
    pub fn as_function(self) -> Option<(Types, Type)> {
        let (result, params) = self.args().split_last()?;
        (FIRST_FUNCTION..=FIRST_FUNCTION + MAX_ARITY).contains(&self.class()?.0).then_some((params, *result))
    }

    /// Whether it is `Unit`, `Boolean`, `Char` or a number.
    pub fn is_primitive(self) -> bool {
        matches!(self, Type::UNIT | Type::BOOLEAN) || self.is_numeric()
    }

    pub fn is_numeric(self) -> bool {
        self.is_integral() || matches!(self, Type::FLOAT | Type::DOUBLE)
    }

    pub fn is_integral(self) -> bool {
        matches!(self, Type::BYTE | Type::SHORT | Type::CHAR | Type::INT | Type::LONG)
    }

    /// Whether this number converts to the other by itself.
    pub fn widens_to(self, other: Type) -> bool {
        let rank = |ty: Type| ty.class().map(|class| class.0);
        self.is_numeric() && other.is_numeric() && (self == other || other != Type::CHAR && rank(self) < rank(other))
    }

    /// The narrowest number to which both widen.
    pub fn wider(self, other: Type) -> Type {
        match (self.widens_to(other), other.widens_to(self)) {
            (true, _) => other,
            (_, true) => self,
            _ => Type::INT,
        }
    }

    /// Java's box of this primitive, which differs from it only in that it may be null.
    pub fn boxed(self) -> Type {
        Type::And(list(&[self, Type::ANY_REF]))
    }

    pub fn unboxed(self) -> Option<Type> {
        match self {
            Type::And([primitive, Type::ANY_REF]) if primitive.is_primitive() => Some(*primitive),
            _ => None,
        }
    }

    pub fn kind(self) -> Kind {
        match self {
            Type::UNIT => Kind::Unit,
            Type::BOOLEAN => Kind::Bool,
            Type::CHAR => Kind::Char,
            Type::BYTE => Kind::Byte,
            Type::SHORT => Kind::Short,
            Type::INT => Kind::Int,
            Type::LONG => Kind::Long,
            Type::FLOAT => Kind::Float,
            Type::DOUBLE => Kind::Double,
            _ => Kind::Any,
        }
    }

    /// Replaces the outermost parts for which `replace` has an answer.
    pub fn map(self, replace: &mut impl FnMut(Type) -> Option<Type>) -> Type {
        if let Some(replaced) = replace(self) {
            return replaced;
        }
        let args: Vec<Type> = self.args().iter().map(|arg| arg.map(replace)).collect();
        if args == self.args() { self } else { self.with_args(&args) }
    }

    pub fn with_args(self, args: &[Type]) -> Type {
        match self {
            Type::Class(class, _) => Type::Class(class, list(args)),
            Type::And(_) => Type::And(list(args)),
            Type::Wildcard(_) => Type::Wildcard(list(args)),
            Type::Rebuilt(_) => Type::Rebuilt(list(args)),
            _ => self,
        }
    }

    pub fn substitute(self, from: &[Type], to: &[Type]) -> Type {
        if from.is_empty() {
            return self;
        }
        self.map(&mut |part| from.iter().zip(to).find(|(param, _)| **param == part).map(|(_, arg)| *arg))
    }

    pub fn contains(self, test: &impl Fn(Type) -> bool) -> bool {
        test(self) || self.args().iter().any(|arg| arg.contains(test))
    }

    pub fn has_parts_up_to(self, limit: usize) -> bool {
        fn spend(ty: Type, budget: usize) -> Option<usize> {
            ty.args().iter().try_fold(budget.checked_sub(1)?, |budget, arg| spend(*arg, budget))
        }
        spend(self, limit).is_some()
    }

    /// Whether nothing in it is left to infer.
    pub fn is_known(self) -> bool {
        !self.contains(&|part| matches!(part, Type::Unknown | Type::Var(_)))
    }

    /// The type that a name gets from a value of this type.
    pub fn settled(self) -> Type {
        self.without_wildcard().substitute(&[Type::Undecided], &[Type::NOTHING])
    }

    pub fn without_wildcard(self) -> Type {
        match self {
            Type::Wildcard([upper]) => upper.without_wildcard(),
            _ => self,
        }
    }

    /// What two expected types agree on.
    pub fn common(self, other: Type) -> Type {
        match (self, other) {
            _ if self == other => self,
            (Type::Class(a, left), Type::Class(b, right)) if a == b => {
                self.with_args(&left.iter().zip(right).map(|(a, b)| a.common(*b)).collect::<Vec<_>>())
            }
            _ => Type::Unknown,
        }
    }
}
