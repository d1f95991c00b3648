//! The process's own standard streams, as guest code's.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::FileTypeExt;
use std::time::{Duration, Instant};

use heimdall_engine::vfs::FileKind;
use heimdall_engine::{CancelToken, Device, Stream};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// How often a wait for input looks at the token.
const SLICE: Duration = Duration::from_millis(20);

/// Unbuffered, so that a script takes no more input than it asks for.
struct Host(File);

pub fn standard() -> io::Result<[Stream; 3]> {
    let open = |stream: &dyn AsFd| io::Result::Ok(Stream::new(Host(stream.as_fd().try_clone_to_owned()?.into())));
    Ok([open(&io::stdin())?, open(&io::stdout())?, open(&io::stderr())?])
}

impl Device for Host {
    fn read(&self, buffer: &mut [u8], cancel: &CancelToken) -> io::Result<usize> {
        while !self.wait_readable(Instant::now() + SLICE, cancel)? {}
        (&self.0).read(buffer)
    }

    fn write(&self, bytes: &[u8], _cancel: &CancelToken) -> io::Result<()> {
        (&self.0).write_all(bytes)
    }

    fn wait_readable(&self, deadline: Instant, cancel: &CancelToken) -> io::Result<bool> {
        loop {
            cancel.check()?;
            let left = deadline.saturating_duration_since(Instant::now());
            let timeout = Timespec::try_from(left.min(SLICE)).map_err(io::Error::other)?;
            let ready =
                rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(&self.0, PollFlags::IN)], Some(&timeout)))? > 0;
            if ready || left <= SLICE {
                return Ok(ready);
            }
        }
    }

    fn sync(&self) -> io::Result<()> {
        self.0.sync_all()
    }

    fn is_terminal(&self) -> bool {
        self.0.is_terminal()
    }

    fn kind(&self) -> FileKind {
        let is_device = self.0.metadata().is_ok_and(|file| file.file_type().is_char_device());
        if is_device { FileKind::Device } else { FileKind::Fifo }
    }
}
