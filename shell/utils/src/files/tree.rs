//! `tree`

use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::flags::Options;
use heimdall_command::quote::{escaped, masked};
use heimdall_command::{Context, Failure, Outcome, Output, flags};
use heimdall_shell_common::arguments::{choose, operands_or, parse};
use heimdall_shell_common::characters::is_c_locale;
use heimdall_shell_common::mode::{mode_string, type_indicator};
use heimdall_shell_common::strftime::strftime;
use heimdall_shell_common::time::{guest_zone, is_recent, local};
use heimdall_shell_common::user::USER;
use heimdall_vfs::{Metadata, path};

use crate::shared::glob::Globs;
use crate::shared::ignore::Rules;
use crate::shared::lines::output_or_stdout;
use crate::shared::size::UNITS;
use heimdall_shell_common::version::push_version_key;

flags! {
    /// Draws each folder with all that it holds. A PATTERN is a list of wildcards with | between them.
    struct Flags: "[OPTION]... [DIRECTORY]..." {
        /// list names that start with a dot too
        all: bool = "-a",
        /// list only folders
        folders_only: bool = "-d",
        /// enter symlinks to folders
        follow: bool = "-l",
        /// print whole paths
        full_path: bool = "-f",
        /// go only so deep
        depth: Option<Vec<u8>> = "-L=LEVEL",
        /// list only the files that match
        include: Vec<Vec<u8>> = "-P=PATTERN",
        /// leave out what matches
        exclude: Vec<Vec<u8>> = "-I=PATTERN",
        /// leave out what .gitignore files list
        gitignore: bool = "--gitignore",
        /// match patterns in either case
        ignore_case: bool = "--ignore-case",
        /// list all that a folder holds which matches -P
        match_folders: bool = "--matchdirs",
        /// leave out empty folders
        prune: bool = "--prune",
        /// do not enter a folder with more entries than this
        file_limit: Option<Vec<u8>> = "--filelimit=NUM",
        /// leave out the counts at the end
        no_report: bool = "--noreport",
        /// draw with ascii or utf-8
        charset: Option<Vec<u8>> = "--charset=NAME",
        /// write to FILE
        output: Option<Vec<u8>> = "-o=FILE",
        /// show unprintable characters as ?
        mask: bool = "-q",
        /// show unprintable characters as they are
        literal: bool = "-N",
        /// put names in double quotes
        quote: bool = "-Q",
        /// show permissions
        permissions: bool = "-p",
        /// show the user
        user: bool = "-u",
        /// show the group
        group: bool = "-g",
        /// show sizes in bytes
        size: bool = "-s",
        /// show sizes such as 1.5K
        human: bool = "-h",
        /// a folder's size includes all that it holds
        cumulative: bool = "--du",
        /// show the time of modification
        date: bool = "-D",
        /// show that time in this format
        time_format: Option<Vec<u8>> = "--timefmt=FORMAT",
        /// mark folders with /, programs with * and so on
        classify: bool = "-F",
        /// sort by version
        by_version: bool = "-v",
        /// sort by time of modification
        by_time: bool = "-t",
        /// sort by name, version, size, mtime or ctime
        sort: Option<Vec<u8>> = "--sort=KEY",
        /// reverse the order
        reverse: bool = "-r",
        /// list folders first
        folders_first: bool = "--dirsfirst",
        /// list files first
        files_first: bool = "--filesfirst",
        /// draw no lines
        no_lines: bool = "-i",
        /// use no colour (the default)
        _no_color: bool = "-n",
        /// has no effect: folders are read in the order of names
        _unsorted: bool = "-U",
        /// print JSON
        json: bool = "-J",
    }
}

const MAX_DEPTH: usize = 256;

struct Node {
    path: Vec<u8>,
    own: Metadata,
    /// What a link leads to, or else the same as `own`.
    behind: Metadata,
    size: u64,
    note: String,
    children: Vec<Node>,
}

