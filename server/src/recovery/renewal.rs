//! Replacing this process with a new run of the same program, on the same standard streams.

#![allow(unsafe_code, reason = "descriptors that outlive the process")]

use std::ffi::{CString, OsString};
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek};
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::{env, iter, ptr};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Failure;

/// The number of the descriptor that holds what the last process handed over.
const HANDOVER: &str = "HEIMDALL_HANDOVER";

pub struct Renewal {
    /// Opened at the start, because guest code may be able to replace the file at that path.
    program: io::Result<File>,
    stdin: OwnedFd,
    stdout: OwnedFd,
}

impl Renewal {
    /// Takes standard input and output out of every library's reach: they lead nowhere, and to standard error.
    pub fn prepare() -> io::Result<Self> {
        let program = File::open("/proc/self/exe").or_else(|_| File::open(own_path()));
        let (stdin, stdout) = (io::stdin().as_fd().try_clone_to_owned()?, io::stdout().as_fd().try_clone_to_owned()?);
        duplicate(io::pipe()?.0, libc::STDIN_FILENO)?;
        duplicate(io::stderr(), libc::STDOUT_FILENO)?;
        Ok(Self { program, stdin, stdout })
    }

    /// The real standard input and output.
    pub fn streams(&self) -> io::Result<(OwnedFd, OwnedFd)> {
        Ok((self.stdin.try_clone()?, self.stdout.try_clone()?))
    }

    /// What the last process handed over, if this one replaced it.
    pub fn inheritance<T: DeserializeOwned>() -> Result<Option<T>, Failure> {
        let Ok(number) = env::var(HANDOVER) else { return Ok(None) };
        // SAFETY: `renew` left this descriptor open for us, and nothing else knows of it.
        let mut file = unsafe { File::from_raw_fd(number.parse::<u16>()?.into()) };
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Ok(Some(postcard::from_bytes(&bytes)?))
    }

    /// It returns only if it fails.
    pub fn renew(self, handover: &impl Serialize) -> Result<std::convert::Infallible, Failure> {
        let mut file = inheritable_file()?;
        postcard::to_io(handover, BufWriter::new(&file))?.into_inner().map_err(io::IntoInnerError::into_error)?;
        file.rewind()?;

        let assignment = |(mut name, value): (OsString, OsString)| {
            name.extend(["=".into(), value]);
            name
        };
        let ours = (HANDOVER.into(), file.as_raw_fd().to_string().into());
        let variables = c_strings(env::vars_os().filter(|(name, _)| name != HANDOVER).chain([ours]).map(assignment))?;
        let (arguments, program) = (c_strings(env::args_os())?, self.program?);
        let pointers = |strings: &[CString]| {
            strings.iter().map(|it| it.as_ptr()).chain(iter::once(ptr::null())).collect::<Vec<_>>()
        };
        duplicate(&self.stdin, libc::STDIN_FILENO)?;
        duplicate(&self.stdout, libc::STDOUT_FILENO)?;
        Err(execute(program, &pointers(&arguments), &pointers(&variables)).into())
    }
}

#[cfg(target_os = "linux")]
fn inheritable_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("handover", rustix::fs::MemfdFlags::empty())?.into())
}

#[cfg(not(target_os = "linux"))]
fn inheritable_file() -> io::Result<File> {
    let file = tempfile::tempfile()?;
    rustix::io::fcntl_setfd(&file, rustix::io::FdFlags::empty())?;
    Ok(file)
}

/// Both arrays end in a null pointer.
#[cfg(target_os = "linux")]
fn execute(program: File, arguments: &[*const libc::c_char], variables: &[*const libc::c_char]) -> io::Error {
    // SAFETY: the arrays' strings outlive the call.
    unsafe { libc::fexecve(program.as_raw_fd(), arguments.as_ptr(), variables.as_ptr()) };
    io::Error::last_os_error()
}

/// There is no `fexecve`, so it runs the path, if that is still the file that was opened at the start.
#[cfg(not(target_os = "linux"))]
fn execute(program: File, arguments: &[*const libc::c_char], variables: &[*const libc::c_char]) -> io::Error {
    use std::os::unix::fs::MetadataExt;
    let identity = |file: io::Result<std::fs::Metadata>| file.ok().map(|it| (it.dev(), it.ino(), it.ctime()));
    let path = env::current_exe().ok().filter(|path| identity(path.metadata()) == identity(program.metadata()));
    let Some(path) = path.and_then(|path| CString::new(path.into_os_string().into_vec()).ok()) else {
        return io::Error::other("the program's file was replaced");
    };
    // SAFETY: the arrays end in a null pointer, and their strings outlive the call.
    unsafe { libc::execve(path.as_ptr(), arguments.as_ptr(), variables.as_ptr()) };
    io::Error::last_os_error()
}

/// For where there is no `/proc`.
pub fn own_path() -> std::path::PathBuf {
    env::current_exe().unwrap_or_else(|_| env::args_os().next().unwrap_or_default().into())
}

fn c_strings(strings: impl Iterator<Item = OsString>) -> Result<Vec<CString>, std::ffi::NulError> {
    strings.map(|string| CString::new(string.into_vec())).collect()
}

fn duplicate(source: impl AsFd, standard: libc::c_int) -> io::Result<()> {
    // SAFETY: the standard descriptors stay open, and no `OwnedFd` has them.
    match unsafe { libc::dup2(source.as_fd().as_raw_fd(), standard) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
