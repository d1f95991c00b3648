//! A target's files: what kind each is, and the text of those that matter.

mod kind;
mod store;
mod tree;

pub use self::kind::{Kind, Language, MARK, file_of, is_source, is_test_path, language};
pub use self::store::{Files, MAX_FILE, Store};
pub use self::tree::{File, NEVER_RUN, Tree};
