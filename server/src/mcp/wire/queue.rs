//! The queues in which messages wait until the server has room for them.

use serde::{Deserialize, Serialize};

/// Each has a limit of its own, so that calls which wait for one language hold up nothing else.
#[derive(Clone, Copy, Deserialize, Eq, PartialEq, Serialize)]
pub enum Queue {
    /// These never wait, since they make room.
    Cancellation,
    /// The file tools, and whatever else is answered at once.
    Quick,
    /// `resources/read`, whose reply is a whole file.
    Resource,
    Python,
    Bash,
    Scan,
    /// `subscriptions/listen`, which stays open.
    Listen,
}

impl Queue {
    pub const ALL: [Self; 7] =
        [Self::Cancellation, Self::Quick, Self::Resource, Self::Python, Self::Bash, Self::Scan, Self::Listen];

    /// How many of its requests may be in progress. Each of them ends in a reply, whether the client reads or not.
    pub fn capacity(self) -> usize {
        match self {
            Self::Resource => 1,
            Self::Cancellation | Self::Quick => 16,
            Self::Python | Self::Bash | Self::Scan => 32,
            Self::Listen => 1000,
        }
    }

    /// Whether later messages of every queue must wait behind this one's, as a script must behind the `write_file`
    /// that makes its input.
    pub fn keeps_order(self) -> bool {
        matches!(self, Self::Quick | Self::Resource)
    }
}
