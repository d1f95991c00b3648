//! `tee`

use heimdall_command::flags::Options;
use heimdall_command::quote::bare;
use heimdall_command::{Context, Failure, Outcome, flags, kind_of, signal, signal_for};
use heimdall_shell_common::arguments::choose;
use heimdall_vfs::{ErrorKind, OpenOptions};

flags! {
    /// Copies standard input to standard output and to each FILE.
    struct Flags: "[OPTION]... [FILE]..." {
        /// add to the files, and do not replace them
        append: bool = "-a --append",
        /// outlive SIGINT
        ignore_interrupts: bool = "-i --ignore-interrupts",
        /// go on when a pipe is closed
        outlive_pipes: bool = "-p",
        /// as -p; after another error: warn, warn-nopipe, exit or exit-nopipe
        on_error: Option<Vec<u8>> = "--output-error[=MODE]",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, files) = Flags::parse(context)?;
    let modes = [("", false), ("warn", false), ("warn-nopipe", false), ("exit", true), ("exit-nopipe", true)];
    let exits_on_error = choose(flags.on_error.as_deref().unwrap_or_default(), "--output-error", &modes)?;
    if flags.ignore_interrupts {
        context.ignore_signal(signal::INT);
    }
    let mut sinks = vec![(&b"standard output"[..], context.descriptors().get(1)?.clone())];
    for file in &files {
        match context.open(file, if flags.append { OpenOptions::APPEND } else { OpenOptions::REPLACE }) {
            Ok(stream) => sinks.push((file, stream)),
            Err(error) => context.report(bare(file), error)?,
        }
    }
    let mut input = context.input(b"-")?;
    while !sinks.is_empty()
        && let Some(chunk) = input.chunk()?
    {
        for (name, stream) in std::mem::take(&mut sinks) {
            match stream.write(chunk, context.cancel()) {
                Ok(()) => sinks.push((name, stream)),
                Err(error)
                    if kind_of(&error) == ErrorKind::BrokenPipe
                        && (flags.outlive_pipes || flags.on_error.is_some()) => {}
                Err(error)
                    if signal_for(&error).is_some() && context.killed_by(&error).is_none() && !exits_on_error =>
                {
                    context.complain(format_args!("{}: {error}", bare(name)));
                }
                Err(error) if exits_on_error => return Err(Failure::about(bare(name), error)),
                Err(error) => context.report(bare(name), error)?,
            }
        }
    }
    for (name, stream) in sinks {
        stream.close().or_else(|error| context.report(bare(name), error))?;
    }
    Ok(0)
}
