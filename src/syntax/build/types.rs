//! Types and type parameters.

use super::{Builder, Built, Pair, Parts};
use crate::diagnostic::Diagnostic;
use crate::syntax::Rule;
use crate::syntax::ast::{Type, TypeKind, TypeParam, Variance};
use crate::syntax::layout::MAX_NESTING;

impl Builder {
    pub fn ty(&mut self, pair: Pair) -> Built<Type> {
        let (rule, span) = (pair.as_rule(), self.span(&pair));
        let mut parts = Parts::of(pair.clone());
        let kind = match rule {
            Rule::ty => {
                let first = parts.required();
                let infix = self.infix_type(&first, &mut parts)?;
                if let Some(keyword) = parts.optional(Rule::FOR_SOME) {
                    return Err(Diagnostic::unsupported(self.span(&keyword), "existential types"));
                }
                let Some(result) = parts.after(Rule::ARROW) else { return infix.map_or_else(|| self.ty(first), Ok) };
                let params = infix.map_or_else(|| self.function_params(first), |only| Ok(vec![only]))?;
                TypeKind::Function { params, result: Box::new(self.ty(result)?) }
            }
            Rule::param_type => {
                let by_name = parts.has(Rule::ARROW);
                let ty = self.ty(parts.required())?;
                match (by_name, parts.has(Rule::STAR)) {
                    (false, false) => return Ok(ty),
                    (true, false) => TypeKind::ByName(Box::new(ty)),
                    (false, true) => TypeKind::Repeated(Box::new(ty)),
                    (true, true) => return Err(Diagnostic::error(span, "a by-name parameter cannot be repeated")),
                }
            }
            Rule::compound_type | Rule::tuple_type => {
                let mut types = self.types(pair)?;
                match types.len() {
                    0 => return Err(Diagnostic::error(span, "`()` is not a type").with_hint("write `Unit`")),
                    1 => return Ok(types.remove(0)),
                    _ if rule == Rule::tuple_type => TypeKind::Tuple(types),
                    _ => TypeKind::Compound(types),
                }
            }
            Rule::named_type => {
                let path = self.path(parts.required());
                let is_singleton = parts.has(Rule::TYPE);
                let args = parts.optional(Rule::type_args).map(|args| self.types(args)).transpose()?;
                let kind = match is_singleton {
                    true => TypeKind::Singleton(path),
                    false => TypeKind::Named { path, args: args.unwrap_or_default() },
                };
                match parts.after(Rule::HASH) {
                    Some(name) => TypeKind::Projection(Box::new(Type { kind, span }), self.ident(&name)),
                    None => kind,
                }
            }
            Rule::wildcard_type => {
                parts.required();
                parts.has(Rule::lower_bound);
                TypeKind::Wildcard { upper: self.bound(&mut parts, Rule::upper_bound)?.map(Box::new) }
            }
            _ => return Err(Diagnostic::unsupported(span, "structural types")),
        };
        Ok(Type { kind, span })
    }

    /// `A Or B` is `Or[A, B]`. Names that end in `:` group to the right.
    fn infix_type(&mut self, first: &Pair, parts: &mut Parts) -> Built<Option<Type>> {
        let (mut names, mut operands) = (Vec::new(), vec![first.clone()]);
        while let Some(name) = parts.optional(Rule::name) {
            names.push(self.ident(&name));
            operands.push(parts.required());
        }
        let Some(to_right) = names.first().map(|name| name.text.ends_with(':')) else { return Ok(None) };
        if names.len() > MAX_NESTING {
            return Err(Diagnostic::unsupported(names[0].span, format!("a type of more than {MAX_NESTING} operators")));
        }
        if to_right {
            names.reverse();
            operands.reverse();
        }
        let mut whole = self.ty(operands.remove(0))?;
        for (name, operand) in names.into_iter().zip(operands) {
            let other = self.ty(operand)?;
            let args = if to_right { vec![other, whole] } else { vec![whole, other] };
            whole = Type { span: args[0].span.to(args[1].span), kind: TypeKind::Named { path: vec![name], args } };
        }
        Ok(Some(whole))
    }

    pub(super) fn types(&mut self, pair: Pair) -> Built<Vec<Type>> {
        let parts = pair.into_inner().filter(|part| !matches!(part.as_rule(), Rule::WITH | Rule::annotation));
        parts.map(|part| self.ty(part)).collect()
    }

    /// `(A, B) => C` has two parameters, and `((A, B)) => C` has one.
    fn function_params(&mut self, compound: Pair) -> Built<Vec<Type>> {
        let mut parts = Parts::of(compound.clone());
        match parts.optional(Rule::tuple_type) {
            Some(list) if parts.0.is_empty() => self.types(list),
            _ => Ok(vec![self.ty(compound)?]),
        }
    }

    pub(super) fn bound(&mut self, parts: &mut Parts, rule: Rule) -> Built<Option<Type>> {
        parts.optional(rule).map(|bound| self.ty(Parts::of(bound).required())).transpose()
    }

    pub(super) fn type_params(&mut self, parts: &mut Parts) -> Built<Vec<TypeParam>> {
        let params = parts.optional(Rule::type_params).into_iter().flat_map(Pair::into_inner);
        params.map(|param| self.type_param(param)).collect()
    }

    fn type_param(&mut self, pair: Pair) -> Built<TypeParam> {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        parts.repeated(Rule::annotation).for_each(drop);
        let variance = match parts.optional(Rule::variance).map(|sign| sign.as_str()) {
            Some("+") => Variance::Covariant,
            Some(_) => Variance::Contravariant,
            None => Variance::Invariant,
        };
        let name = self.ident(&parts.required());
        if parts.has(Rule::type_params) {
            return Err(Diagnostic::unsupported(span, "higher-kinded types"));
        }
        let (lower, upper) = (self.bound(&mut parts, Rule::lower_bound)?, self.bound(&mut parts, Rule::upper_bound)?);
        if parts.has(Rule::VIEW) {
            return Err(Diagnostic::unsupported(span, "view bounds"));
        }
        let bounds = std::iter::from_fn(|| parts.after(Rule::COLON));
        Ok(TypeParam {
            name,
            variance,
            lower,
            upper,
            context_bounds: bounds.map(|ty| self.ty(ty)).collect::<Built<_>>()?,
        })
    }
}
