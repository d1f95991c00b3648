//! Many targets, with a line of JSON for each.

use std::io::{self, Write};
use std::ops::ControlFlow;

use heimdall_analysis::{Verdict, text};
use serde::Serialize;
use serde_json::json;

use crate::error::{Error, ErrorKind, Result};
use crate::parallel;
use crate::scanner::Scanner;

#[derive(Default, Serialize)]
pub struct Summary {
    targets: usize,
    pass: usize,
    warn: usize,
    pub fail: usize,
    pub errors: usize,
}

/// One target a line, but for blank lines and comments.
pub fn targets<'a>(name: &str, list: &'a str) -> Result<impl Iterator<Item = &'a str> + Send> {
    let lines = list.split(['\n', '\r']).map(|line| line.split(" #").next().unwrap_or(line).trim());
    let mut targets = lines.filter(|line| !line.is_empty() && !line.starts_with('#')).peekable();
    targets.peek().ok_or_else(|| Error::new(ErrorKind::NothingToScan, name, "lists no targets"))?;
    Ok(targets)
}

/// Writes each report as its scan ends, and the summary last.
pub fn scan<'a>(
    scanner: &Scanner,
    targets: impl Iterator<Item = &'a str> + Send,
    out: &mut dyn Write,
) -> io::Result<Summary> {
    let (mut summary, mut written) = (Summary::default(), Ok(()));
    let scan = |target| match scanner.scan_any(target) {
        Ok(scan) => (Some(scan.verdict()), json!(scan).to_string()),
        Err(error) => (None, json!({"target": text::target(target), "error": error.to_string()}).to_string()),
    };
    parallel::stream(targets, &scan, &mut |(verdict, line)| {
        summary.targets += 1;
        *match verdict {
            Some(Verdict::Pass) => &mut summary.pass,
            Some(Verdict::Warn) => &mut summary.warn,
            Some(Verdict::Fail) => &mut summary.fail,
            None => &mut summary.errors,
        } += 1;
        written = scanner.cancel.check().and_then(|()| writeln!(out, "{line}")).and_then(|()| out.flush());
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    written?;
    writeln!(out, "{}", json!({ "summary": summary }))?;
    Ok(summary)
}
