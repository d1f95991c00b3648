//! Variables: the global ones, and the scopes that a target, a `call` or a `foreach` puts over them.

use std::rc::Rc;

use bstr::ByteSlice;
use foldhash::HashMap;
use heimdall_command::{Environment, Outcome};

use crate::syntax::{Assignment, Operator};
use crate::{Make, Place, Text, VERSION};

/// Where a value came from. One of a later kind is not replaced by one of an earlier.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Origin {
    Default,
    Environment,
    File,
    EnvironmentOverride,
    CommandLine,
    Override,
    Automatic,
}

impl Origin {
    pub fn name(self) -> &'static str {
        ["default", "environment", "file", "environment override", "command line", "override", "automatic"]
            [self as usize]
    }
}

#[derive(Clone)]
pub(crate) struct Variable {
    pub value: Rc<Text>,
    /// The value is expanded at each use.
    pub is_recursive: bool,
    pub origin: Origin,
    pub exports: Option<bool>,
    /// A target's `+=`, whose value follows the one of the scopes below.
    pub appends: bool,
    pub is_private: bool,
    pub place: Place,
}

impl Variable {
    pub fn simple(value: impl Into<Text>, origin: Origin) -> Self {
        Self {
            value: Rc::new(value.into()),
            is_recursive: false,
            origin,
            exports: None,
            appends: false,
            is_private: false,
            place: Place::default(),
        }
    }
}

pub(crate) type Scope = HashMap<Text, Variable>;

#[derive(Default)]
pub(crate) struct Variables {
    pub global: Scope,
    /// The innermost comes last.
    pub scopes: Vec<Scope>,
    /// The scopes before this one belong to the targets that wait for the present one.
    pub own_scope: usize,
    pub exports_all: bool,
    /// The variables whose values are being expanded.
    pub expanding: Vec<Text>,
}

impl Variables {
    /// A variable as the first `depth` scopes see it, and the number of scopes below it.
    pub fn find(&self, name: &[u8], depth: usize) -> Option<(&Variable, Option<usize>)> {
        let scoped =
            self.scopes[..depth].iter().enumerate().rev().filter_map(|(at, scope)| Some((scope.get(name)?, at)));
        let mut visible = scoped.filter(|(variable, at)| !variable.is_private || *at >= self.own_scope);
        visible.next().map(|(variable, at)| (variable, Some(at))).or_else(|| Some((self.global.get(name)?, None)))
    }

    pub fn get(&self, name: &[u8]) -> Option<&Variable> {
        self.find(name, self.scopes.len()).map(|(variable, _)| variable)
    }

    pub fn set(&mut self, name: &str, value: impl Into<Text>, origin: Origin) {
        self.global.insert(name.into(), Variable::simple(value, origin));
    }

    pub fn set_exported(&mut self, name: &str, value: Text) {
        self.global.insert(name.into(), Variable { exports: Some(true), ..Variable::simple(value, Origin::File) });
    }
}

