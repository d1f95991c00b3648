//! `printenv`

use heimdall_command::flags::Options;
use heimdall_command::{Context, Environment, Outcome, flags};

use crate::shared::lines::{terminator, write_line};

flags! {
    /// Prints the values of exported variables, or all of them with their names.
    struct Flags: "[OPTION]... [VARIABLE]..." {
        /// end each with NUL
        zero: bool = "-0 --null",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, names) = Flags::parse(context)?;
    if names.is_empty() {
        return print_environment(context, &context.environment(), flags.zero);
    }
    let mut status = 0;
    for name in &names {
        match context.variable(name) {
            Some(value) => write_line(&mut context.stdout(), &value, terminator(flags.zero))?,
            None => status = 1,
        }
    }
    Ok(status)
}

pub(super) fn print_environment(context: &Context, environment: &Environment, zero: bool) -> Outcome {
    for (name, value) in environment {
        write_line(&mut context.stdout(), &[name, &b"="[..], value].concat(), terminator(zero))?;
    }
    Ok(0)
}
