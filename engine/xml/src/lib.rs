//! A streaming XML 1.0 parser with the events, errors and positions of expat.
//!
//! A [`Parser`] takes a document in pieces, split anywhere, and tells a [`Handler`] of each [`Event`]. Its [`Control`]
//! holds the settings, which a handler may change meanwhile, and makes the parsers of external entities. The parser
//! itself reads nothing, bounds the expansion of entities, and does not recurse.
//!
//! ```
//! use heimdall_xml::{ErrorKind, Event, Handler, Kind, Parser, Position};
//!
//! struct Names(Vec<String>);
//!
//! impl Handler for Names {
//!     fn wants(&self, kind: Kind) -> bool {
//!         kind == Kind::Start
//!     }
//!
//!     fn event(&mut self, event: Event, _: Position) -> Result<(), ErrorKind> {
//!         if let Event::Start { name, .. } = event {
//!             self.0.push(name.local.to_owned());
//!         }
//!         Ok(())
//!     }
//! }
//!
//! let mut names = Names(Vec::new());
//! let error = Parser::new(None, None).feed(b"<a><b/></c>", true, &mut names).unwrap_err();
//! assert_eq!(names.0, ["a", "b"]);
//! assert_eq!(error.to_string(), "mismatched tag: line 1, column 9");
//! ```

mod budget;
mod content;
mod control;
mod declaration;
mod dtd;
mod encoding;
mod error;
mod event;
mod namespaces;
mod parser;
pub mod path;
mod position;
mod prolog;
mod run;
mod scan;
mod tags;
mod values;

pub use budget::Limit;
pub use control::{Control, ParameterEntities, Settings};
pub use encoding::ByteTable;
pub use error::{Error, ErrorKind};
pub use event::{Attribute, Attributes, Event, Handler, Kind, Name, Particle, ParticleKind, Quantifier, Source};
pub use namespaces::Namespaces;
pub use parser::Parser;
pub use position::Position;
