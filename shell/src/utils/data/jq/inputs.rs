//! jq's inputs: the values, or the lines, of several files as one stream.

use std::cell::RefCell;

use bstr::ByteSlice;

use crate::Context;
use crate::command::{Input, Outcome};
use crate::utils::data::json::{Reader, Value};

type Next = Outcome<Option<Result<Value, String>>>;

/// What a running program can ask of [`Files`], without its lifetime.
pub(super) trait Inputs {
    /// The inner error says that the input is malformed.
    fn advance(&self) -> Next;
    fn file_name(&self) -> Option<Vec<u8>>;
    fn line(&self) -> usize;
}

pub(super) struct Files<'a>(RefCell<State<'a>>);

struct State<'a> {
    context: &'a Context<'a>,
    paths: std::slice::Iter<'a, Vec<u8>>,
    raw: bool,
    /// Everything is to come as one value, and has not yet.
    slurp: bool,
    /// `--stream`: the events of the last value that are still to come, in reverse.
    events: Option<Vec<Value>>,
    input: Option<Input<'a>>,
    name: Option<&'a [u8]>,
    reader: Reader,
    raw_lines: usize,
}

impl<'a> Files<'a> {
    pub fn new(context: &'a Context<'a>, paths: &'a [Vec<u8>], raw: bool, slurp: bool, stream: bool) -> Self {
        let (paths, events, reader) = (paths.iter(), stream.then(Vec::new), Reader::default());
        Self(RefCell::new(State { context, paths, raw, slurp, events, input: None, name: None, reader, raw_lines: 0 }))
    }
}

impl Inputs for Files<'_> {
    fn advance(&self) -> Next {
        let mut state = self.0.borrow_mut();
        if !std::mem::take(&mut state.slurp) {
            return state.next_event();
        }
        if state.raw {
            let mut text = Vec::new();
            while state.open_next()? {
                text.extend(state.input.take().map(|mut input| input.rest()).transpose()?.unwrap_or_default());
            }
            return Ok(Some(Ok(text[..].into())));
        }
        let values = std::iter::from_fn(|| state.next_event().transpose());
        values.collect::<Outcome<Result<Value, String>>>().map(Some)
    }

    fn file_name(&self) -> Option<Vec<u8>> {
        self.0.borrow().name.map(|name| if name == b"-" { b"<stdin>" } else { name }.to_vec())
    }

    fn line(&self) -> usize {
        let mut state = self.0.borrow_mut();
        state.reader.line() + state.raw_lines
    }
}

impl State<'_> {
    /// False when no file is left. One that cannot be read is reported.
    fn open_next(&mut self) -> Outcome<bool> {
        let Some(path) = self.paths.next() else { return Ok(false) };
        (self.name, self.reader, self.raw_lines) = (Some(&path[..]), Reader::default(), 0);
        match self.context.input(path) {
            Ok(input) => self.input = Some(input),
            Err(error) => self.context.report(format_args!("error: Could not open file {}", path.as_bstr()), error)?,
        }
        Ok(true)
    }

    fn next_event(&mut self) -> Next {
        if let Some(event) = self.events.as_mut().and_then(Vec::pop) {
            return Ok(Some(Ok(event)));
        }
        match (self.next_value()?, &mut self.events) {
            (Some(Ok(value)), Some(events)) => {
                push_events(&value, &mut Vec::new(), events);
                events.reverse();
                Ok(events.pop().map(Ok))
            }
            (next, _) => Ok(next),
        }
    }

    fn next_value(&mut self) -> Next {
        loop {
            if let Some(value) = self.reader.advance().transpose() {
                return Ok(Some(value));
            }
            let Some(input) = &mut self.input else {
                if self.open_next()? {
                    continue;
                }
                return Ok(None);
            };
            match if self.raw { input.line(b'\n')? } else { input.lines_at_hand(b'\n')? } {
                Some(line) if self.raw => {
                    self.raw_lines += usize::from(line.ends_with(b"\n"));
                    return Ok(Some(Ok(line.strip_suffix(b"\n").unwrap_or(line).into())));
                }
                Some(lines) => self.reader.feed(lines),
                None => {
                    self.input = None;
                    if let Err(message) = self.reader.finish() {
                        return Ok(Some(Err(message)));
                    }
                }
            }
        }
    }
}

/// What `tostream` gives.
fn push_events(value: &Value, path: &mut Vec<Value>, events: &mut Vec<Value>) {
    let children: Vec<(Value, Value)> = jaq_core::ValT::key_values(value.clone()).flatten().collect();
    for (key, child) in &children {
        path.push(key.clone());
        push_events(child, path, events);
        path.pop();
    }
    events.push(match children.last() {
        Some((key, _)) => vec![path.iter().chain([key]).cloned().collect()].into(),
        None => vec![path.clone().into(), value.clone()].into(),
    });
}
