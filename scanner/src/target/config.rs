//! The servers in a config, whichever client it belongs to.

use heimdall_analysis::text;
use serde_json::Value;

use crate::error::{Error, ErrorKind, Result};
use crate::target::Files;

const MAX_SERVERS: usize = 1000;
const MAX_ENTRY_BYTES: usize = 64 << 10;

/// Where clients keep their servers, as JSON pointers.
const PLACES: [&str; 9] = [
    "/mcpServers",
    "/mcp_servers",
    "/context_servers",
    "/servers",
    "/mcp/servers",
    "/mcp.servers",
    "/settings/mcp/servers",
    "/settings/mcp.servers",
    "/customizations/vscode/mcp/servers",
];
const URL_KEYS: [&str; 4] = ["url", "serverUrl", "httpUrl", "serverURL"];

pub struct Config {
    pub entries: Vec<Entry>,
}

#[derive(Default)]
pub struct Entry {
    pub name: String,
    /// The config that holds it, and its line there.
    pub file: String,
    pub line: u32,
    /// Servers of different clients never meet.
    pub client: &'static str,
    /// The one project that it is for, in a config that knows several.
    pub project: Option<String>,
    pub is_disabled: bool,
    pub words: Vec<String>,
    pub folder: Option<String>,
    pub variables: Vec<(String, String)>,
    pub headers: Vec<(String, String)>,
    pub urls: Vec<String>,
    pub target: Option<String>,
    /// A shell line that Claude Code runs for a remote server's headers.
    pub helper: Option<String>,
    /// An editor's extension supplies the server.
    pub is_extension: bool,
    pub error: Option<Error>,
}

impl Config {
    /// `None` if the target is something else.
    pub fn read(path: &str, files: &Files) -> Result<Option<Self>> {
        let ending = path.rsplit_once('.').map_or(String::new(), |(_, ending)| ending.to_lowercase());
        if !matches!(&*ending, "json" | "jsonc" | "toml" | "code-workspace")
            || !files.exists(path)
            || files.is_folder(path)
        {
            return Ok(None);
        }
        let text = files.read(path)?;
        let root: Value = match &*ending {
            "toml" => toml::from_str(&text).map_err(|error| {
                let line = text::position(&text, error.span().map_or(0, |span| span.start.min(text.len()))).0;
                Error::invalid(path, format!("not valid TOML: {} at line {line}", error.message()))
            })?,
            _ => jsonc_parser::parse_to_serde_value(&text, &Default::default())
                .map_err(|error| Error::invalid(path, format!("not valid JSON: {error}")))?,
        };
        let projects = root["projects"].as_object().into_iter().flatten();
        let of_projects =
            projects.filter_map(|(folder, project)| Some((Some(folder), "mcpServers", project.get("mcpServers")?)));
        let places =
            PLACES.iter().filter_map(|place| Some((None, place.rsplit(['/', '.']).next()?, root.pointer(place)?)));
        let mut tables: Vec<_> =
            places.chain(of_projects).filter(|(_, key, table)| *key != "servers" || lists_servers(table)).collect();
        // A plugin's file may hold the servers and nothing around them.
        if tables.is_empty() && path.ends_with("mcp.json") && root.is_object() && lists_servers(&root) {
            tables.push((None, "", &root));
        }
        if tables.is_empty() && ending == "json" {
            return Ok(None);
        }
        let mut entries = Vec::new();
        for (project, key, table) in tables {
            let named: Vec<_> = match table {
                Value::Object(fields) => fields.iter().map(|(name, value)| (name.clone(), value)).collect(),
                Value::Array(list) => list.iter().zip(1..).map(|(it, number)| (name_of(it, number), it)).collect(),
                Value::Null => Vec::new(),
                _ => return Err(Error::invalid(path, format!("`{key}` is not a table of servers"))),
            };
            if entries.len() + named.len() > MAX_SERVERS {
                return Err(Error::new(ErrorKind::TooLarge, path, format!("lists more than {MAX_SERVERS} servers")));
            }
            let start = project.and_then(|folder| text.find(&format!("\"{folder}\""))).unwrap_or(0);
            let start = text[start..].find(key).map_or(start, |offset| start + offset);
            for (name, value) in named {
                let spellings = [format!(".{name}]"), format!("\"{name}\""), format!("{name} =")];
                let mut spellings = spellings.iter().skip(usize::from(ending != "toml"));
                let offset = spellings.find_map(|spelling| text[start..].find(spelling)).unwrap_or(0);
                let (file, line) = (path.into(), text::position(&text, start + offset).0);
                let mut entry = Entry { name, file, line, project: project.cloned(), ..Entry::default() };
                entry.error = entry.fill(value).err().map(|problem| Error::invalid(&entry.name, problem));
                entries.push(entry);
            }
        }
        if entries.is_empty() {
            return Err(Error::new(
                ErrorKind::NothingToScan,
                path,
                "lists no MCP servers, so there is nothing to scan",
            ));
        }
        Ok(Some(Self { entries }))
    }
}

