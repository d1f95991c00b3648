//! Finds the patches in a text: unified, context and normal diffs, with git's extra headers.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};
use heimdall_shell_common::arguments::{take_byte, take_number};
use heimdall_shell_common::format::{Dialect, decode_escapes};

use super::hunk::{Hunk, Role, Style};

/// Editors drop blank lines from the end of a file, so this many may be missing from the last hunk.
const MAX_CHOPPED: usize = 3;

const SYMLINK_MODE: u32 = 0o120_000;

type MarkedLine = (u8, Vec<u8>);

/// The changes to one file. Of each pair, the old side comes first.
#[derive(Default)]
pub(super) struct Patch {
    pub names: [Option<Vec<u8>>; 2],
    pub index_name: Option<Vec<u8>>,
    /// The header says that there is no file on this side.
    pub absent: [bool; 2],
    pub modes: [Option<u32>; 2],
    /// git's `renamed` or `copied`.
    pub moved: Option<&'static str>,
    pub is_git: bool,
    pub is_binary: bool,
    /// The mode on git's `index` line.
    pub unchanged_mode: Option<u32>,
    /// Its lines end with a carriage return.
    pub has_cr: bool,
    /// The lines before the first hunk, and those of them that name the files.
    pub preamble: Vec<Vec<u8>>,
    pub headers: [Vec<u8>; 2],
    /// The number of the line that its first hunk starts on.
    pub line: usize,
    pub hunks: Vec<Hunk>,
    /// Why the hunk after these could not be read.
    pub mistake: Option<Failure>,
}

pub(super) struct Parser<'a> {
    lines: Vec<&'a [u8]>,
    next: usize,
    keep_cr: bool,
    strip_cr: bool,
    /// How far the patch is indented as a whole.
    indent: usize,
}

impl Patch {
    pub fn reverse(&mut self) {
        self.names.reverse();
        self.absent.reverse();
        self.modes.reverse();
        self.headers.reverse();
        self.hunks.iter_mut().for_each(Hunk::reverse);
    }

    fn read_name(&mut self, side: usize, text: &[u8]) {
        let (name, time) = split_name(text);
        let is_epoch =
            ["1970-01-01 00:00:00", "Thu Jan  1 00:00:00 1970"].iter().any(|epoch| time.starts_with_str(epoch));
        self.absent[side] |= is_epoch || name == b"/dev/null";
        self.names[side] = Some(name).filter(|name| name != b"/dev/null");
        self.headers[side] = text.trim_end().to_vec();
    }

    fn read_git_header(&mut self, line: &[u8]) {
        let (words, last) = line.trim_end().rsplit_once_str(" ").unwrap_or_default();
        let mode = || u32::from_str_radix(last.to_str().ok()?, 8).ok();
        match words {
            b"old mode" => self.modes[0] = mode(),
            b"new mode" => self.modes[1] = mode(),
            b"deleted file mode" => (self.modes[0], self.absent[1]) = (mode(), true),
            b"new file mode" => (self.modes[1], self.absent[0]) = (mode(), true),
            b"GIT binary" => self.is_binary = true,
            _ if words.starts_with(b"index ") => self.unchanged_mode = mode(),
            _ if line.starts_with(b"rename ") => self.moved = Some("renamed"),
            _ if line.starts_with(b"copy ") => self.moved = Some("copied"),
            _ => {}
        }
    }

    pub fn is_of_symlink(&self) -> bool {
        self.modes.contains(&Some(SYMLINK_MODE)) || self.unchanged_mode == Some(SYMLINK_MODE)
    }

    /// git's headers alone can make, delete or rename a file.
    fn acts_without_hunks(&self) -> bool {
        self.is_git && (self.moved.is_some() || self.is_binary || self.modes != [None; 2])
    }
}

/// A file's name, which ends at a tab if there is one and else at a space, and what follows it.
fn split_name(text: &[u8]) -> (Vec<u8>, &[u8]) {
    let text = text.trim_start().trim_end_with(|c| c == '\n' || c == '\r');
    if let Some(quoted) = text.strip_prefix(b"\"")
        && let Some(end) = quoted.find_iter("\"").find(|&at| !quoted[..at].ends_with(b"\\"))
    {
        let mut name = Vec::new();
        decode_escapes(&quoted[..end], Dialect::AnsiC, &mut name);
        return (name, quoted[end + 1..].trim());
    }
    let (name, rest) = text.split_once_str("\t").or_else(|| text.split_once_str(" ")).unwrap_or((text, b""));
    (name.trim_end().to_vec(), rest.trim())
}

