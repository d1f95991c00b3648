//! A confined filesystem for guest code.
//!
//! A [`Builder`] puts [`Mount`]s (memory, a host folder, or any [`vfs::VfsPath`]) into one tree. The
//! resulting [`Vfs`] resolves every path and symlink inside that tree, so none can lead out, and it
//! hands out [`File`]s that obey their mount's [`Quota`]. Paths are bytes, as on POSIX.
//!
//! ```
//! use heimdall_vfs::{Mount, Vfs};
//!
//! let fs = Vfs::builder().mount("/workspace", Mount::memory()).build()?.enter("/workspace")?;
//! fs.write("notes.txt", b"hello")?;
//! fs.symlink("/etc/passwd", "way-out")?;
//! assert_eq!(fs.read("/workspace/notes.txt")?, b"hello");
//! assert!(fs.read("way-out").is_err());
//! # Ok::<(), heimdall_vfs::Error>(())
//! ```

mod backend;
mod builder;
mod cwd;
mod edge;
mod edit;
mod error;
mod file;
mod folder;
mod locks;
mod metadata;
mod open;
mod open_files;
pub mod path;
mod protect;
mod quota;
mod resolve;
mod scope;
mod snapshot;
mod staging;
mod view;
mod volume;

pub use backend::host::start_rename_broker;
#[doc(hidden)]
pub use backend::packed::PackedFile;
pub use builder::{Builder, Intent, Mount};
pub use edit::Edit;
pub use error::{Error, ErrorKind, Result};
pub use file::File;
pub use folder::{Cursor, Folder};
pub use locks::LockKind;
pub use metadata::{DirEntry, FileKind, Metadata};
pub use open::OpenOptions;
pub use quota::{Limit, Quota};
pub use scope::{PartialFile, WriteScope};
pub use snapshot::Snapshot;
pub use view::Vfs;
