//! Lists of references, as `branch`, `tag` and `for-each-ref` pick, sort and format them.

use std::cmp::Ordering;

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};
use heimdall_shell_common::version::push_version_key;

use crate::store::refs::shorten;
use crate::store::{Id, Kind};
use crate::{Args, Repository};

pub(crate) const OPTIONS: &str = "--format= --sort= --contains[=?] --no-contains[=?] --merged[=?] --no-merged[=?] --points-at= \
    --color[=] --no-color --no-column";
pub(crate) const FILTERS: [&str; 5] = ["--contains", "--no-contains", "--merged", "--no-merged", "--points-at"];

/// `short`, `lstrip=2` and the like.
fn shape_name(name: &str, modifier: &str) -> Option<String> {
    let parts: Vec<_> = name.split('/').collect();
    let dropped = |count: &str| {
        let count: isize = count.parse().ok()?;
        Some(if count < 0 { parts.len().saturating_sub(count.unsigned_abs()) } else { parts.len().min(count as usize) })
    };
    Some(match modifier.split_once('=').unwrap_or((modifier, "")) {
        ("", _) => name.into(),
        ("short", _) => shorten(name).strip_suffix("/HEAD").unwrap_or(shorten(name)).into(),
        ("lstrip" | "strip", count) => parts[dropped(count)?..].join("/"),
        ("rstrip", count) => parts[..parts.len() - dropped(count)?].join("/"),
        _ => return None,
    })
}

fn version_key(name: &str) -> Vec<u8> {
    let mut key = Vec::new();
    push_version_key(&mut key, name.as_bytes());
    key
}

