//! `read`

use std::time::{Duration, Instant};

use bstr::ByteSlice;
use heimdall_patterns::pattern::characters;
use heimdall_shell_syntax::as_name;

use super::reader::{Reader, delimiter};
use super::{Args, Builtin, Flags, refuse};
use crate::exec::{Exec, Interp, Place};
use crate::expand::{is_separator, is_space};

pub(super) const READ: Builtin = Builtin {
    name: "read",
    synopsis: "[-ers] [-a array] [-d delim] [-i text] [-n nchars] [-N nchars] [-p prompt] [-t timeout] [-u fd] [name ...]",
    help:
        "Reads a line and splits it at IFS into the names, or puts it whole in REPLY. It fails at the end of the input.
  -a  put the fields in an array
  -d  stop at this character, or at NUL if it is empty
  -n  stop after so many characters
  -N  read just so many, and do not split them
  -p  a prompt, if the input is a terminal
  -r  backslashes are ordinary
  -t  give up after so many seconds
  -u  read from this descriptor",
    run,
};

/// 128 and `SIGALRM`.
const TIMED_OUT: u8 = 142;

#[derive(Default)]
struct Line {
    text: Vec<u8>,
    /// The offsets of the characters that followed a backslash, in order.
    escaped: Vec<usize>,
}

fn run(shell: &mut Interp, args: Args) -> Exec {
    let flags = Flags::parse(shell, args, "ersa:d:i:n:N:p:t:u:")?;
    let most = flags
        .last_of(b"nN")
        .map(|letter| flags.number::<usize>(shell, letter, "invalid number"))
        .transpose()?
        .flatten();
    let timeout =
        flags.value(b't').map(|text| seconds(text).ok_or_else(|| refuse(shell, text, "invalid timeout specification")));
    let timeout = timeout.transpose()?;
    let timeout = timeout.or_else(|| seconds(shell.variable("TMOUT")?).filter(|default| !default.is_zero()));
    let mut reader = Reader::open(shell, &flags)?;
    if timeout == Some(Duration::ZERO) {
        return Ok((!reader.stream.wait_readable(Instant::now(), &shell.cancel).unwrap_or(false)).into());
    }
    if let Some(name) = flags.operands.first() {
        Place::parse(name).ok_or_else(|| shell.invalid_name(name))?;
    }
    if let Some(prompt) = flags.value(b'p').filter(|_| reader.stream.is_terminal()) {
        shell.write_stderr(prompt);
    }
    reader.deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    let (mut line, raw, stop) = (Line::default(), flags.has(b'r'), delimiter(&flags));
    let is_whole = match most {
        Some(most) => line.read_some(shell, &mut reader, most, Some(stop).filter(|_| !flags.has(b'N')), raw)?,
        None => line.read(shell, &mut reader, stop, raw)?,
    };
    reader.give_back();
    assign(shell, &flags, line)?;
    Ok(if reader.timed_out { TIMED_OUT } else { (!is_whole).into() })
}

fn seconds(text: &[u8]) -> Option<Duration> {
    Duration::try_from_secs_f64(if text.is_empty() { 0.0 } else { text.to_str().ok()?.parse().ok()? }).ok()
}

/// Both ways to read return whether they ended before the input did.
impl Line {
    fn read(&mut self, shell: &Interp, reader: &mut Reader, stop: u8, raw: bool) -> Exec<bool> {
        loop {
            let start = self.text.len();
            let found = reader.until(shell, [stop, if raw { stop } else { b'\\' }], &mut self.text)?;
            if self.text[start..].contains(&0) {
                let piece = self.text.split_off(start);
                self.text.extend(piece.into_iter().filter(|&byte| byte != 0));
            }
            if raw || found != Some(b'\\') {
                return Ok(found.is_some());
            }
            self.read_escaped(shell, reader)?;
        }
    }

