//! The surface: the tools, resources and prompts whose text reaches a model.

pub mod dump;
pub mod hash;
pub mod openapi;
pub mod skill;

use serde::{Deserialize, Serialize};

use crate::finding::Place;

/// What a server offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ItemKind {
    /// A prompt, or an agent skill.
    Prompt,
    /// A resource.
    Resource,
    /// A tool.
    Tool,
}

impl ItemKind {
    pub(crate) fn name(self) -> &'static str {
        ["prompt", "resource", "tool"][self as usize]
    }
}

/// Where an item was read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Origin {
    /// Source code.
    Source,
    /// A tools dump.
    Dump,
    /// A `SKILL.md`.
    Skill,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub kind: ItemKind,
    pub origin: Origin,
    pub name: String,
    pub description: String,
    /// A skill's description as its file spells it, before YAML's escapes and folding. Stored hashes cover this form.
    pub raw_description: Option<String>,
    /// Every text but the name and the description.
    pub texts: Vec<Text>,
    /// A dump's input schema as JSON with sorted keys, so that a change of a type or a default shows.
    pub schema: String,
    pub place: Option<Place>,
}

#[derive(Clone, Debug)]
pub struct Text {
    pub role: Role,
    /// The parameter that it belongs to. A nested one is named by its path.
    pub parameter: Option<String>,
    pub text: String,
    pub place: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The description of a parameter at the top level. Only these count towards an item's hash.
    Parameter,
    /// Anything else in the listing: a nested parameter, a title, a default.
    Listed,
    /// What the item returns, or the body of a skill. Orders and markup are at home there.
    Content,
    /// A sentence in the item's file, which may get to the model by a way that was not found.
    Loose,
}

impl Text {
    /// A text that belongs to no parameter.
    pub fn at(place: Place, role: Role, text: String) -> Self {
        Self { role, parameter: None, text, place: Some(place) }
    }
}

impl Item {
    pub fn key(&self) -> String {
        format!("{}:{}", self.kind.name(), &self.name[..self.name.floor_char_boundary(1000)])
    }

    /// Its place in a report: by kind, and then by name.
    pub fn rank(&self) -> (ItemKind, String) {
        (self.kind, self.name.to_lowercase())
    }

    /// The name and the description of each parameter at the top level.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, &str)> {
        let texts = self.texts.iter().filter(|text| text.role == Role::Parameter);
        texts.filter_map(|text| Some((text.parameter.as_deref()?, text.text.as_str())))
    }
}
