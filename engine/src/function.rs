//! An embedder's Rust function, as a command. Python's `heimdall` module calls the same command.

use std::fmt::Display;
use std::io::{self, Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Command, Context};

/// The command that lists them.
pub(crate) const LIST: &str = "functions";
const WRONG_ARGUMENTS: u8 = 2;

pub(crate) fn command<A: DeserializeOwned, R: Serialize, E: Display>(
    function: impl Fn(A) -> Result<R, E> + Send + Sync,
) -> impl Command {
    move |context: &Context| {
        let speaks_json = context.args() == [b"--json"];
        let arguments = if speaks_json {
            let mut text = Vec::new();
            context.stdin()?.read_to_end(&mut text)?;
            serde_json::from_slice(&text).and_then(convert)
        } else {
            from_words(context.args())
        };
        let result = match arguments {
            Ok(arguments) => function(arguments).map_err(|error| io::Error::other(error.to_string()))?,
            Err(error) => {
                context.warn(format_args!("wrong arguments: {error}"));
                return Ok(WRONG_ARGUMENTS);
            }
        };
        match serde_json::to_value(result)? {
            Value::Null if !speaks_json => Ok(()),
            Value::String(text) if !speaks_json => writeln!(context.stdout(), "{text}"),
            value => writeln!(context.stdout(), "{value}"),
        }
        .map(|()| 0)
    }
}

pub(crate) fn list(names: Vec<String>) -> impl Command {
    move |context: &Context| writeln!(context.stdout(), "{}", names.join("\n")).map(|()| 0)
}

/// A word is JSON if it can be, unless the function wants text.
fn from_words<A: DeserializeOwned>(words: &[Vec<u8>]) -> serde_json::Result<A> {
    let text = |word: &Vec<u8>| Value::from(String::from_utf8_lossy(word));
    let value = |word: &Vec<u8>| serde_json::from_slice(word).unwrap_or_else(|_| text(word));
    convert(words.iter().map(value).collect()).or_else(|error| convert(words.iter().map(text).collect()).or(Err(error)))
}

/// A list of one may be the argument itself, and a list of none may be `()`.
fn convert<A: DeserializeOwned>(arguments: Value) -> serde_json::Result<A> {
    let alone = match arguments.as_array().map(Vec::as_slice) {
        Some([]) => &Value::Null,
        Some([only]) => only,
        _ => &arguments,
    };
    A::deserialize(alone).or_else(|error| A::deserialize(&arguments).or(Err(error)))
}
