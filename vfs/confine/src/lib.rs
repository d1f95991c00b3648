//! Has the kernel confine the calling thread, and every thread and process that it starts later. It cannot be undone.
//!
//! [`restrict_files`] and [`restrict_calls`] are for the threads that run guest code. [`restrict_program`] is for a
//! server that the scanner starts. Each [`Grant`] names a file or a folder that stays within reach.
//!
//! ```
//! let confined = std::thread::spawn(|| match heimdall_confine::restrict_files(&[]) {
//!     Ok(()) => assert!(std::fs::read_dir(".").is_err()),
//!     Err(lack) => assert!(lack.to_string().contains("Landlock")),
//! });
//! confined.join().unwrap();
//! assert!(std::fs::read_dir(".").is_ok());
//! ```

#[cfg(target_os = "linux")]
mod files;
#[cfg(target_os = "linux")]
mod seccomp;
#[cfg(not(target_os = "linux"))]
mod unsupported;

#[cfg(not(target_os = "linux"))]
pub use unsupported::*;
#[cfg(target_os = "linux")]
pub use {files::*, seccomp::*};

/// A path, with whether what is beneath it may be changed. One that does not exist is skipped.
pub type Grant = (std::path::PathBuf, bool);

/// Why the kernel did not confine the thread.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;
