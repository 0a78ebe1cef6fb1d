//! The outline of a JavaScript source, from its syntax tree.
//!
//! Node has the last word on syntax. A source that this parser cannot read in full is taken to run.

use std::collections::HashSet;
use std::ops::ControlFlow;

use itertools::Itertools;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use crate::language::outline::{Definition, Names, Outline, Sort};

/// Code that nests deeper than this is not looked into.
const MAX_DEPTH: usize = 2000;

/// How many lines are tried as the start of a statement of their own.
const MAX_LINES: usize = 8;

const LITERALS: [&str; 3] = ["arrow_function", "function_expression", "generator_function"];
const DECLARATIONS: [&str; 2] = ["function_declaration", "generator_function_declaration"];
const CALLS: [&str; 2] = ["call_expression", "new_expression"];

pub fn outline(source: &[u8]) -> Outline {
    let text = String::from_utf8_lossy(source);
    let Some(tree) = parse_posted(&text) else {
        return Outline {
            runs: true,
            definitions: vec![Definition::last_value()],
            ..Outline::default()
        };
    };
    let mut reader =
        OutlineBuilder { text: &text, outline: Outline::default(), ends_in_value: false };
    reader.outline.runs = tree.root_node().has_error();
    children(tree.root_node()).for_each(|statement| reader.statement(statement, 0));
    if reader.ends_in_value || tree.root_node().has_error() {
        reader.outline.definitions.push(Definition::last_value());
    }
    reader.outline.words = descendants(tree.root_node())
        .filter_map(|node| match node.kind() {
            "import_statement" => Some("import"),
            _ if node.child(0).is_some_and(|first| first.kind() == "async") => Some("async"),
            _ => (node.named_child_count() == 0).then(|| &text[node.byte_range()]),
        })
        .flat_map(words)
        .map_into()
        .collect();
    reader.outline
}

/// Golfers post `(a,b)=>…` on the line after a helper, which read as one would be a call of it.
fn parse_posted(text: &str) -> Option<Tree> {
    let whole = parse(text)?;
    let breaks =
        text.rmatch_indices("\n(").take(MAX_LINES).filter(|_| whole.root_node().has_error());
    let mut parted =
        breaks.filter_map(|(at, _)| parse(&format!("{};{}", &text[..at], &text[at + 1..])));
    parted.find(|tree| !tree.root_node().has_error()).or(Some(whole.clone()))
}

/// Nothing if the parser's work grows faster than the text, as it may on garbage.
fn parse(text: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_javascript::LANGUAGE.into()).ok()?;
    let mut patience = 100 + text.len() / 8;
    let mut progress = |_: &ParseState| {
        patience = patience.saturating_sub(1);
        if patience > 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut progress);
    let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
    parser.parse_with_options(&mut read, None, Some(options))
}

fn children(node: Node) -> impl Iterator<Item = Node> {
    let named = node.named_children(&mut node.walk()).collect_vec();
    named.into_iter().filter(|child| child.kind() != "comment")
}

fn descendants(node: Node) -> impl Iterator<Item = Node> {
    let mut pending = vec![node];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        pending.extend(children(node));
        Some(node)
    })
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$')
        .filter(|word| !word.is_empty())
}

fn without_parentheses(mut node: Node) -> Node {
    while let (Some(inner), "parenthesized_expression") = (children(node).next(), node.kind()) {
        node = inner;
    }
    node
}

struct OutlineBuilder<'a> {
    text: &'a str,
    outline: Outline,
    /// Whether the last statement so far is an expression whose value is not stored.
    ends_in_value: bool,
}

impl OutlineBuilder<'_> {
    fn statement(&mut self, node: Node, depth: usize) {
        let node = without_parentheses(node);
        let field = |name| node.child_by_field_name(name);
        match node.kind() {
            _ if depth > MAX_DEPTH => self.code(node),
            "empty_statement" | "hash_bang_line" | "string" | "number" => {}
            "expression_statement"
            | "sequence_expression"
            | "lexical_declaration"
            | "variable_declaration" => {
                children(node).for_each(|part| self.statement(part, depth + 1));
            }
            "variable_declarator" => self.assign(field("name"), field("value"), depth),
            "assignment_expression" => self.assign(field("left"), field("right"), depth),
            kind if DECLARATIONS.contains(&kind) || kind == "class_declaration" => {
                self.assign(field("name"), Some(node), depth);
            }
            _ => match sort_of(node) {
                Sort::Value => {
                    self.code(node);
                    self.ends_in_value =
                        node.kind().ends_with("_expression") && !node.kind().contains("assignment");
                }
                _ => self.define(format!("#{}", node.start_byte()), node, true),
            },
        }
    }

    fn assign(&mut self, target: Option<Node>, value: Option<Node>, depth: usize) {
        self.ends_in_value = false;
        self.outline.declares |= value.is_none();
        let (Some(target), Some(value)) = (target, value.map(without_parentheses)) else { return };
        if value.kind() == "assignment_expression" {
            self.statement(value, depth + 1);
        } else if sort_of(value) == Sort::Value
            && descendants(value).any(|node| CALLS.contains(&node.kind()))
        {
            self.code(value);
        }
        match target.child_by_field_name("property") {
            Some(property) => {
                let name = format!(".{}", &self.text[property.byte_range()]);
                self.define(name, value, true);
            }
            None => {
                for name in Mentions::of(self.text, target).found {
                    self.define(name.spelling(), value, false);
                }
            }
        }
    }

    /// With `catch`, the harness is told where the value is, by its offset in UTF-16.
    fn define(&mut self, name: String, value: Node, catch: bool) {
        let at = catch.then(|| self.text[..value.start_byte()].encode_utf16().count());
        let uses = Mentions::of(self.text, value).uses();
        self.outline.definitions.push(Definition { name, sort: sort_of(value), at, uses });
    }

    fn code(&mut self, node: Node) {
        self.outline.runs = true;
        self.outline.used.extend(Mentions::of(self.text, node).uses());
    }
}

