//! How types relate: ancestors, conformance and least upper bounds.

use super::Checker;
use super::builtins::faulty;
use super::symbols::{ClassId, ParamId, Progress};
use super::ty::{Type, Types, list};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::Variance;

/// How far a least upper bound looks into type arguments before it settles for `Any`.
const LUB_DEPTH: usize = 8;

/// With contravariance, a question of conformance can lead to ever larger ones.
const MAX_DEPTH: usize = 256;

impl Checker {
    /// Scala's linearization of a class.
    pub(super) fn class_ancestors(&mut self, class: ClassId) -> Types {
        let own = self.own_type(class);
        match self[class].ancestors {
            Progress::Done(ancestors) => return ancestors,
            Progress::Waiting => self[class].ancestors = Progress::Running,
            _ => return list(&[own, Type::ANY_REF, Type::ANY]),
        }
        let mut ancestors = match own {
            Type::ANY => Vec::new(),
            Type::ANY_VAL | Type::ANY_REF | Type::NOTHING => vec![Type::ANY],
            _ if own.is_primitive() => vec![Type::ANY_VAL, Type::ANY],
            _ => vec![Type::ANY_REF, Type::ANY],
        };
        for parent in self.parents(class) {
            let mut nearer = self.ancestors(parent);
            nearer.retain(|ty| ancestors.iter().all(|known| known.class() != ty.class()));
            ancestors.splice(0..0, nearer);
        }
        ancestors.insert(0, own);
        self[class].ancestors = Progress::Done(list(&ancestors));
        list(&ancestors)
    }

    fn parents(&mut self, class: ClassId) -> Vec<Type> {
        let mut parents = Vec::new();
        if let Some((written, _)) = self[class].header {
            for parent in written {
                let mut ty = self.parent_type(class, parent);
                if let Some(declaration) = self.declaration(class) {
                    ty = ty.map_err(|fault| faulty(declaration.header, fault));
                }
                let Some(ty) = self.report(ty) else { continue };
                if ty.class().is_some_and(|parent| self[parent].ancestors == Progress::Running) {
                    self.errors.push(Diagnostic::error(parent.span, format!("`{}` extends itself", self[class].name)));
                } else {
                    parents.push(ty);
                }
            }
        }
        if self[class].user.as_ref().is_some_and(|user| user.is_case()) || self.own_type(class).as_tuple().is_some() {
            parents.extend(["Product", "Serializable"].iter().filter_map(|name| self.library_type(name, &[]).ok()));
        }
        parents
    }

    /// Every class type of which a value of this type is an instance, nearest first.
    pub(super) fn ancestors(&mut self, ty: Type) -> Vec<Type> {
        match self.upper_bound(ty) {
            Type::Class(class, args) => {
                let params = self[class].params;
                self.class_ancestors(class).iter().map(|ancestor| ancestor.substitute(params, args)).collect()
            }
            Type::And(parts) => {
                let all: Vec<Type> = parts.iter().rev().flat_map(|part| self.ancestors(*part)).collect();
                let is_last = |index: &usize| all[index + 1..].iter().all(|later| later.class() != all[*index].class());
                (0..all.len()).filter(is_last).map(|index| all[index]).collect()
            }
            _ => vec![Type::ANY_REF, Type::ANY],
        }
    }

    pub(super) fn base_type(&mut self, ty: Type, base: ClassId) -> Option<Type> {
        match self.upper_bound(ty) {
            ty @ Type::Class(class, _) if class == base => Some(ty),
            Type::Class(class, args) => {
                let found = self.class_ancestors(class).iter().find(|ancestor| ancestor.class() == Some(base))?;
                Some(found.substitute(self[class].params, args))
            }
            other => self.ancestors(other).into_iter().find(|ancestor| ancestor.class() == Some(base)),
        }
    }

    pub(super) fn extends(&mut self, class: ClassId, base: ClassId) -> bool {
        self.class_ancestors(class).iter().any(|ancestor| ancestor.class() == Some(base))
    }

    /// The type whose members a value of this type has.
    pub(super) fn upper_bound(&mut self, ty: Type) -> Type {
        match ty {
            Type::Param(param) => {
                let (_, upper) = self.bounds(param);
                self.upper_bound(upper)
            }
            Type::Wildcard([upper]) => self.upper_bound(*upper),
            Type::Undecided => Type::NOTHING,
            _ => ty.unboxed().unwrap_or(ty),
        }
    }

