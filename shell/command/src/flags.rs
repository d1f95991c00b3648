//! GNU-style options from a typed struct, whose doc comments are the `--help` text.
//!
//! A field's spec lists its spellings: `"-n --lines=NUM"`. If any of them has `=NAME` the option takes a
//! value, and with `[=NAME]` an optional one, which must be attached. `-NUM` accepts `-5` as that value.

use std::io::Write;

use bstr::ByteSlice;

use super::{Context, Failure, Outcome};

/// Declares a utility's options. See `files/cat.rs` of the utilities for an example, and [`Slot`] for the field types.
#[macro_export]
macro_rules! flags {
    (
        $(#[doc = $about:literal])+
        $visibility:vis struct $name:ident: $usage:literal {
            $($(#[doc = $help:literal])+ $field:ident: $type:ty = $spec:literal,)*
        }
    ) => {
        $(#[doc = $about])+
        #[derive(Default)]
        $visibility struct $name {
            $($(#[doc = $help])+ $visibility $field: $type,)*
        }

        impl $crate::flags::Options for $name {
            const ABOUT: &'static str = concat!($($about, "\n"),+);
            const USAGE: &'static str = $usage;
            const TABLE: &'static [(&'static str, &'static str)] = &[$(($spec, concat!($($help),+))),*];

            fn slots(&mut self) -> Vec<&mut dyn $crate::flags::Slot> {
                vec![$(&mut self.$field),*]
            }
        }
    };
}

/// A field that an option fills. `position` counts the options given, from 1.
pub trait Slot {
    fn store(&mut self, position: usize, value: &[u8]);
}

/// Whether the option was given.
impl Slot for bool {
    fn store(&mut self, _position: usize, _value: &[u8]) {
        *self = true;
    }
}

/// The last value. An optional value that was left out is empty.
impl Slot for Option<Vec<u8>> {
    fn store(&mut self, _position: usize, value: &[u8]) {
        *self = Some(value.to_vec());
    }
}

/// Every value.
impl Slot for Vec<Vec<u8>> {
    fn store(&mut self, _position: usize, value: &[u8]) {
        self.push(value.to_vec());
    }
}

/// Every value with its position, where the order among several options matters.
pub type Positioned = Vec<(usize, Vec<u8>)>;

impl Slot for Positioned {
    fn store(&mut self, position: usize, value: &[u8]) {
        self.push((position, value.to_vec()));
    }
}

/// Where a switch was last given. Of two that contradict each other the greater wins.
#[derive(Clone, Copy, Default, Eq, Ord, PartialEq, PartialOrd)]
pub struct Rank(usize);

impl Rank {
    pub fn is_set(self) -> bool {
        self.0 > 0
    }

    /// The choice whose switch came last, if any was given.
    pub fn latest<T>(choices: impl IntoIterator<Item = (Self, T)>) -> Option<T> {
        choices.into_iter().filter(|(rank, _)| rank.is_set()).max_by_key(|(rank, _)| *rank).map(|(_, choice)| choice)
    }
}

impl Slot for Rank {
    fn store(&mut self, position: usize, _value: &[u8]) {
        self.0 = position;
    }
}

/// Where the options end.
#[derive(Clone, Copy, PartialEq)]
pub enum Until {
    /// Options and operands mix freely.
    DoubleDash,
    /// The rest belongs to another command, as with `xargs` and `env`.
    FirstOperand,
}

/// A struct made by [`flags!`].
pub trait Options: Default {
    const ABOUT: &'static str;
    const USAGE: &'static str;
    /// Each option's spec and help.
    const TABLE: &'static [(&'static str, &'static str)];

    fn slots(&mut self) -> Vec<&mut dyn Slot>;

    /// The command's options and operands. `--help` and `--version` print and end it.
    fn parse(context: &Context) -> Outcome<(Self, Vec<Vec<u8>>)> {
        Self::parse_from(context, context.args(), Until::DoubleDash)
    }

    fn parse_from(context: &Context, args: &[Vec<u8>], until: Until) -> Outcome<(Self, Vec<Vec<u8>>)> {
        let (options, operands) = Self::parse_in_order(context, args, until)?;
        Ok((options, operands.into_iter().map(|(_, operand)| operand).collect()))
    }

    /// Each operand comes with the position of the last option before it.
    fn parse_in_order(context: &Context, args: &[Vec<u8>], until: Until) -> Outcome<(Self, Positioned)> {
        let mut options = Self::default();
        let manual = Manual { about: Self::ABOUT, usage: Self::USAGE, table: Self::TABLE };
        let operands = Parser { context, manual, slots: options.slots(), args: args.iter(), position: 0 }.run(until)?;
        Ok((options, operands))
    }
}

pub fn print_version(context: &Context) -> Outcome {
    writeln!(context.stdout(), "{} (Heimdall) {}", context.name(), env!("CARGO_PKG_VERSION"))?;
    Ok(0)
}

struct Manual {
    about: &'static str,
    usage: &'static str,
    table: &'static [(&'static str, &'static str)],
}

#[derive(PartialEq)]
enum Value {
    None,
    Optional,
    Required,
}

impl Manual {
    /// Each spelling without its value, and the index of its option.
    fn spellings(&self) -> impl Iterator<Item = (usize, &'static [u8])> {
        let name = |spelling: &'static [u8]| &spelling[..spelling.find_byteset("=[").unwrap_or(spelling.len())];
        let of_option = move |(index, (spec, _)): (usize, &(&'static str, _))| {
            spec.as_bytes().split(|&byte| byte == b' ').map(move |spelling| (index, name(spelling)))
        };
        self.table.iter().enumerate().flat_map(of_option)
    }

    fn find(&self, spelling: &[u8]) -> Option<usize> {
        self.spellings().find(|(_, name)| *name == spelling).map(|(index, _)| index)
    }

    fn value(&self, index: usize) -> Value {
        match self.table[index].0 {
            spec if spec.contains("[=") => Value::Optional,
            spec if spec.contains('=') => Value::Required,
            _ => Value::None,
        }
    }

    fn print(&self, context: &Context) -> Outcome<()> {
        let mut out = context.stdout();
        writeln!(out, "Usage: {} {}", context.name(), self.usage)?;
        for line in self.about.lines() {
            writeln!(out, "{}", line.strip_prefix(' ').unwrap_or(line).replace('`', ""))?;
        }
        writeln!(out)?;
        for (spec, help) in self.table.iter().chain(&[("--help", " show this text")]) {
            let spelled = |word: &str| {
                if word.starts_with("--") { word.into() } else { word.replace("[=", "[").replace('=', " ") }
            };
            let spellings = spec.split(' ').map(spelled).collect::<Vec<String>>().join(", ");
            writeln!(out, "  {spellings:<28} {}", help.replace('`', ""))?;
        }
        Ok(())
    }
}

struct Parser<'a> {
    context: &'a Context<'a>,
    manual: Manual,
    slots: Vec<&'a mut dyn Slot>,
    args: std::slice::Iter<'a, Vec<u8>>,
    position: usize,
}

impl Parser<'_> {
    fn run(mut self, until: Until) -> Outcome<Positioned> {
        let mut operands = Vec::new();
        while let Some(arg) = self.args.next() {
            match &arg[..] {
                b"--" => break,
                [b'-', b'-', ..] => self.long(arg)?,
                [b'-', letters @ ..] if !letters.is_empty() => self.short(letters)?,
                _ => {
                    operands.push((self.position, arg.clone()));
                    if until == Until::FirstOperand {
                        break;
                    }
                }
            }
        }
        operands.extend(self.args.map(|arg| (self.position, arg.clone())));
        Ok(operands)
    }

    fn store(&mut self, index: usize, value: &[u8]) {
        self.position += 1;
        self.slots[index].store(self.position, value);
    }

    fn short(&mut self, mut letters: &[u8]) -> Outcome<()> {
        while let [letter, rest @ ..] = letters {
            let shown = letter.escape_ascii();
            let Some(index) = self.manual.find(&[b'-', *letter]) else {
                let index = self.manual.find(b"-NUM").filter(|_| letter.is_ascii_digit());
                let index = index.ok_or_else(|| Failure::usage(format!("invalid option -- '{shown}'")))?;
                let digits;
                (digits, letters) = letters.split_at(letters.iter().take_while(|byte| byte.is_ascii_digit()).count());
                self.store(index, digits);
                continue;
            };
            let value = match self.manual.value(index) {
                Value::None => {
                    self.store(index, b"");
                    letters = rest;
                    continue;
                }
                Value::Required if rest.is_empty() => self
                    .args
                    .next()
                    .ok_or_else(|| Failure::usage(format!("option requires an argument -- '{shown}'")))?,
                _ => rest,
            };
            self.store(index, value);
            break;
        }
        Ok(())
    }

    fn long(&mut self, arg: &[u8]) -> Outcome<()> {
        let (name, attached) = arg.split_once_str("=").map_or((arg, None), |(name, value)| (name, Some(value)));
        let index = match (self.manual.find(name), name) {
            (Some(index), _) => index,
            (None, b"--help") => return self.manual.print(self.context).and(Err(Failure::Exit(0))),
            (None, b"--version") => return print_version(self.context).and(Err(Failure::Exit(0))),
            (None, _) => self.abbreviated(name, arg)?,
        };
        let misuse = |problem| Failure::usage(format!("option '{}' {problem}", name.as_bstr()));
        let value = match (self.manual.value(index), attached) {
            (Value::None, Some(_)) => return Err(misuse("doesn't allow an argument")),
            (Value::Required, None) => self.args.next().ok_or_else(|| misuse("requires an argument"))?,
            (_, attached) => attached.unwrap_or_default(),
        };
        self.store(index, value);
        Ok(())
    }

    fn abbreviated(&self, name: &[u8], arg: &[u8]) -> Outcome<usize> {
        let candidates: Vec<_> = self.manual.spellings().filter(|(_, spelling)| spelling.starts_with(name)).collect();
        match candidates[..] {
            [] => Err(Failure::usage(format!("unrecognized option '{}'", arg.as_bstr()))),
            [(index, _), ..] if candidates.iter().all(|(other, _)| *other == index) => Ok(index),
            _ => {
                let names: Vec<_> =
                    candidates.iter().map(|(_, spelling)| format!("'{}'", spelling.as_bstr())).collect();
                Err(Failure::usage(format!(
                    "option '{}' is ambiguous; possibilities: {}",
                    arg.as_bstr(),
                    names.join(" ")
                )))
            }
        }
    }
}
