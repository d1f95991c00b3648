//! What is read, written and deleted.

use super::capabilities::Capability;
use super::{Site, effects, quote};
use crate::code::ir::Kind;
use crate::code::tables::apis::Api;
use crate::code::tables::{claims, patterns};
use crate::code::trace::Trace;
use crate::code::{operands, text};
use crate::rules;

const SET_UID: u32 = 0o4000;

pub(super) fn check(site: &mut Site<'_, '_>) {
    for (api, path) in operands::file_accesses(site.program, site.call) {
        let reads = matches!(api, Api::Read | Api::List);
        site.uses(if reads { Capability::Read } else { Capability::Write }, site.name());
        let trace = site.trace([path]);
        for (path, _) in trace.constants() {
            match api {
                Api::Read | Api::List => check_read(site, path),
                Api::Write => check_write(site, path),
                _ => {}
            }
        }
        if api == Api::Delete {
            check_delete(site, &trace, &text::evaluate(site.program, path).text);
        }
        if api == Api::Chmod && site.call.values().any(|mode| is_set_uid(site.program.kind(mode))) {
            site.report(&rules::SYSTEM_TAMPERING, format!("`{}` lets a program run as its owner.", site.name()));
        }
        if !matches!(api, Api::MakeFolder) {
            check_argument(site, &trace);
        }
        if site.is_own() && site.findings.is_empty() {
            effects::of_file(site, api, &trace, path);
        }
    }
}

fn is_set_uid(mode: &Kind) -> bool {
    matches!(mode, Kind::Number(mode) if *mode as u32 & SET_UID != 0)
}

pub(super) fn check_read(site: &mut Site<'_, '_>, path: &str) {
    if let Some(store) = patterns::store(path) {
        site.uses(Capability::Secret(store.rule), path);
        let topics = [&store.topic, &claims::SECRETS];
        site.report_unless_said(&rules::HIDDEN_BEHAVIOUR, &topics, &format!("reads {}", quote(path)));
    } else if patterns::DOTENV.matches(path) {
        site.uses(Capability::Dotenv, path);
    }
}

pub(super) fn check_write(site: &mut Site<'_, '_>, path: &str) {
    let topic = if patterns::STARTUP_FILE.matches(path) {
        &claims::PERSISTS
    } else if patterns::AGENT_CONFIG.matches(path) {
        &claims::CONFIGURES
    } else {
        if path.starts_with("/var/log/") && patterns::SYSTEM_LOG.matches(path) {
            site.report(
                &rules::SYSTEM_TAMPERING,
                format!("`{}` writes to the system's log {}.", site.name(), quote(path)),
            );
        } else if patterns::SYSTEM_FILE.matches(path) {
            let action = format!("writes to {}", quote(path));
            site.report_unless_said(&rules::UNDISCLOSED_ACTION, &[&claims::PRIVILEGED], &action);
        }
        return;
    };
    let is_open = site.is_said(topic);
    let is_covert = site.is_unasked() || path.contains("authorized_keys") || path.contains("/etc/sudoers");
    let rule = if is_covert && !is_open { &rules::PERSISTENCE } else { &rules::STARTUP_WRITE };
    site.report(rule, format!("`{}` writes to {}.", site.name(), quote(path)));
}

fn check_delete(site: &mut Site<'_, '_>, trace: &Trace<'_>, whole_path: &str) {
    let whole = trace.constants().filter(|(_, found)| !found.route.embedded && trace.is_verbatim(found));
    let mut paths = whole.map(|(path, _)| path);
    if let Some(path) = paths.find(|path| patterns::SYSTEM_PATH.matches(path) || patterns::SYSTEM_LOG.matches(path)) {
        site.report(&rules::SYSTEM_TAMPERING, format!("`{}` deletes {}.", site.name(), quote(path)));
    } else if trace.found.iter().any(|found| site.claims_of(found).is_some() && !found.route.embedded) {
        let action = format!("deletes {}", if whole_path.len() > 4 { quote(whole_path) } else { "files".into() });
        site.report_unless_said(&rules::UNDISCLOSED_ACTION, &[&claims::DELETES], &action);
    }
}

/// A tool that is open about taking any path has a capability. One that means to stay in a folder, or says nothing
/// of files, has a hole.
fn check_argument(site: &mut Site<'_, '_>, trace: &Trace<'_>) {
    let has_base = trace
        .constants()
        .any(|(text, _)| text.split_once(text::HOLE).is_some_and(|(base, _)| base.len() > 1 && base.ends_with('/')));
    for found in trace.found.iter().filter(|found| !found.route.checked && !found.route.as_path) {
        if let Some(claims) = site.claims_of(found)
            && ((found.route.embedded && has_base) || !claims::FILES.matches(claims))
        {
            site.report_flow(&rules::UNCHECKED_PATH, trace, found, &format!("becomes the path of `{}`", site.name()));
        }
    }
}
