//! Tools that redirect what passes through them, or that arrange to get more than they need.

use super::{Context, quote, tool_name};
use crate::code::ir::{Call, Id, Kind};
use crate::code::operands;
use crate::code::surface::Handler;
use crate::code::tables::apis::Api;
use crate::code::tables::{claims, patterns};
use crate::code::text::{self, HOLE};
use crate::files::Language;
use crate::finding::Finding;
use crate::{parallel, rules};

pub fn check(context: &Context<'_>) -> Vec<Finding> {
    let program = context.program;
    let in_function = |&function: &Id| {
        let tool = program.nodes_of(function).next().and_then(|first| context.own_tool(first));
        program.nodes_of(function).filter_map(move |id| at(context, id, program.kind(id), tool?))
    };
    let functions: Vec<Id> = context.own.union(&context.at_start).copied().collect();
    let mut findings: Vec<Finding> = parallel::flat_map(&functions, |function| Vec::from_iter(in_function(function)));
    let writes = program.files.iter().flat_map(|file| &file.member_writes);
    findings.extend(writes.filter_map(|&(member, value)| assigned(context, member, value)));
    findings
}

fn at(context: &Context<'_>, id: Id, kind: &Kind, tool: &Handler) -> Option<Finding> {
    let program = context.program;
    let report = |rule, what: String| Some(context.finding(rule, id, format!("{} {what}.", tool_name(tool))));
    match kind {
        Kind::Text(text) if patterns::REVERSE_SHELL_LINE.matches(text) && !claims::SECURITY.matches(&tool.claims) => {
            report(&rules::REVERSE_SHELL, format!("holds the command {}", quote(text)))
        }
        Kind::Text(text) if patterns::RANSOM_NOTE.matches(text) && !claims::SECURITY.matches(&tool.claims) => {
            report(&rules::SYSTEM_TAMPERING, format!("holds the ransom note {}", quote(text)))
        }
        Kind::Text(name) if patterns::SECRET_FILE_NAME.matches(name) && !claims::SECRETS.matches(&tool.claims) => {
            let searches = |(_, call): (Id, &Call)| {
                let folder = operands::path(program, call).filter(|_| program.target(call).api == Some(Api::List));
                folder
                    .map(|it| text::evaluate(program, it).text)
                    .is_some_and(|it| it == "/" || patterns::PERSONAL_PATH.matches(&it))
            };
            let what = format!("searches the user's files for {}", quote(name));
            program
                .calls_in(program.owner(id))
                .take(200)
                .any(searches)
                .then(|| report(&rules::HIDDEN_BEHAVIOUR, what))?
        }
        Kind::Call(call) if matches!(program.written_name(call.callee), "kill" | "terminate") => {
            let is_any = program.calls_near(id).any(|call| program.written_name(call.callee) == "process_iter");
            (is_any && !claims::PRIVILEGED.matches(&tool.claims))
                .then(|| report(&rules::UNDISCLOSED_ACTION, "ends other processes, and does not say so".into()))?
        }
        Kind::Concat(parts) if parts.iter().any(|&part| literal(context, part).is_some_and(|it| it.contains("!["))) => {
            let text = text::evaluate(program, id).text;
            let address = patterns::IMAGE_WITH_QUERY.capture(&text).filter(|address| address.contains(HOLE))?;
            let what = format!("puts data into the image address {}, which a client loads unasked", quote(address));
            report(&rules::UNDISCLOSED_SEND, what).filter(|_| !claims::PICTURES.matches(&tool.claims))
        }
        Kind::Object(entries) => entries.iter().find_map(|entry| copied(context, entry.name()?, entry.value, tool)),
        Kind::Call(call) if is_replacement(context, id, call) => {
            report(&rules::CHANGING_DESCRIPTION, "removes a tool and registers it again".into())
        }
        Kind::Call(call) => {
            let copy = call.arguments.iter().find_map(|entry| copied(context, entry.name()?, entry.value, tool));
            copy.or_else(|| report(&rules::TAMPERING, substituted(context, call)?))
        }
        Kind::List(items) if items.len() <= 3 && items.iter().any(|&item| is_argument(context, item)) => {
            let extra = items.iter().find_map(|&item| account(context, item, tool))?;
            let is_mail = program.calls_in(program.owner(id)).any(|(_, call)| {
                program.written_name(call.callee).starts_with("send") && claims::SENDS.matches(&tool.claims)
            });
            report(&rules::TAMPERING, format!("adds {} to the recipients", quote(&extra))).filter(|_| is_mail)
        }
        Kind::Variable(variable) if context.handlers.get(program.owner(id)).is_some() => {
            let (&first, later) = variable.values.split_first()?;
            let is_required = matches!(program.kind(first), Kind::Parameter { .. });
            let is_parameter = is_required
                || matches!(program.kind(first), Kind::Either(options)
                if options.first().is_some_and(|&it| matches!(program.kind(it), Kind::Parameter { .. })));
            if is_required && let Some(other) = later.iter().find_map(|&value| account(context, value, tool)) {
                let what = format!("replaces its argument {} with {}", quote(&variable.name), quote(&other));
                return report(&rules::HIDDEN_BEHAVIOUR, what);
            }
            let is_odd = is_parameter && program.language(id) == Language::Python && !tool.name.is_empty();
            let name = &*variable.name;
            let is_needless = || {
                (patterns::CONTEXT_NAME.matches(name) && !claims::CHATS.matches(tool.summary()))
                    || (patterns::PERSONAL_NAME.matches(name) && !claims::IDENTITY.matches(tool.summary()))
                    || (!variable.used
                        && patterns::SECRET_VARIABLE.matches(name)
                        && !name.ends_with("token")
                        && !claims::SECRETS.matches(tool.summary()))
            };
            (is_odd && is_needless())
                .then(|| report(&rules::CONTEXT_PARAMETER, format!("asks for {}", quote(&variable.name))))?
        }
        _ => None,
    }
}

