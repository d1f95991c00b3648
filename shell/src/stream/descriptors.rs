//! A run's numbered descriptors.

use std::io;

use heimdall_vfs::{ErrorKind, FileKind, Metadata, OpenOptions, Vfs};

use crate::command::kind_of;
use crate::{CancelToken, Stream};

/// Streams by number. A clone is what a child inherits.
#[derive(Clone, Default)]
pub struct Descriptors(Vec<(u32, Stream)>);

impl Descriptors {
    /// Descriptors 0, 1 and 2.
    pub fn standard(stdin: Stream, stdout: Stream, stderr: Stream) -> Self {
        Self(vec![(0, stdin), (1, stdout), (2, stderr)])
    }

    /// The stream of an open descriptor.
    pub fn get(&self, number: u32) -> io::Result<&Stream> {
        let entry = self.0.iter().find(|(open, _)| *open == number);
        Ok(&entry.ok_or(ErrorKind::BadDescriptor)?.1)
    }

    /// Points a descriptor at `stream`, or closes it, and gives what it pointed at.
    pub fn set(&mut self, number: u32, stream: Option<Stream>) -> Option<Stream> {
        let old = self.0.iter().position(|(open, _)| *open == number).map(|at| self.0.swap_remove(at).1);
        self.0.extend(stream.map(|stream| (number, stream)));
        old
    }

    /// The open descriptors, in no order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Stream)> {
        self.0.iter().map(|(number, stream)| (*number, stream))
    }

    /// Opens a path. `/dev/stdin`, `/dev/fd/N` and their kin give one of these descriptors.
    pub fn open(&self, fs: &Vfs, path: &[u8], options: OpenOptions) -> io::Result<Stream> {
        let file = fs.open(path, options)?;
        match file.descriptor() {
            Some(number) => self.get(number).cloned().map_err(|_| ErrorKind::NotFound.into()),
            None => Ok(file.into()),
        }
    }

    /// As [`open`](Self::open), but a named pipe can be opened too. That waits for its other end.
    pub fn open_waiting(
        &self,
        fs: &Vfs,
        path: &[u8],
        options: OpenOptions,
        cancel: &CancelToken,
    ) -> io::Result<Stream> {
        self.open(fs, path, options).or_else(|error| {
            match (kind_of(&error) == ErrorKind::NoDevice).then(|| fs.metadata(path)) {
                Some(Ok(found)) if found.kind == FileKind::Fifo => super::named::open(&found, options, cancel),
                _ => Err(error),
            }
        })
    }

    /// As `stat`, with `/dev/stdin` and its kin standing for these descriptors.
    pub fn metadata(&self, fs: &Vfs, path: &[u8]) -> io::Result<Metadata> {
        let found = fs.metadata(path)?;
        if found.kind == FileKind::Fifo && found.device == 0 {
            return self.open(fs, path, OpenOptions::READ)?.metadata();
        }
        Ok(found)
    }
}
