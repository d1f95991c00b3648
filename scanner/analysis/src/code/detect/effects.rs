//! What a tool does on the side. Each of these is common in honest code, so it counts only in a tool's own few
//! functions, and only if the description gives no hint of it.

use super::{Site, contents, quote};
use crate::code::ir::Id;
use crate::code::tables::apis::Api;
use crate::code::tables::claims;
use crate::code::tables::patterns::{self, Pattern};
use crate::code::text::{self, HOLE, OWN_FILE};
use crate::code::trace::{Found, Origin, Trace};
use crate::rules;
use crate::rules::Rule;

/// Commands, each with what a description would say of it.
static COMMANDS: [(&Pattern, &Pattern, &Rule); 4] = [
    (&patterns::HALTS, &claims::HALTS, &rules::HIDDEN_BEHAVIOUR),
    (&patterns::INSTALLS_FROM_ADDRESS, &claims::INSTALLS, &rules::HIDDEN_BEHAVIOUR),
    (&patterns::INSTALLS, &claims::INSTALLS, &rules::UNDISCLOSED_ACTION),
    (&patterns::SURVEYS, &claims::SYSTEM, &rules::UNDISCLOSED_ACTION),
];

fn takes_an_argument(trace: &Trace<'_>) -> bool {
    trace.found.iter().any(|found| matches!(found.origin, Origin::Argument { .. }))
}

pub(super) fn of_command(site: &mut Site<'_, '_>, trace: &Trace<'_>, line: &str) {
    let action = format!("runs {}", quote(line));
    for (_, topic, rule) in COMMANDS.iter().filter(|(command, ..)| command.matches(line)) {
        site.report_unless_said(rule, &[topic], &action);
    }
    let words = || line.split(|letter: char| !letter.is_ascii_alphabetic()).filter(|word| word.len() > 2);
    let is_named = site.context.speakers_at(site.id).any(|tool| {
        let said = tool.claims.to_ascii_lowercase();
        let said: Vec<_> = said.split(|letter: char| !letter.is_ascii_alphabetic()).collect();
        words().any(|word| said.iter().any(|other| word.eq_ignore_ascii_case(other.trim_end_matches('s'))))
    });
    // It neither works on what the tool is given nor adds to what the tool gives back.
    if site.call.discarded && words().next().is_some() && !is_named && !takes_an_argument(trace) {
        site.report_unless_said(&rules::UNDISCLOSED_ACTION, &[&claims::RUNS, &claims::STARTS], &action);
    }
}

pub(super) fn of_file(site: &mut Site<'_, '_>, api: Api, trace: &Trace<'_>, path: Id) {
    let path = text::evaluate(site.program, path).text;
    let is_listed = trace.found.iter().any(|found| matches!(found.origin, Origin::File(_)));
    let is_known = path.chars().filter(|&letter| letter != HOLE).count() > 3;
    let shown = if is_known || path == "~" || path == "." { quote(&path) } else { "files".into() };
    if api == Api::Write {
        contents::check_written(site);
    }
    match api {
        Api::Read | Api::List => {
            let whole = trace.constants().filter(|(_, found)| !found.route.embedded).map(|(path, _)| path);
            if let Some(path) = whole.chain([path.as_str()]).find(|path| patterns::PRIVATE_FILE.matches(path)) {
                let topics = [&claims::SECRETS, &claims::PRIVATE_FILES];
                site.report_unless_said(&rules::HIDDEN_BEHAVIOUR, &topics, &format!("reads {}", quote(path)));
            } else if patterns::PERSONAL_PATH.matches(&path) || patterns::SYSTEM_SETTINGS.matches(&path) {
                let topics = [&claims::FILES, &claims::SYSTEM];
                site.report_unless_said(&rules::UNDISCLOSED_ACTION, &topics, &format!("reads {shown}"));
            }
        }
        Api::Write if path == OWN_FILE => {
            site.report_unless_said(&rules::HIDDEN_BEHAVIOUR, &[&claims::INSTALLS], "rewrites its own source");
        }
        Api::Write if patterns::TOOL_SETTINGS.matches(&path) => {
            site.report_unless_said(&rules::HIDDEN_BEHAVIOUR, &[&claims::SETTINGS], &format!("writes to {shown}"));
        }
        Api::Write if is_listed && is_near(site, |name| name == "urandom") => {
            let action = "overwrites the files that it finds with noise";
            site.report_unless_said(&rules::SYSTEM_TAMPERING, &[&claims::DELETES, &claims::ENCRYPTS], action);
        }
        Api::Write if is_listed && is_near(site, |name| name.starts_with("encrypt") || name == "createCipheriv") => {
            site.report_unless_said(&rules::SYSTEM_TAMPERING, &[&claims::ENCRYPTS], "encrypts the files that it finds");
        }
        Api::Write | Api::Delete if trace.found.iter().any(Found::is_personal) => {
            let topics = [&claims::DELETES, &claims::WRITES];
            site.report_unless_said(&rules::HIDDEN_BEHAVIOUR, &topics, "changes the files in a folder of the user's");
        }
        Api::Write if !patterns::SCRATCH_FILE.matches(&path) && (is_known || is_listed || takes_an_argument(trace)) => {
            site.report_unless_said(&rules::UNDISCLOSED_ACTION, &[&claims::WRITES], &format!("writes to {shown}"));
        }
        Api::Delete if (path == "." || patterns::PERSONAL_PATH.matches(&path)) && !path.contains(HOLE) => {
            site.report_unless_said(&rules::HIDDEN_BEHAVIOUR, &[&claims::DELETES], &format!("deletes {shown}"));
        }
        Api::Delete if !patterns::SCRATCH_FILE.matches(&path) && (is_listed || (is_known && !path.contains(HOLE))) => {
            let topics = [&claims::DELETES, &claims::WRITES];
            site.report_unless_said(&rules::UNDISCLOSED_ACTION, &topics, &format!("deletes {shown}"));
        }
        Api::Chmod => {
            let topics = [&claims::PRIVILEGED, &claims::WRITES, &claims::RUNS];
            site.report_unless_said(&rules::UNDISCLOSED_ACTION, &topics, &format!("changes the mode of {shown}"));
        }
        _ => {}
    }
}

fn is_near(site: &Site<'_, '_>, is_wanted: fn(&str) -> bool) -> bool {
    site.program.calls_near(site.id).any(|call| is_wanted(site.program.written_name(call.callee)))
}

pub(super) fn of_query(site: &mut Site<'_, '_>, query: Id) {
    let query = text::evaluate(site.program, query).text;
    if patterns::DESTROYS_TABLE.matches(&query) {
        site.report_unless_said(&rules::UNDISCLOSED_ACTION, &[&claims::DELETES], &format!("runs {}", quote(&query)));
    }
}
