//! The two ways to deal with more output than a reply should hold.

use serde::{Deserialize, Serialize};

use super::pager::Paged;
use super::piece::{Piece, Reply};
use super::spool::Spool;

#[derive(Deserialize, Serialize)]
pub enum Output {
    Pager(Paged),
    Files(Spool),
}

impl Output {
    pub fn push(&mut self, piece: Piece) {
        match self {
            Self::Pager(paged) => paged.push(piece),
            Self::Files(spool) => spool.push(piece),
        }
    }

    /// Adds what is new to the reply, or as much of it as fits.
    pub fn take(&mut self, reply: &mut Reply) {
        match self {
            Self::Pager(paged) => paged.take(reply),
            Self::Files(spool) => spool.take(reply),
        }
    }

    /// Notes one of the server's own lines, which no transcript has.
    pub fn note(&mut self, line: &str) {
        if let Self::Files(spool) = self {
            spool.note(line);
        }
    }

    /// What follows belongs to another cell.
    pub fn begin_cell(&mut self) {
        if let Self::Files(spool) = self {
            spool.begin_cell();
        }
    }

    pub fn pager(&mut self) -> Option<&mut Paged> {
        match self {
            Self::Pager(paged) => Some(paged),
            Self::Files(_) => None,
        }
    }
}
