//! A source taken apart: its tokens, and its syntax tree if the language has a grammar.

use std::collections::HashSet;
use std::ops::Range;

use itertools::Itertools;
use tree_sitter::Parser;

use super::grammar::{Grammar, Syntax, is_among};
use super::tokens::{self, Class, Token};
use crate::value::text::pattern;

/// A run of tokens, by their indices.
pub type Span = Range<usize>;

/// The kinds whose text is one token, whatever the grammar finds in it.
const TEXTS: &str = "string_fragment string_content regex_pattern escape_sequence heredoc_content";

/// The fields that hold a name which is not a variable, and those that bind one.
const MEMBERS: [&str; 4] = ["attribute", "method", "macro", "path"];
const BINDERS: [&str; 7] =
    ["declarator", "left", "name", "parameter", "parameters", "pattern", "alias"];
const NOT_BINDING: &str = "binary *_operator keyword_argument scoped_identifier \
                           binary_expression dotted_name import_statement import_from_statement";

/// The tokens in a node that is too long to be moved as a whole.
const LONGEST: usize = 600;

pub struct Node {
    pub span: Span,
    pub kind: &'static str,
    /// What it is to its parent.
    pub field: &'static str,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub is_value: bool,
    pub is_statement: bool,
}

pub struct Draft<'a> {
    pub text: &'a str,
    pub(super) grammar: Option<Grammar>,
    pub(super) tokens: Vec<Token>,
    pub(super) partners: Vec<Option<usize>>,
    /// Each comes before its children.
    pub(super) nodes: Vec<Node>,
    /// For each token, the nodes that start with it, longest first.
    pub(super) starting: Vec<Vec<usize>>,
    pub(super) variables: Vec<&'a str>,
    /// The tokens at which a move may start.
    pub(super) focus: Span,
    /// Whether the grammar has read all of it.
    pub is_well_formed: bool,
}

impl<'a> Draft<'a> {
    pub fn new(text: &'a str, grammar: Option<Grammar>) -> Self {
        let mut draft = Draft {
            text,
            grammar,
            tokens: Vec::new(),
            partners: Vec::new(),
            nodes: Vec::new(),
            starting: Vec::new(),
            variables: Vec::new(),
            focus: 0..0,
            is_well_formed: false,
        };
        draft.is_well_formed = draft.parse(0..text.len(), None);
        draft.split_up_to(text.len());
        draft.focus = 0..draft.tokens.len();
        draft.partners = tokens::partners(text, &draft.tokens);
        draft.starting = vec![Vec::new(); draft.tokens.len() + 1];
        for (index, node) in draft.nodes.iter().enumerate() {
            draft.starting[node.span.start].push(index);
        }
        draft.find_variables();
        draft
    }

    /// Keeps moves to the tokens in these `bytes`, and `margin` more on each side.
    pub fn focus_on(&mut self, bytes: Range<usize>, margin: usize) {
        let Range { start, end } = self.tokens_in(&bytes);
        self.focus = start.saturating_sub(margin)..(end.max(start) + margin).min(self.tokens.len());
    }

    /// The tokens that have a part in these `bytes`.
    pub(super) fn tokens_in(&self, bytes: &Range<usize>) -> Span {
        self.tokens.partition_point(|token| token.bytes.end <= bytes.start)
            ..self.tokens.partition_point(|token| token.bytes.start < bytes.end)
    }

    /// Takes in the tree of these `bytes`, and tells whether it has no error.
    fn parse(&mut self, bytes: Range<usize>, parent: Option<usize>) -> bool {
        let Some(grammar) = self.grammar else { return false };
        // What comes before is blanked, so that each node has its place in the whole text.
        let text = " ".repeat(bytes.start.saturating_sub(1))
            + &"\n"[..bytes.start.min(1)]
            + &self.text[bytes];
        let mut parser = Parser::new();
        let tree =
            parser.set_language(grammar.language()).ok().and_then(|()| parser.parse(text, None));
        tree.is_some_and(|tree| {
            self.read(tree.root_node(), "", parent, grammar);
            !tree.root_node().has_error()
        })
    }

    /// Whether the text that ends at `end` is all of a string that is about to be run.
    fn is_code(&self, end: usize) -> bool {
        let before = |back: usize| self.word(self.tokens.len().wrapping_sub(back));
        let runs = |word| matches!(word, "eval" | "exec");
        (runs(before(2)) || before(2) == "(" && runs(before(3)))
            && self.text[end..].starts_with(before(1))
    }

    fn split_up_to(&mut self, end: usize) {
        let start = self.tokens.last().map_or(0, |token| token.bytes.end);
        tokens::split(self.text, start..end.max(start), &mut self.tokens);
    }

