//! Turns the library's declarations into symbols, each when a program first mentions it.

use super::catalog::{CATALOG, ModuleId, built_in_names, is_type_variable};
use super::scope::{Place, ScopeKind, Symbol};
use super::symbols::{Access, ClassId, ClassInfo, Fallback, Method, MethodId, Progress, Target, TypeParam};
use super::ty::{BASIC_CLASSES, MAX_ARITY, Type, Types, list};
use super::{Checker, Fault, Outcome, fail};
use crate::diagnostic::Diagnostic;
use crate::library::{Body, Member, Members};
use crate::runtime::Function;
use crate::source::Span;
use crate::syntax::ast::{self, StmtKind, TypeKind, Variance};
use crate::syntax::parse_builtin;

/// The owner of a table of members, such as `RDD[(K, V)]`.
#[derive(Clone, Copy)]
pub struct Owner {
    pub ty: Type,
    pub variables: Types,
    place: Place,
}

impl Checker {
    pub(super) fn add_built_in_classes(&mut self) {
        let param = |checker: &mut Checker, variance| Type::Param(checker.add(TypeParam::new("T", variance)));
        let outputs: Vec<Type> = (0..MAX_ARITY).map(|_| param(self, Variance::Covariant)).collect();
        let inputs: Vec<Type> = (0..MAX_ARITY).map(|_| param(self, Variance::Contravariant)).collect();
        for (index, name) in built_in_names().enumerate() {
            let params = match index.checked_sub(BASIC_CLASSES.len()) {
                None => Vec::new(),
                Some(tuple @ 0..MAX_ARITY) => outputs[..=tuple].to_vec(),
                Some(function) => [&inputs[..function - MAX_ARITY], &outputs[..1]].concat(),
            };
            let module = Some(ModuleId::of_built_in(index));
            let (params, ancestors) = (list(&params), Progress::Waiting);
            self.add(ClassInfo { name, params, ancestors, module, header: None, user: None });
        }
    }

    /// The class or alias that a module declares.
    pub(super) fn declared_type(&mut self, module: ModuleId) -> Outcome<Option<Symbol>> {
        if let Some(class) = module.built_in() {
            return Ok(Some(Symbol::Class(ClassId(class))));
        }
        let Some(declaration) = module.get().declaration else { return Ok(None) };
        if let Some(symbol) = self.library_types.get(&module) {
            return Ok(Some(*symbol));
        }
        let symbol = match parse_declaration(declaration.header)? {
            StmtKind::TypeAlias(alias) => Symbol::Alias(self.at(Place::LIBRARY, |checker| checker.new_alias(alias))),
            StmtKind::Class(class) => {
                let (params, place) = self.enter_type_params(Place::LIBRARY, &class.type_params);
                Symbol::Class(self.add(ClassInfo {
                    name: &class.name.text,
                    params,
                    ancestors: Progress::Waiting,
                    module: Some(module),
                    header: Some((&class.parents, place)),
                    user: None,
                }))
            }
            _ => return fail(Span::BUILTIN, format!("the library's `{}` is not a type", declaration.header)),
        };
        self.library_types.insert(module, symbol);
        Ok(Some(symbol))
    }

    /// A class of the library, by the end of its path.
    pub(super) fn library_class(&mut self, path: &str) -> Option<ClassId> {
        match self.declared_type(CATALOG.find(path)?) {
            Ok(Some(Symbol::Class(class))) => Some(class),
            _ => None,
        }
    }

    pub(super) fn library_type(&mut self, path: &str, args: &[Type]) -> Outcome<Type> {
        match self.library_class(path) {
            Some(class) => Ok(Type::Class(class, list(args))),
            None => fail(Span::BUILTIN, format!("the library declares no class `{path}`")),
        }
    }

    pub(super) fn string(&mut self) -> Outcome<Type> {
        self.library_type("String", &[])
    }

    /// Whether `ty` is exactly this class of the library.
    pub(super) fn is_library(&self, ty: Type, path: &str) -> bool {
        let Some(class) = ty.class().map(|class| &self[class]) else { return false };
        path.ends_with(class.name) && class.module.is_some() && class.module == CATALOG.find(path)
    }

