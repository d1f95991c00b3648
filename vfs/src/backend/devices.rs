//! `/dev`, made up here: the host's is never mounted.

use super::{Access, Backend, Handle, Times};
use crate::metadata::Identity;
use crate::{DirEntry, Error, ErrorKind, FileKind, Metadata, Result};

#[derive(Clone, Copy)]
enum Device {
    Null,
    Zero,
    Full,
    Random,
    Descriptor(u32),
}

const DEVICES: [(&str, Device); 8] = [
    ("full", Device::Full),
    ("null", Device::Null),
    ("random", Device::Random),
    ("stderr", Device::Descriptor(2)),
    ("stdin", Device::Descriptor(0)),
    ("stdout", Device::Descriptor(1)),
    ("urandom", Device::Random),
    ("zero", Device::Zero),
];

pub(crate) struct Devices;

fn find(path: &[u8]) -> Result<Device> {
    let path = str::from_utf8(path).unwrap_or_default();
    let device = match path.strip_prefix("fd/") {
        Some(number) => number.parse().ok().map(Device::Descriptor),
        None => DEVICES.iter().find(|(name, _)| *name == path).map(|&(_, device)| device),
    };
    device.ok_or(ErrorKind::NotFound.into())
}

impl Backend for Devices {
    fn stat(&self, path: &[u8]) -> Result<Metadata> {
        match path {
            b"" => Ok(Metadata { inode: 1, ..Metadata::new(FileKind::Directory, 0o755) }),
            b"fd" => Ok(Metadata { inode: 2, ..Metadata::new(FileKind::Directory, 0o755) }),
            _ => find(path)?.metadata(),
        }
    }

    fn list(&self, path: &[u8]) -> Result<Vec<DirEntry>> {
        let entry = |name: &str, kind| DirEntry { name: name.into(), kind };
        match path {
            b"" => {
                let devices = DEVICES.iter().map(|(name, _)| entry(name, FileKind::Device));
                Ok(devices.chain([entry("fd", FileKind::Directory)]).collect())
            }
            b"fd" => Ok(["0", "1", "2"].map(|name| entry(name, FileKind::Fifo)).into()),
            _ => find(path).and(Err(ErrorKind::NotADirectory.into())),
        }
    }

    fn open(&self, path: &[u8], access: Access) -> Result<Box<dyn Handle>> {
        if access.create.is_some() {
            return Err(ErrorKind::PermissionDenied.into());
        }
        Ok(Box::new(find(path)?))
    }

    fn set_times(&self, _path: &[u8], _times: Times) -> Result<()> {
        Ok(())
    }
}

impl Handle for Device {
    fn identity(&self) -> Identity {
        // Only regular files are told apart.
        (0, 0)
    }

    fn metadata(&self) -> Result<Metadata> {
        let (kind, inode) = match *self {
            Self::Null => (FileKind::Device, 3),
            Self::Zero => (FileKind::Device, 4),
            Self::Full => (FileKind::Device, 5),
            Self::Random => (FileKind::Device, 6),
            Self::Descriptor(number) => (FileKind::Fifo, 7 + u64::from(number)),
        };
        Ok(Metadata { inode, ..Metadata::new(kind, 0o666) })
    }

    fn read_at(&self, buffer: &mut [u8], _offset: u64) -> Result<usize> {
        match self {
            Self::Null => return Ok(0),
            Self::Zero | Self::Full => buffer.fill(0),
            Self::Random => getrandom::fill(buffer).map_err(|error| Error::new(ErrorKind::Io, error.to_string()))?,
            Self::Descriptor(_) => return Err(ErrorKind::BadDescriptor.into()),
        }
        Ok(buffer.len())
    }

    fn write_at(&self, _bytes: &[u8], _offset: u64) -> Result<()> {
        match self {
            Self::Null | Self::Zero | Self::Random => Ok(()),
            Self::Full => Err(ErrorKind::NoSpace.into()),
            Self::Descriptor(_) => Err(ErrorKind::BadDescriptor.into()),
        }
    }

    fn set_len(&self, _len: u64) -> Result<()> {
        Err(ErrorKind::InvalidInput.into())
    }

    fn descriptor(&self) -> Option<u32> {
        match *self {
            Self::Descriptor(number) => Some(number),
            _ => None,
        }
    }
}