/// Many other files have a `servers`, such as every OpenAPI document.
fn lists_servers(table: &Value) -> bool {
    let has = |entry: &Value, keys: &[&str]| keys.iter().any(|key| entry.get(key).is_some());
    match table {
        Value::Array(list) => list.is_empty() || list.iter().any(|entry| has(entry, &["target", "command"])),
        Value::Object(fields) => fields.is_empty() || fields.values().any(|it| has(it, &["target", "command", "url"])),
        _ => false,
    }
}

fn name_of(entry: &Value, number: usize) -> String {
    entry["name"].as_str().or(entry["target"].as_str()).map_or_else(|| format!("server {number}"), Into::into)
}

fn word(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn pairs(table: &Value) -> impl Iterator<Item = (String, String)> {
    table.as_object().into_iter().flatten().filter_map(|(name, value)| Some((name.clone(), word(value)?)))
}

impl Entry {
    fn fill(&mut self, value: &Value) -> std::result::Result<(), String> {
        let text = |value: &Value| value.as_str().map(str::trim).filter(|text| !text.is_empty()).map(String::from);
        if value.to_string().len() > MAX_ENTRY_BYTES {
            return Err(format!("the entry is larger than the limit of {} KiB", MAX_ENTRY_BYTES >> 10));
        }
        // Zed used to nest the launch under `command`.
        let (launch, program) =
            if value["command"].is_object() { (&value["command"], "path") } else { (value, "command") };
        self.is_disabled = value["disabled"] == true || value["enabled"] == false;
        self.folder = text(&value["cwd"]);
        self.variables = pairs(&launch["env"]).collect();
        self.headers = pairs(&value["headers"]).chain(pairs(&value["http_headers"])).collect();
        self.headers.extend(text(&value["bearer_token"]).map(|token| ("bearer_token".into(), token)));
        self.urls = URL_KEYS.iter().filter_map(|&key| text(&value[key])).collect();
        self.target = text(&value["target"]);
        self.helper = text(&value["headersHelper"]);
        self.is_extension = value["source"] == "extension" || value["settings"].is_object();
        for key in [program, "args"] {
            match &launch[key] {
                Value::Null => {}
                Value::String(_) if key == program => self.words.extend(text(&launch[key])),
                Value::Array(list) if key == program || !self.words.is_empty() => {
                    let words = list.iter().map(word).collect::<Option<Vec<_>>>();
                    self.words.extend(words.ok_or(format!("`{key}` must hold only strings"))?);
                }
                Value::Array(_) => {}
                _ => return Err(format!("`{key}` must be {}", if key == program { "a string" } else { "a list" })),
            }
        }
        if self.words.is_empty() && self.urls.is_empty() && self.target.is_none() && !self.is_extension {
            return Err("has no `command`, `url` or `target`".into());
        }
        Ok(())
    }
}
