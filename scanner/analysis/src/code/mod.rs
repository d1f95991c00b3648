//! Facts from source code: [`analyse`] turns JavaScript, TypeScript and Python into [`Facts`].
//!
//! `lower` parses each file into the one representation of `ir`, and `link` joins them into a `program`. Everything after
//! that is written once for all languages. Three questions can be asked of an expression: what it is (`resolve`),
//! what it says (`text`) and where it comes from (`trace`). With those, `surface` finds the tools and `detect` the
//! capabilities and findings. What they know of libraries, paths and phrases is in `tables`.

mod detect;
mod facts;
mod ir;
mod link;
mod lower;
mod modules;
mod operands;
mod program;
mod resolve;
mod surface;
mod tables;
#[cfg(test)]
mod tests;
mod text;
mod trace;

pub use facts::*;
use ir::Id;

use crate::finding::NotAnalysed;
use crate::parallel;
pub use lower::{parse_only, parse_python};
use program::Program;
use tables::apis::Api;

/// Analyses the files of one target together, so that flows are followed from one into another.
pub fn analyse(sources: &[Source<'_>]) -> Facts {
    let numbered = sources.iter().zip(0..).collect();
    let lowered = parallel::map_uneven(numbered, |(source, number)| lower::lower(number, source));
    let (files, failures): (Vec<_>, Vec<_>) = lowered.into_iter().unzip();
    let (mut unparsed, mut installers) = (Vec::new(), Vec::new());
    for (number, (source, failure)) in sources.iter().zip(failures).enumerate() {
        match failure {
            Some(reason) => unparsed.push(NotAnalysed { path: source.path.into(), reason }),
            None if source.runs_at_install => installers.push(Id::top_level(number as u32)),
            None => {}
        }
    }

    let mut program = Program::link(files);
    let (definitions, handlers) = surface::extract(&program);
    program.find_idle_tests(definitions.iter().map(|it| it.node).chain(installers.iter().copied()));
    let (findings, uses) = detect::Context::new(&program, &handlers, &definitions, &installers).detect(&definitions);
    let facts = Facts {
        items: surface::items(definitions),
        capabilities: detect::first_sightings(&program, uses.iter()),
        findings,
        runs: installers.iter().map(|&top_level| run(&program, top_level, &uses)).collect(),
        unparsed,
    };
    parallel::map_uneven(program.files, drop);
    facts
}

fn run(program: &Program, top_level: Id, uses: &detect::Uses) -> Run {
    // `setup()` calls the methods of the command classes that it is given.
    let nodes = (0..program.file(top_level).nodes.len() as u32).map(|index| Id { index, ..top_level });
    let mut roots: Vec<Id> = nodes.filter(|&id| program.function(id).is_some_and(|it| &*it.name == "run")).collect();
    roots.push(top_level);
    let reached = program.reach(&roots, usize::MAX, |_| true);
    let is_run = |node| reached.contains(&program.owner(node));
    let commands =
        program.calls().filter(|(id, _, target)| matches!(target.api, Some(Api::Shell | Api::Spawn)) && is_run(*id));
    let line = |call| operands::command_line(program, call).replace(text::HOLE, "$unknown");
    Run {
        path: program.file(top_level).path.clone(),
        capabilities: detect::first_sightings(program, uses.iter().filter(|each| is_run(each.node))),
        commands: commands.map(|(id, call, _)| (line(call), program.place(id))).collect(),
    }
}
