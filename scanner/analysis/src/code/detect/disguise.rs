//! Code that is written so as not to be read.

use super::quote;
use crate::code::ir::{Id, Kind};
use crate::code::program::Program;
use crate::code::tables::apis;
use crate::code::text;
use crate::finding::Finding;
use crate::rules;

/// Variables named as javascript-obfuscator names them, in one file.
const MANY_NAMES: usize = 8;

const SENSITIVE: &[&str] =
    &["eval", "exec", "execSync", "spawn", "system", "popen", "Popen", "child_process", "subprocess", "os", "socket"];

pub fn check(program: &Program) -> Vec<Finding> {
    let finding = |id, detail: String| Finding::new(&rules::OBFUSCATION, detail).at(&program.place(id));
    let spelt = |id, kind| {
        let name = text::short_constant(program, computed_name(program, kind)?, usize::MAX)?;
        SENSITIVE
            .contains(&name.as_str())
            .then(|| finding(id, format!("The name {} is put together from pieces.", quote(&name))))
    };
    let mut findings = program.select(|id, kind| matches!(kind, Kind::Index(..)).then(|| spelt(id, kind))?);
    let calls = program.calls_outside(|name| name == "getattr" || apis::imports(name));
    findings.extend(calls.filter_map(|id| spelt(id, program.kind(id))));
    let scrambled = program.files.iter().filter_map(|file| file.scrambled.get(MANY_NAMES - 1));
    findings.extend(scrambled.map(|&id| finding(id, "The names in this file are an obfuscator's.".into())));
    findings
}

/// The expression that computes the name of a member or a module.
fn computed_name(program: &Program, kind: &Kind) -> Option<Id> {
    let mut name = match kind {
        Kind::Index(_, key) => *key,
        Kind::Call(call) => match program.target(call).external.as_deref()? {
            "getattr" => call.at(1)?,
            _ => call.at(0)?,
        },
        _ => return None,
    };
    if let Kind::Use(variable) = program.kind(name) {
        name = *program.variable(*variable)?.values.last()?;
    }
    matches!(program.kind(name), Kind::Concat(_) | Kind::Call(_) | Kind::Reversed(_)).then_some(name)
}
