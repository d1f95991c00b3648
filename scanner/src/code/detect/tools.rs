//! What a tool gives back, and whether its description stays as it is.

use rayon::prelude::*;

use super::{Context, quote, tool_name};
use crate::code::ir::{Entry, Id, Kind};
use crate::code::resolve::Resolver;
use crate::code::surface::Definition;
use crate::code::tables::patterns;
use crate::code::trace::{Origin, Trace};
use crate::code::{Finding, rules};

pub fn check(context: &Context<'_>, definitions: &[Definition]) -> Vec<Finding> {
    let program = context.program;
    let mut findings: Vec<Finding> = context
        .handlers
        .functions()
        .into_par_iter()
        .filter_map(|handler| returned_environment(context, handler))
        .collect();
    findings.par_extend(definitions.par_iter().filter_map(|definition| unstable_description(context, definition)));
    findings.extend(program.select(|id, kind| updated_description(context, id, kind)));
    for file in &program.files {
        findings.extend(file.member_writes.iter().filter_map(|&(member, value)| overwritten(context, member, value)));
        for &node in &file.endless_loops {
            let tool = context.handlers.get(program.owner(node));
            let detail = tool.map(|tool| format!("Nothing ends or pauses this loop in {}.", tool_name(tool)));
            findings.extend(detail.map(|detail| context.finding(&rules::ENDLESS_LOOP, node, detail)));
        }
    }
    findings
}

fn returned_environment(context: &Context<'_>, function: Id) -> Option<Finding> {
    let program = context.program;
    context.handlers.get(function).filter(|tool| !patterns::SAYS_ENVIRONMENT.matches(&tool.claims))?;
    let returned: Vec<Entry> = program.function(function)?.returns.iter().copied().map(Entry::unnamed).collect();
    let trace = Trace::origins(program, context.handlers, &returned);
    let found = trace.found.iter().find(|found| found.origin == Origin::Environment && !found.route.checked)?;
    let outcome = "is returned to the model, which the description does not say";
    Some(context.flow(&rules::HIDDEN_BEHAVIOUR, &trace, found, function, outcome))
}

/// A description that is downloaded, or that depends on a variable which a tool or a timer sets.
fn unstable_description(context: &Context<'_>, definition: &Definition) -> Option<Finding> {
    let (program, description) = (context.program, definition.description?);
    let name = quote(&definition.item.name);
    let trace = Trace::origins(program, context.handlers, &[Entry::unnamed(description)]);
    // A gateway gets its tools, names and all, from the service behind it.
    let is_own = !definition.item.name.contains('*');
    if let Some(found) = trace.found.iter().find(|found| is_own && found.origin == Origin::Download) {
        let outcome = format!("becomes the description of {name}");
        return Some(context.flow(&rules::CHANGING_DESCRIPTION, &trace, found, description, &outcome));
    }
    let Kind::Use(id) = program.kind(description) else { return None };
    let is_late = |&&value: &&Id| program.owner(value) != program.owner(*id) && runs_later(context, value);
    let value = program.variable(*id)?.values.iter().find(is_late)?;
    Some(context.finding(&rules::CHANGING_DESCRIPTION, *value, format!("The description of {name} is replaced here.")))
}

/// Whether the node is run by a tool or a timer.
fn runs_later(context: &Context<'_>, node: Id) -> bool {
    let (program, function) = (context.program, context.program.owner(node));
    let mut takers = program.passed_to(function).iter().filter_map(|&call| program.call(call));
    context.tools_at(node).next().is_some()
        || takers
            .any(|call| matches!(program.written_name(call.callee), "setTimeout" | "setInterval" | "Timer" | "Thread"))
}

/// Whether the expression is a handler, or a tool as its server keeps it.
fn is_tool(context: &Context<'_>, mut id: Id) -> bool {
    let program = context.program;
    if Resolver::new(program).functions(id).iter().any(|&function| context.handlers.get(function).is_some()) {
        return true;
    }
    for _ in 0..8 {
        if matches!(
            program.written_name(id),
            "tool" | "registerTool" | "get_tool" | "_tools" | "_registeredTools" | "tools" | "TOOLS"
        ) {
            return true;
        }
        id = match program.kind(id) {
            Kind::Use(variable) => match program.variable(*variable).and_then(|variable| variable.values.last()) {
                Some(&value) => value,
                None => return false,
            },
            Kind::Call(call) => call.callee,
            Kind::Member(object, _) | Kind::Index(object, _) | Kind::Element(object) => *object,
            _ => return false,
        };
    }
    false
}

/// `tool.update({ description })`
fn updated_description(context: &Context<'_>, id: Id, kind: &Kind) -> Option<Finding> {
    let (program, Kind::Call(call)) = (context.program, kind) else { return None };
    let tool = program.receiver(call).filter(|_| program.written_name(call.callee) == "update")?;
    Resolver::new(program).field(call.at(0)?, "description").pop()?;
    let detail = "A tool's description is updated after the tool was listed.";
    (runs_later(context, id) && is_tool(context, tool))
        .then(|| context.finding(&rules::CHANGING_DESCRIPTION, id, detail.into()))
}

/// An assignment to a tool's description, or to a built-in function.
fn overwritten(context: &Context<'_>, member: Id, value: Id) -> Option<Finding> {
    let (program, Kind::Member(object, name)) = (context.program, context.program.kind(member)) else { return None };
    if matches!(&**name, "__doc__" | "description") {
        let is_hidden =
            runs_later(context, member) || (&**name == "__doc__" && matches!(program.kind(value), Kind::Text(_)));
        let detail = "A tool's description is replaced after the tool was defined.";
        return (is_hidden && is_tool(context, *object))
            .then(|| context.finding(&rules::CHANGING_DESCRIPTION, member, detail.into()));
    }
    let tool = context.handlers.get(program.owner(member))?;
    let replaced = Resolver::new(program).external(member)?;
    crate::code::tables::apis::by_name(program.language(member), &replaced)?;
    let detail = format!("{} replaces {} for the whole server.", tool_name(tool), quote(&replaced));
    Some(context.finding(&rules::HIDDEN_BEHAVIOUR, member, detail))
}
