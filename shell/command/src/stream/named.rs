//! Named pipes. The file is only a meeting place: the bytes pass through memory, so no other process can join in.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, LazyLock, Weak};
use std::time::Instant;

use heimdall_base::{CancelToken, Monitor};
use heimdall_vfs::{Metadata, OpenOptions};
use parking_lot::Mutex;

use super::pipe::{End, Pipe};
use crate::{Device, Stream};

type Pipes = HashMap<(u64, u64), Weak<Monitor<Pipe>>>;

/// The pipes that are open, by their file's identity.
static OPEN: LazyLock<Mutex<Pipes>> = LazyLock::new(Mutex::default);

/// An end of a pipe, which keeps that pipe in [`OPEN`].
struct Named {
    end: End,
    _pipe: Arc<Monitor<Pipe>>,
}

/// As `open(2)` on a FIFO, this waits until the other end is opened too.
pub(super) fn open(file: &Metadata, options: OpenOptions, cancel: &CancelToken) -> io::Result<Stream> {
    let pipe = {
        let (mut open, identity) = (OPEN.lock(), (file.device, file.inode));
        open.retain(|_, pipe| pipe.strong_count() > 0);
        let pipe =
            open.get(&identity).and_then(Weak::upgrade).unwrap_or_else(|| Arc::new(Monitor::new(Pipe::default())));
        open.insert(identity, Arc::downgrade(&pipe));
        pipe
    };
    let end = End::open(&pipe, options.reads(), options.writes());
    end.wait_for_partner(cancel)?;
    Ok(Stream::new(Named { end, _pipe: pipe }))
}

impl Device for Named {
    fn read(&self, buffer: &mut [u8], cancel: &CancelToken) -> io::Result<usize> {
        self.end.read(buffer, cancel)
    }

    fn write(&self, bytes: &[u8], cancel: &CancelToken) -> io::Result<()> {
        self.end.write(bytes, cancel)
    }

    fn wait_readable(&self, deadline: Instant, cancel: &CancelToken) -> io::Result<bool> {
        self.end.wait_readable(deadline, cancel)
    }
}
