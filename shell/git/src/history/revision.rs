//! The names of objects: `HEAD~2`, `v1^{tree}`, `main@{1}`, `HEAD:README.md` and the rest.

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};
use heimdall_patterns::regex::{Options, Regex, Syntax};

use super::walk::Walk;
use crate::Repository;
use crate::store::{Id, Kind};

/// No real name has so many steps, and each is a call.
const MAX_LEN: usize = 8192;

/// The first colon that is not inside braces.
fn path_colon(name: &[u8]) -> Option<usize> {
    let mut depth = 0;
    name.iter().position(|&byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}' && depth > 0);
        depth == 0 && byte == b':'
    })
}

pub(crate) fn unknown(name: &[u8]) -> Failure {
    Failure::new(format!(
        "ambiguous argument '{}': unknown revision or path not in the working tree.\nUse '--' to separate paths from \
         revisions, like this:\n'git <command> [<revision>...] -- [<file>...]'",
        name.as_bstr()
    ))
}

impl Repository<'_> {
    /// Follows tags, and from a commit goes on to its tree. With no kind, it stops at the first object that is no tag.
    pub fn peel(&self, mut id: Id, wanted: Option<Kind>) -> Outcome<Option<Id>> {
        loop {
            self.context.cancel().check()?;
            let object = self.objects.read(id)?;
            let next = match object.kind {
                kind if Some(kind) == wanted || (wanted.is_none() && kind != Kind::Tag) => return Ok(Some(id)),
                Kind::Tag => object.text().id("object"),
                Kind::Commit => object.text().id("tree"),
                _ => None,
            };
            let Some(next) = next else { return Ok(None) };
            id = next;
        }
    }

    /// The object that a name stands for, if it is of this kind or leads to one.
    pub fn find(&self, name: &[u8], kind: Kind) -> Outcome<Option<Id>> {
        self.resolve(name)?.map_or(Ok(None), |id| self.peel(id, Some(kind)))
    }

    pub fn require(&self, name: &[u8], kind: Kind) -> Outcome<Id> {
        self.find(name, kind)?.ok_or_else(|| Failure::new(format!("Not a valid object name {}", name.as_bstr())))
    }

    /// The branch or commit that was checked out so many switches ago.
    pub fn previous_checkout(&self, back: usize) -> Option<String> {
        let from =
            |message: &str| Some(message.strip_prefix("checkout: moving from ")?.split_once(" to ")?.0.to_owned());
        self.log_of("HEAD").iter().filter_map(|entry| from(&entry.message)).nth(back.checked_sub(1)?)
    }

    /// The full name of the reference that a name stands for, such as `@{u}` or `@{-1}`.
    pub fn full_name(&self, name: &str) -> Outcome<Option<String>> {
        let Some((branch, mark)) = name.strip_suffix('}').and_then(|name| name.rsplit_once("@{")) else {
            return Ok(self.expand_name(if name == "@" { "HEAD" } else { name }));
        };
        if let Some(Ok(back)) = mark.strip_prefix('-').filter(|_| branch.is_empty()).map(str::parse) {
            return Ok(self.previous_checkout(back).and_then(|name| self.expand_name(&name)));
        }
        if !matches!(&*mark.to_lowercase(), "u" | "upstream" | "push") {
            return Ok(None);
        }
        let branch = if matches!(branch, "" | "HEAD" | "@") { self.branch() } else { Some(branch.into()) };
        let branch = branch.ok_or_else(|| Failure::new("HEAD does not point to a branch"))?;
        self.upstream(&branch)
            .map(Some)
            .ok_or_else(|| Failure::new(format!("no upstream configured for branch '{branch}'")))
    }

    /// `None` if it is no name of an object. An error says more than that.
    pub fn resolve(&self, name: &[u8]) -> Outcome<Option<Id>> {
        match (name, path_colon(name)) {
            _ if name.len() > MAX_LEN => Ok(None),
            ([b':', b'/', text @ ..], _) if !text.is_empty() => {
                let tips = self.references("refs/").into_values().chain(self.head());
                let tips: Vec<_> = tips.filter_map(|id| self.peel(id, Some(Kind::Commit)).ok()?).collect();
                self.search_messages(&tips, text)
            }
            ([b':', stage @ b'0'..=b'3', b':', path @ ..], _) => self.resolve_staged(path, stage - b'0'),
            ([b':', path @ ..], _) => self.resolve_staged(path, 0),
            (_, Some(colon)) => {
                let (revision, path) = (&name[..colon], self.path_in_name(&name[colon + 1..])?);
                let Some(tree) = self.find(revision, Kind::Tree)? else { return Ok(None) };
                let (shown, revision) = (path.as_bstr(), revision.as_bstr());
                match self.find_in_tree(tree, &path)? {
                    Some(item) => Ok(Some(item.id)),
                    None if self.fs.metadata(&path).is_ok() => {
                        Err(Failure::new(format!("path '{shown}' exists on disk, but not in '{revision}'")))
                    }
                    None => Err(Failure::new(format!("path '{shown}' does not exist in '{revision}'"))),
                }
            }
            _ => name.to_str().map_or(Ok(None), |name| self.resolve_steps(name)),
        }
    }

    /// The path that a name such as `HEAD:./a` has, from the top.
    pub fn path_of_name(&self, name: &[u8]) -> Option<Vec<u8>> {
        self.path_in_name(&name[path_colon(name)? + 1..]).ok()
    }

    fn path_in_name(&self, path: &[u8]) -> Outcome<Vec<u8>> {
        if path.starts_with(b"./") || path.starts_with(b"../") { self.resolve_path(path) } else { Ok(path.to_vec()) }
    }

    fn resolve_staged(&self, path: &[u8], stage: u8) -> Outcome<Option<Id>> {
        let (path, index) = (self.path_in_name(path)?, self.index()?);
        match index.stages(&path) {
            [] => Ok(None),
            stages if let Some(entry) = stages.iter().find(|entry| entry.stage == stage) => Ok(Some(entry.item.id)),
            _ => Err(Failure::new(format!("path '{}' is in the index, but not at stage {stage}", path.as_bstr()))),
        }
    }

    fn search_messages(&self, tips: &[Id], pattern: &[u8]) -> Outcome<Option<Id>> {
        let regex = Regex::new(pattern, Syntax::Extended, Options::default()).map_err(Failure::new)?;
        let mut walk = Walk::between(self, tips, &[])?;
        while let Some(id) = walk.next()? {
            if regex.is_match(self.object(id, Kind::Commit)?.text().message()) == Ok(true) {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    fn resolve_steps(&self, name: &str) -> Outcome<Option<Id>> {
        if let Some((start, kind)) = name.strip_suffix('}').and_then(|name| name.rsplit_once("^{")) {
            let Some(id) = self.resolve_steps(start)? else { return Ok(None) };
            return match (kind, Kind::named(kind.as_bytes())) {
                ("object", _) => Ok(self.objects.has(id).then_some(id)),
                ("", kind) | (_, kind @ Some(_)) => self.peel(id, kind),
                _ => match (kind.strip_prefix('/'), self.peel(id, Some(Kind::Commit))?) {
                    (Some(text), Some(commit)) => self.search_messages(&[commit], text.as_bytes()),
                    _ => Ok(None),
                },
            };
        }
        let stem = name.trim_end_matches(|it: char| it.is_ascii_digit());
        let Some(start) = stem.strip_suffix(['^', '~']) else { return self.resolve_simple(name) };
        let count = if stem.len() == name.len() { Ok(1) } else { name[stem.len()..].parse::<usize>() };
        let (Ok(count), Some(id)) = (count, self.resolve_steps(start)?) else { return Ok(None) };
        let (mut commit, (steps, parent)) = (
            self.peel(id, Some(Kind::Commit))?,
            if stem.ends_with('~') { (count, 0) } else { (count.min(1), count.saturating_sub(1)) },
        );
        for _ in 0..steps {
            let Some(id) = commit else { break };
            commit = self.commit(id)?.parents.get(parent).copied();
        }
        Ok(commit)
    }

    fn resolve_logged(&self, reference: &str, mark: &str) -> Outcome<Option<Id>> {
        if let Some(Ok(back)) = mark.strip_prefix('-').map(str::parse) {
            return self.previous_checkout(back).map_or(Ok(None), |name| self.resolve_simple(&name));
        }
        let name = if reference.is_empty() { Some(self.follow("HEAD").0) } else { self.full_name(reference)? };
        let Some(log) = name.map(|name| self.log_of(&name)).filter(|log| !log.is_empty()) else { return Ok(None) };
        if let Ok(back) = mark.parse::<usize>() {
            let before_all = log.last().map(|it| it.old).filter(|id| back == log.len() && *id != Id::NULL);
            let too_few = || Failure::new(format!("log for '{reference}' only has {} entries", log.len()));
            return log.get(back).map(|entry| entry.new).or(before_all).map(Some).ok_or_else(too_few);
        }
        let (time, _) = self.parse_date(mark)?;
        let oldest = log.last().map(|entry| if entry.old == Id::NULL { entry.new } else { entry.old });
        Ok(log.iter().find(|entry| entry.who.time <= time).map(|entry| entry.new).or(oldest))
    }

    fn resolve_simple(&self, name: &str) -> Outcome<Option<Id>> {
        if let Some(id) = Id::from_hex(name.as_bytes()) {
            return Ok(Some(id));
        }
        if let Some(full) = self.full_name(name)? {
            return Ok(self.reference(&full));
        }
        if let Some((reference, mark)) = name.strip_suffix('}').and_then(|name| name.rsplit_once("@{")) {
            return self.resolve_logged(reference, mark);
        }
        // What `describe` prints ends in an id.
        let digits = name.rsplit_once("-g").map_or(name, |(_, digits)| digits);
        match self.objects.starting_with(digits.as_bytes())[..] {
            [] => Ok(None),
            [id] => Ok(Some(id)),
            _ => Err(Failure::new(format!("short object ID {digits} is ambiguous"))),
        }
    }
}
