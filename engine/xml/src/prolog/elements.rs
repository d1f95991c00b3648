//! `<!ELEMENT` and its content model.

use super::{Piece, State, Taken};
use crate::run::Run;
use crate::scan::Token;
use crate::{Event, Kind, Particle, ParticleKind, Quantifier};

#[derive(Default)]
struct Group {
    /// It is unknown until a separator or `#PCDATA` shows it.
    kind: Option<ParticleKind>,
    parts: usize,
}

#[derive(Default)]
pub(super) struct ElementDeclaration {
    name: Option<String>,
    model: Vec<Particle>,
    open: Vec<Group>,
    /// A separator or the end of a group comes next.
    follows_part: bool,
}

impl ElementDeclaration {
    fn add(&mut self, kind: ParticleKind, quantifier: Quantifier, name: Option<&str>, parts: usize) {
        self.model.push(Particle { kind, quantifier, name: name.map(str::to_owned), parts });
        self.open.last_mut().into_iter().for_each(|group| group.parts += 1);
        self.follows_part = true;
    }

    /// Takes a token of the model, if that can stand here.
    fn take(&mut self, piece: Piece) -> Option<()> {
        let depth = self.open.len();
        let Some(group) = self.open.last_mut() else {
            match piece.token {
                Token::Word("EMPTY", _) => self.add(ParticleKind::Empty, Quantifier::Once, None, 0),
                Token::Word("ANY", _) => self.add(ParticleKind::Any, Quantifier::Once, None, 0),
                Token::Sign(b'(') => self.open.push(Group::default()),
                _ => return None,
            }
            return Some(());
        };
        let is_mixed = group.kind == Some(ParticleKind::Mixed);
        match (self.follows_part, piece.token) {
            (false, Token::Hash("PCDATA")) if depth == 1 && group.kind.is_none() => {
                (group.kind, self.follows_part) = (Some(ParticleKind::Mixed), true);
            }
            (false, Token::Sign(b'(')) if !is_mixed => self.open.push(Group::default()),
            (false, Token::Quantified(name, quantifier)) if !is_mixed => {
                self.add(ParticleKind::Name, quantifier, Some(name), 0);
            }
            (false, _) => self.add(ParticleKind::Name, Quantifier::Once, Some(piece.qualified_name()?), 0),
            (true, Token::Sign(b'|')) if is_mixed => self.follows_part = false,
            (true, Token::Sign(separator @ (b'|' | b','))) => {
                let kind = if separator == b'|' { ParticleKind::Choice } else { ParticleKind::Sequence };
                self.follows_part = false;
                return (*group.kind.get_or_insert(kind) == kind).then_some(());
            }
            (true, Token::GroupEnd(quantifier))
                if !is_mixed
                    || quantifier == Quantifier::Any
                    || (quantifier == Quantifier::Once && group.parts == 0) =>
            {
                let Group { kind, parts } = self.open.pop()?;
                self.add(kind.unwrap_or(ParticleKind::Sequence), quantifier, None, parts);
            }
            (true, _) => return None,
        }
        Some(())
    }
}

impl Run<'_> {
    pub(super) fn in_element_declaration(&mut self, mut element: Box<ElementDeclaration>, piece: Piece) -> Taken {
        let taken = match element.name {
            None => piece.qualified_name().map(|name| element.name = Some(name.to_owned())),
            Some(_) => element.take(piece),
        };
        if taken.is_none() {
            return piece.unexpected();
        }
        if self.is_in_entity() {
            self.hold(0, element.model.len() * size_of::<Particle>())?;
        }
        match &element.name {
            Some(name) if element.follows_part && element.open.is_empty() => {
                let is_covered = self.report(Event::ElementDeclaration { name, model: &element.model })?;
                Ok((State::Closing(Kind::ElementDeclaration), is_covered))
            }
            _ => self.go_to(State::Element(element)),
        }
    }
}
