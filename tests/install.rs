//! `heimdall install` and `uninstall`, on a home folder of their own.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::client::{Client, heimdall};

const PROGRAM: &str = env!("CARGO_BIN_EXE_heimdall");
const VS_CODE: &str = ".config/Code/User/mcp.json";

struct Home(TempDir);

impl Home {
    fn with(files: &[(&str, &str)]) -> Self {
        let home = TempDir::new().unwrap();
        for (path, text) in files {
            fs::create_dir_all(home.path().join(path).parent().unwrap()).unwrap();
            fs::write(home.path().join(path), text).unwrap();
        }
        Self(home)
    }

    fn run(&self, line: &str) -> (i32, String) {
        let output = heimdall().args(line.split(' ')).env("HOME", self.0.path()).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    fn text(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join(path)).unwrap()
    }

    fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.text(path)).unwrap()
    }
}

#[test]
fn the_default_entry_serves_every_tool_and_approves_those_that_stay_inside() {
    let home = Home::with(&[(".cursor/argv.json", "")]);
    assert!(home.run("install --dry-run").1.contains("Would change"));
    assert!(!home.0.path().join(".claude.json").exists());
    assert_eq!(home.run("install").0, 0);
    let entry = json!({"mcpServers": {"heimdall": {"command": PROGRAM, "args": ["serve"]}}});
    assert_eq!((home.json(".claude.json"), home.json(".cursor/mcp.json")), (entry.clone(), entry));
    assert!(!home.0.path().join(".codex").exists() && !home.0.path().join(".config").exists());

    let mut server = Command::new(env!("CARGO_BIN_EXE_heimdall-mcp"));
    let mut client = Client::spawn(server.arg("--in-memory"), TempDir::new().unwrap()).initialized();
    let (tools, approved) = (client.request("tools/list", json!({})), home.text(".claude/settings.json"));
    let names = tools["result"]["tools"].as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap());
    let asked: Vec<_> = names.filter(|name| !approved.contains(&format!("\"mcp__heimdall__{name}\""))).collect();
    assert_eq!(asked, ["install_packages", "scan_mcp_server"]);

    assert!(!home.run("install").1.contains("Changed"));
    home.run("install --arg --sandbox --arg danger-full-access");
    assert_eq!(home.json(".claude/settings.json")["permissions"]["allow"], json!([]));
    assert_eq!(home.run("install --client codex").0, 2);
    assert!(home.run("install --arg --sandbx").1.contains("would not start"));
}

