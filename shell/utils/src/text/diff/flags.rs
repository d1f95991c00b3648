//! `diff`'s options.

use heimdall_command::flags;

flags! {
    /// Compares two files, or the files of two folders, line by line. A FILE of - is standard input.
    /// The status is 0 if they are the same, 1 if they differ, and 2 after trouble.
    pub(super) struct Flags: "[OPTION]... FILE1 FILE2" {
        /// print the plain format (the default)
        normal: bool = "--normal",
        /// say only whether files differ
        brief: bool = "-q --brief",
        /// say so when files are the same
        report_same: bool = "-s --report-identical-files",
        /// print the unified format
        unified: bool = "-u",
        /// the same, with NUM lines of context in place of 3
        unified_lines: Option<Vec<u8>> = "-U=NUM",
        /// the same as -u or -U
        unified_long: Option<Vec<u8>> = "--unified[=NUM]",
        /// print the context format
        context: bool = "-c",
        /// the same, with NUM lines of context in place of 3
        context_lines: Option<Vec<u8>> = "-C=NUM",
        /// the same as -c or -C
        context_long: Option<Vec<u8>> = "--context[=NUM]",
        /// with -u or -c, the lines of context
        lines: Option<Vec<u8>> = "-NUM",
        /// print a script for ed
        ed: bool = "-e --ed",
        /// print the RCS format
        rcs: bool = "-n --rcs",
        /// print two columns
        side_by_side: bool = "-y --side-by-side",
        /// with -y, the width of both columns together (130)
        width: Option<Vec<u8>> = "-W --width=NUM",
        /// with -y, print common lines on the left only
        left_column: bool = "--left-column",
        /// with -y, leave out common lines
        suppress_common: bool = "--suppress-common-lines",
        /// show the C function that each change is in
        c_function: bool = "-p --show-c-function",
        /// show the last line before each change that matches
        function_lines: Vec<Vec<u8>> = "-F --show-function-line=RE",
        /// show this in place of a file's name and time; may be given twice
        labels: Vec<Vec<u8>> = "-L --label=LABEL",
        /// turn tabs into spaces
        expand_tabs: bool = "-t --expand-tabs",
        /// put a tab before each line
        initial_tab: bool = "-T --initial-tab",
        /// the columns between tab stops (8)
        tab_size: Option<Vec<u8>> = "--tabsize=NUM",
        /// put no space before an empty line
        suppress_blank: bool = "--suppress-blank-empty",
        /// compare the folders inside folders too
        recursive: bool = "-r --recursive",
        /// compare links themselves
        no_dereference: bool = "--no-dereference",
        /// treat a missing file as empty
        new_file: bool = "-N --new-file",
        /// treat a missing first file as empty
        new_first_file: bool = "-P --unidirectional-new-file",
        /// in folders, skip the names that fit
        exclude: Vec<Vec<u8>> = "-x --exclude=GLOB",
        /// read globs for -x from a file
        exclude_from: Vec<Vec<u8>> = "-X --exclude-from=FILE",
        /// in folders, start at this name
        starting_file: Option<Vec<u8>> = "-S --starting-file=NAME",
        /// compare this file with each operand
        from_file: Option<Vec<u8>> = "--from-file=FILE",
        /// compare each operand with this file
        to_file: Option<Vec<u8>> = "--to-file=FILE",
        /// treat upper and lower case alike
        ignore_case: bool = "-i --ignore-case",
        /// treat a tab as the spaces that it stands for
        ignore_tabs: bool = "-E --ignore-tab-expansion",
        /// ignore white space at the end of a line
        ignore_trailing: bool = "-Z --ignore-trailing-space",
        /// ignore changes in the amount of white space
        ignore_space_change: bool = "-b --ignore-space-change",
        /// ignore all white space
        ignore_all_space: bool = "-w --ignore-all-space",
        /// ignore changes of blank lines alone
        ignore_blank_lines: bool = "-B --ignore-blank-lines",
        /// ignore changes whose lines all match
        ignore_matching: Vec<Vec<u8>> = "-I --ignore-matching-lines=RE",
        /// treat binary files as text
        text: bool = "-a --text",
        /// drop a carriage return before each newline
        strip_cr: bool = "--strip-trailing-cr",
        /// merge the files, with #ifdef NAME around the changes
        ifdef: Option<Vec<u8>> = "-D --ifdef=NAME",
        /// how to print a group of removed lines: %< stands for them
        old_group: Option<Vec<u8>> = "--old-group-format=FORMAT",
        /// how to print a group of added lines: %> stands for them
        new_group: Option<Vec<u8>> = "--new-group-format=FORMAT",
        /// how to print a group of both
        changed_group: Option<Vec<u8>> = "--changed-group-format=FORMAT",
        /// how to print a group of common lines: %= stands for them
        unchanged_group: Option<Vec<u8>> = "--unchanged-group-format=FORMAT",
        /// how to print any line: %L is the line, %l the same without its newline, %dn its number
        any_line: Option<Vec<u8>> = "--line-format=FORMAT",
        /// how to print a removed line
        old_line: Option<Vec<u8>> = "--old-line-format=FORMAT",
        /// how to print an added line
        new_line: Option<Vec<u8>> = "--new-line-format=FORMAT",
        /// how to print a common line
        unchanged_line: Option<Vec<u8>> = "--unchanged-line-format=FORMAT",
        /// find the fewest changes, however long it takes
        minimal: bool = "-d --minimal",
        /// colour the output: always, never or auto
        colour: Option<Vec<u8>> = "--color[=WHEN]",
        /// has no effect
        _ignored: bool = "-H --speed-large-files --binary --no-ignore-file-name-case",
    }
}
