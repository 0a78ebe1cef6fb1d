//! `typings.toml`: how a function is found in a source, and the types to call it with.
//! `docs/typings.md` explains each key.

mod families;
mod spelling;
mod syntax;

use std::collections::BTreeMap;

use serde::Deserialize;

pub use families::{Family, Typing};
pub use syntax::{SortedSource, SourcePatterns};

use super::description::TextPattern;

pub const TYPINGS_FILE: &str = "typings.toml";

/// How each kind of type is written.
type Spellings = BTreeMap<String, String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Typings {
    /// Rust has none, since the judge parses it.
    pub syntax: Option<SourcePatterns>,
    /// How many typings go into the first run of the compiler, and how many families into a later one.
    pub first: usize,
    pub batch: usize,
    /// Matches a source that may change a number in place.
    references: Option<TextPattern>,
    types: Spellings,
    #[serde(default)]
    tables: BTreeMap<String, Spellings>,
    #[serde(default)]
    choices: Vec<TypeChoice>,
}

/// Spellings of which a typing has one. Those of one family would all behave alike.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TypeChoice {
    families: Vec<Vec<Spellings>>,
}

/// What the text of a function shows of its parameters and its result.
#[derive(Clone, Debug, Default)]
pub struct Head {
    /// The parameters of each call in a curried chain. Empty if the text does not show them.
    pub groups: Vec<Vec<StatedType>>,
    /// How many at the end of the last call have a default, or take any number.
    pub optional: usize,
    pub declares_return: bool,
}

/// How much of its type a parameter states.
#[derive(Clone, Debug, PartialEq)]
pub enum StatedType {
    Not,
    /// A type with `_` for what is left out.
    Partly(String),
    /// Its declaration.
    Fully(String),
}

impl Head {
    /// What a parameter states that the text does not show.
    pub fn unseen(&self) -> &'static StatedType {
        static DECLARED: StatedType = StatedType::Fully(String::new());
        if self.declares_return { &DECLARED } else { &StatedType::Not }
    }
}

impl Typings {
    pub fn read(text: &[u8]) -> Result<Self, String> {
        toml::from_slice(text).map_err(|error| error.message().to_owned())
    }

    /// What is wrong with it that reading does not show.
    pub fn check(&self) -> Result<(), String> {
        let signs = self.all_spellings().filter_map(|it| it.get("if").cloned().map(TextPattern));
        let patterns =
            self.syntax.iter().flat_map(SourcePatterns::patterns).chain(self.references.clone());
        for pattern in patterns.chain(signs) {
            pattern.compiled().map_err(|error| error.to_string())?;
        }
        match self.first.min(self.batch) {
            0 => Err("`first` and `batch` must be at least 1".to_owned()),
            _ => Ok(()),
        }
    }

    fn all_spellings(&self) -> impl Iterator<Item = &Spellings> {
        self.choices.iter().flat_map(|it| &it.families).flatten().chain([&self.types])
    }

    /// Whether the language has a type for this kind.
    pub fn has(&self, kind: &str) -> bool {
        self.all_spellings().any(|it| it.contains_key(kind))
    }

    pub fn may_change_numbers(&self, code: &[u8]) -> bool {
        self.references.as_ref().is_some_and(|it| it.is_match(code))
    }
}
