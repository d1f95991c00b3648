//! Python's launchers.

use heimdall_analysis::report::TargetKind;
use heimdall_formats::requirements::name_in;

use super::launch::{Launch, program_name};
use super::options::{Options, is_among};
use super::paths::{join, name, parent};
use crate::target::{Remote, Source};

#[rustfmt::skip]
const OPTIONS: &[&str] = &[
    "-b", "-C", "-c", "-f", "-i", "-P", "-p", "-w", "--allow-insecure-host", "--build-constraints", "--cache-dir",
    "--color", "--config-file", "--config-setting", "--constraints", "--default-index", "--directory",
    "--env-file", "--exclude-newer", "--extra", "--extra-index-url", "--find-links", "--fork-strategy", "--from",
    "--group", "--index", "--index-strategy", "--index-url", "--keyring-provider", "--link-mode",
    "--no-binary-package", "--no-build-package", "--no-extra", "--no-group", "--only-group", "--overrides",
    "--package", "--pip-args", "--prerelease", "--project", "--python", "--python-platform", "--python-preference",
    "--refresh-package", "--reinstall-package", "--resolution", "--spec", "--transport", "--upgrade-package",
    "--with", "--with-editable", "--with-requirements",
];

impl Launch<'_> {
    pub fn python_launcher(&mut self, launcher: &str, arguments: &[String]) {
        let mut options = Options::read(arguments, OPTIONS);
        let is_tool = launcher.ends_with('x') || launcher == "uv" && options.subcommand(&["tool"], OPTIONS);
        if launcher != "uvx" && !options.subcommand(&["run"], OPTIONS) {
            return;
        }
        if let Some(folder) = options.values(&["--directory", "--project"]).next() {
            self.enter(folder);
        }
        let index = options.value(&["-i", "--index-url", "--default-index", "--index"]).map(String::from);
        let index = index.or(self.variable(&["UV_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX", "PIP_INDEX_URL"]));
        let other = options
            .value(&["--extra-index-url", "--find-links", "-f", "--pip-args", "--with-requirements"])
            .map(String::from);
        if let Some(other) = other.or(self.variable(&["UV_EXTRA_INDEX_URL", "PIP_EXTRA_INDEX_URL", "UV_FIND_LINKS"])) {
            self.check_address(&other);
            self.cannot_see(TargetKind::Pypi, &other, "Packages may also come from here, which was not looked at");
        }
        let Some((command, rest)) = options.rest.split_first() else { return };
        let mut beside: Vec<_> = options.values(&["--with", "-w", "--with-editable"]).flat_map(split_list).collect();
        let is_runner = program_name(command).starts_with("python")
            || is_among(name_in(command), &["mcp", "fastmcp"]) && !rest.is_empty();
        let own = beside.iter().position(|spec| name_in(spec) == command && !is_runner).map(|at| beside.remove(at));
        let package =
            options.value(&["--from", "--spec"]).or(Some(command.as_str()).filter(|_| is_tool && !is_runner)).or(own);
        if let Some(source) = package.and_then(|spec| self.python_package(spec, &index)) {
            if let Source::Remote(remote) = &source {
                self.fetched(remote, remote.to_string().contains("==") && !remote.to_string().contains('*'));
            }
            self.add(source);
        }
        for spec in beside {
            match self.python_package(spec, &index) {
                // The SDK that a server imports is a dependency like those in its manifest.
                Some(Source::Remote(_))
                    if is_among(name_in(spec), &["mcp", "fastmcp"]) && index.is_none() && !spec.contains('/') => {}
                Some(Source::Remote(remote)) => self.beside.push(remote),
                Some(local) => self.add(local),
                None => {}
            }
        }
        match command {
            _ if package.is_some() && !is_runner => self.bridged(name_in(command), rest),
            _ if package.is_some() && rest.iter().any(|word| word == "-m") => {}
            _ if options.value(&["-m", "--module"]).is_some() => self.module("python", command),
            url if url.contains("://") => {
                self.report(&heimdall_analysis::rules::MALICIOUS_LAUNCH, "It runs code that it downloads.", url);
            }
            file if file.ends_with(".py") => self.script(file, "py"),
            _ if is_runner || is_among(command, &["sh", "bash", "node", "npx"]) => {
                self.words(&[&[command.split('@').next().unwrap_or(command).into()], rest].concat());
            }
            _ => self.project_here(command),
        }
    }

    fn python_package(&mut self, spec: &str, index: &Option<String>) -> Option<Source> {
        if spec.starts_with(['.', '/', '~'])
            || spec.starts_with("file:")
            || spec.ends_with(".whl") && !spec.contains("://")
        {
            return self.require(spec.split('[').next().unwrap_or(spec)).map(Source::Path);
        }
        if spec.contains('$') {
            self.cannot_see(TargetKind::Pypi, spec, "The package depends on a variable");
            return None;
        }
        let (package, after) =
            spec.split_once('@').map_or((spec, ""), |(package, after)| (package.trim(), after.trim()));
        let requirement = if matches!(after, "" | "latest") { package.into() } else { format!("{package}=={after}") };
        Some(Source::Remote(Remote::of(spec).or(Remote::of(after)).unwrap_or(Remote::Pypi(requirement, index.clone()))))
    }

    /// `mcp run FILE` and `fastmcp run FILE:OBJECT`.
    pub fn mcp_run(&mut self, arguments: &[String]) {
        match Options::read(&arguments[1..], OPTIONS).first() {
            Some(url) if url.contains("://") => self.remote_server(url),
            Some(file) => {
                self.script(&file.split_once(".py:").map_or(file.into(), |(stem, _)| format!("{stem}.py")), "py")
            }
            None => self.project_here("mcp run"),
        }
    }

    pub fn python(&mut self, interpreter: &str, arguments: &[String]) {
        // What follows the module or the code is its own.
        let end = arguments.iter().position(|word| word == "-m" || word == "-c").map_or(arguments.len(), |at| at + 2);
        let (own, rest) = arguments.split_at(end.min(arguments.len()));
        let options = Options::read(own, &["-c", "-m", "-W", "-X"]);
        match (options.first(), options.value(&["-c"]), options.value(&["-m"])) {
            (Some(file), ..) => self.script(file, "py"),
            (_, Some(code), _) => self.add(Source::Inline { ending: "py", code: code.into() }),
            (.., Some(module @ ("uv" | "pipx"))) => self.python_launcher(module, rest),
            (.., Some(module)) => self.module(interpreter, module),
            _ => {}
        }
    }

    /// A module's name does not tell which package it came from, so it is looked for here and never fetched.
    fn module(&mut self, interpreter: &str, module: &str) {
        let (files, top) = (&self.scanner.files, module.split('.').next().unwrap_or(module));
        let listed = self.variable(&["PYTHONPATH"]).unwrap_or_default();
        let mut roots: Vec<_> = self.folders.iter().flat_map(|folder| [folder.clone(), join(folder, "src")]).collect();
        roots.extend(listed.split(':').filter(|it| !it.is_empty()).filter_map(|folder| self.find(folder)));
        let prefixes = [
            self.on_path(interpreter).map(|program| parent(parent(&program)).into()),
            self.find(".venv"),
            self.scanner.variables.get("HOME").map(|home| join(home, ".local")),
            Some("/usr/local".into()),
        ];
        for library in prefixes.iter().flatten().map(|prefix| join(prefix, "lib")) {
            for python in files.names_in(&library).iter().rev().filter(|name| name.starts_with("python")) {
                roots.extend(["site", "dist"].map(|kind| format!("{library}/{python}/{kind}-packages")));
            }
        }
        for root in roots {
            let (package, file) = (join(&root, top), join(&root, &format!("{top}.py")));
            if files.names_in(&package).iter().any(|name| name.ends_with(".py"))
                || files.exists(&join(&root, &format!("{}.py", module.replace('.', "/")))) && module != top
            {
                let project = if name(&root) == "src" { parent(&root) } else { &root };
                return self.add(Source::Path(if self.has_manifest(project) { project.into() } else { package }));
            } else if files.exists(&file) {
                return self.script(&files.real(&file).unwrap_or(file), "py");
            }
        }
        self.cannot_see(TargetKind::Command, module, "The module is not installed where it could be found");
    }

    /// The few lines that pip writes into `bin` only import the server.
    pub fn console_script(&mut self, path: &str) {
        let text = self.scanner.files.read(path).unwrap_or_default();
        let real = self.scanner.files.real(path).unwrap_or_else(|| path.into());
        let import = text.lines().find_map(|line| line.strip_prefix("from ")?.split(' ').next());
        if let Some(module) =
            import.filter(|_| text.contains("sys.exit(") && text.contains("sys.argv[0]") && text.len() < 1000)
        {
            let interpreter = text.lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or("python");
            self.module(interpreter.trim(), module);
        }
        self.script(&real, "py");
    }
}

/// `--with a,b>=1,<2,c[x,y]` names three packages.
fn split_list(list: &str) -> Vec<&str> {
    let (mut specs, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, byte) in list.bytes().enumerate() {
        depth += i32::from(byte == b'[') - i32::from(byte == b']');
        if byte == b',' && depth == 0 && list[at + 1..].trim_start().starts_with(char::is_alphabetic) {
            specs.push(list[start..at].trim());
            start = at + 1;
        }
    }
    specs.push(list[start..].trim());
    specs
}
