//! `times`

use super::{Builtin, Flags};

pub(super) const TIMES: Builtin = Builtin {
    name: "times",
    synopsis: "",
    help: "Shows the CPU time of the shell and of its children. Neither is measured here, so both are zero.",
    run: |shell, args| {
        Flags::parse(shell, args, "")?;
        shell.print("0m0.000s 0m0.000s\n".repeat(2)).map(|()| 0)
    },
};
