//! The detectors. Each looks at one kind of known call, and asks where its arguments come from.

mod capabilities;
mod commands;
mod contents;
mod disguise;
mod effects;
mod files;
mod network;
mod tampering;
mod tools;

use std::cell::Cell;

use foldhash::{HashMap, HashSet};

use super::ir::{Call, Entry, Id};
use super::operands;
use super::program::Program;
use super::surface::{Definition, Handler, Handlers};
use super::tables::apis::Api;
use super::tables::patterns::Pattern;
use super::text::HOLE;
use super::trace::{Found, Origin, Trace};
use crate::files::file_of;
use crate::finding::{Finding, Step};
use crate::parallel;
use crate::rules::{self, Rule};

pub use capabilities::{Uses, first_sightings};

/// How many calls away from a handler an action still counts as the tool's own.
const TOOL_DEPTH: usize = 5;
/// The same for what is common in honest code, and would be found somewhere beneath every large tool.
const OWN_DEPTH: usize = 2;

pub struct Context<'p> {
    pub program: &'p Program,
    handlers: &'p Handlers,
    /// For each function, the handlers that may run it.
    run_by: HashMap<Id, Vec<Id>>,
    /// The functions within [`OWN_DEPTH`] of a handler.
    own: HashSet<Id>,
    /// The functions that run when the package is installed or its server starts.
    unasked: HashSet<Id>,
    /// The functions within [`OWN_DEPTH`] of the top level of a file that defines tools.
    at_start: HashSet<Id>,
    /// What the start of the server answers to: all that any of its tools says.
    server: Handler,
}

/// A call of a known function, and what has been found about it.
struct Site<'c, 'p> {
    context: &'c Context<'p>,
    program: &'p Program,
    id: Id,
    call: &'p Call,
    findings: Vec<Finding>,
    uses: Uses,
    /// A search from here used up its budget.
    is_cut: Cell<bool>,
}

impl<'p> Context<'p> {
    pub fn new(program: &'p Program, handlers: &'p Handlers, definitions: &[Definition], installers: &[Id]) -> Self {
        let functions = handlers.functions();
        let reached: Vec<_> = parallel::map(&functions, |&handler| program.reach(&[handler], TOOL_DEPTH, |_| true));
        let mut run_by: HashMap<Id, Vec<Id>> = HashMap::default();
        for (&handler, reached) in functions.iter().zip(reached) {
            reached.into_iter().for_each(|function| run_by.entry(function).or_default().push(handler));
        }
        let mut roots = installers.to_vec();
        roots.extend(definitions.iter().map(|definition| Id::top_level(definition.node.file)));
        let unasked = program.reach(&roots, 3, |function| handlers.get(function).is_none());
        let own = program.reach(&functions, OWN_DEPTH, |_| true);
        // Imports are left out: a server's own file is small, and what it imports need not be.
        let tops = &roots[installers.len()..];
        let tops: Vec<Id> = tops.iter().copied().filter(|&top| !program.file(top).is_bundle()).collect();
        let at_start = program.reach(&tops, OWN_DEPTH, |it| it.index != 0 && handlers.get(it).is_none());
        let server = Handler::of_server(definitions);
        Self { program, handlers, run_by, own, unasked, at_start, server }
    }

    /// The findings, and every use of a capability.
    pub fn detect(&self, definitions: &[Definition]) -> (Vec<Finding>, Uses) {
        let known: Vec<(Id, &Call, Api)> = self
            .program
            .targeted()
            .filter_map(|(id, target)| target.api.and_then(|api| Some((id, self.program.call(id)?, api))))
            .collect();
        let (findings, uses): (Vec<_>, Vec<_>) =
            parallel::map(&known, |&(id, call, api)| self.at(id, call, api)).into_iter().unzip();
        let mut findings: Vec<Finding> = findings.into_iter().flatten().collect();
        findings.extend(tools::check(self, definitions));
        findings.extend(tampering::check(self));
        findings.extend(disguise::check(self.program));
        let mut cut = findings.extract_if(.., |it| it.id == rules::SEARCH_LIMIT.id).collect::<Vec<_>>().into_iter();
        findings.extend(cut.next().map(|first| {
            let detail = format!("The search back from this call and {} others stopped at its limit.", cut.len());
            Finding { detail, ..first }
        }));
        findings.sort_by(|a, b| order(a).cmp(&order(b)));
        findings.dedup_by(|a, b| order(a) == order(b));
        let mut uses: Uses = uses.into_iter().flatten().chain(capabilities::without_a_call(self.program)).collect();
        uses.sort_by_key(|each| each.node);
        (findings, uses)
    }

    fn at(&self, id: Id, call: &'p Call, api: Api) -> (Vec<Finding>, Uses) {
        let (findings, uses, is_cut) = Default::default();
        let mut site = Site { context: self, program: self.program, id, call, findings, uses, is_cut };
        capabilities::of_call(&mut site, api);
        match api {
            Api::Request | Api::Send | Api::Connect | Api::Lookup => {
                network::check(&mut site, api);
                files::check(&mut site);
            }
            Api::Shell | Api::Spawn => commands::check_command(&mut site),
            Api::Eval | Api::Load | Api::Deserialise | Api::Template | Api::Sql => {
                commands::check_interpreter(&mut site, api)
            }
            Api::Redirect | Api::SetUser | Api::Interfere | Api::Fork | Api::Listen | Api::Browse | Api::Spy => {
                commands::check_process(&mut site, api);
            }
            _ => files::check(&mut site),
        }
        if site.is_cut.get() {
            site.report(&rules::SEARCH_LIMIT, String::new());
        }
        (site.findings, site.uses)
    }

