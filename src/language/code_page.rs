//! A code page: the characters that a language can write in one byte each.

use serde::Deserialize;

use crate::value::text::count;

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct CodePage(String);

impl TryFrom<String> for CodePage {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match itertools::Itertools::unique(text.chars()).count() {
            1..=256 => Ok(CodePage(text)),
            size => Err(format!("a code page has 1 to 256 characters, and this has {size}")),
        }
    }
}

impl CodePage {
    pub fn characters(&self) -> &str {
        &self.0
    }

    /// The bytes that `text` counts as, and a note unless that is plain to see.
    pub fn measure(&self, text: &str) -> (u64, Option<String>) {
        let (utf8, characters) = (text.len(), text.chars().count());
        let (size, note) = match text.chars().find(|&c| !self.0.contains(c)) {
            Some(c) => (
                utf8,
                format!("counted as UTF-8, since the code page lacks {c:?} (U+{:04X})", c as u32),
            ),
            None if characters == utf8 => return (utf8 as u64, None),
            None => (
                characters,
                format!("counted in the code page; as UTF-8 it is {}", count(utf8, "byte")),
            ),
        };
        (size as u64, Some(note))
    }
}
