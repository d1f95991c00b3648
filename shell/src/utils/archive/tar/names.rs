//! Which members are meant, and what they are called.

use bstr::ByteSlice;

use super::flags::Flags;
use super::{Job, cannot};
use crate::Context;
use crate::command::{Failure, Outcome};
use crate::regex::{self, Captures, Regex, Syntax};
use crate::utils::shared::arguments::read_list;
use crate::utils::shared::glob::Globs;

const VERSION_CONTROL: &str = "CVS .cvsignore RCS SCCS .svn .git .gitignore .gitattributes .gitmodules .bzr .bzrignore .bzrtags .hg .hgignore .hgtags _darcs";

pub(super) struct Names {
    excluded: Globs,
    anchored: bool,
    transforms: Vec<Transform>,
}

struct Transform {
    regex: Regex,
    replacement: Vec<u8>,
    global: bool,
}

impl Names {
    pub fn new(context: &Context, flags: &Flags) -> Outcome<Self> {
        let mut patterns = flags.exclude.clone();
        for file in &flags.exclude_from {
            patterns.extend(read_list(context, file, b'\n').map_err(|error| cannot("open", file, error))?);
        }
        patterns.extend(VERSION_CONTROL.split(' ').filter(|_| flags.exclude_vcs).map(Vec::from));
        patterns.extend(["*~", ".#*", "#*#"].into_iter().filter(|_| flags.exclude_backups).map(Vec::from));
        let mut transforms = Vec::new();
        for mut text in flags.transforms.iter().map(Vec::as_slice) {
            while !text.is_empty() {
                transforms.push(Transform::take(&mut text)?);
            }
        }
        Ok(Self { excluded: Globs::new(context, patterns, flags.ignore_case), anchored: flags.anchored, transforms })
    }

    pub fn is_excluded(&self, name: &[u8]) -> bool {
        !self.excluded.is_empty()
            && with_parents(name).any(|name| {
                if self.anchored { self.excluded.matches(name) } else { self.excluded.matches_a_tail(name) }
            })
    }

    pub fn transform(&self, name: &[u8]) -> Outcome<Vec<u8>> {
        self.transforms.iter().try_fold(name.to_vec(), |name, transform| transform.apply(&name)).map_err(Failure::new)
    }
}

fn without_slash(name: &[u8]) -> &[u8] {
    name.trim_end_with(|last| last == '/')
}

/// The name, and then each folder above it.
fn with_parents(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    let name = without_slash(name);
    [name].into_iter().chain(memchr::memrchr_iter(b'/', name).map(|slash| &name[..slash]))
}

impl Transform {
    fn take(text: &mut &[u8]) -> Outcome<Self> {
        let invalid = || Failure::new("Invalid transform expression");
        let Some([b's', delimiter]) = text.split_off(..2) else { return Err(invalid()) };
        let mut part = || {
            let mut escaped = false;
            let end = text.iter().position(|byte| {
                let is_end = !escaped && byte == delimiter;
                escaped = !escaped && *byte == b'\\';
                is_end
            })?;
            Some(text.split_off(..=end)?[..end].to_vec())
        };
        let (pattern, replacement) = part().zip(part()).ok_or_else(invalid)?;
        let (letters, rest) = text.split_once_str(";").unwrap_or((text, b""));
        *text = rest;
        if let Some(letter) = letters.iter().find(|letter| !b"gixrShH".contains(letter)) {
            return Err(Failure::new(format!("Unknown flag in transform expression: {}", letter.escape_ascii())));
        }
        let syntax = if letters.contains(&b'x') { Syntax::Extended } else { Syntax::Basic };
        let regex =
            Regex::new(&pattern, syntax, regex::Options { ignore_case: letters.contains(&b'i'), ..Default::default() });
        Ok(Self { regex: regex.map_err(Failure::new)?, replacement, global: letters.contains(&b'g') })
    }

    fn apply(&self, name: &[u8]) -> Result<Vec<u8>, regex::Error> {
        let (mut matches, mut captures, mut out, mut end) =
            (self.regex.on(name)?.matches(), Captures::default(), Vec::new(), 0);
        while let Some(found) = matches.advance(Some(&mut captures))? {
            out.extend_from_slice(&name[end..found.start]);
            let mut bytes = self.replacement.iter();
            while let Some(&byte) = bytes.next() {
                match (byte, if byte == b'\\' { bytes.next() } else { None }) {
                    (b'&', _) => out.extend_from_slice(&name[found.clone()]),
                    (_, Some(digit @ b'0'..=b'9')) => {
                        out.extend_from_slice(captures.text(usize::from(digit - b'0'), name))
                    }
                    (_, escaped) => out.push(*escaped.unwrap_or(&byte)),
                }
            }
            end = found.end;
            if !self.global {
                break;
            }
        }
        out.extend_from_slice(&name[end..]);
        Ok(out)
    }
}

/// The members that the operands name.
pub(super) struct Selection {
    /// Each operand as a pattern, and whether it has matched.
    patterns: Vec<(Globs, bool)>,
}

impl Selection {
    pub fn new(job: &Job) -> Self {
        let pattern = |name: &[u8]| {
            let mut plain = Vec::new();
            crate::pattern::escape(name, &mut plain);
            Globs::new(
                job.context,
                [if job.flags.wildcards > job.flags.no_wildcards { name } else { &plain }],
                job.flags.ignore_case,
            )
        };
        Self { patterns: job.operands.iter().map(|(_, name)| (pattern(without_slash(name)), false)).collect() }
    }

    pub fn includes(&mut self, job: &Job, name: &[u8]) -> bool {
        let mut is_named = self.patterns.is_empty();
        for (pattern, has_matched) in &mut self.patterns {
            let matches =
                |name| if job.flags.no_anchored { pattern.matches_a_tail(name) } else { pattern.matches(name) };
            if with_parents(name).take(if job.flags.no_recursion { 1 } else { usize::MAX }).any(matches) {
                (is_named, *has_matched) = (true, true);
            }
        }
        is_named && !job.names.is_excluded(name)
    }

    pub fn report_missing(&self, job: &Job) {
        for ((_, name), _) in job.operands.iter().zip(&self.patterns).filter(|(_, (_, has_matched))| !has_matched) {
            if name.find_byteset("*?[").is_some() && !job.flags.wildcards.is_set() {
                job.context.warn(
                    "Pattern matching characters used in file names\ntar: Use --wildcards to enable pattern matching",
                );
            }
            job.context.complain(format_args!("{}: Not found in archive", name.as_bstr()));
        }
    }
}
