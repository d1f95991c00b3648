//! A commit in one of the formats of `--pretty`.

use std::cell::OnceCell;
use std::io::Write;

use bstr::ByteSlice;
use foldhash::HashMap;
use heimdall_command::{Failure, Outcome};
use unicode_width::UnicodeWidthStr;

use crate::dates::{DateFormat, Style};
use crate::identity::Mailmap;
use crate::store::refs::{LogEntry, shorten};
use crate::store::{Id, Kind, Text};
use crate::{Args, Repository};

pub(crate) const OPTIONS: &str = "--pretty[=] --format= --oneline --abbrev-commit --no-abbrev-commit --date= \
    --relative-date --decorate[=] --no-decorate --parents --left-right --no-notes --no-show-signature \
    --no-mailmap|--no-use-mailmap --mailmap|--use-mailmap";

#[derive(Clone, PartialEq)]
pub(crate) enum Format {
    Oneline,
    Short,
    Medium,
    Full,
    Fuller,
    Raw,
    Template {
        text: Vec<u8>,
        /// Whether a newline ends each commit, and does not only stand between them.
        is_terminated: bool,
    },
}

/// An entry of a reflog that a commit is shown for.
pub(crate) struct Logged<'a> {
    /// As the user gave it.
    pub reference: &'a str,
    pub number: usize,
    pub entry: &'a LogEntry,
}

/// A commit, and what is known of it from the walk.
pub(crate) struct Shown<'a> {
    pub id: Id,
    pub parents: &'a [Id],
    pub is_left: bool,
    /// The parent of a merge that the diff below is against.
    pub from: Option<Id>,
    pub logged: Option<Logged<'a>>,
}

pub(crate) struct Pretty<'a> {
    pub repo: &'a Repository<'a>,
    pub format: Format,
    pub date: DateFormat,
    pub abbreviates: bool,
    pub abbreviation: Option<usize>,
    pub shows_parents: bool,
    pub shows_side: bool,
    pub(super) has_own_date: bool,
    decorates: bool,
    has_full_names: bool,
    uses_mailmap: bool,
    notes: Option<Id>,
    pub(super) mailmap: Mailmap,
    decorations: OnceCell<HashMap<Id, Vec<String>>>,
}

fn expand_tabs(out: &mut Vec<u8>, line: &[u8]) {
    let (mut pieces, mut column) = (line.split_str("\t").peekable(), 0);
    while let Some(piece) = pieces.next() {
        out.extend_from_slice(piece);
        if pieces.peek().is_some() {
            column += piece.to_str_lossy().width();
            out.resize(out.len() + 8 - column % 8, b' ');
            column = 0;
        }
    }
}