impl Repository<'_> {
    /// `ahead 1, behind 2` or `gone`. It is empty if the branch is level with its upstream, or has none.
    pub fn tracking_note(&self, branch: &str) -> Outcome<String> {
        let Some(upstream) = self.upstream(branch) else { return Ok(String::new()) };
        let (Some(ours), Some(theirs)) = (self.reference(&format!("refs/heads/{branch}")), self.reference(&upstream))
        else {
            return Ok("gone".into());
        };
        let counts =
            ["ahead", "behind"].into_iter().zip(self.ahead_and_behind(ours, theirs)?).filter(|(_, count)| *count > 0);
        Ok(counts.map(|(word, count)| format!("{word} {count}")).collect::<Vec<_>>().join(", "))
    }

    fn upstream_field(&self, name: &str, modifier: &str) -> Outcome<Option<String>> {
        let branch = name.strip_prefix("refs/heads/").unwrap_or_default();
        let Some(upstream) = self.upstream(branch) else { return Ok(Some(String::new())) };
        let note = if modifier.starts_with("track") { self.tracking_note(branch)? } else { String::new() };
        Ok(match modifier {
            "track" if !note.is_empty() => Some(format!("[{note}]")),
            "track" | "track,nobracket" => Some(note),
            "trackshort" if note.is_empty() => Some("=".into()),
            "trackshort" => {
                Some([("behind", "<"), ("ahead", ">")].iter().filter(|it| note.contains(it.0)).map(|it| it.1).collect())
            }
            "remotename" => self.config.get(&format!("branch.{branch}.remote")).map(String::from),
            _ => shape_name(&upstream, modifier),
        })
    }

    fn object_field(&self, id: Id, field: &str, modifier: &str) -> Outcome<Option<String>> {
        let object = self.objects.read(id)?;
        let text = object.text();
        let lossy = |bytes: &[u8]| bytes.to_str_lossy().into_owned();
        let person = ["author", "committer", "tagger", "creator"]
            .into_iter()
            .find_map(|role| Some((role, field.strip_prefix(role)?)));
        Ok(Some(match (field, modifier) {
            ("objecttype", "") => object.kind.name().into(),
            ("objectsize", "") => object.data.len().to_string(),
            ("subject", "") | ("contents", "subject") => text.subject_and_body().0,
            ("body", "") | ("contents", "body") => lossy(text.subject_and_body().1),
            ("contents", "") => lossy(text.message()),
            ("tree" | "parent" | "object" | "type" | "tag", "") => {
                lossy(&text.fields(field).collect::<Vec<_>>().join(&b' '))
            }
            _ if let Some((role, part)) = person => {
                let role = match (role, object.kind) {
                    ("creator", Kind::Tag) => "tagger",
                    ("creator", _) => "committer",
                    _ => role,
                };
                let who = text.signature(role);
                match (part, modifier) {
                    _ if text.fields(role).next().is_none() => String::new(),
                    ("", "") => who.to_string(),
                    ("name", "") => who.name,
                    ("email", "") => format!("<{}>", who.email),
                    ("email", "trim") => who.email,
                    ("date", _) => self.date_format(if modifier.is_empty() { "default" } else { modifier })?.show(&who),
                    _ => return Ok(None),
                }
            }
            _ => return Ok(None),
        }))
    }

    fn ref_field(&self, name: &str, id: Id, atom: &str) -> Outcome<String> {
        if let Some(atom) = atom.strip_prefix('*') {
            let target = self.peel(id, None)?.filter(|target| *target != id);
            return target.map_or(Ok(String::new()), |target| self.ref_field(name, target, atom));
        }
        let (field, modifier) = atom.split_once(':').unwrap_or((atom, ""));
        let value = match (field, modifier) {
            ("refname", _) => shape_name(name, modifier),
            ("symref", _) => {
                shape_name(&Some(self.follow(name).0).filter(|target| target != name).unwrap_or_default(), modifier)
            }
            ("objectname", "") => Some(id.to_string()),
            ("objectname", "short") => Some(self.short(id)),
            ("objectname", _) => {
                modifier.strip_prefix("short=").and_then(|len| Some(self.abbreviate(id, Some(len.parse().ok()?))))
            }
            ("HEAD", "") => Some(if self.follow("HEAD").0 == name { "*" } else { " " }.into()),
            ("upstream", _) => self.upstream_field(name, modifier)?,
            ("color", _) => Some(String::new()),
            _ => self.object_field(id, field, modifier)?,
        };
        value.ok_or_else(|| Failure::new(format!("unknown or unsupported field name: {atom}")))
    }

    pub fn format_ref(&self, name: &str, id: Id, mut template: &str) -> Outcome<Vec<u8>> {
        let mut out = Vec::new();
        while let Some((literal, rest)) = template.split_once('%') {
            out.extend(literal.bytes());
            if let Some((atom, rest)) = rest.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
                out.extend(self.ref_field(name, id, atom)?.bytes());
                template = rest;
            } else if let Some(Ok(byte)) = rest.get(..2).map(|digits| u8::from_str_radix(digits, 16)) {
                out.push(byte);
                template = &rest[2..];
            } else {
                out.push(b'%');
                template = rest.strip_prefix('%').unwrap_or(rest);
            }
        }
        out.extend(template.bytes().chain(*b"\n"));
        Ok(out)
    }

    fn passes_filters(&self, id: Id, args: &Args) -> Outcome<bool> {
        for flag in FILTERS.into_iter().filter(|flag| args.has(flag)) {
            let mut has_match = false;
            for given in args.values(flag).map(|given| if given.is_empty() { b"HEAD" } else { given }) {
                let other = self
                    .resolve(given)?
                    .ok_or_else(|| Failure::new(format!("malformed object name {}", given.as_bstr())))?;
                has_match |= match (self.peel(id, Some(Kind::Commit))?, self.peel(other, Some(Kind::Commit))?) {
                    (commit, _) if flag == "--points-at" => id == other || commit == Some(other),
                    (Some(commit), Some(other)) if flag.ends_with("contains") => self.is_ancestor(other, commit)?,
                    (Some(commit), Some(other)) => self.is_ancestor(commit, other)?,
                    _ => return Ok(false),
                };
            }
            if has_match == flag.starts_with("--no-") {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Those of the references that the options ask for, in the order that they ask for.
    pub fn pick_refs(
        &self,
        all: impl IntoIterator<Item = (String, Id)>,
        args: &Args,
        default_order: Option<&str>,
    ) -> Outcome<Vec<(String, Id)>> {
        args.refuse_color()?;
        let mut picked = Vec::new();
        for (name, id) in all {
            if self.passes_filters(id, args)? {
                picked.push((String::new(), name, id));
            }
        }
        for key in default_order.map(Into::into).into_iter().chain(args.values("--sort").map(<[u8]>::to_str_lossy)) {
            let atom = key.trim_start_matches('-');
            let by_version = atom.strip_prefix("v:").or(atom.strip_prefix("version:"));
            let field = atom.split(':').next().unwrap_or(atom);
            let is_number = field.ends_with("date") || field == "objectsize";
            let atom =
                if field.ends_with("date") { format!("{field}:unix") } else { by_version.unwrap_or(atom).into() };
            for (value, name, id) in &mut picked {
                *value = self.ref_field(name, *id, &atom)?;
            }
            let compare = |a: &str, b: &str| match by_version {
                Some(_) => version_key(a).cmp(&version_key(b)),
                None => if is_number { a.len().cmp(&b.len()) } else { Ordering::Equal }.then(a.cmp(b)),
            };
            picked.sort_by(|a, b| if key.starts_with('-') { compare(&b.0, &a.0) } else { compare(&a.0, &b.0) });
        }
        Ok(picked.into_iter().map(|(_, name, id)| (name, id)).collect())
    }
}