    fn read_some(
        &mut self,
        shell: &Interp,
        reader: &mut Reader,
        most: usize,
        stop: Option<u8>,
        raw: bool,
    ) -> Exec<bool> {
        let mut count = 0;
        while count < most {
            let start = self.text.len();
            match reader.byte(shell)? {
                None => return Ok(false),
                Some(b'\\') if !raw => self.read_escaped(shell, reader)?,
                byte if byte == stop => break,
                Some(0) => {}
                Some(byte) => self.text.push(byte),
            }
            if !shell.counts_bytes(&self.text[start..]) {
                for _ in 1..self.text[start].leading_ones() {
                    if reader.peek(shell)?.is_some_and(|byte| byte.leading_ones() == 1) {
                        self.text.extend(reader.byte(shell)?);
                    }
                }
            }
            count += usize::from(self.text.len() > start);
            shell.check_value_size(self.text.len())?;
        }
        Ok(true)
    }

    fn read_escaped(&mut self, shell: &Interp, reader: &mut Reader) -> Exec<()> {
        if let Some(byte) = reader.byte(shell)?.filter(|byte| !matches!(byte, b'\n' | 0)) {
            self.escaped.push(self.text.len());
            self.text.push(byte);
        }
        Ok(())
    }
}

struct Fields<'a> {
    line: &'a Line,
    ifs: Vec<u8>,
    at: usize,
}

impl Fields<'_> {
    /// The separator that starts at this offset.
    fn separator(&self, at: usize) -> Option<&[u8]> {
        let character = characters(&self.line.text[at..]).next()?;
        (is_separator(character, &self.ifs) && self.line.escaped.binary_search(&at).is_err()).then_some(character)
    }

    fn skip_spaces(&mut self) {
        while self.separator(self.at).is_some_and(is_space) {
            self.at += 1;
        }
    }

    /// The last name takes all that is left, unless that is just one field.
    fn rest(&mut self) -> Vec<u8> {
        let (start, field) = (self.at, self.next());
        let mut end = self.line.text.len();
        if self.at == end {
            return field.unwrap_or_default();
        }
        while end > start && self.separator(end - 1).is_some_and(is_space) {
            end -= 1;
        }
        self.line.text[start..end].to_vec()
    }
}

impl Iterator for Fields<'_> {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        let (text, start) = (&self.line.text, self.at);
        if start == text.len() {
            return None;
        }
        for character in characters(&text[start..]) {
            if self.separator(self.at).is_some() {
                break;
            }
            self.at += character.len();
        }
        let field = text[start..self.at].to_vec();
        self.skip_spaces();
        self.at += self.separator(self.at).map_or(0, <[u8]>::len);
        self.skip_spaces();
        Some(field)
    }
}

fn assign(shell: &mut Interp, flags: &Flags, line: Line) -> Exec<()> {
    let store = |shell: &mut Interp, name: &[u8], text| match as_name(name) {
        Some(name) => shell.set_variable(&name.into(), text, false),
        None => shell.place_named(name).and_then(|place| shell.write(&place, text, false)),
    };
    let ifs = if flags.has(b'N') { Vec::new() } else { shell.ifs().to_vec() };
    match flags.operands {
        [] if !flags.has(b'a') => return store(shell, b"REPLY", line.text),
        [name] if !flags.has(b'a') && ifs.is_empty() => return store(shell, name, line.text),
        _ => {}
    }
    let mut fields = Fields { line: &line, ifs, at: 0 };
    fields.skip_spaces();
    if let Some(name) = flags.value(b'a') {
        let place = super::mapfile::indexed_array(shell, name)?;
        let elements = fields.take(shell.limits().words + 1).map(Into::into).collect();
        return shell.assign_array(&place, elements, false);
    }
    for (index, name) in flags.operands.iter().enumerate() {
        let text = if index + 1 == flags.operands.len() { fields.rest() } else { fields.next().unwrap_or_default() };
        store(shell, name, text)?;
    }
    Ok(())
}