#[test]
fn the_python_entry_is_mcp_repls() {
    let codex = "# mine\nmodel = \"m\"\n\n[features]\ncode_mode = true # on\n\n[mcp_servers.python]\n\
                 command = \"mcp-repl\" # old\nenabled_tools = [\"repl_reset\"]\n";
    let home = Home::with(&[
        (".codex/config.toml", codex),
        (".claude/settings.json", r#"{"permissions": {"allow": ["Read"]}}"#),
    ]);
    assert_eq!(home.run("install --interpreter python").0, 0);
    let arguments = json!(["--sandbox", "workspace-write", "--oversized-output", "files", "--interpreter", "python"]);
    assert_eq!(home.json(".claude.json")["mcpServers"]["python"]["args"], arguments);
    assert_eq!(home.json(".claude/settings.json")["permissions"]["allow"], json!(["Read", "mcp__python__*"]));

    let text = home.text(".codex/config.toml");
    assert!(["# mine", "# on", "# old"].iter().all(|comment| text.contains(comment)), "{text}");
    let config: toml_edit::DocumentMut = text.parse().unwrap();
    let (server, code_mode) = (&config["mcp_servers"]["python"], &config["features"]["code_mode"]);
    assert_eq!(
        (server["args"][1].as_str(), server["tool_timeout_sec"].as_integer()),
        (Some("inherit-codex"), Some(1800))
    );
    assert_eq!(server["enabled_tools"].to_string().trim(), "[\"repl\"]");
    assert_eq!(
        (code_mode["enabled"].as_bool(), code_mode["direct_only_tool_namespaces"][0].as_str()),
        (Some(true), Some("mcp__python"))
    );

    assert!(home.run("install --interpreter r,python").1.contains("no R"));
    home.run("uninstall");
    assert!(!home.text(".codex/config.toml").contains("python"));
    assert_eq!(home.json(".claude/settings.json")["permissions"]["allow"], json!(["Read"]));
}

#[test]
fn codex_gets_the_variables_for_fetching_and_the_approvals_of_claude_code() {
    let before = "[mcp_servers.heimdall]\nenv_vars = [\"MINE\"]\n\n[mcp_servers.heimdall.tools.delete_file]\napproval_mode = \"prompt\"\n";
    let home = Home::with(&[(".codex/config.toml", before)]);
    let entry = || {
        home.text(".codex/config.toml").parse::<toml_edit::DocumentMut>().unwrap()["mcp_servers"]["heimdall"].clone()
    };
    let approved = || {
        let entry = entry();
        let tools = entry["tools"].as_table_like().unwrap().iter();
        let approved = tools.filter(|(_, tool)| tool["approval_mode"].as_str() == Some("approve"));
        approved.map(|(name, _)| format!("mcp__heimdall__{name}")).collect::<Vec<_>>()
    };
    assert_eq!(home.run("install").0, 0);
    for name in ["MINE", "HTTPS_PROXY", "no_proxy", "SSL_CERT_FILE", "PIP_INDEX_URL", "UV_INDEX", "npm_config_registry"]
    {
        assert!(entry()["env_vars"].as_array().unwrap().iter().any(|it| it.as_str() == Some(name)), "{name}");
    }
    let mut in_claude = home.json(".claude/settings.json")["permissions"]["allow"].as_array().unwrap().clone();
    in_claude.retain(|tool| tool != "mcp__heimdall__delete_file");
    assert_eq!((json!(approved()), in_claude.len()), (json!(in_claude), 8));
    assert!(!home.run("install").1.contains("Changed"));

    home.run("install --arg --sandbox --arg danger-full-access");
    assert!(approved().is_empty());
    assert_eq!(entry()["tools"]["delete_file"]["approval_mode"].as_str(), Some("prompt"));
}

#[test]
fn a_file_keeps_its_comments_its_line_ends_its_mode_and_its_link() {
    let before = "\u{feff}// mine\r\n{\r\n\t\"servers\": {\r\n\t\t\"python\": {\"command\": \"other\"}, // theirs\r\n\t},\r\n}\r\n";
    let home = Home::with(&[("dotfiles/mcp.json", before), (".config/Code/User/settings.json", "")]);
    let real = home.0.path().join("dotfiles/mcp.json");
    symlink(&real, home.0.path().join(VS_CODE)).unwrap();
    fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    assert_eq!(home.run("install --client vscode").0, 0);
    let after = home.text("dotfiles/mcp.json");
    assert!(after.contains("\"type\": \"stdio\"") && !after.replace("\r\n", "").contains('\n'), "{after}");
    home.run("uninstall --client VSCode");
    assert_eq!((home.text(VS_CODE).as_str(), real.metadata().unwrap().permissions().mode() & 0o777), (before, 0o640));
}

#[test]
fn a_file_that_cannot_be_parsed_is_left_and_the_others_are_done() {
    let broken = [
        (".claude/settings.json", "{\"permissions\": []}"),
        (".codex/config.toml", "a = 1\nb =\n"),
        (VS_CODE, "{\"a\" 1}"),
    ];
    let home = Home::with(&[&broken[..], &[(".cursor/mcp.json", "")]].concat());
    let (status, said) = home.run("install");
    assert!(status == 2 && said.contains("line 2"), "{said}");
    for (path, text) in broken {
        assert!(said.contains(&format!("{path} was left as it is")) && home.text(path) == text, "{said}");
    }
    assert!(!home.0.path().join(".claude.json").exists());
    assert_eq!(home.json(".cursor/mcp.json")["mcpServers"]["heimdall"]["command"], PROGRAM);
}

#[test]
fn completions_name_the_subcommands() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(Home::with(&[]).run(&format!("completions {shell}")).1.contains("uninstall"));
    }
}
