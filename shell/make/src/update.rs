//! Bringing targets up to date.

use std::time::SystemTime;

use bstr::ByteSlice;
use foldhash::HashMap;
use heimdall_command::{Failure, Outcome};

use crate::rules::Step;
use crate::syntax::{stem, target_name};
use crate::variables::Origin;
use crate::{Make, Place, TROUBLE, Text, files};

/// How new a target is.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) enum Age {
    Missing,
    Written(SystemTime),
    /// It was remade without leaving a file, or is taken to have been.
    Newest,
}

#[derive(Clone)]
enum State {
    Updating,
    Failed,
    /// With the path that it was found at.
    Done(Text, Age),
}

#[derive(Default)]
pub(crate) struct Progress {
    states: HashMap<Text, State>,
    /// The steps that a chain of pattern rules has chosen for its intermediate files.
    chained: HashMap<Text, Step>,
    /// The intermediate files that were made, and are to be removed.
    leftovers: Vec<Text>,
    pub recipes_started: usize,
    pub has_made_file: bool,
    /// Faults are not reported, because the makefile that is being made may be missing.
    pub is_optional: bool,
    /// `-q` has met a target that is out of date.
    pub is_out_of_date: bool,
}

/// A prerequisite that has been brought up to date.
pub(crate) struct Input {
    pub path: Text,
    pub is_order_only: bool,
    pub is_newer: bool,
}

