//! `uv` and `uvx`, as other ways to call pip and then a program.

use std::collections::BTreeMap;
use std::io;

use bstr::ByteSlice;
use clap::{Args, Parser, Subcommand};
use heimdall_command::{Command, Context};
use heimdall_vfs::path;

use super::{Line as PipLine, Pip, arguments, finish, inert};
use crate::Failure;
use crate::project::{Project, Pyproject, read_text};

/// The command, under both of its names.
#[derive(Clone)]
pub struct Uv(pub Pip);

/// Heimdall's own subset of uv. There is one Python and one set of packages, which pip keeps.
#[derive(Parser)]
#[command(name = "uv", version = "0.9 (Heimdall's own subset)", arg_required_else_help = true)]
struct Line {
    #[command(subcommand)]
    action: Action,
    /// Do not say what was installed
    #[arg(short, long, global = true)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Action {
    /// Install what the project or the script needs, and run a command
    Run(Run),
    /// Install the project and what it needs
    Sync(Needs),
    /// The same as pip
    #[command(disable_help_flag = true)]
    Pip {
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        arguments: Vec<String>,
    },
    /// The same as python3 -m venv
    Venv {
        #[arg(default_value = ".venv")]
        folder: String,
        #[command(flatten)]
        python: Python,
    },
    /// Install a package, and run its command
    #[command(subcommand)]
    Tool(ToolAction),
    #[command(external_subcommand)]
    Other(Vec<String>),
}

#[derive(Subcommand)]
enum ToolAction {
    /// What `uvx` does
    Run(Tool),
}

#[derive(Args)]
struct Python {
    /// Only 3.14 is here, so any other gives a warning
    #[arg(short, long = "python", value_name = "VERSION")]
    python: Option<String>,
}

#[derive(Args)]
struct Needs {
    /// Also install this extra
    #[arg(long)]
    extra: Vec<String>,
    /// Install every extra
    #[arg(long)]
    all_extras: bool,
    /// Also install this dependency group
    #[arg(long)]
    group: Vec<String>,
    /// Install every dependency group
    #[arg(long)]
    all_groups: bool,
    /// Install the group `dev`, as by default
    #[arg(long, overrides_with = "no_dev")]
    dev: bool,
    /// Leave out the group `dev`
    #[arg(long)]
    no_dev: bool,
    /// Fail if the versions of uv.lock cannot be installed
    #[arg(long, alias = "frozen")]
    locked: bool,
    #[command(flatten)]
    python: Python,
}

#[derive(Args)]
struct Run {
    #[command(flatten)]
    needs: Needs,
    /// Also install this package
    #[arg(short, long, value_delimiter = ',')]
    with: Vec<String>,
    /// Install nothing of the project
    #[arg(long, alias = "no-project")]
    no_sync: bool,
    /// The command is a module
    #[arg(short, long)]
    module: bool,
    /// The command is a Python script, whatever its name
    #[arg(short, long)]
    script: bool,
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
}

#[derive(Args)]
struct Tool {
    /// The package that has the command, if its name is another
    #[arg(long)]
    from: Option<String>,
    /// Also install this package
    #[arg(short, long)]
    with: Vec<String>,
    #[command(flatten)]
    python: Python,
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
}

/// The table in the comment `# /// script` of a file (PEP 723).
fn script_metadata(source: &str) -> Option<String> {
    let mut lines = source.lines().skip_while(|line| line.trim_end() != "# /// script");
    lines.next()?;
    let block = lines.take_while(|line| line.trim_end() != "# ///").map_while(|line| line.strip_prefix('#'));
    Some(block.map(|line| format!("{}\n", line.strip_prefix(' ').unwrap_or(line))).collect())
}

/// The pins of a lock file, for each package from an index that has one version there.
fn pins(lock: &Pyproject) -> Vec<String> {
    let mut versions = BTreeMap::<_, Vec<_>>::new();
    for package in lock.get("package").and_then(|all| all.as_array()).into_iter().flatten() {
        let text = |key: &str| package.get(key)?.as_str();
        if package.get("source").is_some_and(|source| source.get("registry").is_some()) {
            versions.entry(text("name").unwrap_or_default()).or_default().extend(text("version"));
        }
    }
    versions
        .into_iter()
        .filter(|(_, all)| all.len() == 1)
        .map(|(name, all)| format!("--locked-to={name}=={}", all[0]))
        .collect()
}

struct Session<'a> {
    pip: &'a Pip,
    context: &'a Context<'a>,
    is_quiet: bool,
}

