//! `sync`

use crate::Context;
use crate::command::flags::Options;
use crate::command::{Outcome, flags};
use crate::utils::shared::quote::quoted;

flags! {
    /// Checks that each FILE exists. Writes are not cached here, so there is nothing to flush.
    struct Flags: "[OPTION] [FILE]..." {
        /// these have no effect
        _scope: bool = "-d --data -f --file-system",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    for file in Flags::parse(context)?.1 {
        if let Err(error) = context.fs().metadata(&file) {
            context.report(format!("error opening {}", quoted(&file)), error)?;
        }
    }
    Ok(0)
}
