//! Decides which of the functions that a source defines is the entry, and which are its helpers.
//!
//! Exactly one is chosen, from the text alone. To try each in turn would let a wrong entry pass on
//! the strength of a helper that happens to be right.

use std::collections::{HashMap, HashSet};

/// Only this many definitions, counted from the last, can be the entry. It bounds the work.
const CANDIDATES: usize = 64;

pub struct Definition {
    /// Empty for an anonymous function.
    pub name: String,
    /// Empty for an alias of a built-in function.
    pub text: String,
    /// How many arguments it requires.
    pub parameters: usize,
}

/// An anonymous function, since that cannot be anything's helper. Else the one that uses most of
/// the others, directly or not. Ties go to one that has the `wanted` number of parameters, then to
/// one called `f`, then to the last.
pub fn entry_point(definitions: &[Definition], wanted: usize) -> Option<usize> {
    let names = definitions.iter().map(|definition| definition.name.trim_start_matches('@'));
    let by_name: HashMap<&str, usize> = names.zip(0..).collect();
    let uses = |definition: &Definition| {
        free_words(&definition.text).filter_map(|word| by_name.get(word).copied()).collect()
    };
    let uses: Vec<Vec<usize>> = definitions.iter().map(uses).collect();
    let reach = |start: usize| {
        let (mut reached, mut pending) = (HashSet::from([start]), vec![start]);
        while let Some(index) = pending.pop() {
            pending.extend(uses[index].iter().filter(|&&other| reached.insert(other)));
        }
        reached.into_iter().filter(|&index| !definitions[index].text.is_empty()).count()
    };
    (definitions.len().saturating_sub(CANDIDATES)..definitions.len()).max_by_key(|&index| {
        let Definition { name, parameters, .. } = &definitions[index];
        (name.is_empty(), reach(index), *parameters == wanted, name == "f")
    })
}

/// Says which function was chosen, if there was a choice.
pub fn choice(definitions: &[Definition], index: usize) -> Option<String> {
    let name = &definitions[index].name;
    let several = definitions.iter().filter(|definition| !definition.text.is_empty()).count() > 1;
    (several && !name.is_empty())
        .then(|| format!("of the functions in the source, `{name}` is taken as the entry"))
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// The words of a function's text, less those that it first uses to name a parameter or a variable.
fn free_words(text: &str) -> impl Iterator<Item = &str> {
    let mut seen = HashSet::new();
    let mut rest = text;
    let words = std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c| !is_in_word(c));
        let (word, after) = rest.split_at(rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()));
        rest = after;
        Some((word, after)).filter(|_| !word.is_empty())
    });
    words
        .filter(move |(word, after)| seen.insert(*word) && !follows_a_binding(after))
        .map(|(word, _)| word)
}

/// Whether this is how the text goes on after a new name, as in `f=>`, `(f,k)=>`, `->f{`, `|f|` or `f:u8`.
fn follows_a_binding(after: &str) -> bool {
    // After a blank and a word, it is a call as Ruby writes them.
    let mut rest = after.trim_start_matches(' ');
    if rest.starts_with([',', ']']) {
        let end =
            rest.char_indices().take(200).find(|&(_, c)| !is_in_word(c) && !" ,[]*.".contains(c));
        rest = end.map_or("", |(at, _)| &rest[at..]);
    }
    match rest.strip_prefix(')').map(|body| body.trim_start_matches(' ')) {
        Some(body) => {
            ["=>", "{", "->", "\n"].iter().any(|start| body.starts_with(start))
                || is_assignment(body)
        }
        None => {
            rest.starts_with(['{', '|', '\n'])
                || is_assignment(rest)
                || rest.starts_with(':') && !rest.starts_with("::")
        }
    }
}

fn is_assignment(text: &str) -> bool {
    text.starts_with('=') && !text.starts_with("==")
}
