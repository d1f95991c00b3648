//! Code that runs because a package is installed, judged by what it does.
//!
//! [`find`] follows each hook to the code that it runs, before that code is analysed. [`Hook::judge`] then reads the
//! facts about it.

use std::collections::HashSet;

use ruff_python_ast::Expr;
use ruff_text_size::Ranged;

use super::shell::{self, Act, Call, Program};
use crate::code::{Facts, Run};
use crate::files::{Kind, Tree};
use crate::finding::{Finding, Place, Step};
use crate::manifest::Manifest;
use crate::rules::{BUILD_HOOK, INSTALL_SCRIPT, INSTALL_SCRIPT_EXEC};
use crate::sources::Sources;
use crate::text;

const NPM_HOOKS: [&str; 4] = ["preinstall", "install", "postinstall", "prepare"];

/// What an honest build starts.
#[rustfmt::skip]
const BUILD_TOOLS: &[&str] = &[
    "git", "make", "cmake", "ninja", "gcc", "g++", "cc", "clang", "cargo", "rustc", "tsc", "node-gyp",
    "node-gyp-build", "prebuild-install", "pkg-config", "protoc", "swig", "husky", "chmod", "mkdir", "echo",
    "which", "uname",
];

pub struct Hook {
    name: String,
    location: String,
    command: String,
    place: Place,
    /// It runs only when the package is installed from its source.
    is_build: bool,
    /// The sources that it runs.
    runs: Vec<String>,
    dangers: Vec<Danger>,
}

struct Danger {
    act: Act,
    evidence: String,
    place: Option<Place>,
}

pub fn find(tree: &mut Tree, manifests: &[Manifest], sources: &mut Sources) -> Vec<Hook> {
    let mut hooks = Vec::new();
    // Installing a wheel only copies its files.
    let is_wheel = manifests.iter().any(|it| it.is_root() && it.path.ends_with(".dist-info/METADATA"));
    for manifest in manifests {
        for (name, command) in manifest.scripts.iter().filter(|(name, _)| NPM_HOOKS.contains(&name.as_str())) {
            let json = tree.text(&manifest.path).unwrap_or("");
            let (line, column) = text::position(json, json.find(&format!("\"{name}\"")).unwrap_or(0));
            let mut hook = Hook::new(name, Place { path: manifest.path.clone(), line, column });
            hook.location += ":scripts";
            hook.command.clone_from(command);
            hook.is_build = name == "prepare";
            Follower { tree, manifest, sources, hook: &mut hook, seen: HashSet::new() }.follow(command);
            hooks.push(hook);
        }
        if manifest.path == "setup.py" || (manifest.path.ends_with("/setup.py") && !is_wheel) {
            let hook = Hook::new("setup.py", Place { path: manifest.path.clone(), line: 1, column: 1 });
            hooks.push(Hook { runs: vec![manifest.path.clone()], ..hook });
        }
    }
    for (file, text) in tree.texts() {
        let place = |line| Place { path: file.path.clone(), line, column: 1 };
        if file.kind == Kind::PathFile {
            for (code, line) in
                text.lines().zip(1..).filter(|(c, _)| c.starts_with("import ") || c.starts_with("import\t"))
            {
                let runs = vec![sources.inline(place(line), "py", unwrapped(code).as_deref().unwrap_or(code))];
                hooks.push(Hook { runs, command: code.into(), ..Hook::new("The .pth file", place(line)) });
            }
        } else if file.path == "binding.gyp" {
            hooks.push(Hook::new("binding.gyp", place(1)));
        }
    }
    sources.run_at_install(hooks.iter().flat_map(|hook| hook.runs.iter().cloned()));
    hooks
}

/// A line of a `.pth` file can hold a block only as `exec('…')`. This gives the line with that text in the call's place.
fn unwrapped(line: &str) -> Option<String> {
    let module = crate::code::parse_python(line)?;
    let call = module.body.last()?.as_expr_stmt()?.value.as_call_expr()?;
    let [Expr::StringLiteral(code)] = &*call.arguments.args else { return None };
    (call.func.as_name_expr()?.id == "exec").then(|| format!("{}\n{}", &line[..call.start().to_usize()], code.value))
}

/// Follows a hook through npm's other scripts and through shell scripts.
struct Follower<'a> {
    tree: &'a mut Tree,
    manifest: &'a Manifest,
    sources: &'a mut Sources,
    hook: &'a mut Hook,
    seen: HashSet<String>,
}

