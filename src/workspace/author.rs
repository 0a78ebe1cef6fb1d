//! Authors' names: which are the same, and how one becomes the name of a folder.

use anyhow::{Result, ensure};
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

pub(super) const MAX_LENGTH: usize = 100;

/// The most bytes of a name that go into a folder's name.
const MAX_FOLDER: usize = 120;

/// What is the same for every spelling of one author's name.
pub fn identity(author: &str) -> String {
    let folded: String =
        caseless::default_case_fold_str(&author.nfd().collect::<String>()).nfc().collect();
    folded.split_whitespace().join(" ")
}

/// A name as it is stored.
pub fn tidy_name(author: &str) -> Result<String> {
    let name: String = author.split_whitespace().join(" ").nfc().collect();
    ensure!(!name.is_empty(), "the author's name is empty");
    ensure!(
        name.chars().count() <= MAX_LENGTH,
        "an author's name has at most {MAX_LENGTH} characters"
    );
    ensure!(!name.contains(char::is_control), "an author's name cannot hold control characters");
    Ok(name)
}

/// Names for an author's folder, the best first. Each is one visible folder on any system.
pub(super) fn folder_names(author: &str) -> impl Iterator<Item = String> {
    let is_plain = |c: char| {
        c.is_alphanumeric()
            || unicode_normalization::char::is_combining_mark(c)
            || " -_.'".contains(c)
    };
    let stem = author.split('.').next().unwrap_or_default().to_lowercase();
    // Windows has devices by these names, and git cannot check such a folder out there.
    let is_device = ["con", "prn", "aux", "nul", "com", "lpt"]
        .contains(&stem.trim_end_matches(|c: char| c.is_ascii_digit()));
    let as_it_is = author.chars().all(is_plain)
        && author.len() <= MAX_FOLDER
        && !author.starts_with('-')
        && !author.ends_with('.')
        && !is_device
        && !super::is_hidden(author.as_ref())
        && author != "..";
    let identity = identity(author);
    let letters = identity.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let start: String = letters.chain([""]).join("-").chars().take(MAX_FOLDER / 4).collect();
    let marked = format!("{start}{}", &blake3::hash(identity.as_bytes()).to_hex()[..10]);
    as_it_is.then(|| author.to_owned()).into_iter().chain([marked])
}
