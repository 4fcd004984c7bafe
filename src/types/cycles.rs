//! Which fields can close a cycle of references, judging by their types. The runtime watches the instances that have one.

use super::Checker;
use super::symbols::{ClassId, VariableId};
use super::ty::Type;

impl Checker {
    /// A parameter is older than its instance, so it can lead back to it only by changing later.
    pub(super) fn closes_cycle(&self, field: VariableId, is_mutable: bool) -> bool {
        let Some(ty) = self[field].ty else { return true };
        let is_late = is_mutable || self[field].argument.is_none() || self.mentions_container(ty);
        is_late && !self.is_finite(ty, &mut Vec::new())
    }

    /// Whether its values can hold only values of simpler types.
    fn is_finite(&self, ty: Type, around: &mut Vec<ClassId>) -> bool {
        let Type::Class(class, args) = ty else { return false };
        if [Type::ANY, Type::ANY_REF].contains(&ty) || ty.as_function().is_some() || around.contains(&class) {
            return false;
        }
        let Some(user) = &self[class].user else { return args.iter().all(|arg| self.is_finite(*arg, around)) };
        around.push(class);
        let mut holds_less = |field: &VariableId| self[*field].ty.is_some_and(|ty| self.is_finite(ty, around));
        let is_finite = user.is_case() && user.is_static && user.variables.iter().all(&mut holds_less);
        around.pop();
        is_finite
    }

    fn mentions_container(&self, ty: Type) -> bool {
        let changes = |it: &crate::library::Type| {
            ["scala.collection.mutable", "java.util"].contains(&it.package) || it.name() == "Array"
        };
        ty.class().and_then(|class| self.declaration(class)).is_some_and(changes)
            || ty.args().iter().any(|arg| self.mentions_container(*arg))
    }
}
