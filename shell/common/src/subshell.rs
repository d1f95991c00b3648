//! Runs a command line through the shell, for sed's `e` and awk's pipes.

use std::io;

use heimdall_command::{Child, Context, Input, Launch, Stream};

/// `sh -c command`, with the caller's descriptors.
pub fn launch(context: &Context, command: &[u8]) -> Launch {
    context.child(vec![b"sh".to_vec(), b"-c".to_vec(), command.to_vec()])
}

/// Starts `launch` with a pipe as its standard input (0) or output (1), and gives our end of it.
pub fn start(context: &Context, mut launch: Launch, descriptor: u32) -> io::Result<(Stream, Child)> {
    let (reader, writer) = Stream::pipe();
    let (theirs, ours) = if descriptor == 0 { (reader, writer) } else { (writer, reader) };
    launch.descriptors.set(descriptor, Some(theirs));
    Ok((ours, context.spawn(launch)?))
}

pub fn wait(context: &Context, child: &Child) -> io::Result<u8> {
    child.wait(context.cancel(), None)?.unwrap_or(Ok(0))
}

/// All that a command prints.
pub fn capture(context: &Context, command: &[u8]) -> io::Result<Vec<u8>> {
    let (stream, child) = start(context, launch(context, command), 1)?;
    let output = Input::new(context, stream).rest();
    wait(context, &child).and(output)
}
