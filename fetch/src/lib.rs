//! Fetching, for the scanner and the package installer. It is a part of Heimdall, with no stable API of its own.
//!
//! A [`Client`] makes every request: it follows redirects under a guard, sends a credential only where it belongs,
//! retries, and bounds size and time. Each other module speaks to one kind of service through it.
//!
//! ```
//! use heimdall_fetch::{Client, ErrorKind};
//!
//! let client = Client::default().offline("this example sends nothing");
//! let refused = client.get("https://packages.test/simple/".parse()?).send().err();
//! assert_eq!(refused.map(|error| error.kind()), Some(ErrorKind::NotAllowed));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![doc(hidden)]
#![allow(missing_docs, reason = "a seam between Heimdall's own crates")]

mod cache;
mod error;
pub mod git;
mod http;
mod integrity;
pub mod npm;
pub mod osv;
pub mod python;
mod variables;

pub use cache::Cache;
pub use error::{Error, ErrorKind, Result};
pub use http::{Client, Request, Response, shown};
pub use integrity::Hash;
pub use url::Url;
pub use variables::VARIABLES;
