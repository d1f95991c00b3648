//! `heimdall install` and `uninstall`: our entry in the configs of MCP clients.

mod clients;
mod codex;
mod entry;
mod file;
mod json;

use std::io::{self, Write};

use clap::{Args, ValueEnum};

use self::clients::{Client, Places};
use self::entry::{Entry, Kind};
use self::file::Edit;
use crate::Failure;

#[derive(Args)]
pub struct Uninstall {
    /// Whose configs to change [default: claude, and each other client that is found]
    #[arg(long, value_delimiter = ',', value_name = "NAMES", ignore_case = true)]
    client: Vec<Client>,

    /// With python: the entry `python`, which serves only the REPL, in place of the entry `heimdall`
    #[arg(long, value_delimiter = ',', value_name = "LANGUAGE")]
    interpreter: Vec<String>,

    /// Say what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Args)]
pub struct Install {
    #[command(flatten)]
    choice: Uninstall,

    /// An argument for the server; repeat it for each
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    arg: Vec<String>,
}

/// What to do to a client's config.
enum Change {
    Add(Entry),
    /// The entries of these names, if they are ours.
    Remove(Vec<&'static str>),
}

impl Install {
    pub fn run(&self) -> Result<u8, Failure> {
        let kind = self.choice.kind()?.unwrap_or(Kind::Everything);
        let program = std::env::current_exe().map_err(|error| format!("cannot find this program's path: {error}"))?;
        let program = program.to_str().ok_or("this program's path is not UTF-8, so no config can hold it")?;
        self.choice.apply(|client| Entry::new(kind, client, program, &self.arg).map(Change::Add))
    }
}

impl Uninstall {
    pub fn run(&self) -> Result<u8, Failure> {
        let kinds = self.kind()?.map_or(vec![Kind::Everything, Kind::Repl], |kind| vec![kind]);
        self.apply(|_| Ok(Change::Remove(kinds.iter().map(|kind| kind.name()).collect())))
    }

    fn kind(&self) -> Result<Option<Kind>, Failure> {
        self.interpreter.iter().try_for_each(|name| crate::config::check_interpreter(name))?;
        Ok(self.interpreter.first().map(|_| Kind::Repl))
    }

    /// One client's failure does not stop the others.
    fn apply(&self, change: impl Fn(Client) -> Result<Change, Failure>) -> Result<u8, Failure> {
        let places = Places::find()?;
        let is_chosen = |client: &&Client| match self.client.as_slice() {
            [] => **client == Client::Claude || places.has(**client),
            chosen => chosen.contains(client),
        };
        let mut status = 0;
        for &client in Client::value_variants().iter().filter(is_chosen) {
            let change = change(client)?;
            if let Err(failure) = places.plan(client, &change).and_then(|edits| self.save(&edits, &change)) {
                eprintln!("heimdall: {failure}");
                status = 2;
            }
        }
        Ok(status)
    }

    fn save(&self, edits: &[Edit], change: &Change) -> Result<(), Failure> {
        for edit in edits {
            let verb = match (edit.is_needed(), self.dry_run) {
                (false, _) => "Nothing to change in",
                (true, true) => "Would change",
                (true, false) => edit.save().map(|()| "Changed")?,
            };
            writeln!(io::stdout(), "{verb} {}", edit.path.display())?;
        }
        if let Change::Add(entry) = change {
            writeln!(io::stdout(), "  {}: {} {}", entry.name, entry.program, entry.arguments.join(" "))?;
        }
        Ok(())
    }
}
