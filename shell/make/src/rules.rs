//! What the makefiles say about each target.

use std::rc::Rc;

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};
use heimdall_command::Outcome;

use crate::syntax::{Assignment, Operator, stem, with_stem};
use crate::variables::{Origin, Scope};
use crate::{Make, Place, Text};

/// The suffixes that a rule such as `.c.o:` can join, unless `.SUFFIXES` says otherwise.
const SUFFIXES: [&str; 12] = [".out", ".a", ".o", ".c", ".cc", ".cpp", ".y", ".l", ".s", ".h", ".tex", ".sh"];

pub(crate) struct Recipe {
    pub place: Place,
    pub lines: Vec<Text>,
}

/// A rule as it was written.
pub(crate) struct Rule {
    pub targets: Vec<Text>,
    /// The middle part of a static pattern rule.
    pub pattern: Option<Text>,
    pub prerequisites: Text,
    pub recipe: Option<Recipe>,
    pub is_double: bool,
    pub is_grouped: bool,
}

#[derive(Clone)]
pub(crate) struct Prerequisite {
    /// If it is deferred, this is a whole list that has yet to be expanded a second time.
    pub name: Text,
    pub is_order_only: bool,
    pub is_deferred: bool,
}

/// One way to make a target. Only a target of double-colon rules has several.
#[derive(Clone, Default)]
pub(crate) struct Step {
    pub prerequisites: Vec<Prerequisite>,
    pub recipe: Option<Rc<Recipe>>,
    pub stem: Option<Text>,
    /// The other targets that the recipe makes in the same run.
    pub group: Vec<Text>,
}

#[derive(Default)]
pub(crate) struct Target {
    pub steps: Vec<Step>,
    pub is_double: bool,
}

pub(crate) struct PatternRule {
    pub targets: Vec<Text>,
    pub step: Step,
    /// Its prerequisites must exist: they are never made by another pattern rule.
    pub is_terminal: bool,
}

#[derive(Default)]
pub(crate) struct Rules {
    pub targets: HashMap<Text, Target>,
    pub patterns: Vec<Rc<PatternRule>>,
    /// Every name that is a prerequisite of an explicit rule.
    pub mentioned: HashSet<Text>,
    /// For a special target such as `.PHONY`, the names that it lists.
    listed: HashMap<Text, HashSet<Text>>,
    has_no_usual_suffixes: bool,
    pub target_variables: HashMap<Text, Scope>,
    pub pattern_variables: Vec<(Text, Assignment)>,
    /// Each `vpath` pattern with its folders.
    pub search_paths: Vec<(Text, Text)>,
}

impl Rules {
    pub fn has(&self, special: &str) -> bool {
        self.listed.contains_key(special.as_bytes())
    }

    pub fn lists(&self, special: &str, name: &[u8]) -> bool {
        self.listed.get(special.as_bytes()).is_some_and(|names| names.contains(name))
    }

    /// As [`lists`](Self::lists), where an empty list means every target, and a pattern those that it matches.
    pub fn covers(&self, special: &str, name: &[u8]) -> bool {
        self.listed
            .get(special.as_bytes())
            .is_some_and(|names| names.is_empty() || names.iter().any(|it| stem(it, name).is_some()))
    }

    pub fn suffixes(&self) -> impl Iterator<Item = &[u8]> + Clone {
        let usual = SUFFIXES.iter().filter(|_| !self.has_no_usual_suffixes).map(|suffix| suffix.as_bytes());
        usual.chain(self.listed.get(&b".SUFFIXES"[..]).into_iter().flatten().map(Vec::as_slice))
    }

    /// Turns the suffix rules into pattern rules, which come before the built-in ones.
    pub fn finish(&mut self) {
        let mut converted = Vec::new();
        for (from, to) in self.suffixes().flat_map(|from| self.suffixes().chain([&b""[..]]).map(move |to| (from, to))) {
            if let Some(step) = self.targets.get(&[from, to].concat()).and_then(|target| target.steps.first()) {
                let prerequisites =
                    vec![Prerequisite { name: [b"%", from].concat(), is_order_only: false, is_deferred: false }];
                converted.push(Rc::new(PatternRule {
                    targets: vec![[b"%", to].concat()],
                    step: Step { prerequisites, ..step.clone() },
                    is_terminal: false,
                }));
            }
        }
        let is_built_in =
            |rule: &Rc<PatternRule>| rule.step.recipe.as_ref().is_some_and(|recipe| recipe.place.file.is_none());
        let built_in: Vec<_> =
            self.patterns.extract_if(.., |rule| is_built_in(rule)).filter(|_| !self.has_no_usual_suffixes).collect();
        self.patterns.extend(converted.into_iter().chain(built_in));
        self.patterns.retain(|rule| rule.step.recipe.is_some());
    }

    /// A rule replaces one with the same patterns, and cancels that if it has no recipe.
    fn add_pattern(&mut self, new: PatternRule) {
        let names = |rule: &PatternRule| rule.step.prerequisites.iter().map(|it| it.name.clone()).collect::<Vec<_>>();
        let same = self.patterns.iter().position(|old| old.targets == new.targets && names(old) == names(&new));
        if same.is_none() || new.step.recipe.as_ref().is_none_or(|recipe| recipe.place.file.is_some()) {
            same.map(|at| self.patterns.remove(at));
            self.patterns.push(Rc::new(new));
        }
    }
}

