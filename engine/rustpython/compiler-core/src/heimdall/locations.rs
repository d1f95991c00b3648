//! Where in the source each instruction of a code object comes from.

use std::ops::Deref;
use std::sync::OnceLock;

use crate::SourceLocation;

type Span = (SourceLocation, SourceLocation);

/// The spans take many times the room of the line table, and most code never needs them. So they are decoded from it on
/// first use.
#[derive(Clone, Debug)]
pub struct Locations {
    table: Box<[u8]>,
    first_line: i32,
    instructions: usize,
    spans: OnceLock<Box<[Span]>>,
}

impl Locations {
    pub(crate) fn new(table: &[u8], first_line: i32, instructions: usize) -> Self {
        Self { table: table.into(), first_line, instructions, spans: OnceLock::new() }
    }
}

impl Deref for Locations {
    type Target = [Span];

    #[inline]
    fn deref(&self) -> &[Span] {
        self.spans.get_or_init(|| crate::marshal::decode_locations(&self.table, self.first_line, self.instructions))
    }
}

impl PartialEq for Locations {
    fn eq(&self, other: &Self) -> bool {
        (self.first_line, self.instructions, &self.table) == (other.first_line, other.instructions, &other.table)
    }
}
