//! What installing a package asks for.

use heimdall_formats::requirements::name_in;

use super::{Ecosystem, Manifest, npm_name};

/// One direct dependency.
pub struct Need {
    pub ecosystem: Ecosystem,
    /// As in [`Manifest::requirements`].
    pub requirement: String,
    pub location: String,
}

impl Need {
    /// Those of the target itself, and not of packages inside it.
    pub fn all(manifests: &[Manifest]) -> Vec<Self> {
        let mut needs = Vec::new();
        for Manifest { ecosystem, path, requirements, .. } in manifests.iter().filter(|it| it.is_root()) {
            let location = format!("{path}{}", if *ecosystem == Ecosystem::Npm { ":dependencies" } else { "" });
            for line in requirements {
                needs.push(Self { ecosystem: *ecosystem, requirement: line.clone(), location: location.clone() });
            }
        }
        needs
    }

    /// The package's name, behind any alias, and the versions that are asked for.
    pub fn name_and_range(&self) -> (&str, &str) {
        let line = &self.requirement;
        match self.ecosystem {
            Ecosystem::Npm => {
                let spec = line.split_once("@npm:").map_or(line.as_str(), |(_, real)| real);
                (npm_name(spec), spec.get(npm_name(spec).len() + 1..).unwrap_or("").trim())
            }
            Ecosystem::Python => {
                let rest = line[name_in(line).len()..].split(';').next().unwrap_or("");
                (name_in(line), rest.rsplit(']').next().unwrap_or("").trim_matches([' ', '(', ')']))
            }
        }
    }
}
