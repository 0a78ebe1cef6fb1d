//! The languages whose sources the judge can parse by itself.

use std::sync::LazyLock;

use serde::Deserialize;
use tree_sitter::{Language, Parser};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Grammar {
    JavaScript,
    Python,
    Ruby,
    Rust,
    C,
}

impl Grammar {
    pub fn language(self) -> &'static Language {
        static ALL: LazyLock<[Language; 5]> = LazyLock::new(|| {
            [
                tree_sitter_javascript::LANGUAGE.into(),
                tree_sitter_python::LANGUAGE.into(),
                tree_sitter_ruby::LANGUAGE.into(),
                tree_sitter_rust::LANGUAGE.into(),
                tree_sitter_c::LANGUAGE.into(),
            ]
        });
        &ALL[self as usize]
    }

    /// Where each statement at the top level of `code` starts.
    pub fn statements(self, code: &str) -> Vec<usize> {
        let mut parser = Parser::new();
        let tree =
            parser.set_language(self.language()).ok().and_then(|()| parser.parse(code, None));
        let Some(tree) = tree else { return Vec::new() };
        let mut cursor = tree.walk();
        tree.root_node()
            .named_children(&mut cursor)
            .filter(|it| !it.is_extra())
            .map(|it| it.start_byte())
            .collect()
    }
}
