//! From the words of an expression to its tree.

use std::time::{Duration, SystemTime};

use bstr::ByteSlice;
use heimdall_command::quote::curly;
use heimdall_command::{Context, Failure, Outcome, Output};
use heimdall_patterns::regex::{self, Regex, Syntax};
use heimdall_shell_common::arguments::parse;
use heimdall_shell_common::mode::ModeChange;
use heimdall_shell_common::time::{guest_zone, local, parse_date};
use heimdall_shell_common::user::{USER_ID, is_the_user};
use heimdall_vfs::{Metadata, OpenOptions};

use super::Settings;
use super::exec::Exec;
use super::expression::Expression;
use super::printf::Template;
use super::test::{DAY, Test, age_holds, bound, clock, seconds_between};
use crate::shared::glob::Globs;
use crate::shared::walk::{Follow, look};

const MAX_NESTING: usize = 100;

type Files = Vec<(Vec<u8>, Output)>;

pub(super) struct Parser<'a> {
    context: &'a Context<'a>,
    words: &'a [Vec<u8>],
    /// The word that was taken last.
    previous: &'a [u8],
    nesting: usize,
    settings: Settings,
    files: Files,
    has_action: bool,
    syntax: Syntax,
    /// The time from which ages count.
    now: SystemTime,
}

impl<'a> Parser<'a> {
    pub fn new(context: &'a Context<'a>, words: &'a [Vec<u8>], follow: Follow) -> Self {
        let settings = Settings {
            follow,
            min_depth: 0,
            max_depth: usize::MAX,
            folders_last: false,
            one_file_system: false,
            ignore_vanished: false,
            roots_from: None,
        };
        let (files, now) = (Vec::new(), SystemTime::now());
        Self {
            context,
            words,
            previous: b"",
            nesting: 0,
            settings,
            files,
            has_action: false,
            syntax: Syntax::Emacs,
            now,
        }
    }

    pub fn parse(mut self) -> Outcome<(Expression, Settings, Files)> {
        let mut parts = if self.words.is_empty() { Vec::new() } else { vec![self.list()?] };
        if !self.words.is_empty() {
            return Err(Failure::new("you have too many ')'"));
        }
        parts.extend((!self.has_action).then(|| Expression::Print(Template::path(b'\n'), None)));
        Ok((Expression::And(parts), self.settings, self.files))
    }