impl<'a> Pretty<'a> {
    pub fn read(repo: &'a Repository<'a>, args: &Args, default: &str) -> Outcome<Self> {
        let flag = args.last_of(&["--pretty", "--format", "--oneline"]);
        let name = match flag {
            Some("--oneline") => b"oneline",
            Some(flag) => args
                .value(flag)
                .filter(|name| !name.is_empty() || flag == "--format" || args.has_attached(flag))
                .unwrap_or(b"medium"),
            None => default.as_bytes(),
        };
        let alias = name.to_str().ok().and_then(|name| repo.config.get(&format!("pretty.{name}")));
        let template = |text: &[u8], is_terminated| Format::Template { text: text.to_vec(), is_terminated };
        let format = match alias.map_or(name, str::as_bytes) {
            b"oneline" => Format::Oneline,
            b"short" => Format::Short,
            b"medium" => Format::Medium,
            b"full" => Format::Full,
            b"fuller" => Format::Fuller,
            b"raw" => Format::Raw,
            b"reference" => template(b"%h (%s, %ad)", true),
            name if let Some(text) = name.strip_prefix(b"format:") => template(text, false),
            name if let Some(text) = name.strip_prefix(b"tformat:") => template(text, true),
            name if name.is_empty() || name.contains(&b'%') => template(name, true),
            name => return Err(Failure::new(format!("invalid --pretty format: {}", name.as_bstr()))),
        };
        let date = match args.text("--date").as_deref().or(repo.config.get("log.date")) {
            _ if args.has("--relative-date") => Style::Relative.into(),
            Some(name) => repo.date_format(name)?,
            None if name == b"reference" => Style::Short.into(),
            None => DateFormat::default(),
        };
        let decoration = match args.last_of(&["--decorate", "--no-decorate"]) {
            Some("--decorate") => args.text("--decorate").unwrap_or_default(),
            Some(_) => "no".into(),
            None => repo.config.get("log.decorate").unwrap_or("no").into(),
        };
        let notes = repo.reference("refs/notes/commits").filter(|_| !args.has("--no-notes") && flag.is_none());
        Ok(Self {
            repo,
            format,
            date,
            abbreviates: args
                .last_of(&["--abbrev-commit", "--oneline", "--no-abbrev-commit"])
                .is_some_and(|it| it != "--no-abbrev-commit"),
            abbreviation: if args.has("--no-abbrev") { Some(40) } else { args.number("--abbrev")? },
            shows_parents: args.has("--parents"),
            shows_side: args.has("--left-right"),
            has_own_date: args.has_any(&["--date", "--relative-date"]),
            decorates: !matches!(&decoration[..], "no" | "false" | "auto"),
            has_full_names: decoration == "full",
            uses_mailmap: args.last_of(&["--mailmap", "--no-mailmap"]) != Some("--no-mailmap"),
            notes: notes.map(|id| repo.commit(id).map(|commit| commit.tree)).transpose()?,
            mailmap: repo.mailmap(),
            decorations: OnceCell::new(),
        })
    }

    pub fn is_terminated(&self) -> bool {
        matches!(self.format, Format::Oneline | Format::Template { is_terminated: true, .. })
    }

    pub fn is_empty(&self) -> bool {
        matches!(&self.format, Format::Template { text, .. } if text.is_empty())
    }

    pub(super) fn short(&self, id: Id) -> String {
        self.repo.abbreviate(id, self.abbreviation)
    }

    pub fn name(&self, id: Id) -> String {
        if self.abbreviates { self.short(id) } else { id.to_string() }
    }

    fn list_decorations(&self) -> HashMap<Id, Vec<String>> {
        let (repo, mut all) = (self.repo, HashMap::<Id, Vec<String>>::default());
        let label =
            |name: &str| if self.has_full_names || name == "refs/stash" { name } else { shorten(name) }.to_owned();
        let branch = repo.follow("HEAD").0;
        repo.shallow.iter().for_each(|id| all.entry(*id).or_default().push("grafted".into()));
        if let Some(head) = repo.head() {
            all.entry(head).or_default().push(if branch == "HEAD" {
                label("HEAD")
            } else {
                format!("HEAD -> {}", label(&branch))
            });
        }
        for (name, id) in repo.references("refs/").into_iter().rev().filter(|(name, _)| *name != branch) {
            if name.starts_with("refs/tags/") {
                all.entry(repo.peel(id, None).ok().flatten().unwrap_or(id))
                    .or_default()
                    .push(format!("tag: {}", label(&name)));
            } else if ["refs/heads/", "refs/remotes/", "refs/stash"].iter().any(|folder| name.starts_with(folder)) {
                all.entry(id).or_default().push(label(&name));
            }
        }
        all
    }

    /// The names of the references that point at a commit.
    pub fn decoration(&self, id: Id) -> Option<String> {
        Some(self.decorations.get_or_init(|| self.list_decorations()).get(&id)?.join(", "))
    }

    pub(super) fn selector(&self, logged: &Logged, is_short: bool) -> String {
        let name = if is_short { shorten(logged.reference) } else { logged.reference };
        format!(
            "{name}@{{{}}}",
            if self.has_own_date { self.date.show(&logged.entry.who) } else { logged.number.to_string() }
        )
    }

