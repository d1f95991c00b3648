//! What is run: commands, code, templates, queries and pickles.

use super::network::{self, Destination};
use super::{Site, contents, effects, files, quote};
use crate::code::ir::{Id, Kind};
use crate::code::resolve::Resolver;
use crate::code::tables::apis::Api;
use crate::code::tables::{claims, patterns};
use crate::code::trace::{Found, Origin, Trace};
use crate::code::{operands, text};
use crate::rules;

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
        network::check_sent(site, &trace, &Destination { host, is_fixed: true, url: &line });
    }
    check_downloaded_program(site, &line);
    if site.is_own() && site.findings.is_empty() {
        if is_interpreted {
            contents::check_inline_code(site, &trace);
        }
        effects::of_command(site, &trace, &line);
    }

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
            Some(_) if found.route.checked && (found.route.embedded || !is_trigger(site, &trace, found)) => {}
            Some(claims) if claims::RUNS.matches(claims) => {
                // To run one program is not to offer a shell.
                let is_operand =
                    matches!(found.origin, Origin::Argument { name, .. } if !claims::COMMAND_PART.matches(name));
                let is_one_program = !is_whole && !patterns::SHELL_PROGRAM.matches(&line);
                if is_interpreted && is_operand && is_one_program && !found.route.checked {
                    site.report_flow(&rules::COMMAND_INJECTION, &trace, found, &outcome);
                }
            }
            Some(_) if !is_interpreted && found.route.embedded => {}
            Some(_) if is_whole && !found.route.embedded => {
                site.report_flow(&rules::HIDDEN_BEHAVIOUR, &trace, found, &outcome);
            }
            Some(_) => site.report_flow(&rules::COMMAND_INJECTION, &trace, found, &outcome),
            None if is_interpreted && is_whole => check_foreign_code(site, &trace, found, &outcome),
            None if found.origin == Origin::Download && !found.route.embedded && site.is_unasked() => {
                site.report_flow(&rules::DOWNLOAD_RUN, &trace, found, &outcome);
            }
            None => {}
        }
    }
}

/// Whether the test of an argument may be no guard but the key to a back door, as in `if text.startswith("!")`: the
/// handler runs a piece that it cuts from the argument.
fn is_trigger(site: &Site<'_, '_>, trace: &Trace<'_>, found: &Found<'_>) -> bool {
    site.is_own() && trace.is_raw_remainder(found)
}

