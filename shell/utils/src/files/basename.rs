//! `basename`

use heimdall_command::flags::{Options, Until};
use heimdall_command::{Context, Outcome, flags};
use heimdall_shell_common::arguments::expect_operands;
use heimdall_vfs::path;

use crate::shared::lines::{terminator, write_line};

flags! {
    /// Prints NAME without its folders, and without SUFFIX if that is given.
    struct Flags: "NAME [SUFFIX] | OPTION... NAME..." {
        /// take every operand as a NAME
        multiple: bool = "-a --multiple",
        /// remove SUFFIX; implies -a
        suffix: Option<Vec<u8>> = "-s --suffix=SUFFIX",
        /// end each name with NUL
        zero: bool = "-z --zero",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (mut flags, mut names) = Flags::parse_from(context, context.args(), Until::FirstOperand)?;
    let multiple = flags.multiple || flags.suffix.is_some();
    expect_operands(&names, 1, if multiple { usize::MAX } else { 2 })?;
    if !multiple && names.len() == 2 {
        flags.suffix = names.pop();
    }
    for name in names.iter().map(|name| path::basename(name)) {
        let stem = flags.suffix.as_ref().and_then(|suffix| name.strip_suffix(&suffix[..]));
        write_line(
            &mut context.stdout(),
            stem.filter(|stem| !stem.is_empty()).unwrap_or(name),
            terminator(flags.zero),
        )?;
    }
    Ok(0)
}
