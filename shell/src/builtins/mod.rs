//! The commands that run inside the shell, because they change it or must be quick. One a file.

mod alias;
mod caller;
mod cd;
mod command;
mod compgen;
mod declare;
mod dirs;
mod echo;
mod enable;
mod eval;
mod exec;
mod flags;
mod getopts;
mod hash;
mod help;
mod jobs;
mod jump;
mod kill;
mod let_;
mod mapfile;
mod printf;
mod read;
mod reader;
mod set;
mod shift;
mod shopt;
mod source;
mod status;
mod terminal;
mod test;
mod times;
mod trap;
mod type_;
mod ulimit;
mod umask;
mod unset;
mod wait;

use std::sync::LazyLock;

use bstr::ByteSlice;
use flags::Flags;
use foldhash::HashMap;

use crate::exec::{Exec, Flow, Interp};

type Args<'a> = &'a [Vec<u8>];

pub(crate) struct Builtin {
    pub name: &'static str,
    /// What follows the name in a usage line.
    synopsis: &'static str,
    help: &'static str,
    run: fn(&mut Interp, Args) -> Exec,
}

/// Sorted by name.
static BUILTINS: &[Builtin] = &[
    source::DOT,
    status::COLON,
    test::BRACKET,
    alias::ALIAS,
    terminal::BG,
    terminal::BIND,
    jump::BREAK,
    command::BUILTIN,
    caller::CALLER,
    cd::CD,
    command::COMMAND,
    compgen::COMPGEN,
    terminal::COMPLETE,
    terminal::COMPOPT,
    jump::CONTINUE,
    declare::DECLARE,
    dirs::DIRS,
    jobs::DISOWN,
    echo::ECHO,
    enable::ENABLE,
    eval::EVAL,
    exec::EXEC,
    jump::EXIT,
    declare::EXPORT,
    status::FALSE,
    terminal::FC,
    terminal::FG,
    getopts::GETOPTS,
    hash::HASH,
    help::HELP,
    terminal::HISTORY,
    jobs::JOBS,
    kill::KILL,
    let_::LET,
    declare::LOCAL,
    jump::LOGOUT,
    mapfile::MAPFILE,
    dirs::POPD,
    printf::PRINTF,
    dirs::PUSHD,
    cd::PWD,
    read::READ,
    mapfile::READARRAY,
    declare::READONLY,
    jump::RETURN,
    set::SET,
    shift::SHIFT,
    shopt::SHOPT,
    source::SOURCE,
    terminal::SUSPEND,
    test::TEST,
    times::TIMES,
    trap::TRAP,
    status::TRUE,
    type_::TYPE,
    declare::TYPESET,
    ulimit::ULIMIT,
    umask::UMASK,
    alias::UNALIAS,
    unset::UNSET,
    wait::WAIT,
];

pub(crate) fn find(name: &[u8]) -> Option<&'static Builtin> {
    static BY_NAME: LazyLock<HashMap<&[u8], &Builtin>> =
        LazyLock::new(|| BUILTINS.iter().map(|builtin| (builtin.name.as_bytes(), builtin)).collect());
    BY_NAME.get(name).copied()
}

/// Whether POSIX calls it special, which matters under `set -o posix`.
pub(crate) fn is_special(name: &[u8]) -> bool {
    ". : break continue eval exec exit export readonly return set shift source times trap unset"
        .split(' ')
        .any(|special| special.as_bytes() == name)
}

impl Builtin {
    pub fn call(&self, shell: &mut Interp, args: Args) -> Exec {
        let takes_any_argument = || matches!(self.name, "echo" | "test" | "[" | ":" | "true" | "false");
        if args.first().is_some_and(|first| first == b"--help") && !takes_any_argument() {
            return shell.print(self.manual()).map(|()| 2);
        }
        (self.run)(shell, args)
    }

    fn usage(&self) -> String {
        format!("{} {}", self.name, self.synopsis).trim_end().into()
    }

    fn manual(&self) -> String {
        let text: String = self.help.lines().map(|line| format!("    {line}\n")).collect();
        format!("{}: {}\n{text}", self.name, self.usage())
    }
}

/// Shows how the running builtin is used, and fails it.
fn usage_error(shell: &Interp) -> Flow {
    if let Some(builtin) = find(shell.scratch.builtin.as_bytes()) {
        shell.write_stderr(format!("{}: usage: {}\n", builtin.name, builtin.usage()));
    }
    Flow::Fail(2)
}

/// A decimal number, which may have a sign and blanks around it.
fn number<T: TryFrom<i64>>(text: &[u8]) -> Option<T> {
    text.trim_ascii().to_str().ok()?.parse::<i64>().ok()?.try_into().ok()
}

fn without_dashes(args: Args) -> Args {
    if args.first().is_some_and(|first| first == b"--") { &args[1..] } else { args }
}

/// Calls `action` on every operand, even after one has failed.
fn each_operand(shell: &mut Interp, operands: Args, mut action: impl FnMut(&mut Interp, &[u8]) -> Exec<()>) -> Exec {
    let mut status = 0;
    for operand in operands {
        status = status.max(crate::exec::settled(action(shell, operand).map(|()| 0))?);
    }
    Ok(status)
}

/// Fails with `subject: problem`.
fn refuse(shell: &Interp, subject: &[u8], problem: &str) -> Flow {
    shell.fail(format_args!("{}: {problem}", subject.as_bstr()))
}
