//! Applies our changes to the published source, and supplies what its own build script would.

use std::path::Path;
use std::{env, fs, io};

use heimdall_rustpython_source::Source;

const MACROS: [&str; 23] = [
    "__turso_alloc_try_vec",
    "__turso_alloc_vec",
    "__turso_alloc_vec_count",
    "assert_or_bail_corrupt",
    "bail_constraint_error",
    "bail_corrupt_error",
    "bail_parse_error",
    "contains_ignore_ascii_case",
    "emit_explain",
    "ends_with_ignore_ascii_case",
    "eq_ignore_ascii_case",
    "get_cursor",
    "io_yield_one",
    "must_be_btree_cursor",
    "return_and_restore_if_io",
    "return_corrupt",
    "return_if_io",
    "slice_in_bounds_or_corrupt",
    "starts_with_ignore_ascii_case",
    "with_btree_allocation_site",
    "with_mv_store_allocation_site",
    "with_value_blob_allocation_site",
    "without_allocation_faults",
];

fn main() -> io::Result<()> {
    let mut source = Source::changed();
    // This file has a macro of its own with the name of an exported one.
    source.files.entry("src/vdbe/execute.rs".into()).and_modify(|text| *text = text.replace("return_if_io", "step_io"));
    source.rename_macros(&MACROS);
    source.write();
    println!("cargo::rustc-cfg=host_shared_wal");
    // The date is fixed, so that a build can be repeated byte for byte.
    let facts = format!(
        "pub const PKG_VERSION: &str = {:?};\n\
         pub const BUILT_TIME_SQLITE: &str = \"1970-01-01 00:00:00\";\n\
         pub const GIT_COMMIT_HASH: Option<&str> = None;\n",
        source.version
    );
    fs::write(Path::new(&env::var("OUT_DIR").map_err(io::Error::other)?).join("built.rs"), facts)
}
