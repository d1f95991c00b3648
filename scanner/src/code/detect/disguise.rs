//! Code that is written so as not to be read.

use foldhash::HashMap;

use super::quote;
use crate::code::ir::{Id, Kind};
use crate::code::program::Program;
use crate::code::tables::apis;
use crate::code::{Finding, rules, text};

/// Variables named as javascript-obfuscator names them, in one file.
const MANY_NAMES: usize = 8;

const SENSITIVE: &[&str] =
    &["eval", "exec", "execSync", "spawn", "system", "popen", "Popen", "child_process", "subprocess", "os", "socket"];

pub fn check(program: &Program) -> Vec<Finding> {
    let finding =
        |id, detail| Finding { rule: &rules::OBFUSCATION, detail, place: program.place(id), path: Vec::new() };
    let mut findings = program.select(|id, kind| {
        let name = text::short_constant(program, computed_name(program, kind)?, usize::MAX)?;
        SENSITIVE
            .contains(&name.as_str())
            .then(|| finding(id, format!("The name {} is put together from pieces.", quote(&name))))
    });
    let mut counts: HashMap<u32, usize> = HashMap::default();
    for id in program.select(|id, kind| matches!(kind, Kind::Variable(each) if is_generated(&each.name)).then_some(id))
    {
        let count = counts.entry(id.file).or_default();
        *count += 1;
        if *count == MANY_NAMES {
            findings.push(finding(id, "The names in this file are an obfuscator's.".into()));
        }
    }
    findings
}

fn is_generated(name: &str) -> bool {
    name.split_once("_0x").is_some_and(|(_, digits)| digits.len() >= 4 && digits.bytes().all(|b| b.is_ascii_hexdigit()))
}

/// The expression that computes the name of a member or a module.
fn computed_name(program: &Program, kind: &Kind) -> Option<Id> {
    let mut name = match kind {
        Kind::Index(_, key) => *key,
        Kind::Call(call) => match program.target(call).external.as_deref()? {
            "getattr" => call.at(1)?,
            callee => call.at(0).filter(|_| apis::imports(callee))?,
        },
        _ => return None,
    };
    if let Kind::Use(variable) = program.kind(name) {
        name = *program.variable(*variable)?.values.last()?;
    }
    matches!(program.kind(name), Kind::Concat(_) | Kind::Call(_) | Kind::Reversed(_)).then_some(name)
}