impl Make<'_> {
    pub fn parse_prerequisites(&self, text: &[u8]) -> Vec<Prerequisite> {
        let (normal, order_only) = text.split_once_str("|").unwrap_or((text, b""));
        let of = |text, is_order_only| {
            self.file_names(text).into_iter().map(move |name| Prerequisite { name, is_order_only, is_deferred: false })
        };
        of(normal, false).chain(of(order_only, true)).collect()
    }

    pub fn assign_for_target(&mut self, target: &[u8], assignment: &Assignment) -> Outcome<()> {
        if target.contains(&b'%') {
            let mut assignment = assignment.clone();
            // It is carried out for each target, but its value is the one of this moment.
            if assignment.operator == Operator::Simple {
                assignment.value = self.expand(&assignment.value)?.replace("$", "$$");
            }
            self.rules.pattern_variables.push((target.to_vec(), assignment));
            return Ok(());
        }
        self.variables.scopes.push(self.rules.target_variables.remove(target).unwrap_or_default());
        let assigned = self.assign(assignment, Origin::File, true);
        self.rules.target_variables.extend(self.variables.scopes.pop().map(|scope| (target.to_vec(), scope)));
        assigned
    }

    fn add_step(&mut self, name: &[u8], mut step: Step, is_double: bool) -> Outcome<()> {
        let is_special =
            name.starts_with(b".") && name[1..].iter().all(|byte| byte.is_ascii_uppercase() || *byte == b'_');
        let names = step.prerequisites.iter().map(|prerequisite| prerequisite.name.clone());
        if is_special {
            self.rules.has_no_usual_suffixes |= name == b".SUFFIXES" && step.prerequisites.is_empty();
            self.rules.listed.entry(name.to_vec()).or_default().extend(names);
        } else {
            self.rules.mentioned.extend(names);
        }
        if (!name.starts_with(b".") || name.contains(&b'/'))
            && self.variables.get(b".DEFAULT_GOAL").is_none_or(|goal| goal.value.is_empty())
        {
            self.variables.set(".DEFAULT_GOAL", name, Origin::File);
        }
        let mut target = self.rules.targets.remove(name).unwrap_or(Target { steps: Vec::new(), is_double });
        if target.is_double != is_double {
            return Err(self.stop(format_args!("target file '{}' has both : and :: entries", name.as_bstr())));
        }
        match target.steps.first_mut().filter(|_| !is_double) {
            None => target.steps.push(step),
            Some(old) if step.recipe.is_none() => old.prerequisites.extend(step.prerequisites),
            Some(old) => {
                if let Some((new, old)) =
                    step.recipe.as_ref().zip(old.recipe.as_ref()).filter(|(new, old)| !Rc::ptr_eq(new, old))
                {
                    self.warn_at(
                        &new.place,
                        format_args!("warning: overriding recipe for target '{}'", name.as_bstr()),
                    );
                    self.warn_at(
                        &old.place,
                        format_args!("warning: ignoring old recipe for target '{}'", name.as_bstr()),
                    );
                }
                // The prerequisites of the rule with the recipe come first, since `$<` is one of them.
                step.prerequisites.append(&mut old.prerequisites);
                *old = step;
            }
        }
        self.rules.targets.insert(name.to_vec(), target);
        Ok(())
    }

    pub fn add_rule(
        &mut self,
        Rule { targets, pattern, prerequisites, recipe, is_double, is_grouped }: Rule,
    ) -> Outcome<()> {
        let prerequisites = match self.rules.has(".SECONDEXPANSION") && prerequisites.contains(&b'$') {
            true => vec![Prerequisite { name: prerequisites, is_order_only: false, is_deferred: true }],
            false => self.parse_prerequisites(&prerequisites),
        };
        let step = Step {
            prerequisites,
            recipe: recipe.map(Rc::new),
            stem: None,
            group: if is_grouped { targets.clone() } else { Vec::new() },
        };
        if pattern.is_none() && !targets.is_empty() && targets.iter().all(|target| target.contains(&b'%')) {
            self.rules.add_pattern(PatternRule { targets, step, is_terminal: is_double });
            return Ok(());
        }
        for target in &targets {
            let mut step = step.clone();
            match pattern.as_ref().map(|pattern| stem(pattern, target)) {
                Some(Some(stem)) => {
                    step.prerequisites
                        .iter_mut()
                        .for_each(|prerequisite| prerequisite.name = with_stem(&prerequisite.name, stem));
                    step.stem = Some(stem.to_vec());
                }
                Some(None) => {
                    self.warn_at(
                        &self.place,
                        format_args!("target '{}' doesn't match the target pattern", target.as_bstr()),
                    );
                    step.prerequisites.clear();
                }
                None => {}
            }
            self.add_step(target, step, is_double)?;
        }
        Ok(())
    }
}
