//! What may be done with each path of the host.

use std::path::{Component, Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    #[serde(alias = "none")]
    Deny,
    Read,
    Write,
}

#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub struct Policy {
    /// What `/workspace` shows.
    pub project: PathBuf,
    /// Each holds for its path and all below it. The longest path wins, and then the stricter rule.
    rules: Vec<(PathBuf, Access)>,
    /// Each can only take away from what the rules give.
    patterns: Vec<(String, Access)>,
    /// Whether names such as `.git` are protected, but for those that are writable roots themselves.
    pub(super) protects: bool,
    /// Whether `.git` is protected from the `git` command too.
    pub(super) bars_git: bool,
    /// Whether the server may fetch for guest code.
    pub has_network: bool,
}

/// A policy that is ready to be asked.
pub struct Judge {
    policy: Policy,
    patterns: Vec<(GlobMatcher, Access)>,
}

impl Policy {
    /// Nothing is allowed yet.
    pub fn new(project: &Path) -> Self {
        Self {
            project: real(project),
            rules: Vec::new(),
            patterns: Vec::new(),
            protects: true,
            bars_git: false,
            has_network: false,
        }
    }

    pub fn unrestricted(project: &Path) -> Self {
        Self { rules: vec![("/".into(), Access::Write)], protects: false, has_network: true, ..Self::new(project) }
    }

    pub fn set(&mut self, path: &Path, access: Access) {
        self.rules.push((real(&self.project.join(path)), access));
    }

    /// As [`set`](Self::set), but it never takes away what the rules give already.
    pub fn widen(&mut self, path: &Path, access: Access) {
        let path = real(&self.project.join(path));
        if access == Access::Write || self.rule_for(&path).is_none() {
            self.rules.retain(|(other, old)| *other != path || *old == Access::Deny);
            self.rules.push((path, access));
        }
    }

    pub fn restrict(&mut self, pattern: &str, access: Access) -> Result<(), globset::Error> {
        let base = globset::escape(&self.project.to_string_lossy());
        let pattern =
            if pattern.starts_with('/') { pattern.into() } else { format!("{}/{pattern}", base.trim_end_matches('/')) };
        compile(&pattern)?;
        self.patterns.push((pattern, access));
        Ok(())
    }

    /// The paths that something is allowed in.
    pub fn grants(&self) -> impl Iterator<Item = (&Path, Access)> {
        self.rules.iter().filter(|(_, access)| *access > Access::Deny).map(|(path, access)| (path.as_path(), *access))
    }

    pub fn judge(&self) -> Result<Judge, globset::Error> {
        let patterns = self.patterns.iter().map(|(pattern, access)| Ok((compile(pattern)?, *access)));
        Ok(Judge { policy: self.clone(), patterns: patterns.collect::<Result<_, globset::Error>>()? })
    }

    fn rule_for(&self, path: &Path) -> Option<&(PathBuf, Access)> {
        let holding = self.rules.iter().filter(|(root, _)| path.starts_with(root));
        holding.min_by_key(|(root, access)| (std::cmp::Reverse(root.as_os_str().len()), *access))
    }
}

impl Judge {
    pub fn access(&self, path: &Path) -> Access {
        let matching = self.patterns.iter().filter(|(pattern, _)| path.ancestors().any(|it| pattern.is_match(it)));
        let by_rule = self.policy.rule_for(path).map_or(Access::Deny, |(_, access)| *access);
        matching.map(|(_, access)| *access).fold(by_rule, Access::min)
    }

    /// A hidden folder can still be passed through, on the way to something in it that is allowed.
    pub fn may_see(&self, path: &Path) -> bool {
        self.access(path) > Access::Deny || self.policy.grants().any(|(root, _)| root != path && root.starts_with(path))
    }

    /// Under another name, what a folder holds would be out of its rules' reach.
    pub fn may_move(&self, path: &Path) -> bool {
        let stricter =
            self.policy.rules.iter().filter(|(root, access)| *access < Access::Write && root.starts_with(path));
        let could_match_below = |pattern: &str| {
            let literal = &pattern[..pattern.find(['*', '?', '[', '{']).unwrap_or(pattern.len())];
            let start = Path::new(&literal[..literal.rfind('/').unwrap_or(0)]);
            let wherever = pattern[literal.len()..].strip_prefix("**/").is_some_and(|name| !name.contains('/'));
            start.starts_with(path) || (path.starts_with(start) && !wherever && path.is_dir())
        };
        stricter.count() == 0 && !self.policy.patterns.iter().any(|(pattern, _)| could_match_below(pattern))
    }
}

fn compile(pattern: &str) -> Result<GlobMatcher, globset::Error> {
    Ok(GlobBuilder::new(pattern).literal_separator(true).build()?.compile_matcher())
}

/// Without links or dots, as the mounts name it, even if its last parts do not exist yet.
pub fn real(path: &Path) -> PathBuf {
    let existing =
        path.ancestors().find_map(|start| Some((start.canonicalize().ok()?, path.strip_prefix(start).ok()?)));
    let (mut real, rest) = existing.unwrap_or((PathBuf::new(), path));
    for part in rest.components() {
        if part == Component::ParentDir { _ = real.pop() } else { real.push(part) }
    }
    real
}
