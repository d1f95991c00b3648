//! What every part of Heimdall may use. It opens no file, so it builds for any target.
//!
//! A [`CancelToken`] tells running code to stop, and a [`Monitor`] is shared state that can be waited on without
//! sleeping through that. [`text`] turns the bytes of a file into text.
//!
//! ```
//! use heimdall_base::{CancelToken, Cancelled};
//!
//! let run = CancelToken::new();
//! let child = run.child();
//! let sleeper = std::thread::spawn(move || child.sleep(std::time::Duration::MAX));
//! run.cancel();
//! assert!(Cancelled::is(&sleeper.join().unwrap().unwrap_err()));
//! ```

mod cancel;
mod monitor;
pub mod text;

pub use cancel::{CancelToken, Cancelled, Registration};
pub use monitor::Monitor;
