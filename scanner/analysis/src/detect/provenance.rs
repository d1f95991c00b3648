//! What the manifests say, or fail to say, about where a package comes from.

use crate::finding::Finding;
use crate::manifest::{Ecosystem, Manifest};
use crate::rules::{ANONYMOUS_PUBLISHER, NO_LICENSE, NO_MANIFEST, NO_REPOSITORY};

/// `needs_manifest` is for a package of JavaScript, which nobody publishes without one.
pub fn detect(manifests: &[Manifest], needs_manifest: bool) -> Vec<Finding> {
    let roots: Vec<_> = manifests.iter().filter(|manifest| manifest.is_root()).collect();
    let Some(main) =
        roots.iter().min_by_key(|manifest| (manifest.ecosystem != Ecosystem::Npm, manifest.name.is_none()))
    else {
        let finding = Finding::new(&NO_MANIFEST, "The target has no package.json, pyproject.toml or other manifest.");
        return vec![if needs_manifest { finding } else { finding.as_profile() }];
    };
    let mut lacking = vec![(&NO_LICENSE, "licence", roots.iter().any(|manifest| manifest.has_license))];
    if main.ecosystem == Ecosystem::Npm {
        lacking.push((&NO_REPOSITORY, "repository", main.has_repository));
        lacking.push((&ANONYMOUS_PUBLISHER, "author or maintainer", main.has_author));
    }
    lacking
        .into_iter()
        .filter(|(_, _, is_named)| !is_named)
        .map(|(rule, what, _)| Finding::new(rule, format!("{} names no {what}.", main.path)).location(&main.path))
        .collect()
}
