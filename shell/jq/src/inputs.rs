//! jq's inputs: the values, or the lines, of several files as one stream.

use std::borrow::Cow;
use std::mem::take;

use bstr::ByteSlice;
use heimdall_command::{Context, Input, Outcome};
use heimdall_json::{MAX_TEXT, Reader, Value};

/// The inner error says that the input is malformed.
type Next = Outcome<Option<Result<Value, String>>>;

/// How the files are read.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub raw: bool,
    /// Everything comes as one value.
    pub slurp: bool,
    pub stream: bool,
    /// A mistake in a stream is an event too.
    pub stream_errors: bool,
    pub sequence: bool,
}

pub(crate) struct Inputs<'a> {
    context: &'a Context<'a>,
    paths: std::slice::Iter<'a, Vec<u8>>,
    reading: Reading,
    /// With `slurp`, the values so far, until they have been given.
    slurped: Option<Vec<Value>>,
    input: Option<Input<'a>>,
    name: Option<&'a [u8]>,
    reader: Reader,
    raw_lines: usize,
    /// How many of the reader's lines were in other files.
    earlier_lines: usize,
    /// The start of a line or a word that the next file may go on with.
    unfinished: Vec<u8>,
}

impl<'a> Inputs<'a> {
    pub(super) fn new(context: &'a Context<'a>, paths: &'a [Vec<u8>], reading: Reading) -> Self {
        let (paths, slurped, reader) =
            (paths.iter(), reading.slurp.then(Vec::new), Reader::new(reading.stream, reading.sequence));
        Self {
            context,
            paths,
            reading,
            slurped,
            input: None,
            name: None,
            reader,
            raw_lines: 0,
            earlier_lines: 0,
            unfinished: Vec::new(),
        }
    }

    pub fn file_name(&self) -> Option<&[u8]> {
        self.name.map(|name| if name == b"-" { b"<stdin>" } else { name })
    }

    pub fn line(&mut self) -> usize {
        self.reader.line() - self.earlier_lines + self.raw_lines
    }

    pub fn advance(&mut self) -> Next {
        let Some(mut values) = self.slurped.take() else { return self.next_value() };
        if self.reading.raw {
            return self.whole_text();
        }
        while let Some(next) = self.next_value()? {
            match next {
                Ok(value) => values.push(value),
                Err(message) => {
                    self.slurped = Some(values);
                    return Ok(Some(Err(message)));
                }
            }
        }
        Ok(Some(within_limits(values.into())))
    }

    fn whole_text(&mut self) -> Next {
        let mut text = Vec::new();
        while text.len() <= MAX_TEXT && self.open_next()? {
            let more = self.input.take().map(|mut input| input.rest()).transpose()?.unwrap_or_default();
            self.raw_lines = more.find_iter("\n").count();
            text.extend(more);
        }
        Ok(Some(within_limits(if text.len() > MAX_TEXT { Value::TooLarge } else { text[..].into() })))
    }

    /// False when no file is left. One that cannot be read is reported.
    fn open_next(&mut self) -> Outcome<bool> {
        let Some(path) = self.paths.next() else { return Ok(false) };
        (self.name, self.raw_lines, self.earlier_lines) = (Some(&path[..]), 0, self.reader.line());
        self.reader.allow_byte_order_mark();
        match self.context.input(path) {
            Ok(input) => self.input = Some(input),
            Err(error) => self.context.report(format_args!("error: Could not open file {}", path.as_bstr()), error)?,
        }
        Ok(true)
    }

    /// As in jq, a file's last line goes on in the next file if it has no newline.
    fn next_line(&mut self) -> Outcome<Option<Value>> {
        loop {
            let Some(input) = &mut self.input else {
                if self.open_next()? {
                    continue;
                }
                return Ok(Some(take(&mut self.unfinished))
                    .filter(|line| !line.is_empty())
                    .map(|line| line[..].into()));
            };
            match input.line(b'\n')? {
                Some([line @ .., b'\n']) => {
                    self.raw_lines += 1;
                    if self.unfinished.is_empty() {
                        return Ok(Some(line.into()));
                    }
                    return Ok(Some([&take(&mut self.unfinished), line].concat()[..].into()));
                }
                Some(part) => self.unfinished.extend_from_slice(part),
                None => self.input = None,
            }
        }
    }

    /// Gives the reader more text. As in jq, a word at the very end of a file goes on in the next one.
    fn feed(&mut self) -> Outcome<bool> {
        while self.input.is_some() || self.open_next()? {
            let Some(lines) = self.input.as_mut().map(|input| input.lines_at_hand(b'\n')).transpose()?.flatten() else {
                self.input = None;
                continue;
            };
            let text = if self.unfinished.is_empty() {
                Cow::Borrowed(lines)
            } else {
                [&self.unfinished, lines].concat().into()
            };
            let whole = text.rfind_byteset(b" \t\r\n\"[]{},:").map_or(0, |at| at + 1);
            let whole = if self.paths.len() == 0 { text.len() } else { whole };
            self.unfinished = text[whole..].to_vec();
            self.reader.feed(&text[..whole]);
            return Ok(true);
        }
        let rest = take(&mut self.unfinished);
        if !rest.is_empty() {
            self.reader.feed(&rest);
        }
        Ok(!rest.is_empty())
    }

    fn next_value(&mut self) -> Next {
        if self.reading.raw {
            return Ok(self.next_line()?.map(Ok));
        }
        let problem = loop {
            match self.reader.advance() {
                Ok(Some(value)) => return Ok(Some(Ok(value))),
                Ok(None) if self.feed()? => {}
                Ok(None) => match self.reader.finish() {
                    Ok(()) => return Ok(None),
                    Err(problem) => break problem,
                },
                Err(problem) => break problem,
            }
        };
        if self.reading.stream_errors {
            return Ok(Some(Ok(vec![problem.into(), self.reader.error_path.clone()].into())));
        }
        Ok(Some(Err(problem)))
    }
}

fn within_limits(value: Value) -> Result<Value, String> {
    match value {
        Value::TooLarge => Err("the input is past the limits of size and nesting".into()),
        _ => Ok(value),
    }
}

/// An array of the values in a file, or with `raw` its text.
pub(super) fn read_values(context: &Context, path: &[u8], raw: bool) -> Result<Value, String> {
    let text = context.input(path).and_then(|mut input| input.rest());
    let text = text.map_err(|error| format!("Could not open {}: {error}", path.as_bstr()))?;
    if raw {
        return Ok(text[..].into());
    }
    let mut reader = Reader::default();
    reader.feed(&text);
    let values = std::iter::from_fn(|| reader.advance().transpose()).collect::<Result<Value, _>>()?;
    reader.finish()?;
    within_limits(values)
}
