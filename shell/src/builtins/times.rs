//! `times`

use super::{Builtin, Flags};
use crate::exec::{cpu_time, minutes_and_seconds};

pub(super) const TIMES: Builtin = Builtin {
    name: "times",
    synopsis: "",
    help: "Shows the CPU time of the shell and of its children. They are one process here, so the first figure has it all.",
    run: |shell, args| {
        Flags::parse(shell, args, "")?;
        shell.print(format!("{} 0m0.000s\n0m0.000s 0m0.000s\n", minutes_and_seconds(cpu_time(), 3))).map(|()| 0)
    },
};
