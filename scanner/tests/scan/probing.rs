//! `--handshake` and `validate`, on the two small servers in `tests/servers`. They take `node` and `python3`.

use std::fs;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use clap::Parser;
use heimdall_scanner::cli::ValidateArguments;
use heimdall_scanner::{Notice, Probe, Scanner};
use serde_json::{Value, json};

const SERVERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/servers");
const PATIENT: Duration = Duration::from_secs(60);

#[derive(Parser)]
struct Command {
    #[command(flatten)]
    arguments: ValidateArguments,
}

fn validate(words: &[&str]) -> (Value, u8) {
    let command = Command::parse_from([&["validate", "--json"], words].concat());
    let (report, exit_code) = command.arguments.run(&Scanner::on_host()).unwrap();
    (serde_json::from_str(&report).unwrap(), exit_code)
}

#[test]
fn a_handshake_reads_every_page() {
    let report =
        Scanner::on_host().handshake(Probe::new().time(PATIENT)).scan(&format!("{SERVERS}/server.js")).unwrap();
    assert_eq!(report.surface.iter().map(|tool| &*tool.name).collect::<Vec<_>>(), ["greet", "read", "run", "sum"]);
}

#[test]
fn a_package_is_started_at_the_version_that_was_scanned() {
    let mock = crate::mock::Mock::start();
    let code = format!("#!/usr/bin/env node\n{}", include_str!("../servers/server.js"));
    mock.npm("old", json!({"name": "ours", "version": "1.0.0", "bin": "index.js"}), &code);
    mock.npm("latest", json!({"name": "ours", "version": "2.0.0", "bin": "index.js"}), "");
    let scanner = mock.scanner(&[]);
    assert_eq!(scanner.clone().handshake(Probe::new().time(PATIENT)).scan("ours@old").unwrap().tool_count, 4);
    let command = Command::parse_from(["validate", "ours@1", "--json", "--max-tools=1", "--timeout=60"]);
    let report: Value = serde_json::from_str(&command.arguments.run(&scanner).unwrap().0).unwrap();
    assert_eq!(report["observedCaps"], json!(["fs-read"]), "what npx does is not the server's: {report}");
}

#[test]
fn a_server_gets_no_secrets_and_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let (config, private) = (folder.path().join("c.json"), folder.path().join("private"));
    fs::write(&private, "readable").unwrap();
    let variables = json!({"API_KEY": "s3cr3tvalue", "MODE": "quiet"});
    let entry = json!({"command": "python3", "args": [format!("{SERVERS}/server.py"), private], "env": variables});
    fs::write(&config, json!({"mcpServers": {"a": entry}}).to_string()).unwrap();
    let report =
        Scanner::on_host().handshake(Probe::new().time(PATIENT)).scan_config(config.to_str().unwrap()).unwrap();
    let seen: Vec<Value> = serde_json::from_str(&report.servers[0].report.items[0].description).unwrap();
    assert_eq!(seen[2..5], [json!("placeholder"), json!("quiet"), json!([])]);
    assert!(!fs::exists(seen[1].as_str().unwrap()).unwrap(), "the scratch home is left");
    #[cfg(target_os = "linux")]
    {
        use landlock::{AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr};
        let landlock =
            Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(AccessFs::ReadFile);
        assert_eq!(seen[5], if landlock.is_ok() { "unreadable" } else { "readable" });
        let is_alive = || fs::read_to_string(format!("/proc/{}/stat", seen[0])).is_ok_and(|it| !it.contains(") Z"));
        assert!(
            (0..500).any(|_| !is_alive() || {
                std::thread::sleep(Duration::from_millis(10));
                false
            }),
            "its child lives on"
        );
    }
}

#[test]
fn a_failed_handshake_leaves_the_source_s_surface() {
    let folder = tempfile::tempdir().unwrap();
    let (config, crashing) = (folder.path().join("c.json"), folder.path().join("a.js"));
    fs::write(&crashing, r#"server.tool("add", "Adds.", {}, () => {});"#).unwrap();
    let entry = json!({"command": "python3", "args": [format!("{SERVERS}/server.py"), "hang"]});
    fs::write(&config, json!({"mcpServers": {"a": entry}}).to_string()).unwrap();
    let warnings = Arc::new(Mutex::new(String::new()));
    let heard = warnings.clone();
    let scanner = Scanner::on_host().on_notice(move |notice| {
        if let Notice::Warning(warning) = notice {
            heard.lock().unwrap().push_str(warning);
        }
    });
    assert_eq!(
        scanner.clone().handshake(Probe::new().time(PATIENT)).scan(crashing.to_str().unwrap()).unwrap().tool_count,
        1
    );
    scanner.handshake(Probe::new().time(Duration::from_millis(300))).scan_config(config.to_str().unwrap()).unwrap();
    let warnings = warnings.lock().unwrap();
    assert!(warnings.contains("ReferenceError") && warnings.contains("did not answer initialize"), "{warnings}");
}

#[test]
fn validation_compares_the_scan_with_what_is_done() {
    let (node, python) = (format!("{SERVERS}/server.js"), format!("{SERVERS}/server.py"));
    let (report, exit_code) = validate(&[&node]);
    assert_eq!(
        (&report["toolsCalled"], &report["confirmed"]),
        (&json!(4), &json!(["fs-read", "dynamic-eval", "env-access"])),
        "{report}"
    );
    assert_eq!((&report["missed"], &report["notExercised"], exit_code), (&json!(["exec"]), &json!(["fs-write"]), 0));
    assert_eq!(validate(&[&node, "--max-tools=1"]).0["observedCaps"], json!(["fs-read"]));
    assert_eq!(validate(&[&python]).0["observedCaps"], json!(["fs-write"]));

    let list = tempfile::NamedTempFile::new().unwrap();
    fs::write(&list, format!("# ours\n{node}\n\n{python}\n./gone\n")).unwrap();
    let (all, exit_code) = validate(&["--list", list.path().to_str().unwrap()]);
    assert_eq!((&all["recall"], &all["perCap"]["exec"]["missed"], exit_code), (&json!(0.8), &json!(1), 0));
    assert!(all["servers"][2]["error"].is_string() && validate(&["./gone"]).1 == 2);
}
