//! Finding the type of a column as its fields arrive.

use heimdall_arrays::{Result, guard};

use crate::numbers::{self, Number};
use crate::text::{Builder, Text};

/// A set of strings, most of whose misses take one look at a table.
#[derive(Clone)]
pub struct Markers {
    words: Vec<Vec<u8>>,
    /// For each first byte, a bit for each length.
    lengths: Box<[u32; 256]>,
}

impl Markers {
    pub fn new(words: Vec<Vec<u8>>) -> Self {
        let mut lengths = Box::new([0; 256]);
        for (first, bit) in words.iter().map(|word| Self::place(word)) {
            lengths[first] |= bit;
        }
        Self { words, lengths }
    }

    #[inline]
    fn place(word: &[u8]) -> (usize, u32) {
        (word.first().map_or(0, |&first| first.into()), 1 << word.len().min(31))
    }

    #[inline]
    fn contains(&self, field: &[u8]) -> bool {
        let (first, bit) = Self::place(field);
        self.lengths[first] & bit != 0 && self.words.iter().any(|word| word == field)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Nothing,
    Inferred,
    Text,
}

/// How the fields of a column are read.
#[derive(Clone)]
pub struct Rule {
    pub wanted: Wanted,
    pub missing: Markers,
    /// Beside "true" and "false" in any case.
    pub truths: Vec<Vec<u8>>,
    pub falsehoods: Vec<Vec<u8>>,
    pub thousands: Option<u8>,
    pub decimal: u8,
}

impl Rule {
    #[inline(always)]
    fn number(&self, field: &[u8]) -> Option<Number> {
        if self.thousands.is_none() && self.decimal == b'.' { numbers::parse(field) } else { self.local_number(field) }
    }

    fn local_number(&self, field: &[u8]) -> Option<Number> {
        let mut plain = Vec::with_capacity(field.len());
        for &byte in field {
            match byte {
                _ if Some(byte) == self.thousands && plain.last().is_some_and(u8::is_ascii_digit) => {}
                _ if byte == self.decimal => plain.push(b'.'),
                b'.' => return None,
                _ => plain.push(byte),
            }
        }
        numbers::parse(&plain)
    }

    fn boolean(&self, field: &[u8]) -> Option<bool> {
        let is =
            |word: &[u8], others: &[Vec<u8>]| field.eq_ignore_ascii_case(word) || others.iter().any(|it| it == field);
        if is(b"true", &self.truths) { Some(true) } else { is(b"false", &self.falsehoods).then_some(false) }
    }

    /// Reads strings that were cut into fields elsewhere.
    pub fn convert(&self, text: &Text) -> Result<Column> {
        let read = |wanted| {
            let (mut reader, mut pace) = (Reader::new(wanted), guard::Pace::default());
            guard::admit(text.len(), 24)?;
            for row in 0..text.len() {
                text.get(row)
                    .map_or(Ok(false), |field| reader.push_present(field, self))
                    .and_then(|is_present| if is_present { pace.step(16) } else { reader.push_missing() })?;
            }
            Ok::<_, heimdall_arrays::Error>(reader)
        };
        let first = read(self.wanted)?;
        Column::join(vec![if first.kind() == Kind::Mixed { read(Wanted::Text)?.after(&[first]) } else { first }])
    }
}

pub enum Values {
    /// A missing row holds 0 in these two.
    Ints(Vec<i64>),
    Bools(Vec<u8>),
    Floats(Vec<f64>),
    Text(Text),
}

pub struct Column {
    pub values: Values,
    /// The missing rows of integers or booleans.
    pub missing: Vec<i64>,
    /// Whether it is text because of a whole number that is too large.
    pub has_huge: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Empty,
    Ints,
    Floats,
    Bools,
    Text,
    /// It must be read again as text.
    Mixed,
}

impl Kind {
    pub fn with(self, other: Self) -> Self {
        match (self, other) {
            (Self::Empty, kind) | (kind, Self::Empty) => kind,
            (Self::Ints, Self::Floats) | (Self::Floats, Self::Ints) => Self::Floats,
            _ if self == other => self,
            _ => Self::Mixed,
        }
    }
}

enum State {
    Empty,
    Ints(Vec<i64>),
    Floats(Vec<f64>),
    Bools(Vec<u8>),
    Text(Box<Builder>),
    Mixed,
}

/// One column of one run of records.
pub(super) struct Reader {
    state: State,
    length: usize,
    missing: Vec<usize>,
    has_huge: bool,
}

impl Reader {
    pub fn new(wanted: Wanted) -> Self {
        let state = if wanted == Wanted::Text { State::Text(Box::default()) } else { State::Empty };
        Self { state, length: 0, missing: Vec::new(), has_huge: false }
    }

    /// Keeps what an earlier reading of the same fields learned.
    pub fn after(self, earlier: &[Self]) -> Self {
        Self { has_huge: earlier.iter().any(|run| run.has_huge), ..self }
    }

    /// Adds a run to a column. Runs of one kind become one, with room for `parts` more of this size.
    pub fn add_to(self, column: &mut Vec<Self>, parts: usize) -> Result<()> {
        let Some(last) = column.last_mut().filter(|last| last.kind() == self.kind()) else {
            column.push(self);
            return Ok(());
        };
        match (&mut last.state, self.state) {
            (State::Ints(all), State::Ints(more)) => guard::append(all, more.into_iter(), parts)?,
            (State::Floats(all), State::Floats(more)) => guard::append(all, more.into_iter(), parts)?,
            (State::Bools(all), State::Bools(more)) => guard::append(all, more.into_iter(), parts)?,
            (State::Text(all), State::Text(more)) => all.append(&more, parts)?,
            _ => {}
        }
        guard::append(&mut last.missing, self.missing.iter().map(|row| last.length + row), parts)?;
        last.length += self.length;
        last.has_huge |= self.has_huge;
        Ok(())
    }

