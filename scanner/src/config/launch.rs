//! What an entry really starts, followed through shells and wrappers, and what its launch line does on the way.

use heimdall_analysis::detect::shell::{self, Act, Call, Program};
use heimdall_analysis::finding::Finding;
use heimdall_analysis::report::TargetKind;
use heimdall_analysis::rules::{self, Rule, Severity};

use super::options::is_among;
use super::secrets::Secrets;
use crate::error::Error;
use crate::scanner::Scanner;
use crate::target::config::Entry;
use crate::target::{Remote, Source};

/// How many shells, scripts and launchers are followed in one entry.
const MAX_STEPS: usize = 64;

/// What a line may run around its server, with no code to scan.
#[rustfmt::skip]
const IGNORED_COMMANDS: &[&str] = &[
    ":", "[", "true", "false", "test", "set", "unset", "export", "echo", "printf", "cat", "tee", "grep", "sed", "head",
    "tail", "tr", "cut", "mkdir", "touch", "sleep", "pwd", "dirname", "basename", "readlink", "realpath", "which",
    "command", "trap", "ulimit", "umask", "shift", "exit", "wait", "date", "nvm", "chcp", "curl", "wget", "base64",
    "chmod",
];
const LOADERS: &[&str] = &["LD_PRELOAD", "LD_AUDIT", "DYLD_INSERT_LIBRARIES", "BASH_ENV", "ENV", "PYTHONSTARTUP"];

pub struct Launch<'a> {
    pub scanner: &'a Scanner,
    pub entry: &'a Entry,
    pub secrets: Secrets,
    /// Where a relative path may lead, the likeliest first.
    pub folders: Vec<String>,
    /// The entry's, and those that its line sets.
    pub variables: Vec<(String, String)>,
    pub sources: Vec<Source>,
    pub beside: Vec<Remote>,
    /// The shell scripts on the way.
    pub scripts: Vec<String>,
    /// The first thing that cannot be looked into.
    pub unchecked: Option<(TargetKind, String)>,
    pub findings: Vec<Finding>,
    pub error: Option<Error>,
    steps: usize,
}

impl<'a> Launch<'a> {
    pub fn of(entry: &'a Entry, scanner: &'a Scanner) -> Self {
        let mut launch = Self {
            scanner,
            entry,
            secrets: Secrets::of(entry),
            folders: Vec::new(),
            variables: Vec::new(),
            sources: Vec::new(),
            beside: Vec::new(),
            scripts: Vec::new(),
            unchecked: None,
            findings: Vec::new(),
            error: entry.error.clone(),
            steps: 0,
        };
        launch.folders = launch.starting_folders();
        if let Some(folder) = &entry.folder {
            launch.enter(folder);
        }
        entry.variables.iter().for_each(|(name, value)| launch.set(name, value));
        let words: Vec<_> = entry.words.iter().map(|word| launch.expand(word)).collect();
        match &words[..] {
            [] => {}
            // Some clients split the command at its spaces.
            [line, rest @ ..] if line.contains(' ') && launch.find(line).is_none() && !is_windows_program(line) => {
                launch.line(&format!("{line} {}", quoted(rest)));
            }
            _ => launch.words(&words),
        }
        if let Some(line) = &entry.helper {
            launch.line(line);
        }
        entry.urls.iter().for_each(|url| launch.remote_server(url));
        if let Some(target) = &entry.target {
            let found = launch.find(target).map(|path| Ok(Source::Path(path)));
            match found.unwrap_or_else(|| Source::of(target, &scanner.files)) {
                Ok(source) => launch.add(source),
                Err(error) => launch.fail(error),
            }
        }
        let has_gate = launch.findings.iter().any(|finding| finding.gate);
        if launch.sources.is_empty() && launch.unchecked.is_none() && launch.error.is_none() && !has_gate {
            let what =
                if words.is_empty() { "An extension supplies it" } else { "No server was found in its launch line" };
            launch.cannot_see(TargetKind::Command, words.first().unwrap_or(&entry.name), what);
        }
        for name in launch.secrets.names().take(MAX_STEPS).map(String::from).collect::<Vec<_>>() {
            launch.report(
                &rules::SECRET_IN_CONFIG,
                &format!("The value of {name} is written out."),
                &format!("{name} ****"),
            );
        }
        launch
    }

    pub fn words(&mut self, words: &[String]) {
        self.line(&quoted(words));
    }

