//! `git grep`.

mod search;

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};

use self::search::Search;
use super::Argv;
use crate::history::selection::Selection;
use crate::store::index::Entry;
use crate::store::{FILE, Item, Kind};
use crate::worktree::in_parallel;
use crate::{Args, Repository};

const OPTIONS: &str = "-e= -f= -i|--ignore-case -w|--word-regexp -v|--invert-match -n|--line-number --column -h -H \
    -l|--files-with-matches|--name-only -L|--files-without-match -c|--count -o|--only-matching -q|--quiet -z|--null \
    -a|--text -I -E|--extended-regexp -F|--fixed-strings -P|--perl-regexp -G|--basic-regexp -A|--after-context= \
    -B|--before-context= -C|--context|-NUM= -p|--show-function -m|--max-count= --all-match --and --or --not --heading \
    --break --full-name --max-depth= -r|--recursive --cached --untracked --no-index --exclude-standard --color[=] --no-color";
/// Output is held for so many files at a time.
const BATCH: usize = 4096;

struct Searcher<'a> {
    repo: &'a Repository<'a>,
    search: Search,
    has_full_names: bool,
    has_matched: bool,
}

impl Searcher<'_> {
    fn label(&self, revision: &[u8], path: &[u8]) -> Vec<u8> {
        let path = if self.has_full_names { path.to_vec() } else { self.repo.relative(path) };
        [revision, &if self.search.ends_in_nul { path } else { self.repo.quote(&path).into() }].concat()
    }

    /// Prints what one file gave. Gives whether the search should go on.
    fn report(&mut self, revision: &[u8], path: &[u8], content: &[u8]) -> Outcome<bool> {
        let is_binary = || self.repo.is_binary_pair(path, [content, b""]);
        if let Some(text) = self.search.report(content, &self.label(revision, path), is_binary, self.has_matched)? {
            self.has_matched = true;
            self.repo.print(text)?;
        }
        Ok(!(self.has_matched && self.search.is_quiet))
    }

    fn search_stored(&mut self, revision: &[u8], entries: &[&Entry]) -> Outcome<()> {
        for entry in entries {
            let content = self.repo.blob(entry.item)?;
            if self.search.may_report(&content) && !self.report(revision, &entry.path, &content)? {
                break;
            }
        }
        Ok(())
    }

    fn search_files(&mut self, entries: &[&Entry]) -> Outcome<()> {
        let (fs, cancel) = (&self.repo.fs, self.repo.context.cancel());
        for batch in entries.chunks(BATCH) {
            let search = &self.search;
            // Most files have no match, so the threads only sort those out.
            let candidates = in_parallel(batch, |_, entries| {
                let (mut candidates, mut content, mut cursor) = (Vec::new(), Vec::new(), fs.cursor());
                for entry in entries.iter().take_while(|_| !cancel.is_cancelled()) {
                    if cursor.read(&entry.path, None, &mut content).is_ok() && search.may_report(&content) {
                        candidates.push((*entry, (content.len() < 16 << 10).then(|| content.clone())));
                    }
                }
                candidates
            });
            cancel.check()?;
            for (entry, content) in candidates {
                if !self.report(b"", &entry.path, &content.map_or_else(|| fs.read(&entry.path), Ok)?)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let mut args = Args::parse(repo, argv, "grep [<options>] [-e] <pattern> [<rev>...] [[--] <path>...]", &[OPTIONS])?;
    args.refuse_color()?;
    let mut bare_pattern = None;
    if !args.has_any(&["-e", "-f"]) {
        let operands = if args.operands.is_empty() { args.paths.get_or_insert_default() } else { &mut args.operands };
        bare_pattern =
            Some(operands.drain(..operands.len().min(1)).next().ok_or_else(|| Failure::new("no pattern given"))?);
    }
    let search = Search::new(repo, &args, bare_pattern)?;
    let mut searcher = Searcher { repo, search, has_full_names: args.has("--full-name"), has_matched: false };
    let Selection { tips, paths, .. } = repo.select(&args.without("--not"))?;
    let paths = if paths.is_empty() { repo.pathspec_or_here(&[])? } else { paths };
    let max_depth = args.number::<isize>("--max-depth")?.and_then(|depth| usize::try_from(depth).ok());
    let is_wanted = |entry: &&Entry| {
        let root =
            || paths.included().filter(|it| it.matches(&entry.path)).map(|it| it.path.len() + 1).max().unwrap_or(0);
        let depth = || entry.path.get(root()..).unwrap_or_default().find_iter("/").count();
        entry.item.is_file() && paths.matches(&entry.path) && max_depth.is_none_or(|max| depth() <= max)
    };
    for tip in &tips {
        let Some(tree) = repo.peel(tip.id, Some(Kind::Tree))? else {
            searcher.report(b"", &tip.name, &repo.object(tip.id, Kind::Blob)?.data)?;
            continue;
        };
        searcher.search_stored(
            &[&tip.name[..], b":"].concat(),
            &repo.files_of(tree, &paths)?.iter().filter(is_wanted).collect::<Vec<_>>(),
        )?;
    }
    if tips.is_empty() {
        let mut index = if args.has("--no-index") { Default::default() } else { repo.index()? };
        if args.has_any(&["--untracked", "--no-index"]) {
            let ignores =
                if args.has_any(&["--untracked", "--exclude-standard"]) { repo.ignores() } else { Default::default() };
            let files = repo.untracked_files(&index, &ignores, &paths)?;
            index.update(
                &[],
                files.iter().map(|path| Entry::new(path, Item { mode: FILE, id: Default::default() })).collect(),
            );
        }
        let mut entries: Vec<_> = index.entries.iter().filter(is_wanted).collect();
        entries.dedup_by(|a, b| a.path == b.path);
        if args.has("--cached") { searcher.search_stored(b"", &entries)? } else { searcher.search_files(&entries)? }
    }
    Ok(u8::from(!searcher.has_matched))
}
