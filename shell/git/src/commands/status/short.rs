//! `--short` and `--porcelain`.

use std::collections::BTreeMap;

use heimdall_command::Outcome;

use super::{Status, conflict_names};
use crate::Args;
use crate::diff::Change;
use crate::store::refs::shorten;
use crate::store::{Id, SUBMODULE};

impl Status<'_> {
    /// The staged and the unstaged change of each path.
    fn rows(&self) -> BTreeMap<&[u8], [Option<&Change>; 2]> {
        let mut rows = BTreeMap::<_, [_; 2]>::new();
        for (side, changes) in [&self.staged, &self.unstaged].into_iter().enumerate() {
            changes.iter().for_each(|change| rows.entry(&change.path[..]).or_default()[side] = Some(change));
        }
        rows
    }

    fn branch_line(&self) -> Outcome<String> {
        let Some(branch) = self.repo.branch() else { return Ok("HEAD (no branch)".into()) };
        let mut line = format!("{}{branch}", if self.repo.head().is_none() { "No commits yet on " } else { "" });
        if let Some(upstream) = self.repo.upstream(&branch) {
            let note = self.repo.tracking_note(&branch)?;
            line += &format!("...{}{}", shorten(&upstream), if note.is_empty() { note } else { format!(" [{note}]") });
        }
        Ok(line)
    }

    /// `is_for_people` gives paths from the command's folder, and more letters for submodules.
    pub(super) fn print_short(&self, args: &Args, is_for_people: bool) -> Outcome<()> {
        let (repo, ends_in_nul) = (self.repo, args.has("-z"));
        if args.has("--branch") {
            repo.print(format!("## {}{}", self.branch_line()?, if ends_in_nul { '\0' } else { '\n' }))?;
        }
        let name = |path: &[u8]| match if is_for_people { repo.shown(path) } else { repo.quote(path) } {
            name if name.contains(' ') && !name.starts_with('"') => format!("\"{name}\""),
            name => name,
        };
        let mut lines: Vec<_> = self
            .conflicts
            .iter()
            .map(|(path, stages)| (&path[..], conflict_names(stages).0.to_owned(), None))
            .collect();
        for (path, changes) in self.rows() {
            let mut letters = changes.map(|change| change.map_or(' ', Change::letter));
            if let Some(inside) =
                self.submodules.get(path).filter(|_| is_for_people && changes[1].is_some_and(|it| it.old == it.new))
            {
                letters[1] = if inside.has_changes { 'm' } else { '?' };
            }
            lines.push((
                path,
                letters.iter().collect(),
                changes.iter().flatten().find_map(|change| Some(&change.source.as_ref()?.path)),
            ));
        }
        lines.sort();
        for (letters, paths) in [("??", self.untracked_files()), ("!!", self.ignored_files())] {
            lines.extend(paths.iter().map(|path| (&path[..], letters.into(), None)));
        }
        for (path, letters, source) in lines {
            match source {
                Some(source) if ends_in_nul => {
                    repo.print([letters.as_bytes(), b" ", path, b"\0", source, b"\0"].concat())?
                }
                None if ends_in_nul => repo.print([letters.as_bytes(), b" ", path, b"\0"].concat())?,
                Some(source) => say!(repo, "{letters} {} -> {}", name(source), name(path)),
                None => say!(repo, "{letters} {}", name(path)),
            }
        }
        Ok(())
    }

    fn headers(&self, args: &Args) -> Outcome<Vec<String>> {
        let (repo, mut headers) = (self.repo, Vec::new());
        if args.has("--branch") {
            headers.push(format!("branch.oid {}", repo.head().map_or("(initial)".into(), |id| id.to_string())));
            headers.push(format!("branch.head {}", repo.branch().unwrap_or("(detached)".into())));
            let upstream = repo.branch().and_then(|branch| repo.upstream(&branch));
            headers.extend(upstream.as_ref().map(|name| format!("branch.upstream {}", shorten(name))));
            if let (Some(ours), Some(theirs)) = (repo.head(), upstream.and_then(|name| repo.reference(&name))) {
                let [ahead, behind] = repo.ahead_and_behind(ours, theirs)?;
                headers.push(format!("branch.ab +{ahead} -{behind}"));
            }
        }
        let stashes = repo.log_of("refs/stash").len();
        headers.extend((args.has("--show-stash") && stashes > 0).then(|| format!("stash {stashes}")));
        Ok(headers)
    }

    pub(super) fn print_version_2(&self, args: &Args) -> Outcome<()> {
        let (repo, ends_in_nul) = (self.repo, args.has("-z"));
        let record =
            |path: &[u8]| repo.record(&if ends_in_nul { path.to_vec() } else { repo.relative(path) }, ends_in_nul);
        for header in self.headers(args)? {
            repo.print(format!("# {header}{}", if ends_in_nul { '\0' } else { '\n' }))?;
        }
        for (path, [staged, unstaged]) in self.rows() {
            let in_index = staged.map_or_else(|| unstaged?.old, |change| change.new);
            let items = [staged.map_or(in_index, |it| it.old), in_index, unstaged.map_or(in_index, |it| it.new)];
            let ([a, b, c], [old, new, _]) =
                (items.map(|it| it.map_or(0, |it| it.mode)), items.map(|it| it.map_or(Id::NULL, |it| it.id)));
            let (inside, letter) =
                (self.submodules.get(path).copied().unwrap_or_default(), |on, letter| if on { letter } else { '.' });
            let kind = match [a, b, c].contains(&SUBMODULE) {
                true => String::from_iter([
                    'S',
                    letter(items[1] != items[2], 'C'),
                    letter(inside.has_changes, 'M'),
                    letter(inside.has_untracked, 'U'),
                ]),
                false => "N...".into(),
            };
            let [x, y] = [staged, unstaged].map(|change| change.map_or('.', Change::letter));
            let fields = format!("{x}{y} {kind} {a:06o} {b:06o} {c:06o} {old} {new}");
            match [staged, unstaged]
                .into_iter()
                .flatten()
                .find_map(|change| Some((change.letter(), change.source.as_ref()?)))
            {
                Some((letter, source)) => {
                    let mut name = record(path);
                    name.pop_if(|end| *end == b'\n').into_iter().for_each(|_| name.push(b'\t'));
                    repo.print(
                        [format!("2 {fields} {letter}{} ", source.percent).into(), name, record(&source.path)].concat(),
                    )?;
                }
                None => repo.print([format!("1 {fields} ").into(), record(path)].concat())?,
            }
        }
        for (path, stages) in &self.conflicts {
            let working = repo.working_item(path, repo.fs.symlink_metadata(path).ok().as_ref(), None)?;
            let modes: String =
                stages.iter().chain([&working]).map(|it| format!("{:06o} ", it.map_or(0, |it| it.mode))).collect();
            let ids: String = stages.iter().map(|it| format!("{} ", it.map_or(Id::NULL, |it| it.id))).collect();
            repo.print([format!("u {} N... {modes}{ids}", conflict_names(stages).0).into(), record(path)].concat())?;
        }
        for (mark, paths) in [(b"? ", self.untracked_files()), (b"! ", self.ignored_files())] {
            paths.iter().try_for_each(|path| repo.print([&mark[..], &record(path)].concat()))?;
        }
        Ok(())
    }
}
