//! Type arguments that are being inferred. Each belongs to one call, gathers bounds from its arguments and its
//! expected type, and is solved before the call's type is known: an argument never sees one.

use super::Checker;
use super::ty::Type;
use crate::syntax::ast::Variance;

#[derive(Clone, Default)]
pub struct Var {
    lower: Vec<Type>,
    upper: Vec<Type>,
    /// The widest number passed for it. Unlike a lower bound it may widen further, as in `List(1, 2.5)`.
    number: Option<Type>,
    /// Whether it is a result of which `Any` is expected. That bounds nothing, but keeps numbers from widening.
    is_any_expected: bool,
    solution: Option<Type>,
}

impl Checker {
    /// One new variable for each type parameter. `outer` maps the types that their bounds mention.
    pub(super) fn fresh_vars(&mut self, params: &[Type], outer: impl Fn(&mut Checker, Type) -> Type) -> Vec<Type> {
        let first = self.vars.len();
        let vars: Vec<Type> = (first..first + params.len()).map(Type::Var).collect();
        self.vars.resize(first + params.len(), Var::default());
        for (param, var) in params.iter().zip(first..) {
            let Type::Param(param) = *param else { continue };
            let (lower, upper) = self.declared_bounds(param);
            let [lower, upper] = [lower, upper].map(|bound| outer(self, bound.substitute(params, &vars)));
            self.vars[var].lower.extend(Some(lower).filter(|lower| *lower != Type::NOTHING));
            self.vars[var].upper.extend(Some(upper).filter(|upper| *upper != Type::ANY));
        }
        vars
    }

    /// Looks through a solved variable.
    pub(super) fn shallow(&self, ty: Type) -> Type {
        if let Type::Var(var) = ty { self.vars[var].solution.unwrap_or(ty) } else { ty }
    }

    /// Puts in the solutions found so far.
    pub(super) fn solved(&self, ty: Type) -> Type {
        ty.map(&mut |part| matches!(part, Type::Var(_)).then(|| self.shallow(part)))
    }

    /// Puts in the solutions found so far, and leaves the rest unknown.
    pub(super) fn approximate(&self, ty: Type) -> Type {
        self.solved(ty).map(&mut |part| matches!(part, Type::Var(_)).then_some(Type::Unknown))
    }

    pub(super) fn add_lower(&mut self, var: usize, bound: Type) -> bool {
        if self.vars[var].lower.contains(&bound) {
            return true;
        }
        self.vars[var].lower.push(bound);
        self.vars[var].upper.clone().into_iter().all(|upper| self.conforms(bound, upper))
    }

    pub(super) fn add_upper(&mut self, var: usize, bound: Type) -> bool {
        if self.vars[var].upper.contains(&bound) {
            return true;
        }
        self.vars[var].upper.push(bound);
        let number = self.vars[var].number;
        number.is_none_or(|number| number.widens_to(bound) || self.conforms(number, bound))
            && self.vars[var].lower.clone().into_iter().all(|lower| self.conforms(lower, bound))
    }

    pub(super) fn has_lower_bound(&self, ty: Type) -> bool {
        matches!(ty, Type::Var(var) if !self.vars[var].lower.is_empty())
    }

    pub(super) fn expect_any(&mut self, var: usize) {
        self.vars[var].is_any_expected = true;
    }

    /// Conformance of an argument, which may widen.
    pub(super) fn weakly_conforms(&mut self, found: Type, wanted: Type) -> bool {
        match self.shallow(wanted) {
            Type::Var(var) if found.is_numeric() => {
                let widest = self.vars[var].number.map_or(found, |number| number.wider(found));
                self.vars[var].number = Some(widest);
                let upper = self.vars[var].upper.clone();
                upper.into_iter().all(|upper| widest.widens_to(upper) || self.conforms(widest, upper))
            }
            wanted => found.unboxed().unwrap_or(found).widens_to(wanted) || self.conforms(found, wanted),
        }
    }

    /// Runs a test, and takes back the bounds that it gave to `vars` if it fails.
    pub(super) fn attempt(&mut self, vars: &[Type], test: impl FnOnce(&mut Checker) -> bool) -> bool {
        let saved: Vec<(usize, Var)> = indices(vars).map(|var| (var, self.vars[var].clone())).collect();
        let passed = test(self);
        if !passed {
            saved.into_iter().for_each(|(var, state)| self.vars[var] = state);
        }
        passed
    }

