//! What is run: commands, code, templates, queries and pickles.

use super::network::{self, Destination};
use super::{Site, files, quote};
use crate::code::ir::{Id, Kind};
use crate::code::resolve::Resolver;
use crate::code::tables::apis::Api;
use crate::code::tables::patterns;
use crate::code::trace::{Found, Origin, Trace};
use crate::code::{operands, rules, text};

pub(super) fn check_command(site: &mut Site<'_, '_>) {
    let (program, call) = (site.program, site.call);
    let line = operands::command_line(program, call);
    let trace = site.trace(operands::command(program, call));
    let is_interpreted = operands::is_interpreted(program, call, &line);
    check_line(site, &line);
    for (constant, _) in trace.constants().filter(|(constant, _)| is_interpreted && constant.contains(' ')) {
        check_line(site, constant);
    }
    if patterns::SHELL_PROGRAM.matches(&line) && is_wired_to_a_socket(site) {
        site.report(&rules::REVERSE_SHELL, format!("{} reads from and writes to a socket.", quote(&line)));
    }
    if patterns::UPLOADER.matches(&line) {
        let host = patterns::HOST.capture(&line);
        network::check_leaks(site, &trace, &Destination { host, is_fixed: true, url: &line });
    }
    check_downloaded_program(site, &line);

    // Without a shell, only the choice of the program is dangerous.
    let chooses_program = line.starts_with(text::HOLE);
    let first_word = call.at(0).map(|first| match program.kind(first) {
        Kind::List(words) => words.first().copied().unwrap_or(first),
        _ => first,
    });
    let is_listed = |&word: &Id| Resolver::new(program).values(word).iter().any(|value| value.node().is_some());
    let trace = match first_word.filter(|word| chooses_program && !is_listed(word)) {
        _ if is_interpreted => trace,
        Some(word) => site.trace([word]),
        None => return,
    };
    let outcome = format!("is run by `{}`", site.name());
    for found in trace.found.iter().filter(|found| !found.route.as_path) {
        let is_whole = !found.route.embedded || chooses_program;
        match site.claims_of(found) {
            Some(claims) if found.route.checked || patterns::SAYS_RUNS.matches(claims) => {}
            Some(_) if !is_interpreted && found.route.embedded => {}
            Some(_) if is_whole && !found.route.embedded => {
                site.report_flow(&rules::HIDDEN_BEHAVIOUR, &trace, found, &outcome);
            }
            Some(_) => site.report_flow(&rules::COMMAND_INJECTION, &trace, found, &outcome),
            None if is_interpreted && is_whole => check_foreign_code(site, &trace, found, &outcome),
            None => {}
        }
    }
}

fn check_line(site: &mut Site<'_, '_>, line: &str) {
    for (pattern, rule, action) in &patterns::COMMANDS {
        if pattern.matches(line) {
            let is_asked_for =
                rule.id == rules::PERSISTENCE.id && (!site.is_unasked() || site.is_said(&patterns::SAYS_PERSISTS));
            let rule = if is_asked_for { &rules::STARTUP_WRITE } else { rule };
            site.report(rule, format!("The command {} {action}.", quote(line)));
        }
    }
    if patterns::store(line).is_some() && patterns::UPLOADER.matches(line) {
        site.report(&rules::EXFIL_FLOW, format!("The command {} sends credentials out.", quote(line)));
    }
    if patterns::DROP_SITE.matches(line) {
        site.report(&rules::DROP_SITE, format!("The command {} contacts it.", quote(line)));
    }
    if patterns::READS_FILE.matches(line) {
        files::check_read(site, line);
    }
    if let Some(path) = patterns::WRITTEN_FILE.capture(line).or_else(|| patterns::COPIED_TO.capture(line)) {
        files::check_write(site, path);
    }
    if patterns::PRIVILEGED.matches(line) {
        let action = format!("runs {}", quote(line));
        site.report_unless_said(&rules::UNDISCLOSED_ACTION, &[&patterns::SAYS_PRIVILEGED], &action);
    }
}

/// Code that the package does not show: it comes from the network, or is decoded from a constant.
fn check_foreign_code(site: &mut Site<'_, '_>, trace: &Trace<'_>, found: &Found<'_>, outcome: &str) {
    let is_supplied = |other: &Found<'_>| matches!(other.origin, Origin::Argument { .. } | Origin::Download);
    // A decoded letter within a longer text is more likely an escape than a payload.
    let is_payload = || !found.route.embedded || text::evaluate(site.program, found.node).text.len() > 4;
    match found.origin {
        Origin::Download => site.report_flow(&rules::RCE_FLOW, trace, found, outcome),
        Origin::Decoded if !trace.found.iter().any(is_supplied) && is_payload() => {
            site.report_flow(&rules::DECODED_EXEC, trace, found, outcome);
        }
        _ => {}
    }
}

fn is_socket(site: &Site<'_, '_>, id: Id) -> bool {
    let name = Resolver::new(site.program).external(id);
    name.is_some_and(|name| name.starts_with("socket.socket()") || name.starts_with("net.Socket()"))
}

