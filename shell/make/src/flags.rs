//! The command line, and `MAKEFLAGS`, which passes it on to a make that a recipe starts.

use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::flags::{Options, Until};
use heimdall_command::{Context, Failure, Outcome, flags};

use crate::syntax::Assignment;
use crate::{Make, Text, VERSION};

flags! {
    /// Bring each TARGET up to date, by the rules of a makefile in GNU's dialect.
    struct Flags: "[OPTION]... [NAME=VALUE]... [TARGET]..." {
        /// make every target, however new it is
        always: bool = "-B --always-make",
        /// go to DIR first
        folders: Vec<Vec<u8>> = "-C --directory=DIR",
        /// let the environment override the makefile's variables
        environment_wins: bool = "-e --environment-overrides",
        /// read FILE as the makefile
        files: Vec<Vec<u8>> = "-f --file=FILE --makefile",
        /// go on with a recipe after a line of it fails
        ignores_errors: bool = "-i --ignore-errors",
        /// look for included makefiles in DIR
        include_folders: Vec<Vec<u8>> = "-I --include-dir=DIR",
        /// allow so many recipes at once; here one runs at a time
        _jobs: Option<Vec<u8>> = "-j --jobs[=N]",
        /// make what can be made after a target fails
        keeps_going: bool = "-k --keep-going",
        /// print the recipes, and run none
        is_dry: bool = "-n --dry-run --just-print --recon",
        /// take FILE to be very old, and never remake it
        old_files: Vec<Vec<u8>> = "-o --old-file=FILE --assume-old",
        /// run nothing, and end with 1 if a target is out of date
        only_asks: bool = "-q --question",
        /// do without the built-in rules
        has_no_built_in_rules: bool = "-r --no-builtin-rules -R --no-builtin-variables",
        /// do not print the recipes
        is_silent: bool = "-s --silent --quiet",
        /// touch the targets instead of making them
        touches: bool = "-t --touch",
        /// print the version
        version: bool = "-v --version",
        /// say which folder it works in
        prints_folder: bool = "-w --print-directory",
        /// never say so
        hides_folder: bool = "--no-print-directory",
        /// take FILE to be new
        new_files: Vec<Vec<u8>> = "-W --what-if=FILE --new-file --assume-new",
        /// warn of each use of a variable that is not defined
        warns_of_undefined: bool = "--warn-undefined-variables",
    }
}

#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub always: bool,
    pub environment_wins: bool,
    pub ignores_errors: bool,
    pub keeps_going: bool,
    pub is_dry: bool,
    pub only_asks: bool,
    pub has_no_built_in_rules: bool,
    pub is_silent: bool,
    pub touches: bool,
    pub prints_folder: bool,
    pub hides_folder: bool,
    pub warns_of_undefined: bool,
    pub folders: Vec<Text>,
    pub files: Vec<Text>,
    pub include_folders: Vec<Text>,
    pub old_files: Vec<Text>,
    pub new_files: Vec<Text>,
    pub assignments: Vec<Text>,
    pub goals: Vec<Text>,
    /// How many makes lie above this one.
    pub level: usize,
}

/// The arguments that a value of `MAKEFLAGS` stands for. Options that only share out jobs are dropped.
fn inherited(value: &[u8]) -> Vec<Text> {
    let (mut words, mut bytes) = (vec![Text::new()], value.iter().copied());
    while let Some(byte) = bytes.next() {
        let last = words.len() - 1;
        match byte {
            b' ' | b'\t' => words.push(Text::new()),
            b'\\' => words[last].extend(bytes.next()),
            _ => words[last].push(byte),
        }
    }
    if words[0].first().is_some_and(u8::is_ascii_alphabetic) && !words[0].contains(&b'=') {
        words[0].insert(0, b'-');
    }
    let is_about_jobs =
        |word: &[u8]| ["--jobserver", "-O", "--output-sync", "-l"].iter().any(|it| word.starts_with(it.as_bytes()));
    words.retain(|word| {
        (word.starts_with(b"-") && word != b"--" && !is_about_jobs(word))
            || (!word.starts_with(b"-") && word.contains(&b'='))
    });
    words
}

