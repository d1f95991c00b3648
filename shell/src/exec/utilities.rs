//! The programs that every shell has.

use std::collections::HashMap;
use std::sync::LazyLock;

use heimdall_command::Utility;

fn all() -> impl Iterator<Item = &'static Utility> {
    let large = [
        heimdall_awk::UTILITIES,
        heimdall_git::UTILITIES,
        heimdall_jq::UTILITIES,
        heimdall_make::UTILITIES,
        heimdall_sqlite::UTILITIES,
        heimdall_yq::UTILITIES,
    ];
    heimdall_utils::all().chain(large.into_iter().flatten())
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    all().map(|utility| utility.name)
}

pub(super) fn find(name: &[u8]) -> Option<&'static Utility> {
    static BY_NAME: LazyLock<HashMap<&[u8], &Utility, foldhash::fast::FixedState>> =
        LazyLock::new(|| all().map(|utility| (utility.name.as_bytes(), utility)).collect());
    BY_NAME.get(name).copied()
}
