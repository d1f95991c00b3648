//! `link` and `unlink`

use crate::Context;
use crate::command::flags::Options;
use crate::command::{Failure, Outcome, flags};
use crate::utils::shared::arguments::expect_operands;
use crate::utils::shared::quote::quoted;

flags! {
    /// Gives FILE the second name NAME.
    struct LinkFlags: "FILE NAME" {}
}

flags! {
    /// Removes one file.
    struct UnlinkFlags: "FILE" {}
}

pub(super) fn link(context: &Context) -> Outcome {
    let (_, names) = LinkFlags::parse(context)?;
    expect_operands(&names, 2, 2)?;
    let failed =
        |error| Failure::about(format!("cannot create link {} to {}", quoted(&names[1]), quoted(&names[0])), error);
    context.fs().hard_link(&names[0], &names[1]).map(|()| 0).map_err(failed)
}

pub(super) fn unlink(context: &Context) -> Outcome {
    let (_, names) = UnlinkFlags::parse(context)?;
    expect_operands(&names, 1, 1)?;
    context.fs().remove_file(&names[0]).map(|()| 0).map_err(|error| super::copier::cannot("unlink", &names[0], error))
}
