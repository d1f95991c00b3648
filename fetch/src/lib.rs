//! One HTTP client for registries and package indexes.
