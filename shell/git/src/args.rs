//! The options of a subcommand, read against a list such as `-q|--quiet -m|--message= -u[=]`.
//!
//! An entry that ends in `=` takes a value. One in `[=]` may have a value attached, and one in `[=?]` also takes the
//! next argument if that is no option. `-NUM` stands for `-5`.

use std::str::FromStr;

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};

use crate::{MISUSE, Repository};

#[derive(Clone)]
struct Given {
    entry: &'static str,
    value: Option<Vec<u8>>,
    /// How many operands came before it.
    place: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Args {
    options: Vec<Given>,
    pub operands: Vec<Vec<u8>>,
    /// What follows `--`, if that was given.
    pub paths: Option<Vec<Vec<u8>>>,
}

fn spellings(entry: &str) -> impl Iterator<Item = &str> {
    entry.trim_end_matches(['[', '=', '?', ']']).split('|')
}

fn spells(entry: &str, name: &[u8]) -> bool {
    spellings(entry).any(|spelling| spelling.as_bytes() == name)
}

fn manual(usage: &str, lists: &[&str]) -> String {
    let mut text = format!("usage: git {usage}\n");
    for entry in lists.iter().flat_map(|list| list.split_ascii_whitespace()) {
        let value = if entry.ends_with('=') {
            " <value>"
        } else if entry.contains('=') {
            "[=<value>]"
        } else {
            ""
        };
        text += &format!("\n    {}{value}", spellings(entry).collect::<Vec<_>>().join(", "));
    }
    text
}

impl Args {
    pub fn parse(repo: &Repository, argv: &[Vec<u8>], usage: &str, lists: &[&'static str]) -> Outcome<Self> {
        let find =
            |name: &[u8]| lists.iter().flat_map(|list| list.split_ascii_whitespace()).find(|entry| spells(entry, name));
        let require = |name: &[u8]| match find(name) {
            Some(entry) => Ok(entry),
            None if name == b"-h" || name == b"--help" => {
                say!(repo, "{}", manual(usage, lists));
                Err(Failure::Exit(if name == b"-h" { MISUSE } else { 0 }))
            }
            None => {
                let command = usage.split(' ').next().unwrap_or_default();
                let advice = format!("`git {command} --help` lists the options that this git has");
                Err(Failure::usage(format!("unknown or unsupported option `{}'; {advice}", name.as_bstr())))
            }
        };
        let (mut args, mut argv) = (Self::default(), argv.iter().peekable());
        while let Some(arg) = argv.next() {
            let mut add = |entry: &'static str, attached: Option<&[u8]>| {
                let is_taken =
                    |next: &&Vec<u8>| entry.ends_with('=') || (entry.contains('?') && !next.starts_with(b"-"));
                let value = attached.map(<[u8]>::to_vec).or_else(|| argv.next_if(is_taken).cloned());
                if if value.is_some() { !entry.contains('=') } else { entry.ends_with('=') } {
                    let problem = if value.is_some() { "takes no value" } else { "requires a value" };
                    return Err(Failure::usage(format!("option `{}' {problem}", arg.as_bstr())));
                }
                args.options.push(Given { entry, value, place: args.operands.len() });
                Ok(())
            };
            match &arg[..] {
                b"--" => args.paths = Some(argv.by_ref().cloned().collect()),
                b"--end-of-options" => args.operands.extend(argv.by_ref().cloned()),
                [b'-', b'-', ..] => match arg.split_once_str("=") {
                    Some((name, value)) => add(require(name)?, Some(value))?,
                    None => add(require(arg)?, None)?,
                },
                [b'-', letters @ ..] if !letters.is_empty() => {
                    for (at, letter) in letters.iter().enumerate() {
                        let rest = &letters[at + 1..];
                        if let Some(entry) = find(b"-NUM").filter(|_| letters[at..].iter().all(u8::is_ascii_digit)) {
                            add(entry, Some(&letters[at..]))?;
                            break;
                        }
                        let entry = require(&[b'-', *letter])?;
                        add(entry, Some(rest).filter(|rest| entry.contains('=') && !rest.is_empty()))?;
                        if entry.contains('=') {
                            break;
                        }
                    }
                }
                _ => args.operands.push(arg.clone()),
            }
        }
        Ok(args)
    }

    fn given(&self, name: &str) -> impl Iterator<Item = &Given> {
        self.options.iter().filter(move |given| spells(given.entry, name.as_bytes()))
    }

    /// A value that was left out is empty.
    pub fn values<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a [u8]> {
        self.given(name).map(|given| given.value.as_deref().unwrap_or_default())
    }

    pub fn value(&self, name: &str) -> Option<&[u8]> {
        self.values(name).last()
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.value(name).map(|value| value.to_str_lossy().into_owned())
    }

    pub fn has(&self, name: &str) -> bool {
        self.given(name).next().is_some()
    }

    /// Whether it came with a value, even an empty one.
    pub fn has_attached(&self, name: &str) -> bool {
        self.given(name).last().is_some_and(|given| given.value.is_some())
    }

    pub fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.has(name))
    }

    /// Which of these contradicting options came last.
    pub fn last_of<'a>(&self, names: &[&'a str]) -> Option<&'a str> {
        self.options
            .iter()
            .rev()
            .find_map(|given| names.iter().copied().find(|name| spells(given.entry, name.as_bytes())))
    }

    /// The options between this operand and the one before it, each by its first spelling.
    pub fn just_before(&self, operand: usize) -> impl Iterator<Item = (&str, &[u8])> {
        let here = self.options.iter().filter(move |given| given.place == operand);
        here.map(|given| {
            (spellings(given.entry).next().unwrap_or_default(), given.value.as_deref().unwrap_or_default())
        })
    }

    pub fn without(&self, name: &str) -> Self {
        let mut rest = self.clone();
        rest.options.retain(|given| !spells(given.entry, name.as_bytes()));
        rest
    }

    /// `None` also for an option whose value was left out.
    pub fn number<T: FromStr>(&self, name: &str) -> Outcome<Option<T>> {
        let text = self.text(name).filter(|text| !text.is_empty());
        text.map(|text| text.parse().map_err(|_| Failure::new(format!("'{text}': not an integer")))).transpose()
    }

    /// The operands on both sides of `--`.
    pub fn all(&self) -> Vec<Vec<u8>> {
        self.operands.iter().chain(self.paths.iter().flatten()).cloned().collect()
    }

    /// As [`all`](Self::all), for names that are text.
    pub fn words(&self) -> Vec<String> {
        self.all().iter().map(|word| word.to_str_lossy().into_owned()).collect()
    }

    /// Output is never a terminal, so only a demand for colour cannot be met.
    pub fn refuse_color(&self) -> Outcome<()> {
        match self.value("--color") {
            None | Some(b"never" | b"auto") => Ok(()),
            Some(_) => Err(Failure::usage("this git prints no colour; leave out --color")),
        }
    }
}
