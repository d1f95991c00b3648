//! Configs in JSON, whose comments and layout are kept.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};

use super::Change;
use super::entry::{is_our_approval, is_our_program};
use crate::Failure;

/// Comments and trailing commas, as editors allow. Anything looser is a mistake that the client would refuse too.
const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_bare_decimal_point_numbers: false,
    allow_extended_string_escapes: false,
    allow_hexadecimal_numbers: false,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_non_finite_numbers: false,
    allow_single_quoted_strings: false,
    allow_unary_plus_numbers: false,
};

pub(super) fn servers(text: &str, key: &str, change: &Change) -> Result<String, Failure> {
    let root = CstRootNode::parse(text, &DIALECT)?;
    match change {
        Change::Add(entry) => {
            let server = object(&object(&top(&root)?, key)?, entry.name)?;
            if server.get("url").is_some() {
                return Err(
                    format!("its entry {:?} is a remote server; rename or remove that first", entry.name).into()
                );
            }
            if key == "servers" {
                set(&server, "type", "stdio".into(), "stdio".into());
            }
            set(&server, "command", entry.program.as_str().into(), entry.program.as_str().into());
            set(&server, "args", entry.arguments.clone().into(), entry.arguments.clone().into());
        }
        Change::Remove(names) => {
            let servers = root.object_value().and_then(|top| top.object_value(key));
            for entry in names.iter().filter_map(|name| servers.as_ref()?.get(name)) {
                let command = entry.object_value().and_then(|it| text_of(&it.get("command")?.value()?));
                if command.is_some_and(|command| is_our_program(&command)) {
                    entry.remove();
                }
            }
        }
    }
    Ok(root.to_string())
}

pub fn has_server(text: &str, key: &str, name: &str) -> bool {
    CstRootNode::parse(text, &DIALECT)
        .is_ok_and(|root| root.object_value().and_then(|it| it.object_value(key)?.get(name)).is_some())
}

/// Claude's `permissions.allow`.
pub(super) fn approvals(text: &str, change: &Change) -> Result<String, Failure> {
    let root = CstRootNode::parse(text, &DIALECT)?;
    let (names, wanted) = match change {
        Change::Add(entry) => (&[entry.name][..], entry.approvals()),
        Change::Remove(names) => (names.as_slice(), Vec::new()),
    };
    let list = match wanted.as_slice() {
        [] => root.object_value().and_then(|top| top.object_value("permissions")?.array_value("allow")),
        _ => {
            Some(object(&top(&root)?, "permissions")?.array_value_or_create("allow").ok_or("\"allow\" is not a list")?)
        }
    };
    let Some(list) = list else { return Ok(text.into()) };
    let present: Vec<_> = list.elements().into_iter().filter_map(|node| Some((text_of(&node)?, node))).collect();
    for approval in wanted.iter().filter(|approval| present.iter().all(|(it, _)| it != *approval)) {
        list.append(approval.as_str().into());
        list.ensure_multiline();
    }
    for (approval, node) in present {
        if !wanted.contains(&approval) && names.iter().any(|name| is_our_approval(&approval, name)) {
            node.remove();
        }
    }
    Ok(root.to_string())
}

fn top(root: &CstRootNode) -> Result<CstObject, Failure> {
    Ok(root.object_value_or_create().ok_or("it does not hold a JSON object")?)
}

fn object(parent: &CstObject, key: &str) -> Result<CstObject, Failure> {
    let is_it = |it: &jsonc_parser::cst::CstObjectProp| {
        it.name().is_some_and(|name| name.decoded_value().is_ok_and(|it| it == key))
    };
    if parent.properties().into_iter().filter(is_it).count() > 1 {
        return Err(format!("it has {key:?} twice").into());
    }
    Ok(parent.object_value_or_create(key).ok_or(format!("{key:?} is not an object"))?)
}

/// A value that is right already keeps its layout and its comments.
fn set(object: &CstObject, key: &str, plain: serde_json::Value, value: CstInputValue) {
    match object.get(key) {
        Some(property) if property.to_serde_value() == Some(plain) => {}
        Some(property) => property.set_value(value),
        None => _ = object.append(key, value),
    }
}

fn text_of(node: &CstNode) -> Option<String> {
    node.as_string_lit()?.decoded_value().ok()
}