impl Settings {
    pub fn parse(context: &Context) -> Outcome<Self> {
        let level = context.variable("MAKELEVEL").and_then(|level| level.to_str().ok()?.parse::<u16>().ok());
        let mut settings = Self { level: level.map_or(0, usize::from), ..Self::default() };
        settings.add(context, &inherited(&context.variable("MAKEFLAGS").unwrap_or_default()))?;
        let mut args = context.args().to_vec();
        // The number of jobs may also be a word of its own.
        args.dedup_by(|next, previous| {
            matches!(&previous[..], b"-j" | b"--jobs") && next.iter().all(u8::is_ascii_digit)
        });
        settings.add(context, &args)?;
        settings.prints_folder |= !settings.is_silent && (settings.level > 0 || !settings.folders.is_empty());
        settings.prints_folder &= !settings.hides_folder;
        Ok(settings)
    }

    fn add(&mut self, context: &Context, args: &[Text]) -> Outcome<()> {
        let (flags, operands) = Flags::parse_from(context, args, Until::DoubleDash)?;
        if flags.version {
            writeln!(context.stdout(), "GNU Make {VERSION} (Heimdall's own make, which follows it)")?;
            return Err(Failure::Exit(0));
        }
        self.always |= flags.always;
        self.environment_wins |= flags.environment_wins;
        self.ignores_errors |= flags.ignores_errors;
        self.keeps_going |= flags.keeps_going;
        self.is_dry |= flags.is_dry;
        self.only_asks |= flags.only_asks;
        self.has_no_built_in_rules |= flags.has_no_built_in_rules;
        self.is_silent |= flags.is_silent;
        self.touches |= flags.touches;
        self.prints_folder |= flags.prints_folder;
        self.hides_folder |= flags.hides_folder;
        self.warns_of_undefined |= flags.warns_of_undefined;
        self.folders.extend(flags.folders);
        self.files.extend(flags.files);
        self.include_folders.extend(flags.include_folders);
        self.old_files.extend(flags.old_files);
        self.new_files.extend(flags.new_files);
        for operand in operands {
            if Assignment::parse(&operand).is_some() {
                self.assignments.push(operand)
            } else {
                self.goals.push(operand)
            }
        }
        Ok(())
    }

    /// The value of `MAKEFLAGS`, without the assignments.
    pub fn spelled(&self) -> Text {
        let switches = [
            (self.always, b'B'),
            (self.environment_wins, b'e'),
            (self.ignores_errors, b'i'),
            (self.keeps_going, b'k'),
            (self.is_dry, b'n'),
            (self.only_asks, b'q'),
            (self.has_no_built_in_rules, b'r'),
            (self.is_silent, b's'),
            (self.touches, b't'),
            (self.prints_folder && !self.hides_folder, b'w'),
        ];
        let mut text: Text = switches.into_iter().filter(|(is_on, _)| *is_on).map(|(_, letter)| letter).collect();
        self.include_folders.iter().for_each(|folder| text.extend([b" -I", &escaped(folder)[..]].concat()));
        text.extend_from_slice(if self.hides_folder { b" --no-print-directory" } else { b"" });
        text.extend_from_slice(if self.warns_of_undefined { b" --warn-undefined-variables" } else { b"" });
        text
    }
}

fn escaped(word: &[u8]) -> Text {
    word.replace("\\", "\\\\").replace(" ", "\\ ").replace("\t", "\\\t")
}

impl Make<'_> {
    /// Takes on the options that a makefile has added to `MAKEFLAGS`, and completes it for the recipes.
    pub fn adopt_flags_of_makefile(&mut self) -> Outcome<()> {
        let mut options = inherited(&self.expand(b"$(MAKEFLAGS)")?);
        options.retain(|word| word.starts_with(b"-"));
        self.settings.include_folders.clear();
        self.settings.add(self.context, &options)?;
        let mut value = self.settings.spelled();
        for (at, assignment) in self.settings.assignments.iter().enumerate() {
            value.extend([if at == 0 { &b" -- "[..] } else { b" " }, &escaped(assignment)].concat());
        }
        self.variables.set_exported("MAKEFLAGS", value);
        Ok(())
    }
}
