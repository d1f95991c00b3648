//! A run's numbered descriptors.

use std::io;

use heimdall_base::CancelToken;
use heimdall_vfs::{ErrorKind, FileKind, Metadata, OpenOptions, Vfs};

use super::limits::{Limit, Resource, ResourceLimits, UNLIMITED};
use crate::{Stream, kind_of};

/// Streams by number. A clone is what a child inherits.
#[derive(Clone, Default)]
pub struct Descriptors {
    open: Vec<(u32, Stream)>,
    limits: ResourceLimits,
}

impl Descriptors {
    /// Descriptors 0, 1 and 2.
    pub fn standard(stdin: Stream, stdout: Stream, stderr: Stream) -> Self {
        Self { open: vec![(0, stdin), (1, stdout), (2, stderr)], limits: ResourceLimits::default() }
    }

    #[doc(hidden)]
    pub fn limits(&self) -> &ResourceLimits {
        &self.limits
    }

    /// A limit on the size of files also holds for those that are open already.
    #[doc(hidden)]
    pub fn set_limit(&mut self, resource: Resource, limit: Limit) {
        self.limits.set(resource, limit);
        self.apply_limits();
    }

    /// Takes on the limits that `ulimit` has set for `other`, in place of its own.
    pub fn inherit_limits(&mut self, other: &Self) {
        self.limits = other.limits.clone();
        self.apply_limits();
    }

    /// One past the highest descriptor that `ulimit -n` allows.
    pub fn max_open(&self) -> u32 {
        self.limits.soft(Resource::OpenFiles).and_then(|limit| limit.try_into().ok()).unwrap_or(u32::MAX)
    }

    fn apply_limits(&mut self) {
        let max_size = self.max_file_size();
        self.open.iter_mut().for_each(|(_, stream)| stream.max_size = max_size);
    }

    /// What `ulimit -f` allows, in bytes.
    #[doc(hidden)]
    pub fn max_file_size(&self) -> u64 {
        self.limits.soft(Resource::FileSize).unwrap_or(UNLIMITED)
    }

    /// Fails if `ulimit -f` allows no file of this size. Writes to a [`Stream`] are checked without this.
    pub fn check_file_size(&self, size: u64) -> heimdall_vfs::Result<()> {
        if size > self.max_file_size() { Err(ErrorKind::FileTooLarge.into()) } else { Ok(()) }
    }

    #[doc(hidden)]
    pub fn limited(&self, stream: Stream) -> Stream {
        Stream { max_size: self.max_file_size(), ..stream }
    }

    /// The stream of an open descriptor.
    pub fn get(&self, number: u32) -> io::Result<&Stream> {
        let entry = self.open.iter().find(|(open, _)| *open == number);
        Ok(&entry.ok_or(ErrorKind::BadDescriptor)?.1)
    }

    /// Points a descriptor at `stream`, or closes it, and gives what it pointed at.
    pub fn set(&mut self, number: u32, stream: Option<Stream>) -> Option<Stream> {
        let old = self.open.iter().position(|(open, _)| *open == number).map(|at| self.open.swap_remove(at).1);
        self.open.extend(stream.map(|stream| (number, self.limited(stream))));
        old
    }

    /// The open descriptors, in no order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Stream)> {
        self.open.iter().map(|(number, stream)| (*number, stream))
    }

    /// Opens a path. `/dev/stdin`, `/dev/fd/N` and their kin give one of these descriptors.
    pub fn open(&self, fs: &Vfs, path: &[u8], options: OpenOptions) -> io::Result<Stream> {
        let file = fs.open(path, options)?;
        match file.descriptor() {
            Some(number) => {
                let stream = self.get(number).cloned().map_err(|_| ErrorKind::NotFound)?;
                Ok(if file.is_writable() { stream } else { super::reread::from_the_start(stream) })
            }
            None => Ok(self.limited(file.into())),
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
            let number = fs.open(path, OpenOptions::READ)?.descriptor();
            return number.map_or(Ok(found), |number| self.get(number).map_err(|_| ErrorKind::NotFound)?.metadata());
        }
        Ok(found)
    }
}
