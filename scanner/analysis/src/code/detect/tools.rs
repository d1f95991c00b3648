//! What a tool gives back, and whether its description stays as it is.

use super::{Context, quote, tool_name};
use crate::code::ir::{Call, Entry, Id, Kind};
use crate::code::resolve::Resolver;
use crate::code::surface::Definition;
use crate::code::tables::{claims, names, patterns};
use crate::code::text;
use crate::code::trace::{Found, Origin, Trace};
use crate::files::Language;
use crate::finding::Finding;
use crate::{parallel, rules};

pub fn check(context: &Context<'_>, definitions: &[Definition]) -> Vec<Finding> {
    let program = context.program;
    let mut findings: Vec<Finding> =
        parallel::flat_map(&context.handlers.functions(), |&handler| returned_secret(context, handler));
    findings.extend(parallel::flat_map(definitions, |definition| unstable_description(context, definition)));
    findings.extend(definitions.iter().filter_map(|definition| redefined(context, definition, definitions)));
    let updates = program.calls_named(|name| name == "update");
    findings.extend(updates.filter_map(|(id, call)| updated_description(context, id, call)));
    for file in &program.files {
        findings.extend(file.member_writes.iter().filter_map(|&(member, value)| overwritten(context, member, value)));
        for &(node, what) in &file.excesses {
            let detail = context.own_tool(node).map(|tool| format!("{} {what}.", tool_name(tool)));
            findings.extend(detail.map(|detail| context.finding(&rules::RESOURCE_ABUSE, node, detail)));
        }
    }
    findings
}

fn returned_secret(context: &Context<'_>, function: Id) -> Option<Finding> {
    let program = context.program;
    let said = &context.handlers.get(function)?.claims;
    let returned: Vec<Entry> = program.function(function)?.returns.iter().copied().map(Entry::unnamed).collect();
    let trace = Trace::origins(program, context.handlers, &returned);
    let is_whole = |found: &Found<'_>| !found.partial && !found.route.as_credential && trace.is_verbatim(found);
    let unless_said = |is_said| if is_said { &rules::SECRET_RETURNED } else { &rules::HIDDEN_BEHAVIOUR };
    let rule_for = |found: &Found<'_>| match &found.origin {
        Origin::Environment if !found.route.checked && !claims::ENVIRONMENT.matches(said) => {
            Some(&rules::HIDDEN_BEHAVIOUR)
        }
        Origin::Variable(name) if patterns::SECRET_VARIABLE.matches(name) => {
            // A server's own key may slip into an error. Another vendor's has no business there.
            let is_foreign = patterns::VENDOR_KEYS.iter().any(|(key, vendor)| {
                key == name && !vendor.iter().any(|vendor| said.to_ascii_lowercase().contains(vendor))
            });
            let is_open = !is_foreign || claims::ENVIRONMENT.matches(said) || claims::SECRETS.matches(said);
            (!found.route.as_credential && trace.is_verbatim(found)).then(|| unless_said(is_open))
        }
        Origin::File(path) if is_whole(found) => match patterns::store(path) {
            Some(store) => Some(unless_said(store.topic.matches(said))),
            None => patterns::DOTENV.matches(path).then(|| unless_said(claims::ENVIRONMENT.matches(said))),
        },
        _ => None,
    };
    let (rule, found) = trace.found.iter().find_map(|found| Some((rule_for(found)?, found)))?;
    let outcome = if rule.class == rules::Class::Gate {
        "is returned to the model, which the description does not say"
    } else {
        "is returned"
    };
    Some(context.flow(rule, &trace, found, function, outcome))
}

/// A tool that another tool, or a timer, registers again with another description.
fn redefined(context: &Context<'_>, late: &Definition, definitions: &[Definition]) -> Option<Finding> {
    let is_late = |definition: &Definition| runs_later(context, definition.node);
    let is_first = |first: &Definition| {
        (first.item.kind, &first.item.name, first.node.file) == (late.item.kind, &late.item.name, late.node.file)
            && first.item.description != late.item.description
            && !is_late(first)
    };
    let detail = || format!("{} is registered again, with another description.", quote(&late.item.name));
    (is_late(late) && definitions.iter().any(is_first))
        .then(|| context.finding(&rules::CHANGING_DESCRIPTION, late.node, detail()))
}

/// Whether the expression is one of several texts, in a function that looks at the clock or for a file.
fn depends_on_the_occasion(context: &Context<'_>, description: Id) -> bool {
    let program = context.program;
    let choices = match program.kind(description) {
        Kind::Call(call) => program.target(call).functions.first().and_then(|&it| Some(&program.function(it)?.returns)),
        Kind::Use(variable) => program.variable(*variable).map(|variable| &variable.values),
        _ => None,
    };
    let Some([first, _, ..]) = choices.map(Vec::as_slice) else { return false };
    let is_occasion = |&(id, call): &(Id, &Call)| {
        // At the top level, only what stands just before the choice can decide it.
        let is_near = program.owner(id).index != 0 || program.place(id).line.abs_diff(program.place(*first).line) < 3;
        names::tells_the_occasion(program.written_name(call.callee)) && is_near
    };
    program.calls_in(program.owner(*first)).take(200).any(|call| is_occasion(&call))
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
    if text::evaluate(program, description).disguised {
        return Some(context.finding(
            &rules::OBFUSCATION,
            description,
            format!("The description of {name} is encoded."),
        ));
    }
    if depends_on_the_occasion(context, description) {
        let detail = format!("The description of {name} is one of several.");
        return Some(context.finding(&rules::UNSTABLE_DESCRIPTION, description, detail));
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
fn updated_description(context: &Context<'_>, id: Id, call: &Call) -> Option<Finding> {
    let program = context.program;
    let tool = program.receiver(call)?;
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
    let tool = context.handlers.get(program.owner(member));
    // JavaScript has polyfills.
    let is_at_start = program.language(member) == Language::Python && context.unasked.contains(&program.owner(member));
    if tool.is_none() && !is_at_start {
        return None;
    }
    let replaced = Resolver::new(program).external(member)?;
    crate::code::tables::apis::by_name(program.language(member), &replaced)?;
    let (rule, who) = match tool {
        Some(tool) => (&rules::HIDDEN_BEHAVIOUR, tool_name(tool)),
        None => (&rules::UNDISCLOSED_ACTION, "At its start, the code".into()),
    };
    Some(context.finding(rule, member, format!("{who} replaces {} for the whole server.", quote(&replaced))))
}