    fn read(
        &mut self,
        node: tree_sitter::Node,
        field: &'static str,
        parent: Option<usize>,
        grammar: Grammar,
    ) {
        let (language, syntax) = (grammar.language(), grammar.syntax());
        let kind = language.node_kind_for_id(node.kind_id()).unwrap_or_default();
        let (bytes, index) = (node.byte_range(), self.nodes.len());
        let text = self.text.get(bytes.clone()).unwrap_or_default();
        let is_text = is_among(kind, TEXTS);
        if text.is_empty() || !is_text && text.trim_ascii().is_empty() {
            return;
        }
        self.split_up_to(bytes.start);
        let (first, is_comment) = (self.tokens.len(), kind.ends_with("comment"));
        let is_node = node.is_named() && !is_comment;
        if is_node {
            let is_statement = parent
                .is_some_and(|it| is_among(self.nodes[it].kind, syntax.blocks))
                || kind.ends_with("_statement") && kind != "body_statement";
            let is_value = is_among(kind, syntax.values) && !MEMBERS.contains(&field);
            let (span, children) = (first..first, Vec::new());
            self.nodes.push(Node { span, kind, field, parent, children, is_value, is_statement });
            parent.into_iter().for_each(|parent| self.nodes[parent].children.push(index));
        }
        if is_text && self.is_code(bytes.end) {
            self.parse(bytes.clone(), Some(index));
            self.split_up_to(bytes.end);
        } else if is_text || is_comment || node.child_count() == 0 {
            let other = if is_comment { Class::Comment } else { tokens::class_of(text) };
            self.tokens.push(Token { bytes, class: if is_text { Class::Text } else { other } });
        } else {
            let mut cursor = node.walk();
            let mut has_child = cursor.goto_first_child();
            while has_child {
                let field = cursor.field_id().and_then(|id| language.field_name_for_id(id.get()));
                let field = field.unwrap_or_default();
                self.read(
                    cursor.node(),
                    field,
                    if is_node { Some(index) } else { parent },
                    grammar,
                );
                has_child = cursor.goto_next_sibling();
            }
            self.split_up_to(bytes.end);
        }
        if is_node {
            self.nodes[index].span.end = self.tokens.len();
        }
    }

    fn find_variables(&mut self) {
        let is_name = |node: &&Node| {
            node.is_value
                && is_among(node.kind, "identifier constant instance_variable")
                && !self.parent(node).is_some_and(|it| {
                    node.field == "name" && is_among(it.kind, "keyword_argument scoped_identifier")
                })
        };
        let names = self.nodes.iter().filter(is_name).collect_vec();
        let bound = names.iter().filter(|node| self.binds(node));
        let mut bound: Vec<&str> = bound.map(|node| self.of(&node.span)).unique().collect();
        // A method of the source's own is called by a name that is not a value.
        let called = self.nodes.iter().filter(|node| {
            node.field == "method"
                && self.parent(node).is_some_and(|it| it.span.start == node.span.start)
        });
        let mut places = names.into_iter().chain(called).map(|node| node.span.start).collect_vec();
        if self.grammar.is_none() {
            let is_word = |&at: &usize| self.tokens[at].class == Class::Word;
            places = (0..self.tokens.len()).filter(is_word).collect();
            bound = places.iter().map(|&at| self.word(at)).duplicates().collect();
        }
        // Old-style C declares a name by no more than using it, which its grammar does not know.
        if self.grammar == Some(Grammar::C) {
            let is_letter =
                |&at: &usize| self.tokens[at].class == Class::Word && self.word(at).len() == 1;
            let letters = (0..self.tokens.len()).filter(is_letter).collect_vec();
            bound =
                bound.into_iter().chain(letters.iter().map(|&at| self.word(at))).unique().collect();
            bound.retain(|it| *it != "main");
            places.extend(letters);
        }
        let known: HashSet<&str> = bound.iter().copied().collect();
        for at in places {
            if known.contains(self.word(at)) {
                self.tokens[at].class = Class::Variable;
            }
        }
        self.variables = bound;
    }

    /// Whether this name is being given a value.
    pub(super) fn binds(&self, name: &Node) -> bool {
        let Some((parent, syntax)) = self.parent(name).zip(self.syntax()) else { return false };
        match is_among(parent.kind, syntax.patterns) {
            true => true,
            false => BINDERS.contains(&name.field) && !is_among(parent.kind, NOT_BINDING),
        }
    }

