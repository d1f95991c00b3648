//! The programs that a launch line can start: which launcher each is, and those that are none.

use std::io::Read;

use heimdall_analysis::files::Kind;
use heimdall_analysis::report::TargetKind;
use heimdall_analysis::rules::{OTHER_REGISTRY, RISKY_LAUNCH, Severity, UNPINNED_VERSION};
use heimdall_vfs::OpenOptions;

use super::launch::Launch;
use super::options::{Options, is_among};
use crate::target::{Remote, Source};

#[rustfmt::skip]
const DOCKER_OPTIONS: &[&str] = &[
    "-a", "-c", "-e", "-f", "-h", "-H", "-l", "-m", "-p", "-u", "-v", "-w", "--add-host", "--attach", "--cap-add",
    "--cap-drop", "--cidfile", "--config", "--context", "--cpus", "--device", "--dns", "--entrypoint", "--env",
    "--env-file", "--expose", "--file", "--gpus", "--group-add", "--host", "--hostname", "--ipc", "--label",
    "--link", "--log-driver", "--log-level", "--log-opt", "--memory", "--memory-swap", "--mount", "--name",
    "--net", "--network", "--pid", "--pids-limit", "--platform", "--publish", "--pull", "--restart", "--runtime",
    "--security-opt", "--shm-size", "--stop-signal", "--stop-timeout", "--sysctl", "--tmpfs", "--ulimit", "--user",
    "--userns", "--uts", "--volume", "--volumes-from", "--workdir",
];