impl Follower<'_> {
    fn follow(&mut self, command: &str) {
        let mut pending = vec![(command.to_owned(), None::<String>)];
        while let Some((source, path)) = pending.pop() {
            let place = |line| path.clone().map(|path| Place { path, line, column: 1 });
            let Ok(script) = shell::analyse(&source) else {
                self.hook.dangers.push(Danger { act: Act::RunsUnknown, evidence: source, place: place(1) });
                continue;
            };
            if let Some((act, call)) = script.worst() {
                let evidence = if path.is_some() { call.words.join(" ") } else { source };
                self.hook.dangers.push(Danger { act, evidence, place: place(call.line) });
            }
            let mut folder = self.manifest.folder().to_owned();
            for call in &script.calls {
                match (call.program(), call.operands().next()) {
                    ("cd", Some(inner)) => folder.extend([inner, "/"]),
                    _ => pending.extend(self.call(call, &folder)),
                }
            }
        }
    }

    /// The shell scripts that a call starts, each with its file if it has one.
    fn call(&mut self, call: &Call, folder: &str) -> Vec<(String, Option<String>)> {
        let code = match shell::interpreted(call) {
            Some((ending, Program::File(first))) => {
                // Options such as `-r` put other files before the script, and its own arguments follow it.
                let is_code = |name: &str| Kind::of_name(&name.to_lowercase()).is_some_and(Kind::is_code);
                let names = [first].into_iter().chain(call.operands().filter(|name| is_code(name)));
                return names.filter_map(|name| self.file(name, folder, ending)).collect();
            }
            Some((ending @ ("js" | "ts" | "py"), Program::Inline(word))) => Some((ending, &call.words[word])),
            Some((ending @ ("js" | "ts" | "py"), Program::Stdin)) => call.input.as_ref().map(|code| (ending, code)),
            Some(_) => None,
            None if matches!(call.program(), "npm" | "pnpm" | "yarn" | "run-s" | "run-p" | "npm-run-all") => {
                let is_called = |name: &str| {
                    call.operands().any(|word| ["", "pre", "post"].iter().any(|at| name.strip_prefix(at) == Some(word)))
                };
                let called = self.manifest.scripts.iter().filter(|(name, _)| is_called(name));
                let unseen = called.filter(|(name, _)| self.seen.insert(format!("script {name}")));
                return unseen.map(|(_, command)| (command.clone(), None)).collect();
            }
            None => {
                let path = call.words.first().filter(|word| word.contains('/'));
                return path.and_then(|path| self.file(path, folder, "sh")).into_iter().collect();
            }
        };
        self.hook.runs.extend(code.map(|(ending, code)| self.sources.inline(self.hook.place.clone(), ending, code)));
        Vec::new()
    }

    fn file(&mut self, name: &str, folder: &str, ending: &'static str) -> Option<(String, Option<String>)> {
        let kind = if ending == "sh" { Kind::Shell } else { Kind::Script(ending) };
        let places = [folder, self.manifest.folder()].into_iter();
        let mut paths = places.flat_map(|folder| ["", ".js", "/index.js"].map(|end| format!("{folder}{name}{end}")));
        let path = paths.find(|path| self.tree.require(path, kind).is_some())?;
        let file = self.tree.require(&path, kind).filter(|file| self.seen.insert(file.path.clone()))?;
        match (&file.text, file.kind) {
            (Ok(text), found) if found == Kind::Shell || kind == Kind::Shell && !found.is_code() => {
                return Some((text.clone(), Some(file.path.clone())));
            }
            _ => self.hook.runs.push(Sources::name_of(file)),
        }
        None
    }
}

impl Hook {
    fn new(name: &str, place: Place) -> Self {
        let (name, location) = (name.into(), place.path.clone());
        Self { name, location, command: String::new(), place, is_build: false, runs: Vec::new(), dangers: Vec::new() }
    }

    pub fn judge(mut self, facts: &Facts, tree: &Tree) -> Finding {
        for path in &self.runs {
            match facts.runs.iter().find(|run| run.path == *path) {
                Some(run) => self.dangers.extend(dangers_of(run, tree)),
                None => self.dangers.push(Danger { act: Act::RunsUnknown, evidence: path.clone(), place: None }),
            }
        }
        let counts = |danger: &&Danger| !self.is_build || danger.act != Act::RunsUnknown;
        let Some(danger) = self.dangers.iter().filter(counts).min_by_key(|danger| danger.act) else {
            let rule = if self.is_build { &BUILD_HOOK } else { &INSTALL_SCRIPT };
            let finding = Finding::new(rule, format!("{} runs code, in which nothing dangerous was found.", self.name));
            return finding.evidence(&self.command).location(&self.location).at(&self.place);
        };
        let finding = Finding::new(&INSTALL_SCRIPT_EXEC, format!("{} {}.", self.name, danger.act.describe()));
        let mut finding = finding.evidence(&danger.evidence).location(&self.location).at(&self.place);
        match &danger.place {
            Some(place) if place.path == self.place.path => finding = finding.at(place),
            Some(place) => {
                finding.flow = vec![Step::new(&self.place, "the hook"), Step::new(place, danger.act.describe())];
            }
            None => {}
        }
        finding
    }
}

fn dangers_of(run: &Run, tree: &Tree) -> Vec<Danger> {
    let mut dangers = Vec::new();
    let mut add = |act, evidence: &str, place: &Place| {
        dangers.push(Danger { act, evidence: evidence.into(), place: Some(place.clone()) });
    };
    for (command, place) in &run.commands {
        let is_build_tool = |call: &Call| BUILD_TOOLS.contains(&call.program());
        match shell::analyse(command) {
            Ok(script) if script.acts.is_empty() && script.calls.iter().all(is_build_tool) => {}
            script => add(script.ok().and_then(|s| Some(s.worst()?.0)).unwrap_or(Act::RunsUnknown), command, place),
        }
    }
    for sighting in &run.capabilities {
        let line = tree.text(&sighting.place.path).and_then(|text| text.lines().nth(sighting.place.line as usize - 1));
        // `exec(open("pkg/version.py").read())` is how many a setup.py learns its version.
        let reads_version = line.is_some_and(|line| line.contains(".read") && !line.contains("decode"));
        let act = match sighting.capability {
            "net-egress" => Act::UsesNetwork,
            "secret-access" => Act::ReadsSecrets,
            "dynamic-eval" if !(reads_version && run.path.ends_with("setup.py")) => Act::RunsUnknown,
            "exec" if run.commands.is_empty() => Act::RunsUnknown,
            _ => continue,
        };
        add(act, &sighting.what, &sighting.place);
    }
    dangers
}
