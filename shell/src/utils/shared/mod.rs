//! What several utilities need.

pub(crate) mod arguments;
pub(crate) mod characters;
pub(crate) mod child;
pub(crate) mod glob;
pub(crate) mod ignore;
pub(crate) mod lines;
pub(crate) mod mode;
pub(crate) mod quote;
pub(crate) mod random;
pub(crate) mod ranges;
pub(crate) mod size;
pub(crate) mod strftime;
pub(crate) mod time;
pub(crate) mod user;
pub(crate) mod version;
pub(crate) mod walk;
