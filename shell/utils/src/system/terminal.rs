//! `tty`, `clear` and `tput`

use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::flags::Options;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::{expect_operands, number, parse};

const CLEAR: &str = "\x1b[H\x1b[2J\x1b[3J";

flags! {
    /// Says whether standard input is a terminal.
    struct TtyFlags: "[OPTION]" {
        /// only set the status
        silent: bool = "-s --silent --quiet",
    }
}

flags! {
    /// Clears the screen, if standard output is a terminal.
    struct ClearFlags: "" {}
}

flags! {
    /// Prints an xterm's cols, lines or colors, or its code for setaf N, setab N, cup ROW COLUMN, bold, dim, sitm, smul,
    /// rmul, smso, rmso, rev, blink, sgr0, el, ed, cuu1, sc, rc, civis, cnorm or clear. $TERM must be set.
    struct TputFlags: "[-T TYPE] CAPABILITY [NUMBER]..." {
        /// use this instead of $TERM
        terminal: Option<Vec<u8>> = "-T=TYPE",
    }
}

fn is_terminal(context: &Context, descriptor: u32) -> bool {
    context.descriptors().get(descriptor).is_ok_and(|stream| stream.is_terminal())
}

pub(super) fn tty(context: &Context) -> Outcome {
    let (flags, operands) = TtyFlags::parse(context)?;
    expect_operands(&operands, 0, 0)?;
    if !flags.silent {
        writeln!(context.stdout(), "{}", if is_terminal(context, 0) { "/dev/tty" } else { "not a tty" })?;
    }
    Ok(u8::from(!is_terminal(context, 0)))
}

pub(super) fn clear(context: &Context) -> Outcome {
    expect_operands(&ClearFlags::parse(context)?.1, 0, 0)?;
    Ok(write!(context.stdout(), "{}", if is_terminal(context, 1) { CLEAR } else { "" }).map(|()| 0)?)
}

pub(super) fn tput(context: &Context) -> Outcome {
    let (flags, operands) = TputFlags::parse(context)?;
    let terminal = flags.terminal.or_else(|| context.variable("TERM")).filter(|name| !name.is_empty());
    let is_dumb = terminal.ok_or_else(|| Failure::new("No value for $TERM and no -T specified"))? == b"dumb";
    expect_operands(&operands, 1, 3)?;
    let size = |name, default| format!("{}\n", context.variable(name).and_then(|text| parse(&text)).unwrap_or(default));
    let argument = |at: usize| number::<u8>(operands.get(at).map_or(b"", Vec::as_slice), "number").map(u32::from);
    let color = |base: u32| {
        argument(1).map(|color| match color {
            0..8 => format!("\x1b[{}m", base + color),
            8..16 => format!("\x1b[{}m", base + 52 + color),
            _ => format!("\x1b[{};5;{color}m", base + 8),
        })
    };
    let text = match &operands[0][..] {
        b"cols" => size("COLUMNS", 80_u32),
        b"lines" => size("LINES", 24),
        b"colors" => if is_dumb { "-1\n" } else { "256\n" }.into(),
        _ if is_dumb => return Ok(1),
        b"setaf" => color(30)?,
        b"setab" => color(40)?,
        b"cup" => format!("\x1b[{};{}H", argument(1)? + 1, argument(2)? + 1),
        name => plain_code(name)
            .ok_or_else(|| Failure::new(format!("unknown terminfo capability '{}'", name.as_bstr())))?
            .into(),
    };
    Ok(context.stdout().write_all(text.as_bytes()).map(|()| 0)?)
}

fn plain_code(name: &[u8]) -> Option<&'static str> {
    Some(match name {
        b"bold" => "\x1b[1m",
        b"dim" => "\x1b[2m",
        b"sitm" => "\x1b[3m",
        b"smul" => "\x1b[4m",
        b"rmul" => "\x1b[24m",
        b"blink" => "\x1b[5m",
        b"smso" | b"rev" => "\x1b[7m",
        b"rmso" => "\x1b[27m",
        b"sgr0" => "\x1b(B\x1b[m",
        b"el" => "\x1b[K",
        b"ed" => "\x1b[J",
        b"cuu1" => "\x1b[A",
        b"sc" => "\x1b7",
        b"rc" => "\x1b8",
        b"civis" => "\x1b[?25l",
        b"cnorm" => "\x1b[?12l\x1b[?25h",
        b"clear" => CLEAR,
        _ => return None,
    })
}
