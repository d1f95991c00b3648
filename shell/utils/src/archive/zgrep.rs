//! `zgrep`

use std::io::{self, Write};

use bstr::ByteSlice;
use heimdall_archive::codec::Codec;
use heimdall_command::{Context, Failure, Input, Outcome, Output, Stream, kind_of};
use heimdall_shell_common::arguments::operands_or;
use heimdall_vfs::ErrorKind;

const HELP: &str = "Usage: zgrep [OPTION]... [-e] PATTERN [FILE]...\n\
    Runs grep on each FILE, which may be compressed with gzip, bzip2, xz or zstd. The options are those of grep.\n";
/// The options of `grep` that take a value.
const SHORT_WITH_VALUE: &[u8] = b"efmABCdD";
const LONG_WITH_VALUE: &str = "--regexp --file --max-count --after-context --before-context --context";

pub(super) const TROUBLE: u8 = 2;

pub(super) fn run(context: &Context) -> Outcome {
    let (mut options, mut files, mut has_pattern, mut args) =
        (Vec::new(), Vec::new(), false, context.args().iter().cloned());
    while let Some(arg) = args.next() {
        let takes_next = match &arg[..] {
            b"--help" => return Ok(context.stdout().write_all(HELP.as_bytes()).map(|()| 0)?),
            b"--" => break,
            [b'-', b'-', ..] => {
                has_pattern |= arg.starts_with(b"--regexp") || arg == b"--file" || arg.starts_with(b"--file=");
                LONG_WITH_VALUE.split(' ').any(|name| name.as_bytes() == arg)
            }
            [b'-', _, ..] => arg.find_byteset(SHORT_WITH_VALUE).is_some_and(|at| {
                has_pattern |= b"ef".contains(&arg[at]);
                at + 1 == arg.len()
            }),
            _ => {
                files.push(arg);
                continue;
            }
        };
        options.push(arg);
        options.extend(args.by_ref().take(takes_next.into()));
    }
    files.extend(args);
    if !has_pattern {
        let pattern = (!files.is_empty()).then(|| files.remove(0)).ok_or_else(|| Failure::usage("missing pattern"))?;
        options.extend([b"-e".into(), pattern]);
    }
    let (shows_names, mut status) = (files.len() > 1, 1);
    context.for_each_input(&operands_or(files, "-"), |name, input| {
        let mut argv = vec![b"grep".to_vec()];
        argv.extend(
            shows_names.then(|| b"-H".into()).into_iter().chain((name != b"-").then(|| [b"--label=", name].concat())),
        );
        let (mut child, (reader, writer)) = (context.child([argv, options.clone()].concat()), Stream::pipe());
        child.descriptors.set(0, Some(reader));
        let (grep, mut out) = (context.spawn(child)?, Output::new(Some(writer), context.cancel().clone()));
        let fed = feed(context, input, &mut out);
        drop(out);
        match grep.wait(context.cancel(), None)?.transpose()? {
            Some(0) => status = 0,
            Some(failed @ 2..) => return Err(Failure::Exit(failed)),
            _ => {}
        }
        match fed {
            Err(error) if kind_of(&error) != ErrorKind::BrokenPipe => context.report(name.as_bstr(), error),
            _ => Ok(()),
        }
    })?;
    Ok(if context.has_complained() { TROUBLE } else { status })
}

/// As `gzip -cdf`, which passes on whatever is not compressed.
fn feed(context: &Context, input: &mut Input, out: &mut Output) -> io::Result<u64> {
    let (codec, mut input) = Codec::sniff(input)?;
    if let Some(codec) = codec {
        io::copy(&mut codec.decoder(&mut input, context.cancel())?, out)?;
    }
    io::copy(&mut input, out)
}