struct Tree<'a> {
    context: &'a Context<'a>,
    flags: &'a Flags,
    max_depth: usize,
    file_limit: usize,
    order: &'static str,
    include: Globs,
    exclude: Globs,
    /// For an entry, the last entry, and what hangs below one that is not the last.
    lines: [&'static str; 3],
    /// The identity of each folder that is being read, and what its `.gitignore` matches.
    open: Vec<(Metadata, Rules)>,
    folders: usize,
    files: usize,
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, roots) = Flags::parse(context)?;
    let limit =
        |text: &Option<Vec<u8>>| text.as_ref().map_or(Some(usize::MAX), |text| parse(text).filter(|&limit| limit > 0));
    let globs = |lists: &[Vec<u8>]| {
        let patterns = lists.iter().flat_map(|list| list.split_str("|"));
        Globs::new(context, patterns.map(|pattern| pattern.strip_suffix(b"/").unwrap_or(pattern)), flags.ignore_case)
    };
    let is_ascii = flags
        .charset
        .as_ref()
        .map_or_else(|| is_c_locale(context), |name| !name.to_ascii_lowercase().starts_with(b"utf"));
    let order = if flags.by_time {
        "mtime"
    } else if flags.by_version {
        "version"
    } else {
        "name"
    };
    let orders = ["name", "version", "size", "mtime", "ctime"].map(|key| (key, key));
    let mut tree = Tree {
        context,
        flags: &flags,
        max_depth: limit(&flags.depth).ok_or_else(|| Failure::new("Invalid level, must be greater than 0."))?,
        file_limit: limit(&flags.file_limit).unwrap_or(usize::MAX),
        order: flags.sort.as_ref().map_or(Ok(order), |key| choose(key, "--sort", &orders))?,
        include: globs(&flags.include),
        exclude: globs(&flags.exclude),
        lines: if is_ascii { ["|-- ", "`-- ", "|   "] } else { ["├── ", "└── ", "│\u{a0}\u{a0} "] },
        open: Vec::new(),
        folders: 0,
        files: 0,
    };
    let mut out = output_or_stdout(context, flags.output.as_deref())?;
    let (mut status, mut total) = (0, 0);
    out.write_all(if flags.json { b"[\n" } else { b"" })?;
    for (at, root) in operands_or(roots, ".").into_iter().enumerate() {
        let Some(mut node) = tree.node(root.clone()).filter(|node| node.behind.is_dir()) else {
            let exists = context.fs().metadata(&root).is_ok();
            (tree.files, status) = (tree.files + usize::from(exists), if exists { status } else { 2 });
            writeln!(out, "{}  [error opening dir]", root.as_bstr())?;
            continue;
        };
        node.own = node.behind.clone();
        tree.read(&mut node)?;
        total += node.size;
        tree.folders += usize::from(!node.children.is_empty());
        if flags.json {
            out.write_all(if at > 0 { b",\n" } else { b"" })?;
            tree.print_json(&mut out, &node, 1)?;
        } else {
            tree.print(&mut out, &node, &mut String::new(), true)?;
        }
    }
    tree.print_report(&mut out, total)?;
    Ok(out.close().map(|()| status)?)
}

