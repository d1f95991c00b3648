//! The cases in `corpus/scanner`.
//!
//! In a `.cases` file, `=== NAME` starts a case and `--- PATH` one of its files. Between the two stand `args` (those
//! of `heimdall scan`; `.` if absent) and what is expected: `verdict`, `score`, `reasons`, `capabilities`, `tools`,
//! `finds` and `lacks` (ids), `locations`, or a part of an `error`. For a config there are also each server's `targets`
//! and `verdicts`, and texts that the report `shows` or `hides`. The home is `home`, and programs are in `bin`.

use std::fs;

use clap::Parser;
use heimdall_scanner::Scanner;
use heimdall_scanner::cli::Arguments;
use serde_json::Value;

use crate::workspace;

const CORPUS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../corpus/scanner");

#[derive(Parser)]
struct Command {
    #[command(flatten)]
    arguments: Arguments,
}

fn check(case: &str) -> Result<(), String> {
    let mut parts = case.split("\n--- ");
    let head = parts.next().unwrap().lines().skip(1).filter(|line| !line.is_empty());
    let head: Vec<_> = head.map(|line| line.split_once(':').map(|(key, value)| (key, value.trim())).unwrap()).collect();
    let files: Vec<_> = parts.map(|file| file.split_once('\n').unwrap_or((file, ""))).collect();
    let field = |name| head.iter().find(|(key, _)| *key == name).map(|(_, value)| *value);
    let arguments = ["scan", "--json"].into_iter().chain(field("args").unwrap_or(".").split(' '));
    let (scanner, mut output) = (Scanner::new(workspace(&files)).variable("HOME", "/w/home"), Vec::new());
    let outcome = Command::parse_from(arguments).arguments.run(scanner.variable("PATH", "/w/bin"), false, &mut output);
    let exit_code = match (outcome, field("error")) {
        (Err(error), Some(part)) if error.to_string().contains(part) => return Ok(()),
        (outcome, _) => outcome.map_err(|error| error.to_string())?,
    };
    let mut report: Value = serde_json::from_slice(&output).unwrap();
    let servers = report["servers"].as_array().cloned().unwrap_or_default();
    let of_servers = servers.iter().flat_map(|server| server["findings"].as_array().unwrap().clone());
    report["findings"].as_array_mut().unwrap().extend(of_servers);
    assert_eq!(exit_code == 1, report["verdict"] == "fail");
    let list = |key: &str, pointer: &str| -> Vec<&str> {
        report[key].as_array().into_iter().flatten().filter_map(|entry| entry.pointer(pointer)?.as_str()).collect()
    };
    let ids = list("findings", "/id");
    for &(key, expected) in &head {
        let holds = match key {
            "args" => true,
            "verdict" => report["verdict"] == expected,
            "score" => report["score"] == expected.parse::<u32>().unwrap(),
            "reasons" => list(key, "").join(", ") == expected,
            "capabilities" => list(key, "").join(" ") == expected,
            "tools" => list("surface", "/name").join(" ") == expected,
            "targets" => list("servers", "/target").join(" ") == expected,
            "verdicts" => list("servers", "/verdict").join(" ") == expected,
            "shows" => expected.split(", ").all(|text| report.to_string().contains(text)),
            "hides" => !expected.split(", ").any(|text| report.to_string().contains(text)),
            "finds" => expected.split(' ').all(|id| ids.contains(&id)),
            "lacks" => !expected.split(' ').any(|id| ids.contains(&id)),
            "locations" => expected.split(' ').all(|place| list("findings", "/location").contains(&place)),
            _ => false,
        };
        if !holds {
            return Err(format!(
                "expected {key}: {expected}; got {} {} {ids:?} {:?}",
                report["verdict"],
                report["reasons"],
                ["/target", "/verdict", "/error"].map(|it| list("servers", it))
            ));
        }
    }
    Ok(())
}

#[test]
fn cases() {
    let (mut count, mut wrong) = (0, Vec::new());
    for path in fs::read_dir(CORPUS).unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_some_and(|ending| ending == "cases") {
            for case in fs::read_to_string(&path).unwrap().split("\n=== ").skip(1) {
                count += 1;
                wrong.extend(check(case).err().map(|error| format!("{}: {error}", case.lines().next().unwrap())));
            }
        }
    }
    assert!(count > 0 && wrong.is_empty(), "{} of {count} are wrong:\n{}", wrong.len(), wrong.join("\n"));
}