    pub(super) fn syntax(&self) -> Option<&'static Syntax> {
        self.grammar.map(Grammar::syntax)
    }

    pub(super) fn is(&self, node: &Node, kinds: fn(&Syntax) -> &str) -> bool {
        self.syntax().is_some_and(|syntax| is_among(node.kind, kinds(syntax)))
    }

    pub(super) fn parent(&self, node: &Node) -> Option<&Node> {
        node.parent.map(|index| &self.nodes[index])
    }

    pub(super) fn children<'n>(&'n self, node: &'n Node) -> impl Iterator<Item = &'n Node> + Clone {
        node.children.iter().map(|&index| &self.nodes[index])
    }

    /// The node, and then each that it lies in.
    pub(super) fn upward<'n>(&'n self, node: &'n Node) -> impl Iterator<Item = &'n Node> + Clone {
        std::iter::successors(Some(node), |node| self.parent(node))
    }

    /// The nodes that lie in `span`, from left to right.
    pub(super) fn within(&self, span: &Span) -> impl Iterator<Item = &Node> + Clone {
        let (starts, end) = (self.starting[span.clone()].iter().flatten(), span.end);
        starts.map(|&index| &self.nodes[index]).filter(move |node| node.span.end <= end)
    }

    /// The nodes at which a move may start.
    pub(super) fn in_focus(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| {
            (1..LONGEST).contains(&node.span.len())
                && (self.focus.contains(&node.span.start)
                    || self.focus.contains(&(node.span.end - 1)))
        })
    }

    /// The text of a token, which is empty if there is none.
    pub(super) fn word(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| &self.text[token.bytes.clone()])
    }

    pub(super) fn class(&self, at: usize) -> Option<Class> {
        self.tokens.get(at).map(|token| token.class)
    }

    /// An empty span stands just after the token before it.
    pub(super) fn bytes(&self, span: &Span) -> Range<usize> {
        let end = span.end.checked_sub(1).map_or(0, |last| self.tokens[last].bytes.end);
        if span.is_empty() { end..end } else { self.tokens[span.start].bytes.start..end }
    }

    pub(super) fn of(&self, span: &Span) -> &'a str {
        &self.text[self.bytes(span)]
    }

    /// The white space before a token, or at the end.
    pub(super) fn gap(&self, at: usize) -> Range<usize> {
        let end = self.tokens.get(at).map_or(self.text.len(), |token| token.bytes.start);
        self.bytes(&(at..at)).end..end
    }

    /// The white space that starts the line of a token.
    pub(super) fn indent(&self, at: usize) -> &'a str {
        let before = &self.text[..self.gap(at).end];
        let line = &before[before.rfind('\n').map_or(0, |at| at + 1)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// Each place in `span` where this variable stands.
    pub(super) fn uses(&self, name: &str, span: &Span) -> Vec<usize> {
        let is_use = |&at: &usize| self.class(at) == Some(Class::Variable) && self.word(at) == name;
        span.clone().filter(is_use).collect()
    }

    /// For each variable of one letter that is safe to rename, the bytes at which it stands; and the
    /// other words of one letter. Such a word, in a string or as a keyword, may mean the variable.
    pub fn letters(&self) -> (Vec<Vec<usize>>, Vec<u8>) {
        let (variables, others): (Vec<_>, Vec<_>) =
            self.tokens.iter().partition(|it| it.class == Class::Variable);
        let texts = others.iter().map(|it| &self.text[it.bytes.clone()]);
        // An escape such as `\n` is no part of the word after it.
        let words = pattern(r"\\.|[\pL_]+");
        let words = texts.flat_map(|it| words.find_iter(it)).map(|it| it.as_str());
        let taken = words.filter(|it| it.len() == 1).flat_map(str::bytes).collect_vec();
        let letter = |at: &usize| self.text.as_bytes()[*at];
        let places = variables.iter().filter(|it| it.bytes.len() == 1).map(|it| it.bytes.start);
        let places = places.filter(|at| !taken.contains(&letter(at))).into_group_map_by(letter);
        (places.into_values().sorted().collect(), taken)
    }

    /// Names of one letter that no token in `span` has.
    pub(super) fn unused_names(&self, span: &Span) -> Vec<&'static str> {
        // In Ruby `p` prints, and a capital starts a constant.
        const NAMES: &str = "abcdefghijklmnoqrstuvwxyz_ABCDEFGHIJKLMNOPQRSTUVWXYZ";
        let taken: HashSet<&str> = span.clone().map(|at| self.word(at)).collect();
        (0..NAMES.len()).map(|at| &NAMES[at..=at]).filter(|name| !taken.contains(name)).collect()
    }

    pub(super) fn whole(&self) -> Span {
        0..self.tokens.len()
    }
}
