//! The options of `tar`.

use heimdall_command::flags::{Positioned, Rank};
use heimdall_command::quote::curly;
use heimdall_command::{Failure, Outcome, flags};
use heimdall_shell_common::arguments::{choose, invalid};

flags! {
    /// Packs files into an archive, lists one or unpacks it. The first argument may lack its dash, as in `tar czf a.tgz a`.
    /// Compression is recognised when reading. Nothing is unpacked outside the folder, not even with -P.
    pub(super) struct Flags: "[OPTION]... [FILE]..." {
        /// make an archive
        create: bool = "-c --create",
        /// list an archive
        list: bool = "-t --list",
        /// unpack an archive
        extract: bool = "-x --extract --get",
        /// add files to an archive that is not compressed
        append: bool = "-r --append",
        /// as -r, for the files that are newer than their members
        update: bool = "-u --update",
        /// remove members from an archive that is not compressed
        delete: bool = "--delete",
        /// compare an archive with the files
        compare: bool = "-d --diff --compare",
        /// use this archive, instead of standard input or output
        file: Option<Vec<u8>> = "-f --file=ARCHIVE",
        /// go to DIR for the names that follow
        folders: Vec<(usize, Vec<u8>)> = "-C --directory=DIR",
        /// name each member; twice, or with -t, in detail
        verbose: Vec<Vec<u8>> = "-v --verbose",
        /// use gzip
        gzip: bool = "-z --gzip --gunzip --ungzip",
        /// use bzip2
        bzip2: bool = "-j --bzip2",
        /// use xz
        xz: bool = "-J --xz",
        /// use zstd
        zstd: bool = "--zstd",
        /// use gzip, pigz, bzip2, xz or zstd
        compressor: Option<Vec<u8>> = "-I --use-compress-program=PROGRAM",
        /// compress as the archive's suffix says
        by_suffix: bool = "-a --auto-compress",
        /// read more names from FILE
        name_lists: Vec<(usize, Vec<u8>)> = "-T --files-from=FILE",
        /// those names end with NUL
        null: bool = "--null",
        /// leave out what matches PATTERN; when packing, only of the names that follow
        exclude: Positioned = "--exclude=PATTERN",
        /// leave out what matches a pattern in FILE
        exclude_from: Positioned = "-X --exclude-from=FILE",
        /// leave out .git, .gitignore and their kin
        exclude_vcs: Positioned = "--exclude-vcs",
        /// leave out *~, .#* and #*#
        exclude_backups: Positioned = "--exclude-backups",
        /// the names of members are patterns
        wildcards: Rank = "--wildcards",
        /// the names of members are plain (the default)
        no_wildcards: Rank = "--no-wildcards",
        /// names and patterns match from the start of a name only
        anchored: bool = "--anchored",
        /// names and patterns also match after any slash
        no_anchored: bool = "--no-anchored",
        /// patterns match in either case
        ignore_case: bool = "--ignore-case",
        /// take a folder without what it holds
        no_recursion: Positioned = "--no-recursion",
        /// undo --no-recursion
        recursion: Positioned = "--recursion",
        /// pack what symlinks lead to
        follow: bool = "-h --dereference",
        /// pack each name of a file as a file
        no_hard_links: bool = "--hard-dereference",
        /// pack only files that were modified after DATE, or after a file that starts with . or /
        newer: Option<Vec<u8>> = "--newer-mtime=DATE",
        /// as --newer-mtime, but a change of status counts too
        changed: Option<Vec<u8>> = "-N --newer=DATE --after-date=DATE",
        /// stay on each operand's mount
        one_file_system: bool = "--one-file-system",
        /// only warn of a file that cannot be read
        ignore_failed_read: bool = "--ignore-failed-read",
        /// remove the files once they are packed
        remove_files: bool = "--remove-files",
        /// record this owner
        owner: Option<Vec<u8>> = "--owner=NAME[:ID]",
        /// record this group
        group: Option<Vec<u8>> = "--group=NAME[:ID]",
        /// record and show only the numbers of owners
        numeric_owner: bool = "--numeric-owner",
        /// record this time
        mtime: Option<Vec<u8>> = "--mtime=DATE",
        /// only where the file's own is later
        clamp_mtime: bool = "--clamp-mtime",
        /// change the recorded modes, as chmod would
        mode: Option<Vec<u8>> = "--mode=CHANGES",
        /// pack names with their leading /
        absolute: bool = "-P --absolute-names",
        /// rename members with s/REGEX/REPLACEMENT/[gixrshRSH]
        transforms: Vec<Vec<u8>> = "--transform=EXPRESSION --xform=EXPRESSION",
        /// list the names after renaming
        show_transformed: bool = "--show-transformed-names --show-stored-names",
        /// unpack without the first NUMBER parts of each name
        strip: Option<Vec<u8>> = "--strip-components=NUMBER",
        /// unpack into DIR, by default named after the archive
        top_level: Option<Vec<u8>> = "--one-top-level[=DIR]",
        /// unpack to standard output
        to_stdout: bool = "-O --to-stdout",
        /// fail for a file that exists
        keep_old: bool = "-k --keep-old-files",
        /// skip a file that exists
        skip_old: bool = "--skip-old-files",
        /// skip a file that is newer than its member
        keep_newer: bool = "--keep-newer-files",
        /// give unpacked files the present time
        touch: bool = "-m --touch",
        /// unpack modes without applying the umask
        exact_modes: Rank = "-p --preserve-permissions --same-permissions",
        /// undo -p
        masked_modes: Rank = "--no-same-permissions",
        /// read on past the end of the first archive
        ignore_zeros: bool = "-i --ignore-zeros",
        /// list times with their seconds
        full_time: bool = "--full-time",
        /// say how large the new archive is before compression
        totals: bool = "--totals",
        /// list times in UTC
        utc: bool = "--utc",
        /// write gnu (the default), oldgnu, ustar, pax, posix or v7
        format: Option<Vec<u8>> = "-H --format=FORMAT",
        /// the same as --format=pax
        posix: bool = "--posix",
        /// delete=PATTERN leaves records out of pax headers, and exthdr.name=NAME names those
        pax_options: Vec<Vec<u8>> = "--pax-option=LIST",
        /// name or none: folders are always read in the order of names
        sort: Option<Vec<u8>> = "--sort=ORDER",
        /// turn a kind of warning on or, with no- before it, off
        warnings: Vec<Vec<u8>> = "--warning=KEYWORD",
        /// fail for a member that another user owns, since there is only one
        same_owner: Rank = "--same-owner",
        /// unpack as one's own (the default)
        no_same_owner: Rank = "-o --no-same-owner",
        /// refused: extended attributes and ACLs can be neither read nor set
        attributes: bool = "--xattrs --acls",
        /// has no effect: no file has holes
        _sparse: bool = "-S --sparse",
        /// these are the defaults
        _defaults: bool = "--overwrite -U --unlink-first --force-local --no-xattrs --no-acls --verbatim-files-from --wildcards-match-slash",
    }
}

