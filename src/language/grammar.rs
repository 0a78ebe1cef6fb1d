//! The languages whose sources the judge can parse by itself.

use std::sync::LazyLock;

use serde::Deserialize;
use tree_sitter::Language;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Grammar {
    JavaScript,
    Python,
    Ruby,
    Rust,
}

impl Grammar {
    pub fn language(self) -> &'static Language {
        static ALL: LazyLock<[Language; 4]> = LazyLock::new(|| {
            [
                tree_sitter_javascript::LANGUAGE.into(),
                tree_sitter_python::LANGUAGE.into(),
                tree_sitter_ruby::LANGUAGE.into(),
                tree_sitter_rust::LANGUAGE.into(),
            ]
        });
        &ALL[self as usize]
    }
}
