//! `git apply`. All of a patch is worked out in memory before any file is touched.

mod hunks;
mod report;

use std::collections::BTreeMap;

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};
use heimdall_vfs::path;

use self::hunks::{Fit, Image};
use super::Argv;
use crate::diff::lines::Whitespace;
use crate::diff::parse::{self, FilePatch};
use crate::diff::{Change, whitespace_errors};
use crate::merge::text;
use crate::store::index::{Entry, Index};
use crate::store::pack::apply_delta;
use crate::store::{EXECUTABLE, FILE, Id, Item, Kind, SYMLINK};
use crate::worktree::{checkout, glob, look};
use crate::{Args, Repository};

const OPTIONS: &str = "--check --stat --numstat --summary --apply --index --cached -3|--3way --reject -R|--reverse -p= -C= -z \
    -v|--verbose -q|--quiet --recount --unidiff-zero --ignore-whitespace|--ignore-space-change --whitespace= \
    --directory= --include= --exclude= --allow-empty --binary";

/// Why one file's patch does not apply.
type Attempt<T> = Outcome<Result<T, String>>;

struct Applier<'a> {
    repo: &'a Repository<'a>,
    args: &'a Args,
    fit: Fit,
    /// The index, if the patch goes there too.
    index: Option<Index>,
    /// What each path that has been patched holds now.
    results: BTreeMap<Vec<u8>, Option<Item>>,
    conflicts: Vec<Entry>,
    /// Each `.rej` file with its content.
    rejects: Vec<(Vec<u8>, Vec<u8>)>,
}

