//! `set`

use bstr::ByteSlice;

use super::{Args, Builtin, declare, shopt, usage_error};
use crate::exec::{Arguments, Exec, Interp, Opt};

pub(super) const SET: Builtin = Builtin {
    name: "set",
    synopsis: "[-abefhkmnptuvxBCEHPT] [-o option-name] [--] [-] [arg ...]",
    help: "Sets options and the positional parameters, or lists the variables. + in place of - turns an option off.
  -a  export every variable that is assigned
  -e  end the script when a command fails
  -f  do not expand file name patterns
  -n  read commands, but do not run them
  -u  an unset variable is an error
  -x  show each command before it runs
  -C  > does not overwrite a file
  -E  functions and subshells inherit the ERR trap
  -o  an option by name, such as pipefail; alone, list them",
    run,
};

fn run(shell: &mut Interp, mut args: Args) -> Exec {
    if args.is_empty() {
        return declare::as_set_does(shell);
    }
    let (mut options, mut replaces_arguments) = (shell.options, false);
    while let Some(&[sign @ (b'-' | b'+'), ref letters @ ..]) = args.first().map(Vec::as_slice) {
        args = &args[1..];
        if sign == b'-' && matches!(letters, b"" | b"-") {
            replaces_arguments = letters == b"-";
            if letters.is_empty() {
                [Opt::XTrace, Opt::Verbose].into_iter().for_each(|option| options.set(option, false));
            }
            break;
        }
        for &letter in letters {
            let option = match args.first().filter(|name| !matches!(name[..], [] | [b'-' | b'+', ..])) {
                _ if letter != b'o' => Opt::lettered(letter).ok_or_else(|| {
                    shell.complain(format_args!("{}: invalid option", [sign, letter].as_bstr()));
                    usage_error(shell)
                })?,
                Some(name) => {
                    args = &args[1..];
                    let named = Opt::named(Opt::SET, name);
                    named.ok_or_else(|| {
                        shell.options = options;
                        shell.misuse(format_args!("{}: invalid option name", name.as_bstr()))
                    })?
                }
                None => {
                    Opt::SET
                        .iter()
                        .try_for_each(|&(name, it)| shopt::show(shell, name, options.has(it), true, sign == b'+'))?;
                    continue;
                }
            };
            if let Some(problem) = option.refusal().filter(|_| sign == b'-') {
                return Err(shell.misuse(problem));
            }
            options.set(option, sign == b'-');
        }
    }
    shell.options = options;
    if replaces_arguments || !args.is_empty() {
        shell.arguments = Arguments::new(args.to_vec());
    }
    Ok(0)
}
