//! `link` and `unlink`

use heimdall_command::flags::Options;
use heimdall_command::quote::quoted;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::expect_operands;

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
