//! What only the server is configured with. The variables are those that mcp-repl's users have set.

use std::env;
use std::path::PathBuf;

use clap::ValueEnum;

use crate::cli::{Cli, Command, Oversized, Serve, Toolset};
use crate::mcp::BundleQuota;
use crate::sandbox::{Mode, Sandbox};

const SMALLEST_PAGE: usize = 64;
/// Each variable that cannot apply here, with the reason.
const WITHOUT_EFFECT: [(&str, &str); 6] = [
    ("MCP_REPL_PYTHON_EXECUTABLE", "Python is built in"),
    ("MCP_REPL_KEEP_SESSION_TMPDIR", "/tmp is in memory"),
    ("MCP_REPL_USE_LINUX_BWRAP", "there is no worker process"),
    ("MCP_REPL_LINUX_BWRAP_NO_PROC", "/proc is never mounted"),
    ("MCP_REPL_MANAGED_NETWORK", "guest code never has a network"),
    ("MCP_REPL_SANDBOX_LOG_DENIALS", "each refusal is explained to the code that meets it"),
];

#[derive(Default)]
pub struct Serving {
    pub sandbox: Sandbox,
    pub toolsets: Vec<Toolset>,
    pub repl: ReplConfig,
    pub debug_folder: Option<DebugFolder>,
    /// Set in a process that serves one client of the network server, which must learn nothing of the host.
    pub client_folder: Option<PathBuf>,
    /// This is the network server, or one of its processes.
    pub is_remote: bool,
}

#[derive(Default)]
pub struct ReplConfig {
    /// Where to keep bundles. Without it there is a pager.
    pub bundles_under: Option<PathBuf>,
    pub bundle_quota: BundleQuota,
    pub page_chars: usize,
}

pub enum DebugFolder {
    Under(PathBuf),
    Exactly(PathBuf),
}

impl Serving {
    pub fn resolve(cli: &Cli) -> Result<Self, String> {
        let (Command::Serve(flags), Some((_, matches))) = (&cli.command, cli.matches.subcommand()) else {
            return Ok(Self::default());
        };
        if flags.worker_spec.is_some() {
            return Err("--worker-spec cannot apply: Heimdall starts no worker process, and runs its own Python".into());
        }
        for (name, reason) in WITHOUT_EFFECT.iter().filter(|(name, _)| variable(name).is_some()) {
            tracing::warn!("{name} has no effect: {reason}");
        }
        let (mut sandbox, only_repl) = (flags.sandbox.resolve(matches)?, names_interpreter(flags)?);
        if only_repl && !cli.in_memory {
            sandbox.mode.get_or_insert(Mode::WorkspaceWrite);
        }
        let toolsets = match flags.toolset.as_slice() {
            [] if only_repl => &[Toolset::Repl],
            [] => Toolset::value_variants(),
            chosen => chosen,
        };
        let under =
            flags.debug_dir.clone().or(variable("MCP_REPL_DEBUG_DIR").map(PathBuf::from)).map(DebugFolder::Under);
        let debug_folder = variable("MCP_REPL_DEBUG_SESSION_DIR").map(|it| DebugFolder::Exactly(it.into())).or(under);
        let (client_folder, is_remote) =
            (flags.client_folder.clone(), matches.try_contains_id("http").unwrap_or(false));
        Ok(Self { sandbox, toolsets: toolsets.into(), repl: repl(flags)?, debug_folder, client_folder, is_remote })
    }
}

fn names_interpreter(flags: &Serve) -> Result<bool, String> {
    let name = flags.interpreter.clone().or(variable("MCP_REPL_INTERPRETER"));
    name.map_or(Ok(false), |name| check_interpreter(&name).map(|()| true))
}

pub fn check_interpreter(name: &str) -> Result<(), String> {
    match name.to_lowercase().as_str() {
        "python" => Ok(()),
        "r" => Err("Heimdall has no R: use --interpreter python, and keep mcp-repl for R".into()),
        other => Err(format!("unknown interpreter {other:?}: the only one is python")),
    }
}

fn repl(flags: &Serve) -> Result<ReplConfig, String> {
    let quota = |suffix, default| {
        let name = format!("MCP_REPL_OUTPUT_BUNDLE_MAX_{suffix}");
        let number = |text: String| {
            text.parse().ok().filter(|&it| it > 0).ok_or(format!("{name} must be a positive number, not {text:?}"))
        };
        variable(&name).map_or(Ok(default), number)
    };
    let page =
        ["CHARS", "BYTES"].iter().find_map(|unit| variable(&format!("MCP_REPL_PAGER_PAGE_{unit}"))?.parse().ok());
    Ok(ReplConfig {
        bundles_under: (flags.oversized_output == Oversized::Files).then(env::temp_dir),
        bundle_quota: BundleQuota {
            count: quota("COUNT", 20)?,
            bytes: quota("BYTES", 1 << 30)?,
            total_bytes: quota("TOTAL_BYTES", 2 << 30)?,
        },
        page_chars: page.unwrap_or(3500).max(SMALLEST_PAGE),
    })
}

fn variable(name: &str) -> Option<String> {
    Some(env::var_os(name)?.to_string_lossy().trim().to_owned()).filter(|value| !value.is_empty())
}
