//! The command line of `heimdall scan`, for every front end that takes one.

mod list;
#[cfg(feature = "probe")]
mod validate;

use std::io::{self, Write};

#[cfg(feature = "probe")]
pub use self::validate::ValidateArguments;
use crate::error::read_error;
use crate::error::{Error, ErrorKind};
use crate::scanner::Scanner;
use crate::target::Files;
use heimdall_analysis::{Baseline, Format, Policy, Scan, Verdict, code};

/// The exit code for an [`Error`]. Clap uses the same for a wrong option.
pub const EXIT_ERROR: u8 = 2;

/// The target and the options. Flatten it into a clap command.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Arguments {
    /// A folder, a source file, an archive, a tools dump, a client's config, NAME[@VERSION] on npm,
    /// pypi:NAME[==VERSION], or a git address
    #[arg(required_unless_present_any = ["list", "installed"], conflicts_with_all = ["list", "installed"])]
    target: Option<String>,
    /// Scan each target in this file, one a line, and write JSON lines
    #[arg(long, value_name = "FILE", conflicts_with_all = ["installed", "tools", "baseline", "sarif", "html"])]
    list: Option<String>,
    /// Scan the MCP servers and the skills of every client on this machine
    #[arg(long, conflicts_with = "tools")]
    installed: bool,
    /// Report the advisories in OSV's downloadable all.zip, or in a folder of such files
    #[arg(long, value_name = "PATH")]
    advisories: Option<String>,
    /// A saved tools/list reply, to use in place of what the source shows
    #[arg(long, value_name = "FILE")]
    tools: Option<String>,
    /// default, strict, or the path of a policy file
    #[arg(long, default_value = "default")]
    policy: String,
    /// An earlier --json report to compare with
    #[arg(long, value_name = "FILE")]
    baseline: Option<String>,
    /// Write the report as JSON
    #[arg(long)]
    json: bool,
    /// Write the report as SARIF 2.1.0
    #[arg(long)]
    sarif: bool,
    /// Write the report as one HTML page
    #[arg(long, conflicts_with_all = ["json", "sarif"])]
    html: bool,
    /// Also write the report as SARIF to this file
    #[arg(long, value_name = "FILE", conflicts_with = "list")]
    sarif_file: Option<String>,
    /// Exit with 0 even if the verdict is fail
    #[arg(long)]
    no_fail: bool,
    /// For bench/scan.py, on the host alone
    #[arg(long, hide = true, value_parser = ["reading", "parsing"], requires = "target")]
    stop_after: Option<String>,
}

impl Arguments {
    /// Scans, writes the report to `out` and gives the exit code. Every path is read as `scanner` sees it.
    pub fn run(&self, scanner: Scanner, colour: bool, out: &mut dyn Write) -> Result<u8, Error> {
        let scanner = self.configure(scanner)?;
        let exit_code = |has_failed: bool| u8::from(has_failed && !self.no_fail);
        let unwritten = |error: io::Error| read_error("cannot write the report", error);
        if let (Some(stage), Some(target), Files::Host) = (&self.stop_after, &self.target, &scanner.files) {
            let (_, tree) = scanner.compute(|| scanner.files.open(target, &scanner.cancel))?;
            tree.texts().filter(|_| stage == "parsing").for_each(|(file, text)| code::parse_only(&file.path, text));
            return Ok(0);
        }
        if let Some(path) = &self.list {
            let text = scanner.files.read(path)?;
            let summary = list::scan(&scanner, list::targets(path, &text)?, out).map_err(unwritten)?;
            return Ok(if summary.errors > 0 { EXIT_ERROR } else { exit_code(summary.fail > 0) });
        }
        let scan = match &self.target {
            Some(target) => scanner.scan_any(target)?,
            None => Scan::Config(scanner.scan_installed()?.into()),
        };
        let format = match self {
            Self { sarif: true, .. } => Format::Sarif,
            Self { json: true, .. } => Format::Json,
            Self { html: true, .. } => Format::Html,
            _ => Format::Terminal { colour },
        };
        // A reader that has seen enough, as `head` has, does not change the verdict.
        match out.write_all(scan.render(format).as_bytes()).and_then(|()| out.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => return Err(unwritten(error)),
            _ => {}
        }
        if let Some(Err(error)) =
            self.sarif_file.as_ref().map(|path| scanner.files.write(path, &scan.render(Format::Sarif)))
        {
            scanner.notify(crate::scanner::Notice::Warning(&format!("the SARIF file was not written: {error}")));
        }
        Ok(exit_code(scan.verdict() == Verdict::Fail))
    }

    /// Whether it scans one target after another.
    #[doc(hidden)]
    pub fn has_many_targets(&self) -> bool {
        self.target.is_none()
    }

    fn configure(&self, mut scanner: Scanner) -> Result<Scanner, Error> {
        let files = scanner.files.clone();
        scanner = scanner.policy(match (Policy::preset(&self.policy), &self.policy) {
            (Some(policy), _) => policy,
            (None, path) => {
                let json = files.read(path).map_err(|error| match error.kind() {
                    ErrorKind::NotFound => Error::invalid(path, "no such policy; use default, strict or a file's path"),
                    _ => error,
                })?;
                Policy::from_json(path, &json)?
            }
        });
        if let Some(path) = &self.tools {
            scanner = scanner.tools(path, &files.read(path)?)?;
        }
        if let Some(path) = &self.baseline {
            scanner = scanner.baseline(Baseline::from_json(path, &files.read(path)?)?);
        }
        self.advisories.iter().try_fold(scanner, |scanner, path| scanner.advisories(path))
    }
}
