//! Comparing what the scan says that a server can do with what it does when its tools are called.

use std::fmt::Write;
use std::time::Duration;

use heimdall_analysis::report::TargetKind;
use heimdall_analysis::rules::CAPABILITIES;
use heimdall_analysis::text;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{EXIT_ERROR, list};
use crate::error::{Error, Result};
use crate::probe::{Session, Start};
use crate::scanner::{Notice, Scanner};
use crate::target::Source;

const TIME_FOR_A_CALL: Duration = Duration::from_secs(4);
const STATUSES: [&str; 4] = ["clean", "missed", "not-exercised", "confirmed"];

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Validation {
    target: String,
    kind: Option<TargetKind>,
    tools_called: usize,
    static_caps: Vec<&'static str>,
    observed_caps: Vec<&'static str>,
    comparison: Vec<Comparison>,
    confirmed: Vec<&'static str>,
    missed: Vec<&'static str>,
    not_exercised: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

#[derive(Serialize)]
struct Comparison {
    cap: &'static str,
    r#static: bool,
    observed: bool,
    status: &'static str,
}

/// The target and the options of `heimdall validate`. Flatten it into a clap command.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ValidateArguments {
    /// A Node or Python server: a folder, a file, NAME[@VERSION] on npm, or pypi:NAME[==VERSION]
    #[arg(required_unless_present = "list", conflicts_with = "list")]
    target: Option<String>,
    /// Validate each target in this file, one a line, and give the recall over all
    #[arg(long, value_name = "FILE")]
    list: Option<String>,
    /// How many of a server's tools to call
    #[arg(long, value_name = "COUNT", default_value = "25")]
    max_tools: usize,
    /// How long a server may run
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,
    /// Write the report as JSON
    #[arg(long)]
    json: bool,
}

impl ValidateArguments {
    /// **Runs each server** and calls its tools. Gives the report and the exit code.
    pub fn run(&self, scanner: &Scanner) -> std::result::Result<(String, u8), Error> {
        let Some(path) = &self.list else {
            let one = self.validate(self.target.as_deref().unwrap_or_default(), scanner);
            if let Some(error) = &one.error {
                scanner.notify(Notice::Warning(error));
            }
            let report = if self.json { format!("{:#}\n", json!(one)) } else { one.describe() };
            return Ok((report, if one.error.is_some() { EXIT_ERROR } else { 0 }));
        };
        let text = scanner.files.read(path)?;
        let targets = list::targets(path, &text)?.take_while(|_| !scanner.cancel.is_cancelled());
        let all: Vec<_> = targets.map(|target| self.validate(target, scanner)).collect();
        Error::if_cancelled(path, &scanner.cancel)?;
        let count = |cap: Option<&str>, status: &str| {
            all.iter()
                .flat_map(|one| &one.comparison)
                .filter(|it| it.status == status && cap.is_none_or(|cap| cap == it.cap))
                .count()
        };
        let (confirmed, missed) = (count(None, "confirmed"), count(None, "missed"));
        let recall = if missed == 0 { 1.0 } else { confirmed as f64 / (confirmed + missed) as f64 };
        if !self.json {
            let each: String = all.iter().map(|one| one.describe() + "\n").collect();
            return Ok((format!("{each}Recall {:.0}%: {confirmed} confirmed, {missed} missed\n", recall * 100.0), 0));
        }
        let of_cap = |cap: &str| {
            let [confirmed, missed, idle] =
                ["confirmed", "missed", "not-exercised"].map(|status| count(Some(cap), status));
            (cap.to_owned(), json!({"confirmed": confirmed, "missed": missed, "notExercised": idle}))
        };
        let per_cap: Map<_, _> = CAPABILITIES.iter().map(|(cap, ..)| of_cap(cap)).collect();
        let report = json!({"servers": all, "perCap": per_cap, "recall": recall, "totalConfirmed": confirmed, "totalMissed": missed});
        Ok((format!("{report:#}\n"), 0))
    }

