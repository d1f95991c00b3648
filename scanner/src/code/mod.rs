//! Facts from source code: [`analyse`] turns JavaScript, TypeScript and Python into [`Facts`].

mod facts;

pub use facts::*;

/// Every rule that [`analyse`] can report.
pub static RULES: &[&Rule] = &[];

/// Whether `path` names a file in a language that [`analyse`] reads.
pub fn is_source(path: &str) -> bool {
    let ending = path.rsplit_once('.').map_or("", |(_, ending)| ending);
    matches!(ending, "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" | "py")
}

/// Analyses the files of one target together, so that flows are followed from one into another.
pub fn analyse(sources: &[Source<'_>]) -> Facts {
    let unparsed = |source: &Source<'_>| Unparsed { path: source.path.into(), reason: "no parser reads it".into() };
    Facts { unparsed: sources.iter().map(unparsed).collect(), ..Facts::default() }
}