impl Session<'_> {
    fn check_python(&self, Python { python }: &Python) {
        if let Some(version) = python.as_ref().filter(|it| it.contains("3.") && !it.contains("3.14")) {
            self.context.warn(format_args!("warning: Python 3.14 stands in for {version}"));
        }
    }

    /// Standard output belongs to the program that runs next.
    fn install(&self, arguments: &[String]) -> Result<(), Failure> {
        if !arguments.is_empty() {
            let report = self.pip.perform(
                PipLine::try_parse_from(["pip", "install"].map(String::from).iter().chain(arguments))?,
                self.context,
            )?;
            let news = report.lines().filter(|line| !self.is_quiet && !line.starts_with("Requirement already"));
            news.for_each(|line| self.context.write_stderr(format!("{}\n", inert(line)).as_bytes()));
        }
        Ok(())
    }

    fn start(&self, argv: Vec<String>) -> Result<u8, Failure> {
        let launch = self.context.child(argv.iter().map(|word| word.clone().into()).collect());
        self.context.run(launch).or_else(|error| {
            self.context.cancel().check()?;
            self.context.warn(format_args!("failed to spawn `{}`: {error}", inert(&argv[0])));
            Ok(2)
        })
    }

    fn project_folder(&self) -> Option<String> {
        let (fs, cwd) = (self.context.fs(), self.context.fs().cwd());
        let mut folders =
            std::iter::successors(Some(&cwd[..]), |folder| Some(path::dirname(folder)).filter(|it| *it != b"/"));
        folders
            .find(|folder| fs.metadata(path::join(folder, b"pyproject.toml")).is_ok())
            .map(|folder| folder.to_str_lossy().into_owned())
    }

    fn sync(&self, folder: &str, needs: &Needs) -> Result<(), Failure> {
        let fs = self.context.fs();
        let (pyproject, mut arguments) = (Pyproject::read(&format!("{folder}/pyproject.toml"), fs)?, Vec::new());
        if pyproject.get("project").is_some() {
            let project = Project::read(folder, self.context)?;
            let extras = if needs.all_extras { project.extras() } else { needs.extra.clone() };
            // An application has dependencies, but is no package itself.
            let is_package = pyproject
                .get("tool.uv.package")
                .and_then(|it| it.as_bool())
                .unwrap_or(pyproject.get("build-system").is_some());
            arguments = if is_package {
                vec![format!("--editable={folder}[{}]", extras.join(","))]
            } else {
                project.requirements(&extras)
            };
        }
        let mut groups = pyproject
            .get("tool.uv.default-groups")
            .map_or(vec!["dev".into()], |_| pyproject.list("tool.uv.default-groups"));
        if needs.all_groups || groups == ["all"] {
            groups = pyproject.groups();
        }
        groups.retain(|group| pyproject.groups().contains(group) && !(needs.no_dev && group == "dev"));
        for group in groups.iter().chain(&needs.group) {
            arguments.extend(pyproject.group(group)?);
        }
        arguments.extend(pyproject.list("tool.uv.dev-dependencies").into_iter().filter(|_| !needs.no_dev));
        let lock = format!("{folder}/uv.lock");
        if arguments.is_empty() || fs.metadata(&lock).is_err() {
            return self.install(&arguments);
        }
        match self.install(&[&arguments[..], &pins(&Pyproject::read(&lock, fs)?)].concat()) {
            Err(failure) if !needs.locked && self.install(&arguments).is_ok() => {
                self.context.warn(format_args!(
                    "warning: other versions than those of uv.lock are used: {}",
                    inert(&failure.to_string())
                ));
                Ok(())
            }
            locked => locked,
        }
    }

    fn run(&self, mut run: Run) -> Result<u8, Failure> {
        let (fs, is_script) = (self.context.fs(), run.script || run.command[0].ends_with(".py"));
        let inline =
            read_text(fs, &run.command[0]).ok().filter(|_| is_script).and_then(|source| script_metadata(&source));
        // The user's own environment has what the project needs, and Python imports from there.
        let lacks_environment = |folder: &String| fs.metadata(format!("{folder}/.venv/lib")).is_err();
        self.check_python(&run.needs.python);
        match (inline, self.project_folder().filter(|folder| !run.no_sync && lacks_environment(folder))) {
            (Some(table), _) => run.with.extend(Pyproject::parse(&table)?.list("dependencies")),
            (None, Some(folder)) => self.sync(&folder, &run.needs)?,
            (None, None) => {}
        }
        self.install(&run.with)?;
        let python: &[&str] = if run.module {
            &["python3", "-m"]
        } else if is_script {
            &["python3"]
        } else {
            &[]
        };
        self.start(python.iter().map(|word| word.to_string()).chain(run.command).collect())
    }

    fn run_tool(&self, Tool { from, mut with, python, mut command }: Tool) -> Result<u8, Failure> {
        self.check_python(&python);
        with.push(from.unwrap_or(command[0].trim_end_matches("@latest").replace('@', "==")));
        self.install(&with)?;
        command[0] = command[0].split(['@', '[', '=', '<', '>']).next().unwrap_or_default().into();
        self.start(command)
    }

    fn perform(&self, action: Action) -> Result<u8, Failure> {
        let venv = |folder: String| self.start(vec!["python3".into(), "-Im".into(), "venv".into(), folder]);
        match action {
            Action::Run(run) => self.run(run),
            Action::Tool(ToolAction::Run(tool)) => self.run_tool(tool),
            Action::Sync(needs) => {
                self.check_python(&needs.python);
                let folder = self.project_folder().ok_or("no pyproject.toml was found in this folder or above it")?;
                self.sync(&folder, &needs).and_then(|()| venv(format!("{folder}/.venv")))
            }
            Action::Venv { folder, python } => {
                self.check_python(&python);
                venv(folder)
            }
            Action::Pip { mut arguments } => {
                if let Some(at) = arguments.iter().position(|it| it == "--python" || it == "-p") {
                    self.check_python(&Python { python: arguments.drain(at..arguments.len().min(at + 2)).nth(1) });
                }
                arguments.retain(|argument| argument != "--system");
                arguments.extend(self.is_quiet.then(|| "--quiet".into()));
                self.pip.print(PipLine::try_parse_from(["pip".into()].into_iter().chain(arguments))?, self.context)
            }
            Action::Other(words) => Err(format!(
                "uv {} is not available here; edit pyproject.toml, and use uv sync, uv run or pip",
                words[0]
            )
            .into()),
        }
    }
}

impl Command for Uv {
    fn run(&self, context: &Context) -> io::Result<u8> {
        let start: &[&str] = if context.name() == "uvx" { &["uv", "tool", "run"] } else { &["uv"] };
        let line = Line::try_parse_from(start.iter().map(|word| word.to_string()).chain(arguments(context)));
        let perform = |line: Line| Session { pip: &self.0, context, is_quiet: line.quiet }.perform(line.action);
        finish(context, line.map_err(Failure::from).and_then(perform))
    }
}
