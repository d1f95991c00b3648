//! make, in GNU's dialect.
//!
//! `read` turns makefiles into `variables` and `rules`, with `expand` and `functions` for what follows a `$`. `update`
//! then brings the goals up to date: `implicit` finds a pattern rule for a file that has no recipe, and `recipe` runs one.
//!
//! ```
//! assert_eq!(heimdall_make::UTILITIES[0].name, "make");
//! ```

#![allow(missing_docs, reason = "it is public only for Heimdall's other crates")]

mod conditional;
mod expand;
mod files;
mod flags;
mod functions;
mod implicit;
mod read;
mod recipe;
mod rules;
mod syntax;
mod update;
mod variables;

use std::fmt::Display;
use std::io::Write;
use std::rc::Rc;

use bstr::ByteSlice;
use heimdall_command::{Context, Failure, Outcome, Utility};
use heimdall_vfs::Vfs;

use self::flags::Settings;
use self::rules::Rules;
use self::update::Progress;
use self::variables::{Origin, Variables};

pub const UTILITIES: &[Utility] = &[Utility::new("make", make).failing_with(TROUBLE)];

const TROUBLE: u8 = 2;
/// The release of GNU make whose behaviour this follows.
const VERSION: &str = "4.3";
const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
const BUILT_IN_VARIABLES: &str = include_str!("variables.mk");
const BUILT_IN_RULES: &str = include_str!("rules.mk");
/// How often the makefiles may be remade and read again.
const MAX_RESTARTS: usize = 20;

type Text = Vec<u8>;

/// A line of a makefile. The built-in text has no file.
#[derive(Clone, Default)]
struct Place {
    file: Option<Rc<[u8]>>,
    line: usize,
}

struct Make<'a> {
    context: &'a Context<'a>,
    /// The files, from the folder that `-C` names.
    fs: Vfs,
    settings: Settings,
    /// What its messages start with.
    name: String,
    variables: Variables,
    rules: Rules,
    progress: Progress,
    /// The line that is being read or run.
    place: Place,
    /// Each makefile that was asked for, with the line that needs it, unless it may be missing.
    makefiles: Vec<(Text, Option<Place>)>,
}

impl Make<'_> {
    fn print(&self, line: &[u8]) -> Outcome<()> {
        Ok(self.context.stdout().write_all(&[line, b"\n"].concat())?)
    }

    fn warn(&self, message: impl Display) {
        self.context.write_stderr(format!("{}: {message}\n", self.name).as_bytes());
    }

    fn warn_at(&self, place: &Place, message: impl Display) {
        match &place.file {
            Some(file) => {
                self.context.write_stderr(format!("{}:{}: {message}\n", file.as_bstr(), place.line).as_bytes())
            }
            None => self.warn(message),
        }
    }

    /// Reports a fault of the present line, and gives what ends the command.
    fn stop(&self, message: impl Display) -> Failure {
        self.warn_at(&self.place, format_args!("*** {message}.  Stop."));
        Failure::Exit(TROUBLE)
    }

    /// Text can call itself, through a variable, an `include` or a prerequisite.
    fn check_depth(&self) -> Outcome<()> {
        self.context.cancel().check()?;
        if heimdall_command::stack::is_exhausted() { Err(self.stop("recursion is too deep")) } else { Ok(()) }
    }

    fn read_everything(&mut self) -> Outcome<()> {
        self.read_text(BUILT_IN_VARIABLES.as_bytes(), Place::default(), Origin::Default)?;
        self.define_initial_variables()?;
        let usual = MAKEFILES.iter().map(|name| Text::from(*name)).find(|name| self.fs.metadata(name).is_ok());
        let files = Some(self.settings.files.clone()).filter(|files| !files.is_empty());
        for file in files.unwrap_or(usual.into_iter().collect()) {
            self.include(&file, true)?;
        }
        self.adopt_flags_of_makefile()?;
        if !self.settings.has_no_built_in_rules {
            self.read_text(BUILT_IN_RULES.as_bytes(), Place::default(), Origin::Default)?;
        }
        self.rules.finish();
        Ok(())
    }

    /// `None` if a makefile was remade, so that all must be read again.
    fn run(&mut self) -> Outcome<Option<u8>> {
        self.read_everything()?;
        if self.remake_makefiles()? {
            return Ok(None);
        }
        let mut goals = self.settings.goals.clone();
        if goals.is_empty() {
            goals.extend(self.expand(b"$(.DEFAULT_GOAL)")?.fields().take(1).map(Text::from));
        }
        if goals.is_empty() {
            return Err(self.stop(if self.makefiles.is_empty() {
                "No targets specified and no makefile found"
            } else {
                "No targets"
            }));
        }
        self.update_goals(&goals).map(Some)
    }
}

fn make(context: &Context) -> Outcome {
    let (settings, mut fs) = (Settings::parse(context)?, context.fs().clone());
    let name = if settings.level == 0 { "make".into() } else { format!("make[{}]", settings.level) };
    for folder in &settings.folders {
        fs = fs.enter(folder).map_err(|error| Failure::new(format!("*** {}: {error}.  Stop.", folder.as_bstr())))?;
    }
    let announce = |verb: &str| match settings.prints_folder {
        true => writeln!(context.stdout(), "{name}: {verb} directory '{}'", fs.cwd().as_bstr()),
        false => Ok(()),
    };
    announce("Entering")?;
    let attempt = |_| {
        let (variables, rules, progress, place, makefiles) = Default::default();
        let (fs, settings, name) = (fs.clone(), settings.clone(), name.clone());
        let mut make = Make { context, fs, settings, name, variables, rules, progress, place, makefiles };
        let outcome = make.run();
        make.clean_up().and(outcome).transpose()
    };
    let outcome = (0..MAX_RESTARTS)
        .find_map(attempt)
        .unwrap_or(Err(Failure::new("*** the makefiles are remade without end.  Stop.")));
    announce("Leaving")?;
    outcome
}

/// Gives any bytes to the parsers of a line, for the fuzzer.
#[doc(hidden)]
pub fn parse_everything(bytes: &[u8]) {
    for (_, line) in syntax::logical_lines(bytes) {
        let line = syntax::without_comment(&syntax::join_continued(line));
        _ = (
            syntax::Assignment::parse(&line),
            syntax::find_outside_references(&line, b":;"),
            syntax::split_arguments(&line, b'(', 3),
        );
    }
}
