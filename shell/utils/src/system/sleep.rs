//! `sleep`

use std::time::Duration;

use heimdall_command::flags::Options;
use heimdall_command::quote::curly;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::{expect_operands, parse};

flags! {
    /// Waits for the sum of the times. A NUMBER may have a fraction, and SUFFIX is s (the default), m, h or d.
    struct Flags: "NUMBER[SUFFIX]..." {}
}

pub(super) fn run(context: &Context) -> Outcome {
    let (_, operands) = Flags::parse(context)?;
    expect_operands(&operands, 1, usize::MAX)?;
    let total =
        operands.iter().try_fold(Duration::ZERO, |total, text| interval(text).map(|it| total.saturating_add(it)))?;
    context.cancel().sleep(total)?;
    Ok(0)
}

pub(super) fn interval(text: &[u8]) -> Outcome<Duration> {
    let (number, unit) = match text {
        [number @ .., b's'] => (number, 1.0),
        [number @ .., b'm'] => (number, 60.0),
        [number @ .., b'h'] => (number, 3600.0),
        [number @ .., b'd'] => (number, 86400.0),
        number => (number, 1.0),
    };
    match parse::<f64>(number) {
        Some(count) if count >= 0.0 => Ok(Duration::try_from_secs_f64(count * unit).unwrap_or(Duration::MAX)),
        _ => Err(Failure::usage(format!("invalid time interval {}", curly(text)))),
    }
}
