//! RustPython on the virtual filesystem.
//!
//! [`Cells`] is a session's lasting Python, and [`Python3`] is the shell's command. Both start their interpreters from a
//! [`Host`], whose [`Catalogue`] lists the built-in libraries. Each of those is an [`Extension`], whose native code
//! reaches its interpreter's limits and interrupts through the [`Process`].
//!
//! ```text
//! pub static EXTENSION: Extension = Extension {
//!     name: "tables",
//!     version: "1.0.0",
//!     native_modules: &[native::module_def],
//!     python: PythonHalf::new(py_freeze!(dir = "../python"), heimdall_python::folder!()),
//!     hides_frames: true,
//! };
//! ```

mod between_cells;
mod catalogue;
mod cells;
mod children;
mod command;
mod decimal;
mod expat;
mod frozen;
mod interpreter;
mod interrupt;
mod last_expression;
mod os;
mod process;
mod profiler;
mod signals;
mod sqlite;
pub mod standard_library;
mod threads;
mod workers;
mod writers;
mod zstd;

pub use catalogue::{Catalogue, Extension, Unavailable, is_standard_module};
pub use cells::Cells;
pub use command::Python3;
pub use frozen::PythonHalf;
pub use heimdall_freeze::folder;
pub use interpreter::Host;
pub use process::Process;