impl Applier<'_> {
    fn present(&self, path: &[u8]) -> Attempt<Option<Item>> {
        if let Some(item) = self.results.get(path) {
            return Ok(Ok(*item));
        }
        let staged = self.index.as_ref().and_then(|index| Some(index.get(path)?.item));
        let working = || self.repo.working_item(path, look(&self.repo.fs, path).as_ref(), staged);
        Ok(match &self.index {
            None => Ok(working()?),
            Some(_) if self.args.has("--cached") || working()?.is_none_or(|item| Some(item) == staged) => Ok(staged),
            Some(_) => Err(format!("{}: does not match index", path.as_bstr())),
        })
    }

    /// The patched content, and the numbers of the hunks that did not fit.
    fn patched(&self, patch: &FilePatch, old: &[u8]) -> Result<(Vec<u8>, Vec<usize>), String> {
        let Some(ways) = &patch.binary else {
            let mut image = Image::new(old);
            let failed = (0..patch.hunks.len()).filter(|&at| !image.apply(&patch.hunks[at], self.fit)).collect();
            return Ok((image.into_text(), failed));
        };
        let name = patch.path().as_bstr();
        let is_expected = patch.paths[0].is_none() || Id::from_hex(patch.ids[0]) == Some(Id::of(Kind::Blob, old));
        let new = match ways.first() {
            None => return Err(format!("cannot apply binary patch to '{name}' without full index line")),
            Some(way) if way.is_delta => apply_delta(old, &way.data),
            Some(way) => Some(way.data.clone()),
        };
        Ok((
            new.filter(|_| is_expected).ok_or(format!("the patch applies to other content than '{name}' has"))?,
            Vec::new(),
        ))
    }

    /// Applies the patch to the content that it was made from, and merges that with what is there.
    fn three_way(&mut self, patch: &FilePatch, ours: Item) -> Outcome<Option<Vec<u8>>> {
        let (repo, name) = (self.repo, patch.path().as_bstr());
        let [base] = repo.objects.starting_with(patch.ids[0])[..] else { return Ok(None) };
        let base_text = repo.object(base, Kind::Blob)?.data;
        let Some((theirs, _)) =
            self.patched(patch, &base_text).ok().filter(|(_, failed)| failed.is_empty() && patch.binary.is_none())
        else {
            return Ok(None);
        };
        let (merged, is_clean) = text::merge(
            [&base_text, &repo.blob(ours)?, &theirs],
            ["base", "ours", "theirs"],
            repo.merge_settings(self.args)?,
        );
        note!(repo, "Applied patch to '{name}' {}.", if is_clean { "cleanly" } else { "with conflicts" });
        for (stage, id) in (1..).zip([base, ours.id, repo.objects.draft(Kind::Blob, theirs)]).filter(|_| !is_clean) {
            self.conflicts.push(Entry { stage, ..Entry::new(name, Item { id, ..ours }) });
        }
        Ok(Some(merged))
    }

    fn new_content(&mut self, patch: &FilePatch, old: Option<Item>) -> Attempt<Vec<u8>> {
        if let Some(ours) = old.filter(|_| self.args.has("--3way") && patch.paths[1].is_some())
            && let Some(merged) = self.three_way(patch, ours)?
        {
            return Ok(Ok(merged));
        }
        let name = patch.path().as_bstr();
        let (content, failed) =
            match self.patched(patch, &old.map_or(Ok(Default::default()), |item| self.repo.blob(item))?) {
                Ok(patched) => patched,
                Err(problem) => return Ok(Err(problem)),
            };
        let Some(&first) = failed.first() else { return Ok(Ok(content)) };
        note!(self.repo, "error: patch failed: {name}:{}", patch.hunks[first].starts[0]);
        if !self.args.has("--reject") {
            return Ok(Err(format!("{name}: patch does not apply")));
        }
        let mut text = format!("diff a/{name} b/{name}\t(rejected hunks)\n").into_bytes();
        for at in failed {
            note!(self.repo, "Rejected hunk #{}.", at + 1);
            text.extend_from_slice(patch.hunks[at].header);
            for (sign, line) in &patch.hunks[at].lines {
                text.extend(
                    [&[*sign][..], line, if line.ends_with(b"\n") { b"" } else { b"\n\\ No newline at end of file\n" }]
                        .concat(),
                );
            }
        }
        self.rejects.push(([patch.path(), b".rej"].concat(), text));
        Ok(Ok(content))
    }

    fn take(&mut self, patch: &FilePatch) -> Attempt<()> {
        let [from, to] = &patch.paths;
        let (old, occupant) = match [from, to].map(|path| path.as_ref().map_or(Ok(Ok(None)), |path| self.present(path)))
        {
            [Err(failure), _] | [_, Err(failure)] => return Err(failure),
            [Ok(Err(problem)), _] | [_, Ok(Err(problem))] => return Ok(Err(problem)),
            [Ok(Ok(old)), Ok(Ok(occupant))] => (old, occupant),
        };
        let only_adds = !patch.is_git && matches!(&patch.hunks[..], [hunk] if hunk.starts[0] == 0);
        let (place, absence) = if self.index.is_some() {
            ("index", "does not exist in index")
        } else {
            ("working directory", "No such file or directory")
        };
        let is_link = |folder: &[u8]| matches!(self.present(folder), Ok(Ok(Some(item))) if item.mode == SYMLINK);
        if let Some(path) = from.as_ref().filter(|_| old.is_none() && !only_adds) {
            return Ok(Err(format!("{}: {absence}", path.as_bstr())));
        } else if from != to && occupant.is_some() {
            return Ok(Err(format!("{}: already exists in {place}", patch.path().as_bstr())));
        } else if patch.path().find_iter("/").any(|slash| is_link(&patch.path()[..slash])) {
            return Ok(Err(format!("affected file '{}' is beyond a symbolic link", patch.path().as_bstr())));
        }
        let content = match self.new_content(patch, old)? {
            Ok(content) if to.is_none() && !content.is_empty() => {
                return Ok(Err("removal patch leaves file contents".into()));
            }
            Ok(content) => content,
            Err(problem) => return Ok(Err(problem)),
        };
        let mode = match patch.modes[1].or(old.map(|item| item.mode)).unwrap_or(FILE) {
            SYMLINK => SYMLINK,
            mode if mode >> 12 == FILE >> 12 => {
                if mode & 0o100 == 0 {
                    FILE
                } else {
                    EXECUTABLE
                }
            }
            _ => return Ok(Err(format!("{}: submodules are not supported", patch.path().as_bstr()))),
        };
        self.results.extend(from.clone().filter(|_| !patch.is_copy).map(|path| (path, None)));
        self.results.extend(
            to.clone().map(|path| (path, Some(Item { mode, id: self.repo.objects.draft(Kind::Blob, content) }))),
        );
        Ok(Ok(()))
    }

    fn write(mut self) -> Outcome {
        let repo = self.repo;
        let changes: Vec<_> = self.results.iter().map(|(path, item)| Change::new(path, None, *item)).collect();
        // A file cannot take the place of a folder that holds anything, nor a folder that of a file.
        for change in changes.iter().filter(|change| change.new.is_some() && !self.args.has("--cached")) {
            let is_going = |path: &[u8]| self.results.get(path) == Some(&None);
            let mut folders = change.path.find_iter("/").map(|slash| &change.path[..slash]);
            let is_folder = look(&repo.fs, &change.path).is_some_and(|found| found.is_dir());
            let inside = if is_folder {
                repo.untracked_files(
                    &Index::default(),
                    &Default::default(),
                    &crate::worktree::Pathspec::literal(&change.path),
                )?
            } else {
                Vec::new()
            };
            if !inside.iter().all(|path| is_going(path))
                || folders.any(|it| !is_going(it) && look(&repo.fs, it).is_some_and(|found| !found.is_dir()))
            {
                return Err(
                    repo.fail(1, format_args!("error: {}: something else is in the way", change.path.as_bstr()))
                );
            }
        }
        repo.check_writes(&changes)?;
        if self.args.has("--check") {
            return Ok(0);
        }
        if let Some(index) = &mut self.index {
            changes
                .iter()
                .filter_map(|it| it.new)
                .chain(self.conflicts.iter().map(|it| it.item))
                .try_for_each(|item| repo.objects.keep(item.id).map(drop))?;
            if self.args.has("--cached") {
                index.apply(&changes)
            } else {
                repo.write_changes(index, &changes)?
            }
            index.update(&[], self.conflicts.clone());
            repo.save_index(index)?;
        } else {
            repo.write_files(&changes)?;
        }
        self.rejects.iter().try_for_each(|(path, text)| repo.fs.write(path, text))?;
        self.conflicts
            .iter()
            .filter(|entry| entry.stage == 2)
            .for_each(|entry| note!(repo, "U {}", entry.path.as_bstr()));
        Ok(u8::from(!self.rejects.is_empty() || !self.conflicts.is_empty()))
    }
}