    pub fn kind(&self) -> Kind {
        match self.state {
            State::Empty => Kind::Empty,
            State::Ints(_) => Kind::Ints,
            State::Floats(_) => Kind::Floats,
            State::Bools(_) => Kind::Bools,
            State::Text(_) => Kind::Text,
            State::Mixed => Kind::Mixed,
        }
    }

    #[inline]
    pub fn push(&mut self, field: &[u8], rule: &Rule) -> Result<()> {
        if self.push_present(field, rule)? { Ok(()) } else { self.push_missing() }
    }

    fn push_missing(&mut self) -> Result<()> {
        match &mut self.state {
            State::Ints(values) => values.push(0),
            State::Bools(values) => values.push(0),
            State::Floats(values) => values.push(f64::NAN),
            State::Text(builder) => builder.push(None)?,
            State::Empty | State::Mixed => {}
        }
        if matches!(self.state, State::Empty | State::Ints(_) | State::Bools(_)) {
            self.missing.push(self.length);
        }
        self.length += 1;
        Ok(())
    }

    /// Does nothing, and gives `false`, if the field marks a missing value.
    #[inline]
    fn push_present(&mut self, field: &[u8], rule: &Rule) -> Result<bool> {
        if rule.missing.contains(field) {
            return Ok(false);
        }
        if matches!(self.state, State::Empty) {
            self.start(field, rule)?;
        }
        match &mut self.state {
            State::Text(builder) => builder.push(Some(field))?,
            State::Ints(values) => match rule.number(field) {
                Some(Number::Int(value)) => values.push(value),
                Some(Number::Float(value)) => {
                    let mut floats = widened(std::mem::take(values), &self.missing);
                    floats.push(value);
                    self.state = State::Floats(floats);
                }
                other => (self.state, self.has_huge) = (State::Mixed, other.is_some()),
            },
            State::Floats(values) => match rule.number(field) {
                Some(Number::Int(value)) => values.push(value as f64),
                Some(Number::Float(value) | Number::Huge(value)) => values.push(value),
                None => self.state = State::Mixed,
            },
            State::Bools(values) => match rule.boolean(field) {
                Some(value) => values.push(value.into()),
                None => self.state = State::Mixed,
            },
            State::Empty | State::Mixed => {}
        }
        self.length += 1;
        Ok(true)
    }

    #[cold]
    fn start(&mut self, field: &[u8], rule: &Rule) -> Result<()> {
        self.state = if rule.number(field).is_some() {
            State::Ints(vec![0; self.length])
        } else if rule.boolean(field).is_some() {
            State::Bools(vec![0; self.length])
        } else {
            let mut builder = Box::<Builder>::default();
            (0..self.length).try_for_each(|_| builder.push(None))?;
            State::Text(builder)
        };
        Ok(())
    }
}

fn widened(values: Vec<i64>, missing: &[usize]) -> Vec<f64> {
    let mut floats: Vec<_> = values.into_iter().map(|value| value as f64).collect();
    missing.iter().for_each(|&row| floats[row] = f64::NAN);
    floats
}

impl Column {
    /// The runs of one column, whose kinds must not be mixed.
    pub(super) fn join(runs: Vec<Reader>) -> Result<Self> {
        let kind = runs.iter().map(Reader::kind).fold(Kind::Empty, Kind::with);
        let (length, has_huge) = (runs.iter().map(|run| run.length).sum(), runs.iter().any(|run| run.has_huge));
        let (mut missing, mut before) = (Vec::new(), 0);
        if matches!(kind, Kind::Ints | Kind::Bools) {
            for run in &runs {
                missing.extend(run.missing.iter().map(|row| (before + row) as i64));
                before += run.length;
            }
        }
        let values = match kind {
            Kind::Ints => Values::Ints(joined(runs, length, |run| match run.state {
                State::Ints(values) => values,
                _ => vec![0; run.length],
            })?),
            Kind::Bools => Values::Bools(joined(runs, length, |run| match run.state {
                State::Bools(values) => values,
                _ => vec![0; run.length],
            })?),
            Kind::Empty | Kind::Floats => Values::Floats(joined(runs, length, |run| match run.state {
                State::Floats(values) => values,
                State::Ints(values) => widened(values, &run.missing),
                _ => vec![f64::NAN; run.length],
            })?),
            Kind::Text | Kind::Mixed => {
                let text_of = |run: Reader| match run.state {
                    State::Text(builder) => Ok(builder.finish()),
                    _ => Text::collect((0..run.length).map(|_| None::<&[u8]>)),
                };
                Values::Text(Text::concat(&runs.into_iter().map(text_of).collect::<Result<Vec<_>>>()?)?)
            }
        };
        Ok(Self { values, missing, has_huge })
    }
}

fn joined<T>(runs: Vec<Reader>, length: usize, values_of: impl Fn(Reader) -> Vec<T>) -> Result<Vec<T>> {
    let mut parts = runs.into_iter().map(values_of);
    let mut all = parts.next().unwrap_or_default();
    let rest = length - all.len();
    guard::make_room(&mut all, rest, 0)?;
    parts.for_each(|part| all.extend(part));
    all.shrink_to_fit();
    Ok(all)
}
