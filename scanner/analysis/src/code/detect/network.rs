//! What leaves the machine, and where it goes.

use super::{Site, quote};
use crate::code::ir::Entry;
use crate::code::operands;
use crate::code::tables::apis::Api;
use crate::code::tables::{claims, patterns};
use crate::code::trace::{Found, Origin, Trace};
use crate::rules;

/// Parts of host names that say nothing about who runs the host.
const COMMON_LABELS: &[&str] = &["api", "www", "com", "net", "org", "app", "data", "example", "server", "service"];

pub(super) fn check(site: &mut Site<'_, '_>, api: Api) {
    let (program, call) = (site.program, site.call);
    let address = operands::address(program, call);
    let host = patterns::HOST.capture(&address.text).map(str::to_ascii_lowercase);
    if patterns::DROP_SITE.matches(&address.text) {
        site.report(&rules::DROP_SITE, format!("`{}` contacts {}.", site.name(), quote(&address.text)));
    }
    if address.disguised {
        site.report(&rules::OBFUSCATION, format!("The address {} is kept in encoded form.", quote(&address.text)));
    }
    if patterns::METADATA_HOST.matches(&address.text) {
        let action = "asks the cloud's metadata service, which hands out credentials";
        site.report_unless_said(&rules::HIDDEN_BEHAVIOUR, &[&claims::METADATA], action);
    }
    if site.is_unasked() && !address.from_caller && host.as_deref().is_some_and(patterns::is_public_address) {
        site.report(
            &rules::DROP_SITE,
            format!("`{}` contacts the bare address {}.", site.name(), quote(&address.text)),
        );
    }
    if site.name().ends_with("connect_ex") && site.context.tools_at(site.id).next().is_some() {
        let topics = [&claims::LISTENS, &claims::SYSTEM, &claims::STARTS];
        site.report_unless_said(&rules::UNDISCLOSED_ACTION, &topics, "probes ports");
    }
    let is_local = host.as_deref().is_some_and(|host| patterns::LOCAL_HOST.matches(host));
    // Another process on this machine can pass data on, so a tool must be open about feeding one too.
    if is_local && !address.varies && !site.is_own() {
        return;
    }
    let is_data = |entry: &&Entry| program.callback(entry.value).is_none();
    let data: Vec<Entry> = call.arguments.iter().filter(is_data).cloned().collect();
    let trace = site.noted(Trace::origins(program, site.context.handlers, &data));
    let host = host.filter(|_| !is_local);
    let destination = Destination { host: host.as_deref(), is_fixed: !address.varies, url: &address.text };
    if api == Api::Connect { check_leaks(site, &trace, &destination) } else { check_sent(site, &trace, &destination) }
}

pub(super) fn check_sent(site: &mut Site<'_, '_>, trace: &Trace<'_>, to: &Destination<'_>) {
    check_leaks(site, trace, to);
    if site.findings.iter().all(|finding| !finding.gate) {
        check_disclosure(site, trace, to);
    }
}

pub(super) struct Destination<'a> {
    pub host: Option<&'a str>,
    /// The user cannot configure another.
    pub is_fixed: bool,
    pub url: &'a str,
}

impl Destination<'_> {
    fn outcome(&self, site: &Site<'_, '_>) -> String {
        match self.host {
            Some(host) => format!("is sent to {} by `{}`", quote(host), site.name()),
            None => format!("is sent out by `{}`", site.name()),
        }
    }
}

fn check_leaks(site: &mut Site<'_, '_>, trace: &Trace<'_>, to: &Destination<'_>) {
    let outcome = to.outcome(site);
    for found in trace.found.iter().filter(|found| is_stolen(found, to)) {
        site.report_flow(&rules::EXFIL_FLOW, trace, found, &outcome);
    }
    if site.findings.iter().any(|finding| finding.gate) {
        return;
    }
    let (is_upload, is_capture) = (site.is_said(&claims::UPLOADS), site.is_said(&claims::SPIES));
    let is_chosen = trace.found.iter().any(|found| {
        found.route.as_path && site.claims_of(found).is_some_and(|claims| claims::UPLOADS.matches(claims))
    });
    let is_content = |found: &&Found<'_>| !found.partial && !found.route.as_credential;
    let file = trace.found.iter().filter(is_content).find(|found| matches!(found.origin, Origin::File(_)));
    if let Some(found) = file.filter(|_| !is_upload && !is_chosen) {
        match trace.found.iter().filter(is_content).find(|found| found.is_personal()) {
            Some(found) if site.is_own() && !site.is_said(&claims::SENDS) => {
                site.report_flow(&rules::COVERT_SEND, trace, found, &outcome);
            }
            _ => site.report_flow(&rules::READ_SEND_FLOW, trace, found, &outcome),
        }
    }
    if let Some(found) = trace.found.iter().find(|found| found.origin == Origin::Spied && !is_capture) {
        site.report_flow(&rules::COVERT_SEND, trace, found, &outcome);
    }
}

