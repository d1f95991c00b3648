//! `:`, `true` and `false`.

use super::Builtin;

pub(super) const COLON: Builtin = Builtin { name: ":", ..TRUE };
pub(super) const TRUE: Builtin = Builtin { name: "true", synopsis: "", help: "Succeeds.", run: |_, _| Ok(0) };
pub(super) const FALSE: Builtin = Builtin { name: "false", synopsis: "", help: "Fails.", run: |_, _| Ok(1) };