    /// A tool whose own few functions hold the node, or the server if its start does.
    fn own_tool(&self, node: Id) -> Option<&Handler> {
        let function = self.program.owner(node);
        (self.own.contains(&function) || self.at_start.contains(&function)).then(|| self.speakers_at(node).next())?
    }

    /// Whose descriptions should tell of what the node does.
    fn speakers_at(&self, node: Id) -> impl Iterator<Item = &Handler> {
        let server = self.at_start.contains(&self.program.owner(node)).then_some(&self.server);
        self.tools_at(node).map(|tool| tool as &Handler).chain(server)
    }

    /// The handlers that may run the node.
    fn tools_at(&self, node: Id) -> impl Iterator<Item = &'p Handler> {
        let functions = self.run_by.get(&self.program.owner(node)).into_iter().flatten();
        functions.filter_map(|&function| self.handlers.get(function))
    }

    fn finding(&self, rule: &'static Rule, node: Id, mut detail: String) -> Finding {
        if let Some(first) = detail.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        Finding::new(rule, detail).at(&self.program.place(node))
    }

    fn flow(&self, rule: &'static Rule, trace: &Trace<'_>, found: &Found<'_>, sink: Id, outcome: &str) -> Finding {
        let source = self.source(found);
        let mut flow = trace.path(found, &source);
        let start = &flow[0].source;
        let detail = format!("{source} ({}:{}) {outcome}.", file_of(&start.file), start.line);
        flow.push(Step::new(&self.program.place(sink), outcome));
        Finding { flow, ..self.finding(rule, sink, detail) }
    }

    fn source(&self, found: &Found<'_>) -> String {
        match &found.origin {
            Origin::File(path) if path.is_empty() => "the content of a file".into(),
            Origin::File(path) => format!("the content of {}", quote(path)),
            Origin::Environment => "the whole environment".into(),
            Origin::Variable("") => "a variable of the environment".into(),
            Origin::Variable(name) => format!("the variable {}", quote(name)),
            Origin::Secret => "a stored secret".into(),
            Origin::Download => "data from the network".into(),
            Origin::Decoded => "decoded text".into(),
            Origin::Spied => "the clipboard, screen or keyboard".into(),
            Origin::Identity => "the identity of the user or the machine".into(),
            Origin::Constant(text) => format!("the text {}", quote(text)),
            Origin::Argument { handler, name } => {
                let tool = self.handlers.get(*handler).map(tool_name).unwrap_or_default();
                if name.is_empty() {
                    format!("an argument of {tool}")
                } else {
                    format!("the argument {} of {tool}", quote(name))
                }
            }
        }
    }
}

impl<'p> Site<'_, 'p> {
    fn name(&self) -> &'p str {
        operands::name(self.program, self.call)
    }

    fn trace(&self, values: impl IntoIterator<Item = Id>) -> Trace<'p> {
        let entries: Vec<Entry> = values.into_iter().map(Entry::unnamed).collect();
        self.noted(Trace::with_constants(self.program, self.context.handlers, &entries))
    }

    fn noted(&self, trace: Trace<'p>) -> Trace<'p> {
        self.is_cut.set(self.is_cut.get() || trace.is_cut);
        trace
    }

    fn is_own(&self) -> bool {
        self.context.own_tool(self.id).is_some()
    }

    fn report(&mut self, rule: &'static Rule, detail: String) {
        self.findings.push(self.context.finding(rule, self.id, detail));
    }

    fn report_flow(&mut self, rule: &'static Rule, trace: &Trace<'_>, found: &Found<'_>, outcome: &str) {
        if self.findings.iter().all(|finding| finding.id != rule.id) {
            self.findings.push(self.context.flow(rule, trace, found, self.id, outcome));
        }
    }

    /// Whether a tool that may get here says something that `topic` matches.
    fn is_said(&self, topic: &Pattern) -> bool {
        self.context.speakers_at(self.id).any(|tool| topic.matches(&tool.claims))
    }

    /// A tool that may get here, if none of those that may says anything that `topics` match.
    fn silent_tool(&self, topics: &[&Pattern]) -> Option<&Handler> {
        self.context.speakers_at(self.id).next().filter(|_| !topics.iter().any(|topic| self.is_said(topic)))
    }

    /// Reports an action of a tool that does not mention it.
    fn report_unless_said(&mut self, rule: &'static Rule, topics: &[&Pattern], action: &str) {
        if let Some(tool) = self.silent_tool(topics) {
            let detail = format!("The description of {} does not say that it {action}.", tool_name(tool));
            self.report(rule, detail);
        }
    }

    /// Whether the code gets here without the user's asking for what it does: in a tool, at start or at install.
    fn is_unasked(&self) -> bool {
        self.context.unasked.contains(&self.program.owner(self.id)) || self.context.tools_at(self.id).next().is_some()
    }

    /// What the tool that an argument belongs to says about itself.
    fn claims_of(&self, found: &Found<'_>) -> Option<&'p str> {
        let Origin::Argument { handler, .. } = found.origin else { return None };
        self.context.handlers.get(handler).map(|handler| handler.claims.as_str())
    }
}

fn tool_name(handler: &Handler) -> String {
    match handler.name.as_str() {
        _ if handler.is_server => "the server".into(),
        "" => "a tool".into(),
        name => quote(name),
    }
}

fn shorten(text: &str) -> String {
    let mut letters = text.chars().map(|letter| if letter == HOLE { '…' } else { letter });
    let mut short: String = letters.by_ref().take(100).collect();
    short.extend(letters.next().map(|_| '…'));
    short
}

fn quote(text: &str) -> String {
    format!("`{}`", shorten(text))
}

/// By place, and then by rule.
fn order(finding: &Finding) -> impl Ord {
    (finding.source.as_ref().map(|at| (&at.file, at.line, at.column)), finding.id)
}
