//! What `git grep` finds in one file, and how that is printed.

use std::io::Write;
use std::ops::Range;

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};
use heimdall_patterns::regex::{Options, Regex};

use crate::diff::lines::heading;
use crate::history::filter::syntax;
use crate::{Args, Repository};

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Lines,
    Matches,
    Count,
    Name,
    NameIfNoMatch,
}

pub(super) struct Search {
    /// A line must pass one of these lists, in which each pattern must match or, with `false`, not match.
    alternatives: Vec<Vec<(Regex, bool)>>,
    /// Matches wherever any pattern does, across the lines of a text if it can.
    any: Regex,
    is_inverted: bool,
    needs_all: bool,
    form: Form,
    limit: usize,
    before: usize,
    after: usize,
    shows_function: bool,
    shows_name: bool,
    shows_number: bool,
    shows_column: bool,
    has_heading: bool,
    has_break: bool,
    as_text: bool,
    skips_binary: bool,
    pub ends_in_nul: bool,
    pub is_quiet: bool,
}

impl Search {
    pub fn new(repo: &Repository, args: &Args, bare_pattern: Option<Vec<u8>>) -> Outcome<Self> {
        let options = Options {
            ignore_case: args.has("-i"),
            word: args.has("-w"),
            lines: true,
            lenient: true,
            ..Options::default()
        };
        let compile = |patterns: &[Vec<u8>]| Regex::any_of(patterns, syntax(args), options).map_err(Failure::new);
        let (mut alternatives, mut all, mut joins, mut wants) = (Vec::<Vec<_>>::new(), Vec::new(), false, true);
        let options = (0..=args.operands.len() + 1).flat_map(|place| args.just_before(place));
        for (option, value) in options.chain(bare_pattern.as_deref().map(|pattern| ("-e", pattern))) {
            let patterns: Vec<_> = match option {
                "-e" => value.split_str("\n").map(<[u8]>::to_vec).collect(),
                "-f" => repo.read_input(value)?.lines().filter(|line| !line.is_empty()).map(<[u8]>::to_vec).collect(),
                _ => {
                    (joins, wants) = (joins || option == "--and", wants != (option == "--not"));
                    continue;
                }
            };
            match alternatives.last_mut().filter(|_| joins) {
                Some(last) => last.push((compile(&patterns)?, wants)),
                None => alternatives.push(vec![(compile(&patterns)?, wants)]),
            }
            all.extend(patterns);
            (joins, wants) = (false, true);
        }
        let forms = [("-l", Form::Name), ("-L", Form::NameIfNoMatch), ("-c", Form::Count), ("-o", Form::Matches)];
        let context = |flag| Ok::<_, Failure>(args.number(flag)?.or(args.number("-C")?).unwrap_or(0));
        Ok(Self {
            alternatives,
            any: compile(&all)?,
            is_inverted: args.has("-v"),
            needs_all: args.has("--all-match"),
            form: forms.into_iter().find(|(flag, _)| args.has(flag)).map_or(Form::Lines, |(_, form)| form),
            limit: args.number::<isize>("-m")?.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX),
            before: context("-B")?,
            after: context("-A")?,
            shows_function: args.has("-p"),
            shows_name: args.last_of(&["-h", "-H"]) != Some("-h"),
            shows_number: args.has("-n") || repo.config.is_on("grep.linenumber", false),
            shows_column: args.has("--column"),
            has_heading: args.has("--heading"),
            has_break: args.has("--break"),
            as_text: args.has("--text"),
            skips_binary: args.has("-I"),
            ends_in_nul: args.has("-z"),
            is_quiet: args.has("-q"),
        })
    }

    /// Whether only lines that [`any`](Self::any) finds in the whole text can pass.
    fn can_skip_ahead(&self) -> bool {
        !self.is_inverted
            && !self.any.needs_single_lines()
            && self.alternatives.iter().flatten().all(|(_, wants)| *wants)
    }

    /// A quick test. If it fails, [`report`](Self::report) would give nothing.
    pub fn may_report(&self, content: &[u8]) -> bool {
        self.form == Form::NameIfNoMatch || !self.can_skip_ahead() || self.any.is_match(content) != Ok(false)
    }

    /// The numbers, from 0, and the bytes of the lines that pass.
    fn find_lines(&self, content: &[u8], limit: usize) -> Outcome<Vec<(usize, Range<usize>)>> {
        let searcher = self.can_skip_ahead().then(|| self.any.on(content)).transpose().map_err(Failure::new)?;
        let is_decided = searcher.is_some() && matches!(&self.alternatives[..], [only] if only.len() == 1);
        let (mut found, mut start, mut number, mut has_passed) =
            (Vec::new(), 0, 0, vec![false; self.alternatives.len()]);
        while start < content.len() && (found.len() < limit || self.needs_all) {
            if let Some(searcher) = &searcher {
                let Some(at) = searcher.earliest_at(start).map_err(Failure::new)? else { break };
                let skipped = content[start..at].rfind_byte(b'\n').map_or(0, |newline| newline + 1);
                (number, start) =
                    (number + memchr::memchr_iter(b'\n', &content[start..start + skipped]).count(), start + skipped);
            }
            let line = start..content[start..].find_byte(b'\n').map_or(content.len(), |len| start + len);
            let mut passes = false;
            for (terms, has_passed) in self.alternatives.iter().zip(&mut has_passed) {
                let holds = is_decided
                    || terms.iter().all(|(regex, wants)| regex.is_match(&content[line.clone()]) == Ok(*wants));
                (passes, *has_passed) = (passes | holds, *has_passed | holds);
            }
            if passes != self.is_inverted && start < content.len() {
                found.push((number, line.clone()));
            }
            (start, number) = (line.end + 1, number + 1);
        }
        found.truncate(if self.needs_all && has_passed.contains(&false) { 0 } else { limit });
        Ok(found)
    }

    fn write_line(&self, out: &mut Vec<u8>, label: &[u8], number: usize, sign: u8, line: &[u8]) -> Outcome<()> {
        let mut parts = Vec::from_iter(Some(0..line.len()));
        if sign == b':' && (self.form == Form::Matches || self.shows_column) {
            let matches: Vec<_> = self.any.find_all(line).map_err(Failure::new)?;
            parts =
                if self.form == Form::Matches { matches } else { vec![matches.first().cloned().unwrap_or_default()] };
        }
        let separator = if self.ends_in_nul { '\0' } else { sign.into() };
        for part in parts {
            if self.shows_name && !self.has_heading {
                out.extend_from_slice(label);
                out.push(separator as u8);
            }
            if self.shows_number {
                write!(out, "{}{separator}", number + 1)?;
            }
            if self.shows_column && sign == b':' {
                write!(out, "{}{separator}", part.start + 1)?;
            }
            out.extend_from_slice(if self.form == Form::Matches { &line[part] } else { line });
            out.push(b'\n');
        }
        Ok(())
    }

    fn write_with_context(
        &self,
        out: &mut Vec<u8>,
        label: &[u8],
        content: &[u8],
        found: &[(usize, Range<usize>)],
    ) -> Outcome<()> {
        let (lines, mut next) = (content.strip_suffix(b"\n").unwrap_or(content).split_str("\n").collect::<Vec<_>>(), 0);
        for (at, &(number, _)) in found.iter().enumerate() {
            let start = number.saturating_sub(self.before).max(next);
            let end = found
                .get(at + 1)
                .map_or(lines.len(), |it| it.0)
                .min(number.saturating_add(self.after).saturating_add(1));
            let function =
                (next..number).rev().filter(|_| self.shows_function).find(|&it| heading(lines[it], None).is_some());
            for shown in function.filter(|&it| it < start).into_iter().chain(start..end) {
                if next > 0 && shown > next && self.before + self.after > 0 {
                    out.extend_from_slice(b"--\n");
                }
                let sign = if shown == number {
                    b':'
                } else if Some(shown) == function {
                    b'='
                } else {
                    b'-'
                };
                self.write_line(out, label, shown, sign, lines[shown])?;
                next = shown + 1;
            }
        }
        Ok(())
    }

    /// `None` if the file does not count as found.
    pub fn report(
        &self,
        content: &[u8],
        label: &[u8],
        is_binary: impl FnOnce() -> bool,
        follows_other: bool,
    ) -> Outcome<Option<Vec<u8>>> {
        let is_binary = !self.as_text && is_binary();
        let needs_one = self.is_quiet || matches!(self.form, Form::Name | Form::NameIfNoMatch);
        let found = self.find_lines(content, if needs_one { self.limit.min(1) } else { self.limit })?;
        if (is_binary && self.skips_binary) || found.is_empty() != (self.form == Form::NameIfNoMatch) {
            return Ok(None);
        }
        let mut out = Vec::new();
        match self.form {
            _ if self.is_quiet => {}
            Form::Name | Form::NameIfNoMatch => out = [label, if self.ends_in_nul { b"\0" } else { b"\n" }].concat(),
            Form::Count if !self.shows_name => writeln!(out, "{}", found.len())?,
            Form::Count => {
                writeln!(out, "{}{}{}", label.as_bstr(), if self.ends_in_nul { '\0' } else { ':' }, found.len())?
            }
            _ if is_binary => writeln!(out, "Binary file {} matches", label.as_bstr())?,
            _ => {
                let has_context = self.before > 0 || self.after > 0;
                if follows_other && (self.has_break || has_context) {
                    out.extend_from_slice(if self.has_break { b"\n" } else { b"--\n" });
                }
                if self.has_heading {
                    out.extend([label, b"\n"].concat());
                }
                if has_context || self.shows_function {
                    self.write_with_context(&mut out, label, content, &found)?;
                } else {
                    found.into_iter().try_for_each(|(number, line)| {
                        self.write_line(&mut out, label, number, b':', &content[line])
                    })?;
                }
            }
        }
        Ok(Some(out))
    }
}