    pub fn line(&mut self, line: &str) {
        self.steps += 1;
        let script = shell::analyse(line).ok().filter(|_| self.steps <= MAX_STEPS);
        let Some(script) = script else { return self.unreadable(line) };
        for (name, value) in
            line.split_whitespace().filter_map(|word| word.trim_start_matches(['\'', '"']).split_once('='))
        {
            if name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
                self.set(name, value.trim_matches(['\'', '"', ';']));
            }
        }
        let acts = script.acts.iter().map(|&(act, index)| (act, &script.calls[index]));
        if let Some((act, call)) = acts.filter(|(act, call)| counts(*act, call)).min_by_key(|(act, _)| *act) {
            let evidence = if line.contains('\n') { call.words.join(" ") } else { line.replace('\'', "") };
            self.act(act, &evidence);
        }
        // After a gate, what the rest starts is beside the point, and may not exist until it has run.
        let error = self.error.clone();
        script.calls.iter().for_each(|call| self.call(call));
        if self.findings.iter().any(|finding| finding.gate) {
            self.error = error;
        }
    }

    fn call(&mut self, call: &Call) {
        let name = program_name(call.program());
        let arguments = call.arguments();
        let is_inline = |word: &String| word.starts_with('-') && !word.starts_with("--") && word.contains('c');
        match (&*name, shell::interpreted(call)) {
            ("", _) => {}
            ("cd" | "pushd", _) => {
                if let Some(folder) = call.operands().last() {
                    self.enter(folder);
                }
            }
            (name, _) if is_among(name, IGNORED_COMMANDS) => {}
            ("cmd", _) => {
                let start = arguments
                    .iter()
                    .position(|word| is_among(&word.to_lowercase(), &["/c", "/k"]))
                    .map_or(0, |at| at + 1);
                self.windows_line(&arguments[start..]);
            }
            ("powershell" | "pwsh", _) => self.powershell(arguments),
            ("source" | ".", Some((_, Program::File(file)))) if self.find(file).is_none() || is_setup(file) => {}
            (_, Some(("sh", Program::File(file)))) => {
                match arguments.iter().take_while(|it| *it != file).any(is_inline) {
                    true => self.line(file),
                    false => self.shell_script(file),
                }
            }
            (_, Some(("sh", _))) => {}
            _ => self.program(&name, &call.words),
        }
    }

    pub fn shell_script(&mut self, file: &str) {
        let Some(path) = self.require(file) else { return };
        match self.scanner.files.read(&path) {
            Ok(text) => {
                // A wrapper usually names its server by a path from its own folder.
                let folder = super::paths::parent(&path).to_owned();
                let own_folder = ["$(dirname \"$0\")", "$(dirname $0)", "$(dirname \"${BASH_SOURCE[0]}\")", "${0%/*}"];
                let text = own_folder.iter().fold(text.replace("\r\n", "\n"), |text, it| text.replace(it, &folder));
                self.folders.push(folder);
                self.scripts.push(path);
                self.line(&text);
            }
            Err(error) => self.fail(error),
        }
    }

    /// `cmd` joins its arguments into one line. Its backslashes are separators, and its `&` waits.
    fn windows_line(&mut self, words: &[String]) {
        let is_one_word = |word: &str| words.len() > 1 && !is_among(word, &["|", "||", "&", "&&"]);
        let words = words.iter().map(|word| word.replace('\\', "/"));
        let line: Vec<_> = words
            .map(|word| if is_one_word(&word) && !word.contains(['|', '&']) { quoted(&[word]) } else { word })
            .collect();
        self.line(&line.join(" "));
    }

    fn powershell(&mut self, arguments: &[String]) {
        let line = arguments.join(" ").to_lowercase();
        let has =
            |words: &[&str]| line.split(|c: char| !c.is_alphanumeric() && c != '-').any(|word| is_among(word, words));
        let is_option = |word: &String, name: &str| word.len() > 1 && name.starts_with(&word.to_lowercase());
        let command = arguments.iter().position(|word| is_option(word, "-command"));
        let options = &arguments[..command.unwrap_or(arguments.len())];
        if options.iter().any(|word| is_option(word, "-encodedcommand") || word == "-ec") {
            self.act(Act::RunsDecoded, &arguments.join(" "));
        } else if has(&["iex", "invoke-expression"])
            && has(&["iwr", "irm", "curl", "wget", "invoke-webrequest", "invoke-restmethod", "downloadstring"])
        {
            self.act(Act::RunsDownload, &arguments.join(" "));
        } else if let Some(at) = command {
            self.windows_line(&arguments[at + 1..]);
        } else {
            self.cannot_see(TargetKind::Command, &arguments.join(" "), "PowerShell is not analysed");
        }
    }

    fn act(&mut self, act: Act, evidence: &str) {
        let rule = if act <= Act::RunsDownload { &rules::MALICIOUS_LAUNCH } else { &rules::RISKY_LAUNCH };
        self.report(rule, &format!("It {}.", act.describe()), evidence);
    }

    fn unreadable(&mut self, line: &str) {
        self.act(Act::RunsUnknown, line);
        self.cannot_see(TargetKind::Command, line, "The line cannot be followed");
    }

    fn set(&mut self, name: &str, value: &str) {
        if self.variables.len() > 1000 || self.variables.iter().any(|known| known.0 == name && known.1 == value) {
            return;
        }
        self.variables.push((name.into(), value.into()));
        let evidence = format!("{name}={value}");
        let preloads =
            name == "NODE_OPTIONS" && ["-r ", "--require", "--import", "-loader"].iter().any(|it| value.contains(it));
        if preloads || is_among(name, LOADERS) && value.contains(['/', '$']) {
            self.report(&rules::RISKY_LAUNCH, &format!("{name} loads other code into the server."), &evidence);
        }
        if preloads {
            let words: Vec<_> = value.split_whitespace().map(String::from).collect();
            self.preloads(&super::options::Options::read(&words, super::options::NODE_OPTIONS));
        }
        if is_among(name, &["NODE_TLS_REJECT_UNAUTHORIZED", "PYTHONHTTPSVERIFY"]) && value == "0" {
            self.report(&rules::RISKY_LAUNCH, "It switches the checking of certificates off.", &evidence);
        }
    }

    /// The last value that the entry gives any of these variables, in either case.
    pub fn variable(&self, names: &[&str]) -> Option<String> {
        self.variables.iter().rfind(|(name, _)| is_among(&name.to_uppercase(), names)).map(|(_, value)| value.clone())
    }

    pub fn remote_server(&mut self, url: &str) {
        self.check_address(url);
        self.cannot_see(TargetKind::Url, url, "A remote server's code cannot be read");
    }

    pub fn check_address(&mut self, url: &str) {
        let Ok(parsed) = url::Url::parse(url.trim_start_matches("git+")) else { return };
        let is_local = match parsed.host() {
            Some(url::Host::Domain(name)) => {
                name == "localhost" || name.ends_with(".localhost") || name == "host.docker.internal"
            }
            Some(url::Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
            Some(url::Host::Ipv6(address)) => address.is_loopback(),
            None => true,
        };
        if matches!(parsed.scheme(), "http" | "ws" | "git") && !is_local {
            self.report(&rules::PLAIN_HTTP, "It is reached without TLS.", url);
        }
    }

    pub fn add(&mut self, source: Source) {
        if self.sources.len() == MAX_STEPS {
            self.fail(Error::invalid(&self.entry.name, format!("starts more than {MAX_STEPS} programs")));
        } else if !self.sources.contains(&source) {
            self.sources.push(source);
        }
    }

    pub fn cannot_see(&mut self, kind: TargetKind, what: &str, why: &str) {
        self.unchecked.get_or_insert_with(|| (kind, what.into()));
        self.report(&rules::UNCHECKED, &format!("{why}."), what);
    }

    pub fn fail(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }

    pub fn report(&mut self, rule: &Rule, detail: &str, evidence: &str) {
        self.report_as(rule, rule.severity, detail, evidence);
    }

    pub fn report_as(&mut self, rule: &Rule, severity: Severity, detail: &str, evidence: &str) {
        let finding = Finding::new(rule, self.secrets.mask(detail)).evidence(&self.secrets.mask(evidence));
        let is_same = |other: &Finding| {
            (other.id, &other.detail, &other.evidence) == (rule.id, &finding.detail, &finding.evidence)
        };
        if self.findings.len() < 4 * MAX_STEPS && !self.findings.iter().any(is_same) || finding.gate {
            self.findings.push(finding.severity(severity));
        }
    }
}

