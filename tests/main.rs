//! End-to-end tests: the binary over real standard streams, and the library.

mod back_pressure;
mod batches;
mod charts;
mod cli;
mod client;
mod confinement;
mod containment;
mod defaults;
mod durability;
mod file_tools;
mod http;
mod index;
mod install;
mod library;
mod long_output;
mod numpy;
mod packages;
mod protocol;
mod python;
mod read_file;
mod repl;
mod sandbox_modes;
mod scanning;
mod shell_tool;
mod stops;
mod tools;