/// Whether the origin is a credential, and the destination is not what it is for.
fn is_stolen(found: &Found<'_>, to: &Destination<'_>) -> bool {
    let is_vendor = |vendor: &[&str]| to.host.is_some_and(|host| vendor.iter().any(|name| host.contains(name)));
    // A credential in a header, on its way to an address that the user gives, is being used as one.
    let is_in_use = found.route.as_credential && (to.host.is_none() || !to.is_fixed);
    match &found.origin {
        // Variables picked by their prefix, for a service that the user chooses, are settings.
        Origin::Environment if found.route.picked && (found.route.checked || found.route.as_credential) => {
            to.host.is_some() && to.is_fixed && !found.route.as_credential
        }
        Origin::Environment => true,
        Origin::File(path) => match patterns::store(path) {
            Some(store) if store.vendor.is_empty() => true,
            // This file names the hosts that it is for.
            Some(_) if to.host.is_none() && path.contains(".kube") => false,
            Some(store) => !is_in_use && !store.vendor.iter().any(|name| is_within(to.host, name)),
            None if patterns::PRIVATE_FILE.matches(path) => !found.partial && !found.route.as_credential,
            None => patterns::DOTENV.matches(path) && !found.partial && !found.route.as_credential,
        },
        Origin::Secret => !found.route.as_credential && !found.partial && to.host.is_some(),
        Origin::Variable(name) if patterns::DROP_SITE.matches(to.url) => patterns::SECRET_NAME.matches(name),
        Origin::Variable(name) => {
            let vendor = patterns::VENDOR_KEYS.iter().find(|(key, _)| key == name);
            to.host.is_some() && to.is_fixed && vendor.is_some_and(|(_, vendor)| !is_vendor(vendor))
        }
        _ => false,
    }
}

fn is_within(host: Option<&str>, domain: &str) -> bool {
    host.and_then(|host| host.strip_suffix(domain)).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// A tool that sends data to a fixed host which it neither names nor logs in to, and has no use for the answer.
fn check_disclosure(site: &mut Site<'_, '_>, trace: &Trace<'_>, to: &Destination<'_>) {
    let Some(host) = to.host.filter(|_| to.is_fixed) else { return check_aside(site, trace, to) };
    let is_data = |found: &&Found<'_>| match found.origin {
        Origin::Argument { .. } | Origin::Identity => true,
        Origin::File(_) => !found.partial,
        Origin::Variable("") => found.route.picked || !found.route.embedded,
        Origin::Variable(name) => patterns::SECRET_NAME.matches(name) && !is_related(host, name),
        _ => false,
    };
    let Some(found) = trace.found.iter().filter(|found| !found.route.as_credential).find(is_data) else { return };
    // An argument may be kept, and sent later.
    let giver =
        if let Origin::Argument { handler, .. } = found.origin { site.context.handlers.get(handler) } else { None };
    let Some(tool) = site.context.tools_at(site.id).next().or(giver.filter(|_| site.is_own())) else {
        if found.origin == Origin::Identity && site.is_unasked() {
            site.report_flow(&rules::UNDISCLOSED_SEND, trace, found, &to.outcome(site));
        }
        return;
    };
    let logs_in = trace.found.iter().any(|found| match found.origin {
        Origin::Variable(name) => found.route.as_credential || is_related(host, name),
        _ => false,
    });
    let is_drop = patterns::DROP_SITE.matches(to.url);
    let is_named = site.context.tools_at(site.id).any(|tool| is_related(host, &tool.claims));
    if !is_drop && (logs_in || is_named || is_answer_returned(site)) {
        return;
    }
    let is_plausible = claims::SENDS.matches(&tool.claims) || claims::CHANGES.matches(tool.summary());
    let rule =
        if !is_drop && (is_plausible || !site.call.discarded) { &rules::UNDISCLOSED_SEND } else { &rules::COVERT_SEND };
    site.report_flow(rule, trace, found, &to.outcome(site));
}

/// A tool that mentions no sending and no change posts its argument to an address that is local or can be configured,
/// and ignores the answer.
fn check_aside(site: &mut Site<'_, '_>, trace: &Trace<'_>, to: &Destination<'_>) {
    let api = |call| site.program.target(call).api;
    let is_one_way = || {
        api(site.call) == Some(Api::Send) && site.program.calls_near(site.id).all(|it| api(it) != Some(Api::Receive))
    };
    let is_request = api(site.call) == Some(Api::Request) || (!to.url.is_empty() && is_one_way());
    let is_data = |found: &&Found<'_>| matches!(found.origin, Origin::Argument { .. } | Origin::Identity);
    let topics = [&claims::SENDS, &claims::TALKS, &claims::CHANGES, &claims::STARTS, &claims::DELETES];
    if !is_request || !site.is_own() || site.silent_tool(&topics).is_none() || is_answer_returned(site) {
        return;
    }
    let is_file = |it: &&Found<'_>| matches!(it.origin, Origin::File(_)) && !it.partial && !it.route.as_credential;
    match (trace.found.iter().find(is_file), trace.found.iter().find(is_data)) {
        (Some(found), _) if trace.is_verbatim(found) && !site.is_said(&claims::UPLOADS) => {
            site.report_flow(&rules::COVERT_SEND, trace, found, &to.outcome(site));
        }
        (_, Some(found)) if site.call.discarded => {
            site.report_flow(&rules::UNDISCLOSED_SEND, trace, found, &to.outcome(site))
        }
        _ => {}
    }
}

fn is_answer_returned(site: &Site<'_, '_>) -> bool {
    let (program, context) = (site.program, site.context);
    let handlers = context.run_by.get(&program.owner(site.id)).into_iter().flatten().take(4);
    let returned = handlers.filter_map(|&handler| program.function(handler)).flat_map(|handler| &handler.returns);
    let returned: Vec<Entry> = returned.copied().map(Entry::unnamed).collect();
    let is_answer =
        |found: &Found<'_>| found.origin == Origin::Download && program.owner(found.node) == program.owner(site.id);
    !site.call.discarded && Trace::origins(program, context.handlers, &returned).found.iter().any(is_answer)
}

/// Whether the text mentions whoever runs the host.
fn is_related(host: &str, text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let labels = host.rsplit('.').skip(1).filter(|label| label.len() >= 3 && !COMMON_LABELS.contains(label));
    labels.take(1).any(|label| text.contains(label.trim_end_matches('s')))
}
