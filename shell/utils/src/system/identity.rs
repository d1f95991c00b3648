//! `id`, `whoami`, `logname` and `groups`

use std::io::Write;

use heimdall_command::flags::Options;
use heimdall_command::quote::curly;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::expect_operands;
use heimdall_shell_common::user::{USER, USER_ID, is_the_user};

use crate::shared::lines::{terminator, write_line};

flags! {
    /// Describes the one user.
    struct Flags: "[OPTION]... [USER]" {
        /// print only the number of the user, the group or all groups
        only: bool = "-u --user -g --group -G --groups",
        /// print a name instead of that number
        name: bool = "-n --name",
        /// has no effect: the real and the effective user are the same
        _real: bool = "-r --real",
        /// end with NUL
        zero: bool = "-z --zero",
    }
}

flags! {
    /// Prints the name of the one user, which is also that of the one group.
    struct NameFlags: "[USER]" {}
}

pub(super) fn id(context: &Context) -> Outcome {
    let (flags, users) = Flags::parse(context)?;
    check_users(&users)?;
    let text = match (flags.only, flags.name) {
        (true, true) => USER.into(),
        (true, false) => USER_ID.to_string(),
        (false, true) => return Err(Failure::new("cannot print only names or real IDs in default format")),
        (false, false) => format!("uid={USER_ID}({USER}) gid={USER_ID}({USER}) groups={USER_ID}({USER})"),
    };
    Ok(write_line(&mut context.stdout(), text.as_bytes(), terminator(flags.zero)).map(|()| 0)?)
}

pub(super) fn name(context: &Context) -> Outcome {
    let (_, users) = NameFlags::parse(context)?;
    expect_operands(&users, 0, (context.name() == "groups").into())?;
    check_users(&users)?;
    Ok(writeln!(context.stdout(), "{USER}").map(|()| 0)?)
}

fn check_users(users: &[Vec<u8>]) -> Outcome<()> {
    users
        .iter()
        .find(|name| !is_the_user(name))
        .map_or(Ok(()), |name| Err(Failure::new(format!("{}: no such user", curly(name)))))
}