    fn validate(&self, target: &str, scanner: &Scanner) -> Validation {
        let mut validation = Validation { target: text::path(target), ..Validation::default() };
        validation.error = self.observe(target, scanner, &mut validation).err().map(|error| error.to_string());
        validation
    }

    fn observe(&self, target: &str, scanner: &Scanner, validation: &mut Validation) -> Result<()> {
        let source = Source::of(target, &scanner.files)?;
        let analysis = scanner.analyse(&source)?;
        (validation.kind, validation.static_caps) =
            (Some(analysis.kind), analysis.capabilities.iter().copied().collect());
        scanner.notify(Notice::Progress(&format!("Running {}", validation.target)));
        let start = Start::of(&source, &analysis, scanner)?;
        let mut session = Session::open(target, &start, true, Duration::from_secs(self.timeout), scanner)?;
        for tool in session.list("tools")?.iter().take(self.max_tools) {
            if session.has_time() {
                validation.tools_called += 1;
                let call = json!({"name": tool["name"], "arguments": example(&tool["inputSchema"], true)});
                // A tool that fails or hangs has still shown what it does.
                _ = session.request("tools/call", call, TIME_FOR_A_CALL);
            }
        }
        Error::if_cancelled(target, &scanner.cancel)?;
        let record = session.process.recorded();
        if !record.lines().any(|line| line == "started") {
            return Err(Error::new(
                crate::error::ErrorKind::Probe,
                target,
                "could not be watched: it is not a Node or a Python program",
            ));
        }
        for (cap, ..) in CAPABILITIES {
            let (flagged, observed) = (analysis.capabilities.contains(cap), record.lines().any(|line| line == cap));
            let status = usize::from(flagged) * 2 + usize::from(observed);
            if observed {
                validation.observed_caps.push(cap);
            }
            let lists = [
                None,
                Some(&mut validation.missed),
                Some(&mut validation.not_exercised),
                Some(&mut validation.confirmed),
            ];
            if let Some(list) = lists.into_iter().nth(status).flatten() {
                list.push(cap);
            }
            validation.comparison.push(Comparison { cap, r#static: flagged, observed, status: STATUSES[status] });
        }
        validation.observed_caps.sort_unstable();
        Ok(())
    }
}

impl Validation {
    fn describe(&self) -> String {
        let mut text = match &self.error {
            Some(error) => format!("{}: not validated: {error}\n", self.target),
            None => format!("{}: tools called: {}\n", self.target, self.tools_called),
        };
        self.comparison.iter().for_each(|it| _ = writeln!(text, "  {:15}{}", it.cap, it.status));
        text
    }
}

/// A value that fits `schema`. The JSON parser has bounded its depth.
fn example(schema: &Value, is_top: bool) -> Value {
    let given = [&schema["default"], &schema["enum"][0], &schema["const"], &schema["example"], &schema["examples"][0]];
    if let Some(value) = given.into_iter().find(|value| !value.is_null()).filter(|_| !is_top) {
        return value.clone();
    }
    if let Some(choice) = ["anyOf", "oneOf", "allOf"].iter().find_map(|&key| schema[key].get(0)).filter(|_| !is_top) {
        return example(choice, false);
    }
    match schema["type"].as_str().or(schema["type"][0].as_str()).filter(|_| !is_top) {
        Some("number" | "integer") => schema.get("minimum").cloned().unwrap_or(1.into()),
        Some("boolean") => true.into(),
        Some("array") => json!([example(&schema["items"], false)]),
        // The top-level domain `invalid` never resolves.
        Some("string") if matches!(schema["format"].as_str(), Some("uri" | "url")) => "https://example.invalid/".into(),
        kind if is_top || kind == Some("object") => {
            let required = schema["required"].as_array().filter(|names| !names.is_empty());
            let properties = schema["properties"].as_object().into_iter().flatten();
            let wanted = properties.filter(|(name, _)| required.is_none_or(|names| names.iter().any(|it| it == *name)));
            wanted.map(|(name, property)| (name.clone(), example(property, false))).collect::<Map<_, _>>().into()
        }
        _ => "test".into(),
    }
}
