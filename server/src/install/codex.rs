//! Codex's `config.toml`, whose comments and layout are kept.

use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::Change;
use super::entry::{Entry, Kind, STAY_INSIDE, is_our_program};
use crate::Failure;

const NAMESPACES: &str = "direct_only_tool_namespaces";
const TOOL_TIMEOUT_SECONDS: i64 = 1800;
const APPROVAL: &str = "approval_mode";
/// Ours, besides those that `heimdall_fetch` reads.
const SCANNER_VARIABLES: [&str; 3] = ["HEIMDALL_OSV_URL", "HEIMDALL_CACHE_DIR", "XDG_CACHE_HOME"];

pub(super) fn edit(text: &str, change: &Change) -> Result<String, Failure> {
    let mut config: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
        let line =
            error.span().map_or(0, |span| text.as_bytes()[..span.start].iter().filter(|&&it| it == b'\n').count());
        format!("{} on line {}", error.message().trim(), line + 1)
    })?;
    match change {
        Change::Add(entry) => add(config.as_table_mut(), entry)?,
        Change::Remove(names) => names.iter().for_each(|name| _ = remove(config.as_table_mut(), name)),
    }
    Ok(config.to_string())
}

fn add(config: &mut Table, entry: &Entry) -> Result<(), Failure> {
    let server = table(table(config, "mcp_servers")?, entry.name)?;
    if server.contains_key("url") {
        return Err(format!("its entry {:?} is a remote server; rename or remove that first", entry.name).into());
    }
    set(server, "command", entry.program.as_str().into());
    set(server, "args", Array::from_iter(&entry.arguments).into());
    set(server, "tool_timeout_sec", TOOL_TIMEOUT_SECONDS.into());
    set(server, "enabled", true.into());
    pass_on_variables(server)?;
    approve_tools(server, entry)?;
    if entry.name == Kind::Repl.name() {
        if let Some(enabled) = server.get_mut("enabled_tools").and_then(Item::as_array_mut) {
            enabled.retain(|tool| tool.as_str() != Some("repl_reset"));
            include(enabled, "repl");
        }
        if let Some(disabled) = server.get_mut("disabled_tools").and_then(Item::as_array_mut) {
            disabled.retain(|tool| !matches!(tool.as_str(), Some("repl" | "repl_reset")));
        }
    }

    let features = table(config, "features")?;
    // `code_mode = true` is short for a table that says no more.
    if let Some(switch) = features.get_mut("code_mode").and_then(Item::as_value_mut).filter(|value| value.is_bool()) {
        let mut long = Value::from_iter([("enabled", switch.as_bool() == Some(true))]);
        *long.decor_mut() = switch.decor().clone();
        *switch = long;
    }
    let namespaces = table(features, "code_mode")?.entry(NAMESPACES).or_insert(Array::new().into());
    include(namespaces.as_array_mut().ok_or(format!("{NAMESPACES} is not a list"))?, &format!("mcp__{}", entry.name));
    Ok(())
}

/// Codex starts a server with a handful of variables, and those that `env_vars` names. Only names are written here.
fn pass_on_variables(server: &mut dyn TableLike) -> Result<(), Failure> {
    let names = server.entry("env_vars").or_insert(Array::new().into());
    let names = names.as_array_mut().ok_or("env_vars is not a list")?;
    for name in heimdall_fetch::VARIABLES.iter().chain(&SCANNER_VARIABLES) {
        include(names, name);
    }
    Ok(())
}

/// A mode that the user has chosen, for one tool or for the server, stays.
fn approve_tools(server: &mut dyn TableLike, entry: &Entry) -> Result<(), Failure> {
    let has_default = server.contains_key("default_tools_approval_mode");
    let tools = table(server, "tools")?;
    for name in STAY_INSIDE {
        let is_approved = entry.approved.contains(&name) || entry.approved == ["*"] && name.starts_with("repl");
        if is_approved && !has_default {
            let tool = tools.entry(name).or_insert(InlineTable::new().into());
            let tool = tool.as_table_like_mut().ok_or(format!("tools.{name} is not a table"))?;
            tool.entry(APPROVAL).or_insert("approve".into());
        } else if !is_approved
            && let Some(tool) = tools.get_mut(name).and_then(Item::as_table_like_mut)
            && tool.get(APPROVAL).and_then(Item::as_str) == Some("approve")
        {
            tool.remove(APPROVAL);
            if tool.is_empty() {
                tools.remove(name);
            }
        }
    }
    if tools.is_empty() {
        server.remove("tools");
    }
    Ok(())
}

fn remove(config: &mut Table, name: &str) -> Option<()> {
    let servers = config.get_mut("mcp_servers")?.as_table_like_mut()?;
    servers.get(name)?.get("command")?.as_str().filter(|command| is_our_program(command))?;
    servers.remove(name);
    let features = config.get_mut("features")?.as_table_like_mut()?;
    let code_mode = features.get_mut("code_mode")?.as_table_like_mut()?;
    let namespaces = code_mode.get_mut(NAMESPACES)?.as_array_mut()?;
    namespaces.retain(|namespace| namespace.as_str() != Some(&format!("mcp__{name}")));
    if namespaces.is_empty() {
        code_mode.remove(NAMESPACES);
    }
    Some(())
}

fn table<'a>(parent: &'a mut dyn TableLike, key: &str) -> Result<&'a mut dyn TableLike, Failure> {
    if !parent.contains_key(key) {
        let mut new = Table::new();
        new.set_implicit(true);
        parent.insert(key, Item::Table(new));
    }
    Ok(parent.get_mut(key).and_then(Item::as_table_like_mut).ok_or(format!("{key} is not a table"))?)
}

/// The comments around an old value stay.
fn set(table: &mut dyn TableLike, key: &str, mut value: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => _ = table.insert(key, value.into()),
    }
}

fn include(list: &mut Array, name: &str) {
    if list.iter().all(|it| it.as_str() != Some(name)) {
        list.push(name);
    }
}
