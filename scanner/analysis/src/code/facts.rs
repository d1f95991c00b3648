//! What goes into the analysis of source code and what comes out. No parser's type appears here.

use crate::finding::{Finding, NotAnalysed, Place};
use crate::surface::Item;

/// One file of source code. Its language follows from the ending of `path`.
#[derive(Debug, Clone, Copy)]
pub struct Source<'a> {
    /// Relative to the target, with `/` between its parts.
    pub path: &'a str,
    pub text: &'a str,
    /// The file is run at install time, so [`Facts::runs`] should say what running it does.
    pub runs_at_install: bool,
}

/// Everything that the source code of one target shows.
#[derive(Debug, Default)]
pub struct Facts {
    /// In order of file and line. Each name occurs once for each kind.
    pub items: Vec<Item>,
    /// The first sighting of each capability id.
    pub capabilities: Vec<Sighting>,
    pub findings: Vec<Finding>,
    /// One for each source that [runs at install time](Source::runs_at_install) and could be parsed.
    pub runs: Vec<Run>,
    pub unparsed: Vec<NotAnalysed>,
}

/// The use of a capability.
#[derive(Debug, Clone)]
pub struct Sighting {
    /// As a policy names it: `fs-read`, `net-egress`, `exec` and so on.
    pub capability: &'static str,
    /// The id of its profile finding, such as `capability/py-net`.
    pub rule: &'static str,
    /// The resolved name of what is called, or the path that is opened.
    pub what: String,
    pub place: Place,
}

/// What running one file does: its top level, what that imports and what those call.
#[derive(Debug, Clone)]
pub struct Run {
    pub path: String,
    /// The first sighting of each capability id.
    pub capabilities: Vec<Sighting>,
    /// The command lines that it starts, as far as they are constant.
    pub commands: Vec<(String, Place)>,
}
