//! What a target names: a path, or something to fetch.

use std::fmt::{self, Display};

use heimdall_analysis::files::Kind;
use heimdall_analysis::manifest::npm_name;
use heimdall_analysis::report::TargetKind;

use super::Files;
use crate::error::{Error, ErrorKind, Result};

/// Besides the endings that [`Kind`] knows.
const FILE_ENDINGS: [&str; 6] = ["md", "txt", "jsonc", "gz", "html", "lock"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Path(String),
    /// A file that is run, and the folder that is scanned with it.
    Program {
        file: String,
        folder: Option<String>,
        kind: Kind,
    },
    /// The argument of `node -e` or `python -c`.
    Inline {
        ending: &'static str,
        code: String,
    },
    Remote(Remote),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remote {
    /// `NAME` or `NAME@RANGE`, and a registry in the place of the user's.
    Npm(String, Option<String>),
    /// A requirement, and an index in the place of the user's.
    Pypi(String, Option<String>),
    Git(String),
    /// The address of an archive.
    Archive(String),
}

impl Source {
    /// Whatever could be a mistyped path is an error, since a stranger may have published a package of that name.
    pub fn of(typed: &str, files: &Files) -> Result<Self> {
        if files.exists(typed) && !typed.starts_with("pypi:") {
            return Ok(Self::Path(typed.into()));
        }
        if let Some(remote) = Remote::of(typed) {
            return Ok(Self::Remote(remote));
        }
        let name = npm_name(typed);
        if !is_npm_name(name) || typed.ends_with('/') {
            return files.locate(typed).map(|_| Self::Path(typed.into()));
        }
        let is_file = Kind::of_name(&name.to_lowercase()).is_some() && name.contains('.')
            || name.rsplit_once('.').is_some_and(|(_, ending)| FILE_ENDINGS.contains(&ending));
        let is_bare = name == typed && !name.starts_with('@');
        let neighbours = if is_bare { files.names_in(".") } else { Vec::new() };
        let is_typo = |near: &&String| {
            let stem = near.rsplit_once('.').map_or(near.as_str(), |(stem, _)| stem);
            stem == typed || strsim::osa_distance(&near.to_lowercase(), &typed.to_lowercase()) <= 1 + typed.len() / 12
        };
        let hint = match neighbours.iter().find(is_typo) {
            Some(near) => format!("; did you mean `{near}`?"),
            None if is_bare && is_file => ".".into(),
            None => return Ok(Self::Remote(Remote::Npm(typed.into(), None))),
        };
        let problem = format!("No such file or directory{hint} For a package of this name, write npm:{typed}");
        Err(Error::new(ErrorKind::NotFound, typed, problem))
    }

    pub fn kind(&self) -> TargetKind {
        match self {
            Self::Path(_) | Self::Program { .. } => TargetKind::Dir,
            Self::Inline { .. } => TargetKind::File,
            Self::Remote(Remote::Npm(..)) => TargetKind::Npm,
            Self::Remote(Remote::Pypi(..)) => TargetKind::Pypi,
            Self::Remote(Remote::Git(_)) => TargetKind::Github,
            Self::Remote(Remote::Archive(_)) => TargetKind::Archive,
        }
    }
}

impl Remote {
    /// What says by its start that it is no path.
    pub fn of(typed: &str) -> Option<Self> {
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| typed.starts_with(prefix));
        let file = typed.split(['?', '#']).next().unwrap_or(typed).to_lowercase();
        Some(match typed.split_once(':') {
            Some(("pypi", requirement)) => Self::Pypi(requirement.trim().into(), None),
            Some(("npm", spec)) => Self::Npm(spec.into(), None),
            Some(("http" | "https", _)) if Kind::of_name(&file) == Some(Kind::Archive) => Self::Archive(typed.into()),
            Some(("http" | "https" | "git" | "ssh" | "github" | "gitlab" | "bitbucket", _)) => Self::Git(typed.into()),
            Some(_) if starts(&["git@", "git+"]) => Self::Git(typed.into()),
            _ if starts(&["github.com/", "www.github.com/"]) => Self::Git(format!("https://{typed}")),
            _ => return None,
        })
    }
}

fn is_npm_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
    };
    let scoped = name.strip_prefix('@').and_then(|name| name.split_once('/'));
    scoped.map_or(is_part(name), |(scope, name)| is_part(scope) && is_part(name))
}

impl Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Path(path) | Self::Program { folder: Some(path), .. } | Self::Program { file: path, .. } => {
                out.write_str(path)
            }
            Self::Inline { ending, .. } => write!(out, "inline.{ending}"),
            Self::Remote(remote) => remote.fmt(out),
        }
    }
}

impl Display for Remote {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Pypi(requirement, _) => write!(out, "pypi:{requirement}"),
            Self::Npm(text, _) | Self::Git(text) | Self::Archive(text) => out.write_str(text),
        }
    }
}