/// Gives the patches their paths from the top, and drops those that the options or the command's folder leave out.
fn select(repo: &Repository, patches: &mut Vec<FilePatch>, args: &Args) -> Outcome<()> {
    for patch in patches.iter_mut() {
        if args.has("--reverse") {
            patch.reverse();
        }
        for path in patch.paths.iter_mut().flatten() {
            *path = path::join(args.value("--directory").unwrap_or_default(), path);
            *path = [if patch.is_git { &[][..] } else { &repo.prefix }, path].concat();
            checkout::check_path(path, patch.modes[1] == Some(SYMLINK))?;
        }
    }
    if args.has("--reverse") {
        patches.reverse();
    }
    patches.retain(|patch| {
        let fits = |flag| args.values(flag).any(|pattern| glob(pattern, patch.path()));
        if !patch.path().starts_with(&repo.prefix) {
            note!(repo, "Skipped patch '{}', which is outside of this folder.", patch.path().as_bstr());
        }
        patch.path().starts_with(&repo.prefix) && !fits("--exclude") && (fits("--include") || !args.has("--include"))
    });
    Ok(())
}

fn check_whitespace(repo: &Repository, patches: &[FilePatch], args: &Args) -> Outcome<()> {
    let added = patches
        .iter()
        .flat_map(|patch| &patch.hunks)
        .flat_map(|hunk| (hunk.line + 1..).zip(&hunk.lines))
        .filter(|(_, (sign, _))| *sign == b'+');
    let faults: Vec<_> = added
        .map(|(number, (_, line))| (number, whitespace_errors(line)))
        .filter(|(_, errors)| !errors.is_empty())
        .collect();
    let summary = format!(
        "{} whitespace errors.",
        if faults.len() == 1 { "1 line adds".into() } else { format!("{} lines add", faults.len()) }
    );
    match args.value("--whitespace").unwrap_or(b"warn") {
        b"nowarn" | b"fix" | b"strip" => {}
        b"warn" | b"error" | b"error-all" if faults.is_empty() => {}
        b"warn" if args.has("--quiet") => {}
        b"warn" => note!(repo, "patch line {}: {}.\nwarning: {summary}", faults[0].0, faults[0].1),
        b"error" | b"error-all" => return Err(repo.fail(128, format_args!("error: {summary}"))),
        other => return Err(Failure::usage(format!("unrecognized whitespace option '{}'", other.as_bstr()))),
    }
    Ok(())
}

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(repo, argv, "apply [<options>] [<patch>...]", &[OPTIONS])?;
    let names = Some(args.all()).filter(|names| !names.is_empty()).unwrap_or(vec![b"-".into()]);
    let texts: Vec<_> = names.iter().map(|name| repo.read_input(name)).collect::<Outcome<_>>()?;
    let (settings, mut patches) =
        (parse::Settings { strip: args.number("-p")?, recounts: args.has("--recount") }, Vec::new());
    for text in &texts {
        patches
            .extend(parse::parse(text, settings).map_err(|problem| repo.fail(128, format_args!("error: {problem}")))?);
    }
    if patches.is_empty() && !args.has("--allow-empty") {
        return Err(repo.fail(128, "error: No valid patches in input (allow with \"--allow-empty\")"));
    }
    select(repo, &mut patches, &args)?;
    if args.has_any(&["--stat", "--numstat", "--summary"]) && !args.has_any(&["--apply", "--check"]) {
        return report::print(repo, &patches, &args).map(|()| 0);
    } else if !args.has("--check") {
        check_whitespace(repo, &patches, &args)?;
    }
    let index = match args.last_of(&["--index", "--cached", "--3way"]) {
        Some(flag) if repo.is_absent() => return Err(Failure::new(format!("'{flag}' outside a repository"))),
        Some(_) => Some(if args.has("--check") { repo.index()? } else { repo.locked_index()? }),
        None => None,
    };
    let fit = Fit {
        whitespace: if args.has("--ignore-whitespace") { Whitespace::Amount } else { Whitespace::None },
        allows_no_context: args.has("--unidiff-zero"),
        least_context: args.number("-C")?.unwrap_or(usize::MAX),
        trims: matches!(args.value("--whitespace"), Some(b"fix" | b"strip")),
    };
    let (mut applier, mut has_failed) = (
        Applier { repo, args: &args, fit, index, results: BTreeMap::new(), conflicts: Vec::new(), rejects: Vec::new() },
        false,
    );
    for patch in &patches {
        repo.context.cancel().check()?;
        if args.has("--verbose") {
            note!(repo, "Checking patch {}...", patch.path().as_bstr());
        }
        if let Err(problem) = applier.take(patch)? {
            note!(repo, "error: {problem}");
            has_failed = true;
        }
    }
    if has_failed && !args.has("--reject") {
        return Ok(1);
    }
    let status = applier.write()?;
    report::print(repo, &patches, &args).map(|()| status | u8::from(has_failed))
}