impl Make<'_> {
    pub fn define_initial_variables(&mut self) -> Outcome<()> {
        for (name, value) in self.context.environment().into_iter().filter(|(name, _)| name != b"SHELL") {
            self.variables.global.insert(
                name,
                Variable { is_recursive: true, exports: Some(true), ..Variable::simple(value, Origin::Environment) },
            );
        }
        self.variables.set("MAKE_VERSION", VERSION, Origin::Default);
        self.variables.set("MAKELEVEL", self.settings.level.to_string(), Origin::Environment);
        self.variables.set("CURDIR", self.fs.cwd().to_vec(), Origin::File);
        self.variables.set_exported("MAKEFLAGS", self.settings.spelled());
        if !self.settings.goals.is_empty() {
            self.variables.set("MAKECMDGOALS", self.settings.goals.join(&b' '), Origin::Default);
        }
        let assignments: Vec<_> = self.settings.assignments.iter().filter_map(|text| Assignment::parse(text)).collect();
        assignments
            .into_iter()
            .try_for_each(|it| self.assign(&Assignment { exports: Some(true), ..it }, Origin::CommandLine, false))
    }

    /// With `is_scoped` it goes into the innermost scope, which is a target's.
    pub fn assign(&mut self, assignment: &Assignment, origin: Origin, is_scoped: bool) -> Outcome<()> {
        let name = self.expand(&assignment.name)?.trim_ascii().to_vec();
        if name.is_empty() {
            return Err(self.stop("empty variable name"));
        }
        let origin = if assignment.overrides { Origin::Override } else { origin };
        if let Some(old) = self
            .variables
            .global
            .get_mut(&name)
            .filter(|it| it.origin == Origin::Environment && self.settings.environment_wins)
        {
            old.origin = Origin::EnvironmentOverride;
        }
        let own = if is_scoped { self.variables.scopes.last() } else { Some(&self.variables.global) };
        let (old, global) = (own.and_then(|scope| scope.get(&name)).cloned(), self.variables.global.get(&name));
        let is_outranked =
            old.as_ref().or(global.filter(|it| it.origin < Origin::Override)).is_some_and(|old| old.origin > origin);
        let mut new = Variable {
            is_recursive: true,
            is_private: assignment.is_private,
            place: self.place.clone(),
            ..Variable::simple(&assignment.value[..], origin)
        };
        let changed = match (assignment.operator, &old) {
            (Operator::Simple, _) => {
                Some(Variable { value: self.expand(&assignment.value)?.into(), is_recursive: false, ..new })
            }
            (Operator::Shell, _) => {
                let command = self.expand(&assignment.value)?;
                Some(Variable { value: self.capture(&command)?.into(), ..new })
            }
            (Operator::IfUndefined, _) if self.variables.get(&name).is_some() => None,
            (Operator::Append, Some(old)) => {
                let more = if old.is_recursive { assignment.value.clone() } else { self.expand(&assignment.value)? };
                let space: &[u8] = if old.value.is_empty() || more.is_empty() { b"" } else { b" " };
                Some(Variable { value: [&old.value, space, &more].concat().into(), origin, ..old.clone() })
            }
            (operator, _) => {
                new.appends = is_scoped && operator == Operator::Append;
                Some(new)
            }
        };
        let exports = assignment.exports.or(old.as_ref().and_then(|old| old.exports));
        let kept = || old.or_else(|| self.variables.get(&name).filter(|_| exports.is_some()).cloned());
        if let Some(variable) = changed.filter(|_| !is_outranked).or_else(kept) {
            self.check_size(variable.value.len())?;
            let scope = self.variables.scopes.last_mut().filter(|_| is_scoped).unwrap_or(&mut self.variables.global);
            scope.insert(name, Variable { exports, ..variable });
        }
        Ok(())
    }

    /// `export NAME…` and `unexport NAME…`. With no name they are about every variable.
    pub fn export(&mut self, names: &[u8], exports: bool) {
        if names.trim().is_empty() {
            self.variables.exports_all = exports;
        }
        for name in names.fields() {
            self.variables.global.entry(name.into()).or_insert(Variable::simple("", Origin::File)).exports =
                Some(exports);
        }
    }

    /// The environment of a recipe.
    pub fn environment(&mut self) -> Outcome<Environment> {
        let Variables { global, scopes, exports_all, .. } = &self.variables;
        let is_exported = |name: &Text| {
            let marked = scopes.iter().rev().chain([global]).find_map(|scope| scope.get(name)?.exports);
            let is_plain = name.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_') && name != b"SHELL";
            let is_own =
                self.variables.get(name).is_some_and(|it| !matches!(it.origin, Origin::Default | Origin::Automatic));
            marked.unwrap_or((*exports_all || self.rules.has(".EXPORT_ALL_VARIABLES")) && is_plain && is_own)
        };
        let names = scopes
            .iter()
            .chain([global])
            .flat_map(Scope::keys)
            .filter(|name| *name != b"MAKELEVEL" && is_exported(name));
        let mut environment = vec![(b"MAKELEVEL".to_vec(), (self.settings.level + 1).to_string().into())];
        environment.extend(self.context.variable("SHELL").map(|shell| (b"SHELL".to_vec(), shell)));
        for name in names.cloned().collect::<std::collections::BTreeSet<_>>() {
            let value = match self.variables.get(&name) {
                // A `$` in the environment is not make's.
                Some(it) if matches!(it.origin, Origin::Environment | Origin::EnvironmentOverride) => it.value.to_vec(),
                _ => self.value_of(&name)?,
            };
            environment.push((name, value));
        }
        Ok(environment)
    }
}
