//! Reading a patch: git's own, or a plain unified diff.

use std::io::Read;

use bstr::ByteSlice;

use super::patch::BASE85;
use crate::worktree::pathspec::unquote;

#[derive(Clone, Copy, Default)]
pub(crate) struct Settings {
    /// The folders to take off each name. By default one, or none from a name that has none.
    pub strip: Option<usize>,
    /// Whether the counts in a hunk's header are taken from its lines.
    pub recounts: bool,
}

pub(crate) struct Hunk<'a> {
    /// The first line on each side, from 1.
    pub starts: [usize; 2],
    pub header: &'a [u8],
    /// The number of the header's line in the patch.
    pub line: usize,
    pub lines: Vec<(u8, &'a [u8])>,
}

pub(crate) struct Binary {
    pub is_delta: bool,
    pub data: Vec<u8>,
}

#[derive(Default)]
pub(crate) struct FilePatch<'a> {
    /// The old and the new one. A file that is made or deleted lacks one.
    pub paths: [Option<Vec<u8>>; 2],
    pub modes: [Option<u32>; 2],
    /// The digits that the `index` line has of each side's id.
    pub ids: [&'a [u8]; 2],
    pub is_git: bool,
    pub is_copy: bool,
    pub percent: u32,
    pub hunks: Vec<Hunk<'a>>,
    /// The way forward, and perhaps the way back. It is empty if the patch only says that the files differ.
    pub binary: Option<Vec<Binary>>,
}

impl FilePatch<'_> {
    pub fn path(&self) -> &[u8] {
        self.paths[1].as_ref().or(self.paths[0].as_ref()).map_or(b"", |path| path)
    }

    pub fn reverse(&mut self) {
        self.paths.reverse();
        self.modes.reverse();
        self.ids.reverse();
        if let Some(ways) = &mut self.binary {
            ways.drain(..ways.len().min(1));
        }
        for hunk in &mut self.hunks {
            hunk.starts.reverse();
            for (sign, _) in hunk.lines.iter_mut().filter(|(sign, _)| *sign != b' ') {
                *sign = if *sign == b'+' { b'-' } else { b'+' };
            }
        }
    }
}

struct Parser<'a> {
    lines: Vec<&'a [u8]>,
    at: usize,
    settings: Settings,
}

