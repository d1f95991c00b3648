//! What one run may use.

use std::time::Duration;

use heimdall_command::Limits as ShellLimits;

/// The limits of a session. The sizes of files are limited by each mount's [`Quota`](heimdall_vfs::Quota).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// How long a Python run may take, not counting the interpreter's start.
    pub python_time: Option<Duration>,
    /// How long a bash run may take.
    pub bash_time: Option<Duration>,
    /// The bytes that the whole process may hold. It has no effect without the [`Allocator`](crate::Allocator).
    pub memory: usize,
    /// The bytes that one run may print, when they are collected and not streamed.
    pub output: usize,
    /// The files that one Python interpreter may hold open.
    pub open_files: u32,
    /// The threads of one Python interpreter, and likewise its `subprocess` children.
    pub python_threads: usize,
    /// The limits of the bash language.
    pub shell: ShellLimits,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            python_time: Some(Duration::from_secs(30)),
            bash_time: Some(Duration::from_secs(30)),
            memory: 2 << 30,
            output: 64 << 20,
            open_files: 1024,
            python_threads: 256,
            shell: ShellLimits::default(),
        }
    }
}
