//! `SYSTEM "…"` and `PUBLIC "…" "…"`, which three kinds of declaration have.

use super::Piece;
use crate::run::{Outcome, Run};
use crate::scan::Token;
use crate::{ErrorKind, Source};

#[derive(Clone, Copy, Default, Eq, PartialEq)]
pub(super) enum Expected {
    #[default]
    Keyword,
    PublicId,
    SystemId,
    Nothing,
}

#[derive(Default)]
pub(super) struct Identifiers {
    pub expected: Expected,
    pub source: Source,
}

impl Run<'_> {
    pub(super) fn in_identifiers(&mut self, identifiers: &mut Identifiers, piece: Piece) -> Outcome {
        identifiers.expected = match (identifiers.expected, piece.token) {
            (Expected::Keyword, Token::Word("PUBLIC", _)) => Expected::PublicId,
            (Expected::Keyword, Token::Word("SYSTEM", _)) => Expected::SystemId,
            (Expected::PublicId, Token::Literal(id)) => {
                if let Some(bad) =
                    id.find(|it: char| !it.is_ascii_alphanumeric() && !" \r\n-'()+,./:=?;!*#@$_%".contains(it))
                {
                    return Err(self.fault_at(piece.quoted().start + bad, ErrorKind::Publicid));
                }
                identifiers.source.public_id = Some(id.split_ascii_whitespace().collect::<Vec<_>>().join(" "));
                Expected::SystemId
            }
            (Expected::SystemId, Token::Literal(id)) => {
                identifiers.source.system_id = Some(id.to_owned());
                Expected::Nothing
            }
            _ => return piece.unexpected(),
        };
        identifiers.source.base = self.parser.control.settings().base.clone();
        Ok(())
    }
}