    /// What is expected of an argument for each of `formals`, going by the bounds so far.
    pub(super) fn expectations(&mut self, vars: &[Type], formals: &[Type]) -> Vec<Type> {
        let mut guesses = Vec::new();
        for var in indices(vars) {
            let inputs = || formals.iter().filter(|formal| self.occurs_as_input(Type::Var(var), **formal, true));
            let (is_input, is_held) = (inputs().next().is_some(), inputs().any(|formal| self.is_programs(*formal)));
            let Var { lower, upper, solution, is_any_expected, .. } = self.vars[var].clone();
            let lower: Vec<Type> = lower.iter().map(|ty| self.solved(*ty)).filter(|ty| ty.is_known()).collect();
            guesses.push(match solution {
                Some(solution) => solution,
                None if is_input && !lower.is_empty() => self.lub(&lower),
                None if is_any_expected && !is_input && upper.is_empty() => Type::ANY,
                // Any `T` is an `Any`, but not any `Box[T]` is a `Box[Any]`.
                None => self.least(&upper).filter(|upper| *upper != Type::ANY || !is_held).unwrap_or(Type::Unknown),
            });
        }
        let vars: Vec<Type> = indices(vars).map(Type::Var).collect();
        formals.iter().map(|formal| formal.substitute(&vars, &guesses)).collect()
    }

    /// Whether `var` stands anywhere in `ty` where a supertype would not do.
    fn occurs_as_input(&self, var: Type, ty: Type, is_output: bool) -> bool {
        let Type::Class(class, args) = ty else { return ty == var && !is_output };
        self.variances(class).into_iter().zip(args).any(|(variance, arg)| match variance {
            Variance::Covariant => self.occurs_as_input(var, *arg, is_output),
            Variance::Contravariant => self.occurs_as_input(var, *arg, !is_output),
            Variance::Invariant => arg.contains(&|part| part == var),
        })
    }

    fn least(&mut self, bounds: &[Type]) -> Option<Type> {
        let bounds: Vec<Type> = bounds.iter().map(|bound| self.approximate(*bound).without_wildcard()).collect();
        let bounds = bounds.into_iter().filter(|bound| *bound != Type::Unknown);
        bounds.reduce(|a, b| if self.conforms(b, a) && (b.is_known() || !a.is_known()) { b } else { a })
    }

    /// Solves the variables that have bounds to go by. If `all`, the others are left undecided.
    pub(super) fn solve(&mut self, vars: &[Type], all: bool) {
        let is_waiting = |checker: &Checker, var: usize| {
            checker.vars[var].lower.iter().any(|bound| matches!(checker.shallow(*bound), Type::Var(_)))
        };
        let (late, early): (Vec<usize>, Vec<usize>) = indices(vars).partition(|var| is_waiting(self, *var));
        for var in early.into_iter().chain(late) {
            let Var { lower, upper, number, solution: None, .. } = self.vars[var].clone() else { continue };
            let upper = self.least(&upper).filter(|upper| upper.is_known());
            let number = number.map(|number| upper.filter(|upper| number.widens_to(*upper)).unwrap_or(number));
            let lower = lower.iter().map(|bound| self.solved(*bound)).filter(|bound| bound.is_known());
            let lower: Vec<Type> = lower.chain(number).collect();
            self.vars[var].solution = match (self.lub(&lower), upper) {
                (Type::NOTHING | Type::Undecided, _) if !all && upper.is_none() => None,
                (_, Some(upper)) if lower.iter().all(|bound| *bound == Type::Undecided) => Some(upper),
                _ if lower.is_empty() => Some(Type::Undecided),
                (joined, Some(upper)) if !self.conforms(joined, upper) => Some(upper),
                (joined, _) => Some(if all { joined } else { joined.settled() }),
            };
        }
    }

    /// The arguments for `params` that make `test` hold. Those that nothing decides become `otherwise`.
    pub(super) fn solve_for(
        &mut self,
        params: &[Type],
        otherwise: Type,
        test: impl FnOnce(&mut Checker, &[Type]) -> bool,
    ) -> Option<Vec<Type>> {
        let vars = self.fresh_vars(params, |_, ty| ty);
        if !test(self, &vars) {
            return None;
        }
        self.solve(&vars, true);
        Some(vars.iter().map(|var| self.solved(*var).substitute(&[Type::Undecided], &[otherwise])).collect())
    }
}

fn indices(vars: &[Type]) -> impl Iterator<Item = usize> {
    vars.iter().filter_map(|ty| if let Type::Var(var) = ty { Some(*var) } else { None })
}