    /// The type arguments of `ty` as an instance of a class of the library.
    pub(super) fn library_args(&mut self, ty: Type, path: &str) -> Option<Types> {
        let class = self.library_class(path)?;
        Some(self.base_type(ty, class)?.args())
    }

    pub(super) fn declaration(&self, class: ClassId) -> Option<&'static crate::library::Type> {
        self[class].module?.get().declaration
    }

    /// The collection whose members a `String` or an `Array` borrows.
    pub(super) fn acts_as(&mut self, ty: Type) -> Option<Type> {
        let collection = self.declaration(ty.class()?)?.acts_as?;
        let element = ty.args().first().copied().unwrap_or(Type::CHAR);
        self.library_type(collection.split('[').next()?, &[element]).ok()
    }

    /// What `This` means for a receiver or, given type arguments, what `CC` means.
    pub(super) fn rebuilt(&mut self, receiver: Type, args: Option<Types>) -> Type {
        let ancestors = self.ancestors(receiver);
        let in_library = |ty: &Type| ty.class().and_then(|class| self.declaration(class));
        let Some((own, declaration)) = ancestors.iter().find_map(|ty| Some((*ty, in_library(ty)?))) else {
            return receiver;
        };
        if let (Some("C"), Some(source)) = (declaration.rebuilds_as, own.args().last()) {
            return self.rebuilt(*source, args);
        }
        let target = declaration.rebuilds_as.and_then(|name| self.library_class(name.split('[').next()?));
        let own = target.map_or(own, |class| self.base_type(own, class).unwrap_or(Type::Class(class, own.args())));
        let Some(args) = args else { return own };
        let borrowed = self.acts_as(own).map(|collection| self.ancestors(collection)).unwrap_or_default();
        let mut holders = self.ancestors(own).into_iter().take(1).chain(borrowed).chain(self.ancestors(own));
        let is_collection = |checker: &mut Checker, ty: Type| {
            ty == own || ty.args().len() > 1 || checker.library_args(ty, "IterableOnce") == Some(ty.args())
        };
        let holder = holders.find(|ty| ty.args().len() == args.len() && is_collection(self, *ty));
        holder.map_or(own, |holder| holder.with_args(args))
    }

    pub(super) fn table_owner(&mut self, module: ModuleId, table: &'static Members) -> Outcome<Owner> {
        if table.of.starts_with("object ") {
            return Ok(Owner { ty: Type::Module(module), variables: &[], place: Place::LIBRARY });
        }
        if let Some(owner) = self.owners.get(table.of) {
            return Ok(*owner);
        }
        let text = format!("type T = {}", table.of);
        let StmtKind::TypeAlias(alias) = parse_declaration(&text)? else { return Err(Fault::REPORTED) };
        let mut names = Vec::new();
        type_variables(&alias.ty, &mut names);
        let place = self.new_scope(Place::LIBRARY, ScopeKind::Plain);
        let mut variables = Vec::new();
        for name in names {
            variables.push(Type::Param(self.add(TypeParam::new(name, Variance::Invariant))));
            self.bind(place, name, Symbol::Param(variables[variables.len() - 1]));
        }
        let ty = self.at(place, |checker| checker.resolve_type(&alias.ty)).map_err(|fault| faulty(&text, fault))?;
        let owner = Owner { ty, variables: list(&variables), place };
        self.owners.insert(table.of, owner);
        Ok(owner)
    }

    /// The methods of this name in the tables of an object (`statics`) or of a type.
    pub(super) fn library_methods(
        &mut self,
        module: ModuleId,
        statics: bool,
        name: &'static str,
    ) -> Outcome<Vec<(MethodId, Owner)>> {
        if let Some(methods) = self.library_methods.get(&(module, statics, name)) {
            return Ok(methods.clone());
        }
        let mut methods = Vec::new();
        for table in if statics { &module.get().statics } else { &module.get().members } {
            for member in table.list.iter().filter(|member| member.name() == name) {
                let owner = self.table_owner(module, table)?;
                methods.push((self.library_method(member, owner)?, owner));
            }
        }
        self.library_methods.insert((module, statics, name), methods.clone());
        Ok(methods)
    }

    fn library_method(&mut self, member: &'static Member, owner: Owner) -> Outcome<MethodId> {
        let StmtKind::Def(def) = parse_declaration(member.signature)? else {
            return fail(Span::BUILTIN, format!("the library's `{}` is not a def", member.signature));
        };
        let id = self.add(Method {
            access: if member.is_private() { Access::Private } else { Access::Public },
            syntax: Some(def),
            ..Method::new(&def.name.text, Span::BUILTIN, owner.place, Target::Library(member, owner.ty))
        });
        let signature = self.signature(id).map_err(|fault| faulty(member.signature, fault))?;
        let is_scala = matches!(member.body, Body::Scala);
        if is_scala != def.body.is_some() || !is_scala && signature.result.is_none() {
            let rule = "needs a body if it is `Body::Scala`, and otherwise a result type and no body";
            return fail(Span::BUILTIN, format!("the library's `{}` {rule}", member.signature));
        }
        if is_scala {
            let arity = usize::from(self.takes_receiver(id)) + signature.params().count();
            self[id].function = Some(Function::new(member.name(), arity));
        }
        Ok(id)
    }

    pub(super) fn check_declaration(&mut self, method: MethodId) -> Outcome<()> {
        for param in
            self.signature(method)?.params().filter(|param| matches!(param.default, Some(Fallback::Written(_))))
        {
            self.default_value(method, param)?;
        }
        self.check_method(method)
    }

    /// Parses and checks everything that the library declares, and gives what is wrong with it.
    pub fn library_faults() -> Vec<String> {
        let mut checker = Checker::new();
        for module in ModuleId::all() {
            let declared = checker.declared_type(module).map(|symbol| match symbol {
                Some(Symbol::Class(class)) => drop(checker.class_ancestors(class)),
                Some(Symbol::Alias(alias)) => drop(checker.alias_type(alias)),
                _ => {}
            });
            checker.report(declared);
            for table in module.get().statics.iter().chain(&module.get().members) {
                for member in table.list {
                    let owner = checker.table_owner(module, table);
                    let method = owner.and_then(|owner| checker.library_method(member, owner));
                    let checked = method.and_then(|method| checker.check_declaration(method));
                    let checked = checked.map_err(|fault| fault.amend(|error| error.with_hint(table.of)));
                    checker.report(checked);
                }
            }
        }
        let errors = checker.end().err().unwrap_or_default();
        let errors = errors.iter().map(|error| format!("{} [{}]", error.message, error.hints.join("; ")));
        let mut faults: Vec<String> = errors.collect();
        faults.extend(CATALOG.orphans.iter().map(|table| format!("no type matches `of: \"{}\"`", table.of)));
        faults.sort();
        faults.dedup();
        faults
    }
}

