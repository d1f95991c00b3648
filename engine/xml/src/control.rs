//! The part of a parser that can be reached while it runs.

use std::ops::DerefMut;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};

use crate::budget::Budget;
use crate::dtd::Dtd;
use crate::parser::Role;
use crate::{Limit, Namespaces, Parser};

/// Whether references to parameter entities, and the external subset, are followed.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum ParameterEntities {
    /// They are not, and declarations after one are not used.
    Never,
    /// They are, unless the document says `standalone="yes"`.
    UnlessStandalone,
    /// They are.
    Always,
}

/// The choices of one parser. That of an external entity starts with its parent's.
#[derive(Clone, Debug)]
pub struct Settings {
    /// An encoding that overrides the document's declaration. It counts only until the first bytes are read.
    pub encoding: Option<String>,
    /// What the handler resolves system identifiers against.
    pub base: Option<String>,
    /// `Never` at first.
    pub parameter_entities: ParameterEntities,
    /// Whether to ask for an external subset though the document names none.
    pub uses_foreign_dtd: bool,
    /// Whether internal entities in text are expanded, as at first, or skipped.
    pub expands_entities: bool,
    /// Whether an unfinished token waits until its text has doubled, as at first. Without that, events come as early
    /// as they can, but a large token that arrives in small pieces is scanned once for each.
    pub defers_rescanning: bool,
}

/// What a document shares with its external entities. Neither lock is held while a handler runs.
struct Shared {
    dtd: Mutex<Dtd>,
    budget: Mutex<Budget>,
}

/// A handle to a [`Parser`] that a handler can use while the parser is busy.
#[derive(Clone)]
pub struct Control {
    settings: Arc<Mutex<Settings>>,
    shared: Arc<Shared>,
    pub(crate) namespaces: Option<Namespaces>,
}

impl Control {
    pub(crate) fn new(encoding: Option<&str>, namespaces: Option<Namespaces>) -> Self {
        let settings = Settings {
            encoding: encoding.map(str::to_owned),
            base: None,
            parameter_entities: ParameterEntities::Never,
            uses_foreign_dtd: false,
            expands_entities: true,
            defers_rescanning: true,
        };
        let shared = Shared { dtd: Mutex::default(), budget: Mutex::new(Budget::new()) };
        Self { settings: Arc::new(Mutex::new(settings)), shared: Arc::new(shared), namespaces }
    }

    /// The settings, which are locked until this is dropped.
    pub fn settings(&self) -> impl DerefMut<Target = Settings> {
        self.settings.lock()
    }

    /// The bound on the expansion of entities, which is locked until this is dropped.
    pub fn expansion_limit(&self) -> impl DerefMut<Target = Limit> {
        MutexGuard::map(self.budget(), |budget| &mut budget.expansion)
    }

    /// The bound on memory, which is locked until this is dropped.
    pub fn memory_limit(&self) -> impl DerefMut<Target = Limit> {
        MutexGuard::map(self.budget(), |budget| &mut budget.memory)
    }

    /// A parser for the text of an [`Event::ExternalEntity`](crate::Event::ExternalEntity) with this context.
    pub fn parser_for(&self, context: Option<&str>, encoding: Option<&str>) -> Parser {
        let inherited = self.settings.lock().clone();
        let settings =
            Settings { encoding: encoding.map(str::to_owned), base: None, uses_foreign_dtd: false, ..inherited };
        let control = Self { settings: Arc::new(Mutex::new(settings)), ..self.clone() };
        let role = match context {
            Some(_) => Role::Content,
            None if self.dtd().included_value.is_some() => Role::Value,
            None => Role::Declarations,
        };
        Parser::with_role(control, role, context.unwrap_or_default())
    }

    pub(crate) fn dtd(&self) -> MutexGuard<'_, Dtd> {
        self.shared.dtd.lock()
    }

    pub(crate) fn budget(&self) -> MutexGuard<'_, Budget> {
        self.shared.budget.lock()
    }
}
