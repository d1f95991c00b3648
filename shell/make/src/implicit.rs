//! Finding the pattern rule that can make a file.

use std::rc::Rc;

use bstr::ByteSlice;
use heimdall_command::Outcome;

use crate::rules::{PatternRule, Prerequisite, Step};
use crate::syntax::{stem, with_stem};
use crate::{Make, Text};

/// A rule whose target matches a name.
struct Candidate {
    rule: Rc<PatternRule>,
    /// The name's folder, if the pattern has none, and the rest of the stem.
    folder: Text,
    stem: Text,
    matches_anything: bool,
}

/// A step for a file, and those for the intermediate files on the way to it.
pub(crate) type Chain = Vec<(Text, Step)>;

impl Make<'_> {
    /// Expands the deferred lists a second time.
    pub fn settle_prerequisites(&mut self, target: &[u8], step: &mut Step) -> Outcome<()> {
        for prerequisite in std::mem::take(&mut step.prerequisites) {
            if !prerequisite.is_deferred {
                step.prerequisites.push(prerequisite);
                continue;
            }
            let names = || step.prerequisites.iter().map(|known| &known.name);
            let bindings = [
                ("@", target.to_vec()),
                ("*", step.stem.clone().unwrap_or_default()),
                ("<", crate::expand::join(names().take(1))),
                ("^", crate::expand::join(names())),
            ];
            let text = self.with_bindings(bindings.map(|(name, value)| (name.into(), value)), |make| {
                make.expand(&prerequisite.name)
            })?;
            step.prerequisites.extend(self.parse_prerequisites(&text));
        }
        Ok(())
    }

    /// With the shortest stem first.
    fn candidates(&self, name: &[u8], in_use: &[Rc<PatternRule>]) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for rule in self.rules.patterns.iter().filter(|rule| !in_use.iter().any(|used| Rc::ptr_eq(used, rule))) {
            for pattern in &rule.targets {
                let (folder, rest) = name
                    .split_at(name.rfind_byte(b'/').filter(|_| !pattern.contains(&b'/')).map_or(0, |slash| slash + 1));
                if let Some(stem) = stem(pattern, rest).filter(|stem| !stem.is_empty()) {
                    let matches_anything = pattern == b"%" && !rule.is_terminal;
                    candidates.push(Candidate {
                        rule: rule.clone(),
                        folder: folder.to_vec(),
                        stem: stem.to_vec(),
                        matches_anything,
                    });
                }
            }
        }
        // A rule for any name at all would otherwise be tried on every source file.
        let is_specific =
            !in_use.is_empty() || candidates.iter().any(|it| it.stem.len() + it.folder.len() < name.len());
        candidates.retain(|it| {
            !it.matches_anything || !(is_specific || self.rules.suffixes().any(|suffix| name.ends_with(suffix)))
        });
        candidates.sort_by_key(|candidate| candidate.folder.len() + candidate.stem.len());
        candidates
    }

    fn instantiate(&mut self, name: &[u8], Candidate { rule, folder, stem, .. }: &Candidate) -> Outcome<Step> {
        let fill = |pattern: &Text| {
            if pattern.contains(&b'%') { [&folder[..], &with_stem(pattern, stem)].concat() } else { pattern.clone() }
        };
        let whole_stem = [&folder[..], stem].concat();
        let prerequisite = |it: &Prerequisite| Prerequisite {
            name: if it.is_deferred { it.name.replace("%", &whole_stem) } else { fill(&it.name) },
            ..*it
        };
        let prerequisites = rule.step.prerequisites.iter().map(prerequisite).collect();
        let mut step = Step {
            prerequisites,
            recipe: rule.step.recipe.clone(),
            stem: Some(whole_stem),
            group: rule.targets.iter().map(fill).collect(),
        };
        self.settle_prerequisites(name, &mut step).map(|()| step)
    }

    /// The file's own step comes last. A rule that needs no other is preferred.
    pub fn find_chain(&mut self, name: &[u8], in_use: &mut Vec<Rc<PatternRule>>) -> Outcome<Option<Chain>> {
        self.check_depth()?;
        let candidates = self.candidates(name, in_use);
        for allows_chains in [false, true] {
            'candidates: for candidate in candidates.iter().filter(|it| !(allows_chains && it.rule.is_terminal)) {
                let (step, mut chain) = (self.instantiate(name, candidate)?, Chain::new());
                for Prerequisite { name: needed, .. } in &step.prerequisites {
                    if self.rules.targets.contains_key(needed)
                        || self.rules.mentioned.contains(needed)
                        || self.locate(needed)?.is_some()
                    {
                        continue;
                    }
                    in_use.push(candidate.rule.clone());
                    let inner = if allows_chains { self.find_chain(needed, in_use)? } else { None };
                    in_use.pop();
                    let Some(inner) = inner else { continue 'candidates };
                    chain.extend(inner);
                }
                chain.push((name.to_vec(), step));
                return Ok(Some(chain));
            }
        }
        Ok(None)
    }
}
