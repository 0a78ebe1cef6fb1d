//! What a function's source takes each of its parameters for, by its annotation or its first use.
//!
//! This only helps to report a failure in the form that was meant. It never decides a verdict.

use std::collections::BTreeMap;

use serde::Deserialize;
use tree_sitter::{Node, Parser};

use super::Language;
use super::description::TextPattern;
use crate::value::Type;

/// A longer source is not looked at.
const LONGEST: usize = 8 << 10;

/// From the least telling to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Usage {
    Text,
    List,
    /// A list of texts or of lists.
    Table,
    Rows,
    Matrix,
}

/// For each usage, what matches it. `{name}` stands for the parameter.
pub type UsageSigns = BTreeMap<Usage, TextPattern>;

impl Usage {
    pub fn suits(self, ty: &Type) -> bool {
        let (ty, item) = (ty.present(), ty.present().inner().first());
        let (has_texts, has_lists) =
            (item == Some(&Type::String), item.is_some_and(|it| !it.is_scalar()));
        match self {
            Usage::Text => ty.is_textual(),
            Usage::List => !ty.is_scalar(),
            Usage::Table => has_texts || has_lists,
            Usage::Rows => has_texts || item == Some(&Type::Char),
            Usage::Matrix => has_lists,
        }
    }
}

impl Language {
    /// For each parameter of the function with this `name`, and then of those that it returns.
    pub fn usages(&self, code: &[u8], name: Option<&str>) -> Vec<Option<Usage>> {
        let description = self.description();
        let (signs, mut parser) = (&description.signs.usage, Parser::new());
        let grammar =
            description.squeeze.grammar.filter(|_| !signs.is_empty() && code.len() <= LONGEST);
        let tree = grammar
            .and_then(|it| parser.set_language(it.language()).ok())
            .and_then(|()| parser.parse(code, None));
        let Some(function) = tree.as_ref().and_then(|it| find(it.root_node(), code, name)) else {
            return Vec::new();
        };
        let text = &code[function.byte_range()];
        let usage = |name: &str| {
            let place = |(usage, sign): (&Usage, &TextPattern)| {
                Some((sign.for_name(name).ok()?.find(text)?.start(), *usage))
            };
            let found: Vec<_> = signs.iter().filter_map(place).collect();
            // A text may be split and stored under the same name, but a list stays a list.
            match found.iter().min()? {
                (_, Usage::Text) => Some(Usage::Text),
                _ => found.iter().map(|(_, usage)| *usage).max(),
            }
        };
        let lists = descendants(function).into_iter().filter_map(parameters);
        let names = lists.flat_map(|list| match list.named_child_count() {
            0 => vec![list],
            _ => list.named_children(&mut list.walk()).collect(),
        });
        let first_word = |node: Node| {
            let text = node.utf8_text(code).unwrap_or_default();
            text.split(|c: char| !c.is_alphanumeric() && c != '_')
                .next()
                .filter(|it| !it.is_empty())
        };
        names.take(8).map(|node| first_word(node).and_then(usage)).collect()
    }
}

fn parameters(node: Node) -> Option<Node> {
    node.child_by_field_name("parameters").or_else(|| node.child_by_field_name("parameter"))
}

/// `node` and all within it, in the order of the source.
fn descendants(node: Node) -> Vec<Node> {
    let (mut all, mut pending) = (Vec::new(), vec![node]);
    while let Some(node) = pending.pop() {
        let children: Vec<_> = node.named_children(&mut node.walk()).collect();
        pending.extend(children.into_iter().rev());
        all.push(node);
    }
    all
}

/// The function that is defined as `name`, or else the last that stands by itself.
fn find<'t>(root: Node<'t>, code: &[u8], name: Option<&str>) -> Option<Node<'t>> {
    let is_it = |node: &Node| {
        let parent = node.parent().unwrap_or(root);
        let own = node
            .child_by_field_name("name")
            .or_else(|| parent.child_by_field_name("left").or(parent.child_by_field_name("name")));
        own.and_then(|it| it.utf8_text(code).ok()) == name
            && (name.is_some() || parent == root || parent.parent() == Some(root))
    };
    descendants(root).into_iter().filter(|it| parameters(*it).is_some()).rfind(is_it)
}
