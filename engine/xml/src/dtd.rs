//! The declarations that change how a document is read.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use foldhash::HashMap;

use crate::{ErrorKind, Source};

#[derive(Default)]
pub(crate) struct Dtd {
    pub general: HashMap<String, Arc<Entity>>,
    pub parameters: HashMap<String, Arc<Entity>>,
    pub attributes: HashMap<String, Arc<AttributeList>>,
    pub is_standalone: bool,
    /// There is an external subset or a reference to a parameter entity, so not every entity need be declared.
    pub is_open_ended: bool,
    /// A part was not read. It could have overridden what follows, so that is not used.
    pub ignores_declarations: bool,
    /// The handler has fed the external parameter entity that it was last told of to a parser.
    pub was_entity_read: bool,
    /// While that entity is part of another's value, this takes its text.
    pub included_value: Option<String>,
}

pub(crate) struct Entity {
    pub name: String,
    /// An external entity has none.
    pub value: Option<String>,
    pub source: Source,
    pub is_unparsed: bool,
    /// It was declared in the document itself, outside any parameter entity.
    pub is_in_document: bool,
    pub is_open: AtomicBool,
}

/// An entity that is being expanded, so that a reference to it is a circle.
pub(crate) struct OpenEntity {
    entity: Arc<Entity>,
    /// The external entity whose text this is, which stays open as long.
    _origin: Option<Box<OpenEntity>>,
}

impl OpenEntity {
    pub fn new(entity: &Arc<Entity>) -> Result<Self, ErrorKind> {
        if entity.is_open.swap(true, Ordering::Relaxed) {
            Err(ErrorKind::RecursiveEntityRef)
        } else {
            Ok(Self { entity: entity.clone(), _origin: None })
        }
    }

    pub fn within(mut self, origin: Self) -> Self {
        self._origin = Some(Box::new(origin));
        self
    }

    pub fn entity(&self) -> Arc<Entity> {
        self.entity.clone()
    }
}

impl Drop for OpenEntity {
    fn drop(&mut self) {
        self.entity.is_open.store(false, Ordering::Relaxed);
    }
}

impl Entity {
    pub fn text(&self) -> &str {
        self.value.as_deref().unwrap_or_default()
    }
}

/// The declared attributes of one element.
#[derive(Clone, Default)]
pub(crate) struct AttributeList {
    /// For each name, whether its value is a list of tokens, whose spaces are collapsed.
    pub is_tokenized: HashMap<String, bool>,
    pub defaults: Vec<(String, String)>,
}

impl Dtd {
    /// The first declaration of an attribute is the one that counts.
    pub fn declare_attribute(&mut self, element: &str, name: &str, is_tokenized: bool, default: Option<&str>) {
        let list = Arc::make_mut(self.attributes.entry(element.to_owned()).or_default());
        if !list.is_tokenized.contains_key(name) {
            list.is_tokenized.insert(name.to_owned(), is_tokenized);
            list.defaults.extend(default.map(|value| (name.to_owned(), value.to_owned())));
        }
    }

    pub fn entities(&mut self, is_parameter: bool) -> &mut HashMap<String, Arc<Entity>> {
        if is_parameter { &mut self.parameters } else { &mut self.general }
    }

    /// The entity that a reference names. If it `must_exist`, it must also be declared in the document itself.
    pub fn find(&mut self, name: &str, is_parameter: bool, must_exist: bool) -> Result<Option<Arc<Entity>>, ErrorKind> {
        match self.entities(is_parameter).get(name) {
            None if must_exist => Err(ErrorKind::UndefinedEntity),
            Some(entity) if must_exist && !entity.is_in_document => Err(ErrorKind::EntityDeclaredInPe),
            entity => Ok(entity.cloned()),
        }
    }

    /// Whether a reference in an element must name a declared entity.
    pub fn is_complete(&self) -> bool {
        self.is_standalone || !self.is_open_ended
    }

    pub fn note_unread_part(&mut self) {
        self.ignores_declarations = !self.is_standalone;
    }
}

/// What one of the five entities that need no declaration stands for.
pub(crate) fn predefined(name: &str) -> Option<&'static str> {
    Some(match name {
        "lt" => "<",
        "gt" => ">",
        "amp" => "&",
        "quot" => "\"",
        "apos" => "'",
        _ => return None,
    })
}
