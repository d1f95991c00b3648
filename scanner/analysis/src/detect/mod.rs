//! The detectors. Each states findings, and knows nothing of the policy or of the reports.

pub mod capabilities;
pub mod injection;
pub mod install_hooks;
pub mod lookalike;
pub mod provenance;
pub mod scripts;
pub mod secrets;
pub mod shell;
