//! Paths on their way in, and errors on their way out.

use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::time::{Duration, Instant};

use heimdall_vfs::{Error, ErrorKind, Vfs, path};
use rustpython_vm::builtins::{PyBaseException, PyBaseExceptionRef, PyInt};
use rustpython_vm::function::FsPath;
use rustpython_vm::{AsObject, PyObjectRef, PyResult, TryFromObject, VirtualMachine};

use crate::process::Process;
use crate::signals::Signals;

const FOR_EVER: Duration = Duration::from_secs(1 << 32);

/// A `str`, `bytes` or `os.PathLike` argument.
pub(super) struct PathArg {
    pub bytes: Vec<u8>,
    /// The `str` or `bytes`, for `OSError.filename`.
    name: PyObjectRef,
    is_bytes: bool,
}

impl TryFromObject for PathArg {
    fn try_from_object(vm: &VirtualMachine, object: PyObjectRef) -> PyResult<Self> {
        let path = FsPath::try_from(object, true, "path should be string, bytes or os.PathLike", vm)?;
        let bytes = path.as_os_str(vm)?.as_bytes().to_vec();
        Ok(match path {
            FsPath::Str(name) => Self { bytes, name: name.into(), is_bytes: false },
            FsPath::Bytes(name) => Self { bytes, name: name.into(), is_bytes: true },
        })
    }
}

impl PathArg {
    /// A name in the same type as this path.
    pub fn like(&self, name: Vec<u8>, vm: &VirtualMachine) -> PyObjectRef {
        if self.is_bytes { vm.ctx.new_bytes(name).into() } else { decode(&name, vm) }
    }

    /// The path to give the VFS, starting at the folder `dir_fd` if there is one.
    pub fn at(&self, dir_fd: Option<i32>, process: &Process) -> io::Result<Vec<u8>> {
        match dir_fd {
            Some(descriptor) if !self.bytes.is_empty() => Ok(path::join(&folder(descriptor, process)?, &self.bytes)),
            _ => Ok(self.bytes.clone()),
        }
    }

    /// Makes a call on this path, and names the path if it fails.
    pub fn call<T, E: Into<io::Error>>(
        &self,
        dir_fd: Option<i32>,
        vm: &VirtualMachine,
        call: impl FnOnce(&Vfs, &[u8]) -> Result<T, E>,
    ) -> PyResult<T> {
        let process = Process::of(vm)?;
        let outcome = self.at(dir_fd, &process).and_then(|path| call(&process.fs(), &path).map_err(Into::into));
        outcome.map_err(|error| os_error(error, &[self], vm))
    }
}

/// A path, or the number of an open descriptor.
pub(super) enum PathOrFd {
    Path(PathArg),
    Fd(i32),
}

impl TryFromObject for PathOrFd {
    fn try_from_object(vm: &VirtualMachine, object: PyObjectRef) -> PyResult<Self> {
        if object.class().is(vm.ctx.types.bool_type) {
            let message = "bool is used as a file descriptor".to_owned();
            rustpython_vm::stdlib::_warnings::warn(vm.ctx.exceptions.runtime_warning, message, 1, vm)?;
        }
        if object.downcastable::<PyInt>() {
            i32::try_from_object(vm, object).map(Self::Fd)
        } else {
            PathArg::try_from_object(vm, object).map(Self::Path)
        }
    }
}

/// When a wait of so many seconds ends. None is for ever.
pub(super) fn deadline(seconds: Option<impl Into<f64>>) -> Instant {
    let timeout = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds.into().max(0.0)).ok());
    Instant::now() + timeout.unwrap_or(FOR_EVER).min(FOR_EVER)
}

pub(super) fn signal_number(number: i32, vm: &VirtualMachine) -> PyResult<u8> {
    u8::try_from(number).ok().filter(|number| *number <= Signals::LAST).ok_or(ErrorKind::InvalidInput).or_raise(vm)
}

pub(super) fn folder(descriptor: i32, process: &Process) -> io::Result<Vec<u8>> {
    process.stream(descriptor)?;
    process.folder(descriptor).ok_or(ErrorKind::NotADirectory.into())
}

pub(crate) fn decode(name: &[u8], vm: &VirtualMachine) -> PyObjectRef {
    vm.fsdecode(OsStr::from_bytes(name)).into()
}

/// The fitting subclass of `OSError`, naming up to two paths.
pub(super) fn os_error(error: impl Into<io::Error>, paths: &[&PathArg], vm: &VirtualMachine) -> PyBaseExceptionRef {
    let error = Error::from(error.into());
    error_with_number(error.kind().errno(), &error.to_string(), paths, vm)
}

pub(super) fn error_with_number(
    errno: i32,
    message: &str,
    paths: &[&PathArg],
    vm: &VirtualMachine,
) -> PyBaseExceptionRef {
    let mut args = vec![vm.new_pyobj(errno), vm.new_pyobj(message)];
    match paths {
        [] => {}
        [path] => args.push(path.name.clone()),
        [first, second, ..] => args.extend([first.name.clone(), vm.ctx.none(), second.name.clone()]),
    }
    let class: PyObjectRef = vm.ctx.exceptions.os_error.to_owned().into();
    match class.call(args, vm).map(PyObjectRef::downcast::<PyBaseException>) {
        Ok(Ok(exception)) | Err(exception) => exception,
        Ok(Err(_)) => vm.new_os_error(message.to_owned()),
    }
}

pub(super) trait OrRaise<T> {
    fn or_raise(self, vm: &VirtualMachine) -> PyResult<T>;
}

impl<T, E: Into<io::Error>> OrRaise<T> for Result<T, E> {
    fn or_raise(self, vm: &VirtualMachine) -> PyResult<T> {
        self.map_err(|error| os_error(error, &[], vm))
    }
}
