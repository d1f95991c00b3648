//! `join`

use std::cmp::Ordering;
use std::io::Write;
use std::ops::Range;

use bstr::ByteSlice;
use heimdall_command::flags::{Options, Rank};
use heimdall_command::quote::curly;
use heimdall_command::{Context, Failure, Input, Outcome, flags};
use heimdall_shell_common::arguments::{expect_operands, invalid, parse};
use heimdall_shell_common::characters::is_blank;

use crate::shared::lines::{chomp, required_input, terminator};

flags! {
    /// Joins the lines of two sorted files that have the same first field. Blanks separate the fields.
    struct Flags: "[OPTION]... FILE1 FILE2" {
        /// also print the lines of file 1 or 2 that have no partner
        also: Vec<Vec<u8>> = "-a=FILENUM",
        /// print this for a missing field
        filler: Option<Vec<u8>> = "-e=EMPTY",
        /// compare in either case
        ignore_case: bool = "-i --ignore-case",
        /// join on this field of both files
        field: Option<Vec<u8>> = "-j=FIELD",
        /// print these fields, as in 0,1.2,2.3; auto takes their number from the first lines
        format: Vec<Vec<u8>> = "-o=FORMAT",
        /// separate the fields with CHAR
        separator: Option<Vec<u8>> = "-t=CHAR",
        /// as -a, and print no joined lines
        only: Vec<Vec<u8>> = "-v=FILENUM",
        /// join on this field of file 1
        first_field: Option<Vec<u8>> = "-1=FIELD",
        /// join on this field of file 2
        second_field: Option<Vec<u8>> = "-2=FIELD",
        /// stop at the first line that is out of order
        check: Rank = "--check-order",
        /// accept any order
        no_check: Rank = "--nocheck-order",
        /// join the first lines as they are
        header: bool = "--header",
        /// lines end with NUL
        zero: bool = "-z --zero-terminated",
    }
}

#[derive(Default)]
struct Line {
    text: Vec<u8>,
    fields: Vec<Range<usize>>,
}

impl Line {
    fn field(&self, index: usize) -> &[u8] {
        self.fields.get(index).map_or(b"", |range| &self.text[range.clone()])
    }
}

struct Side<'a> {
    input: Input<'a>,
    name: &'a [u8],
    key: usize,
    line: Option<Line>,
    line_number: u64,
    prints_unpaired: bool,
    /// With `-o auto`, the number of fields that each line shows.
    width: Option<usize>,
    has_warned: bool,
}

struct Joiner<'a> {
    context: &'a Context<'a>,
    flags: &'a Flags,
    separator: Option<u8>,
    /// Each is a file and a field, or `None` for the key.
    format: Vec<Option<(usize, usize)>>,
    sides: [Side<'a>; 2],
    has_seen_unpaired: bool,
    /// Lines that are done with, kept for their buffers.
    spare: Vec<Line>,
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, mut files) = Flags::parse(context)?;
    let mut specs = flags.format.clone();
    if !specs.is_empty() && files.len() > 2 {
        specs.extend(files.extract_if(.., |word| field_spec(word).is_ok()));
    }
    expect_operands(&files, 2, 2)?;
    if files.iter().all(|name| name == b"-") {
        return Err(Failure::new("both files cannot be standard input"));
    }
    if let Some(number) = flags.also.iter().chain(&flags.only).find(|number| !matches!(&number[..], b"1" | b"2")) {
        return Err(invalid(number, "field number"));
    }
    let side = |index: usize, field: &Option<Vec<u8>>| -> Outcome<Side> {
        let key = field.as_ref().or(flags.field.as_ref()).map_or(Ok(0), |text| field_index(text))?;
        let prints_unpaired = flags.also.iter().chain(&flags.only).any(|number| number[..] == [b'1' + index as u8]);
        let (name, input) = (&files[index], required_input(context, &files[index])?);
        Ok(Side { input, name, key, line: None, line_number: 0, prints_unpaired, width: None, has_warned: false })
    };
    let specs = specs.iter().filter(|list| *list != b"auto").flat_map(|list| list.split(|byte| b", \t".contains(byte)));
    let mut joiner = Joiner {
        context,
        flags: &flags,
        separator: match flags.separator.as_deref() {
            None => None,
            Some(b"") => Some(b'\n'),
            Some(b"\\0") => Some(0),
            Some(&[byte]) => Some(byte),
            Some(text) => return Err(Failure::new(format!("multi-character tab {}", curly(text)))),
        },
        format: specs.map(field_spec).collect::<Outcome<_>>()?,
        sides: [side(0, &flags.first_field)?, side(1, &flags.second_field)?],
        has_seen_unpaired: false,
        spare: Vec::new(),
    };
    joiner.join()?;
    if joiner.sides.iter().any(|side| side.has_warned) {
        Err(Failure::new("input is not in sorted order"))
    } else {
        Ok(0)
    }
}

fn field_index(text: &[u8]) -> Outcome<usize> {
    parse::<usize>(text).and_then(|number| number.checked_sub(1)).ok_or_else(|| invalid(text, "field number"))
}

fn field_spec(text: &[u8]) -> Outcome<Option<(usize, usize)>> {
    match text {
        b"0" => Ok(None),
        [file @ (b'1' | b'2'), b'.', field @ ..] => Ok(Some((usize::from(file - b'1'), field_index(field)?))),
        _ => Err(invalid(text, "field specifier")),
    }
}

