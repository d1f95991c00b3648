//! Why a running program stops, and how jq's messages show values.

use std::fmt::Display;

use heimdall_command::Failure;
use heimdall_json::{Style, Value};

/// The most bytes of a value that a message shows.
const MAX_SHOWN: usize = 29;

pub(crate) enum Stop {
    /// What `try` catches.
    Error(Value),
    /// Whoever takes the outputs wants no more.
    Enough,
    /// `halt`, cancellation, or output that cannot be written.
    Fatal(Box<Failure>),
}

pub(crate) type Result<T = Value> = std::result::Result<T, Stop>;

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Fatal(Box::new(failure))
    }
}

impl From<std::io::Error> for Stop {
    fn from(error: std::io::Error) -> Self {
        Failure::from(error).into()
    }
}

pub(crate) fn error(message: impl Display) -> Stop {
    Stop::Error(message.to_string().into())
}

pub(crate) fn too_large() -> Stop {
    error("a value is past the limits of size and nesting")
}

/// Passes on a value that was just made, unless it is past the limits.
pub(crate) fn within_limits(value: Value) -> Result {
    if matches!(value, Value::TooLarge) { Err(too_large()) } else { Ok(value) }
}

/// A value's beginning, with its closing quote or bracket.
pub(crate) fn abbreviate(value: &Value) -> String {
    let mut start = Vec::new();
    Style::default().write_start(value, MAX_SHOWN, &mut start);
    let mut text = String::from_utf8_lossy(&start).into_owned();
    if text.len() > MAX_SHOWN {
        let closer = usize::from(value.as_number().is_none());
        text.replace_range(text.floor_char_boundary(MAX_SHOWN - 3 - closer)..text.len() - closer, "...");
    }
    text
}

pub(crate) fn describe(value: &Value) -> String {
    format!("{} ({})", value.kind(), abbreviate(value))
}

pub(crate) fn fail<T>(value: &Value, problem: &str) -> Result<T> {
    Err(error(format_args!("{} {problem}", describe(value))))
}

pub(crate) fn fail_both<T>(left: &Value, right: &Value, problem: &str) -> Result<T> {
    fail(left, &format!("and {} {problem}", describe(right)))
}

pub(crate) fn cannot_iterate(value: &Value) -> Stop {
    error(format_args!("Cannot iterate over {}", describe(value)))
}

pub(crate) fn bad_key(key: &Value) -> String {
    format!("Cannot use {} as object key", describe(key))
}