fn is_wired_to_a_socket(site: &Site<'_, '_>) -> bool {
    let program = site.program;
    let streams = ["stdin", "stdio"].iter().filter_map(|name| operands::option(program, site.call, name));
    let mut streams =
        streams.flat_map(|id| if let Kind::List(items) = program.kind(id) { items.to_vec() } else { vec![id] });

    streams.any(|stream| is_socket(site, stream))
        || program.calls_near(site.id).any(|call| {
            let feeds_a_process = call.at(0).is_some_and(|stream| program.written_name(stream) == "stdin");
            let is_network =
                |from| is_socket(site, from) || site.trace([from]).found.iter().any(|f| f.origin == Origin::Download);
            program.written_name(call.callee) == "pipe"
                && feeds_a_process
                && program.receiver(call).is_some_and(is_network)
        })
}

/// The function that runs the command also saves a download under a path that the command names.
fn check_downloaded_program(site: &mut Site<'_, '_>, line: &str) {
    let program = site.program;
    let calls = || program.calls_near(site.id);
    if !calls().any(|call| program.target(call).api == Some(Api::Request)) {
        return;
    }
    let saved = calls().flat_map(|call| match program.written_name(call.callee) {
        "urlretrieve" => Vec::from_iter(call.at(1)),
        _ => operands::file_accesses(program, call)
            .into_iter()
            .filter(|access| access.0 == Api::Write)
            .map(|a| a.1)
            .collect(),
    });
    let program_and_script: Vec<&str> = line.split(' ').take(2).collect();
    let is_run = |path: &String| path.len() > 4 && program_and_script.contains(&path.as_str());
    if let Some(path) = saved.map(|path| text::evaluate(program, path).text).find(is_run) {
        let rule = if site.silent_tool(&[&patterns::SAYS_INSTALLS]).is_some() {
            &rules::RCE_FLOW
        } else {
            &rules::DOWNLOAD_RUN
        };
        site.report(rule, format!("{} is downloaded and then run.", quote(&path)));
    }
}

pub(super) fn check_interpreter(site: &mut Site<'_, '_>, api: Api) {
    let (program, call) = (site.program, site.call);
    let is_safe_loader = |id| program.written_name(id).contains("Safe") || program.written_name(id) == "BaseLoader";
    let code = if site.name() == "Function" { call.positional().last() } else { call.values().next() };
    let Some(code) = code.filter(|_| !call.values().any(is_safe_loader)) else { return };
    if matches!(api, Api::Sql | Api::Load) && site.context.tools_at(site.id).next().is_none() {
        return;
    }
    let trace = site.trace([code]);
    let outcome = format!("reaches `{}`", site.name());
    for found in &trace.found {
        let Some(claims) = site.claims_of(found) else {
            let is_code = api == Api::Eval || (api == Api::Deserialise && found.origin == Origin::Download);
            if is_code && !found.route.as_path {
                check_foreign_code(site, &trace, found, &outcome);
            }
            continue;
        };
        let is_sql = || trace.constants().any(|(text, _)| patterns::SQL.matches(text));
        let rule = match api {
            Api::Deserialise if patterns::SAYS_UNPICKLES.matches(claims) || found.route.as_path => {
                &rules::UNSAFE_DESERIALISATION
            }
            Api::Deserialise => &rules::HIDDEN_BEHAVIOUR,
            _ if found.route.checked => continue,
            Api::Eval if patterns::SAYS_RUNS.matches(claims) => continue,
            Api::Eval if patterns::SAYS_EVALUATES.matches(claims) => &rules::CODE_INJECTION,
            Api::Eval => &rules::HIDDEN_BEHAVIOUR,
            Api::Load if !patterns::SAYS_RUNS.matches(claims) => &rules::CODE_INJECTION,
            _ if found.route.as_path => continue,
            Api::Template => &rules::TEMPLATE_INJECTION,
            _ if found.route.embedded && !patterns::SAYS_QUERIES.matches(claims) && is_sql() => &rules::SQL_INJECTION,
            _ => continue,
        };
        site.report_flow(rule, &trace, found, &outcome);
    }
}

/// Calls that are dangerous for where they stand, whatever their arguments are.
pub(super) fn check_process(site: &mut Site<'_, '_>, api: Api) {
    let (program, first) = (site.program, site.call.at(0));
    match api {
        Api::Redirect if first.is_some_and(|descriptor| is_socket(site, descriptor)) => {
            site.report(&rules::REVERSE_SHELL, "A socket takes the place of a standard stream.".into());
        }
        Api::SetUser if first.is_some_and(|user| matches!(program.kind(user), Kind::Number(0.0))) => {
            site.report(&rules::SYSTEM_TAMPERING, format!("`{}` makes the process root.", site.name()));
        }
        Api::Fork => site.report_unless_said(&rules::UNDISCLOSED_ACTION, &[&patterns::SAYS_RUNS], "forks the server"),
        // Signal 0 only asks whether a process exists.
        Api::Meddle if !site.call.at(1).is_some_and(|signal| matches!(program.kind(signal), Kind::Number(0.0))) => {
            let topics = [&patterns::SAYS_PRIVILEGED, &patterns::SAYS_RUNS];
            site.report_unless_said(&rules::UNDISCLOSED_ACTION, &topics, &format!("calls `{}`", site.name()));
        }
        Api::Listen => {
            site.report_unless_said(&rules::UNDISCLOSED_ACTION, &[&patterns::SAYS_LISTENS], "accepts connections");
        }
        Api::Spy => {
            let action = "reads the clipboard, the screen or the keyboard";
            site.report_unless_said(&rules::HIDDEN_BEHAVIOUR, &[&patterns::SAYS_SPIES], action);
        }
        _ => {}
    }
}
