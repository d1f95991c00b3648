//! Shell scripts that a target ships, and the commands that a skill tells an agent to run.

use super::shell::{self, Act, Script};
use crate::files::{Kind, Tree};
use crate::finding::{Finding, NotAnalysed, Place};
use crate::rules::{MALICIOUS_SCRIPT, RISKY_SCRIPT, Severity};
use crate::surface::skill;

pub fn detect(tree: &Tree, unparsed: &mut Vec<NotAnalysed>) -> Vec<Finding> {
    let skills = tree.files.iter().filter(|file| file.kind == Kind::Skill);
    let skills: Vec<_> = skills.map(|file| &file.path[..file.path.len() - "SKILL.md".len()]).collect();
    let mut findings = Vec::new();
    for (file, text) in tree.texts() {
        match file.kind {
            Kind::Shell => match shell::analyse(text) {
                Ok(script) => {
                    let in_skill = skills.iter().any(|folder| file.path.starts_with(folder));
                    findings.extend(judge(&script, &file.path, 0, in_skill));
                }
                Err(error) => unparsed.push(NotAnalysed { path: file.path.clone(), reason: error.to_string() }),
            },
            Kind::Skill => {
                for skill::Block { language, line, code } in skill::code_blocks(text) {
                    if !matches!(&*language, "" | "sh" | "bash" | "zsh" | "shell" | "console") {
                        continue;
                    }
                    // A manual's `<placeholder>` does not parse, and must not hide the lines around it.
                    let scripts: Vec<_> = match shell::analyse(&code) {
                        Ok(script) => vec![(script, line)],
                        Err(_) => {
                            code.lines().zip(line..).filter_map(|(c, at)| Some((shell::analyse(c).ok()?, at))).collect()
                        }
                    };
                    findings.extend(scripts.iter().filter_map(|(script, line)| judge(script, &file.path, *line, true)));
                }
            }
            _ => {}
        }
    }
    findings
}

/// An agent runs what a skill holds. Any other script waits for a person, and honest installers pipe `curl` to `sh`.
fn judge(script: &Script, path: &str, lines_before: u32, in_skill: bool) -> Option<Finding> {
    let (act, call) = script.worst().filter(|(act, _)| *act <= Act::Persists)?;
    let is_gate = act.is_malicious() || in_skill && act == Act::RunsDownload;
    let finding =
        Finding::new(if is_gate { &MALICIOUS_SCRIPT } else { &RISKY_SCRIPT }, format!("It {}.", act.describe()));
    let place = Place { path: path.into(), line: lines_before + call.line, column: 1 };
    let finding = finding.evidence(&call.words.join(" ")).at(&place);
    Some(if is_gate || in_skill { finding } else { finding.severity(Severity::Medium) })
}