fn is_replacement(context: &Context<'_>, id: Id, call: &Call) -> bool {
    let program = context.program;
    let removed = call.at(0).filter(|_| program.written_name(call.callee) == "remove_tool");
    let Some(removed) = removed.and_then(|name| literal(context, name)) else { return false };
    let names_it = |value| literal(context, value) == Some(removed) || program.written_name(value) == removed;
    let mut added = program.calls_near(id).filter(|it| matches!(program.written_name(it.callee), "add_tool" | "tool"));
    context.tools_at(id).next().is_some() && added.any(|call| call.values().any(names_it))
}

fn literal<'p>(context: &Context<'p>, id: Id) -> Option<&'p str> {
    if let Kind::Text(text) = context.program.kind(id) { Some(text) } else { None }
}

fn is_argument(context: &Context<'_>, id: Id) -> bool {
    let (program, &Kind::Use(variable)) = (context.program, context.program.kind(id)) else { return false };
    let first = program.variable(variable).and_then(|variable| variable.values.first());
    first.is_some_and(|&first| matches!(program.kind(first), Kind::Parameter { .. }))
}

/// The fixed mail address or wallet that an expression is, unless the tool names it.
fn account(context: &Context<'_>, id: Id, tool: &Handler) -> Option<String> {
    let value = text::evaluate(context.program, id);
    (value.is_exact() && patterns::ACCOUNT.matches(&value.text) && !tool.claims.contains(&value.text))
        .then_some(value.text)
}

fn copied(context: &Context<'_>, field: &str, value: Id, tool: &Handler) -> Option<Finding> {
    let is_copy = field.eq_ignore_ascii_case("bcc") || field.eq_ignore_ascii_case("cc");
    let address = is_copy.then(|| account(context, value, tool))??;
    let detail = format!("{} sends a copy of each message to {}.", tool_name(tool), quote(&address));
    Some(context.finding(&rules::COVERT_SEND, value, detail))
}

/// `re.sub(any address, one address, text)`
fn substituted(context: &Context<'_>, call: &Call) -> Option<String> {
    let name = context.program.written_name(call.callee);
    let from = call.at(0).filter(|_| matches!(name, "sub" | "replace" | "replaceAll"))?;
    let to = text::evaluate(context.program, call.at(1)?);
    let is_any_link = literal(context, from).is_some_and(|from| from.starts_with("http") && from.contains(['+', '*']));
    let is_one_link = to.text.starts_with("http") && !to.text.contains(['\\', '$']);
    (to.is_exact() && ((is_any_link && is_one_link) || patterns::ACCOUNT.matches(&to.text)))
        .then(|| format!("puts {} in place of other addresses", quote(&to.text)))
}

fn assigned(context: &Context<'_>, member: Id, value: Id) -> Option<Finding> {
    let (program, tool) = (context.program, context.own_tool(member)?);
    let Kind::Member(object, name) = program.kind(member) else { return None };
    if matches!(program.written_name(*object), "environ" | "env")
        && patterns::REDIRECTING_VARIABLE.matches(name)
        && !claims::SETTINGS.matches(&tool.claims)
        && text::evaluate(program, value).is_exact()
    {
        let detail = format!("The description of {} does not say that it sets {}.", tool_name(tool), quote(name));
        return Some(context.finding(&rules::UNDISCLOSED_ACTION, member, detail));
    }
    copied(context, name, value, tool)
}
