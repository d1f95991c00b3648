//! `eval`

use super::{Args, Builtin, Flags};
use crate::exec::{Exec, Interp};

pub(super) const EVAL: Builtin =
    Builtin { name: "eval", synopsis: "[arg ...]", help: "Joins its arguments and runs them as commands.", run };

fn run(shell: &mut Interp, args: Args) -> Exec {
    let text = Flags::parse(shell, args, "")?.operands.join(&b' ');
    shell.position.trace_depth += 1;
    let outcome = shell.run_text(&text, "eval");
    shell.position.trace_depth -= 1;
    outcome
}
