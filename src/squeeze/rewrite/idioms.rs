//! A language's named rewrites and its packers and compressors, which are data in its folder.

use anyhow::anyhow;
use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Deserialize;

use super::compressor::Compressor;
use super::draft::Draft;
use super::edit::Edit;
use super::packer::Packer;
use super::pattern::{Holes, Match, Pattern, loose_values, replace_words};
use crate::language::Language;

/// The end of the name of each file that has idioms.
pub const IDIOMS_FILE: &str = "idioms.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Idioms {
    /// The code that the examples run after.
    pub(super) given: String,
    pub(super) idioms: BTreeMap<String, Idiom>,
    pub(super) packers: BTreeMap<String, Packer>,
    pub compressors: BTreeMap<String, Compressor>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Idiom {
    from: Pattern,
    to: Pattern,
    /// What is replaced within the holes, and by what.
    within: Option<[Pattern; 2]>,
    pub before: String,
    pub after: String,
    /// How to call `before` and `after`, for an idiom that changes the entry's shape.
    pub calls: Option<[String; 2]>,
    /// Whether it keeps the meaning of the code, or else plainly breaks it.
    #[serde(default)]
    pub safe: bool,
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Pattern::parse(&String::deserialize(from)?).map_err(serde::de::Error::custom)
    }
}

impl Idioms {
    /// Those in the folder of `language`.
    pub fn of(language: &Language) -> anyhow::Result<Self> {
        let mut idioms = Idioms::default();
        let files = language.files().iter();
        for (name, file) in files.filter(|(name, _)| name.to_lowercase().ends_with(IDIOMS_FILE)) {
            let added = idioms.add(file, language.description().squeeze.grammar);
            added.map_err(|problem| anyhow!("languages/{}/{name}: {problem}", language.name))?;
        }
        Ok(idioms)
    }

    /// Takes in a file. Each of its idioms must turn its `before` into its `after`.
    pub fn add(&mut self, file: &[u8], grammar: Option<super::Grammar>) -> Result<(), String> {
        let more: Idioms = toml::from_slice(file).map_err(|error| error.to_string())?;
        for (name, idiom) in &more.idioms {
            idiom.check(grammar).map_err(|problem| format!("the idiom `{name}` {problem}"))?;
        }
        self.given += &more.given;
        self.idioms.extend(more.idioms);
        self.packers.extend(more.packers);
        self.compressors.extend(more.compressors);
        Ok(())
    }

    pub(super) fn propose<'a>(&'a self, draft: &Draft, edits: &mut Vec<Edit<'a>>) {
        for (name, idiom) in &self.idioms {
            idiom.propose(name, draft, edits);
        }
    }

    /// The source that `code` would run, if it is packed or compressed.
    pub fn unpacked(&self, code: &[u8]) -> Option<String> {
        let unpacked = self.packers.values().find_map(|it| it.unpack(str::from_utf8(code).ok()?));
        unpacked.or_else(|| self.compressors.values().find_map(|it| it.expand(code)))
    }

    /// `code` in each packer that can hold it, with the packer's name.
    pub fn packed(&self, code: &str) -> Vec<(&str, String)> {
        self.packers.iter().filter_map(|(name, it)| Some((&**name, it.pack(code)?))).collect()
    }
}

impl Idiom {
    pub fn check(&self, grammar: Option<super::Grammar>) -> Result<(), String> {
        let mut used = self.within.iter().flatten().chain([&self.to]).flat_map(Pattern::holes);
        if let Some(letter) = used.find(|letter| !self.from.holes().contains(letter)) {
            return Err(format!("uses `${letter}`, which its `from` does not have"));
        }
        let mut edits = Vec::new();
        self.propose("", &Draft::new(&self.before, grammar), &mut edits);
        let made = edits.iter().map(|edit| super::apply(&self.before, &[edit])).collect_vec();
        match made.first() {
            _ if made.contains(&self.after) => Ok(()),
            Some(first) => Err(format!("makes `{first}` of its `before`, and not its `after`")),
            None => Err("does not match its `before`".to_owned()),
        }
    }

    fn propose<'a>(&self, name: &'a str, draft: &Draft, edits: &mut Vec<Edit<'a>>) {
        for Match { span, holes } in draft.focus.clone().flat_map(|at| self.from.find(draft, at)) {
            let is_value = |it: &&super::draft::Node| it.span == span && it.is_value;
            let is_operand = draft.within(&span).find(is_value).is_some_and(|node| {
                !node.is_statement && draft.parent(node).is_some_and(|parent| parent.is_value)
            });
            for text in self.fillings((draft, span.start), &holes) {
                let bracketed = is_operand.then(|| format!("({text})"));
                let cuts = [text].into_iter().chain(bracketed).map(|it| draft.put(&span, &it));
                let made = cuts.filter_map(|cut| Edit::new(name, [cut]));
                edits.extend(made.map(|edit| Edit { reshapes: self.calls.is_some(), ..edit }));
            }
        }
    }

    /// The replacement with brackets around none of its values, each one, and all. Running tells
    /// which are needed.
    fn fillings(&self, place: (&Draft, usize), holes: &Holes) -> Vec<String> {
        let as_it_is = |_, text| text;
        let within = self.within.as_ref();
        let within = within.map(|pair| pair.each_ref().map(|it| it.write(place, holes, as_it_is)));
        let mut loose = loose_values(place.0, holes);
        loose.retain(|letter| self.to.holes().contains(letter));
        let choices = [&[][..]].into_iter().chain(loose.chunks(1)).chain([&loose[..]]).unique();
        let write = |bracketed: &[char]| {
            self.to.write(place, holes, |letter, mut text| {
                if let Some([old, new]) = within.as_ref().filter(|_| !('W'..='Z').contains(&letter))
                {
                    text = replace_words(&text, old, new);
                }
                if bracketed.contains(&letter) { format!("({text})") } else { text }
            })
        };
        choices.map(write).collect()
    }
}