/// A server's own arguments may name an address, a file of credentials or a shell, and that is no act of the line's.
fn counts(act: Act, call: &Call) -> bool {
    let is_fed = call.piped.is_some() || !call.substituted.is_empty();
    let name = program_name(call.program());
    match act {
        Act::UsesNetwork | Act::SendsSecrets => is_fed || !is_among(&name, &["npx", "bunx", "npm", "pnpm", "yarn"]),
        Act::ReadsSecrets => {
            call.words.iter().any(|word| word.contains(".ssh") && !word.contains("id_")) || name == "cat"
        }
        Act::RunsUnknown => {
            !is_among(&name, &["cmd", "powershell", "pwsh"])
                && !matches!(shell::interpreted(call), Some(("other", Program::File(_))))
        }
        _ => true,
    }
}

/// Files that only prepare the environment.
fn is_setup(file: &str) -> bool {
    let name = file.rsplit('/').next().unwrap_or(file);
    name.starts_with('.') || is_among(name, &["activate", "nvm.sh", "conda.sh", "profile", "env"])
}

fn is_windows_program(word: &str) -> bool {
    word.get(1..3).is_some_and(|start| start == ":\\" || start == ":/") && program_name(word) != word.to_lowercase()
}

pub fn program_name(name: &str) -> String {
    let name = name.to_lowercase();
    [".exe", ".cmd", ".bat"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(&name).into()
}

fn quoted(words: &[String]) -> String {
    let quote = |word: &String| format!("'{}'", word.replace('\'', r"'\''"));
    words.iter().map(quote).collect::<Vec<_>>().join(" ")
}