/// Says that an error lies in the library's own text, and where.
pub(super) fn faulty(text: &str, fault: Fault) -> Fault {
    let Some(mut error) = fault.0 else { return fault };
    if let Some(span) = error.span().filter(|span| span.is_builtin() && *span != Span::BUILTIN) {
        let part = text.get((span.start - Span::BUILTIN_BASE) as usize..(span.end - Span::BUILTIN_BASE) as usize);
        let head = text.split(" = ").next().unwrap_or(text);
        error.message = format!("the library's `{head}` is faulty at `{}`: {}", part.unwrap_or(""), error.message);
        error.labels = Diagnostic::error(Span::BUILTIN, "").labels;
    }
    Fault(Some(error))
}

fn parse_declaration(text: &str) -> Outcome<&'static StmtKind> {
    let statements = parse_builtin(text).map_err(|error| faulty(text, error.into()))?;
    match &*statements.leak() {
        [statement] => Ok(&statement.kind),
        _ => fail(Span::BUILTIN, format!("the library's `{text}` is not one declaration")),
    }
}

fn type_variables(ty: &'static ast::Type, names: &mut Vec<&'static str>) {
    match &ty.kind {
        TypeKind::Named { path, args } => {
            let name = path[0].text.as_str();
            if is_type_variable(name) && !names.contains(&name) {
                names.push(name);
            }
            args.iter().for_each(|arg| type_variables(arg, names));
        }
        TypeKind::Tuple(parts) => parts.iter().for_each(|part| type_variables(part, names)),
        TypeKind::Function { params, result } => {
            params.iter().chain([&**result]).for_each(|part| type_variables(part, names));
        }
        _ => {}
    }
}
