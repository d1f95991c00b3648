//! The command line of `heimdall scan`, for every front end that takes one.

use crate::{Baseline, Error, ErrorKind, Format, Policy, Scanner, Verdict};

/// The exit code for an [`Error`]. Clap uses the same for a wrong option.
pub const EXIT_ERROR: u8 = 2;

/// The target and the options. Flatten it into a clap command.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Arguments {
    /// A folder, a source file, a .tgz, .tar.gz, .whl or .zip, a tools dump (.json), or a folder of skills
    target: String,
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
    /// Exit with 0 even if the verdict is fail
    #[arg(long)]
    no_fail: bool,
}

/// What a front end writes to standard output, and exits with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The report.
    pub output: String,
    /// 1 if the target failed, otherwise 0.
    pub exit_code: u8,
}

impl Arguments {
    /// Scans the target. Every path is read as `scanner` sees it.
    pub fn run(&self, mut scanner: Scanner, colour: bool) -> Result<Outcome, Error> {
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
        let format = match self {
            Self { sarif: true, .. } => Format::Sarif,
            Self { json: true, .. } => Format::Json,
            Self { html: true, .. } => Format::Html,
            _ => Format::Terminal { colour },
        };
        let report = scanner.scan(&self.target)?;
        let exit_code = u8::from(report.verdict == Verdict::Fail && !self.no_fail);
        Ok(Outcome { output: report.render(format), exit_code })
    }
}
