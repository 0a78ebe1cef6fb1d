//! Moves on the nodes of a syntax tree.

use itertools::Itertools;

use super::Moves;
use crate::squeeze::rewrite::draft::Node;
use crate::squeeze::rewrite::edit::Cut;

/// How many of its parts, and of the source's other values, may stand for a value.
const MOST_PARTS: usize = 24;
const MOST_OTHERS: usize = 24;

/// The most copies of a value that are changed together, and the most tokens in an ending that is moved.
const MOST_COPIES: usize = 4;
const MOST_IN_ENDING: usize = 6;

impl Moves<'_, '_> {
    pub(super) fn drop_nodes(&mut self) {
        let draft = self.draft;
        for node in draft.in_focus().filter(|node| node.parent.is_some()) {
            if node.is_statement || self.is_item(node) || !node.is_value && node.span.len() > 1 {
                self.add("delete", [draft.remove(&node.span)]);
                self.add("delete", [draft.put(&node.span, "")]);
            }
            // A link in a chain of calls.
            let first = draft.children(node).find(|it| it.span.start == node.span.start);
            for inner in first.into_iter().flat_map(|first| draft.children(first).take(1)) {
                if node.is_value && inner.span.start == node.span.start {
                    self.add("delete", [draft.put(&(inner.span.end..node.span.end), "")]);
                }
            }
        }
    }

    /// Whether it has a comma beside it, and is not just the edge of something longer.
    pub(super) fn is_item(&self, node: &Node) -> bool {
        let Some(parent) = self.draft.parent(node) else { return false };
        [node.span.start.wrapping_sub(1), node.span.end]
            .iter()
            .any(|at| parent.span.contains(at) && self.draft.word(*at) == ",")
    }

    pub(super) fn take_parts(&mut self) {
        let draft = self.draft;
        for node in draft.in_focus().filter(|node| node.is_value || node.is_statement) {
            let is_alike = |it: &&Node| it.is_statement && node.is_statement || it.is_value;
            let parts = draft.within(&node.span).filter(is_alike).take(MOST_PARTS * 8);
            let parts =
                parts.filter(|part| part.span != node.span).map(|part| draft.of(&part.span));
            for part in parts.unique().sorted_by_key(|part| !part.len()).take(MOST_PARTS) {
                self.add("keep only a part", [draft.put(&node.span, part)]);
            }
        }
    }

    pub(super) fn replace_values(&mut self) {
        let draft = self.draft;
        let Some(syntax) = draft.syntax() else { return };
        let values = draft.nodes.iter().filter(|it| it.is_value && (2..8).contains(&it.span.len()));
        let others = values.map(|it| draft.of(&it.span)).unique().sorted_by_key(|it| it.len());
        let others = others.take(MOST_OTHERS).collect_vec();
        for node in draft.in_focus().filter(|node| node.is_value && !draft.binds(node)) {
            let length = draft.bytes(&node.span).len();
            let variables = draft.variables.iter().take(40);
            let signed = variables.clone().cartesian_product(["-", "~", "!", "-~", "~-"]);
            let signed =
                signed.map(|(name, sign)| [sign, name].concat()).filter(|it| it.len() < length);
            for (trick, texts) in [
                ("use a variable", variables.map(|&it| it.to_owned()).chain(signed).collect_vec()),
                ("use a literal", syntax.literals.iter().map(|&it| it.to_owned()).collect()),
                ("use another value", others.iter().map(|&it| it.to_owned()).collect()),
            ] {
                for text in texts.iter().filter(|text| text.len() <= length) {
                    self.add(trick, [draft.put(&node.span, text)]);
                }
            }
        }
    }

    /// Makes each edit so far that lies within a repeated value in every copy of it.
    pub(super) fn change_copies(&mut self) {
        let draft = self.draft;
        let values = draft.nodes.iter().filter(|it| it.is_value && !draft.binds(it));
        let values = values.filter(|it| it.span.len() > 1 || it.kind != "identifier");
        let places = values.map(|it| draft.bytes(&it.span)).unique();
        let groups = places.into_group_map_by(|it| &draft.text[it.clone()]).into_values();
        let groups = groups.filter(|it| (2..=MOST_COPIES).contains(&it.len()));
        let count = self.edits.len();
        for copies in groups.sorted_by_key(|it| (it[0].start, it[0].end)).take(MOST_OTHERS) {
            for at in 0..count {
                let ([Cut { bytes, text }], first) = (&self.edits[at].cuts[..], &copies[0]) else {
                    continue;
                };
                if first.start <= bytes.start && bytes.end <= first.end {
                    let cuts = copies.iter().map(|it| it.start - first.start).map(|shift| Cut {
                        bytes: bytes.start + shift..bytes.end + shift,
                        text: text.clone(),
                    });
                    self.add("change each copy", cuts.collect_vec());
                }
            }
        }
    }

    /// Moves a short ending, such as `[::-1]` or `*2`, to a value around it or within it.
    pub(super) fn move_endings(&mut self) {
        let draft = self.draft;
        for node in draft.in_focus().filter(|it| it.is_value) {
            let Some(first) = draft.children(node).find(|it| it.span.start == node.span.start)
            else {
                continue;
            };
            let ending = first.span.end..node.span.end;
            if !(2..=MOST_IN_ENDING).contains(&ending.len()) || draft.word(ending.start) == "(" {
                continue;
            }
            let others =
                draft.upward(node).take(6).chain(draft.within(&first.span).take(MOST_PARTS));
            let ends = others.filter(|it| it.is_value && !draft.binds(it)).map(|it| it.span.end);
            for end in ends.unique().filter(|it| !(ending.start..=ending.end).contains(it)) {
                let added = draft.put(&(end..end), draft.of(&ending));
                self.add("move an ending", [draft.put(&ending, ""), added]);
            }
        }
    }

    pub(super) fn reorder(&mut self) {
        let draft = self.draft;
        for node in draft.in_focus() {
            let children = draft.children(node).filter(|it| !it.span.is_empty()).collect_vec();
            for (at, left) in children.iter().enumerate() {
                for right in children[at + 1..].iter().take(3) {
                    self.swap(left, right);
                }
            }
            // In a chain such as `a+b+c`, the tree does not have `b` and `c` side by side.
            if let [first, last] = children[..]
                && first.kind == node.kind
                && let Some(middle) = draft.children(first).last()
            {
                self.swap(middle, last);
            }
        }
    }

    fn swap(&mut self, left: &Node, right: &Node) {
        let draft = self.draft;
        if !(left.is_value && right.is_value || left.is_statement && right.is_statement) {
            return;
        }
        let between = match draft.text[draft.bytes(&left.span).end..draft.bytes(&right.span).start]
        {
            ref sign if sign == "<" => ">",
            ref sign if sign == ">" => "<",
            ref sign if sign == "<=" => ">=",
            ref sign if sign == ">=" => "<=",
            ref other => other,
        };
        let cuts = |between: &str| -> [Cut; 1] {
            let mut text = draft.of(&right.span).to_owned();
            draft.join(&mut text, between);
            draft.join(&mut text, draft.of(&left.span));
            [draft.put(&(left.span.start..right.span.end), &text)]
        };
        self.add("reorder", cuts(between));
        if between.contains(' ') && between.trim().len() > 1 {
            self.add("reorder", cuts(between.trim()));
        }
    }
}