impl Joiner<'_> {
    fn join(&mut self) -> Outcome<()> {
        for index in 0..2 {
            self.advance(index)?;
            let side = &mut self.sides[index];
            side.width = self
                .flags
                .format
                .iter()
                .any(|it| it == b"auto")
                .then(|| side.line.as_ref().map_or(0, |line| line.fields.len()));
        }
        if self.flags.header && self.sides.iter().any(|side| side.line.is_some()) {
            let headers = self.sides.each_mut().map(|side| side.line.take());
            self.print(headers.each_ref().map(Option::as_ref))?;
            (0..2).try_for_each(|index| self.advance(index).map(drop))?;
        }
        let mut groups = [Vec::new(), Vec::new()];
        loop {
            let order = match (self.key(0), self.key(1)) {
                (None, None) => return Ok(()),
                (Some(a), Some(b)) => self.compare(a, b),
                (a, b) => b.is_some().cmp(&a.is_some()),
            };
            if order.is_ne() {
                let index = usize::from(order.is_gt());
                if self.sides[index].prints_unpaired {
                    self.print([0, 1].map(|side| self.sides[side].line.as_ref().filter(|_| side == index)))?;
                }
                let other_has_ended = self.sides[1 - index].line.is_none();
                let done = self.advance(index)?;
                self.spare.extend(done);
                self.has_seen_unpaired |= !other_has_ended;
                continue;
            }
            for (index, group) in groups.iter_mut().enumerate() {
                group.extend(self.advance(index)?);
                while self
                    .key(index)
                    .is_some_and(|key| self.compare(key, group[0].field(self.sides[index].key)).is_eq())
                {
                    group.extend(self.advance(index)?);
                }
            }
            for first in groups[0].iter().filter(|_| self.flags.only.is_empty()) {
                groups[1].iter().try_for_each(|second| self.print([Some(first), Some(second)]))?;
            }
            groups.iter_mut().for_each(|group| self.spare.append(group));
        }
    }

    fn key(&self, index: usize) -> Option<&[u8]> {
        self.sides[index].line.as_ref().map(|line| line.field(self.sides[index].key))
    }

    fn compare(&self, a: &[u8], b: &[u8]) -> Ordering {
        if self.flags.ignore_case {
            a.iter().map(u8::to_ascii_uppercase).cmp(b.iter().map(u8::to_ascii_uppercase))
        } else {
            a.cmp(b)
        }
    }

    /// Reads a side's next line, and gives the one before it.
    fn advance(&mut self, index: usize) -> Outcome<Option<Line>> {
        let (end, side) = (terminator(self.flags.zero), &mut self.sides[index]);
        let next = side.input.line(end)?.map(|text| {
            let mut line = self.spare.pop().unwrap_or_default();
            chomp(text, end).clone_into(&mut line.text);
            split(&mut line, self.separator);
            line
        });
        let previous = std::mem::replace(&mut side.line, next);
        side.line_number += 1;
        let side = &self.sides[index];
        if Rank::latest([(self.flags.check, true), (self.flags.no_check, false)]).unwrap_or(self.has_seen_unpaired)
            && let (Some(previous), Some(line), false) = (&previous, &side.line, side.has_warned)
            && self.compare(previous.field(side.key), line.field(side.key)).is_gt()
        {
            self.context.warn(format_args!(
                "{}:{}: is not sorted: {}",
                side.name.as_bstr(),
                side.line_number,
                line.text.as_bstr()
            ));
            self.sides[index].has_warned = true;
            if self.flags.check.is_set() {
                return Err(Failure::Exit(1));
            }
        }
        Ok(previous)
    }

    fn print(&self, lines: [Option<&Line>; 2]) -> std::io::Result<()> {
        let (mut out, mut is_first) = (self.context.stdout(), true);
        let mut print = |side: usize, index: usize| {
            if !std::mem::take(&mut is_first) {
                out.write_all(&[self.separator.unwrap_or(b' ')])?;
            }
            let text = lines[side].map(|line| line.field(index)).filter(|text| !text.is_empty());
            out.write_all(text.or(self.flags.filler.as_deref()).unwrap_or_default())
        };
        let keyed = usize::from(lines[0].is_none());
        let key = (keyed, self.sides[keyed].key);
        if self.format.is_empty() {
            print(key.0, key.1)?;
            for (at, side) in self.sides.iter().enumerate() {
                let width = side.width.unwrap_or(lines[at].map_or(0, |line| line.fields.len()));
                (0..width).filter(|&index| index != side.key).try_for_each(|index| print(at, index))?;
            }
        }
        self.format.iter().map(|spec| spec.unwrap_or(key)).try_for_each(|(side, index)| print(side, index))?;
        out.write_all(&[terminator(self.flags.zero)])
    }
}

fn split(Line { text, fields }: &mut Line, separator: Option<u8>) {
    fields.clear();
    let mut start = 0;
    for end in (0..text.len())
        .filter(|&at| separator.map_or(is_blank(&text[at]) || text[at] == b'\n', |byte| byte == text[at]))
    {
        fields.extend((separator.is_some() || end > start).then_some(start..end));
        start = end + 1;
    }
    fields.extend((start < text.len() || !fields.is_empty()).then_some(start..text.len()));
}
