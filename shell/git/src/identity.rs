//! Who is committing, and who the people in old commits are now.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};
use heimdall_shell_common::user::{HOST, USER};

use crate::store::Signature;
use crate::{Repository, dates};

const UNKNOWN: &str = "identity unknown\n\n*** Please tell me who you are.\n\nRun\n\n  \
    git config user.email \"you@example.com\"\n  git config user.name \"Your Name\"\n";

/// Without what would end the field or the line, and without punctuation at its ends.
pub(crate) fn sanitize(text: &str) -> String {
    text.trim_matches(|it: char| it <= ' ' || ",:;<>\"\\'".contains(it)).replace(['<', '>', '\n', '\0'], "")
}

impl Repository<'_> {
    fn identity_part(&self, role: &str, part: &str) -> Option<String> {
        let variable = |name: &str| Some(self.context.variable(name)?.to_str_lossy().into_owned());
        let setting = |section: &str| self.config.get(&format!("{section}.{part}")).map(String::from);
        let given = variable(&format!("GIT_{role}_{part}").to_uppercase()).or_else(|| setting(role));
        given.or_else(|| setting("user")).or_else(|| variable("EMAIL").filter(|_| part == "email"))
    }

    /// `role` is `author` or `committer`.
    pub fn identity(&self, role: &str) -> Outcome<Signature> {
        if self.identity_part(role, "email").is_none() {
            note!(self, "{}{} {UNKNOWN}", role[..1].to_uppercase(), &role[1..]);
            return Err(Failure::new("unable to auto-detect email address"));
        }
        let who = self.identity_or_default(role)?;
        if who.name.is_empty() {
            return Err(Failure::new(format!("empty ident name (for <{}>) not allowed", who.email)));
        }
        Ok(who)
    }

    /// For logs and stashes, which are never shared.
    pub fn identity_or_default(&self, role: &str) -> Outcome<Signature> {
        let date = self.context.variable(format!("GIT_{}_DATE", role.to_uppercase())).filter(|it| !it.is_empty());
        let (time, offset) = match date {
            Some(date) => self.parse_date(&date.to_str_lossy())?,
            None => (dates::now(), self.local_offset(dates::now())),
        };
        let name = sanitize(&self.identity_part(role, "name").unwrap_or(USER.into()));
        let email = sanitize(&self.identity_part(role, "email").unwrap_or(format!("{USER}@{HOST}")));
        Ok(Signature { name, email, time, offset })
    }

    pub fn mailmap(&self) -> Mailmap {
        let entry = |line: &str| {
            let (name, rest) = line.split_once('<').filter(|_| !line.starts_with('#'))?;
            let (email, rest) = rest.split_once('>')?;
            let old = rest.split_once('<').and_then(|(name, rest)| Some((name, rest.split_once('>')?.0)));
            let (old_name, old_email) = old.unwrap_or(("", email));
            let email = if old.is_some() { email } else { "" };
            Some([name, email, old_name, old_email].map(|part| part.trim().to_owned()))
        };
        Mailmap(self.fs.read(".mailmap").unwrap_or_default().to_str_lossy().lines().filter_map(entry).collect())
    }
}

/// Each line's proper name and address, and those that it replaces. Any but the last may be empty.
#[derive(Default)]
pub(crate) struct Mailmap(Vec<[String; 4]>);

impl Mailmap {
    pub fn apply(&self, mut who: Signature) -> Signature {
        let by_email: Vec<_> = self.0.iter().filter(|line| line[3].eq_ignore_ascii_case(&who.email)).collect();
        let has_name = by_email.iter().any(|line| line[2].eq_ignore_ascii_case(&who.name));
        let wanted = if has_name { who.name.clone() } else { String::new() };
        for [name, email, ..] in by_email.into_iter().filter(|line| line[2].eq_ignore_ascii_case(&wanted)) {
            for (field, proper) in [(&mut who.name, name), (&mut who.email, email)] {
                if !proper.is_empty() {
                    field.clone_from(proper);
                }
            }
        }
        who
    }
}
