//! The published `turso_core`, with our changes.

#![allow(warnings, clippy::all, reason = "the code is not ours")]
#![recursion_limit = "256"]

include!(concat!(env!("OUT_DIR"), "/source/src/lib.rs"));

// `Source::rename_macros` says why.
pub use {
    exported___turso_alloc_try_vec as __turso_alloc_try_vec, exported___turso_alloc_vec as __turso_alloc_vec,
    exported___turso_alloc_vec_count as __turso_alloc_vec_count,
    exported_assert_or_bail_corrupt as assert_or_bail_corrupt, exported_bail_constraint_error as bail_constraint_error,
    exported_bail_corrupt_error as bail_corrupt_error, exported_bail_parse_error as bail_parse_error,
    exported_contains_ignore_ascii_case as contains_ignore_ascii_case, exported_emit_explain as emit_explain,
    exported_ends_with_ignore_ascii_case as ends_with_ignore_ascii_case,
    exported_eq_ignore_ascii_case as eq_ignore_ascii_case, exported_get_cursor as get_cursor,
    exported_io_yield_one as io_yield_one, exported_must_be_btree_cursor as must_be_btree_cursor,
    exported_return_and_restore_if_io as return_and_restore_if_io, exported_return_corrupt as return_corrupt,
    exported_return_if_io as return_if_io, exported_slice_in_bounds_or_corrupt as slice_in_bounds_or_corrupt,
    exported_starts_with_ignore_ascii_case as starts_with_ignore_ascii_case,
    exported_with_btree_allocation_site as with_btree_allocation_site,
    exported_with_mv_store_allocation_site as with_mv_store_allocation_site,
    exported_with_value_blob_allocation_site as with_value_blob_allocation_site,
    exported_without_allocation_faults as without_allocation_faults,
};

#[cfg_attr(clippy, deny(warnings, clippy::all))]
mod heimdall;
#[cfg_attr(clippy, deny(warnings, clippy::all))]
pub mod hooks;
