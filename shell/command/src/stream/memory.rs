//! Devices that never block.

use std::io::{self, Cursor, Read};

use heimdall_base::CancelToken;
use heimdall_vfs::FileKind;
use parking_lot::Mutex;

use crate::Device;

pub(super) struct Null;

impl Device for Null {
    fn read(&self, _buffer: &mut [u8], _cancel: &CancelToken) -> io::Result<usize> {
        Ok(0)
    }

    fn write(&self, _bytes: &[u8], _cancel: &CancelToken) -> io::Result<()> {
        Ok(())
    }

    fn kind(&self) -> FileKind {
        FileKind::Device
    }
}

pub(super) struct Fixed(Mutex<Cursor<Vec<u8>>>);

impl Fixed {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self(Mutex::new(Cursor::new(bytes)))
    }
}

impl Device for Fixed {
    fn read(&self, buffer: &mut [u8], _cancel: &CancelToken) -> io::Result<usize> {
        self.0.lock().read(buffer)
    }
}
