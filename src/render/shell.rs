//! Commands for a person to paste into a shell.

use itertools::Itertools;

use crate::value::text::is_invisible;

/// The words as one line, each quoted so that a shell gives it back unchanged.
pub fn command<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    words.into_iter().map(|word| quote(word.as_ref())).join(" ")
}

fn quote(word: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || "-_./=,".contains(c);
    if word.contains(|c| c == '\n' || is_invisible(c)) {
        format!("$'{}'", word.as_bytes().escape_ascii())
    } else if !word.is_empty() && word.chars().all(is_bare) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