fn sort_of(value: Node) -> Sort {
    match value.kind() {
        kind if LITERALS.contains(&kind) || DECLARATIONS.contains(&kind) => Sort::Function,
        "identifier" | "member_expression"
            if !descendants(value).any(|node| CALLS.contains(&node.kind())) =>
        {
            Sort::Alias
        }
        _ => Sort::Value,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Read,
    Written,
    /// As a parameter, or by a declaration.
    Bound,
    Property,
    /// A word in a string, which `eval` may make a name.
    Quoted,
}

struct Mention<'a>(&'a str, Role);

impl Mention<'_> {
    fn spelling(&self) -> String {
        format!("{}{}", if self.1 == Role::Property { "." } else { "" }, self.0)
    }
}

/// The names in some code that no function within it binds, in the order that they are met.
struct Mentions<'a> {
    text: &'a str,
    found: Vec<Mention<'a>>,
}

impl<'a> Mentions<'a> {
    fn of(text: &'a str, node: Node) -> Self {
        let mut mentions = Mentions { text, found: Vec::new() };
        mentions.visit(node, Role::Read, 0);
        mentions
    }

    /// Golfers take any global for a variable, so a name that is assigned first is not used.
    fn uses(self) -> Names {
        let evaluates = self.found.iter().any(|name| ["eval", "Function"].contains(&name.0));
        let names = self.found.iter().filter(|name| name.1 != Role::Quoted || evaluates);
        let first = names.unique_by(|name| name.spelling());
        first
            .filter(|name| !matches!(name.1, Role::Written | Role::Bound))
            .map(Mention::spelling)
            .collect()
    }

    fn visit(&mut self, node: Node, role: Role, depth: usize) {
        let (text, start) = (&self.text[node.byte_range()], self.found.len());
        let mut fields = |fields: &[(&str, Role)]| {
            for &(name, role) in fields {
                if let Some(child) = node.child_by_field_name(name) {
                    self.visit(child, role, depth + 1);
                }
            }
        };
        match node.kind() {
            _ if depth > MAX_DEPTH => {}
            "identifier"
            | "shorthand_property_identifier"
            | "shorthand_property_identifier_pattern" => {
                self.found.push(Mention(text, role));
            }
            "property_identifier" => self.found.push(Mention(text, Role::Property)),
            "string_fragment" => {
                self.found.extend(words(text).map(|word| Mention(word, Role::Quoted)))
            }
            "assignment_expression" => fields(&[("right", Role::Read), ("left", Role::Written)]),
            "assignment_pattern" | "object_assignment_pattern" => {
                fields(&[("right", Role::Read), ("left", role)]);
            }
            "variable_declarator" => fields(&[("value", Role::Read), ("name", Role::Bound)]),
            "catch_clause" => fields(&[("parameter", Role::Bound), ("body", Role::Read)]),
            "for_in_statement" => {
                let declares = node.child_by_field_name("kind").is_some();
                let left = if declares { Role::Bound } else { Role::Written };
                fields(&[("right", Role::Read), ("left", left), ("body", Role::Read)]);
            }
            kind if is_scope(kind) => {
                let bound = ["parameter", "parameters"].map(|name| (name, Role::Bound));
                fields(&[bound[0], bound[1], ("body", Role::Read)]);
                let name =
                    node.child_by_field_name("name").map(|name| &self.text[name.byte_range()]);
                let name = name.map(|name| Mention(name, Role::Bound));
                // A declared name belongs to the scope around, and any other to the function.
                let (outer, own) =
                    if DECLARATIONS.contains(&kind) { (name, None) } else { (None, name) };
                self.found.extend(own);
                self.close_scope(start);
                self.found.extend(outer);
            }
            kind => {
                let is_pattern = kind.ends_with("_pattern") || kind == "formal_parameters";
                let role = if is_pattern { role } else { Role::Read };
                children(node).for_each(|child| self.visit(child, role, depth + 1));
            }
        }
    }

    /// Drops the names that are bound among those from `start` on.
    fn close_scope(&mut self, start: usize) {
        let mut inner = self.found.split_off(start);
        let bound = inner.iter().filter(|name| name.1 == Role::Bound).map(|name| name.0);
        let bound: HashSet<&str> = bound.collect();
        inner.retain(|name| name.1 == Role::Property || !bound.contains(name.0));
        self.found.append(&mut inner);
    }
}

fn is_scope(kind: &str) -> bool {
    LITERALS.contains(&kind) || DECLARATIONS.contains(&kind) || kind == "method_definition"
}