    pub(super) fn bounds(&mut self, param: ParamId) -> (Type, Type) {
        self[param].matched.unwrap_or_else(|| self.declared_bounds(param))
    }

    /// Those that a call has to respect, even a recursive one.
    pub(super) fn declared_bounds(&mut self, param: ParamId) -> (Type, Type) {
        let (Progress::Waiting, Some((syntax, place))) = (self[param].bounds, self[param].syntax) else {
            return if let Progress::Done(bounds) = self[param].bounds { bounds } else { (Type::NOTHING, Type::ANY) };
        };
        self[param].bounds = Progress::Running;
        let [lower, upper] = [&syntax.lower, &syntax.upper].map(|bound| {
            let ty = self.at(place, |checker| bound.as_ref().map(|bound| checker.resolve_type(bound)))?;
            let ty = self.report(ty)?;
            (!self.leads_back(ty)).then_some(ty)
        });
        let bounds = (lower.unwrap_or(Type::NOTHING), upper.unwrap_or(Type::ANY));
        self[param].bounds = Progress::Done(bounds);
        bounds
    }

    /// Whether a bound comes round to a parameter whose bounds are being worked out, and so says nothing.
    fn leads_back(&mut self, bound: Type) -> bool {
        match bound {
            Type::Param(param) => {
                self.bounds(param);
                self[param].bounds == Progress::Running
            }
            Type::And(parts) | Type::Wildcard(parts) => parts.iter().any(|part| self.leads_back(*part)),
            _ => false,
        }
    }

    /// Does some work while type parameters have other bounds.
    pub(super) fn with_bounds<T>(
        &mut self,
        bounds: &[(ParamId, (Type, Type))],
        work: impl FnOnce(&mut Checker) -> T,
    ) -> T {
        let mut replace = |(param, bounds): &(ParamId, _)| (*param, self[*param].matched.replace(*bounds));
        let earlier: Vec<_> = bounds.iter().map(&mut replace).collect();
        let result = work(self);
        earlier.into_iter().rev().for_each(|(param, bounds)| self[param].matched = bounds);
        result
    }

    pub(super) fn variances(&self, class: ClassId) -> Vec<Variance> {
        let variance =
            |param: &Type| if let Type::Param(id) = param { self[*id].variance } else { Variance::Invariant };
        self[class].params.iter().map(variance).collect()
    }

    /// Whether every `a` is a `b`. Type arguments that are being inferred get the bounds that make it so.
    pub(super) fn conforms(&mut self, a: Type, b: Type) -> bool {
        match (self.shallow(a), self.shallow(b)) {
            (a, b) if a == b => true,
            (Type::Unknown, _) | (_, Type::Unknown) => true,
            (a, Type::Var(var)) => self.add_lower(var, a),
            (Type::Var(var), b) => self.add_upper(var, b),
            (Type::NOTHING | Type::Undecided, _) | (_, Type::ANY) => true,
            (a, Type::Wildcard([upper])) => self.conforms(a, *upper),
            (Type::Wildcard([upper]), b) => self.conforms(*upper, b),
            (a, b) if let Some(primitive) = b.unboxed() => a == Type::NULL || a == primitive,
            (a, b) if a.is_numeric() && self.is_library(b, "Number") => a != Type::CHAR,
            (a, Type::And(parts)) => parts.iter().all(|part| self.conforms(a, *part)),
            (Type::And(parts), b) => parts.iter().any(|part| self.conforms(*part, b)),
            (Type::NULL, b @ Type::Class(..)) => !b.is_primitive() && !matches!(b, Type::NOTHING | Type::ANY_VAL),
            (a, Type::Param(param)) => {
                let (lower, _) = self.bounds(param);
                let above = if let Type::Param(own) = a { self.bounds(own).1 } else { Type::ANY };
                lower != Type::NOTHING && self.conforms(a, lower) || above != Type::ANY && self.conforms(above, b)
            }
            (a, b @ Type::Class(class, wanted)) => {
                let found = self.base_type(a, class).or_else(|| self.as_iterable_once(a, b));
                self.depth += 1;
                let conforms =
                    self.depth < MAX_DEPTH && found.is_some_and(|found| self.args_conform(class, found.args(), wanted));
                self.depth -= 1;
                conforms
            }
            _ => false,
        }
    }

    /// Strings and arrays can be iterated as they are, with no conversion.
    pub(super) fn as_iterable_once(&mut self, ty: Type, wanted: Type) -> Option<Type> {
        let ty = self.upper_bound(ty);
        self.is_library(wanted, "IterableOnce").then(|| self.acts_as(ty)).flatten()
    }

