//! The text formats of Python's packaging, for the scanner, the fetcher and pip. It opens no file.
//!
//! [`Headers`] reads `METADATA` and `PKG-INFO`. [`Ini`] reads `setup.cfg`, `pip.conf` and `entry_points.txt`.
//! [`requirements`] reads a requirements file. Each takes text that has been decoded, and leaves it to its caller to
//! parse names, versions and markers.
//!
//! ```
//! use heimdall_formats::{Headers, Ini};
//!
//! assert_eq!(Headers::parse("Name: demo\nVersion: 1.0\n\nAbout it.").get("version"), Some("1.0"));
//! assert_eq!(Ini::parse("[metadata]\nname = demo\n").get("metadata", "name"), Some("demo"));
//! ```

mod headers;
mod ini;
pub mod requirements;

pub use headers::Headers;
pub use ini::Ini;