    fn write_people(&self, out: &mut Vec<u8>, text: Text) -> Outcome<()> {
        let roles: &[_] = match self.format {
            Format::Short => &[("author", "Author: ", "")],
            Format::Medium => &[("author", "Author: ", "Date:   ")],
            Format::Full => &[("author", "Author: ", ""), ("committer", "Commit: ", "")],
            _ => &[("author", "Author:     ", "AuthorDate: "), ("committer", "Commit:     ", "CommitDate: ")],
        };
        for (role, label, date_label) in roles {
            let who = if self.uses_mailmap { self.mailmap.apply(text.signature(role)) } else { text.signature(role) };
            writeln!(out, "{label}{} <{}>", who.name, who.email)?;
            if !date_label.is_empty() {
                out.extend_from_slice(date_label.as_bytes());
                self.date.write(out, who.time, who.offset);
                out.push(b'\n');
            }
        }
        Ok(())
    }

    fn write_message(&self, out: &mut Vec<u8>, message: &[u8]) {
        let lines = message.trim_ascii_end().lines().map(<[u8]>::trim_ascii_end).skip_while(|line| line.is_empty());
        for line in lines.take_while(|line| self.format != Format::Short || !line.is_empty()) {
            out.extend_from_slice(b"    ");
            if matches!(self.format, Format::Short | Format::Raw) {
                out.extend_from_slice(line)
            } else {
                expand_tabs(out, line)
            }
            out.push(b'\n');
        }
    }

    fn write_notes(&self, out: &mut Vec<u8>, id: Id) -> Outcome<()> {
        let (Some(tree), hex) = (self.notes, id.to_string()) else { return Ok(()) };
        // The more notes there are, the more folders their names are spread over.
        for path in
            [hex.clone(), format!("{}/{}", &hex[..2], &hex[2..]), format!("{}/{}/{}", &hex[..2], &hex[2..4], &hex[4..])]
        {
            if let Some(note) = self.repo.find_in_tree(tree, path.as_bytes())? {
                out.extend_from_slice(b"\nNotes:\n");
                self.write_message(out, &self.repo.blob(note)?);
            }
        }
        Ok(())
    }

    /// A format of many lines ends in a newline, and the others have none of their own.
    pub fn write(&self, out: &mut Vec<u8>, shown: &Shown) -> Outcome<()> {
        let object = self.repo.object(shown.id, Kind::Commit)?;
        let text = object.text();
        if let Format::Template { text: template, .. } = &self.format {
            return self.expand(out, template, shown, text);
        }
        out.extend_from_slice(if self.format == Format::Oneline { b"" } else { b"commit " });
        if self.shows_side {
            out.extend_from_slice(if shown.is_left { b"< " } else { b"> " });
        }
        out.extend_from_slice(self.name(shown.id).as_bytes());
        for parent in shown.parents.iter().filter(|_| self.shows_parents) {
            write!(out, " {}", self.name(*parent))?;
        }
        if let Some(parent) = shown.from {
            write!(out, " (from {})", self.name(parent))?;
        }
        if let Some(names) = self.decorates.then(|| self.decoration(shown.id)).flatten() {
            write!(out, " ({names})")?;
        }
        match (&shown.logged, self.format == Format::Oneline) {
            (Some(logged), true) => {
                return Ok(write!(out, " {}: {}", self.selector(logged, false), logged.entry.message)?);
            }
            (None, true) => return Ok(write!(out, " {}", text.subject_and_body().0)?),
            (Some(logged), _) => {
                let LogEntry { who, message, .. } = logged.entry;
                writeln!(
                    out,
                    "\nReflog: {} ({})\nReflog message: {message}",
                    self.selector(logged, false),
                    who.person()
                )?;
            }
            (None, _) => out.push(b'\n'),
        }
        if self.format == Format::Raw {
            out.extend([text.0[..text.0.len() - text.message().len()].trim_ascii_end(), b"\n"].concat());
        } else {
            if shown.parents.len() > 1 {
                writeln!(
                    out,
                    "Merge: {}",
                    shown.parents.iter().map(|id| self.short(*id)).collect::<Vec<_>>().join(" ")
                )?;
            }
            self.write_people(out, text)?;
        }
        if !text.message().trim_ascii().is_empty() {
            out.push(b'\n');
            self.write_message(out, text.message());
        }
        self.write_notes(out, shown.id)
    }
}
