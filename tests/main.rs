//! End-to-end tests: the binary over real standard streams, and the library.

mod cli;
mod client;
mod confinement;
mod containment;
mod durability;
mod file_tools;
mod library;
mod protocol;
mod python;
mod shell_tool;