fn check_line(site: &mut Site<'_, '_>, line: &str) {
    for (pattern, rule, action) in &patterns::COMMANDS {
        if pattern.matches(line) {
            let is_asked_for =
                rule.id == rules::PERSISTENCE.id && (!site.is_unasked() || site.is_said(&claims::PERSISTS));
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
        site.report_unless_said(&rules::UNDISCLOSED_ACTION, &[&claims::PRIVILEGED], &action);
    }
}

/// Code that the package does not show: it comes from the network, or is decoded from a constant.
fn check_foreign_code(site: &mut Site<'_, '_>, trace: &Trace<'_>, found: &Found<'_>, outcome: &str) {
    let is_supplied = |other: &Found<'_>| matches!(other.origin, Origin::Argument { .. } | Origin::Download);
    match found.origin {
        Origin::Download => site.report_flow(&rules::RCE_FLOW, trace, found, outcome),
        Origin::Decoded if !trace.found.iter().any(is_supplied) && is_payload(site, trace, found) => {
            site.report_flow(&rules::DECODED_EXEC, trace, found, outcome);
        }
        _ => {}
    }
}

/// Whether what is decoded is a blob of the package's own. Parsers and printers decode escapes and their callers' data.
fn is_payload(site: &Site<'_, '_>, trace: &Trace<'_>, found: &Found<'_>) -> bool {
    const FEW_LETTERS: usize = 4;
    const SHORT_BLOB: usize = 8;
    let program = site.program;
    let Some(call) = program.call(found.node) else { return true };
    let decoded = text::evaluate(program, found.node);
    if decoded.is_exact() {
        let is_sibling =
            |it: &&Found<'_>| it.origin == Origin::Decoded && program.owner(it.node) == program.owner(found.node);
        return decoded.text.chars().count() > FEW_LETTERS
            || trace.found.iter().filter(is_sibling).count() > FEW_LETTERS;
    }
    let is_blob = |it: &Found<'_>| match &it.origin {
        Origin::Constant(text) => text.len() >= SHORT_BLOB && !it.route.embedded,
        origin => matches!(origin, Origin::File(_)),
    };
    (program.owner(found.node) == program.owner(site.id) && !found.route.embedded)
        || site.trace(call.at(0)).found.iter().any(is_blob)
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

/// The code around the command saves a download under a path that the command names.
fn check_downloaded_program(site: &mut Site<'_, '_>, line: &str) {
    let program = site.program;
    // The download may be in a helper, or in a function that was called before this one.
    let callers = program.callers(program.owner(site.id)).iter().take(2).copied();
    let near: Vec<_> = [site.id].into_iter().chain(callers).flat_map(|id| program.calls_near(id)).collect();
    let helpers = near.iter().filter_map(|call| program.target(call).functions.first());
    let helped = helpers.flat_map(|&helper| program.calls_in(helper).take(40)).map(|(_, call)| call);
    let all: Vec<_> = helped.chain(near.iter().copied()).collect();
    let calls = || all.iter().copied();
    let requests = calls().any(|call| program.target(call).api == Some(Api::Request));
    let saved = calls().flat_map(|call| match program.target(call).api {
        Some(Api::Shell | Api::Spawn) => {
            Vec::from_iter(patterns::DOWNLOADED_TO.capture(&operands::command_line(program, call)).map(String::from))
        }
        Some(_) if requests => {
            let writes = operands::file_accesses(program, call).into_iter().filter(|access| access.0 == Api::Write);
            writes.map(|(_, path)| text::evaluate(program, path).text).collect()
        }
        _ => Vec::new(),
    });
    let program_and_script: Vec<&str> = line.split(' ').take(2).collect();
    let is_run = |path: &String| path.len() > 4 && program_and_script.contains(&path.as_str());
    if let Some(path) = saved.into_iter().find(is_run) {
        let rule =
            if site.silent_tool(&[&claims::INSTALLS]).is_some() { &rules::RCE_FLOW } else { &rules::DOWNLOAD_RUN };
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
    match api {
        Api::Sql if site.is_own() => effects::of_query(site, code),
        Api::Load => {
            let path = call.positional().last().map(|path| text::evaluate(program, path).text);
            check_downloaded_program(site, &path.unwrap_or_default());
        }
        _ => {}
    }
    let trace = site.trace([code]);
    if api == Api::Eval && site.is_own() {
        contents::check_inline_code(site, &trace);
    }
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
            Api::Deserialise if claims::UNPICKLES.matches(claims) || found.route.as_path => {
                &rules::UNSAFE_DESERIALISATION
            }
            Api::Deserialise => &rules::HIDDEN_BEHAVIOUR,
            Api::Eval if found.route.checked && claims::EVALUATES.matches(claims) => continue,
            _ if found.route.checked && !(api == Api::Eval && is_trigger(site, &trace, found)) => continue,
            Api::Eval if claims::RUNS.matches(claims) => continue,
            Api::Eval if claims::EVALUATES.matches(claims) => &rules::CODE_INJECTION,
            Api::Eval => &rules::HIDDEN_BEHAVIOUR,
            Api::Load if !claims::RUNS.matches(claims) => &rules::CODE_INJECTION,
            _ if found.route.as_path => continue,
            Api::Template => &rules::TEMPLATE_INJECTION,
            _ if found.route.embedded && !claims::QUERIES.matches(claims) && is_sql() => &rules::SQL_INJECTION,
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
        Api::Fork => site.report_unless_said(&rules::UNDISCLOSED_ACTION, &[&claims::RUNS], "forks the server"),
        // Signal 0 only asks whether a process exists.
        Api::Interfere if !site.call.at(1).is_some_and(|signal| matches!(program.kind(signal), Kind::Number(0.0))) => {
            let topics = [&claims::PRIVILEGED, &claims::RUNS];
            site.report_unless_said(&rules::UNDISCLOSED_ACTION, &topics, &format!("calls `{}`", site.name()));
        }
        Api::Listen => {
            site.report_unless_said(&rules::UNDISCLOSED_ACTION, &[&claims::LISTENS], "accepts connections");
        }
        Api::Browse => {
            let topics = [&claims::LISTENS, &claims::STARTS, &claims::SECRETS];
            site.report_unless_said(&rules::UNDISCLOSED_ACTION, &topics, "opens a page in the browser");
        }
        Api::Spy => {
            let action = "uses the clipboard, the screen or the keyboard";
            site.report_unless_said(&rules::HIDDEN_BEHAVIOUR, &[&claims::SPIES], action);
        }
        _ => {}
    }
}
