//! The options of `tar`.

use crate::command::flags;
use crate::command::flags::Rank;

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
        /// use xz, which can only be read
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
        /// leave out what matches PATTERN
        exclude: Vec<Vec<u8>> = "--exclude=PATTERN",
        /// leave out what matches a pattern in FILE
        exclude_from: Vec<Vec<u8>> = "-X --exclude-from=FILE",
        /// leave out .git, .gitignore and their kin
        exclude_vcs: bool = "--exclude-vcs",
        /// leave out *~, .#* and #*#
        exclude_backups: bool = "--exclude-backups",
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
        no_recursion: bool = "--no-recursion",
        /// pack what symlinks lead to
        follow: bool = "-h --dereference",
        /// pack each name of a file as a file
        no_hard_links: bool = "--hard-dereference",
        /// pack only files that were modified after DATE, or after a file that starts with . or /
        newer: Option<Vec<u8>> = "-N --newer=DATE --after-date=DATE --newer-mtime=DATE",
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
        /// rename members with s/REGEX/REPLACEMENT/[gix]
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
        exact_modes: bool = "-p --preserve-permissions --same-permissions",
        /// read on past the end of the first archive
        ignore_zeros: bool = "-i --ignore-zeros",
        /// list times with their seconds
        full_time: bool = "--full-time",
        /// say how large the new archive is before compression
 totals: bool = "--totals",
/// list times in UTC
        utc: bool = "--utc",
        /// these are the defaults
        _defaults: bool = "-o --no-same-owner --no-same-permissions --overwrite -U --unlink-first --recursion --force-local --no-xattrs --no-acls --verbatim-files-from --wildcards-match-slash",
/// have no effect: there is one owner, and there are no extended attributes or holes
_absent: bool = "--same-owner --xattrs --acls -S --sparse",
        /// have no effect: members are sorted by name, in GNU's format, and warnings stay
        _fixed: Vec<Vec<u8>> = "--sort=ORDER -H --format=FORMAT --pax-option=LIST --warning=KEYWORD",
    }
}
