//! `let`

use super::{Args, Builtin, without_dashes};
use crate::exec::{Exec, Interp};

pub(super) const LET: Builtin = Builtin {
    name: "let",
    synopsis: "arg [arg ...]",
    help: "Evaluates arithmetic, and fails if the last value is 0.",
    run,
};

fn run(shell: &mut Interp, args: Args) -> Exec {
    let mut last = None;
    for text in without_dashes(args) {
        last = Some(shell.evaluate(text)?);
    }
    Ok((last.ok_or_else(|| shell.fail("expression expected"))? == 0).into())
}
