//! `help`

use bstr::ByteSlice;

use super::{Args, BUILTINS, Builtin, Flags, each_operand, find};
use crate::exec::{Exec, Interp};

pub(super) const HELP: Builtin = Builtin {
    name: "help",
    synopsis: "[-dms] [pattern ...]",
    help: "Describes builtins.\n  -d  in one line\n  -m  in full, as by default\n  -s  only how they are called",
    run,
};

fn run(shell: &mut Interp, args: Args) -> Exec {
    let flags = Flags::parse(shell, args, "dms")?;
    if flags.operands.is_empty() {
        shell.print("These commands are built in, and `help NAME` describes one. `ls /bin` lists the programs.\n\n")?;
        BUILTINS.iter().try_for_each(|builtin| shell.print_line(format!(" {}", builtin.usage())))?;
    }
    each_operand(shell, flags.operands, |shell, topic| {
        let pattern = shell.pattern(&[topic, b"*"].concat(), false, false);
        let matching = || BUILTINS.iter().filter(|it| pattern.matches(it.name.as_bytes(), &shell.cancel)).collect();
        let found: Vec<_> = find(topic).map_or_else(matching, |exact| vec![exact]);
        if found.is_empty() {
            return Err(shell.fail(format_args!("no help topics match `{0}'.  Try `{0} --help'.", topic.as_bstr())));
        }
        found.into_iter().try_for_each(|builtin| match flags.last_of(b"ds") {
            Some(b'd') => {
                shell.print_line(format!("{} - {}", builtin.name, builtin.help.lines().next().unwrap_or_default()))
            }
            Some(_) => shell.print_line(format!("{}: {}", builtin.name, builtin.usage())),
            None => shell.print(builtin.manual()),
        })
    })
}
