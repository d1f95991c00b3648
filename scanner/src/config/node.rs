//! JavaScript's launchers.

use heimdall_analysis::manifest::npm_name;
use heimdall_analysis::report::TargetKind;

use super::launch::Launch;
use super::options::{NODE_OPTIONS, Options, is_among};
use crate::target::{Remote, Source};

#[rustfmt::skip]
const MANAGER_OPTIONS: &[&str] = &[
    "-c", "-C", "-p", "-w", "--allow-build", "--before", "--cache", "--call", "--cwd", "--dir", "--filter",
    "--globalconfig", "--loglevel", "--node-options", "--package", "--prefix", "--registry", "--reporter",
    "--script-shell", "--shell", "--tag", "--userconfig", "--workspace",
];

impl Launch<'_> {
    pub fn package_manager(&mut self, name: &str, arguments: &[String]) {
        let mut options = Options::read(arguments, MANAGER_OPTIONS);
        let fetches = name.ends_with('x')
            || options.subcommand(if name == "npm" { &["exec", "x"] } else { &["dlx"] }, MANAGER_OPTIONS);
        if let Some(folder) = options.value(&["-C", "--cwd", "--dir", "--prefix"]) {
            self.enter(folder);
        }
        if !fetches {
            return self.project_here(&format!("{name} {}", arguments.join(" ")));
        }
        let registry = options.value(&["--registry"]).map(String::from).or(self.variable(&["NPM_CONFIG_REGISTRY"]));
        if let Some(file) = options.value(&["--userconfig", "--globalconfig"]) {
            self.cannot_see(TargetKind::Npm, file, "This file of settings may name another registry");
        }
        options.values(&["-c", "--call"]).for_each(|line| self.line(line));
        let named: Vec<_> = options.values(&["-p", "--package"]).collect();
        let Some((first, rest)) = options.rest.split_first() else {
            return named.iter().for_each(|spec| self.npm_package(spec, &registry));
        };
        // These are tools that run a file or a command, and that is the server.
        let is_runner = is_among(
            npm_name(first),
            &["node", "bun", "deno", "tsx", "ts-node", "cross-env", "dotenv-cli", "sh", "bash"],
        );
        let specs = if named.is_empty() && !is_runner { vec![first.as_str()] } else { named };
        specs.iter().for_each(|spec| self.npm_package(spec, &registry));
        if is_runner {
            self.words(&[&[npm_name(first).trim_end_matches("-cli").into()], rest].concat());
        }
        self.bridged(npm_name(first), rest);
    }

    fn npm_package(&mut self, spec: &str, registry: &Option<String>) {
        let spec = spec.split_once("@npm:").map_or(spec, |(_, real)| real);
        let (name, range) = (npm_name(spec), spec.get(npm_name(spec).len() + 1..).unwrap_or(""));
        let remote = match Remote::of(spec).or(Remote::of(range)) {
            Some(Remote::Npm(spec, _)) => Remote::Npm(spec, registry.clone()),
            Some(remote) => remote,
            None if spec.starts_with(['.', '/', '~'])
                || spec.starts_with("file:")
                || spec.ends_with(".tgz")
                || spec.contains('\\') =>
            {
                let path = self.require(spec.trim_start_matches("file:"));
                if let Some(path) = path {
                    self.add(Source::Path(path));
                }
                return;
            }
            None if spec.contains('$') => {
                return self.cannot_see(TargetKind::Npm, spec, "The package depends on a variable");
            }
            None if !spec.starts_with('@') && name.contains('/') => Remote::Git(format!("github:{spec}")),
            // Without a version, a package that the project has installed is the one that runs.
            None => match self.find(&format!("node_modules/{name}/package.json")).filter(|_| range.is_empty()) {
                Some(manifest) => return self.add(Source::Path(super::paths::parent(&manifest).into())),
                None => Remote::Npm(spec.into(), registry.clone()),
            },
        };
        let version = remote.to_string().rsplit('@').next().map(nodejs_semver::Version::parse);
        self.fetched(&remote, version.is_some_and(|version| version.is_ok()) && range.matches('.').count() >= 2);
        self.add(Source::Remote(remote));
    }

    pub fn node(&mut self, name: &str, arguments: &[String]) {
        if let ("bun", Some((first, rest))) = (name, arguments.split_first())
            && first == "x"
        {
            return self.package_manager("bunx", rest);
        }
        let valued = if name == "deno" { &["-c", "--config", "--import-map", "--cert"] } else { NODE_OPTIONS };
        let mut options = Options::read(arguments, valued);
        let is_node = name.starts_with("node");
        let is_inline = name == "deno" && options.subcommand(&["eval"], valued);
        if !is_node {
            options.subcommand(&["run", "watch", "serve", "task"], valued);
        }
        if let Some(folder) = options.value(&["--cwd"]) {
            self.enter(folder);
        }
        self.preloads(&options);
        let ending = if is_node { "js" } else { "ts" };
        match (
            options.value(&["-e", "--eval", "-p", "--print"]).or(options.first().filter(|_| is_inline)),
            options.first(),
        ) {
            (Some(code), _) => self.add(Source::Inline { ending, code: code.into() }),
            (None, Some(spec)) if spec.starts_with("npm:") => self.npm_package(&spec["npm:".len()..], &None),
            (None, Some(url)) if ["http:", "https:", "jsr:"].iter().any(|start| url.starts_with(start)) => {
                self.check_address(url);
                self.report(
                    &heimdall_analysis::rules::RISKY_LAUNCH,
                    "It runs a module straight from the network.",
                    url,
                );
                self.cannot_see(TargetKind::Url, url, "The module and its imports are not fetched");
            }
            (None, Some(task)) if !is_node && !task.contains(['.', '/']) => self.project_here(task),
            (None, Some(file)) if file.ends_with("npx-cli.js") => self.package_manager("npx", &options.rest[1..]),
            (None, Some(file)) => self.script(file, ending),
            (None, None) => {}
        }
    }

    /// The modules that Node loads before the script.
    pub fn preloads(&mut self, options: &Options) {
        for module in options.values(&["-r", "--require", "--import", "--loader", "--experimental-loader", "--preload"])
        {
            match module.strip_prefix("data:").and_then(|data| data.split_once(',')) {
                Some((kind, code)) => {
                    let code: Vec<_> = percent_encoding::percent_decode_str(code).collect();
                    let decoded = data_encoding::BASE64.decode(&code).ok().filter(|_| kind.ends_with("base64"));
                    self.add(Source::Inline {
                        ending: "js",
                        code: String::from_utf8_lossy(&decoded.unwrap_or(code)).into(),
                    });
                }
                None if module.starts_with(['.', '/', '~']) || module.starts_with("file:") => self.script(module, "js"),
                None => {}
            }
        }
    }
}
