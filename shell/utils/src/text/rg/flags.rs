//! `rg`'s options.

use heimdall_command::flags;
use heimdall_command::flags::Rank;

flags! {
    /// Searches folders for a pattern, as ripgrep does. It skips hidden files, binary files and what .gitignore lists.
    /// With no PATH it searches a pipe or file on standard input, or else the current folder.
    pub(super) struct Flags: "[OPTION]... PATTERN [PATH]..." {
        /// a pattern; may be repeated
        patterns: Vec<Vec<u8>> = "-e --regexp=PATTERN",
        /// read patterns from a file, one a line
        pattern_files: Vec<Vec<u8>> = "-f --file=FILE",
        /// patterns are plain strings
        fixed: bool = "-F --fixed-strings",
        /// patterns may use look-around and back-references
        perl: bool = "-P --pcre2 --auto-hybrid-regex",
        /// default, or pcre2 or auto for -P
        engine: Option<Vec<u8>> = "--engine=ENGINE",
        /// treat upper and lower case alike
        ignore_case: Rank = "-i --ignore-case",
        /// as -i, if the pattern has no capital
        smart_case: Rank = "-S --smart-case",
        /// tell upper from lower case (the default)
        keep_case: Rank = "-s --case-sensitive",
        /// match whole words only
        word: bool = "-w --word-regexp",
        /// match whole lines only
        whole_line: bool = "-x --line-regexp",
        /// select the lines that do not match
        invert: bool = "-v --invert-match",
        /// let a match span lines
        multi_line: bool = "-U --multiline",
        /// with -U, let . match a newline
        dot_all: bool = "--multiline-dotall",
        /// match bytes, not characters
        no_unicode: bool = "--no-unicode",
        /// lines end with NUL
        nul_lines: bool = "--null-data",
        /// leave a file after NUM selected lines
        max_count: Option<Vec<u8>> = "-m --max-count=NUM",
        /// treat binary files as text
        text: bool = "-a --text",
        /// search binary files too, and say if they match
        binary: bool = "--binary",
        /// search only paths that fit, or with ! skip them
        globs: Vec<(usize, Vec<u8>)> = "-g --glob=GLOB",
        /// as -g, in either case
        caseless_globs: Vec<(usize, Vec<u8>)> = "--iglob=GLOB",
        /// make every -g an --iglob
        all_globs_caseless: bool = "--glob-case-insensitive",
        /// search only files of this type
        types: Vec<Vec<u8>> = "-t --type=TYPE",
        /// skip files of this type
        skipped_types: Vec<Vec<u8>> = "-T --type-not=TYPE",
        /// define a type, as NAME:GLOB
        added_types: Vec<Vec<u8>> = "--type-add=SPEC",
        /// print the types and their globs
        list_types: bool = "--type-list",
        /// search hidden files too
        hidden: Rank = "-. --hidden",
        /// undo --hidden
        no_hidden: Rank = "--no-hidden",
        /// once for --no-ignore, twice to add --hidden, three times to add --binary
        unrestricted: Vec<Vec<u8>> = "-u --unrestricted",
        /// read no ignore files
        no_ignore: bool = "--no-ignore",
        /// do not read .gitignore
        no_ignore_git: bool = "--no-ignore-vcs",
        /// do not read .ignore and .rgignore
        no_ignore_dot: bool = "--no-ignore-dot",
        /// do not read the ignore files of folders above
        no_ignore_parent: bool = "--no-ignore-parent",
        /// obey .gitignore outside a repository too
        no_require_git: bool = "--no-require-git",
        /// also obey this ignore file
        ignore_files: Vec<Vec<u8>> = "--ignore-file=FILE",
        /// follow links
        follow_links: bool = "-L --follow",
        /// go at most NUM folders down
        max_depth: Option<Vec<u8>> = "-d --max-depth=NUM --maxdepth=NUM",
        /// skip larger files; K, M and G may follow
        max_size: Option<Vec<u8>> = "--max-filesize=SIZE",
        /// order files by path, modified or accessed
        sort: Option<Vec<u8>> = "--sort=KEY",
        /// as --sort, reversed
        sort_reversed: Option<Vec<u8>> = "--sortr=KEY",
        /// print the files that would be searched
        list_files: bool = "--files",
        /// print only the names of files that match
        files_with: bool = "-l --files-with-matches",
        /// print only the names of files that do not
        files_without: bool = "--files-without-match",
        /// print how many lines match in each file
        count: bool = "-c --count",
        /// print how many matches each file has
        count_matches: bool = "--count-matches",
        /// print counts of 0 too
        include_zero: bool = "--include-zero",
        /// print nothing, and stop at the first match
        quiet: bool = "-q --quiet",
        /// print each match alone on a line
        only_matching: bool = "-o --only-matching",
        /// print this for each match; $1 and $name stand for groups
        replace: Option<Vec<u8>> = "-r --replace=TEXT",
        /// show NUM lines before each selected one
        before: Option<Vec<u8>> = "-B --before-context=NUM",
        /// show NUM lines after each selected one
        after: Option<Vec<u8>> = "-A --after-context=NUM",
        /// show NUM lines on both sides
        around: Option<Vec<u8>> = "-C --context=NUM",
        /// show every line
        passthru: bool = "--passthru --passthrough",
        /// print this between groups of lines, in place of --
        context_separator: Option<Vec<u8>> = "--context-separator=SEP",
        /// print nothing between groups of lines
        no_context_separator: bool = "--no-context-separator",
        /// what follows the name and numbers of a matching line
        match_separator: Option<Vec<u8>> = "--field-match-separator=SEP",
        /// the same, for a line of context
        other_separator: Option<Vec<u8>> = "--field-context-separator=SEP",
        /// show line numbers
        line_number: Rank = "-n --line-number",
        /// show no line numbers
        no_line_number: Rank = "-N --no-line-number",
        /// show the column of the first match
        column: bool = "--column",
        /// show byte offsets
        byte_offset: bool = "-b --byte-offset",
        /// always show the file's name
        with_name: Rank = "-H --with-filename",
        /// never show the file's name
        without_name: Rank = "-I --no-filename",
        /// show each file's name once, above its lines
        heading: Rank = "--heading",
        /// show the name on each line
        no_heading: Rank = "--no-heading",
        /// the same as --heading -n --color always
        pretty: bool = "-p --pretty",
        /// print FILE:LINE:COLUMN:TEXT for every match
        vimgrep: bool = "--vimgrep",
        /// print JSON, one event a line
        json: bool = "--json",
        /// print totals at the end
        stats: bool = "--stats",
        /// end file names with NUL
        nul_names: bool = "-0 --null",
        /// drop blanks from the start of each line
        trim: bool = "--trim",
        /// leave out lines longer than NUM bytes
        max_columns: Option<Vec<u8>> = "-M --max-columns=NUM",
        /// show the start of such lines
        preview: bool = "--max-columns-preview",
        /// colour the output: always, never or auto
        colour: Option<Vec<u8>> = "--color=WHEN",
        /// say nothing of files that cannot be read
        silent: bool = "--no-messages",
        /// has no effect: there is one thread
        _threads: Option<Vec<u8>> = "-j --threads=NUM",
        /// do not take more options from the file in RIPGREP_CONFIG_PATH
        no_config: bool = "--no-config",
        /// do not read the ignore file of git's settings
        no_ignore_global: bool = "--no-ignore-global",
        /// these have no effect: files come in the order of names, and output is flushed before a wait
        _defaults: bool = "--sort-files --no-mmap --mmap --line-buffered --block-buffered",
    }
}