    fn args_conform(&mut self, class: ClassId, found: Types, wanted: Types) -> bool {
        self.variances(class).into_iter().zip(found.iter().zip(wanted)).all(|(variance, (&a, &b))| {
            match (variance, b) {
                (Variance::Contravariant, Type::Wildcard(_)) => true,
                (Variance::Covariant, _) | (_, Type::Wildcard(_)) => self.conforms(a, b),
                (Variance::Contravariant, _) => self.conforms(b, a),
                (Variance::Invariant, _) => self.is_same(a, b),
            }
        })
    }

    pub(super) fn is_same(&mut self, a: Type, b: Type) -> bool {
        match (self.shallow(a), self.shallow(b)) {
            (Type::Undecided, b) => self.conforms(Type::Undecided, b),
            // Comparing both ways at every level would double the work at each.
            (Type::Class(a, left), Type::Class(b, right)) => {
                a == b && left.iter().zip(right).all(|(a, b)| self.is_same(*a, *b))
            }
            (a, b) => self.conforms(a, b) && self.conforms(b, a),
        }
    }

    /// The least upper bound in which numbers widen: that of `Int` and `Double` is `Double`. With `Nothing` among them, as
    /// when a third case throws, it is `AnyVal`.
    pub(super) fn weak_lub(&mut self, types: &[Type]) -> Type {
        match types.iter().all(|ty| ty.is_numeric()).then(|| types.iter().copied().reduce(Type::wider)).flatten() {
            Some(number) => number,
            None => self.lub(types),
        }
    }

    pub(super) fn lub(&mut self, types: &[Type]) -> Type {
        types.iter().copied().reduce(|a, b| self.join(a, b, LUB_DEPTH)).unwrap_or(Type::NOTHING)
    }

    fn join(&mut self, a: Type, b: Type, depth: usize) -> Type {
        let is_iterable_once = |checker: &Checker, ty| checker.is_library(ty, "IterableOnce");
        if a != b && a.class() == b.class() && self.is_of_enumeration(a) {
            return a.with_args(&[]);
        }
        // A box and its primitive each pass for the other, but only the box has room for null.
        if a.unboxed() == Some(b) {
            return a;
        }
        let has_box = |ty: Type| ty.contains(&|part| part.unboxed().is_some());
        let joins_args =
            a != b && (has_box(a) || has_box(b)) && [a, b].iter().all(|it| matches!(it, Type::Class(_, [_, ..])));
        if !joins_args
            && self.conforms(b, a)
            && (is_iterable_once(self, a) || !self.conforms(a, b) || b.settled() != b || a == b)
        {
            return a;
        }
        if !joins_args && self.conforms(a, b) {
            return b;
        }
        if depth == 0 || a == Type::NULL || b == Type::NULL {
            return Type::ANY;
        }
        let mut nearest: Vec<Type> = Vec::new();
        for ancestor in self.ancestors(a) {
            let Some(class) = ancestor.class() else { continue };
            let Some(other) = self.base_type(b, class) else { continue };
            // `Comparable[_]` and its like add nothing that a program could use.
            let is_about_itself = ancestor.args() == [a] || other.args() == [b];
            if is_about_itself || nearest.iter().any(|known| self.base_type(*known, class).is_some()) {
                continue;
            }
            let pairs = self.variances(class).into_iter().zip(ancestor.args().iter().zip(other.args()));
            let args: Vec<Type> = pairs.map(|(variance, (a, b))| self.join_args(variance, *a, *b, depth - 1)).collect();
            nearest.push(ancestor.with_args(&args));
        }
        nearest.sort_by_key(|ty| (self.is_library(*ty, "Serializable"), !self.is_library(*ty, "Product")));
        if let [only] = nearest[..] { only } else { Type::And(list(&nearest)) }
    }

    fn join_args(&mut self, variance: Variance, a: Type, b: Type, depth: usize) -> Type {
        match variance {
            Variance::Covariant => self.join(a, b, depth),
            Variance::Contravariant if self.conforms(a, b) => a,
            Variance::Contravariant if self.conforms(b, a) => b,
            Variance::Contravariant => Type::And(list(&[a, b])),
            Variance::Invariant if self.is_same(a, b) => b,
            Variance::Invariant if self.is_same(b, a) => a,
            Variance::Invariant => Type::Wildcard(list(&[self.join(a, b, depth).without_wildcard()])),
        }
    }
}
