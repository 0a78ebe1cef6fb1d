//! Writes the judge's types as a language's, under one choice of spellings.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Spellings;
use crate::shape::Slot;
use crate::value::Type;

/// Where a type stands. A key with the first of these prefixes that has one decides.
const LONE: &[&str] = &[""];
const INNER: &[&str] = &["inner-", ""];
const RESULT: &[&str] = &["result-", "inner-", ""];

pub struct Speller<'a> {
    /// The first that has a key decides.
    pub chosen: Vec<&'a Spellings>,
    pub tables: &'a BTreeMap<String, Spellings>,
}

/// The keys that may spell a type, the closest first.
fn keys(ty: &Type) -> &'static [&'static str] {
    match ty {
        Type::Int => &["int"],
        Type::BigInt => &["bigint", "int"],
        Type::Float => &["float"],
        Type::Bool => &["bool"],
        Type::Char => &["char"],
        Type::String | Type::Text | Type::Grid => &["string"],
        Type::Maybe(_) => &["maybe"],
        Type::Ragged(_) => &["ragged"],
        Type::List(_) => &["list"],
        Type::Set(_) => &["set", "list"],
        Type::Map(_) => &["map", "list"],
        Type::Tuple(items) => match (items.iter().all_equal(), items.len()) {
            (true, 2) => &["even-tuple", "two-tuple", "tuple"],
            (true, _) => &["even-tuple", "tuple"],
            (false, 2) => &["two-tuple", "tuple"],
            (false, _) => &["tuple"],
        },
    }
}

/// Whether the spelling under `key` may have a part in that of `ty`.
pub fn bears_on(key: &str, ty: &Type) -> bool {
    let kind = key.trim_start_matches("result-").trim_start_matches("inner-");
    ty.has(&|it| keys(it).contains(&kind) || *it == Type::Grid && kind == "list")
}

impl Speller<'_> {
    fn get(&self, key: &str) -> Option<&String> {
        self.chosen.iter().find_map(|it| it.get(key))
    }

    fn of(&self, ty: &Type, prefixes: &[&str]) -> Option<String> {
        let (key, template) = keys(ty).iter().find_map(|key| {
            Some((*key, prefixes.iter().find_map(|it| self.get(&format!("{it}{key}")))?))
        })?;
        if !template.contains('{') {
            return Some(template.clone());
        }
        let parts = if key == "map" { ty.inner()[0].inner() } else { ty.inner() };
        let within = match ty {
            _ if prefixes == RESULT => RESULT,
            Type::Maybe(_) => prefixes,
            _ => INNER,
        };
        let parts: Vec<_> = parts.iter().map(|it| self.of(it, within)).collect::<Option<_>>()?;
        self.filled(template, &parts)
    }

    fn filled(&self, template: &str, parts: &[String]) -> Option<String> {
        let mut text = template.replace("{count}", &parts.len().to_string());
        for (name, table) in self.tables {
            let hole = format!("{{{name}}}");
            if text.contains(&hole) {
                let named =
                    |it: &String| Some(table.get(it).or(table.get("else"))?.replace("{}", it));
                text = text.replace(
                    &hole,
                    &parts.iter().map(named).collect::<Option<Vec<_>>>()?.join(","),
                );
            }
        }
        let text = text.replace("{item}", parts.first()?).replace("{last}", parts.last()?);
        Some(text.replace("{}", &parts.join(",")))
    }

    fn result(&self, ty: &Type) -> Option<String> {
        if *ty == Type::Grid { self.result(&Type::list(Type::String)) } else { self.of(ty, RESULT) }
    }

    /// Nothing if the language has no such type.
    pub fn parameter(&self, slot: &Slot) -> Option<String> {
        let changed = |ty: String| match self.get("changed") {
            Some(template) => self.filled(template, &[ty]),
            None => Some(ty),
        };
        match slot {
            Slot::Input(ty) => self.of(ty, LONE),
            Slot::Changed(ty) => self.of(ty, LONE).and_then(changed),
            Slot::Answer(ty) => self.result(ty).and_then(changed),
            Slot::Length(item) => self.filled(self.get("length")?, &[self.of(item, INNER)?]),
            Slot::Unused => self.get("unused").cloned(),
        }
    }

    /// The type to state for a result, if one is stated. `None` if this choice does not suit it.
    pub fn returns(&self, ty: &Type, is_endless: bool) -> Option<Option<String>> {
        let endless = self.get("endless-returns").filter(|_| is_endless);
        Some(match endless.or(self.get("returns")) {
            None => None,
            Some(template) if template.contains("{item}") => {
                Some(self.filled(template, &[self.result(ty.item()?)?])?)
            }
            Some(template) if template.contains('{') => {
                Some(self.filled(template, &[self.result(ty)?])?)
            }
            Some(name) => Some(name.clone()),
        })
    }
}