impl Tree<'_> {
    fn node(&self, path: Vec<u8>) -> Option<Node> {
        let fs = self.context.fs();
        let own = fs.symlink_metadata(&path).ok()?;
        let behind = own.is_symlink().then(|| fs.metadata(&path).ok()).flatten().unwrap_or_else(|| own.clone());
        Some(Node { path, size: own.len, own, behind, note: String::new(), children: Vec::new() })
    }

    fn read(&mut self, folder: &mut Node) -> Outcome<()> {
        let (flags, fs) = (self.flags, self.context.fs());
        self.context.cancel().check()?;
        if self.open.iter().any(|(open, _)| open.is_same_file(&folder.behind)) {
            folder.note = "  [recursive, not followed]".into();
            return Ok(());
        }
        if self.open.len() == MAX_DEPTH {
            self.context
                .complain(format_args!("{}: more than {MAX_DEPTH} levels deep: use find", folder.path.as_bstr()));
            return Ok(());
        }
        let Ok(entries) = fs.read_dir(&folder.path) else {
            folder.note = "  [error opening dir]".into();
            return Ok(());
        };
        let rules = if flags.gitignore { self.ignore_rules(&folder.path)? } else { Rules::default() };
        self.open.push((folder.behind.clone(), rules));
        let named = entries.iter().filter(|entry| flags.all || !entry.name.starts_with(b"."));
        let mut children: Vec<_> = named
            .filter_map(|entry| self.node(path::join(&folder.path, &entry.name)))
            .filter(|node| self.is_listed(node))
            .collect();
        if children.len() > self.file_limit {
            folder.note =
                format!("  [{} entries exceeds filelimit, not opening dir]", std::mem::take(&mut children).len());
        }
        for child in &mut children {
            if child.behind.is_dir() && (flags.follow || child.own.is_dir()) && self.open.len() < self.max_depth {
                self.read(child)?;
            }
        }
        self.open.pop();
        children
            .retain(|child| !flags.prune || flags.folders_only || !child.behind.is_dir() || !child.children.is_empty());
        self.sort(&mut children);
        folder.size += children.iter().filter(|_| flags.cumulative).map(|child| child.size).sum::<u64>();
        let folders = children.iter().filter(|child| child.behind.is_dir()).count();
        (self.folders, self.files) = (self.folders + folders, self.files + children.len() - folders);
        folder.children = children;
        Ok(())
    }

    fn is_listed(&self, node: &Node) -> bool {
        let name = path::basename(&node.path);
        let is_in_match =
            || self.flags.match_folders && path::components(&node.path).any(|part| self.include.matches(part));
        (node.behind.is_dir()
            || (!self.flags.folders_only && (self.include.is_empty() || self.include.matches(name) || is_in_match())))
            && !self.exclude.matches(name)
            && self.open.iter().rev().find_map(|(_, rules)| rules.lists(&node.path, node.own.is_dir())) != Some(true)
    }

    fn ignore_rules(&self, folder: &[u8]) -> Outcome<Rules> {
        let text = self.context.fs().read(path::join(folder, b".gitignore")).unwrap_or_default();
        let folder = if folder == b"/" { folder } else { folder.trim_end_with(|last| last == '/') };
        Rules::of_files(folder, &[text])
    }

    fn sort(&self, nodes: &mut [Node]) {
        match self.order {
            "size" => nodes.sort_by_key(|node| std::cmp::Reverse(node.size)),
            "mtime" => nodes.sort_by_key(|node| node.own.modified),
            "ctime" => nodes.sort_by_key(|node| node.own.changed),
            "version" => nodes.sort_by_cached_key(|node| {
                let mut key = Vec::new();
                push_version_key(&mut key, path::basename(&node.path));
                key
            }),
            _ => {}
        }
        if self.flags.reverse {
            nodes.reverse();
        }
        if self.flags.folders_first || self.flags.files_first {
            nodes.sort_by_key(|node| node.behind.is_dir() == self.flags.files_first);
        }
    }

    fn name<'n>(&self, node: &'n Node, is_root: bool) -> &'n [u8] {
        if is_root || self.flags.full_path { &node.path } else { path::basename(&node.path) }
    }

    fn print(&self, out: &mut Output, node: &Node, indent: &mut String, is_root: bool) -> Outcome<()> {
        let flags = self.flags;
        let shown = |name: &[u8]| {
            let name = if flags.literal {
                name.to_vec()
            } else if flags.mask {
                masked(name).into()
            } else {
                escaped(name, "").replace("\\\\", "\\").into()
            };
            if flags.quote { [b"\"", &name[..], b"\""].concat() } else { name }
        };
        out.write_all(self.details(node).as_bytes())?;
        out.write_all(&shown(self.name(node, is_root)))?;
        if node.own.is_symlink() {
            out.write_all(&[b" -> ", &shown(&self.context.fs().read_link(&node.path)?)[..]].concat())?;
        }
        let mark = if flags.classify && !flags.folders_only && !node.behind.is_symlink() {
            type_indicator(node.behind.kind, node.behind.mode)
        } else {
            ""
        };
        writeln!(out, "{mark}{}", node.note)?;
        for (at, child) in node.children.iter().enumerate() {
            let (is_last, length) = (at + 1 == node.children.len(), indent.len());
            if !flags.no_lines {
                write!(out, "{indent}{}", self.lines[usize::from(is_last)])?;
            }
            indent.push_str(if is_last { "    " } else { self.lines[2] });
            self.print(out, child, indent, false)?;
            indent.truncate(length);
        }
        Ok(())
    }

    fn shows_sizes(&self) -> bool {
        self.flags.size || self.flags.human || self.flags.cumulative
    }

    fn details(&self, node: &Node) -> String {
        let flags = self.flags;
        let mut details = Vec::from_iter(flags.permissions.then(|| mode_string(&node.own)));
        details.extend([flags.user, flags.group].into_iter().filter(|&shown| shown).map(|_| format!("{USER:8}")));
        details.extend(self.shows_sizes().then(|| self.size(node.size)));
        details.extend(self.time(node));
        if details.is_empty() { String::new() } else { format!("[{}]  ", details.join(" ")) }
    }

    fn time(&self, node: &Node) -> Option<String> {
        let time = node.own.modified;
        let usual: &[u8] = if is_recent(time) { b"%b %e %R" } else { b"%b %e  %Y" };
        let format = self.flags.time_format.as_deref().or(self.flags.date.then_some(usual))?;
        Some(strftime(format, &local(time, &guest_zone(self.context))).as_bstr().to_string())
    }

    fn size(&self, bytes: u64) -> String {
        match bytes.max(1).ilog(1024) {
            _ if !self.flags.human => format!("{bytes:11}"),
            0 => format!("{bytes:4}"),
            power => {
                let value = bytes as f64 / 1024_f64.powi(power as i32);
                format!("{value:3.*}{}", usize::from(value < 10.0), char::from(UNITS[power as usize - 1]))
            }
        }
    }

    fn print_json(&self, out: &mut Output, node: &Node, depth: usize) -> Outcome<()> {
        let string = heimdall_json::quoted;
        let kind = if node.own.is_symlink() {
            "link"
        } else if node.own.is_dir() {
            "directory"
        } else {
            "file"
        };
        let indent = "  ".repeat(depth);
        write!(out, "{indent}{{\"type\":\"{kind}\",\"name\":{}", string(self.name(node, depth == 1)))?;
        if node.own.is_symlink() {
            write!(out, ",\"target\":{}", string(&self.context.fs().read_link(&node.path)?))?;
        }
        if self.flags.permissions {
            write!(out, r#","mode":"{:04o}","prot":"{}""#, node.own.mode, mode_string(&node.own))?;
        }
        for (key, is_shown) in [("user", self.flags.user), ("group", self.flags.group)] {
            if is_shown {
                write!(out, r#","{key}":"{USER}""#)?;
            }
        }
        if self.flags.human {
            write!(out, r#","size":"{}""#, self.size(node.size).trim_start())?;
        } else if self.shows_sizes() {
            write!(out, ",\"size\":{}", node.size)?;
        }
        if let Some(time) = self.time(node) {
            write!(out, ",\"time\":{}", string(time.as_bytes()))?;
        }
        for (at, child) in node.children.iter().enumerate() {
            out.write_all(if at == 0 { b",\"contents\":[\n" } else { b",\n" })?;
            self.print_json(out, child, depth + 1)?;
        }
        Ok(if node.children.is_empty() { write!(out, "}}") } else { write!(out, "\n{indent}]}}") }?)
    }

    fn print_report(&self, out: &mut Output, total: u64) -> std::io::Result<()> {
        let Self { flags, folders, files, .. } = *self;
        if flags.json {
            let files = if flags.folders_only { String::new() } else { format!(",\"files\":{files}") };
            let report = format!(",\n  {{\"type\":\"report\",\"directories\":{folders}{files}}}\n");
            return writeln!(out, "\n{}]", if flags.no_report { "\n" } else { &report });
        }
        if flags.no_report {
            return Ok(());
        }
        writeln!(out)?;
        if flags.cumulative {
            write!(out, " {}{} used in ", self.size(total), if flags.human { "" } else { " bytes" })?;
        }
        write!(out, "{folders} director{}", if folders == 1 { "y" } else { "ies" })?;
        if !flags.folders_only {
            write!(out, ", {files} file{}", if files == 1 { "" } else { "s" })?;
        }
        writeln!(out)
    }
}