    fn next(&mut self) -> Option<&'a [u8]> {
        self.previous = self.words.split_off_first()?;
        Some(self.previous)
    }

    fn is_at(&self, words: &[&str]) -> bool {
        self.words.first().is_some_and(|next| words.iter().any(|word| word.as_bytes() == next))
    }

    fn take(&mut self, words: &[&str]) -> bool {
        self.is_at(words) && self.next().is_some()
    }

    fn separated(
        &mut self,
        operators: &[&str],
        part: fn(&mut Self) -> Outcome<Expression>,
    ) -> Outcome<Vec<Expression>> {
        let mut parts = vec![part(self)?];
        while self.take(operators) {
            parts.push(part(self)?);
        }
        Ok(parts)
    }

    fn list(&mut self) -> Outcome<Expression> {
        self.separated(&[","], |parser| parser.separated(&["-o", "-or"], Self::and).map(Expression::Or))
            .map(Expression::List)
    }

    fn and(&mut self) -> Outcome<Expression> {
        let mut parts = vec![self.negation()?];
        while self.take(&["-a", "-and"]) || !(self.words.is_empty() || self.is_at(&["-o", "-or", ",", ")"])) {
            parts.push(self.negation()?);
        }
        Ok(Expression::And(parts))
    }

    fn negation(&mut self) -> Outcome<Expression> {
        let mut negated = false;
        while self.take(&["!", "-not"]) {
            negated = !negated;
        }
        self.primary().map(|part| if negated { Expression::Not(Box::new(part)) } else { part })
    }

    fn primary(&mut self) -> Outcome<Expression> {
        let before = self.previous.as_bstr();
        let word = self.next().map(ByteSlice::to_str_lossy);
        Err(Failure::new(match word.as_deref() {
            None => format!("expected an expression after '{before}'"),
            Some("(") if self.nesting == MAX_NESTING => {
                format!("parentheses are nested past the limit of {MAX_NESTING}")
            }
            Some("(") => {
                self.nesting += 1;
                let inner = self.list()?;
                self.nesting -= 1;
                if self.take(&[")"]) {
                    return Ok(inner);
                }
                "invalid expression; I was expecting to find a ')' somewhere but did not see one.".into()
            }
            Some(")") if before == "(" => "invalid expression; empty parentheses are not allowed.".into(),
            Some(")") => format!("expected an expression between '{before}' and ')'"),
            Some(operator @ ("-o" | "-or" | "-a" | "-and" | ",")) => {
                format!("invalid expression; you have used a binary operator '{operator}' with nothing before it.")
            }
            Some(name) if name.starts_with('-') => return self.action(name),
            Some(name) => format!("paths must precede expression: `{name}'"),
        }))
    }

    fn argument(&mut self, name: &str) -> Outcome<&'a [u8]> {
        let argument = self.next().ok_or_else(|| Failure::new(format!("missing argument to `{name}'")))?;
        // The usual cause is a wildcard that the shell has expanded.
        if name.ends_with("name")
            && let Some(stray) = self.words.first().filter(|word| self.context.fs().metadata(word).is_ok())
            && !stray.starts_with(b"-")
            && !self.is_at(&["(", ")", "!", ","])
        {
            let hint = format!("find: possible unquoted pattern after predicate `{name}'?");
            return Err(Failure::new(format!("paths must precede expression: `{}'\n{hint}", stray.as_bstr())));
        }
        Ok(argument)
    }

    fn parsed<T>(&mut self, name: &str, read: impl FnOnce(&[u8]) -> Option<T>) -> Outcome<T> {
        let text = self.argument(name)?;
        read(text).ok_or_else(|| Failure::new(format!("invalid argument `{}' to `{name}'", text.as_bstr())))
    }

    fn action(&mut self, name: &str) -> Outcome<Expression> {
        let action = match name {
            "-prune" => return Ok(Expression::Prune),
            "-quit" => return Ok(Expression::Quit),
            "-exec" | "-execdir" | "-ok" | "-okdir" => Expression::Exec(Exec::parse(name, &mut self.words)?),
            "-delete" => {
                self.settings.folders_last = true;
                Expression::Delete
            }
            "-print" | "-print0" | "-printf" | "-ls" | "-fprint" | "-fprint0" | "-fprintf" | "-fls" => {
                let file = name.starts_with("-f").then(|| self.file(name)).transpose()?;
                let template = match name.trim_start_matches(['-', 'f']) {
                    "print" => Template::path(b'\n'),
                    "print0" => Template::path(0),
                    "ls" => Template::listing(self.context),
                    _ => Template::parse(self.context, self.argument(name)?)?,
                };
                Expression::Print(template, file)
            }
            _ => return self.option(name).map(Expression::Test),
        };
        self.has_action = true;
        Ok(action)
    }

    fn file(&mut self, name: &str) -> Outcome<usize> {
        let file = self.argument(name)?;
        if let Some(index) = self.files.iter().position(|(open, _)| open == file) {
            return Ok(index);
        }
        let output =
            self.context.output(file, OpenOptions::REPLACE).map_err(|error| Failure::about(curly(file), error))?;
        self.files.push((file.to_vec(), output));
        Ok(self.files.len() - 1)
    }

    fn option(&mut self, name: &str) -> Outcome<Test> {
        match name {
            "-maxdepth" => self.settings.max_depth = self.depth(name)?,
            "-mindepth" => self.settings.min_depth = self.depth(name)?,
            "-depth" | "-d" => self.settings.folders_last = true,
            "-xdev" | "-mount" => self.settings.one_file_system = true,
            "-follow" => self.settings.follow = Follow::Always,
            "-files0-from" => self.settings.roots_from = Some(self.argument(name)?.to_vec()),
            "-ignore_readdir_race" | "-noignore_readdir_race" => {
                self.settings.ignore_vanished = !name.starts_with("-no")
            }
            "-noleaf" | "-warn" | "-nowarn" | "-true" => {}
            "-regextype" => self.syntax = self.parsed(name, regex_syntax)?,
            "-daystart" => {
                let now = SystemTime::now();
                let elapsed =
                    local(now, &guest_zone(self.context)).time().duration_since(jiff::civil::Time::midnight());
                self.now = now - elapsed.unsigned_abs() + Duration::from_secs_f64(DAY);
            }
            _ => return self.test(name),
        }
        Ok(Test::Constant(true))
    }

    fn depth(&mut self, name: &str) -> Outcome<usize> {
        let text = self.argument(name)?;
        let expected = format!("Expected a positive decimal integer argument to {name}");
        parse(text).ok_or_else(|| Failure::new(format!("{expected}, but got {}", curly(text))))
    }

    fn test(&mut self, name: &str) -> Outcome<Test> {
        let (context, ignore_case) = (self.context, name.starts_with("-i"));
        let glob = |pattern| Globs::new(context, [pattern], ignore_case);
        Ok(match name {
            "-false" | "-nouser" | "-nogroup" => Test::Constant(false),
            "-name" | "-iname" => Test::Name(glob(self.argument(name)?)),
            "-path" | "-ipath" | "-wholename" | "-iwholename" => Test::Path(glob(self.argument(name)?)),
            "-lname" | "-ilname" => Test::LinkTarget(glob(self.argument(name)?)),
            "-regex" | "-iregex" => {
                let options = regex::Options { ignore_case, whole: true, ..Default::default() };
                let pattern = self.argument(name)?;
                let failed = |error| {
                    Failure::new(format!("failed to compile regular expression '{}': {error}", pattern.as_bstr()))
                };
                Test::Regex(Regex::new(pattern, self.syntax, options).map_err(failed)?)
            }
            "-type" => Test::Type(self.types(name)?),
            "-xtype" => Test::OtherType { letters: self.types(name)?, follow: self.settings.follow != Follow::Always },
            "-empty" => Test::Empty,
            "-writable" => Test::Writable,
            "-readable" => Test::on_metadata(|found| found.mode & 0o444 != 0),
            "-executable" => Test::on_metadata(|found| found.mode & 0o111 != 0),
            "-perm" => self.permissions(name)?,
            "-size" => self.parsed(name, size)?,
            "-user" | "-group" => Test::Constant(is_the_user(self.argument(name)?)),
            "-uid" | "-gid" => self.parsed(name, bound).map(|(order, id)| Test::Constant(USER_ID.cmp(&id) == order))?,
            "-links" | "-inum" => {
                let (order, count) = self.parsed(name, bound)?;
                let value: fn(&Metadata) -> u64 =
                    if name == "-inum" { |found| found.inode } else { |found| found.links };
                Test::on_metadata(move |found| value(found).cmp(&count) == order)
            }
            "-samefile" => {
                let other = self.reference(name)?;
                Test::on_metadata(move |found| found.is_same_file(&other))
            }
            "-used" => {
                let bound = self.parsed(name, bound)?;
                Test::on_metadata(move |found| age_holds(seconds_between(found.changed, found.accessed), DAY, bound))
            }
            _ => self.time(name)?,
        })
    }

    fn time(&mut self, name: &str) -> Outcome<Test> {
        let unknown = || Failure::new(format!("unknown predicate `{name}'"));
        let (own, other) = match name.as_bytes()[1..] {
            [letter @ (b'a' | b'c' | b'm'), ref unit @ ..] if unit == b"time" || unit == b"min" => {
                let (time, now) = (clock(letter).ok_or_else(unknown)?, self.now);
                let (unit, bound) = (if unit == b"min" { 60.0 } else { DAY }, self.parsed(name, bound)?);
                return Ok(Test::on_metadata(move |found| age_holds(seconds_between(time(found), now), unit, bound)));
            }
            [letter @ (b'a' | b'c'), b'n', b'e', b'w', b'e', b'r'] => (letter, b'm'),
            [b'n', b'e', b'w', b'e', b'r'] => (b'm', b'm'),
            [b'n', b'e', b'w', b'e', b'r', own, other] => (own, other),
            _ => return Err(unknown()),
        };
        if own == b'B' || other == b'B' {
            return Err(Failure::new(format!("{name}: the birth time of a file is not known here")));
        }
        let (time, other_time) = clock(own).zip(clock(other)).ok_or_else(unknown)?;
        let limit = if other == b't' {
            let text = self.argument(name)?;
            let unclear =
                || Failure::new(format!("I cannot figure out how to interpret {} as a date or time", curly(text)));
            parse_date(text, SystemTime::now(), &guest_zone(self.context)).ok_or_else(unclear)?
        } else {
            other_time(&self.reference(name)?)
        };
        Ok(Test::on_metadata(move |found| time(found) > limit))
    }

    fn reference(&mut self, name: &str) -> Outcome<Metadata> {
        let file = self.argument(name)?;
        look(self.context.fs(), file, self.settings.follow != Follow::Never)
            .map_err(|error| Failure::about(curly(file), error))
    }

    fn types(&mut self, name: &str) -> Outcome<Vec<u8>> {
        let letter = |item: &[u8]| match item {
            [letter] if b"bcdpflsD".contains(letter) => Ok(*letter),
            [letter, _, ..] if b"bcdpflsD".contains(letter) => {
                Err(Failure::new(format!("Must separate multiple arguments to {name} using: ','")))
            }
            _ => Err(Failure::new(format!("Unknown argument to {name}: {}", item[..item.len().min(1)].as_bstr()))),
        };
        self.argument(name)?.split_str(",").map(letter).collect()
    }

    fn permissions(&mut self, name: &str) -> Outcome<Test> {
        let text = self.argument(name)?;
        let (kind, mode) = match text {
            [kind @ (b'-' | b'/'), mode @ ..] => (*kind, mode),
            mode => (b'=', mode),
        };
        let change = ModeChange::parse(mode).filter(|_| !matches!(text, [b'+', b'0'..=b'9', ..]));
        let change = change.ok_or_else(|| Failure::new(format!("invalid mode {}", curly(text))))?;
        Ok(Test::on_metadata(move |found| {
            let bits = change.apply(0, found.is_dir(), 0);
            match kind {
                b'-' => found.mode & bits == bits,
                b'/' => found.mode & bits != 0 || bits == 0,
                _ => found.mode == bits,
            }
        }))
    }
}

fn size(text: &[u8]) -> Option<Test> {
    let (number, unit) = match text {
        [number @ .., b'c'] => (number, 1),
        [number @ .., b'w'] => (number, 2),
        [number @ .., b'k'] => (number, 1 << 10),
        [number @ .., b'M'] => (number, 1 << 20),
        [number @ .., b'G'] => (number, 1 << 30),
        [number @ .., b'b'] | number => (number, 512),
    };
    let (order, count) = bound(number)?;
    Some(Test::on_metadata(move |found| found.len.div_ceil(unit).cmp(&count) == order))
}

fn regex_syntax(name: &[u8]) -> Option<Syntax> {
    match name {
        b"emacs" | b"findutils-default" => Some(Syntax::Emacs),
        b"posix-basic" | b"posix-minimal-basic" | b"grep" | b"sed" | b"ed" => Some(Syntax::Basic),
        b"posix-extended" | b"posix-egrep" | b"egrep" => Some(Syntax::Extended),
        b"awk" | b"gnu-awk" | b"posix-awk" => Some(Syntax::Awk),
        _ => None,
    }
}
