//! Turning a crash of a guest's thread into a message to the main thread.

#![allow(unsafe_code, reason = "signal handlers")]

use std::io::{self, PipeReader, Read};
use std::os::fd::IntoRawFd;
use std::sync::atomic::{AtomicI32, AtomicUsize, Ordering::SeqCst};
use std::{mem, ptr};

use heimdall_engine::Allocator;

const SIGNALS: [libc::c_int; 5] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGABRT];
/// A frozen thread may hold a lock that recovery needs. The process then ends, and does not hang.
const SECONDS_TO_RECOVER: u32 = 30;

static PIPE: AtomicI32 = AtomicI32::new(-1);
static MAIN_THREAD: AtomicUsize = AtomicUsize::new(0);

/// Why a thread was frozen.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Fault {
    OutOfMemory,
    Crash,
}

pub struct Faults(PipeReader);

impl Faults {
    /// From now on, any thread but this one is frozen when it crashes or aborts.
    pub fn catch() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        PIPE.store(writer.into_raw_fd(), SeqCst);
        // SAFETY: all zeroes is a valid `sigaction`, and the handler makes only calls that are safe in one.
        unsafe {
            // One may be left from the process that this one replaced.
            libc::alarm(0);
            MAIN_THREAD.store(libc::pthread_self() as usize, SeqCst);
            let mut action: libc::sigaction = mem::zeroed();
            action.sa_sigaction = freeze as extern "C" fn(libc::c_int) as usize;
            // The standard library gives each thread a spare stack, which an overflow leaves whole.
            action.sa_flags = libc::SA_ONSTACK;
            if SIGNALS.iter().any(|&signal| libc::sigaction(signal, &action, ptr::null_mut()) != 0) {
                return Err(io::Error::last_os_error());
            }
        }
        Ok(Self(reader))
    }

    /// Calls `handle` on another thread at the first fault.
    pub fn on_first(mut self, handle: impl FnOnce(Fault) + Send + 'static) -> io::Result<()> {
        let wait = move || {
            Allocator::exempt_this_thread();
            let mut signal = [0];
            if self.0.read_exact(&mut signal).is_ok() {
                let is_refusal = libc::c_int::from(signal[0]) == libc::SIGABRT && Allocator::take_refusal();
                handle(if is_refusal { Fault::OutOfMemory } else { Fault::Crash });
            }
            // A later fault must still find the pipe open.
            mem::forget(self);
        };
        std::thread::Builder::new().name("faults".into()).spawn(wait).map(drop)
    }
}

extern "C" fn freeze(signal: libc::c_int) {
    // SAFETY: these calls are all async-signal-safe, and the byte outlives the write.
    unsafe {
        if libc::pthread_self() as usize == MAIN_THREAD.load(SeqCst) {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
            return;
        }
        libc::alarm(SECONDS_TO_RECOVER);
        libc::write(PIPE.load(SeqCst), [signal as u8].as_ptr().cast(), 1);
        loop {
            libc::pause();
        }
    }
}
