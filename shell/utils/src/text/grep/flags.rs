//! `grep`'s options.

use heimdall_command::flags;
use heimdall_command::flags::Rank;

flags! {
    /// Prints the lines that match a pattern. With no FILE it reads standard input, or with -r the current folder.
    /// The status is 0 if a line was selected, 1 if none was, and 2 after an error.
    pub(super) struct Flags: "[OPTION]... PATTERNS [FILE]..." {
        /// patterns are extended regular expressions
        extended: bool = "-E --extended-regexp",
        /// patterns are plain strings
        fixed: bool = "-F --fixed-strings",
        /// patterns are basic regular expressions (the default)
        basic: bool = "-G --basic-regexp",
        /// patterns are Perl's regular expressions
        perl: bool = "-P --perl-regexp",
        /// a pattern; may be repeated
        patterns: Vec<Vec<u8>> = "-e --regexp=PATTERNS",
        /// read patterns from a file, one a line
        pattern_files: Vec<Vec<u8>> = "-f --file=FILE",
        /// treat upper and lower case alike
        ignore_case: Rank = "-i -y --ignore-case",
        /// undo -i
        keep_case: Rank = "--no-ignore-case",
        /// match whole words only
        word: bool = "-w --word-regexp",
        /// match whole lines only
        whole_line: bool = "-x --line-regexp",
        /// lines end with NUL
        nul_lines: bool = "-z --null-data",
        /// say nothing of files that cannot be read
        silent: bool = "-s --no-messages",
        /// select the lines that do not match
        invert: bool = "-v --invert-match",
        /// leave a file after NUM selected lines
        max_count: Option<Vec<u8>> = "-m --max-count=NUM",
        /// show each line's byte offset
        byte_offset: bool = "-b --byte-offset",
        /// show each line's number
        line_number: bool = "-n --line-number",
        /// flush after each line
        line_buffered: bool = "--line-buffered",
        /// always show the file's name
        with_name: Rank = "-H --with-filename",
        /// never show the file's name
        without_name: Rank = "-h --no-filename",
        /// the name to show for standard input
        label: Option<Vec<u8>> = "--label=LABEL",
        /// print each match alone on a line
        only_matching: bool = "-o --only-matching",
        /// print nothing, and stop at the first match
        quiet: bool = "-q --quiet --silent",
        /// treat binary files as: binary, text or without-match
        binary_files: Option<Vec<u8>> = "--binary-files=TYPE",
        /// treat binary files as text
        text: bool = "-a --text",
        /// skip binary files
        skip_binary: bool = "-I",
        /// what to do with a folder: read, recurse or skip
        directories: Option<Vec<u8>> = "-d --directories=ACTION",
        /// what to do with a device or pipe: read or skip
        devices: Option<Vec<u8>> = "-D --devices=ACTION",
        /// search folders, without following the links in them
        recursive: bool = "-r --recursive",
        /// search folders, following links
        follow_links: bool = "-R --dereference-recursive",
        /// search only the files whose name fits
        include: Vec<(usize, Vec<u8>)> = "--include=GLOB",
        /// skip the files whose name fits
        exclude: Vec<(usize, Vec<u8>)> = "--exclude=GLOB",
        /// read globs for --exclude from a file
        exclude_from: Vec<(usize, Vec<u8>)> = "--exclude-from=FILE",
        /// skip the folders whose name fits
        exclude_dir: Vec<Vec<u8>> = "--exclude-dir=GLOB",
        /// print only the names of files with no selected line
        files_without: Rank = "-L --files-without-match",
        /// print only the names of files with a selected line
        files_with: Rank = "-l --files-with-matches",
        /// print only how many lines each file has selected
        count: bool = "-c --count",
        /// line the text up on a tab stop
        initial_tab: bool = "-T --initial-tab",
        /// end file names with NUL
        nul_names: bool = "-Z --null",
        /// show NUM lines before each selected one
        before: Option<Vec<u8>> = "-B --before-context=NUM",
        /// show NUM lines after each selected one
        after: Option<Vec<u8>> = "-A --after-context=NUM",
        /// show NUM lines on both sides
        around: Option<Vec<u8>> = "-C -NUM --context=NUM",
        /// print this between groups of lines, in place of --
        group_separator: Option<Vec<u8>> = "--group-separator=SEP",
        /// print nothing between groups of lines
        no_group_separator: bool = "--no-group-separator",
        /// colour the output: always, never or auto
        colour: Option<Vec<u8>> = "--color[=WHEN] --colour[=WHEN]",
        /// has no effect
        _binary: bool = "-U --binary",
    }
}
