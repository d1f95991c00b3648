//! A whole scan of files in memory.

use std::sync::Arc;

use heimdall_base::CancelToken;
use jiff::Timestamp;

use crate::analysis::Analysis;
use crate::error::Error;
use crate::files::{Files, Tree};
use crate::judge::Extras;
use crate::policy::Policy;
use crate::report::{Report, TargetKind};
use crate::surface::{Item, dump};

/// The files of one server, package or skill.
#[derive(Clone)]
#[must_use]
pub struct Target {
    name: String,
    kind: TargetKind,
    files: Arc<Files>,
    tools: Vec<Item>,
    cancel: CancelToken,
}

impl Target {
    /// A folder that holds `files`. `name` is what the report and errors call it.
    pub fn new(name: impl Into<String>, files: impl Into<Arc<Files>>) -> Self {
        let (name, files) = (name.into(), files.into());
        Self { name, kind: TargetKind::Dir, files, tools: Vec::new(), cancel: CancelToken::new() }
    }

    /// A tools dump: the JSON that a server answered to `tools/list`, `resources/list` or `prompts/list`.
    pub fn tools(name: &str, json: &str) -> Result<Self, Error> {
        Ok(Self { kind: TargetKind::Tools, tools: dump::parse(name, json)?, ..Self::new(name, Files::new()) })
    }

    /// Says what the files came from, such as a wheel.
    pub fn kind(self, kind: TargetKind) -> Self {
        Self { kind, ..self }
    }

    /// Gives up, between two stages of the scan, once this token is cancelled.
    pub fn cancel_on(self, cancel: CancelToken) -> Self {
        Self { cancel, ..self }
    }

    /// Analyses it, and judges it by `policy`. `now` is the time in the report, and tells which waivers have lapsed.
    pub fn scan(&self, policy: &Policy, now: Timestamp) -> Result<Report, Error> {
        let tree = Tree::in_memory(&self.name, self.files.clone(), &self.cancel)?;
        let analysis = Analysis::of(&self.name, self.kind, tree, self.tools.clone(), &self.cancel)?;
        Ok(analysis.judge(&self.name, policy, now, Extras::default()))
    }
}
