//! The placeholders of `--format`.

use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::pretty::{Pretty, Shown};
use crate::dates::{DateFormat, Style};
use crate::store::{Id, Signature, Text};

const MAX_COLUMNS: usize = 16 * 1024;

/// `%<(20,trunc)` and its kin, which shape the next placeholder.
struct Padding {
    width: usize,
    /// How many halves of the spare room go before the text.
    halves_before: usize,
    truncation: String,
}

impl Padding {
    /// Reads what follows the `%`, and gives the rest too. `column` is where the line has come to.
    fn parse(template: &[u8], column: impl FnOnce() -> usize) -> Option<(Self, &[u8])> {
        let (head, rest) = template.split_once_str(")")?;
        let (kind, arguments) = head.to_str().ok()?.split_once('(')?;
        let (width, truncation) = arguments.split_once(',').unwrap_or((arguments, ""));
        let halves_before = ["<", "><", ">"].iter().position(|known| *known == kind.trim_end_matches('|'))?;
        let width: usize = width.trim().parse().ok().filter(|&width| width <= MAX_COLUMNS)?;
        let width = if kind.ends_with('|') { width.saturating_sub(column()) } else { width };
        Some((Self { width, halves_before, truncation: truncation.trim().into() }, rest))
    }

    fn apply(&self, text: &str) -> String {
        let take = |characters: &mut dyn Iterator<Item = char>, mut room: usize| -> Vec<char> {
            characters
                .take_while(|it| room.checked_sub(it.width().unwrap_or(0)).map(|left| room = left).is_some())
                .collect()
        };
        let head = |room| take(&mut text.chars(), room).into_iter().collect::<String>();
        let tail = |room| take(&mut text.chars().rev(), room).into_iter().rev().collect::<String>();
        let room = self.width.saturating_sub(2);
        match (self.width.checked_sub(text.width()), &self.truncation[..]) {
            (Some(spare), _) => {
                let before = spare * self.halves_before / 2;
                format!("{:before$}{text}{:after$}", "", "", after = spare - before)
            }
            (None, "trunc") => head(room) + "..",
            (None, "ltrunc") => format!("..{}", tail(room)),
            (None, "mtrunc") => format!("{}..{}", head(room / 2), tail(room - room / 2)),
            _ => text.into(),
        }
    }
}

/// A subject as the name of a file.
fn slug(subject: &str) -> String {
    let words = subject.split(|it: char| !it.is_ascii_alphanumeric() && it != '.' && it != '_');
    let mut slug: Vec<_> = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").into_bytes();
    slug.dedup_by(|a, b| *a == b'.' && *b == b'.');
    slug.to_str_lossy().trim_end_matches(['.', '-']).into()
}

/// The length of a colour's placeholder. Output is never a terminal, so these print nothing.
fn color_len(template: &[u8]) -> Option<usize> {
    let named = ["Cred", "Cgreen", "Cblue", "Creset"].iter().find(|name| template.starts_with(name.as_bytes()));
    named.map(|name| name.len()).or_else(|| Some(template.strip_prefix(b"C(")?.find_byte(b')')? + 3))
}

