//! Heimdall.

fn main() {}
