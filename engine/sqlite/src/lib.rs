//! SQLite databases on Heimdall's virtual filesystem.
//!
//! A [`Connection`] prepares [`Statement`]s, which yield rows of [`Value`]s. Its [`Host`] lends it the files, and says when
//! to stop. The SQL runs in Turso, which never sees a real file: it commits to a log in memory, and the `storage` module
//! carries each commit into the file with SQLite's own locks and rollback journal.
//!
//! ```
//! use heimdall_sqlite::{Connection, Confined, Value};
//! use heimdall_vfs::{Mount, Vfs};
//!
//! let fs = Vfs::builder().mount("/data", Mount::memory()).build().unwrap();
//! let database = Connection::open(Confined::new(fs, Default::default()), b"/data/a.db", false)?;
//! database.execute("CREATE TABLE t (n); INSERT INTO t VALUES (20), (22)")?;
//! assert_eq!(database.query("SELECT sum(n) FROM t")?, [[Value::Integer(42)]]);
//! # Ok::<(), heimdall_sqlite::Error>(())
//! ```

#![allow(missing_docs, reason = "it is public only for Heimdall's other crates")]

mod actions;
mod batch;
mod command;
mod connection;
mod copy;
mod dialect;
mod engine;
mod error;
mod functions;
mod host;
mod location;
mod pragma;
mod statement;
mod storage;
pub mod text;
mod value;

pub use actions::Action;
pub use batch::Batch;
pub use command::UTILITIES;
pub use connection::Connection;
pub use error::{Code, Error, Result};
pub use functions::{Accumulator, Collation, Function};
pub use host::{Confined, Host};
pub use statement::{Column, Statement};
pub use value::{Value, ValueRef};

/// The release of SQLite whose dialect the engine follows.
pub const VERSION: &str = turso_core::dialect::sqlite::SQLITE_VERSION;
