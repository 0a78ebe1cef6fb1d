//! Decides which of the functions that a source defines is the entry, and which are its helpers.
//!
//! Exactly one is chosen, from the text alone. To try each in turn would let a wrong entry pass on
//! the strength of a helper that happens to be right.

use std::collections::{HashMap, HashSet};

pub struct Definition {
    /// Empty for an anonymous function.
    pub name: String,
    /// Empty for an alias of a built-in function.
    pub text: String,
}

/// An anonymous function, since that cannot be anything's helper. Else the last function that uses
/// all the others, directly or not. Failing that, the last that is more than an alias.
pub fn entry_point(definitions: &[Definition]) -> Option<usize> {
    if let Some(anonymous) = definitions.iter().rposition(|definition| definition.name.is_empty()) {
        return Some(anonymous);
    }
    let named = definitions.iter().enumerate();
    let by_name: HashMap<&str, usize> =
        named.map(|(index, definition)| (definition.name.as_str(), index)).collect();
    let mentions = |definition: &Definition| -> HashSet<usize> {
        let words = definition.text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$');
        words.filter_map(|word| by_name.get(word).copied()).collect()
    };
    let mentions: Vec<HashSet<usize>> = definitions.iter().map(mentions).collect();
    let uses_all = |&start: &usize| {
        let (mut reached, mut pending) = (HashSet::from([start]), vec![start]);
        while let Some(index) = pending.pop() {
            pending.extend(mentions[index].iter().filter(|&&other| reached.insert(other)));
        }
        by_name.values().all(|index| reached.contains(index))
    };
    let written = definitions.iter().rposition(|definition| !definition.text.is_empty());
    let last = definitions.len().checked_sub(1);
    (0..definitions.len()).rev().take(64).find(uses_all).or(written).or(last)
}