const WARNINGS: &[&str] = &[
    "all",
    "alone-zero-block",
    "bad-dumpdir",
    "cachedir",
    "contiguous-cast",
    "decompress-program",
    "existing-file",
    "failed-read",
    "file-changed",
    "file-ignored",
    "file-removed",
    "file-shrank",
    "file-unchanged",
    "filename-with-nuls",
    "ignore-archive",
    "ignore-newer",
    "new-directory",
    "none",
    "record-size",
    "rename-directory",
    "symlink-cast",
    "timestamp",
    "unknown-cast",
    "unknown-keyword",
    "xattr-write",
    "xdev",
];

impl Flags {
    pub fn check(&self) -> Outcome<()> {
        if self.attributes {
            return Err(Failure::new("--xattrs and --acls are not supported: attributes can be neither read nor set"));
        }
        if let Some(order) = &self.sort {
            choose(order, "--sort", &[("name", ()), ("none", ())])?;
        }
        let is_known = |word: &&Vec<u8>| {
            WARNINGS.iter().any(|known| known.as_bytes() == word.strip_prefix(b"no-").unwrap_or(word))
        };
        self.warnings.iter().find(|word| !is_known(word)).map_or(Ok(()), |word| Err(invalid(word, "kind of warning")))
    }

    /// Whether `--warning` has left this kind on.
    pub fn warns(&self, kind: &str) -> bool {
        let verdict = |word: &Vec<u8>| match word.strip_prefix(b"no-") {
            _ if word == b"none" => Some(false),
            Some(word) => (word == b"all" || word == kind.as_bytes()).then_some(false),
            None => (word == b"all" || word == kind.as_bytes()).then_some(true),
        };
        self.warnings.iter().rev().find_map(verdict).unwrap_or(true)
    }

    /// Whether a folder that is named after the option at `position` stands for what it holds too.
    pub fn recurses(&self, position: usize) -> bool {
        let last = |given: &Positioned| given.iter().map(|(at, _)| *at).rfind(|at| *at <= position);
        last(&self.no_recursion) <= last(&self.recursion)
    }

    /// The options that apply only to the names after them, and that come after `position`.
    pub fn positional_after(&self, position: usize) -> impl Iterator<Item = String> {
        let options = [
            ("-C", &self.folders),
            ("--exclude", &self.exclude),
            ("--exclude-from", &self.exclude_from),
            ("--exclude-vcs", &self.exclude_vcs),
            ("--exclude-backups", &self.exclude_backups),
            ("--no-recursion", &self.no_recursion),
            ("--recursion", &self.recursion),
        ];
        options.into_iter().flat_map(move |(name, given)| {
            let late = given.iter().filter(move |(at, _)| *at > position);
            late.map(move |(_, value)| if value.is_empty() { name.into() } else { format!("{name} {}", curly(value)) })
        })
    }
}