impl Make<'_> {
    /// The steps of a target, completed by a pattern rule or `.DEFAULT`.
    fn steps_of(&mut self, name: &[u8]) -> Outcome<Vec<Step>> {
        let mut steps = self.rules.targets.get(name).map(|target| target.steps.clone()).unwrap_or_default();
        steps.iter_mut().try_for_each(|step| self.settle_prerequisites(name, step))?;
        if steps.iter().any(|step| step.recipe.is_some()) || self.rules.lists(".PHONY", name) {
            return Ok(steps);
        }
        let mut chain = match self.progress.chained.get(name) {
            Some(step) => vec![(name.to_vec(), step.clone())],
            None => self.find_chain(name, &mut Vec::new())?.unwrap_or_default(),
        };
        if let Some((_, mut step)) = chain.pop() {
            step.prerequisites.extend(steps.drain(..).flat_map(|explicit| explicit.prerequisites));
            steps.push(step);
        } else if steps.is_empty() {
            steps.extend(self.rules.targets.get(&b".DEFAULT"[..]).and_then(|target| target.steps.first().cloned()));
        }
        self.progress.chained.extend(chain);
        Ok(steps)
    }

    fn is_intermediate(&self, name: &[u8]) -> bool {
        let is_listed = self.rules.lists(".INTERMEDIATE", name) || self.rules.lists(".SECONDARY", name);
        (is_listed || self.progress.chained.contains_key(name)) && !self.settings.goals.iter().any(|goal| goal == name)
    }

    /// Does `work` with the variables of a target, which those that it needs inherit.
    fn within<T>(&mut self, name: &[u8], work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let (depth, outer) = (self.variables.scopes.len(), self.variables.own_scope);
        let matching = self.rules.pattern_variables.iter().filter(|(pattern, _)| stem(pattern, name).is_some());
        let mut assignments: Vec<_> = matching.cloned().collect();
        assignments.sort_by_key(|(pattern, _)| pattern.len());
        self.variables.own_scope = depth;
        self.variables.scopes.extend((!assignments.is_empty()).then(Default::default));
        let assigned = assignments.iter().try_for_each(|(_, assignment)| self.assign(assignment, Origin::File, true));
        self.variables.scopes.extend(self.rules.target_variables.get(name).cloned());
        let result = assigned.and_then(|()| work(self));
        self.variables.scopes.truncate(depth);
        self.variables.own_scope = outer;
        result
    }

    /// How new a prerequisite is. An intermediate file that is missing counts as new as what it is made from.
    fn age_of_prerequisite(&mut self, name: &[u8], needed_by: &[u8]) -> Outcome<Option<Age>> {
        if !self.is_intermediate(name) || self.progress.states.contains_key(name) || self.locate(name)?.is_some() {
            return Ok(self.update(name, Some(needed_by))?.map(|(_, age)| age));
        }
        self.check_depth()?;
        self.within(name, |make| {
            let mut newest = Some(Age::Missing);
            for prerequisite in
                make.steps_of(name)?.into_iter().flat_map(|step| step.prerequisites).filter(|it| !it.is_order_only)
            {
                newest = newest.zip(make.age_of_prerequisite(&prerequisite.name, name)?).map(|(a, b)| a.max(b));
            }
            Ok(newest)
        })
    }

    /// Gives whether the target was out of date, or `None` if something failed.
    fn run_step(&mut self, name: &[u8], mut step: Step, age: Age) -> Outcome<Option<bool>> {
        step.prerequisites.retain(|prerequisite| {
            let is_circular = matches!(self.progress.states.get(&prerequisite.name), Some(State::Updating));
            if is_circular {
                self.warn(format_args!(
                    "Circular {} <- {} dependency dropped.",
                    name.as_bstr(),
                    prerequisite.name.as_bstr()
                ));
            }
            !is_circular
        });
        let is_unconditional =
            step.prerequisites.is_empty() && self.rules.targets.get(name).is_some_and(|target| target.is_double);
        let (mut is_stale, mut has_failed) = (age == Age::Missing || self.settings.always || is_unconditional, false);
        for prerequisite in &step.prerequisites {
            match self.age_of_prerequisite(&prerequisite.name, name)? {
                Some(other) => is_stale |= other > age && !prerequisite.is_order_only,
                None => has_failed = true,
            }
        }
        if has_failed || !is_stale {
            return Ok((!has_failed).then_some(false));
        }
        let mut inputs = Vec::new();
        for prerequisite in &step.prerequisites {
            let Some((path, other)) = self.update(&prerequisite.name, Some(name))? else { return Ok(None) };
            inputs.push(Input {
                path,
                is_order_only: prerequisite.is_order_only,
                is_newer: other > age || self.settings.always,
            });
        }
        if !self.run_recipe(name, &step, &inputs)? {
            return Ok(None);
        }
        for sibling in step.group.iter().filter(|sibling| *sibling != name) {
            self.progress
                .states
                .insert(sibling.clone(), State::Done(sibling.clone(), self.age_after_making(sibling, true)));
        }
        Ok(Some(true))
    }

    fn age_after_making(&self, name: &[u8], has_recipe: bool) -> Age {
        let is_pretended =
            self.rules.lists(".PHONY", name) || (has_recipe && (self.settings.is_dry || self.settings.only_asks));
        self.modified(name).filter(|_| !is_pretended).map_or(Age::Newest, Age::Written)
    }

    fn remake(&mut self, name: &[u8], needed_by: Option<&[u8]>) -> Outcome<State> {
        let is_phony = self.rules.lists(".PHONY", name);
        let (path, age) = self
            .locate(name)?
            .filter(|_| !is_phony)
            .map_or((name.to_vec(), Age::Missing), |(path, time)| (path, Age::Written(time)));
        if self.settings.old_files.iter().any(|file| file == name) {
            return Ok(State::Done(path, Age::Written(SystemTime::UNIX_EPOCH)));
        } else if self.settings.new_files.iter().any(|file| file == name) {
            return Ok(State::Done(path, Age::Newest));
        }
        let (steps, mut was_stale) = (self.steps_of(name)?, is_phony);
        if steps.is_empty() && age == Age::Missing && !is_phony {
            let purpose = needed_by.map_or(String::new(), |target| format!(", needed by '{}'", target.as_bstr()));
            return self
                .fail(format_args!("No rule to make target '{}'{purpose}", name.as_bstr()), true)
                .map(|()| State::Failed);
        }
        let has_recipe = steps.iter().any(|step| step.recipe.is_some());
        for step in steps {
            let Some(is_stale) = self.run_step(name, step, age)? else { return Ok(State::Failed) };
            was_stale |= is_stale;
        }
        let is_kept = self.rules.covers(".SECONDARY", name) || self.rules.covers(".PRECIOUS", name);
        if age == Age::Missing && self.is_intermediate(name) && !is_kept {
            self.progress.leftovers.push(name.to_vec());
        }
        Ok(if was_stale {
            State::Done(name.to_vec(), self.age_after_making(name, has_recipe))
        } else {
            State::Done(path, age)
        })
    }

    /// Reports that a target cannot be made. That ends the command, unless it is to keep going.
    pub fn fail(&self, message: std::fmt::Arguments, is_sentence: bool) -> Outcome<()> {
        if self.progress.is_optional {
            return Ok(());
        }
        let ending = if !is_sentence {
            ""
        } else if self.settings.keeps_going {
            "."
        } else {
            ".  Stop."
        };
        self.warn(format_args!("*** {message}{ending}"));
        if self.settings.keeps_going { Ok(()) } else { Err(Failure::Exit(TROUBLE)) }
    }

    /// Where the target is and how new, or `None` if it could not be made.
    fn update(&mut self, name: &[u8], needed_by: Option<&[u8]>) -> Outcome<Option<(Text, Age)>> {
        if !self.progress.states.contains_key(name) {
            self.check_depth()?;
            self.progress.states.insert(name.to_vec(), State::Updating);
            let state = self.within(name, |make| make.remake(name, needed_by))?;
            self.progress.states.insert(name.to_vec(), state);
        }
        Ok(if let State::Done(path, age) = &self.progress.states[name] { Some((path.clone(), *age)) } else { None })
    }

    /// Gives whether any of them has changed.
    pub fn remake_makefiles(&mut self) -> Outcome<bool> {
        let (asked, mut has_changed) = (self.settings.clone(), false);
        // Even a dry run needs the real makefiles.
        (self.settings.is_dry, self.settings.only_asks, self.settings.touches, self.settings.always) =
            (false, false, false, false);
        for (name, needed_at) in self.makefiles.clone().into_iter().rev() {
            let (before, has_rule) = (self.modified(&name), !self.steps_of(&name)?.is_empty());
            if let Some(place) = needed_at.as_ref().filter(|_| !has_rule) {
                self.warn_at(place, format_args!("{}: No such file or directory", name.as_bstr()));
            } else if !has_rule {
                continue;
            }
            self.progress.is_optional = before.is_none() && needed_at.is_none();
            self.update(&name, None)?;
            has_changed |= self.modified(&name) != before && !self.rules.lists(".PHONY", &name);
        }
        self.progress.states.retain(|_, state| !matches!(state, State::Failed));
        (self.settings, self.progress.is_optional) = (asked, false);
        Ok(has_changed)
    }

    pub fn update_goals(&mut self, goals: &[Text]) -> Outcome {
        let mut status = 0;
        self.place = Place::default();
        for goal in goals.iter().map(|goal| target_name(goal)) {
            let (started, name) = (self.progress.recipes_started, goal.as_bstr());
            let has_recipe =
                !self.rules.lists(".PHONY", goal) && self.steps_of(goal)?.iter().any(|step| step.recipe.is_some());
            if self.update(goal, None)?.is_none() {
                self.warn(format_args!("Target '{name}' not remade because of errors."));
                status = TROUBLE;
            } else if started == self.progress.recipes_started
                && !self.settings.is_silent
                && !self.settings.only_asks
                && !self.rules.covers(".SILENT", b"")
            {
                let verdict = if has_recipe {
                    format!("'{name}' is up to date")
                } else {
                    format!("Nothing to be done for '{name}'")
                };
                self.print(format!("{}: {verdict}.", self.name).as_bytes())?;
            }
        }
        Ok(status.max(u8::from(self.progress.is_out_of_date)))
    }

    /// Removes the intermediate files.
    pub fn clean_up(&mut self) -> Outcome<()> {
        let is_removed = |name: &&Text| self.settings.is_dry || self.fs.remove_file(name).is_ok();
        let removed = crate::expand::join(
            self.progress
                .leftovers
                .iter()
                .filter(|_| !self.settings.only_asks && !self.settings.touches)
                .filter(is_removed),
        );
        if self.progress.has_made_file {
            files::wait_for_next_tick();
        }
        if removed.is_empty() || self.settings.is_silent {
            Ok(())
        } else {
            self.print(&[b"rm ", &removed[..]].concat())
        }
    }
}
