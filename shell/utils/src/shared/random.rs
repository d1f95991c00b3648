//! Random choices. With `--random-source` they are those that GNU's tools make from the same bytes.

use std::io::{self, Read};

use heimdall_command::quote::curly;
use heimdall_command::{Context, Failure, Input, Outcome};

use super::lines::required_input;

pub(crate) enum Chooser<'a> {
    Fresh(fastrand::Rng),
    /// `value` is uniform below `range`: what earlier choices left unused of the file's bytes.
    FromFile {
        input: Input<'a>,
        name: &'a [u8],
        value: u128,
        range: u128,
    },
}

impl<'a> Chooser<'a> {
    pub fn new(context: &'a Context<'a>, source: Option<&'a [u8]>) -> Outcome<Self> {
        Ok(match source {
            Some(name) => Self::FromFile { input: required_input(context, name)?, name, value: 0, range: 1 },
            None => Self::Fresh(fastrand::Rng::new()),
        })
    }

    /// A number below `count`, which is not 0.
    #[inline]
    pub fn below(&mut self, count: u64) -> Outcome<u64> {
        let (input, name, value, range) = match self {
            Self::Fresh(random) => return Ok(random.u64(..count)),
            Self::FromFile { input, name, value, range } => (input, name, value, range),
        };
        let count = u128::from(count);
        loop {
            while *range < count {
                let [byte] = next_bytes(input, name)?;
                (*value, *range) = (*value << 8 | u128::from(byte), *range << 8);
            }
            // The last values would favour the low choices, so they only seed the next try.
            let (choice, spare) = (*value % count, *range % count);
            if *value < *range - spare {
                (*value, *range) = (*value / count, *range / count);
                return Ok(choice as u64);
            }
            (*value, *range) = (choice, spare);
        }
    }
}

/// The next bytes of the random source that is called `name`.
pub(crate) fn next_bytes<const COUNT: usize>(input: &mut Input, name: &[u8]) -> Outcome<[u8; COUNT]> {
    let mut bytes = [0; COUNT];
    match input.read_exact(&mut bytes) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            Err(Failure::new(format!("{}: end of file", curly(name))))
        }
        read => Ok(read.map(|()| bytes)?),
    }
}