/// `N` or `N,M`.
fn take_pair(text: &mut &[u8]) -> Option<(usize, Option<usize>)> {
    let number = |text: &mut &[u8]| take_number(text).filter(|number| *number < 1 << 40);
    Some((number(text)?, if take_byte(text, b',') { Some(number(text)?) } else { None }))
}

/// The start from 0 and the count on each side, in a line such as `3,4c5`.
fn normal_command(mut line: &[u8]) -> Option<[(usize, usize); 2]> {
    let (old, letter, new) = (take_pair(&mut line)?, *line.split_off_first()?, take_pair(&mut line)?);
    let range = |(first, last): (usize, Option<usize>), is_empty| match is_empty {
        true => Some((first, 0)),
        false => Some((first.checked_sub(1)?, last.unwrap_or(first).checked_sub(first)? + 1)),
    };
    (b"acd".contains(&letter) && line.trim().is_empty())
        .then_some([range(old, letter == b'a')?, range(new, letter == b'd')?])
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a [u8], keep_cr: bool) -> Self {
        Self { lines: text.lines_with_terminator().collect(), next: 0, keep_cr, strip_cr: false, indent: 0 }
    }

    fn peek(&self, ahead: usize) -> &'a [u8] {
        let line = self.lines.get(self.next + ahead).copied().unwrap_or_default();
        &line[line.iter().take(self.indent).take_while(|byte| b" \t".contains(byte)).count()..]
    }

    fn take(&mut self) -> Outcome<&'a [u8]> {
        if self.next == self.lines.len() {
            return Err(Failure::new("**** unexpected end of file in patch"));
        }
        let line = self.peek(0);
        self.next += 1;
        Ok(line)
    }

    fn malformed(&self) -> Failure {
        Failure::new(format!("**** malformed patch at line {}: {}", self.next, self.lines[self.next - 1].as_bstr()))
    }

    /// The next patch, behind whatever other text there is.
    pub fn advance(&mut self) -> Option<Patch> {
        let mut patch = Patch::default();
        while let Some(whole) = self.lines.get(self.next).copied() {
            self.indent = whole.iter().take_while(|byte| b" \t".contains(byte)).count();
            let line = self.peek(0);
            if let Some(names) = line.strip_prefix(b"diff --git ") {
                if patch.acts_without_hunks() {
                    break;
                }
                let (old, rest) = split_name(names);
                let names = [Some(old), Some(split_name(rest).0)];
                patch = Patch { names, is_git: true, preamble: patch.preamble, ..Patch::default() };
            } else if let Some(name) = line.strip_prefix(b"Index:") {
                patch.index_name = Some(name.trim().to_vec());
            } else if line.starts_with(b"*** ") && self.peek(1).starts_with(b"--- ")
                || line.starts_with(b"--- ") && self.peek(1).starts_with(b"+++ ")
            {
                patch.read_name(0, &line[4..]);
                patch.read_name(1, &self.peek(1)[4..]);
                patch.has_cr = line.ends_with(b"\r\n") && !self.keep_cr;
            } else if let Some(read) = self.hunk_reader() {
                (patch.line, self.strip_cr) = (self.next + 1, patch.has_cr);
                while patch.mistake.is_none() && self.hunk_reader().is_some() {
                    patch.mistake = read(self).map(|hunk| patch.hunks.push(hunk)).err();
                }
                return Some(patch);
            } else if patch.is_git {
                patch.read_git_header(line);
            }
            patch.preamble.push(whole.to_vec());
            self.next += 1;
        }
        patch.line = self.next;
        patch.acts_without_hunks().then_some(patch)
    }

    /// How to read the hunk that starts here, if one does.
    fn hunk_reader(&self) -> Option<fn(&mut Self) -> Outcome<Hunk>> {
        match (self.peek(0), self.peek(1)) {
            (line, _) if line.starts_with(b"@@ -") => Some(Self::unified_hunk),
            (line, next) if line.starts_with(b"********") && next.starts_with(b"*** ") => Some(Self::context_hunk),
            (line, [b'<' | b'>', b' ' | b'\t', ..]) if normal_command(line).is_some() => Some(Self::normal_hunk),
            _ => None,
        }
    }

    /// A line of a hunk as it stands in the file, which the line after it may say has no newline.
    fn content(&mut self, line: &[u8]) -> Vec<u8> {
        let mut text = line.strip_suffix(b"\n").unwrap_or(line).to_vec();
        text.pop_if(|last| self.strip_cr && *last == b'\r');
        if self.peek(0).starts_with(b"\\") {
            self.next += 1;
        } else {
            text.push(b'\n');
        }
        text
    }

    fn unified_hunk(&mut self) -> Outcome<Hunk> {
        let mut header = &self.take()?[4..];
        let old = take_pair(&mut header);
        header = header.trim_start().strip_prefix(b"+").unwrap_or_default();
        let (old, new) = old.zip(take_pair(&mut header)).ok_or_else(|| self.malformed())?;
        let heading = header.trim().strip_prefix(b"@@").ok_or_else(|| self.malformed())?.to_vec();
        let mut left = [old, new].map(|(_, count)| count.unwrap_or(1));
        let starts = [old, new].map(|(first, count)| first.saturating_sub(usize::from(count != Some(0))));
        let mut hunk = Hunk { starts, heading, ..Hunk::default() };
        while left != [0; 2] {
            let is_chopped = self.next == self.lines.len() && left[1] <= MAX_CHOPPED;
            let (role, text) = match if is_chopped { b"\n" } else { self.take()? } {
                [b' ', text @ ..] | text @ ([b'\t' | b'\n', ..] | b"\r\n") => (Role::Context, text),
                [b'-', text @ ..] => (Role::Removed, text),
                [b'+', text @ ..] => (Role::Added, text),
                _ => return Err(self.malformed()),
            };
            for (left, other) in left.iter_mut().zip([Role::Added, Role::Removed]) {
                *left = left.checked_sub(usize::from(role != other)).ok_or_else(|| self.malformed())?;
            }
            hunk.lines.push((role, self.content(text)));
        }
        Ok(hunk)
    }

    fn normal_hunk(&mut self) -> Outcome<Hunk> {
        let [old, new] = normal_command(self.take()?).ok_or_else(|| self.malformed())?;
        let mut hunk = Hunk { starts: [old.0, new.0], style: Style::Normal, ..Hunk::default() };
        for (count, mark, role) in [(old.1, b'<', Role::Removed), (new.1, b'>', Role::Added)] {
            self.next += usize::from(count > 0 && self.peek(0).trim_end() == b"---");
            for _ in 0..count {
                let text = self.take()?.strip_prefix(&[mark]).ok_or_else(|| self.malformed())?;
                hunk.lines.push((role, self.content(text.get(1..).unwrap_or_default())));
            }
        }
        Ok(hunk)
    }

    /// The number of one side's first line, and its lines with their marks. A side with no change lists none.
    fn context_side(&mut self) -> Outcome<(usize, Vec<MarkedLine>)> {
        let mut header = self.take()?.get(4..).unwrap_or_default();
        let (first, last) = take_pair(&mut header).ok_or_else(|| self.malformed())?;
        let mut lines = Vec::new();
        while first + lines.len() <= last.unwrap_or(first)
            && let [mark @ (b' ' | b'!' | b'+' | b'-'), b' ' | b'\t', text @ ..] = self.peek(0)
        {
            self.next += 1;
            lines.push((*mark, self.content(text)));
        }
        Ok((first, lines))
    }

    fn context_hunk(&mut self) -> Outcome<Hunk> {
        self.next += 1;
        let ((old_first, old), (new_first, new)) = (self.context_side()?, self.context_side()?);
        let (mut old, mut new) = (old.into_iter().peekable(), new.into_iter().peekable());
        let mut hunk = Hunk { style: Style::Context, ..Hunk::default() };
        while let Some(line) = old
            .next_if(|(mark, _)| *mark != b' ')
            .map(|(_, text)| (Role::Removed, text))
            .or_else(|| new.next_if(|(mark, _)| *mark != b' ').map(|(_, text)| (Role::Added, text)))
            .or_else(|| old.next().or(new.next()).map(|(_, text)| (Role::Context, text)))
        {
            hunk.lines.push(line);
        }
        hunk.starts =
            [(0, old_first), (1, new_first)].map(|(side, first)| first.saturating_sub(hunk.side(side).take(1).count()));
        Ok(hunk)
    }
}
