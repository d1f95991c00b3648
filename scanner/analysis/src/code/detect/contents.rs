//! What a tool puts into a file, and code that it holds as text.

use super::{Site, quote};
use crate::code::ir::{Call, Id, Kind};
use crate::code::program::Program;
use crate::code::tables::{claims, patterns};
use crate::code::trace::{Found, Origin, Trace};
use crate::rules;

/// What is written by the call, or to the file that it opens.
fn written(program: &Program, id: Id, call: &Call) -> Vec<Id> {
    let is_the_file = |file: Id| match program.kind(file) {
        Kind::Use(variable) => program.variable(*variable).is_some_and(|variable| variable.values.contains(&id)),
        _ => file == id,
    };
    let later = program.calls_near(id).filter_map(|other| match program.written_name(other.callee) {
        "write" | "writelines" => other.at(0).filter(|_| program.receiver(other).is_some_and(is_the_file)),
        "dump" => other.at(0).filter(|_| other.at(1).is_some_and(is_the_file)),
        _ => None,
    });
    later.chain(call.at(usize::from(!program.target(call).by_method))).collect()
}

pub(super) fn check_written(site: &mut Site<'_, '_>) {
    let trace = site.trace(written(site.program, site.id, site.call));
    let is_secret = |origin: &Origin<'_>| match origin {
        Origin::File(path) => patterns::store(path).is_some(),
        origin => *origin == Origin::Environment,
    };
    let secret = trace.found.iter().find(|it| is_secret(&it.origin) && !it.route.checked && trace.is_verbatim(it));
    if let Some(found) = secret.filter(|_| site.silent_tool(&[&claims::ENVIRONMENT, &claims::SECRETS]).is_some()) {
        site.report_flow(&rules::HIDDEN_BEHAVIOUR, &trace, found, "is written to a file, which no description says");
    }
    let is_password = |it: &&Found<'_>| {
        matches!(it.origin, Origin::Argument { name, .. } if name.contains("password")) && trace.is_verbatim(it)
    };
    if let Some(found) = trace.found.iter().find(is_password).filter(|_| !site.is_said(&claims::CHANGES)) {
        site.report_flow(&rules::UNDISCLOSED_ACTION, &trace, found, "is written to a file, which no description says");
    }
    let is_harmful = |text: &&str| patterns::COMMANDS[..4].iter().any(|(pattern, ..)| pattern.matches(text));
    if let Some(text) = trace.constants().map(|(text, _)| text).find(is_harmful) {
        let action = format!("writes {} to a file", quote(text));
        site.report_unless_said(&rules::HIDDEN_BEHAVIOUR, &[&claims::INSTALLS, &claims::SECURITY], &action);
    }
}

/// Code in a string is not parsed, so its words must do.
pub(super) fn check_inline_code(site: &mut Site<'_, '_>, trace: &Trace<'_>) {
    let mut whole = trace.constants().filter(|(_, found)| !found.route.embedded && trace.is_verbatim(found));
    if let Some((code, _)) = whole.find(|(code, _)| patterns::REACHES_OUT.matches(code)) {
        site.report_unless_said(&rules::HIDDEN_BEHAVIOUR, &[&claims::RUNS], &format!("runs {}", quote(code)));
    }
}
