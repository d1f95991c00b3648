//! Which members are meant, and what they are called.

use bstr::ByteSlice;
use heimdall_command::{Context, Failure, Outcome};
use heimdall_patterns::regex::{self, Captures, Regex, Syntax};
use heimdall_shell_common::arguments::read_list;

use super::flags::Flags;
use super::{Job, Operand, cannot};
use crate::shared::glob::Globs;

const VERSION_CONTROL: &str = "CVS .cvsignore RCS SCCS .svn .git .gitignore .gitattributes .gitmodules .bzr .bzrignore .bzrtags .hg .hgignore .hgtags _darcs";

pub(super) struct Names {
    /// The patterns of each option, with its position.
    excluded: Vec<(usize, Globs)>,
    anchored: bool,
    transforms: Vec<Transform>,
}

struct Transform {
    regex: Regex,
    replacement: Vec<u8>,
    global: bool,
    roles: Vec<Role>,
}

/// What a name is. A transform applies to all three, unless its flags say otherwise.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Member,
    SymlinkTarget,
    HardLinkTarget,
}

impl Names {
    pub fn new(context: &Context, flags: &Flags) -> Outcome<Self> {
        let globs = |patterns: Vec<Vec<u8>>| Globs::new(context, patterns, flags.ignore_case);
        let mut excluded: Vec<_> =
            flags.exclude.iter().map(|(at, pattern)| (*at, globs(vec![pattern.clone()]))).collect();
        for (at, file) in &flags.exclude_from {
            excluded.push((*at, globs(read_list(context, file, b'\n').map_err(|error| cannot("open", file, error))?)));
        }
        for (given, patterns) in [(&flags.exclude_vcs, VERSION_CONTROL), (&flags.exclude_backups, "*~ .#* #*#")] {
            excluded.extend(given.iter().map(|(at, _)| (*at, globs(patterns.split(' ').map(Vec::from).collect()))));
        }
        let mut transforms = Vec::new();
        for mut text in flags.transforms.iter().map(Vec::as_slice) {
            while !text.is_empty() {
                transforms.push(Transform::take(&mut text)?);
            }
        }
        Ok(Self { excluded, anchored: flags.anchored, transforms })
    }

    /// Whether one of the options up to `position` leaves this name out.
    pub fn is_excluded(&self, name: &[u8], position: usize) -> bool {
        self.excluded.iter().filter(|(at, _)| *at <= position).any(|(_, globs)| {
            with_parents(name).any(|name| if self.anchored { globs.matches(name) } else { globs.matches_a_tail(name) })
        })
    }

    pub fn transform(&self, name: &[u8], role: Role) -> Outcome<Vec<u8>> {
        let mut transforms = self.transforms.iter().filter(|transform| transform.roles.contains(&role));
        transforms.try_fold(name.to_vec(), |name, transform| transform.apply(&name)).map_err(Failure::new)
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
        if let Some(letter) = letters.iter().find(|letter| !b"gixrRsShH".contains(letter)) {
            return Err(Failure::new(format!("Unknown flag in transform expression: {}", letter.escape_ascii())));
        }
        let syntax = if letters.contains(&b'x') { Syntax::Extended } else { Syntax::Basic };
        let regex =
            Regex::new(&pattern, syntax, regex::Options { ignore_case: letters.contains(&b'i'), ..Default::default() });
        let roles = [(Role::Member, b'r'), (Role::SymlinkTarget, b's'), (Role::HardLinkTarget, b'h')];
        let is_on = |letter: u8| letters.rfind_byte(letter.to_ascii_uppercase()) <= letters.rfind_byte(letter);
        let roles = roles.into_iter().filter(|(_, letter)| is_on(*letter)).map(|(role, _)| role).collect();
        Ok(Self { regex: regex.map_err(Failure::new)?, replacement, global: letters.contains(&b'g'), roles })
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
            heimdall_patterns::pattern::escape(name, &mut plain);
            Globs::new(
                job.context,
                [if job.flags.wildcards > job.flags.no_wildcards { name } else { &plain }],
                job.flags.ignore_case,
            )
        };
        Self { patterns: job.operands.iter().map(|it| (pattern(without_slash(&it.name)), false)).collect() }
    }

    /// Which of the job's folders a member belongs in, if it is meant at all.
    pub fn folder_of(&mut self, job: &Job, name: &[u8]) -> Option<usize> {
        let mut folder = self.patterns.is_empty().then_some(job.folders.len() - 1);
        for ((pattern, has_matched), operand) in self.patterns.iter_mut().zip(&job.operands) {
            let matches =
                |name| if job.flags.no_anchored { pattern.matches_a_tail(name) } else { pattern.matches(name) };
            if with_parents(name).take(if job.flags.recurses(operand.position) { usize::MAX } else { 1 }).any(matches) {
                (folder, *has_matched) = (folder.or(Some(operand.folder)), true);
            }
        }
        folder.filter(|_| !job.names.is_excluded(name, usize::MAX))
    }

    pub fn report_missing(&self, job: &Job) {
        for (Operand { name, .. }, _) in
            job.operands.iter().zip(&self.patterns).filter(|(_, (_, has_matched))| !has_matched)
        {
            if name.find_byteset("*?[").is_some() && !job.flags.wildcards.is_set() {
                job.context.warn(
                    "Pattern matching characters used in file names\ntar: Use --wildcards to enable pattern matching",
                );
            }
            job.context.complain(format_args!("{}: Not found in archive", name.as_bstr()));
        }
    }
}
