//! From source text to the flow representation.

mod builder;
mod excess;
mod javascript;
mod nesting;
mod python;

use builder::Builder;

use super::Source;
use super::ir::File;
use crate::files::{Language, language};

const TOO_DEEP: &str = "it is nested too deeply";

/// Lowers one file. One that cannot be parsed comes back empty, with the reason.
pub fn lower(number: u32, source: &Source<'_>) -> (File, Option<String>) {
    let language = language(source.path);
    let start = || Builder::new(number, source, language.unwrap_or(Language::JavaScript));
    let mut builder = start();
    let outcome = match language {
        None => Err("no parser reads its language".into()),
        Some(_) if u32::try_from(source.text.len()).is_err() => Err("it is too large".into()),
        Some(language) if nesting::is_excessive(source.text, language) => Err(TOO_DEEP.into()),
        Some(Language::JavaScript) => javascript::lower(source, &mut builder),
        Some(Language::Python) => python::lower(source.text, &mut builder),
    };
    match outcome {
        _ if builder.too_deep => (start().finish(), Some(TOO_DEEP.into())),
        Ok(()) => (builder.finish(), None),
        Err(reason) => (start().finish(), Some(reason)),
    }
}

/// The syntax tree of a Python file, if it is valid and its tree is shallow enough to walk and to drop by recursion.
pub fn parse_python(text: &str) -> Option<ruff_python_ast::ModModule> {
    // Not every chain of operators counts as nesting, so the length bounds the depth too.
    if text.len() > 1 << 20 || nesting::is_excessive(text, Language::Python) {
        return None;
    }
    Some(ruff_python_parser::parse_module(text).ok()?.into_syntax())
}

/// Parses a file and drops its tree: the floor that the benchmark compares a scan with.
pub fn parse_only(path: &str, text: &str) {
    match language(path) {
        Some(Language::JavaScript) => {
            let (allocator, kind) = (oxc_allocator::Allocator::default(), oxc_span::SourceType::from_path(path));
            std::hint::black_box(oxc_parser::Parser::new(&allocator, text, kind.unwrap_or_default()).parse());
        }
        Some(Language::Python) => drop(std::hint::black_box(ruff_python_parser::parse_module(text))),
        None => {}
    }
}