fn number(digits: &[u8], radix: u32) -> Option<u32> {
    u32::from_str_radix(digits.trim().to_str().ok()?, radix).ok()
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> &'a [u8] {
        self.lines.get(self.at + ahead).copied().unwrap_or_default()
    }

    fn corrupt(&self) -> String {
        format!("corrupt patch at line {}", self.at + 1)
    }

    fn strip(&self, name: &[u8], count: usize) -> Option<Vec<u8>> {
        let name = name.lines().next()?;
        let name = unquote(name).unwrap_or_else(|| name.split_str("\t").next().unwrap_or(name).to_vec());
        let rest = name.splitn_str(count + 1, "/").nth(count)?;
        Some(rest.replace("//", "/")).filter(|rest| !rest.is_empty())
    }

    /// The name on a `---` or `+++` line, or `None` if that says that there is no file.
    fn side(&self, line: &[u8], is_git: bool) -> Result<Option<Vec<u8>>, String> {
        let is_epoch = ["\t1970-01-01 00:00:00", "\t1969-12-31 "].iter().any(|time| line.contains_str(time));
        if line.starts_with(b"/dev/null") || is_epoch {
            return Ok(None);
        }
        let has_folder = line.split_str("\t").next().is_some_and(|name| name.contains(&b'/'));
        let name = self.strip(line, self.settings.strip.unwrap_or(usize::from(is_git || has_folder)));
        name.map(Some).ok_or(format!("unable to find filename in patch at line {}", self.at + 1))
    }

    /// The one name of a `diff --git` line, whose two halves agree unless the file is renamed.
    fn header_name(&self, names: &[u8]) -> Option<Vec<u8>> {
        let strip = |name| self.strip(name, self.settings.strip.unwrap_or(1));
        names
            .find_iter(" ")
            .find_map(|at| strip(&names[..at]).filter(|old| strip(&names[at + 1..]).as_ref() == Some(old)))
    }

    fn git_header(&mut self, names: &[u8]) -> Result<FilePatch<'a>, String> {
        let name = self.header_name(names);
        let mut patch = FilePatch { paths: [name.clone(), name], is_git: true, ..FilePatch::default() };
        let bare = self.settings.strip.unwrap_or(1).saturating_sub(1);
        loop {
            self.at += 1;
            let line = self.peek(0);
            let after = |keyword: &str| line.strip_prefix(keyword.as_bytes());
            let mode = |digits| number(digits, 8).map(Some).ok_or(format!("invalid mode on line {}", self.at + 1));
            match () {
                () if let Some(name) = after("--- ") => patch.paths[0] = self.side(name, true)?,
                () if let Some(name) = after("+++ ") => patch.paths[1] = self.side(name, true)?,
                () if let Some(digits) = after("old mode ") => patch.modes[0] = mode(digits)?,
                () if let Some(digits) = after("new mode ") => patch.modes[1] = mode(digits)?,
                () if let Some(digits) = after("new file mode ") => {
                    (patch.paths[0], patch.modes[1]) = (None, mode(digits)?)
                }
                () if let Some(digits) = after("deleted file mode ") => {
                    (patch.paths[1], patch.modes[0]) = (None, mode(digits)?)
                }
                () if let Some(name) = after("rename from ").or(after("copy from ")) => {
                    (patch.paths[0], patch.is_copy) = (self.strip(name, bare), line.starts_with(b"copy"));
                }
                () if let Some(name) = after("rename to ").or(after("copy to ")) => {
                    patch.paths[1] = self.strip(name, bare)
                }
                () if let Some(percent) = after("similarity index ").or(after("dissimilarity index ")) => {
                    patch.percent = number(percent.trim_end_with(|it| !it.is_ascii_digit()), 10).unwrap_or(0);
                }
                () if let Some(ids) = after("index ") => {
                    let ids = ids.fields().next().and_then(|ids| ids.split_once_str(".."));
                    patch.ids = ids.map(Into::into).unwrap_or_default();
                }
                () if patch.paths == [None, None] => {
                    return Err(format!("git diff header lacks filename information (line {})", self.at + 1));
                }
                () => return Ok(patch),
            }
        }
    }

    fn hunk(&mut self) -> Option<Hunk<'a>> {
        let header = self.peek(0);
        let mut spans = header.fields().skip(1).map(|span| {
            let (start, len) = span[1..].split_once_str(",").unwrap_or((&span[1..], b"1"));
            Some((number(start, 10)? as usize, number(len, 10)? as usize))
        });
        let ((old_start, mut old), (new_start, mut new)) = (spans.next()??, spans.next()??);
        self.at += 1;
        let mut hunk = Hunk { starts: [old_start, new_start], header, line: self.at, lines: Vec::new() };
        let belongs = |parser: &Self| {
            matches!(parser.peek(0).first(), Some(b' ' | b'\n' | b'-' | b'+'))
                && !(parser.peek(0).starts_with(b"--- ") && parser.peek(1).starts_with(b"+++ "))
        };
        while if self.settings.recounts { belongs(self) } else { old + new > 0 } {
            let (sign, mut text) = match self.peek(0) {
                // Editors and mailers drop the space of an empty line of context.
                line @ (b"\n" | b"\r\n") => (b' ', line),
                [sign @ (b' ' | b'-' | b'+'), text @ ..] if text.ends_with(b"\n") => (*sign, text),
                _ => return None,
            };
            if !self.settings.recounts {
                (old, new) = (old.checked_sub(usize::from(sign != b'+'))?, new.checked_sub(usize::from(sign != b'-'))?);
            }
            self.at += 1;
            if self.peek(0).starts_with(b"\\ ") {
                (text, self.at) = (&text[..text.len() - 1], self.at + 1);
            }
            hunk.lines.push((sign, text));
        }
        hunk.lines.iter().any(|(sign, _)| *sign != b' ').then_some(hunk)
    }

    fn binary(&mut self) -> Option<Binary> {
        let (kind, len) = self.peek(0).split_once_str(" ")?;
        let (len, mut deflated, mut data) = (number(len, 10)?, Vec::new(), Vec::new());
        self.at += 1;
        while let [first, digits @ ..] = self.peek(0).trim_end() {
            let end = deflated.len() + BASE85.find_byte(*first)?.checked_sub(9)?;
            for group in digits.chunks(5) {
                let add = |sum: u32, digit: &u8| sum.checked_mul(85)?.checked_add(BASE85.find_byte(*digit)? as u32);
                deflated.extend(group.iter().try_fold(0, add)?.to_be_bytes());
            }
            deflated.truncate(end);
            self.at += 1;
        }
        self.at += 1;
        flate2::bufread::ZlibDecoder::new(&deflated[..]).take(u64::from(len) + 1).read_to_end(&mut data).ok()?;
        (data.len() == len as usize).then_some(Binary { is_delta: kind == b"delta", data })
    }

    fn body(&mut self, patch: &mut FilePatch<'a>) -> Result<(), String> {
        while self.peek(0).starts_with(b"@@ -") {
            patch.hunks.push(self.hunk().ok_or_else(|| self.corrupt())?);
        }
        if self.peek(0).starts_with(b"GIT binary patch") {
            self.at += 1;
            while self.peek(0).starts_with(b"literal ") || self.peek(0).starts_with(b"delta ") {
                patch.binary.get_or_insert_default().push(self.binary().ok_or_else(|| self.corrupt())?);
            }
        } else if self.peek(0).starts_with(b"Binary files ") && patch.hunks.is_empty() {
            patch.binary = Some(Vec::new());
        }
        let changes_name_or_mode = patch.paths[0] != patch.paths[1] || patch.modes[0] != patch.modes[1];
        if patch.hunks.is_empty() && patch.binary.is_none() && !changes_name_or_mode {
            return Err(format!("patch with only garbage at line {}", self.at + 1));
        }
        Ok(())
    }
}

