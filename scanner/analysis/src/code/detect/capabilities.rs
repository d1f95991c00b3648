//! Capabilities, from the calls that use them.

use super::{Site, shorten};
use crate::code::Sighting;
use crate::code::ir::{Id, Kind};
use crate::code::program::Program;
use crate::code::resolve::Resolver;
use crate::code::tables::apis::{self, Api};
use crate::files::Language;

#[derive(Debug, Clone, Copy)]
pub enum Capability {
    Read,
    Write,
    Network,
    Exec,
    Eval,
    /// With the id of its finding in JavaScript.
    Secret(&'static str),
    Dotenv,
    Environment,
}

impl Capability {
    /// Its name, and the id of its finding.
    fn names(self, language: Language) -> (&'static str, &'static str) {
        let (name, javascript, python) = match self {
            Self::Read => ("fs-read", "capability/fs-read", "capability/py-fs-read"),
            Self::Write => ("fs-write", "capability/fs-write", "capability/py-fs-write"),
            Self::Network => ("net-egress", "capability/net-egress", "capability/py-net"),
            Self::Exec => ("exec", "capability/exec", "capability/py-exec"),
            Self::Eval => ("dynamic-eval", "capability/dynamic-eval", "capability/py-eval"),
            Self::Secret(rule) => ("secret-access", rule, "capability/py-secret"),
            Self::Dotenv => ("dotenv-access", "capability/secret-dotenv", "capability/py-dotenv"),
            Self::Environment => ("env-access", "capability/env-access", "capability/py-env"),
        };
        (name, if language == Language::Python { python } else { javascript })
    }
}

pub struct Use {
    pub node: Id,
    capability: Capability,
    what: String,
}

pub type Uses = Vec<Use>;

impl Site<'_, '_> {
    pub(super) fn uses(&mut self, capability: Capability, what: &str) {
        self.uses.push(Use { node: self.id, capability, what: shorten(what) });
    }
}

/// The file system is left to [`super::files`], which knows the paths.
pub(super) fn of_call(site: &mut Site<'_, '_>, api: Api) {
    let capability = match api {
        Api::Request | Api::Connect | Api::Send | Api::Lookup => Capability::Network,
        Api::Shell | Api::Spawn | Api::Fork => Capability::Exec,
        Api::Eval if !site.call.values().all(|code| is_idiom(site.program.kind(code))) => Capability::Eval,
        Api::Keychain => Capability::Secret("capability/secret-keychain"),
        Api::Dotenv => Capability::Dotenv,
        Api::Getenv => Capability::Environment,
        _ => return,
    };
    site.uses(capability, site.name());
}

/// How libraries find the global object, and test whether `Function` is allowed.
fn is_idiom(code: &Kind) -> bool {
    matches!(code, Kind::Text(code) if matches!(&**code, "" | "return this"))
}

pub fn without_a_call(program: &Program) -> Uses {
    program.select(|node, kind| match kind {
        Kind::Import(name) if &**name == "dotenv/config" => {
            Some(Use { node, capability: Capability::Dotenv, what: name.to_string() })
        }
        Kind::Member(_, name) if matches!(&**name, "env" | "environ") => {
            let what = Resolver::new(program).external(node).filter(|name| apis::is_environment(name))?;
            Some(Use { node, capability: Capability::Environment, what })
        }
        _ => None,
    })
}

pub fn first_sightings<'u>(program: &Program, uses: impl Iterator<Item = &'u Use>) -> Vec<Sighting> {
    let mut sightings: Vec<Sighting> = Vec::new();
    for each in uses {
        let (capability, rule) = each.capability.names(program.language(each.node));
        if sightings.iter().all(|sighting| sighting.rule != rule) {
            sightings.push(Sighting { capability, rule, what: each.what.clone(), place: program.place(each.node) });
        }
    }
    sightings
}
