//! What several utilities need.

pub(crate) mod child;
pub(crate) mod glob;
pub(crate) mod ignore;
pub(crate) mod lines;
pub(crate) mod random;
pub(crate) mod ranges;
pub(crate) mod size;
pub(crate) mod walk;
