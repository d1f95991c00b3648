//! What goes into the analysis of source code and what comes out. No parser's type appears here.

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
    pub unparsed: Vec<Unparsed>,
}

/// A line of a file. Lines and columns start at 1, and columns count bytes.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub path: String,
    pub line: u32,
    pub column: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ItemKind {
    Tool,
    Resource,
    Prompt,
}

/// A tool, resource or prompt. Text that is only known at run time is left out of its strings.
#[derive(Debug, Clone)]
pub struct Item {
    pub kind: ItemKind,
    pub name: String,
    pub description: String,
    pub parameters: Vec<Parameter>,
    /// Other text that reaches the model: a title, a docstring beside a description, what the handler returns.
    pub other_texts: Vec<Text>,
    pub place: Place,
}

#[derive(Debug, Clone)]
pub struct Parameter {
    /// A nested parameter is named by its path, as in `filter.tags`.
    pub name: String,
    pub description: String,
    pub place: Place,
}

#[derive(Debug, Clone)]
pub struct Text {
    pub text: String,
    pub shown: Shown,
    pub place: Place,
}

/// How a text gets to the model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shown {
    /// In the item's listing.
    Listed,
    /// As a result, an error or the server's instructions.
    Returned,
    /// By no way that was found. It stands in the same file as the item.
    Perhaps,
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

pub use crate::finding::Severity;

/// A rule of this module, with what a report says about it.
#[derive(Debug, PartialEq, Eq)]
pub struct Rule {
    pub id: &'static str,
    pub severity: Severity,
    /// A gate; otherwise an anomaly, or a profile finding when the severity is `Info`.
    pub gate: bool,
    pub title: &'static str,
    /// What the reader should do about it.
    pub advice: &'static str,
}

#[derive(Debug, Clone)]
pub struct Finding {
    pub rule: &'static Rule,
    /// One sentence. It may quote scanned text.
    pub detail: String,
    /// For a flow, the sink.
    pub place: Place,
    /// For a flow, every step from the source to the sink, both included. Otherwise empty.
    pub path: Vec<Step>,
}

#[derive(Debug, Clone)]
pub struct Step {
    pub place: Place,
    pub note: String,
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

/// A file that was not analysed.
#[derive(Debug, Clone)]
pub struct Unparsed {
    pub path: String,
    pub reason: String,
}