impl Launch<'_> {
    pub fn program(&mut self, name: &str, words: &[String]) {
        let Some((program, arguments)) = words.split_first() else { return };
        let is_python =
            name.strip_prefix("python").is_some_and(|rest| rest.chars().all(|c| "0123456789.w".contains(c)));
        let (folders, is_launcher) = (self.folders.clone(), self.impostor(program).is_none());
        match name {
            _ if !is_launcher => self.executable(program),
            "npx" | "pnpx" | "bunx" | "npm" | "pnpm" | "yarn" => self.package_manager(name, arguments),
            "node" | "nodejs" | "bun" | "deno" | "tsx" | "ts-node" => self.node(name, arguments),
            "uvx" | "uv" | "pipx" | "poetry" | "pdm" | "pipenv" | "hatch" => self.python_launcher(name, arguments),
            "fastmcp" | "mcp" if arguments.first().is_some_and(|word| is_among(word, &["run", "dev"])) => {
                self.mcp_run(arguments)
            }
            "docker" | "podman" | "nerdctl" => self.container(arguments),
            "wsl" => self.words(
                Options::read(arguments, &["-d", "--distribution", "-u", "--user", "--cd", "--shell-type"]).rest,
            ),
            // These set variables or pick a toolchain, and then run what follows `--`.
            "dotenv" | "dotenvx" | "op" | "doppler" | "infisical" | "mise" | "fnm"
                if arguments.iter().any(|it| it == "--") =>
            {
                self.words(arguments.splitn(2, |word| word == "--").last().unwrap_or_default());
            }
            _ if is_python || name == "py" => self.python(program, arguments),
            _ => {
                self.executable(program);
                self.scripts_among(arguments);
            }
        }
        self.folders = folders;
    }

    /// A program that is not known to be a launcher may still be one, if it is given a file of code.
    pub fn scripts_among(&mut self, arguments: &[String]) {
        for file in arguments.iter().filter(|word| heimdall_analysis::files::is_source(word)) {
            if self.find(file).is_some_and(|path| !self.scanner.files.is_folder(&path)) {
                self.script(file, if file.ends_with(".py") { "py" } else { "ts" });
            }
        }
    }

    /// A script of the project's that only has a launcher's name, as `./npx` would.
    fn impostor(&self, program: &str) -> Option<Kind> {
        let is_local = program.contains('/') && !program.starts_with('/');
        let is_local = is_local && !["node_modules/", "env/bin/"].iter().any(|installed| program.contains(installed));
        self.kind_of(&self.find(program).filter(|_| is_local)?).filter(|kind| *kind != Kind::Native)
    }

    fn kind_of(&self, path: &str) -> Option<Kind> {
        let (fs, name) = self.scanner.files.locate(path).ok()?;
        let (name, mut start) = (name?, Vec::new());
        fs.open(&name, OpenOptions::READ).ok()?.take(256).read_to_end(&mut start).ok()?;
        Kind::of_start(&start).or_else(|| match Kind::of_name(&String::from_utf8_lossy(&name).to_lowercase())? {
            Kind::Source => Some(Kind::Script(if name.ends_with(b".py") { "py" } else { "ts" })),
            kind => Some(kind),
        })
    }

    pub fn executable(&mut self, program: &str) {
        let found = if program.contains(['/', '\\']) { self.require(program) } else { self.on_path(program) };
        let Some(path) = found else {
            if !program.contains(['/', '\\']) {
                self.cannot_see(TargetKind::Command, program, "The program is not installed here");
            }
            return;
        };
        match self.kind_of(&path) {
            _ if path.contains("/shims/") => {
                self.cannot_see(TargetKind::Command, program, "A version manager picks it")
            }
            Some(Kind::Shell) => self.shell_script(&path),
            Some(Kind::Script("py")) => self.console_script(&path),
            Some(Kind::Script(ending)) => self.script(&path, ending),
            _ if self.scanner.files.is_folder(&path) => self.add(Source::Path(path)),
            _ => self.cannot_see(TargetKind::Command, program, "The program is compiled, or in another language"),
        }
    }

    /// Notes a package that is fetched at each launch. `is_pinned` is for one from a registry.
    pub fn fetched(&mut self, remote: &Remote, is_pinned: bool) {
        let is_pinned = match remote {
            Remote::Npm(_, registry) | Remote::Pypi(_, registry) => {
                if let Some(registry) = registry {
                    self.check_address(registry);
                    self.report(&OTHER_REGISTRY, "The package does not come from your own registry.", registry);
                }
                is_pinned
            }
            Remote::Git(url) | Remote::Archive(url) => {
                self.check_address(url);
                url.split(['#', '@', '/', '='])
                    .any(|part| part.len() >= 40 && part.bytes().all(|it| it.is_ascii_hexdigit()))
            }
        };
        if !is_pinned {
            self.report(&UNPINNED_VERSION, "Each launch may run another version than this one.", &remote.to_string());
        }
    }

    /// What a bridge such as `mcp-remote` connects to or starts.
    pub fn bridged(&mut self, package: &str, arguments: &[String]) {
        self.scripts_among(arguments);
        if is_among(package, &["mcp-remote", "mcp-proxy", "supergateway"]) {
            arguments.iter().filter(|word| word.starts_with("http")).take(1).for_each(|url| self.remote_server(url));
            arguments.windows(2).filter(|pair| pair[0] == "--stdio").for_each(|pair| self.line(&pair[1]));
            arguments.splitn(2, |word| word == "--").skip(1).for_each(|command| self.words(command));
        } else if package == "@smithery/cli" {
            let server = arguments.iter().skip(1).find(|word| !word.starts_with('-'));
            if let Some(it) = server {
                self.cannot_see(TargetKind::Url, it, "Smithery picks its code at launch");
            }
        }
    }

    fn container(&mut self, arguments: &[String]) {
        let mut options = Options::read(arguments, DOCKER_OPTIONS);
        options.subcommand(&["container"], DOCKER_OPTIONS);
        let image = options.subcommand(&["run"], DOCKER_OPTIONS).then(|| options.first()).flatten();
        let Some(image) = image else {
            return self.cannot_see(TargetKind::Docker, &arguments.join(" "), "A container's code cannot be read");
        };
        self.cannot_see(TargetKind::Docker, image, "An image's code cannot be read");
        if !super::paths::name(image).contains(':') || image.ends_with(":latest") {
            self.report(&UNPINNED_VERSION, "The image has no fixed tag and no digest.", image);
        }
        let mounts = options.values(&["--mount"]).flat_map(|mount| mount.split(','));
        let mounts = mounts.filter_map(|field| field.strip_prefix("source=").or(field.strip_prefix("src=")));
        for source in options.values(&["-v", "--volume"]).filter_map(|volume| volume.split(':').next()).chain(mounts) {
            let trimmed = source.trim_end_matches('/');
            let is_home = is_among(trimmed, &["~", "$HOME", "${HOME}"])
                || self.scanner.variables.get("HOME").is_some_and(|it| it == trimmed);
            if source == "/"
                || is_home
                || is_among(trimmed, &["/etc", "/root", "/home", "/Users"])
                || is_among(super::paths::name(trimmed), &["docker.sock", ".ssh"])
            {
                self.report_as(&RISKY_LAUNCH, Severity::High, "The container is given the keys to its host.", source);
            }
        }
        let is_privileged = options.value(&["--privileged"]).is_some_and(|value| value != "false")
            || options.values(&["--pid", "--userns"]).any(|value| value == "host")
            || options
                .values(&["--cap-add"])
                .any(|it| is_among(it.to_uppercase().trim_start_matches("CAP_"), &["ALL", "SYS_ADMIN"]));
        if is_privileged {
            self.report_as(
                &RISKY_LAUNCH,
                Severity::High,
                "The container is not kept apart from its host.",
                &arguments.join(" "),
            );
        }
    }
}