impl Pretty<'_> {
    fn write_person(&self, out: &mut Vec<u8>, who: Signature, part: u8) -> bool {
        let who = if b"NEL".contains(&part) { self.mailmap.apply(who) } else { who };
        let mut date = |format: &DateFormat| format.write(out, who.time, who.offset);
        match part {
            b'd' => date(&self.date),
            b'D' => date(&Style::Rfc.into()),
            b'r' => date(&Style::Relative.into()),
            b't' => date(&Style::Unix.into()),
            b'i' => date(&Style::Iso.into()),
            b'I' => date(&Style::StrictIso.into()),
            b's' => date(&Style::Short.into()),
            b'n' | b'N' => out.extend(who.name.bytes()),
            b'e' | b'E' => out.extend(who.email.bytes()),
            b'l' | b'L' => out.extend(who.email.bytes().take_while(|&byte| byte != b'@')),
            _ => return false,
        }
        true
    }

    /// Writes the value of the placeholder that `template` starts with, and gives its length. That is 0 if it is none.
    fn write_placeholder(&self, out: &mut Vec<u8>, template: &[u8], shown: &Shown, text: Text) -> Outcome<usize> {
        let parents =
            |show: &dyn Fn(Id) -> String| shown.parents.iter().map(|id| show(*id)).collect::<Vec<_>>().join(" ");
        let tree = || text.id("tree").unwrap_or_default();
        let unsupported =
            |len: usize| Failure::new(format!("the placeholder %{} is not supported", template[..len].as_bstr()));
        match *template {
            [b'H', ..] => write!(out, "{}", shown.id)?,
            [b'h', ..] => out.extend(self.short(shown.id).bytes()),
            [b'T', ..] => write!(out, "{}", tree())?,
            [b't', ..] => out.extend(self.short(tree()).bytes()),
            [b'P', ..] => out.extend(parents(&|id| id.to_string()).bytes()),
            [b'p', ..] => out.extend(parents(&|id| self.short(id)).bytes()),
            [b's', ..] => out.extend(text.subject_and_body().0.bytes()),
            [b'f', ..] => out.extend(slug(&text.message().lines().next().unwrap_or_default().to_str_lossy()).bytes()),
            [b'b', ..] => out.extend_from_slice(text.subject_and_body().1),
            [b'B', ..] => out.extend_from_slice(text.message()),
            [b'd', ..] => self.decoration(shown.id).iter().try_for_each(|names| write!(out, " ({names})"))?,
            [b'D', ..] => out.extend(self.decoration(shown.id).unwrap_or_default().bytes()),
            [b'e', ..] => out.extend_from_slice(text.fields("encoding").next().unwrap_or_default()),
            [b'm', ..] => out.push(if shown.is_left { b'<' } else { b'>' }),
            [b'n', ..] => out.push(b'\n'),
            [b'x', high, low, ..] if let Some(id) = Id::from_prefix(&[high, low]) => {
                out.push(id.0[0]);
                return Ok(3);
            }
            [b'a' | b'c', b'h', ..] => return Err(unsupported(2)),
            [role @ (b'a' | b'c'), part, ..] => {
                let who = text.signature(if role == b'a' { "author" } else { "committer" });
                return Ok(if self.write_person(out, who, part) { 2 } else { 0 });
            }
            [b'g', part @ (b'd' | b'D' | b's' | b'n' | b'N' | b'e' | b'E'), ..] => {
                match &shown.logged {
                    Some(logged) if part == b's' => out.extend(logged.entry.message.bytes()),
                    Some(logged) if b"dD".contains(&part) => out.extend(self.selector(logged, part == b'd').bytes()),
                    Some(logged) => _ = self.write_person(out, logged.entry.who.clone(), part),
                    None => {}
                }
                return Ok(2);
            }
            [b'G', b'?', ..] if text.fields("gpgsig").next().is_none() => {
                out.push(b'N');
                return Ok(2);
            }
            [b'G', _, ..] => return Err(unsupported(2)),
            [b'N' | b'S', ..] => return Err(unsupported(1)),
            [b'(', ..] | [b'w', b'(', ..] if let Some(end) = template.find_byte(b')') => {
                return Err(unsupported(end + 1));
            }
            _ => return Ok(0),
        }
        Ok(1)
    }

    pub(super) fn expand(&self, out: &mut Vec<u8>, mut template: &[u8], shown: &Shown, text: Text) -> Outcome<()> {
        let mut padding = None;
        while let Some((literal, rest)) = template.split_once_str("%") {
            out.extend_from_slice(literal);
            let column = || out[out.rfind_byte(b'\n').map_or(0, |end| end + 1)..].to_str_lossy().width();
            if let Some(len) = color_len(rest) {
                template = &rest[len..];
                continue;
            } else if let Some((parsed, rest)) =
                rest.first().filter(|it| b"<>".contains(it)).and_then(|_| Padding::parse(rest, column))
            {
                (padding, template) = (Some(parsed), rest);
                continue;
            }
            let (start, magic) = (out.len(), rest.first().filter(|sign| b"+- ".contains(sign)));
            let skipped = usize::from(magic.is_some());
            let len = self.write_placeholder(out, &rest[skipped..], shown, text)?;
            if len == 0 {
                out.push(b'%');
                template = rest.strip_prefix(b"%").unwrap_or(rest);
                continue;
            }
            template = &rest[skipped + len..];
            if let Some(padding) = padding.take() {
                let value = out.split_off(start);
                out.extend(padding.apply(&value.to_str_lossy()).bytes());
            }
            match (magic, out.len() > start) {
                (Some(b'+'), true) => out.insert(start, b'\n'),
                (Some(b' '), true) => out.insert(start, b' '),
                (Some(b'-'), false) => out.truncate(out.trim_end_with(|it| it == '\n').len()),
                _ => {}
            }
        }
        out.extend_from_slice(template);
        Ok(())
    }
}