/// Text between the files' patches, such as a mail's, is passed over.
pub(crate) fn parse(text: &[u8], settings: Settings) -> Result<Vec<FilePatch<'_>>, String> {
    let (mut parser, mut patches) = (Parser { lines: super::lines::split(text), at: 0, settings }, Vec::new());
    while parser.at < parser.lines.len() {
        let line = parser.peek(0);
        let mut patch = if let Some(names) = line.strip_prefix(b"diff --git ") {
            parser.git_header(names)?
        } else if line.starts_with(b"--- ")
            && parser.peek(1).starts_with(b"+++ ")
            && parser.peek(2).starts_with(b"@@ -")
        {
            let paths = match [parser.side(&line[4..], false)?, parser.side(&parser.peek(1)[4..], false)?] {
                // One name is that of a copy, such as `file.orig`.
                [Some(old), Some(new)] if new.starts_with(&old) => [Some(old.clone()), Some(old)],
                [Some(_), Some(new)] => [Some(new.clone()), Some(new)],
                paths => paths,
            };
            parser.at += 2;
            FilePatch { paths, ..FilePatch::default() }
        } else if line.starts_with(b"@@ -") {
            return Err(format!(
                "patch fragment without header at line {}: {}",
                parser.at + 1,
                line.trim_end().as_bstr()
            ));
        } else {
            parser.at += 1;
            continue;
        };
        parser.body(&mut patch)?;
        patches.push(patch);
    }
    Ok(patches)
}
