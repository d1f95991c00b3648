//! `envsubst`

use std::io::Write;

use heimdall_command::flags::Options;
use heimdall_command::{Context, Outcome, flags};
use heimdall_shell_common::arguments::{expect_operands, take_byte, take_while};

use crate::shared::lines::write_line;

flags! {
    /// Copies standard input with each $NAME and ${NAME} replaced by that exported variable.
    /// With SHELL-FORMAT, only the variables that it mentions are replaced.
    struct Flags: "[OPTION] [SHELL-FORMAT]" {
        /// only list the variables that SHELL-FORMAT mentions
        list: bool = "-v --variables",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, operands) = Flags::parse(context)?;
    expect_operands(&operands, flags.list.into(), 1)?;
    let allowed: Option<Vec<_>> = operands.first().map(|format| pieces(format).filter_map(|(_, name)| name).collect());
    let mut out = context.stdout();
    if flags.list {
        allowed.iter().flatten().try_for_each(|name| write_line(&mut out, name, b'\n'))?;
        return Ok(0);
    }
    let mut input = context.input(b"-")?;
    while let Some(lines) = input.lines_at_hand(b'\n')? {
        for (text, name) in pieces(lines) {
            match name.filter(|name| allowed.as_ref().is_none_or(|allowed| allowed.contains(name))) {
                Some(name) => out.write_all(&context.variable(name).unwrap_or_default())?,
                None => out.write_all(text)?,
            }
        }
    }
    Ok(0)
}

/// Each stretch of `text`, with the name of the variable if it mentions one.
fn pieces(mut text: &[u8]) -> impl Iterator<Item = (&[u8], Option<&[u8]>)> {
    std::iter::from_fn(move || {
        let mut rest = text.get(1..)?;
        let braced = take_byte(&mut rest, b'{');
        let name = take_while(&mut rest, |&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let is_variable = text[0] == b'$'
            && name.first().is_some_and(|first| !first.is_ascii_digit())
            && (!braced || take_byte(&mut rest, b'}'));
        let length = if is_variable {
            text.len() - rest.len()
        } else {
            memchr::memchr(b'$', &text[1..]).map_or(text.len(), |at| at + 1)
        };
        Some((text.split_off(..length)?, is_variable.then_some(name)))
    })
}
